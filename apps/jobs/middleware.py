from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from .limits import TooManyJobs


class ExplainRefusal(MiddlewareMixin):
    """For the buttons that start a job and have no form on which to show why it was refused."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, TooManyJobs):
            return render(request, "jobs/too_many.html", {"cause": error.cause}, status=429)
        return None

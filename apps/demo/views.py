from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from ..courses.api import Request
from .api import demo_for


@require_POST
def create(request: Request) -> HttpResponse:
    return redirect("courses:course", demo_for(request.user).pk)

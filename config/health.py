"""GET /healthz, for whatever starts or watches the server."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from redis import Redis, RedisError

from knowzones.apps.jobs.api import Job


def fault() -> str | None:
    """Which service this process cannot reach, if any."""
    try:
        Job.objects.exists()
        if settings.REDIS_URL:
            with Redis.from_url(settings.REDIS_URL, socket_timeout=2, retry=None) as redis:
                redis.ping()
    except Error:
        return "The database is not ready."
    except RedisError:
        return "Redis is not answering."
    return None


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    found = fault()
    return HttpResponse(found or "ok", "text/plain", status=503 if found else 200)

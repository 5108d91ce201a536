from django.conf import settings
from django.http import HttpRequest


def ways_in(request: HttpRequest) -> dict[str, str]:
    """For the pages that offer the university's sign-in."""
    return {"provider_name": (settings.IDENTITY_PROVIDER or {}).get("name", "")}

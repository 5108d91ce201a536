"""Serving the pictures of questions. The caller decides who may see them."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from ..courses.api import Course


def serve_image(course: Course, digest: str) -> HttpResponse:
    found = get_object_or_404(course.images, digest=digest)
    headers = {
        "Cache-Control": "private, max-age=3600",
        # An SVG that is opened by itself must not act as one of this site's pages.
        "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
    }
    return HttpResponse(bytes(found.data), content_type=found.media_type, headers=headers)

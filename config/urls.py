from django.urls import URLPattern, URLResolver, include, path

from .health import healthz

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include(f"knowzones.apps.{app}.urls"))
    for app in (
        "courses",
        "accounts",
        "jobs",
        "graphs",
        "exams",
        "responses",
        "scans",
        "grading",
        "inference",
        "comparisons",
        "dashboards",
        "planning",
        "privacy",
        "validation",
        "demo",
        "rest",
    )
]
urlpatterns += [path("healthz", healthz)]

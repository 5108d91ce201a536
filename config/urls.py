from django.urls import include, path

from .health import healthz

urlpatterns = [
    path("", include(f"knowzones.apps.{app}.urls"))
    for app in (
        "courses",
        "jobs",
        "graphs",
        "exams",
        "responses",
        "inference",
        "dashboards",
        "demo",
    )
]
urlpatterns += [path("healthz", healthz)]

from django.urls import include, path

urlpatterns = [
    path("", include(f"knowzones.apps.{app}.urls"))
    for app in ("courses", "jobs", "graphs", "exams", "responses", "inference", "dashboards")
]

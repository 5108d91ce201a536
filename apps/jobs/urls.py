from django.urls import path

from . import views

app_name = "jobs"
urlpatterns = [
    path("jobs/<int:job_id>/", views.status, name="status"),
    path("jobs/<int:job_id>/cancel/", views.cancel, name="cancel"),
]

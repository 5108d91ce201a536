from django.urls import path

from . import views

app_name = "dashboards"
urlpatterns = [
    path("courses/<int:course_id>/class/", views.class_page, name="class"),
    path("courses/<int:course_id>/class/zones.csv", views.zones_csv, name="zones-csv"),
    path("courses/<int:course_id>/class/<int:student_id>/", views.student_page, name="student"),
]

from django.urls import include, path

from . import views

_of_one_course = [
    path("settings/audit/", views.audit, name="audit"),
    path("settings/delete/", views.delete_course, name="delete-course"),
    path("students/<int:student_id>/export/", views.export_student, name="export-student"),
    path("students/<int:student_id>/erase/", views.erase_student, name="erase-student"),
]

app_name = "privacy"
urlpatterns = [
    path("account/activity/", views.activity, name="activity"),
    path("courses/<int:course_id>/", include(_of_one_course)),
]

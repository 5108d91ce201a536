from django.urls import path

from . import points_page, student_page, views

app_name = "responses"
urlpatterns = [
    path("courses/<int:course_id>/uploads/", views.uploads, name="uploads"),
    path("courses/<int:course_id>/uploads/<uuid:batch>/", views.preview, name="preview"),
    path("courses/<int:course_id>/uploads/<uuid:batch>/files/", views.add_files, name="add-files"),
    path("courses/<int:course_id>/uploads/<uuid:batch>/discard/", views.discard, name="discard"),
    path("courses/<int:course_id>/uploads/<int:pk>/undo/", views.undo, name="undo"),
    path("courses/<int:course_id>/exams/<int:exam_id>/points/", points_page.points, name="points"),
    path(
        "courses/<int:course_id>/students/<int:student_id>/edit/",
        student_page.student,
        name="student",
    ),
]

from django.urls import path

from . import views

app_name = "responses"
urlpatterns = [
    path("courses/<int:course_id>/uploads/", views.uploads, name="uploads"),
    path("courses/<int:course_id>/uploads/<uuid:batch>/", views.preview, name="preview"),
    path("courses/<int:course_id>/uploads/<uuid:batch>/files/", views.add_files, name="add-files"),
    path("courses/<int:course_id>/uploads/<uuid:batch>/discard/", views.discard, name="discard"),
    path("courses/<int:course_id>/uploads/<int:pk>/undo/", views.undo, name="undo"),
]

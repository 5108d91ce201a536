from django.urls import include, path

from . import views

app_name = "scans"

_scan = [
    path("", views.scan_page, name="scan"),
    path("undo/", views.undo, name="undo"),
    path("delete/", views.delete, name="delete"),
    path("papers/<int:number>/", views.match, name="match"),
]
urlpatterns = [
    path("courses/<int:course_id>/exams/<int:exam_id>/scans/", views.scan_list, name="list"),
    path("courses/<int:course_id>/scans/pages/<int:pk>", views.image, name="image"),
    path("courses/<int:course_id>/scans/<int:pk>/", include(_scan)),
]

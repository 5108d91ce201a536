from django.urls import path

from . import views

app_name = "planning"
urlpatterns = [
    path("courses/<int:course_id>/concepts/needs/", views.needs, name="needs"),
    path("courses/<int:course_id>/concepts/needs/<int:pk>/", views.needs, name="need"),
    path("courses/<int:course_id>/settings/copy/", views.copy, name="copy"),
]

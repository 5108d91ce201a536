from django.urls import path

from . import views

app_name = "inference"
urlpatterns = [
    path("courses/<int:course_id>/method/", views.method, name="method"),
    path("courses/<int:course_id>/refresh/", views.refresh, name="refresh"),
]

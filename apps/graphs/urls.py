from django.urls import path

from . import views

app_name = "graphs"
urlpatterns = [
    path("courses/<int:course_id>/concepts/", views.graph, name="graph"),
    path("courses/<int:course_id>/concepts/export.<slug:suffix>", views.export, name="export"),
]

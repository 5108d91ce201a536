from django.urls import path

from . import views

app_name = "graphs"
urlpatterns = [
    path("courses/<int:course_id>/concepts/", views.graph, name="graph"),
    path("courses/<int:course_id>/links/", views.add_link, name="add-link"),
    path(
        "courses/<int:course_id>/links/<int:link_id>/remove/", views.remove_link, name="remove-link"
    ),
]

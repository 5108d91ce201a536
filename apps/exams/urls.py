from django.urls import include, path

from . import typing_views, views

app_name = "exams"

_exam = [
    path("", views.mapping, name="exam"),
    path("settings/", views.exam_settings, name="settings"),
    path("delete/", views.delete_exam, name="delete"),
    path("questions/", typing_views.questions, name="questions"),
    path("questions/type/", typing_views.write, name="type-question"),
    path("questions/<int:pk>/text/", typing_views.write, name="write-question"),
    path("questions/<int:pk>/move/", typing_views.move, name="move-question"),
    path("questions/new/", views.add_questions, name="add-questions"),
    path("questions/<int:pk>/", views.edit_question, name="edit-question"),
    path("questions/<int:pk>/delete/", views.delete_question, name="delete-question"),
]
urlpatterns = [
    path("courses/<int:course_id>/exams/", views.exam_list, name="list"),
    path("courses/<int:course_id>/exams/new/", views.new_exam, name="new"),
    path("courses/<int:course_id>/images/<slug:digest>", typing_views.image, name="image"),
    path("courses/<int:course_id>/exams/<int:exam_id>/", include(_exam)),
]

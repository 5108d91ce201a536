from django.urls import include, path

from . import views

app_name = "validation"

# Each page gives its tables as files when asked with `?download=NAME.csv` or `NAME.xlsx`.
_pages = [
    path("", views.matching, name="matching"),
    path("checks/", views.checks, name="checks"),
    path("questions/", views.questions, name="questions"),
    path("next/", views.next_questions, name="next"),
    path("next/<int:student_id>/", views.student, name="student"),
    path("design/", views.design, name="design"),
]
urlpatterns = [path("courses/<int:course_id>/validation/", include(_pages))]

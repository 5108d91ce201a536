from django.urls import include, path

from .views import classes, downloads, students

app_name = "dashboards"
of_class = [
    path("", classes.overview, name="class"),
    path("gaps/", classes.gaps, name="gaps"),
    path("breakdown/", classes.breakdown, name="breakdown"),
    path("map/", classes.concept_map, name="map"),
    path("change/", classes.change, name="change"),
    path("skill/", classes.skill, name="skill"),
    path("skill/<slug:name>.<slug:suffix>", downloads.of_skill, name="skill-table"),
    path("<slug:name>.<slug:suffix>", downloads.of_class, name="table"),
    path("reports/", students.reports, name="reports"),
    path("reports/revoke/", students.revoke, name="revoke"),
    path("<int:student_id>/", students.dashboard, name="student"),
    path("<int:student_id>/zones.<slug:suffix>", downloads.of_student, name="student-table"),
    path("<int:student_id>/report/", students.report, name="report"),
    path("<int:student_id>/report/revoke/<int:link_id>/", students.revoke, name="revoke"),
]
urlpatterns = [
    path("courses/<int:course_id>/class/", include(of_class)),
    path("report/<str:token>/", students.shared, name="shared"),
]

from django.urls import path

from ..views import analyses, data_sets, releases

LOG = "research/logs/<int:data_set_id>/"
TABLE = f"{LOG}attributes/<int:table_id>/"
ANALYSIS = "research/analyses/<int:analysis_id>/"
RELEASE = "courses/<int:course_id>/release/"

urlpatterns = [
    path("research/", data_sets.home, name="home"),
    path("research/logs/example/", data_sets.example, name="example-log"),
    path(LOG, data_sets.data_set, name="data-set"),
    path(f"{LOG}bins/", data_sets.bins, name="bins"),
    path(f"{LOG}attributes/", data_sets.attributes, name="attributes"),
    path(f"{TABLE}remove/", data_sets.remove_attributes, name="remove-attributes"),
    path(f"{TABLE}file/", data_sets.send_file, name="attributes-file"),
    path(f"{LOG}file/", data_sets.send_file, name="log-file"),
    path(f"{LOG}delete/", data_sets.delete, name="delete-data-set"),
    path(f"{LOG}search/", analyses.new, {"verb": "search"}, name="new-search"),
    path(f"{LOG}fit/", analyses.new, {"verb": "trace"}, name="new-trace"),
    path("research/analyses/", analyses.listing, name="analyses"),
    path(ANALYSIS, analyses.analysis, name="analysis"),
    path(f"{ANALYSIS}curve/", analyses.curve, name="curve"),
    path(f"{ANALYSIS}values/", analyses.values, name="values"),
    path(f"{ANALYSIS}stop/", analyses.stop, name="stop-analysis"),
    path(f"{ANALYSIS}delete/", analyses.delete, name="delete-analysis"),
    path(f"{ANALYSIS}files/<str:name>", analyses.send_file, name="analysis-file"),
    path(RELEASE, releases.page, name="release"),
    path(f"{RELEASE}now/", releases.release, name="release-now"),
    path(f"{RELEASE}revoke/", releases.revoke, name="revoke-release"),
    path(f"{RELEASE}file/", releases.send_file, name="release-file"),
    path(f"{RELEASE}take/", data_sets.take, name="take-release"),
]

from django.urls import path

from ..views import model_files, runs, studies, study_parts

MODEL = "research/models/<int:model_id>/"
STUDY = "research/studies/<int:study_id>/"
RUN = "research/runs/<int:run_id>/"

urlpatterns = [
    path("research/models/", model_files.listing, name="models"),
    path("research/models/new/", model_files.new, name="new-model"),
    path(MODEL, model_files.editor, name="model"),
    path(f"{MODEL}file/", model_files.send_file, name="model-file"),
    path(f"{MODEL}delete/", model_files.delete, name="delete-model"),
    path("research/studies/", studies.listing, name="studies"),
    path("research/studies/run-count/", study_parts.calculator, name="run-count"),
    path(STUDY, studies.overview, name="study"),
    *(
        path(f"{STUDY}{name}/", study_parts.part, {"name": name}, name=f"study-{name}")
        for name in study_parts.FORMS
    ),
    path(f"{STUDY}model/", study_parts.entrant, name="entrant"),
    path(f"{STUDY}model/remove/", study_parts.remove_entrant, name="remove-entrant"),
    path(f"{STUDY}tables/<str:name>", study_parts.table, name="study-table"),
    path(f"{STUDY}count/", studies.count, name="count"),
    path(f"{STUDY}review/", studies.review, name="review"),
    path(f"{STUDY}delete/", studies.delete, name="delete-study"),
    path(RUN, runs.run, name="run"),
    path(f"{RUN}files/<str:name>", runs.send_file, name="run-file"),
    path(f"{RUN}restore/", runs.restore, name="restore-run"),
    path(f"{RUN}delete/", runs.delete, name="delete-run"),
]

from django.urls import include, path

from .views import oversight, workspace

app_name = "grading"

_pages = [
    path("", oversight.overview, name="overview"),
    path("keys/", oversight.mark_from_keys, name="keys"),
    path("saves/<int:pk>/", workspace.save, name="save"),
    path("sittings/<uuid:sitting>/end/", workspace.release, name="release"),
    path("<int:pk>/", workspace.workspace, name="workspace"),
    path("<int:pk>/deal/", workspace.deal, name="deal"),
    path("<int:pk>/answers/<int:answer_id>/", workspace.history, name="history"),
    path("<int:pk>/answers/<int:answer_id>/pages/<int:page_id>/", workspace.page, name="page"),
    path("<int:pk>/plan/", oversight.plan, name="plan"),
    path("<int:pk>/void/", oversight.void, name="void"),
    path("<int:pk>/regrade/", oversight.regrade, name="regrade"),
    path("<int:pk>/agreement/", oversight.agreement, name="agreement"),
]
urlpatterns = [path("courses/<int:course_id>/grading/", include(_pages))]

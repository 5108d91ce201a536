from django.apps import AppConfig


class ResponsesConfig(AppConfig):
    name = "knowzones.apps.responses"

    def ready(self) -> None:
        from ..exams.api import maximum_changing
        from .marks import check_maximum

        maximum_changing.connect(check_maximum)

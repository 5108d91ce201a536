from django.apps import AppConfig


class ScansConfig(AppConfig):
    name = "knowzones.apps.scans"

    def ready(self) -> None:
        from ..responses.api import discarding_answers
        from .applying import on_paper

        discarding_answers.connect(on_paper)

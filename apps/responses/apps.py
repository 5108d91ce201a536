from django.apps import AppConfig


class ResponsesConfig(AppConfig):
    name = "knowzones.apps.responses"

    def ready(self) -> None:
        from ..exams.api import QuestionSkill, maximum_changing
        from ..graphs.api import rows_reverted
        from .marks import check_maximum
        from .merged_concepts import check_tags_still_count

        maximum_changing.connect(check_maximum)
        rows_reverted.connect(check_tags_still_count, sender=QuestionSkill)

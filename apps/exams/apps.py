from django.apps import AppConfig


class ExamsConfig(AppConfig):
    name = "knowzones.apps.exams"

    def ready(self) -> None:
        from ..graphs import api as graphs
        from .concepts import announce_undo, follow_concept, weigh_deletion
        from .models import QuestionSkill

        graphs.track(QuestionSkill, "question__exam__course")
        graphs.concept_leaving.connect(follow_concept)
        graphs.deletion_weighed.connect(weigh_deletion)
        graphs.rows_reverted.connect(announce_undo, sender=QuestionSkill)
        graphs.rows_redone.connect(announce_undo, sender=QuestionSkill)

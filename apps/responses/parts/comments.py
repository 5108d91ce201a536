"""Keeps what an export's graders wrote about each answer, beside their tags or in its history."""

from django.utils import timezone

from knowzones.phrases import counted

from ..judgements import LONGEST_COMMENT
from ..models import Answer, Import, Judgement
from .run import Run


def apply(run: Run) -> None:
    """Runs after the tags. Undoing needs no record: a judgement goes with its import."""
    if not (comments := run.reading.comments):
        return
    run.effects.append(f"Keeps {counted(len(comments), 'comment')} by graders.")
    if run.rehearsal:
        return
    questions = [question.pk for (question,) in run.questions]
    rows = Answer.objects.filter(question__in=questions)
    answers = {
        row[:2]: row[2:] for row in rows.values_list("student", "question", "pk", "revision")
    }
    imported = Judgement.objects.filter(answer__question__in=questions, source__isnull=False)
    own = dict(imported.filter(source=run.upload).values_list("answer", "pk"))
    held = set(imported.filter(source__state=Import.State.APPLIED).values_list("answer", "comment"))
    beside_tags, alone = [], []
    for student, question, text, grader in comments:
        answer, revision = answers[run.student_ids[student], questions[question]]
        # The workspace fills in the current comment, so it must be one that a grader can save.
        if answer in own and len(text) <= LONGEST_COMMENT:
            beside_tags.append(Judgement(pk=own[answer], comment=text))
        elif (answer, text) not in held:
            judgement = Judgement(
                answer_id=answer,
                base_revision=revision,
                comment=text,
                grader_name=grader,
                author=run.upload.author,
                source=run.upload,
                created_at=timezone.now(),
                current=False,  # With no tags, it must not take the answer off the queue.
            )
            alone.append(judgement)
    Judgement.objects.bulk_update(beside_tags, ["comment"], batch_size=500)
    Judgement.objects.bulk_create(alone, batch_size=2000)

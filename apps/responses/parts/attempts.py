"""An export holds a student's whole attempt, so it inherits no mark from an earlier export.

Otherwise a question left out or not yet marked in the second attempt would keep the first's mark.
"""

from collections import defaultdict

from django.db.models import Exists, OuterRef

from knowzones.phrases import counted

from ..marks import MarkChanges, write_marks
from ..models import Answer, Import, ReplacedMark
from .run import Record, Run


def apply(run: Run) -> Record | None:
    """Runs before the marks, whose undoing also brings back what is cleared here."""
    reading = run.reading
    if reading.bonuses is None or not (marks := reading.marks):
        return None
    students, questions = run.student_ids, [question.pk for (question,) in run.questions]
    by_hand = ReplacedMark.objects.filter(
        answer=OuterRef("pk"), source=None, points=OuterRef("points")
    )
    exports = run.course.imports.filter(state=Import.State.APPLIED, changes__has_key="attempts")
    exported = Answer.objects.filter(
        ~Exists(by_hand), question__in=questions, source__in=exports, points__isnull=False
    )
    stored = exported.values_list("question", "student", "pk", "points", "text", "source")
    if stored:
        marked = defaultdict(set)
        for student, question in zip(marks.student.tolist(), marks.question.tolist(), strict=True):
            marked[students[student]].add(questions[question])
        texts = {(questions[a.question], students[a.student]): a.text for a in reading.answers}
        sat = marked.keys() | {student for _, student in texts}
        changes = MarkChanges()
        for question, student, pk, points, text, source in stored:
            if student in sat and question not in marked[student]:
                new_text = texts.get((question, student), "")
                changes.changed.append((question, student, None, new_text))
                changes.replaced.append((pk, points, text, source))
        write_marks(changes, source=run.upload, author=run.upload.author)
        if changes.changed:
            run.warnings.append(
                f"This clears {counted(len(changes.changed), 'mark')} from an earlier export, "
                "where the attempt that now counts has none."
            )
    return {"questions": questions}

"""Stores a file's tags, as one judgement for each answer and grader. Tags made by hand stay."""

from collections import Counter, defaultdict

from django.db.models import F

from knowzones.engine.zones.vocabulary import Skill, name_key
from knowzones.formats.joining import place_among
from knowzones.phrases import counted

from ...courses.api import Course
from ...exams.api import skills_of
from ...graphs.api import discard_unused, find_concepts, tidy_name
from ..judgements import append_judgements, set_current, standing_judgements
from ..marks import Cell, discard_empty_answers
from ..models import Answer, Import, Judgement
from .run import Later, Record, Run, refuse_if, tally

Judged = dict[tuple[Cell, str], dict[tuple[int, int], bool]]


def apply(run: Run) -> Record | None:
    if not run.reading.tags:
        return None
    judged = _judged(run)
    question_ids = sorted({question for (_, question), _ in judged})
    standing = standing_judgements(question_ids)
    counts = Counter(dict.fromkeys(("new", "changed", "unchanged", "left out"), 0))
    replaced, by_hand = [], set()
    for (cell, grader), verdicts in list(judged.items()):
        if any(not old.imported for old in standing.get(cell, ())):
            by_hand.add(cell)
            counts["left out"] += len(judged.pop((cell, grader)))
            continue
        earlier: dict[tuple[int, int], bool] = {}
        for old in standing.get(cell, ()):
            if name_key(old.grader_name) == name_key(grader):
                replaced.append(old.pk)
                earlier = old.verdicts
        for skill, shown in verdicts.items():
            was = earlier.get(skill)
            counts["new" if was is None else "unchanged" if was == shown else "changed"] += 1
        judged[cell, grader] = earlier | verdicts

    run.effects.append(tally("tag", counts))
    if by_hand:
        run.warnings.append(
            f"The tags made by hand on {counted(len(by_hand), 'answer')} are kept, "
            "and this file's tags for them are left out."
        )
    if not (run.rehearsal and run.reading.kind == "tags"):
        set_current(replaced, False)
        append_judgements(judged, author=run.upload.author, source=run.upload)
    concepts = sorted({concept for verdicts in judged.values() for concept, _ in verdicts})
    return {"questions": question_ids, "concepts": concepts, "replaced": replaced}


def undo(upload: Import, record: Record, later: Later) -> None:
    own = Judgement.objects.filter(source=upload)
    ids = set(own.values_list("pk", flat=True))
    refuse_if(later, lambda other: ids & set(other["replaced"]), "has tags for the same answers")
    if record["replaced"]:  # Those could come back neither now nor with the old text.
        exports = upload.course.imports.filter(
            state=Import.State.APPLIED, changes__has_key="attempts"
        )
        attempts = [(each, each.changes["attempts"]) for each in exports.reverse()]
        refuse_if(attempts, lambda other: ids & set(other["retired"]), "replaced those answers")
    # Where a grader has since tagged the answer by hand, theirs stands and nothing comes back.
    live = own.filter(current=True).values("answer")
    restorable = set(Judgement.objects.filter(answer__in=live).values_list("pk", flat=True))
    Answer.objects.filter(pk__in=live).update(revision=F("revision") + 1)
    own.update(current=False)
    set_current(restorable.intersection(record["replaced"]), True)


def tidy(course: Course, undone: list[Record], applied: list[Record]) -> None:
    discard_empty_answers({pk for record in undone for pk in record["questions"]})
    discard_unused(course, {pk for record in undone for pk in record["concepts"]})


def _judged(run: Run) -> Judged:
    reading = run.reading
    concepts = find_concepts(run.course, {tag.skill.concept for tag in reading.tags})
    tested = skills_of(question for questions in run.questions for question in questions)
    judged: Judged = defaultdict(dict)
    graders: dict[str, str] = {}
    for tag in reading.tags:
        question, *others = run.questions[tag.question]
        if others:
            cause = f"several exams have a question {question.name}. Choose one exam"
            raise reading.error_at(tag.row, cause)
        concept, level = concepts.get(tag.skill.concept), tag.skill.level
        skill = Skill(concept.name, level) if concept else tag.skill
        place_among(tested[question.pk], skill, reading, tag, "the exam's map")
        with run.at(tag.row):
            grader = tag.grader and tidy_name(tag.grader, "grader")
        cell = (run.student_ids[tag.student], question.pk)
        verdicts = judged[cell, graders.setdefault(name_key(grader), grader)]
        verdicts[concepts[tag.skill.concept].pk, level] = tag.shown
    return dict(judged)

"""Gives each question in a map the skills that the map lists, in place of those it had."""

from collections import defaultdict
from collections.abc import Iterable

from knowzones.engine.zones.vocabulary import Skill
from knowzones.errors import InputError
from knowzones.phrases import counted, listed

from ...exams.api import Question, QuestionSkill, set_skills, skills_of
from ...graphs.api import find_concepts
from ..evidence import concept_names
from ..models import Import, Tag
from .run import Later, Record, Run, refuse_if, tally

StoredSkill = tuple[int, int, str]  # A concept's id, a level, and the name in case the id is gone.


def apply(run: Run) -> Record | None:
    reading = run.reading
    if not reading.map:
        return None
    wanted: dict[Question, list[Skill]] = defaultdict(list)
    for entry in reading.map:
        for question in run.questions[entry.question]:
            wanted[question].append(entry.skill)
    for rubric in (each for each in run.earlier if each.reading.rubric and not reading.rubric):
        for entry in rubric.reading.map:  # Or its tags would stop counting as they arrive.
            [question] = rubric.questions[entry.question]
            if question in wanted:
                wanted[question].append(entry.skill)
    known = len(find_concepts(run.course, reading.concepts))
    before = _skills(wanted)
    if reading.rubric:  # It adds to a question's skills, and takes none away.
        held = skills_of(wanted)
        wanted = {q: list(dict.fromkeys([*held[q.pk], *skills])) for q, skills in wanted.items()}
    set_skills(run.course, wanted)
    after = _skills(wanted)

    changed = [question for question in wanted if {*before[question.pk]} != {*after[question.pk]}]
    counts = {"new": len(reading.concepts) - known, "already in the course": known}
    run.effects.append(tally("concept", counts))
    run.effects.append(f"Sets the skills of {counted(len(changed), 'question')}.")
    if remapped := [q.name for q in changed if {*before[q.pk]} - {*after[q.pk]}]:
        run.warnings.append(f"This replaces the skills of {listed(remapped)}.")
    run.sentences = [
        f"{question.name} tests {', '.join(map(str, skills))}."
        for question, skills in wanted.items()
    ]
    return {
        "questions": [question.pk for question in wanted],
        "changed": [[question.pk, before[question.pk], after[question.pk]] for question in changed],
    }


def undo(upload: Import, record: Record, later: Later) -> None:
    course = upload.course
    changed = {pk for pk, _, _ in record["changed"]}
    refuse_if(later, lambda other: changed & set(other["questions"]), "maps the same questions")
    questions = Question.objects.filter(exam__course=course).in_bulk(changed)
    names, stored = concept_names(course), _skills(questions.values())
    tagged = _tagged_since(upload, changed, names)
    restored = {}
    for pk, before, after in record["changed"]:
        if question := questions.get(pk):
            restored[question] = _present(before, names)
            given = set(_present(after, names))
            if set(_present(stored[pk], names)) != given:
                raise InputError(
                    f"The skills of {question.name} have been edited since. "
                    "Change them on the exam's page instead."
                )
            if lost := tagged[pk] & given.difference(restored[question]):
                raise InputError(
                    f"Answers to {question.name} have since been tagged with {min(lost)}, and "
                    "those tags would stop counting. If they came from a file, undo that first."
                )
    set_skills(course, restored)


def _skills(questions: Iterable[Question]) -> dict[int, list[StoredSkill]]:
    skills: dict[int, list[StoredSkill]] = defaultdict(list)
    rows = QuestionSkill.objects.filter(question__in=list(questions))
    for row in rows.values_list("question", "concept", "level", "concept__name"):
        skills[row[0]].append(row[1:])
    return skills


def _present(skills: Iterable[StoredSkill], names: dict[int, str]) -> list[Skill]:
    """The skills under their concepts' present names, which a rename or a merge has changed."""
    return [Skill(names.get(concept, name), level) for concept, level, name in skills]


def _tagged_since(
    upload: Import, question_ids: set[int], names: dict[int, str]
) -> dict[int, set[Skill]]:
    tags = (
        Tag.objects.filter(
            judgement__answer__question__in=question_ids,
            judgement__current=True,
            judgement__created_at__gte=upload.applied_at,
        )
        .exclude(judgement__source=upload)
        .values_list("judgement__answer__question", "concept", "level")
    )
    tagged = defaultdict(set)
    for question, concept, level in tags.distinct():
        tagged[question].add(Skill(names[concept], level))
    return tagged

"""Which skills each question tests."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.db.models import F

from knowzones.engine.zones.vocabulary import Skill
from knowzones.errors import InputError
from knowzones.formats.questions.markup import plain_text

from ..courses.api import Course, changing
from ..graphs.api import (
    Suggestion,
    check_level,
    concepts_named,
    concepts_of,
    discard_unused,
    find_concepts,
    suggest,
)
from .models import Question, QuestionSkill


def skills_of(questions: Iterable[Question]) -> dict[int, tuple[Skill, ...]]:
    """Each question's skills by its id, in the order in which they were added."""
    skills: dict[int, tuple[Skill, ...]] = {question.pk: () for question in questions}
    rows = QuestionSkill.objects.filter(question__in=list(skills))
    for question_id, concept, level in rows.values_list("question", "concept__name", "level"):
        skills[question_id] += (Skill(concept, level),)
    return skills


def suggest_skills(course: Course, questions: Sequence[Question]) -> dict[int, Suggestion]:
    """What each of an exam's questions seems to test, by its id. Nothing is stored."""
    wording = [(f"{q.title}.\n{plain_text(q.text)}", q.suggestions) for q in questions]
    offers = suggest(wording, concepts_of(course).values_list("name", flat=True))
    return {question.pk: offer for question, offer in zip(questions, offers, strict=True)}


def set_skills(course: Course, skills: Mapping[Question, Iterable[Skill]]) -> None:
    """Make these the only skills of these questions, creating the concepts that are new.

    A skill that stays keeps its row, and a concept that nothing uses any more is discarded.
    """
    wanted = {question.pk: list(tested) for question, tested in skills.items()}
    with changing(course):
        if Question.objects.filter(exam__course=course, pk__in=wanted).count() < len(wanted):
            raise InputError("One of these questions has been deleted.")
        concepts = concepts_named(course, (s.concept for tested in wanted.values() for s in tested))
        stored: dict[int, dict[tuple[int, int], QuestionSkill]] = defaultdict(dict)
        for row in QuestionSkill.objects.filter(question__in=wanted):
            stored[row.question_id][row.concept_id, row.level] = row

        added, removed = [], []
        for question_id, tested in wanted.items():
            pairs = dict.fromkeys((concepts[name].pk, level) for name, level in tested)
            removed += [row for pair, row in stored[question_id].items() if pair not in pairs]
            for concept_id, level in pairs:
                check_level(level)
                if (concept_id, level) not in stored[question_id]:
                    added.append(
                        QuestionSkill(question_id=question_id, concept_id=concept_id, level=level)
                    )
        QuestionSkill.objects.bulk_create(added)
        changed = {row.question_id for row in (*added, *removed)}
        Question.objects.filter(pk__in=changed).update(revision=F("revision") + 1)
        if removed:
            QuestionSkill.objects.filter(pk__in=[row.pk for row in removed]).delete()
            discard_unused(course, {row.concept_id for row in removed})


def edit_skills(
    question: Question, *, add: Iterable[Skill] = (), remove: Iterable[Skill] = ()
) -> None:
    """Change only these skills, so that two people mapping one question keep each other's work."""
    course, remove = question.exam.course, list(remove)
    with changing(course):
        concepts = find_concepts(course, (skill.concept for skill in remove))
        unwanted = {Skill(concepts[name].name, level) for name, level in remove if name in concepts}
        kept = [skill for skill in skills_of([question])[question.pk] if skill not in unwanted]
        set_skills(course, {question: [*kept, *add]})

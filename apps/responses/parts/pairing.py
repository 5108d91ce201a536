"""Which of an exam's questions each question of a question file is.

Such a file has no names in common with a marks file, so the pairs are proposed from the wording
or the order, and the user can change each. The reading's questions then take the exam's names.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import count

from knowzones.engine.zones.vocabulary import name_key
from knowzones.errors import InputError
from knowzones.formats import QuestionEntry
from knowzones.formats.questions.markup import plain_text
from knowzones.phrases import listed

from ...exams.api import Question
from .run import Pair, Run

NEW, LEAVE_OUT = "new", "skip"
ALIKE = 0.8
COMPARED = 200  # Characters of wording.
SHORTEST_PART = 20  # Characters that one wording must have to be recognised inside another.
MOST_COMPARISONS = 10_000


def apply(run: Run) -> None:
    reading = run.reading
    if len(run.route.destinations) != 1 or reading.kind not in ("questions", "marks"):
        return
    [destination] = run.route.destinations
    stored = list(Question.objects.filter(exam=destination.exam_id or 0))
    if reading.kind == "marks":
        _follow_wording(run, stored)
        return
    labels = {f"={question.name}": _label(question) for question in stored}
    labels |= {NEW: "New", LEAVE_OUT: "Leave out"}
    keys = [f"pair:{destination.key}:{reading.sheet}:{_id(entry)}" for entry in reading.questions]
    replies = [run.upload.choices.get(key) for key in keys]
    chosen = {at: reply for at, reply in enumerate(replies) if reply in labels}
    proposed = _propose(reading.questions, stored)
    targets = dict.fromkeys(range(len(keys)), (NEW, ""))
    for at, (question, reason) in proposed.items():
        if f"={question.name}" not in chosen.values():
            targets[at] = f"={question.name}", reason
    targets |= {at: (choice, "") for at, choice in chosen.items()}
    # For two large banks, a full list in every row would make a page of many megabytes.
    offers = list(labels)
    if len(keys) * len(stored) > MOST_COMPARISONS:
        taken = {choice for choice, _ in targets.values()}
        offers = [*[each for each in offers[:-2] if each not in taken][:20], NEW, LEAVE_OUT]
    for at, (choice, reason) in targets.items():
        own = {each: labels[each] for each in (*offers, choice)}
        run.pairs.append(Pair(reading.questions[at], keys[at], choice, reason, own))
    for choice, times in Counter(chosen.values()).items():
        if times > 1 and choice not in (NEW, LEAVE_OUT):
            raise InputError(f"Two of the file's questions go to {choice[1:]}. Change one below.")
    if any(pair.reason == "by order" for pair in run.pairs):
        run.warnings.append("Some questions are paired only by their order. Check the pairs below.")
    choices = {pair.choice for pair in run.pairs}
    unpaired = [question.name for question in stored if f"={question.name}" not in choices]
    if destination.marked and unpaired and NEW in choices:
        run.warnings.append(
            f"This adds to an exam that has marks, and nothing is paired with {listed(unpaired)}. "
            "Check the pairs below: nobody has a total while a question is unmarked."
        )
    run.reading = replace(reading, questions=tuple(_renamed(run, stored, destination.marked)))


def _renamed(run: Run, stored: list[Question], marked: bool) -> list[QuestionEntry]:
    by_choice = {f"={question.name}": question for question in stored}
    taken = {name_key(question.name) for question in stored}
    free = (f"Q{n}" for n in count(len(stored) + 1) if name_key(f"Q{n}") not in taken)
    entries, kept = [], []
    for entry, _, choice, *_ in run.pairs:
        if choice == NEW:
            entries.append(replace(entry, name=next(free)))
        elif question := by_choice.get(choice):
            # Platforms rescale marks, so the marks' own maximum is the one that fits them.
            maximum = (marked and question.maximum) or entry.maximum
            if entry.maximum not in (None, maximum):
                kept.append(f"{question.name} stays out of {maximum:g}, not {entry.maximum:g}")
            entries.append(replace(entry, name=question.name, maximum=maximum))
    if kept:
        run.warnings.append(f"The exam's marks keep their maximum: {listed(kept)}.")
    return entries


def _follow_wording(run: Run, stored: list[Question]) -> None:
    """Results may list the questions in another order than the question file did."""
    entries = run.reading.questions
    found = _unique(entries, stored, lambda entry: _wording(entry.text), _stored_wording)
    if all(name_key(entries[at].name) == name_key(q.name) for at, q in found.items()):
        return
    taken = {name_key(question.name) for question in found.values()}
    clashes = [at for at, e in enumerate(entries) if at not in found and name_key(e.name) in taken]
    used = {name_key(each.name) for each in entries} | {name_key(q.name) for q in stored}
    free = (f"Q{n}" for n in count(1) if name_key(f"Q{n}") not in used)
    names = {at: question.name for at, question in found.items()}
    names |= dict(zip(clashes, free, strict=False))
    moved = [f"{entries[at].name} is {n}" for at, n in names.items() if entries[at].name != n]
    run.warnings.append(f"By its wording, this file's {listed(moved)} in the exam.")
    renamed = (replace(entry, name=names.get(at, entry.name)) for at, entry in enumerate(entries))
    run.reading = replace(run.reading, questions=tuple(renamed))


def _propose(
    entries: Sequence[QuestionEntry], stored: list[Question]
) -> dict[int, tuple[Question, str]]:
    pairs: dict[int, tuple[Question, str]] = {}
    free = dict.fromkeys(stored)

    def pair(found: dict[int, Question], reason: str) -> None:
        for at, question in found.items():
            if at not in pairs and question in free:
                pairs[at] = question, reason
                del free[question]

    pair(_unique(entries, stored, lambda e: _wording(e.text), _stored_wording), "by wording")
    pair(
        _unique(entries, stored, lambda e: name_key(e.title), lambda q: name_key(q.name)),
        "by title",
    )
    worded = {_stored_wording(question)[:COMPARED]: question for question in free if question.text}
    rest = [at for at in range(len(entries)) if at not in pairs]
    for at in rest if len(rest) * len(worded) <= MOST_COMPARISONS else ():
        own = _wording(entries[at].text)[:COMPARED]
        # Results often lack a question's formula, picture or points.
        alike = get_close_matches(own, worded, 2, ALIKE) or [w for w in worded if _nested(own, w)]
        if len(alike) == 1 and sum(q.text == worded[alike[0]].text for q in stored) == 1:
            pair({at: worded[alike[0]]}, "by similar wording")
    if len(entries) == len(stored):
        in_order = dict(enumerate(stored))
    else:
        in_order = _unique(entries, stored, lambda e: name_key(e.name), lambda q: name_key(q.name))
    for at, question in in_order.items():
        if _stored_wording(question) in ("", _wording(entries[at].text)):
            pair({at: question}, "by order")
    return pairs


def _nested(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return len(shorter) >= SHORTEST_PART and shorter in longer


def _unique(
    entries: Sequence[QuestionEntry],
    stored: list[Question],
    of_entry: Callable[[QuestionEntry], str],
    of_question: Callable[[Question], str],
) -> dict[int, Question]:
    """The pairs that share a value which no other question has, on either side."""
    theirs, ours = [*map(of_entry, entries)], [*map(of_question, stored)]
    once = {value for value, times in Counter(theirs).items() if value and times == 1}
    once &= {value for value, times in Counter(ours).items() if times == 1}
    holders = dict(zip(ours, stored, strict=True))
    return {at: holders[value] for at, value in enumerate(theirs) if value in once}


def _wording(text: str) -> str:
    return "".join(text.casefold().split())


def _stored_wording(question: Question) -> str:
    return _wording(plain_text(question.text))


def _label(question: Question) -> str:
    return f"{question.name}: {plain_text(question.text)[:50]}" if question.text else question.name


def _id(entry: QuestionEntry) -> str:
    """A reply holds for this wording only, as a change to a document's split renumbers the rest."""
    return f"{entry.name}:{''.join(filter(str.isalnum, entry.text))[:20]}"

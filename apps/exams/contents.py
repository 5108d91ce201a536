"""What a question asks: its text, options, key and pictures."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from knowzones.errors import InputError
from knowzones.formats import QuestionEntry
from knowzones.formats.questions import markup, pictures
from knowzones.formats.questions.quiz import Draft, Quiz, number, option_label

from ..courses.api import Course, changing
from .models import Exam, Image, Question
from .questions import QuestionChanges, free_name, questions_named, update_questions

LONGEST_TEXT = 200_000
LARGEST_PICTURE = 10_000_000
WITH_OPTIONS = (Question.Kind.CHOICE, Question.Kind.SEVERAL)


class Typed(NamedTuple):
    """A question as it is typed. Its text and options are Markdown."""

    name: str
    text: str = ""
    kind: str = Question.Kind.ESSAY
    options: Sequence[tuple[str, bool]] = ()  # Each with whether it is right.
    key: Sequence[str] = ()
    maximum: float | None = None
    picture: bytes = b""  # Shown under the text.


def contents_of(entry: QuestionEntry) -> QuestionChanges:
    """What a file says that a question asks, as `update_questions` takes it."""
    labels = [option.label or option_label(at) for at, option in enumerate(entry.options)]
    labelled = list(zip(labels, entry.options, strict=True))
    return {
        "text": entry.html or markup.from_text(entry.text),
        "title": entry.title,
        "kind": entry.kind if entry.kind in Question.Kind.values else "",
        "options": [
            {"label": label, "html": o.html or markup.from_text(o.text), "text": o.text}
            for label, o in labelled
        ],
        "key": [label for label, option in labelled if option.right] or entry.key.splitlines(),
        "suggestions": list(entry.suggested_concepts),
    }


def store_pictures(course: Course, files: Iterable[bytes]) -> None:
    images = (
        Image(course=course, digest=pictures.digest(d), media_type=pictures.media_type(d), data=d)
        for d in files
    )
    Image.objects.bulk_create(images, ignore_conflicts=True, batch_size=20)


def add_picture(course: Course, picture: bytes) -> str:
    """Returns the address by which a question's text shows it."""
    _check_picture(picture)
    store_pictures(course, [picture])
    return f"image:{pictures.digest(picture)}"


def write_question(exam: Exam, typed: Typed, question: Question | None = None) -> list[str]:
    """Replace what `question` asks, or add a question at the end. Returns what was left out."""
    _check(typed)
    kept = {f"image:{pictures.digest(typed.picture)}": typed.picture} if typed.picture else {}
    html = markup.from_markdown(typed.text) + "".join(f'<p><img src="{at}"></p>' for at in kept)

    def picture(address: str) -> bytes | None:
        stored = exam.course.images.filter(digest=address.removeprefix("image:")).first()
        return bytes(stored.data) if stored else kept.get(address)

    quiz = Quiz("", lambda address: picture(address) if markup.PICTURE.fullmatch(address) else None)
    if typed.kind in WITH_OPTIONS and typed.options:
        options = [(markup.from_markdown(text), right) for text, right in typed.options]
        quiz.add(Draft(html, typed.kind, options))
    else:
        quiz.add(Draft(html, typed.kind, key=[line.replace("+-", "±") for line in typed.key]))
    changes = contents_of(quiz.questions[0])
    del changes["title"], changes["suggestions"]
    changes["maximum"] = typed.maximum
    with changing(exam.course):
        changes["name"] = name = free_name(exam, typed.name, keeper=question)
        question = question or questions_named(exam, [name])[name]
        if question.format != Question.Format.UNCLEAR and question.kind != typed.kind:
            changes["format"] = Question.Format.CHOICE if typed.kind in WITH_OPTIONS else ""
        store_pictures(exam.course, quiz.media.values())
        update_questions(exam.course, {question: changes})
    return quiz.skipped(with_places=False)


def _check(typed: Typed) -> None:
    if typed.kind not in Question.Kind.values:
        raise InputError(f"The kind must be one of {', '.join(Question.Kind.values)}.")
    # A bubble sheet's questions have a key and no options.
    if typed.kind in WITH_OPTIONS and len(typed.options) < 2 and (typed.options or not typed.key):
        raise InputError("A choice question needs at least two options.")
    if typed.kind == Question.Kind.CHOICE and sum(right for _, right in typed.options) > 1:
        raise InputError("Tick one right option, or make the kind “Choose all that apply”.")
    for line in typed.key if typed.kind == Question.Kind.NUMBER else ():
        if any(number(part) is None for part in re.split(r"±|\+-", line, maxsplit=1)):
            raise InputError(f"The key “{line}” must be like 1822, or 1822 +- 5.")
    if typed.picture:
        _check_picture(typed.picture)


def _check_picture(picture: bytes) -> None:
    if len(picture) > LARGEST_PICTURE:
        raise InputError(f"The picture is larger than the limit of {LARGEST_PICTURE // 10**6} MB.")
    if not pictures.media_type(picture):
        raise InputError("The picture must be a PNG, JPEG, GIF, WebP, BMP or SVG file.")

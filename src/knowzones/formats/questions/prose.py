"""An exam written as a document: its paragraphs, each with a role that the user can change."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from knowzones.formats.questions.quiz import Draft, Quiz, number, one_line, option_label
from knowzones.formats.reading import BLOCK_ROLES, Block
from knowzones.formats.table import quoted
from knowzones.phrases import listed

NUMBERED = re.compile(
    r"\s*(?:(?:Question|Problem|Exercise|Q)\.? ?\d+\b[.):]?|\d{1,3}[.)](?!\S))\s*"
)
LETTERED = re.compile(r"\s*(\*?) ?\(?[A-Za-z][.)]\s+")
KEY = re.compile(r"\s*(?:correct )?(?:answer|key)s?\s*:\s*(?=[^\s_.])", re.IGNORECASE)
POINTS = re.compile(
    r"[(\[]\s*(\d+(?:[.,]\d+)?)\s*(?:points?|pts?|marks?)\.?\s*[)\]]", re.IGNORECASE
)


@dataclass
class Paragraph:
    role: str  # A key of `BLOCK_ROLES`.
    text: str  # What the preview shows.
    whole: str  # In the document's own markup.
    body: str  # The same without its number or letter.
    maximum: float | None = None
    title: str = ""
    kind: str = ""
    topic: str = ""  # The heading above it.


def assemble(
    paragraphs: Sequence[Paragraph],
    answers: Mapping[str, str],
    to_html: Callable[[list[str]], str],
    quiz: Quiz,
) -> None:
    """The user's reply for a paragraph is under `block:POSITION`."""
    groups: list[list[tuple[str, Paragraph]]] = []
    left_out = []
    for at, paragraph in enumerate(paragraphs):
        role = answers.get(f"block:{at}", "")
        role = role if role in BLOCK_ROLES else paragraph.role
        if role == "question":
            groups.append([])
        if role == "ignore" or not groups:
            role = "ignore"
            left_out.append(quoted(paragraph.text))
        else:
            groups[-1].append((role, paragraph))
        quiz.blocks.append(Block(one_line(paragraph.text, 300), role))
    if left_out:
        quiz.skip(f"Text that belongs to no question is left out: {listed(left_out)}")
    for group in groups:
        quiz.add(_draft(group, to_html))


def _draft(group: list[tuple[str, Paragraph]], to_html: Callable[[list[str]], str]) -> Draft:
    first = group[0][1]
    stem = [first.body, *(each.whole for role, each in group if role == "text")]
    key = [each.body for role, each in group if role == "key"]
    letters = re.findall(r"\w+", " ".join(key).upper())
    choices = [(role, each) for role, each in group if role in ("option", "right")]
    labels = [option_label(at) for at in range(len(choices))]
    letters = letters if set(letters) <= {*labels, "AND"} else letters[:1]
    options = [
        (to_html([each.body]), role == "right" or label in letters)
        for label, (role, each) in zip(labels, choices, strict=True)
    ]
    # Points on the first line are the whole question's; points further down are its parts'.
    stated = [POINTS.findall(each.text) for role, each in group if role in ("question", "text")]
    parts = stated[0][:1] or [points for found in stated for points in found]
    kind = next((each.kind for _, each in group if each.kind), "")
    if options:
        kind, key = kind if kind == "several" else "", []
    return Draft(
        to_html(stem),
        kind if kind != "several" or options else "",
        options,
        key,
        first.maximum or sum(number(points) or 0 for points in parts),
        first.title,
        [first.topic],
    )

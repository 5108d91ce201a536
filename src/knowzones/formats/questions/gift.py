"""Moodle's GIFT: a blank line between questions, and the answers in braces."""

import re

from knowzones.formats.questions.moodle import in_format
from knowzones.formats.questions.quiz import (
    FEEDBACK,
    Draft,
    Quiz,
    as_list,
    between,
    category_concepts,
    number,
    within,
)
from knowzones.formats.table import quoted

SIGN = re.compile(
    r"^[ \t]*(?:\$CATEGORY:|::.+::)|\{\s*(?:[=~#]|(?:T|F|TRUE|FALSE)\s*[#}])|\{\s*\}[ \t\r]*$",
    re.MULTILINE,
)
# An escaped character stands aside as a private-use one while the marks around it are read.
_ESCAPABLE = "\\~=#{}:n"
_HIDDEN = {character: chr(0xF8F0 + at) for at, character in enumerate(_ESCAPABLE)}
_RESTORED = {ord(hidden): "\n" if shown == "n" else shown for shown, hidden in _HIDDEN.items()}
_ANSWER = re.compile(r"([=~])\s*(?:%(-?[\d.]+)%)?([^=~#]*)")


def read(text: str, quiz: Quiz) -> None:
    category: list[str] = []
    for block in re.split(r"\n\s*\n", text):
        comments, lines = "", []
        for line in map(str.strip, block.split("\n")):
            if line.startswith("//"):
                comments += line
            elif line.startswith("$CATEGORY:"):
                category = category_concepts(line.removeprefix("$CATEGORY:"))
            elif line:
                lines.append(line)
        if lines and (draft := _question("\n".join(lines), quiz)):
            draft.concepts = [*re.findall(r"\[tag:([^][]*)\]", comments), *category]
            draft.source_id = "".join(re.findall(r"\[id:([^][]*)\]", comments)[:1])
            quiz.add(draft)


def _question(source: str, quiz: Quiz) -> Draft | None:
    text = re.sub(r"\\([\\~=#{}:n])", lambda found: _HIDDEN[found[1]], source)
    title = ""
    if titled := re.match(r"::(.*?)::", text, re.DOTALL):
        title, text = _restored(titled[1]), text[titled.end() :]
    format, text = _format_of(text, "moodle")
    before, opening, rest = text.partition("{")
    answers, closing, after = rest.partition("}")
    if not opening and "}" not in text:
        quiz.skip_text(in_format(_restored(text), format), title)
        return None
    if not closing or "{" in answers + after:
        quiz.skip(f"{quoted(source)} is left out: it needs one pair of braces around its answers")
        return None
    stem = f"{before}_____{after}" if after.strip() else before
    draft = Draft(in_format(_restored(stem), format), title=title)
    answers = answers.strip()
    if "#" in answers[1:]:
        draft.unused.append(FEEDBACK)
    answers = answers.partition("####")[0].strip()
    verdict = answers.partition("#")[0].strip().upper()
    if verdict in ("T", "TRUE", "F", "FALSE"):
        draft.options = [("True", verdict[0] == "T"), ("False", verdict[0] == "F")]
    elif answers:
        _answers(draft, answers, format)
    return draft


def _answers(draft: Draft, text: str, format: str) -> None:
    numeric, text = text.startswith("#"), text.removeprefix("#").strip()
    found = _ANSWER.findall(text if text.startswith(("=", "~")) else f"={text}")
    answers = [
        (_restored(answer), (number(share) or 0) if share else 100 * (mark == "="))
        for mark, share, answer in found
    ]
    best = max(share for _, share in answers)
    full = [answer for answer, share in answers if share == best > 0]
    marks = {mark for mark, _, _ in found}
    if numeric:
        draft.kind, draft.key = "number", [_number_key(answer) for answer in full]
    elif "~" in marks:
        several = marks == {"~"} and best < 100
        draft.kind = "several" if several else "choice"
        for answer, share in answers:
            own_format, words = _format_of(answer, format)
            right = share > 0 if several else share == best > 0
            draft.options = [*draft.options, (in_format(words, own_format), right)]
    elif all("->" in answer for answer, _ in answers):
        pairs = [[side.strip() for side in answer.split("->", 1)] for answer, _ in answers]
        draft.kind, draft.key = "matching", [f"{left} → {right}" for left, right in pairs if left]
        draft.html += as_list(in_format(left, format) for left, _ in pairs if left)
    else:
        draft.kind, draft.key = "short", full
    if draft.kind != "several" and any(0 < share < best for _, share in answers):
        draft.unused.append("Answers that earn part of the points are not in the key")


def _number_key(answer: str) -> str:
    if ".." in answer:
        return between(*answer.split("..", 1))
    value, _, tolerance = answer.partition(":")
    return within(value, tolerance)


def _format_of(text: str, default: str) -> tuple[str, str]:
    named = re.match(r"\s*\[(html|markdown|plain|moodle)\]", text)
    return (named[1], text[named.end() :]) if named else (default, text)


def _restored(text: str) -> str:
    return text.translate(_RESTORED).strip()

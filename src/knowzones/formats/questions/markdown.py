"""Markdown with numbered questions, including the conventions of text2qti."""

import re
from collections.abc import Mapping
from textwrap import dedent

from knowzones.formats.questions.markup import from_markdown
from knowzones.formats.questions.prose import KEY, LETTERED, NUMBERED, Paragraph, assemble
from knowzones.formats.questions.quiz import FEEDBACK, Quiz, between, number

SIGN = re.compile(
    r"^(?:Quiz title:|[#* ]*(?:\d{1,3}[.)]\**[ \t]+\S|(?:Question|Problem|Q) ?\d))", re.MULTILINE
)
_SETTING = re.compile(r"(quiz title|title|points)\s*:\s*(.*)", re.IGNORECASE)
_TICKED = re.compile(r"\s{0,3}(?:[-*] )?\[([*xX ]?)\]\s+")
_NUMBER = re.compile(r"=\s+(?:\[(.*),(.*)\]|(.*))")
_FENCE = re.compile(r"\s*(?:```|~~~)")


def read(text: str, answers: Mapping[str, str], quiz: Quiz) -> None:
    paragraphs: list[Paragraph] = []
    settings: dict[str, str] = {}
    # In a file for text2qti, more marks have a meaning and a question is worth 1 unless stated.
    topic, strict = "", bool(re.search(r"^(?:Quiz title|Points):", text, re.MULTILINE))
    # Where headings number the questions, a numbered list is part of one.
    headed = any(NUMBERED.match(heading) for heading in re.findall(r"^#+ (.*)", text, re.MULTILINE))
    for chunk in _chunks(text):
        line, _, rest = chunk.partition("\n")
        heading = re.match(r"(#+)\s+(.*)", line)
        bare = re.sub(r"^\*\*(.*?)\*\*", r"\1", heading[2] if heading else line)
        paragraph = Paragraph("text", chunk, chunk, chunk, topic=topic)
        if setting := _SETTING.match(line):
            settings[setting[1].lower()] = setting[2]
            quiz.heading = settings.get("quiz title", quiz.heading)
            continue
        if re.fullmatch(r"_{3,}|\^{3,}", line.strip()):
            continue
        if strict and re.match(r"(?:\.\.\.|[-+!])\s", line):
            quiz.skip(FEEDBACK)
            continue
        if (mark := NUMBERED.match(bare)) and (heading or not headed):
            paragraph.role, paragraph.body = "question", f"{bare[mark.end() :]}\n{dedent(rest)}"
            paragraph.maximum = number(settings.pop("points", "1" if strict else ""))
            paragraph.title = settings.pop("title", "")
        elif heading:
            paragraph.role = "ignore"
            if heading[1] == "#" and not quiz.heading:
                quiz.heading = heading[2]
            else:
                topic = heading[2]
        elif strict and re.match(r"(?:END_)?GROUP\b|[A-Za-z' ]+:\s|COMMENT", line):
            paragraph.role = "key" if KEY.match(line) else "ignore"
            paragraph.body = KEY.sub("", chunk, 1)
        else:
            _as_answer(paragraph, line, dedent(rest), strict)
        paragraphs.append(paragraph)
    assemble(paragraphs, answers, lambda parts: from_markdown("\n\n".join(parts)), quiz)


def _as_answer(paragraph: Paragraph, line: str, rest: str, strict: bool) -> None:
    if mark := LETTERED.match(line) or _TICKED.match(line):
        paragraph.role = "right" if mark[1].strip() else "option"
        paragraph.kind = "several" if mark.re is _TICKED else ""
        paragraph.body = f"{line[mark.end() :]}\n{rest}"
    elif mark := KEY.match(line):
        paragraph.role, paragraph.body = "key", f"{line[mark.end() :]} {rest}"
    elif mark := _NUMBER.match(line):
        paragraph.role, paragraph.kind = "key", "number"
        paragraph.body = (
            between(mark[1], mark[2]) if mark[3] is None else mark[3].replace("+-", "±")
        )
    elif strict and line.startswith("* "):
        paragraph.role, paragraph.kind, paragraph.body = "key", "short", line[2:]


def _chunks(text: str) -> list[str]:
    """Paragraphs and marked lines, each with what is indented under it. Code stays whole."""
    chunks: list[list[str]] = []
    fenced, open_ = False, False
    for line in text.split("\n"):
        indented = line.startswith((" ", "\t"))
        marked = LETTERED.match(line) or _TICKED.match(line)
        if not indented:
            marked = marked or NUMBERED.match(line) or KEY.match(line) or _SETTING.match(line)
            marked = marked or re.match(
                r"#|\*\*\w*\s?\d|(?:\.\.\.|[-+!*=])\s|_{3}|\^{3}|(?:END_)?GROUP", line
            )
        blank = not line.strip()
        if chunks and (fenced or blank or ((indented or open_) and not marked)):
            chunks[-1].append(line)
        elif not blank:
            chunks.append([line])
        fenced ^= bool(_FENCE.match(line))
        open_ = not blank and not line.startswith("#") and not _SETTING.match(line)
    return ["\n".join(lines).rstrip() for lines in chunks]

"""Moodle XML."""

import re

from knowzones.formats.questions import markup, pictures
from knowzones.formats.questions.quiz import (
    FEEDBACK,
    Draft,
    Quiz,
    as_list,
    category_concepts,
    number,
    within,
)
from knowzones.formats.table import quoted
from knowzones.formats.trees import Element, text_at

CLOZE = re.compile(r"\{(\d{0,4}):[A-Z_]+:((?:\\.|[^\\{}])*)\}")


def read(root: Element, quiz: Quiz) -> None:
    category: list[str] = []
    for question in root.iter("question"):
        type_ = question.get("type", "")
        title, html = text_at(question, "name/text"), _html(question.find("questiontext"))
        if type_ == "category":
            category = category_concepts(text_at(question, "category/text"))
        elif type_ == "description":
            quiz.skip_text(html, title)
        elif type_ == "random":
            quiz.skip(f"{quoted(title)} draws on a bank at random, and is left out")
        else:
            draft = Draft(
                html,
                maximum=number(question.findtext("defaultgrade")),
                title=title,
                concepts=[*question.xpath("tags/tag/text/text()"), *category],
                source_id=text_at(question, "idnumber"),
            )
            _answers(question, type_, draft)
            if question.xpath("(generalfeedback | answer/feedback | hint)/text[normalize-space()]"):
                draft.unused.append(FEEDBACK)
            files = {
                f"@@PLUGINFILE@@{file.get('path', '/')}{file.get('name')}": file.text or ""
                for file in question.iter("file")
            }
            quiz.add(draft, {name: pictures.from_base64(t) for name, t in files.items()}.get)


def _answers(question: Element, type_: str, draft: Draft) -> None:
    shares = {each: number(each.get("fraction")) or 0 for each in question.iterfind("answer")}
    best = max(shares.values(), default=0)
    full = [answer for answer, share in shares.items() if share == best > 0]
    partial = any(0 < share < best for share in shares.values())
    match type_:
        case "multichoice" | "calculatedmulti" | "multichoiceset" | "oumultiresponse":
            single = text_at(question, "single") not in ("false", "0")
            single &= type_ in ("multichoice", "calculatedmulti")
            draft.kind, partial = ("choice", partial) if single else ("several", False)
            draft.options = [(_html(a), a in full if single else shares[a] > 0) for a in shares]
        case "truefalse":
            draft.options = [
                (markup.from_text(text_at(a, "text")).title(), a in full) for a in shares
            ]
        case "shortanswer":
            draft.kind, draft.key = "short", [text_at(answer, "text") for answer in full]
        case "numerical":
            draft.kind = "number"
            draft.key = [within(text_at(a, "text"), text_at(a, "tolerance")) for a in full]
        case "matching" | "match":
            pairs = [(_html(e), text_at(e, "answer/text")) for e in question.iter("subquestion")]
            draft.kind = "matching"
            draft.html += as_list(left for left, _ in pairs if left)
            draft.key = [f"{markup.plain_text(markup.clean(a))} → {b}" for a, b in pairs if a]
        case "cloze" | "multianswer":
            gaps = CLOZE.findall(draft.html)
            draft.kind, draft.html = "blanks", CLOZE.sub("_____", draft.html)
            draft.maximum = draft.maximum or sum(int(weight or 1) for weight, _ in gaps)
            draft.key = [f"{at}: {_cloze_key(gap)}" for at, (_, gap) in enumerate(gaps, 1)]
        case "essay":
            draft.kind = "essay"
            draft.key = [markup.plain_text(markup.clean(_html(question.find("graderinfo"))))]
        case _:
            draft.kind = "other"
            draft.unused.append(f"Of the type {quoted(type_)}, only the text is kept")
    if partial:
        draft.unused.append("Answers that earn part of the points are not in the key")
    if type_.startswith("calculated"):
        draft.unused.append("Formulas and values that vary between students are left out")


def _cloze_key(gap: str) -> str:
    right = re.findall(r"(?:^|(?<!\\)~)(?:=|%100%)((?:\\.|[^\\#~])*)", gap)
    return markup.plain_text(markup.clean(" or ".join(right)))


def _html(holder: Element | None) -> str:
    if holder is None:
        return ""
    text = text_at(holder, "text")
    return in_format(text, holder.get("format", "html"))


def in_format(text: str, format: str) -> str:
    """The HTML of a text in one of Moodle's formats."""
    if format == "markdown":
        return markup.from_markdown(text)
    if format == "html":
        return text
    has_markup = any(tag in markup.TAGS for tag in re.findall(r"<(?=/|img |br\b)/?(\w+)", text))
    return text if has_markup and not format.startswith("plain") else markup.from_text(text)

"""QTI 2.1: one item in each file."""

from copy import deepcopy

from knowzones.formats.questions.quiz import FEEDBACK, Draft, Files, Quiz, number, within
from knowzones.formats.trees import Element, as_html, text_at

UNUSED = {
    "modalFeedback": FEEDBACK,
    "feedbackInline": FEEDBACK,
    "feedbackBlock": FEEDBACK,
    "rubricBlock": "A rubric is left out",
    "templateProcessing": "Formulas and values that vary between students are left out",
    "stylesheet": "A style sheet is left out",
}
KINDS = {
    "extendedTextInteraction": "essay",
    "uploadInteraction": "essay",
    "textEntryInteraction": "short",
    "inlineChoiceInteraction": "blanks",
    "gapMatchInteraction": "blanks",
    "matchInteraction": "matching",
    "associateInteraction": "matching",
}
CHOICES = ("simpleChoice", "simpleAssociableChoice", "inlineChoice", "gapText", "hottext")
AS_HTML = {"prompt": "div", "simpleMatchSet": "ul", "hottext": "u"}
AS_HTML |= dict.fromkeys(("simpleChoice", "simpleAssociableChoice", "gapText"), "li")


def read_item(item: Element, quiz: Quiz, files: Files | None = None) -> None:
    item = deepcopy(item)  # It is taken apart below, and a test may name it twice.
    unused = [UNUSED[part.tag] for part in item.iter(*UNUSED)]
    for part in list(item.iter(*UNUSED)):
        part.clear(keep_tail=True)
    body = item.find("itemBody")
    asked = [] if body is None else [e for e in body.iter() if e.tag.endswith("Interaction")]
    if not asked:
        quiz.skip_text("" if body is None else as_html(body), item.get("title", ""))
        return
    for picture in body.xpath(".//object[starts-with(@type, 'image/')]"):
        picture.tag = "img"
        picture.set("src", picture.get("data", ""))
    draft = Draft("", maximum=_maximum(item), unused=unused)
    draft.title, draft.source_id = item.get("title", ""), item.get("identifier", "")
    declared = {each.get("identifier"): each for each in item.iter("responseDeclaration")}
    responses = [declared.get(each.get("responseIdentifier")) for each in asked]
    if [each.tag for each in asked] == ["choiceInteraction"]:
        right = _right_values(responses[0])
        choices = asked[0].findall("simpleChoice")
        draft.options = [(as_html(each), each.get("identifier") in right) for each in choices]
        draft.kind = "choice" if asked[0].get("maxChoices", "1") == "1" else "several"
        for choice in choices:
            asked[0].remove(choice)
    else:
        _written(draft, item, asked, responses)
    for element in list(body.iter()):
        if element.tag in ("textEntryInteraction", "gap"):
            element.text = "_____"
        elif element.tag == "inlineChoiceInteraction":
            words = " / ".join("".join(each.itertext()).strip() for each in element)
            element.clear(keep_tail=True)
            element.text = f"[{words}]"
        element.tag = AS_HTML.get(element.tag, element.tag)
    draft.html = as_html(body)
    quiz.add(draft, files)


def _written(draft: Draft, item: Element, asked: list[Element], responses: list[Element]) -> None:
    kinds = {KINDS.get(each.tag, "other") for each in asked}
    in_gaps = len(asked) > 1 and kinds <= {"short", "blanks"}
    draft.kind = "blanks" if in_gaps else kinds.pop() if len(kinds) == 1 else "other"
    words = {each.get("identifier"): "".join(each.itertext()) for each in item.iter(*CHOICES)}
    keys = []
    for response in responses:
        values = _right_values(response)
        base_type = "" if response is None else response.get("baseType", "")
        if base_type in ("identifier", "pair", "directedPair"):
            values = [" → ".join(words.get(i, i).strip() for i in v.split()) for v in values]
        elif base_type in ("float", "integer") and draft.kind == "short":
            margin = "".join(item.xpath("(.//equal[@toleranceMode='absolute'])[1]/@tolerance"))
            draft.kind, values = "number", [within(v, margin.partition(" ")[0]) for v in values]
        keys.append(values)
    numbered = [f"{at}: {', '.join(values)}" for at, values in enumerate(keys, 1) if values]
    draft.key = keys[0] if len(keys) == 1 else numbered
    for each in asked:
        if each.tag not in KINDS and each.tag != "choiceInteraction":
            draft.unused.append(f"Of the {each.tag}, only the text and key are kept")


def _right_values(response: Element | None) -> list[str]:
    if response is None:
        return []
    values = [(value.text or "").strip() for value in response.iterfind("correctResponse/value")]
    worth = {
        e.get("mapKey", ""): number(e.get("mappedValue")) or 0 for e in response.iter("mapEntry")
    }
    least = max(worth.values(), default=0) if response.get("cardinality") == "single" else 0
    return list(dict.fromkeys(values + [k for k, v in worth.items() if v > 0 and v >= least]))


def _maximum(item: Element) -> float | None:
    stated = item.xpath("outcomeDeclaration[@identifier='SCORE']/@normalMaximum")
    default = text_at(item, "outcomeDeclaration[@identifier='MAXSCORE']/defaultValue/value")
    return number(stated[0] if stated else default)

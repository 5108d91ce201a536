"""QTI 1.2, as Canvas and Common Cartridge write it."""

from html import escape

from knowzones.formats.questions import markup
from knowzones.formats.questions.quiz import FEEDBACK, Draft, Quiz, as_list, between, number
from knowzones.formats.table import quoted
from knowzones.formats.trees import Element, text_at

KINDS = {
    "multiple_answers_question": "several",
    "short_answer_question": "short",
    "numerical_question": "number",
    "matching_question": "matching",
    "fill_in_multiple_blanks_question": "blanks",
    "multiple_dropdowns_question": "blanks",
    "essay_question": "essay",
    "file_upload_question": "essay",
    "calculated_question": "other",
}
RESPONSES = ("lid", "str", "num", "xy", "grp", "extension")
UNUSED = {
    "itemfeedback": FEEDBACK,
    "itemproc_extension": "Formulas and values that vary between students are left out",
    "rubric": "A rubric is left out",
    "objectives": "Objectives are left out",
    "matvideo": "A video is left out",
    "mataudio": "A recording is left out",
    "matapplet": "An applet is left out",
    "render_hotspot": "The areas to click are left out",
    "render_slider": "A slider is left out",
    "render_extension": "A custom way of answering is left out",
}


def title_of(holder: Element) -> str:
    return holder.get("title") or _metadata(holder, "qtimetadata").get("bank_title", "")


def read(holder: Element, quiz: Quiz, banks: dict[str, Element]) -> None:
    """Read an assessment or a bank. `banks` are those that came in the same package."""
    quiz.heading = title_of(holder)
    drawn: set[Element] = set()

    def draw(item: Element, points: str | None) -> None:
        if item not in drawn:
            drawn.add(item)
            _item(item, quiz, number(points))

    for element in holder.iter("item", "section", "bankentry_item"):
        if element.tag == "item":
            pool_points = "../selection_ordering//points_per_item"
            draw(element, "".join(element.xpath(f"{pool_points}/text()")))
        elif element.tag == "bankentry_item":
            bank = banks.get(element.get("sourcebank_ref", ""))
            wanted = element.get("item_ref", "")
            items = [] if bank is None else bank.xpath(".//item[@ident=$id]", id=wanted)
            for item in items:
                draw(item, element.get("points_possible"))
            if not items:
                quiz.skip("A question is held in a bank that is not in the file", wanted[:12])
        elif picks := text_at(element, "selection_ordering//selection_number"):
            pool = quoted(element.get("title", ""))
            quiz.notices.append(
                f"Each student gets {quoted(picks)[1:-1]} of the questions in the pool {pool}. "
                "All of them are listed."
            )
            if reference := text_at(element, "selection_ordering//sourcebank_ref"):
                if reference not in banks:
                    quiz.skip(f"The pool {pool} draws on a bank that is not in the file")
                    continue
                for item in banks[reference].iter("item"):
                    draw(item, text_at(element, "selection_ordering//points_per_item"))


def _item(item: Element, quiz: Quiz, pool_points: float | None) -> None:
    about = _metadata(item, "itemmetadata/qtimetadata")
    in_answers = "ancestor::response_label or ancestor::response_lid"
    stem = _material(item.xpath(f"presentation//material[not({in_answers})]"))
    stated = about.get("question_type", "")
    responses = list(item.iter(*(f"response_{type_}" for type_ in RESPONSES)))
    if stated == "text_only_question" or not (responses or stated):
        quiz.skip_text(stem, item.get("title", ""))
        return
    draft = Draft(
        stem,
        KINDS.get(stated, ""),
        maximum=pool_points or number(about.get("points_possible") or about.get("cc_weighting")),
        title=item.get("title", ""),
        source_id=item.get("ident", ""),
        unused=[UNUSED[part.tag] for part in item.iter(*UNUSED)],
    )
    scoring = _scoring(item)
    right = [
        (test.get("respident"), (test.text or "").strip())
        for condition in scoring
        for test in condition.xpath("conditionvar//varequal[not(ancestor::not)]")
    ]
    lists = [response for response in responses if response.find(".//render_choice") is not None]
    if len(lists) > 1 or (lists and draft.kind in ("matching", "blanks")):
        _several_lists(draft, lists, right)
    elif lists:
        draft.html += _material(lists[0].findall("material"))
        chosen = {value for _, value in right}
        draft.options = [(html, ident in chosen) for ident, html in _labels(lists[0])]
        cardinality = lists[0].get("rcardinality")
        draft.kind = draft.kind or {"Multiple": "several", "Ordered": "other"}.get(
            cardinality, "choice"
        )
        if draft.kind == "other":
            draft.html, draft.options = draft.html + as_list(o for o, _ in draft.options), ()
            draft.unused.append("The key is left out")
    elif draft.kind == "number" or (not draft.kind and item.find(".//response_num") is not None):
        draft.kind, draft.key = "number", [_number_key(condition) for condition in scoring]
    elif item.find(".//render_fib") is None and not draft.kind:
        draft.kind = "other"
    elif draft.kind in ("", "short") and right:
        draft.kind, draft.key = "short", [value for _, value in right]
    quiz.add(draft)


def _scoring(item: Element) -> list[Element]:
    """The conditions that add to the score, or set it to its best. Others only give feedback."""
    scores = {
        condition: number(condition.findtext("setvar")) or 0
        for condition in item.iterfind("resprocessing/respcondition[setvar]")
        if condition.find("setvar").get("action") != "Subtract"
    }
    best = max(scores.values(), default=0)
    return [
        condition
        for condition, score in scores.items()
        if score > 0 and (score == best or condition.find("setvar").get("action") == "Add")
    ]


def _several_lists(draft: Draft, lists: list[Element], right: list[tuple[str, str]]) -> None:
    draft.kind = draft.kind if draft.kind in ("matching", "blanks") else "matching"
    prompts, key = [_material(each.findall("material")) for each in lists], []
    for prompt, response in zip(prompts, lists, strict=True):
        answers = [h for i, h in _labels(response) if (response.get("ident"), i) in right]
        if any(answers):
            key.append(markup.plain_text(markup.clean(f"{prompt} → {' or '.join(answers)}")))
    draft.key = key
    if draft.kind == "matching":
        draft.html += as_list(filter(None, prompts))


def _number_key(condition: Element) -> str:
    low = text_at(condition, ".//vargte") or text_at(condition, ".//vargt")
    high = text_at(condition, ".//varlte") or text_at(condition, ".//varlt")
    return between(low, high) if low or high else text_at(condition, ".//varequal")


def _labels(response: Element) -> list[tuple[str, str]]:
    return [
        (label.get("ident", ""), _material(label.findall(".//material")))
        for label in response.iter("response_label")
    ]


def _material(materials: list[Element]) -> str:
    html = ""
    for part in (part for material in materials for part in material.iter()):
        text = "".join(part.itertext())
        if part.tag == "matimage":
            address = part.get("uri") or f"data:,{text}"
            html += f'<img src="{escape(address)}">'
        elif part.tag == "mat_formattedtext" or "html" in part.get("texttype", ""):
            html += text
        elif part.tag in ("mattext", "matemtext"):
            html += markup.from_text(text)
    return html


def _metadata(element: Element, path: str) -> dict[str, str]:
    fields = element.iterfind(f"{path}/qtimetadatafield")
    return {text_at(each, "fieldlabel"): text_at(each, "fieldentry") for each in fields}

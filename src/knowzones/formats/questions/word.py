"""Word documents. The numbers that Word adds by itself are not in the text, so are worked out."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from html import escape

from knowzones.formats.archive import Archive
from knowzones.formats.questions.prose import (
    KEY,
    LETTERED,
    NUMBERED,
    POINTS,
    Paragraph,
    assemble,
)
from knowzones.formats.questions.quiz import Quiz, number, option_label
from knowzones.formats.questions.word_equations import mathml
from knowzones.formats.reading import Reading
from knowzones.formats.trees import Element, parse

DOCUMENT = "word/document.xml"
MONOSPACE = re.compile("courier|consolas|mono|menlo|monaco|console", re.IGNORECASE)
EMPHASIS = {"b": "b", "i": "i", "u": "u", "strike": "s"}
UNUSED = {
    "txbxContent": "Text boxes are left out",
    "footnoteReference": "Footnotes are left out",
    "commentReference": "Comments are left out",
    "chart": "Charts are left out",
    "wsp": "Shapes drawn in Word are left out",
    "OLEObject": "Embedded objects, such as MathType equations, are left out",
    "sym": "Characters from symbol fonts are left out",
}
EMU_PER_PIXEL = 9525


def read(archive: Archive, answers: Mapping[str, str]) -> Reading:
    document = _Document(archive)
    quiz = Quiz(archive.file, cache(document.file))
    for part in document.body.iter(*UNUSED):
        quiz.skip(UNUSED[part.tag])
    paragraphs = list(document.paragraphs())
    quiz.heading = document.title
    assemble(paragraphs, answers, _joined, quiz)
    return quiz.reading("word", "Questions in a Word document")


def _joined(parts: list[str]) -> str:
    return "".join(parts).replace("</pre><pre>", "\n")


class _Document:
    def __init__(self, archive: Archive) -> None:
        self.archive, self.names, self.title = archive, set(archive.names), ""
        self.body = self._part(DOCUMENT)
        self.styles = {s.get("styleId"): s for s in self._part("word/styles.xml").iter("style")}
        self.numbering = self._part("word/numbering.xml")
        links = self._part("word/_rels/document.xml.rels")
        self.targets = {link.get("Id"): link.get("Target", "") for link in links}

    def file(self, target: str) -> bytes | None:
        name = posixpath.normpath(posixpath.join("/word", target)).lstrip("/")
        return self.archive.read(name) if name in self.names else None

    def paragraphs(self) -> Iterator[Paragraph]:
        topic = ""
        counts: Counter[tuple[str, str]] = Counter()
        elements = self.body.xpath(
            "body/p | body/tbl | body/sdt/sdtContent/*[self::p or self::tbl]"
        )
        for element in elements:
            text = _text(element)
            if element.tag == "tbl":
                html = self._table(element)
                yield Paragraph(
                    "text", f"Table: {' '.join(map(_text, element.iter('p')))}", html, html
                )
                continue
            if not text.strip() and not element.xpath(".//blip | .//imagedata | .//oMath"):
                continue
            whole = self._paragraph(element)
            paragraph = Paragraph(
                "text", text or "(a picture or formula)", whole, whole, topic=topic
            )
            level, form = self._numbering(element)
            style = " ".join(self._inherited(element, "name/@val")[:1]).lower()
            if whole.startswith("<pre>"):
                pass
            elif (level, form) == ("0", "decimal"):
                paragraph.role = "question"
                counts.clear()
            elif form:
                counts[level, form] += 1
                mark = _mark(form, counts[level, form])
                paragraph.text = f"{mark} {paragraph.text}"
                paragraph.whole = whole.replace("<p>", f"<p>{mark} ", 1)
                paragraph.role = "option" if "Letter" in form and _is_option(text) else "text"
            elif typed := NUMBERED.match(text):
                paragraph.role, paragraph.body = "question", self._paragraph(element, typed.end())
                counts.clear()
            elif (typed := LETTERED.match(text)) and _is_option(text):
                paragraph.role = "right" if typed[1] else "option"
                paragraph.body = self._paragraph(element, typed.end())
            elif typed := KEY.match(text):
                paragraph.role, paragraph.body = "key", text[typed.end() :]
            elif style.startswith(("heading", "title")):
                paragraph.role = "ignore"
                self.title, topic = self.title or text, text if self.title else ""
            yield paragraph

    def _part(self, name: str) -> Element:
        data = self.archive.read(name) if name in self.names else b"<missing/>"
        return parse(data, self.archive.file)

    def _inherited(self, paragraph: Element, path: str) -> list[str]:
        """The values at `path` in the paragraph, then in its style and those it is based on."""
        values, name = paragraph.xpath(path), "".join(paragraph.xpath("pPr/pStyle/@val"))
        seen = set()
        while name in self.styles and name not in seen:
            seen.add(name)
            values += self.styles[name].xpath(path)
            name = "".join(self.styles[name].xpath("basedOn/@val"))
        return values

    def _numbering(self, paragraph: Element) -> tuple[str, str]:
        """Its level in an automatic list, and that level's format, such as "lowerLetter"."""
        lists = self._inherited(paragraph, "pPr/numPr/numId/@val")
        level = [*self._inherited(paragraph, "pPr/numPr/ilvl/@val"), "0"][0]
        path = "abstractNum[@abstractNumId = ../num[@numId=$list]/abstractNumId/@val]"
        path += "/lvl[@ilvl=$level]/numFmt/@val"
        forms = self.numbering.xpath(path, list=lists[0], level=level) if lists else []
        return level, forms[0] if forms and forms[0] != "none" else ""

    def _table(self, table: Element) -> str:
        html = ""
        for row in table.iterfind("tr"):
            html += "<tr>"
            for cell in row.iterfind("tc"):
                span = escape("".join(cell.xpath("tcPr/gridSpan/@val")) or "1")
                parts = cell.xpath("p | tbl")
                inside = [self._paragraph(e) if e.tag == "p" else self._table(e) for e in parts]
                html += f'<td colspan="{span}">{_joined(inside)}</td>'
            html += "</tr>"
        return f"<table>{html}</table>"

    def _paragraph(self, paragraph: Element, dropped: int = 0) -> str:
        """Its HTML, less the first `dropped` characters."""
        fonts = self._inherited(paragraph, "rPr/rFonts/@ascii")
        html, all_code = "", True
        for run in _runs(paragraph):
            if run.tag == "oMath":
                html, all_code = html + mathml(run), False
                continue
            text = _run_text(run)
            text, dropped = text[dropped:], max(0, dropped - len(text))
            is_code = bool(MONOSPACE.search([*run.xpath("rPr/rFonts/@ascii"), *fonts, ""][0]))
            all_code &= is_code or not text.strip()
            tags = ["code"] * is_code
            for name, tag in EMPHASIS.items():
                tags += [tag] * len(run.xpath(f"rPr/{name}[not({_OFF})]"))
            tags += [place[:3] for place in run.xpath("rPr/vertAlign/@val") if place in _SCRIPTS]
            piece = escape(text).replace("\n", "<br>")
            for tag in tags if text else ():
                piece = f"<{tag}>{piece}</{tag}>"
            html += piece + self._pictures(run)
        return f"<pre>{html}</pre>" if all_code and "<code>" in html else f"<p>{html}</p>"

    def _pictures(self, run: Element) -> str:
        html = ""
        for picture in run.xpath(".//blip | .//imagedata[not(ancestor::Fallback)]"):
            reference = picture.get("embed") or picture.get("link") or picture.get("id")
            alt = escape("".join(run.xpath("(.//docPr/@descr)[1]")))
            width = number("".join(run.xpath("(.//extent/@cx)[1]")))
            size = f' width="{width / EMU_PER_PIXEL:.0f}"' if width else ""
            html += f'<img src="{escape(self.targets.get(reference, ""))}" alt="{alt}"{size}>'
        return html


_OFF = "@val='0' or @val='false' or @val='none'"
_SCRIPTS = ("subscript", "superscript")


def _runs(element: Element) -> Iterator[Element]:
    """Runs and equations as they stand once tracked changes are accepted."""
    for child in element:
        if child.tag in ("r", "oMath"):
            yield child
        elif child.tag not in ("del", "moveFrom"):
            yield from _runs(child)


def _run_text(run: Element) -> str:
    marks = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
    return "".join(
        (part.text or "") if part.tag == "t" else marks.get(part.tag, "") for part in run
    )


def _text(element: Element) -> str:
    return "".join(_run_text(run) for run in _runs(element) if run.tag == "r")


def _mark(form: str, count: int) -> str:
    if "Letter" in form:
        return f"{option_label(count - 1).lower()})"
    return "•" if form == "bullet" else f"{count}."


def _is_option(text: str) -> bool:
    """A lettered line that asks something, or has points of its own, is a part of the question."""
    return not POINTS.search(text) and not text.rstrip().endswith("?")

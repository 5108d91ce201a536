"""QTI in a zip or by itself, and Canvas course exports. One quiz or bank is read at a time."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from urllib.parse import unquote

from knowzones.errors import InputError
from knowzones.formats.archive import Archive
from knowzones.formats.questions import qti1, qti2
from knowzones.formats.questions.quiz import Files, Quiz, one_line
from knowzones.formats.reading import Reading
from knowzones.formats.table import quoted
from knowzones.formats.trees import Element, parse
from knowzones.phrases import listed

ROOTS = ("questestinterop", "assessmentItem", "assessmentTest")
_ROOT = re.compile(rf"<(?:\w+:)?(?:{'|'.join(ROOTS)})\b".encode())
Documents = dict[str, Element]
Offer = tuple[str, str, Callable[[Quiz], None]]  # A title, QTI's version, and how to read it.


def read_archive(archive: Archive, wanted: str) -> Reading | None:
    documents = {}
    for name in sorted(archive.names):
        if name.lower().endswith((".xml", ".qti")) and _ROOT.search(data := archive.read(name)):
            documents[name] = parse(data, f"{archive.file}, {name}")
    if not documents:
        if any(name.endswith("imsmanifest.xml") for name in archive.names):
            raise InputError("this package holds no quiz or question bank", file=archive.file)
        return None
    return read(archive.file, documents, wanted, _finder(archive))


def read(file: str, documents: Documents, wanted: str, files: Files = lambda name: None) -> Reading:
    offers: dict[str, Offer] = {}
    for offer in (*_version_1(documents), *_version_2(documents, files)):
        title = one_line(offer[0]) or "Questions"
        offers[f"{title} ({len(offers) + 1})" if title in offers else title] = offer
    if wanted and wanted not in offers:
        cause = f"there is no quiz {quoted(wanted)}, only {listed([*map(quoted, offers)])}"
        raise InputError(cause, file=file)
    quiz = Quiz(file, files)
    if not offers:
        return quiz.reading("qti-1.2", "QTI 1.2 questions")
    chosen = wanted or next(iter(offers))
    _, version, fill = offers[chosen]
    fill(quiz)
    if others := [quoted(title) for title in offers if title != chosen]:
        quiz.notices.append(f"Read {quoted(chosen)}. The file also offers {listed(others)}.")
    reading = quiz.reading(f"qti-{version}", f"QTI {version} questions")
    return replace(reading, sheets=tuple(offers), sheet=chosen)


def _version_1(documents: Documents) -> list[Offer]:
    quizzes: dict[str, Element] = {}
    banks: dict[str, Element] = {}
    # A course export holds each quiz twice. Canvas's own copy has every type of question.
    for name in sorted(documents, key=lambda name: "non_cc_assessments/" in name):
        if (root := documents[name]).tag == "questestinterop":
            holders = root.xpath("assessment | objectbank") or root.xpath("self::*[.//item]")
            for holder in holders:
                (banks if holder.tag == "objectbank" else quizzes)[holder.get("ident", name)] = (
                    holder
                )
    return [
        (qti1.title_of(holder) + suffix, "1.2", partial(qti1.read, holder, banks=banks))
        for suffix, holders in (("", quizzes), (" (question bank)", banks))
        for holder in holders.values()
    ]


def _version_2(documents: Documents, files: Files) -> list[Offer]:
    items = {name: root for name, root in documents.items() if root.tag == "assessmentItem"}

    def fill(title: str, names: list[str], pools: int, quiz: Quiz) -> None:
        quiz.heading = title
        if pools:
            quiz.notices.append("Some questions are drawn at random. All of them are listed.")
        for name in names:
            if name in items:
                qti2.read_item(items[name], quiz, partial(_beside, files, name))
            else:
                quiz.skip(f"The question {quoted(name)} is not in the file")

    offers: list[Offer] = []
    loose = dict.fromkeys(items)
    for name, test in documents.items():
        if test.tag == "assessmentTest":
            names = [
                _path(name, unquote(href)) for href in test.xpath(".//assessmentItemRef/@href")
            ]
            title, pools = test.get("title", ""), len(test.findall(".//selection"))
            offers.append((title, "2.1", partial(fill, title, names, pools)))
            for each in names:
                loose.pop(each, None)
    if loose:
        offers.append(("Questions in no test", "2.1", partial(fill, "", list(loose), 0)))
    return offers


def _path(document: str, reference: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(document), reference))


def _beside(files: Files, document: str, reference: str) -> bytes | None:
    return files(_path(document, reference))


def _finder(archive: Archive) -> Files:
    """Canvas writes a placeholder for the folder that holds a course's files."""
    names = sorted(archive.names, key=len)

    @cache
    def find(path: str) -> bytes | None:
        path = re.sub(r"^\$[\w-]+\$/|^(?:\.\.?/)+", "", path)
        name = next((name for name in names if f"/{name}".endswith(f"/{path}")), None)
        return None if name is None else archive.read(name)

    return find

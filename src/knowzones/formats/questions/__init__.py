"""Files of questions, told apart by their content."""

import re

from knowzones.formats.archive import Archive
from knowzones.formats.questions import aiken, gift, markdown, moodle, package, word
from knowzones.formats.questions.quiz import Quiz
from knowzones.formats.reading import Reading
from knowzones.formats.sheets import decode
from knowzones.formats.source import ReadOptions, Source
from knowzones.formats.trees import parse

_XML = re.compile(rf"\s*(?:<[?!][^<]*)*<(?:\w+:)?(quiz|{'|'.join(package.ROOTS)})[\s>/]")
_NOT_PROSE = re.compile(r'\s*(?:<[?!a-zA-Z]|[\[{]\s*[{"]|%PDF|[\x1f\x89\xd0\xff])')
# A table's cells can hold anything that a question can, so its header must rule it out.
_TABLE_HEADER = re.compile(r'\s*"?[\w ]{1,30}"?(?:[,;\t](?! )[^,;\t\n{}]*)+\r?\n')


def read_questions(source: Source, options: ReadOptions) -> Reading | None:
    if options.format:
        return None
    if archive := Archive.of(source):
        if word.DOCUMENT in archive.names:
            return word.read(archive, options.answers)
        return (
            None
            if "[Content_Types].xml" in archive.names
            else package.read_archive(archive, options.sheet)
        )
    # Every sign is ASCII, which these bytes spell alike in each encoding.
    start = source.data[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    head = start.decode("latin-1").replace("\r\n", "\n").replace("\r", "\n")
    if _XML.match(re.sub(r"<!--.*?-->", "", head, flags=re.DOTALL)):
        return _read_xml(source, options)
    name = source.name.lower()
    if not name.endswith((".gift", ".md", ".markdown")) and (
        name.endswith((".csv", ".tsv")) or _NOT_PROSE.match(head) or _TABLE_HEADER.match(head)
    ):
        return None
    return _read_text(source, options, head)


def _read_xml(source: Source, options: ReadOptions) -> Reading:
    root = parse(source.data, source.name)
    if root.tag != "quiz":
        return package.read(source.name, {source.name: root}, options.sheet)
    quiz = Quiz(source.name)
    moodle.read(root, quiz)
    return quiz.reading("moodle-xml", "Moodle XML questions")


def _read_text(source: Source, options: ReadOptions, head: str) -> Reading | None:
    def text() -> str:
        return re.sub(r"\r\n?", "\n", decode(source.data, options.encoding, source.name))

    quiz, name = Quiz(source.name), source.name.lower()
    is_markdown = name.endswith((".md", ".markdown"))
    # Code and formulas in Markdown have braces too.
    has_markdown = is_markdown or re.search(
        r"^(?:\s*```|Quiz title:|\*[a-z]\))", head, re.MULTILINE
    )
    if name.endswith(".gift") or (
        gift.SIGN.search(head) and not has_markdown and not aiken.SIGN.search(head)
    ):
        gift.read(text(), quiz)
        return quiz.reading("gift", "GIFT questions")
    if aiken.SIGN.search(head) and not is_markdown:
        aiken.read(text(), quiz)
        return quiz.reading("aiken", "Aiken questions")
    if is_markdown or markdown.SIGN.search(head):
        markdown.read(text(), options.answers, quiz)
        return quiz.reading("markdown", "Questions in Markdown")
    return None

"""What each reader fills: a quiz's questions, their pictures, and what had to be left out."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from knowzones.errors import InputError
from knowzones.formats.questions import markup, pictures
from knowzones.formats.reading import Block, Option, QuestionEntry, Reading
from knowzones.formats.table import quoted
from knowzones.phrases import listed

MOST_QUESTIONS = 2_000
MOST_OPTIONS = 200
FEEDBACK = "Feedback for students is left out"

Files = Callable[[str], bytes | None]


@dataclass
class Draft:
    """A question as its file has it. The HTML is not yet cleaned."""

    html: str
    kind: str = ""  # With options, it follows from how many are right.
    options: Sequence[tuple[str, bool]] = ()
    key: Sequence[str] = ()
    maximum: float | None = None
    title: str = ""
    concepts: Iterable[str] = ()
    source_id: str = ""
    unused: list[str] = field(default_factory=list)  # Sentences with no full stop.


@dataclass
class Quiz:
    file: str
    files: Files = lambda name: None
    heading: str = ""
    questions: list[QuestionEntry] = field(default_factory=list)
    media: dict[str, bytes] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    _skipped: dict[str, list[str]] = field(default_factory=dict)

    def add(self, draft: Draft, files: Files | None = None) -> None:
        name = f"Q{len(self.questions) + 1}"
        if len(self.questions) == MOST_QUESTIONS:
            cause = f"the file has more than the limit of {MOST_QUESTIONS:,} questions"
            raise InputError(f"{cause}. Split it into smaller files", file=self.file)
        if len(draft.options) > MOST_OPTIONS:
            cause = f"there are more than the limit of {MOST_OPTIONS} options"
            raise InputError(cause, file=self.file, place=name)

        def prepared(html: str) -> str:
            return markup.prepare(
                html,
                lambda address: self._keep_picture(address, files or self.files, name),
                lambda what: self.skip(what, name),
            )

        html = prepared(draft.html)
        options = []
        for at, (given, right) in enumerate(draft.options):
            shown = prepared(given)
            options.append(Option(markup.plain_text(shown), right, option_label(at), shown))
        kind = draft.kind
        if options and kind != "several":
            kind = kind or ("several" if sum(o.right for o in options) > 1 else "choice")
        for what in draft.unused:
            self.skip(what, name)
        self.questions.append(
            QuestionEntry(
                name,
                0,
                maximum=draft.maximum if draft.maximum and draft.maximum > 0 else None,
                format="choice" if options else "",
                text=markup.plain_text(html),
                html=html,
                title=one_line(draft.title),
                kind=kind or "essay",
                options=tuple(options),
                key="\n".join(dict.fromkeys(filter(None, (one_line(k, 2000) for k in draft.key)))),
                suggested_concepts=tuple(
                    dict.fromkeys(filter(None, map(one_line, draft.concepts)))
                ),
                source_id=one_line(draft.source_id),
            )
        )

    def skip(self, what: str, where: str = "") -> None:
        self._skipped.setdefault(one_line(what, 500), []).append(where)

    def skip_text(self, html: str, title: str = "") -> None:
        words = markup.plain_text(markup.clean(html)) or title
        self.skip(f"The text {quoted(words)} asks nothing, and is left out")

    def skipped(self, *, with_places: bool = True) -> list[str]:
        skipped = []
        for what, places in self._skipped.items():
            where = listed([place for place in dict.fromkeys(places) if place])
            skipped.append(f"{what} ({where})." if where and with_places else f"{what}.")
        return skipped

    def reading(self, format: str, title: str) -> Reading:
        empty = [] if self.questions else ["This quiz holds no questions."]
        return Reading(
            self.file,
            "questions",
            format,
            title,
            notices=(*empty, *self.notices),
            heading=one_line(self.heading),
            questions=tuple(self.questions),
            blocks=tuple(self.blocks),
            media=self.media,
            skipped=tuple(self.skipped()),
        )

    def _keep_picture(self, address: str, files: Files, where: str) -> str:
        if address.startswith("data:"):
            name, data = "in the text", pictures.from_base64(unquote(address.partition(",")[2]))
        elif "//" in address[:8]:
            self.skip(f"The picture {quoted(address)} is on another site and is not fetched", where)
            return ""
        else:
            path = unquote(address.partition("?")[0])
            name, data = quoted(path.rpartition("/")[2]), files(path)
        if data is None:
            self.skip(f"The picture {name} is not in the file", where)
        elif not pictures.media_type(data):
            self.skip(f"The picture {name} is of a type that browsers cannot show", where)
        else:
            digest = pictures.digest(data)
            self.media[digest] = data
            return f"image:{digest}"
        return ""


def option_label(position: int) -> str:
    """A to Z, then AA."""
    return (option_label(position // 26 - 1) if position >= 26 else "") + chr(65 + position % 26)


def one_line(text: str, most: int = 255) -> str:
    return " ".join(markup.UNSTORABLE.sub("", text).split())[:most]


def number(text: str | None) -> float | None:
    try:
        value = float((text or "").replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def within(value: str, tolerance: str) -> str:
    """A number question's key."""
    return f"{value.strip()} ± {tolerance.strip()}" if number(tolerance) else value.strip()


def between(low: str, high: str) -> str:
    start, end = number(low), number(high)
    if start is None or end is None:
        return f"from {low or 'any'} to {high or 'any'}"
    return within(f"{(start + end) / 2:.12g}", f"{abs(end - start) / 2:.10g}")


def category_concepts(path: str) -> list[str]:
    """The headings of a Moodle category, innermost first, less those that Moodle made up."""
    names = [name.replace("\0", "/").strip() for name in path.replace("//", "\0").split("/")]
    made_up = ("$", "Default for ")
    return [name for name in reversed(names) if name != "top" and not name.startswith(made_up)]


def as_list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"

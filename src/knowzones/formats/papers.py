"""Scanned papers as page images: one PDF of equally long papers, or a zip of one file each."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, NamedTuple

import pypdfium2
from PIL import Image, ImageOps, ImageSequence

from knowzones.errors import InputError
from knowzones.formats.archive import ZIP, Archive
from knowzones.formats.source import Limits

SCAN_LIMITS = Limits(size=500_000_000, unpacked_size=1_000_000_000, entries=10_000)
MOST_PAGES = 20_000
MOST_PAGES_EACH = 100
MOST_PIXELS = 80_000_000
LONG_SIDE = 1700  # About 150 dots an inch, at which pencil stays legible.
PICTURES = ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF")
_PDFIUM = threading.RLock()  # It is not thread-safe, even across documents.

Render = Callable[[], bytes]


class PaperFile(NamedTuple):
    label: str
    pages: int


@dataclass(frozen=True)
class Pile:
    """What an upload holds. `renderers()` gives each page's paper, number and JPEG maker."""

    papers: list[PaperFile]
    skipped: list[str]
    renderers: Callable[[], Iterator[tuple[int, int, Render]]]


def check_upload(file: IO[bytes], name: str, size: int, pages_each: int | None) -> bool:
    """Refuse what can be refused without opening a PDF. Returns whether it is a zip."""
    SCAN_LIMITS.check("size", size, name)
    start = file.read(1024)
    if is_zip := start.startswith(ZIP):
        Archive.open(name, file, SCAN_LIMITS)
    elif b"%PDF-" not in start:
        raise InputError("this is neither a PDF nor a zip file", file=name)
    elif not pages_each or not 1 <= pages_each <= MOST_PAGES_EACH:
        cause = f"say how many pages each student has, from 1 to {MOST_PAGES_EACH}"
        raise InputError(cause, file=name)
    file.seek(0)
    return is_zip


def open_pile(file: IO[bytes], name: str, pages_each: int | None) -> Pile:
    """Counts the pages, and renders none yet. With no `pages_each`, the file is a zip."""
    pile = _one_pdf(file, name, pages_each) if pages_each else _zip(file, name)
    if not pile.papers:
        raise InputError(" ".join(["it holds no papers.", *pile.skipped[:3]]).strip("."), file=name)
    return pile


def _one_pdf(file: IO[bytes], name: str, each: int) -> Pile:
    with _pages(file, name) as pages:
        total = len(pages)
    _check_total(total, name)
    if total % each:
        cause = f"its {total:,} pages do not divide into papers of {each}"
        raise InputError(f"{cause}. Look for a missing or doubled sheet, or blank backs", file=name)

    def renderers() -> Iterator[tuple[int, int, Render]]:
        with _pages(file, name) as pages:
            for at, render in enumerate(pages):
                yield at // each + 1, at % each + 1, render

    starts = range(1, total + 1, each)
    labels = (f"Pages {at}–{at + each - 1}" if each > 1 else f"Page {at}" for at in starts)
    return Pile([PaperFile(label, each) for label in labels], [], renderers)


def _zip(file: IO[bytes], name: str) -> Pile:
    archive = Archive.open(name, file, SCAN_LIMITS)
    papers, skipped, total = [], [], 0
    for entry in sorted(archive.names):
        try:
            with _pages(io.BytesIO(archive.read(entry)), entry) as pages:
                if not 1 <= len(pages) <= MOST_PAGES_EACH:
                    raise InputError(f"a paper has from 1 to {MOST_PAGES_EACH} pages", file=entry)
                papers.append(PaperFile(entry, len(pages)))
        except InputError as error:
            skipped.append(f"Left out {entry}: {error.cause}.")
        else:
            _check_total(total := total + papers[-1].pages, name)

    def renderers() -> Iterator[tuple[int, int, Render]]:
        for number, paper in enumerate(papers, 1):
            with _pages(io.BytesIO(archive.read(paper.label)), paper.label) as pages:
                for page, render in enumerate(pages, 1):
                    yield number, page, render

    return Pile(papers, skipped, renderers)


def _check_total(pages: int, name: str) -> None:
    if pages > MOST_PAGES:
        cause = f"the file has more than the limit of {MOST_PAGES:,} pages"
        raise InputError(f"{cause}. Split it into smaller files", file=name)


@contextmanager
def _pages(file: IO[bytes], name: str) -> Iterator[list[Render]]:
    file.seek(0)
    is_pdf = b"%PDF-" in file.read(1024)
    file.seek(0)
    if is_pdf:
        with _PDFIUM:
            with _readable(name):
                document = pypdfium2.PdfDocument(file)
            try:
                with _readable(name):
                    document.init_forms()  # Answers may have been typed into a form.
                pages = range(min(len(document), MOST_PAGES + 1))
                yield [partial(_pdf_page, document, at, name) for at in pages]
            finally:
                document.close()
    else:
        with _readable(name):
            picture = Image.open(file, formats=PICTURES)
            # The further frames of a phone's JPEG are previews, not pages.
            frames = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
            _check_pixels(picture, name)
        yield [partial(_frame, picture, at, name) for at in range(frames)]


def _pdf_page(document: Any, at: int, name: str) -> bytes:
    with _readable(name, f"page {at + 1}"):
        page = document[at]
        try:
            return jpeg(page.render(scale=LONG_SIDE / max(page.get_size())).to_pil())
        finally:
            page.close()


def _frame(picture: Image.Image, at: int, name: str) -> bytes:
    with _readable(name, f"page {at + 1}"):
        frame = ImageSequence.Iterator(picture)[at]
        _check_pixels(frame, name)
        upright = ImageOps.exif_transpose(frame).convert("RGBA")
        upright.thumbnail((LONG_SIDE, LONG_SIDE))
        # Ink drawn on a tablet often has no background, which would otherwise turn black.
        return jpeg(Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright))


def _check_pixels(picture: Image.Image, name: str) -> None:
    if picture.width * picture.height > MOST_PIXELS:
        raise InputError(f"it has more than {MOST_PIXELS // 10**6} million pixels", file=name)


def jpeg(picture: Image.Image) -> bytes:
    encoded = io.BytesIO()
    picture.convert("RGB").save(encoded, "JPEG", quality=70)
    return encoded.getvalue()


@contextmanager
def _readable(name: str, place: str = "") -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # Pillow's decoders raise errors of many classes.
        cause = "it is damaged, locked with a password, or not a PDF or picture"
        raise InputError(cause, file=name, place=place) from error

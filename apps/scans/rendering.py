"""From an upload to page images. A worker does it, from the copy in the database."""

import tempfile
from collections import Counter
from functools import partial
from typing import IO

from django.db import IntegrityError, transaction

from knowzones.engine.progress import Cancelled, Progress
from knowzones.formats.papers import Pile, check_upload, open_pile
from knowzones.phrases import listed

from ..courses.api import User
from ..exams.api import Exam
from ..jobs.api import Job, cancel, submit
from .matching import match_by_file_name
from .models import Page, Paper, Placement, Scan

JOB = "render-scan"
PIECE_SIZE = 8_000_000


def receive_scan(
    exam: Exam, author: User | None, file: IO[bytes], name: str, pages_each: int | None = None
) -> Scan:
    """Keep a PDF with `pages_each` pages for each student, or a zip, and queue its rendering."""
    size = file.seek(0, 2)
    file.seek(0)
    is_zip = check_upload(file, name, size, pages_each)
    with transaction.atomic():
        scan = exam.scans.create(
            author=author, name=name[:255], pages_each=None if is_zip else pages_each
        )
        for data in iter(partial(file.read, PIECE_SIZE), b""):
            scan.pieces.create(data=data)
        submit(JOB, owner=author, course=exam.course, key=str(scan.pk))
    return scan


def job_of(scan: Scan) -> Job | None:
    return Job.objects.filter(kind=JOB, key=str(scan.pk)).order_by("pk").last()


def stop_rendering(scan: Scan) -> None:
    if job := job_of(scan):
        cancel(job)


def render(job: Job, progress: Progress) -> list[str]:
    """Pages are too many to hold, so each is stored as it is made. Another attempt goes on."""
    scan = Scan.objects.filter(pk=int(job.key)).first()
    if scan is None:
        raise Cancelled
    progress(0, "Counting the pages")
    with tempfile.TemporaryFile() as file:
        for piece in list(scan.pieces.values_list("pk", flat=True)):
            file.writelines(scan.pieces.filter(pk=piece).values_list("data", flat=True))
        pile = open_pile(file, scan.name, scan.pages_each)
        try:
            _store_pages(scan, pile, progress)
        except IntegrityError as error:  # The scan was deleted meanwhile.
            raise Cancelled from error
    return [*pile.skipped, *_odd_lengths(pile)]


def finish(job: Job, notices: list[str]) -> None:
    if scan := Scan.objects.filter(pk=int(job.key)).first():
        scan.pieces.all().delete()
        scan.state, scan.notices = Scan.State.RENDERED, [*notices, *match_by_file_name(scan)]
        scan.save(update_fields=["state", "notices"])
        # A second batch of one exam is most often laid out like the first.
        if earlier := scan.exam.scans.filter(placements__isnull=False).last():
            Placement.objects.bulk_create(
                Placement(scan=scan, question_id=each.question_id, page=each.page)
                for each in earlier.placements.all()
            )


def _store_pages(scan: Scan, pile: Pile, progress: Progress) -> None:
    papers = (
        Paper(scan=scan, number=number, label=paper.label[-255:])
        for number, paper in enumerate(pile.papers, 1)
    )
    Paper.objects.bulk_create(papers, ignore_conflicts=True)
    ids = dict(scan.papers.values_list("number", "pk"))
    done = set(Page.objects.filter(paper__scan=scan).values_list("paper__number", "number"))
    total = sum(paper.pages for paper in pile.papers)
    for at, (paper, page, draw) in enumerate(pile.renderers()):
        progress(at / total, f"Page {at + 1:,} of {total:,}")
        if (paper, page) not in done:
            made = Page(paper_id=ids[paper], number=page, jpeg=draw())
            Page.objects.bulk_create([made], ignore_conflicts=True)


def _odd_lengths(pile: Pile) -> list[str]:
    [(usual, _)] = Counter(paper.pages for paper in pile.papers).most_common(1)
    odd = [f"{paper.label} has {paper.pages}" for paper in pile.papers if paper.pages != usual]
    return [f"Papers differ in length: most have {usual}, but {listed(odd)}."] if odd else []

from typing import Any

from django.db.models import Prefetch
from django.http import HttpResponse
from rest_framework import serializers as s

from knowzones.errors import InputError

from ...exams.api import Exam
from ...scans import api
from ..operations import Call, Routes
from ..shapes import Asked, Id, Number, Row, Texts
from .courses import COURSE
from .exams import EXAM

routes = Routes(
    "Scans",
    "Answers on paper: upload, wait for the job, match papers to students, place the questions, "
    "apply.",
    {
        "exam": lambda call: call.course.exams.all(),
        "scan": lambda call: api.scans_of(call.course),
        "paper": lambda call: _papers().filter(scan__exam__course=call.course),
        "page": lambda call: api.pages_of(call.course),
    },
)
SCAN = COURSE + "scans/<id:scan_id>/"


class Scan(Row):
    notices = Texts()

    class Meta:
        model = api.Scan
        fields = [
            *("id", "exam", "name", "state", "pages_each", "name_share", "notices", "uploaded_at")
        ]


class Placement(Asked):
    question = Id()
    pages = s.ListField(child=Id(), help_text="Counted from 1 in each paper.")


class ScanInFull(Scan):
    job = s.IntegerField(allow_null=True, help_text="The one that renders its pages.")
    placements = Placement(source="placed", many=True)

    class Meta(Scan.Meta):
        fields = [*Scan.Meta.fields, "job", "placements"]


class Paper(Row):
    class Meta:
        model = api.Paper
        fields = ["id", "number", "label", "student", "pages"]


class AnswerCount(s.Serializer):
    answers = s.IntegerField()


class NewScan(Asked):
    file = s.FileField(help_text="One PDF of the whole pile, or a zip with a file for each paper.")
    pages_each = Id(required=False, help_text="For one PDF of the whole pile.")


class Placements(Asked):
    placements = Placement(many=True)
    name_share = Number(required=False, help_text="How much of page 1 to hide from graders.")


class Owner(Asked):
    student = Id(allow_null=True)


@routes.get(COURSE + "scans/", lists=Scan)
def list_scans(call: Call) -> Any:
    """List the scans."""
    return call.page(api.scans_of(call.course))


@routes.post(EXAM + "scans/", form=NewScan, gives=ScanInFull, status=202, work=True)
def upload_scan(call: Call, exam: Exam) -> Any:
    """Upload an exam's papers, and start the job that renders them."""
    file = call.body["file"]
    return _in_full(api.receive_scan(exam, call.user, file, file.name, call.body.get("pages_each")))


@routes.get(SCAN, gives=ScanInFull)
def read_scan(call: Call, scan: api.Scan) -> Any:
    """Read a scan."""
    return _in_full(scan)


@routes.delete(SCAN)
def delete_scan(call: Call, scan: api.Scan) -> None:
    """Delete a scan's pages for good. Marks and tags stay."""
    api.delete_scan(scan)


@routes.put(SCAN + "placements/", body=Placements, gives=ScanInFull)
def place_questions(call: Call, scan: api.Scan) -> Any:
    """Say which pages hold each question."""
    questions = scan.exam.questions.in_bulk()
    try:
        pages = {questions[each["question"]]: each["pages"] for each in call.body["placements"]}
    except KeyError as error:
        raise InputError(f"This exam has no question {error}.", place="placements") from None
    api.place_questions(scan, pages, call.body.get("name_share"))
    return _in_full(api.scans_of(call.course).get(pk=scan.pk))


@routes.post(SCAN + "apply/", gives=AnswerCount)
def apply_scan(call: Call, scan: api.Scan) -> Any:
    """Put the matched papers into grading, and count their answers."""
    return {"answers": api.apply_scan(scan)}


@routes.post(SCAN + "undo/", gives=AnswerCount)
def undo_scan(call: Call, scan: api.Scan) -> Any:
    """Take the papers out of grading, and count the answers that stay as graded."""
    return {"answers": api.undo_scan(scan)}


@routes.get(SCAN + "papers/", lists=Paper)
def list_papers(call: Call, scan: api.Scan) -> Any:
    """List a scan's papers, with the ids of their pages."""
    return call.page(_papers().filter(scan=scan))


@routes.patch(COURSE + "papers/<id:paper_id>/", body=Owner, gives=Paper)
def match_paper(call: Call, paper: api.Paper) -> Any:
    """Say whose a paper is."""
    chosen = call.body["student"]
    api.match_paper(paper, chosen and call.course.students.get(pk=chosen))
    return paper


@routes.get(COURSE + "pages/<id:page_id>", file=True)
def read_page(call: Call, page: api.Page) -> Any:
    """Download a page as a JPEG."""
    return HttpResponse(api.page_jpeg(page.pk, hide_name=False), content_type="image/jpeg")


def _papers() -> Any:
    return api.Paper.objects.prefetch_related(Prefetch("pages", api.Page.objects.defer("jpeg")))


def _in_full(scan: Any) -> Any:
    job = api.job_of(scan)
    scan.job = job and job.pk
    scan.placed = [{"question": q, "pages": pages} for q, pages in api.placements_of(scan).items()]
    return scan

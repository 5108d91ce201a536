from typing import Any
from uuid import UUID

from django.http import Http404
from rest_framework import serializers as s

from knowzones.errors import InputError

from ...responses import api
from ..failures import Failure
from ..operations import Call, Routes
from ..shapes import Asked, Id, Row, Table, Text, Texts
from .courses import COURSE

routes = Routes(
    "Uploads",
    "Marks, maps, links, tags, rosters, questions, graphs and exports of other tools. Files wait "
    "in a batch, which is previewed and then applied: all of it or none.",
    {"upload": lambda call: api.imports_of(call.course)},
)
UPLOAD = COURSE + "uploads/<id:upload_id>/"
BATCH = COURSE + "batches/<uuid:batch>/"


class Upload(Row):
    author = s.CharField(source="author.name", allow_null=True)

    class Meta:
        model = api.Import
        fields = [
            *("id", "batch", "name", "state", "kind", "summary", "author"),
            *("uploaded_at", "applied_at", "undone_at"),
        ]


class Decision(s.Serializer):
    """Something that a file leaves unsaid."""

    reply = s.CharField(help_text="The name under which to reply.")
    prompt = s.CharField()
    place = Text()
    choices = s.DictField(child=Text(), help_text="Labels by value. With none, reply freely.")
    answer = Text(help_text="What the preview goes by. While it is empty, a reply is needed.")


class Column(s.Serializer):
    position = s.IntegerField()
    header = Text()
    role = Text()


class FilePreview(s.Serializer):
    upload = s.IntegerField(source="upload.pk")
    name = s.CharField(source="upload.name")
    kind = Text(source="reading.kind")
    format = Text(source="reading.format")
    error = Failure(allow_null=True)
    counts = s.DictField(source="reading.counts", child=s.IntegerField())
    sheets = Texts(source="reading.sheets")
    columns = Column(source="reading.columns", many=True)
    roles = s.DictField(source="reading.roles", child=Text(), help_text="That a column may have.")
    exam = Text(source="route.chosen", help_text="Where it goes. Reply as `choice:exam`.")
    exams = s.DictField(source="route.offers", child=Text(), help_text="Where it could go.")
    effects = Texts()
    warnings = Texts()
    notices = Texts(source="reading.notices")
    skipped = Texts(source="reading.skipped")
    decisions = Decision(many=True)


class Preview(s.Serializer):
    batch = s.UUIDField()
    digest = s.CharField(help_text="Send it when applying, to get this result or none.")
    obstacle = Failure(allow_null=True, help_text="Why it cannot be applied yet, if it cannot.")
    files = FilePreview(many=True)


class Applied(s.Serializer):
    uploads = Upload(many=True)


class Files(Asked):
    files = s.ListField(child=Table(), min_length=1, max_length=api.MOST_FILES)


class Replies(Asked):
    upload = Id()
    replies = s.DictField(
        child=Text(),
        help_text="By a decision's `reply`, or by `choice:exam`, `format`, `encoding`, `sheet` "
        "or `role:POSITION`.",
    )


class Seen(Asked):
    digest = s.CharField(required=False, help_text="Of the preview that you agree to.")


@routes.get(COURSE + "uploads/", lists=Upload)
def list_uploads(call: Call) -> Any:
    """List every file uploaded, latest first."""
    return call.page(api.imports_of(call.course))


@routes.get(UPLOAD, gives=Upload)
def read_upload(call: Call, upload: api.Import) -> Any:
    """Read what became of a file."""
    return upload


@routes.delete(UPLOAD)
def discard_upload(call: Call, upload: api.Import) -> None:
    """Discard one file that is still waiting."""
    if not api.discard(call.course, upload.batch, upload.pk):
        raise InputError("Only a file that is waiting can be discarded. Undo this one instead.")


@routes.post(UPLOAD + "undo/", gives=Upload)
def undo_upload(call: Call, upload: api.Import) -> Any:
    """Undo an applied file, unless that would lose later work."""
    return api.undo_import(call.course, upload.pk)


@routes.post(COURSE + "batches/", form=Files, gives=Preview, status=201, work=True)
def upload_files(call: Call) -> Any:
    """Upload files, and preview what they would do."""
    return _preview(call, api.receive(call.course, call.user, call.body["files"]))


@routes.get(BATCH, gives=Preview, work=True)
def preview_batch(call: Call, batch: UUID) -> Any:
    """Preview a waiting batch."""
    _check_waiting(call, batch)
    return _preview(call, batch)


@routes.delete(BATCH)
def discard_batch(call: Call, batch: UUID) -> None:
    """Discard a waiting batch."""
    if not api.discard(call.course, batch):
        raise Http404


@routes.post(BATCH + "files/", form=Files, gives=Preview, work=True)
def add_files(call: Call, batch: UUID) -> Any:
    """Add files to a batch. Each replaces a waiting file of its name."""
    _check_waiting(call, batch)
    return _preview(call, api.receive(call.course, call.user, call.body["files"], batch))


@routes.post(BATCH + "replies/", body=Replies, gives=Preview, work=True)
def reply(call: Call, batch: UUID) -> Any:
    """Reply to what the preview asks about one file, or correct how it is read."""
    api.revise(api.waiting(call.course, batch).get(pk=call.body["upload"]), call.body["replies"])
    return _preview(call, batch)


@routes.post(BATCH + "apply/", body=Seen, gives=Applied, conflicts=True, work=True)
def apply_batch(call: Call, batch: UUID) -> Any:
    """Apply a batch. Sending this twice applies it once."""
    api.apply_batch(call.course, batch, call.body.get("digest"))
    if not (uploads := api.imports_of(call.course).filter(batch=batch)):
        raise Http404
    return {"uploads": uploads}


def _check_waiting(call: Call, batch: UUID) -> None:
    if not api.waiting(call.course, batch).exists():
        raise Http404


def _preview(call: Call, batch: UUID) -> dict[str, Any]:
    preview, obstacle = api.preview_batch(call.course, batch), None
    try:
        preview.settle()
    except InputError as error:
        obstacle = error
    files = [
        vars(run) | {"decisions": [vars(d) | {"reply": name} for name, d in run.asked.items()]}
        for run in preview.runs
    ]
    return {"batch": batch, "digest": preview.digest, "obstacle": obstacle, "files": files}

"""Applying a batch of files, all or nothing.

A preview is the same work, rolled back. So it meets every refusal that the import would, and
what it reports is what will be saved.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from knowzones import formats
from knowzones.engine.zones.vocabulary import name_key
from knowzones.errors import InputError
from knowzones.formats import KINDS, Decision, Reading, ReadOptions, Source
from knowzones.phrases import counted

from ..courses.api import Course, User, changing
from ..exams.api import Exam
from .destinations import Router, destinations_for
from .models import Import
from .parts import PARTS
from .parts.run import Run
from .unmapped import ask_about_unmapped
from .uploads import receive, revise, waiting


class PreviewOutdated(InputError):
    def __init__(self) -> None:
        super().__init__(
            "Nothing was imported, because the result would differ from the preview you saw. "
            "This is the preview as it now stands."
        )


@dataclass(frozen=True)
class Preview:
    runs: Sequence[Run]

    @property
    def error(self) -> InputError | None:
        return next((run.error for run in self.runs if run.error), None)

    @property
    def digest(self) -> str:
        """Changes whenever what the user would be agreeing to does."""
        shown = [
            (run.upload.pk, run.route.chosen, run.reading.columns, run.reading.sample, run.effects)
            for run in self.runs
        ]
        warnings = [(run.warnings, run.reading.rubric) for run in self.runs]
        return hashlib.sha256(repr((shown, warnings)).encode()).hexdigest()

    def settle(self) -> None:
        """Raise the first error, or else the first question that has no reply."""
        if self.error:
            raise self.error
        for run in self.runs:
            replace(run.reading, decisions=_binding_decisions(run)).settled()


def preview_batch(course: Course, batch: UUID) -> Preview:
    """What applying the batch's waiting files would do. Changes nothing."""
    if not (files := _read(course, batch)):
        return Preview([])
    with transaction.atomic():
        with changing(course):
            preview = _run(course, files, rehearsal=True)
        transaction.set_rollback(True)
    return preview


def apply_batch(course: Course, batch: UUID, digest: str | None = None) -> list[Import]:
    """Apply the batch's waiting files, if the result is that of the preview with this `digest`.

    Returns the imports, which are none if another request has just applied them.
    """
    if not (files := _read(course, batch)):
        return []
    with changing(course):
        still_waiting = set(waiting(course, batch).values_list("pk", flat=True))
        if not still_waiting:
            return []
        if still_waiting != {upload.pk for upload, _ in files}:
            raise PreviewOutdated
        preview = _run(course, files, rehearsal=False)
        preview.settle()
        if digest is not None and digest != preview.digest:
            raise PreviewOutdated
    return [run.upload for run in preview.runs]


@transaction.atomic
def import_files(
    course: Course, author: User | None, files: Mapping[str, bytes], exam: Exam | None = None
) -> list[Import]:
    """Import files by name with no preview. Anything that the preview would ask is an error."""
    batch = receive(course, author, [Source(name, data) for name, data in files.items()])
    if exam:
        for upload in waiting(course, batch):
            revise(upload, {"choice:exam": f"exam-{exam.pk}"})
    return apply_batch(course, batch)


def _read(course: Course, batch: UUID) -> list[tuple[Import, Reading]]:
    """A roster comes first, then marks: they name the exam and order its questions."""
    uploads = list(waiting(course, batch).defer(None))
    files = zip(uploads, formats.preview_together(list(map(_file, uploads))), strict=True)
    order = {kind: position for position, kind in enumerate(KINDS)} | {"roster": -1}
    return sorted(files, key=lambda file: order.get(file[1].kind, len(order)))


def _file(upload: Import) -> tuple[Source, ReadOptions]:
    return Source(upload.name, bytes(upload.data)), ReadOptions.from_json(upload.options)


def _run(course: Course, files: list[tuple[Import, Reading]], *, rehearsal: bool) -> Preview:
    router = Router(course)
    runs = [
        Run(course, upload, reading, router.route(upload, reading)) for upload, reading in files
    ]
    for run in runs:
        _give_maxima(run)
        run.error = run.reading.error
    for last_of_its_kind in {run.reading.kind: run for run in runs}.values():
        last_of_its_kind.rehearsal = rehearsal
    for at, run in enumerate(runs):
        if run.error:
            break
        run.earlier = runs[:at]
        try:
            with transaction.atomic():
                _apply(run)
        except InputError as error:
            run.error = error if error.file else InputError(error.cause, file=run.upload.name)
            break  # Later files would only report what follows from this one.
    else:
        ask_about_unmapped(runs)
    return Preview(runs)


def _give_maxima(run: Run) -> None:
    """Read marks again, so that the reader checks them by the maxima of their exam and map."""
    if not run.reading.marks:
        return
    maxima, differ = {}, False
    for entry in run.reading.questions:
        for destination in destinations_for(entry.name, entry.exam, run.route):
            if known := destination.maxima.get(name_key(entry.name)):
                maxima[entry.full_name] = known
                differ |= entry.maximum != known
    if differ:
        source, options = _file(run.upload)
        joined = {attempt: given for attempt, given in run.reading.attempts.items() if given}
        run.reading = formats.preview(source, replace(options, maxima=maxima, attempts=joined))


def _apply(run: Run) -> None:
    upload = run.upload
    upload.applied_at = timezone.now()
    upload.changes = {name: record for name, part in PARTS.items() if (record := part.apply(run))}
    check_parts(upload)
    upload.state, upload.kind = Import.State.APPLIED, run.reading.kind
    counts = run.reading.counts.items()
    upload.summary = ", ".join(counted(count, things.removesuffix("s")) for things, count in counts)
    upload.save(update_fields=["state", "kind", "summary", "changes", "applied_at", "options"])


def check_parts(upload: Import) -> None:
    for name, record in upload.changes.items():
        if check := getattr(PARTS[name], "check", None):
            check(record)


def _binding_decisions(run: Run) -> tuple[Decision, ...]:
    """A maximum may be left for a map to bring; until then its marks give no evidence."""
    later = run.upload.choices.get("maxima") == "later"
    return (
        *run.choices_asked,
        *run.texts_asked,
        *run.rubric_asked,
        *(() if later else run.maxima_asked),
    )

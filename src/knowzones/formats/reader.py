"""From a file to a `Reading`."""

from collections.abc import Sequence
from dataclasses import replace

from knowzones.errors import InputError
from knowzones.formats.documents import DOCUMENTS
from knowzones.formats.graphs.cycles import refuse_cycle
from knowzones.formats.layouts.results import moodle
from knowzones.formats.reading import KINDS, Reading
from knowzones.formats.source import LIMITS, ReadOptions, Source
from knowzones.formats.tabular import preview_table


def read(source: Source, options: ReadOptions | None = None) -> Reading:
    """What the file holds. It may have open decisions: see `Reading.settled`."""
    reading = preview(source, options)
    if reading.error:
        raise reading.error
    refuse_cycle(reading)
    return reading


def preview(source: Source, options: ReadOptions | None = None) -> Reading:
    """As `read`, but a failure is returned as `error`, with as much as was understood.

    A cycle of links is no failure here: the caller can ask which link to drop.
    """
    options = options or ReadOptions()
    try:
        LIMITS.check("size", len(source.data), source.name)
        for read_document in DOCUMENTS:
            if reading := read_document(source, options):
                return _of_wanted_kind(reading, options)
    except InputError as error:
        return Reading(source.name, error=error)
    return _of_wanted_kind(preview_table(source, options), options)


def preview_together(files: Sequence[tuple[Source, ReadOptions]]) -> list[Reading]:
    """As `preview`, but Moodle's report of responses is joined to that of the same grades."""
    readings = [preview(*file) for file in files]
    for grades, responses in moodle.pairs(readings):
        source, options = files[grades]
        readings[grades] = preview(source, replace(options, attempts=readings[responses].attempts))
        notice = f"Joined to {source.name} by student and time, and imported with it."
        readings[responses] = replace(
            readings[responses],
            students=(),
            questions=(),
            answers=(),
            decisions=(),
            notices=(notice,),
        )
    return readings


def _of_wanted_kind(reading: Reading, options: ReadOptions) -> Reading:
    if reading.error or options.kind in ("", reading.kind):
        return reading
    cause = f"this file holds {KINDS[reading.kind]}, not {KINDS[options.kind]}"
    return replace(reading, error=InputError(cause, file=reading.file))

"""From a file to a `Reading`."""

from knowzones.formats.reading import Reading
from knowzones.formats.source import ReadOptions, Source


def read(source: Source, options: ReadOptions | None = None) -> Reading:
    raise NotImplementedError


def preview(source: Source, options: ReadOptions | None = None) -> Reading:
    raise NotImplementedError

"""The readers of files that are not one table: archives, XML, JSON and marked-up text.

Each is tried in turn, before the table reader. It looks at the content and returns None, cheaply,
unless the file is its own. Otherwise it returns a `Reading` with its `kind`, `format` and `title`
(and its `decisions`, each `answered(options.answers)`), or raises `InputError`.
"""

from collections.abc import Callable

from knowzones.formats.bundles import read_bundle
from knowzones.formats.graphs.documents import read_graph
from knowzones.formats.questions import read_questions
from knowzones.formats.reading import Reading
from knowzones.formats.source import ReadOptions, Source

DocumentReader = Callable[[Source, ReadOptions], Reading | None]

DOCUMENTS: tuple[DocumentReader, ...] = (
    read_graph,
    read_questions,
    read_bundle,
)

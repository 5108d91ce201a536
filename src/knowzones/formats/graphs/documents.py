"""Graph files in XML and JSON, told apart by their content."""

import json
import re

from knowzones.errors import InputError
from knowzones.formats.graphs.case import read_case
from knowzones.formats.graphs.cxl import read_cxl
from knowzones.formats.graphs.draft import Draft
from knowzones.formats.graphs.graphml import read_graphml
from knowzones.formats.graphs.native import FORMAT, read_native
from knowzones.formats.reading import Reading
from knowzones.formats.sheets import decode
from knowzones.formats.source import ReadOptions, Source
from knowzones.formats.trees import parse

XML_READERS = {"graphml": read_graphml, "cmap": read_cxl}
_XML = re.compile(rb"(?s)\s*<(?:.*?<)?(?:\w+:)?(?:graphml|cmap)[\s>/]")


def read_graph(source: Source, options: ReadOptions) -> Reading | None:
    # Every sign is ASCII, which these bytes spell alike in each encoding.
    start = source.data[:4_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    draft = Draft(source.name, options)
    if _XML.match(start):
        root = parse(source.data, source.name)
        return XML_READERS[root.tag](draft, root) if root.tag in XML_READERS else None
    if not re.match(rb'\s*\{\s*"', start):
        return None
    text = decode(source.data, options.encoding, source.name)
    if '"CFItems"' not in text and f'"{FORMAT}"' not in text:
        return None
    try:
        document = json.loads(text)
        json.dumps(document, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
    except (ValueError, RecursionError) as error:
        raise draft.error(f"the JSON is damaged or cut short: {error}") from error
    try:
        return (read_case if "CFItems" in document else read_native)(draft, document)
    except InputError:
        raise
    except KeyError as error:
        raise draft.error(f"an entry lacks the field {error}") from error
    except (TypeError, AttributeError, ValueError) as error:
        raise draft.error("an entry holds a value of the wrong type") from error

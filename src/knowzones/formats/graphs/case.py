"""A CASE package (1EdTech's Competencies and Academic Standards Exchange)."""

import math
from collections import defaultdict
from typing import Any

from knowzones.formats.graphs.draft import Draft
from knowzones.formats.graphs.hierarchy import Item, add_hierarchy
from knowzones.formats.graphs.phrases import add_phrase
from knowzones.formats.reading import Reading, RelationEntry


def read_case(draft: Draft, package: dict[str, Any]) -> Reading:
    associations = [
        (each["associationType"], *_ends(each), each.get("sequenceNumber"))
        for each in package.get("CFAssociations") or ()
    ]
    framework = (package.get("CFDocument") or {}).get("identifier")
    parents: dict[str, list[str]] = defaultdict(list)
    rank = {}
    for kind, child, parent, number in associations:
        if kind == "isChildOf":
            parents[child] += [] if parent == framework else [parent]
            rank[child] = math.inf if number in (None, "") else float(number)
    items = [_item(each, parents[each["identifier"]]) for each in package["CFItems"]]
    names = add_hierarchy(draft, sorted(items, key=lambda item: rank.get(item.id, math.inf)))

    others = [each[:3] for each in associations if each[0] != "isChildOf"]
    precedes = [
        RelationEntry(names[origin], kind, names[destination])
        for kind, origin, destination in others
        if kind == "precedes" and origin in names and destination in names
    ]
    if precedes:
        add_phrase(draft, precedes, default="")
    if unused := len(others) - len(precedes):
        draft.notices.append(
            f"Left out {unused:,} of the associations: they leave the file or give no order."
        )
    return draft.reading("case", "CASE framework")


def _ends(association: dict[str, Any]) -> tuple[str, str]:
    # A link's own title may be no more than "Origin", so items are found by their identifiers.
    origin, destination = association["originNodeURI"], association["destinationNodeURI"]
    return origin["identifier"], destination["identifier"]


def _item(item: dict[str, Any], parents: list[str]) -> Item:
    statement = (item.get("fullStatement") or "").strip()
    labels = (item.get("humanCodingScheme"), item.get("abbreviatedStatement"))
    name = " ".join(filter(None, labels)) or statement
    return Item(item["identifier"], name, parents, statement)

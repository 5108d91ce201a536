"""Our own export, which holds a graph whole."""

import json
from collections import defaultdict
from typing import Any

from knowzones.formats.cells.levels import parse_level
from knowzones.formats.graphs.draft import RELATIONS, Draft
from knowzones.formats.reading import Reading

FORMAT, VERSION = "knowzones-graph", 1


def write_graph(graph: Reading) -> bytes:
    descriptions = dict.fromkeys(graph.concepts, "")
    taught = defaultdict(list)
    for entry in graph.outline:
        descriptions[entry.name] = descriptions[entry.name] or entry.description
        taught[entry.headings].append({"concept": entry.name, "locator": entry.locator})
    document = {
        "format": FORMAT,
        "version": VERSION,
        "concepts": [{"name": name, "description": text} for name, text in descriptions.items()],
        "syllabus": [{"headings": path, "teaches": taught[path]} for path in graph.headings],
        "ontology": [
            {"concept": concept, "kind": kind, "of": whole}
            for concept, kind, whole, _ in graph.relations
        ],
        "links": [link._asdict() for link, _ in graph.links],
    }
    return json.dumps(document, indent=1, ensure_ascii=False).encode()


def read_native(draft: Draft, document: dict[str, Any]) -> Reading:
    if document["version"] > VERSION:
        raise draft.error("this graph was exported by a later release. Upgrade KnowZones first")
    for concept in document["concepts"]:
        draft.concept(concept["name"], description=concept.get("description", ""))
    for section in document.get("syllabus", ()):
        path = draft.heading(section["headings"])
        for taught in section["teaches"]:
            draft.concept(taught["concept"], headings=path, locator=taught.get("locator", ""))
    for said in document.get("ontology", ()):
        if said["kind"] not in RELATIONS:
            raise draft.error(f"“{said['kind']}” is not one of {', '.join(RELATIONS)}")
        draft.relate(said["concept"], said["kind"], said["of"])
    for link in document.get("links", ()):
        draft.link(link["prerequisite"], link["concept"], parse_level(str(link.get("level", ""))))
    return draft.reading(FORMAT, "KnowZones graph")

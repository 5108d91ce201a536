"""CmapTools' CXL. The metadata, which names the author, is not read."""

from collections import defaultdict

from knowzones.formats.graphs.draft import Draft, shortened
from knowzones.formats.graphs.phrases import add_propositions
from knowzones.formats.reading import Reading, RelationEntry
from knowzones.formats.trees import Element

ARROW = "→"


def read_cxl(draft: Draft, root: Element) -> Reading:
    concepts = {}
    for concept in root.iterfind(".//concept-list/concept"):
        if name := shortened(concept.get("label", "")):
            concepts[concept.get("id")] = name
            comments = (concept.get("short-comment"), concept.get("long-comment"))
            draft.concept(name, description="\n".join(filter(None, comments)))
    phrases = {
        phrase.get("id"): phrase.get("label", "").strip() or ARROW
        for phrase in root.iterfind(".//linking-phrase")
    }
    leads_to = defaultdict(list)
    for connection in root.iterfind(".//connection"):
        leads_to[connection.get("from-id")].append(connection.get("to-id"))
    # A proposition is two connections through a phrase, or one that has no words.
    propositions = (
        RelationEntry(name, phrases.get(middle, ARROW), concepts[end])
        for start, name in concepts.items()
        for middle in leads_to[start]
        for end in (leads_to[middle] if middle in phrases else [middle])
        if end in concepts
    )
    add_propositions(draft, propositions)
    return draft.reading("cxl", "CmapTools concept map")

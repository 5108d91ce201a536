"""GraphML, as yEd, Gephi, Cytoscape and NetworkX write it."""

from collections import defaultdict

from knowzones.formats.cells.levels import parse_level
from knowzones.formats.graphs.draft import Draft, shortened
from knowzones.formats.graphs.phrases import FORWARD, REVERSE, add_propositions, direction_choices
from knowzones.formats.reading import IGNORE, Decision, Reading, RelationEntry
from knowzones.formats.trees import Element


def read_graphml(draft: Draft, root: Element) -> Reading:
    """A group of nodes is a heading. An arrow is a prerequisite unless its label says otherwise."""
    keys = {
        key.get("id"): (key.get("attr.name") or key.get("id", "")).casefold()
        for key in root.iterfind("key")
    }

    def data_of(element: Element) -> dict[str, str]:
        data = defaultdict(str)
        for each in element.iterfind("data"):
            data[keys.get(each.get("key"), each.get("key"))] = (each.text or "").strip()
            for drawn in each.iter("NodeLabel", "EdgeLabel"):
                data["drawn"] = data["drawn"] or (drawn.text or "").strip()
        data["label"] = shortened(data["drawn"] or data["label"] or data["name"])
        return data

    names = {}

    def add_nodes(parent: Element, path: tuple[str, ...]) -> None:
        for node in parent.iterfind("graph/node"):
            data = data_of(node)
            name = data["label"] or node.get("id", "")
            if node.find("graph") is None:
                names[node.get("id")] = name
                draft.concept(name, headings=path, description=data["description"])
            else:
                add_nodes(node, draft.heading((*path, name)))

    add_nodes(root, ())
    edges = list(root.iter("edge"))
    joined = [
        (names[edge.get("source")], names[edge.get("target")], data_of(edge))
        for edge in edges
        if edge.get("source") in names and edge.get("target") in names
    ]
    if stray := len(edges) - len(joined):
        draft.notices.append(f"Left out {stray:,} of the edges: they do not join two concepts.")
    add_propositions(draft, (RelationEntry(a, d["label"], b) for a, b, d in joined if d["label"]))
    directed = root.find("graph[@edgedefault='undirected']") is None
    directed &= all(edge.get("directed") != "false" for edge in edges)
    if arrows := [(a, b, data["level"]) for a, b, data in joined if not data["label"]]:
        _add_arrows(draft, arrows, directed)
    return draft.reading("graphml", "GraphML")


def _add_arrows(draft: Draft, arrows: list[tuple[str, str, str]], directed: bool) -> None:
    source, target, _ = arrows[0]
    decision = Decision(
        "direction",
        f"What does an edge such as “{source} → {target}” mean?",
        direction_choices(source, target) | {IGNORE: "Neither: leave the edges out"},
        FORWARD if directed else "",
        remedy="The file gives its edges no direction.",
    )
    meaning = draft.ask(decision)
    for source, target, text in arrows if meaning != IGNORE else ():
        try:
            level = parse_level(text)
        except ValueError as error:
            raise draft.error(f"“{text}”, on the edge to {target}, {error}") from error
        prerequisite, concept = (target, source) if meaning == REVERSE else (source, target)
        draft.link(prerequisite, concept, level)

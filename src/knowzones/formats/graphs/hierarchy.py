"""A tree of outcomes or competencies. It gives headings, and never prerequisites."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats.graphs.draft import Draft, shortened
from knowzones.formats.table import quoted
from knowzones.phrases import listed


class Item(NamedTuple):
    id: str
    name: str
    parents: Sequence[str] = ()
    description: str = ""
    is_concept: bool = True  # Otherwise it is a heading only.
    row: int = 0


def add_hierarchy(draft: Draft, items: Iterable[Item]) -> dict[str, str]:
    """Add the items, siblings in the order given. Returns each concept's name by its id.

    A concept with children also heads them. A heading with several parents goes under the first
    that is reached.
    """
    by_id: dict[str, Item] = {}
    for item in items:
        if by_id.setdefault(item.id, item) is not item:
            raise draft.error(f"the id {quoted(item.id)} is given twice", item.row)
    children = defaultdict(list)
    for item in by_id.values():
        for parent in [parent for parent in item.parents if parent in by_id] or [""]:
            children[parent].append(item)
    named = (parent for item in by_id.values() for parent in item.parents)
    if missing := [quoted(parent) for parent in dict.fromkeys(named) if parent not in by_id]:
        draft.notices.append(
            f"These parents are not in the file, so head nothing: {listed(missing)}."
        )
    names = _distinct_names(draft, [item for item in by_id.values() if item.is_concept])
    reached = set()

    def add(item: Item, path: tuple[str, ...]) -> None:
        first_time = item.id not in reached
        reached.add(item.id)
        if first_time and (children[item.id] or not item.is_concept):
            path = draft.heading((*path, names.get(item.id) or shortened(item.name)), item.row)
        if item.is_concept:
            draft.concept(names[item.id], item.row, path, item.description)
        for child in children[item.id] if first_time else ():
            add(child, path)

    for root in children[""]:
        add(root, ())
    for item in by_id.values():
        if item.id not in reached:
            raise draft.error(f"the parents of {quoted(item.name)} go round in a circle", item.row)
    return names


def _distinct_names(draft: Draft, concepts: Sequence[Item]) -> dict[str, str]:
    """Two outcomes that share a title are still two, so each is given its id."""
    names = {item.id: shortened(item.name) for item in concepts}
    uses = Counter(map(name_key, names.values()))
    shared = {pk: name for pk, name in names.items() if name and uses[name_key(name)] > 1}
    if shared:
        repeated = listed([quoted(name) for name in dict.fromkeys(shared.values())])
        draft.notices.append(f"Added the id to names that several concepts share: {repeated}.")
    return names | {pk: f"{name[:200]} ({pk[:50]})" for pk, name in shared.items()}

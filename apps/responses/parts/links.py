"""Adds a file's concepts, headings, relations and links to those that the course has."""

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats import Decision
from knowzones.formats.graphs.cycles import rows_in_cycle
from knowzones.phrases import counted, listed

from ...graphs import api as graphs
from ..models import Import
from .run import Later, Record, Run, refuse_if, tally

CONCEPTS, LINKS = "graphs.concept", "graphs.link"


def apply(run: Run) -> Record | None:
    reading = run.reading
    if not (reading.links or reading.outline or reading.headings):
        return None
    run.sentences = [graphs.link_in_words(entry.link) for entry in reading.links]
    if (change := _add_without_cycles(run)) is None:
        return None
    held = _held(run)
    made = {table: [now for was, now in pairs if not was] for table, pairs in change.items()}
    if held[LINKS]:
        new_links = len(made.get(LINKS, ()))
        counts = {"new": new_links, "already in the course": len(held[LINKS]) - new_links}
        run.effects.append(tally("link", counts))
    if new := [row["name"] for row in made.get(CONCEPTS, ()) if row]:
        run.effects.append(f"New concepts, which no question tests: {listed(new, 12)}.")
    if titles := [row["title"] for row in made.get("graphs.heading", ()) if row]:
        run.effects.append(f"New headings, which are not prerequisites: {listed(titles, 8)}.")
    if relations := made.get("graphs.relation"):
        run.effects.append(f"Adds {counted(len(relations), 'relation')} to the ontology.")
    if not change:
        run.effects.append("The course's graph has all of this already.")
    return {"held": held, "change": change}


def undo(upload: Import, record: Record, later: Later) -> None:
    for table, things in ((LINKS, "links"), (CONCEPTS, "concepts")):
        made = {now["id"] for was, now in record["change"].get(table, ()) if not was}
        shared = [(each, other) for each, other in later if made & set(other["held"][table])]
        refuse_if(shared, bool, f"has some of the same {things}")
    graphs.revert(upload.course, record["change"])
    # An import that was undone earlier may have left a concept for these links' sake.
    added = [now for was, now in record["change"].get(LINKS, ()) if not was]
    ends = {link[end] for link in added for end in ("prerequisite_id", "concept_id")}
    graphs.discard_unused(upload.course, ends)


def _add_without_cycles(run: Run) -> graphs.Change | None:
    """Ask which link to drop, one cycle at a time. None while one has no reply."""
    drop: list[str] = []
    while True:
        try:
            with graphs.recording(run.course) as change:
                graphs.add_graph(run.course, run.reading, drop)
            return change
        except graphs.CycleError as error:
            if not (reply := run.ask(_which_link(run, error.cycle))):
                return None
            drop.append(reply)


def _which_link(run: Run, cycle: list[str]) -> Decision:
    choices, rows = graphs.cycle_choices(cycle), rows_in_cycle(run.reading, cycle)
    return Decision(
        f"cycle:{'|'.join(sorted(map(name_key, cycle[1:])))}",
        f"These links make a cycle: {' → '.join(cycle)}. Which should be dropped?",
        {step: f"{at}. {words}" for at, (step, words) in enumerate(choices.items(), 1)},
        place=f"row {rows[-1]}" if rows else "",
        remedy="A link that the course already has is removed from it.",
        cycle=tuple(cycle),
    )


def _held(run: Run) -> dict[str, list[int]]:
    """The stored links and concepts that the file lists, whoever made them."""
    reading = run.reading
    ids = {name: c.pk for name, c in graphs.find_concepts(run.course, reading.concepts).items()}
    wanted = {(ids[start], ids[end], level) for (start, end, level), _ in reading.links}
    stored = run.course.links.values_list("pk", "prerequisite", "concept", "level")
    return {
        LINKS: [row[0] for row in stored if row[1:] in wanted],
        CONCEPTS: sorted({ids[entry.name] for entry in reading.outline}),
    }

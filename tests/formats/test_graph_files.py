import csv
import io
import json
from itertools import pairwise
from xml.sax.saxutils import quoteattr

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowzones.engine.zones.vocabulary import Link, name_key
from knowzones.errors import InputError
from knowzones.formats import ReadOptions, Source, preview, read
from knowzones.formats.graphs.draft import Draft
from knowzones.formats.graphs.native import write_graph
from knowzones.formats.graphs.outline import read_outline, write_outline
from knowzones.formats.graphs.typed import read_lines

seeded = settings(derandomize=True, max_examples=25, deadline=None, database=None)


def names_of(letters):
    tidy = st.text(letters, min_size=1, max_size=12).map(lambda text: " ".join(text.split()))
    return st.lists(tidy.filter(bool), min_size=3, max_size=6, unique_by=name_key)


ANY_NAMES = names_of('ab1. ,;:"“”()[]@#-<>&é')
NAMES = names_of('xyzé ,;"<&').map(lambda names: [f"k{name}" for name in names])


def reading(text, name="file.txt", **answers):
    data = text if isinstance(text, bytes) else text.encode()
    return read(Source(name, data), ReadOptions(answers=answers))


def links(graph):
    return [link for link, _ in graph.links]


def places(graph):
    return [(*entry.headings, entry.name) for entry in graph.outline]


def chain(names):
    return [Link(a, b) for a, b in pairwise(names)]


def table(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    return file.getvalue()


def test_the_reference_files_hold_what_is_expected(shared):
    with (shared / "files/expected.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["concepts"]]
    assert len(rows) == 8
    graphs = {}
    for row in rows:
        graph = read(Source.of(shared / "files" / row["file"]))
        assert (len(graph.concepts), len(graph.links)) == (
            int(row["concepts"]),
            int(row["links"] or 0),
        )
        graphs[graph.file] = graph
    for name in ("map.cxl", "cmap_propositions.txt", "yed.graphml"):
        assert links(graphs[name]) == [
            Link("Array", "Selection sort"),
            Link("Swap", "Selection sort"),
        ]
    assert {*places(graphs["demo.csv"])} == {("A", "C"), ("A", "B", "C")}
    assert graphs["sequence.json"].concepts == ("SNT.2", "SNT.1")
    standards = graphs["what_standards_could_be.json"]
    assert [(a[-8:], b[-8:]) for a, b, _ in links(standards)] == [
        ("6.RP.A.1", "6.RP.A.2"),
        ("6.RP.A.3", "7.RP.A.3"),
    ]
    assert standards.open_decisions
    answers = {decision.key: "forward" for decision in graphs["sysbp.cxl"].decisions}
    agreed = preview(Source.of(shared / "files/public/cxl/sysbp.cxl"), ReadOptions(answers=answers))
    assert len(agreed.links) == 22


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Sort: needs arrays, swapping", [Link("arrays", "Sort"), Link("swapping", "Sort")]),
        ("- Sort requires a, b, and c", [Link(name, "Sort") for name in "abc"]),
        ("Sort @app: Needs a; b @5", [Link("a", "Sort", 3), Link("b", "Sort", 5)]),
        (
            'std::sort: needs "a, b", f(x, y)',
            [Link("a, b", "std::sort"), Link("f(x, y)", "std::sort")],
        ),
        ("Sort:needs supply and demand", [Link("supply and demand", "Sort")]),
        ("A -> B@3 → C", [Link("A", "B", 3), Link("B", "C")]),
        ("Heapsort: is a sort; part of sorting", []),
    ],
)
def test_typed_lines(line, expected):
    assert links(read_lines(line)) == expected


@pytest.mark.parametrize("line", ["A: neds B", "A: needs", "A @9: needs B", "A -> ", "x" * 256])
def test_a_line_that_is_not_understood_is_named(line):
    with pytest.raises(InputError, match=r"^line 2: "):
        read_lines(f"Fine\n{line}")


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("Sorting\n\tHeaps\n\tMerging", "Sorting"),
        ("1. Sorting\n1.1 Heaps\n\n1.2. Merging", "1. Sorting"),
        ("# Sorting\n- Heaps\n- Merging", "Sorting"),
        ("Week 1: Heaps, Merging", "Week 1"),
        ("Chapter 1: Sorting\r\nHeaps\r\nMerging", "Chapter 1: Sorting"),
        ("Sorting\n• Heaps\n• Merging", "Sorting"),
    ],
)
def test_outlines_as_they_are_pasted(text, heading):
    graph = read_outline(text)
    assert (places(graph), graph.links) == ([(heading, "Heaps"), (heading, "Merging")], ())


def test_a_table_with_no_header_asks_for_its_direction():
    text = "Heaps,Arrays\nHeapsort,Heaps,apply\n"
    with pytest.raises(InputError, match="Which column"):
        reading(text).settled()
    swapped = reading(text, direction="reverse").settled()
    assert links(swapped) == [Link("Arrays", "Heaps"), Link("Heaps", "Heapsort", 3)]


@pytest.mark.parametrize(
    "text",
    [
        "Ann,5\nBo,4\n",
        "Ann,Lee,North\nBo,Li,South",
        "Q1,Arrays\nQ2,Loops\n",
        "Ann,a@b.edu\nBo,b@b.edu",
    ],
)
def test_other_tables_with_no_header_are_not_taken_for_links(text):
    assert preview(Source("file.csv", text.encode())).error


def test_outcomes_that_share_a_title_stay_apart_and_deleted_ones_are_left_out():
    graph = reading(
        "vendor_guid,object_type,title,workflow_state,parent_guids,ratings,,\n"
        "g,group,G,,\n1,outcome,Basics,,g,3,Good,2\n2,outcome,Basics,,\n3,outcome,Old,deleted,g\n"
    )
    assert places(graph) == [("G", "Basics (1)"), ("Basics (2)",)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            '<!DOCTYPE g [<!ENTITY e "x">]><graphml><graph><node id="&e;"/></graph></graphml>',
            "entit",
        ),
        ("<cmap><map>", "damaged"),
        ("<graphml/>", "no concepts"),
        ('{"CFItems": [{"fullStatement": "x"}]}', "lacks the field"),
        ('{"CFItems": 3}', "wrong type"),
        ('{"format": "knowzones-graph", "version": 2}', "later release"),
        ("Parent ID number,ID number,Short name\na,b,B\nb,a,A\n", "circle"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        reading(text)


def written(names):
    """One graph in each format, with the links that the format should give."""
    pairs = list(pairwise(names))
    graphml = io.BytesIO()
    networkx.write_graphml(networkx.DiGraph(pairs), graphml)
    cxl = "".join(f'<concept id="c{n}" label={quoteattr(name)}/>' for n, name in enumerate(names))
    cxl = f"<concept-list>{cxl}</concept-list>" + "".join(
        f'<linking-phrase id="p{n}" label="needs"/><connection from-id="c{n + 1}" to-id="p{n}"/>'
        f'<connection from-id="p{n}" to-id="c{n}"/>'
        for n in range(len(pairs))
    )
    case = {
        "CFItems": [{"identifier": name, "fullStatement": name} for name in names],
        "CFAssociations": [
            {
                "associationType": kind,
                "originNodeURI": {"identifier": a},
                "destinationNodeURI": {"identifier": b},
            }
            for a, b in pairs
            for kind in ("precedes", "isChildOf")
        ],
    }
    tree = [(n + 1, n, name, "outcome") for n, name in enumerate(names)]
    return [
        (graphml.getvalue(), chain(names)),
        (f"<cmap><map>{cxl}</map></cmap>".encode(), chain(names)),
        (json.dumps(case).encode(), chain(names)),
        (table(pairs).encode(), chain(names)),
        (table([(b, "requires", a) for a, b in pairs], "\t").encode(), chain(names)),
        (table([("parent_guids", "vendor_guid", "title", "object_type"), *tree]).encode(), []),
        (table([("Parent ID number", "ID number", "Short name", "x"), *tree]).encode(), []),
        (write_graph(read_lines(" -> ".join(map(in_quotes, names)))), chain(names)),
    ]


def in_quotes(name):
    return '"' + name.replace('"', '""') + '"'


@seeded
@given(NAMES)
def test_every_format_gives_back_the_graph_that_was_written(names):
    for data, expected in written(names):
        graph = reading(data)
        assert ({*graph.concepts}, {*links(graph)}) == ({*names}, {*expected})


@seeded
@given(st.randoms(use_true_random=False))
def test_a_damaged_file_is_read_or_refused_and_never_crashes(rng):
    for data, _ in written(["Arrays", "Heaps", "Heapsort"]):
        at = rng.randrange(len(data))
        damaged = (
            data[:at] + rng.choice([b"", b'"', b",", b"\n", b"0"]) + data[at + rng.randrange(9) :]
        )
        graph = preview(Source("file.txt", damaged))
        assert graph.error or graph.kind


@settings(seeded, max_examples=150)
@given(ANY_NAMES)
def test_any_name_survives_an_outline_and_a_typed_line(names):
    draft = Draft()
    for depth, name in enumerate(names):
        draft.concept(name, headings=names[: 1 + depth // 2], locator=names[0] * (depth % 2))
    again = read_outline(write_outline(draft.reading()))
    assert write_graph(again) == write_graph(draft.reading())
    first, *rest = map(in_quotes, names)
    assert links(read_lines(f"{first}: needs {', '.join(rest)}")) == [
        Link(name, names[0]) for name in names[1:]
    ]


@settings(seeded, max_examples=150)
@given(
    st.lists(st.sampled_from([*'a \n\t:;,"@#-[]().', "needs ", "is a ", "->", "1.2 ", "Week 1"]))
)
def test_any_text_is_read_or_refused(pieces):
    for parse in (read_lines, read_outline):
        try:
            graph = parse("".join(pieces))
        except InputError as error:
            assert error.place.startswith("line ")  # noqa: PT017
        else:
            assert all(name == name.strip() != "" for name in graph.concepts)

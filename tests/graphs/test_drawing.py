from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from knowzones.apps.graphs.api import Chip, Edge, Node, draw
from knowzones.apps.graphs.layout import lay_out

SVG = "{http://www.w3.org/2000/svg}"


def parsed(nodes, edges=()):
    return ElementTree.fromstring(draw(nodes, edges, title='A "graph"'))


@pytest.mark.parametrize(
    "name", ["<b>x</b>", "<<i>x</i>>", r"a\Nb\l\G", 'say "hi"\\', "a &amp; b", "{a|b}", "排序 Zoë"]
)
def test_text_stays_text(name):
    node = Node(name, name, name, [Chip(name)], href=name, attributes={"data-x": name})
    svg = parsed([node, Node(2, "b")], [Edge(name, 2, name, title=name)])
    assert [text.text for text in svg.iter(f"{SVG}text")] == [name] * 4 + ["b"]
    link = svg.find(f".//{SVG}a")
    assert (link.get("href"), link.get("data-x")) == (name, name)


def test_another_colouring_reuses_the_layout():
    def coloured(zone):
        nodes = [Node(n, n, chips=[Chip(zone, css_class=zone)], css_class=zone) for n in "abc"]
        return draw(nodes, [Edge("a", "b")], title=zone)

    coloured("VKS")
    misses = lay_out.cache_info().misses
    assert 'class="drawing-chip MIXED"' in coloured("MIXED")
    assert lay_out.cache_info().misses == misses


def test_loops_parallel_edges_and_lone_nodes_are_drawn():
    edges = [Edge(0, 1, "3"), Edge(0, 1, "5"), Edge(1, 0), Edge(1, 1, "4")]
    svg = parsed([Node(n, "x" * 255) for n in range(4)], edges)
    assert len({path.get("d") for path in svg.iter(f"{SVG}path")}) == 4
    assert len(list(svg.iter(f"{SVG}rect"))) == 4


def test_no_nodes_draw_nothing():
    assert draw([], [], title="Empty") == ""


def test_prerequisites_lie_to_the_left_and_all_is_inside_the_picture():
    layout = lay_out(((100, 30),) * 5, ((2, 1), (1, 0)))
    assert layout.corners[2][0] < layout.corners[1][0] < layout.corners[0][0]
    for x, y in layout.corners:
        assert 0 <= x <= layout.width - 100
        assert 0 <= y <= layout.height - 30


def test_threads_get_the_layouts_that_one_thread_gets():
    def chain(length):
        return lay_out.__wrapped__(
            ((90, 30),) * length, tuple((n // 2, n) for n in range(1, length))
        )

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(chain, range(1, 25))) == list(map(chain, range(1, 25)))


def test_unlinked_boxes_fill_rows_in_their_order_below_the_linked():
    corners = lay_out(((200, 30),) * 6, ((1, 4),)).corners
    a, b, c, d = (corners[box] for box in (0, 2, 3, 5))
    assert corners[1][1] + 30 < a[1] == b[1] == c[1] < d[1]
    assert d[0] == a[0] < b[0] < c[0]

"""Building a graph in the browser, for any test that needs one made as an instructor would."""

from playwright.sync_api import expect

FIFTEEN_CONCEPTS = [
    "Variables -> Loops -> Nested loops",
    "Arrays: needs variables",
    "Swapping: needs arrays",
    "Comparison: needs variables",
    "Selection sort: needs swapping, nested loops, comparison",
    "Functions needs variables",
    "Recursion: needs functions",
    "Merging: needs arrays, comparison",
    "Merge sort @apply: needs recursion, merging",
    "Partitioning: needs swapping, comparison",
    "Quicksort: needs partitioning, recursion",
    "Binary search: needs arrays, comparison",
    "Big O: needs loops",
]


def build_graph_by_typing(page, course, lines=FIFTEEN_CONCEPTS, concepts=15):
    """Type the lines into an empty course with no pause and no mouse."""
    page.goto(f"/courses/{course.pk}/concepts/")
    expect(page.get_by_label("Type concepts and links")).to_be_focused()
    for line in lines:
        page.keyboard.insert_text(line)
        page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=f"{concepts} concepts")).to_be_visible()

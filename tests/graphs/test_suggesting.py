import pytest

from knowzones.apps.graphs.api import suggest
from knowzones.apps.graphs.suggesting import suggest_for_rubric


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("Define a heap.", 1),
        ("Define a heap, and explain its use.", 2),
        ("Evaluate the integral of x.", 3),
        ("Given two sorts:\ncompare their costs", 4),
        ("Evaluate this design.", 5),
        ("(b) Design a faster one.", 6),
        ("A linked list has a design flaw.", None),
        ("", None),
    ],
)
def test_the_level_is_that_of_the_highest_instruction(text, level):
    assert suggest([(text, [])], [])[0].level == level


def test_concepts_come_from_words_and_tags_under_the_course_s_spelling():
    known = ["Search", "Binary search trees", "Heap", "Big O", "Art"]
    [offer] = suggest(
        [("Start with a binary search tree's big-O cost.", ["heaps", "Week 2"])], known
    )
    assert offer.concepts == ["Binary search trees", "Big O", "Heap", "Week 2"]


def test_with_no_concepts_recurring_phrases_are_offered():
    texts = ["Trace selection sort on 3 1 2.", "Why is selection sort slow?", "Define a heap."]
    offers = suggest([(text, []) for text in texts], [])
    assert [offer.concepts for offer in offers] == [["Selection sort"], ["Selection sort"], []]


@pytest.mark.parametrize(
    ("item", "offered"),
    [
        ("Confuses the molar mass with moles", ["Molar mass", "Moles"]),
        ("Wrong loop bound", ["Loop bound"]),
        ("Minor error in unit conversion.", ["Unit conversion"]),
        ("Normalises the vector", ["Normalises the vector"]),
        ("Right-hand rule", ["Right-hand rule"]),
        ("Missing pH", ["pH"]),
        ("Partially correct", []),
        ("Blank / no attempt", []),
        ("Gives $$O(n)$$; see @3", []),
        ("Says what to do but never says why it would work", []),
    ],
)
def test_a_rubric_item_offers_the_concepts_that_it_names_or_its_own_words(item, offered):
    assert suggest_for_rubric([item], ["Moles", "Molar mass"]) == [offered]

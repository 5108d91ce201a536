import pytest

from knowzones.apps.graphs import api
from knowzones.engine.zones.vocabulary import Link
from knowzones.errors import InputError


def names(course):
    return [concept.name for concept in api.concepts_of(course)]


def test_spellings_of_one_name_are_one_concept(course):
    found = api.concepts_named(course, [" Merge  sort", "MERGE SORT", "Straße", "STRASSE"])
    assert names(course) == ["Merge sort", "Straße"]
    assert found[" Merge  sort"] == found["MERGE SORT"]


def test_a_merged_name_means_its_last_successor(course):
    a, b, c = api.concepts_named(course, "abc").values()
    course.concepts.filter(pk=a.pk).update(merged_into=b)
    course.concepts.filter(pk=b.pk).update(merged_into=c)
    api.add_links(course, [Link("A", "d")])
    assert api.links_of(course) == (Link("c", "d"),)
    assert names(course) == ["c", "d"]


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (Link(" ", "b"), "needs a name"),
        (Link("x" * 256, "b"), "the limit is 255"),
        (Link("a\0", "b"), "null character"),
        (Link("a", "b", 7), "not a Bloom level"),
    ],
)
def test_a_bad_link_saves_nothing(course, link, cause):
    with pytest.raises(InputError, match=cause):
        api.add_links(course, [Link("p", "q"), link])
    assert names(course) == []


def test_a_cycle_is_named_and_nothing_is_saved(course):
    api.add_links(course, [Link("A", "B"), Link("B", "C", 1)])
    with pytest.raises(api.CycleError, match="B → C → A → B"):
        api.add_links(course, [Link("New", "A"), Link("c", "a")])
    assert names(course) == ["A", "B", "C"]
    assert len(api.links_of(course)) == 2


def test_higher_levels_may_lead_both_ways_and_repeats_add_nothing(course):
    assert (
        len(api.add_links(course, [Link("A", "B", 5), Link("B", "A", 3), Link("a", "b", 5)])) == 2
    )
    assert api.add_links(course, [Link("A", "B", 5)]) == []


def test_removing_a_link_keeps_its_concepts(course):
    links = [Link("Taught", "Typo"), Link("Part", "Linked")]
    api.add_links(course, [*links, Link("Linked", "Other")])
    api.place_concepts(course, [api.Placement("Taught", ["One"])])
    api.relate_concepts(course, [api.Statement("Part", api.Relation.Kind.PART_OF, "Other")])
    api.remove_links(course, [*links, Link("Linked", "Other", 3), Link("No", "Such")])
    assert api.links_of(course) == (Link("Linked", "Other"),)
    assert names(course) == ["Linked", "Other", "Part", "Taught", "Typo"]


def test_chapters_lie_under_the_book_and_the_first_to_teach_a_concept_counts(course):
    api.place_concepts(course, [api.Placement("Loops", ["Book", "Two", "2.1"])])
    api.place_concepts(
        course, [api.Placement(name, ["book", "Three"]) for name in ("loops", "Heaps", "Heaps")]
    )
    assert api.outline_of(course) == [
        api.Section(
            "Book",
            [],
            [
                api.Section("Two", [], [api.Section("2.1", ["Loops"], [])]),
                api.Section("Three", ["Loops", "Heaps"], []),
            ],
        )
    ]
    assert api.chapters_of(course) == {"Loops": "Two", "Heaps": "Three"}


def test_the_ontology_makes_no_links_and_relates_nothing_to_itself(course):
    statement = api.Statement("Merging", api.Relation.Kind.PART_OF, "Merge sort")
    api.relate_concepts(course, [statement, statement])
    assert (api.ontology_of(course), api.links_of(course)) == ([statement], ())
    with pytest.raises(InputError, match="itself"):
        api.relate_concepts(course, [statement._replace(whole="merging")])

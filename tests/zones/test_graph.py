import pytest

from knowzones.engine.zones.graph import SkillGraph, find_cycle
from knowzones.engine.zones.vocabulary import Link, Skill
from knowzones.errors import InputError


def test_a_cycle_is_named_in_the_direction_of_its_links():
    links = [Link("Start", "A"), Link("A", "B"), Link("B", "C", 1), Link("C", "A")]
    assert find_cycle(links) == ["A", "B", "C", "A"]
    with pytest.raises(InputError, match="A → B → C → A"):
        SkillGraph(links)


@pytest.mark.parametrize(("level", "cycle"), [(1, ["A", "A"]), (2, ["A", "A"]), (3, None)])
def test_a_link_to_itself_is_a_cycle_up_to_understand(level, cycle):
    assert find_cycle([Link("A", "A", level)]) == cycle


def test_concepts_may_need_each_other_at_higher_levels():
    graph = SkillGraph([Link("A", "B", 5), Link("B", "A", 3)])
    assert graph.skills == (("A", 2), ("A", 3), ("B", 2), ("B", 5))
    assert [set(each) for each in graph.requires] == [set(), {0, 2}, set(), {0, 2}]


def test_a_prerequisite_is_needed_once_by_its_lowest_link():
    graph = SkillGraph([Link("A", "B", 4), Link("A", "B", 3), Link("A", "B", 3)])
    needs = graph.needs[graph.index[Skill("B", 4)]]
    assert needs == {graph.index[Skill("A")]: Link("A", "B", 3)}

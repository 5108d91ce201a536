import datetime
import random
from xml.etree import ElementTree

import pytest
from django.urls import reverse

from knowzones.apps.courses.api import Course
from knowzones.apps.exams import api as exams
from knowzones.apps.graphs import api
from knowzones.apps.inference import api as inference
from knowzones.apps.planning import api as planning
from knowzones.apps.responses import api as responses
from knowzones.engine.zones.vocabulary import Link, Skill
from knowzones.errors import InputError
from knowzones.formats import Source
from knowzones.formats.graphs.native import write_graph

GRADED = {
    "marks.csv": b"student,Q1,Q2\n1,5,0\n2,2,1\n",
    "map.csv": b"question,concept,max\nQ1,Arrays,5\nQ1,Lists,5\nQ2,Sorting,4\n",
    "tags.csv": b"student,question,concept,shown\n2,Q1,Arrays,yes\n2,Q1,Lists,no\n",
}


def concept(course, name):
    return api.find_concepts(course, [name])[name]


def names(course):
    return [each.name for each in api.concepts_of(course)]


def state(course):
    maps = exams.skills_of(exams.Question.objects.filter(exam__course=course))
    return write_graph(api.graph_of(course)), list(maps.values())


def tags(course):
    evidence = responses.evidence_of(course).evidence
    return [(evidence.questions[q].skills[k].concept, s) for _, q, k, s in evidence.tags.tolist()]


def undo(course):
    api.undo_edit(course, api.last_edit(course).pk)


def redo(course):
    api.redo_edit(course, api.last_undone(course).pk)


def outline(course, text):
    return api.save_syllabus(course, None, text, api.syllabus_text(course)[1])


@pytest.fixture
def graded(course):
    responses.import_files(course, None, GRADED)
    api.type_lines(course, None, 'Sorting @3: needs arrays, lists; part of "=Ordering, etc"\nBare')
    outline(course, "Book\n  One\n    Lists [1.2.n]\n    Arrays\n  Empty:")
    api.edit_concept(concept(course, "Lists"), None, "Lists", "Zoë's\nnotes")
    return course


def test_tags_and_maps_follow_a_rename_and_a_merge_and_come_back(graded):
    before, question = state(graded), exams.Question.objects.get(name="Q1")
    api.edit_concept(concept(graded, "Arrays"), None, "Sequences", "")
    api.merge(concept(graded, "Lists"), None, "sequences")
    assert tags(graded) == [("Sequences", True), ("Sequences", False)]
    assert exams.skills_of([question])[question.pk] == (Skill("Sequences"),)
    assert exams.Question.objects.get(name="Q1").revision > question.revision
    assert api.links_of(graded) == (Link("Sequences", "Sorting", 3),)
    assert concept(graded, "lists").name == "Sequences"
    undo(graded)
    undo(graded)
    assert (state(graded), tags(graded)) == (before, [("Arrays", True), ("Lists", False)])


def test_a_merge_is_not_undone_at_the_cost_of_later_tags(graded):
    api.merge(concept(graded, "Sorting"), None, "Bare")
    responses.import_files(
        graded, None, {"t.csv": b"student,question,concept,shown\n2,Q2,Bare,yes"}
    )
    with pytest.raises(InputError, match="Q2 have since been tagged with Bare"):
        undo(graded)
    assert ("Bare", True) in tags(graded)


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("X needs moles and molar mass", ["Moles", "Molar mass"]),
        ("Logs\nX: needs logs & moles", ["Logs", "Moles"]),
        ("X: needs Acids and bases", ["Acids and bases"]),
        ("X: needs moles and logs", ["moles and logs"]),
        ('X: needs "Moles and molar mass"', ["Moles and molar mass"]),
    ],
)
def test_and_divides_only_concepts_that_exist(course, text, needed):
    api.type_lines(course, None, "Moles, Molar mass, Acids, Bases, Acids and bases")
    api.type_lines(course, None, text)
    assert [link.prerequisite for link in api.links_of(course)] == needed
    assert len(names(course)) == 6 + len({*needed} - {"Moles", "Molar mass", "Acids and bases"})


def test_a_new_name_is_reported_with_the_one_that_it_resembles(course):
    api.type_lines(course, None, "Moles, Molarity")
    summary = api.type_lines(course, None, "Gases: needs mole").summary
    assert summary.endswith("New concepts: Gases, mole (did you mean Moles?).")


def test_a_name_merged_twice_points_straight_at_its_last_successor(course):
    api.type_lines(course, None, "A, B, C")
    api.merge(concept(course, "A"), None, "B")
    api.merge(concept(course, "B"), None, "C")
    assert course.concepts.get(name="A").merged_into.name == "C"
    undo(course)
    assert concept(course, "A").name == "B"


def test_a_merge_that_would_make_a_cycle_is_refused(course):
    api.type_lines(course, None, "A -> B -> C")
    before = state(course)
    with pytest.raises(InputError, match="would make the cycle"):
        api.merge(concept(course, "C"), None, "A")
    with pytest.raises(InputError, match="Merge the two"):
        api.edit_concept(concept(course, "C"), None, "a", "")
    assert state(course) == before
    api.merge(concept(course, "C"), None, "B")
    assert api.links_of(course) == (Link("A", "B"),)


def test_deleting_says_what_it_does_and_destroys_no_tag(graded):
    said = " ".join(api.consequences_of_deleting(concept(graded, "Sorting")))
    assert "Q2 (Exam 1) will then test nothing" in said
    assert "Arrays, Lists" in said
    api.delete(concept(graded, "Lists"), None)
    assert (tags(graded), responses.Tag.objects.count()) == ([("Arrays", True)], 2)
    assert not api.find_concepts(graded, ["Lists"])
    undo(graded)
    assert len(tags(graded)) == 2


def test_a_typed_concept_outlives_its_uses_and_an_undo_spares_one_in_use(graded):
    question = exams.Question.objects.get(name="Q2")
    api.type_lines(graded, None, "Used, Unused")
    exams.set_skills(graded, {question: [Skill("Bare"), Skill("Typo")]})
    exams.set_skills(graded, {question: [Skill("Used")]})
    undo(graded)
    assert {"Bare", "Typo", "Used", "Unused"} & set(names(graded)) == {"Bare", "Used"}


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_edits_is_undone_and_redone_step_by_step(graded, seed):
    api.type_lines(graded, None, "P -> Q -> R -> S -> T -> U -> V -> W")
    rng, states = random.Random(seed), []
    for step in range(14):
        before, pool = state(graded), [*names(graded), "New", "Newer"]
        a, b = (f'"{name}"' for name in rng.sample(pool, 2))
        one, links = rng.choice(api.concepts_of(graded)), api.links_of(graded) or [Link("x", "y")]
        function, *arguments = rng.choice(
            [
                (api.type_lines, graded, None, f"{a} @{rng.randint(1, 4)}: needs {b}"),
                (api.type_lines, graded, None, f"{a}: is a {b}"),
                (api.merge, one, None, rng.choice(pool)),
                (api.delete, one, None),
                (api.edit_concept, one, None, f"Name {step}", "Text"),
                (api.edit_link, graded, None, rng.choice(links), rng.choice([None, 1, 5])),
                (outline, graded, f"Book\n  Part {step % 2}\n    {a}\n  One\n    {b} [{step}]"),
            ]
        )
        try:
            if function(*arguments).pk:
                states.append(before)
        except InputError:
            assert state(graded) == before
    assert len(states) > 5
    afters = [*states[1:], state(graded)]
    for _ in range(2):
        for before in reversed(states):
            undo(graded)
            assert state(graded) == before
        for after in afters:
            redo(graded)
            assert state(graded) == after
        assert not api.last_undone(graded)


def test_a_redone_merge_takes_its_tags_along_and_graders_are_told(graded):
    api.merge(concept(graded, "Lists"), None, "Arrays")
    undo(graded)
    revision = exams.Question.objects.get(name="Q1").revision
    redo(graded)
    assert tags(graded) == [("Arrays", True), ("Arrays", False)]
    assert exams.Question.objects.get(name="Q1").revision > revision


@pytest.mark.parametrize("since", ["an edit", "a map"])
def test_nothing_is_redone_over_later_work(graded, since):
    merged = api.merge(concept(graded, "Lists"), None, "Arrays")
    undo(graded)
    assert merged not in api.edits_of(graded)
    if since == "an edit":
        api.type_lines(graded, None, "Lists -> Stacks")
    else:
        exams.set_skills(graded, {exams.Question.objects.get(name="Q2"): [Skill("Lists")]})
    before = state(graded)
    with pytest.raises(InputError, match="Nothing was redone"):
        api.redo_edit(graded, merged.pk)
    assert (state(graded), api.last_undone(graded)) == (before, None)


def test_stale_pages_overwrite_nothing(graded):
    _, base = api.syllabus_text(graded)
    seen = api.last_edit(graded)
    outline(graded, "Week 1: Stacks")
    with pytest.raises(InputError, match="has changed since"):
        api.save_syllabus(graded, None, "Mine:", base)
    with pytest.raises(InputError, match="no longer the latest"):
        api.undo_edit(graded, seen.pk)


def test_saving_the_outline_as_shown_changes_nothing(graded):
    assert not api.save_syllabus(graded, None, *api.syllabus_text(graded)).pk


def test_exports_read_back(graded, instructor, client_of):
    def export(suffix):
        return (
            client_of(instructor).get(reverse("graphs:export", args=[graded.pk, suffix])).getvalue()
        )

    for suffix in ("csv", "xlsx", "json"):
        other = Course.objects.create(name="Other")
        [upload] = responses.import_files(other, None, {f"graph.{suffix}": export(suffix)})
        assert api.links_of(other) == api.links_of(graded)
    assert state(other)[0] == state(graded)[0]
    assert api.outline_of(other)[0].sections[0].locators == {"Lists": "1.2.n"}
    assert concept(other, "Lists").description == "Zoë's\nnotes"
    responses.undo_import(other, upload.pk)
    assert (other.concepts.count(), other.headings.count()) == (0, 0)
    svg = ElementTree.fromstring(export("svg"))
    assert "var(" not in svg[0].text
    assert "Sorting" in "".join(svg.itertext())


def test_an_uploaded_cycle_is_drawn_and_the_chosen_link_dropped(course, instructor, client_of):
    api.type_lines(course, None, "A -> B")
    batch = responses.receive(course, None, [Source("l.csv", b"prerequisite,concept\nb,C\nC,a\n")])
    page = client_of(instructor).get(reverse("responses:preview", args=[course.pk, batch])).text
    assert page.count("drawing-edge in-cycle") == 3
    [run] = responses.preview_batch(course, batch).runs
    [asked] = run.decisions
    [stored] = [step for step, words in asked.choices.items() if words.endswith("B needs A")]
    responses.revise(run.upload, {f"choice:{asked.key}": stored})
    [upload] = responses.apply_batch(course, batch)
    assert api.links_of(course) == (Link("B", "C"), Link("C", "A"))
    responses.undo_import(course, upload.pk)
    assert (api.links_of(course), names(course)) == ((Link("A", "B"),), ["A", "B"])


def test_the_picture_narrows(course):
    api.type_lines(course, None, "A -> B -> C -> D\nB -> Cousin\nC: part of Whole")
    outline(course, "One: A, B\nTwo: C, D")

    def shown(**scope):
        return {node.label for node in api.picture_of(course, api.Scope(**scope)).nodes}

    assert shown(concept="C", steps=1) == shown(chapter="Two") == {"B", "C", "D"}
    assert shown(concept="C", steps=0) == {"A", "B", "C", "D"}
    assert shown(dimension="ontology") == {"C", "Whole"}
    assert shown(dimension="syllabus", chapter="One") == {"One", "A", "B"}


def test_the_syllabus_is_drawn_in_teaching_order(course):
    outline(course, "One: A, B\nTwo: C, D")
    svg = ElementTree.fromstring(api.picture_of(course, api.Scope("syllabus")).svg())
    columns = [text.text for text in svg.iterfind(".//{*}text")]
    assert columns == ["One", "Two", "A", "B", "C", "D"]


def test_a_large_graph_opens_on_a_part_that_can_be_read(course, shared):
    responses.import_files(course, None, {"m.csv": (shared / "graphs/metacademy.csv").read_bytes()})
    picture = api.picture_of(course, api.Scope())
    assert picture.arrows == 964
    assert 0 < len(picture.edges) < 25


def test_members_read_and_only_instructors_change(client_of, graded, researcher, outsider):
    page, link = reverse("graphs:graph", args=[graded.pk]), graded.links.first()
    member, stranger, before = client_of(researcher), client_of(outsider), state(graded)
    assert (member.get(page).status_code, stranger.get(page).status_code) == (200, 404)
    assert member.post(page, {"do": "type", "text": "X"}).status_code == 403
    assert member.get(reverse("planning:copy", args=[graded.pk])).status_code == 403
    own = reverse("graphs:graph", args=[outsider.memberships.get().course_id])
    assert "no longer there" in stranger.post(own, {"do": "unlink", "link": link.pk}).text
    assert "Sorting" not in stranger.get(own, {"concept": link.concept_id}).text
    assert state(graded) == before


def test_names_stay_text(client_of, course, instructor):
    page = reverse("graphs:graph", args=[course.pk])
    sent = {"do": "type", "text": "<b>A</b> -> B -> <b>A</b>"}
    text = client_of(instructor).post(page, sent).text
    assert "&lt;b&gt;A&lt;/b&gt; needs B" in text
    assert "<b>A" not in text


def test_the_weakest_tested_concept_is_asked_about_first(graded):
    inference.store(inference.compute(graded.pk))
    asked = [(each.name, each.verified) for each in planning.weakest_first(graded)]
    assert asked == [("Sorting", 0), ("Lists", 0.5), ("Arrays", 1)]


def test_a_copy_has_the_graph_exams_and_maps_and_no_students(graded, instructor, grader):
    graded.images.create(digest="d", media_type="image/png", data=b"png")
    exams.Question.objects.update(text="<p>Why?</p>", key=["A"])
    api.merge(concept(graded, "Bare"), None, "Arrays")
    first = datetime.date(2031, 9, 1)
    copy, before = planning.copy_course(graded, instructor, "Again", "Fall", first), state(graded)
    assert state(copy) == before
    assert concept(copy, "Bare") == copy.concepts.get(name="Arrays")
    assert [(q.text, q.key) for q in copy.exams.get(date=first).questions.all()] == [
        ("<p>Why?</p>", ["A"])
    ] * 2
    assert bytes(copy.images.get(digest="d").data) == b"png"
    assert [membership.user for membership in copy.memberships.all()] == [instructor]
    assert not copy.students.exists()
    assert not responses.Answer.objects.filter(question__exam__course=copy).exists()
    graded.delete()
    assert state(copy) == before

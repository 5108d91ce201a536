import csv
import re
from html import unescape

import numpy as np
import pytest
from django.urls import reverse

from knowzones.apps.dashboards import grid, picture
from knowzones.apps.dashboards.figures import share
from knowzones.apps.inference.api import change_settings
from knowzones.engine.zones.assessment import Settings
from knowzones.engine.zones.claims import uncertain
from knowzones.engine.zones.vocabulary import Link, Zone
from tests.inference.small_course import SmallCourse


@pytest.fixture
def get(client_of, instructor, course):
    client = client_of(instructor)

    def get(of=None, headers=None, **query):
        name, more = ("student", [of.pk]) if of else ("class", [])
        url = reverse(f"dashboards:{name}", args=[course.pk, *more])
        return client.get(url, query, headers=headers)

    return get


def cells(page):
    """What a screen reader hears along each student's row."""
    rows = re.findall(r'<a id="student-.*?>(.*?)</a>(.*?)</tr>', page.text, re.S)
    return {unescape(name): re.findall(r'aria-label="(.*?)"', row) for name, row in rows}


def shares(page):
    return {c.skill.concept: (c.known, c.not_known) for c in page.context["grid"].columns}


def test_the_grid_says_each_zone_in_words(small, get):
    page = get()
    assert list(shares(page)) == ["Swapping", "Selection sort", "Arrays", "Heap sort"]
    assert cells(page)["Ada"] == ["Verified", "Verified", "Derived", "Ready to learn"]
    assert cells(page)["Ben"] == ["Verified gap", "Verified gap", "Suspected gap", "Not ready"]


def test_two_students_with_one_name_are_told_apart(small, course, get):
    course.students.filter(name="Di").update(name="Ben")
    page = get()
    assert list(cells(page)) == ["Ada", "Ben (002)", "Ben (004)", "Cy"]
    assert page.text.count("Ben (004)</a>") == 2  # Among those to reteach too.


def test_an_absence_is_no_evidence_and_lowers_no_share(small, get):
    page = get()
    assert cells(page)["Cy"] == []
    assert "3 students, and 1 with no evidence" in page.text
    assert shares(page)["Swapping"] == ("33%", "67%")
    assert shares(page)["Heap sort"] == ("–", "–")
    assert list(cells(get(sort="gaps"))) == ["Ben", "Di", "Ada", "Cy"]
    own = get(small.students["Cy"]).text
    assert "<h2>No evidence</h2>" in own
    assert "gap" not in own


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        ("vks", {"Swapping": ("33%", "67%"), "Selection sort": ("67%", "33%")}),
        ("dks", {"Arrays": ("33%", "67%")}),
        ("pks", {"Heap sort": ("67%", "33%")}),
    ],
)
def test_each_view_has_its_two_sides(small, get, view, expected):
    assert shares(get(view=view)) == expected


def test_search_sort_and_probabilities(small, get):
    assert cells(get(student="ADA", concept="swap", probabilities="on")) == {
        "Ada": ["Verified, 90%"]
    }
    assert next(iter(shares(get(skill_sort="known")))) == "Selection sort"
    assert "No student matches" in get(student="Zed").text
    assert "No skill in this view matches" in get(concept="Zed").text


def test_nonsense_in_the_address_gives_the_defaults(small, get):
    assert cells(get(view="x", sort="x", page="-3", skill_page="x")) == cells(get())
    assert 'id="story"' not in get(small.students["Ada"], concept="Arrays", level="²").text


def test_pages_cover_every_student_and_skill(small, get, monkeypatch):
    monkeypatch.setattr(grid, "STUDENTS_AT_ONCE", 3)
    monkeypatch.setattr(grid, "SKILLS_AT_ONCE", 3)
    assert list(cells(get())) == ["Ada", "Ben", "Cy"]
    assert cells(get(page=2, skill_page=2)) == {"Di": ["Ready to learn"]}


def test_polling_gets_a_page_only_when_it_would_differ(small, get, run_jobs):
    def stamp():
        return {"X-Stamp": get().context["stamp"]}

    seen = stamp()
    assert get(headers=seen).status_code == 204
    assert get(headers=seen, view="dks").status_code == 200
    small.mark("Ben", Q1=5)
    assert "Updating with new evidence" in get(headers=seen).text
    seen = stamp()
    run_jobs()
    assert cells(get(headers=seen))["Ben"][0] == "Verified"


def test_a_skill_shows_its_answers_and_chain(small, get):
    page = get(small.students["Ada"], concept="Arrays", level=2)
    story = page.context["profile"].story
    assert (story.standing.zone, story.standing.percent) == (Zone.DKS, 80)
    assert [(a.skill.concept, b.skill.concept) for a, b in story.chain] == [("Swapping", "Arrays")]
    assert "5 / 5" in page.text
    assert page.text.count("near traced") == 1
    assert f'/{small.students["Ben"].pk}/?concept=Arrays&amp;level=2"' in page.text


def test_a_contradiction_is_shown(small, get):
    assert "Contradiction" in get(small.students["Di"], concept="Swapping", level=2).text
    assert "Contradiction" not in get(small.students["Ben"], concept="Swapping", level=2).text


def test_a_zone_that_its_probability_disputes_is_uncertain(small, course, get, run_jobs):
    change_settings(course, Settings("published", prior=0.15))
    run_jobs()
    assert cells(get())["Ada"][:3] == ["Verified", "Verified", "Derived, uncertain"]
    assert "Uncertain." in get(small.students["Ada"], concept="Arrays", level=2).text


def test_only_a_claim_can_be_uncertain():
    zones = np.array(list(Zone), np.uint8)
    for probability, expected in [(0.4, {1, 3}), (0.499, set()), (0.6, {2, 4, 6})]:
        assert set(zones[uncertain(zones, np.full(8, probability, np.float32))]) == expected


def test_a_share_rounds_to_none_or_all_only_if_it_is():
    assert [share(part, 1000) for part in (0, 1, 999, 1000)] == ["0%", "1%", "99%", "100%"]


def test_a_large_graph_is_drawn_around_the_open_skill(small, get, monkeypatch):
    monkeypatch.setattr(picture, "MOST_CONCEPTS", 3)
    monkeypatch.setattr(picture, "NEARBY_CONCEPTS", 2)
    drawn = get(small.students["Ada"], concept="Heap sort", level=2).context["picture"].svg
    assert re.findall(r'drawing-label".*?>(.*?)<', drawn) == ["Selection sort", "Heap sort"]


def test_empty_states_lead_to_the_next_step(course, get, run_jobs):
    assert ">Upload marks</a>" in get().text
    SmallCourse(course, links=(), tested={})
    run_jobs()
    assert ">Map the questions</a>" in get().text
    assert ">Upload marks</a>" not in get().text


def test_a_course_with_no_links_and_half_a_map(course, get, run_jobs):
    small = SmallCourse(course, links=(), tested={"Q1": "Swapping"})
    run_jobs()
    assert cells(get())["Ada"] == ["Verified"]
    assert "Marks on 1 question do not count" in get().text
    assert "this course has none yet" in get(view="dks").text
    assert "Passed" in get(small.students["Ada"], concept="Swapping", level=2).text


def test_names_stay_text_in_pages_and_the_download(course, get, run_jobs, client_of, instructor):
    name = '=<b>"x" & y'
    change_settings(course, Settings("published"))
    small = SmallCourse(course, links=[Link(name, "Swapping")], marks={name: (5, 5)})
    run_jobs()
    for page in (get(student=name), get(small.students[name], concept=name, level=2)):
        assert "<b>" not in page.text
        assert "=&lt;b&gt;" in page.text
    file = client_of(instructor).get(reverse("dashboards:table", args=[course.pk, "zones", "csv"]))
    header, *rows = csv.reader(b"".join(file).decode("utf-8-sig").splitlines())
    assert header == ["student", "concept", "level", "zone", "probability", "basis"]
    assert rows[2][:5] == ["001", f"'{name}", "2", "DKS", "0.8"]


def test_only_the_courses_instructors_get_in(small, client_of, grader, researcher, outsider):
    course, ada = small.course.pk, small.students["Ada"].pk
    names = ("dashboards:class", "inference:method", "inference:refresh")
    urls = [reverse(name, args=[course]) for name in names]
    urls.append(reverse("dashboards:student", args=[course, ada]))
    for user, status in ((grader, 403), (researcher, 403), (outsider, 404)):
        assert {client_of(user).post(url).status_code for url in urls} == {status}
    through_own = reverse("dashboards:student", args=[outsider.memberships.get().course_id, ada])
    assert client_of(outsider).get(through_own).status_code == 404

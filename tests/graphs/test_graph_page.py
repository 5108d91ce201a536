from django.urls import reverse
from knowzones.apps.graphs import api

from knowzones.engine.zones.vocabulary import Link


def add(client, course, prerequisite, concept, level=2):
    data = {"prerequisite": prerequisite, "concept": concept, "level": level}
    return client.post(reverse("graphs:add-link", args=[course.pk]), data, follow=True)


def test_a_link_is_added_shown_and_removed(client_of, instructor, course):
    client = client_of(instructor)
    page = add(client, course, "<b>Arrays</b>", "Heaps", 3).text
    assert "To apply Heaps, a student must understand &lt;b&gt;Arrays&lt;/b&gt;." in page
    assert "<b>Arrays" not in page
    assert '<svg class="drawing"' in page
    url = reverse("graphs:remove-link", args=[course.pk, course.links.get().pk])
    assert "No concepts yet" in client.post(url, follow=True).text


def test_a_refused_link_says_why_and_stays_in_the_form(client_of, instructor, course):
    client = client_of(instructor)
    add(client, course, "A", "B")
    page = add(client, course, "b", "a").text
    assert "B → A → B" in page
    assert 'name="prerequisite" value="b"' in page
    assert "its own prerequisite" in add(client, course, "A", "a", 4).text
    assert api.links_of(course) == (Link("A", "B"),)


def test_members_read_and_only_instructors_change(client_of, course, researcher, outsider):
    [link] = api.add_links(course, [Link("A", "B")])
    page = reverse("graphs:graph", args=[course.pk])
    remove = reverse("graphs:remove-link", args=[course.pk, link.pk])
    member, stranger = client_of(researcher), client_of(outsider)
    assert (member.get(page).status_code, stranger.get(page).status_code) == (200, 404)
    assert member.post(remove).status_code == add(member, course, "C", "D").status_code == 403
    own_course = outsider.memberships.get().course_id
    assert (
        stranger.post(reverse("graphs:remove-link", args=[own_course, link.pk])).status_code == 404
    )
    assert api.links_of(course) == (Link("A", "B"),)

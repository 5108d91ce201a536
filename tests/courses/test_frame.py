"""What surrounds every page: tabs, headers, error pages and colours."""

import re

import pytest
from django.conf import settings
from django.test import Client
from django.views.defaults import server_error

from knowzones.apps.courses.api import Course, Role
from knowzones.engine.zones.vocabulary import Zone

TOKENS = (settings.STATICFILES_DIRS[0] / "tokens.css").read_text(encoding="utf-8")
COLOURS = dict(re.findall(r"^  --([\w-]+): (#\w{6});", TOKENS, re.M))
ZONE_RULES = re.findall(r'^\.zone-(\w+) .*--zone-ink: (#\w{6}); --zone-glyph: "(.)"', TOKENS, re.M)


@pytest.mark.parametrize("role", Role.values)
def test_every_tab_opens_and_marks_itself(request, client_of, course, role):
    client = client_of(request.getfixturevalue(role))
    html = client.get(f"/courses/{course.pk}/", follow=True).text
    tabs = re.findall(r'href="(.+?)"', re.search(r'<nav class="tabs".+?</nav>', html, re.S)[0])
    assert tabs
    for url in tabs:
        assert f'href="{url}" aria-current="page"' in client.get(url, follow=True).text


def test_simulated_data_is_labelled(client_of, course, instructor):
    client, pages = client_of(instructor), ["/", f"/courses/{course.pk}/members/"]
    assert not any("Simulated data" in client.get(page).text for page in pages)
    Course.objects.update(simulated=True)
    assert all("Simulated data" in client.get(page).text for page in pages)


def test_pages_carry_a_strict_policy_and_are_not_cached(client_of, instructor):
    headers = client_of(instructor).get("/").headers
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"


def test_error_pages(client_of, course, grader, rf):
    client = client_of(grader)
    for response, status, words in [
        (client.get("/", headers={"Host": "elsewhere.example"}), 400, "could not be read"),
        (client.get(f"/courses/{course.pk}/students/"), 403, "s instructors."),
        (Client(enforce_csrf_checks=True).post("/sign-in/"), 403, "form has expired"),
        (client.get("/nowhere/"), 404, "not a member of"),
        (server_error(rf.get("/")), 500, "Something went wrong"),
    ]:
        assert (response.status_code, words in response.text) == (status, True), words


def contrast(*colours):
    """WCAG 2's contrast ratio."""

    def luminance(colour):
        channels = [byte / 255 for byte in bytes.fromhex(colour[1:])]
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


def test_each_zone_has_its_own_readable_glyph():
    assert {name for name, _, _ in ZONE_RULES} == {zone.name.lower() for zone in Zone}
    assert len({glyph for _, _, glyph in ZONE_RULES}) == len(Zone)
    for name, ink, _ in ZONE_RULES:
        assert contrast(ink, COLOURS[f"zone-{name}"]) >= 4.5, name


@pytest.mark.parametrize("text", ["ink", "muted", "accent", "good", "warning", "danger"])
def test_text_is_readable_on_every_background(text):
    for background in ["paper", "surface", "sunken", *(n for n in COLOURS if n.endswith("-soft"))]:
        assert contrast(COLOURS[text], COLOURS[background]) >= 4.5, background

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from knowzones.apps.courses import api as courses
from knowzones.apps.privacy import actions, api
from knowzones.apps.rest.api import create_token
from tests.privacy.test_routes import routes


def log_of(course):
    entries = api.entries_of(course).exclude(action__startswith="joined").reverse()
    return [(entry.email.partition("@")[0], entry.what, entry.by_api) for entry in entries]


def test_pages_and_the_api_are_logged_alike(course, instructor, client_of):
    client = client_of(instructor)
    script = Client(headers={"Authorization": f"Bearer {create_token(instructor, 'script')}"})
    settings, of_api = (
        reverse("courses:settings", args=[course.pk]),
        f"/api/v1/courses/{course.pk}/",
    )
    client.get(settings)
    client.post(settings, {"name": ""})
    client.post(settings, {"name": "Data structures"})
    script.patch(of_api, {"name": ""}, "application/json")
    script.patch(of_api, {"name": "Graphs"}, "application/json")
    script.get(of_api)
    script.get(f"{of_api}students/")
    client.get(reverse("graphs:export", args=[course.pk, "csv"])).getvalue()
    assert log_of(course) == [
        ("instructor", "Rename the course", False),
        ("instructor", "Change course", True),
        ("instructor", "List students", True),
        ("instructor", "Download the concept graph", False),
    ]
    page = client.get(reverse("privacy:audit", args=[course.pk]), {"kind": "export"}).text
    assert "Download the concept graph" in page
    assert "Rename the course" not in page


def test_scans_and_findings_read_through_the_api_are_exports(filled, instructor):
    script = Client(headers={"Authorization": f"Bearer {create_token(instructor, 'script')}"})
    exports, page = api.entries_of(filled.course).filter(kind="export"), filled.page
    for path in (f"pages/{page.pk}", f"scans/{page.paper.scan_id}/papers/", "validation/"):
        before = exports.count()
        assert script.get(f"/api/v1/courses/{filled.course.pk}/{path}").status_code == 200
        assert exports.count() == before + 1, path


@pytest.mark.django_db(transaction=True)
def test_an_entry_is_kept_or_lost_with_its_change(course, instructor, client_of, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError

    client, address = client_of(instructor), reverse("privacy:delete-course", args=[course.pk])
    monkeypatch.setattr("knowzones.apps.privacy.erasing.result_of.cache_clear", fail)
    with pytest.raises(RuntimeError):
        client.post(address, {"confirm": course.name})
    monkeypatch.undo()
    assert log_of(course) == []
    client.post(address, {"confirm": course.name})
    assert log_of(course) == [("instructor", "Delete the course", False)]


def test_it_holds_no_file_name_and_no_secret(course, instructor, outsider, client_of):
    file = SimpleUploadedFile("Ana Lee.csv", b"student,Q1\nana77,3\n")
    client_of(instructor).post(reverse("responses:uploads", args=[course.pk]), {"files": file})
    token = courses.invite(course, courses.Role.GRADER, by=instructor).strip("/").split("/")[-1]
    client_of(outsider).post(reverse("courses:join", args=[token]))
    assert [entry.what for entry in api.entries_of(course)[:2]] == [
        "Join as a grader",
        "Upload files",
    ]
    held = str(list(api.Entry.objects.values()))
    assert not [word for word in ("Ana", "ana77", token) if word in held]


def test_an_entry_cannot_be_changed(course, instructor):
    entry, entries = api.entries_of(course).get(), api.Entry.objects.all()
    for change in (entry.save, entry.delete, entries.delete, lambda: entries.update(email="")):
        with pytest.raises(TypeError, match="append-only"):
            change()


def test_every_description_is_of_a_route():
    described = {name for name in actions.CHANGES | actions.EXPORTS if "joined" not in name}
    assert described - {route.name for route in routes()} == set()

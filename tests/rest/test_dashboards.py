from knowzones.apps.inference.api import change_settings
from knowzones.engine.zones.assessment import Settings
from tests.inference.small_course import SmallCourse


def test_the_reteach_list_is_read_and_a_report_shared_and_revoked(
    course, run_jobs, teacher, client
):
    change_settings(course, Settings("published"))
    ben, base = SmallCourse(course).students["Ben"], f"courses/{course.pk}/"
    run_jobs()
    assert "Swapping" in teacher.send("GET", f"{base}class/reteach/", status=200).text
    made = teacher.send("POST", f"{base}students/{ben.pk}/shares/", {"days": 3}, 201).json()
    assert client.get(made["link"]).status_code == 200
    teacher.send("DELETE", f"{base}shares/{ben.share_links.get().pk}/", status=204)
    assert client.get(made["link"]).status_code == 404

from io import BytesIO

import pandas as pd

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


def test_a_skill_and_a_student_have_the_tables_of_their_pages(ids, teacher, client_of, instructor):
    base, pages = f"courses/{ids['course_id']}/", client_of(instructor)
    skill, student = f"concepts/{ids['concept_id']}/class/", ids["student_id"]
    for path, of_page in {
        f"{skill}students/": "skill/students.csv?concept=Sorting&level=2",
        f"{skill}questions/": "skill/questions.csv?concept=Sorting&level=2",
        f"students/{student}/zones/": f"{student}/zones.csv",
    }.items():
        rows = pd.DataFrame(row["cells"] for row in teacher.read(base + path)["results"])
        file = pages.get(f"/{base}class/{of_page}").getvalue()
        expected, given = (
            pd.read_csv(BytesIO(f)) for f in (file, rows.to_csv(index=False).encode())
        )
        pd.testing.assert_frame_equal(given, expected)
    teacher.send("GET", f"{base}{skill}students/?level=6", status=404)


def test_a_section_gets_links_and_loses_them(course, teacher, client):
    ana, ben, _ = (
        course.students.create(code=c, section=s) for c, s in zip("abc", "AAB", strict=True)
    )
    shares = f"courses/{course.pk}/shares/"
    links = teacher.send("POST", shares, {"days": 3, "section": "A"}, 201).json()["links"]
    assert [each["student"] for each in links] == [ana.pk, ben.pk]
    teacher.send("DELETE", f"{shares}?student={ana.pk}", status=204)
    assert [client.get(each["link"]).status_code for each in links] == [404, 200]
    teacher.send("DELETE", shares, status=204)
    assert teacher.read(shares)["count"] == 0

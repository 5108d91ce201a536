"""A small install with something in every table, all of it simulated.

    python -m tests.backups.filling

stores its backup as stored/RELEASE.zip, with what it should read as. Run it for each release.
"""

import hashlib
import io
import json
import os
import uuid
from pathlib import Path

STORED = Path(__file__).with_name("stored")
PASSWORD = "plum lantern river"
FILES = {
    "marks.csv": "student,Q1,Q2\n" + "".join(f"S{n},{n},{n % 5}\n" for n in range(6)),
    "map.csv": "question,concept,max\nQ1,Arrays,5\nQ1,Loops,5\nQ2,Sorting,4\n",
    "links.csv": "prerequisite,concept\nArrays,Sorting\nIndexing,Arrays\n",
    "tags.csv": "student,question,concept,shown\nS2,Q1,Arrays,yes\nS2,Q1,Loops,no\n",
}


def run_jobs():
    from knowzones.apps.jobs import api as jobs

    while job := jobs.Job.objects.filter(state="queued").order_by("pk").first():
        jobs.run(job.pk, heartbeat=False)
    assert not jobs.Job.objects.filter(state="failed").exists()


def fill():
    from PIL import Image

    from knowzones.apps.accounts.models import Identity
    from knowzones.apps.courses import api as courses
    from knowzones.apps.dashboards.api import share_reports
    from knowzones.apps.exams.api import store_pictures
    from knowzones.apps.grading import api as grading
    from knowzones.apps.graphs import api as graphs
    from knowzones.apps.inference.api import change_settings, settings_of
    from knowzones.apps.responses.api import import_files
    from knowzones.apps.rest.api import create_token
    from knowzones.apps.scans import api as scans
    from knowzones.apps.validation.api import start_study
    from tests.questions.samples import zipped

    user = courses.User.objects.create_user("teacher@example.edu", "Zoë 先生", PASSWORD)
    Identity.objects.create(user=user, issuer="https://login.example.edu", subject="1")
    course = courses.create_course(user, "Algorithms", "Spring", simulated=True)
    courses.invite(course, courses.Role.GRADER, by=user)
    import_files(course, user, {name: text.encode() for name, text in FILES.items()})
    exam, member = course.exams.get(), user.memberships.get()
    import_files(course, user, {"late.csv": b"student,Q2\nS1,3\n"}, exam)
    graphs.save_syllabus(course, user, "Basics\n  Arrays\n", graphs.syllabus_text(course)[1])
    graphs.type_lines(course, user, "Merging: needs Arrays")
    arrays, sorting = (course.concepts.get(name=name) for name in ("Arrays", "Sorting"))
    course.relations.create(
        concept=arrays, whole=sorting, kind=course.relations.model.Kind.values[0]
    )
    change_settings(course, settings_of(course))

    Image.new("RGB", (60, 80), "white").save(picture := io.BytesIO(), "PNG")
    store_pictures(course, [picture.getvalue()])
    pile = zipped({"S3.png": picture.getvalue()})
    scan = scans.receive_scan(exam, user, io.BytesIO(pile), "pile", None)
    run_jobs()
    scan.refresh_from_db()
    question = exam.questions.get(name="Q1")
    scans.place_questions(scan, {question: [1]})
    scan.papers.update(student=course.students.get(code="S3"))
    scans.apply_scan(scan)

    grading.assign(question, [member])
    for shown in (False, True):
        answer = question.answers.get(student__code="S3")
        tags = dict.fromkeys(
            grading.skills_tested(question), grading.Verdict(shown, "See \\ “this”")
        )
        work = grading.Save(question.pk, question.revision, {answer.pk: answer.revision}, tags)
        grading.save(member, work)
    grading.deal(member, question, uuid.uuid4(), count=1)
    create_token(user, "script")
    share_reports([answer.student], days=1, by=user)
    _fill_research(course, user)
    run_jobs()
    start_study(course, user)
    start_study(course, user, answer.student)
    run_jobs()
    scans.receive_scan(exam, user, io.BytesIO(pile), "still waiting", None)


def _fill_research(course, user):
    from knowzones.apps.comparisons import api
    from knowzones.engine.tracing.settings import SearchSettings
    from knowzones.formats import Source
    from tests.rest.filled import OBSERVED, STUDY

    files = {"study.toml": STUDY, "choice.lisp": api.STARTER, "data.csv": OBSERVED}
    study = api.import_study(user, [Source(name, text.encode()) for name, text in files.items()])
    api.start_count(study)
    api.start_comparison(study)
    api.start_simulation(api.model_files_of(user).get(), api.Simulation(runs=100))
    log = api.take_release(user, api.release_answers(course, user))
    groups = "student,group\n" + "".join(f"s{n},{'ab'[n % 2]}\n" for n in range(1, 7))
    api.join_attributes(log, Source("groups.csv", groups.encode()))
    api.start_analysis(log, SearchSettings(by=["skill"], strategy="uniform", criterion="bic"))


def reading():
    """Zones, history, scans and results, as the product gives them. Later releases must agree."""
    from knowzones.apps.comparisons import api as research
    from knowzones.apps.courses.api import Membership
    from knowzones.apps.grading.api import history_of
    from knowzones.apps.inference.api import result_of, status_of
    from knowzones.apps.responses.api import Answer
    from knowzones.apps.scans.api import Page
    from knowzones.apps.validation.api import class_study, student_study

    result_of.cache_clear()
    member = Membership.objects.get()
    answer = Answer.objects.get(student__code="S3", question__name="Q1")
    history, study = history_of(answer, member), research.studies_of(member.user).get()
    results = [research.results_of_run(run) for run in research.runs_of(member.user)]
    results += map(research.results_of, research.analyses_of(member.user))
    compared = student_study(member.course, answer.student).findings
    return {
        "zones": status_of(member.course).result.assessment.zones.tolist(),
        "history": [
            [v.author, v.at.isoformat(), sorted(map(list, v.tags.values()))] for v in history
        ],
        "scans": [hashlib.sha256(page.jpeg).hexdigest() for page in Page.objects.order_by("pk")],
        "results": [{name: len(rows) for name, rows in each.tables.items()} for each in results],
        "counted": [
            item.name for item in research.items_of(study, research.reading_of(study))["A"]
        ],
        "checked": class_study(member.course).findings.question_ids,
        "compared": [[each.concept, round(each.inferred, 4)] for each in compared],
    }


def main():
    import django

    os.environ.pop("DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.apps import apps

    from knowzones import __version__
    from knowzones.apps.backups.api import back_up, upgrade

    upgrade(print)
    fill()
    STORED.mkdir(exist_ok=True)
    (path := STORED / f"{__version__}.zip").unlink(missing_ok=True)
    print(f"{back_up(path)} rows in {path}")
    path.with_suffix(".json").write_text(json.dumps(reading()) + "\n")
    empty = [model._meta.label for model in apps.get_models() if not model._base_manager.exists()]
    print("Empty tables:", ", ".join(empty))


if __name__ == "__main__":
    main()

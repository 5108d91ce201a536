"""A course with something of every kind in it, and script and formula text in every name."""

import csv
import io
from types import SimpleNamespace
from uuid import uuid4
from zipfile import ZipFile

import numpy as np
from PIL import Image

from knowzones.apps.comparisons import api as research
from knowzones.apps.courses import api as courses
from knowzones.apps.dashboards.api import share_reports
from knowzones.apps.exams.contents import store_pictures
from knowzones.apps.grading import api as grading
from knowzones.apps.graphs.api import find_concepts
from knowzones.apps.jobs.api import cancel
from knowzones.apps.responses import api as responses
from knowzones.apps.rest.api import Token, create_token
from knowzones.apps.scans import api as scans
from knowzones.apps.validation.api import start_study
from knowzones.engine.tracing.settings import TraceSettings
from knowzones.formats import Source
from tests.comparisons.test_actr_pages import FILES as STUDY_FILES

STUDENTS = 14


def probe(word):
    """A formula in a spreadsheet, and in markup an element with the attribute `onprobe`."""
    return f"=1+{word}\"' onprobe=1 ><i onprobe=1></script></textarea></title><a onprobe=1>"


def file_name(word, suffix="csv"):
    return f"{probe(word).replace('/', '')}.{suffix}"


def table(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def picture(format):
    Image.new("RGB", (120, 160), "white").save(file := io.BytesIO(), format)
    return file.getvalue()


def fill(course, instructor, grader, researcher, run_jobs, mark):
    """Whatever names a student holds `mark`. Returns one object of each kind."""
    courses.rename_course(course, name=probe(f"course{course.pk}x"), term=probe("term"))
    for user in (instructor, grader, researcher):
        user.name = probe(user.email)
        user.save()
    made = SimpleNamespace(course=course)
    _teach(made, instructor, mark)
    _research(made, researcher)
    run_jobs()
    _grade(made, grader)
    run_jobs()
    made.job = start_study(course, instructor, made.student)
    start_study(course, instructor)
    run_jobs()
    made.shared = share_reports([made.student], days=7, by=instructor)[0].split("/")[-2]
    made.share = made.student.share_links.get()
    made.join = courses.invite(course, courses.Role.GRADER, by=instructor, note=probe("note"))
    made.invitation = course.invitations.get()
    made.member = course.memberships.get(user=grader)
    research.take_release(researcher, research.release_answers(course, instructor))
    create_token(researcher, probe("token"))
    made.token = Token.objects.filter(user=researcher).last()
    return made


def _teach(made, instructor, mark):
    course, rng = made.course, np.random.default_rng(0)
    codes = [f"={mark}{n:02}id<i onprobe=1>" for n in range(STUDENTS)]
    questions, concepts = [probe(f"Q{n}") for n in range(4)], [probe(f"C{n}") for n in range(3)]
    tested = [(0, 0), (0, 1), (1, 0), (2, 1), (3, 2)]
    marks = [[code, 2, *rng.choice([0, 4], 3)] for code in codes]

    def roster(name):
        rows = (
            (code, probe(f"{mark}{n:02}{name}"), f"{mark}{n:02}mail@example.edu", probe("section"))
            for n, code in enumerate(codes)
        )
        return table(["student", "name", "email", "section"], *rows)

    exam = course.exams.create(name=probe("exam"), date="2026-03-01")
    files = {
        "marks": table(["student", *questions], *marks),
        "map": table(
            ["question", "concept", "max"], *([questions[q], concepts[c], 4] for q, c in tested)
        ),
        "links": table(["prerequisite", "concept"], concepts[:2], concepts[1:]),
    }
    responses.import_files(course, instructor, {"roster.csv": roster("born")})
    responses.import_files(course, instructor, {file_name(n): d for n, d in files.items()}, exam)
    (made.upload,) = responses.import_files(
        course, instructor, {file_name(f"roster {mark}00mail@example.edu"): roster("name")}
    )
    waiting = Source(file_name("waiting"), files["marks"])
    made.batch = responses.receive(course, instructor, [waiting])
    made.exam, made.student = exam, course.students.get(code=codes[0])
    made.question = exam.questions.get(name=questions[0])
    for text in ("draft", "answer"):
        cells = {
            (student.pk, made.question.pk): responses.Mark(2, probe(f"{text} {student.pk} wrote"))
            for student in course.students.all()
        }
        responses.store_marks(course, cells)
    made.answer = made.student.answers.get(question=made.question)

    made.concept, whole, _ = find_concepts(course, concepts).values()
    course.concepts.update(description=probe("description"))
    made.link = course.links.first()
    made.relation = course.relations.create(concept=made.concept, kind="part", whole=whole)
    heading = course.headings.create(title=probe("chapter"))
    heading.occurrences.create(concept=made.concept, locator=probe("page"))
    store_pictures(course, [picture("PNG")])
    made.image = course.images.get()

    with ZipFile(papers := io.BytesIO(), "w") as archive:
        for name in (f"{mark}00mail@example.edu.jpg", file_name("paper", "jpg")):
            archive.writestr(name, picture("JPEG"))
    made.scan = scans.receive_scan(exam, instructor, papers, file_name("scan", "zip"))


def _grade(made, grader):
    question, answer = made.question, made.answer
    made.scan.refresh_from_db()
    scans.place_questions(made.scan, {question: [1]})
    scans.apply_scan(made.scan)
    made.paper = made.student.papers.get()
    made.page = made.paper.pages.get()
    question.refresh_from_db()
    tags = {skill: grading.Verdict(True, probe("tag")) for skill in grading.skills_tested(question)}
    work = grading.Save(
        question.pk, question.revision, {answer.pk: answer.revision}, tags, comment=probe("comment")
    )
    grading.save(made.course.memberships.get(user=grader), work)
    made.sitting = uuid4()


def _research(made, owner):
    rng = np.random.default_rng(0)
    rows = [(probe(f"s{n % 9}"), probe(f"k{n % 2}"), rng.integers(2)) for n in range(108)]
    log = Source(file_name("log"), table(["student", "skill", "correct"], *rows))
    made.data_set = research.add_data_set(owner, log)
    groups = table(["student", probe("group")], *((probe(f"s{n}"), n % 2) for n in range(9)))
    made.table = research.join_attributes(made.data_set, Source(file_name("groups"), groups))
    made.analysis = research.start_analysis(made.data_set, TraceSettings())
    files = [Source(name, text.encode()) for name, text in STUDY_FILES.items()]
    made.study = research.import_study(owner, files)
    research.revise_study(made.study, {"title": probe("study")})
    made.comparison = research.start_comparison(made.study)
    cancel(made.comparison.job)  # It would take longer than all the rest.
    text = f"; {probe('model')}\n{STUDY_FILES['choice.lisp']}"
    made.model = research.add_model_file(owner, Source(file_name("model", "lisp"), text.encode()))
    made.run = research.start_simulation(made.model, research.Simulation(runs=50))

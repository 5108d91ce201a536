"""A small course in which every address of the API names something."""

import io
import re
from uuid import uuid4

from PIL import Image

from knowzones.apps.comparisons import api as comparisons
from knowzones.apps.courses import api as courses
from knowzones.apps.dashboards import api as dashboards
from knowzones.apps.exams import api as exams
from knowzones.apps.grading import api as grading
from knowzones.apps.graphs import api as graphs
from knowzones.apps.jobs import api as jobs
from knowzones.apps.responses import api as responses
from knowzones.apps.rest.resources import FAMILIES
from knowzones.apps.scans import api as scans
from knowzones.apps.validation import api as validation
from knowzones.engine.tracing.settings import TraceSettings
from knowzones.formats import Source

OPERATIONS = [operation for family in FAMILIES for operation in family.operations]
STUDENTS = range(12)
FILES = {
    "quiz.csv": "student,name,Q1,Q2,Q3\n"
    + "".join(f"S{n:04},Pupil {n},{n % 2},{n % 3},{n % 4 // 2}\n" for n in STUDENTS),
    "map.csv": "question,concept,max\nQ1,Loops,1\nQ2,Sorting,2\nQ2,Loops,2\nQ3,Arrays,1\n",
    "links.csv": "prerequisite,concept\nArrays,Sorting\nLoops,Sorting\n",
}
LOG = "student,skill,correct,age\n" + "".join(
    f"s{n},{skill},{int(turn > n % 4)},{n}\n"
    for n in STUDENTS
    for skill in "ab"
    for turn in range(5)
)
STUDY = """
data = "data.csv"
starts = 1
runs = 200
final_runs = 500
recovery = 0
[conditions.plain]
[models.A]
file = "choice.lisp"
vary = { ":egs" = [0.1, 1] }
[models.B]
variant_of = "A"
"""
OBSERVED = "condition,outcome,count\nplain,tea,30\nplain,coffee,10\n"


def address(operation, ids):
    def value(found):
        return str(ids.get(operation.act.__name__, {}).get(found[1]) or ids[found[1]])

    return re.sub(r"<\w+:(\w+)>", value, operation.path)


def picture(format):
    Image.new("RGB", (200, 260), "white").save(file := io.BytesIO(), format)
    return file.getvalue()


def fill(course, instructor, grader, run_jobs):
    files = {name: text.encode() for name, text in FILES.items()}
    upload = responses.import_files(course, instructor, files)[-1]
    batch = responses.receive(course, instructor, [Source("b.csv", b"student,A\nS0001,1\n")])
    graphs.type_lines(course, instructor, "Merge sort: needs Sorting")
    graphs.relate_concepts(
        course, [graphs.Statement("Merge sort", graphs.Relation.Kind.CLASS_OF, "Sorting")]
    )
    courses.invite(course, courses.Role.GRADER, by=instructor)
    exam, student = course.exams.get(), course.students.get(code="S0001")
    exams.write_question(exam, exams.Typed("Q4", "Draw it.", picture=picture("PNG")))
    question = exam.questions.get(name="Q2")

    scan = scans.receive_scan(exam, instructor, io.BytesIO(picture("PDF")), "pile.pdf", 1)
    loose = scans.receive_scan(exam, instructor, io.BytesIO(picture("PDF")), "late.pdf", 1)
    run_jobs()
    scan.refresh_from_db()
    paper = scan.papers.get()
    scans.match_paper(paper, student)
    scans.place_questions(scan, {question: [1]})
    scans.apply_scan(scan)

    answer = question.answers.get(student=student)
    for user, shown, kind in ((grader, True, "first"), (instructor, False, "second")):
        tags = dict.fromkeys(grading.skills_tested(question), grading.Verdict(shown))
        work = grading.Save(
            question.pk,
            question.revision,
            {answer.pk: answer.revision},
            tags,
            kind=grading.Grade.Kind(kind),
        )
        grading.save(user.memberships.get(course=course), work)

    comparisons.release_answers(course, instructor)
    data_set = comparisons.add_data_set(instructor, Source("log.csv", LOG.encode()))
    schools = "student,school\n" + "".join(f"s{n},school {n % 2}\n" for n in STUDENTS)
    table = comparisons.join_attributes(data_set, Source("schools.csv", schools.encode()))
    analysis = comparisons.start_analysis(data_set, TraceSettings())
    run_jobs()
    actr = _actr(instructor)
    validation.start_study(course, instructor)
    run_jobs()

    dashboards.share_reports([student], days=7, by=instructor)
    page = paper.pages.get()
    rows = actr | {
        "course_id": course,
        "member_id": grader.memberships.get(),
        "invitation_id": course.invitations.get(),
        "student_id": student,
        "concept_id": course.concepts.get(name="Sorting"),
        "link_id": course.links.first(),
        "relation_id": course.relations.get(),
        "share_id": student.share_links.get(),
        "exam_id": exam,
        "question_id": question,
        "upload_id": upload,
        "scan_id": scan,
        "paper_id": paper,
        "page_id": page,
        "page": page,
        "answer_id": answer,
        "data_set_id": data_set,
        "table": table,
        "analysis_id": analysis,
        "job_id": course.jobs.first(),
    }
    return {name: row.pk for name, row in rows.items()} | {
        "batch": str(batch),
        "sitting": str(uuid4()),
        "digest": course.images.get().digest,
        "discard_upload": {"upload_id": responses.waiting(course, batch).get().pk},
        "place_questions": {"scan_id": loose.pk},
        "match_paper": {"paper_id": loose.papers.get().pk},
        "list_run_table": {"name": "outcomes"},
        "export_run_result": {"name": "outcomes.csv"},
        "export_study_file": {"name": "data.csv"},
        "restore_study": {"run_id": actr["comparison"].pk},
        "list_class_table": {"name": "reteach"},
        "export_class_table": {"name": "reteach"},
        "list_skill_table": {"name": "students"},
        "list_table": {"name": "parameters"},
        "export_result": {"name": "report.html"},
        "list_findings": {"name": "matching"},
    }


def _actr(user):
    files = {"study.toml": STUDY, "choice.lisp": comparisons.STARTER, "data.csv": OBSERVED}
    study = comparisons.import_study(user, [Source(n, text.encode()) for n, text in files.items()])
    comparisons.start_count(study)
    comparison = comparisons.start_comparison(study)
    jobs.cancel(comparison.job)  # It would take longer than all the rest.
    model = comparisons.model_files_of(user).get()
    run = comparisons.start_simulation(model, comparisons.Simulation(runs=100))
    return {"study_id": study, "model_id": model, "run_id": run, "comparison": comparison}

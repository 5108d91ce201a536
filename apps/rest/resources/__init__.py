"""One module for each family of resources, in the order in which the reference lists them."""

from . import (
    analyses,
    answers,
    courses,
    data_sets,
    exams,
    grading,
    graphs,
    jobs,
    members,
    questions,
    releases,
    scans,
    students,
    uploads,
    validation,
    zones,
)

FAMILIES = [
    module.routes
    for module in (
        *(courses, members, students, graphs, exams, questions, uploads, scans, answers, grading),
        *(zones, validation, releases, data_sets, analyses, jobs),
    )
]

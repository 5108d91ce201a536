"""One module for each family of resources, in the order in which the reference lists them."""

from . import (
    actr_models,
    analyses,
    answers,
    courses,
    dashboards,
    data_sets,
    exams,
    grading,
    graphs,
    jobs,
    members,
    privacy,
    questions,
    releases,
    runs,
    scans,
    students,
    studies,
    study_parts,
    uploads,
    validation,
    zones,
)

FAMILIES = [
    module.routes
    for module in (
        *(courses, members, students, graphs, exams, questions, uploads, scans, answers, grading),
        *(zones, dashboards, validation, releases, data_sets, analyses),
        *(actr_models, studies, study_parts, runs, jobs, privacy),
    )
]

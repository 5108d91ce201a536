"""What the validation app offers."""

from .asking import Asks, Rates, rates_of, students_to_ask, what_to_ask
from .drafting import Design, design, make_draft
from .findings import ClassFindings
from .studies import JOB, Standing, class_study, start_study, student_study

__all__ = [
    "JOB",
    "Asks",
    "ClassFindings",
    "Design",
    "Rates",
    "Standing",
    "class_study",
    "design",
    "make_draft",
    "rates_of",
    "start_study",
    "student_study",
    "students_to_ask",
    "what_to_ask",
]

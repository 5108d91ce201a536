"""What the exams app offers."""

from .contents import Typed, contents_of, store_pictures, write_question
from .exams import create_exam, delete_exam, exams_of, find_exam, update_exam
from .mapping import edit_skills, set_skills, skills_of, suggest_skills
from .models import Exam, Question, QuestionSkill
from .questions import (
    QuestionChanges,
    delete_question,
    find_questions,
    maximum_changing,
    move_question,
    questions_named,
    update_questions,
)
from .images import serve_image
from .contents import LONGEST_TEXT

__all__ = [
    "LONGEST_TEXT",
    "serve_image",
    "Exam",
    "Question",
    "QuestionChanges",
    "QuestionSkill",
    "Typed",
    "contents_of",
    "create_exam",
    "delete_exam",
    "delete_question",
    "edit_skills",
    "exams_of",
    "find_exam",
    "find_questions",
    "maximum_changing",
    "move_question",
    "questions_named",
    "set_skills",
    "skills_of",
    "store_pictures",
    "suggest_skills",
    "update_exam",
    "update_questions",
    "write_question",
]

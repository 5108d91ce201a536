"""What the exams app offers."""

from .contents import LONGEST_TEXT, Typed, add_picture, contents_of, store_pictures, write_question
from .exams import create_exam, delete_exam, exams_of, find_exam, update_exam
from .images import serve_image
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

__all__ = [
    "LONGEST_TEXT",
    "Exam",
    "Question",
    "QuestionChanges",
    "QuestionSkill",
    "Typed",
    "add_picture",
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
    "serve_image",
    "set_skills",
    "skills_of",
    "store_pictures",
    "suggest_skills",
    "update_exam",
    "update_questions",
    "write_question",
]

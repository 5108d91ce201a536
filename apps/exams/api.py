"""What the exams app offers."""

from .models import Exam, Question, QuestionSkill

__all__ = ["Exam", "Question", "QuestionSkill"]

"""What the grading app offers."""

from ..responses.api import Verdict
from .agreement import Agreement, Difference, agreement_in, differences_in
from .dealing import Card, Deal, Pile, deal, release
from .failures import (
    AnswerChanged,
    AnswerGone,
    BadComment,
    BadPoints,
    NoSecondOpinion,
    NotYours,
    SaveFailed,
    UnknownSkill,
)
from .history import Version, history_of
from .keys import has_key, mark_from_key
from .models import Claim, Grade, Plan
from .plans import assign, change_plan, plan_of, questions_for, regrade, scanned_page, void
from .progress import progress_by_grader, progress_by_question
from .saving import Save, Saved, save
from .skills import SkillId, skills_tested
from .plans import set_plan
from .plans import mark_from_keys
from .dealing import MOST_CARDS
from .history import versions_of

__all__ = [
    "versions_of",
    "MOST_CARDS",
    "mark_from_keys",
    "set_plan",
    "Agreement",
    "AnswerChanged",
    "AnswerGone",
    "BadComment",
    "BadPoints",
    "Card",
    "Claim",
    "Deal",
    "Difference",
    "Grade",
    "NoSecondOpinion",
    "NotYours",
    "Pile",
    "Plan",
    "Save",
    "SaveFailed",
    "Saved",
    "SkillId",
    "UnknownSkill",
    "Verdict",
    "Version",
    "agreement_in",
    "assign",
    "change_plan",
    "deal",
    "differences_in",
    "has_key",
    "history_of",
    "mark_from_key",
    "plan_of",
    "progress_by_grader",
    "progress_by_question",
    "questions_for",
    "regrade",
    "release",
    "save",
    "scanned_page",
    "skills_tested",
    "void",
]

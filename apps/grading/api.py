"""What the grading app offers."""

from ..responses.api import Verdict
from .agreement import Agreement, Difference, agreement_in, differences_in
from .dealing import MOST_CARDS, Card, Deal, Pile, deal, next_question, release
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
from .history import Version, history_of, versions_of
from .keys import has_key, mark_from_key
from .models import Claim, Grade, Plan
from .plans import (
    assign,
    change_plan,
    mark_from_keys,
    plan_of,
    questions_for,
    regrade,
    scanned_page,
    set_plan,
    void,
)
from .progress import progress_by_grader, progress_by_question
from .saving import Save, Saved, save
from .skills import SkillId, skills_tested

__all__ = [
    "MOST_CARDS",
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
    "mark_from_keys",
    "next_question",
    "plan_of",
    "progress_by_grader",
    "progress_by_question",
    "questions_for",
    "regrade",
    "release",
    "save",
    "scanned_page",
    "set_plan",
    "skills_tested",
    "versions_of",
    "void",
]

"""The layouts of practice logs, and which column plays each role in them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from knowzones.formats.layouts.layout import HEADERS, header_key

ROLES = {
    "student": "Student",
    "skill": "Skill",
    "correct": "Correct",
    "time": "Time or order",
    "help": "Help",
    "latency": "Latency",
    "length": "Length",
    "step": "Answer ID",
}
REQUIRED = ("student", "skill", "correct")
SKILL_MODEL = re.compile(r"KC\s*\((.*)\)", re.IGNORECASE)

# For each role, patterns for a `header_key` in order of preference, with spaces between them.
PLAIN = {
    "student": "student (student|user|learner|anonstudent)s?(id|name|number|no)? login|sid",
    "skill": f"skill (skill|kc|knowledgecomponent)s?(name)? (skill|kc)id {HEADERS['concept']}",
    "correct": "correct iscorrect|correctness",
    "time": "time timestamp|datetime date",
    "help": "help helped|hints?",
    "latency": "latency latency(s|secs?|seconds|ms)",
    "length": "length",
}
STEPS = {
    "student": "anonstudentid",
    "time": "firsttransactiontime stepstarttime",
    "help": "hints",
    "latency": "stepdurationsec",
}


@dataclass(frozen=True)
class LogLayout:
    name: str
    title: str
    signature: str  # The header keys that tell it from the others.
    headers: Mapping[str, str]

    def positions(self, header: Sequence[str]) -> dict[str, int]:
        keys = list(map(header_key, header))
        found: dict[str, int] = {}
        for role in ROLES:
            for pattern in f"{self.headers.get(role, '')} {PLAIN.get(role, '')}".split():
                for position, key in enumerate(keys):
                    if re.fullmatch(pattern, key):
                        found.setdefault(role, position)
        return found


ASSISTMENTS = LogLayout(
    "log-assistments",
    "ASSISTments log",
    "orderid userid correct",
    {
        "student": "userid",
        "skill": "skillname",
        "time": "orderid",
        "step": "orderid",
        "help": "hintcount",
        "latency": "msfirstresponse",
    },
)
TRANSACTIONS = LogLayout(
    "log-datashop-transactions",
    "DataShop transactions",
    "anonstudentid attemptatstep outcome",
    {"student": "anonstudentid", "correct": "outcome", "latency": "durationsec"},
)
BNT_SM = LogLayout(
    "log-bnt-sm", "BNT-SM evidence", "user skill knowledge", {"correct": "asraccept"}
)
LAYOUTS = (
    ASSISTMENTS,
    TRANSACTIONS,
    LogLayout(
        "log-kdd-cup",
        "KDD Cup steps",
        "anonstudentid correctfirstattempt",
        STEPS | {"correct": "correctfirstattempt"},
    ),
    LogLayout(
        "log-datashop-steps",
        "DataShop steps",
        "anonstudentid firstattempt",
        STEPS | {"correct": "firstattempt"},
    ),
    BNT_SM,
    LogLayout("log", "Practice log", "", {}),
)


def layout_of(header: Sequence[str]) -> LogLayout:
    keys = set(map(header_key, header))
    return next(layout for layout in LAYOUTS if keys.issuperset(layout.signature.split()))


def skill_models(header: Sequence[str]) -> dict[str, list[int]]:
    """The columns of each DataShop skill model. Transactions repeat one for a second skill."""
    models: dict[str, list[int]] = {}
    for position, text in enumerate(header):
        # pandas numbers a repeated header, as in "KC (Default).1".
        if named := SKILL_MODEL.fullmatch(re.sub(r"\.\d+$", "", text)):
            models.setdefault(named[1], []).append(position)
    return models

"""What a layout is, and the roles and headers that the plain tables share."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

from knowzones.formats.fields import Fields
from knowzones.formats.reading import IGNORE, Reading

ROLES = {
    "student": "Student ID",
    "email": "E-mail address",
    "login": "Login",
    "canvas": "Canvas ID",
    "zipgrade": "ZipGrade ID",
    "name": "Student's name",
    "section": "Section",
    "points": "Marks for the question in the header",
    "question": "Question",
    "score": "Score",
    "max": "Maximum",
    "exam": "Exam",
    "date": "Date",
    "prerequisite": "Prerequisite",
    "concept": "Concept",
    "ticks": "1 or 0 for the concept in the header",
    "level": "Bloom level",
    "pass": "Share needed to pass",
    "format": "Format (choice, unclear)",
    "purpose": "Purpose (open, direct)",
    "shown": "Shown (yes, no)",
    "grader": "Grader",
    "mark": "Mark",
    "manual": "Mark given by hand",
    "outof": "Question's maximum",
    "answer": "Answer",
    "chosen": "Whether the option was chosen",
    "wording": "Question's text",
    "item": "Question's number",
    "key": "Right answer",
    "status": "Status",
    "attempt": "Attempt",
    "time": "Time of the attempt",
    "timing": "End or length of the attempt",
    "version": "Exam version",
    "total": "Total",
    "rubric": "Rubric item",
    "adjustment": "Adjustment",
    "comment": "Grader's comment",
    "labels": "Question's tags",
    IGNORE: "Ignore",
}
REPEATABLE = {"name", "points", "ticks", IGNORE}
REPEATABLE |= {"mark", "manual", "outof", "answer", "wording", "item", "key", "status"}
REPEATABLE |= {"total", "rubric", "timing"}
# The roles that identify a student, most telling first, and the scheme of each.
SCHEMES = {
    "student": "id",
    "email": "email",
    "login": "login",
    "canvas": "canvas",
    "zipgrade": "zipgrade",
}

# Matched against a header in lower case, with nothing but its letters and digits.
HEADERS = {
    "student": "students?(id|number|no)?|id(number)?|sid|sis(user)?id|learner(id)?|candidate(id)?",
    "login": "user(id|name)|(sis)?login(id)?|netid",
    "canvas": "canvas(user)?id",
    "zipgrade": "zipgradeid",
    "email": "(student)?email(address)?",
    "name": "(student|full|first|last|given|family|sur)?name",
    "section": "(registration)?sections?(names?)?|group|class",
    "question": "(question|item)s?(id|name|number|no)?",
    "score": "scores?|points|marks?",
    "max": "max(imum)?(points|score|marks?)?|outof|pointspossible|possiblepoints",
    "exam": "exam(name)?|quiz|assessment",
    "date": "(exam)?date",
    "prerequisite": "prerequisites?|prereqs?",
    "concept": "(concept|skill)s?(name)?",
    "level": "(blooms?)?level|bloom",
    "pass": "pass(share)?",
    "format": "format",
    "purpose": "purpose",
    "shown": "shown",
    "grader": "grader|marker",
    IGNORE: r"|unnamed\d+|(grand|sub)?total(s|score|points|marks?|\d+)?|comments?|notes?|remarks?",
}


@lru_cache(maxsize=4096)
def role_of(header: str) -> str:
    """The role that a header names, or "" if it names none."""
    key = header_key(header)
    return next((role for role, names in HEADERS.items() if re.fullmatch(names, key)), "")


def header_key(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold())


Signature = Callable[[Sequence[str], Sequence[Sequence[str]]], bool]


@dataclass(frozen=True)
class Layout:
    """One arrangement of a table. A new one needs only this, and a place in `LAYOUTS`."""

    name: str
    kind: str
    title: str
    required: tuple[str, ...]
    optional: tuple[str, ...]
    read: Callable[[Fields], Reading]
    # For headers that do not simply name roles. A role of another layout rules this one out.
    guess: Callable[[Sequence[str]], list[str]] | None = None
    # Given a header and the first rows under it. Unless it holds, the layout is not tried.
    signature: Signature | None = None
    # Whether it is one program's export, which no looser layout may then claim.
    preset: bool = False

    @property
    def roles(self) -> set[str]:
        return {*self.required, *self.optional, IGNORE}

    def roles_for(self, header: Sequence[str]) -> list[str]:
        return self.guess(header) if self.guess else named_roles(header, self.roles)

    def missing(self, roles: Sequence[str]) -> list[str]:
        present = set(roles) | ({"student"} if {*SCHEMES, "name"} & set(roles) else set())
        return [role for role in self.required if role not in present]

    def fits(self, roles: Sequence[str]) -> bool:
        return self.roles.issuperset(roles) and not self.missing(roles)


def named_roles(header: Sequence[str], roles: Collection[str], rest: str = IGNORE) -> list[str]:
    """For each header the role it names, if that is one of `roles`; otherwise `rest`."""
    return [role if (role := role_of(text)) in {*roles, IGNORE} else rest for text in header]

"""From a file or a DataFrame to a `Log`, and an account of what was left out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowzones.engine.tracing.log import UNOBSERVED, Coded, Log
from knowzones.formats.layouts.layout import header_key
from knowzones.formats.logs import exports
from knowzones.formats.logs.answers import parse_bnt_sm, parse_correct, parse_help
from knowzones.formats.logs.columns import (
    Column,
    Digests,
    Labels,
    Numbers,
    Parsed,
    gather,
    taken,
    where,
)
from knowzones.formats.logs.layouts import ASSISTMENTS, BNT_SM, ROLES, TRANSACTIONS
from knowzones.formats.logs.options import LogOptions
from knowzones.formats.logs.splitting import SplitColumns
from knowzones.formats.logs.steps import arrange, first_copies, skills_in
from knowzones.formats.logs.tables import Given, LogTable, open_log
from knowzones.formats.logs.times import DAY, Times
from knowzones.formats.source import Source
from knowzones.formats.table import quoted
from knowzones.phrases import counted, listed

MILLISECONDS = re.compile(r"^ms[^a-z]|[^a-z](ms|milliseconds)\W*$|^latencyms$", re.IGNORECASE)
# The columns beyond the roles that an export's own rules read.
ALSO_READ = {
    TRANSACTIONS.name: ("Attempt At Step", "Outcome", "Problem Name", "Step Name"),
    ASSISTMENTS.name: ("skill_id",),
}


@dataclass(frozen=True, eq=False)
class LogReading:
    log: Log
    format: str
    title: str
    roles: Mapping[str, str]  # The header of each role's column.
    rows_read: int  # Not counting empty rows.
    left_out: Mapping[str, int]  # How many rows, by reason.
    notices: Sequence[str]  # Sentences for the user, with those on `left_out`.
    options: LogOptions  # Reads another log the same way: the same skill model, and the same bins.

    @property
    def counts(self) -> dict[str, int]:
        return {
            "rows": self.rows_read - sum(self.left_out.values()),
            "students": len(self.log.student.labels),
            "skills": len(self.log.skill.labels),
        }


def read_log(
    given: Given | LogTable,
    options: LogOptions | None = None,
    attributes: Given | Sequence[Given] = (),
    name: str = "log",
    *,
    answered: bool = True,
) -> LogReading:
    """Read a log, with any tables of attributes joined to it. Messages call a DataFrame `name`.

    A log that is only to be predicted need not be `answered`: it may have no column `correct`.
    """
    table = given if isinstance(given, LogTable) else open_log(given, options, name)
    if missing := [role for role in table.missing if answered or role != "correct"]:
        cause = f"there is no column for {' or '.join(map(quoted, missing))}"
        remedy = f"Say which column is {quoted(missing[0])}"
        raise table.error(f"{cause}. {table.header_in_words}. {remedy}")
    several = (
        [attributes]
        if isinstance(attributes, str | PathLike | pd.DataFrame | Source)
        else attributes
    )
    splits = SplitColumns(table, [open_log(other, name="attributes") for other in several])
    return _Reader(table, splits).read()


class _Reader:
    def __init__(self, table: LogTable, splits: SplitColumns) -> None:
        self.table, self.splits = table, splits
        self.notices = list(table.notices)
        self.left_out: dict[str, int] = {}
        roles = table.roles
        self.skill_positions = table.skill_models.get(table.skill_model, [roles["skill"]])
        found = {name: table.find(name) for name in ALSO_READ.get(table.layout.name, ())}
        self.also = {name: position for name, position in found.items() if position is not None}
        as_text = {roles["student"], *self.skill_positions, *self.also.values()}
        self.labels = {at: Labels(table, at) for at in as_text.union(splits.positions.values())}
        self.time = Times(table, roles["time"]) if "time" in roles else None
        self.typed = {
            role: self._column(role, position)
            for role, position in roles.items()
            if role not in ("student", "skill", "time")
        }
        columns = [*self.labels.values(), *self.typed.values(), *filter(None, [self.time])]
        self.kept = np.ones(gather(table, columns), bool)

    def _column(self, role: str, position: int) -> Column:
        if role in ("correct", "help"):
            parse = parse_correct if role == "correct" else parse_help
            return Parsed(self.table, position, parse_bnt_sm if self._is_bnt_sm else parse)
        return (Digests if role == "step" else Numbers)(self.table, position)

    @property
    def _is_bnt_sm(self) -> bool:
        return self.table.layout is BNT_SM

    def read(self) -> LogReading:
        table = self.table
        values = {role: column.values() for role, column in self.typed.items()}
        values.setdefault("correct", np.full(len(self.kept), UNOBSERVED, np.int8))
        student, skill = self.labels[table.roles["student"]].coded(), self._skill()
        self._leave_out(where(student, "".__eq__), "no student")
        if table.layout is TRANSACTIONS:
            hinted = self._keep_first_attempts(student)
            if "help" not in table.options.columns:
                values.setdefault("help", hinted)
        self._leave_out(where(skill, lambda cell: not skills_in(cell)), "no skill")
        if not self.kept.any():
            raise table.error(f"every row was left out: {', '.join(self.left_out)}")

        time, dated = self._time(student)
        copies = self._copies(student, values)
        steps = arrange(self.kept, student, skill, time, copies)
        if steps.repeats:
            self.left_out["a repeat of an earlier row's answer and skill"] = steps.repeats
        rows = steps.rows
        student = taken(student, rows)
        skill = steps.skill if isinstance(rows, slice) else taken(steps.skill, np.arange(len(rows)))
        positions = self.splits.positions
        own = {name: taken(self.labels[at].coded(), rows) for name, at in positions.items()}
        log = Log(
            student=student,
            skill=skill,
            correct=values["correct"][rows],
            day=np.floor(time[rows] / DAY).astype(np.int32) if time is not None and dated else None,
            help=values["help"][rows] > 0 if "help" in values else None,
            latency=self._latency(values["latency"][rows]) if "latency" in values else None,
            length=values["length"][rows] if "length" in values else None,
            columns=self.splits.columns(own, student, skill),
            step=steps.step,
            step_of_source_row=steps.step_of_source_row,
            name=table.file,
        )
        return self._reading(log)

    def _leave_out(self, rows: NDArray[np.bool_], reason: str) -> None:
        if count := int(np.count_nonzero(rows & self.kept)):
            self.left_out[reason] = int(count)
            self.kept &= ~rows

    def _skill(self) -> Coded:
        skill = exports.joined_skills([self.labels[at].coded() for at in self.skill_positions])
        by_name = header_key(self.table.header[self.skill_positions[0]]) == "skillname"
        if by_name and "skill_id" in self.also:
            return exports.named_or_numbered(skill, self.labels[self.also["skill_id"]].coded())
        return skill

    def _keep_first_attempts(self, student: Coded) -> NDArray[np.bool_]:
        attempt, outcome, *step = (self.labels[at].coded() for at in self.also.values())
        first = where(attempt, "1".__eq__)
        self._leave_out(~first, "not the first attempt at a step")
        return exports.hinted_steps(first, outcome, [student, *step])

    def _time(self, student: Coded) -> tuple[NDArray[np.float64] | None, bool]:
        if self.time is None:
            return None, False
        time, dated = self.time.seconds()
        header = quoted(self.table.header[self.time.position])
        blank = np.isnan(time)
        if blank.all():
            self.notices.append(f"The column {header} is empty, so rows stay in file order.")
            return None, False
        if count := int(np.count_nonzero(blank & self.kept)):
            self.notices.append(
                f"{header} is blank in {counted(count, 'row')}. "
                "Each stays beside that student's row before it in the file."
            )
        if blank.any():
            forward = pd.Series(time).groupby(student.codes).ffill()
            filled = forward.groupby(student.codes).bfill().fillna(np.nanmin(time))
            time = np.asarray(filled, np.float64)
        dated &= self.table.roles.get("step") != self.time.position
        if not dated:
            self.notices.append(f"{header} gives the order of the rows, but not their days.")
        return time, dated

    def _copies(self, student: Coded, values: Mapping[str, NDArray[Any]]) -> NDArray[Any] | None:
        if "step" not in values:
            return None
        first = first_copies(student, values["step"])
        differing = np.flatnonzero(values["correct"] != values["correct"][first])
        if len(differing):
            header = quoted(self.table.header[self.table.roles["step"]])
            who = quoted(student.labels[student.codes[differing[0]]])
            raise self.table.error(
                f"rows of student {who} have the same {header} and differ in whether they are "
                "correct, so that column does not identify an answer. Read the log with no “step”"
            )
        return first

    def _latency(self, latency: NDArray[np.float64]) -> NDArray[np.float64]:
        if MILLISECONDS.search(self.table.header[self.table.roles["latency"]]):
            latency = latency / 1000
        if count := int(np.count_nonzero(latency < 0)):
            self.notices.append(
                f"The latency is negative in {counted(count, 'row')}, and is not used there."
            )
            latency = np.where(latency < 0, np.nan, latency)
        return latency

    def _reading(self, log: Log) -> LogReading:
        table, notices = self.table, self.notices
        notices += [
            f"Left out {counted(n, 'row')}: {reason}." for reason, n in self.left_out.items()
        ]
        if others := [name for name in table.skill_models if name != table.skill_model]:
            model = quoted(table.skill_model or table.header[table.roles["skill"]])
            notices.append(f"Skills come from {model}. Other skill models: {listed(others)}.")
        if self._is_bnt_sm:
            header = quoted(table.header[table.roles["correct"]])
            notices.append(f"Answers come from {header}, in which 1 is wrong and 2 is right.")
        spellings: dict[str, str] = {}
        for name in log.skill.labels:
            if (other := spellings.setdefault(name.casefold(), name)) != name:
                both = f"{quoted(other)} and {quoted(name)}"
                notices.append(f"Skills that differ only in case, as {both} do, are kept apart.")
                break
        if log.step is not None:
            several = np.count_nonzero(np.bincount(log.step) > 1)
            notices.append(f"Answers with several skills, each counted for all: {several:,}.")
        if count := int(np.count_nonzero(log.correct == UNOBSERVED)):
            notices.append(
                f"Kept as practice that was not observed: {counted(count, 'row')} with no answer."
            )
        bins = {**self.splits.bins, **self.splits.cuts}
        model = "" if "skill" in table.options.columns else table.skill_model
        return LogReading(
            log=log,
            format=table.layout.name,
            title=table.layout.title,
            roles={role: table.header[table.roles[role]] for role in ROLES if role in table.roles},
            rows_read=len(self.kept),
            left_out=self.left_out,
            notices=(*notices, *self.splits.notices),
            options=replace(table.options, bins=bins, skill_model=model),
        )

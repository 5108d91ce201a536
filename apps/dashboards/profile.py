"""One student: their skills by zone, and the story of the one that is open."""

from functools import cached_property
from typing import NamedTuple

from knowzones.engine.zones.claims import READING_ORDER, uncertain
from knowzones.engine.zones.reasons import Piece, Reason, explain
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, Skill, Zone

from .classroom import Classroom
from .figures import LABELS, Label, address_of, percents
from .sheet import STEPS


class Standing(NamedTuple):
    """Where the student stands on one skill."""

    skill: Skill
    level_name: str  # Empty in a course whose skills are all at one level.
    zone: Zone
    label: Label
    percent: int | None  # None with no evidence, where the probability is only the prior.
    uncertain: bool
    address: str
    open: bool

    @property
    def words(self) -> str:
        figure = f", {self.percent}%" if self.percent else ""
        return f"{self.skill}: {self.label.words}{figure}{', uncertain' * self.uncertain}"


class Group(NamedTuple):
    label: Label
    standings: list[Standing]
    mean: int | None


class Answer(NamedTuple):
    piece: Piece
    exam: str


class Story(NamedTuple):
    standing: Standing
    reason: Reason
    chapter: str
    answers: list[Answer]
    chain: list[tuple[Standing, Standing]]  # A skill, and one that it requires.
    requires: list[Standing]
    required_by: list[Standing]


class Profile:
    def __init__(self, room: Classroom, row: int, opened: Skill | None) -> None:
        self.room, self.assessment, self.row = room, room.assessment, row
        self.graph, self.class_counts = room.graph, room.result.overview.zone_counts
        zones, probabilities = self.assessment.zones[row], self.assessment.probabilities[row]
        doubtful, figures = uncertain(zones, probabilities), percents(probabilities)
        several_levels = len({skill.level for skill in self.graph.skills}) > 1
        self.standings: dict[Skill, Standing] = {}
        for n in room.taught:
            skill, zone = self.graph.skills[n], Zone(zones[n])
            self.standings[skill] = Standing(
                skill=skill,
                level_name=LEVEL_NAMES[skill.level] if several_levels else "",
                zone=zone,
                label=LABELS[zone],
                percent=None if zone == Zone.NONE else int(figures[n]),
                uncertain=bool(doubtful[n]),
                address=address_of(skill),
                open=skill == opened,
            )
        self.opened = self.standings.get(opened) if opened else None

    @cached_property
    def groups(self) -> list[Group]:
        """Every zone that the class has, so that each keeps its place from student to student."""
        means = self.assessment.mean_probabilities(self.row)
        return [
            Group(
                LABELS[zone],
                [standing for standing in self.standings.values() if standing.zone == zone],
                int(percents(means[zone])) if zone in means and zone != Zone.NONE else None,
            )
            for zone in READING_ORDER
            if self.class_counts[zone]
        ]

    @cached_property
    def steps(self) -> list[Standing]:
        order = self.room.result.study_order(self.row)
        return [self.standings[self.graph.skills[n]] for n in order[:STEPS]]

    @cached_property
    def story(self) -> Story | None:
        if not self.opened:
            return None
        position, exams = self.graph.index[self.opened.skill], self.assessment.evidence.exams
        reason = explain(self.assessment, self.row)[position]
        return Story(
            self.opened,
            reason,
            self.room.chapters.get(self.opened.skill.concept, ""),
            [Answer(piece, exams[piece.question.exam]) for piece in reason.pieces],
            [(self.standings[step.skill], self.standings[step.required]) for step in reason.chain],
            [self.standings[self.graph.skills[n]] for n in self.graph.requires[position]],
            [self.standings[self.graph.skills[n]] for n in self.graph.required_by[position]],
        )

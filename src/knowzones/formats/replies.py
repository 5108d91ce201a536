"""What a caller with no preview says in advance about how to read their files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from knowzones.errors import InputError
from knowzones.formats.reading import Decision, Reading
from knowzones.formats.source import ReadOptions, Source
from knowzones.formats.table import quoted
from knowzones.phrases import listed

ByFile = str | Mapping[str, str]  # For the marks, or by each file's name.


@dataclass(frozen=True)
class Replies:
    # By `Decision.key`, for every file that asks; or by "FILE/KEY", for one.
    answers: Mapping[str, object] = field(default_factory=dict)
    sheet: ByFile = ""
    encoding: ByFile = ""

    def options(self, source: Source, kind: str) -> ReadOptions:
        def chosen(given: ByFile) -> str:
            if isinstance(given, str):
                return given if kind == "marks" else ""
            return given.get(source.name) or (given.get("", "") if kind == "marks" else "")

        answers = self.answers_for(source.name)
        return ReadOptions(
            kind=kind, sheet=chosen(self.sheet), encoding=chosen(self.encoding), answers=answers
        )

    def answers_for(self, file: str) -> dict[str, str]:
        answers, own = {key: str(value) for key, value in self.answers.items()}, f"{file}/"
        return answers | {k.removeprefix(own): v for k, v in answers.items() if k.startswith(own)}

    def check_choices(self, reading: Reading) -> None:
        """Refuse a reply that would otherwise be passed over for the default."""
        for decision in reading.decisions:
            for key in (decision.key, f"{reading.file}/{decision.key}"):
                reply = str(self.answers.get(key, "")).strip()
                if reply and decision.choices and reply not in decision.choices:
                    allowed = " or ".join(decision.choices)
                    raise InputError(f"the answer to {key} must be {allowed}, not {quoted(reply)}")

    def unused(self, readings: Sequence[Reading]) -> list[str]:
        """A notice of the replies that no file took up, which are likely misspelt."""
        used = {"", *(reading.file for reading in readings)}
        used |= {k for r in readings for d in r.decisions for k in (d.key, f"{r.file}/{d.key}")}
        files = (
            name for by in (self.sheet, self.encoding) if not isinstance(by, str) for name in by
        )
        idle = [quoted(key) for key in (*self.answers, *files) if key not in used]
        return (
            [f"Not used, since there is no such question or file: {listed(idle)}."] if idle else []
        )


def how_to_answer(decision: Decision) -> str:
    value = "|".join(decision.choices) or ("TEXT" if decision.text else "NUMBER")
    return f'--answer "{decision.key}={value}"'


def settled(reading: Reading) -> Reading:
    """As `Reading.settled`, with the way to reply."""
    try:
        return reading.settled()
    except InputError as error:
        cause = f"{error.cause} To reply: {how_to_answer(reading.open_decisions[0])}"
        raise InputError(cause, file=error.file, place=error.place) from None

"""A table of attributes of students, of skills or of any other column's values."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knowzones.engine.tracing.log import Coded
from knowzones.formats.logs.columns import Labels, gather, relabelled
from knowzones.formats.logs.tables import LogTable
from knowzones.formats.table import quoted


@dataclass(frozen=True)
class Attributes:
    table: LogTable
    key: str  # "student", "skill" or the header of another of the log's columns.
    key_position: int

    @classmethod
    def of(cls, table: LogTable, log: LogTable) -> Attributes:
        """Keyed by the table's first column that the log also has."""
        guessed = table.layout.positions(table.header)
        for position, header in enumerate(table.header):
            shared = log.find(header)
            for role in ("student", "skill"):
                if guessed.get(role) == position or shared == log.roles[role]:
                    return cls(table, role, position)
            if shared is not None:
                return cls(table, log.header[shared], position)
        raise table.error(
            "to be joined it needs a column “student” or “skill”, or another that the log has. "
            + table.header_in_words
        )

    @property
    def names(self) -> dict[str, int]:
        header = self.table.header
        return {name: at for at, name in enumerate(header) if name and at != self.key_position}

    def joined(self, keys: Coded, notices: list[str]) -> Iterator[tuple[str, Coded]]:
        """Each attribute for the log's rows, whose keys are given. An unknown key has blanks."""
        own = Labels(self.table, self.key_position)
        columns = {name: Labels(self.table, at) for name, at in self.names.items()}
        gather(self.table, [own, *columns.values()])
        listed = own.coded()
        found = np.array([own.numbers.get(label, -1) for label in keys.labels])
        if unknown := [label for label, at in zip(keys.labels, found, strict=True) if at < 0]:
            example = f"such as {quoted(unknown[0])}"
            if len(unknown) == len(found):
                raise self.table.error(f"it lists no {self.key} of the log, {example}")
            notices.append(
                f"{self.table.file} lacks {len(unknown):,} of the log's {len(found):,} values of "
                f"{self.key}, {example}. Their attributes are blank."
            )
        first_rows = np.unique(listed.codes, return_index=True)[1]
        for name, column in columns.items():
            codes, labels = column.values(), list(column.numbers)
            for row in np.flatnonzero(codes != codes[first_rows][listed.codes])[:1]:
                key = quoted(listed.labels[listed.codes[row]])
                raise self.table.error(f"{key} is listed twice, with two values of {quoted(name)}")
            of_keys = (labels[codes[first_rows[at]]] if at >= 0 else "" for at in found.tolist())
            yield name, relabelled(keys.codes, of_keys)

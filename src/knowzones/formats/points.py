"""An exam's points on their way back: as Canvas and Moodle import them, and as a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowzones.formats.reading import QuestionEntry, StudentEntry

DECIMALS = 6  # Enough for any mark, and too few for the noise of adding floats.
SCHEME_HEADERS = {
    "id": "Student ID",
    "email": "Email",
    "login": "Login",
    "canvas": "Canvas ID",
    "zipgrade": "ZipGrade ID",
}


@dataclass(frozen=True, eq=False)
class ExamPoints:
    exam: str
    students: Sequence[StudentEntry]
    questions: Sequence[QuestionEntry]
    points: NDArray[np.float64]  # Students by questions; NaN is not marked.
    totals: NDArray[np.float64]  # NaN for a student who is absent or not fully marked.
    possible: float | None

    def _people(self, **headers: str) -> dict[str, list[str]]:
        return {
            header: [student.identifiers.get(scheme, "") for student in self.students]
            for scheme, header in headers.items()
        }

    @property
    def _names(self) -> list[str]:
        return [student.name for student in self.students]

    @property
    def _sections(self) -> list[str]:
        return [", ".join(student.sections) for student in self.students]

    def _with_totals(self, lead: dict[str, list[str]]) -> pd.DataFrame:
        """Students with no total are left out, since a blank could erase a grade they have."""
        table = pd.DataFrame(lead)
        table.insert(len(lead), self.exam, self.totals.round(DECIMALS), allow_duplicates=True)
        return table[~np.isnan(self.totals)]

    def for_canvas(self) -> pd.DataFrame:
        """Canvas wants these five columns first, and finds a student by any of the three IDs."""
        ids = self._people(canvas="ID", id="SIS User ID")
        logins = [
            s.identifiers.get("login") or s.identifiers.get("email", "") for s in self.students
        ]
        lead = {"Student": self._names, **ids, "SIS Login ID": logins, "Section": self._sections}
        return _under(["Points Possible", "", "", "", "", self.possible], self._with_totals(lead))

    def for_moodle(self) -> pd.DataFrame:
        people = self._people(id="ID number", email="Email address", login="Username")
        known = {header: values for header, values in people.items() if any(values)}
        return self._with_totals({"Full name": self._names, **known})

    def by_question(self) -> pd.DataFrame:
        """Wide marks, which the reader takes back as they are."""
        people = {h: values for h, values in self._people(**SCHEME_HEADERS).items() if any(values)}
        lead = pd.DataFrame(people | {"Name": self._names, "Section": self._sections})
        marks = pd.DataFrame(self.points, columns=[question.name for question in self.questions])
        table = pd.concat(
            [lead, marks, pd.Series(self.totals.round(DECIMALS), name="Total")], axis=1
        )
        label = ["Points possible", *[""] * (lead.shape[1] - 1)]
        return _under([*label, *(q.maximum for q in self.questions), self.possible], table)


def _under(first_row: Sequence[object], table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame([first_row, *table.to_numpy(dtype=object).tolist()], columns=table.columns)

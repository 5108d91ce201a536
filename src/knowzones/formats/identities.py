"""Which known student each of a file's people is. A name never identifies anyone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from knowzones.engine.zones.vocabulary import name_key
from knowzones.errors import InputError
from knowzones.formats.reading import Decision, StudentEntry
from knowzones.phrases import listed

# A column headed "student" may hold any of these, so they match one another, in any letter
# case. Every other scheme is one tool's own numbering, and matches only itself.
INSTITUTION_SCHEMES = {"id", "email", "login"}

Key = tuple[str, str]


class Person(NamedTuple):
    """A student as a file lists them. A new student is shown by their first identifier."""

    identifiers: Mapping[str, str]  # By scheme.
    name: str = ""
    section: str = ""
    place: str = ""  # Such as "row 3", for messages.

    @classmethod
    def of(cls, entry: StudentEntry) -> Self:
        return cls(entry.identifiers, entry.name, ", ".join(entry.sections), f"row {entry.row}")

    def keyed(self) -> dict[Key, tuple[str, str]]:
        """Each identifier that is not blank: what it is matched by, and its scheme and value."""
        keyed: dict[Key, tuple[str, str]] = {}
        given = {scheme: text.strip() for scheme, text in self.identifiers.items() if text.strip()}
        if len(given) > 1 and "@" not in given.get("email", "@"):
            del given["email"]  # A filler such as "0" or "unknown" would join strangers.
        for scheme, value in given.items():
            keyed.setdefault(key_of(scheme, value), (scheme, value))
        return keyed


class Identities:
    """The known students, each under a number of the caller's choosing."""

    def __init__(
        self, codes: Mapping[int, str], identifiers: Iterable[tuple[str, str, int]] = ()
    ) -> None:
        self.codes = dict(codes)  # What each student is shown by.
        self.owners = {key_of(scheme, value): student for scheme, value, student in identifiers}

    def find(
        self, people: Sequence[Person], file: str = "", same_as: Mapping[int, int] | None = None
    ) -> list[int | None]:
        """`same_as` maps a position in `people` to the student confirmed as its near match."""
        found = []
        first_listed: dict[Key | int, int] = {}
        for index, person in enumerate(people):
            keyed = person.keyed()
            claims: dict[Key | int, str] = {key: value for key, (_, value) in keyed.items()}
            try:
                student = self._student_of(keyed, (same_as or {}).get(index))
                if student is not None:
                    claims[student] = self.codes[student]
                for claim, who in claims.items():
                    if (first := first_listed.setdefault(claim, index)) != index:
                        other = people[first].place or f"entry {first + 1}"
                        raise InputError(f"student “{who}” is listed twice, here and in {other}")
            except InputError as error:
                raise InputError(error.cause, file=file, place=person.place) from None
            found.append(student)
        return found

    def near(self, people: Sequence[Person], found: Sequence[int | None]) -> dict[int, int]:
        """Pair the people not found with students not listed who differ only in leading zeros.

        There is no pair where either has a second choice.
        """
        present = set(found)
        unlisted = defaultdict(set)
        for key, student in self.owners.items():
            if student not in present:
                unlisted[_without_zeros(key)].add(student)
        suitors = defaultdict(list)
        for index, person in enumerate(people):
            if found[index] is None:
                options = {s for key in person.keyed() for s in unlisted[_without_zeros(key)]}
                if len(options) == 1:
                    suitors[options.pop()].append(index)
        return {indexes[0]: student for student, indexes in suitors.items() if len(indexes) == 1}

    def enrol(self, people: Sequence[Person], found: Sequence[int | None]) -> list[int]:
        """For a class kept in memory: number those not found, and learn every identifier."""
        taken, students = set(self.codes.values()), []
        for person, student in zip(people, found, strict=True):
            if student is None:
                student = len(self.codes)
                self.codes[student] = claim_code(person, taken)
            self.owners |= dict.fromkeys(person.keyed(), student)
            students.append(student)
        return students

    def _student_of(self, keyed: dict[Key, tuple[str, str]], confirmed: int | None) -> int | None:
        if not keyed:
            raise InputError("the student has no identifier")
        named = {self.owners[key]: value for key, (_, value) in keyed.items() if key in self.owners}
        if confirmed is not None:
            if confirmed not in self.codes:
                raise InputError("the student chosen as a match is not in this course")
            named.setdefault(confirmed, "the chosen match")
        if len(named) > 1:
            both = (f"{value} is student “{self.codes[s]}”" for s, value in named.items())
            raise InputError(f"the identifiers belong to different students: {', but '.join(both)}")
        return next(iter(named), None)


def near_matches(entries: Sequence[StudentEntry], codes: Mapping[int, str]) -> Decision:
    """Asks about the pairs of `near`. `codes` has the known student's for each such entry."""
    pairs = [f"{entries[at].id} and {code}" for at, code in codes.items()]
    return Decision(
        key="near",
        prompt=(
            "Some identifiers differ from those of known students only by leading zeros, which "
            f"spreadsheets drop ({listed(pairs)}). Is each pair one student?"
        ),
        choices={"same": "Yes, the same student", "different": "No, add them as new students"},
        place=f"row {entries[min(codes)].row}",
    )


def key_of(scheme: str, value: str) -> Key:
    return ("", name_key(value)) if scheme in INSTITUTION_SCHEMES else (scheme, value)


def claim_code(person: Person, taken: set[str]) -> str:
    """What a new student is shown by, which then joins `taken`."""
    scheme, code = next(iter(person.keyed().values()))
    while code in taken:  # One tool's number can equal another student's id.
        code = f"{scheme}:{code}"
    taken.add(code)
    return code


def _without_zeros(key: Key) -> Key:
    scheme, value = key
    return (scheme, value.lstrip("0")) if value.isdecimal() else key

"""The files behind an analysis, and each process's cache of what they read as."""

import json
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

from knowzones.errors import InputError
from knowzones.formats import LIMITS, Source
from knowzones.formats.logs import LogOptions, LogReading, LogTable, open_log, read_log

from ..models import AttributeTable, DataSet


class Logs(NamedTuple):
    train: LogReading
    test: LogReading | None

    @property
    def notices(self) -> list[str]:
        of_test = [f"In the test log: {text}" for text in self.test.notices] if self.test else []
        return [*self.train.notices, *of_test]


@dataclass(frozen=True)
class Inputs:
    """Stored files never change, so equal inputs read alike. It goes to JSON by `asdict`."""

    log: str  # A `DataSet.key`.
    options: dict[str, Any]
    attributes: list[int]
    test: str = ""
    test_name: str = ""

    @classmethod
    def of(cls, data_set: DataSet, test: DataSet | None = None) -> Self:
        joined = data_set.attribute_tables.filter(joined=True).values_list("pk", flat=True)
        inputs = cls(str(data_set.key), data_set.options, list(joined))
        return replace(inputs, test=str(test.key), test_name=test.name) if test else inputs

    def text(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)

    def read(self) -> Logs:
        return _read(self.text())


def table_of(key: str, options: LogOptions) -> LogTable:
    stored = DataSet.objects.filter(key=key).values_list("name", "data").first()
    if stored is None:
        raise InputError("A log that this needs has been deleted.")
    return open_log(Source(stored[0], bytes(stored[1])), options, limits=LIMITS)


@lru_cache(maxsize=2)
def _read(text: str) -> Logs:
    inputs = Inputs(**json.loads(text))
    stored = AttributeTable.objects.filter(pk__in=inputs.attributes).values_list("name", "data")
    attributes = [Source(name, bytes(data)) for name, data in stored]
    train = read_log(table_of(inputs.log, LogOptions(**inputs.options)), attributes=attributes)
    if not inputs.test:
        return Logs(train, None)
    return Logs(train, read_log(table_of(inputs.test, train.options), attributes=attributes))

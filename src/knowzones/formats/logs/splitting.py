"""The columns that a log can be split by: its own, joined attributes, and bins of either."""

from collections.abc import Sequence

from knowzones.engine.tracing.log import Coded
from knowzones.errors import InputError
from knowzones.formats.layouts.layout import header_key
from knowzones.formats.logs.attributes import Attributes
from knowzones.formats.logs.bins import binned
from knowzones.formats.logs.tables import LogTable
from knowzones.formats.table import quoted
from knowzones.phrases import listed


class SplitColumns:
    def __init__(self, table: LogTable, attributes: Sequence[LogTable]) -> None:
        self.table = table
        self.attributes = [Attributes.of(other, table) for other in attributes]
        self.notices: list[str] = []
        self.cuts: dict[str, list[float]] = {}
        built_in = {"student", "skill", "help"}.intersection(table.roles)
        own = [name for name in dict.fromkeys(table.header) if name]
        known = {header_key(name) or name: name for name in reversed(own)}
        joined = []
        for attached in self.attributes:
            for name in attached.names:
                if header_key(name) in {*known, *built_in}:
                    cause = f"the log already has a column {quoted(name)}. Rename this one"
                    raise attached.table.error(cause)
                known[header_key(name) or name] = name
                joined.append(name)

        def spelling(name: str) -> str:
            if found := name if name in own else known.get(header_key(name) or name):
                return found
            choices = listed([quoted(text) for text in dict.fromkeys([*own, *joined])], 40)
            raise table.error(f"there is no column {quoted(name)} to split by. There are {choices}")

        in_roles = {table.header[position] for position in table.roles.values()}
        keep = table.options.keep
        if keep is None:
            keep = [name for name in own if name not in in_roles] + joined
        self.bins = {spelling(name): bins for name, bins in table.options.bins.items()}
        # From the name that the caller will ask for to the column's header.
        self.wanted = {name: spelling(name) for name in keep if header_key(name) not in built_in}
        if table.options.keep is None:
            self.wanted |= {name: name for name in self.bins}
        # In the file's order, however they were asked for, so that a product has one name.
        order = [*own, *joined]
        self.wanted = dict(sorted(self.wanted.items(), key=lambda pair: order.index(pair[1])))

    @property
    def positions(self) -> dict[str, int]:
        """The log's own columns that are needed, by header."""
        keys = {attached.key for attached in self.attributes} - {"student", "skill"}
        needed = {*self.wanted.values(), *keys}
        return {name: self.table.header.index(name) for name in needed & set(self.table.header)}

    def columns(self, own: dict[str, Coded], student: Coded, skill: Coded) -> dict[str, Coded]:
        found = dict(own)
        for attached in self.attributes:
            keys = (own | {"student": student, "skill": skill})[attached.key]
            found.update(attached.joined(keys, self.notices))
        for name, bins in self.bins.items():
            if name in self.wanted.values():
                try:
                    found[name], self.cuts[name] = binned(name, found[name], bins)
                except InputError as error:
                    raise self.table.error(error.cause) from error
        return {name: found[header] for name, header in self.wanted.items()}

"""The commands of a model's file, taken in order, as ACT-R would take them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import count
from os import PathLike

from knowzones.engine.actr.model import (
    BUFFERS,
    VERSIONS,
    Chunk,
    Model,
    Production,
    Term,
    Text,
    Value,
    Variable,
    default_settings,
    label,
)
from knowzones.engine.actr.parameters import production_parameters
from knowzones.errors import InputError
from knowzones.formats.actr import settings
from knowzones.formats.actr.chunks import BUILT_IN, Types
from knowzones.formats.actr.lisp import Form, read_forms, refusal
from knowzones.formats.actr.productions import read_production
from knowzones.formats.actr.versions import signs_of_age
from knowzones.formats.sheets import decode
from knowzones.formats.source import Source
from knowzones.phrases import listed

MAX_SIZE = 1_000_000
MAX_CHUNKS = 20_000
MAX_PRODUCTIONS = 2_000
MAX_ASSIGNMENTS = 500_000  # Since one short spp or sdp can set a value for everything.

PRINTING = frozenset(
    [
        "dm",
        "sdm",
        "pp",
        "whynot",
        "whynot-dm",
        "pprint-chunks",
        "buffer-chunk",
        "buffer-status",
        "all-productions",
        "get-base-level",
        "sji",
        "similarity",
        "print-dm-finsts",
        "declare-buffer-usage",
    ]
)
PRINTING_LISP = frozenset({"format", "print", "princ", "terpri", "model-output", "act-r-output"})
PREAMBLE = frozenset({"clear-all", "clearall", "in-package", "written-for-act-r-version"})
# Code for running experiments. It would change the model only if something called it.
EXPERIMENT_CODE = frozenset(
    [
        "defun",
        "defmacro",
        "defvar",
        "defparameter",
        "defconstant",
        "defstruct",
        "defclass",
        "defmethod",
        "defgeneric",
        "declaim",
        "add-act-r-command",
        "run",
        "reset",
    ]
)


def read_model(given: str | PathLike[str] | Source, version: int = 7) -> Model:
    source = given if isinstance(given, Source) else Source.of(given)
    _check_size(len(source.data), source.name)
    try:
        text = decode(source.data, "", source.name)
    except InputError as error:
        raise InputError("this is not the text of a model", file=source.name) from error
    return parse_model(text, source.name, version)


def parse_model(text: str, file: str = "", version: int = 7) -> Model:
    if version not in VERSIONS:
        raise InputError(f"the ACT-R version must be 5, 6 or 7, and is {version!r}")
    _check_size(len(text), file)
    try:
        forms = read_forms(text.replace("\r\n", "\n").replace("\r", "\n"))
        return replace(_Reader(version).read(forms), file=file)
    except InputError as error:
        raise InputError(error.cause, file=file, place=error.place) from None


def read_value(text: str) -> Value:
    """A slot's value as it would be written in a model: `5`, `yes`, `"a string"` or `nil`."""
    try:
        (form,) = read_forms(text)
        return form.value()
    except ValueError:
        raise InputError(f"{text!r} is not one name, number or quoted string") from None


def _check_size(size: int, file: str) -> None:
    if size > MAX_SIZE:
        raise InputError(f"the model is larger than the limit of {MAX_SIZE / 1e6:g} MB", file=file)


class _Reader:
    def __init__(self, version: int) -> None:
        self.version, self.name = version, ""
        self.settings, self.given = default_settings(version), set[str]()
        self.types = Types()
        self.chunks: dict[str, Chunk] = {}
        self.memory: dict[str, None] = {}
        self.base_levels: dict[str, float] = {}
        self.productions: dict[str, Production] = {}
        self.parameters: dict[str, dict[str, float]] = {}
        self.disabled: set[str] = set()
        self.similarities: dict[tuple[str, str], float] = {}
        self.strengths: dict[tuple[str, str], float] = {}
        self.start: dict[str, str] = {}
        self.unharvested = {"goal"}
        self.mentions: list[Form] = []  # Of chunks, checked once all are known.
        self.used: dict[Term, int] = {}  # The line where each value first stood.
        self.assigned = 0
        self.numbering: defaultdict[str, Iterator[int]] = defaultdict(count)  # Of unnamed chunks.
        self.notices: list[str] = []
        self.commands: dict[str, Callable[[Form, list[Form]], None]] = {
            "sgp": self._sgp,
            "chunk-type": lambda form, _: self.types.define(form),
            "add-dm": self._define_chunks,
            "define-chunks": self._define_chunks,
            "p": self._production,
            "p*": self._production,
            "define-p": self._production,
            "pdisable": self._disable,
            "spp": self._spp,
            "sdp": self._sdp,
            "set-base-levels": self._set_base_levels,
            "set-all-base-levels": self._set_all_base_levels,
            "set-similarities": self._set_pairs,
            "add-sji": self._set_pairs,
            "goal-focus": self._goal_focus,
            "goal-focus-fct": self._goal_focus_fct,
            "set-buffer-chunk": self._set_buffer_chunk,
        }

    def read(self, forms: list[Form]) -> Model:
        skipped = []
        for form in forms:
            if form.head == "define-model":
                if self.name:
                    raise form.refusal("a second define-model: keep one model in each file")
                _, *body = form.parts("a model")
                self.name = (body or [form])[0].name("a model")
                for command in body[1:]:
                    self._obey(command)
            elif form.head in EXPERIMENT_CODE:
                skipped.append(f"{form.head} at line {form.line}")
            elif form.head not in PREAMBLE:
                self._obey(form)
        if not self.productions:
            raise InputError("the file has no productions, so it is not an ACT-R model")
        if skipped:
            self.notices.append(f"Lisp around the model was not run: {listed(skipped)}.")
        if not self.name and self.version > 5:
            self.notices.append(
                "The file has no define-model. If it is from ACT-R 5, choose that version."
            )
        return self._model()

    def _model(self) -> Model:
        chunks = {
            name: replace(
                chunk, in_memory=name in self.memory, base_level=self.base_levels.get(name)
            )
            for name, chunk in self.chunks.items()
        }
        productions = {
            name: replace(production, parameters=self.parameters[name])
            for name, production in self.productions.items()
            if name not in self.disabled
        }
        model = Model(
            name=self.name or "model",
            version=self.version,
            settings=self.settings,
            chunks=chunks,
            productions=productions,
            slots=tuple(self.types.slots),
            types=self.types.ancestors,
            similarities=self.similarities,
            strengths=self.strengths,
            start=self.start,
            unharvested=frozenset(self.unharvested),
        )
        for action in (action for rule in productions.values() for action in rule.actions):
            if not isinstance(action.source, Variable | None) and action.source not in chunks:
                cause = f"{label(action.source)} is neither a chunk nor a slot with a value"
                raise refusal(cause, action.line)
        symbols = dict.fromkeys(term for term in model.terms() if isinstance(term, str))
        undefined = [name for name in symbols if name not in chunks and name != "t"]
        if undefined:
            self.notices.append(
                f"Undefined names became chunks outside memory: {listed(undefined)}."
            )
        declared = {slot for slots in self.types.defaults.values() for slot in slots}
        if stray := [slot for slot in self.types.slots if slot not in declared]:
            self.notices.append(f"No chunk-type has these slots: {listed(stray)}.")
        chunks |= {name: Chunk(name, {}) for name in undefined}
        if len(chunks) > MAX_CHUNKS:
            raise InputError(f"the model has more than the limit of {MAX_CHUNKS:,} chunks")
        for mention in self.mentions:
            if mention.symbol not in chunks:
                raise mention.refusal(f"there is no chunk called {mention}")
        if self.version == 7:
            self.notices += signs_of_age(model, self.types, self.given)
        return replace(model, notices=tuple(dict.fromkeys(self.notices)))

    def _obey(self, form: Form) -> None:
        if isinstance(form.atom, Text):
            return  # Documentation.
        first, *rest = form.parts("a command in brackets")
        if form.head in self.commands:
            self.commands[form.head](form, rest)
        elif form.head in EXPERIMENT_CODE - {"run", "reset"}:
            self.notices.append(f"Line {form.line}: {form.head} was not run.")
        elif form.head not in PRINTING and (
            form.head not in PRINTING_LISP or any(item.items for item in rest)
        ):
            raise form.refusal(
                f"{first} is not supported: a model is read as data, and no Lisp is evaluated"
            )

    def _sgp(self, form: Form, items: list[Form]) -> None:
        for key, value in settings.assignments(items):
            name = key.symbol[1:]
            if name in self.settings:
                self.settings[name] = settings.setting_value(name, value)
                self.given.add(name)
                if name == "mas" and self.memory and self.settings[name] is not None:
                    self.notices.append(
                        f"Line {key.line}: :mas is set after add-dm. Here it holds for every "
                        "chunk; ACT-R itself would spread nothing to the earlier ones."
                    )
            elif name == "do-not-harvest":
                if settings.is_nil(value):
                    self.unharvested.clear()
                else:
                    self.unharvested.add(value.name("a buffer"))
            elif name == "seed":
                self.notices.append(
                    f"Line {key.line}: :seed is not used. Give the seed as an option."
                )
            else:
                settings.check_unused(key, value)

    def _define_chunks(self, form: Form, items: list[Form]) -> None:
        chunks = [self._define_chunk(item) for item in items if not isinstance(item.atom, Text)]
        for chunk in chunks if form.head == "add-dm" else ():
            if clash := self._clash(chunk.name):
                self.notices.append(f"Line {chunk.line}: {clash}, so it stays outside memory.")
            else:
                self.memory[chunk.name] = None
        for chunk in chunks:
            self._note_use(chunk.slots.values(), chunk.line)

    def _clash(self, name: str) -> str:
        """Why ACT-R 7 would skip the definition of a chunk of this name, if it would."""
        if self.version == 7 and name in BUILT_IN:
            return f"ACT-R has a chunk of its own called {name}"
        if self.version == 7 and name in self.used and name != "t":
            return f"ACT-R made an empty chunk {name} when line {self.used[name]} used that name"
        return ""

    def _note_use(self, terms: Iterable[Term], line: int) -> None:
        for term in terms:
            self.used.setdefault(term, line)

    def _define_chunk(self, form: Form) -> Chunk:
        chunk = self.types.chunk(form, unnamed="")
        if not chunk.name:
            names = (f"{chunk.isa or 'chunk'}{n}" for n in self.numbering[chunk.isa])
            chunk = replace(chunk, name=next(name for name in names if name not in self.chunks))
        if earlier := self.chunks.get(chunk.name):
            raise form.refusal(f"the chunk {chunk.name} is already defined at line {earlier.line}")
        if chunk.slots and (clash := self._clash(chunk.name)):
            raise form.refusal(f"{clash}, and would skip this definition")
        if chunk.name == "t" and self.version < 7:
            raise form.refusal("a chunk called t is supported only under the rules of ACT-R 7")
        self.chunks[chunk.name] = chunk
        return chunk

    def _production(self, form: Form, _: list[Form]) -> None:
        production = read_production(form, self.types, self.version)
        self._note_use(production.terms(), form.line)
        if earlier := self.productions.pop(production.name, None):
            self.notices.append(
                f"Line {form.line}: {production.name} replaces the one at line {earlier.line}."
            )
        self.productions[production.name], self.parameters[production.name] = production, {}
        if len(self.productions) > MAX_PRODUCTIONS:
            raise form.refusal(
                f"the model has more than the limit of {MAX_PRODUCTIONS:,} productions"
            )

    def _disable(self, form: Form, items: list[Form]) -> None:
        if items:
            self.disabled.update(self._subjects(items, self.productions, "production", form))

    def _subjects(
        self, names: list[Form], every: Collection[str], kind: str, form: Form
    ) -> list[str]:
        for name in names:
            if name.symbol not in every:
                raise name.refusal(
                    f"{form.head}: there is no {kind} called {name} before this line"
                )
        self.assigned += len(names or every)
        if self.assigned > MAX_ASSIGNMENTS:
            raise form.refusal(f"the model sets more than the limit of {MAX_ASSIGNMENTS:,} values")
        return [name.symbol for name in names] or list(every)

    def _spp(self, form: Form, items: list[Form]) -> None:
        for names, assignments in settings.groups(items):
            for key, value in assignments:
                name = key.symbol[1:]
                name = "at" if (name, self.version) == ("effort", 5) else name
                subjects = self._subjects(names, self.productions, "production", form)
                if name in production_parameters(self.version):
                    for subject in subjects:
                        self.parameters[subject][name] = settings.bounded(name, value)
                elif name == "u":
                    raise key.refusal("spp :u belongs to ACT-R 6 and 7. ACT-R 5 has :p and :c")
                elif name not in (("success", "failure") if self.version == 5 else ("reward",)):
                    raise settings.unknown_parameter(key, "spp")

    def _sdp(self, form: Form, items: list[Form]) -> None:
        for names, assignments in settings.groups(items):
            for key, value in assignments:
                for chunk in self._subjects(names, self.memory, "chunk in memory", form):
                    if key.symbol == ":base-level":
                        self.base_levels[chunk] = settings.bounded("base-level", value)
                    elif key.symbol in (":similarities", ":sjis"):
                        for pair in value.parts("a list of chunks with values"):
                            parts = [part for part in pair.items or () if part.symbol != "."]
                            other, amount = replace(pair, items=parts).parts("(chunk value)", 2)
                            self._subjects([Form(key.line, chunk)], self.memory, "chunk", form)
                            self._set_pair(
                                key.symbol == ":sjis", other, Form(key.line, chunk), amount
                            )
                    elif key.symbol not in settings.CHUNK_HISTORY:
                        raise settings.unknown_parameter(key, "sdp")

    def _set_base_levels(self, form: Form, items: list[Form]) -> None:
        for item in items:
            name, level, *_ = item.parts("(chunk level)", 2, 3)
            (chunk,) = self._subjects([name], self.memory, "chunk in memory", form)
            self.base_levels[chunk] = settings.bounded("base-level", level)

    def _set_all_base_levels(self, form: Form, _: list[Form]) -> None:
        level = settings.bounded("base-level", form.parts("(set-all-base-levels level)", 2, 3)[1])
        self.base_levels |= dict.fromkeys(self._subjects([], self.memory, "chunk", form), level)

    def _set_pairs(self, form: Form, items: list[Form]) -> None:
        for item in items:
            self._set_pair(form.head == "add-sji", *item.parts("(chunk chunk value)", 3))

    def _set_pair(self, is_strength: bool, one: Form, other: Form, amount: Form) -> None:
        self.mentions += [one, other]
        first, second = one.chunk_name(), other.chunk_name()
        if is_strength:
            self.strengths[first, second] = settings.bounded("sji", amount)
        else:
            pair = min(first, second), max(first, second)
            self.similarities[pair] = settings.bounded("similarity", amount)

    def _goal_focus(self, form: Form, items: list[Form]) -> None:
        if items:
            self._start_with("goal", form.parts("(goal-focus chunk)", 2)[1])

    def _goal_focus_fct(self, form: Form, _: list[Form]) -> None:
        if not (chunk := form.parts("(goal-focus-fct 'chunk)", 2)[1].unquoted()):
            raise form.refusal("goal-focus-fct needs a quoted chunk, since no Lisp is evaluated")
        self._start_with("goal", chunk)

    def _set_buffer_chunk(self, form: Form, _: list[Form]) -> None:
        _set, *given = form.parts("(set-buffer-chunk 'buffer 'chunk)", 3)
        buffer, chunk = (part.unquoted() for part in given)
        if not buffer or buffer.symbol not in BUFFERS or not chunk:
            raise form.refusal(
                "set-buffer-chunk needs 'goal, 'retrieval or 'imaginal, and a quoted chunk"
            )
        self._start_with(buffer.symbol, chunk)

    def _start_with(self, buffer: str, chunk: Form) -> None:
        if not chunk.items:
            self.mentions.append(chunk)
        self.start[buffer] = self._define_chunk(chunk).name if chunk.items else chunk.chunk_name()

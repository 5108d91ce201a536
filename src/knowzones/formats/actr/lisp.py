"""Lisp text to nested lists that remember their lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from knowzones.engine.actr.model import Term, Text, Value, Variable
from knowzones.errors import InputError

MAX_DEPTH = 100
LARGEST_NUMBER = 1e15

_TOKEN = re.compile(
    r"""(?P<space>\s+|;[^\n]*)
    |(?P<comment>\#\|)
    |(?P<string>"(?:[^"\\]++|\\.)*+")
    |(?P<open>\()
    |(?P<close>\))
    |(?P<prefix>['`]|,@?|\#['.+-]|\#\w*+(?=[("]))
    |(?P<atom>(?:[^\s()"';`,|\\]++|\\.|\|[^|]*+\|)++)""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_MARK = re.compile(r"#\||\|#")
_DECIMAL = re.compile(r"[+-]?(\d++\.?+\d*+|\.\d++)([edfsl][+-]?\d++)?", re.ASCII)
_RATIO = re.compile(r"([+-]?\d++)/(0*+[1-9]\d*+)", re.ASCII)


@dataclass
class Form:
    """An atom, or a list if it has `items`. `'x` is read as the list of `'` and `x`."""

    line: int
    atom: Value = None
    items: list[Form] | None = field(default=None, repr=False)

    @property
    def symbol(self) -> str:
        return self.atom if isinstance(self.atom, str) else ""

    @property
    def head(self) -> str:
        return self.items[0].symbol if self.items else ""

    def __str__(self) -> str:
        if self.items:
            return f"({self.items[0]}{' ...' * (len(self.items) > 1)})"
        if isinstance(self.atom, Text):
            return f'"{self.atom.text[:40]}"'
        return f"{self.atom:g}" if isinstance(self.atom, float) else self.symbol[:60] or "nil"

    def refusal(self, cause: str) -> InputError:
        return refusal(cause, self.line)

    def name(self, of: str) -> str:
        if not self.symbol or self.symbol == "t" or self.symbol[0] in ":=#":
            raise self.refusal(f"{self} cannot be the name of {of}")
        return self.symbol

    def chunk_name(self) -> str:
        return "t" if self.symbol == "t" else self.name("a chunk")  # As in a model's alphabet.

    def number(self, of: str) -> float:
        if not isinstance(self.atom, float):
            raise self.refusal(f"{of} must be a number, and is {self}")
        return self.atom

    def parts(self, expected: str, *sizes: int) -> list[Form]:
        if not self.items or (sizes and len(self.items) not in sizes):
            raise self.refusal(f"expected {expected}, and found {self}")
        return self.items

    def term(self) -> Term:
        if self.symbol.startswith("=") and len(self.symbol) > 1:
            return Variable(self.symbol[1:])
        if self.items or self.symbol.startswith((":", "#")):
            cause = "a value must be a name, a number or a string, since no Lisp is evaluated"
            raise self.refusal(f"{self} is not supported here: {cause}")
        return self.atom

    def value(self) -> Value:
        term = self.term()
        if isinstance(term, Variable):
            raise self.refusal(f"the variable {self} can stand only in a production")
        return term

    def unquoted(self) -> Form | None:
        """The chunk or name that `'x` and `(car (define-chunks x))` would evaluate to."""
        match self.items:
            case [Form(atom="'"), quoted]:
                return quoted
            case [Form(atom="car" | "first"), Form(items=[Form(atom="define-chunks"), chunk])]:
                return chunk if chunk.items else None
        return None


def refusal(cause: str, line: int) -> InputError:
    return InputError(cause, place=f"line {line}")


def pairs(forms: list[Form]) -> list[tuple[Form, Form]]:
    if len(forms) % 2:
        raise forms[-1].refusal(f"{forms[-1]} has no value, or a value before it is missing")
    return list(zip(forms[::2], forms[1::2], strict=True))


def read_forms(text: str) -> list[Form]:
    top: list[Form] = []
    stack: list[tuple[Form, list[Form], bool]] = []  # Open lists, and whether each is a prefix.
    for kind, token, line in _tokens(text):
        if kind == "close":
            if not stack or stack[-1][2]:
                raise refusal("unbalanced brackets: this ) closes nothing", line)
            stack.pop()
        else:
            form = Form(line, _atom(token, line) if kind in ("atom", "string") else None)
            (stack[-1][1] if stack else top).append(form)
            if kind in ("open", "prefix"):
                if token == "#.":
                    raise refusal("#. is not supported: no Lisp is evaluated", line)
                if len(stack) == MAX_DEPTH:
                    raise refusal(f"brackets are nested deeper than the limit of {MAX_DEPTH}", line)
                form.items = [Form(line, token)] if kind == "prefix" else []
                stack.append((form, form.items, kind == "prefix"))
                continue
        while stack and stack[-1][2]:
            stack.pop()
    if stack:
        unclosed = _unclosed(stack[-1][0])
        raise unclosed.refusal(f"unbalanced brackets: {unclosed} is never closed")
    return top


def _unclosed(form: Form) -> Form:
    """A command that lacks its ) swallows those after it, and so gives itself away."""
    commands = ("p", "p*", "spp", "sgp", "add-dm", "chunk-type", "define-chunks", "goal-focus")
    for inner in form.items or ():
        if inner.head in commands and any(item.head in commands for item in inner.items or ()):
            return inner
    return form


def _tokens(text: str) -> Iterator[tuple[str, str, int]]:
    at, line = 0, 1
    while at < len(text):
        found = _TOKEN.match(text, at)
        if not found or not found.lastgroup:
            raise refusal(f"this {text[at]} is never closed", line)
        end = _comment_end(text, at, line) if found.lastgroup == "comment" else found.end()
        if found.lastgroup not in ("space", "comment"):
            yield found.lastgroup, found.group(), line
        line += text.count("\n", at, end)
        at = end


def _comment_end(text: str, start: int, line: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark.group() == "#|" else -1
        if not depth:
            return mark.end()
    raise refusal("this #| comment is never closed", line)


def _atom(token: str, line: int) -> Value:
    token = token.lower()
    if token[0] == '"':
        return Text(re.sub(r"\\(.)", r"\1", token[1:-1], flags=re.DOTALL))
    if _DECIMAL.fullmatch(token):
        number = float(re.sub("[dfsl]", "e", token))
    elif ratio := _RATIO.fullmatch(token):
        number = float(ratio[1]) / float(ratio[2])
    else:
        return None if token == "nil" else re.sub(r"\\(.)|\|", r"\1", token, flags=re.DOTALL)
    if not abs(number) <= LARGEST_NUMBER:
        raise refusal(f"the number {token[:30]} is too large", line)
    return number

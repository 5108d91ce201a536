"""Aiken: a stem, lettered options, and a line that gives the answer's letter."""

import re

from knowzones.formats.questions.markup import from_text
from knowzones.formats.questions.quiz import Draft, Quiz
from knowzones.formats.table import quoted

SIGN = re.compile(r"^[ \t]*(?-i:[A-Z])[.)].*\s+ANSWER\s*:", re.MULTILINE | re.IGNORECASE)
_OPTION = re.compile(r"([A-Z])[.)]\s*(.*)")
_ANSWER = re.compile(r"ANSWER\s*:\s*(.*)", re.IGNORECASE)


def read(text: str, quiz: Quiz) -> None:
    stem: list[str] = []
    options: dict[str, str] = {}
    start = 0

    def finish(answer: str | None) -> None:
        if not stem:
            fault = "it has no question"
        elif answer is None:
            fault = "it has no ANSWER line"
        elif len(options) < 2:
            fault = "it has fewer than two options"
        elif answer not in options:
            fault = "its answer is not one of its letters"
        else:
            marked = [(from_text(words), letter == answer) for letter, words in options.items()]
            quiz.add(Draft(from_text("\n".join(stem)), options=marked))
            fault = ""
        if fault:
            named = quoted(stem[0]) if stem else "A block"
            quiz.skip(f"{named} is left out: {fault}", f"line {start}")
        stem.clear()
        options.clear()

    for row, line in enumerate(map(str.strip, text.split("\n")), 1):
        option, answer = _OPTION.match(line), _ANSWER.match(line)
        # "E. coli is a…" opens a question, as no list of options starts at E.
        option = option if option and (options or option[1] == "A") else None
        if line and options and not answer and (not option or option[1] in options):
            finish(None)
        if not stem and not options:
            start = row
        if answer:
            finish(answer[1].rstrip(".)").upper())
        elif option:
            options[option[1]] = option[2]
        elif line:
            stem.append(line)
    if stem or options:
        finish(None)

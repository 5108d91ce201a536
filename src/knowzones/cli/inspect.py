"""`knowzones inspect`: what an upload of a file would read."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from knowzones.cli.inspect_log import LOG, describe_log, is_log
from knowzones.cli.replies import answer_option
from knowzones.cli.sections import in_sections
from knowzones.formats import KINDS, Reading, ReadOptions, Source, read
from knowzones.formats.replies import Replies, how_to_answer
from knowzones.formats.table import quoted
from knowzones.phrases import listed


@click.command("inspect")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--kind", type=click.Choice([*KINDS, LOG]), help="Refuse a file of any other kind.")
@click.option("--sheet", default="", help="The sheet of a workbook, or quiz of a package.")
@click.option("--encoding", default="", help="For text not in UTF-8, UTF-16 or Windows-1252.")
@answer_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    file: Path, kind: str | None, sheet: str, encoding: str, answers: dict[str, str], as_json: bool
) -> None:
    """Show what would be read from FILE. Nothing is stored."""
    if kind == LOG or (not kind and is_log(file, sheet, encoding)):
        click.echo(describe_log(file, sheet, encoding, answers, as_json=as_json))
        return
    options = ReadOptions(kind=kind or "", sheet=sheet, encoding=encoding, answers=answers)
    reading = read(Source.of(file), options)
    Replies(answers).check_choices(reading)
    click.echo(json.dumps(_summary(reading), indent=2) if as_json else _in_words(reading))


def _summary(reading: Reading) -> dict[str, Any]:
    return {
        "file": reading.file,
        "format": reading.format,
        "kind": reading.kind,
        **({"questions": 0} if reading.assignments or reading.kind == "questions" else {}),
        **({"links": 0} if reading.kind == "concepts" else {}),
        **reading.counts,
        "notices": reading.notices,
        "skipped": reading.skipped,
        "decisions": [asdict(decision) for decision in reading.open_decisions],
        "columns": [{"header": column.header, "role": column.role} for column in reading.columns],
    }


def _in_words(reading: Reading) -> str:
    headers: dict[str, list[str]] = {}
    for column in reading.columns:
        headers.setdefault(column.role, []).append(column.header or f"#{column.position + 1}")
    sections = {
        "Holds": [f"{thing}: {count:,}" for thing, count in reading.counts.items()],
        "Columns": [f"{reading.roles[role]}: {listed(names)}" for role, names in headers.items()],
        "Questions": [
            f"{q.name}{f' (out of {q.maximum:g})' if q.maximum else ''}: {quoted(q.text)}"
            for q in reading.questions
            if q.text
        ],
        "First links": [
            f"{link.concept} needs {link.prerequisite}" for link, _ in reading.links[:5]
        ],
        "Notices": list(reading.notices),
        "Skipped": list(reading.skipped),
        "To decide": [
            " ".join(filter(None, (d.prompt, d.remedy, how_to_answer(d))))
            for d in reading.open_decisions
        ],
        "Decided": [
            f"{d.prompt} {d.choices.get(d.answer, d.answer)}. {how_to_answer(d)}"
            for d in reading.decisions
            if d.answer
        ],
    }
    return in_sections(f"{reading.file}: {reading.title}", sections)

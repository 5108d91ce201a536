"""The folder that a verb writes its result into: all of the files, or none."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any

from knowzones import InputError, __version__
from knowzones.reports.page import Report


@contextmanager
def result_folder(out: str | PathLike[str]) -> Iterator[Path]:
    """Gives a scratch folder, whose files move into `out` if the block ends well.

    Enter it before a long computation, so that an unwritable `out` is refused at once.
    """
    out = Path(out).expanduser()
    made: list[Path] = []
    try:
        made = [folder for folder in (out, *out.parents) if not folder.exists()]
        if not made and not out.is_dir():
            raise InputError("this is a file, and the results need a folder", file=str(out))
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=out) as scratch:
            yield Path(scratch)
            _move_files(Path(scratch), out)
    except OSError as error:
        cause = f"the results cannot be written here ({error.strerror})"
        raise InputError(cause, file=str(out)) from error
    finally:
        for folder in made:
            with suppress(OSError):
                folder.rmdir()  # Goes only if it is empty.


def _move_files(scratch: Path, out: Path) -> None:
    files = sorted(scratch.iterdir())
    for old in (out / file.name for file in files):
        if old.exists():
            # A file open in Excel, or a folder of that name, fails here, before any is replaced.
            old.open("ab").close()
            shutil.copymode(old, scratch / old.name)
    for file in files:
        file.replace(out / file.name)


def write_summary(folder: Path, verb: str, summary: Mapping[str, Any], report: Report) -> None:
    """The two files that every verb writes beside its tables."""
    stamped = {"command": verb, "version": __version__, **summary}
    text = json.dumps(stamped, indent=2, ensure_ascii=False, allow_nan=False)
    (folder / "summary.json").write_text(f"{text}\n", encoding="utf-8")
    (folder / "report.html").write_text(report.html(), encoding="utf-8")

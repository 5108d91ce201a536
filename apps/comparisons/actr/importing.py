"""A study that comes whole: as its files, as an example, or from an earlier run."""

from collections.abc import Sequence
from pathlib import PureWindowsPath

from django.db import transaction

from knowzones.errors import InputError
from knowzones.examples import STUDIES
from knowzones.formats import Source
from knowzones.formats.archive import Archive
from knowzones.formats.sheets import decode
from knowzones.formats.source import Limits
from knowzones.formats.studies import read_study

from ...courses.api import User
from ..models import Run, Study
from .library import add_model_file
from .snapshots import unpack
from .studies import editing, store_table

ZIPPED = Limits(unpacked_size=50_000_000, entries=200)


@transaction.atomic
def import_study(user: User, files: Sequence[Source]) -> Study:
    """From a study file and the files that it names, or a zip of them. A faulty one is refused."""
    files = _unzipped(files[0]) if len(files) == 1 else files
    given = {_key(file.name): file for file in files}
    if len(given) < len(files):
        raise InputError("Two of the files have the same name. Rename one.")
    chosen = [file for name, file in given.items() if name.endswith(".toml")]
    if len(chosen) != 1:
        raise InputError("Choose one study file (.toml), together with the files that it names.")
    named: dict[str, PureWindowsPath] = {}

    def open_file(name: str) -> Source:
        if _key(name) not in given:
            raise InputError("the study names this file. Choose it too", file=name)
        if named.setdefault(_key(name), PureWindowsPath(name)) != PureWindowsPath(name):
            raise InputError("the study names two files of this name. Rename one", file=name)
        return given[_key(name)]

    read_study(chosen[0], open_file)
    study = user.studies.create(text=decode(chosen[0].data, "", chosen[0].name))
    with editing(study) as values:
        for holder in (values, *values["models"].values()):
            if "file" in holder:
                source = open_file(holder["file"].strip())
                holder["file"] = add_model_file(user, source, holder.get("version", 7)).name
            for key in ("data", "predictions"):
                if isinstance(holder.get(key), str):
                    holder[key] = store_table(study, open_file(holder[key]))
    return study


def add_example_study(user: User, name: str) -> Study:
    if name not in STUDIES:
        raise InputError(f"The examples are {' and '.join(STUDIES)}.")
    return import_study(user, [Source.of(f) for f in STUDIES[name].iterdir() if f.is_file()])


def study_from_run(run: Run) -> Study:
    """A new study, with the models, data and settings that this comparison had."""
    return import_study(run.owner, list(unpack(run.data).values()))


def _unzipped(file: Source) -> list[Source]:
    archive = Archive.of(file, ZIPPED)
    return [Source(name, archive.read(name)) for name in archive.names] if archive else [file]


def _key(name: str) -> str:
    """A browser sends no folders, so files are matched by their last name."""
    return PureWindowsPath(name).name.casefold()

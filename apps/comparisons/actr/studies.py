"""A researcher's studies: changing them part by part, and reading them as they stand."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any, NamedTuple

import tomli_w
from django.db import transaction
from django.db.models import QuerySet

from knowzones.engine.actr.studies.study import Study as Design
from knowzones.errors import InputError
from knowzones.formats import Source
from knowzones.formats.studies import read_study
from knowzones.formats.studies.tables import LIMITS

from ...courses.api import User
from ..models import Study
from .library import model_files_of
from .revisions import refuse_outdated, revision_of
from .snapshots import STUDY_FILE, plain_stem


class Reading(NamedTuple):
    design: Design
    files: dict[str, Source]  # The study file, and each file that it names.


def studies_of(user: User) -> QuerySet[Study]:
    return Study.objects.filter(owner=user)


def add_study(user: User, title: str) -> Study:
    return user.studies.create(text=tomli_w.dumps({"title": title}))


def reading_of(study: Study) -> Reading:
    """Raises the first reason why the study cannot run. A name is looked up, and never opened."""
    files = {STUDY_FILE: Source(STUDY_FILE, study.text.encode())}

    def open_file(name: str) -> Source:
        if name not in files:
            files[name] = stored_file(study, name)
        return files[name]

    return Reading(read_study(files[STUDY_FILE], open_file), files)


def stored_file(study: Study, name: str) -> Source:
    if name.isprintable():
        if table := study.tables.filter(name=name).first():
            return Source(name, bytes(table.data))
        if model := model_files_of(study.owner).filter(name=name).first():
            return model.source
    raise InputError("this is not one of your models, nor a table of this study", file=name)


def revise_study(study: Study, changes: Mapping[str, Any]) -> None:
    """Set keys of the study file, other than `models`. None gives a key its default again."""
    with editing(study) as values:
        for key, value in changes.items():
            if isinstance(value, Source):
                values[key] = store_table(study, value, values.get(key))
            elif value is None:
                values.pop(key, None)
            else:
                values[key] = value


def save_entrant(study: Study, name: str, entrant: Mapping[str, Any], was: str = "") -> None:
    """Add a model to the study, or put it in the place of the one that `was` names."""
    with editing(study) as values:
        models, entrant = values.get("models", {}), dict(entrant)
        if name != was and name in models:
            raise InputError(f"The study already has a model called {name}.")
        if isinstance(table := entrant.get("predictions"), Source):
            entrant["predictions"] = store_table(
                study, table, models.get(was, {}).get("predictions")
            )
        for other in models.values():
            if other.get("variant_of") == was:
                other["variant_of"] = name
        values["models"] = {name if n == was else n: one for n, one in models.items()}
        values["models"][name] = entrant
        _check_variants(values["models"])


def remove_entrant(study: Study, name: str) -> None:
    with editing(study) as values:
        models = values.get("models", {})
        if variants := [n for n, one in models.items() if one.get("variant_of") == name]:
            raise InputError(f"{name} cannot be removed before its variant {variants[0]}.")
        models.pop(name, None)


def rewrite_study(study: Study, text: str) -> None:
    """Replace the study file with one that can run."""
    reading_of(Study(pk=study.pk, owner=study.owner, text=text))
    study.text = text
    study.save(update_fields=["text", "changed_at"])


def delete_study(study: Study) -> None:
    study.delete()


def part_revision(study: Study, keys: Collection[str]) -> str:
    """Of some keys of the study file, and the tables they name. `models.NAME` is one model."""
    values = study.values
    models = {f"models.{name}": one for name, one in values.get("models", {}).items()}
    held = [(values | models).get(key) for key in keys]
    named = [one.get("predictions") if isinstance(one, dict) else one for one in held]
    tables = study.tables.filter(name__in=[name for name in named if isinstance(name, str)])
    return revision_of(held, [bytes(table.data) for table in tables.order_by("name")])


@contextmanager
def unchanged(study: Study, keys: Collection[str], based_on: str) -> Iterator[None]:
    """Holds the study for a save, or refuses if these keys are no longer at that revision."""
    with transaction.atomic():
        study.refresh_from_db(from_queryset=Study.objects.select_for_update())
        refuse_outdated(based_on, part_revision(study, keys), "This part of the study")
        yield


@contextmanager
def editing(study: Study) -> Iterator[dict[str, Any]]:
    """The study's latest values, to change in place. Edits of different parts do not collide."""
    with transaction.atomic():
        study.refresh_from_db(from_queryset=Study.objects.select_for_update())
        values = study.values
        yield values
        if tomli_w.dumps(values) != tomli_w.dumps(study.values):  # Or else its comments can stay.
            study.text = tomli_w.dumps(values)
            study.save(update_fields=["text", "changed_at"])
        named = [
            values.get("data"),
            *(m.get("predictions") for m in values.get("models", {}).values()),
        ]
        study.tables.exclude(name__in=[name for name in named if isinstance(name, str)]).delete()


def store_table(study: Study, source: Source, replacing: object = None) -> str:
    """The name that the table now has. It is never that of a model or of the study file."""
    LIMITS.check("size", len(source.data), source.name)
    suffix = PurePath(source.name).suffix.lower()
    suffix = suffix if suffix in (".tsv", ".txt", ".xlsx", ".xls") else ".csv"
    stem = plain_stem(source.name)
    name, number = stem + suffix, 1
    while name != replacing and study.tables.filter(name__iexact=name).exists():
        number += 1
        name = f"{stem}-{number}{suffix}"
    study.tables.update_or_create(name=name, defaults={"data": source.data})
    return name


def _check_variants(models: Mapping[str, Any]) -> None:
    """Other faults may wait, but a variant's form is drawn from its parent's model."""
    simulated = set()
    for name, one in models.items():
        if "variant_of" in one and one["variant_of"].strip() not in simulated:
            raise InputError(f"{name} must be a variant of an ACT-R model that comes before it.")
        if "predictions" not in one:
            simulated.add(name)

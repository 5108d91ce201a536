"""A researcher's ACT-R models."""

from itertools import count

from django.db import transaction
from django.db.models import QuerySet

from knowzones.engine.actr.model import Model
from knowzones.errors import InputError
from knowzones.formats import Source
from knowzones.formats.actr import parse_model
from knowzones.formats.actr.reader import MAX_SIZE
from knowzones.formats.sheets import decode
from knowzones.phrases import listed

from ...courses.api import User
from ..models import ModelFile
from .revisions import refuse_outdated, revision_of
from .snapshots import plain_stem

STARTER = """\
(define-model choice
  (sgp :esc t :egs 0.5)
  (chunk-type task state answer)
  (define-chunks start done tea coffee (g isa task state start))

  (p take-tea
     =goal> state start
   ==>
     =goal> state done answer tea)

  (p take-coffee
     =goal> state start
   ==>
     =goal> state done answer coffee)

  (spp take-tea :u 1)
  (goal-focus g))
"""


def model_files_of(user: User) -> QuerySet[ModelFile]:
    return ModelFile.objects.filter(owner=user)


@transaction.atomic
def add_model_file(user: User, source: Source, version: int = 7) -> ModelFile:
    """Nothing is replaced: a name that another text has gets a number."""
    _check_size(source)
    try:
        text = _with_plain_newlines(decode(source.data, "", source.name))
    except InputError as error:
        raise InputError("this is not the text of a model", file=source.name) from error
    stem, given = plain_stem(source.name), {"text": text, "version": version}
    for number in count(1):
        name = f"{stem}-{number}.lisp" if number > 1 else f"{stem}.lisp"
        found, _ = model_files_of(user).get_or_create(
            name__iexact=name, defaults={"owner": user, "name": name, **given}
        )
        if found.text == text:
            break
    return found


def model_revision(file: ModelFile) -> str:
    return revision_of(file.text, file.version)


@transaction.atomic
def revise_model_file(file: ModelFile, text: str, version: int, based_on: str = "") -> None:
    stored = ModelFile.objects.select_for_update().get(pk=file.pk)
    file.text, file.version = _with_plain_newlines(text), version
    if model_revision(file) != model_revision(stored):
        refuse_outdated(based_on, model_revision(stored), file.name)
    _check_size(file.source)
    file.save()


def read_model_file(file: ModelFile) -> Model:
    return parse_model(file.text, file.name, file.version)


def delete_model_file(file: ModelFile) -> None:
    needing = [
        study.title
        for study in file.owner.studies.all()
        if any(one.get("file") == file.name for one in study.values.get("models", {}).values())
    ]
    if needing:
        raise InputError(f"{file.name} cannot be deleted while a study uses it: {listed(needing)}")
    file.delete()


def _check_size(source: Source) -> None:
    if len(source.data) > MAX_SIZE:
        cause = f"the model is larger than the limit of {MAX_SIZE / 1e6:g} MB"
        raise InputError(cause, file=source.name)


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")

"""A result as bytes: a zip of `header.json` and one `.npy` file for each array."""

import json
from dataclasses import asdict
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from knowzones.engine.zones.assessment import Assessment
from knowzones.engine.zones.evidence import Evidence, Question
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.network.model import Model
from knowzones.engine.zones.network.structure import Structure
from knowzones.engine.zones.vocabulary import Link, Skill

from .result import Result

FORMAT = 1


def pack(result: Result) -> bytes:
    assessment, evidence = result.assessment, result.assessment.evidence
    header = {
        "format": FORMAT,
        "student_ids": result.student_ids,
        "question_ids": result.question_ids,
        "students": evidence.students,
        "questions": [asdict(question) for question in evidence.questions],
        "links": evidence.links,
        "exams": evidence.exams,
        "skills": assessment.graph.skills,
    }
    arrays = {
        "points": evidence.points,
        "tags": evidence.tags,
        "zones": assessment.zones,
        "probabilities": assessment.probabilities,
    }
    if model := assessment.model:
        header["model"] = {"sittings": sorted(model.sittings), "rules": model.structure.names}
        arrays |= {name: getattr(model, name) for name in ("rules", "guess", "slip", "marks")}
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("header.json", json.dumps(header))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, array, allow_pickle=False)
    return packed.getvalue()


def unpack(packed: bytes) -> Result:
    with np.load(BytesIO(packed), allow_pickle=False) as archive:
        header = json.loads(archive["header.json"])
        if header["format"] > FORMAT:
            raise ValueError("This run was stored by a later release of KnowZones.")
        evidence = Evidence(
            students=tuple(header["students"]),
            questions=tuple(
                Question(**each | {"skills": tuple(Skill(*skill) for skill in each["skills"])})
                for each in header["questions"]
            ),
            points=archive["points"],
            tags=archive["tags"],
            links=tuple(Link(*link) for link in header["links"]),
            exams=tuple(header["exams"]),
        )
        graph = SkillGraph.of(evidence)
        # Columns are found by name, so the format does not depend on how the engine orders skills.
        stored = {Skill(*skill): column for column, skill in enumerate(header["skills"])}
        columns = np.array([stored[skill] for skill in graph.skills], np.intp)
        zones, probabilities = (archive[n].take(columns, 1) for n in ("zones", "probabilities"))
        model = _model(header["model"], archive, evidence, graph) if "model" in header else None
    for array in (evidence.points, evidence.tags, zones, probabilities):
        array.flags.writeable = False  # Every request in the process shares them.
    return Result(
        Assessment(evidence, graph, zones, probabilities, model),
        tuple(header["student_ids"]),
        tuple(header["question_ids"]),
    )


def _model(header: dict[str, Any], archive: Any, evidence: Evidence, graph: SkillGraph) -> Model:
    sittings = frozenset((Skill(*skill), exam) for skill, exam in header["sittings"])
    structure = Structure.of(evidence, graph, sittings)
    rules = archive["rules"][structure.rows_in(header["rules"])]
    return Model(structure, sittings, rules, archive["guess"], archive["slip"], archive["marks"])

"""A learnt model applied to evidence."""

from dataclasses import dataclass, replace
from itertools import pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.progress import Progress, silent
from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.network.attendance import Attendance
from knowzones.engine.zones.network.beliefs import Block, Part, block_count, thread_pool
from knowzones.engine.zones.network.model import ABILITIES, Model, logistic, logits
from knowzones.engine.zones.network.scores import answered_items, scores_of

# The model itself may be wrong, so no answers make anything surer than this.
DOUBT = 0.001
ROUNDS = 6  # Of propagation.
EXACT_WITHIN = 100_000  # Products for each student and ability.
FEW_NODES = 12  # Up to this many, ten times the cost is borne, which any likely exam fits in.


@dataclass(frozen=True, eq=False)
class Posterior:
    """Rows are the evidence's students."""

    probabilities: NDArray[np.float32]  # Of knowing each of the graph's skills.
    predictions: NDArray[np.float32]  # Of a right answer to each question, were it asked afresh.
    abilities: NDArray[np.float32]  # The mean, in standard deviations of the class.


def posterior(
    model: Model, evidence: Evidence, progress: Progress = silent, *, whole: Evidence | None = None
) -> Posterior:
    """`evidence` has the model's questions and links, and any students, marks and tags.

    A prediction for an answered cell has seen that answer; blank the cell to hold it out. The
    `whole` evidence, from before that, then tells which exams each student sat.
    """
    students, questions = evidence.points.shape
    scores = scores_of(evidence, model.structure)
    sat = scores_of(whole, model.structure) if whole else scores
    attendance = Attendance.of(model.structure, sat)
    structure, scores = attendance.structure, attendance.spread(scores)
    marks = np.flatnonzero(structure.originals < questions)
    wanted = np.union1d(marks, answered_items(scores))
    affordable = EXACT_WITHIN * (10 if structure.nodes <= FEW_NODES else 1)
    part = Part(structure, structure.nodes, wanted, exact_within=affordable)
    chances = part.chances(model.rules)
    factors = part.nodes + part.groups[np.argsort(part.items)[wanted.searchsorted(marks)]]
    right = logistic(logits(structure, model.rules)[structure.nodes + structure.originals[marks]])
    right = right.astype(np.float32)
    found = Posterior(
        np.empty((students, len(structure.skill_nodes)), np.float32),
        np.empty((students, len(marks)), np.float32),
        np.empty(students, np.float32),
    )

    def solve(rows: slice) -> int:
        padded = Block(part, scores[:, rows]).beliefs(chances, ROUNDS)
        ability, readiness, known = (each[..., : rows.stop - rows.start] for each in padded)
        nodes = np.einsum("tj,tnrj->nj", ability, known)
        found.probabilities[rows] = nodes[structure.skill_nodes].T.clip(DOUBT, 1 - DOUBT)
        answers = np.einsum("tqrj,qrt->tqj", readiness[:, factors], right)
        found.predictions[rows] = np.einsum("tj,tqj->jq", ability, answers).clip(DOUBT, 1 - DOUBT)
        found.abilities[rows] = np.einsum("t,tj->j", ABILITIES, ability)
        return rows.start

    edges = np.linspace(0, students, block_count(students) + 1).astype(int).tolist()
    with thread_pool() as pool:
        for done in pool.map(solve, starmap(slice, pairwise(edges))):
            progress(done / students, "Inferring probabilities")
    for item, copy, some in attendance.moves:
        if item < questions:
            found.predictions[some, item] = found.predictions[some, marks.searchsorted(copy)]
    return replace(found, predictions=found.predictions[:, :questions])

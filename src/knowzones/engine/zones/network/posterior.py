"""A learnt model applied to evidence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.progress import Progress, part_of, silent
from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.network.beliefs import Block, Part, block_count, thread_pool
from knowzones.engine.zones.network.model import ABILITIES, Model, logistic, logits
from knowzones.engine.zones.network.scores import answered_items, scores_of
from knowzones.engine.zones.sampling import answered, only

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


def knowledge(
    model: Model, evidence: Evidence, graph: SkillGraph, progress: Progress = silent
) -> NDArray[np.float32]:
    """Each student's probabilities as of the last exam that they sat, like their zones.

    Otherwise one student's resit would turn everybody else's marks into old news.
    """
    exams = np.array([question.exam for question in evidence.questions], np.int16)
    last = np.where(answered(evidence), exams, -1).max(axis=1, initial=-1)
    newest = last.max(initial=-1)
    last[last < 0] = newest
    found = np.empty((len(last), len(graph)), np.float32)
    for exam in np.unique(last).tolist():
        rows = np.flatnonzero(last == exam)
        step = part_of(progress, np.mean(last < exam), np.mean(last <= exam))
        then = model if exam == newest else model.until(exam, evidence, graph)
        found[rows] = posterior(then, only(evidence, rows), step).probabilities
    return found


def posterior(model: Model, evidence: Evidence, progress: Progress = silent) -> Posterior:
    """`evidence` has the model's questions and links, and any students, marks and tags.

    A prediction for an answered cell has seen that answer; blank the cell to hold it out.
    """
    structure, (students, questions) = model.structure, evidence.points.shape
    scores = scores_of(evidence, structure)
    wanted = np.union1d(np.arange(questions), answered_items(scores))
    affordable = EXACT_WITHIN * (10 if structure.nodes <= FEW_NODES else 1)
    part = Part(structure, structure.nodes, wanted, exact_within=affordable)
    chances = part.chances(model.rules)
    factors = part.nodes + part.groups[np.argsort(part.items)[:questions]]
    right = logistic(logits(structure, model.rules)[structure.nodes :][:questions])
    right = right.astype(np.float32)
    found = Posterior(
        np.empty((students, len(structure.skill_nodes)), np.float32),
        np.empty((students, questions), np.float32),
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
        for done in pool.map(solve, map(slice, edges, edges[1:])):
            progress(done / students, "Inferring probabilities")
    return found

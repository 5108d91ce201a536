"""The zone and probability of every skill for every student."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.progress import Progress, part_of, silent
from knowzones.engine.zones import published
from knowzones.engine.zones.cohorts import blocks
from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.network.model import Model
from knowzones.engine.zones.network.notes import notes_on
from knowzones.engine.zones.pieces import pieces_of
from knowzones.engine.zones.rules import Zoning
from knowzones.engine.zones.tally import Tally
from knowzones.engine.zones.vocabulary import Zone
from knowzones.errors import InputError

METHODS = ("network", "published")


@dataclass(frozen=True)
class Settings:
    """How probabilities are computed. Zones depend on none of this."""

    method: str = "network"
    prior: published.Prior = published.PRIOR  # This and `error` are for the published method.
    error: float | None = None  # One error rate in place of the method's own.

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"the method must be {' or '.join(METHODS)}, not {self.method!r}")
        if self.prior != "rate" and (isinstance(self.prior, str) or not 0 <= self.prior <= 1):
            raise InputError(f"the prior must be from 0 to 1, or 'rate', not {self.prior!r}")
        # At 0 a pass beside a failure is impossible, and above a half a pass counts against.
        if self.error is not None and (isinstance(self.error, str) or not 0 < self.error <= 0.5):
            raise InputError(f"the error must be above 0 and at most 0.5, not {self.error!r}")


@dataclass(frozen=True, eq=False)
class Assessment:
    evidence: Evidence
    graph: SkillGraph
    zones: NDArray[np.uint8]  # Students by `graph.skills`; each is a `Zone`.
    probabilities: NDArray[np.float32]
    model: Model | None = None  # What the network method learnt.

    @property
    def notes(self) -> tuple[str, ...]:
        """Why the probabilities deserve less trust than usual, if they do."""
        return notes_on(self.evidence) if self.model else ()

    def mean_probabilities(self, student: int | None = None) -> dict[Zone, float]:
        """The mean probability in each zone that is not empty, for one student or the class."""
        rows = slice(None) if student is None else student
        zones, probabilities = self.zones[rows], self.probabilities[rows]
        return {
            zone: float(inside.mean(dtype=np.float64))
            for zone in Zone
            if (inside := probabilities[zones == zone.value]).size
        }


def infer(
    evidence: Evidence, settings: Settings | None = None, progress: Progress = silent
) -> Assessment:
    settings = settings or Settings()
    graph = SkillGraph.of(evidence)
    zones = np.empty((len(evidence.students), len(graph)), np.uint8)
    if settings.method == "network":
        model, probabilities = _by_network(evidence, graph, part_of(progress, 0, 0.95))
        progress = part_of(progress, 0.95, 1)
    else:
        model, probabilities = None, np.empty(zones.shape, np.float32)
    for block in blocks(len(zones)):
        progress(block.start / len(zones), "Inferring zones")
        tally = Tally(pieces_of(evidence, graph, block), len(graph))
        zones[block] = Zoning(graph, tally).zones()
        if model is None:
            probabilities[block] = published.probabilities(
                evidence, graph, tally, prior=settings.prior, error=settings.error
            )
    progress(1.0, "Inferring zones")
    return Assessment(evidence, graph, zones, probabilities, model)


def _by_network(
    evidence: Evidence, graph: SkillGraph, progress: Progress
) -> tuple[Model, NDArray[np.float32]]:
    # These load Numba, which a process that only reads assessments should not pay for.
    from knowzones.engine.zones.network.fitting import fit
    from knowzones.engine.zones.network.posterior import posterior

    model = fit(evidence, graph, part_of(progress, 0, 0.7))
    return model, posterior(model, evidence, part_of(progress, 0.7, 1)).probabilities

"""How right the network method is: `python -m benchmarks.network_accuracy DATA`.

DATA holds graphs/metacademy.csv, and exams/ with peer-scores.csv and a folder for each set:
marks.csv, map.csv, holdout.csv, and where it has them links.csv and true_skills.csv.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import knowzones
from benchmarks.curriculum import gated, paced, simulate
from benchmarks.tables import print_table
from knowzones.engine.statistics.scores import auc, log_loss
from knowzones.engine.zones.assessment import Assessment, infer
from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.network import posterior
from knowzones.engine.zones.vocabulary import Link, Zone
from tests.network.enumeration import enumerate_posterior

CLASSES = {30: 10, 1000: 2}  # How many classes of each size.
SIX_ZONES = (Zone.VKS, Zone.DKS, Zone.PKS, Zone.PNS, Zone.DNS, Zone.VNS)


def assessed(folder: Path) -> Assessment:
    links = folder / "links.csv"
    files = folder / "marks.csv", folder / "map.csv", links if links.exists() else None
    return knowzones.assess(*files).assessment


def held_out_loss(evidence: Evidence, holdout: pd.DataFrame) -> float:
    cells = (
        pd.Index(evidence.students).get_indexer(holdout.student),
        pd.Index([each.name for each in evidence.questions]).get_indexer(holdout.question),
    )
    rest = replace(evidence, points=evidence.points.copy())
    rest.points[cells] = np.nan
    predictions = posterior.posterior(infer(rest).model, rest).predictions
    return log_loss(evidence.points[cells], predictions[cells])


def errors_from_exact(found: Assessment) -> list[str]:
    """As shipped, and by the propagation that a large course gets."""
    if len(found.graph) > 12:
        return ["", ""]
    exact, _ = enumerate_posterior(found.model, found.evidence)
    with patch.object(posterior, "EXACT_WITHIN", 0):
        propagated = posterior.posterior(found.model, found.evidence).probabilities
    return [f"{abs(each - exact).mean():.4f}" for each in (found.probabilities, propagated)]


def exams(folder: Path) -> None:
    rows, gaps, recovered = [], [], []
    peers = pd.read_csv(folder / "peer-scores.csv").groupby("dataset").logloss.min()
    for name, best in peers.items():
        found = assessed(folder / name)
        loss = held_out_loss(found.evidence, pd.read_csv(folder / name / "holdout.csv", dtype=str))
        figures = f"{loss:.4f}", f"{best:.4f}", f"{loss - best:+.4f}"
        rows.append([name, *figures, *errors_from_exact(found)])
        if (file := folder / name / "true_skills.csv").exists():
            concepts = [skill.concept for skill in found.graph.skills]
            truth = pd.read_csv(file, index_col=0).loc[list(found.evidence.students), concepts]
            right = ((found.probabilities > 0.5) == truth.to_numpy()).mean()
            recovered.append(f"{name}: {right:.1%} of the true skills are recovered.")
        else:
            gaps.append(loss - best)
    rows.append(["Mean of the real sets", "", "", f"{np.mean(gaps):+.4f}", "", ""])
    header = "Set", "Held-out log-loss", "Best peer", "Difference"
    print_table((*header, "Error from exact", "By propagation"), rows)
    print("", *recovered, "", sep="\n")


def calibration_error(known: NDArray[np.bool_], probability: NDArray[np.float32]) -> float:
    """The mean gap between probability and truth, in ten bins of equal width."""
    bins = np.minimum(probability * 10, 9).astype(int)
    return abs(np.bincount(bins, probability - known)).sum() / len(known)


def simulated_classes(graph: Path) -> None:
    links = [Link(*row) for row in pd.read_csv(graph).to_numpy()]
    scores, zones = [], []
    for process in (gated, paced):
        for students, classes in CLASSES.items():
            figures, held, truly = [], np.zeros(len(Zone), int), np.zeros(len(Zone), int)
            for seed in range(classes):
                evidence, known, tested = simulate(links, process, students, seed)
                found = infer(evidence)
                figures.append(
                    [
                        score(known[:, skills].ravel(), found.probabilities[:, skills].ravel())
                        for score in (calibration_error, auc)
                        for skills in (tested, ~tested)
                    ]
                )
                held += np.bincount(found.zones.ravel(), minlength=len(Zone))
                truly += np.bincount(found.zones[known], minlength=len(Zone))
            name = f"{process.__name__}, {classes} classes of {students:,}"
            scores.append([name, *(f"{figure:.3f}" for figure in np.mean(figures, axis=0))])
            zones.append([name, *(f"{truly[zone]:,} of {held[zone]:,}" for zone in SIX_ZONES)])
    header = "Calibration error, tested", "Untested", "AUC, tested", "Untested"
    print_table(("Simulated; the mean of each class's figure", *header), scores)
    print()
    print_table(("Simulated; skills truly known", *(zone.name for zone in SIX_ZONES)), zones)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    exams(data / "exams")
    simulated_classes(data / "graphs" / "metacademy.csv")

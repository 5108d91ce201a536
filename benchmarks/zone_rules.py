"""The zone rules on a simulated class, beside a NetworkX walk for each student."""

import argparse

import numpy as np

from benchmarks.measuring import Timed, peak_megabytes, timed
from benchmarks.networkx_walk import Walk
from benchmarks.simulated import simulated_class
from benchmarks.tables import duration, print_table
from knowzones.engine.zones.assessment import Settings, infer
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.reasons import basis, explain
from knowzones.engine.zones.rules import zones_of
from knowzones.engine.zones.vocabulary import Zone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=10_000)
    parser.add_argument("--skills", type=int, default=1_000)
    parser.add_argument("--questions", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    size = parser.parse_args()
    evidence = simulated_class(**vars(size))
    skills = SkillGraph.of(evidence).skills
    rows = []

    def record(name: str, run: Timed) -> None:
        times = duration(run.seconds), duration(run.cpu_seconds)
        rows.append((name, *times, f"{peak_megabytes():.0f} MB"))

    engine = timed(lambda: zones_of(evidence, SkillGraph.of(evidence)), repeats=5)
    record("Zones", engine)
    walk = timed(lambda: Walk(evidence, skills).zones())
    record("Zones by a NetworkX walk", walk)
    if not np.array_equal(engine.result, walk.result):
        raise SystemExit("The engine and the walk disagree.")
    inferred = timed(lambda: infer(evidence, Settings("published")))
    record("Zones and published probabilities", inferred)
    record("One student's reasons", timed(lambda: explain(inferred.result, 0), repeats=21))
    record("Every student's reasons", timed(lambda: basis(inferred.result)))

    print(
        f"Simulated: {size.students:,} students, {len(skills):,} skills, "
        f"{len(evidence.links):,} links, {size.questions:,} questions."
    )
    print(", ".join(f"{zone.name} {np.mean(engine.result == zone.value):.0%}" for zone in Zone))
    print()
    print_table(("Work", "Time", "CPU", "Peak memory so far"), rows)
    print(f"\nThe same zones, {walk.seconds / engine.seconds:.0f} times as fast as the walk.")


if __name__ == "__main__":
    main()

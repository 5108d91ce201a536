"""The questions that the chooser needs to reach a footprint, against a random choice.

    python -m benchmarks.chooser LINKS.csv

The banks are simulated over the given graph. A target is a share of the whole bank's footprint.
"""

import argparse

import numpy as np

from benchmarks.curriculum import gated, simulate
from benchmarks.tables import print_table
from knowzones.engine.zones.evidence import Evidence, Question
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.rules import zones_of
from knowzones.engine.zones.validation.footprint import REACHED, Bank
from knowzones.engine.zones.vocabulary import Link
from knowzones.formats import ReadOptions, Source, read

SHARES = (0.25, 0.5, 0.75, 0.9, 1.0)
ORDERS = 200


def links_in(path: str) -> tuple[Link, ...]:
    return tuple(
        link for link, _ in read(Source.of(path, "links"), ReadOptions(kind="links")).links
    )


def one_skill_each(links: tuple[Link, ...], size: int | None, seed: int) -> Evidence:
    skills = SkillGraph(links).skills
    drawn = np.random.default_rng(seed).permutation(len(skills))[:size]
    questions = tuple(Question(f"Q{at}", (skills[at],)) for at in drawn)
    return Evidence((), questions, np.empty((0, len(questions))), links=links)


def random_footprints(bank: Bank) -> np.ndarray:
    """Random orders by how many of their first questions are asked."""
    rng, questions = np.random.default_rng(0), bank.evidence.questions
    found = []
    for _ in range(ORDERS):
        asked = rng.permutation(len(questions)) <= np.arange(len(questions))[:, None]
        perfect = Evidence(("",) * len(questions), questions, np.where(asked, 1.0, np.nan))
        found.append(np.isin(zones_of(perfect, bank.graph), REACHED).sum(axis=1))
    return np.array(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("links", help="A table of links, such as Metacademy's.")
    links = links_in(parser.parse_args().links)
    banks = {
        "one for each concept": one_skill_each(links, None, 0),
        "one skill each": one_skill_each(links, 60, 1),
        "up to three skills each": simulate(links, gated, 1, 2).evidence,
    }
    rows = []
    for name, evidence in banks.items():
        bank, size = Bank(evidence), len(evidence.questions)
        by_chance = random_footprints(bank)
        for share in SHARES:
            target = int(np.ceil(share * by_chance[0, -1]))
            chosen = len(bank.fewest(range(size), target))
            random = np.mean((by_chance < target).sum(axis=1) + 1)
            figures = f"{target} ({share:.0%})", str(chosen), f"{random:.1f}"
            rows.append((f"{size} questions, {name}", *figures, f"{chosen / random:.2f}"))
    print_table(("Simulated bank", "Footprint", "Chosen", "Random, mean", "Ratio"), rows)


if __name__ == "__main__":
    main()

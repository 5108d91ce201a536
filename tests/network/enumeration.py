"""The exact reference: a model's posterior by listing every pattern of known and lacking nodes."""

from itertools import product

import numpy as np
from scipy.special import expit, softmax

from knowzones.engine.zones.network.model import ABILITIES, ABILITY_SHARES
from knowzones.engine.zones.network.scores import scores_of


def enumerate_posterior(model, evidence):
    """Each student's probability of knowing each skill, and of a right answer to each question."""
    structure = model.structure
    patterns = np.array(list(product((0, 1), repeat=structure.nodes)))

    def chance(rule, parents):
        """Patterns by abilities."""
        low, high, near, slope = model.rules[rule]
        lacking = len(parents) - patterns[:, list(parents)].sum(axis=1)
        level = np.where(lacking == 0, high, low + near * ((lacking == 1) & (len(parents) > 1)))
        return expit(level[:, None] + slope * ABILITIES)

    prior = np.log(ABILITY_SHARES)
    for node in range(structure.nodes):
        known = chance(node, structure.parents[node])
        prior = prior + np.log(np.where(patterns[:, [node]], known, 1 - known))
    right = np.array(
        [
            chance(structure.nodes + item, structure.parents[structure.nodes + group])
            for item, group in enumerate(structure.groups)
        ]
    )
    skills, answers = [], []
    for scores in scores_of(evidence, structure).T:
        seen = ~np.isnan(scores)
        score = scores[seen, None, None]
        likelihood = np.log(score * right[seen] + (1 - score) * (1 - right[seen])).sum(axis=0)
        weights = softmax(prior + likelihood)
        skills.append(weights.sum(axis=1) @ patterns[:, structure.skill_nodes])
        answers.append((right[: len(evidence.questions)] * weights).sum(axis=(1, 2)))
    return np.array(skills), np.array(answers)

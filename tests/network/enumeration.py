"""The exact reference: a model's posterior by listing every pattern of known and lacking nodes."""

from functools import cache
from itertools import product

import numpy as np
from scipy.special import expit, softmax

from knowzones.engine.zones.network.model import ABILITIES, ABILITY_SHARES
from knowzones.engine.zones.network.scores import scores_of


def latest_exams(evidence, student):
    """For each skill on which the student has a piece of evidence."""
    tags, latest = evidence.tags[evidence.tags["student"] == student], {}
    for at, question in enumerate(evidence.questions):
        tagged = [question.skills[place] for place in tags["skill"][tags["question"] == at]]
        for skill in tagged or (() if np.isnan(evidence.points[student, at]) else question.skills):
            latest[skill] = max(latest.get(skill, 0), question.exam)
    return latest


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

    @cache
    def right_at(renewed):
        """Items by patterns by abilities, where those nodes of older exams stand for today's."""
        today = {structure.names[node][:2]: node for node in structure.skill_nodes}
        nodes = [
            today[name[:2]] if node in renewed else node
            for node, name in enumerate(structure.names[: structure.nodes])
        ]
        return np.array(
            [
                chance(structure.nodes + item, [nodes[at] for at in structure.parents_of(item)])
                for item in range(len(structure.groups))
            ]
        )

    skills, answers = [], []
    for student, scores in enumerate(scores_of(evidence, structure).T):
        latest = {(*skill, exam) for skill, exam in latest_exams(evidence, student).items()}
        right = right_at(frozenset(at for at, name in enumerate(structure.names) if name in latest))
        seen = ~np.isnan(scores)
        score = scores[seen, None, None]
        likelihood = np.log(score * right[seen] + (1 - score) * (1 - right[seen])).sum(axis=0)
        weights = softmax(prior + likelihood)
        skills.append(weights.sum(axis=1) @ patterns[:, structure.skill_nodes])
        answers.append((right[: len(evidence.questions)] * weights).sum(axis=(1, 2)))
    return np.array(skills), np.array(answers)

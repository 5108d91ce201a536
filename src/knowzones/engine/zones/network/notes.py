"""Plain words for a class whose answers leave the network little to learn."""

import numpy as np

from knowzones.engine.zones.evidence import Evidence

FEW = 20  # Students. Below this the built-in expectations outweigh the class.


def notes_on(evidence: Evidence) -> tuple[str, ...]:
    tags = evidence.tags
    marked = ~np.isnan(evidence.points)
    marked[tags["student"], tags["question"]] = False
    students = len(np.union1d(np.flatnonzero(marked.any(axis=1)), tags["student"]))
    if not students:
        return ("Nobody has a mark yet, so the probabilities are only typical values.",)

    notes = []
    if students < FEW:
        who = "one student has" if students == 1 else f"{students} students have"
        notes.append(
            f"Only {who} any marks, too few to learn how hard each question is. The probabilities "
            "rest mostly on typical rates of guessing and slipping, so read them as rough."
        )
    full = evidence.points >= np.array([question.maximum for question in evidence.questions])
    if full[marked].all() and tags["shown"].all():
        notes.append(
            "Every answer is right, so the marks say little: they cannot tell a class that knows "
            "everything from questions that are too easy."
        )
    elif not evidence.points[marked].any() and not tags["shown"].any():
        notes.append(
            "Every answer is wrong, so the marks say little: they cannot tell a class that knows "
            "nothing from questions that are too hard or wrongly marked."
        )
    return tuple(notes)

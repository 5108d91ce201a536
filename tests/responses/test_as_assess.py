"""The site and `assess` are two ways to the same zones, and to the same refusals."""

import pytest

from knowzones.apps.responses import api
from knowzones.engine.zones.assessment import Settings, infer
from knowzones.engine.zones.vocabulary import Zone
from knowzones.errors import InputError
from knowzones.formats import Source
from knowzones.formats.joining import read_evidence
from knowzones.formats.replies import Replies
from tests.formats.samples import RUBRIC, evaluations, export

MAP = "question,concept,max\nQ1,Arrays,2\nQ1,Loops,2\nQ2,Sorting,3\n"
LINKS = "prerequisite,concept\narrays,Sorting\nIndexing,Arrays\nSorting,Searching\n"
TAGS = "student,question,concept,shown\nNOE@example.edu,q1,arrays,yes\n"
LONG = "student,exam,date,question,score\n"
CASES = {
    "tags": {"a": "id,email,Q1,Q2\n1,ida@example.edu,2,3\n2,noe@example.edu,1,\n", "tags": TAGS},
    "a tool's number": {
        "a": "id,Canvas ID,Q1\n0429,11,2\n11,12,0\n",
        "b": "Canvas ID,Q2\n11,3\n12,0\n0429,3\n",
    },
    "lost zeros": {"a": "student,Q1\n0429,2\n", "b": "student,Q2\n429,0\n"},
    "two exams with a Q1": {
        "a": LONG + "bo,Final,2026-06-01,Q1,3\nbo,Quiz,2026-02-01,Q1,2\ncy,Quiz,2026-02-01,Q1,0\n",
        "map": "exam,question,concept,max\nQuiz,Q1,Arrays,2\nFinal,Q1,Sorting,10\n",
    },
    "ones and zeros": {"a": "student,Q1,Q2\nbo,1,0\n"},
    "an export": {"a": export("blackboard-results")},
    "a rubric": {"a": evaluations()},
}
REFUSALS = {
    "a.csv, row 1: .* out of 5 here, but out of 2 in map.csv": {
        "a": "student,Q1\nOut of,5\nbo,2\n"
    },
    "3 is above the maximum of 2. .*bonus": {"a": "student,Q1\nbo,3\n"},
    "bo@example.edu is student “2”": {
        "a": "id,email,Q1\n1,,2\n2,bo@example.edu,0\n",
        "b": "id,email,Q2\n1,bo@example.edu,0\n",
    },
    "429 and 0429": CASES["lost zeros"],
}


def sources(texts):
    texts = {"map": MAP, "links": LINKS} | texts
    return {
        stem: Source(f"{stem}.csv", text.encode() if isinstance(text, str) else text)
        for stem, text in texts.items()
    }


def by_command(course, files, replies):
    marks = [files[stem] for stem in "ab" if stem in files]
    return read_evidence(marks, files["map"], files["links"], files.get("tags"), Replies(replies))[
        0
    ]


def by_site(course, files, replies):
    batch = api.receive(course, None, list(files.values()))
    for upload in api.waiting(course, batch):
        of_reader = {f"answer:{key}": reply for key, reply in replies.items()}
        api.revise(upload, of_reader | {"choice:near": replies.get("near", "")})
    api.apply_batch(course, batch)
    return api.evidence_of(course).evidence


def zones(evidence):
    assessment = infer(evidence, Settings())
    return {
        (student, skill): Zone(assessment.zones[row, column])
        for row, student in enumerate(evidence.students)
        for column, skill in enumerate(assessment.graph.skills)
    }


@pytest.mark.parametrize("case", CASES)
def test_the_same_files_give_the_same_zones(course, case):
    given = course, sources(CASES[case]), RUBRIC | {"near": "same"}
    found = zones(by_command(*given))
    assert found == zones(by_site(*given))
    assert len(set(found.values())) > 1


@pytest.mark.parametrize("way", [by_command, by_site])
@pytest.mark.parametrize("words", REFUSALS)
def test_the_same_files_are_refused_in_the_same_words(course, way, words):
    with pytest.raises(InputError, match=words):
        way(course, sources(REFUSALS[words]), {})

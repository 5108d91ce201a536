import io

import pytest
from PIL import Image, ImageDraw

from knowzones.apps.courses.api import Person, enrol
from knowzones.apps.exams import api as exams

NAMES = {"10001": "Ana Alpha", "10002": "Gil Gamma", "10003": "Gil Gamma", "10004": "Zoë Beta"}


@pytest.fixture
def exam(course):
    people = [Person({"id": code}, name) for code, name in NAMES.items()]
    enrol(course, [*people, Person({"id": "10005", "login": "gamma"}, "Lee Delta")])
    exam = exams.create_exam(course, "Midterm")
    exams.questions_named(exam, ["Q1", "Q2"])
    return exam


@pytest.fixture
def papers():
    """The bytes of a file with `each` pages for each name, which heads its first page."""

    def papers(*names, each=3, format="PDF"):
        pages = []
        for name in names:
            for number in range(1, each + 1):
                pages.append(Image.new("RGB", (425, 550), "white"))
                draw = ImageDraw.Draw(pages[-1])
                draw.text((30, 20), f"Name: {name}" * (number == 1), "black", font_size=20)
                draw.text((30, 90), f"Work on page {number}", "navy", font_size=16)
        file = io.BytesIO()
        more = {"save_all": True, "append_images": pages[1:]} if pages[1:] else {}
        pages[0].save(file, format, **more)
        return file.getvalue()

    return papers

import pytest

from knowzones.apps.courses.api import (
    Course,
    Identifier,
    Match,
    Person,
    Student,
    enrol,
    match,
    search_students,
)
from knowzones.errors import InputError


def ids(*values):
    return [Person({"id": value}, place=f"row {row}") for row, value in enumerate(values, 2)]


def stored():
    return list(Student.objects.order_by("pk").values()), list(
        Identifier.objects.order_by("pk").values()
    )


def test_the_same_roster_twice_changes_nothing(course):
    roster = [
        Person({"id": "00123", "email": "a@example.edu"}, "Sam Lee", "A"),
        Person({"id": "123"}, "Sam Lee"),
    ]
    first, before = enrol(course, roster), stored()
    assert [Student.objects.get(pk=pk).code for pk in first] == ["00123", "123"]
    assert enrol(course, roster[::-1]) == first[::-1]
    assert stored() == before


@pytest.mark.parametrize(
    "identifiers",
    [
        {"id": " 7 "},
        {"email": "Ada@Example.EDU"},
        {"id": "ada@example.edu"},
        {"id": "", "login": "ADA"},
        {"canvas": "90"},
    ],
)
def test_any_identifier_finds_the_student(course, identifiers):
    known = {"id": "7", "email": "ada@example.edu", "login": "ada", "canvas": "90"}
    assert enrol(course, [Person(known)]) == enrol(course, [Person(identifiers)])


def test_one_tools_number_is_not_another_students_id(course):
    enrol(course, ids("90"))
    enrol(course, [Person({"canvas": "90"})])
    assert {student.code for student in course.students.all()} == {"90", "canvas:90"}


def test_a_known_student_gains_details_and_loses_none(course):
    [pk] = enrol(course, ids("7"))
    enrol(course, [Person({"id": "7", "login": "ada"}, "Ada", "A")])
    enrol(course, [Person({"login": "ada"}, "A. L.", "B")])
    enrol(course, ids("7"))
    assert list(course.students.values_list("pk", "code", "name", "section")) == [
        (pk, "7", "Ada", "B")
    ]


def test_courses_share_no_students(course):
    [theirs] = enrol(Course.objects.create(name="Botany"), ids("7"))
    assert enrol(course, ids("7")) != [theirs]
    with pytest.raises(InputError, match="not in this course"):
        enrol(course, ids("8"), same_as={0: theirs})


@pytest.mark.parametrize("call", [enrol, match])
@pytest.mark.parametrize(
    ("identifiers", "cause"),
    [
        (
            {"id": "1", "login": "bo"},
            "the identifiers belong to different students: 1 is student “1”, but bo is student “2”",
        ),
        ({"id": "NEW"}, "student “NEW” is listed twice, here and in row 2"),
        ({"login": "cy"}, "student “3” is listed twice, here and in row 3"),
        ({"id": " "}, "the student has no identifier"),
        ({"id": "9" * 256}, "a student's identifier, name or section is over 255 characters"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_saved(course, call, identifiers, cause):
    enrol(
        course, [*ids("1"), Person({"id": "2", "login": "bo"}), Person({"id": "3", "login": "cy"})]
    )
    before = stored()
    with pytest.raises(InputError) as raised:
        call(course, [*ids("new", "3"), Person(identifiers, place="row 4")], file="marks.csv")
    assert str(raised.value) == f"marks.csv, row 4: {cause}"
    assert stored() == before


def test_an_id_that_lost_its_zeros_is_offered_then_remembered(course):
    [pk] = enrol(course, ids("0429"))
    student, before = Student.objects.get(), stored()
    assert match(course, ids("429", "5")) == [Match(None, student), Match(None)]
    assert stored() == before
    assert enrol(course, ids("429"), same_as={0: pk}) == [pk]
    assert match(course, ids("429")) == [Match(student)]


@pytest.mark.parametrize(
    ("known", "listed"),
    [(["0429", "00429"], ["429"]), (["0429"], ["429", "0429"]), (["0429"], ["429", "00429"])],
)
def test_no_near_match_is_offered_where_there_is_doubt(course, known, listed):
    enrol(course, ids(*known))
    assert not any(found.near for found in match(course, ids(*listed)))


def test_a_large_roster_is_saved_in_batches(course, django_assert_max_num_queries):
    roster = [Person({"id": str(n), "email": f"{n}@example.edu"}) for n in range(3000)]
    with django_assert_max_num_queries(60):
        assert len(set(enrol(course, roster))) == 3000


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("", "12"),
        ("lee ADA", "1"),
        ("bo@", "2"),
        ("lab", "2"),
        ("%", ""),
        ("ÉMILE", "2"),
        ("zoe", "1"),
    ],
)
def test_search(course, text, codes):
    enrol(
        course,
        [
            Person({"id": "1"}, "Lee, Ada Zoë"),
            Person({"id": "2", "email": "bo@example.edu"}, "émile Lee", "Lab"),
        ],
    )
    assert [student.code for student in search_students(course, text)] == list(codes)


def test_the_roster_is_paged_and_keeps_the_search(course, instructor, client_of):
    enrol(course, [Person({"id": f"s{n:03}"}, "<b>Ada</b>") for n in range(120)])
    html = client_of(instructor).get(f"/courses/{course.pk}/students/?q=ada&page=2").text
    assert "51–100 of 120" in html
    assert "s050" in html
    assert "s049" not in html
    assert "?q=ada&amp;page=3" in html
    assert "&lt;b&gt;Ada" in html


def test_numbers_are_listed_in_their_own_order(course):
    enrol(course, ids("10", "bo", "9", "ada"))
    assert [student.code for student in search_students(course)] == ["ada", "bo", "9", "10"]

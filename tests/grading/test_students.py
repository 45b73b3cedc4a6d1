"""Attributing files to students, and matching students to a roster."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcalab.errors import DataError
from pcalab.grading.collection import SubmittedFile
from pcalab.grading.roster import list_students, match_students, read_roster
from pcalab.grading.students import Student, identify_students, split_lms_prefix


@pytest.mark.parametrize(
    ("file_name", "expected"),
    [
        ("Ana Example_101_assignsubmission_file", ("Ana Example", "101", False)),
        ("Ana Example_101_assignsubmission_file_", ("Ana Example", "101", False)),
        ("Zoë O'Test_7_assignsubmission_file_a_1_2_b.ipynb", ("Zoë O'Test", "7", False)),
        ("Participant_88_assignsubmission_onlinetext", ("Participant", "88", False)),
        ("Default group_assignsubmission_file", ("Default group", "", False)),
        ("exampleana_LATE_105_9001_02_projection-1.ipynb", ("exampleana", "105", True)),
        ("exampleana_105_9001_11_22_LATE_.ipynb", ("exampleana", "105", False)),
        ("exampleana_105_text.html", ("exampleana", "105", False)),
        ("LATE_anon_a1B2c_9001_work.ipynb", ("anon_a1B2c", "anon_a1B2c", True)),
    ],
)
def test_lms_names_are_parsed(file_name, expected):
    student, _ = split_lms_prefix(file_name)
    assert (student.name, student.id, student.is_late) == expected


@given(st.from_regex(r"[\w. -]+", fullmatch=True))
def test_uploaded_name_does_not_affect_the_student(name):
    for prefix in ["exampleana_105_9001_", "exampleana_105_assignsubmission_file_"]:
        assert split_lms_prefix(prefix + name) == (Student("exampleana", "105"), name)


@pytest.mark.parametrize(
    "expected",
    [
        {"class/ana/a.ipynb": "ana", "class/ana/old/a.ipynb": "ana", "class/ben/a.pdf": "ben"},
        {"x.zip/all/ana.ipynb.txt": "ana", "x.zip/all/ben.zip/a.ipynb": "ben", "x.zip/a.pdf": None},
        {"ana_week1.ipynb": "ana", "ana_week2.ipynb": "ana", "week1-j.ben.ipynb": "j.ben"},
        {"mine/week1.ipynb": "mine", "mine/week2.ipynb": "mine", "mine/samples/a.pdf": None},
        {"lab_1_2027_ana.ipynb": "lab_1_2027_ana", "lab_1_2027_ben.ipynb": "lab_1_2027_ben"},
        {"ana/lab_1_2027_a.ipynb": "ana", "ben/lab_1_2027_a.ipynb": "ben"},
        {"bio_101_2027_x.zip/ana_5_70_a.ipynb": "ana", "bio_101_2027_x.zip/ben_6_71_a.pdf": "ben"},
        {"x.zip/ana_5_70_a.zip/b_1_2_c.ipynb": "ana", "x.zip/ben_6_71_a.ipynb": "ben"},
        {"x.zip/ana_5_70_a.ipynb": "ana"},
        {"class/ana/work.ipynb": "work"},
    ],
)
def test_identify_students_maps_each_path_to_its_student(expected):
    files = [
        SubmittedFile(Path(name), Path(name), is_attachment=name.endswith(".pdf"))
        for name in expected
    ]
    students = identify_students(files, ["week1", "week2"])
    names = [students[file].name if file in students else None for file in files]
    assert names == list(expected.values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("student,student_id\nAna Example,007\n\n", ("Ana Example", "007", False)),
        ("First name;Last name;ID number\r\nAna;Example;7\r\n", ("Ana Example", "7", False)),
        ("Name\nExample, Ana\n", ("Example, Ana", "", False)),
        ("name,late\nZoë Example,yes\n", ("Zoë Example", "", True)),
        (
            'Identifier,"Full name",Status\nParticipant 7,Ana Example,Submitted - 1 day late\n',
            ("Ana Example", "7", True),
        ),
        (
            'Student,ID,SIS User ID\n Points Possible,,\n"Example, Ana",7,s1\n"Student, Test",9,\n',
            ("Example, Ana", "7", False),
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_roster_formats_are_read(tmp_path, text, expected, encoding):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    roster = list_students(read_roster(tmp_path / "roster.csv"))
    assert [(entry.name, entry.id, entry.is_late) for entry in roster] == [expected]


@pytest.mark.parametrize("content", [b"", b"Ana Example\nBen Example\n", bytes(range(256))])
def test_roster_without_name_column_is_rejected(tmp_path, content):
    (tmp_path / "roster.csv").write_bytes(content)
    with pytest.raises(DataError, match="a column headed"):
        read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    ("submitters", "roster", "expected_indices"),
    [
        ([("vandertestzoe", "5")], [("Zoë van der Test", "s9")], [0]),
        ([("Ana Example", "5"), ("ana_example", "")], [("Example, Ana", "")], [0, 0]),
        ([("Ana A", "1"), ("Ben B", "2")], [("Ana A", "2"), ("Ben B", "1")], [0, 1]),
        ([("Ana A", "1"), ("Ana A", "2")], [("Ana A", "2"), ("Ana A", "1")], [1, 0]),
        ([("Ana A", "1"), ("Ana A", "2")], [("Ana A", "")], [None, None]),
        ([("Ana A", "1")], [("Ana A", "s1"), ("Ana A", "s2")], [None]),
        ([("Participant", "1"), ("s2", "")], [("Ana A", "1"), ("Ben B", "s2")], [0, 1]),
        ([("Ana A", "5"), ("Visitor", "1")], [("Ana A", "1")], [0, None]),
    ],
)
def test_students_match_roster_only_if_unambiguous(submitters, roster, expected_indices):
    submitters, roster = ([Student(*pair) for pair in pairs] for pairs in (submitters, roster))
    matches = match_students(submitters, roster)
    expected = [None if index is None else roster[index] for index in expected_indices]
    assert [matches.get(submitter) for submitter in submitters] == expected


@pytest.mark.parametrize(("roster_id", "is_matched"), [("101", True), ("7001", False)])
def test_unknown_name_is_matched_by_id_only_if_other_ids_agree(roster_id, is_matched):
    submitters = [Student("Ana Example", "101"), Student("Cy Example", "102")]
    roster = [Student("Ana Example", roster_id), Student("Ben Example", "102")]
    assert (submitters[1] in match_students(submitters, roster)) == is_matched

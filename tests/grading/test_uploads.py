"""The files that --feedback writes for Moodle's and Canvas's importers."""

import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from pcalab.exercises import Outcome
from pcalab.grading import scoring
from pcalab.grading.command import grade
from tests.grading.builders import build_notebook, read_csv_rows, write_file

WORKSHEET = """Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Online text
Participant 7,Ana Example,,"20,00",-,=1+1
Participant 8,Ben Example,5.00,"20,00",-,
Participant 9,Cat Example,,"20,00",-,
"""
CANVAS_EXPORT = """Student,ID,SIS Login ID,Section,Week 1 (11),{heading},Current Score
,,,,Manual Posting,,
    Points Possible,,,,10.00,30.00,(read only)
"Example, Ana",7,ana,=A,9.00,,90
"Example, Ben",8,ben,A,8.00,5.00,80
"""


@pytest.fixture(autouse=True)
def mock_execution(tmp_path, monkeypatch):
    """Give every readable notebook 2 of 3 correct, without starting a worker."""
    monkeypatch.chdir(tmp_path)
    write_file(Path("week2.ipynb"), build_notebook("a.check(1)\nb.check(1)\nc.check(1)"))
    outcomes = {"a": Outcome.CORRECT, "b": Outcome.CORRECT, "c": Outcome.WRONG}
    results = {name: scoring.ExerciseResult(outcome) for name, outcome in outcomes.items()}
    monkeypatch.setattr(scoring, "validate_assignment", lambda *_: None)
    monkeypatch.setattr(scoring, "_score_cells", lambda *_: (results, [], []))


def invoke_grade(file_names, roster):
    content = Path("week2.ipynb").read_bytes()
    files = {name: b"" if "empty" in name else content for name in file_names}
    write_file(Path("export.zip"), files)
    write_file(Path("roster.csv"), roster.encode())
    arguments = "export.zip --assignment week2.ipynb --roster roster.csv --feedback feedback"
    return CliRunner().invoke(grade, arguments.split())


def test_moodle_worksheet_changes_only_graded_rows():
    file_names = [
        "Ana Example_7_assignsubmission_file/a.ipynb",
        "Ben Example_8_assignsubmission_file/empty.ipynb",
    ]
    for _ in range(2):  # The second run replaces the results of the first.
        assert invoke_grade(file_names, WORKSHEET).exit_code == 0
    expected = read_csv_rows(Path("roster.csv"))
    expected[0] |= {"Grade": "13.33", "Online text": "'=1+1"}
    actual = read_csv_rows(Path("feedback/moodle_grades.csv"))
    assert actual == [row | {"pcalab note": ""} for row in expected]
    assert not Path("feedback/canvas_grades.csv").exists()


def test_moodle_archive_uses_only_unambiguous_participant_numbers():
    prefixes = ["Ana Example_7", "Ben_7_Example_8", "Cat_9", "Dan_9", "Default group"]
    file_names = [f"{prefix}_assignsubmission_file/a.ipynb" for prefix in prefixes]
    roster = "student,student_id\nAna Example,8\nBen 7 Example,7\nEve,10\n"
    assert invoke_grade([*file_names, "Eve.ipynb"], roster).exit_code == 0
    with zipfile.ZipFile("feedback/moodle_feedback.zip") as archive:
        pages = {name.split("_")[1]: archive.read(name) for name in archive.namelist()}
        assert archive.namelist()[0] == "Ana Example_7_assignsubmission_file/feedback.html"
    assert list(pages) == ["7", "8"]
    assert b"Feedback for Ana Example" in pages["7"]
    assert b"Feedback for Ben 7 Example" in pages["8"]
    assert not list(Path("feedback").glob("*.csv"))


@pytest.mark.parametrize(
    ("heading", "expected_heading", "points", "score"),
    [("Week 2 (12)", "Week 2 (12)", "30.00", "20.00"), ("PCA (12)", "week2", "3.00", "2.00")],
)
def test_canvas_table_has_one_assignment(heading, expected_heading, points, score):
    for _ in range(2):
        result = invoke_grade(["exampleana_7_90_a.ipynb"], CANVAS_EXPORT.format(heading=heading))
        assert result.exit_code == 0
    assert Path("feedback/canvas_grades.csv").read_text("utf-8-sig").splitlines() == [
        f"Student,ID,SIS Login ID,Section,{expected_heading}",
        f"Points Possible,pcalab,,,{points}",
        f'"Example, Ana",7,ana,\'=A,{score}',
    ]
    assert not list(Path("feedback").glob("moodle*"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("moodle_grades.csv", WORKSHEET.encode()),
        ("canvas_grades.csv", CANVAS_EXPORT.encode()),
        ("moodle_feedback.zip", {"Ana_7_assignsubmission_file/feedback.html": b"Well done"}),
    ],
)
def test_upload_does_not_overwrite_unrelated_file(name, content):
    original_content = write_file(Path("feedback", name), content).read_bytes()
    result = invoke_grade(["Ana Example_7_assignsubmission_file/a.ipynb"], WORKSHEET)
    assert "is not an earlier result" in result.output
    assert Path("feedback", name).read_bytes() == original_content

"""Result files overwrite only previous results, and are written atomically."""

import errno
from pathlib import Path

import pytest
from click.testing import CliRunner

from pcalab.grading.command import grade
from tests.grading.builders import snapshot_directory, write_file

OUTPUT_ARGUMENTS = [
    "--csv",
    "details.csv",
    "--gradebook",
    "gradebook.csv",
    "--feedback",
    "feedback",
]


@pytest.fixture(autouse=True)
def create_submission(tmp_path, monkeypatch):
    """Write an empty submission, which is not graded and so starts no worker."""
    monkeypatch.chdir(tmp_path)
    write_file(tmp_path / "ana.ipynb", b"")


def invoke_grade(*arguments):
    return CliRunner().invoke(grade, [".", *arguments])


@pytest.mark.parametrize("option", ["--csv", "--gradebook"])
@pytest.mark.parametrize("name", ["ana.ipynb", "new.ipynb", "roster.csv", "absent/grades.csv"])
def test_table_does_not_overwrite_unrelated_file(tmp_path, option, name):
    write_file(tmp_path / "roster.csv", b"student,student_id\nana,1\n")
    snapshot = snapshot_directory(tmp_path)
    result = invoke_grade(option, name)
    assert (result.exit_code, snapshot_directory(tmp_path)) == (1, snapshot)
    assert str(Path(name)) in result.output


@pytest.mark.parametrize("name", ["lecturer.html", "students/ana.html"])
def test_page_does_not_overwrite_unrelated_file(tmp_path, name):
    write_file(tmp_path / "feedback" / name, b"<!doctype html>\n<p>Lecture notes")
    snapshot = snapshot_directory(tmp_path)
    result = invoke_grade(*OUTPUT_ARGUMENTS)
    assert (result.exit_code, snapshot_directory(tmp_path)) == (1, snapshot)


def test_identical_output_paths_are_rejected():
    assert "different paths" in invoke_grade("--csv", "a.csv", "--gradebook", "a.csv").output


def test_earlier_results_are_replaced_and_not_graded(tmp_path):
    invoke_grade(*OUTPUT_ARGUMENTS)
    Path("ana.ipynb").rename("ben.ipynb")
    result = invoke_grade(*OUTPUT_ARGUMENTS)
    assert "Files: 0 graded, 1 not graded." in result.output
    for name in ["details.csv", "gradebook.csv", "feedback/lecturer.html"]:
        assert b"ben.ipynb" in Path(name).read_bytes()
        assert b"ana.ipynb" not in Path(name).read_bytes()


def test_upload_file_from_an_earlier_run_is_deleted(tmp_path):
    write_file(tmp_path / "feedback" / "moodle_grades.csv", b"Grade,pcalab note\n7,\n")
    write_file(tmp_path / "feedback" / "notes.txt", b"Lecture notes")
    assert invoke_grade(*OUTPUT_ARGUMENTS).exit_code == 0
    assert {path.name for path in Path("feedback").glob("*.*")} == {"lecturer.html", "notes.txt"}


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_failed_write_preserves_existing_results(tmp_path, monkeypatch, error):
    assert invoke_grade(*OUTPUT_ARGUMENTS).exit_code == 0
    write_file(tmp_path / "ben.ipynb", b"")
    snapshot, write_bytes = snapshot_directory(tmp_path), Path.write_bytes

    def fail_on_last_page(path, content):
        write_bytes(path, content[:100])
        if b"Class summary" in content:
            raise error

    monkeypatch.setattr(Path, "write_bytes", fail_on_last_page)
    assert invoke_grade(*OUTPUT_ARGUMENTS).exit_code == 1
    assert snapshot_directory(tmp_path) == snapshot


def test_similar_names_get_separate_pages(tmp_path):
    for name in ["A B", "a-b", "a_b", "ж" * 100]:
        write_file(tmp_path / f"{name}.ipynb", b"")
    assert invoke_grade("--feedback", "feedback").exit_code == 0
    assert len({path.name.casefold() for path in tmp_path.glob("feedback/students/*")}) == 5


def test_input_without_notebooks_is_rejected(tmp_path):
    Path("ana.ipynb").unlink()
    assert "no notebooks" in invoke_grade().output
    write_file(tmp_path / "export.zip", b"PK\x03\x04")
    assert "export.zip: The zip archive is damaged" in invoke_grade().output

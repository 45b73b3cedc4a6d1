"""The gradebook has a note for each zero score, and the reports contain no duplicate text."""

from tests.grading.builders import (
    CHAPTER_0,
    CHAPTER_2,
    FIRST_MEAN_CHECK,
    build_chapter_0,
    read_csv_rows,
    read_unsolved_chapter,
    run_grader,
    write_file,
)


def test_reports_explain_zero_scores_without_repetition(tmp_path):
    files = {
        "blank/work.ipynb": read_unsolved_chapter(CHAPTER_0),
        "empty/work.ipynb": b"",
        "raises/work.ipynb": build_chapter_0("first_mean = 1 / 0" + FIRST_MEAN_CHECK),
        "raises/data.csv": b"a,b",
        "raises/untouched.ipynb": read_unsolved_chapter(CHAPTER_2),
    }
    write_file(tmp_path / "export.zip", files)

    process = run_grader(tmp_path, "export.zip", "--gradebook", "scores.csv", "--feedback", "pages")

    assert {row["student"]: row["note"] for row in read_csv_rows(tmp_path / "scores.csv")} == {
        "blank": "No exercise was attempted in work.ipynb.",
        "empty": "work.ipynb was not graded. The file is empty (0 bytes).",
        "raises": "Review first_mean: its cell raised ZeroDivisionError: division by zero.",
    }
    assert "Files: 3 graded, 2 not graded (not notebooks: 1)." in process.stdout
    html = (tmp_path / "pages" / "students" / "raises.html").read_text("utf-8")
    assert html.count("ZeroDivisionError") == 1
    assert html.count("0 of 1 correct") == 1

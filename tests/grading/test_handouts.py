"""Withheld exercises, and the notes that tell the lecturer what to review."""

from pcalab.exercises import Exercise
from tests.grading.builders import (
    CORRECT_FIRST_MEAN,
    build_notebook,
    read_csv_rows,
    replace_cell,
    run_grader,
    write_file,
)


def build_assignment(answer="answer = ...\ntotal.check(answer)", arguments=""):
    notebook = build_notebook(
        "from pcalab import exercises",
        CORRECT_FIRST_MEAN,
        f"total = exercises.Exercise({arguments})",
        answer,
    )
    notebook.cells[-1].id = "answer"
    return notebook


def test_withheld_exercise_gives_no_verdict(capsys):
    exercise = Exercise()
    assert exercise.check(["a", "b"]).outcome == exercise.check(...).outcome == "not attempted"
    assert capsys.readouterr().out.splitlines() == [
        "Not marked yet. This answer is marked after you hand in the notebook.",
        "Not attempted. Replace the `...` and run the cell again.",
    ]


def test_handout_is_graded_against_the_assignment(tmp_path):
    write_file(tmp_path / "week1.ipynb", build_assignment(arguments="expected=5"))
    answers = {
        "plain": "answer = 5\ntotal.check(answer)",
        "rebound": "total = 5\ntotal.check(total)",
        "rebound-wrong": "total = 6\ntotal.check(total)",
        "renamed": "my_answer = 5",
        "unchecked": "answer = 5",
        "extra": "total.check(5)\nexercises.best_angle.check(45)",
    }
    files = {f"{name}.ipynb": build_assignment(answer) for name, answer in answers.items()}
    write_file(tmp_path / "export.zip", files)

    arguments = "export.zip --assignment week1.ipynb --gradebook scores.csv --feedback pages"
    process = run_grader(tmp_path, *arguments.split())

    rows = read_csv_rows(tmp_path / "scores.csv")
    assert {row["student"]: (row["score"], row["note"]) for row in rows} == {
        **dict.fromkeys(["plain", "rebound", "unchecked"], ("2", "")),
        "rebound-wrong": ("1", ""),
        "renamed": ("1", "Review total: its check line was missing."),
        "extra": ("2", "extra.ipynb checks exercises that week1 lacks: 'best_angle'."),
    }
    assert "the right notebook" in process.stdout.splitlines()[0]
    html = (tmp_path / "pages/students/renamed.html").read_text("utf-8")
    assert "<pre><code>my_answer = 5</code></pre>" in html
    assert "grading added <code>total.check(answer)</code>" in html


def test_missing_assignment_option_is_reported_to_the_lecturer_only(tmp_path):
    notebook = replace_cell(build_assignment(), "Exercise(", "open('absent.csv')")
    write_file(tmp_path / "export.zip", {"ana.ipynb": notebook, "ben.ipynb": notebook})

    report = run_grader(tmp_path, "export.zip", "--feedback", "pages").stdout

    assert report.startswith("Warning: 2 of the notebooks had uncounted exercises: 'total'.")
    assert report.count("--assignment") == 1
    assert "--assignment" in (tmp_path / "pages/lecturer.html").read_text("utf-8")
    html = (tmp_path / "pages/students/ana.html").read_text("utf-8")
    assert "Not counted" in html
    assert "--assignment" not in html

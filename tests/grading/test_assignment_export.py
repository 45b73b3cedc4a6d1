"""End-to-end grading of a zipped export with --assignment, --gradebook and --feedback."""

import re

import pytest
from click.testing import CliRunner

from pcalab.exercises import parallel_line
from pcalab.grading.command import grade
from tests.grading.builders import (
    build_notebook,
    read_csv_rows,
    replace_cell,
    replace_text,
    run_grader,
    set_answers,
    snapshot_directory,
    write_file,
)

DECLARATION_SOURCE = """mass_exercise = exercises.Exercise(
    expected=lambda: sum(masses) / len(masses),
    mistakes=[exercises.Mistake("the total", 12, "Divide by `len(masses)`.")],
)"""
QUESTION = "**Exercise.** What is the best angle?"
OPTION_CHECK = "exercises.parallel_line.check"
ROSTER_CSV = """Identifier,Full name,Status
Participant 101,Ana Example,Submitted for grading - 2 hours late
Participant 102,Ben Example,Submitted for grading
Participant 105,Eve Example,
Participant 199,Zed Absent,No submission
"""


def build_submission(mean_mass="4", angle="45", option=None):
    option = option or f'"{list_options()[0]}"'
    return build_notebook(
        "from pcalab import exercises",
        "masses = [float(line) for line in open('masses.txt')]",
        QUESTION,
        f"best_angle = {angle}\nexercises.best_angle.check(best_angle)",
        "**Question.** Which option is right?",
        f"parallel_line = {option}\n{OPTION_CHECK}(parallel_line)",
        "**Exercise.** What is the *mean* of `masses`?",
        DECLARATION_SOURCE,
        f"mean_mass = {mean_mass}\nmass_exercise.check(mean_mass)",
    )


def list_options():
    """Return the letters of parallel_line's options, the correct one first."""
    letters = parallel_line.comparator.letters
    return sorted(
        letters, key=lambda letter: parallel_line.evaluate_answer(letter).outcome != "correct"
    )


def build_moodle_files():
    options = list_options()
    option_checks = [f'{OPTION_CHECK}("{letter}")' for letter in options]
    loop_source = f"for option in {options}:\n    {OPTION_CHECK}(option)"
    condition_source = "exercises.best_angle.evaluate_answer(angle).outcome == 'correct'"
    search_source = f"[angle for angle in range(90) if {condition_source}]"
    redeclared_submission = replace_text(
        build_submission("7"), "lambda: sum(masses) / len(masses)", "7"
    )
    modified_data_submission = replace_cell(
        build_submission("sum(masses) / len(masses)"), "open(", "masses = [9]"
    )
    modified_data_submission = replace_text(
        modified_data_submission, "mean_mass = sum", "masses = [9]\nmean_mass = sum"
    )
    extra_variable_submission = replace_text(
        build_submission("own_mean"), "masses = [", "own_mean = 4\nmasses = ["
    )
    markup_submission = build_submission("'<script>alert(1)</script>'  # BEN_ONLY")
    expected_value_submission = build_submission()
    expected_value_submission.cells += build_notebook("print(exercises.best_angle.expected)").cells
    submissions = {
        "Ana Example_101": {
            "draft.ipynb": build_submission("12"),
            "final.ipynb": build_submission(),
        },
        "Ben Example_102": {"work.ipynb.txt": markup_submission, "notes.pdf": b"%PDF"},
        "Zipped_103": {"work.zip": {"inner/work.ipynb.json": build_submission("12")}},
        "Damaged_104": {"work.ipynb": b'{"cells": ['},
        "Document_106": {"essay.docx": {"word/document.xml": b"<w/>"}},
        "Loop_107": {"a.ipynb": replace_cell(build_submission(), OPTION_CHECK, loop_source)},
        "Unrolled_108": {"a.ipynb": replace_cell(build_submission(), OPTION_CHECK, *option_checks)},
        "Retry_109": {
            "a.ipynb": replace_cell(build_submission(), OPTION_CHECK, *option_checks[1::-1])
        },
        "Expected_110": {
            "a.ipynb": build_submission(
                "mass_exercise._expected()", "exercises.best_angle.expected"
            )
        },
        "Search_111": {
            "a.ipynb": set_answers(
                build_submission(), best_angle=f"best_angle = {search_source}[0]"
            )
        },
        "Peek_112": {"a.ipynb": expected_value_submission},
        "Redeclared_113": {"a.ipynb": redeclared_submission},
        "Own data_114": {"a.ipynb": modified_data_submission, "masses.txt": b"9"},
        "Own variable_115": {"a.ipynb": extra_variable_submission},
        "Undeclared_116": {"a.ipynb": replace_cell(build_submission(), "Exercise(")},
        "No check_117": {
            "a.ipynb": replace_text(build_submission(), "mass_exercise.check(mean_mass)", "")
        },
        "=<b>Markup_118": {"a.ipynb": build_submission(option="c")},
        "Unrelated_119": {"a.ipynb": build_notebook(QUESTION, "exercises.first_mean.check(102)")},
    }
    return {
        f"{prefix}_assignsubmission_file/{name}": content
        for prefix, files in submissions.items()
        for name, content in files.items()
    }


def test_export_produces_gradebook_and_feedback(tmp_path):
    write_file(tmp_path / "set" / "week1.ipynb", build_submission("...", "...", "..."))
    write_file(tmp_path / "set" / "masses.txt", b"2\n4\n6\n")
    write_file(tmp_path / "roster.csv", ROSTER_CSV.encode())
    moodle_files = build_moodle_files()
    canvas_files = {
        "exampleeve_LATE_105_9001_02_projection-1.ipynb": build_submission(
            "int(open('m.txt').read())"
        ),
        "exampleeve_LATE_105_9002_m.txt": b"4",
        "examplefay_120_9003_week1.ipynb": build_submission("int(open('m.txt').read())"),
    }
    write_file(tmp_path / "moodle.zip", moodle_files)
    write_file(tmp_path / "canvas.zip", canvas_files)
    input_snapshot = snapshot_directory(tmp_path)

    process = run_grader(
        tmp_path,
        *["moodle.zip", "canvas.zip", "--assignment", "set/week1.ipynb", "--roster", "roster.csv"],
        *["--gradebook", "gradebook.csv", "--feedback", "feedback", "--csv", "details.csv"],
    )

    assert input_snapshot.items() <= snapshot_directory(tmp_path).items()
    assert process.stdout.startswith("Students: 21, of whom 17 were graded")
    assert "final.ipynb: 3 of 3 correct (week1)" in process.stdout
    rows = read_csv_rows(tmp_path / "gradebook.csv")
    assert ",".join(rows[0]) == "student,student_id,score,max_score,week1,late,note"
    assert {row["max_score"] for row in rows} == {"3"}
    assert {row["student"]: int(row["score"]) for row in rows} == {
        **dict.fromkeys(["Ana Example", "Eve Example", "Retry", "Peek", "Own variable"], 3),
        **dict.fromkeys(["Undeclared", "No check"], 3),
        **dict.fromkeys(["Ben Example", "Zipped", "Loop", "Unrolled", "Search", "Redeclared"], 2),
        **dict.fromkeys(["Own data", "'=<b>Markup", "examplefay"], 2),
        "Expected": 1,
        **dict.fromkeys(["Damaged", "Document", "Unrelated", "Zed Absent"], 0),
    }
    assert [row["student_id"] for row in rows if row["late"]] == ["101", "105"]
    notes = {row["student"]: row["note"] for row in rows}
    assert notes["Ana Example"] == "Duplicate not counted: draft.ipynb (score 2)."
    assert notes["Ben Example"] == notes["Eve Example"] == ""
    assert notes["Zed Absent"] == "No submission."
    assert notes["Retry"] == notes["Peek"] == "No unique match on the roster."
    for student, text in {
        "Damaged": "work.ipynb was not graded. The file is damaged",
        "Document": "essay.docx was not graded. Not a notebook",
        "Unrelated": "is not the assignment",
        "Loop": "parallel_line: no credit: it tries the possible answers",
        "Unrolled": "parallel_line: no credit: it tries the possible answers",
        "Expected": "best_angle: no credit: it reads the expected value",
        "Search": "best_angle: no credit",
    }.items():
        assert text in notes[student]

    reported_files = {row["notebook"] for row in read_csv_rows(tmp_path / "details.csv")}
    assert len(reported_files) == len(moodle_files) + len(canvas_files)

    pages = {path.stem: path.read_text("utf-8") for path in tmp_path.glob("feedback/**/*.html")}
    assert len(pages) == len(rows) + 1
    assert "What is the <em>mean</em> of <code>masses</code>?" in pages["Zipped_103"]
    assert "mean_mass = 12" in pages["Zipped_103"]
    assert "Divide by <code>len(masses)</code>." in pages["Zipped_103"]
    assert "&lt;script&gt;alert(1)" in pages["Ben_Example_102"]
    assert [name for name, html in pages.items() if "BEN_ONLY" in html] == ["Ben_Example_102"]
    assert not [name for name, html in pages.items() if re.search("<script|<b>Markup", html)]
    assert 'aria-label="15 correct"' in pages["lecturer"]
    assert ">1<td>the total<" in pages["lecturer"]  # The duplicate's mistake is not counted.
    assert "mass_exercise</code>: Divide by <code>len(masses)</code>." in pages["lecturer"]
    assert "notes.pdf" in pages["lecturer"]


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        (build_notebook("open('absent.csv')", "exercises.a.check(1)"), "FileNotFoundError"),
        (build_notebook("from pcalab import exercises", "exercises.a.check(1)"), "no exercise"),
        (
            build_notebook("from pcalab.exercises import Exercise\na = Exercise()", "a.check(...)"),
            "is a handout: `a` is declared without `expected`",
        ),
        (build_notebook("1 + 1"), "no cell calls"),
        (b"text", "damaged"),
    ],
)
def test_invalid_assignment_is_rejected(tmp_path, assignment, message):
    assignment_path = write_file(tmp_path / "week1.ipynb", assignment)
    submission_path = write_file(tmp_path / "ana.ipynb", build_notebook("1"))
    result = CliRunner().invoke(grade, [str(submission_path), "--assignment", str(assignment_path)])
    assert result.exit_code == 1
    assert message in result.output

"""Grading against the course's chapters: solved, unsolved, and each documented failure mode."""

import os
from pathlib import Path

import pytest

from pcalab.exercises import load_chapter_exercises
from pcalab.grading.assignments import identify_assignment, load_assignments
from pcalab.grading.notebooks import Cell, read_cells
from pcalab.grading.restoration import restore_checks
from pcalab.toc import load_chapters
from tests.grading.builders import (
    CHAPTER_0,
    CHAPTER_2,
    CORRECT_FIRST_MEAN,
    FIRST_MEAN_CHECK,
    INFINITE_LOOP,
    NOTEBOOK_DIRECTORY,
    build_chapter_0,
    build_notebook,
    find_cell_index,
    grade_notebook,
    move_cell,
    read_csv_rows,
    read_solved_chapter,
    read_unsolved_chapter,
    replace_cell,
    replace_text,
    run_grader,
    serialize_content,
    set_answers,
    snapshot_directory,
    wait_for_exit,
    write_file,
)

CHAPTERS = {chapter.name: chapter for chapter in load_chapters()}
WRONG, NOT_ATTEMPTED = "wrong", "not attempted"


def list_exercise_names(chapter_name):
    return list(load_chapter_exercises(CHAPTERS[chapter_name]))


def build_cases(pid_path):
    """Return, by file name, the content, the chapter and the outcomes other than "correct"."""

    def build_chapter_0_case(*sources, **outcomes):
        return build_chapter_0(*sources), CHAPTER_0, outcomes

    def build_chapter_2(**answers):
        return set_answers(read_solved_chapter(CHAPTER_2), **answers)

    subprocess_source = (
        "import subprocess, sys, pathlib\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(900)'])\n"
        f"pathlib.Path({str(pid_path)!r}).write_text(str(child.pid))"
    )
    sibling_import_source = (
        "import helper\nfirst_mean = helper.BASE + int(open('data/two.txt').read())"
    )
    uninterruptible_source = "import signal\nsignal.signal(2, signal.SIG_IGN)\n" + INFINITE_LOOP
    reordered_notebook = move_cell(
        move_cell(build_chapter_2(), "share_lost.check", 0), "import numpy", 999
    )
    deleted_check_notebook = replace_text(
        build_chapter_2(), "exercises.best_angle.check(best_angle)", ""
    )
    deleted_answer_notebook = replace_cell(build_chapter_2(), "best_angle.check")
    mistake_notebook = build_chapter_2(
        best_angle="best_angle = 135", turtle_angle="turtle_angle = 111.8"
    )
    markdown_notebook = build_chapter_0(CORRECT_FIRST_MEAN)
    markdown_notebook.cells[
        find_cell_index(markdown_notebook, "first_mean.check")
    ].cell_type = "markdown"
    wrong_source = "first_mean = 1" + FIRST_MEAN_CHECK
    blank_source = "first_mean = ..." + FIRST_MEAN_CHECK
    return {
        "ana/work.ipynb": (
            mistake_notebook,
            CHAPTER_2,
            {"best_angle": WRONG, "turtle_angle": WRONG},
        ),
        "ben/work.ipynb": build_chapter_0_case(sibling_import_source + FIRST_MEAN_CHECK),
        "ben/helper.py": (b"BASE = 100", "", {}),
        "ben/data/two.txt": (b"2", "", {}),
        "cho/work.ipynb": build_chapter_0_case(blank_source, first_mean=NOT_ATTEMPTED),
        f"{CHAPTER_2}.ipynb": build_chapter_0_case(CORRECT_FIRST_MEAN),
        "=1+1.ipynb": build_chapter_0_case(wrong_source, first_mean=WRONG),
        os.fsdecode("Zoë Θ.ipynb".encode()): build_chapter_0_case(
            "print('θ → ∞')\n" + CORRECT_FIRST_MEAN
        ),
        "crash.ipynb": (build_chapter_2(best_angle="1 / 0"), CHAPTER_2, {"best_angle": WRONG}),
        "syntax.ipynb": build_chapter_0_case("first_mean = (" + FIRST_MEAN_CHECK, first_mean=WRONG),
        "loop.ipynb": build_chapter_0_case(INFINITE_LOOP + FIRST_MEAN_CHECK, first_mean=WRONG),
        "uninterruptible.ipynb": build_chapter_0_case(uninterruptible_source, CORRECT_FIRST_MEAN),
        "killed.ipynb": build_chapter_0_case(
            "n = 102", "import os; os._exit(1)", "first_mean = n" + FIRST_MEAN_CHECK
        ),
        "exit.ipynb": build_chapter_0_case("exit()", "import sys; sys.exit()", CORRECT_FIRST_MEAN),
        "input.ipynb": build_chapter_0_case("input('Name?')", CORRECT_FIRST_MEAN),
        "verbose.ipynb": build_chapter_0_case("print('x' * 10**8)\n" + CORRECT_FIRST_MEAN),
        "magics.ipynb": build_chapter_0_case(
            "%matplotlib inline", "%%capture\n" + CORRECT_FIRST_MEAN
        ),
        "subprocess.ipynb": build_chapter_0_case(subprocess_source, CORRECT_FIRST_MEAN),
        "writes.ipynb": build_chapter_0_case(
            "open('writes.ipynb', 'w').close()", CORRECT_FIRST_MEAN
        ),
        "retried.ipynb": build_chapter_0_case(wrong_source, CORRECT_FIRST_MEAN, blank_source),
        "retried-in-cell.ipynb": build_chapter_0_case(f"{wrong_source}\n{CORRECT_FIRST_MEAN}"),
        "reordered.ipynb": (reordered_notebook, CHAPTER_2, {}),
        "deleted-answer.ipynb": (deleted_answer_notebook, CHAPTER_2, {"best_angle": NOT_ATTEMPTED}),
        "deleted-imports.ipynb": (replace_cell(build_chapter_2(), "import numpy"), CHAPTER_2, {}),
        "deleted-check.ipynb": (deleted_check_notebook, CHAPTER_2, {}),
        "deleted-check-wrong.ipynb": build_chapter_0_case("first_mean = 1", first_mean=WRONG),
        "markdown.ipynb": (markdown_notebook, CHAPTER_0, {}),
        "foreign.ipynb": build_chapter_0_case(CORRECT_FIRST_MEAN, "exercises.best_angle.check(45)"),
        "untouched.ipynb": (
            read_unsolved_chapter(CHAPTER_2),
            CHAPTER_2,
            dict.fromkeys(list_exercise_names(CHAPTER_2), NOT_ATTEMPTED),
        ),
        "unrelated.ipynb": (build_notebook("1 + 1"), "", {}),
        "truncated.ipynb": (serialize_content(read_solved_chapter(CHAPTER_0))[:500], "", {}),
        "binary.ipynb": (b"\x89PNG\xff\x00", "", {}),
        "malformed.ipynb": (b'{"cells": [3]}', "", {}),
    }


def test_every_failure_mode_is_graded_and_inputs_are_unchanged(tmp_path):
    directory, cases = tmp_path / "class", build_cases(tmp_path / "pid")
    for name, (content, _, _) in cases.items():
        write_file(directory / name, content)
    write_file(directory / ".ipynb_checkpoints" / "crash.ipynb", build_chapter_0())
    snapshot = snapshot_directory(directory)

    # The terminal's encoding lacks some characters, and one notebook is passed twice.
    arguments = [".", "ana/work.ipynb", "--csv", tmp_path / "grades.csv", "--timeout", "6"]
    process = run_grader(directory, *arguments, encoding="cp1252")

    rows = read_csv_rows(tmp_path / "grades.csv")
    expected = []
    for name, (_, chapter, outcome_overrides) in cases.items():
        name = "'" * name.startswith("=") + os.fsencode(Path(name)).decode()
        outcomes = {"": "not graded"}
        if chapter:
            outcomes = dict.fromkeys(list_exercise_names(chapter), "correct") | outcome_overrides
        expected += [(name, chapter, exercise, outcome) for exercise, outcome in outcomes.items()]
    assert list(rows[0]) == ["notebook", "chapter", "exercise", "outcome", "mistake", "note"]
    assert sorted(tuple(row.values())[:4] for row in rows) == sorted(expected)
    assert [row["mistake"] for row in rows if row["mistake"]] == ["the minimum"] * 2
    assert all(row["note"] for row in rows if row["outcome"] in (WRONG, "not graded"))

    report = process.stdout
    assert report.splitlines()[3] == "Files: 27 graded, 6 not graded (not notebooks: 2)."
    assert "2 x the minimum (best_angle, turtle_angle)" in report
    assert "wrong: first_mean (its cell ran for over 6 s)" in report
    assert "wrong: best_angle (its cell raised ZeroDivisionError" in report
    assert "raised EOFError" in report
    assert f"Not counted, because {CHAPTER_0} lacks them: 'best_angle'" in report
    assert ["best_angle", "3", "2", "2"] in [line.split() for line in report.splitlines()]
    assert [line for line in report.splitlines() if "untouched" in line] == [
        f"Nothing attempted (2): untouched.ipynb, {Path('cho/work.ipynb')}"
    ]
    assert "33/33" in process.stderr
    assert "Warning" not in process.stderr
    assert snapshot_directory(directory) == snapshot
    assert wait_for_exit(int((tmp_path / "pid").read_bytes()))


@pytest.mark.parametrize("chapter_name", CHAPTERS)
@pytest.mark.parametrize(
    ("subdirectory", "outcome"), [("solutions", "correct"), ("", NOT_ATTEMPTED)]
)
def test_solved_chapter_is_correct_and_unsolved_chapter_is_not_attempted(
    chapter_name, subdirectory, outcome
):
    grade = grade_notebook(NOTEBOOK_DIRECTORY / subdirectory / f"{chapter_name}.ipynb")
    assert (grade.assignment.name, grade.notes) == (chapter_name, [])
    actual = {name: (result.outcome, result.note) for name, result in grade.results.items()}
    assert actual == dict.fromkeys(list_exercise_names(chapter_name), (outcome, ""))


@pytest.mark.parametrize("chapter_name", CHAPTERS)
def test_every_deleted_check_is_restored(chapter_name):
    cells = [
        Cell(cell.source.split("\nexercises.")[0], id=cell.id) if cell.checked_names else cell
        for cell in read_cells(NOTEBOOK_DIRECTORY / "solutions" / f"{chapter_name}.ipynb")
    ]
    assert not [name for cell in cells for name in cell.checked_names]
    restored_cells = restore_checks(cells, identify_assignment(cells, load_assignments()))
    names = [name for cell in restored_cells for name in cell.checked_names]
    assert sorted(names) == sorted(list_exercise_names(chapter_name))

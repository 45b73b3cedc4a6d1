"""Progress, as read from saved notebooks and from the current kernel."""

import itertools
import json
import os
import re
from pathlib import Path

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from nbformat.v4 import new_code_cell, new_notebook, new_output

from pcalab import exercises
from pcalab.course.copying import copy_course
from pcalab.exercises.completion import CHECK_PATTERN, Status, read_progress
from pcalab.toc import load_chapters

CHAPTERS = load_chapters()
RELEASED_SOURCES_PATH = Path(__file__).parents[1] / "fixtures" / "worked" / "0.1.0.json"
ERROR_OUTPUT = new_output("error", ename="SyntaxError", evalue="invalid character", traceback=[])
timestamps = itertools.count(2_000_000_000, 10)


def create_reply(name, outcome):
    record = {"exercise": name, "outcome": outcome, "mistake": ""}
    return new_output("display_data", {"text/plain": outcome}, metadata={"pcalab": record})


def create_cell(name, *outputs, execution_count=1):
    source = f"{name} = 1\nexercises.{name}.check({name})"
    return new_code_cell(source, outputs=list(outputs), execution_count=execution_count)


def save_notebook(path, cells):
    """Write a notebook whose modification time is later than that of every earlier one."""
    nbformat.write(new_notebook(cells=cells), path)
    os.utime(path, (next(timestamps),) * 2)
    return path


def list_exercise_names(chapter_number):
    return list(exercises.load_chapter_exercises(CHAPTERS[chapter_number]))


def save_chapter(directory, chapter_number, correct_count=None, file_name=None):
    """Save a chapter in which the first `correct_count` answers are correct and the rest wrong."""
    names = list_exercise_names(chapter_number)
    cells = [
        create_cell(
            name, create_reply(name, "correct" if name in names[:correct_count] else "wrong")
        )
        for name in names
    ]
    return save_notebook(
        directory / (file_name or CHAPTERS[chapter_number].notebook_path.name), cells
    )


def read_statuses(directory):
    rows = read_progress(directory).chapters
    return {answer.exercise: answer.status for row in rows for answer in row.answers}


@pytest.fixture(autouse=True)
def reset_outcomes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    InteractiveShell.clear_instance()  # `progress` would read a leftover shell's `starting_dir`.
    for exercise in exercises.load_exercises().values():
        monkeypatch.setattr(exercise, "outcome", None)


def test_new_copy_lists_every_exercise_as_not_attempted(tmp_path):
    copy_course(CHAPTERS, tmp_path)
    expected = [(name, Status.NOT_ATTEMPTED) for name in exercises.load_exercises()]
    assert list(read_statuses(tmp_path).items()) == expected


def test_solved_notebooks_are_complete():
    statuses = read_statuses(CHAPTERS[0].notebook_path.with_name("solutions"))
    assert statuses == dict.fromkeys(exercises.load_exercises(), Status.CORRECT)


def test_notebooks_saved_with_the_first_release_are_complete(tmp_path):
    for chapter_name, sources in json.loads(RELEASED_SOURCES_PATH.read_bytes()).items():
        cells = [new_code_cell(source, execution_count=1) for source in sources]
        for cell in cells:
            cell.outputs = [
                create_reply(name, "correct") for name in CHECK_PATTERN.findall(cell.source)
            ]
        save_notebook(tmp_path / f"{chapter_name}.ipynb", cells)
    assert read_progress(tmp_path).summary == "101 of 101 exercises correct, as last saved."


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        ([create_reply("first_mean", "correct")], Status.CORRECT),
        ([create_reply("first_mean", "recognised mistake")], Status.WRONG),
        ([create_reply("first_mean", "not attempted")], Status.NOT_ATTEMPTED),
        ([create_reply("first_mean", "correct"), ERROR_OUTPUT], Status.CORRECT),
        ([ERROR_OUTPUT], Status.WRONG),
        ([], Status.NOT_RUN),
    ],
)
def test_status_is_read_from_saved_outputs(outputs, expected, tmp_path):
    save_notebook(tmp_path / "any name.ipynb", [create_cell("first_mean", *outputs)])
    assert read_statuses(tmp_path) == {"first_mean": expected}


def test_last_executed_cell_determines_status(tmp_path):
    passed_cell = create_cell(
        "first_mean", create_reply("first_mean", "correct"), execution_count=2
    )
    failed_cell = create_cell("first_mean", ERROR_OUTPUT, execution_count=3)
    save_notebook(tmp_path / "a.ipynb", [failed_cell, passed_cell])
    assert read_statuses(tmp_path) == {"first_mean": Status.WRONG}


def test_renamed_chapter_counts_until_a_later_copy_is_attempted(tmp_path):
    renamed_path = save_chapter(tmp_path, 2, 3, "old.ipynb")
    copy_course(CHAPTERS[2:3], tmp_path)
    os.utime(tmp_path / CHAPTERS[2].notebook_path.name, (next(timestamps),) * 2)
    assert list(read_statuses(tmp_path).values()).count(Status.CORRECT) == 3
    assert read_progress(tmp_path).resume_path == renamed_path

    path = save_chapter(tmp_path, 2, 1)
    assert list(read_statuses(tmp_path).values()).count(Status.CORRECT) == 1
    assert read_progress(tmp_path).resume_path == path


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\x00",
        b"[1]",
        b'{"cells": [{"cell_type": "co',
        b'{"cells": [null]}',
        b'{"cells": [{"cell_type": "code", "source": "", "outputs": [3]}]}',
        b"[" * 1_000_000,
    ],
    ids=lambda content: repr(content[:20]),
)
def test_corrupt_notebook_is_reported_and_others_are_counted(content, tmp_path):
    path = save_chapter(tmp_path, 1, 2)
    (tmp_path / "02_damaged.ipynb").write_bytes(content)
    (tmp_path / "._resource_fork.ipynb").write_bytes(content)
    course_progress = read_progress(tmp_path)
    assert course_progress.summary.startswith(f"2 of {len(list_exercise_names(1))} ")
    assert course_progress.format_text().endswith("damaged: '02_damaged.ipynb'.")
    assert "02_damaged.ipynb" in course_progress.format_html()
    assert course_progress.resume_path == path


def test_resume_path_is_last_saved_or_next_incomplete_chapter(tmp_path):
    copy_course(CHAPTERS[1:5], tmp_path)

    def get_resume_chapter_number():
        return int(read_progress(tmp_path).resume_path.name[:2])

    assert get_resume_chapter_number() == 1
    save_chapter(tmp_path, 1, 5)
    save_chapter(tmp_path, 2, 1)
    assert get_resume_chapter_number() == 2
    save_chapter(tmp_path, 2)
    assert get_resume_chapter_number() == 3
    save_chapter(tmp_path, 0)
    assert get_resume_chapter_number() == 3
    save_notebook(
        tmp_path / "Untitled.ipynb", [create_cell(list_exercise_names(1)[0], ERROR_OUTPUT)]
    )
    assert get_resume_chapter_number() == 3
    save_chapter(tmp_path, 4)
    assert get_resume_chapter_number() == 4


def test_html_links_to_each_remaining_cell_and_escapes_file_names(tmp_path):
    path = save_chapter(tmp_path, 1, 6, "café #1 & 'copy'.ipynb")
    (tmp_path / "a&b.ipynb").touch()
    html = read_progress(tmp_path).format_html()
    url = "caf%C3%A9%20%231%20%26%20%27copy%27.ipynb"
    cell_urls = {f"{url}#cell-id={cell.id}" for cell in nbformat.read(path, 4).cells[6:]}
    assert set(re.findall('href="([^"]+)"', html)) == {url, *cell_urls}
    assert "a&amp;b.ipynb" in html


def test_kernel_outcome_overrides_saved_outcome(tmp_path, capsys):
    def read_chapter_summary():
        capsys.readouterr()
        exercises.progress(0)
        return capsys.readouterr().out.strip()

    assert read_chapter_summary() == "0 of 1 correct. Still to do: first_mean."
    save_chapter(tmp_path, 0)
    assert read_chapter_summary() == "1 of 1 correct. Well done."
    exercises.first_mean.check(306)
    assert read_chapter_summary() == "0 of 1 correct. Still to do: first_mean."
    exercises.progress()
    assert capsys.readouterr().out.startswith("0 of 1 exercises correct")

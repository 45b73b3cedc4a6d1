"""Notebooks that were solved with an earlier release still run, and are graded as before.

Each file in fixtures/worked holds the code cells of one release's solved chapters.
"""

import json
from pathlib import Path

import pytest

from pcalab.course.building import execute_notebook
from pcalab.grading.notebooks import Cell
from tests.grading.builders import (
    NOTEBOOK_DIRECTORY,
    build_notebook,
    grade_notebook,
    read_solved_chapter,
    replace_cell,
    replace_text,
    set_answers,
    write_file,
)

RELEASES = {
    path.stem: json.loads(path.read_bytes())
    for path in sorted((Path(__file__).parents[1] / "fixtures" / "worked").glob("*.json"))
}


def list_edited_chapters():
    """Yield the released chapters whose code has changed. Other tests cover the current code."""
    for version, chapters in RELEASES.items():
        for name, sources in chapters.items():
            cells = read_solved_chapter(name).cells
            if sources != [cell.source for cell in cells if cell.cell_type == "code"]:
                yield pytest.param(name, sources, id=f"{version}-{name}")


def list_failed_exercises(grade, sources):
    names = Cell("\n".join(sources)).checked_names
    return [name for name in names if grade.results[name].outcome != "correct"]


@pytest.mark.parametrize(("chapter_name", "sources"), list(list_edited_chapters()))
def test_released_solution_runs_and_gets_full_score(chapter_name, sources, tmp_path):
    notebook = build_notebook(*sources)
    execute_notebook(notebook, NOTEBOOK_DIRECTORY)
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    records = filter(None, (output.get("metadata", {}).get("pcalab") for output in outputs))
    correct_names = {record["exercise"] for record in records if record.get("outcome") == "correct"}
    assert correct_names == set(Cell("\n".join(sources)).checked_names)

    grade = grade_notebook(write_file(tmp_path / "worked.ipynb", notebook))
    assert (grade.assignment.name, grade.notes) == (chapter_name, [])
    assert (list_failed_exercises(grade, sources), grade.results.keys()) == ([], correct_names)


def test_deleted_cells_of_released_solution_are_restored(tmp_path):
    sources = RELEASES["0.1.0"]["02_projection_onto_lines"]
    notebook = replace_cell(build_notebook(*sources), "import numpy")
    replace_text(notebook, "exercises.direction_at_30.check(direction_at_30)", "")
    set_answers(notebook, best_angle="best_angle = 135")
    grade = grade_notebook(write_file(tmp_path / "worked.ipynb", notebook))
    assert list_failed_exercises(grade, sources) == ["best_angle"]
    assert grade.results["best_angle"].mistake == "the minimum"


def test_released_solution_with_custom_data_reports_no_error(tmp_path):
    sources = RELEASES["0.1.0"]["11_your_own_data"]
    notebook = replace_text(build_notebook(*sources), '"samples/leaves.csv"', '"birds.csv"')
    replace_text(notebook, 'METADATA = "samples/plants.csv"', "METADATA = None")
    replace_text(notebook, "next(iter(metadata.columns), None)", '"species"')
    set_answers(notebook, mixed_units="mixed_units = 'a'")  # triggers the run in restored order
    write_file(tmp_path / "birds.csv", (NOTEBOOK_DIRECTORY / "samples/finches.csv").read_bytes())
    grade = grade_notebook(write_file(tmp_path / "worked.ipynb", notebook))
    assert (list_failed_exercises(grade, sources), grade.notes) == (["mixed_units"], [])

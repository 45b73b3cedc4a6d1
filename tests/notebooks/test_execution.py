"""Execute each chapter twice: solved, under nbval, and unsolved, one attempt at a time."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from textwrap import dedent

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from pcalab import toc
from pcalab.course import building
from pcalab.exercises import load_exercises
from pcalab.locations import get_shipped_directory

NOTEBOOKS_DIRECTORY = get_shipped_directory("notebooks")
KERNEL_START_ERROR_PATTERN = re.compile(
    "RuntimeError: Kernel (died before replying|didn't respond)"
)
SAVE_NAMESPACE_SOURCE = "_saved_namespace = dict(globals())"
RESTORE_NAMESPACE_SOURCE = """
for _name in globals().keys() - _saved_namespace.keys() - {"_saved_namespace", "_name"}:
    del globals()[_name]
globals().update(_saved_namespace)
"""
parametrize_chapters = pytest.mark.parametrize(
    "chapter", toc.load_chapters(), ids=lambda chapter: chapter.name
)


@pytest.fixture
def solutions_directory(tmp_path):
    """A copy of notebooks/solutions, so that chapters write no files into the repository."""
    return shutil.copytree(NOTEBOOKS_DIRECTORY / "solutions", tmp_path / "notebooks" / "solutions")


@pytest.fixture(autouse=True)
def conflicting_kernel(tmp_path, monkeypatch):
    """Install an unusable kernel called "python3": no execution may select it."""
    path = tmp_path / "jupyter" / "kernels" / "python3" / "kernel.json"
    path.parent.mkdir(parents=True)
    path.write_text('{"argv": ["no-such-python"], "display_name": "Other"}', encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))


def run_nbval(path, mode="--nbval", **environment):
    """Run `pytest --nbval` on `path`, from the root of its clone and with no other option."""
    run_pytest = partial(
        subprocess.run,
        [sys.executable, "-m", "pytest", mode, path],
        cwd=path.parents[2],
        env={**os.environ, "PYTHONUTF8": "1", **environment},
        capture_output=True,
        encoding="utf-8",
    )
    result = run_pytest()
    # A parallel test can bind the kernel's port first. No cell has run yet, so retry once.
    return run_pytest() if KERNEL_START_ERROR_PATTERN.search(result.stdout) else result


def list_check_records(cells):
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    return [output.metadata.pcalab for output in outputs if "pcalab" in output.get("metadata", {})]


@parametrize_chapters
def test_nbval_reproduces_the_solved_notebook(chapter, solutions_directory):
    path = solutions_directory / chapter.notebook_path.name
    if building.is_data_missing(nbformat.read(path, 4)):
        pytest.skip("needs the IBD file: set PCALAB_DATA to its directory")
    result = run_nbval(path)
    assert result.returncode == 0, result.stdout


def test_nbval_passes_without_the_ibd_file(solutions_directory, tmp_path):
    path = solutions_directory / "06_ibd_batch_effects.ipynb"
    result = run_nbval(path, PCALAB_DATA=str(tmp_path), XDG_CACHE_HOME=str(tmp_path))
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("mode", ["--nbval", "--nbval-lax"])
def test_nbval_fails_when_an_answer_is_changed(mode, solutions_directory):
    path = solutions_directory / "00_start_here.ipynb"
    path.write_bytes(path.read_bytes().replace(b"first_mean = (98", b"first_mean = (198"))
    result = run_nbval(path, mode)
    assert "1 failed" in result.stdout
    assert "Not right yet" in result.stdout


@parametrize_chapters
def test_unsolved_notebook_runs_and_each_attempt_works_in_isolation(chapter):
    """The namespace is restored after each attempt, so no later cell can depend on an answer."""
    notebook = building.build_learner_notebook(chapter.script_path)
    original_cells, notebook.cells, expected = notebook.cells, [], []
    for cell in original_cells:
        if cell.cell_type == "code" and (check_match := building.CHECK_PATTERN.search(cell.source)):
            exercise = load_exercises()[check_match[1]]
            attempts = [
                (mistake.code, "recognised mistake", mistake.name)
                for mistake in exercise.mistakes
                if mistake.code
            ]
            for code, outcome, mistake_name in [*attempts, (exercise.solution_code, "correct", "")]:
                source = building.insert_answer(cell.source, dedent(code).strip())
                notebook.cells.extend(
                    map(new_code_cell, [SAVE_NAMESPACE_SOURCE, source, RESTORE_NAMESPACE_SOURCE])
                )
                expected.append((exercise.name, outcome, mistake_name))
            expected.append((exercise.name, "not attempted", ""))
        notebook.cells.append(cell)

    building.execute_notebook(notebook, NOTEBOOKS_DIRECTORY)
    records = list_check_records(notebook.cells)
    assert [(record.exercise, record.outcome, record.mistake) for record in records] == expected
    original_ids = {cell.id for cell in original_cells}
    code_cells = [cell for cell in notebook.cells if cell.id in original_ids and "outputs" in cell]
    outputs = [output for cell in code_cells for output in cell.outputs]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]


def test_notebooks_execute_in_the_current_environment(tmp_path):
    notebook = new_notebook(cells=[new_code_cell("import sys; print(sys.prefix, end='')")])
    building.execute_notebook(notebook, tmp_path)
    assert notebook.cells[0].outputs[0].text == sys.prefix


def test_rebuild_is_byte_identical_and_mirrors_the_samples(tmp_path, monkeypatch):
    chapter = toc.load_chapters()[0]
    load_exercises()  # Cache the declarations before their directory is replaced.
    for name in ("exercises", "samples"):
        shutil.copytree(NOTEBOOKS_DIRECTORY / name, tmp_path / name)
    shutil.copy(chapter.script_path, tmp_path)
    stale_path = tmp_path / "solutions" / "samples" / "stale.csv"
    stale_path.parent.mkdir(parents=True)
    stale_path.touch()
    monkeypatch.setattr(toc, "get_shipped_directory", lambda _: tmp_path)

    builds = []
    for _ in range(2):
        building.build_chapter(chapter)
        builds.append({path: path.read_bytes() for path in tmp_path.rglob("*.ipynb")})
    assert builds[0] == builds[1]
    assert len(builds[0]) == 2
    assert building.read_samples(tmp_path / "solutions") == building.read_samples(tmp_path)

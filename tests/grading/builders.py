"""Build notebooks and exports, and run the grader on them."""

import csv
import io
import os
import subprocess
import sys
import time
import zipfile

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pcalab.grading.assignments import load_assignments
from pcalab.grading.collection import SubmittedFile
from pcalab.grading.scoring import grade_files
from pcalab.locations import get_shipped_directory

NOTEBOOK_DIRECTORY = get_shipped_directory("notebooks")
GRADE_COMMAND = [sys.executable, "-m", "pcalab", "grade"]
CHAPTER_0, CHAPTER_2 = "00_start_here", "02_projection_onto_lines"
FIRST_MEAN_CHECK = "\nexercises.first_mean.check(first_mean)"
CORRECT_FIRST_MEAN = "first_mean = 102" + FIRST_MEAN_CHECK
INFINITE_LOOP = "while True:\n    pass"


def read_solved_chapter(chapter_name):
    return nbformat.read(NOTEBOOK_DIRECTORY / "solutions" / f"{chapter_name}.ipynb", 4)


def read_unsolved_chapter(chapter_name):
    return nbformat.read(NOTEBOOK_DIRECTORY / f"{chapter_name}.ipynb", 4)


def build_notebook(*sources):
    """Return a notebook in which each source that starts with ** is a Markdown cell."""
    cells = [
        new_markdown_cell(source) if source.startswith("**") else new_code_cell(source)
        for source in sources
    ]
    return new_notebook(cells=cells)


def build_chapter_0(*sources):
    """Return chapter 0 with `sources` instead of its exercise cell."""
    return replace_cell(read_solved_chapter(CHAPTER_0), "first_mean.check", *sources)


def find_cell_index(notebook, text):
    cells = enumerate(notebook.cells)
    return next(index for index, cell in cells if cell.cell_type == "code" and text in cell.source)


def replace_cell(notebook, text, *sources):
    index = find_cell_index(notebook, text)
    notebook.cells[index : index + 1] = map(new_code_cell, sources)
    return notebook


def replace_text(notebook, old_text, new_text):
    cell = notebook.cells[find_cell_index(notebook, old_text)]
    cell.source = cell.source.replace(old_text, new_text)
    return notebook


def set_answers(notebook, **answers):
    """Replace the code before each named exercise's check, and keep the saved outputs."""
    for name, code in answers.items():
        check_source = f"exercises.{name}.check({name})"
        notebook.cells[find_cell_index(notebook, check_source)].source = f"{code}\n{check_source}"
    return notebook


def move_cell(notebook, text, index):
    notebook.cells.insert(index, notebook.cells.pop(find_cell_index(notebook, text)))
    return notebook


def serialize_content(content):
    """Return the bytes of a notebook, or of a zip archive for a plain dict of members."""
    if isinstance(content, bytes):
        return content
    if isinstance(content, nbformat.NotebookNode):
        return nbformat.v4.writes(content).encode()
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in content.items():
            archive.writestr(name, serialize_content(member))
    return stream.getvalue()


def write_file(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(serialize_content(content))
    return path


def snapshot_directory(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def read_csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def run_grader(directory, *arguments, encoding="utf-8"):
    process = subprocess.run(
        [*GRADE_COMMAND, *arguments],
        cwd=directory,
        env={**os.environ, "PYTHONIOENCODING": encoding},
        capture_output=True,
        encoding=encoding,
    )
    assert process.returncode == 0, process.stderr
    return process


def grade_notebook(path):
    (grade,) = grade_files(
        [SubmittedFile(path, path)], load_assignments(), timeout=120, job_count=1
    )
    return grade


def wait_for_exit(pid):
    """Return whether the process exits within 30 s."""
    try:
        for _ in range(600):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.05)
    except psutil.NoSuchProcess:
        return True
    return False

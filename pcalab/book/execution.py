"""Execute a chapter from its script, with the solutions in place of the TODOs."""

import os
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from pcalab.book.errors import BookError
from pcalab.course.building import build_learner_notebook, build_solved_notebook, execute_notebook
from pcalab.toc import Chapter

SETUP_SOURCE = """
from pcalab.book.scene_files import register_widget_exporter
register_widget_exporter({!r}, {!r})
"""


def execute_chapter(chapter: Chapter, site_directory: Path) -> NotebookNode:
    """Return the learner's cells with the solved notebook's outputs, and export the widgets.

    Raises:
        BookError: A cell raised, or a widget could not be exported.
    """
    notebook = build_learner_notebook(chapter.script_path)
    solved_notebook = build_solved_notebook(notebook)
    setup_source = SETUP_SOURCE.format(str(site_directory), f"widgets/{chapter.name}")
    solved_notebook.cells.insert(0, nbformat.v4.new_code_cell(setup_source))
    try:
        execute_notebook(solved_notebook, chapter.script_path.parent)
    except CellExecutionError as error:
        raise BookError(f"A cell of {chapter.script_path.name} raised.\n{error}") from None
    for cell, solved_cell in zip(notebook.cells, solved_notebook.cells[1:], strict=True):
        for output in solved_cell.get("outputs", []):
            # IPython reports an exception in a display formatter without failing the cell.
            if output.output_type == "error":
                raise BookError(
                    f"{output.ename} in {chapter.script_path.name}: {output.evalue}\n{cell.source}"
                )
            if output.output_type == "stream":  # A message may name the builder's cache directory.
                output.text = output.text.replace(f"{Path.home()}{os.sep}", f"~{os.sep}")
            cell.outputs.append(output)
    return notebook

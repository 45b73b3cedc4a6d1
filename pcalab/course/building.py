"""Generate a chapter's paired and solved notebooks from its jupytext script."""

import copy
import hashlib
import re
import tempfile
from collections import Counter
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from pcalab import datasets
from pcalab.course.copying import read_samples
from pcalab.course.serving import CurrentPythonKernelSpecManager
from pcalab.errors import DataError
from pcalab.exercises import load_exercises
from pcalab.exercises.completion import CHECK_PATTERN
from pcalab.io.atomic import write_atomically
from pcalab.toc import Chapter

TODO_PATTERN = re.compile(r"^# TODO.*?(?=\n*^exercises\.\w+\.check\()", re.MULTILINE | re.DOTALL)
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
CHECK_OUTPUT_TAG = "nbval-check-output"  # nbval compares these cells even in lax mode.
IGNORE_OUTPUT_TAG = "nbval-ignore-output"
CELL_TIMEOUT_SECONDS = 600


def build_chapter(chapter: Chapter) -> str:
    """Write the paired and solved notebooks of `chapter`, and the solutions' sample files.

    Returns:
        A status line. The solved notebook is left unchanged if its data are unavailable.

    Raises:
        nbclient.exceptions.CellExecutionError: A cell of the solved notebook raised.
    """
    directory = chapter.script_path.parent
    learner_notebook = build_learner_notebook(chapter.script_path)
    solved_notebook = build_solved_notebook(learner_notebook)
    _write_notebook(learner_notebook, chapter.notebook_path)
    chapter.script_path.touch()  # jupytext rejects a pair whose notebook is newer than its script.
    if is_data_missing(solved_notebook):
        return f"{chapter.name}: paired. The solution needs the real IBD data, so it was kept."
    execute_notebook(solved_notebook, directory)
    _normalize_outputs(solved_notebook)
    _write_notebook(solved_notebook, directory / "solutions" / chapter.notebook_path.name)
    _mirror_samples(directory, directory / "solutions")
    return f"{chapter.name}: paired and solved."


def build_learner_notebook(script_path: Path) -> NotebookNode:
    """Return the notebook paired with `script_path`, with its TODOs and no outputs."""
    notebook = jupytext.read(script_path)
    notebook.metadata.jupytext.pop("text_representation", None)
    notebook.nbformat_minor = 5
    occurrence_counts: Counter[str] = Counter()
    for cell in notebook.cells:
        # Derive the id from the source, so that a rebuild changes only the edited cells.
        occurrence_counts[cell.source] += 1
        hash_input = f"{occurrence_counts[cell.source]} {cell.source}"
        cell.id = hashlib.sha256(hash_input.encode()).hexdigest()[:8]
        cell.metadata.pop("lines_to_next_cell", None)
    return notebook


def build_solved_notebook(learner_notebook: NotebookNode) -> NotebookNode:
    """Return an unpaired, unexecuted copy with each TODO replaced by its exercise's solution."""
    notebook = copy.deepcopy(learner_notebook)
    del notebook.metadata["jupytext"]
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        if check_match := CHECK_PATTERN.search(cell.source):
            cell.source = insert_answer(cell.source, load_exercises()[check_match[1]].solution_code)
            cell.metadata.tags = [CHECK_OUTPUT_TAG]
        elif "exercises.progress()" in cell.source:  # Its output depends on the directory.
            cell.metadata.tags = [IGNORE_OUTPUT_TAG]
    return notebook


def insert_answer(source: str, code: str) -> str:
    """Return the cell `source` with `code` in place of the lines from its TODO to its check.

    Raises:
        ValueError: `source` has no "# TODO" line before a check.

    >>> print(insert_answer("# TODO: add\\ntwo = ...\\nexercises.two.check(two)", "two = 1 + 1"))
    two = 1 + 1
    exercises.two.check(two)
    """
    answered_source, replacement_count = TODO_PATTERN.subn(lambda _: code, source, count=1)
    if not replacement_count:
        raise ValueError(f"This cell has a check but no '# TODO' line before it:\n{source}")
    return answered_source


def is_data_missing(notebook: NotebookNode) -> bool:
    """Return whether `notebook` loads the IBD data and they are neither cached nor downloadable."""
    if any(cell.cell_type == "code" and "datasets.ibd" in cell.source for cell in notebook.cells):
        try:
            datasets.ibd()
        except DataError:
            return True
    return False


def execute_notebook(notebook: NotebookNode, directory: Path, record_timing: bool = False) -> None:
    """Execute `notebook` in place, in a temporary directory.

    Args:
        notebook: The notebook, whose cells receive their outputs.
        directory: Its samples/ subdirectory, if any, is copied into the temporary directory.
        record_timing: Whether to record execution times in the cells' metadata.

    Raises:
        nbclient.exceptions.CellExecutionError: A cell raised.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as working_directory:
        _mirror_samples(directory, Path(working_directory))
        client = NotebookClient(
            notebook,
            timeout=CELL_TIMEOUT_SECONDS,
            store_widget_state=False,
            coalesce_streams=True,  # Otherwise timing determines where stdout is split.
            record_timing=record_timing,
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
            resources={"metadata": {"path": working_directory}},
        )
        client.create_kernel_manager().kernel_spec_manager = CurrentPythonKernelSpecManager()
        client.execute()


def _normalize_outputs(notebook: NotebookNode) -> None:
    """Remove nondeterministic output, and attach each figure's alternative text."""
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            mime_bundle = output.get("data", {})
            # Without a kernel, viewers show the PNG fallback.
            mime_bundle.pop(WIDGET_MIME_TYPE, None)
            if "image/png" in mime_bundle and "alt" in cell.metadata:
                output.metadata.setdefault("image/png", {})["alt"] = cell.metadata.alt


def _mirror_samples(source_directory: Path, output_directory: Path) -> None:
    samples = read_samples(source_directory)
    for stale_name in read_samples(output_directory).keys() - samples.keys():
        (output_directory / stale_name).unlink()
    for name, content in samples.items():
        _replace_file(output_directory / name, content)


def _write_notebook(notebook: NotebookNode, path: Path) -> None:
    _replace_file(path, f"{nbformat.writes(notebook)}\n".encode())


def _replace_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path, overwrite=True) as temporary_path:
        temporary_path.write_bytes(content)

"""Populate the temporary working directory in which a notebook runs."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from pcalab.grading.assignments import Assignment
from pcalab.grading.collection import raise_if_disk_is_full
from pcalab.grading.students import split_lms_prefix
from pcalab.locations import get_shipped_directory

MAX_UNREFERENCED_FILE_BYTES = 1_000_000
MAX_COPIED_BYTES = 500_000_000


def populate_working_directory(
    directory: Path, notebook_path: Path, code: str, assignment: Assignment
) -> None:
    """Copy into `directory` the files that `code` may read, up to MAX_COPIED_BYTES.

    In order of precedence: the files that the assignment's code names, the course's samples, the
    notebook's siblings that `code` names, and its other small siblings. In a flat export, a sibling
    is renamed to its uploaded name, and those of other students are omitted.
    """
    entries: list[tuple[str, Path]] = []
    if assignment.data_directory:
        assignment_code = "\n".join(cell.source for cell in assignment.code_cells)
        paths = assignment.data_directory.glob("[!.]*")
        entries += [
            (path.name, path) for path in paths if _is_referenced(path.name, assignment_code)
        ]
    entries.append(("samples", get_shipped_directory("notebooks") / "samples"))
    siblings = list(_list_siblings(notebook_path))
    entries += [(name, path) for name, path in siblings if _is_referenced(name, code)]
    entries += [(name, path) for name, path in siblings if _is_small_attachment(path)]

    remaining_bytes = MAX_COPIED_BYTES
    for name, entry in entries:
        for path in entry.rglob("*") if entry.is_dir() else [entry]:
            target_path = directory / name / path.relative_to(entry)
            try:
                if (
                    path.is_file()
                    and not target_path.exists()
                    and path.stat().st_size <= remaining_bytes
                ):
                    target_path.parent.mkdir(parents=True, exist_ok=True)
                    remaining_bytes -= shutil.copyfile(path, target_path).stat().st_size
            except OSError as error:  # The cell that reads the file reports that it is missing.
                raise_if_disk_is_full(error)


def _list_siblings(notebook_path: Path) -> Iterator[tuple[str, Path]]:
    owner, _ = split_lms_prefix(notebook_path.name)
    for path in sorted(notebook_path.parent.glob("[!.]*")):
        student, uploaded_name = split_lms_prefix(path.name)
        if owner is None or student is None:
            yield path.name, path
        elif student == owner and uploaded_name != "..":
            yield uploaded_name, path


def _is_referenced(name: str, code: str) -> bool:
    path_pattern = rf"([\"'/]|%run ){re.escape(name)}(?!\w)"
    import_pattern = rf"\b(import|from) {re.escape(name.removesuffix('.py'))}(?!\w)"
    return re.search(f"{path_pattern}|{import_pattern}", code) is not None


def _is_small_attachment(path: Path) -> bool:
    is_attachment = path.is_file() and ".ipynb" not in path.suffixes
    return is_attachment and path.stat().st_size <= MAX_UNREFERENCED_FILE_BYTES

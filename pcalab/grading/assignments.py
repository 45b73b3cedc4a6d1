"""Reference notebooks, which define what is graded: chapters, or a lecturer's own notebooks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pcalab.errors import DataError
from pcalab.grading.notebooks import Cell, collect_checked_names, read_cells
from pcalab.toc import load_chapters

DECLARATION_PATTERN = re.compile(r"^[^#\n]*\b(Exercise|multiple_choice)\(", re.MULTILINE)
QUESTION_PATTERN = re.compile(r"^\*\*(Exercise|Question)\b", re.MULTILINE)
MIN_FINGERPRINT_LENGTH = 20  # Shorter lines, such as "## Summary", occur in unrelated notebooks.


@dataclass(eq=False)
class Assignment:
    """A reference notebook. `data_directory` holds the data files that its code names."""

    name: str
    cells: Sequence[Cell]
    data_directory: Path | None = None

    @cached_property
    def questions(self) -> dict[str, str]:
        """The Markdown that precedes each exercise, by exercise name, in notebook order."""
        questions: dict[str, str] = {}
        markdown = ""
        for cell in self.cells:
            if not cell.is_code:
                start_offsets = [match.start() for match in QUESTION_PATTERN.finditer(cell.source)]
                markdown = cell.source[max(start_offsets, default=0) :]
            for name in cell.checked_names:
                questions.setdefault(name, markdown)
        return questions

    @cached_property
    def code_cells(self) -> list[Cell]:
        """The code cells, in notebook order."""
        return [cell for cell in self.cells if cell.is_code]

    @cached_property
    def supplied_sources(self) -> set[str]:
        """The source of each code cell that is not an exercise."""
        return {cell.source for cell in self.code_cells if not cell.checked_names}

    @cached_property
    def setup_sources(self) -> list[str]:
        """The source of each code cell up to the last inline exercise declaration."""
        sources = [cell.source for cell in self.code_cells]
        while sources and not DECLARATION_PATTERN.search(sources[-1]):
            sources.pop()
        return sources


def load_assignments(paths: Sequence[Path] = ()) -> list[Assignment]:
    """Load the notebooks at `paths` or, if there are none, the chapters of the course.

    Raises:
        DataError: a notebook is unreadable, has no exercise, or has the name of another.

    >>> list(load_assignments()[0].questions)
    ['first_mean']
    """
    if not paths:
        return [
            Assignment(chapter.name, read_cells(chapter.notebook_path))
            for chapter in load_chapters()
        ]
    assignments: dict[str, Assignment] = {}
    for path in paths:
        try:
            assignment = Assignment(path.stem, read_cells(path), path.parent)
        except DataError as error:
            raise DataError(f"--assignment {path}: {error}") from None
        if not assignment.questions:
            raise DataError(f"--assignment {path} has no exercise: no cell calls `.check(...)`.")
        if assignments.setdefault(path.stem, assignment) is not assignment:
            raise DataError(f"Two --assignment notebooks are named {path.stem}. Rename one.")
    return list(assignments.values())


def identify_assignment(cells: Sequence[Cell], assignments: Sequence[Assignment]) -> Assignment:
    """Return the assignment that shares the most exercise names and Markdown lines with `cells`.

    Either kind of overlap is sufficient, so a notebook from an earlier edition is identified.

    Raises:
        DataError: no assignment shares any, or `cells` checks only unassigned exercises.

    >>> identify_assignment([Cell("exercises.best_angle.check(45)")], load_assignments()).name
    '02_projection_onto_lines'
    """
    fingerprint = _compute_fingerprint(cells)
    overlap_counts = {
        candidate: len(fingerprint & _compute_fingerprint(candidate.cells))
        for candidate in assignments
    }
    best_assignment = max(overlap_counts, key=overlap_counts.__getitem__)
    # Chapters share Markdown lines, so --assignment also requires a common exercise name.
    names = collect_checked_names(cells)
    is_other_chapter = (
        best_assignment.data_directory and names and names.isdisjoint(best_assignment.questions)
    )
    if is_other_chapter or not overlap_counts[best_assignment]:
        expected_description = (
            "the assignment" if best_assignment.data_directory else "a chapter of this course"
        )
        raise DataError(f"The notebook is not {expected_description}, so it was not run.")
    return best_assignment


def _compute_fingerprint(cells: Sequence[Cell]) -> set[str]:
    lines = {line for cell in cells if not cell.is_code for line in cell.source.splitlines()}
    names = collect_checked_names(cells)
    return names | {line for line in lines if len(line) >= MIN_FINGERPRINT_LENGTH}

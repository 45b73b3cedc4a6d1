"""Undo accidental edits to a submitted notebook, using its assignment as the reference."""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

from pcalab.grading.assignments import Assignment
from pcalab.grading.notebooks import CHECK_PATTERN, Cell, collect_checked_names


def restore_checks(cells: Sequence[Cell], assignment: Assignment) -> list[Cell]:
    """Return the code cells of a submission, with a `check` call for every answer.

    An answer cell that was converted to Markdown or raw text becomes code again. A deleted `check`
    call is appended to the cells that have the exercise cell's id or assign its answer variable.
    """
    unchecked_names = set(assignment.questions) - collect_checked_names(cells)
    code_cells = [
        replace(cell, is_code=True)
        for cell in cells
        if cell.is_code
        or unchecked_names & set(re.findall(r"(?m)^[\w.]*?(\w+)\.check\(", cell.source))
    ]
    unchecked_names -= collect_checked_names(code_cells)
    for reference_cell in assignment.code_cells:
        for check_match in CHECK_PATTERN.finditer(reference_cell.source):
            if check_match[1] not in unchecked_names:
                continue
            variable = re.split(r"\W", reference_cell.source[check_match.end() :].lstrip())[0]
            for index, cell in enumerate(code_cells):
                has_same_id = bool(cell.id) and cell.id == reference_cell.id
                is_answer = has_same_id or _is_variable_assigned(cell.source, variable)
                if is_answer and cell.source not in assignment.supplied_sources:
                    check = f"\n{reference_cell.source[check_match.start() :]}"
                    code_cells[index] = replace(
                        cell, source=cell.source + check, restored_check=cell.restored_check + check
                    )
    return code_cells


def restore_order(code_cells: Sequence[Cell], assignment: Assignment) -> list[Cell]:
    """Merge `code_cells` with the assignment's supplied cells, in the assignment's order.

    Each supplied cell occurs once. An answer takes the index of its exercise, and any other cell
    stays after the cell that it followed.

    >>> load, answer = Cell("data = 1"), Cell("exercises.a.check(data)")
    >>> assignment = Assignment("example", [load, Cell("exercises.a.check(...)")])
    >>> restore_order([answer, load], assignment) == restore_order([answer], assignment)
    True
    """
    reference_cells = list(enumerate(assignment.code_cells))
    supplied_cells = [(index, cell) for index, cell in reference_cells if not cell.checked_names]
    exercise_indices = {
        name: index for index, cell in reference_cells for name in cell.checked_names
    }
    indexed_cells, current_index = list(supplied_cells), -1
    for cell in code_cells:
        if matching_indices := [
            index
            for index, reference_cell in supplied_cells
            if reference_cell.source == cell.source
        ]:
            current_index = next(
                (index for index in matching_indices if index > current_index), matching_indices[0]
            )
        else:
            names = exercise_indices.keys() & cell.checked_names
            current_index = max((exercise_indices[name] for name in names), default=current_index)
            indexed_cells.append((current_index, cell))
    return [cell for _, cell in sorted(indexed_cells, key=itemgetter(0))]


def _is_variable_assigned(source: str, variable: str) -> bool:
    pattern = rf"^(def {variable}\(|(\w+, *)*{variable}(, *\w+)* *=(?!=))"
    return re.search(pattern, source, re.MULTILINE) is not None

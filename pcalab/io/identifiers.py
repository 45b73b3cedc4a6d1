"""Distinguish name and code columns from measurements, by their headings and first cells."""

from collections.abc import Sequence

import numpy as np

from pcalab.errors import DataError, format_names
from pcalab.io.headings import (
    AMBIGUOUS_NAME_PATTERN,
    DATE_OR_BARCODE_PATTERN,
    IDENTIFIER_PATTERN,
    SAMPLE_NAME_PATTERN,
    is_name_heading,
)
from pcalab.io.number_parsing import FRACTION_PATTERN, compute_text_score, is_number
from pcalab.io.selection import create_columns_error

MIN_SEQUENCE_LENGTH = 6
MIN_LOW_START_SEQUENCE_LENGTH = 12


def is_name_column(heading: str, cells: Sequence[str], samples: str) -> bool:
    """Return whether the first column holds the row names. Raise `DataError` if it is ambiguous."""
    if not heading or compute_text_score(cells) > 0 or is_code_column(heading, cells):
        return True
    is_sequence = _is_integer_sequence(cells)
    if is_name_heading(heading):
        if samples == "columns" or is_sequence or not AMBIGUOUS_NAME_PATTERN.fullmatch(heading):
            return True
        if _has_fractions(cells):
            return False
    elif samples == "rows" and not is_sequence:
        return False
    raise DataError(
        f"The first column, '{heading}' ({format_names(cells[:3])}, ...), could name the rows or "
        f"hold measurements. Pass index={heading!r} if it names them, or index=False if not."
    )


def is_code_column(heading: str, cells: Sequence[str]) -> bool:
    """Return whether a numeric column holds identifiers or dates."""
    if DATE_OR_BARCODE_PATTERN.fullmatch(heading):
        return True
    is_zero_padded = any(cell[:1] == "0" and cell[1:].isdecimal() for cell in cells)
    has_id_heading = IDENTIFIER_PATTERN.fullmatch(heading) or SAMPLE_NAME_PATTERN.fullmatch(heading)
    return bool(is_zero_padded or has_id_heading) and not _has_fractions(cells)


def find_code_columns(
    headings: list[str], columns: dict[int, tuple[str, ...]], exempt_column: int | None
) -> set[int]:
    """For samples="rows", return the indices of the numeric `columns` that hold codes.

    Raises:
        DataError: if a column other than `exempt_column` could be a code or a measurement.
    """
    code_columns = {index for index in columns if is_code_column(headings[index], columns[index])}
    variable_columns = [index for index in columns if index not in code_columns and headings[index]]
    ambiguous_columns = {i for i in variable_columns if _is_counter_column(headings[i], columns[i])}
    ambiguous_columns -= {exempt_column}
    # In a spectrum the variables have numeric headings, so a text heading may be an annotation.
    named_columns = [index for index in variable_columns if not is_number(headings[index])]
    if len(variable_columns) - len(named_columns) >= max(5, 4 * len(named_columns)):
        if _has_fractions(columns[variable_columns[len(variable_columns) // 2]]):
            code_columns |= {index for index in named_columns if not _has_fractions(columns[index])}
        ambiguous_columns |= set(named_columns)
    if ambiguous_columns - code_columns:
        variable_columns = [index for index in variable_columns if index not in code_columns]
        candidates = [set(variable_columns) - ambiguous_columns, set(variable_columns)]
        names = format_names(headings[index] for index in sorted(ambiguous_columns - code_columns))
        message = f"Column {names} could describe or number the samples, or be a measurement."
        raise create_columns_error(message, candidates, headings)
    return code_columns


def _has_fractions(cells: Sequence[str]) -> bool:
    return any(FRACTION_PATTERN.search(cell) and is_number(cell) for cell in cells)


def _is_integer_sequence(cells: Sequence[str]) -> bool:
    """Return whether the cells are distinct integers that are evenly spaced, sorted or dense."""
    cells = list(filter(is_number, cells))
    if not all(map(str.isdecimal, cells)) or not 4 <= len(set(cells)) == len(cells):
        return False
    numbers = np.array(cells, dtype=float)
    differences = np.diff(np.sort(numbers))
    is_ordered = (np.diff(numbers) > 0).all() or np.mean(differences == 1) > 0.75
    is_evenly_spaced = (differences == differences[0]).all()
    return bool(is_evenly_spaced or (len(cells) >= MIN_SEQUENCE_LENGTH and is_ordered))


def _is_counter_column(heading: str, cells: Sequence[str]) -> bool:
    """Return whether `cells` mostly increase by a constant step, or are sorted group numbers."""
    if len(cells) < MIN_SEQUENCE_LENGTH or not all(map(str.isdecimal, cells)):
        return False
    numbers = np.array(cells, dtype=float)
    differences = np.diff(numbers)
    if (differences >= 0).all() and heading.lower().endswith("number"):
        return True
    # A sequence that starts below `min_start` may be a measurement, such as dose or day.
    min_start = 1 if len(cells) >= MIN_LOW_START_SEQUENCE_LENGTH else 100
    has_constant_step = differences[0] > 0 and np.mean(differences == differences[0]) > 0.75
    return bool(numbers[0] >= min_start and has_constant_step)

"""Find the header among the first rows of a file, and the rows below it that describe columns."""

import math
import re
from collections import Counter

import numpy as np

from pcalab.errors import DataError, format_names
from pcalab.io.headings import GROUP_LABEL_PATTERN, is_name_heading
from pcalab.io.number_parsing import (
    FRACTION_PATTERN,
    compute_text_score,
    is_number,
    is_text_label,
    parse_number,
)
from pcalab.io.rows import Row, is_comment

SAMPLED_ROW_COUNT = 25


def find_row_width(rows: list[Row]) -> int:
    """Return the cell count of a data row. Rows with numbers have twice the weight."""
    width_weights: Counter[int] = Counter()
    for row in reversed(rows):
        has_numbers = any(map(is_number, row.cells[:10] + row.cells[-10:]))
        width_weights[len(row.cells)] += (1 + (len(row.cells) > 1)) * (1 + has_numbers)
    return width_weights.most_common(1)[0][0]


def sample_column_cells(rows: list[Row], width: int) -> list[tuple[str, ...]]:
    """Return each column's cells in up to `SAMPLED_ROW_COUNT` evenly spaced rows."""
    step = math.ceil(len(rows) / SAMPLED_ROW_COUNT)
    return list(zip(*(row.pad(width) for row in rows[::-step]), strict=True))


def is_numeric_row(row: Row, columns: list[int]) -> bool:
    """Return whether most of `columns`, sampled if there are many, hold a number in `row`."""
    columns = columns[:: len(columns) // 100 + 1]
    number_count = sum(is_number(row.cells[index]) for index in columns if index < len(row.cells))
    return 2 * number_count > len(columns)


def find_header(head_rows: list[Row]) -> Row:
    """Return the candidate row with the highest `score_header`, or else the first row."""
    width = find_row_width(head_rows)
    body_rows = [row for row in head_rows if len(row.cells) == width and not is_comment(row, width)]
    columns = sample_column_cells(body_rows[len(body_rows) // 2 :] or head_rows, width)
    filled_columns = [i for i, cells in enumerate(columns) if 2 * cells.count("") < len(cells)]
    numeric_columns = [i for i in filled_columns if compute_text_score(columns[i]) <= 0]
    nonblank_lines = {row.line for row in head_rows}

    def score_header(row: Row) -> tuple[int, ...]:
        names = list(filter(None, row.cells))
        starts_with_name, is_full_width = is_name_heading(names[0]), len(row.cells) == width
        is_uncommented = not names[0].startswith("#") and not names[0].endswith(":")
        if not numeric_columns:
            is_title = len(row.cells) < width and row.line + 1 not in nonblank_lines
            return starts_with_name, is_uncommented, not is_title
        is_complete = len(names) >= len(filled_columns) - 1
        has_unique_names = len(set(names)) == len(names)
        return has_unique_names, is_complete, starts_with_name, is_uncommented, is_full_width

    candidates = _find_header_candidates(head_rows, width, filled_columns, numeric_columns)
    return max(candidates or head_rows[:1], key=score_header)


def _find_header_candidates(
    head_rows: list[Row], width: int, filled_columns: list[int], numeric_columns: list[int]
) -> list[Row]:
    """Return the rows that span `filled_columns`, up to the first data row."""
    candidates: list[Row] = []
    last_column = max(filled_columns, default=0)
    for row in head_rows:
        cells = row.pad(width)
        filled_count = sum(bool(cells[index]) for index in filled_columns[1:]) + 1
        lacks_index_heading = len(row.cells) == width - 1 and all(row.cells)
        spans_table = 2 * filled_count > len(filled_columns) and row.used_width > last_column
        if not (spans_table or lacks_index_heading) or row.cells[0].startswith("!"):
            continue
        is_indented = len(filled_columns) > 2 and not any(cells[i] for i in filled_columns[:2])
        is_data = is_numeric_row(row, numeric_columns) and not is_indented
        if candidates and (is_data or (not numeric_columns and len(candidates) == 2)):
            # Below a title, the header itself may be numeric, such as wavelengths.
            if is_data and is_name_heading(next(filter(None, cells))):
                candidates.append(row)
            break
        candidates.append(row)
        if is_data and not is_comment(row, width) and len(row.cells) <= width:
            break
    return candidates


def create_width_error(header: Row, width: int) -> DataError:
    """Create the error for a `header` whose cell count differs from `width`."""
    return DataError(
        f"Line {header.line} ({format_names(header.cells, 3)}) looks like the header, but has "
        f"{header.used_width:,} cells where the rows have {width:,}. Name each column, and "
        "quote any cell that contains the separator. If the first column holds row names and has "
        f"no heading, pass header_line={header.line}."
    )


def validate_header(
    header: Row, first_heading: str, numeric_columns: list[int], head_rows: list[Row]
) -> None:
    """Reject an inferred header that may be a data row, which would drop one sample."""
    has_name_heading = not first_heading or is_name_heading(first_heading)
    if has_name_heading or not is_numeric_row(header, numeric_columns):
        return
    preamble = [row for row in head_rows if row.line < header.line and len(row.cells) > 1]
    if preamble and preamble[-1].used_width == header.used_width - 1:
        raise create_width_error(preamble[-1], header.used_width)
    no_header_hint = "" if preamble else ", or header_line=0 if the file has no header"
    raise DataError(
        f"Line {header.line} ({format_names(header.cells, 3)}) holds numbers where the headings "
        f"should be. Pass header_line={header.line} if they are headings{no_header_hint}."
    )


def find_unit_rows(
    header: Row,
    body_rows: list[Row],
    first_column: int,
    numeric_columns: list[int],
    is_inferred: bool,
) -> list[Row]:
    """For samples="rows", return the leading rows of units or variable descriptions.

    Raises:
        DataError: if the header `is_inferred`, and one of these rows could be the header instead.
    """
    if len(numeric_columns) >= 5 and len(body_rows) > 2 and is_numeric_row(header, numeric_columns):
        # A monotonic first row repeats a spectrum's axis in a second unit, unless the next rows
        # are monotonic too, as growth curves are.
        is_monotonic = [_is_monotonic(row, numeric_columns) for row in body_rows[:4]]
        return body_rows[:1] if is_monotonic[0] and not any(is_monotonic[1:]) else []
    unit_rows, header_candidates = [], []
    for row in body_rows[:-1]:
        cells = [row.cells[i] for i in numeric_columns if row.cells[i] not in ("", "NA")]
        is_text = bool(cells) and not any(map(is_number, cells))
        leading_columns = slice(first_column, first_column + 3)
        is_last_row_filled = all(body_rows[-1].cells[leading_columns])
        is_indented = is_last_row_filled and not any(row.cells[leading_columns])
        is_unnamed = row.cells[first_column].lower() in ("", "-", "unit", "units", *cells)
        has_text_labels = is_text and 2 * sum(map(is_text_label, cells)) > len(numeric_columns)
        if not (is_indented or (is_text and is_unnamed) or has_text_labels):
            break
        unit_rows.append(row)
        if not (is_indented or is_unnamed):
            header_candidates.append(row)
    if header_candidates and is_inferred:
        row = max(header_candidates, key=lambda row: len(set(row.cells)))
        raise DataError(
            f"Line {row.line} has text ({format_names(row.cells, 3)}) in the numeric columns. To "
            f"use it as the header, pass header_line={row.line}; to skip it, pass "
            f"header_line={header.line}. If it describes samples that are in columns, pass "
            'samples="columns".'
        )
    return unit_rows


def find_annotation_rows(
    body_rows: list[Row], numeric_columns: list[int], label_columns: list[int]
) -> tuple[list[Row], list[Row]]:
    """For samples="columns", return the sample annotation rows and the ambiguous rows."""
    numeric_columns = numeric_columns[:: len(numeric_columns) // 100 + 1]
    cells_by_line = {
        row.line: [row.cells[column] for column in numeric_columns] for row in body_rows
    }
    # A row of units has no name, and may have text in only a few columns.
    text_rows = [
        row
        for row in body_rows
        if compute_text_score(cells_by_line[row.line]) > 0
        or (row is body_rows[0] and not row.cells[0] and not any(map(is_number, row.cells)))
    ]
    data_cells = [
        cell for row in body_rows[len(body_rows) // 2 :][:10] for cell in cells_by_line[row.line]
    ]
    nonzero_cells = [cell for cell in data_cells if re.search("[1-9]", cell)]
    fraction_count = sum(map(bool, map(FRACTION_PATTERN.search, nonzero_cells)))
    has_fractions = fraction_count > 0.8 * len(nonzero_cells)
    is_unlabelled = [not any(row.cells[column] for column in label_columns) for row in body_rows]
    data_has_labels = not any(is_unlabelled[-3:])

    annotation_rows: list[Row] = []
    ambiguous_rows: list[Row] = []
    for row, lacks_labels in zip(body_rows, is_unlabelled, strict=True):
        distinct_cells = set(cells_by_line[row.line]) - {"", "NA"}
        has_group_codes = (
            all(map(str.isdecimal, distinct_cells))
            and 2 <= len(distinct_cells) <= len(numeric_columns) / 2
        )
        is_integer_coded = has_group_codes and has_fractions
        precedes_text = bool(text_rows) and row.line < text_rows[-1].line
        if (
            row in text_rows
            or (has_group_codes and GROUP_LABEL_PATTERN.fullmatch(row.cells[0]))
            or is_integer_coded + (data_has_labels and lacks_labels) + precedes_text >= 2
        ):
            annotation_rows.append(row)
        elif is_integer_coded:
            ambiguous_rows.append(row)
        else:
            break
    annotation_rows += [row for row in text_rows if row not in annotation_rows]
    return annotation_rows, ambiguous_rows


def _is_monotonic(row: Row, columns: list[int]) -> bool:
    cells = row.pad(columns[-1] + 1)
    differences = np.diff([min(parse_number(cells[i]).values(), default=np.nan) for i in columns])
    return bool(differences.any() and ((differences >= 0).all() or (differences <= 0).all()))

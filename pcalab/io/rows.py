"""Rows of text cells, and the separation of data rows from blank lines and comments."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pcalab.errors import DataError, format_names
from pcalab.io.headings import get_name_template
from pcalab.io.number_parsing import format_cell, is_number

HEAD_ROW_COUNT = 200
HEAD_CELL_COUNT = 1_000_000
MIN_HEAD_ROW_COUNT = 12
# "# 1" is a sample number, not a comment.
COMMENT_PATTERN = re.compile(r"#$|# (?!\d+$)|![A-Za-z]+_")


class Row(NamedTuple):
    """One record. `line` is its row number in a spreadsheet, counted from 1."""

    line: int
    cells: list[str]

    @property
    def used_width(self) -> int:
        """The cell count excluding trailing empty cells."""
        return next((width for width in range(len(self.cells), 0, -1) if self.cells[width - 1]), 0)

    @property
    def text(self) -> str:
        """The non-empty cells, joined by spaces and truncated to 80 characters."""
        text = " ".join(filter(None, self.cells))
        return text if len(text) <= 80 else f"{text[:77]}..."

    def pad(self, width: int) -> list[str]:
        """Return exactly `width` cells."""
        return self.cells[:width] + [""] * (width - len(self.cells))


def collect_head_rows(records: Iterable[list], header_line: int = 0) -> list[Row]:
    """Return the leading non-blank rows, with up to `HEAD_ROW_COUNT` after `header_line`."""
    head_rows: list[Row] = []
    row_count = cell_count = 0
    for line, record in enumerate(records, start=1):
        if any(cells := list(map(format_cell, record))):
            head_rows.append(Row(line, cells))
            row_count += line > header_line
            cell_count += len(cells)
        is_cell_limit_reached = cell_count > HEAD_CELL_COUNT and row_count >= MIN_HEAD_ROW_COUNT
        if row_count >= HEAD_ROW_COUNT or is_cell_limit_reached:
            break
    if not head_rows:
        raise DataError("The file is empty.")
    return head_rows


def is_repeated_header(cells: list[str], headings: list[str]) -> bool:
    """Return whether the first four `cells` equal the first four `headings`."""
    return cells[:4] == headings[:4] and any(headings[:4])


def is_comment(row: Row, width: int) -> bool:
    """Return whether a non-blank row is a comment or footer in a table of `width` columns."""
    filled_cells = [cell for cell in row.cells if cell]
    if COMMENT_PATTERN.match(filled_cells[0]):
        return True
    if row.used_width == width == len(row.cells):
        return False
    if len(filled_cells) == 1:
        # Two words in a full-width row may be the name of a sample that has no values.
        is_phrase = filled_cells[0].count(" ") >= (2 if len(row.cells) == width else 1)
        return not is_number(filled_cells[0]) and (is_phrase or not filled_cells[0][0].isalnum())
    is_key_value = filled_cells[0].endswith(":") or ": " in filled_cells[0]
    return is_key_value and (len(row.cells) != width or len(filled_cells) <= 2)


@dataclass
class RowFilter:
    """Classifies a file's records, which are added in order.

    Attributes:
        skipped_lines: the lines that are not data, starting with those that the layout excludes.
        is_header_given: whether `header_line` was passed, which selects one of several tables.
        trailing_row_count: the number of data rows since the last blank line, if one preceded them.
    """

    headings: list[str]
    header_line: int
    skipped_lines: set[int]
    is_header_given: bool
    comments: list[str] = field(default_factory=list)
    data_row_count: int = 0
    trailing_row_count: int = 0
    is_finished: bool = False
    _last_blank_line: int = -1
    _first_cells: list[str] = field(default_factory=list)

    def follows_data(self, line: int) -> bool:
        """Return whether the previous line was data. Otherwise `add_record` needs the record."""
        return line > 1 and line - 1 not in self.skipped_lines

    def add_record(self, line: int, record: list | None) -> bool:
        """Return whether the record is data. A `record` of None is accepted unchecked."""
        if self.is_finished or line in self.skipped_lines:
            return False
        if record is not None and not self._is_data(Row(line, list(map(format_cell, record)))):
            self.skipped_lines.add(line)
            return False
        if self.data_row_count and line == self._last_blank_line + 1:
            self.trailing_row_count = 1
        elif self.trailing_row_count:
            self.trailing_row_count += 1
        self.data_row_count += 1
        return True

    def _is_data(self, row: Row) -> bool:
        width = len(self.headings)
        if not row.used_width:
            self._last_blank_line = row.line
            return False
        repeats_header = self.header_line and is_repeated_header(row.cells, self.headings)
        repeats_first_row = not self.follows_data(row.line) and row.cells[:4] == self._first_cells
        if repeats_header or (repeats_first_row and self.comments):
            if not self.is_header_given:
                hint = f", or header_line={row.line} for the second" if repeats_header else ""
                raise DataError(
                    f"A second table starts in line {row.line:,}. Pass "
                    f"header_line={self.header_line} for the first{hint}. If they are "
                    "one table, delete the lines between them."
                )
            self.is_finished = True
            self.comments.append(f"the tables from line {row.line:,} on")
            return False
        is_ragged = len(row.cells) < width or row.used_width > width
        follows_blank = row.line == self._last_blank_line + 1 and (is_ragged or row.used_width == 1)
        is_footer = follows_blank and width > 1 and not any(map(is_number, row.cells))
        # Unlike a comment, a sample with no values shares the first sample's name template.
        templates = {
            get_name_template(cells[0]) for cells in (row.cells, self._first_cells or [""])
        }
        if (is_footer or is_comment(row, width)) and (
            is_ragged or len(templates) > 1 or not row.cells[0]
        ):
            self.comments.append(row.text)
            self._last_blank_line += is_footer  # A footer may have several lines.
            return False
        if is_ragged:
            raise DataError(
                f"Line {row.line:,} ({format_names(row.cells, 3)}) has {len(row.cells):,} cells, "
                f"but the header in line {self.header_line} has {width:,}. Put NA in empty cells, "
                "quote any cell that contains the separator, and start a comment with '# '. If "
                "the header is another line, give its number as the header_line option."
            )
        self._first_cells = self._first_cells or row.cells[:4]
        return True

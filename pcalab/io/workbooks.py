"""Parse one sheet of an Excel or OpenDocument workbook."""

import re
import warnings
import zipfile
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import IO

import pandas as pd
import python_calamine as calamine

from pcalab.errors import DataError, format_names
from pcalab.io.compression import CHUNK_BYTES, has_signature
from pcalab.io.layout import Layout
from pcalab.io.number_parsing import NumberParser
from pcalab.io.rows import Row, RowFilter, collect_head_rows
from pcalab.validation.limits import validate_file_size, validate_shape

ZIP_SIGNATURE, XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
FILLED_CELL_PATTERN = re.compile(rb'c r="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')
MAX_SPARSE_AREA = 2_000_000
MIN_FILLED_FRACTION = 0.01


@dataclass
class Worksheet:
    """The rows of one sheet. Numbers are floats, and empty cells are ""."""

    records: list[list]
    separator = None

    @classmethod
    def open(cls, path: Path, sheet: str | int | None) -> Worksheet:
        """Load the given sheet, or the only visible one that has content."""
        try:
            if has_signature(path, ZIP_SIGNATURE):
                _validate_archive(path)
            with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
                workbook = calamine.CalamineWorkbook.from_filelike(stream)
                return cls(_choose_sheet(workbook, sheet).to_python(skip_empty_area=False))
        except (calamine.CalamineError, zipfile.BadZipFile) as error:
            raise DataError(
                f"The workbook cannot be opened ({error}). Save it again as .xlsx or CSV, with no "
                "password. If this is a .zip archive, extract it first."
            ) from None

    def read_head(self, header_line: int) -> list[Row]:
        """Return the head rows, for layout inference."""
        return collect_head_rows(self.records, header_line)

    def read_body(
        self, layout: Layout, parser: NumberParser, row_filter: RowFilter
    ) -> pd.DataFrame:
        """Return the data rows, with a column for each heading."""
        records = []
        for line, record in enumerate(self.records, start=1):
            is_regular = (
                row_filter.follows_data(line)
                and record[-1] != ""
                and not str(record[0]).startswith(("#", row_filter.headings[0] or "#"))
            )
            if row_filter.add_record(line, None if is_regular else record):
                records.append(record[: len(layout.headings)])
        return pd.DataFrame(records, columns=range(len(layout.headings)))


def _validate_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        validate_file_size(sum(member.file_size for member in members), path.stat().st_size)
        for member in members:
            if "worksheets/" in member.filename:
                with archive.open(member) as stream:
                    _validate_used_range(stream)


def _validate_used_range(stream: IO[bytes]) -> None:
    """Validate the size of the used range, which calamine allocates as a dense array."""
    filled_count, row_count, column_names = 0, 0, {b"A"}
    while chunk := stream.read(CHUNK_BYTES):
        if cells := FILLED_CELL_PATTERN.findall(chunk):
            filled_count, row_count = filled_count + len(cells), int(cells[-1][1])
            column_names.update(name for name, _ in cells)
    last_column = max(column_names, key=lambda name: (len(name), name)).decode()
    letters = enumerate(reversed(last_column))
    column_count = sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in letters)
    if row_count * column_count > max(MAX_SPARSE_AREA, filled_count / MIN_FILLED_FRACTION):
        raise DataError(
            f"A sheet has only {filled_count:,} filled cells, but they extend to cell "
            f"{last_column}{row_count}. Delete the values outside the table."
        )
    validate_shape(row_count - 1, column_count - 1)


def _choose_sheet(
    workbook: calamine.CalamineWorkbook, sheet: str | int | None
) -> calamine.CalamineSheet:
    sheet_names = workbook.sheet_names
    if sheet in sheet_names:
        return workbook.get_sheet_by_name(str(sheet))
    if isinstance(sheet, int) and 0 <= sheet < len(sheet_names):
        return workbook.get_sheet_by_index(sheet)
    if sheet is not None:
        raise DataError(
            f"There is no sheet {sheet!r}. The sheets are {format_names(sheet_names, 20)}."
        )
    visible_names = [
        metadata.name
        for metadata in workbook.sheets_metadata
        if metadata.typ == calamine.SheetTypeEnum.WorkSheet
        and metadata.visible == calamine.SheetVisibleEnum.Visible
    ]
    nonempty_sheets = filter(attrgetter("height"), map(workbook.get_sheet_by_name, visible_names))
    if (first_sheet := next(nonempty_sheets, None)) is None:
        raise DataError("The workbook is empty.")
    if next(nonempty_sheets, None) is not None:
        sheet_options = " or ".join(f"sheet={name!r}" for name in visible_names[:20])
        raise DataError(f"The workbook has several sheets. Pass {sheet_options}.")
    return first_sheet

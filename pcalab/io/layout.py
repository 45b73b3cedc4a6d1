"""Infer a table's layout (header, data rows and column roles) from the file's head rows."""

from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from typing import Literal

from pcalab.errors import DataError, format_names
from pcalab.io.formats import FormatDeclaration, find_declaration
from pcalab.io.header import (
    create_width_error,
    find_annotation_rows,
    find_header,
    find_row_width,
    find_unit_rows,
    sample_column_cells,
    validate_header,
)
from pcalab.io.headings import is_name_heading
from pcalab.io.identifiers import find_code_columns, is_name_column
from pcalab.io.number_parsing import compute_text_score, is_number
from pcalab.io.rows import Row, is_comment, is_repeated_header
from pcalab.io.selection import ColumnSelector, resolve_columns, resolve_index


@dataclass(frozen=True)
class ReadOptions:
    """The validated arguments of `read_table` that concern the table's structure."""

    samples: Literal["rows", "columns"] = "rows"
    index: str | int | None = None
    header_line: int | None = None
    columns: ColumnSelector | None = None
    exclude_rows: list[str] | None = None


@dataclass
class Layout:
    """The structure of a table. Columns are 0-based indices.

    Attributes:
        text_columns: the columns that are read as strings, including `name_column`.
        name_column: the column that names the rows, unless assembly finds group labels in it.
        data_columns: the data columns, if the caller or the format specified them.
        data_line: the line of the first data row.
        skipped_lines: the non-data lines after `data_line`.
        annotation_rows: with samples in columns, the rows that become metadata.
        ambiguous_row_names: the names of data rows that may be annotations.
        row_count: the number of data rows, if the format declared it.
        trailing_row_count: the number of data rows after the last blank line.
    """

    headings: list[str]
    text_columns: set[int]
    first_column: int = 0
    name_column: int | None = None
    data_columns: list[int] | None = None
    header_line: int = 0
    data_line: int = 1
    skipped_lines: set[int] = field(default_factory=set)
    annotation_rows: list[Row] = field(default_factory=list)
    ambiguous_row_names: list[str] = field(default_factory=list)
    row_count: int | None = None
    trailing_row_count: int = 0
    notes: list[str] = field(default_factory=list)
    is_simulated: bool = False

    @property
    def numeric_columns(self) -> list[int]:
        """The columns to parse as numbers."""
        return [index for index in range(len(self.headings)) if index not in self.text_columns]


def infer_layout(
    head_rows: list[Row], options: ReadOptions, is_comma_separated: bool = False
) -> Layout:
    """Find the header, the first data row and each column's role."""
    declaration = None if options.header_line is not None else find_declaration(head_rows)
    if declaration and declaration.samples != options.samples:
        raise DataError(
            f"A {declaration.name} file has its samples in {declaration.samples}. "
            f'Pass samples="{declaration.samples}".'
        )
    header = declaration.header if declaration else _choose_header(head_rows, options.header_line)
    declared_rows = declaration.annotation_rows if declaration else []
    skipped_lines = {row.line for row in declared_rows}
    skipped_lines |= declaration.directive_lines if declaration else set()
    body_rows = [
        row for row in head_rows if row.line > header.line and row.line not in skipped_lines
    ]
    body_rows = list(dropwhile(lambda row: row.cells == header.cells, body_rows))
    body_rows = list(
        takewhile(lambda row: not is_repeated_header(row.cells, header.cells), body_rows)
    )
    if not body_rows:
        raise DataError(f"There are no rows below the header ({format_names(header.cells)}).")

    headings = _align_headings(header, body_rows, options, is_comma_separated)
    header, width = Row(header.line, headings), len(headings)
    rows = [row for row in body_rows if not is_comment(row, width)] or body_rows
    rows = [Row(row.line, row.pad(width)) for row in rows]
    text_scores = list(map(compute_text_score, sample_column_cells(rows, width)))
    first_column = next(i for i in range(width) if headings[i] or any(row.cells[i] for row in rows))
    numeric_columns = [i for i, score in enumerate(text_scores) if score < 0 and headings[i]]
    if not declaration and options.header_line is None:
        validate_header(header, headings[first_column], numeric_columns, head_rows)
    text_columns = {index for index, score in enumerate(text_scores) if score > 0}
    layout = Layout(headings, text_columns, first_column, header_line=header.line)

    title_lines = [row.text for row in head_rows if row.line < header.line]
    layout.is_simulated = any(
        title.lstrip("# ").startswith("Simulated data") for title in title_lines
    )
    if declaration:
        layout.row_count = declaration.row_count
        layout.annotation_rows = [Row(row.line, row.pad(width)) for row in declared_rows]
    else:
        if title_lines:
            layout.notes.append(f"Excluded above the header: {format_names(title_lines, 3)}.")
        if numeric_columns := [index for index in numeric_columns if index != first_column]:
            skipped_lines |= _find_annotation_lines(layout, header, rows, numeric_columns, options)
    layout.data_line = min(
        {row.line for row in body_rows} - skipped_lines, default=body_rows[-1].line + 1
    )
    layout.skipped_lines = {line for line in skipped_lines if line > layout.data_line}
    rows = [row for row in rows if row.line not in skipped_lines] or rows
    columns = list(zip(*(row.cells for row in rows), strict=True))
    assign_column_roles(layout, columns, options, declaration)
    return layout


def _find_annotation_lines(
    layout: Layout, header: Row, rows: list[Row], numeric_columns: list[int], options: ReadOptions
) -> set[int]:
    """Return the lines below the header that describe the columns, and record them in `layout`."""
    if options.samples == "columns":
        label_columns = sorted(layout.text_columns - {layout.first_column})
        layout.annotation_rows, ambiguous_rows = find_annotation_rows(
            rows, numeric_columns, label_columns
        )
        layout.ambiguous_row_names = [row.cells[layout.first_column] for row in ambiguous_rows]
        return {row.line for row in layout.annotation_rows}
    is_inferred = options.header_line is None
    unit_rows = find_unit_rows(header, rows, layout.first_column, numeric_columns, is_inferred)
    if unit_rows:
        unit_texts = format_names(row.text for row in unit_rows)
        layout.notes.append(f"Excluded as units or descriptions of the variables: {unit_texts}.")
    return {row.line for row in unit_rows}


def assign_column_roles(
    layout: Layout,
    columns: list[tuple[str, ...]],
    options: ReadOptions,
    declaration: FormatDeclaration | None = None,
) -> None:
    """Set the name, text and data columns of `layout`, given each column's first cells."""
    headings, first_column = layout.headings, layout.first_column
    if options.columns is not None:
        layout.data_columns = resolve_columns(options.columns, headings)
    if options.index is not None:
        layout.name_column = resolve_index(options.index, headings, first_column)
    elif declaration:
        layout.name_column = declaration.name_column
    elif layout.data_columns is not None:
        is_data = first_column in layout.data_columns and first_column not in layout.text_columns
        layout.name_column = None if is_data else first_column
    elif first_column in layout.text_columns or is_name_column(
        headings[first_column], columns[first_column], options.samples
    ):
        layout.name_column = first_column
    if layout.name_column is not None:
        layout.text_columns.add(layout.name_column)

    if layout.data_columns is not None:
        layout.text_columns |= set(range(len(headings))) - set(layout.data_columns)
    elif declaration:
        layout.text_columns |= declaration.label_columns & set(range(len(headings)))
        layout.data_columns = (
            layout.numeric_columns if declaration.has_complete_label_list else None
        )
    elif options.samples == "rows":
        # index=False declares that the first column holds measurements.
        exempt_column = first_column if options.index is False else None
        numeric_cells = {index: columns[index] for index in layout.numeric_columns}
        code_columns = find_code_columns(headings, numeric_cells, exempt_column)
        layout.text_columns |= code_columns
        if names := [headings[index] for index in sorted(code_columns) if any(columns[index])]:
            layout.notes.append(f"Read as labels, not measurements: {format_names(names, 10)}.")


def _choose_header(head_rows: list[Row], header_line: int | None) -> Row:
    if header_line is None:
        return find_header(head_rows)
    if header_line == 0:
        return Row(0, [str(index + 1) for index in range(find_row_width(head_rows))])
    for row in head_rows:
        if row.line == header_line:
            return row
    raise DataError(f"header_line={header_line}, but that line is empty or past the end.")


def _align_headings(
    header: Row, body_rows: list[Row], options: ReadOptions, is_comma_separated: bool
) -> list[str]:
    """Return one heading for each cell of a data row."""
    width = find_row_width(body_rows)
    if len(header.cells) == width - 1 and any(row.used_width == width for row in body_rows):
        # Either the index has no heading (R's write.table), or an unquoted "1,5" was split.
        first_cells = [row.cells[0] for row in body_rows[:3]]
        is_ambiguous = is_name_heading(header.cells[0])
        is_ambiguous |= is_comma_separated and all(map(is_number, first_cells))
        has_row_numbers = first_cells == ["1", "2", "3"][: len(first_cells)]
        if is_ambiguous and not has_row_numbers and options.header_line is None:
            raise create_width_error(header, width)
        return ["", *header.cells]
    return header.pad(max(header.used_width, min(width, len(header.cells))))

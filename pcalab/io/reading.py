"""Read a user's table from a file."""

import difflib
import glob
import lzma
import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.io.assembly import assemble_table
from pcalab.io.compression import has_signature
from pcalab.io.hierarchy import Level, select_level
from pcalab.io.layout import Layout, ReadOptions, infer_layout
from pcalab.io.number_parsing import NumberParser
from pcalab.io.progress import show_elapsed_time
from pcalab.io.rows import RowFilter
from pcalab.io.selection import ColumnSelector
from pcalab.io.text_files import TextFile
from pcalab.io.workbooks import XLS_SIGNATURE, ZIP_SIGNATURE, Worksheet
from pcalab.validation.parameters import validate_choice, validate_integer


def read_table(
    path: str | os.PathLike[str],
    samples: Literal["rows", "columns"] = "rows",
    index: str | int | bool | None = None,
    sheet: str | int | None = None,
    decimal: Literal[".", ","] | None = None,
    *,
    header_line: int | None = None,
    separator: str | None = None,
    columns: ColumnSelector | None = None,
    exclude_rows: Sequence[str] | None = None,
    level: Level = None,
) -> pd.DataFrame:
    """Read delimited text (compressed or not), an Excel workbook, or an R data file.

    Args:
        path: the file.
        samples: whether the file has a sample in each of its "rows" or of its "columns".
        index: the column that names the file's rows, by heading or by position from 0, or False
            for none. By default the first column, if it holds distinct text or identifiers.
        sheet: a workbook's sheet, by name or by position from 0, or an object in an .RData file.
        decimal: the decimal separator. By default it is inferred from the numbers.
        header_line: the line of the column headings, counted from 1, or 0 if there is none.
        separator: the character between cells. " " means any run of spaces.
        columns: the file's data columns: a pattern such as "LFQ intensity *", an inclusive
            `slice("first", "last")`, or a list of headings, patterns and slices.
        exclude_rows: the names of rows that are not data. An empty list keeps ambiguous rows.
        level: for variables named by a path, such as "k__Bacteria|p__Firmicutes", the number of
            parts in the names to keep, or "all". Required if some variables subdivide others.

    Returns:
        A table with a row for each sample, indexed by the verbatim names. `.attrs["notes"]` lists
        what was excluded, such as a title or a row of totals. Fits and figures repeat the notes.

    Raises:
        DataError: if the file is unreadable, over a size limit, or ambiguous. For an ambiguous
            file, the message gives the option for each interpretation.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = Path(directory) / "mice.csv"
    ...     _ = path.write_text("Trial 4\\n\\nid;diet;mass\\n007;lean;21,5\\n07;rich;30\\n")
    ...     read_table(path)
         diet  mass
    id
    007  lean  21.5
    07   rich  30.0
    """
    if not isinstance(path, str | os.PathLike):
        raise DataError(f"path must be the path of a file, not a {type(path).__name__}.")
    validate_choice("samples", samples, ("rows", "columns"))
    validate_choice("decimal", decimal, (None, ".", ","))
    if header_line is not None:
        validate_integer("header_line", header_line)
    if level not in (None, "all"):
        validate_integer("level", level, minimum=1)
    if separator is not None and (len(str(separator)) != 1 or separator in ('"', "\r", "\n")):
        raise DataError(f'separator must be one character, such as ";", not {separator!r}.')
    if exclude_rows is not None:
        exclude_rows = (
            [exclude_rows] if isinstance(exclude_rows, str) else [*map(str, exclude_rows)]
        )
    options = ReadOptions(samples, index, header_line, columns, exclude_rows)
    path, parser = Path(path).expanduser(), NumberParser(decimal)
    try:
        _validate_path(path)
        with show_elapsed_time(f"Reading {path.name}"):
            layout, cells = _parse_file(path, sheet, separator, parser, options)
            table = assemble_table(cells, layout, parser, options)
            table = select_level(table, level, layout.notes)
    except DataError as error:
        raise DataError(f"{path.name}: {error}") from None
    except UnicodeError:
        raise DataError(
            f"{path.name} is not a workbook, an R data file, or text in UTF-8, UTF-16 or "
            "Windows-1252. Save it as CSV UTF-8."
        ) from None
    except PermissionError:
        raise DataError(f"{path.name} is locked. Close it in Excel, or copy it.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, pd.errors.ParserError) as error:
        raise DataError(f"{path.name} is damaged or truncated ({error}). Copy it again.") from None
    if layout.notes:
        table.attrs["notes"] = layout.notes
    if layout.is_simulated:
        table.attrs["simulated"] = True
    return table


def _validate_path(path: Path) -> None:
    if path.is_file():
        return
    directory = (path if path.is_dir() else path.parent).absolute()
    if not directory.is_dir():
        raise DataError(f"There is no directory '{directory}'. Check the path.")
    message = f"There is no such file in '{directory}'."
    if not path.is_dir() and (matches := sorted(directory.glob(f"*/{glob.escape(path.name)}"))):
        raise DataError(f"{message} Did you mean '{matches[0]}'?")
    file_names = sorted(entry.name for entry in directory.iterdir() if entry.is_file())
    similar_names = difflib.get_close_matches(path.name, file_names, n=5, cutoff=0)
    raise DataError(f"{message} The closest names: {format_names(similar_names) or 'none'}.")


def _parse_file(
    path: Path,
    sheet: str | int | None,
    separator: str | None,
    parser: NumberParser,
    options: ReadOptions,
) -> tuple[Layout, pd.DataFrame]:
    source: Worksheet | TextFile
    if has_signature(path, ZIP_SIGNATURE, XLS_SIGNATURE):
        source = Worksheet.open(path, sheet)
    elif path.suffix.lower() in (".rds", ".rda", ".rdata"):
        from pcalab.io.r_files import read_r_file  # rdata is slow to import.

        return read_r_file(path, sheet, options)
    elif sheet is not None:
        raise DataError(f"sheet={sheet!r} was given, but a text file has no sheets.")
    else:
        source = TextFile.open(path, separator)
    head_rows = source.read_head(options.header_line or 0)
    parser.is_comma_separated = source.separator == ","
    layout = infer_layout(head_rows, options, parser.is_comma_separated)
    if source.separator:
        numeric_columns, width = layout.numeric_columns, len(layout.headings)
        body_rows = (row.pad(width) for row in head_rows if row.line >= layout.data_line)
        parser.infer_decimal(cells[column] for cells in body_rows for column in numeric_columns)
    skipped_lines = {*range(1, layout.data_line), *layout.skipped_lines}
    row_filter = RowFilter(
        layout.headings, layout.header_line, skipped_lines, bool(options.header_line)
    )
    cells = source.read_body(layout, parser, row_filter)
    layout.trailing_row_count = row_filter.trailing_row_count
    if row_filter.comments:
        layout.notes.append(f"Excluded as comments: {format_names(row_filter.comments, 3)}.")
    return layout, cells

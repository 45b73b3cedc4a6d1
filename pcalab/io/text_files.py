"""Parse CSV, TSV and space-aligned text, compressed or not."""

import csv
import math
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, compress, islice
from pathlib import Path
from typing import Any

import charset_normalizer
import clevercsv
import numpy as np
import pandas as pd

from pcalab.errors import DataError
from pcalab.io.compression import CHUNK_BYTES, detect_compression, iterate_chunks, open_decompressed
from pcalab.io.layout import Layout
from pcalab.io.number_parsing import MISSING_VALUE_TOKENS, NumberParser
from pcalab.io.rows import Row, RowFilter, collect_head_rows
from pcalab.validation import limits

SEPARATORS = ["\t", ";", ",", "|", " "]
SEPARATOR_LINE_PATTERN = re.compile('"*sep=')  # Excel's declaration of the separator
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of priority: cp1252 accepts most bytes
DIALECT_LINE_COUNT = 60
MAX_DIALECT_LINE_LENGTH = 1_000


@dataclass
class TextFile:
    """A text file within the size limits. A separator of " " means any run of whitespace."""

    path: Path
    encoding: str
    separator: str
    line_count: int
    number_sign_count: int

    @classmethod
    def open(cls, path: Path, separator: str | None) -> TextFile:
        """Count the lines of `path`, and detect its encoding and, if None, `separator`."""
        line_count, number_sign_count, byte_sample = _scan_bytes(path)
        matches = charset_normalizer.from_bytes(
            byte_sample, cp_isolation=ENCODINGS, threshold=math.inf
        )
        match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
        if match is None or "\0" in str(match):
            raise UnicodeError
        encoding = match.encoding.replace("utf_8", "utf-8-sig").replace("_", "-")
        with open_decompressed(path, "rt", encoding) as stream:
            lines = list(islice(filter(str.strip, stream), DIALECT_LINE_COUNT))
        separator = separator or _detect_separator(lines)
        return cls(path, encoding, separator, line_count, number_sign_count)

    def read_head(self, header_line: int) -> list[Row]:
        """Return the head rows, for layout inference."""
        with open_decompressed(self.path, "rt", self.encoding) as stream:
            records = (
                []
                if SEPARATOR_LINE_PATTERN.match(line)
                else self._split_line(line, stream, line_number)
                for line_number, line in enumerate(stream, start=1)
            )
            return collect_head_rows(records, header_line)

    def read_body(
        self, layout: Layout, parser: NumberParser, row_filter: RowFilter
    ) -> pd.DataFrame:
        """Return the data rows, with a column for each heading."""
        width, row_count = len(layout.headings), self.line_count - layout.data_line + 1
        cells = pd.DataFrame()
        # A file near the size limit is scanned first, since many of its lines may be blank.
        if not layout.skipped_lines and row_count * width <= limits.MAX_CELLS // 2:
            with suppress(pd.errors.ParserError, pd.errors.EmptyDataError):
                cells = self._read_csv(layout, parser, skiprows=layout.data_line - 1)
        # pandas pads short rows and keeps comments, so scan the lines if either may be present.
        is_rectangular = cells.shape == (row_count, width)
        if is_rectangular and not self._may_have_irregular_rows(cells, layout):
            return cells
        self._scan_rows(layout, row_filter)
        if is_rectangular and row_filter.data_row_count == row_count:
            return cells
        del cells
        skiprows = {line - 1 for line in row_filter.skipped_lines}
        columns, nrows = range(width), row_filter.data_row_count
        return self._read_csv(
            layout, parser, skiprows=skiprows, nrows=nrows, names=columns, usecols=columns
        )

    def _read_csv(self, layout: Layout, parser: NumberParser, **options: Any) -> pd.DataFrame:
        # pandas parses on several threads only for a path with an integer skiprows.
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                self.path,
                sep=r"\s+" if self.separator == " " else self.separator,
                header=None,
                encoding=self.encoding,
                compression=detect_compression(self.path),
                skipinitialspace=True,
                decimal=parser.decimal or "\x01",  # "\x01" leaves 1.234 as text.
                dtype=dict.fromkeys(layout.text_columns, object),
                keep_default_na=False,
                na_values=dict.fromkeys(layout.numeric_columns, MISSING_VALUE_TOKENS),
                **options,
            )

    def _may_have_irregular_rows(self, cells: pd.DataFrame, layout: Layout) -> bool:
        """Inspect the lines of `cells` whose last cell is empty, and look for text and comments."""
        if cells.select_dtypes(exclude="number").shape[1] > len(layout.text_columns):
            return True
        last_cells = cells.iloc[:, -1]
        may_be_padded = (last_cells.isna() | (last_cells == "")).to_numpy()
        with open_decompressed(self.path, "rt", self.encoding) as stream:
            preamble = "".join(islice(stream, layout.data_line - 1))
            lines: Iterable[str] = compress(stream, may_be_padded) if may_be_padded.any() else ()
            return self.number_sign_count > preamble.count("#") or not all(
                self._is_regular_line(line, layout) for line in lines
            )

    def _is_regular_line(self, line: str, layout: Layout) -> bool:
        """Return whether `line` is a complete data row, without splitting it."""
        width = len(layout.headings)
        irregular_prefixes = ("#", "!", self.separator, layout.headings[0] or '"')
        return (
            self.separator != " "
            and line.count(self.separator) == width - 1 > 0
            and not line.lstrip('"').startswith(irregular_prefixes)
            and ('"' not in line or line.count('"') == 2 and line[0] == '"')
            and not line.rstrip(" \n").endswith(self.separator * min(max(width - 2, 1), 3))
        )

    def _scan_rows(self, layout: Layout, row_filter: RowFilter) -> None:
        """Pass each record to `row_filter`. Split only lines that may be irregular."""
        width = len(layout.headings)
        with open_decompressed(self.path, "rt", self.encoding) as stream:
            for line_number, line in enumerate(stream, start=1):
                follows_data = row_filter.follows_data(line_number)
                is_regular = follows_data and self._is_regular_line(line, layout)
                record = None if is_regular else self._split_line(line, stream, line_number)
                row_filter.add_record(line_number, record)
                if row_filter.is_finished:
                    break
                if row_filter.data_row_count * (width - 1) > limits.MAX_CELLS:
                    row_count = self.line_count - len(row_filter.skipped_lines)
                    limits.validate_shape(row_count, width - 1)
        limits.validate_shape(row_filter.data_row_count, width - 1)
        if not row_filter.data_row_count:
            raise DataError("There are no rows below the header.")

    def _split_line(self, line: str, following_lines: Iterator[str], line_number: int) -> list[str]:
        """Split the record that starts with `line`. A quoted cell may consume further lines."""
        if self.separator == " ":
            line = line.replace("\t", " ").strip(" \n")
        lines = chain([line], following_lines)
        try:
            cells = next(csv.reader(lines, delimiter=self.separator, skipinitialspace=True))
            continuations = [cell.partition("\n")[2] for cell in cells if "\n" in cell]
            separators_per_row = max(len(cells) - 1, 2)
            if all(
                text and text.count(self.separator) < separators_per_row for text in continuations
            ):
                return cells
        except csv.Error:
            pass
        raise DataError(
            f"Line {line_number:,} opens a quotation that it does not close, or has a cell that "
            "is too long for a table. Correct that line."
        )


def _scan_bytes(path: Path) -> tuple[int, int, bytes]:
    """Count lines and "#" characters, and return a chunk for encoding detection."""
    line_count = number_sign_count = line_byte_count = 0
    byte_sample = chunk = b""
    for chunk in iterate_chunks(path):
        line_end = b"\n" if b"\n" in chunk else b"\r"
        # NumPy counts ten times as fast as bytes.count.
        line_end_count = int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == line_end[0]))
        line_count += line_end_count
        line_byte_count = 0 if line_end_count else line_byte_count + len(chunk)
        if line_byte_count > limits.MAX_LINE_BYTES:
            raise DataError(
                f"A line is longer than {limits.MAX_LINE_BYTES / 1e6:g} MB, which is the limit. "
                "Save the table transposed."
            )
        number_sign_count += chunk.count(b"#") if b"#" in chunk else 0
        if not byte_sample or (not chunk.isascii() and byte_sample.isascii()):
            byte_sample = chunk
    sample_size = len(byte_sample)
    if sample_size == CHUNK_BYTES:
        # Truncate at an even ASCII offset, not in a multi-byte character.
        even_offsets = range(sample_size - 2, 0, -2)
        sample_size = next((i for i in even_offsets if byte_sample[i] < 128), sample_size)
    line_count += not chunk.endswith((b"\n", b"\r"))
    return line_count, number_sign_count, byte_sample[:sample_size]


def _detect_separator(lines: list[str]) -> str:
    if lines and (declaration := re.fullmatch(r'"?sep=(.)"?\W*', lines[0])):
        return declaration[1]
    lines = [line for line in lines if not line.startswith("# ")]
    # A character that occurs only in lines with an earlier entry of SEPARATORS is part of a cell.
    line_separators = {
        next((separator for separator in SEPARATORS if separator in line), None) for line in lines
    }
    candidates = [separator for separator in SEPARATORS if separator in line_separators] or [","]
    text_sample = "\n".join(line[:MAX_DIALECT_LINE_LENGTH].rstrip("\n") for line in lines[-20:])
    dialect = len(candidates) > 1 and clevercsv.Detector().detect(
        text_sample, delimiters=candidates
    )
    return (dialect and dialect.delimiter) or candidates[0]

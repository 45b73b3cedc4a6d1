"""Classify cells, and convert those that pandas left as text, such as 1 234,5 or −12%."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcalab.errors import DataError
from pcalab.io.formulas import unescape_formula

MISSING_VALUE_TOKENS = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "NULL", "null"})
FAILED_MEASUREMENT_PATTERN = re.compile(
    r"n\.?[ /]?[ad]\.?|n\.?[mq]\.?|b\.?d\.?l\.?|b?l?lo[dq]|[<>≤≥].*(\d|lo[dq])|[-–—?.*]+|#.+[!?]"
    r"|[-+]?inf(inity)?|missing|undetermined|not (detected|determined|measured)|filtered",
    re.IGNORECASE,
)
FRACTION_PATTERN = re.compile(r"[.,]\d*[1-9]")
ASCII_TRANSLATION_TABLE = str.maketrans("\u2212\u2013\u00a0\u202f\u2009\u2019", "--   '")
NUMBER_PATTERNS = {
    decimal: re.compile(
        rf"[-+]?(([1-9]\d{{0,2}}([{grouping} ']\d{{3}})+|\d+)([{decimal}]\d*)?|[{decimal}]\d+)"
        r"([eE][-+]?\d+)?( ?%)?",
        re.ASCII,
    )
    for decimal, grouping in (".,", ",.")
}


def format_cell(cell: object) -> str:
    """Return a cell as a spreadsheet displays it: 1001.0 is "1001", and NaN is ""."""
    if isinstance(cell, str):
        return unescape_formula(cell.strip()) if "'" in cell else cell.strip()
    if isinstance(cell, float):
        return "" if np.isnan(cell) else f"{cell:.15g}"
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def parse_number(text: str) -> dict[str, float]:
    """Return the value of `text` under each decimal separator that makes it a number.

    >>> parse_number("1,234"), parse_number("1,5"), parse_number("n.d.")
    ({'.': 1234.0, ',': 1.234}, {',': 1.5}, {})
    """
    text = text.translate(ASCII_TRANSLATION_TABLE)
    divisor = 100 if text.endswith("%") else 1
    return {
        decimal: float(re.sub(rf"[^-+\deE{decimal}]", "", text).replace(",", ".")) / divisor
        for decimal, pattern in NUMBER_PATTERNS.items()
        if pattern.fullmatch(text)
    }


def is_number(text: str) -> bool:
    """Return whether `text` is a number under either decimal separator."""
    if not text.isascii():
        text = text.translate(ASCII_TRANSLATION_TABLE)
    elif text.isdecimal():  # fast path for counts
        return True
    return bool(NUMBER_PATTERNS["."].fullmatch(text) or NUMBER_PATTERNS[","].fullmatch(text))


def is_text_label(text: str) -> bool:
    """Return whether `text` is not a number, a missing value or a failed measurement."""
    return not (
        is_number(text)
        or text in MISSING_VALUE_TOKENS
        or FAILED_MEASUREMENT_PATTERN.fullmatch(text)
    )


def compute_text_score(cells: Iterable[str]) -> int:
    """Return the count of text labels minus the count of numbers in `cells`."""
    return sum(-1 if is_number(cell) else is_text_label(cell) for cell in cells)


@dataclass
class NumberParser:
    """Converts one file's numbers. Unless it is given, `decimal` is inferred from the cells."""

    decimal: str | None = None
    is_comma_separated: bool = False
    decimal_source_cell: str = ""  # the cell from which `decimal` was inferred

    def infer_decimal(self, cells: Iterable[str]) -> None:
        """Set `decimal` from the first cell that is valid under only one separator."""
        if self.decimal:
            return
        for cell in cells:
            values = parse_number(cell) if "." in cell or "," in cell else {}
            # Locales that separate fields with commas do not group thousands with points.
            if len(values) == 1 or (values and self.is_comma_separated and "." in cell):
                self.decimal, self.decimal_source_cell = next(iter(values)), cell
                return

    def parse_column(self, cells: pd.Series, heading: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the numbers (NaN elsewhere), and the text of the other cells (None elsewhere)."""
        codes, unique_cells = pd.factorize(cells.astype(object), use_na_sentinel=False)
        is_parsed = np.array([type(cell) in (float, int) for cell in unique_cells], dtype=bool)
        numbers = np.where(is_parsed, unique_cells, np.nan).astype(float)
        texts = [format_cell(cell) for cell in unique_cells[~is_parsed]]
        self.infer_decimal(texts)
        interpretations = [parse_number(text) for text in texts]
        numbers[~is_parsed] = [
            values.get(self.decimal or ".", np.nan) for values in interpretations
        ]
        if self.decimal_source_cell or not self.decimal:
            has_fractions = bool((numbers[np.isfinite(numbers)] % 1).any())
            for text, values in zip(texts, interpretations, strict=True):
                self._validate_decimal(text, values, heading, has_fractions)
        unparsed_text = np.full(len(numbers), None)
        unparsed_text[~is_parsed] = [
            None if text in MISSING_VALUE_TOKENS else text for text in texts
        ]
        unparsed_text[~np.isnan(numbers)] = None
        return numbers[codes], unparsed_text[codes]

    def _validate_decimal(
        self, text: str, values: dict[str, float], heading: str, has_fractions: bool
    ) -> None:
        if self.decimal and values and self.decimal not in values:
            raise DataError(
                f"Both decimal separators are used: '{self.decimal_source_cell}', but '{text}' "
                f"in column '{heading}'. Correct one of them in the file."
            )
        # In a column of non-integers with decimal=".", "1,234" may be a mistyped "1.234".
        is_ambiguous = not self.decimal or (has_fractions and self.decimal not in text)
        if is_ambiguous and len(set(values.values())) > 1:
            hint = 'Pass decimal="." for the first, or decimal="," for the second.'
            if self.decimal:
                hint = f'Correct it or, if it is thousands, pass decimal="{self.decimal}".'
            raise DataError(
                f"'{text}' in column '{heading}' could be {values['.']:g} or {values[',']:g}. "
                + hint
            )

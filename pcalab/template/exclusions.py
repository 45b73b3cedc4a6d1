"""Apply the EXCLUDE setting: patterns that match sample names, variable names or group labels."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import product

import pandas as pd

from pcalab.template.errors import SettingError

MAXQUANT_PATTERNS = {"CON__*", "REV__*"}  # EXCLUDE's default, so no match is required.


def exclude_names(table: pd.DataFrame, patterns: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    """Return `table` without the matching rows and columns, and the patterns that matched none."""
    matched_patterns = set(MAXQUANT_PATTERNS)
    for pattern, (axis, kind) in product(patterns, enumerate(["Samples", "Variables"])):
        if names := _filter_values(table.axes[axis], pattern):
            table = _drop_with_note(table, names, axis, f"{kind} named '{pattern}'")
            matched_patterns.add(pattern)
    return table, [
        pattern for pattern in dict.fromkeys(patterns) if pattern not in matched_patterns
    ]


def exclude_groups(
    table: pd.DataFrame, metadata: pd.DataFrame, patterns: Sequence[str]
) -> pd.DataFrame:
    """Return `table` without the samples whose text label in `metadata` matches a pattern.

    Raises:
        SettingError: a pattern matches no label.
    """
    labels = metadata.select_dtypes(exclude="number")
    for pattern in patterns:
        matching_labels = _filter_values(labels.stack().dropna().unique(), pattern)
        if not matching_labels:
            raise SettingError(f"EXCLUDE has '{pattern}', which is no sample, variable or group.")
        names = table.index.intersection(labels.index[labels.isin(matching_labels).any(axis=1)])
        table = _drop_with_note(table, list(names), 0, f"Samples labelled '{pattern}'")
    return table


def _filter_values(values: Iterable[object], pattern: str) -> list[object]:
    return [value for value in values if str(value) == pattern or fnmatchcase(str(value), pattern)]


def _drop_with_note(
    table: pd.DataFrame, names: list[object], axis: int, subject: str
) -> pd.DataFrame:
    note = f"{subject} were excluded ({len(names):,})."
    print(note)
    table = table.drop(names, axis=axis)
    table.attrs["notes"] = [*table.attrs.get("notes", ()), note]
    return table

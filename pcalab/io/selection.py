"""The `index` and `columns` options: resolve them to positions, and format them for messages."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from os.path import commonprefix

from pcalab.errors import DataError, format_names

type ColumnSelector = str | slice | Sequence[str | slice]


def resolve_index(index: str | int, headings: list[str], first_column: int) -> int | None:
    """Return the position of the column that `index` selects, or None for False."""
    if index is False:
        return None
    if index in headings:
        return headings.index(str(index))
    if type(index) is int and 0 <= index < len(headings) - first_column:
        return first_column + index
    raise DataError(f"index={index!r} is not among the columns: {format_names(headings, 10)}.")


def resolve_columns(columns: ColumnSelector, headings: list[str]) -> list[int]:
    """Return the positions, in file order, of the headings, patterns or inclusive slices given.

    >>> resolve_columns(["b *", slice("c", "d")], ["a", "b 1", "b 2", "c", "d"])
    [1, 2, 3, 4]
    """
    positions_by_heading: dict[str, list[int]] = {}
    for position, heading in enumerate(headings):
        positions_by_heading.setdefault(heading, []).append(position)

    def find_matches(selector: object) -> Sequence[int]:
        if isinstance(selector, slice):
            start = 0 if selector.start is None else find_matches(selector.start)[0]
            stop_positions = (
                [len(headings) - 1] if selector.stop is None else find_matches(selector.stop)
            )
            stop = next((position for position in stop_positions if position >= start), -1)
            matches: Sequence[int] = range(start, stop + 1)
        elif not (matches := positions_by_heading.get(str(selector), [])):
            pattern = re.compile(".*".join(map(re.escape, str(selector).split("*"))))
            matches = [index for index, name in enumerate(headings) if pattern.fullmatch(name)]
        if not matches:
            raise DataError(
                f"No heading matches {selector!r} in the columns option. "
                f"The headings are {format_names(headings, 20)}."
            )
        return matches

    selectors = [columns] if isinstance(columns, str | slice | int) else columns
    return sorted({position for selector in selectors for position in find_matches(selector)})


def _format_columns_option(selection: list[int], headings: list[str]) -> str:
    """Return a short `columns=` argument that selects exactly `selection`."""
    names = [headings[position] for position in selection]
    prefix = re.sub(r"[^\W_]*$", "", commonprefix(names))
    suffix = re.sub(r"^[^\W_]*", "", commonprefix([name[::-1] for name in names])[::-1])
    for pattern in (f"{prefix}*", f"*{suffix}"):
        if len(names) > 1 and resolve_columns(pattern, headings) == selection:
            return f"columns={pattern!r}"
    selectors = []
    for _, pairs in groupby(enumerate(selection), lambda pair: pair[1] - pair[0]):
        run_headings = [repr(headings[position]) for _, position in pairs]
        if len(run_headings) > 4:
            run_headings = [f"slice({run_headings[0]}, {run_headings[-1]})"]
        selectors += run_headings
    return f"columns=[{', '.join(selectors)}]"


def create_columns_error(
    message: str, candidates: Iterable[Collection[int]], headings: list[str]
) -> DataError:
    """Create an error that lists the `columns=` argument for each non-empty candidate."""
    option_lines = [
        f"\n  {_format_columns_option(sorted(selection), headings)}  ({len(selection):,} columns)"
        for selection in candidates
        if selection
    ]
    return DataError(f"{message} Pass the data columns, as one of:{''.join(option_lines)}")

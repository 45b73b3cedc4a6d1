"""Resolve a `color=` argument to groups or a gradient. Does not import matplotlib."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcalab.plots import palette
from pcalab.validation.groups import to_categorical_or_float
from pcalab.validation.matching import align_to_samples

MISSING_VALUE_LABEL = "(missing)"


@dataclass(frozen=True, eq=False)
class GroupColoring:
    """A categorical colouring: sample i belongs to the group `names[codes[i]]`.

    Unlabelled samples have code -1. With `color=None`, `names` is empty.
    """

    title: str
    names: list[str]
    codes: np.ndarray

    def get_style(self, code: int) -> tuple[str, str]:
        """Return the colour and marker of the group with `code`."""
        if code >= 0:
            return palette.get_group_style(code)
        return palette.MISSING if self.title or self.names else palette.SAMPLES, "o"

    @property
    def legend(self) -> list[tuple[str, str, str]]:
        """The name, colour and marker of each group, then of any unlabelled samples."""
        entries = [(name, *self.get_style(code)) for code, name in enumerate(self.names)]
        if (self.title or self.names) and (self.codes < 0).any():
            entries.append((MISSING_VALUE_LABEL, *self.get_style(-1)))
        return entries

    @property
    def sample_colors(self) -> list[str]:
        """The hex colour of each sample."""
        return [self.get_style(code)[0] for code in self.codes.tolist()]


@dataclass(frozen=True, eq=False)
class GradientColoring:
    """A continuous colouring: `values` holds one number, or NaN, for each sample."""

    title: str
    values: np.ndarray

    @property
    def limits(self) -> tuple[float, float]:
        """The minimum and maximum of `values`."""
        return float(np.nanmin(self.values)), float(np.nanmax(self.values))

    @property
    def sample_colors(self) -> list[str]:
        """The hex colour of each sample."""
        stops = np.array([list(bytes.fromhex(color[1:])) for color in palette.GRADIENT_STOP_COLORS])
        positions = np.linspace(*self.limits, len(stops))
        channels = [np.interp(np.nan_to_num(self.values), positions, stop) for stop in stops.T]
        colors = np.column_stack(channels).round().astype(np.uint8)
        return [
            palette.MISSING if is_missing else "#" + bytes(rgb).hex().upper()
            for rgb, is_missing in zip(colors, np.isnan(self.values), strict=True)
        ]


def resolve_coloring(
    color: Any, metadata: pd.DataFrame, gradient: bool | None = None
) -> GroupColoring | GradientColoring:
    """Return the colouring of the samples in the index of `metadata`.

    Args:
        color: None, a column name, a Series or dict (matched by sample name), or a list.
        metadata: the columns that `color` may name.
        gradient: whether numeric values are continuous. None infers it with `is_label_column`.

    >>> metadata = pd.DataFrame({"batch": [10, 2, 1, 2], "mass": [1.2, 3.4, 2.2, 5.0]})
    >>> resolve_coloring("batch", metadata).names, resolve_coloring("mass", metadata).limits
    (['1', '2', '10'], (1.2, 5.0))
    """
    if color is None:
        return GroupColoring("", [], np.full(len(metadata), -1))
    column = align_to_samples(color, metadata, "color")
    title = "" if column.name in (None, "color") else str(column.name)
    values = to_categorical_or_float(column, gradient)
    if isinstance(values, np.ndarray):
        return GradientColoring(title, values)
    return GroupColoring(title, values.categories.astype(str).tolist(), values.codes.astype(int))

"""Select the samples that the explorer draws, and format their tooltips."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pcalab.scenes.tooltips import MAX_TOOLTIP_COLUMN_COUNT, format_tooltips
from pcalab.stats.result import PCA

MAX_DRAWN_SAMPLE_COUNT = 30_000
OUTLIER_FRACTION = 0.1  # of the subsample, reserved for the most extreme scores


class Subsample(NamedTuple):
    """The row indices of the drawn samples, their tooltips, and the tooltip columns."""

    rows: np.ndarray
    tooltips: list[str]
    tooltip_columns: pd.Index


def select_subsample(fit: PCA, color: pd.Series | None) -> Subsample:
    """Select one subsample for all pairs of components. The tooltips include `color`."""
    rows = _select_rows(fit.scores.to_numpy())
    metadata = fit.metadata.iloc[rows, :MAX_TOOLTIP_COLUMN_COUNT]
    if color is not None:
        metadata[color.name] = color.array[rows]
    return Subsample(rows, format_tooltips(metadata), metadata.columns)


def _select_rows(scores: np.ndarray) -> np.ndarray:
    """Return all rows, or a seeded random sample that includes each component's extremes."""
    if len(scores) <= MAX_DRAWN_SAMPLE_COUNT:
        return np.arange(len(scores))
    priorities = np.random.default_rng(0).random(len(scores))
    outlier_count = max(1, int(OUTLIER_FRACTION * MAX_DRAWN_SAMPLE_COUNT) // scores.shape[1])
    for component in scores.T:
        priorities[np.argpartition(-np.abs(component), outlier_count)[:outlier_count]] = -1
    return np.sort(np.argpartition(priorities, MAX_DRAWN_SAMPLE_COUNT)[:MAX_DRAWN_SAMPLE_COUNT])

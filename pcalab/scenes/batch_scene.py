"""The scene of the threshold and correction widgets: a score plot by batch, and the batch R²."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcalab.errors import DataError
from pcalab.plots.palette import FIRST_LINE, RESIDUALS, SECOND_LINE, get_group_style
from pcalab.scenes.group_marks import create_group_points
from pcalab.scenes.model import Mark, Panel, Points, Polyline, Scene
from pcalab.scenes.primitives import (
    align_signs,
    compute_padded_limits,
    create_bar_panel,
    create_bars,
)
from pcalab.scenes.tooltips import format_sample_names
from pcalab.stats.association import r_squared
from pcalab.stats.outlines import compute_centroid, compute_convex_hull
from pcalab.stats.pca import pca
from pcalab.validation.groups import Groups

MAX_BAR_COUNT = 4


class BatchFit(NamedTuple):
    """A summary of one scaled PCA. `batch_r_squared` has one value for each component."""

    scores: np.ndarray
    sample_names: list[str]
    explained: np.ndarray
    batch_r_squared: np.ndarray
    variable_count: int
    simulated: bool


def fit_tables(tables: Iterable[pd.DataFrame], groups: Groups) -> list[BatchFit]:
    """Run a scaled PCA of each table, with the signs of PC1 and PC2 aligned to the previous fit."""
    batch_fits: list[BatchFit] = []
    for table in tables:
        fit = pca(table, scale=True)
        if len(fit.variances) < 2:
            raise DataError("The table has only one component, and a score plot needs two.")
        scores = fit.scores.to_numpy()[:, :2]
        batch_fit = BatchFit(
            align_signs(scores, batch_fits[-1].scores) if batch_fits else scores,
            format_sample_names(table.index),
            fit.explained.to_numpy(),
            r_squared(fit, pd.Categorical(groups.codes)).to_numpy()[0],
            len(fit.loadings),
            fit.simulated,
        )
        batch_fits.append(batch_fit)
    return batch_fits


def build_batch_scene(
    fit: BatchFit, groups: Groups, bounding_points: np.ndarray, readouts: dict[str, str]
) -> Scene:
    """Build the scene for `fit`, with axis limits that include the points in `bounding_points`."""
    marks: list[Mark] = []
    sample_marks = create_group_points(fit.scores, groups, fit.sample_names)
    for code, rows in enumerate(groups.rows):
        color, shape = get_group_style(code)
        hull = compute_convex_hull(fit.scores[rows])
        centroid = compute_centroid(fit.scores[rows])[None]
        tooltip = f"{groups.title} {groups.names[code]}: centroid"
        marks += [
            Polyline(np.vstack([hull, hull[:1]]), color, width=1, opacity=0.7),
            sample_marks[code],
            Points(centroid, color, shape, 16, hollow=True, tooltips=[tooltip]),
        ]
    x_limits, y_limits = map(compute_padded_limits, bounding_points.T)
    x_title, y_title = (f"PC{index + 1} ({fit.explained[index]:.0%})" for index in range(2))
    score_panel = Panel(marks, x_limits, y_limits, x_title, y_title, equal_aspect=True)

    heights = fit.batch_r_squared[:MAX_BAR_COUNT]
    bars: list[Mark] = [
        create_bars(heights[:1], FIRST_LINE),
        create_bars(heights[1:2], SECOND_LINE, start=2),
        create_bars(heights[2:], RESIDUALS, start=3),
    ]
    labels = [f"PC{index + 1}" for index in range(len(heights))]
    return Scene(
        [[score_panel], [create_bar_panel(bars, labels, (0, 1), y_title=f"R² of {groups.title}")]],
        f"The samples on PC1 and PC2 by {groups.title}, and its R² on the first components.",
        {**readouts, "R² on PC1": f"{heights[0]:.2f}", "R² on PC2": f"{heights[1]:.2f}"},
        width_ratios=(2, 1),
        simulated=fit.simulated,
        footnote="The large hollow markers are the centroids.",
    )

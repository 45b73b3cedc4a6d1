"""Box plots and violin plots that compare value distributions between samples and batches."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from pcalab.plots import palette
from pcalab.plots.style import add_simulated_label, escape_mathtext, fit_layout, prepare_axes
from pcalab.stats.correlations import validate_sample_count
from pcalab.stats.distributions import Boxes, boxes, density, relative_to_medians
from pcalab.validation.batches import validate_batch_table
from pcalab.validation.groups import Groups
from pcalab.validation.measurements import Table

AXES_SIZE = (6.85, 2.8)  # inches
MAX_SPACED_BOX_COUNT = 150  # with more boxes, they are contiguous and whiskers are translucent
MAX_TICK_COUNT = 40
CHARACTER_WIDTH_INCHES = 0.08


def sample_boxes(
    table: Table, batch: Any, metadata: pd.DataFrame | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw a box plot of each sample's values, ordered by batch.

    Whiskers end at the last values within 1.5 IQR of the quartiles. Outliers are not drawn.

    Args:
        table: one row for each sample.
        batch: a column name, a Series or dict (matched by sample name), or a list.
        metadata: more columns for `batch` to name, matched by sample name.
        ax: the Axes to draw in. By default, a new figure.

    Returns:
        The Axes.

    Raises:
        DataError: the table has missing values or over 5,000 samples, or `batch` is invalid.

    >>> sample_boxes([[1, 2, 3], [2, 3, 4], [5, 6, 9]], [1, 1, 2]).get_title()
    'One box for each sample'
    """
    return _draw_distributions("samples", table, batch, metadata, False, ax)


def rle(
    table: Table, batch: Any, metadata: pd.DataFrame | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw relative log expression: `sample_boxes` after subtracting each variable's median.

    Typical samples give short boxes centred on 0.

    Args:
        table: one row for each sample. Log-transform counts or intensities first.
        batch, metadata, ax: as in `sample_boxes`.

    Returns:
        The Axes.

    Raises:
        DataError: as in `sample_boxes`.

    >>> rle([[1, 2, 3], [2, 3, 4], [5, 6, 9]], [1, 1, 2]).get_ylabel()
    "value − its variable's median"
    """
    return _draw_distributions("samples", table, batch, metadata, True, ax)


def batch_boxes(
    table: Table,
    batch: Any,
    metadata: pd.DataFrame | None = None,
    *,
    relative: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw one box for each batch, of the variables' means within that batch.

    Args:
        relative: first subtract each variable's median.
        table, batch, metadata, ax: as in `sample_boxes`.

    Returns:
        The Axes.

    Raises:
        DataError: the table has missing values, or `batch` is invalid.

    >>> batch_boxes([[1, 2, 3], [2, 3, 4], [5, 6, 9]], [1, 1, 2]).get_ylabel()
    'mean value'
    """
    return _draw_distributions("means", table, batch, metadata, relative, ax)


def batch_violins(
    table: Table,
    batch: Any,
    metadata: pd.DataFrame | None = None,
    *,
    relative: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw one violin for each batch, of all its values, with a box plot inside.

    Args:
        relative: first subtract each variable's median.
        table, batch, metadata, ax: as in `sample_boxes`.

    Returns:
        The Axes.

    Raises:
        DataError: the table has missing values, or `batch` is invalid.

    >>> batch_violins([[1, 2, 3], [2, 3, 4], [5, 6, 9]], [1, 1, 2]).get_title()
    'One violin for each batch, of all its values'
    """
    return _draw_distributions("violins", table, batch, metadata, relative, ax)


def _draw_distributions(
    kind: str, table: Table, batch: Any, metadata: Any, is_relative: bool, ax: Axes | None
) -> Axes:
    measurements, (groups,) = validate_batch_table(table, batch, metadata)
    if kind == "samples":
        validate_sample_count(len(measurements.values))
    values = relative_to_medians(measurements.values) if is_relative else measurements.values
    ax = prepare_axes(ax, AXES_SIZE)
    ticks = np.arange(len(groups.names))
    colors = np.array([palette.get_group_style(code)[0] for code in range(len(ticks))])
    ylabel = "value − its variable's median" if is_relative else "value"
    if kind == "samples":
        spacing = max(1, len(values) // MAX_SPACED_BOX_COUNT)
        x = np.argsort(np.concatenate(groups.rows)) + spacing * groups.codes
        width = 0.75 if len(x) <= MAX_SPACED_BOX_COUNT else 1
        _draw_boxes(ax, x, boxes(values), colors[groups.codes], width)
        title = (
            "Relative log expression of each sample" if is_relative else "One box for each sample"
        )
        ticks = groups.compute_means(x)
    elif kind == "means":
        _draw_boxes(ax, ticks, boxes(groups.compute_means(values)), colors, width=0.6)
        title, ylabel = "One box for each batch, of its variables' means", f"mean {ylabel}"
    else:
        _draw_violins(ax, values, groups, colors)
        title = "One violin for each batch, of all its values"
    if is_relative:
        ax.axhline(0, color=palette.RESIDUALS, linewidth=0.8, zorder=1)
    _set_batch_ticks(ax, ticks, groups)
    ax.margins(0.01 if kind == "samples" else 0.02, 0.08)
    ax.locator_params(axis="y", nbins=5)
    ax.set(xlabel=escape_mathtext(groups.title), ylabel=ylabel)
    ax.set_title(title, fontsize=11)
    add_simulated_label(ax, measurements.simulated)
    return fit_layout(ax)


def _draw_violins(ax: Axes, values: np.ndarray, groups: Groups, colors: Any) -> None:
    polygons, summaries = [], []
    for index, rows in enumerate(groups.rows):
        batch_values = values[rows].ravel()
        y, densities = density(batch_values)
        half_widths = 0.45 * densities / (densities.max() or 1)
        x = index + np.concatenate([-half_widths, half_widths[::-1]])
        polygons.append(np.column_stack([x, np.concatenate([y, y[::-1]])]))
        summaries.append(boxes(batch_values[None]))
    ax.add_collection(PolyCollection(polygons, color=colors, alpha=0.75, lw=0.6, gid="violins"))
    _draw_boxes(ax, np.arange(len(polygons)), Boxes(*np.hstack(summaries)), "white", 0.1, "#333333")


def _draw_boxes(
    ax: Axes, x: np.ndarray, summary: Boxes, colors: Any, width: float, edge_color: str = ""
) -> None:
    """Draw all boxes as three collections. Axes.bxp creates six artists per box, which is slow."""
    lower_whisker, q1, median, q3, upper_whisker = summary
    left, right = x - width / 2, x + width / 2
    is_dense = len(x) > MAX_SPACED_BOX_COUNT
    style: dict[str, Any] = {"linewidths": 0.6, "alpha": 0.4} if is_dense else {"linewidths": 1}
    ax.vlines(
        x, lower_whisker, upper_whisker, edge_color or colors, gid="whiskers", zorder=2, **style
    )
    vertices = list(np.transpose([[left, q1], [right, q1], [right, q3], [left, q3]], (2, 0, 1)))
    style = {"edgecolors": edge_color or "none", "linewidths": 0.7, "antialiased": not is_dense}
    ax.add_collection(PolyCollection(vertices, facecolors=colors, gid="boxes", zorder=3, **style))
    ax.hlines(median, left, right, "black", linewidths=1.4, gid="medians", zorder=4)


def _set_batch_ticks(ax: Axes, centers: np.ndarray, groups: Groups) -> None:
    """Label the batches on the x axis, rotating the names if they would overlap."""
    tick_step = ceil(len(centers) / MAX_TICK_COUNT)
    names, ticks = groups.names.astype(str)[::tick_step], centers[::tick_step]
    x_range = np.ptp(centers) + np.diff(centers).mean()
    spacing_inches = ax.bbox.width / ax.figure.dpi * np.diff(ticks).min() / x_range
    rotation = 90 if CHARACTER_WIDTH_INCHES * max(map(len, names)) > spacing_inches else 0
    ax.set_xticks(ticks, map(escape_mathtext, names), rotation=rotation, fontsize=9)

"""Dendrograms of samples, with a colour annotation bar for each batch variable.

The dendrogram occupies y >= 0 of a single Axes. Annotation bars and the heat map are at y < 0.
"""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import MaxNLocator

from pcalab.plots import palette
from pcalab.plots.coloring import GradientColoring, resolve_coloring
from pcalab.plots.legends import (
    LegendEntry,
    add_legend,
    create_group_entries,
    create_marker_entry,
    create_missing_entry,
)
from pcalab.plots.style import (
    NOTE_STYLE,
    SIMULATED_LABEL,
    escape_mathtext,
    fit_layout,
    prepare_axes,
)
from pcalab.stats.centroids import cross_groups
from pcalab.stats.clustering import Tree, supervised_tree, ward_tree
from pcalab.stats.correlations import sample_correlations
from pcalab.validation.batches import validate_annotated_table, validate_batch_columns
from pcalab.validation.measurements import Measurements, Table

MAX_LEAF_LABEL_COUNT = 60
BAR_HEIGHT_INCHES = 0.22


def dendrogram(
    table: Table, batch: Any = None, metadata: pd.DataFrame | None = None, *, ax: Axes | None = None
) -> Axes:
    """Cluster the samples by Ward's method on 1 - correlation. `batch` does not affect the tree.

    Args:
        table: one row for each sample.
        batch: the annotation bars: a column name, a Series or a list of labels; or a list or
            DataFrame of several variables.
        metadata: more columns for `batch` to name, matched by sample name.
        ax: the Axes to draw in. By default, a new figure.

    Returns:
        The Axes.

    Raises:
        DataError: the table has missing values, a constant row, under three variables or over
            5,000 samples, or `batch` does not match the samples.

    >>> import pcalab as lab
    >>> values, metadata = lab.datasets.bladder()
    >>> len(dendrogram(values, ["batch", "status"], metadata).get_xticklabels())
    57
    """
    measurements, columns = validate_annotated_table(table, batch, metadata)
    tree = ward_tree(sample_correlations(measurements))
    # Ward heights are sums of squares, so exponent=1 would compress all but the highest merges.
    ax = _draw_annotated_tree(measurements, tree, columns, ax, 2.8, heat_map_inches=0, exponent=0.5)
    # An explicit y stops matplotlib from measuring every leaf label to position the title.
    ax.set_title("Ward clustering on 1 − correlation", fontsize=11, y=1)
    return fit_layout(ax)


def supervised_clusters(
    table: Table, batch: Any, metadata: pd.DataFrame | None = None, *, ax: Axes | None = None
) -> Axes:
    """Cluster the samples within each batch, above a heat map of their correlations.

    Batches are separated by construction, so only splits within a batch are informative.
    The heat map shows the unmodified correlations.

    Args:
        batch: a column name, a Series or a list; or a pair, such as ["batch", "site"].
        table, metadata, ax: as in `dendrogram`.

    Returns:
        The Axes.

    Raises:
        DataError: as in `dendrogram`, or `batch` does not form two or more groups.

    >>> import pcalab as lab
    >>> values, metadata = lab.datasets.bladder()
    >>> supervised_clusters(values, "batch", metadata).images[-1].get_array().shape
    (57, 57)
    """
    measurements, columns = validate_annotated_table(table, batch, metadata)
    groups = cross_groups(validate_batch_columns(columns, 2))
    correlations = sample_correlations(measurements)
    tree = supervised_tree(correlations, groups)
    columns = [column.astype("category") for column in columns]
    ax = _draw_annotated_tree(measurements, tree, columns, ax, 1.3, heat_map_inches=3.8, exponent=1)

    # Exclude the diagonal of ones from the colour range.
    vmax = np.max(correlations, where=~np.eye(len(correlations), dtype=bool), initial=-1)
    extent = (*ax.get_xlim(), ax.get_ylim()[0], 1.15 * ax.images[0].get_extent()[2])
    ordered_correlations = correlations[np.ix_(tree.order, tree.order)]
    image = ax.imshow(
        ordered_correlations, palette.GRADIENT, vmax=vmax, aspect="auto", extent=extent
    )
    colorbar_ax = ax.inset_axes((-0.04, 0.1, 0.02, 0.4))
    ax.figure.colorbar(image, cax=colorbar_ax, ticklocation="left", label="correlation")
    colorbar_ax.locator_params(axis="y", nbins=4)
    colorbar_ax.tick_params(labelsize=8)
    ax.set_title("Clustering within batches (the dashed joins are forced)", fontsize=11, y=1)
    return fit_layout(ax)


def _draw_annotated_tree(
    measurements: Measurements,
    tree: Tree,
    columns: list[pd.Series],
    ax: Axes | None,
    tree_inches: float,
    heat_map_inches: float,
    exponent: float,
) -> Axes:
    """Draw the tree with heights raised to `exponent`, reserving `heat_map_inches` below it."""
    leaf_count = len(tree.order)
    annotation_inches = BAR_HEIGHT_INCHES * len(columns) + heat_map_inches
    ax = prepare_axes(ax, (6.55, tree_inches + annotation_inches))
    max_height = float(tree.merges[:, 2].max()) or 1.0
    tree_height = max_height**exponent
    units_per_inch = 1.03 * tree_height / tree_inches
    ax.set_xlim(-0.5, leaf_count - 0.5)
    ax.set_ylim(-annotation_inches * units_per_inch, 1.03 * tree_height)

    links = _compute_links(tree) ** (1, exponent)
    color = palette.VARIABLES
    linewidth = 0.9 if leaf_count <= 150 else 0.5
    ax.add_collection(LineCollection(list(links[~tree.forced]), colors=color, lw=linewidth))
    segments = links[tree.forced].reshape(-1, 2, 2)
    # Keep only the vertical segments.
    segments = segments[np.ptp(segments[:, :, 1], axis=1) > 1e-9 * tree_height]
    if len(segments):  # forced merges share one height, so one horizontal segment joins them
        x = segments[:, 0, 0]
        horizontal_segment = [(x.min(), tree_height), (x.max(), tree_height)]
        forced_links = [*segments, horizontal_segment]
        ax.add_collection(LineCollection(forced_links, colors="0.6", lw=0.7, ls="--"))
    if columns:
        _draw_annotation_bars(ax, columns, tree.order, BAR_HEIGHT_INCHES * units_per_inch)

    ticks = np.asarray(MaxNLocator(5, steps=[1, 2, 5]).tick_values(0, max_height))
    ticks = ticks[(ticks > 0) & (ticks <= max_height)]
    ax.set_yticks(ticks**exponent, [f"{tick:g}" for tick in ticks], fontsize=9)
    names = measurements.samples[tree.order] if leaf_count <= MAX_LEAF_LABEL_COUNT else []
    ax.tick_params(axis="x", bottom=False, length=0)
    ax.set_xticks(range(len(names)), map(escape_mathtext, names), rotation=90, fontsize=7)
    ylabel = "height" if exponent == 1 else "height (square-root scale)"
    ax.set_ylabel(ylabel, y=1 - tree_height / 2 / np.ptp(ax.get_ylim()))
    ax.spines["bottom"].set_visible(False)
    ax.spines["left"].set_bounds(0, tree_height)
    notes = [f"{leaf_count:,} samples"] + [SIMULATED_LABEL] * measurements.simulated
    ax.set_xlabel(". ".join(notes), loc="right", **NOTE_STYLE)
    return ax


def _compute_links(tree: Tree) -> np.ndarray:
    """Return the four (x, y) vertices of each merge's link, with leaves in `tree.order`."""
    leaf_count = len(tree.order)
    children, heights = tree.merges[:, :2].astype(int), tree.merges[:, 2]
    x, y = np.empty(2 * leaf_count - 1), np.concatenate([np.zeros(leaf_count), heights])
    x[tree.order] = np.arange(leaf_count)
    for node, (left, right) in enumerate(children.tolist(), start=leaf_count):
        x[node] = (x[left] + x[right]) / 2
    link_y = np.column_stack([y[children[:, 0]], heights, heights, y[children[:, 1]]])
    return np.stack([x[children[:, [0, 0, 1, 1]]], link_y], axis=2)


def _draw_annotation_bars(
    ax: Axes, columns: list[pd.Series], order: np.ndarray, bar_height: float
) -> None:
    legend_entries: list[LegendEntry] = []
    heading_indices, bar_colors = [], []
    for row, column in enumerate(columns):
        title = "batch" if column.name is None else str(column.name)
        colors, column_entries = _compute_bar_colors(column, color_offset=len(legend_entries) - row)
        bar_colors.append(colors[order])
        heading_indices.append(len(legend_entries))
        legend_entries += [create_marker_entry(title, "none"), *column_entries]
        text = ax.text(-0.01, -(row + 0.5) * bar_height, escape_mathtext(title), fontsize=9)
        text.set(transform=ax.get_yaxis_transform(), ha="right", va="center")
    left, right = ax.get_xlim()
    extent = (left, right, -bar_height * len(columns), 0)
    ax.imshow(bar_colors, extent=extent, aspect="auto", interpolation="nearest")
    ax.hlines(-bar_height * np.arange(len(columns)), left, right, "white", linewidth=1.5)
    add_legend(ax, legend_entries)
    legend = ax.get_legend()
    assert legend is not None
    for index in heading_indices:
        legend.get_texts()[index].set_fontweight("bold")


def _compute_bar_colors(
    column: pd.Series, color_offset: int
) -> tuple[np.ndarray, list[LegendEntry]]:
    """Return each sample's RGBA colour and the legend entries, skipping `color_offset` colours."""
    coloring = resolve_coloring(column, column.to_frame())
    if isinstance(coloring, GradientColoring):
        names = [f"{limit:.4g}" for limit in coloring.limits]
        legend_colors = [palette.GRADIENT_STOP_COLORS[0], palette.GRADIENT_STOP_COLORS[-1]]
        colors = to_rgba_array(coloring.sample_colors)
        has_missing = np.isnan(coloring.values).any()
    else:
        names, has_missing = coloring.names, (coloring.codes < 0).any()
        legend_colors = [palette.get_group_color(color_offset + code) for code in range(len(names))]
        # The missing-value code, -1, indexes palette.MISSING.
        colors = to_rgba_array([*legend_colors, palette.MISSING])[coloring.codes]
    styles = [(name, color, "s") for name, color in zip(names, legend_colors, strict=True)]
    legend_entries = create_group_entries(styles)
    return colors, legend_entries + [create_missing_entry("s")] * int(has_missing)

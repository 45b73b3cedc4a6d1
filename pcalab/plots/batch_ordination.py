"""PCA-Plus, after MD Anderson's MBatch: a score plot that links samples to batch centroids."""

from dataclasses import dataclass
from itertools import cycle, islice, repeat
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from pcalab.plots import palette
from pcalab.plots.coloring import GroupColoring
from pcalab.plots.components import (
    ComponentPair,
    parse_component_pair,
    prepare_component_axes,
    select_component_pair,
    validate_component_pair,
)
from pcalab.plots.legends import LegendEntry, add_legend, create_group_entries
from pcalab.plots.points import CENTROID_AREA, OutlineOptions, draw_outlines, draw_points
from pcalab.plots.style import escape_mathtext, fit_layout
from pcalab.stats.centroids import compute_batch_ordination, cross_groups
from pcalab.stats.result import PCA
from pcalab.validation.groups import Groups
from pcalab.validation.measurements import Table

FACTOR_MARKERS = (*palette.SHAPES, "P", "X", "*", "<", ">", "p", "d")
MAX_LARGE_CENTROID_COUNT = 24  # with more groups, the centroid area is reduced to limit overlap


def pca_plus(
    table: PCA | Table,
    batch: Any,
    metadata: pd.DataFrame | None = None,
    *,
    components: ComponentPair = (1, 2),
    permutations: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """Draw a score plot with a centroid for each batch, and the DSC in the title.

    Args:
        table: a fit, or a table on which to run an unscaled PCA.
        batch: a column name, a Series or a list. With a pair, such as ["batch", "site"], the first
            sets the colour, the second sets the marker, and each combination has a centroid.
        metadata: more columns for `batch` to name, matched by sample name.
        components: the x and y components.
        permutations: the number of label permutations for a p-value in the title. 0 omits it.
        ax: the Axes to draw in. By default, a new figure.

    Returns:
        The Axes.

    Raises:
        DataError: the table has missing values, the fit is weighted, or `batch` is invalid.

    >>> import pcalab as lab
    >>> values, metadata = lab.datasets.bladder()
    >>> pca_plus(values, "batch", metadata).get_title()
    'batch: DSC 0.50 (0.28 by chance)'
    """
    n_components = max(parse_component_pair(components))
    ordination = compute_batch_ordination(table, batch, metadata, n_components, permutations, 2)
    fit, factors = ordination.fit, ordination.groups
    component_pair = validate_component_pair(fit, components)
    points, groups = select_component_pair(fit.scores, component_pair), cross_groups(factors)
    coloring = GroupColoring(groups.title, list(map(str, groups.names)), groups.codes)
    crossed_entries: list[LegendEntry] = []
    if len(factors) == 2:
        coloring, crossed_entries = _create_crossed_coloring(groups, *factors)
    ax = prepare_component_axes(fit, component_pair, ax, size=(5.25, 3.8))
    if fit.simulated:  # add 8% top margin for the "Simulated data" label
        ax.update_datalim([(0, points[:, 1].max() + 0.08 * np.ptp(points[:, 1]))])

    segments = list(np.stack([groups.compute_means(points)[groups.codes], points], axis=1))
    opacity = float(np.clip(60 / len(points), 0.2, 0.45))
    style: dict[str, Any] = {"linewidths": 0.7, "alpha": opacity, "zorder": 1, "gid": "rays"}
    ax.add_collection(LineCollection(segments, colors=coloring.sample_colors, **style))
    legend_entries = draw_points(ax, points, coloring)
    first_centroid_index = len(ax.collections)
    ((centroid_handle, _),) = draw_outlines(ax, points, coloring, OutlineOptions(means=True))
    if len(groups.names) > MAX_LARGE_CENTROID_COUNT:
        for markers in ax.collections[first_centroid_index:]:
            markers.set(sizes=[CENTROID_AREA / 2.5], linewidths=0.6)
    legend_entries = [*(crossed_entries or legend_entries), (centroid_handle, "centroid")]
    add_legend(ax, legend_entries, coloring.title)

    truncated_count = ordination.truncated_component_count
    title_lines = [
        f"{factor.title}: DSC {dsc.value:.2f} ({dsc.chance:.2f} by chance)"
        + (f", p = {dsc.p_value:.2g}" if permutations else "")
        + (f", on {truncated_count} components only" if truncated_count else "")
        for factor, dsc in zip(factors, ordination.dscs, strict=True)
    ]
    font_size = 10 if len(title_lines) == 1 else 9
    ax.set_title(escape_mathtext("\n".join(title_lines)), fontsize=font_size, pad=3)
    return fit_layout(ax)


@dataclass(frozen=True, eq=False)
class _CrossedColoring(GroupColoring):
    styles: list[tuple[str, str]]

    def get_style(self, code: int) -> tuple[str, str]:
        return self.styles[code]


def _create_crossed_coloring(
    groups: Groups, color_factor: Groups, marker_factor: Groups
) -> tuple[GroupColoring, list[LegendEntry]]:
    """Return a colouring of `groups` that encodes both factors, and its legend entries."""
    colors = [palette.get_group_color(code) for code in range(len(color_factor.names))]
    markers = list(islice(cycle(FACTOR_MARKERS), len(marker_factor.names)))
    styles = [
        (colors[color_factor.codes[row]], markers[marker_factor.codes[row]])
        for row, *_ in groups.rows
    ]
    color_styles = list(zip(color_factor.names, colors, repeat("s")))
    marker_styles = list(zip(marker_factor.names, repeat(palette.VARIABLES), markers))
    legend_entries = create_group_entries(color_styles)
    legend_entries += create_group_entries(marker_styles, len(FACTOR_MARKERS))
    title = f"{color_factor.title} (colour)\n{marker_factor.title} (shape)"
    return _CrossedColoring(title, [], groups.codes, styles), legend_entries

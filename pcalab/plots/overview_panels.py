"""The optional panels of `show_pca`, and the layout of its figure."""

import warnings
from dataclasses import replace
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from pcalab.errors import DataError
from pcalab.plots.labels import Label, add_labels
from pcalab.plots.points import draw_points
from pcalab.plots.score_plot import ScorePlot
from pcalab.plots.scree_plot import scree
from pcalab.plots.style import NOTE_STYLE, escape_mathtext, measure_legend_width, prepare_axes
from pcalab.plots.variables import loadings
from pcalab.stats.result import PCA

SUMMARY_TITLES = {"sd": "Standard deviation", "missing": "Fraction missing"}
# Lengths in inches.
SCREE_WIDTH, LOADINGS_WIDTH = 3.9, 2.3
COMPONENT_ROW_HEIGHT, SUMMARY_ROW_HEIGHT = 2.6, 2.1
TICK_LABEL_HEIGHT = 0.165
SMALL_FONT_MAX_WIDTH = 5  # narrower figures (one journal column) use 6 to 8 pt fonts


def draw_component_panels(
    figure: Figure,
    subplot_spec: SubplotSpec,
    fit: PCA,
    has_scree: bool,
    component_pair: list[str],
    n_loadings: int,
) -> dict[str, Axes]:
    """Draw a scree plot if `has_scree`, and the `n_loadings` highest and lowest loadings."""
    fit = replace(fit, simulated=False)  # only the score plot shows SIMULATED_LABEL
    component_names = [name for name in component_pair if n_loadings and name in fit.loadings]
    widths = [SCREE_WIDTH - 0.5] * has_scree + [LOADINGS_WIDTH - 0.6] * len(component_names)
    grid = subplot_spec.subgridspec(1, len(widths), width_ratios=widths)
    axes = (figure.add_subplot(grid[index]) for index in range(len(widths)))
    panels = {}
    if has_scree:
        ax = next(axes)
        if figure.get_figwidth() >= SMALL_FONT_MAX_WIDTH:  # scree's bar labels depend on ax.bbox
            ax.set_position((0, 0, widths[0] / figure.get_figwidth(), 1))
        panels["scree"] = scree(fit, len(fit.variances), ax=ax)
        if fit.is_truncated:
            panels["scree"].set_xlabel(f"Component (the first {len(fit.variances)})")
    for name, ax in zip(component_names, axes, strict=True):
        panels[f"{name} loadings"] = loadings(fit, name, n_loadings, ax=ax)
        ax.locator_params(axis="x", nbins=3)
    return panels


def draw_summary_panels(
    figure: Figure, subplot_spec: SubplotSpec, plot: ScorePlot, summaries: pd.DataFrame
) -> dict[str, Axes]:
    """Plot each statistic against the x component, labelling one outlier if `plot` has labels."""
    panels, grid = {}, subplot_spec.subgridspec(1, summaries.shape[1])
    tolerance = 1e-12 * summaries.abs().max(axis=None)
    for index, (statistic, values) in enumerate(summaries.items()):
        ax = panels[statistic] = prepare_axes(figure.add_subplot(grid[index]))
        points = np.column_stack([plot.points[:, 0], values])
        draw_points(ax, points, plot.coloring, area_scale=0.5)
        ax.set_title(SUMMARY_TITLES.get(statistic, statistic.capitalize()), fontsize=9)
        ax.set_xlabel(plot.component_pair[0], fontsize=9)
        ax.tick_params(labelsize=8)
        ax.ticklabel_format(useOffset=False, scilimits=(-9, 12))  # offset text overlaps the title
        ax.locator_params(nbins=3)
        ax.margins(0.15, 0.4 if plot.labels else 0.15)
        # For constant `values`, autoscaling would magnify rounding error.
        if values.max() - values.min() <= tolerance:
            ax.set_ylim(values.min() - 1, values.min() + 1)
        elif plot.labels and values.notna().any():
            row = (values - values.median()).abs().argmax()
            add_labels(ax, [Label(str(values.index[row]), points[row])], points[values.notna()])
    return panels


def resize_figure(figure: Figure, panels: dict[str, Axes], row_heights: list[float]) -> None:
    """Enlarge `figure` for the legend and the variable names, updating `row_heights`."""
    component_width = SCREE_WIDTH * ("scree" in panels)
    for ax in (ax for name, ax in panels.items() if name.endswith("loadings")):
        labels = ax.get_yticklabels()
        label_width = max(label.get_window_extent().width for label in labels) / figure.dpi
        component_width += LOADINGS_WIDTH + label_width
        line_count = len(labels) * max(label.get_text().count("\n") + 1 for label in labels)
        row_heights[1] = max(row_heights[1], 0.7 + TICK_LABEL_HEIGHT * line_count)
    score_width = figure.get_figwidth() + measure_legend_width(panels["scores"])
    figure.set_size_inches(max(score_width, component_width), sum(row_heights))


def lay_out_figure(figure: Figure, caption: str, is_size_fixed: bool) -> None:
    """Add `caption` below the panels, and run constrained layout once.

    Raises:
        DataError: the panels and `caption` exceed the size of `figure`.
    """
    width, height = figure.get_size_inches()
    font_scale = 0.75 if width < SMALL_FONT_MAX_WIDTH else 1
    if font_scale != 1:
        for text in figure.findobj(Text):
            text.set_fontsize(font_scale * float(text.get_fontsize()))
    if caption:
        text = figure.supxlabel("", x=0.1 / width, ha="left", **NOTE_STYLE)
        text.set_fontsize(font_scale * NOTE_STYLE["fontsize"])
        line_length = int(width / (0.06 * font_scale))
        while True:  # character widths vary, so reduce line_length until the text fits
            text.set_text(escape_mathtext(fill(caption, line_length, break_on_hyphens=False)))
            extent = text.get_window_extent()
            if extent.x1 <= figure.bbox.x1 - 0.05 * figure.dpi:
                break
            line_length = int(0.93 * line_length)
        if not is_size_fixed:
            figure.set_figheight(height + extent.height / figure.dpi + 0.25)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "constrained_layout not applied")
            ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.08, hspace=0).execute(figure)
    except UserWarning:
        raise DataError(
            f"figsize=({width:g}, {height:g}) is too small for the panels, legend and caption. "
            "Increase it, or pass caption=False."
        ) from None

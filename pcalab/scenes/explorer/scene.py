"""The explorer's scene: a score plot, a scree plot and the largest loadings."""

import numpy as np
import pandas as pd

from pcalab.errors import abbreviate_name
from pcalab.plots import palette
from pcalab.plots.coloring import (
    MISSING_VALUE_LABEL,
    GradientColoring,
    GroupColoring,
    resolve_coloring,
)
from pcalab.plots.components import format_axis_title, select_component_pair
from pcalab.scenes.explorer.subsampling import Subsample
from pcalab.scenes.model import Mark, Panel, Points, Polygons, Scene, Text, compute_ticks
from pcalab.scenes.primitives import (
    compute_rectangles,
    create_bar_panel,
    create_bars,
    create_square_panel,
    get_point_style,
)
from pcalab.stats.result import PCA

GRADIENT_BIN_COUNT = 32
SKIPPED_DARK_BIN_COUNT = 12  # the lowest colormap bins have low contrast in a dark theme
MAX_LOADING_COUNT = 6
AXIS_COLORS = (palette.FIRST_LINE, palette.SECOND_LINE)

Coloring = GroupColoring | GradientColoring


def build_explorer_scene(
    fit: PCA, components: list[str], color: pd.Series | None, subsample: Subsample
) -> Scene:
    """Build the scene of `fit` on two `components`, with `subsample` coloured by `color`."""
    xy, rows = select_component_pair(fit.scores, components), subsample.rows
    coloring = resolve_coloring(color, fit.metadata)
    titles = [format_axis_title(fit, name) for name in components]
    # The tooltips are on an invisible mark, whose point order is independent of the colouring.
    tooltip_mark = Points(xy[rows], size=0, tooltips=subsample.tooltips)
    if color is not None and color.name not in subsample.tooltip_columns:
        tooltip_mark.tooltip_variable = str(color.name)
        tooltip_mark.tooltip_values = color.to_numpy(float, na_value=np.nan)[rows]
    minima, maxima = np.array([(scores.min(), scores.max()) for scores in xy.T]).T
    score_panel = create_square_panel(
        [*_create_sample_marks(xy, rows, coloring), tooltip_mark],
        0.55 * max(maxima - minima) or 1.0,
        *titles,
        title="" if color is None else f"Coloured by {color.name}",
        center=(minima + maxima) / 2,
        height_ratio=10,
        searchable=True,
        draw_pass_count=palette.compute_draw_pass_count(len(rows)),
    )
    color_bar_panels = (
        [_create_color_bar(coloring)] if isinstance(coloring, GradientColoring) else []
    )
    loading_panels = map(_create_loading_panel, [fit, fit], components, AXIS_COLORS, strict=True)

    notes = [*fit.describe(), *fit.notes]
    if len(rows) < len(xy):
        notes.append(f"{len(rows):,} samples are drawn, outliers included; the fit uses all.")
    explained_ratio = fit.explained[fit.explained.index.isin(components)].sum()
    return Scene(
        [[score_panel, *color_bar_panels], [_create_scree_panel(fit, components), *loading_panels]],
        f"{len(xy):,} samples on {' and '.join(components)}, with the scree plot and the loadings.",
        {"x axis": titles[0], "y axis": titles[1], "Variance explained": f"{explained_ratio:.1%}"},
        _get_message(fit, components, coloring),
        width_ratios=(5, 4),
        height=480,
        simulated=fit.simulated,
        footnote=" ".join(notes),
    )


def _get_message(fit: PCA, components: list[str], coloring: Coloring) -> str:
    if components[0] == components[1]:
        return "Both axes show the same component. Change one of them."
    if unfitted_names := [name for name in components if name not in fit.variances]:
        return f"{unfitted_names[0]} has no variance: the earlier components explain all of it."
    if isinstance(coloring, GroupColoring) and len(coloring.names) > palette.STYLE_COUNT:
        return (
            f"With {len(coloring.names):,} groups, colours repeat. Point at a sample for its own."
        )
    return "Point at a sample to see its name, and click to pin it."


def _create_sample_marks(xy: np.ndarray, rows: np.ndarray, coloring: Coloring) -> list[Mark]:
    """Create one mark for each style. Missing values have the code -1, and are drawn first."""
    if isinstance(coloring, GradientColoring):
        edges, colors = _compute_gradient_bins(coloring)
        values = coloring.values[rows]
        codes = np.where(np.isnan(values), -1, np.digitize(values, edges[1:-1]))
        styles = {code: (color, "o", "") for code, color in enumerate(colors)}
        styles[-1] = (palette.MISSING, "o", MISSING_VALUE_LABEL)
    else:
        codes = coloring.codes[rows]
        codes = np.where(codes < 0, -1, codes % palette.STYLE_COUNT)
        has_legend = len(coloring.names) <= palette.STYLE_COUNT
        styles = {
            code: (*coloring.get_style(code), name if has_legend else "")
            for code, name in enumerate(coloring.names[: palette.STYLE_COUNT])
        }
        styles[-1] = (
            *coloring.get_style(-1),
            MISSING_VALUE_LABEL if coloring.title or coloring.names else "",
        )
    marker_size, opacity = get_point_style(len(rows))
    marks: list[Mark] = []
    for code in np.unique(codes).tolist():
        color, shape, label = styles[code]
        marks.append(
            Points(xy[rows[codes == code]], color, shape, marker_size, opacity, label=label)
        )
    return marks


def _compute_gradient_bins(coloring: GradientColoring) -> tuple[np.ndarray, list[str]]:
    """Return the edges of equal bins over the range of the values, and each bin's colour."""
    minimum, maximum = coloring.limits
    edges = np.linspace(minimum, maximum + (maximum == minimum), GRADIENT_BIN_COUNT + 1)
    gradient = GradientColoring("", np.arange(-SKIPPED_DARK_BIN_COUNT, GRADIENT_BIN_COUNT))
    return edges, gradient.sample_colors[SKIPPED_DARK_BIN_COUNT:]


def _create_color_bar(coloring: GradientColoring) -> Panel:
    edges, colors = _compute_gradient_bins(coloring)
    # The rectangles overlap, because antialiasing leaves lines between adjacent ones.
    marks: list[Mark] = [
        Polygons(compute_rectangles(left, edges[-1], 0, 1), color)
        for left, color in zip(edges, colors, strict=False)
    ]
    return Panel(marks, (float(edges[0]), float(edges[-1])), (0, 1), y_ticks={})


def _create_scree_panel(fit: PCA, components: list[str]) -> Panel:
    percentages = 100 * fit.explained.to_numpy()
    marks: list[Mark] = [create_bars(percentages, palette.RESIDUALS)]
    for name, color in zip(components, AXIS_COLORS, strict=True):
        if name in fit.variances:
            index = fit.variances.index.get_loc(name)
            marks.append(create_bars(percentages[index], color, start=index + 1))
    limits = (0, 1.05 * float(percentages[0]))
    ticks = {y: f"{label}%" for y, label in compute_ticks(*limits).items()}
    labels = range(1, len(percentages) + 1)
    return create_bar_panel(marks, labels, limits, title="Variance explained", y_ticks=ticks)


def _create_loading_panel(fit: PCA, component: str, color: str) -> Panel:
    """Plot the loadings of largest magnitude in descending order. Tooltips hold the full names."""
    loadings = fit.loadings[component] if component in fit.variances else pd.Series(dtype=float)
    top_loadings = loadings.loc[loadings.abs().nlargest(MAX_LOADING_COUNT).index]
    top_loadings = top_loadings.sort_values(kind="stable")
    y, values = np.arange(len(top_loadings)), top_loadings.to_numpy()
    axis_limit = 1.1 * float(np.abs(values).max(initial=0)) or 1.0
    tooltips = [f"{name}: {value:.3f}" for name, value in top_loadings.items()]
    names = list(map(abbreviate_name, top_loadings.index))
    marks: list[Mark] = [
        Polygons(compute_rectangles(0, values, y - 0.42, y + 0.42), color, opacity=0.45),
        Points(np.column_stack([values, y]), color, size=0, tooltips=tooltips),
        Text(np.column_stack([np.full(len(y), -axis_limit), y]), names, align="left"),
    ]
    prefix = "Largest loadings" if len(top_loadings) < len(loadings) else "Loadings"
    title = f"{prefix} on {component}"
    y_limits = (-0.6, max(len(y), 1) - 0.4)
    return Panel(marks, (-axis_limit, axis_limit), y_limits, title=title, y_ticks={})

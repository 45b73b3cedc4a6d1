"""Figures of the variables: the biplot, the correlation circle and the loading plot."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pcalab.plots import palette
from pcalab.plots.components import (
    ComponentPair,
    format_axis_title,
    prepare_component_axes,
    select_component_pair,
    validate_component,
    validate_component_pair,
    validate_fit,
)
from pcalab.plots.labels import Label, add_labels
from pcalab.plots.legends import LegendEntry, add_legend
from pcalab.plots.points import OutlineOptions
from pcalab.plots.score_plot import ScorePlot
from pcalab.plots.style import add_simulated_label, fit_layout, prepare_axes, wrap_text
from pcalab.stats.result import PCA, Components
from pcalab.validation.measurements import Table
from pcalab.validation.parameters import validate_integer

DEFAULT_ARROW_COUNT = 15


def biplot(
    fit: PCA,
    components: ComponentPair = (1, 2),
    color: Any = None,
    label: Any = None,
    metadata: pd.DataFrame | None = None,
    *,
    n_variables: int = DEFAULT_ARROW_COUNT,
    means: bool = False,
    hulls: bool = False,
    ellipses: str | None = None,
    level: float = 0.95,
    equal: bool = True,
    gradient: bool | None = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a score plot with an arrow for each variable's loadings.

    A sample's projection onto an arrow approximates its value of that variable. All arrows are
    multiplied by one factor, which the legend states.

    Args:
        n_variables: the number of arrows. The longest are drawn.
        fit, components, color, label, metadata, means, hulls, ellipses, level, equal, gradient,
            legend, ax: as in `scores`.

    Returns:
        The Axes.

    Raises:
        DataError: as in `scores`, or `n_variables` is not a positive integer.

    >>> import pcalab as lab
    >>> ax = biplot(lab.pca(lab.datasets.turtles(), scale=True), components=(2, 3), color="sex")
    >>> ax.get_xlabel(), ax.get_ylabel()
    ('PC2 (1.4%)', 'PC3 (0.7%)')
    """
    validate_integer("n_variables", n_variables, minimum=1)
    outlines = OutlineOptions(means, hulls, ellipses, level)
    plot = ScorePlot(fit, components, color, label, metadata, gradient, equal, outlines, ax)
    vectors = select_component_pair(fit.loadings, plot.component_pair)
    scale_factor = float(f"{0.7 * np.hypot(*plot.points.T).max() / np.hypot(*vectors.T).max():.2g}")
    arrows = scale_factor * fit.loadings
    name = f"loadings × {scale_factor:,g}"
    labels, legend_entry = _draw_arrows(
        plot.ax, arrows, plot.component_pair, n_variables, name, palette.VARIABLES
    )
    plot.labels[:0] = labels
    plot.legend_entries.append(legend_entry)
    return fit_layout(plot.add_annotations(legend))


def correlation_circle(
    fit: Components,
    components: ComponentPair = (1, 2),
    supplementary: Table | None = None,
    *,
    n_variables: int = DEFAULT_ARROW_COUNT,
    ax: Axes | None = None,
) -> Axes:
    """Draw each variable as an arrow to its correlations with two components.

    An arrow reaches the unit circle if the two components explain all of the variable's variance.

    Args:
        fit: the result of `pcalab.pca` or `pcalab.pca_from_covariance`.
        components: the x and y components.
        supplementary: a Series or DataFrame of variables outside the fit, matched by sample name.
        n_variables: the number of arrows of each kind. The longest are drawn.
        ax: the Axes to draw in. By default, a new figure.

    Returns:
        The Axes.

    Raises:
        DataError: a component does not exist, or `supplementary` does not match the samples.

    >>> import pcalab as lab
    >>> points = lab.datasets.athletes(points=True)["points"]
    >>> ax = correlation_circle(lab.pca(lab.datasets.athletes(), scale=True), supplementary=points)
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['analysed', 'supplementary']
    """
    validate_integer("n_variables", n_variables, minimum=1)
    component_pair = validate_component_pair(fit, components)
    variable_sets = {"analysed": (fit.correlations, palette.VARIABLES)}
    if supplementary is not None:
        validate_fit(fit, require_scores=True)
        assert isinstance(fit, PCA)
        variable_sets["supplementary"] = (fit.supplementary(supplementary), palette.POSITIVE)
    ax = prepare_component_axes(fit, component_pair, ax, size=(5, 4))
    angles = np.linspace(0, 2 * np.pi, 181)
    ax.plot(np.cos(angles), np.sin(angles), color="#BBBBBB", linewidth=1)
    ticks = [-1, -0.5, 0, 0.5, 1]
    ax.set(adjustable="box", xlim=(-1.5, 1.5), ylim=(-1.2, 1.2), xticks=ticks, yticks=ticks)
    labels, legend_entries = [], []
    for name, (correlations, color) in variable_sets.items():
        arrow_labels, legend_entry = _draw_arrows(
            ax, correlations, component_pair, n_variables, name, color
        )
        labels += arrow_labels
        if len(correlations) > n_variables or supplementary is not None:
            legend_entries.append(legend_entry)
    add_labels(ax, labels)
    add_legend(ax, legend_entries)
    return fit_layout(ax)


def loadings(
    fit: Components, component: int | str = 1, n: int = 10, *, ax: Axes | None = None
) -> Axes:
    """Draw the highest and lowest loadings of one component as bars.

    Args:
        fit: the result of `pcalab.pca` or `pcalab.pca_from_covariance`.
        component: its number or name: 2 or "PC2".
        n: the number of bars at each end.
        ax: the Axes to draw in. By default, a new figure.

    Returns:
        The Axes.

    Raises:
        DataError: `component` does not exist, or `n` is not a positive integer.

    >>> import pcalab as lab
    >>> ax = loadings(lab.pca(lab.datasets.athletes(), scale=True), component=2, n=1)
    >>> [name.get_text() for name in ax.get_yticklabels()]
    ['long', 'disc']
    """
    validate_integer("n", n, minimum=1)
    name = validate_component(fit, component)
    values = fit.loadings[name].sort_values(kind="stable")
    if is_subset := len(values) > 2 * n:
        values = pd.concat([values.iloc[:n], values.iloc[-n:]])
    names = [wrap_text(variable) for variable in values.index]
    line_count = len(names) * max(name.count("\n") + 1 for name in names)
    ax = prepare_axes(ax, (4.6, 0.2 + 0.2 * max(line_count, 6)))
    rows = np.arange(len(values))
    ax.barh(rows, values, 0.7, color=np.where(values < 0, palette.NEGATIVE, palette.POSITIVE))
    ax.set_yticks(rows, names, fontsize=9)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.axvline(0, color=palette.VARIABLES, linewidth=0.8)
    ax.locator_params(axis="x", nbins=5)
    ax.set_xlabel(f"Loading on {format_axis_title(fit, name)}")
    if is_subset:
        ax.axhline(n - 0.5, color=palette.RESIDUALS, linewidth=0.8, linestyle="dotted")
        ax.set_ylabel(f"Top and bottom {n} of {len(fit.loadings):,}")
    # If fit.simulated, raise the y limit so that SIMULATED_LABEL does not overlap the top bar.
    ax.set_ylim(-0.7, len(values) - 0.3 + fit.simulated * (0.3 + 0.03 * len(values)))
    add_simulated_label(ax, fit.simulated)
    return fit_layout(ax)


def _draw_arrows(
    ax: Axes,
    vectors: pd.DataFrame,
    component_pair: list[str],
    max_count: int,
    name: str,
    color: str,
) -> tuple[list[Label], LegendEntry]:
    """Draw the `max_count` longest rows of `vectors`. Return their labels and a legend entry."""
    arrow_tips = select_component_pair(vectors, component_pair)
    rows = np.argsort(-np.hypot(*arrow_tips.T), kind="stable")[:max_count]
    if max_count < len(arrow_tips):
        name += f"\n({max_count} longest of {len(arrow_tips):,})"
    origin = np.zeros(len(rows))
    style: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "inches"}
    style |= {"headwidth": 5, "headlength": 7, "headaxislength": 6}
    ax.quiver(origin, origin, *arrow_tips[rows].T, color=color, width=0.014, zorder=4, **style)
    ax.update_datalim(1.15 * arrow_tips[rows])  # a 15% margin for the arrow labels
    labels = [Label(str(vectors.index[row]), arrow_tips[row], color, variable=True) for row in rows]
    return labels, (Line2D([], [], color=color, linewidth=1.2), name)

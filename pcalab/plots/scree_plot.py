"""The scree plot: variance explained by each component."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pcalab.errors import DataError
from pcalab.plots import palette
from pcalab.plots.components import validate_fit
from pcalab.plots.legends import LegendEntry, add_legend
from pcalab.plots.style import add_simulated_label, fit_layout, prepare_axes
from pcalab.stats.result import Components, get_component_names
from pcalab.validation.parameters import validate_integer

DEFAULT_BAR_COUNT = 20
BAR_LABEL_WIDTH_INCHES = 0.33


def scree(
    fit: Components,
    n: int | None = None,
    *,
    cumulative: bool = False,
    reference: Any = None,
    reference_label: str = "reference",
    ax: Axes | None = None,
) -> Axes:
    """Draw the percentage of variance explained by each component as a bar.

    Args:
        fit: the result of `pcalab.pca` or `pcalab.pca_from_covariance`.
        n: the number of components to show. By default, up to 20.
        cumulative: add the cumulative percentage as a line.
        reference: variances to compare with, in the units of `fit.variances`, such as the
            thresholds of a parallel analysis: a Series indexed PC1, PC2, ..., a list or a scalar.
        reference_label: the legend text for `reference`.
        ax: the Axes to draw in. By default, a new figure.

    Returns:
        The Axes.

    Raises:
        DataError: `n` is not a positive integer, or `reference` does not match the components.

    >>> import pcalab as lab
    >>> ax = scree(lab.pca(lab.datasets.turtles(), scale=True))
    >>> [f"{bar.get_height():.1f}" for bar in ax.patches]
    ['97.9', '1.4', '0.7']
    """
    validate_fit(fit)
    n = DEFAULT_BAR_COUNT if n is None else validate_integer("n", n, minimum=1)
    percentages = 100 * fit.explained.iloc[:n]
    bar_count = len(percentages)
    thresholds = None if reference is None else _align_reference(reference, percentages.index)
    x = np.arange(1, bar_count + 1)
    ax = prepare_axes(ax, (np.clip(1.45 + 0.3 * bar_count, 2.85, 5.25), 2.6))
    bars = ax.bar(x, percentages, width=0.7, color=palette.SAMPLES)
    legend_entries: list[LegendEntry] = []
    if cumulative:
        (line,) = ax.plot(x, percentages.cumsum(), "o-", color=palette.VARIABLES, markersize=3.5)
        legend_entries.append((line, "cumulative"))
    if thresholds is not None:
        (line,) = ax.plot(x, 100 * thresholds / fit.total_variance, ".--", color=palette.POSITIVE)
        legend_entries.append((line, reference_label))
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    ax.margins(y=0.12)
    ax.locator_params(axis="y", nbins=5)
    xlabel = "Component" + f" (the first {n} of {len(fit.variances):,})" * (n < len(fit.variances))
    ax.set(xlim=(0.4, bar_count + 0.59), xlabel=xlabel, ylabel="Variance explained (%)")
    add_simulated_label(ax, fit.simulated)
    add_legend(ax, legend_entries)
    # Bar labels are omitted where a line would cross them or they would overlap.
    if not legend_entries and ax.bbox.width / ax.figure.dpi > BAR_LABEL_WIDTH_INCHES * bar_count:
        ax.bar_label(bars, fmt="{:.1f}", fontsize=8, padding=2)
    return fit_layout(ax)


def _align_reference(reference: Any, components: pd.Index) -> np.ndarray:
    """Return one variance for each of `components`, with NaN where `reference` has none."""
    try:
        variances = pd.Series(reference, components if np.isscalar(reference) else None, float)
    except TypeError, ValueError:
        raise DataError("reference must hold one variance for each component.") from None
    if isinstance(variances.index, pd.RangeIndex):
        variances.index = get_component_names(len(variances))
    if not variances.index.is_unique or not components.isin(variances.index).any():
        raise DataError("reference is matched by name. Index it PC1, PC2, ..., or pass a list.")
    return variances.reindex(components).to_numpy()

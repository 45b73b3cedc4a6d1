"""Validate the components that a figure shows, and create axes for them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pcalab.errors import DataError
from pcalab.plots.style import AXES_SIZE, add_simulated_label, prepare_axes
from pcalab.stats.result import PCA, Components

type ComponentPair = Sequence[int | str]


def validate_fit(fit: object, require_scores: bool = False) -> None:
    """Raise DataError unless `fit` is a PCA result, with scores if `require_scores`."""
    if not isinstance(fit, Components):
        raise DataError(f"Expected the result of pcalab.pca(table), not {type(fit).__name__}.")
    if require_scores and not isinstance(fit, PCA):
        raise DataError("A PCA of a covariance matrix has no samples. Use pcalab.pca(table).")


def validate_component(fit: Components, component: int | str) -> str:
    """Return the name of a component of `fit`, given as 2 or as "PC2"."""
    validate_fit(fit)
    name = component if isinstance(component, str) else f"PC{component}"
    if name not in fit.variances.index:
        hint = " For more, increase n_components." if fit.is_truncated else ""
        raise DataError(
            f"There is no component {component!r}. "
            f"Choose a number from 1 to {len(fit.variances)}.{hint}"
        )
    return name


def parse_component_pair(components: ComponentPair) -> list[int]:
    """Return the numbers of the x and y components, given as (1, 3) or as ("PC1", "PC3")."""
    number_texts = [str(component).removeprefix("PC") for component in np.ravel(components)]
    if len(number_texts) != 2 or not all(map(str.isdecimal, number_texts)):
        raise DataError(f"components must be a pair of integers, as (1, 3), not {components!r}.")
    if number_texts[0] == number_texts[1]:
        raise DataError(f"components names PC{number_texts[0]} twice. Choose two different ones.")
    return [int(component_number) for component_number in number_texts]


def validate_component_pair(fit: Components, components: ComponentPair) -> list[str]:
    """Return the names of the x and y components. A rank-1 fit may be plotted against PC2."""
    validate_fit(fit)
    is_rank_one = len(fit.variances) == 1 and not fit.is_truncated
    return [
        "PC2"
        if is_rank_one and component_number == 2
        else validate_component(fit, component_number)
        for component_number in parse_component_pair(components)
    ]


def select_component_pair(table: pd.DataFrame, component_pair: list[str]) -> np.ndarray:
    """Return the `component_pair` columns of `table`, with zeros for an absent column."""
    return table.reindex(columns=component_pair, fill_value=0.0).to_numpy(float)


def format_axis_title(fit: Components, name: str) -> str:
    """Return a component's name with its variance explained, such as "PC2 (25.0%)"."""
    explained_ratio = fit.explained.get(name, 0.0)
    return f"{name} (<0.1%)" if 0 < explained_ratio < 0.0005 else f"{name} ({explained_ratio:.1%})"


def prepare_component_axes(
    fit: Components,
    component_pair: list[str],
    ax: Axes | None = None,
    has_equal_aspect: bool = True,
    size: tuple[float, float] = AXES_SIZE,
) -> Axes:
    """Return Axes labelled with `component_pair`, with reference lines at x = 0 and y = 0."""
    ax = prepare_axes(ax, size)
    x_title, y_title = (format_axis_title(fit, name) for name in component_pair)
    ax.set(xlabel=x_title, ylabel=y_title)
    ax.axhline(0, color="#DDDDDD", linewidth=0.8, zorder=0)
    ax.axvline(0, color="#DDDDDD", linewidth=0.8, zorder=0)
    ax.locator_params(nbins=6)
    ax.margins(0.08)
    if has_equal_aspect:
        # adjustable="datalim" preserves the panel size, but matplotlib rejects it on shared axes.
        is_shared = ax.get_shared_x_axes().joined(ax, ax) or ax.get_shared_y_axes().joined(ax, ax)
        ax.set_aspect("equal", adjustable="box" if is_shared else "datalim")
    add_simulated_label(ax, fit.simulated)
    return ax

"""The heat map of R² between components and metadata columns."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pcalab.plots.components import format_axis_title
from pcalab.plots.style import NOTE_STYLE, SIMULATED_LABEL, fit_layout, prepare_axes, wrap_text
from pcalab.stats.association import compute_null_r_squared, get_explanatory_columns, r_squared
from pcalab.stats.centroids import fit_unscaled_pca
from pcalab.stats.result import PCA
from pcalab.validation.matching import find_argument_columns
from pcalab.validation.measurements import Table, to_dataframe, validate_measurements
from pcalab.validation.parameters import validate_integer

MIN_FLAGGED_R_SQUARED = 0.1  # a smaller R² maps to near-white, so it is not flagged
NOT_SIGNIFICANT_NOTE = "?: consistent with chance (F-test, p > 0.05)"


def association_map(
    table: PCA | Table,
    metadata: Any = None,
    n: int = 6,
    *,
    adjusted: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw the proportion of each component's variance that each metadata column explains.

    An R² of 10% or more that is not significant at the 5% level is unshaded and marked "?".

    Args:
        table: a fit, or a table on which to run an unscaled PCA.
        metadata: matched by sample name. By default, the table's own metadata columns.
        n: the number of components to show.
        adjusted: show adjusted R², which is comparable between columns with different numbers
            of groups. See `pcalab.r_squared`.
        ax: the Axes to draw in. By default, a new figure.

    Returns:
        The Axes.

    Raises:
        DataError: there are no metadata, or they do not match the samples.

    >>> import pcalab as lab
    >>> values, metadata = lab.datasets.bladder()
    >>> association_map(values, metadata).get_yticklabels()[0].get_text()
    'batch (5 groups)'
    """
    validate_integer("n", n, minimum=1)
    fit = table
    if not isinstance(fit, PCA):
        frame = to_dataframe(fit)
        measurements = validate_measurements(frame, find_argument_columns(frame, metadata))
        fit = fit_unscaled_pca(measurements, n)
    metadata = get_explanatory_columns(fit, metadata)
    responses = fit.scores.iloc[:, :n] if fit.weights is None else fit
    r_squared_table = r_squared(responses, metadata, adjusted).iloc[:, :n].clip(lower=0)
    thresholds = compute_null_r_squared(metadata, fit.weights, adjusted)
    is_not_significant = r_squared_table.lt(thresholds, axis="index")
    is_flagged = (is_not_significant & (r_squared_table >= MIN_FLAGGED_R_SQUARED)).to_numpy()

    row_count, column_count = r_squared_table.shape
    ax = prepare_axes(ax, (0.72 * max(column_count, 5), 0.45 * row_count))
    color_values = np.where(is_flagged, 0, r_squared_table)
    ax.pcolormesh(color_values, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=1)
    for (row, column), value in np.ndenumerate(r_squared_table.to_numpy()):
        text = "–" if np.isnan(value) else f"{value:.0%}" + "?" * bool(is_flagged[row, column])
        color = "white" if color_values[row, column] > 0.55 else "black"
        ax.text(column + 0.5, row + 0.5, text, color=color, ha="center", va="center", fontsize=9)
    column_titles = [
        format_axis_title(fit, name).replace(" ", "\n") for name in r_squared_table.columns
    ]
    ax.set_xticks(np.arange(column_count) + 0.5, column_titles, fontsize=9)
    row_titles = [_format_row_title(column) for _, column in metadata.items()]
    ax.set_yticks(np.arange(row_count) + 0.5, row_titles)
    ax.set_ylim(row_count, 0)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.set_title(f"Variance explained by metadata ({'adjusted ' * adjusted}R²)", fontsize=11)
    notes = [NOT_SIGNIFICANT_NOTE] * bool(is_flagged.any()) + [SIMULATED_LABEL] * fit.simulated
    ax.set_xlabel(". ".join(notes), loc="right", **NOTE_STYLE)
    return fit_layout(ax)


def _format_row_title(column: pd.Series) -> str:
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return wrap_text(f"{column.name} (trend)")
    return wrap_text(f"{column.name} ({column.nunique():,} group{'s' * (column.nunique() != 1)})")

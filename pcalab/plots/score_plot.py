"""The score plot: samples on two principal components."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pcalab.errors import DataError
from pcalab.plots.coloring import GradientColoring, resolve_coloring
from pcalab.plots.components import (
    ComponentPair,
    prepare_component_axes,
    select_component_pair,
    validate_component_pair,
    validate_fit,
)
from pcalab.plots.labels import Label, add_labels
from pcalab.plots.legends import add_colorbar, add_legend
from pcalab.plots.points import ELLIPSE_KINDS, OutlineOptions, draw_outlines, draw_points
from pcalab.plots.style import AXES_SIZE, fit_layout
from pcalab.stats.result import PCA
from pcalab.validation.matching import (
    align_to_samples,
    get_named_columns,
    join_metadata,
    match_names,
)

SQUARE_AXES_SIZE = (4.65, 4.2)  # inches, for scores with similar x and y ranges
MAX_AUTO_LABEL_COUNT = 60
SUBSET_LABEL_COUNT = 20  # used if the sample count exceeds MAX_AUTO_LABEL_COUNT


def scores(
    fit: PCA,
    components: ComponentPair = (1, 2),
    color: Any = None,
    label: Any = None,
    metadata: pd.DataFrame | None = None,
    *,
    means: bool = False,
    hulls: bool = False,
    ellipses: str | None = None,
    level: float = 0.95,
    equal: bool = True,
    gradient: bool | None = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a score plot. In a weighted fit, marker area is proportional to weight.

    Args:
        fit: the result of `pcalab.pca`.
        components: the x and y components: (2, 3) or ("PC2", "PC3").
        color: a column name, or a Series indexed by sample name.
        label: True for the sample names, a column name or a Series; above 60 samples, only the 20
            furthest from the origin are labelled. To select samples, pass a list of their names
            or a dict from name to text.
        metadata: more columns for `color` and `label`, matched by sample name.
        means, hulls: draw each group's mean or convex hull.
        ellipses: "data" for the region that holds `level` of a group's population, "confidence"
            for the confidence region of its mean, or "both". An ellipse is omitted, and named in
            the legend, if its group has under three samples or it far exceeds the data range.
        level: the coverage of the ellipses, between 0 and 1.
        equal: use equal x and y units, so that distances are undistorted.
        gradient: whether numeric `color` values are continuous (True) or categorical (False).
            By default, a few repeated integers are categorical.
        legend: draw the legend or colorbar.
        ax: the Axes to draw in. By default, a new figure.

    Returns:
        The Axes.

    Raises:
        DataError: `fit` has no scores, or a component, column or sample does not exist.

    >>> import pcalab as lab
    >>> fit = lab.pca(lab.datasets.turtles(), scale=True)
    >>> scores(fit, color="sex", ellipses="data").get_xlabel()
    'PC1 (97.9%)'
    """
    outlines = OutlineOptions(means, hulls, ellipses, level)
    plot = ScorePlot(fit, components, color, label, metadata, gradient, equal, outlines, ax)
    return fit_layout(plot.add_annotations(legend))


class ScorePlot:
    """A score plot builder. Extend `labels` and `legend_entries`, then call `add_annotations`."""

    def __init__(
        self,
        fit: PCA,
        components: ComponentPair,
        color: Any,
        label: Any,
        metadata: pd.DataFrame | None,
        gradient: bool | None,
        has_equal_aspect: bool,
        outlines: OutlineOptions,
        ax: Axes | None,
    ) -> None:
        validate_fit(fit, require_scores=True)
        self.component_pair = validate_component_pair(fit, components)
        self.points = select_component_pair(fit.scores, self.component_pair)
        metadata = join_metadata(fit.metadata, metadata).copy()
        for name in find_named_variables([color, label], fit.loadings.index, metadata):
            metadata[name] = _reconstruct_variable(fit, name)
        self.coloring = resolve_coloring(color, metadata, gradient)
        self.labels, self.label_count = _select_labels(label, metadata, self.points)
        if outlines.ellipses not in ELLIPSE_KINDS:
            raise DataError(
                'ellipses= must be "data" (for the samples), "confidence" (for their mean) '
                f'or "both", not {outlines.ellipses!r}.'
            )
        has_outlines = outlines.means or outlines.hulls or outlines.ellipses
        if has_outlines and isinstance(self.coloring, GradientColoring):
            raise DataError(
                "means, hulls and ellipses need groups, but color= is continuous. "
                "If its numbers are categories, pass gradient=False."
            )
        weights = None if fit.weights is None else fit.weights.to_numpy()
        x_range, y_range = np.ptp(self.points, axis=0)
        size = SQUARE_AXES_SIZE if has_equal_aspect and y_range > 0.75 * x_range else AXES_SIZE
        self.ax = prepare_component_axes(fit, self.component_pair, ax, has_equal_aspect, size)
        self.legend_entries = draw_points(self.ax, self.points, self.coloring, weights)
        if has_outlines and not isinstance(self.coloring, GradientColoring):
            self.legend_entries += draw_outlines(
                self.ax, self.points, self.coloring, outlines, weights
            )

    def add_annotations(self, show_legend: bool = True) -> Axes:
        """Draw the labels and, if `show_legend`, the legend or colorbar. Return the Axes."""
        variable_count = sum(label.variable for label in self.labels)
        add_labels(self.ax, self.labels, total=self.label_count + variable_count)
        if show_legend and isinstance(self.coloring, GradientColoring):
            add_colorbar(self.ax, self.coloring, self.legend_entries)
        elif show_legend:
            add_legend(self.ax, self.legend_entries, self.coloring.title)
        return self.ax


def find_named_variables(arguments: list[Any], variables: pd.Index, metadata: pd.DataFrame) -> list:
    """Return the `arguments` that are names in `variables` and not columns of `metadata`."""
    table = pd.DataFrame(columns=variables) if variables.nlevels > 1 else None
    arguments = [argument for argument in arguments if not isinstance(argument, bool)]
    names = [name for argument in arguments for name in get_named_columns(argument, table)]
    return [name for name in dict.fromkeys(names) if name in variables and name not in metadata]


def resolve_label_texts(label: Any, metadata: pd.DataFrame) -> tuple[pd.Series, bool]:
    """Return each sample's label or NaN, and whether `label` selects samples by name."""
    samples = metadata.index
    names = pd.Series(list(samples), samples, dtype=object)
    if label is None or label is False:
        label = {}
    is_index_name = isinstance(label, str) and label == samples.name and label not in metadata
    if label is True or is_index_name:
        return names, False
    is_sequence = isinstance(label, list | tuple | set | pd.Index | np.ndarray)
    if is_sequence and not get_named_columns(label, metadata):
        label_values = pd.Index(list(label))
        are_sample_names = label_values.is_unique and label_values.isin(samples).all()
        if are_sample_names or len(label_values) != len(samples):
            label = dict(zip(label_values, label_values, strict=True))
    if not isinstance(label, Mapping):
        return align_to_samples(label, metadata, "label"), False
    selected_samples = samples[match_names(samples, pd.Index(list(label)), "The fit")]
    return pd.Series(list(label.values()), selected_samples, dtype=object).reindex(samples), True


def _select_labels(label: Any, metadata: pd.DataFrame, xy: np.ndarray) -> tuple[list[Label], int]:
    """Return the labels to draw, furthest from the origin first, and the count before selection."""
    texts, is_explicit = resolve_label_texts(label, metadata)
    rows = np.flatnonzero(texts.notna())
    label_count = len(rows)
    rows = rows[np.argsort(-np.hypot(*xy[rows].T), kind="stable")]
    if not is_explicit and label_count > MAX_AUTO_LABEL_COUNT:
        rows = rows[:SUBSET_LABEL_COUNT]
    names = [f"{text:.10g}" if isinstance(text, float) else str(text) for text in texts.iloc[rows]]
    return list(map(Label, names, xy[rows], strict=True)), label_count


def _reconstruct_variable(fit: PCA, name: Hashable) -> pd.Series:
    """Recover an analysed variable from the scores and loadings."""
    standard_deviation = np.sqrt(fit.variable_variances[name]) * fit.scales[name]
    if standard_deviation > 0 and fit.variable_cos2.loc[name].sum() < 1 - 1e-12:
        raise DataError(
            f"The fit has too few components to reconstruct the variable '{name}'. "
            f"Pass the column itself: table[{name!r}]."
        )
    values = fit.scores @ fit.loadings.loc[name] * fit.scales[name] + fit.means[name]
    decimal_count = 8 - int(np.log10(standard_deviation or 1))
    # Round `values` to remove floating-point error from integer measurements.
    return values.round(decimal_count)

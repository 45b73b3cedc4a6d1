"""The effect of feature selection on a score plot."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from pcalab.plots.palette import FIRST_LINE
from pcalab.scenes.group_marks import create_group_points
from pcalab.scenes.model import TEXT_COLOR, Scene, Trace
from pcalab.scenes.primitives import (
    align_signs,
    create_square_panel,
    create_trace_panel,
    get_point_style,
)
from pcalab.scenes.spec import Checkbox, Dropdown, Slider, WidgetSpec
from pcalab.scenes.tooltips import format_sample_names
from pcalab.stats.association import r_squared
from pcalab.stats.pca import pca
from pcalab.stats.selection import rank_by_variance
from pcalab.validation.groups import Groups, validate_groups
from pcalab.validation.matching import find_argument_columns
from pcalab.validation.measurements import Table, to_dataframe, validate_measurements

CRITERIA = ("variance", "loading on PC1", "chance", "difference between groups")
GENE_COUNTS = [mantissa * 10**exponent for exponent in range(8) for mantissa in (1, 2, 3, 5, 7)][1:]
EXPLAINED_LABEL, R_SQUARED_LABEL = "Variance explained by PC1", "Groups' R² on PC1"


def create_spec(table: Table, groups: Any) -> WidgetSpec:
    """Plot a PCA of the top-ranked columns, with controls for their number and the ranking.

    Args:
        table: samples in rows, genes in columns.
        groups: one label for each sample, or the name of a column.

    Raises:
        DataError: if `groups` does not define at least two groups.

    >>> import pcalab as lab
    >>> table = [[-3, 1, 0], [-3, -1, 0], [3, 1, 0], [3, -1, 0]]
    >>> lab.widgets.genes_kept(table, list("aabb")).scene.readouts["Variance explained by PC1"]
    '90%'
    """
    frame = to_dataframe(table)
    measurements = validate_measurements(frame, find_argument_columns(frame, groups))
    true_groups = validate_groups(groups, measurements.metadata, "groups")._replace(title="")
    total_gene_count = len(measurements.variables)
    gene_counts = [gene_count for gene_count in GENE_COUNTS if gene_count < total_gene_count]
    gene_counts.append(total_gene_count)
    centered_values = measurements.values - measurements.values.mean(axis=0)
    sample_names = format_sample_names(measurements.samples)
    marker_size, opacity = get_point_style(len(sample_names))
    log_ticks = {exponent: f"{10**exponent:,}" for exponent in range(len(str(total_gene_count)))}

    @cache
    def fit_subsets(criterion: str, use_null_groups: bool) -> tuple[Any, ...]:
        groups = create_null_groups(true_groups) if use_null_groups else true_groups
        ranked_values = centered_values[:, _rank_columns(centered_values, criterion, groups)]
        scores, explained_ratios = fit_leading_columns(ranked_values, gene_counts)
        pc1_r_squared = r_squared(scores[:, :, 0].T, pd.Categorical(groups.codes)).to_numpy()[0]
        return groups, scores, explained_ratios, pc1_r_squared

    def build_scene(gene_count: int, criterion: str, use_null_groups: bool) -> Scene:
        groups, *results = fit_subsets(criterion, use_null_groups)
        index = gene_counts.index(gene_count)
        scores, explained_ratios, pc1_r_squared = (result[index] for result in results)
        score_panel = create_square_panel(
            create_group_points(scores, groups, sample_names, marker_size + 2, opacity),
            1.15 * np.abs(scores).max() or 1.0,
            f"PC1 ({explained_ratios[0]:.0%})",
            f"PC2 ({explained_ratios[1]:.0%})",
        )
        trace_panels = [
            create_trace_panel(
                [Trace(np.array([[np.log10(gene_count), value]]), color)],
                (0, np.log10(total_gene_count) + 0.2),
                (0, 1.08),
                "Genes kept",
                title=title,
                x_ticks=log_ticks,
                y_ticks={y: format(y, tick_format) for y in (0, 0.5, 1)},
            )
            for title, value, color, tick_format in [
                (EXPLAINED_LABEL, explained_ratios[0], FIRST_LINE, ".0%"),
                (R_SQUARED_LABEL, pc1_r_squared, TEXT_COLOR, "g"),
            ]
        ]
        return Scene(
            [[score_panel], trace_panels],
            "The samples on PC1 and PC2 of the selected genes.",
            {
                "Genes kept": f"{gene_count:,}",
                EXPLAINED_LABEL: f"{explained_ratios[0]:.0%}",
                R_SQUARED_LABEL: f"{pc1_r_squared:.2f}",
            },
            "An R² of 1 means that the groups account for all of PC1, and 0 for none of it.",
            width_ratios=(5, 4),
            simulated=measurements.simulated,
        )

    value_labels = [f"{gene_count:,}" for gene_count in gene_counts]
    slider = Slider("Genes kept", gene_counts, total_gene_count, value_labels)
    controls = {
        "criterion": Dropdown("Choose by", CRITERIA),
        "use_null_groups": Checkbox("Made-up groups"),
    }
    return WidgetSpec(build_scene, {"gene_count": slider}, controls)


def fit_leading_columns(
    centered_values: np.ndarray, gene_counts: Sequence[int]
) -> tuple[np.ndarray, ...]:
    """Return the scores and explained variance of PC1 and PC2 for each of `gene_counts`.

    Each fit uses that many leading columns, and its signs are aligned to the previous fit.
    """
    scores = np.array([_compute_scores(centered_values[:, :count]) for count in gene_counts])
    for index in range(1, len(scores)):
        scores[index] = align_signs(scores[index], scores[index - 1])
    column_sums_of_squares = np.einsum("ij,ij->j", centered_values, centered_values)
    total_sums_of_squares = column_sums_of_squares.cumsum()[np.subtract(gene_counts, 1)]
    divisors = np.where(total_sums_of_squares > 0, total_sums_of_squares, np.inf)
    return scores, (scores**2).sum(axis=1) / divisors[:, None]


def create_null_groups(groups: Groups) -> Groups:
    """Create groups of the same sizes, stratified so that they are independent of `groups`."""
    quantiles = np.concatenate([(np.arange(size) + 0.5) / size for size in groups.sizes])
    codes = np.empty_like(groups.codes)
    codes[np.concatenate(groups.rows)] = np.sort(groups.codes)[np.argsort(quantiles, kind="stable")]
    return Groups(codes, pd.RangeIndex(1, len(groups.names) + 1), "made-up group")


def _rank_columns(centered_values: np.ndarray, criterion: str, groups: Groups) -> np.ndarray:
    """Return the column indices in descending order of `criterion`."""
    if criterion == "variance":
        return rank_by_variance(centered_values)
    if criterion == "chance":
        return np.random.default_rng(0).permutation(centered_values.shape[1])
    if criterion == "loading on PC1":
        pc1_scores = _compute_scores(centered_values)[:, 0]
        statistic = np.abs(pc1_scores @ centered_values)  # proportional to the loadings
    else:
        statistic = groups.sizes @ groups.compute_means(centered_values) ** 2
    return np.argsort(-statistic, kind="stable")


def _compute_scores(values: np.ndarray) -> np.ndarray:
    """Return the scores on PC1 and PC2, with zeros for a component that has no variance."""
    if (values == values[0]).all():
        return np.zeros((len(values), 2))
    scores = pca(values, n_components=min(2, values.shape[1], len(values) - 1)).scores.to_numpy()
    return np.pad(scores, [(0, 0), (0, 2 - scores.shape[1])])

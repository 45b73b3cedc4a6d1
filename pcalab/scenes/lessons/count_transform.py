"""The effect of a count transform on the mean-variance trend and on the score plot."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcalab.plots.palette import FIRST_LINE, RESIDUALS
from pcalab.scenes.group_marks import create_group_points
from pcalab.scenes.model import Mark, Panel, Points, Polyline, Scene
from pcalab.scenes.primitives import align_signs, compute_padded_limits, create_square_panel
from pcalab.scenes.spec import Checkbox, Slider, WidgetSpec
from pcalab.scenes.tooltips import format_sample_names
from pcalab.stats.association import r_squared
from pcalab.stats.normalization import estimate_size_factors, normalize_counts
from pcalab.stats.pca import pca
from pcalab.stats.selection import rank_by_variance
from pcalab.validation.groups import validate_groups
from pcalab.validation.matching import find_argument_columns
from pcalab.validation.measurements import Table, to_dataframe, validate_measurements

PSEUDOCOUNTS = {f"log2(x + {value})": value for value in (1, 10, 100, 1000)}
TRANSFORMS = ("raw counts", "normalised", *PSEUDOCOUNTS, "VST")
SELECTED_GENE_COUNT = 500
TREND_BIN_COUNT = 10
LOG_VARIANCE_LIMITS = (-2.2, 5)
LOG_TICKS = {-2: "0.01", -1: "0.1", **{exponent: f"{10**exponent:,}" for exponent in range(9)}}


class TransformFit(NamedTuple):
    """Each gene's variance, the indices of the analysed genes, and the PCA's results."""

    variances: np.ndarray
    selected_genes: np.ndarray
    scores: np.ndarray
    explained: np.ndarray


def create_spec(counts: Table, groups: Any) -> WidgetSpec:
    """Plot the genes' variances against their means, and a PCA, with a slider for the transform.

    Args:
        counts: raw counts, with samples in rows. Constant genes are excluded.
        groups: one label for each sample, or the name of a column.

    Raises:
        DataError: if a count is negative or missing, `groups` does not define at least two
            groups, or there are too few samples or genes for two components.

    >>> import pcalab as lab
    >>> counts, metadata = lab.datasets.geuvadis()
    >>> lab.widgets.count_transform(counts, metadata["sex"]).scene.readouts["Depth's R² on PC1"]
    '0.92'
    """
    frame = to_dataframe(counts)
    measurements = validate_measurements(frame, find_argument_columns(frame, groups))
    sample_groups = validate_groups(groups, measurements.metadata, "groups")._replace(title="")
    size_factors = estimate_size_factors(measurements.to_dataframe(measurements.values)).to_numpy()
    is_non_constant = np.ptp(measurements.values, axis=0) > 0
    normalized_counts = measurements.values / size_factors[:, None]
    gene_means = normalized_counts.mean(axis=0)[is_non_constant]
    predictors = pd.DataFrame(
        {"depth": measurements.values.sum(axis=1), "groups": pd.Categorical(sample_groups.codes)}
    )
    sample_names = format_sample_names(measurements.samples)

    def apply_transform(transform: str) -> np.ndarray:
        if transform in PSEUDOCOUNTS:
            return np.log2(normalized_counts + PSEUDOCOUNTS[transform])
        if transform == "VST":
            return normalize_counts(measurements.values).to_numpy()
        return normalized_counts if transform == "normalised" else measurements.values

    @cache
    def fit_transform(transform: str, use_all_genes: bool) -> TransformFit:
        values = apply_transform(transform)[:, is_non_constant]
        selected_genes = rank_by_variance(values)[: None if use_all_genes else SELECTED_GENE_COUNT]
        fit = pca(values[:, selected_genes], n_components=2)
        scores = fit.scores.to_numpy()
        if index := TRANSFORMS.index(transform):
            scores = align_signs(scores, fit_transform(TRANSFORMS[index - 1], use_all_genes).scores)
        return TransformFit(
            values.var(axis=0, ddof=1), selected_genes, scores, fit.explained.to_numpy()
        )

    def build_scene(transform: str, use_all_genes: bool) -> Scene:
        fit = fit_transform(transform, use_all_genes)
        score_panel = create_square_panel(
            create_group_points(fit.scores, sample_groups, sample_names),
            1.15 * np.abs(fit.scores).max(),
            f"PC1 ({fit.explained[0]:.1%})",
            f"PC2 ({fit.explained[1]:.1%})",
            "Samples",
            x_ticks={0: "0"},
            y_ticks={0: "0"},
        )
        r_squared_values = r_squared(fit.scores, predictors).to_numpy()
        median_count = np.median(gene_means[fit.selected_genes])
        return Scene(
            [[_create_gene_panel(gene_means, fit)], [score_panel]],
            f"The genes' variances against their means, and the score plot, for {transform}.",
            {
                "Median count of the genes used": f"{median_count:,.0f}",
                "Depth's R² on PC1": f"{r_squared_values[0, 0]:.2f}",
                "Groups' R² on PC1": f"{r_squared_values[1, 0]:.2f}",
                "Groups' R² on PC2": f"{r_squared_values[1, 1]:.2f}",
            },
            f"PCA of {len(fit.selected_genes):,} of the {len(gene_means):,} genes. "
            "Where the trend is flat, a gene's variance does not depend on its mean count.",
            simulated=measurements.simulated,
        )

    return WidgetSpec(
        build_scene,
        {"transform": Slider("Transform", TRANSFORMS)},
        {"use_all_genes": Checkbox("Use all genes")},
    )


def _create_gene_panel(gene_means: np.ndarray, fit: TransformFit) -> Panel:
    """Plot relative variance against mean on log axes, with the medians of equal-sized bins."""
    with np.errstate(divide="ignore"):
        xy = np.log10(np.column_stack([gene_means, fit.variances / np.median(fit.variances)]))
    bins = np.array_split(np.argsort(gene_means, kind="stable"), min(TREND_BIN_COUNT, len(xy)))
    is_selected = np.isin(np.arange(len(xy)), fit.selected_genes)
    selected_marker_size = 4 if len(fit.selected_genes) <= SELECTED_GENE_COUNT else 2
    marks: list[Mark] = [
        Points(xy[~is_selected], RESIDUALS, size=2, opacity=0.4, label="other genes"),
        Points(
            xy[is_selected],
            FIRST_LINE,
            size=selected_marker_size,
            opacity=0.6,
            label="genes used in the PCA",
        ),
        Polyline(np.array([np.median(xy[rows], axis=0) for rows in bins]), width=2, label="trend"),
    ]
    x_limits = compute_padded_limits(xy[:, 0])
    x_ticks, y_ticks = (
        {float(tick): label for tick, label in LOG_TICKS.items() if minimum <= tick <= maximum}
        for minimum, maximum in (x_limits, LOG_VARIANCE_LIMITS)
    )
    return Panel(
        marks,
        x_limits,
        LOG_VARIANCE_LIMITS,
        "Mean normalised count",
        "Variance ÷ the median gene's",
        "Genes",
        x_ticks=x_ticks,
        y_ticks=y_ticks,
    )

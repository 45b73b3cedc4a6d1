"""Bootstrap intervals for the loadings and the explained variance of a PCA."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcalab.errors import DataError
from pcalab.stats.centering import center_columns
from pcalab.stats.decomposition import BLOCK_CELL_COUNT, compute_svd
from pcalab.stats.pca import pca
from pcalab.stats.result import PCA
from pcalab.validation.limits import MAX_CELLS
from pcalab.validation.measurements import Table, split_columns, to_dataframe
from pcalab.validation.parameters import validate_integer, validate_number

MAX_RESAMPLES = 100_000
INTERVAL_COLUMNS = ["estimate", "lower", "upper"]


@dataclass(frozen=True, eq=False, repr=False)
class BootstrapResult:
    """The result of `bootstrap_pca`.

    Attributes:
        fit: the PCA of the original table, with all its components.
        loadings: `loadings["PC1"]` has each variable's "estimate", "lower" and "upper".
        explained: each component's proportion of variance explained, with the same columns.
        level, resamples: the arguments of the analysis.
    """

    fit: PCA
    loadings: pd.DataFrame
    explained: pd.DataFrame
    level: float
    resamples: int

    def __repr__(self) -> str:
        return "Simulated data. " * self.fit.simulated + (
            f"Variance explained, with {100 * self.level:g}% percentile intervals from "
            f"{self.resamples:,} resamples:\n{self.explained.map('{:.1%}'.format).to_string()}"
        )


def bootstrap_pca(
    table: Table,
    scale: bool = False,
    n_components: int = 2,
    resamples: int = 1000,
    seed: int = 0,
    *,
    level: float = 0.95,
) -> BootstrapResult:
    """Refit the PCA to samples drawn with replacement, and give percentile intervals.

    Each refitted component takes the sign that agrees with the original. The intervals assume
    independent samples. Coverage is near `level` when the components' variances are well
    separated, and lower for nearly tied components and for few samples. With far more variables
    than samples, a weak component's explained variance and its interval are biased upwards.

    Args:
        table, scale: as in `pca`. Each resample is centred, and scaled, separately.
        n_components: the number of components to give intervals for.
        resamples: the number of refits.
        seed: the random seed.
        level: the nominal coverage of each interval.

    Returns:
        The intervals, as `loadings` and `explained`, and the original `fit`.

    Raises:
        DataError: as `pca` does, or if the table has fewer than `n_components` components, or
            `resamples` is too low for `level` or too high for the size of the table.

    >>> import pcalab as lab
    >>> bootstrap_pca(lab.datasets.turtles(), scale=True).explained.loc["PC1"].round(2).to_dict()
    {'estimate': 0.98, 'lower': 0.97, 'upper': 0.99}
    """
    level = validate_number("level", level, 0.5, 1, exclude_maximum=True)
    min_resamples = int(np.ceil(2 / (1 - level) - 1e-9)) - 1
    resamples = validate_integer("resamples", resamples, min_resamples, MAX_RESAMPLES)
    rng = np.random.default_rng(validate_integer("seed", seed))
    fit = pca(table, scale)
    k = validate_integer("n_components", n_components, 1, len(fit.variances))

    # Every resample lies in the span of the loadings, so refitting the scores is equivalent, and
    # much faster for a wide table (Fisher et al. 2016). scale=True needs the original columns.
    scores, loadings = fit.scores.to_numpy(), fit.loadings.to_numpy()
    points = scores
    if scale:  # Use `table`: rounding error in a reconstruction would mask constant columns.
        points = split_columns(to_dataframe(table))[0].loc[:, fit.loadings.index].to_numpy(float)
    original_loadings = loadings[:, :k] if scale else np.eye(scores.shape[1], k)
    if resamples > (max_resamples := MAX_CELLS // original_loadings.size):
        raise DataError(
            f"For {k:,} components of this table, the limit is {max_resamples:,} resamples. "
            "Lower resamples or n_components, or keep fewer variables."
        )
    loading_replicates = np.zeros((k, resamples, len(original_loadings)))
    explained_replicates = np.zeros((k, resamples))
    # Sorting by PC1 makes the result independent of the row order.
    row_order = np.argsort(scores[:, 0], kind="stable")
    for index in range(resamples):
        row_counts = np.bincount(rng.choice(row_order, len(row_order)))
        vectors, proportions = _fit_resample(points, row_counts, scale, k)
        rank = len(proportions)  # Components beyond the resample's rank remain zero.
        signs = np.where(np.einsum("ij,ij->j", vectors, original_loadings[:, :rank]) < 0, -1, 1)
        loading_replicates[:rank, index] = (vectors * signs).T
        explained_replicates[:rank, index] = proportions

    interval_tables = {}
    block_size = max(1, BLOCK_CELL_COUNT // resamples)
    row_blocks = [slice(start, start + block_size) for start in range(0, len(loadings), block_size)]
    for name, replicates in zip(fit.loadings.columns[:k], loading_replicates, strict=True):
        bounds = [
            _compute_interval(replicates.T[rows] if scale else loadings[rows] @ replicates.T, level)
            for rows in row_blocks
        ]
        interval_tables[name] = _build_interval_table(fit.loadings[name], np.vstack(bounds))
    explained_table = _build_interval_table(
        fit.explained[:k], _compute_interval(explained_replicates, level)
    )
    loading_table = pd.concat(interval_tables, axis="columns")
    return BootstrapResult(fit, loading_table, explained_table, level, resamples)


def _fit_resample(
    points: np.ndarray, row_counts: np.ndarray, scale: bool, n_components: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the loadings and explained proportions for row i repeated `row_counts[i]` times."""
    rows = np.flatnonzero(row_counts)
    weights = row_counts[rows]
    values, _, variances = center_columns(points[rows], weights, in_place=True)
    if not (is_varying := variances > 0).any():
        return np.empty((points.shape[1], 0)), np.empty(0)
    if scale:
        values /= np.sqrt(np.where(is_varying, variances, 1))
    total_variance = is_varying.sum() if scale else variances.sum()
    values *= np.sqrt(weights / (weights.sum() - 1))[:, None]
    svd = compute_svd(values, n_components)
    return svd.loadings, svd.singular_values**2 / total_variance


def _compute_interval(replicates: np.ndarray, level: float) -> np.ndarray:
    """Return the lower and upper percentile of each row, as order statistics."""
    rank = int((replicates.shape[1] + 1) * (1 - level) / 2 + 1e-9)
    return np.sort(replicates, axis=1)[:, [rank - 1, -rank]]


def _build_interval_table(estimates: pd.Series, bounds: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(np.column_stack([estimates, bounds]), estimates.index, INTERVAL_COLUMNS)

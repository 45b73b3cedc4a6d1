"""Outlier diagnostics for a PCA (Hubert, Rousseeuw & Vanden Branden 2005)."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from pcalab.errors import DataError
from pcalab.stats.centering import center_columns
from pcalab.stats.result import PCA
from pcalab.validation.parameters import validate_integer

CUTOFF_QUANTILE = 0.975


def find_outliers(fit: PCA, n_components: int = 2) -> pd.DataFrame:
    """Flag the samples with a large distance within, or from, the first components' subspace.

    The distances and their 97.5% cutoffs are those of `PcaClassic` in R's rrcov. About 5% of
    normal data are flagged, so a flag is a reason to inspect a sample, not to remove it.
    Outliers influence the fit and can mask themselves: with two components, no score distance
    can reach its cutoff with fewer than 10 samples, and no orthogonal distance with fewer than 6.

    Args:
        fit: the result of `pca`.
        n_components: the number of components that span the subspace.

    Returns:
        For each sample, `score_distance` (its Mahalanobis distance within the subspace),
        `orthogonal_distance` (from the subspace) and `is_outlier` (either exceeds its cutoff).
        The cutoffs are `attrs["score_cutoff"]` and `attrs["orthogonal_cutoff"]`.

    Raises:
        DataError: if `fit` has no scores, or fewer than `n_components` components.

    >>> import pcalab as lab
    >>> outliers = find_outliers(lab.pca(lab.datasets.athletes(), scale=True))
    >>> outliers.query("is_outlier").index.tolist()
    [1, 17]
    """
    from scipy.special import chdtri  # Deferred: SciPy is slow to import.

    if not isinstance(fit, PCA):
        raise DataError(f"fit must be the result of pca(table), not a {type(fit).__name__}.")
    k = validate_integer("n_components", n_components, 1, len(fit.variances))
    squared_scores, squared_distances = fit.scores.to_numpy() ** 2, fit.squared_distances
    score_distances = np.sqrt((squared_scores[:, :k] / fit.variances.to_numpy()[:k]).sum(axis=1))
    squared_residuals = squared_distances - squared_scores.sum(axis=1)
    is_cancellation_error = squared_residuals <= 1e-12 * squared_distances.max()
    squared_residuals[is_cancellation_error] = 0
    orthogonal_distances = np.sqrt(squared_scores[:, k:].sum(axis=1) + squared_residuals)

    score_cutoff = float(np.sqrt(chdtri(k, 1 - CUTOFF_QUANTILE)))
    # To the power 2/3, the distances are nearly normal (the Wilson-Hilferty approximation).
    weights = None if fit.weights is None else fit.weights.to_numpy()
    _, (mean,), (variance,) = center_columns(orthogonal_distances[:, None] ** (2 / 3), weights)
    orthogonal_cutoff = float(mean + NormalDist().inv_cdf(CUTOFF_QUANTILE) * variance**0.5) ** 1.5
    is_far_from_subspace = orthogonal_distances > orthogonal_cutoff * (1 + 1e-9)
    result = pd.DataFrame(
        {
            "score_distance": score_distances,
            "orthogonal_distance": orthogonal_distances,
            "is_outlier": (score_distances > score_cutoff) | is_far_from_subspace,
        },
        index=fit.scores.index,
    )
    result.attrs = {"score_cutoff": score_cutoff, "orthogonal_cutoff": orthogonal_cutoff}
    if fit.simulated:
        result.attrs["simulated"] = True
    return result

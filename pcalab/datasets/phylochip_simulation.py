"""A simulated substitute for the IBD data set, with the same design and similar effects."""

import numpy as np
import pandas as pd

from pcalab.datasets.phylochip import split_ibd_matrix
from pcalab.datasets.simulation import make_labels, mark_simulated
from pcalab.validation.parameters import validate_integer

TAXON_COUNT = 8634
SAMPLES_PER_DAY = (8, 16, 4)


def simulate_ibd(seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Simulate the IBD experiment.

    Day 2's protocol shifts many taxa, the abundant ones most. Day 3 shares day 1's protocol.
    Each day is half controls and half IBS, whose effect is smaller than the protocol's.

    Args:
        seed: The random seed.

    Returns:
        Values and metadata, in the layout of `ibd`.

    Raises:
        DataError: `seed` is not a non-negative integer.

    >>> values, metadata = simulate_ibd()
    >>> values.shape, metadata["day"].value_counts(sort=False).to_dict()
    ((28, 8634), {1: 8, 2: 16, 3: 4})
    """
    return split_ibd_matrix(simulate_ibd_matrix(seed))


def simulate_ibd_matrix(seed: int = 0) -> pd.DataFrame:
    """Simulate the IBD file.

    Args:
        seed: The random seed.

    Returns:
        The data of `simulate_ibd`, in the layout of `ibd_matrix`.

    Raises:
        DataError: `seed` is not a non-negative integer.

    >>> simulate_ibd_matrix().shape
    (8635, 28)
    """
    validate_integer("seed", seed)
    rng = np.random.default_rng(seed)
    day = np.repeat([1, 2, 3], SAMPLES_PER_DAY)
    has_ibs = np.arange(len(day)) % 2
    # QR makes six latent factors orthogonal to day, treatment and each other.
    design = np.column_stack([day == 1, day == 2, day == 3, has_ibs])
    day_scales = np.array([0.8, 1, 0.5])[day - 1, None]
    basis = np.column_stack([design, day_scales * rng.uniform(-1, 1, (len(day), 6))])
    latent_factors = np.linalg.qr(basis).Q[:, design.shape[1] :].T * np.sqrt(len(day))

    baseline_means = 5 + rng.gamma(2.5, 1.3, TAXON_COUNT)
    abundance_quantile = baseline_means.argsort().argsort() / TAXON_COUNT
    # Each effect is a score for each sample and the standard deviation of each taxon's loading.
    effects: list[tuple[np.ndarray, np.ndarray | float]] = [
        ((day == 2) + 0.2 * latent_factors[0], 0.03 + 0.235 * abundance_quantile),
        (latent_factors[0], 0.01 + 0.065 * abundance_quantile),
        (latent_factors[1], 0.165 - 0.075 * abundance_quantile),
        (has_ibs + 0.35 * latent_factors[2], 0.04 + 0.085 * abundance_quantile),
        (day > 1, 0.04),  # the array version changes after day 1
        *((factor, 0.02 + 0.03 * abundance_quantile) for factor in latent_factors[3:]),
    ]
    values = rng.normal(baseline_means, 0.07 + 0.06 * abundance_quantile, (len(day), TAXON_COUNT))
    for scores, loading_sd in effects:
        values += np.outer(scores - scores.mean(), rng.normal(0, loading_sd, TAXON_COUNT))

    sample_names = [f"{'IBS' if has_ibs[row] else 'C'}{row // 2 + 1}" for row in range(len(day))]
    index = make_labels("simulated_taxon", TAXON_COUNT).append(pd.Index(["day"]))
    matrix = pd.DataFrame(np.vstack([values.T, day]), index, pd.Index(sample_names, name="sample"))
    return mark_simulated(matrix)

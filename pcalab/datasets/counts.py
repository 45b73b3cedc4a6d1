"""Simulated RNA-seq counts, with differential expression between two conditions."""

import numpy as np
import pandas as pd

from pcalab.datasets.simulation import make_labels, mark_simulated
from pcalab.validation.limits import validate_shape
from pcalab.validation.parameters import validate_integer, validate_number


def simulate_counts(
    replicates: int = 5,
    genes: int = 15_000,
    changed: int = 300,
    fold_change: float = 4.0,
    depth_ratio: float = 3.0,
    dispersion: float = 0.1,
    seed: int = 0,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.Series]:
    """Draw negative-binomial counts for control and treated samples.

    Args:
        replicates: The number of samples in each condition.
        genes: The number of genes.
        changed: The number of differentially expressed genes, half up and half down.
        fold_change: Their median fold change. Each log fold change is within 50% of its log.
        depth_ratio: The ratio of the largest to the smallest sequencing depth in each condition.
        dispersion: A count with mean m has variance m + dispersion × m².
        seed: The random seed.

    Returns:
        The counts, samples × genes; each sample's `condition` and `library_size` (its total
        count); and the true log2 fold change, treated over control, of each changed gene.

    Raises:
        DataError: A parameter is out of range, or the table exceeds the size limit.

    >>> counts, metadata, log2_fold_changes = simulate_counts()
    >>> counts.shape, list(metadata), len(log2_fold_changes)
    ((10, 15000), ['condition', 'library_size'], 300)
    """
    validate_integer("replicates", replicates, 1)
    validate_integer("genes", genes, 1)
    validate_integer("changed", changed, 0, genes)
    validate_integer("seed", seed)
    validate_number("fold_change", fold_change, 1, 1000)
    validate_number("depth_ratio", depth_ratio, 1, 1000)
    validate_number("dispersion", dispersion, 0.0001, 10)
    validate_shape(2 * replicates, genes)

    rng = np.random.default_rng(seed)
    base_means = rng.lognormal(np.log(200), 1.3, genes)
    changed_indices = np.sort(rng.choice(genes, changed, replace=False))
    signs = rng.permutation(np.resize([1, -1], changed))
    log2_fold_changes = signs * np.log2(fold_change) * rng.uniform(0.5, 1.5, changed)
    size_factors = depth_ratio ** np.linspace(-0.5, 0.5, replicates)
    means = np.outer([rng.permutation(size_factors), rng.permutation(size_factors)], base_means)
    means[replicates:, changed_indices] *= 2**log2_fold_changes
    counts = rng.negative_binomial(1 / dispersion, 1 / (1 + dispersion * means))

    index, columns = make_labels("s", 2 * replicates, "sample"), make_labels("gene", genes, "gene")
    condition = pd.Categorical(np.repeat(["control", "treated"], replicates))
    metadata = pd.DataFrame({"condition": condition, "library_size": counts.sum(axis=1)}, index)
    return (
        mark_simulated(pd.DataFrame(counts, index, columns)),
        mark_simulated(metadata),
        pd.Series(log2_fold_changes, columns[changed_indices], name="log2_fold_change"),
    )

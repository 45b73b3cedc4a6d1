"""Simulated SNP genotypes of people from several populations."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
import pandas as pd

from pcalab.datasets.simulation import make_labels, mark_simulated
from pcalab.validation.limits import validate_shape
from pcalab.validation.parameters import validate_integer


def simulate_snps(
    sizes: Sequence[int] = (100, 100), snps: int = 50, seed: int = 0, draw: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Draw genotypes in Hardy–Weinberg proportions.

    Each population has its own minor allele frequencies, uniform on 0.1 to 0.5.

    Args:
        sizes: The number of people from population A, B, ... A size may be 0.
        snps: The number of SNPs. A larger number appends columns to the same ones.
        seed: The random seed, which determines the allele frequencies.
        draw: Each value gives an independent sample from the same populations.

    Returns:
        The minor allele counts (0, 1 or 2), people × SNPs; and each person's `population`.

    Raises:
        DataError: A parameter is out of range, or the table exceeds the size limit.

    >>> genotypes, metadata = simulate_snps(sizes=(50, 0), draw=1)
    >>> genotypes.shape, set(metadata["population"])
    ((50, 50), {'A'})
    """
    validate_integer("len(sizes)", len(sizes), 1, len(ascii_uppercase))
    for size in sizes:
        validate_integer("Each entry of sizes", size)
    validate_integer("snps", snps, 1)
    validate_integer("sum(sizes)", sum(sizes), 1)
    validate_integer("seed", seed)
    validate_integer("draw", draw)
    validate_shape(sum(sizes), snps)

    genotype_blocks = []
    for population_index, size in enumerate(sizes):
        frequency_rng = np.random.default_rng([seed, population_index, 0])
        allele_frequencies = frequency_rng.uniform(0.1, 0.5, snps)
        rng = np.random.default_rng([seed, population_index, 1 + draw])
        genotype_blocks.append(rng.binomial(2, allele_frequencies[:, None], (snps, size)).T)
    index = make_labels(f"new{draw}_" if draw else "person", sum(sizes), "person")
    population_names = list(ascii_uppercase[: len(sizes)])
    populations = pd.Categorical(np.repeat(population_names, sizes), population_names)
    return (
        mark_simulated(pd.DataFrame(np.vstack(genotype_blocks), index, make_labels("snp", snps))),
        mark_simulated(pd.DataFrame({"population": populations}, index)),
    )

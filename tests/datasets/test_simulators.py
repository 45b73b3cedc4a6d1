"""Each simulator has the statistical properties that its parameters specify."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pcalab as lab
from pcalab.datasets import (
    block_correlations,
    simulate_blocks,
    simulate_cloud,
    simulate_counts,
    simulate_snps,
)


@pytest.mark.parametrize(
    "simulate",
    [
        lambda seed: simulate_cloud(np.eye(2), seed=seed),
        lambda seed: simulate_blocks(seed=seed),
        lambda seed: simulate_snps(seed=seed)[0],
        lambda seed: simulate_counts(genes=400, seed=seed)[0],
    ],
)
def test_output_is_reproducible_and_marked_simulated(simulate):
    assert simulate(1).equals(simulate(1)) and not simulate(1).equals(simulate(2))
    assert lab.pca(simulate(1)).simulated


@pytest.mark.parametrize(
    ("simulate", "expected"),
    [
        (lambda: simulate_cloud(np.eye(2)), 0.4973881864776081),
        (simulate_blocks, -13.09066792632297),
        (lambda: simulate_snps()[0], 60),
        (lambda: simulate_counts()[0], 16126308),
        (lambda: lab.datasets.simulate_methylation()[0], 1926.5101900992338),
        (lambda: lab.datasets.simulate_ibd()[0], 143045.56793140798),
    ],
)
def test_default_output_matches_release_0_1_0(simulate, expected):
    """Learners' saved answers depend on these random streams."""
    assert simulate().to_numpy()[1:3].sum() == pytest.approx(expected, rel=1e-10)


@given(st.integers(1, 5), st.integers(1, 5), st.integers(1, 30), st.integers(0, 99))
def test_cloud_covariance_is_exact_even_if_singular(variable_count, rank, extra_row_count, seed):
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(variable_count, rank))
    factors *= 10.0 ** rng.integers(-6, 6, (variable_count, 1))
    covariance = factors @ factors.T
    cloud = simulate_cloud(covariance, variable_count + extra_row_count, seed)
    scales = np.sqrt(np.outer(np.diag(covariance), np.diag(covariance)))
    np.testing.assert_allclose(cloud.cov() / scales, covariance / scales, atol=1e-9)


def test_cloud_covariance_and_means_are_matched_by_name():
    covariance = pd.DataFrame([[3, 9], [4, 3]], index=["b", "a"], columns=["a", "b"])
    cloud = simulate_cloud(covariance, means={"b": 20, "a": 10})
    assert cloud.mean().to_dict() == pytest.approx({"a": 10, "b": 20})
    assert cloud.var().to_dict() == pytest.approx({"a": 4, "b": 9})


def test_cloud_is_continuous_at_zero_correlation():
    negative_cloud, positive_cloud = (simulate_cloud([[1, r], [r, 1]]) for r in (-0.01, 0.01))
    assert (negative_cloud - positive_cloud).abs().max().max() < 0.05


def test_blocks_converge_to_population_correlations():
    expected = block_correlations()
    assert np.linalg.eigvalsh(expected) == pytest.approx([0.2] * 8 + [1.6702, 6.7298], abs=1e-4)
    large_sample = simulate_blocks(n=20_000)
    np.testing.assert_allclose(large_sample.cov(), expected, atol=0.04)
    np.testing.assert_allclose(large_sample.head(100), simulate_blocks(n=100))


def test_snps_are_in_hardy_weinberg_proportions():
    genotypes, _ = simulate_snps(sizes=(20_000,))
    allele_frequency = genotypes.mean() / 2
    assert allele_frequency.between(0.09, 0.51).all() and np.ptp(allele_frequency) > 0.3
    np.testing.assert_allclose(
        (genotypes == 1).mean(), 2 * allele_frequency * (1 - allele_frequency), atol=0.015
    )


def test_larger_snp_count_appends_columns():
    assert simulate_snps(snps=80)[0].iloc[:, :50].equals(simulate_snps()[0])


def test_pc1_predicts_the_population_of_a_new_draw():
    genotypes, metadata = simulate_snps()
    new_genotypes, new_metadata = simulate_snps(draw=1)
    assert not genotypes.index.isin(new_genotypes.index).any()
    assert (genotypes.to_numpy() != new_genotypes.to_numpy()).mean() > 0.4
    fit = lab.pca(genotypes, scale=True)
    population_a_sign = np.sign(fit.scores.loc[metadata["population"] == "A", "PC1"].mean())
    is_predicted_a = np.sign(fit.transform(new_genotypes)["PC1"]) == population_a_sign
    assert (is_predicted_a == (new_metadata["population"] == "A")).mean() > 0.9


def test_pc1_correlates_with_library_size_unless_counts_are_normalized():
    counts, metadata, true_changes = simulate_counts()
    is_treated, library_sizes = metadata["condition"] == "treated", metadata["library_size"]
    assert library_sizes.equals(counts.sum(axis=1))
    assert abs(lab.pca(np.log2(counts + 1)).scores["PC1"].corr(np.log(library_sizes))) > 0.99
    log_counts = np.log2(counts.div(library_sizes / library_sizes.mean(), axis="index") + 1)
    fit = lab.pca(log_counts)
    assert abs(fit.scores["PC1"].corr(is_treated)) > 0.99
    assert fit.loadings["PC1"].abs().nlargest(100).index.isin(true_changes.index).all()
    estimated_changes = log_counts[is_treated].mean() - log_counts[~is_treated].mean()
    slope, _ = np.polyfit(true_changes, estimated_changes[true_changes.index], 1)
    assert slope == pytest.approx(1, abs=0.1)


def test_counts_have_the_specified_dispersion():
    counts, _, _ = simulate_counts(500, genes=200, changed=0, depth_ratio=1, dispersion=0.3)
    dispersions = (counts.var() - counts.mean()) / counts.mean() ** 2
    assert dispersions.mean() == pytest.approx(0.3, rel=0.03)


@pytest.mark.parametrize(
    ("simulate", "message"),
    [
        (lambda: simulate_cloud([[1, 2], [2, 1]]), "positive semidefinite"),
        (lambda: simulate_cloud([[1, 0.5], [0, 1]]), "symmetric"),
        (lambda: simulate_cloud([[1, 0]]), "square"),
        (lambda: simulate_cloud(np.eye(3), n=3), "n must be an integer of at least 4"),
        (lambda: simulate_cloud(np.eye(2), names=["a"]), "one entry for each of the 2"),
        (lambda: simulate_blocks(within=0.1, between=0.9), "positive semidefinite"),
        (lambda: simulate_blocks(within=80), "within must be .* -1 .* 1, not 80"),
        (lambda: simulate_blocks(n=10**9), "limit"),
        (lambda: simulate_snps(sizes=(0, 0)), r"sum\(sizes\) must be"),
        (lambda: simulate_counts(genes=100), "changed must be an integer from 0 to 100"),
    ],
)
def test_invalid_parameters_are_rejected(simulate, message):
    with pytest.raises(lab.DataError, match=message):
        simulate()

"""Bootstrap intervals against a reference implementation, and their simulated coverage."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pcalab as lab

pytestmark = pytest.mark.filterwarnings("error")
BOUND_COLUMNS = ["lower", "upper"]


def compute_reference_intervals(values, scale):
    """Refit the whole table to each of 199 resamples, drawn as `bootstrap_pca` draws them."""
    fit, rng = lab.pca(values, scale), np.random.default_rng(0)
    row_order = np.argsort(fit.scores["PC1"].to_numpy())
    original_loadings = fit.loadings.to_numpy().T[:2]
    loadings, explained = [], []
    for _ in range(199):
        resample = values[rng.choice(row_order, len(row_order))]
        scales = resample.std(axis=0) if scale else 1
        centered_values = (resample - resample.mean(axis=0)) / scales
        svd = np.linalg.svd(centered_values, full_matrices=False)
        signs = np.sign((svd.Vh[:2] * original_loadings).sum(axis=1, keepdims=True))
        loadings.append(svd.Vh[:2] * signs)
        explained.append(svd.S[:2] ** 2 / np.sum(svd.S**2))
    return np.sort(loadings, axis=0)[[4, -5]], np.sort(explained, axis=0)[[4, -5]]


def compute_coverage(intervals, true_values):
    return ((intervals["lower"] <= true_values) & (true_values <= intervals["upper"])).mean()


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("shape", [(30, 4), (15, 1200)])
def test_intervals_match_the_reference_implementation(shape, scale):
    values = np.random.default_rng(0).normal(5, np.linspace(1, 3, shape[1]), shape)
    loadings, explained = compute_reference_intervals(values, scale)
    result = lab.bootstrap_pca(values, scale, resamples=199)
    assert_allclose(result.explained[BOUND_COLUMNS].T, explained)
    for index, name in enumerate(["PC1", "PC2"]):
        assert_allclose(result.loadings[name][BOUND_COLUMNS].T, loadings[:, index], atol=1e-9)
        assert_allclose(result.loadings[name]["estimate"], result.fit.loadings[name])


def test_coverage_is_near_nominal_for_well_separated_components():
    rng, variances = np.random.default_rng(0), np.array([16, 5, 1, 0.7, 0.5])
    true_loadings = np.linalg.qr(rng.normal(size=(5, 5))).Q
    loading_coverage, explained_coverage = [], []
    for seed in range(120):
        values = rng.normal(0, np.sqrt(variances), (100, 5)) @ true_loadings.T
        result = lab.bootstrap_pca(values, resamples=119, seed=seed)
        explained_coverage.append(
            compute_coverage(result.explained, variances[:2] / variances.sum())
        )
        for name, axis in zip(["PC1", "PC2"], true_loadings.T[:2], strict=True):
            intervals = result.loadings[name]
            aligned_axis = axis * np.sign(axis @ intervals["estimate"])
            loading_coverage.append(compute_coverage(intervals, aligned_axis))
    assert 0.91 < np.mean(loading_coverage) < 0.98
    assert 0.89 < np.mean(explained_coverage) < 0.99


def test_result_is_seeded_and_independent_of_row_order(small_table):
    expected = lab.bootstrap_pca(small_table, resamples=99).loadings
    assert_allclose(
        lab.bootstrap_pca(small_table[::-1], resamples=99).loadings, expected, atol=1e-9
    )
    assert not np.allclose(lab.bootstrap_pca(small_table, resamples=99, seed=1).loadings, expected)


@pytest.mark.parametrize("scale", [False, True])
def test_rank_deficient_resamples_give_finite_intervals(small_table, scale):
    table = small_table[:3].assign(constant=1, rare=[0, 0, 1], site="x")
    result = lab.bootstrap_pca(table, scale, resamples=99)
    assert np.isfinite(result.loadings).all(axis=None)
    assert_allclose(result.explained.loc["PC1", BOUND_COLUMNS], [0, 1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"resamples": 38}, "resamples must be an integer from 39"),
        ({"n_components": 5}, "n_components must be an integer from 1 to 4"),
        ({"level": 95}, "level"),
        ({"seed": None}, "seed"),
    ],
)
def test_invalid_arguments_raise(small_table, options, message):
    with pytest.raises(lab.DataError, match=message):
        lab.bootstrap_pca(small_table, **options)


def test_resamples_that_exceed_the_memory_limit_raise():
    values = np.random.default_rng(0).normal(size=(4, 10_000))
    with pytest.raises(lab.DataError, match="the limit is 10,000 resamples"):
        lab.bootstrap_pca(values, scale=True, resamples=20_000)

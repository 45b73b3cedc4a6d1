"""Accuracy and memory of `pca` on large and ill-conditioned tables, against a full SVD."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pcalab as lab

VALUE_GENERATORS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    # With few distinct values, rounding errors are correlated and accumulate.
    "discrete": lambda rng, shape: rng.integers(3, size=shape) / 10,
    "ill-conditioned": lambda rng, shape: (
        rng.normal(size=shape) * np.geomspace(1, 1e-3, shape[0])[:, None]
    ),
}


def assert_matches_svd(values, n_components=None, scale=False):
    original_values, fit = values.copy(), lab.pca(values, scale, n_components)
    centered_values = (values - values.astype(np.longdouble).mean(axis=0)).astype(float)
    centered_values -= centered_values.mean(axis=0)
    if scale:
        centered_values /= centered_values.std(axis=0, ddof=1)
    rank = n_components or min(len(values) - 1, values.shape[1])
    singular_values = np.linalg.svd(centered_values, compute_uv=False)[:rank]
    loadings, scores = fit.loadings.to_numpy(), fit.scores.to_numpy()
    assert_allclose(fit.variances, singular_values**2 / (len(values) - 1), rtol=1e-8)
    assert_allclose(fit.variable_variances, centered_values.var(axis=0, ddof=1), rtol=1e-8)
    assert_allclose(loadings.T @ loadings, np.eye(rank), atol=1e-8)
    assert_allclose(scores, centered_values @ loadings, rtol=0, atol=1e-8 * singular_values[0])
    assert_allclose(
        fit.sample_cos2, scores**2 / (centered_values**2).sum(axis=1)[:, None], atol=1e-7
    )
    assert (loadings.max(axis=0) > -loadings.min(axis=0) - 1e-7).all()
    assert (values == original_values).all()


@given(
    st.integers(0, 10**6),
    st.sampled_from([(3, 20_000), (28, 3000), (200, 300)]),
    st.sampled_from(list(VALUE_GENERATORS)),
    st.floats(-1, 5),
    st.sampled_from([None, 2]),
    st.sampled_from("CF"),
)
def test_wide_tables_are_accurate_at_any_offset(
    seed, shape, generator_name, exponent, n_components, order
):
    values = VALUE_GENERATORS[generator_name](np.random.default_rng(seed), shape)
    assert_matches_svd(np.asarray(values + values.std() * 10**exponent, order=order), n_components)


@pytest.mark.parametrize("perturbation_sd", [5e-2, 2e-3])
@pytest.mark.parametrize("mean", [0.5, 50])
def test_small_component_is_accurate_with_large_means(perturbation_sd, mean):
    values = np.random.default_rng(0).normal(size=(5, 20_000))
    values[1] = values[0] + perturbation_sd * values[1]
    assert_matches_svd(values + mean)
    expected = np.linalg.svd(values - values.mean(axis=0), full_matrices=False).Vh[:4]
    assert_allclose(abs(lab.pca(values + mean).loadings.T), abs(expected), rtol=0, atol=1e-11)


def test_nearly_constant_columns_are_accurate_in_a_wide_table():
    values = np.random.default_rng(0).normal(8, size=(20, 4000))
    values[:, :4] = [[0, 5, 0.3, 7], [0, 5, 0.1 + 0.2, 7 + 1e-11]] * 10
    fit = lab.pca(values)
    assert (fit.variable_variances[:3] == 0).all()
    assert (fit.loadings[:3] == 0).all(axis=None)
    expected = np.corrcoef(values[:, 3] - 7, fit.scores.T)[0, 1:]
    assert_allclose(fit.correlations.loc[3], expected, atol=1e-8)


def test_duplicate_samples_reduce_the_rank_of_a_wide_table():
    values = np.random.default_rng(0).normal(8, size=(10, 4000)).repeat(2, axis=0)
    assert len(lab.pca(values).variances) == 9
    assert_matches_svd(values, 9)


def test_means_near_overflow_preserve_all_components():
    assert_matches_svd(1e153 + 1e150 * np.random.default_rng(0).normal(size=(1000, 3)))


def test_mean_imputation_is_accurate_in_a_wide_table():
    values = np.random.default_rng(0).normal(8, size=(20, 4000))
    values[0, 0] = values[1:, 0].mean()
    expected = lab.pca(values).correlations
    values[0, 0] = np.nan
    assert_allclose(lab.pca(values, missing="mean").correlations, expected, atol=1e-9)


@pytest.mark.parametrize("shape", [(100_001, 10), (7, 1001), (2, 1001)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("scale", [False, True])
def test_memory_layout_does_not_affect_the_result(shape, order, scale):
    values = np.asarray(np.random.default_rng(0).normal(8, size=shape), order=order)
    assert_matches_svd(values, scale=scale)


@pytest.mark.parametrize("shape", [(40, 10_000), (10_000, 40)])
@pytest.mark.parametrize("is_rank_deficient", [False, True])
def test_peak_memory_is_under_four_times_the_table(shape, is_rank_deficient):
    values = np.random.default_rng(0).normal(size=shape)
    if is_rank_deficient:
        values[1], values[:, 1] = values[0], values[:, 0]
        values[1, 1] = values[0, 0]
    lab.pca(values[:3, :3])  # Exclude imports from the measurement.
    tracemalloc.start()
    lab.pca(values, scale=True)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 4 * values.nbytes

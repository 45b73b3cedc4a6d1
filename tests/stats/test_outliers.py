"""Outlier diagnostics against `PcaClassic` in R's rrcov, and against their definitions."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pcalab as lab

RRCOV_FIXTURE = Path(__file__).parents[1] / "fixtures" / "athletes_rrcov.json"


@pytest.mark.parametrize("n_components", [None, 2, 5])
def test_athletes_match_rrcov(n_components):
    expected = json.loads(RRCOV_FIXTURE.read_text(encoding="utf-8"))
    result = lab.find_outliers(lab.pca(lab.datasets.athletes(), True, n_components))
    for name in "score_distance", "orthogonal_distance":
        assert_allclose(result[name], expected[name], rtol=0, atol=1e-6)
    for name in "score_cutoff", "orthogonal_cutoff":
        assert result.attrs[name] == pytest.approx(expected[name], abs=1e-6)
    assert result.query("is_outlier").index.tolist() == [1, 17]


@given(st.integers(0, 10**6), st.sampled_from([3, 40]))
def test_orthogonal_distance_is_the_reconstruction_error(seed, variable_count):
    values = np.random.default_rng(seed).normal(size=(12, variable_count))
    fit = lab.pca(values, n_components=2)
    expected = np.linalg.norm(values - fit.reconstruct(2), axis=1)
    assert_allclose(lab.find_outliers(fit)["orthogonal_distance"], expected, atol=1e-5)


def test_normal_data_are_flagged_at_about_five_percent():
    values = np.random.default_rng(0).normal(size=(5000, 10)) * [5, 3, *[1] * 8]
    assert lab.find_outliers(lab.pca(values))["is_outlier"].mean() == pytest.approx(0.05, abs=0.01)


def test_orthogonal_distance_at_rounding_error_level_is_zero():
    rng = np.random.default_rng(0)
    planar_values = rng.uniform(size=(50, 2)) @ rng.normal(size=(2, 6))
    result = lab.find_outliers(lab.pca(planar_values, n_components=2))
    assert (result["orthogonal_distance"] == 0).all() and not result["is_outlier"].any()


def test_weights_equal_repeated_rows(small_table):
    weights = np.arange(1, 9)
    weighted_result = lab.find_outliers(lab.pca(small_table, weights=weights))
    repeated_result = lab.find_outliers(lab.pca(small_table.to_numpy().repeat(weights, axis=0)))
    assert weighted_result.attrs == pytest.approx(repeated_result.attrs)
    assert_allclose(
        weighted_result.to_numpy(float).repeat(weights, axis=0), repeated_result.to_numpy(float)
    )


def test_invalid_arguments_raise(small_table):
    with pytest.raises(lab.DataError, match="result of pca"):
        lab.find_outliers(small_table)
    with pytest.raises(lab.DataError, match="n_components must be an integer from 1 to 4"):
        lab.find_outliers(lab.pca(small_table), 5)

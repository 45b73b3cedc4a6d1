"""R² of components on metadata."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pcalab as lab
from pcalab.stats.association import compute_null_r_squared, get_explanatory_columns


def test_result_matches_lm_in_r(batch_table):
    fit = lab.pca(batch_table)
    assert lab.r_squared(fit).loc["batch", "PC1"] == pytest.approx(0.9868734769)
    assert lab.r_squared(fit, adjusted=True).loc["batch", "PC1"] == pytest.approx(0.9839564717)


@given(st.integers(0, 10_000))
def test_categorical_and_numeric_predictors_match_least_squares(seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(15, 2))
    metadata = pd.DataFrame({"run": rng.permutation([1, 2, 10] * 5), "age": rng.random(15)})
    designs = {"run": pd.get_dummies(metadata["run"]), "age": metadata[["age"]].assign(intercept=1)}
    for name, design in designs.items():
        residual_ss = np.linalg.lstsq(design.to_numpy(float), scores)[1]
        expected = 1 - residual_ss / (15 * scores.var(axis=0))
        assert lab.r_squared(scores, metadata).loc[name].to_numpy() == pytest.approx(expected)


def test_adjusted_r_squared_averages_zero_under_the_null():
    noise, labels = np.random.default_rng(0).normal(size=(40, 2000)), np.arange(40) // 2 + 1
    assert lab.r_squared(noise, labels).iloc[0].mean() == pytest.approx(19 / 39, abs=0.01)
    assert lab.r_squared(noise, labels, True).iloc[0].mean() == pytest.approx(0, abs=0.02)


def test_identifiers_give_nan_constants_give_zero_and_missing_labels_are_excluded(small_table):
    scores, runs = lab.pca(small_table).scores, pd.Series(list("aabbabab"), small_table.index)
    metadata = pd.DataFrame(
        {"id": list("stuvwxyz"), "constant": 1.5, "empty": np.nan, "run": runs.iloc[1:]},
        small_table.index,
    )
    result = lab.r_squared(scores, metadata)
    assert result.loc[["id", "empty"]].isna().all(axis=None)
    assert (result.loc["constant"] == 0).all()
    assert result.loc["run"].tolist() == lab.r_squared(scores.iloc[1:], runs).iloc[0].tolist()


def test_weights_equal_repeated_rows(small_table):
    weights, runs = np.array([1, 3, 2, 1, 1, 4, 1, 2]), np.array(list("aabbabab"))
    repeated_fit = lab.pca(small_table.to_numpy().repeat(weights, axis=0))
    weighted_result = lab.r_squared(lab.pca(small_table, weights=weights), runs, adjusted=True)
    assert np.allclose(
        weighted_result, lab.r_squared(repeated_fit, runs.repeat(weights), adjusted=True)
    )


def test_metadata_are_matched_by_name(batch_table):
    fit = lab.pca(batch_table.drop(columns="batch"))
    assert lab.r_squared(fit, batch_table[["batch"]][::-1]).equals(
        lab.r_squared(lab.pca(batch_table))
    )
    with pytest.raises(lab.DataError, match="'s1'"):
        lab.r_squared(fit, batch_table["batch"].iloc[1:])
    with pytest.raises(lab.DataError, match="no metadata"):
        lab.r_squared(fit)


@pytest.mark.parametrize("adjusted", [False, True])
def test_noise_exceeds_the_null_threshold_at_five_percent(adjusted):
    noise = np.random.default_rng(0).normal(size=(18, 20_000))
    metadata = pd.DataFrame(
        {
            "sex": list("fm") * 9,
            "cage": list("abcdefghijklmnopab"),
            "age": [np.nan] * 6 + list(np.linspace(0.5, 9, 12)),
        }
    )
    thresholds = compute_null_r_squared(get_explanatory_columns(noise, metadata), adjusted=adjusted)
    exceedance_rate = (
        lab.r_squared(noise, metadata, adjusted).gt(thresholds, axis="index").mean(axis=1)
    )
    np.testing.assert_allclose(exceedance_rate, 0.05, atol=0.006)

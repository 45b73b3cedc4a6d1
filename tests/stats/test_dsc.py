"""The DSC and its permutation test."""

import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kstest
from sklearn.metrics import calinski_harabasz_score

import pcalab as lab


def compute_reference_dsc(values, labels):
    group_count = len(set(labels))
    return np.sqrt(
        calinski_harabasz_score(values, labels) * (group_count - 1) / (len(labels) - group_count)
    )


@given(st.integers(0, 10_000), st.sampled_from([1, 3, 40]))
def test_value_is_a_rescaled_calinski_harabasz_score(seed, variable_count):
    values = np.random.default_rng(seed).normal(size=(10, variable_count))
    labels = list("abbcccbccc")
    assert lab.dsc(values, labels, 0).value == pytest.approx(compute_reference_dsc(values, labels))


@pytest.mark.parametrize("variable_count", [2, 30])
def test_permutations_match_exhaustive_enumeration(variable_count):
    values = np.random.default_rng(1).normal(size=(7, variable_count))
    labellings = [np.isin(range(7), indices) for indices in combinations(range(7), 3)]
    exact_values = np.array([compute_reference_dsc(values, labels) for labels in labellings])
    result = lab.dsc(values, labellings[0], 20_000)
    assert np.abs(result.shuffled[:, None] - exact_values).min(axis=1).max() < 1e-9
    assert result.p_value == pytest.approx((exact_values >= exact_values[0]).mean(), abs=0.012)


@pytest.mark.parametrize("factor_strength", [0, 3])
@pytest.mark.parametrize("variable_count", [5, 60])
def test_p_value_is_uniform_under_the_null(factor_strength, variable_count):
    rng, labels = np.random.default_rng(2), [1] * 4 + [2] * 7 + [3] * 9
    tables = rng.normal(size=(300, 20, variable_count))
    tables += factor_strength * rng.normal(size=(300, 20, 1))
    p_values = [lab.dsc(table, labels, 199, seed).p_value for seed, table in enumerate(tables)]
    assert kstest(p_values, "uniform").pvalue > 0.01
    assert 0.02 < np.mean(np.array(p_values) <= 0.05) < 0.085


def test_p_value_counts_permutations_equal_to_the_observed_partition():
    result = lab.dsc([[0.1], [0.1], [0.7], [0.7]], list("aabb"), 3000)
    assert result.value == np.inf
    assert result.p_value == pytest.approx(1 / 3, abs=0.03)


def test_bladder_dsc_matches_the_documented_values():
    values, metadata = lab.datasets.bladder()
    batch, status = metadata["batch"], metadata["status"]
    with pytest.warns(UserWarning, match="unbalanced"):
        covariate_result = lab.combat(values, batch, status)
    corrected_table, is_cancer = lab.combat(values, batch), status == "Cancer"
    result = lab.dsc(values, batch)
    assert (round(result.value, 3), result.p_value) == (0.501, 1 / 2001)
    assert round(result.shuffled.mean(), 2) == round(result.chance, 2) == 0.28
    tables = [corrected_table, covariate_result, values[is_cancer], covariate_result[is_cancer]]
    dsc_values = [round(lab.dsc(table, batch, 0).value, 3) for table in tables]
    assert dsc_values == [0.13, 0.479, 0.475, 0.1]
    r_squared = [
        lab.r_squared(lab.pca(table), status).iloc[0, 0] for table in (values, corrected_table)
    ]
    assert np.round(r_squared, 2).tolist() == [0.58, 0.39]


def test_row_order_offset_and_dtype_do_not_affect_the_result(small_table):
    labels = dict(zip(small_table.index, "abbaabab", strict=True))
    result = lab.dsc(small_table, labels)
    assert 0.05 < result.p_value < 1
    for table in (
        small_table[::-1],
        small_table + 1e9,
        small_table.astype("uint8"),
        small_table.assign(constant=0.3),
    ):
        actual = lab.dsc(table, labels)
        assert (actual.value, actual.p_value) == (pytest.approx(result.value), result.p_value)
    assert not np.allclose(lab.dsc(small_table, labels, seed=1).shuffled, result.shuffled)


def test_peak_memory_is_under_four_times_a_tall_table():
    values, labels = np.random.default_rng(0).normal(size=(40_000, 20)), np.arange(40_000) % 4
    lab.dsc(values[:8], labels[:8], 1)  # Exclude imports from the measurement.
    tracemalloc.start()
    result = lab.dsc(values, labels, 100)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 4 * values.nbytes
    assert result.value == pytest.approx(compute_reference_dsc(values, labels))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"permutations": -1}, "permutations"),
        ({"permutations": 10**9}, "1,000,000"),
        ({"seed": 0.5}, "seed"),
    ],
)
def test_invalid_arguments_raise(batch_table, options, message):
    with pytest.raises(lab.DataError, match=message):
        lab.dsc(batch_table, "batch", **options)


def test_constant_table_raises():
    with pytest.raises(lab.DataError, match="constant"):
        lab.dsc([[0.3], [0.1 + 0.2], [0.3]], [1, 1, 2])

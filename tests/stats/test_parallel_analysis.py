"""Parallel analysis on tables of known rank, and on noise."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import pcalab as lab


def simulate_low_rank_table(row_count, column_count, rank, seed):
    rng = np.random.default_rng(seed)
    signal = rng.normal(size=(row_count, rank)) @ rng.normal(size=(rank, column_count))
    return signal + rng.normal(size=(row_count, column_count))


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("shape", [(200, 40), (40, 400)])
@pytest.mark.parametrize("rank", [1, 2, 4])
def test_simulated_rank_is_recovered(rank, shape, scale):
    table = simulate_low_rank_table(*shape, rank, seed=rank)
    assert lab.parallel_analysis(table, scale=scale).kept == rank


@pytest.mark.parametrize(
    ("shape", "scale", "level"),
    [((30, 6), True, 0.95), ((8, 40), False, 0.95), ((30, 6), False, 0.8)],
)
def test_false_positive_rate_matches_the_level(shape, scale, level):
    rng, trial_count, false_positive_count = np.random.default_rng(1), 300, 0
    for seed in range(trial_count):
        # Skewed columns with unequal variances, for which a normal null would be wrong.
        noise = rng.exponential(size=shape) * np.linspace(1, 3, shape[1])
        result = lab.parallel_analysis(noise, scale, permutations=19, level=level, seed=seed)
        false_positive_count += result.kept > 0
    lower_bound, upper_bound = binom.interval(0.995, trial_count, 1 - level)
    assert 0 < lower_bound <= false_positive_count <= upper_bound


def test_thresholds_match_exhaustive_enumeration():
    x, y = np.array([1.0, 2, 4, 7, 11, 19]), np.array([3.0, 1, 4, 15, 9, 2])
    eigenvalues = [
        np.linalg.eigvalsh(np.cov(x, permuted_y))[::-1] for permuted_y in permutations(y)
    ]
    result = lab.parallel_analysis(np.c_[x, y], permutations=4999, level=0.8)
    lower_bound, upper_bound = np.quantile(eigenvalues, [0.78, 0.82], axis=0)
    assert ((lower_bound <= result.thresholds) & (result.thresholds <= upper_bound)).all()


def test_tie_with_every_permutation_retains_no_component():
    rng = np.random.default_rng(0)
    for _ in range(10):
        assert lab.parallel_analysis(rng.normal(size=(9, 1))).kept == 0
        assert lab.parallel_analysis(rng.normal(size=(2, 9)), scale=True).kept == 0


def test_result_is_seeded_and_the_input_is_not_mutated(small_table):
    original_table = small_table.copy()
    baseline, same_seed_result, other_seed_result = (
        lab.parallel_analysis(small_table, seed=seed).thresholds for seed in (0, 0, 1)
    )
    assert baseline.equals(same_seed_result)
    assert not baseline.equals(other_seed_result)
    pd.testing.assert_frame_equal(small_table, original_table)


def test_units_labels_and_constant_columns_do_not_affect_scaled_thresholds(small_table):
    modified_table = small_table.assign(a=small_table["a"] * 1e-9, site="x", constant=0.3)
    pd.testing.assert_series_equal(
        lab.parallel_analysis(modified_table, scale=True).thresholds,
        lab.parallel_analysis(small_table, scale=True).thresholds,
    )


def test_missing_values_are_handled_as_in_pca(small_table):
    incomplete_table = small_table.astype(float)
    incomplete_table.iloc[0, 0] = np.nan
    with pytest.raises(lab.DataError, match="missing="):
        lab.parallel_analysis(incomplete_table)
    pd.testing.assert_series_equal(
        lab.parallel_analysis(incomplete_table, missing="drop").thresholds,
        lab.parallel_analysis(small_table.iloc[1:]).thresholds,
    )


def test_repr_reports_simulated_data():
    assert repr(lab.parallel_analysis(lab.datasets.simulate_blocks())).startswith("Simulated data")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": 95}, "level must be .* at least 0.5 and below 1"),
        ({"level": 0.05}, "level must be .* at least 0.5 and below 1"),
        ({"permutations": 18}, "at least 19 permutations"),
        ({"permutations": 9.5}, "integer"),
        ({"permutations": 10**9}, "from 1 to 10,000"),
        ({"seed": None}, "seed"),
    ],
)
def test_invalid_arguments_raise(small_table, options, message):
    with pytest.raises(lab.DataError, match=message):
        lab.parallel_analysis(small_table, **options)


def test_workload_above_the_limit_raises():
    with pytest.raises(lab.DataError, match="the limit is 10 permutations"):
        lab.parallel_analysis(np.broadcast_to(0.0, (10_000, 10_000)))

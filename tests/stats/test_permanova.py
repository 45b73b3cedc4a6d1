"""PERMANOVA against vegan's adonis2, brute-force enumeration and null simulations."""

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, f_oneway, ttest_rel

import pcalab as lab

pytestmark = pytest.mark.filterwarnings("error")


def compute_residuals(values, *predictors):
    design = np.column_stack([np.ones(len(values)), *predictors])
    return values - design @ np.linalg.lstsq(design, values)[0]


def compute_f_statistic(values, indicator, covariate):
    reduced_rss = np.square(compute_residuals(values, covariate)).sum()
    full_rss = np.square(compute_residuals(values, covariate, indicator)).sum()
    return (reduced_rss - full_rss) / (full_rss / (len(values) - 3))


def assert_nominal_false_positive_rate(p_values):
    lower_bound, upper_bound = binom.interval(0.995, len(p_values), 0.05)
    assert lower_bound <= np.sum(np.array(p_values) <= 0.05) <= upper_bound


def test_bladder_statistics_match_vegan():
    values, metadata = lab.datasets.bladder()
    result = lab.permanova(values, metadata["status"])
    assert (result.r_squared, result.f_statistic) == pytest.approx((0.243852, 8.707294), abs=1e-6)
    assert (result.p_value, result.min_p_value, result.exact) == (0.001, 0.001, False)
    for batch in metadata["batch"], metadata["batch"].astype(int):
        result = lab.permanova(values, metadata["status"], batch)
        expected = pytest.approx((0.2071858, 8.747822), abs=1e-6)
        assert (result.r_squared, result.f_statistic) == expected


@given(st.integers(0, 10**6))
def test_univariate_f_equals_anova(seed):
    values, labels = np.random.default_rng(seed).normal(size=12), np.repeat([0, 1, 2], [3, 4, 5])
    expected = f_oneway(values[:3], values[3:7], values[7:]).statistic
    actual = lab.permanova(values[:, None], labels, permutations=9).f_statistic
    assert actual == pytest.approx(expected)


@pytest.mark.parametrize("covariate", [[0, 0, 1, 0, 1, 1], [0.3, 1.1, 2.9, 0.7, 1.9, 2.2]])
@pytest.mark.parametrize("variable_count", [2, 20])
def test_exact_p_value_matches_all_permutations_of_the_residuals(covariate, variable_count):
    values = np.random.default_rng(0).normal(size=(6, variable_count))
    group, residuals = [0, 0, 0, 1, 1, 1], compute_residuals(values, covariate)
    f_values = np.array(
        [
            compute_f_statistic(residuals[list(rows)], group, covariate)
            for rows in permutations(range(6))
        ]
    )
    result = lab.permanova(values, group, covariate)
    assert result.exact and result.f_statistic == pytest.approx(f_values[0])
    assert result.p_value == pytest.approx(np.mean(f_values >= f_values[0] - 1e-9))


def test_paired_p_value_matches_the_sign_flip_test():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(12, 4)) + 5 * rng.normal(size=(6, 4)).repeat(2, axis=0)
    norms = np.linalg.norm(list(product([1, -1], repeat=6)) @ (values[::2] - values[1::2]), axis=1)
    result = lab.permanova(values, [0, 1] * 6, strata=np.arange(12) // 2)
    assert result.exact and len(result.permuted_f) == 64
    assert result.p_value == pytest.approx(np.mean(norms >= norms[0] - 1e-9))
    assert result.min_p_value == 2 / 64


def test_random_permutations_approximate_the_exact_p_value():
    values, group = np.random.default_rng(2).normal(size=(15, 3)), [0] * 7 + [1] * 8
    exact_result, monte_carlo_result = (
        lab.permanova(values, group, permutations=permutation_count)
        for permutation_count in (6434, 6433)
    )
    assert exact_result.exact and not monte_carlo_result.exact
    assert monte_carlo_result.p_value == pytest.approx(exact_result.p_value, abs=0.02)


@pytest.mark.parametrize(
    ("labels", "expected"), [("aaabbb", 0.1), ("aabbb", 0.1), ("aabbcc", 1 / 15)]
)
@pytest.mark.parametrize("noise_sd", [0, 0.01])
def test_a_large_effect_attains_the_minimum_p_value(labels, expected, noise_sd):
    codes = pd.factorize(np.array(list(labels)))[0]
    values = codes[:, None] + noise_sd * np.random.default_rng(0).normal(size=(len(codes), 3))
    result = lab.permanova(values, codes)
    assert result.p_value == result.min_p_value == pytest.approx(expected)


def test_false_positive_rate_is_nominal_with_an_unbalanced_batch():
    rng, batch = np.random.default_rng(0), np.repeat([0, 1], 10)
    group = np.repeat([0, 1, 0, 1], [8, 2, 2, 8])
    tables = rng.normal(size=(400, 20, 30)) + 2 * batch[:, None] * rng.normal(size=(400, 1, 30))
    assert_nominal_false_positive_rate(
        [
            lab.permanova(table, group, batch, None, 99, seed).p_value
            for seed, table in enumerate(tables)
        ]
    )
    assert all(lab.permanova(table, group).p_value < 0.05 for table in tables[:10])


def test_strata_give_a_nominal_false_positive_rate_and_higher_power():
    rng, group, pairs = np.random.default_rng(0), np.tile([0, 1], 10), np.arange(20) // 2
    tables = rng.normal(size=(400, 20, 30)) + 3 * rng.normal(size=(400, 10, 30))[:, pairs]
    assert_nominal_false_positive_rate(
        [
            lab.permanova(table, group, None, pairs, 99, seed).p_value
            for seed, table in enumerate(tables)
        ]
    )
    shifted_table = tables[0] + group[:, None]
    assert lab.permanova(shifted_table, group, strata=pairs).p_value < 0.01
    assert lab.permanova(shifted_table, group).p_value > 0.5


def test_integer_pair_covariate_is_encoded_as_categorical():
    values, pairs = np.random.default_rng(0).normal(size=(80, 1)), np.arange(80) // 2
    result = lab.permanova(values, [0, 1] * 40, pairs, pairs, permutations=9)
    expected = ttest_rel(values[::2, 0], values[1::2, 0]).statistic ** 2
    assert result.f_statistic == pytest.approx(expected)


def test_result_is_seeded_and_independent_of_row_order(batch_table):
    table = batch_table.assign(group=list("abbaabbaabab"))
    expected = lab.permanova(table, "group", "batch").permuted_f
    np.testing.assert_allclose(lab.permanova(table[::-1], "group", "batch").permuted_f, expected)
    assert not np.allclose(lab.permanova(table, "group", "batch", seed=1).permuted_f, expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"covariates": list("xxxxyyyyzzzz")}, "group is confounded with covariates"),
        ({"strata": list("uuvvwwxxyyzz")}, "constant within each of the strata"),
        ({"covariates": list("abcdaefgahij")}, "fit every sample exactly"),
        ({"covariates": [1, 2, None] * 4}, "Row 's3', column 'covariates'"),
        ({"covariates": [*range(11), "n.d."]}, "Row 's12', column 'covariates' holds 'n.d.'"),
        ({"permutations": 0}, "permutations must be an integer from 1"),
        ({"seed": -1}, "seed"),
    ],
)
def test_invalid_arguments_raise(batch_table, options, message):
    with pytest.raises(lab.DataError, match=message):
        lab.permanova(batch_table, "batch", **options)


def test_constant_table_raises():
    with pytest.raises(lab.DataError, match="constant"):
        lab.permanova(np.ones((6, 3)), list("aaabbb"))


@pytest.mark.parametrize("seed", range(3))
def test_continuous_group_is_tested_as_a_linear_trend(seed):
    rng = np.random.default_rng(seed)
    depth, covariate = np.repeat(rng.choice(400, 20, replace=False), 2), rng.normal(size=40)
    values = rng.normal(size=(40, 5)) + depth[:, None] / 100
    result = lab.permanova(values, depth, pd.Series(covariate))
    assert result.f_statistic == pytest.approx(compute_f_statistic(values, depth, covariate))
    assert (result.p_value, "of a linear trend" in repr(result)) == (0.001, True)
    assert not lab.permanova(values, pd.Series(depth, dtype="category")).is_trend


@pytest.mark.parametrize("group", [[0.5] * 4, [0.5, 1.5, np.nan, 2.5]])
def test_constant_or_incomplete_trend_is_rejected(group):
    with pytest.raises(lab.DataError, match="only one value|missing"):
        lab.permanova([[1], [2], [4], [3]], group)

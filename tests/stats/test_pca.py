"""`pca` against R and a full SVD, and on edge-case inputs."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pcalab as lab

TABLE_STRATEGY = st.builds(
    lambda seed, n, p: np.random.default_rng(seed).normal(3, np.arange(1, p + 1), (n, p)),
    st.integers(0, 10**6),
    st.integers(2, 25),
    st.integers(1, 25),
)


def compute_pc1_percent(table, **options):
    return round(100 * lab.pca(table, **options).explained["PC1"], 1)


def compute_svd_variances(values):
    return np.linalg.svd(values - values.mean(axis=0), compute_uv=False) ** 2 / (len(values) - 1)


@pytest.mark.parametrize(
    ("name", "fixture_key", "columns"),
    [
        ("turtles", "scaled", None),
        ("turtles", "unscaled", None),
        ("athletes", "scaled", None),
        ("athletes", "unscaled", None),
        ("athletes", "weight_disc_scaled", ["weight", "disc"]),
        ("pasta", "unscaled", None),
    ],
)
def test_results_match_r_up_to_sign(r_values, name, fixture_key, columns):
    table, expected = getattr(lab.datasets, name)(), r_values[name][fixture_key]
    fit = lab.pca(table[columns] if columns else table, scale=fixture_key != "unscaled")
    loadings = pd.DataFrame(expected["loadings"]).T.loc[fit.loadings.index].to_numpy()
    actual = fit.loadings.to_numpy()[:, : loadings.shape[1]]
    signs = np.sign((actual * loadings).sum(axis=0))
    assert_allclose(fit.variances, expected["variances"], rtol=1e-6)
    assert_allclose(actual * signs, loadings, rtol=1e-6)
    assert_allclose(fit.scores.iloc[:3, : len(signs)] * signs, expected["first_scores"], rtol=1e-6)


def test_cos2_contributions_and_supplementary_match_factominer(r_values):
    expected, athletes = r_values["athletes"]["times_negated"], lab.datasets.athletes(points=True)
    fit = lab.pca(athletes.iloc[:, :10], scale=True)
    assert fit.variable_cos2["PC1"].to_dict() == pytest.approx(expected["variable_cos2_pc1"])
    percentages = 100 * fit.variable_contributions["PC1"]
    assert percentages.to_dict() == pytest.approx(expected["variable_contribution_percent_pc1"])
    correlation = fit.supplementary(athletes.iloc[::-1, 10]).iloc[0, 0]
    assert abs(correlation) == pytest.approx(expected["abs_correlation_of_pc1_with_points"])


def test_weighted_heights_match_r(r_values):
    expected, (heights, weights) = r_values["heights_pearson_lee_weighted"], lab.datasets.heights()
    fit = lab.pca(heights, scale=True, weights=weights)
    assert weights.sum() == expected["total_weight"]
    means = [expected["means"]["parent"], expected["means"]["child"]]
    assert_allclose(fit.means[["father", "daughter"]], means, rtol=1e-9)
    assert_allclose(
        fit.variances, [1 + expected["correlation"], 1 - expected["correlation"]], rtol=1e-6
    )


@given(TABLE_STRATEGY, st.booleans())
def test_fit_satisfies_the_defining_properties(values, scale):
    original_values, fit = values.copy(), lab.pca(values, scale=scale)
    k = min(len(values) - 1, values.shape[1])
    loadings = fit.loadings.to_numpy()
    analysed_values = values / values.std(axis=0, ddof=1) if scale else values
    assert_allclose(fit.variances, compute_svd_variances(analysed_values)[:k], rtol=1e-8)
    assert_allclose(loadings.T @ loadings, np.eye(k), atol=1e-8)
    assert_allclose(fit.scores.cov(), np.diag(fit.variances), atol=1e-7)
    assert_allclose(fit.reconstruct(k), values, atol=1e-7)
    assert_allclose(fit.transform(values), fit.scores, atol=1e-7)
    assert_allclose(fit.sample_cos2.sum(axis=1), 1)
    expected = np.corrcoef(values.T, fit.scores.T)[: values.shape[1], values.shape[1] :]
    assert_allclose(fit.correlations, expected, atol=1e-7)
    assert (loadings.max(axis=0) > -loadings.min(axis=0) - 1e-7).all()
    assert (values == original_values).all()


@given(TABLE_STRATEGY, st.booleans())
def test_truncation_preserves_the_leading_components(values, scale):
    full_fit, truncated_fit = lab.pca(values, scale), lab.pca(values, scale, n_components=1)
    for name in ["scores", "loadings", "sample_cos2", "sample_contributions", "correlations"]:
        assert_allclose(getattr(truncated_fit, name), getattr(full_fit, name)[["PC1"]], atol=1e-8)
    assert_allclose(truncated_fit.explained, full_fit.explained[:1])


@given(TABLE_STRATEGY, st.booleans())
def test_integer_weights_equal_repeated_rows(values, scale):
    frequencies = np.arange(2, len(values) + 2) % 4 + (np.arange(len(values)) < 2)
    weighted_fit = lab.pca(values, scale, weights=frequencies)
    repeated_fit = lab.pca(values.repeat(frequencies, axis=0), scale)
    assert_allclose(weighted_fit.variances, repeated_fit.variances, rtol=1e-7)
    assert_allclose(
        weighted_fit.scores.to_numpy().repeat(frequencies, 0), repeated_fit.scores, atol=1e-6
    )


@given(TABLE_STRATEGY)
def test_covariance_matrix_gives_the_same_leading_component(values):
    fit, covariance_fit = lab.pca(values), lab.pca_from_covariance(pd.DataFrame(values).cov())
    assert_allclose(covariance_fit.loadings["PC1"], fit.loadings["PC1"], atol=1e-7)
    assert_allclose(covariance_fit.explained, fit.explained, atol=1e-9)


@pytest.mark.parametrize("shape", [(40, 9000), (9000, 40), (40, 40)])
@pytest.mark.parametrize("min_singular_value", [1e-2, 2e-3, 1e-4, 1e-6])
def test_small_variances_are_accurate_to_eight_digits(shape, min_singular_value):
    u, _, vt = np.linalg.svd(np.random.default_rng(0).normal(size=shape), full_matrices=False)
    values = (u * np.geomspace(1, min_singular_value, 40)) @ vt
    assert_allclose(lab.pca(values).variances[:39], compute_svd_variances(values)[:39], rtol=1e-8)


@pytest.mark.parametrize("constant_values", [[5] * 8, [0.3, 0.1 + 0.2] * 4, [0] * 8])
def test_constant_column_is_excluded_and_reported(small_table, constant_values):
    table = small_table.assign(constant=constant_values)
    assert compute_pc1_percent(table, scale=True) == 67.3
    assert "Set aside as constant: 'constant'" in repr(lab.pca(table, scale=True))
    assert (lab.pca(table).correlations.loc["constant"] == 0).all()


def test_column_with_tiny_values_is_not_treated_as_constant(small_table):
    table = small_table.assign(a=small_table.a * 1e-9)
    assert compute_pc1_percent(table, scale=True) == 67.3
    assert len(lab.pca(table).variances) == 4


def test_offsets_and_dtypes_do_not_affect_the_result(small_table):
    variants = [small_table + 1e9, small_table.astype("float32") + 1e4, small_table.astype("uint8")]
    variants += [
        small_table.astype("Int64"),
        small_table.astype(object),
        small_table.to_numpy().tolist(),
    ]
    assert [compute_pc1_percent(table) for table in variants] == [67.0] * 6


def test_zero_variance_components_are_omitted(small_table):
    assert len(lab.pca(small_table.head(3)).variances) == 2
    assert (
        len(lab.pca(small_table.assign(total=small_table.a + small_table.b) / 7 + 1e6).variances)
        == 4
    )


@pytest.mark.parametrize(
    ("cell", "expected_text"), [(np.nan, "NaN"), (np.inf, "inf"), ("n.d.", "n.d.")]
)
def test_missing_value_is_reported_dropped_or_imputed(small_table, cell, expected_text):
    table = small_table.astype({"c": object if isinstance(cell, str) else float})
    table.loc["s3", "c"] = cell
    with pytest.raises(
        lab.DataError, match=f"'s3'.*'c'.*{expected_text}.*missing=\"drop\".*\"mean\""
    ):
        lab.pca(table)
    dropped_fit, imputed_fit = lab.pca(table, missing="drop"), lab.pca(table, missing="mean")
    assert_allclose(dropped_fit.variances, compute_svd_variances(small_table.drop("s3").to_numpy()))
    imputed_table = small_table.astype(float)
    imputed_table.loc["s3", "c"] = small_table.c.drop("s3").mean()
    assert_allclose(imputed_fit.variances, compute_svd_variances(imputed_table.to_numpy()))
    assert "left out for missing values: 's3'" in repr(dropped_fit)
    assert "mean: 1." in repr(imputed_fit)


def test_results_and_signs_are_deterministic(small_table):
    noise = np.random.default_rng(0).normal(size=(30, 600))
    assert lab.pca(noise).scores.equals(lab.pca(noise).scores)
    for table in [
        small_table,
        small_table[["a", "c"]],
    ]:  # two scaled columns tie for the largest loading
        reversed_fit = lab.pca(table[::-1], scale=True)
        assert_allclose(reversed_fit.scores[::-1], lab.pca(table, scale=True).scores, atol=1e-12)


def test_transform_matches_columns_by_name(small_table):
    fit = lab.pca(small_table, scale=True)
    assert_allclose(fit.transform(small_table[list("dcba")].assign(e=np.nan, f="x")), fit.scores)
    assert_allclose(fit.transform(small_table.loc["s2"]), fit.scores.loc[["s2"]])
    with pytest.raises(lab.DataError, match="column 'b'"):
        fit.transform(small_table.drop(columns="b"))


def test_weights_are_matched_by_name_and_not_analysed(small_table):
    frequencies = pd.Series(range(1, 9), index=small_table.index)
    expected = lab.pca(small_table, weights=frequencies.tolist()).scores
    assert_allclose(lab.pca(small_table, weights=frequencies[::-1]).scores, expected)
    assert_allclose(lab.pca(small_table.assign(n=frequencies), weights="n").scores, expected)


@pytest.mark.parametrize(
    ("invalid_call", "message"),
    [
        (lambda table: lab.pca(table.head(1)), "at least two samples"),
        (lambda table: lab.pca(table.head(0)), "at least two samples"),
        (lambda table: lab.pca(pd.DataFrame({"site": ["x", "y"]})), "no columns of numbers"),
        (lambda table: lab.pca(table * 0), "constant"),
        (lambda table: lab.pca(table * 1e200), "too large"),
        (lambda table: lab.pca("table.csv"), "read_table"),
        (lambda table: lab.pca([[1, 2], [3]]), "differ in length"),
        (lambda table: lab.pca(table.rename(index={"s2": "s1"})), "Duplicate sample names: 's1'"),
        (lambda table: lab.pca(table.rename(columns={"b": "a"})), "Duplicate column names: 'a'"),
        (lambda table: lab.pca(table, n_components=0.9), "n_components must be an integer"),
        (lambda table: lab.pca(table, missing="zero"), "missing must be one of"),
        (lambda table: lab.pca(table, weights=[-1] + [1] * 7), "'s1' is '-1'"),
        (lambda table: lab.pca(table, weights=[0.125] * 8), "sum must be above 1"),
        (lambda table: lab.pca(table, weights=table.a.drop("s4")), "sample 's4'"),
        (lambda table: lab.pca(np.broadcast_to(1.0, (10**5, 10**5))), "limit"),
        (lambda table: lab.pca(table).reconstruct(9), "from 0 to 4"),
        (lambda table: lab.pca_from_covariance(table), "square"),
        (lambda table: lab.pca_from_covariance([[1, 0.5], [0.4, 1]]), "symmetric"),
        (lambda table: lab.pca_from_covariance([[1, 2], [2, 1]]), "eigenvalue of -1"),
    ],
)
def test_invalid_input_raises_with_its_cause(small_table, invalid_call, message):
    with pytest.raises(lab.DataError, match=message):
        invalid_call(small_table)


def test_html_repr_escapes_column_names(small_table):
    html = lab.pca(small_table.rename(columns={"a": "<b>x</b>"}).assign(sex="f"))._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;" in html
    assert "metadata: &#x27;sex&#x27;" in html

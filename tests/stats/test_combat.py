"""ComBat against R's sva (see fixtures/combat/make.R), and on invalid input."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pcalab as lab

pytestmark = pytest.mark.filterwarnings("error")
FIXTURE_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "combat"


def load_fixture(name):
    return pd.read_csv(FIXTURE_DIRECTORY / f"{name}.csv", index_col=0)


def assert_matches_sva(corrected_table, name):
    expected = load_fixture(name)
    actual = corrected_table.loc[expected.index, expected.columns]
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-4)


@pytest.fixture
def metadata():
    return load_fixture("covariates")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("plain", {}),
        ("plain", {"covariates": []}),
        ("mean_only", {"mean_only": True}),
        ("reference", {"reference": "B"}),
        ("group", {"covariates": "group"}),
        ("three_covariates", {"covariates": ["group", "diet", "age"]}),
        ("group_reference", {"covariates": "group", "reference": "C"}),
        ("all_options", {"covariates": "group", "reference": "A", "mean_only": True}),
    ],
)
def test_result_matches_sva(batch_table, metadata, name, options):
    table = batch_table.join(metadata if name == "three_covariates" else metadata["group"])
    original_table = table.copy()
    corrected_table = lab.combat(table, "batch", **options)
    assert_matches_sva(corrected_table, name)
    assert table.equals(original_table)
    metadata_columns = table.columns.difference(load_fixture(name).columns)
    assert corrected_table[metadata_columns].equals(table[metadata_columns])


def test_bladder_result_matches_sva():
    values, metadata = lab.datasets.bladder()
    assert_matches_sva(lab.combat(values, metadata["batch"]), "bladder")
    with pytest.warns(UserWarning, match="unbalanced.*'status'"):
        covariate_result = lab.combat(values, metadata["batch"], metadata["status"])
    assert_matches_sva(covariate_result, "bladder_status")


@pytest.mark.parametrize(
    "convert_covariate",
    [
        lambda group: group[::-1],
        lambda group: group[::-1].to_frame(),
        lambda group: group[::-1].reset_index(),
        lambda group: group[::-1].to_dict() | {"s99": "other"},
        lambda group: group.tolist(),
        lambda group: group == "ill",
        lambda group: (group == "ill").astype(int).tolist(),
        lambda group: np.column_stack([np.ones(12), group == "ill"]),
    ],
)
def test_batch_and_covariates_accept_every_container(batch_table, metadata, convert_covariate):
    batch = batch_table.pop("batch").map({"A": 10, "B": 2, "C": 1})[::-1]
    assert_matches_sva(
        lab.combat(batch_table, batch, convert_covariate(metadata["group"])), "group"
    )


def test_numeric_batch_column_and_reference_batch_are_unchanged(batch_table):
    batch_table["batch"] = batch_table["batch"].map({"A": 10, "B": 0, "C": 1})
    for reference in 0, "0":
        corrected_table = lab.combat(batch_table, "batch", reference=reference)
        assert_matches_sva(corrected_table, "reference")
        assert corrected_table.iloc[4:8].equals(batch_table.iloc[4:8])


@pytest.mark.parametrize("constant_values", [[0.3] * 4, [0.3, 0.1 + 0.2] * 2])
def test_constant_variables_are_unchanged_and_reported(batch_table, constant_values):
    batch_table["g1"] = 5.0
    batch_table.loc[batch_table["batch"] == "B", "g2"] = constant_values
    with pytest.warns(UserWarning, match="'g1', 'g2' unchanged"):
        corrected_table = lab.combat(batch_table, "batch")
    assert_matches_sva(corrected_table, "constant")
    assert corrected_table[["g1", "g2"]].equals(batch_table[["g1", "g2"]])


def test_variable_equal_to_a_covariate_does_not_affect_the_others(batch_table, metadata):
    batch_table["ill"] = (metadata["group"] == "ill") * 0.7
    with pytest.warns(UserWarning, match="'ill' unchanged"):
        assert_matches_sva(lab.combat(batch_table, "batch", metadata["group"]), "group")


def test_single_sample_batch_requires_mean_only(batch_table):
    table = batch_table.iloc[:9]
    for options in {}, {"reference": "C"}, {"reference": "C", "mean_only": True}:
        with pytest.raises(lab.DataError, match="'C' has only one sample.*mean_only=True"):
            lab.combat(table, "batch", **options)
    assert_matches_sva(lab.combat(table, "batch", mean_only=True), "one_sample")


def test_unbalanced_design_inflates_the_group_effect_and_warns():
    noise = load_fixture("noise")
    group = pd.Series(list("aaaaababbbbb"), noise.index, name="group")
    with pytest.warns(UserWarning, match="design is unbalanced.*'group'"):
        corrected_table = lab.combat(noise, [1] * 6 + [2] * 6, group)
    assert_matches_sva(corrected_table, "unbalanced")
    raw_r_squared, corrected_r_squared = (
        table.corrwith(group == "a").pow(2).mean() for table in (noise, corrected_table)
    )
    assert corrected_r_squared > 1.4 * raw_r_squared


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [
        (("s3", "g7"), np.nan, "Row 's3', column 'g7'"),
        (("s3", "g7"), np.inf, "Row 's3', column 'g7' holds 'inf'"),
        (("s3", "batch"), None, "batch is missing for sample 's3'"),
        ((slice(None), "batch"), "A", r"only one value \('A'\)"),
        (("s3", "group"), None, "'group' is missing for sample 's3'"),
        (("s3", "age"), np.nan, "Row 's3', column 'age'"),
    ],
)
def test_missing_values_raise(batch_table, metadata, cell, value, message):
    table = batch_table.join(metadata.astype({"age": float}))
    table.loc[cell] = value
    with pytest.raises(lab.DataError, match=message):
        lab.combat(table, "batch", ["group", "age"])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"site": list("xxxxyyyyyyyy")}, "'site' is confounded with batch:"),
        ({"dose": [0.1] * 4 + [0.7] * 4 + [0.3] * 4}, "'dose' is confounded with batch:"),
        ({"site": list("xxxxyzyzyzyz")}, "'site' is confounded with batch:"),
        ({"rat": list("abcdefghijkl")}, "'rat' is confounded with batch:"),
        ({"a": list("xy") * 6, "b": list("uv") * 6}, "'b' is confounded with batch and 'a'"),
        ({"kind": list("abcdaaaaaaaa")}, "'A' has too few samples for these covariates"),
        ({"kind": list("abcdaefgahij")}, "fit every sample exactly"),
        ({"age": [*range(11), "n.d."]}, "Row 's12', column 'age' holds 'n.d.'"),
    ],
)
def test_invalid_covariates_raise(batch_table, columns, message):
    with pytest.raises(lab.DataError, match=message):
        lab.combat(batch_table, "batch", pd.DataFrame(columns, batch_table.index))


def test_invalid_arguments_raise(batch_table, metadata):
    with pytest.raises(lab.DataError, match="reference='D' is not a batch.*'A', 'B', 'C'"):
        lab.combat(batch_table, "batch", reference="D")
    with pytest.raises(lab.DataError, match="at least two that vary"):
        lab.combat(batch_table[["batch", "g1"]], "batch")
    with pytest.raises(lab.DataError, match="covariates='sex' is not among the columns"):
        lab.combat(batch_table, "batch", ["sex"])
    with pytest.raises(lab.DataError, match="has nothing for sample 's1'"):
        lab.combat(batch_table, "batch", metadata.iloc[1:])


def test_identical_variables_are_standardized_without_shrinkage(batch_table):
    duplicate_columns = batch_table[["g1"]].assign(copy=batch_table["g1"])
    corrected_table = lab.combat(duplicate_columns, batch_table["batch"])
    values_by_batch = corrected_table["g1"].groupby(batch_table["batch"])
    np.testing.assert_allclose(values_by_batch.mean(), duplicate_columns["g1"].mean())
    assert np.ptp(values_by_batch.std()) < 1e-12


@given(st.lists(st.integers(2, 6), min_size=2, max_size=4), st.integers(0, 999), st.booleans())
def test_result_is_equivariant_to_units_offsets_and_row_order(batch_sizes, seed, mean_only):
    rng = np.random.default_rng(seed)
    batch = np.repeat(np.arange(len(batch_sizes)), batch_sizes)
    values = rng.normal(size=(len(batch), 30)) + rng.normal(size=(len(batch_sizes), 30))[batch]
    unit_scales, row_order = 10.0 ** rng.integers(-9, 9, 30), rng.permutation(len(batch))
    expected = lab.combat(values, batch, mean_only=mean_only).to_numpy()
    transformed_result = lab.combat(
        (values[row_order] + 1e6) * unit_scales, batch[row_order], mean_only=mean_only
    )
    np.testing.assert_allclose(
        transformed_result / unit_scales - 1e6, expected[row_order], atol=1e-5
    )


def test_simulated_flag_is_preserved(batch_table):
    batch_table.attrs["simulated"] = True
    assert lab.combat(batch_table, "batch").attrs["simulated"]


@pytest.fixture
def counts():
    return pd.read_csv(FIXTURE_DIRECTORY.parent / "deseq2" / "simulated_counts.csv", index_col=0).T


def test_raw_counts_raise(counts):
    with pytest.raises(lab.DataError, match="raw counts.*normalize_counts"):
        lab.combat(counts.assign(run=[1, 2] * 4), "run")


def test_integer_ranks_are_accepted():
    ranks = lab.rank_threshold(np.random.default_rng(0).normal(size=(8, 200)), keep=200)
    difference = lab.combat(ranks, [1, 2] * 4).groupby([1, 2] * 4).mean().diff().iloc[1]
    assert difference.abs().mean() < ranks.groupby([1, 2] * 4).mean().diff().iloc[1].abs().mean()


@pytest.mark.parametrize(
    "fit_pca", [lab.pca, lambda table: lab.show_pca(table, most_variable=500).fit]
)
def test_genes_constant_in_one_batch_do_not_form_a_batch_component(counts, fit_pca):
    batch = pd.Series(list("aabbaabb"), counts.index)
    counts.loc[batch == "a", counts.columns[:100]] = 0
    with pytest.warns(UserWarning, match="unchanged"):
        corrected_table = lab.combat(lab.normalize_counts(counts, "cpm"), batch)
    fit = fit_pca(corrected_table)
    assert lab.r_squared(fit, batch).iloc[0, :2].max() < 0.1
    assert "removed with ComBat" in repr(fit) and "ComBat could not correct" in repr(fit)
    corrected_table.attrs.clear()
    assert lab.r_squared(fit_pca(corrected_table), batch).iloc[0, :2].max() > 0.9

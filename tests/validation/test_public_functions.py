"""Generic input errors, tested on every public function that takes a table.

Function-specific cases are in each function's test module.
"""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import pcalab as lab


def make_batch_labels(table):
    return ["A", "B"] * (len(table) // 2) + ["A"] * (len(table) % 2)


def call_with_batch(function, table):
    return function(table, make_batch_labels(table))


FIT_FUNCTIONS = {
    "show_pca": lambda table, **options: lab.show_pca(table, **options).fit,
    "explore": lambda table, **options: lab.explore(table, **options).fit,
    "parallel_analysis": lambda table, **options: lab.parallel_analysis(table, **options).fit,
}
BATCH_FUNCTIONS = {
    "center_batches": lab.center_batches,
    "combat": lab.combat,
    "dsc": lab.dsc,
    "permanova": lab.permanova,
    "r_squared": lab.r_squared,
    "pca_plus": lab.plots.pca_plus,
    "association_map": lab.plots.association_map,
    "batch_boxes": lab.plots.batch_boxes,
    "batch_violins": lab.plots.batch_violins,
    "sample_boxes": lab.plots.sample_boxes,
    "rle": lab.plots.rle,
    "supervised_clusters": lab.plots.supervised_clusters,
}
ALL_FUNCTIONS = {
    **FIT_FUNCTIONS,
    **{name: partial(call_with_batch, function) for name, function in BATCH_FUNCTIONS.items()},
    "rank_threshold": lambda table: lab.rank_threshold(table, keep=2),
    "normalize_counts": lab.normalize_counts,
    "estimate_size_factors": lab.estimate_size_factors,
    "bootstrap_pca": lab.bootstrap_pca,
    "dendrogram": lab.plots.dendrogram,
    "correlation_density": lambda table: lab.plots.correlation_density(table, table),
}


def parametrize_functions(functions):
    return pytest.mark.parametrize("function", functions.values(), ids=functions)


@parametrize_functions(ALL_FUNCTIONS)
@pytest.mark.parametrize(
    ("cell", "expected_text"), [("n.d.", "n.d."), (np.inf, "inf"), (np.nan, "NaN")]
)
def test_invalid_cell_is_reported_with_the_missing_policies(
    function, small_table, cell, expected_text
):
    table = small_table.astype({"c": object if isinstance(cell, str) else float})
    table.loc["s3", "c"] = cell
    with pytest.raises(lab.DataError, match=f"Row 's3', column 'c' .*{expected_text}.*missing="):
        function(table)


@parametrize_functions(ALL_FUNCTIONS)
def test_duplicate_names_and_nonnumeric_tables_raise(function, small_table):
    with pytest.raises(lab.DataError, match="Duplicate sample names: 's1'"):
        function(small_table.rename(index={"s2": "s1"}))
    with pytest.raises(lab.DataError, match="Duplicate column names: 'a'"):
        function(small_table.rename(columns={"b": "a"}))
    with pytest.raises(lab.DataError, match="no columns of numbers"):
        function(small_table.map("x{}".format))


@parametrize_functions(BATCH_FUNCTIONS)
def test_sample_absent_from_the_batch_labels_is_reported(function, small_table):
    batch = pd.Series(make_batch_labels(small_table), small_table.index)
    with pytest.raises(lab.DataError, match="'s4'"):
        function(small_table, batch.drop("s4")[::-1])


@parametrize_functions(FIT_FUNCTIONS)
def test_constant_columns_units_offsets_and_dtypes_do_not_affect_the_fit(function, small_table):
    def compute_pc1_proportion(table, scale):
        return round(function(table, scale=scale).explained["PC1"], 3)

    modified_table = small_table.assign(k=[0.3, 0.1 + 0.2] * 4, a=small_table["a"] * 1e-9)
    assert compute_pc1_proportion(modified_table, True) == 0.673
    for table in (
        small_table + 1e9,
        small_table.astype("float32") + 1e4,
        small_table.astype("uint8"),
    ):
        assert compute_pc1_proportion(table, False) == 0.670


@parametrize_functions(FIT_FUNCTIONS)
def test_row_order_does_not_affect_signs(function, small_table):
    pd.testing.assert_frame_equal(
        function(small_table[::-1]).scores[::-1], function(small_table).scores
    )


@parametrize_functions(FIT_FUNCTIONS)
def test_three_samples_give_two_components_and_one_raises(function, small_table):
    assert list(function(small_table[:3]).scores) == ["PC1", "PC2"]
    with pytest.raises(lab.DataError, match="two samples"):
        function(small_table[:1])


@parametrize_functions(FIT_FUNCTIONS)
def test_half_minimum_is_accepted(function, small_table):
    table = small_table.astype(float)
    table.loc["s3", "c"] = np.nan
    expected = lab.pca(table.fillna(table.where(table > 0).min() / 2)).scores["PC1"]
    fit = function(table, missing="half_minimum")
    pd.testing.assert_series_equal(fit.scores["PC1"], expected)
    assert (fit.missing, fit.filled) == ("half_minimum", 1)


GROUP_LABELS = list("abba") * 3
ARGUMENT_CALLS = {
    "pca": lambda table, argument: lab.pca(table, weights=argument).scores,
    "dsc": lambda table, argument: lab.dsc(table, argument, 99).shuffled,
    "r_squared": lab.r_squared,
    "center_batches": lambda table, argument: lab.center_batches(table, argument).filter(like="g"),
    "combat": lambda table, argument: lab.combat(table, argument).filter(like="g"),
    "combat covariates": lambda table, argument: lab.combat(table, GROUP_LABELS, argument)["g1"],
    "permanova": lambda table, argument: lab.permanova(table, argument).f_statistic,
    "permanova covariates": lambda table, argument: (
        lab.permanova(table, GROUP_LABELS, covariates=argument).r_squared
    ),
    "permanova strata": lambda table, argument: (
        lab.permanova(table, GROUP_LABELS, strata=argument).r_squared
    ),
    "pca_plus": lambda table, argument: lab.plots.pca_plus(table, argument).dataLim.get_points(),
}
ARGUMENT_CONVERTERS = {
    "name": lambda column: column.name,
    "Series": lambda column: column,
    "reordered categorical": lambda column: column[::-1].astype("category"),
    "renamed Series": lambda column: column.rename("other"),
    "DataFrame": lambda column: column.to_frame(),
    "dict": lambda column: column.to_dict(),
    "array": lambda column: column.to_numpy(),
    "list": lambda column: column.tolist(),
}


@parametrize_functions(ARGUMENT_CALLS)
@pytest.mark.parametrize("convert_column", ARGUMENT_CONVERTERS.values(), ids=ARGUMENT_CONVERTERS)
def test_column_passed_as_an_argument_is_not_analysed(function, convert_column):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 6))).add_prefix("g")
    table = noise.assign(run=np.repeat([10, 20, 30], 4))
    argument = convert_column(table["run"])
    expected = function(noise, table["run"] if isinstance(argument, str) else argument)
    np.testing.assert_allclose(function(table, argument), expected)


def test_center_batches_preserves_a_numeric_batch_passed_as_a_series(small_table):
    table = small_table.assign(run=[1, 2] * 4)
    assert lab.center_batches(table, table["run"])["run"].equals(table["run"])

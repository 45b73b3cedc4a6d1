"""Size factors and count transforms, against DESeq2 (see fixtures/deseq2/make.R)."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import gmean

import pcalab as lab
from pcalab.stats.normalization import is_count_table

pytestmark = pytest.mark.filterwarnings("error")
FIXTURE_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "deseq2"
METHODS = ["vst", "cpm", "clr"]


def load_fixture(name):
    return pd.read_csv(FIXTURE_DIRECTORY / f"{name}.csv", index_col=0)


@pytest.fixture
def counts():
    return load_fixture("simulated_counts").T


@pytest.fixture
def sparse_counts(counts):
    return counts.mask(np.arange(counts.shape[1]) % 8 == np.arange(8)[:, None], 0)


def test_size_factors_equal_deseq2(counts, sparse_counts):
    expected = load_fixture("samples")
    assert_allclose(lab.estimate_size_factors(counts), expected["size_factor"], rtol=1e-10)
    actual = lab.estimate_size_factors(sparse_counts)
    assert_allclose(actual, expected["sparse_size_factor"], rtol=1e-10)
    assert actual.index.equals(counts.index)


def test_vst_values_and_scores_match_deseq2(counts):
    transformed_counts, expected = lab.normalize_counts(counts), load_fixture("vst").T
    errors = (transformed_counts[expected.columns] - expected).abs()
    # The fitted dispersion trend differs from DESeq2's, so low counts need the wider tolerance.
    assert errors.max(axis=None) < 0.5 and errors[expected > 9].max(axis=None) < 0.05
    top_genes = transformed_counts.var().nlargest(500).index
    scores = lab.pca(transformed_counts[top_genes], n_components=2).scores
    assert (scores.corrwith(load_fixture("samples")[["PC1", "PC2"]]).abs() > 0.999).all()


def test_vst_variance_is_independent_of_the_mean():
    means = np.geomspace(10, 10_000, 3000)
    size_parameter = 1 / (0.05 + 3 / means)
    counts = np.random.default_rng(0).negative_binomial(
        size_parameter, size_parameter / (size_parameter + means), (30, 3000)
    )
    standard_deviations = lab.normalize_counts(counts).std().to_numpy().reshape(6, -1).mean(axis=1)
    assert_allclose(standard_deviations, np.sqrt(0.05) / np.log(2), rtol=0.08)


def test_cpm_matches_its_definition(counts):
    expected = np.log2(counts.div(counts.sum(axis=1), axis="index") * 1e6 + 1)
    assert_allclose(lab.normalize_counts(counts, "cpm"), expected)


def test_clr_matches_its_definition_and_notes_its_pseudocount(counts):
    result = lab.normalize_counts(counts, "clr")
    assert_allclose(result, np.log((counts + 0.5) / gmean(counts + 0.5, axis=1)[:, None]))
    assert "pseudocount of 0.5" in repr(lab.pca(result))


@given(st.integers(0, 10**6), st.sampled_from(["cpm", "clr"]))
def test_cpm_and_clr_are_invariant_to_sample_depth(seed, method):
    rng = np.random.default_rng(seed)
    values = rng.lognormal(3, 2, (5, 12))
    rescaled_result = lab.normalize_counts(values * rng.lognormal(size=(5, 1)), method)
    assert_allclose(rescaled_result, lab.normalize_counts(values, method), atol=1e-9)


@given(st.integers(0, 10**6), st.integers(2, 6), st.integers(1, 30), st.floats(-2, 4))
def test_vst_is_finite_and_monotonic_within_each_sample(seed, n, p, log_mean):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(rng.lognormal(log_mean, 1, p), (n, p))
    counts[np.arange(n), rng.integers(p, size=n)] += 1
    result = lab.normalize_counts(counts).to_numpy()
    assert np.isfinite(result).all()
    assert (np.diff(np.take_along_axis(result, counts.argsort(axis=1), axis=1)) >= 0).all()


def test_vst_accepts_counts_with_a_zero_in_every_gene(sparse_counts):
    result = lab.normalize_counts(sparse_counts)
    assert np.isfinite(result).all(axis=None)
    assert "size factors use the positive counts" in repr(lab.pca(result))


def test_size_factors_from_few_genes_add_a_note(sparse_counts):
    result = lab.normalize_counts(sparse_counts.assign(g1=50, g2=70))
    assert "only 2 variable(s) with no zero" in result.attrs["notes"][0]


@pytest.mark.parametrize("method", METHODS)
def test_metadata_columns_are_preserved_and_the_input_is_not_mutated(counts, method):
    table = counts.astype(float).assign(run=list("abababab"))
    original_table = table.copy()
    result = lab.normalize_counts(table, method)
    assert result["run"].equals(table["run"]) and table.equals(original_table)
    assert_allclose(result[counts.columns], lab.normalize_counts(counts, method))


@pytest.mark.parametrize("function", [lab.estimate_size_factors, lab.normalize_counts])
@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [
        (("s2", "g3"), -1, "Row 's2', column 'g3' holds -1"),
        (("s2", slice(None)), 0, "Sample 's2' has no counts"),
    ],
)
def test_invalid_counts_raise(counts, function, cell, value, message):
    counts.loc[cell] = value
    with pytest.raises(lab.DataError, match=message):
        function(counts)


def test_unknown_method_and_single_sample_vst_raise(counts):
    with pytest.raises(lab.DataError, match="method must be one of 'vst', 'cpm', 'clr'"):
        lab.normalize_counts(counts, "tpm")
    with pytest.raises(lab.DataError, match="at least two samples"):
        lab.normalize_counts(counts[:1])


def test_is_count_table_accepts_counts(counts, sparse_counts):
    values = counts.to_numpy(float)
    estimated_counts = values + 0.37 * (np.arange(values.shape[1]) % 4 == 0)
    incomplete_counts = np.where(values == 7, np.nan, values)
    tables = [
        values,
        np.where(np.eye(len(values), 20), 0, values[:, :20]),
        values + 1,
        sparse_counts.to_numpy(),
        estimated_counts,
        incomplete_counts,
    ]
    assert [is_count_table(table) for table in tables] == [True] * len(tables)


def test_is_count_table_rejects_non_count_tables(counts):
    rng = np.random.default_rng(0)
    tables = {
        "ranks": lab.rank_threshold(rng.normal(size=(8, 2000)), keep=100),
        "genotypes": rng.integers(3, size=(8, 500)),
        "percentages": rng.integers(101, size=(8, 50)),
        "lengths": lab.split_columns(lab.datasets.turtles())[0],
        "intensities": rng.lognormal(18, 2, (8, 500)).round() * (rng.random((8, 500)) > 0.2),
        "log counts": np.log2(counts + 1),
        "differences": counts - 5,
        "mixed units": rng.normal([900, 700, 200, 40, 30, 20, 20, 9, 8, 8], 1, (30, 10)).round(),
        "zeros": np.zeros((3, 20)),
    }
    assert not [name for name, table in tables.items() if is_count_table(np.asarray(table, float))]

"""The template's automatic choices: transform, orientation, and group and batch columns."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_iris, load_wine

import pcalab as lab
from pcalab import template
from pcalab.template.errors import SettingError
from pcalab.template.inputs import is_transposed


def simulate_taxon_counts():
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.lognormal(3, 1.5, 300), (20, 300))
    return pd.DataFrame(counts * (rng.random((20, 300)) < rng.beta(0.5, 3, 300)))


def simulate_gene_counts():
    return lab.datasets.simulate_counts(genes=2000)[0]


def divide_by_totals(table):
    return table.div(table.sum(axis="columns"), axis="index")


def simulate_species_counts():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        rng.poisson(rng.lognormal(2, 2, 30), (40, 30)) * rng.integers(0, 2, (40, 30))
    )


def simulate_incomplete_percentages():
    totals = np.random.default_rng(0).uniform(85, 100, (40, 1))
    return totals * divide_by_totals(simulate_species_counts())


TABLE_CASES = {
    "gene counts": (simulate_gene_counts, "vst"),
    "taxon counts": (simulate_taxon_counts, "clr"),
    "taxon proportions": (lambda: divide_by_totals(simulate_taxon_counts()), "clr"),
    "percentages, with unassigned reads": (simulate_incomplete_percentages, "clr"),
    "counts of 30 species": (simulate_species_counts, "clr"),
    "counts per million": (lambda: 1e6 * divide_by_totals(simulate_gene_counts()), "log2"),
    "log counts per million": (lambda: lab.normalize_counts(simulate_gene_counts(), "cpm"), None),
    "log-ratios": (lambda: lab.normalize_counts(simulate_gene_counts(), "clr"), None),
    "log intensities": (lambda: lab.datasets.bladder()[0].iloc[:, :2000], None),
    "methylation": (lambda: lab.datasets.simulate_methylation(40, 4, 500)[0], None),
    "genotypes": (lambda: lab.datasets.simulate_snps()[0], None),
    "turtles": (lab.datasets.turtles, None),
    "athletes": (lab.datasets.athletes, None),
    "pasta": (lab.datasets.pasta, None),
}


@pytest.mark.parametrize("name", TABLE_CASES)
def test_expected_transform_is_inferred_and_orientation_is_accepted(name):
    load_table, expected = TABLE_CASES[name]
    values, _ = lab.split_columns(load_table())
    preprocessing = template.choose_preprocessing(values)
    assert preprocessing.options["transform"] == expected
    assert repr(preprocessing).startswith(f"Transform: {expected or 'none'}, because")
    assert not is_transposed(values.to_numpy(float))


@pytest.mark.parametrize("sample_count", range(3, 13))
@pytest.mark.parametrize("variable_sd", [0, 2])
def test_small_log_normal_tables_are_log_transformed(sample_count, variable_sd):
    rng = np.random.default_rng(sample_count)
    table = pd.DataFrame(rng.lognormal(rng.normal(3, variable_sd, 15), 0.7, (sample_count, 15)))
    assert template.choose_preprocessing(table).options["transform"] == "log2"


@pytest.mark.parametrize(
    ("settings", "transform"),
    [({"counts": "cpm"}, "cpm"), ({"counts": False}, "log2"), ({"log": False}, None)],
)
def test_settings_override_the_inferred_transform(settings, transform):
    preprocessing = template.choose_preprocessing(simulate_gene_counts(), scale=True, **settings)
    assert (preprocessing.options["transform"], preprocessing.options["scale"]) == (transform, True)


def test_contradictory_settings_are_rejected():
    with pytest.raises(SettingError, match="LOG = False.*negative.*row 's2'"):
        template.choose_preprocessing(simulate_gene_counts() - 1, log=True)
    with pytest.raises(SettingError, match="COUNTS = False"):
        template.choose_preprocessing(simulate_gene_counts(), counts=True, log=False)


def test_missing_value_raises_in_a_table_with_zeros():
    table = pd.DataFrame({"a": [0, 2.5, 30, 700], "b": [1.5, np.nan, 90, 4000]})
    with pytest.raises(SettingError, match="column 'b'.*MISSING"):
        template.choose_preprocessing(table)


@pytest.mark.parametrize("name", ["gene counts", "taxon counts", "log intensities", "athletes"])
def test_transposed_table_is_detected(name):
    assert is_transposed(TABLE_CASES[name][0]().to_numpy(float).T)


@pytest.mark.parametrize("load_dataset", [load_iris, load_wine, load_breast_cancer])
def test_tall_table_is_not_classified_as_transposed(load_dataset):
    assert not is_transposed(load_dataset().data)


def test_orientation_check_can_be_disabled():
    table = simulate_gene_counts().T
    values, _ = template.split_data(table, check_orientation=False)
    assert values.shape == table.shape


def test_exclude_removes_samples_and_variables_and_adds_a_note(small_table):
    values, _ = template.split_data(small_table, exclude=[small_table.index[0], "[cd]"])
    assert values.equals(small_table.iloc[1:, :2])
    assert (
        f"Samples named '{small_table.index[0]}' were excluded (1)." in lab.show_pca(values).caption
    )


def test_auto_color_skips_identifiers_and_the_batch():
    metadata = pd.DataFrame({"tube": list("abcd"), "seq_run": [1, 2, 1, 2], "site": list("xxyy")})
    assert template.choose_columns(metadata) == ("site", "seq_run")
    assert template.choose_columns(metadata.assign(condition=list("pqqp")))[0] == "condition"
    assert template.choose_columns(metadata[["tube"]]) == (None, None)


def test_read_option_hint_is_rewritten_as_data_options():
    expected = r'DATA_OPTIONS = dict\(decimal=","\)'
    with pytest.raises(SettingError, match=expected), template.report_errors("DATA_OPTIONS"):
        raise lab.DataError('Pass decimal=",".')

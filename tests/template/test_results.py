"""The template's test of repeated measurements, and its matching of shortened sample names."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.stats import f_oneway

import pcalab as lab
from pcalab import template


def compare_repeated_measurements(column, unit_count, unit_sd, batch=None):
    """Return the test's result, the one varying variable, and each sample's unit."""
    rng = np.random.default_rng(0)
    units = np.repeat(np.arange(unit_count), 4)
    values = rng.normal(0, unit_sd, unit_count)[units] + rng.normal(size=len(units))
    table = pd.DataFrame({"x": values, "y": rng.normal(0, 1e-5, len(units))})
    metadata = pd.DataFrame({"diet": np.where(units % 2, "lean", "rich"), column: units + 100})
    view = lab.show_pca(table, metadata, color="diet")
    plt.close(view.figure)
    return template.compare_groups(view, "diet", batch), table["x"], units


@pytest.mark.parametrize(
    ("column", "unit_count", "unit_sd", "batch"),
    [("Subject_ID", 8, 0, None), ("cage", 8, 3, "cage"), ("tank", 20, 3, None)],
)
def test_repeated_measurements_are_averaged(capsys, column, unit_count, unit_sd, batch):
    result, values, units = compare_repeated_measurements(column, unit_count, unit_sd, batch)
    means = values.groupby(units).mean()
    assert result.f_statistic == pytest.approx(f_oneway(means[::2], means[1::2]).statistic, 1e-4)
    assert f"their {unit_count} means" in capsys.readouterr().out


@pytest.mark.parametrize(("column", "unit_count", "unit_sd"), [("subtype", 4, 3), ("tank", 20, 0)])
def test_nesting_alone_does_not_average_the_samples(column, unit_count, unit_sd):
    result, values, units = compare_repeated_measurements(column, unit_count, unit_sd)
    expected = f_oneway(values[units % 2 == 0], values[units % 2 == 1]).statistic
    assert result.f_statistic == pytest.approx(expected, 1e-4)


@pytest.mark.parametrize("pattern", ["aligned_reads_{}", "{}.sorted.bam", "out/{}_R1", "LFQ {}"])
def test_shared_affixes_are_dropped_to_match_the_metadata(tmp_path, pattern):
    names = ["S_101", "S_102", "S_201"]
    path = tmp_path / "metadata.csv"
    pd.Series(["a", "b", "c"], pd.Index(names, name="sample"), name="diet")[::-1].to_csv(path)
    table = pd.DataFrame({"x": [1.5, 2, 4], "y": [3, 2.5, 1]}, list(map(pattern.format, names)))
    _, metadata = template.split_data(table, metadata_path=path)
    assert metadata["diet"].to_dict() == dict(zip(names, "abc", strict=True))


@pytest.mark.parametrize(("score_count", "is_reported"), [(2, True), (20, False)])
def test_label_hint_is_omitted_for_a_table_of_scores(capsys, score_count, is_reported):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(np.hstack([rng.integers(0, 4, (30, score_count)), rng.random((30, 5))]))
    template.split_data(table.add_prefix("v"), check_orientation=False)
    assert ("possibly for LABELS" in capsys.readouterr().out) == is_reported

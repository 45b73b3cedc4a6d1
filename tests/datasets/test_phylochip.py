"""The IBD data reproduce R's results, and the simulation has the same qualitative effects."""

import numpy as np
import pandas as pd
import pytest

import pcalab as lab
from pcalab.datasets.download import is_ibd_cached


@pytest.fixture(scope="module")
def ibd_dataset():
    if not is_ibd_cached():
        pytest.skip("needs the IBD file: set PCALAB_DATA to its directory")
    return lab.datasets.ibd()


@pytest.fixture(scope="module", params=["real", "simulated"])
def dataset(request):
    if request.param == "real":
        return request.getfixturevalue("ibd_dataset")
    return lab.datasets.simulate_ibd()


def fit_rank_pca(values, keep=3000):
    return lab.pca(lab.rank_threshold(values, keep), scale=True)


@pytest.mark.parametrize("keep", [3000, 5635])
@pytest.mark.parametrize("stage", ["days_1_2", "all_days", "after_combat"])
def test_pca_agrees_with_r(ibd_dataset, r_values, keep, stage):
    (values, metadata), tolerance = ibd_dataset, 1e-6
    if stage == "days_1_2":
        values = values[metadata["day"] != 3]
    if stage == "after_combat":
        values, tolerance = lab.combat(values, metadata["day"]), 1e-3
    fit, expected = fit_rank_pca(values, keep), r_values["ibd"][f"keep_{keep}"][stage]
    np.testing.assert_allclose(fit.variances[:5], expected["first_variances"], rtol=tolerance)
    assert fit.total_variance == pytest.approx(expected["total_variance"], rel=tolerance)
    r_squared = lab.r_squared(fit, metadata).loc["day", ["PC1", "PC2"]]
    np.testing.assert_allclose(r_squared, expected["r2_of_day_on_pc1_pc2"], rtol=tolerance)


def test_combat_agrees_with_sva(ibd_dataset, r_values):
    (values, metadata), expected = ibd_dataset, r_values["ibd"]
    corrected_values = lab.combat(values, metadata["day"])
    assert values.sum().sum() == pytest.approx(expected["sum_of_input"], rel=1e-12)
    expected_values = expected["combat_first_3_taxa_by_first_3_samples"]
    np.testing.assert_allclose(corrected_values.iloc[:3, :3].T, expected_values, rtol=0, atol=1e-4)
    squared_change = ((corrected_values - values) ** 2).sum().sum()
    assert squared_change == pytest.approx(expected["combat_sum_of_squared_changes"], rel=1e-4)


def test_only_the_simulation_is_marked_simulated(ibd_dataset):
    assert not ibd_dataset[0].attrs and not ibd_dataset[1].attrs
    assert all(table.attrs["simulated"] for table in lab.datasets.simulate_ibd())


def test_ibd_never_falls_back_to_the_simulation(tmp_path, monkeypatch):
    monkeypatch.setenv("PCALAB_DATA", str(tmp_path))
    with pytest.raises(lab.DataError, match="not available"):
        lab.datasets.ibd()


def test_treatment_is_balanced_within_each_day(dataset):
    values, metadata = dataset
    assert values.shape == (28, 8634) and values.index.equals(metadata.index)
    design = pd.crosstab(metadata["day"], metadata["treatment"])
    assert design.to_numpy().tolist() == [[4, 4], [8, 8], [2, 2]]


def test_day_3_centroid_is_closer_to_day_1(dataset):
    values, metadata = dataset
    centroids = fit_rank_pca(values).scores[["PC1", "PC2"]].groupby(metadata["day"]).mean()
    day_1_distance, day_2_distance, _ = np.linalg.norm(centroids - centroids.loc[3], axis=1)
    assert day_2_distance > 4 * day_1_distance


def test_day_effect_moves_from_pc1_to_pc2_as_keep_increases(dataset):
    values, metadata = dataset
    for keep, component in [(3000, "PC1"), (5635, "PC2")]:
        r_squared = lab.r_squared(fit_rank_pca(values, keep), metadata).loc["day"]
        assert r_squared[component] > 0.5


def test_combat_removes_the_day_effect_and_preserves_the_treatment_effect(dataset):
    values, metadata = dataset
    raw_r_squared = lab.r_squared(fit_rank_pca(values), metadata)
    corrected_r_squared = lab.r_squared(fit_rank_pca(lab.combat(values, metadata["day"])), metadata)
    assert corrected_r_squared.loc["day", :"PC4"].max() < raw_r_squared.loc["day"].max() / 4
    raw_effect = raw_r_squared.loc["treatment"]
    corrected_effect = corrected_r_squared.loc["treatment"]
    assert raw_effect.idxmax() == corrected_effect.idxmax() == "PC3"
    assert corrected_effect["PC3"] == pytest.approx(raw_effect["PC3"], abs=0.1)

"""The shipped data sets reproduce R's results on the published originals."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import pcalab as lab
from pcalab.locations import get_shipped_directory


def test_turtle_means_and_variances_agree_with_r(r_values):
    turtles = lab.datasets.turtles()
    assert turtles.index.name == "turtle" and turtles.index.tolist() == list(range(1, 49))
    assert turtles.pop("sex").tolist() == ["f"] * 24 + ["m"] * 24
    assert turtles.mean().to_dict() == pytest.approx(r_values["turtles"]["means"])
    assert turtles.var().to_dict() == pytest.approx(r_values["turtles"]["variances"])


def test_mistyped_turtle_10_has_the_largest_residual_from_pc1():
    fit = lab.pca(lab.datasets.mistyped_turtles(), scale=True)
    largest_distances = (fit.scores[["PC2", "PC3"]] ** 2).sum(axis=1).nlargest(2)
    assert largest_distances.index[0] == 10
    assert largest_distances.round(2).tolist() == [1.0, 0.29]


def test_athletes_points_correlate_with_pc1(r_values):
    athletes = lab.datasets.athletes(points=True)
    assert athletes.index.name == "finish" and athletes["points"].is_monotonic_decreasing
    pc1_scores = lab.pca(lab.datasets.athletes(), scale=True).scores["PC1"]
    expected = r_values["athletes"]["times_negated"]["abs_correlation_of_pc1_with_points"]
    assert abs(pc1_scores.corr(athletes["points"])) == pytest.approx(expected)


def test_bladder_matches_the_published_design():
    values, metadata = lab.datasets.bladder()
    assert values.index.equals(metadata.index)
    assert (metadata.dtypes == "category").all()
    assert metadata["batch"].value_counts(sort=False).tolist() == [11, 18, 4, 5, 19]
    assert set(metadata.loc[metadata["batch"] == 4, "status"]) == {"Biopsy"}
    assert values.loc["GSM71019", "1007_s_at"] == pytest.approx(10.115170, abs=5e-4)
    assert (get_shipped_directory("data") / "bladder.npz").stat().st_size <= 3_000_000


def test_geuvadis_size_factors_agree_with_deseq2():
    counts, metadata = lab.datasets.geuvadis()
    assert counts.index.equals(metadata.index) and (counts.dtypes == np.int64).all()
    log_counts = np.log(counts.loc[:, counts.all()])
    size_factors = np.exp((log_counts - log_counts.mean()).median(axis="columns"))
    expected = [0.885625352, 0.949204009, 1.32815572, 1.1438537, 1.21984894, 0.948759653]
    np.testing.assert_allclose(size_factors.iloc[[0, 1, 2, -3, -2, -1]], expected, rtol=1e-8)
    assert (get_shipped_directory("data") / "geuvadis.npz").stat().st_size <= 2_000_000


def test_geuvadis_raw_pc1_correlates_with_library_size():
    counts, _ = lab.datasets.geuvadis()
    pc1_scores = lab.pca(counts, n_components=1).scores["PC1"]
    assert pc1_scores.corr(counts.sum(axis="columns")) ** 2 == pytest.approx(0.94, abs=0.005)


def test_geuvadis_sex_matches_y_chromosome_expression():
    counts, metadata = lab.datasets.geuvadis()
    rps4y1_by_sex = counts["ENSG00000129824"].groupby(metadata["sex"])
    assert rps4y1_by_sex.min()["male"] > rps4y1_by_sex.max()["female"]


def test_crab_pc1_is_dominant_and_pc2_and_pc3_separate_sex_and_species():
    crabs = lab.datasets.crabs()
    assert crabs.value_counts(["species", "sex"]).tolist() == [50] * 4
    fit = lab.pca(np.log(crabs.select_dtypes("number")))
    r_squared = lab.r_squared(fit, crabs[["species", "sex"]])
    assert fit.explained["PC1"] == pytest.approx(0.969, abs=5e-4)
    assert r_squared.loc["sex", "PC2"] == pytest.approx(0.77, abs=0.005)
    assert r_squared.loc["species", "PC3"] == pytest.approx(0.75, abs=0.005)


def test_doubs_pca_and_pcoa_agree_with_r():
    abundances, metadata = lab.datasets.doubs()
    assert abundances.index.equals(metadata.index) and abundances.columns.is_unique
    assert abundances.index[~abundances.any(axis="columns")].tolist() == [8]
    abundances = abundances.drop(index=8)
    explained = lab.pca(abundances).explained[:3]
    np.testing.assert_allclose(explained, [0.655903009, 0.113476577, 0.0576155603], rtol=1e-7)

    squared_distances = squareform(pdist(abundances, "braycurtis")) ** 2
    centering_matrix = np.eye(29) - 1 / 29
    eigenvalues, eigenvectors = np.linalg.eigh(
        -0.5 * centering_matrix @ squared_distances @ centering_matrix
    )
    np.testing.assert_allclose(eigenvalues[-3:], [0.710473996, 1.09847225, 3.69533069], rtol=1e-7)
    first_axis = pd.Series(eigenvectors[:, -1], abundances.index)
    correlation = first_axis.corr(metadata["distance_km"], method="spearman")
    assert abs(correlation) == pytest.approx(0.84, abs=0.005)


def test_pasta_names_are_decoded_as_utf_8():
    assert "Cjalzòns" in lab.datasets.pasta().index


def test_each_call_returns_an_independent_copy():
    modified_table = lab.datasets.turtles()
    modified_table.loc[1, "length"] = 0
    assert lab.datasets.turtles().loc[1, "length"] == 98

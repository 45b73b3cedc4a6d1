"""The threshold and correction widgets, compared with SciPy's ranks and scikit-learn's PCA."""

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.decomposition import PCA

import pcalab as lab
from pcalab.scenes.lessons import correction, threshold
from pcalab.scenes.model import Points


def compute_r_squared(values, batch):
    centered_values = values - values.mean(axis=0)
    between_sum_of_squares = sum(
        (batch == name).sum() * centered_values[batch == name].mean(axis=0) ** 2
        for name in set(batch)
    )
    return between_sum_of_squares / (centered_values**2).sum(axis=0)


def standardize_columns(values):
    values = values[:, values.std(axis=0) > 0]
    return (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)


def get_sample_coordinates(scene):
    return np.vstack([mark.xy for mark in scene.marks if isinstance(mark, Points) and mark.label])


@pytest.mark.parametrize("keep", [5, 12, 20])
def test_threshold_matches_pca_of_truncated_ranks(batch_table, keep):
    spec = threshold.create_spec(batch_table, "batch", keep=12, stops=[5, 20, 500])
    assert spec.sliders["keep"].values == [5, 12, 20]
    ranks = rankdata(batch_table.drop(columns="batch"), axis=1)
    table = standardize_columns(np.maximum(ranks - (20 - keep), 1))
    scores = PCA(2, svd_solver="full").fit_transform(table)
    r_squared = compute_r_squared(scores, batch_table["batch"].values)
    scene = spec.build_scene(keep)
    np.testing.assert_allclose(np.abs(get_sample_coordinates(scene)), np.abs(scores), atol=1e-9)
    expected = [str(keep), str(table.shape[1]), *(f"{value:.2f}" for value in r_squared)]
    assert list(scene.readouts.values()) == expected
    assert not scene.simulated


def test_threshold_rejects_values_above_variable_count(batch_table):
    with pytest.raises(lab.DataError, match="pass stops="):
        threshold.create_spec(batch_table, "batch")
    with pytest.raises(lab.DataError, match="keep.*20"):
        threshold.create_spec(batch_table, "batch", stops=[5])


@pytest.mark.parametrize("percentage", [0, 50, 70, 100])
def test_correction_aligns_tables_by_name(batch_table, percentage):
    batch = batch_table.pop("batch")
    corrected_table = lab.combat(batch_table, batch)
    spec = correction.create_spec(batch_table, corrected_table.iloc[::-1, ::-1], batch[::-1])
    interpolated_table = batch_table + percentage / 100 * (corrected_table - batch_table)
    table = standardize_columns(interpolated_table.to_numpy())
    expected = compute_r_squared(table, batch.to_numpy()).mean()
    assert spec.build_scene(percentage).readouts["All variance due to batch"] == f"{expected:.1%}"


def test_correction_preserves_signs_and_simulated_flag():
    values, metadata = lab.datasets.simulate_ibd()
    values, day = values.iloc[:, :300], metadata["day"]
    spec = correction.create_spec(values, lab.center_batches(values, day), day)
    scenes = [spec.build_scene(percentage) for percentage in correction.PERCENTAGES]
    scores = np.array([get_sample_coordinates(scene) for scene in scenes])
    assert ((scores[1:] * scores[:-1]).sum(axis=1) > 0).all()
    assert scenes[0].simulated

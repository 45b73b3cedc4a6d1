"""The horseshoe and t-SNE widgets, and their results stated in chapter 14."""

import runpy

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from pcalab.locations import get_shipped_directory
from pcalab.scenes.lessons import horseshoe, tsne
from pcalab.scenes.model import Points


@pytest.fixture(scope="module")
def tsne_spec():
    return tsne.create_spec()


def stack_points(panel):
    return np.vstack([mark.xy for mark in panel.marks if isinstance(mark, Points)])


def parse_ratios(readout):
    return [float(ratio_text.split()[-1]) for ratio_text in readout.split(", ")]


@pytest.mark.parametrize(
    ("length", "expected"),  # from R's prcomp
    [
        (3, ["82%", "17%", "0 of 34"]),
        (4, ["73%", "23%", "4 of 34"]),
        (12, ["32%", "26%", "14 of 34"]),
    ],
)
def test_horseshoe_readouts_match_r(length, expected):
    assert list(horseshoe.create_spec().build_scene(length).readouts.values()) == expected


def test_horseshoe_has_stable_signs_and_is_within_limits():
    spec = horseshoe.create_spec()
    for length in spec.sliders["length"].values:
        scene = spec.build_scene(length)
        scores = stack_points(scene.panels[1])
        assert scores[0, 0] < 0 < scores[-1, 0]
        assert scores[0, 1] > scores[17, 1]
        assert np.abs(scores).max() < horseshoe.AXIS_LIMIT
        assert scene.simulated


def test_stored_values_and_settings_match_the_script():
    directory = get_shipped_directory("data")
    script_globals = runpy.run_path(str(directory / "make_tsne.py"))
    with np.load(directory / "simulated_tsne.npz") as archive:
        np.testing.assert_allclose(
            archive["values"], script_globals["simulate_clusters"](), atol=1e-5
        )
        assert tuple(archive["perplexities"]) == script_globals["PERPLEXITIES"]
        assert tuple(archive["seeds"]) == script_globals["SEEDS"]


@pytest.mark.parametrize("seed", range(1, 6))
def test_pca_preserves_ratios_and_tsne_does_not(tsne_spec, seed):
    scene = tsne_spec.build_scene(30, seed)
    width_ratios, distance_ratios = map(parse_ratios, scene.readouts.values())
    assert width_ratios == pytest.approx([3, 3, 1], abs=0.11)
    assert distance_ratios[:2] == [4, 4]
    assert distance_ratios[2] < 1.5
    assert scene.simulated
    # The RMS distance between pairs is proportional to the RMS radius.
    embedding = stack_points(tsne_spec.build_scene(100, seed).panels[1])
    cluster_a_xy, cluster_b_xy, _ = np.split(embedding, 3)
    expected = np.linalg.norm(pdist(cluster_b_xy)) / np.linalg.norm(pdist(cluster_a_xy))
    actual = parse_ratios(tsne_spec.build_scene(100, seed).readouts[tsne.WIDTH_LABEL])[2]
    assert actual == pytest.approx(expected, abs=0.05)
    assert 1.5 < actual < 3


def test_every_embedding_keeps_nearest_neighbors_in_their_cluster(tsne_spec):
    clusters = np.arange(180) // 60
    for perplexity in tsne_spec.sliders["perplexity"].values:
        for seed in tsne_spec.sliders["seed"].values:
            xy = stack_points(tsne_spec.build_scene(perplexity, seed).panels[1])
            nearest_indices = cdist(xy, xy).argsort(axis=1)[:, 1]
            assert (clusters[nearest_indices] == clusters).mean() > 0.98

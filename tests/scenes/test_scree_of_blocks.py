"""The sample eigenvalues, true eigenvalues and null thresholds of scree_of_blocks."""

import numpy as np
import pytest

import pcalab as lab
from pcalab.scenes.lessons.scree_of_blocks import SAMPLE_SIZES, build_scene

RETAINED_LABEL, CUMULATIVE_LABEL = "Parallel analysis keeps", "Components to reach 90%"


@pytest.mark.parametrize("sample_size", SAMPLE_SIZES)
def test_bars_and_markers_are_eigenvalues(sample_size):
    scene = build_scene(0.8, sample_size, seed=3)
    bars, _, markers = scene.marks
    expected = np.linalg.eigvalsh(lab.datasets.simulate_blocks(n=sample_size, seed=3).corr())[::-1]
    np.testing.assert_allclose(bars.vertices[:, 2, 1], expected)
    np.testing.assert_allclose(markers.xy[:, 1], [6.7298, 1.6702, *[0.2] * 8], atol=1e-4)
    component_count = int(scene.readouts[CUMULATIVE_LABEL])
    assert expected[: component_count - 1].sum() < 9 <= expected[:component_count].sum()
    assert scene.simulated


def test_cached_thresholds_match_parallel_analysis_within_5_percent():
    table = lab.datasets.simulate_blocks(seed=1)
    expected = lab.parallel_analysis(table, scale=True, permutations=999).thresholds
    np.testing.assert_allclose(build_scene(0.8, 100).marks[1].xy[:, 1], expected, rtol=0.05)


def test_cumulative_rule_retains_more_at_lower_correlation():
    scenes = [build_scene(correlation, 100) for correlation in (0.95, 0.8, 0.5, 0)]
    assert [int(scene.readouts[CUMULATIVE_LABEL]) for scene in scenes] == [2, 5, 8, 9]


@pytest.mark.parametrize(
    ("correlation", "sample_size", "seed", "expected_count", "expected_message"),
    [
        (0.8, 100, 1, "2", "finds what was planted"),
        (0.8, 15, 1, "1", "lost in the noise"),
        (0, 100, 1, "0", "pure noise"),
        (0, 1000, 2, "1", "false alarm"),
    ],
)
def test_message_compares_retained_and_true_counts(
    correlation, sample_size, seed, expected_count, expected_message
):
    scene = build_scene(correlation, sample_size, seed)
    assert scene.readouts[RETAINED_LABEL] == expected_count
    assert expected_message in scene.message

"""The bootstrap_axes and outlier_influence scenes, against closed-form results."""

from itertools import product

import numpy as np
import pytest

from pcalab.scenes.lessons import bootstrap_axes, outlier_influence
from pcalab.scenes.serialization import serialize_frames

AXIS_LABEL, PLANE_LABEL = "95% of PC1 axes within", "95% of planes within"
ROTATION_LABEL = "PC1 has turned by"


def parse_readout(scene, label):
    return float(scene.readouts[label].rstrip("°"))


@pytest.mark.parametrize("sample_size", [40, 80, 160, 320, 640])
def test_axis_angle_matches_asymptotic_standard_error(sample_size):
    scene = bootstrap_axes.build_scene(sample_size, "well separated")
    expected = np.degrees(1.96 * np.sqrt(9 * 3 / sample_size) / (9 - 3))
    assert parse_readout(scene, AXIS_LABEL) == pytest.approx(expected, abs=1)
    assert scene.simulated


@pytest.mark.parametrize("sample_size", [40, 160, 640])
def test_near_tie_has_unstable_axes_and_stable_plane(sample_size):
    scene = bootstrap_axes.build_scene(sample_size, "nearly tied")
    # The normal has equal variance along x and y, so its angle has a Rayleigh distribution.
    expected = np.degrees(np.sqrt(-2 * np.log(0.05) * 6 * 0.3 / sample_size) / (6 - 0.3))
    assert parse_readout(scene, PLANE_LABEL) == pytest.approx(expected, abs=1)
    assert parse_readout(scene, AXIS_LABEL) > 75


def test_first_segments_match_pc1_and_plane_of_first_resample():
    top_points, axes, side_points, planes = bootstrap_axes.build_scene(20, "well separated").marks
    points = np.column_stack([top_points.xy, side_points.xy[:, 1]])
    resample = points[np.random.default_rng(0).integers(20, size=20)]
    normal, _, axis = np.linalg.eigh(np.cov(resample.T)).eigenvectors.T
    assert axes.end[0, 1] / axes.end[0, 0] == pytest.approx(axis[1] / axis[0])
    assert planes.end[0] @ normal[::2] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("sample_size", "expected"), [(10, 6), (30, 10), (100, 18)])
def test_rotation_passes_45_degrees_at_closed_form_distance(sample_size, expected):
    expected_distance = np.sqrt(3 * (sample_size**2 - 1) / sample_size / np.cos(np.radians(20)))
    assert expected - 0.5 < expected_distance < expected
    near_scene = outlier_influence.build_scene(expected - 0.5, "across the cloud", sample_size)
    far_scene = outlier_influence.build_scene(expected, "across the cloud", sample_size)
    assert parse_readout(near_scene, ROTATION_LABEL) < 45 < parse_readout(far_scene, ROTATION_LABEL)


def test_plotted_distances_match_eigendecomposition():
    scene = outlier_influence.build_scene(8, "across the cloud", 30)
    cloud_panel, distance_panel = scene.panels
    points = np.vstack([mark.xy for mark in cloud_panel.marks[-2:]])
    distances = np.vstack([mark.xy for mark in distance_panel.marks[-2:]])
    variances, eigenvectors = np.linalg.eigh(np.cov(points.T))
    residuals, scores = np.abs((points - points.mean(axis=0)) @ eigenvectors).T
    np.testing.assert_allclose(distances.T, [scores / variances[1] ** 0.5, residuals])
    assert "beyond a cutoff" in scene.message


def test_moving_along_pc1_changes_only_the_score_distance():
    scene = outlier_influence.build_scene(20, "along the cloud", 30)
    assert parse_readout(scene, ROTATION_LABEL) == parse_readout(scene, "Orthogonal distance") == 0
    assert parse_readout(scene, "Score distance") > 4


@pytest.mark.parametrize("lesson", [bootstrap_axes, outlier_influence])
def test_all_points_are_within_limits_and_frames_total_under_2_megabytes(lesson):
    spec, byte_count = lesson.create_spec(), 0
    ((slider_name, slider),) = spec.sliders.items()
    for values in product(*(control.values for control in spec.controls.values())):
        controls = dict(zip(spec.controls, values, strict=True))
        byte_count += len(str(serialize_frames(spec, **controls)))
        for value in slider.values:
            for panel in spec.build_scene(**controls, **{slider_name: value}).panels:
                xy = np.vstack([mark.xy for mark in panel.marks if hasattr(mark, "xy")])
                lower_bounds, upper_bounds = np.transpose([panel.x_limits, panel.y_limits])
                assert ((lower_bounds < xy) & (xy < upper_bounds)).all()
    assert byte_count < 2e6

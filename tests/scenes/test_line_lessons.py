"""The scenes of chapters 1 to 3, compared with NumPy and the published answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pcalab as lab
from pcalab.scenes.lessons import covariance, noise_fan, projection, residuals, standardize

THROW_DISTANCES = lab.datasets.athletes()[["weight", "disc"]]
STANDARDIZED_DISTANCES = (THROW_DISTANCES - THROW_DISTANCES.mean()) / THROW_DISTANCES.std()


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (STANDARDIZED_DISTANCES, 45),
        (THROW_DISTANCES, 73.2),
        (lab.datasets.turtles()[["length", "height"]], 21.8),
    ],
)
def test_only_major_axis_angle_shows_maximum_message(table, expected):
    spec = projection.create_spec(table)
    assert spec.cloud.major_axis_angle == pytest.approx(expected, abs=0.05)
    maximum_angles = [
        angle
        for angle in range(181)
        if spec.build_scene(angle).message == projection.MAXIMUM_MESSAGE
    ]
    assert maximum_angles == [round(expected)]


@given(st.floats(-360, 360))
def test_projection_is_orthogonal_and_preserves_total_variance(angle):
    widget = lab.widgets.projection(THROW_DISTANCES)
    widget.angle = angle
    direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    scene = widget.scene
    residual_vectors = scene.marks[0].start - scene.marks[0].end
    assert_allclose(residual_vectors @ direction, 0, atol=1e-9)
    assert widget.variance == pytest.approx((THROW_DISTANCES @ direction).var())
    residual_variance = (residual_vectors**2).sum() / 32
    displayed_variance = float(scene.readouts["Variance across it"])
    assert displayed_variance == pytest.approx(residual_variance, abs=0.006)
    assert widget.variance + residual_variance == pytest.approx(THROW_DISTANCES.var().sum())


def test_initial_angle_is_not_the_maximum():
    assert lab.widgets.projection([[0, 0], [1, 0], [5, 0]]).angle == 90


def test_isotropic_cloud_has_no_maximum():
    scene = projection.create_spec([[1, 0], [0, 1], [-1, 0], [0, -1]]).build_scene(0)
    assert scene.message == projection.ISOTROPIC_MESSAGE


@pytest.mark.parametrize(
    ("table", "message"),
    [(lab.datasets.turtles(), "'length', 'width', 'height'"), ([[0.1, 2]] * 3, "different values")],
)
def test_projection_rejects_invalid_table(table, message):
    with pytest.raises(lab.DataError, match=message):
        projection.create_spec(table)


@pytest.mark.parametrize(
    ("kind", "expected_angle"), [("Vertical", 39), ("Horizontal", 51), ("Perpendicular", 45)]
)
def test_sum_of_squares_matches_drawn_residuals(kind, expected_angle):
    spec = residuals.create_spec(STANDARDIZED_DISTANCES)
    scenes = {angle: spec.build_scene(angle, kind) for angle in range(5, 86)}
    residual_sums = {
        angle: ((scene.marks[0].start - scene.marks[0].end) ** 2).sum()
        for angle, scene in scenes.items()
    }
    readouts = [float(scene.readouts[kind]) for scene in scenes.values()]
    assert_allclose(readouts, list(residual_sums.values()), atol=0.006)
    assert min(residual_sums, key=residual_sums.get) == expected_angle
    assert kind.lower() in scenes[expected_angle].message


def test_noise_attenuates_regression_slopes():
    scene = noise_fan.create_spec().build_scene(1.0)
    assert list(scene.readouts.values()) == ["0.50", "0.50", "2.00", "1.00"]
    assert np.polyfit(*scene.marks[0].xy.T, 1)[0] == pytest.approx(0.5)


def test_dragged_point_changes_covariance():
    scene = covariance.create_spec().build_scene(0.6, [(0, 2.5, -2.5)])
    xy = next(mark for mark in scene.marks if getattr(mark, "draggable", False)).xy
    assert xy[0].tolist() == [2.5, -2.5]
    readouts = {name: float(value) for name, value in scene.readouts.items()}
    expected = np.cov(xy.T)[0, 1]
    assert readouts["Covariance"] == pytest.approx(expected, abs=0.006)
    net_area = readouts["Orange area"] - readouts["Blue area"]
    assert net_area == pytest.approx(11 * expected, abs=0.011)


def test_standardize_progress_0_1_2_gives_raw_centered_and_scaled_values():
    spec = standardize.create_spec(THROW_DISTANCES)
    centered_distances = THROW_DISTANCES - THROW_DISTANCES.mean()
    expected_tables = [THROW_DISTANCES, centered_distances, STANDARDIZED_DISTANCES]
    for progress, expected in enumerate(expected_tables):
        assert_allclose(spec.build_scene(progress).marks[2].xy, expected, atol=1e-12)

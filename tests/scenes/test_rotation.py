"""The rotation widget displays the covariance matrix of the points that it draws."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pcalab as lab
from pcalab.scenes.lessons import rotation
from pcalab.scenes.lessons.rotation import create_scene_function
from pcalab.scenes.model import Points, Text

ENTRY_LABELS = ["Variance of x", "Covariance", "Covariance", "Variance of y"]


def get_matrix(scene):
    entries = [float(scene.readouts[name].replace("−", "-")) for name in ENTRY_LABELS]
    return np.reshape(entries, (2, 2))


def get_coordinates(scene):
    marks = scene.panels[0].marks
    return np.vstack([mark.xy for mark in marks if isinstance(mark, Points) and not mark.hollow])


@pytest.fixture(scope="module")
def build_heights_scene():
    return rotation.create_spec(*lab.datasets.heights()).build_scene


@given(st.floats(0, 90), st.integers(0, 99))
def test_points_and_matrix_match_clockwise_rotation(angle, seed):
    table = np.random.default_rng(seed).normal(size=(12, 2)) @ [[2, 1], [0, 1]] + 5
    scene = create_scene_function(lab.pca(table))(angle)
    rotated_points = (table - table.mean(axis=0)) @ [1, 1j] * np.exp(-1j * np.radians(angle))
    np.testing.assert_allclose(get_coordinates(scene) @ [1, 1j], rotated_points, atol=1e-9)
    np.testing.assert_allclose(
        get_matrix(scene), np.cov(rotated_points.real, rotated_points.imag), atol=0.0051
    )
    (labels,) = (mark for mark in scene.panels[1].marks if isinstance(mark, Text))
    assert list(labels.text) == [scene.readouts[name] for name in ENTRY_LABELS]


def test_heights_matrices_match_r(build_heights_scene):
    initial_scene = build_heights_scene(0, scale=False)
    diagonal_scene = build_heights_scene(41.375, scale=False)
    assert get_matrix(initial_scene).tolist() == [[7.73, 3.70], [3.70, 6.79]]
    assert get_matrix(diagonal_scene).tolist() == [[10.99, 0], [0, 3.53]]
    assert len(get_coordinates(initial_scene)) == 206


@pytest.mark.parametrize(("scale", "expected"), [(False, 41.5), (True, 45)])
def test_exactly_one_angle_shows_diagonal_message(build_heights_scene, scale, expected):
    messages = {
        angle: build_heights_scene(angle, scale).message for angle in np.arange(0, 90.5, 0.5)
    }
    angles = [angle for angle, text in messages.items() if text == rotation.DIAGONAL_MESSAGE]
    assert angles == [expected]


def test_integer_weights_equal_repeated_rows(small_table):
    table, weights = small_table.iloc[:, :2], [1, 3, 2, 1, 0, 4, 1, 2]
    repeated_rows = np.repeat(table.to_numpy(), weights, axis=0)
    weighted_scene = create_scene_function(lab.pca(table, weights=weights))(20)
    assert weighted_scene.readouts == create_scene_function(lab.pca(repeated_rows))(20).readouts


def test_isotropic_cloud_shows_message_and_collinear_cloud_has_rank_1_matrix():
    isotropic_scene = rotation.create_spec([[1, 0], [-1, 0], [0, 1], [0, -1]]).build_scene(0, False)
    assert isotropic_scene.message == rotation.ISOTROPIC_MESSAGE
    collinear_scene = rotation.create_spec([[0, 0], [1, 1], [2, 2]]).build_scene(45, False)
    assert get_matrix(collinear_scene).tolist() == [[2, 0], [0, 0]]


@pytest.mark.parametrize("columns", [{"b": [1, 1, 1]}, {"b": [3, 1, 2], "c": [1, 5, 2]}, {}])
def test_two_non_constant_columns_are_required(columns):
    with pytest.raises(lab.DataError, match="two non-constant"):
        rotation.create_spec(pd.DataFrame({"a": [1, 2, 4], **columns}))

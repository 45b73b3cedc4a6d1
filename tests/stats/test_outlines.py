"""Hulls and ellipses against R, SciPy and simulation."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path
from scipy import stats

from pcalab import DataError
from pcalab.stats.outlines import (
    compute_centroid,
    compute_convex_hull,
    compute_ellipse,
)

POINTS = np.array([[1, 2, 4, 7, 8, 3, 5], [2, 1, 5, 6, 9, 4, 3]], dtype=float).T
compute_data_ellipse = partial(compute_ellipse, level=0.95, is_confidence_region=False)
compute_confidence_ellipse = partial(compute_ellipse, level=0.95, is_confidence_region=True)
parametrize_ellipses = pytest.mark.parametrize(
    "ellipse_function", [compute_data_ellipse, compute_confidence_ellipse]
)


def compute_squared_mahalanobis(positions, points):
    offsets = positions - points.mean(axis=0)
    return np.sum(offsets @ np.linalg.inv(np.cov(points.T)) * offsets, axis=1)


def test_data_ellipse_matches_car_and_ggplot2():
    # From car::dataEllipse(levels = 0.69), then ggplot2's stat_ellipse(type = "norm").
    r_vertices = np.array([[8.1057713552, 8.8398215372], [8.62502754569, 8.2948624063]])
    actual = compute_squared_mahalanobis(compute_data_ellipse(POINTS, level=0.69), POINTS)
    for expected in compute_squared_mahalanobis(r_vertices, POINTS):
        np.testing.assert_allclose(actual, expected, rtol=1e-8)


@given(st.floats(0.05, 0.999), st.integers(3, 7))
def test_confidence_ellipse_is_the_hotelling_critical_contour(level, n):
    t_squared = n * compute_squared_mahalanobis(
        compute_confidence_ellipse(POINTS[:n], level=level), POINTS[:n]
    )
    np.testing.assert_allclose(stats.f.cdf(t_squared * (n - 2) / (2 * n - 2), 2, n - 2), level)


@pytest.mark.parametrize("n", [4, 24])
def test_confidence_ellipse_has_nominal_coverage(n):
    samples = np.random.default_rng(n).normal(size=(2000, n, 2)) @ [[2, 1], [0, 0.5]]
    is_covered = [
        Path(compute_confidence_ellipse(sample, level=0.9)).contains_point((0, 0))
        for sample in samples
    ]
    assert np.mean(is_covered) == pytest.approx(0.9, abs=0.02)


def test_data_ellipse_has_nominal_coverage():
    rng = np.random.default_rng(0)
    training_points, test_points = rng.normal(size=(2, 20_000, 2)) @ [[2, 1], [0, 0.5]]
    vertices = compute_data_ellipse(training_points, level=0.69)
    is_covered = Path(vertices).contains_points(test_points)
    assert is_covered.mean() == pytest.approx(0.69, rel=0.02)


@pytest.mark.parametrize(
    "outline_function",
    [compute_centroid, compute_convex_hull, compute_data_ellipse, compute_confidence_ellipse],
)
def test_weights_equal_repeated_rows(outline_function):
    weights = np.array([2, 1, 3, 1, 0, 4, 1])
    repeated_outline = outline_function(np.repeat(POINTS, weights, axis=0))
    np.testing.assert_allclose(
        np.sort(outline_function(POINTS, weights=weights), 0), np.sort(repeated_outline, 0)
    )


def test_hull_matches_r_chull():
    assert sorted(compute_convex_hull(POINTS).tolist()) == sorted(POINTS[[6, 1, 0, 4, 3]].tolist())


@given(st.integers(0, 1000), st.integers(3, 200))
def test_hull_is_anticlockwise_and_contains_every_point(seed, n):
    points = np.random.default_rng(seed).normal(size=(n, 2))
    vertices = compute_convex_hull(points)
    for start, (dx, dy) in zip(vertices, np.roll(vertices, -1, axis=0) - vertices, strict=True):
        assert ((points - start) @ [-dy, dx]).min() > -1e-12


def test_degenerate_hull_is_a_point_or_a_segment():
    assert compute_convex_hull(np.ones((5, 2))).tolist() == [[1, 1]]
    assert compute_convex_hull(np.outer([2, 0, 3, 1], [1, 2])).tolist() == [[0, 0], [3, 6]]


@parametrize_ellipses
def test_ellipse_is_degenerate_for_collinear_points_and_empty_for_two(ellipse_function):
    x, y = ellipse_function(np.outer([0.1, 0.2, 0.7, 1.3], [1, 3])).T
    np.testing.assert_allclose(y, 3 * x, atol=1e-6)
    assert np.ptp(x) > 1
    assert ellipse_function(POINTS[:2]).shape == (0, 2)


@parametrize_ellipses
@pytest.mark.parametrize("level", [95, 0.0, 1.0, np.nan, "0.95"])
def test_level_outside_the_unit_interval_is_rejected(ellipse_function, level):
    with pytest.raises(DataError, match="between 0 and 1"):
        ellipse_function(POINTS, level=level)

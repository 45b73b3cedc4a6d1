"""The centroid, convex hull and ellipses of a group of 2-D points.

`points` has shape (n, 2). `weights` are frequencies, as in `pca`.
"""

import numpy as np

from pcalab.errors import DataError

MIN_ELLIPSE_SAMPLE_COUNT = 3
ELLIPSE_VERTEX_COUNT = 120


def compute_centroid(points: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Return the weighted mean of the points."""
    return np.average(points, axis=0, weights=weights)


def compute_convex_hull(points: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Return the hull's vertices anticlockwise, or the distinct endpoints of collinear points."""
    from scipy.spatial import ConvexHull, QhullError  # Deferred: SciPy is slow to import.

    points = points if weights is None else points[weights > 0]
    try:
        return points[ConvexHull(points).vertices]
    except QhullError:  # the hull has zero area
        positions = points[:, np.ptp(points, axis=0).argmax()]
        return np.unique(points[[positions.argmin(), positions.argmax()]], axis=0)


def compute_ellipse(
    points: np.ndarray,
    weights: np.ndarray | None = None,
    *,
    level: float,
    is_confidence_region: bool,
) -> np.ndarray:
    """Return the vertices of a normal-theory ellipse, or none for fewer than three points.

    Args:
        level: the coverage, between 0 and 1.
        is_confidence_region: if true, Hotelling's T² region for the mean. Otherwise the data
            ellipse of R's car and ggplot2, with radius √(2·F(level; 2, n - 1)) standard deviations.

    >>> square = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    >>> print(compute_ellipse(square, level=0.95, is_confidence_region=False).max().round(2))
    5.05
    """
    if not isinstance(level, float | np.floating) or not 0 < level < 1:
        raise DataError(f"level must be a fraction between 0 and 1, such as 0.95, not {level!r}.")
    weights = np.ones(len(points)) if weights is None else weights
    n = weights.sum()
    if n < MIN_ELLIPSE_SAMPLE_COUNT:
        return np.empty((0, 2))
    # The F quantile with 2 numerator degrees of freedom has a closed form.
    degrees_of_freedom = n - 2 if is_confidence_region else n - 1
    f_quantile = degrees_of_freedom / 2 * np.expm1(-2 / degrees_of_freedom * np.log1p(-level))
    squared_radius = 2 * f_quantile * ((n - 1) / (n - 2) / n if is_confidence_region else 1)
    centroid = compute_centroid(points, weights)
    offsets = points - centroid
    eigenvalues, eigenvectors = np.linalg.eigh((offsets.T * weights) @ offsets / (n - 1))
    angles = np.linspace(0, 2 * np.pi, ELLIPSE_VERTEX_COUNT, endpoint=False)
    unit_circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return centroid + (unit_circle * np.sqrt(squared_radius * eigenvalues.clip(0))) @ eigenvectors.T

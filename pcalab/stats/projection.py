"""Projections of two-dimensional points on lines. Angles are in degrees."""

import math
from dataclasses import dataclass

import numpy as np

from pcalab.errors import DataError, format_names
from pcalab.stats.angles import compute_unit_vector
from pcalab.validation.measurements import Measurements, Table, validate_measurements


def validate_two_columns(table: Table) -> Measurements:
    """Validate `table`, and raise DataError unless it has two numeric columns and some variance."""
    measurements = validate_measurements(table)
    if len(measurements.variables) != 2:
        raise DataError(
            f"Expected two numeric columns, but found {len(measurements.variables)}: "
            f"{format_names(measurements.variables)}. "
            "Select two, as in table[['length', 'height']]."
        )
    if (measurements.values == measurements.values[:1]).all():
        raise DataError("Expected at least two samples with different values.")
    return measurements


@dataclass(frozen=True)
class PointCloud:
    """Two-dimensional points, with their mean and covariance matrix.

    >>> cloud = PointCloud.from_points(np.array([[0, 0], [1, 1], [2, 2]]))
    >>> cloud.major_axis_angle, round(cloud.compute_variance(45), 6), cloud.total_variance
    (45.0, 2.0, 2.0)
    """

    centered_points: np.ndarray
    mean: np.ndarray
    covariance: np.ndarray

    @classmethod
    def from_points(cls, points: np.ndarray) -> PointCloud:
        """Summarise an array with two columns."""
        shifted_points = points - points[0]  # makes a constant column exactly zero
        centered_points = shifted_points - shifted_points.mean(axis=0)
        covariance = centered_points.T @ centered_points / (len(points) - 1)
        return cls(centered_points, points.mean(axis=0), covariance)

    @property
    def total_variance(self) -> float:
        """The sum of the two variances."""
        return float(np.trace(self.covariance))

    @property
    def radius(self) -> float:
        """The largest distance from a point to the mean."""
        return float(np.linalg.norm(self.centered_points, axis=1).max())

    @property
    def is_isotropic(self) -> bool:
        """Whether the variance is equal in all directions."""
        return self.compute_variance(self.major_axis_angle) < self.total_variance / 2 * (1 + 1e-9)

    @property
    def standard_deviations(self) -> np.ndarray:
        """The standard deviation of each column."""
        return np.sqrt(np.diag(self.covariance))

    @property
    def correlation(self) -> float:
        """The correlation of the two columns; 0 if one is constant."""
        return float(self.covariance[0, 1] / (self.standard_deviations.prod() or 1))

    @property
    def major_axis_angle(self) -> float:
        """The direction of maximum variance, in [0, 180)."""
        (x_variance, covariance), (_, y_variance) = self.covariance
        return math.degrees(math.atan2(2 * covariance, x_variance - y_variance)) / 2 % 180

    @property
    def fitted_angles(self) -> tuple[float, float, float]:
        """The angles of the regression of y on x, of x on y, and of the major axis."""
        (x_variance, covariance), (_, y_variance) = self.covariance
        return (
            math.degrees(math.atan2(covariance, x_variance)) % 180,
            math.degrees(math.atan2(y_variance, covariance)) % 180,
            self.major_axis_angle,
        )

    def compute_variance(self, angle: float) -> float:
        """Return the variance of the projections on the line at `angle`."""
        direction = compute_unit_vector(angle)
        return max(0.0, float(direction @ self.covariance @ direction))

    def compute_residual_sums(self, angle: float) -> tuple[float, float, float]:
        """Return the vertical, horizontal and perpendicular residual sums of squares."""
        perpendicular_rss = self.compute_variance(angle + 90) * (len(self.centered_points) - 1)
        cosine, sine = compute_unit_vector(angle).round(12).tolist()
        vertical_rss = perpendicular_rss / cosine**2 if cosine else math.inf
        horizontal_rss = perpendicular_rss / sine**2 if sine else math.inf
        return vertical_rss, horizontal_rss, perpendicular_rss

"""Statistics for box plots, violin plots and density curves."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

DENSITY_GRID_SIZE = 256  # points on a density curve


class Boxes(NamedTuple):
    """Tukey's box statistics for each row. `low` and `high` are the ends of the whiskers."""

    low: np.ndarray
    first_quartile: np.ndarray
    median: np.ndarray
    third_quartile: np.ndarray
    high: np.ndarray


def boxes(rows: np.ndarray) -> Boxes:
    """Compute box plot statistics.

    Args:
        rows: a 2-D array of finite values, one distribution in each row.

    Returns:
        Each row's quartiles, and its most extreme values within 1.5 IQR of them.

    >>> [float(statistic[0]) for statistic in boxes(np.array([[1.0, 2, 3, 4, 100]]))]
    [1.0, 2.0, 3.0, 4.0, 4.0]
    """
    rows = np.sort(rows, axis=1)  # vectorised sorting makes np.quantile's partitioning faster
    q1, median, q3 = np.quantile(rows, [0.25, 0.5, 0.75], axis=1)
    whisker_length = 1.5 * (q3 - q1)
    low = rows.min(axis=1, where=rows >= (q1 - whisker_length)[:, None], initial=rows.max())
    high = rows.max(axis=1, where=rows <= (q3 + whisker_length)[:, None], initial=rows.min())
    return Boxes(np.minimum(low, q1), q1, median, q3, np.maximum(high, q3))


def relative_to_medians(values: np.ndarray) -> np.ndarray:
    """Compute relative log expression (Gandolfo & Speed 2018, PLoS ONE 13: e0191629).

    Args:
        values: log-scale values, samples × variables.

    Returns:
        `values` minus each column's median.

    >>> relative_to_medians(np.array([[1.0, 10], [2, 30], [6, 20]])).tolist()
    [[-1.0, -10.0], [0.0, 10.0], [4.0, 0.0]]
    """
    return values - np.median(values, axis=0)


def density(values: np.ndarray, min_bandwidth: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """Compute a binned Gaussian kernel density estimate, with Silverman's bandwidth.

    Args:
        values: a 1-D array of finite values.
        min_bandwidth: a lower bound on the kernel's standard deviation.

    Returns:
        A grid over the range of `values`, and the density at each grid point, which integrates
        to 1. Constant values give a single point with density 0.

    >>> grid, densities = density(np.linspace(0, 2, 10_000))
    >>> round(float(densities[100]), 2)
    0.5
    """
    minimum, maximum = float(values.min()), float(values.max())
    if maximum - minimum <= 1e-12 * max(abs(minimum), abs(maximum)):
        return np.array([minimum]), np.zeros(1)
    densities, edges = np.histogram(values, DENSITY_GRID_SIZE, (minimum, maximum), density=True)
    bin_width = (maximum - minimum) / DENSITY_GRID_SIZE
    iqr = bin_width * np.ptp(np.searchsorted(densities.cumsum() * bin_width, [0.25, 0.75]))
    bandwidth = max(0.9 * min(values.std(), iqr / 1.34) * values.size**-0.2, min_bandwidth)
    # Reflection keeps the mass inside bounded ranges, such as correlations near 1.
    smoothed_densities = gaussian_filter1d(
        densities, max(bandwidth / bin_width, 1.5), mode="reflect"
    )
    return edges[:-1] + bin_width / 2, smoothed_densities

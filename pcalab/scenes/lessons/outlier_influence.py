"""The effect of one sample's distance from the others on PC1 and on the outlier diagnostics."""

import numpy as np
import pandas as pd

from pcalab import datasets
from pcalab.plots.palette import FIRST_LINE, POSITIVE, RESIDUALS
from pcalab.scenes.model import Mark, Panel, Points, Scene
from pcalab.scenes.primitives import create_line, create_square_panel
from pcalab.scenes.spec import Dropdown, Slider, WidgetSpec
from pcalab.stats.angles import compute_angle_difference, compute_unit_vector
from pcalab.stats.outliers import find_outliers
from pcalab.stats.pca import pca

VARIANCES = (4, 1)
SAMPLE_SIZES = (10, 30, 100)
# At exactly 90°, PC1 would rotate discontinuously.
DIRECTION_DEGREES = {"across the cloud": 80, "along the cloud": 0}
MAX_DISTANCE = 20
PANEL_RADIUS = 14
DISTANCE_LIMITS = {"score_distance": (-0.3, 9), "orthogonal_distance": (-0.5, 14)}


def create_spec() -> WidgetSpec:
    """Move one sample away from a simulated cloud, and refit PC1 at each distance.

    >>> import pcalab as lab
    >>> lab.widgets.outlier_influence().scene.readouts["PC1 has turned by"]
    '0°'
    """
    distance_slider = Slider.from_range("Distance moved", 0, MAX_DISTANCE, 0.5, default=0)
    controls = {
        "direction": Dropdown("Direction", list(DIRECTION_DEGREES)),
        "sample_size": Dropdown("Other samples", SAMPLE_SIZES, 30),
    }
    return WidgetSpec(build_scene, {"distance": distance_slider}, controls)


def build_scene(distance: float, direction: str, sample_size: int) -> Scene:
    """Build the scene for one sample at `distance` from the mean of `sample_size` others."""
    unit_vector = compute_unit_vector(DIRECTION_DEGREES[direction])
    cloud = datasets.simulate_cloud(np.diag(VARIANCES), sample_size).to_numpy()
    xy = np.vstack([cloud, distance * unit_vector])
    fit = pca(xy)
    outliers = find_outliers(fit, n_components=1)
    pc1_axis, mean = fit.loadings["PC1"].to_numpy(), fit.means.to_numpy()
    angle = compute_angle_difference(np.degrees(np.arctan2(pc1_axis[1], pc1_axis[0])), 0)
    half_length = 2 * MAX_DISTANCE
    x_axis_end = np.array([half_length, 0])
    offset = half_length * pc1_axis
    marks: list[Mark] = [
        create_line(-x_axis_end, x_axis_end, RESIDUALS, dashed=True, label="PC1 without it"),
        create_line(mean - offset, mean + offset, FIRST_LINE, width=2, label="PC1"),
        Points(cloud, size=5, opacity=0.8),
        Points(xy[-1:], POSITIVE, "D", 10, label="Moved sample"),
    ]
    cloud_panel = create_square_panel(
        marks, PANEL_RADIUS, "x", "y", center=0.4 * MAX_DISTANCE * unit_vector
    )
    cloud_panel.drag_handles = xy[-1:]
    moved_sample = outliers.iloc[-1]
    status = "beyond a cutoff" if moved_sample["is_outlier"] else "within both cutoffs"
    return Scene(
        [[cloud_panel], [_create_distance_panel(outliers)]],
        f"PC1 of {sample_size} samples and one more, moved {distance:g} units {direction}.",
        {
            "PC1 has turned by": f"{angle:.0f}°",
            "Score distance": f"{moved_sample['score_distance']:.1f}",
            "Orthogonal distance": f"{moved_sample['orthogonal_distance']:.1f}",
        },
        f"The moved sample is {status}.",
        simulated=True,
    )


def _create_distance_panel(outliers: pd.DataFrame) -> Panel:
    """Plot the result of `find_outliers` with its cutoffs, and highlight the last row."""
    xy = outliers[list(DISTANCE_LIMITS)].to_numpy()
    x_limits, y_limits = DISTANCE_LIMITS.values()
    x_cutoff, y_cutoff = outliers.attrs["score_cutoff"], outliers.attrs["orthogonal_cutoff"]
    marks: list[Mark] = [
        create_line((x_cutoff, 0), (x_cutoff, y_limits[1]), RESIDUALS, label="Cutoffs"),
        create_line((0, y_cutoff), (x_limits[1], y_cutoff), RESIDUALS),
        Points(xy[:-1], size=5, opacity=0.8),
        Points(xy[-1:], POSITIVE, "D", 10),
    ]
    return Panel(marks, x_limits, y_limits, "Score distance", "Orthogonal distance")

"""The divergence of the two regression lines from the major axis as noise increases."""

from functools import partial

import numpy as np

from pcalab import datasets
from pcalab.plots.palette import FIRST_LINE, X_FROM_Y, Y_FROM_X
from pcalab.scenes.model import Mark, Points, Scene
from pcalab.scenes.primitives import create_line, create_square_panel
from pcalab.scenes.spec import Slider, WidgetSpec
from pcalab.stats.angles import compute_unit_vector
from pcalab.stats.projection import PointCloud

LINE_COLORS = {"y from x": Y_FROM_X, "x from y": X_FROM_Y, "the PCA line": FIRST_LINE}


def create_spec() -> WidgetSpec:
    """Add equal noise to two simulated measurements of one quantity, and fit three lines.

    >>> import pcalab as lab
    >>> lab.widgets.noise_fan().scene.readouts["Slope of the PCA line"]
    '1.00'
    """
    normal_variates = datasets.simulate_cloud(np.eye(3), n=80, seed=1).to_numpy()
    slider = Slider.from_range("Noise (standard deviation)", 0, 1.5, 0.05, default=0.2)
    signal, errors = normal_variates[:, :1], normal_variates[:, 1:]
    return WidgetSpec(partial(_build_scene, signal, errors), {"noise": slider})


def _build_scene(signal: np.ndarray, errors: np.ndarray, noise: float) -> Scene:
    xy = signal + noise * errors
    cloud = PointCloud.from_points(xy)
    marks: list[Mark] = [Points(xy, size=6, opacity=0.7)]
    readouts = {"Correlation": f"{cloud.correlation:.2f}"}
    for (name, color), angle in zip(LINE_COLORS.items(), cloud.fitted_angles, strict=True):
        endpoint = 9 * compute_unit_vector(angle)
        label = name.removeprefix("the ")
        is_dashed = color == X_FROM_Y
        marks.append(
            create_line(-endpoint, endpoint, color, width=2.5, dashed=is_dashed, label=label)
        )
        readouts[f"Slope of {name}"] = f"{endpoint[1] / endpoint[0]:.2f}"
    panel = create_square_panel(marks, 5.5, "Instrument x", "Instrument y")
    description = "Two regression lines and the PCA line through one noisy cloud."
    return Scene([[panel]], description, readouts, simulated=True)

"""Covariance as a sum of signed rectangles, with draggable points."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from pcalab import datasets
from pcalab.plots.palette import NEGATIVE, POSITIVE, RESIDUALS
from pcalab.scenes.model import TEXT_COLOR, Mark, Points, Polygons, Scene
from pcalab.scenes.primitives import (
    compute_rectangles,
    create_bar_panel,
    create_bars,
    create_line,
    create_square_panel,
)
from pcalab.scenes.spec import Slider, WidgetSpec
from pcalab.stats.projection import PointCloud

AXIS_LIMIT = 3.0


def create_spec() -> WidgetSpec:
    """Plot simulated points with a slider for their correlation. Dragged points stay fixed.

    >>> import pcalab as lab
    >>> lab.widgets.covariance().scene.readouts["Covariance"]
    '0.60'
    """
    uncorrelated_xy = datasets.simulate_cloud(np.eye(2), n=12, seed=4).to_numpy()
    slider = Slider.from_range("Correlation before dragging", -1, 1, 0.05, default=0.6)
    return WidgetSpec(
        partial(_build_scene, uncorrelated_xy), {"correlation": slider}, draggable=True
    )


def _build_scene(
    uncorrelated_xy: np.ndarray,
    correlation: float,
    dragged_points: Sequence[tuple[int, float, float]],
) -> Scene:
    xy = uncorrelated_xy @ np.array([[1, correlation], [0, np.sqrt(1 - correlation**2)]])
    for index, x, y in dragged_points:
        # The margin of 0.1 keeps the hollow marker inside the axes.
        xy[index] = np.clip([x, y], 0.1 - AXIS_LIMIT, AXIS_LIMIT - 0.1)
    dragged_xy = xy[[index for index, _, _ in dragged_points]]
    dragged_label = "Moved by you" if dragged_points else ""
    cloud = PointCloud.from_points(xy)
    x_mean, y_mean = cloud.mean
    areas = cloud.centered_points.prod(axis=1)
    rectangles = compute_rectangles(x_mean, xy[:, 0], y_mean, xy[:, 1])
    positive_area, negative_area = areas[areas > 0].sum(), abs(areas[areas < 0].sum())
    marks: list[Mark] = [
        Polygons(rectangles[areas > 0], POSITIVE, 0.2, "Same side of both means: +"),
        Polygons(rectangles[areas < 0], NEGATIVE, 0.2, "Opposite sides: −"),
        create_line((x_mean, -AXIS_LIMIT), (x_mean, AXIS_LIMIT), RESIDUALS, dashed=True),
        create_line(
            (-AXIS_LIMIT, y_mean), (AXIS_LIMIT, y_mean), RESIDUALS, dashed=True, label="Means"
        ),
        Points(xy, TEXT_COLOR, size=9, draggable=True),
        Points(dragged_xy, TEXT_COLOR, size=17, hollow=True, label=dragged_label),
    ]
    area_panel = create_bar_panel(
        [create_bars(positive_area, POSITIVE), create_bars(negative_area, NEGATIVE, start=2)],
        ["+", "−"],
        (0, 12 * float(np.ceil(max(positive_area, negative_area, 1) / 12))),
        y_title="Total area",
    )
    return Scene(
        [[create_square_panel(marks, AXIS_LIMIT, "x", "y")], [area_panel]],
        "Points with the rectangles that they span with their mean.",
        {
            "Orange area": f"{positive_area:.2f}",
            "Blue area": f"{negative_area:.2f}",
            "Covariance": f"{cloud.covariance[0, 1]:z.2f}",
            "Correlation": f"{cloud.correlation:z.2f}",
        },
        f"Covariance = (orange area − blue area) / {len(xy) - 1}. Drag any point.",
        width_ratios=(3, 2),
        simulated=True,
    )

"""The vertical, horizontal and perpendicular residuals of a rotating line."""

from functools import partial

import numpy as np

from pcalab.plots.palette import FIRST_LINE, X_FROM_Y, Y_FROM_X
from pcalab.scenes.model import TEXT_COLOR, Mark, Points, Scene, Segments, Trace
from pcalab.scenes.primitives import (
    create_line,
    create_square_panel,
    create_trace_panel,
    get_point_style,
)
from pcalab.scenes.spec import Dropdown, Slider, WidgetSpec
from pcalab.stats.angles import compute_unit_vector
from pcalab.stats.projection import PointCloud, validate_two_columns
from pcalab.validation.measurements import Measurements, Table

RESIDUAL_COLORS = {"Vertical": Y_FROM_X, "Horizontal": X_FROM_Y, "Perpendicular": FIRST_LINE}


def create_spec(table: Table) -> WidgetSpec:
    """Rotate a line through `table`, and plot its three residual sums of squares.

    Raises:
        DataError: unless `table` has exactly two numeric columns.

    >>> import pcalab as lab
    >>> widget = lab.widgets.residuals([[0, 0], [1, 2], [2, 1]])
    >>> widget.controls["angle"].value = 45
    >>> widget.scene.readouts["Vertical"], widget.scene.readouts["Perpendicular"]
    ('2.00', '1.00')
    """
    measurements = validate_two_columns(table)
    cloud = PointCloud.from_points(measurements.values)
    min_angle = 5 if cloud.correlation >= 0 else 95
    angle_slider = Slider.from_range(
        "Angle (degrees)", min_angle, min_angle + 80, default=min_angle + 15
    )
    kind_dropdown = Dropdown("Residuals to draw", list(RESIDUAL_COLORS))
    return WidgetSpec(
        partial(_build_scene, measurements, cloud), {"angle": angle_slider}, {"kind": kind_dropdown}
    )


def _build_scene(measurements: Measurements, cloud: PointCloud, angle: float, kind: str) -> Scene:
    direction = compute_unit_vector(angle)
    x, y = cloud.centered_points.T
    positions_by_kind = {"Vertical": x / direction[0], "Horizontal": y / direction[1]}
    line_positions = positions_by_kind.get(kind, cloud.centered_points @ direction)
    fitted_points = cloud.mean + np.outer(line_positions, direction)
    radius = 1.12 * cloud.radius
    handles = cloud.mean + np.outer([-0.96, 0.96], radius * direction)
    offset = 2 * radius * direction
    marker_size, opacity = get_point_style(len(x))
    marks: list[Mark] = [
        Segments(measurements.values, fitted_points, RESIDUAL_COLORS[kind], 1.5, opacity),
        create_line(cloud.mean - offset, cloud.mean + offset, TEXT_COLOR, width=1.5),
        Points(measurements.values, size=marker_size, opacity=opacity),
        Points(handles, TEXT_COLOR, size=13, hollow=True),
    ]
    variable_names = [str(name) for name in measurements.variables]
    data_panel = create_square_panel(
        marks, radius, *variable_names, center=cloud.mean, drag_handles=handles
    )

    residual_sums = dict(zip(RESIDUAL_COLORS, cloud.compute_residual_sums(angle), strict=True))
    quadrant_start = 90 * (angle // 90)
    trace_panel = create_trace_panel(
        [
            Trace(np.array([[angle, residual_sums[name]]]), RESIDUAL_COLORS[name], name)
            for name in residual_sums
        ],
        (quadrant_start, quadrant_start + 90),
        (0, 0.75 * cloud.total_variance * (len(x) - 1)),
        "Angle (degrees)",
        "Residual sum of squares",
    )
    messages = [
        f"The {name.lower()} sum is at its smallest here."
        for name, fitted_angle in zip(residual_sums, cloud.fitted_angles, strict=True)
        if abs(angle - fitted_angle) <= 0.5
    ]
    slope = direction[1] / direction[0]
    return Scene(
        [[data_panel], [trace_panel]],
        f"A line through {' and '.join(variable_names)}, with its {kind.lower()} residuals.",
        {name: f"{value:.2f}" for name, value in {"Slope": slope, **residual_sums}.items()},
        " ".join(messages) or "Turn the line to make each sum as small as you can.",
        width_ratios=(5, 4),
        simulated=measurements.simulated,
    )

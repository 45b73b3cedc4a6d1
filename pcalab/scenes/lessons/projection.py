"""The variance of two-dimensional points projected on a rotating line."""

import math
from dataclasses import dataclass

import numpy as np

from pcalab.plots.palette import FIRST_LINE, RESIDUALS
from pcalab.scenes.model import Mark, Panel, Points, Polygons, Scene, Segments, Trace
from pcalab.scenes.primitives import (
    compute_rectangles,
    count_decimals,
    create_angle_ticks,
    create_line,
    create_square_panel,
    create_trace_panel,
    get_point_style,
)
from pcalab.scenes.spec import Slider, WidgetSpec
from pcalab.scenes.tooltips import format_sample_names
from pcalab.stats.angles import compute_angle_difference, compute_unit_vector
from pcalab.stats.projection import PointCloud, validate_two_columns
from pcalab.validation.measurements import Table

ANGLE_TICKS = create_angle_ticks(180, 45)
PROMPT_MESSAGE = "Drag the line, or move the slider."
MAXIMUM_MESSAGE = "You found it: no other angle keeps more variance."
ISOTROPIC_MESSAGE = "This cloud is round: every angle keeps the same variance."
MAX_PROJECTED_POINT_COUNT = 2000  # bounds the work per frame; serialization subsamples further


@dataclass(kw_only=True)
class ProjectionSpec(WidgetSpec):
    """A WidgetSpec with the points that it projects."""

    cloud: PointCloud


def create_spec(two_columns: Table) -> ProjectionSpec:
    """Rotate a line through a table of two numeric columns, to find the maximum variance.

    Returns:
        A widget with a settable `.angle` in degrees, and the `.variance` along the line.

    Raises:
        DataError: unless `two_columns` has exactly two numeric columns.

    >>> import pcalab as lab
    >>> widget = lab.widgets.projection([[0, 0], [1, 1], [2, 2]])
    >>> widget.angle = 225
    >>> widget.angle, round(widget.variance, 6)
    (45.0, 2.0)
    """
    measurements = validate_two_columns(two_columns)
    cloud = PointCloud.from_points(measurements.values)
    total_variance, is_isotropic = cloud.total_variance, cloud.is_isotropic
    radius = 1.12 * cloud.radius
    decimal_count = count_decimals(total_variance)
    variable_names = [str(name) for name in measurements.variables]
    marker_size, opacity = get_point_style(len(measurements.values))
    tooltips = format_sample_names(measurements.samples)
    sample_mark = Points(
        measurements.values, size=marker_size, opacity=opacity, label="Samples", tooltips=tooltips
    )
    stride = math.ceil(len(measurements.values) / MAX_PROJECTED_POINT_COUNT)
    subsample, centered_points = measurements.values[::stride], cloud.centered_points[::stride]

    def build_scene(angle: float) -> Scene:
        direction = compute_unit_vector(angle)
        scores = centered_points @ direction
        projected_points = cloud.mean + scores[:, None] * direction
        handles = cloud.mean + np.outer([-0.96, 0.96], radius * direction)
        variance = cloud.compute_variance(angle)
        marks: list[Mark] = [
            Segments(subsample, projected_points, opacity=opacity * 0.7, label="Residuals"),
            create_line(handles[0], handles[1], FIRST_LINE, width=2),
            sample_mark,
            Points(
                projected_points,
                FIRST_LINE,
                "D",
                marker_size - 1,
                opacity,
                label="Projected points",
            ),
            Points(handles, FIRST_LINE, size=13, hollow=True),
        ]
        data_panel = create_square_panel(
            marks, radius, *variable_names, center=cloud.mean, drag_handles=handles
        )
        strip_panel = Panel(
            [Points(np.outer(scores, [1, 0]), FIRST_LINE, "D", marker_size, opacity * 0.6)],
            (-radius, radius),
            (-1, 1),
            title="The line, laid flat",
            y_ticks={},
        )
        bars: list[Mark] = [
            Polygons(compute_rectangles(0, variance, 0.2, 1), FIRST_LINE),
            Polygons(compute_rectangles(variance, total_variance, 0.2, 1), RESIDUALS),
        ]
        bar_panel = Panel(
            bars, (0, total_variance), (0, 1), title="Variance along + across", y_ticks={}
        )
        trace_panel = create_trace_panel(
            [Trace(np.array([[angle, variance]]))],
            (0, 180),
            (0, total_variance),
            x_title="Angle",
            title="Variance along, where you have been",
            x_ticks=ANGLE_TICKS,
            height_ratio=3,
        )
        is_maximum = compute_angle_difference(angle, cloud.major_axis_angle) <= 0.5
        message = MAXIMUM_MESSAGE if is_maximum else PROMPT_MESSAGE
        return Scene(
            [[data_panel], [strip_panel, bar_panel, trace_panel]],
            f"A line turning through the cloud of {' and '.join(variable_names)}.",
            {
                "Angle": f"{angle:.4g}°",
                "Variance along the line": f"{variance:.{decimal_count}f}",
                "Variance across it": f"{cloud.compute_variance(angle + 90):.{decimal_count}f}",
                "Their sum": f"{total_variance:.{decimal_count}f}",
            },
            ISOTROPIC_MESSAGE if is_isotropic else message,
            width_ratios=(5, 4),
            simulated=measurements.simulated,
            footnote=f"One sample in {stride:,} is projected in the picture." * (stride > 1),
        )

    # Start at least 10° from the major axis, so that the initial variance is not the maximum.
    default_angle = 90 if compute_angle_difference(0, cloud.major_axis_angle) < 10 else 0
    slider = Slider.from_range("Angle (degrees)", 0, 180, default=default_angle)
    return ProjectionSpec(build_scene, {"angle": slider}, cloud=cloud)

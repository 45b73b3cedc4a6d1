"""Interpolation from raw to centred to scaled data."""

from functools import partial

import numpy as np

from pcalab.plots.palette import RESIDUALS
from pcalab.scenes.model import TEXT_COLOR, Mark, Points, Scene
from pcalab.scenes.primitives import create_line, create_square_panel, get_point_style
from pcalab.scenes.spec import Slider, WidgetSpec
from pcalab.scenes.tooltips import format_sample_names
from pcalab.stats.projection import PointCloud, validate_two_columns
from pcalab.validation.measurements import Measurements, Table

STAGE_MESSAGES = {
    "raw": "Raw: the numbers as measured.",
    "centring": "Subtracting each column's mean…",
    "centred": "Centred: both means are 0, and the shape is as it was.",
    "scaling": "Dividing each column by its standard deviation…",
    "scaled": "Centred and scaled: both standard deviations are 1.",
}


def create_spec(table: Table) -> WidgetSpec:
    """Centre and then scale the two columns of `table`, in small steps.

    Raises:
        DataError: unless `table` has exactly two numeric columns.

    >>> import pcalab as lab
    >>> widget = lab.widgets.standardize([[1, 10], [2, 30], [3, 20]])
    >>> widget.controls["progress"].value = 2
    >>> widget.scene.readouts["Standard deviations"]
    '1.00 and 1.00'
    """
    slider = Slider.from_range("Raw → centred → scaled", 0, 2, 0.05, default=0)
    slider.value_labels = [_get_stage(progress) for progress in slider.values]
    return WidgetSpec(partial(_build_scene, validate_two_columns(table)), {"progress": slider})


def _get_stage(progress: float) -> str:
    """Return the STAGE_MESSAGES key for `progress`: 0 is raw, 1 is centred and 2 is scaled."""
    return list(STAGE_MESSAGES)[2 * int(progress) + (progress % 1 > 0)]


def _build_scene(measurements: Measurements, progress: float) -> Scene:
    raw_cloud = PointCloud.from_points(measurements.values)
    divisors = np.where(raw_cloud.standard_deviations > 0, raw_cloud.standard_deviations, 1)
    centering_fraction, scaling_fraction = min(progress, 1), max(progress - 1, 0)
    xy = (measurements.values - centering_fraction * raw_cloud.mean) / divisors**scaling_fraction
    cloud = PointCloud.from_points(xy)
    axis_limit = 1.15 * float(np.abs(xy).max())  # the axes always include the origin
    marker_size, opacity = get_point_style(len(xy))
    marks: list[Mark] = [
        create_line((-axis_limit, 0), (axis_limit, 0), RESIDUALS),
        create_line((0, -axis_limit), (0, axis_limit), RESIDUALS),
        Points(
            xy,
            size=marker_size - 1,
            opacity=opacity,
            tooltips=format_sample_names(measurements.samples),
        ),
        Points(cloud.mean[None], TEXT_COLOR, "D", 11, hollow=True, label="Mean"),
    ]
    variable_names = [str(name) for name in measurements.variables]
    return Scene(
        [[create_square_panel(marks, axis_limit, *variable_names)]],
        f"The cloud of {' and '.join(variable_names)}, as it is centred and scaled.",
        {
            "Means": "{:z.2f} and {:z.2f}".format(*cloud.mean),
            "Standard deviations": "{:.2f} and {:.2f}".format(*cloud.standard_deviations),
            "Correlation": f"{cloud.correlation:z.2f}",
        },
        STAGE_MESSAGES[_get_stage(progress)],
        simulated=measurements.simulated,
    )

"""The variance of a three-dimensional point cloud in each two-dimensional view."""

import math
from typing import Any

import numpy as np

from pcalab.errors import DataError, format_names
from pcalab.plots.coloring import GroupColoring, resolve_coloring
from pcalab.plots.palette import FIRST_LINE
from pcalab.scenes.model import (
    TEXT_COLOR,
    Mark,
    Points,
    ProjectedCoordinates,
    Scene,
    Segments,
    Text,
    Trace,
)
from pcalab.scenes.primitives import (
    create_angle_ticks,
    create_square_panel,
    create_trace_panel,
    get_point_style,
)
from pcalab.scenes.spec import Checkbox, Slider, WidgetSpec
from pcalab.scenes.tooltips import format_sample_names
from pcalab.stats.angles import compute_unit_vector
from pcalab.stats.pca import pca
from pcalab.validation.measurements import Table

STEP_DEGREES = 5
MIN_ALIGNED_COSINE = math.cos(math.radians(0.75 * STEP_DEGREES))
PROMPT_MESSAGE = "Drag the cloud to find the view in which it looks smallest."
ALIGNED_MESSAGE = "You found it: you are looking straight down PC1, and see only what it misses."
PC1_RING_MESSAGE = (
    "You found it: PC1 points at you, through the ring. Drag to see it from the side."
)
VARIANCE_LABEL = "Variance that you can see"
AZIMUTH_TICKS = create_angle_ticks(360, 90)


def create_spec(table: Table, color: Any = None) -> WidgetSpec:
    """Rotate the point cloud of three standardised variables.

    Args:
        table: three numeric columns.
        color: one group label for each sample, or the name of a column.

    Raises:
        DataError: unless `table` has exactly three non-constant numeric columns.

    >>> import pcalab as lab
    >>> widget = lab.widgets.cloud_3d(lab.datasets.turtles(), color="sex")
    >>> widget.controls["azimuth"].value = 45
    >>> widget.scene.readouts["Variance that you can see"]
    '0.06'
    """
    fit = pca(table, scale=True)
    variable_names = [str(name) for name in fit.loadings.index]
    formatted_names = format_names(variable_names)
    if len(variable_names) != 3:
        raise DataError(
            f"Expected three non-constant numeric columns, but found {formatted_names}."
        )
    loadings, total_variance = fit.loadings.to_numpy(), fit.total_variance
    xyz = fit.scores.to_numpy() @ loadings.T
    covariance = np.cov(xyz, rowvar=False)
    radius = 1.1 * float(np.linalg.norm(xyz, axis=1).max())
    tooltips = np.array(format_sample_names(fit.scores.index))
    coloring = resolve_coloring(color, fit.metadata, gradient=False)
    assert isinstance(coloring, GroupColoring)
    style = get_point_style(len(xyz))
    point_groups = []
    for code in np.unique(coloring.codes):
        rows = coloring.codes == code
        label = coloring.names[code] if code >= 0 else ""
        options: dict[str, Any] = {"label": label, "tooltips": tooltips[rows].tolist()}
        point_groups.append((xyz[rows], (*coloring.get_style(code), *style), options))
    origins = np.zeros((3, 2))
    description = f"The cloud of {formatted_names}, standardised and seen from one side."

    def build_scene(azimuth: float, elevation: float, show_pc1: bool) -> Scene:
        basis = _compute_camera_basis(azimuth, elevation)
        projection_matrix, view_direction = basis[:, :2], basis[:, 2]
        arrows = 0.7 * radius * projection_matrix
        marks: list[Mark] = [Segments(origins, arrows, TEXT_COLOR, opacity=0.6, arrow=True)]
        for coordinates, arguments, options in point_groups:
            xy = ProjectedCoordinates(coordinates, projection_matrix)
            marks.append(Points(xy, *arguments, **options))
        marks.append(Text(1.12 * arrows + [0, 0.06 * radius] * np.sign(arrows), variable_names))
        if show_pc1:
            # PC1 projects to a point if it is parallel to the view direction, so mark its end.
            endpoint = 0.9 * radius * loadings[:, :1].T @ projection_matrix
            marks.append(Segments(-endpoint, endpoint, FIRST_LINE, width=2, label="PC1"))
            marks.append(Points(endpoint, FIRST_LINE, size=10))
            marks.append(Points(endpoint, FIRST_LINE, size=44, hollow=True))
        view_panel = create_square_panel(marks, radius, x_ticks={}, y_ticks={}, orbit_controls=True)
        visible_variance = total_variance - view_direction @ covariance @ view_direction
        trace_panel = create_trace_panel(
            [Trace(np.array([[azimuth, visible_variance]]), TEXT_COLOR)],
            (0, 360),
            (0, 1.05 * total_variance),
            "Turn",
            VARIANCE_LABEL,
            x_ticks=AZIMUTH_TICKS,
        )
        is_aligned = abs(view_direction @ loadings[:, 0]) > MIN_ALIGNED_COSINE
        return Scene(
            [[view_panel], [trace_panel]],
            description,
            {VARIANCE_LABEL: f"{visible_variance:z.2f}"},
            (PC1_RING_MESSAGE if show_pc1 else ALIGNED_MESSAGE) if is_aligned else PROMPT_MESSAGE,
            width_ratios=(3, 2),
            simulated=fit.simulated,
        )

    sliders = {
        "azimuth": Slider.from_range("Turn (degrees)", 0, 360, STEP_DEGREES, default=140),
        "elevation": Slider.from_range("Tilt (degrees)", 0, 90, STEP_DEGREES, default=35),
    }
    return WidgetSpec(build_scene, sliders, {"show_pc1": Checkbox("Show PC1")})


def _compute_camera_basis(azimuth: float, elevation: float) -> np.ndarray:
    """Return the camera's right, up and view vectors as columns. Angles are in degrees."""
    cos_a, sin_a = compute_unit_vector(azimuth)
    cos_e, sin_e = compute_unit_vector(elevation)
    right, up = [-sin_a, cos_a, 0], [-sin_e * cos_a, -sin_e * sin_a, cos_e]
    return np.array([right, up, [cos_e * cos_a, cos_e * sin_a, sin_e]]).T

"""The rotation that makes a covariance matrix diagonal."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pcalab.errors import DataError, format_names
from pcalab.plots.palette import FIRST_LINE, NEGATIVE, POSITIVE, SECOND_LINE
from pcalab.scenes.model import (
    TEXT_COLOR,
    Mark,
    Panel,
    Points,
    Polygons,
    Scene,
    Segments,
    Text,
    Trace,
)
from pcalab.scenes.primitives import (
    compute_rectangles,
    count_decimals,
    create_angle_ticks,
    create_line,
    create_square_panel,
    create_trace_panel,
    get_point_style,
)
from pcalab.scenes.spec import Checkbox, Slider, WidgetSpec
from pcalab.stats.angles import compute_angle_difference, compute_unit_vector
from pcalab.stats.pca import pca
from pcalab.stats.projection import PointCloud
from pcalab.stats.result import PCA
from pcalab.validation.measurements import Table

STEP_DEGREES = 0.5
PROMPT_MESSAGE = "Drag the ring, or move the slider, until the covariance vanishes."
DIAGONAL_MESSAGE = "You found it: the matrix is as near diagonal as the slider can bring it."
ISOTROPIC_MESSAGE = "This cloud is round: its matrix is diagonal at every angle."
ANGLE_TICKS = create_angle_ticks(90, 30)
CELL_CENTERS = np.array([[0.5, 1.5], [1.5, 1.5], [0.5, 0.5], [1.5, 0.5]])  # in row-major order
CELL_COLORS = (FIRST_LINE, POSITIVE, POSITIVE, SECOND_LINE)
WEIGHT_BIN_COUNT = 5


def create_spec(table: Table, weights: Any = None) -> WidgetSpec:
    """Rotate two columns until their covariance is zero.

    Args:
        table: two numeric columns.
        weights: frequency weights for the rows, as in `pca`.

    Raises:
        DataError: unless `table` has exactly two non-constant numeric columns.

    >>> import pcalab as lab
    >>> lab.widgets.rotation([[0, 0], [1, 2], [2, 1], [3, 3]]).scene.readouts["Covariance"]
    '1.333'
    """
    fits = {scale: pca(table, scale=scale, weights=weights) for scale in (False, True)}
    if any(len(fit.loadings) != 2 for fit in fits.values()):
        variable_names = format_names(fits[False].loadings.index)
        raise DataError(
            f"Expected two non-constant numeric columns, but found {variable_names}. "
            "Select two, as in table[['length', 'height']]."
        )
    scene_functions = {scale: create_scene_function(fit) for scale, fit in fits.items()}
    return WidgetSpec(
        lambda angle, scale: scene_functions[scale](angle),
        {"angle": Slider.from_range("Turn (degrees)", 0, 90, STEP_DEGREES, default=0)},
        {"scale": Checkbox("Scale first")},
    )


def create_scene_function(fit: PCA) -> Callable[[float], Scene]:
    """Return the function from a clockwise angle to the scene of the fit's rotated data."""
    loadings, total_variance = fit.loadings.to_numpy(), fit.total_variance
    covariance = loadings * fit.variances.to_numpy() @ loadings.T
    cloud = PointCloud(fit.scores.to_numpy() @ loadings.T, np.zeros(2), covariance)
    variable_names = [str(name) for name in fit.loadings.index]
    radius = 1.12 * cloud.radius
    decimal_count = count_decimals(total_variance)
    is_isotropic = cloud.is_isotropic
    default_size, opacity = get_point_style(len(cloud.centered_points))
    rows_by_size = _group_rows_by_marker_size(fit, default_size)
    x_axis = create_line((-radius, 0), (radius, 0), FIRST_LINE)
    y_axis = create_line((0, -radius), (0, radius), SECOND_LINE)
    zero_line = create_line((0, 0), (90, 0), TEXT_COLOR, opacity=0.4, dashed=True)

    def build_scene(angle: float) -> Scene:
        rotation = np.array([compute_unit_vector(angle), compute_unit_vector(angle + 90)]).T
        xy, arrows = cloud.centered_points @ rotation, 0.8 * radius * rotation
        marks: list[Mark] = [
            x_axis,
            y_axis,
            *(Points(xy[rows], size=size, opacity=opacity) for size, rows in rows_by_size.items()),
            Segments(0 * arrows, arrows, TEXT_COLOR, 1.5, arrow=True),
            Points(arrows[:1], TEXT_COLOR, size=18, hollow=True),
            Text(arrows + [[0, -0.12 * radius], [0, 0.1 * radius]], variable_names),
        ]
        data_panel = create_square_panel(
            marks, radius, "x, after the turn", "y, after the turn", drag_handles=arrows[:1]
        )
        entries = (rotation.T @ covariance @ rotation).ravel()
        labels = [f"{entry:z.{decimal_count}f}".replace("-", "−") for entry in entries]
        trace_panel = create_trace_panel(
            [zero_line, Trace(np.array([[angle, entries[1]]]), POSITIVE)],
            (0, 90),
            (-total_variance / 2, total_variance / 2),
            x_title="Turn",
            title="Covariance, where you have been",
            x_ticks=ANGLE_TICKS,
        )
        angle_error = compute_angle_difference(angle, cloud.major_axis_angle, period=90)
        message = DIAGONAL_MESSAGE if angle_error <= STEP_DEGREES / 2 else PROMPT_MESSAGE
        return Scene(
            [[data_panel], [_create_matrix_panel(entries / total_variance, labels), trace_panel]],
            f"The cloud of {' and '.join(variable_names)}, turning, beside its covariance matrix.",
            {
                "Turn": f"{angle:g}°",
                "Variance of x": labels[0],
                "Variance of y": labels[3],
                "Covariance": labels[1],
                "Total variance": f"{total_variance:.{decimal_count}f}",
            },
            ISOTROPIC_MESSAGE if is_isotropic else message,
            width_ratios=(5, 4),
            simulated=fit.simulated,
            footnote="Larger points stand for more observations." * (fit.weights is not None),
        )

    return build_scene


def _group_rows_by_marker_size(fit: PCA, default_size: float) -> dict[float, np.ndarray]:
    """Bin the rows by weight, because each mark has one marker size."""
    if fit.weights is None:
        return {default_size: np.arange(len(fit.scores))}
    bins = np.ceil(WEIGHT_BIN_COUNT * np.sqrt(fit.weights / fit.weights.max()))
    return {2 * index: np.flatnonzero(bins == index) for index in range(1, WEIGHT_BIN_COUNT + 1)}


def _create_matrix_panel(proportions: np.ndarray, labels: list[str]) -> Panel:
    """Create a Hinton diagram of the four entries, as `proportions` of the total variance."""
    x, y = CELL_CENTERS.T
    half_width = np.sqrt(np.abs(proportions)) / 2
    squares = compute_rectangles(x - half_width, x + half_width, y - half_width, y + half_width)
    square_marks = [
        Polygons(square[None], NEGATIVE if proportion < -1e-9 else color, opacity=0.45)
        for square, proportion, color in zip(squares, proportions, CELL_COLORS, strict=True)
    ]
    return Panel(
        [*square_marks, Text(CELL_CENTERS, labels)],
        (0, 2),
        (0, 2),
        title="Covariance matrix",
        x_ticks={0.5: "x", 1.5: "y"},
        y_ticks={1.5: "x", 0.5: "y"},
        height_ratio=1.1,
    )

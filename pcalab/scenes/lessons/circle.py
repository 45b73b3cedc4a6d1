"""The correlation circle, with a checkbox that negates each variable."""

from functools import partial

import numpy as np

from pcalab.errors import DataError
from pcalab.plots.palette import POSITIVE, RESIDUALS, SAMPLES
from pcalab.scenes.model import TEXT_COLOR, Mark, Panel, Polyline, Scene, Segments, Text
from pcalab.scenes.primitives import create_bar_panel, create_bars
from pcalab.scenes.spec import Checkbox, WidgetSpec
from pcalab.stats.pca import pca
from pcalab.stats.result import PCA
from pcalab.validation.measurements import Table

MAX_VARIABLE_COUNT = 12
LABEL_SPACING, LABEL_RADIUS = 0.15, 1.08  # in units of the circle's radius
THETA = np.linspace(0, 2 * np.pi, 91)
UNIT_CIRCLE = Polyline(np.column_stack([np.cos(THETA), np.sin(THETA)]), RESIDUALS, width=1)
AXIS_TICKS = {-1.0: "−1", 0.0: "0", 1.0: "1"}
PROMPT_MESSAGE = "Tick a variable to multiply it by −1. The PCA is then run afresh."
FLIPPED_MESSAGE = "Mirrored along {}: signs are arbitrary, so the largest loading is made positive."
ALIGNED_MESSAGE = "All the arrows now point the same way along PC1."


def create_spec(table: Table) -> WidgetSpec:
    """Negate any variables of `table`, and plot the correlation circle and the eigenvalues.

    The circle has the orientation of `plots.correlation_circle` for the negated table.

    Raises:
        DataError: if `table` has fewer than two components or more than 12 variables.

    >>> import pcalab as lab
    >>> lab.widgets.circle(lab.datasets.athletes()).scene.readouts["Eigenvalue of PC1"]
    '3.418'
    """
    fit = pca(table, scale=True)
    if len(fit.variances) < 2 or len(fit.loadings) > MAX_VARIABLE_COUNT:
        raise DataError(
            f"Expected at least two components and at most {MAX_VARIABLE_COUNT} variables. "
            "For other tables, use pcalab.plots.correlation_circle."
        )
    controls = {
        f"negate_{index}": Checkbox(str(name)) for index, name in enumerate(fit.loadings.index)
    }
    return WidgetSpec(partial(_build_scene, fit), controls=controls)


def _build_scene(original_fit: PCA, **checkbox_values: bool) -> Scene:
    variable_count = len(checkbox_values)
    is_negated = np.array([checkbox_values[f"negate_{index}"] for index in range(variable_count)])
    table = original_fit.reconstruct(len(original_fit.variances))
    fit = pca(table * np.where(is_negated, -1, 1), scale=True)
    arrows = fit.correlations.to_numpy()[:, :2]
    labels = np.where(is_negated, "−", "") + np.array([str(name) for name in fit.loadings.index])
    marks: list[Mark] = [UNIT_CIRCLE]
    for rows, color in [(~is_negated, TEXT_COLOR), (is_negated, POSITIVE)]:
        marks.append(Segments(0 * arrows[rows], arrows[rows], color, 1.5, arrow=True))
    is_right_half_plane = arrows[:, 0] >= 0
    for rows, sign, align in [
        (is_right_half_plane, 1, "left"),
        (~is_right_half_plane, -1, "right"),
    ]:
        anchors = _compute_label_anchors(arrows[rows], sign)
        marks.append(Segments(arrows[rows], anchors, opacity=0.7, dashed=True))
        marks.append(Text(anchors + [0.03 * sign, 0], labels[rows].tolist(), align=align))
    x_title, y_title = (f"{name} ({value:.1%})" for name, value in fit.explained.iloc[:2].items())
    circle_panel = Panel(marks, (-1.6, 1.6), (-1.25, 1.25), x_title, y_title, equal_aspect=True)
    circle_panel.x_ticks = circle_panel.y_ticks = AXIS_TICKS
    eigenvalues = fit.variances.to_numpy()
    scree_panel = create_bar_panel(
        [create_bars(eigenvalues, SAMPLES)],
        range(1, len(eigenvalues) + 1),
        (0, 1.1 * original_fit.variances.iloc[0]),
        x_title="Component",
        y_title="Eigenvalue",
    )
    dot_products = (fit.scores * original_fit.scores).sum().iloc[:2]
    flipped_names = " and ".join(dot_products.index[dot_products < 0])
    message = FLIPPED_MESSAGE.format(flipped_names) if flipped_names else PROMPT_MESSAGE
    return Scene(
        [[circle_panel], [scree_panel]],
        "The correlation circle, beside the scree plot.",
        {
            "Eigenvalue of PC1": f"{eigenvalues[0]:.3f}",
            "Eigenvalue of PC2": f"{eigenvalues[1]:.3f}",
            "Arrows to the left": str((~is_right_half_plane).sum()),
            "Arrows to the right": str(is_right_half_plane.sum()),
        },
        ALIGNED_MESSAGE if is_right_half_plane.all() else message,
        width_ratios=(2, 1),
        simulated=original_fit.simulated,
    )


def _compute_label_anchors(arrows: np.ndarray, sign: int) -> np.ndarray:
    """Position labels outside one half of the circle, at least LABEL_SPACING apart vertically."""
    target_y = LABEL_RADIUS * np.sin(np.arctan2(arrows[:, 1], arrows[:, 0]))
    order = np.argsort(target_y)
    offsets = LABEL_SPACING * np.arange(len(arrows))
    upper_bounds = np.maximum.accumulate(target_y[order] - offsets)
    lower_bounds = np.minimum.accumulate((target_y[order] - offsets)[::-1])[::-1]
    y = ((upper_bounds + lower_bounds) / 2 + offsets)[np.argsort(order)]
    return np.column_stack([sign * np.sqrt(np.maximum(LABEL_RADIUS**2 - y**2, 0.01)), y])

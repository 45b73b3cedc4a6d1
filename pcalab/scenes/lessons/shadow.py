"""The course's first widget: a rotating fish and its projection."""

import numpy as np

from pcalab.plots.palette import FIRST_LINE, SAMPLES
from pcalab.scenes.model import TEXT_COLOR, Mark, Panel, Points, Polygons, Scene, Segments
from pcalab.scenes.primitives import create_line
from pcalab.scenes.spec import Slider, WidgetSpec
from pcalab.stats.angles import compute_unit_vector

THETA = np.linspace(0, 2 * np.pi, 80)
FISH_OUTLINE = np.column_stack(
    [np.cos(THETA) - np.sin(THETA) ** 2 / np.sqrt(2), 0.7 * np.cos(THETA) * np.sin(THETA)]
)
FISH_EYE = np.array([[0.65, 0.08]])
SHADOW_Y = -1.35


def create_spec() -> WidgetSpec:
    """Rotate a drawing of a fish, and measure its shadow.

    >>> import pcalab as lab
    >>> lab.widgets.shadow()
    A fish above its shadow. Length of the shadow: 0.70.
    """
    angle_slider = Slider.from_range("Turn the fish (degrees)", 0, 180, 2, default=0)
    return WidgetSpec(_build_scene, {"angle": angle_slider})


def _build_scene(angle: float) -> Scene:
    rotation = np.array([compute_unit_vector(90 - angle), compute_unit_vector(180 - angle)])
    outline_vertices = FISH_OUTLINE @ rotation
    x = outline_vertices[:, 0]
    extreme_points = outline_vertices[[x.argmin(), x.argmax()]]
    endpoints = np.column_stack([extreme_points[:, 0], [SHADOW_Y, SHADOW_Y]])
    marks: list[Mark] = [
        Segments(extreme_points, endpoints, dashed=True, label="Light from above"),
        Polygons(outline_vertices[None], SAMPLES),
        Points(FISH_EYE @ rotation, TEXT_COLOR),
        create_line(endpoints[0], endpoints[1], FIRST_LINE, width=8, label="Shadow"),
    ]
    panel = Panel(marks, (-2, 2), (-1.45, 1.2), equal_aspect=True, x_ticks={}, y_ticks={})
    panel.drag_handles = rotation[:1]
    readouts = {"Length of the shadow": f"{np.ptp(extreme_points[:, 0]):.2f}"}
    message = "Your slider works." if angle else "Move the slider."
    return Scene([[panel]], "A fish above its shadow.", readouts, message, height=240)

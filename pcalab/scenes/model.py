"""The scene model: a widget's panels, marks and text for one combination of control values.

Coordinates are arrays of (x, y) rows in the panel's data units. Sizes and widths are in pixels.
A mark with a `label` has a legend entry. Marks are drawn in list order.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from pcalab.plots import palette

TEXT_COLOR = "currentColor"  # resolved to the theme's text colour when the scene is drawn

Limits = tuple[float, float]


@dataclass(slots=True)
class ProjectedCoordinates:
    """`coordinates @ matrix`, multiplied by the renderer, so that only `matrix` varies by frame."""

    coordinates: np.ndarray
    matrix: np.ndarray

    def __array__(self, *args: Any, **kwargs: Any) -> np.ndarray:
        return self.coordinates @ self.matrix


@dataclass(slots=True)
class Points:
    """Markers of one style.

    Attributes:
        shape: one of `palette.SHAPES`.
        size: the diameter. A mark of size 0 is invisible, but still has tooltips.
        tooltips: one text for each point, whose first line is the point's name.
        tooltip_variable, tooltip_values: a numeric variable that adds a line to the tooltips.
        draggable: see `WidgetSpec.draggable`.
    """

    xy: np.ndarray | ProjectedCoordinates
    color: str = palette.SAMPLES
    shape: str = "o"
    size: float = 7
    opacity: float = 1
    hollow: bool = False
    label: str = ""
    tooltips: Sequence[str] = ()
    tooltip_variable: str = ""
    tooltip_values: Sequence[float] | np.ndarray = ()
    draggable: bool = False


@dataclass(slots=True)
class Segments:
    """Line segments or arrows, from each row of `start` to the same row of `end`."""

    start: np.ndarray
    end: np.ndarray
    color: str = palette.RESIDUALS
    width: float = 1
    opacity: float = 1
    dashed: bool = False
    arrow: bool = False
    label: str = ""


@dataclass(slots=True)
class Polyline:
    """One line through all the rows of `xy`."""

    xy: np.ndarray
    color: str = TEXT_COLOR
    width: float = 1.5
    opacity: float = 1
    dashed: bool = False
    label: str = ""


@dataclass(slots=True)
class Polygons:
    """Filled polygons. `vertices` has the shape (polygon count, vertex count, 2)."""

    vertices: np.ndarray
    color: str = palette.SAMPLES
    opacity: float = 1
    label: str = ""


@dataclass(slots=True)
class Text:
    """One string at each row of `xy`. `align` is "left", "center" or "right"."""

    xy: np.ndarray
    text: Sequence[str]
    color: str = TEXT_COLOR
    align: str = "center"


@dataclass(slots=True)
class Trace:
    """One point, and a line through its coordinates at each visited value of the main slider."""

    xy: np.ndarray
    color: str = palette.FIRST_LINE
    label: str = ""


Mark = Points | Segments | Polyline | Polygons | Text | Trace


@dataclass(slots=True)
class Panel:
    """A pair of axes and their marks.

    Attributes:
        equal_aspect: use the same number of pixels per unit on both axes.
        x_ticks, y_ticks: {coordinate: label}. None selects round numbers; {} hides the axis.
        height_ratio: the height relative to the other panels of the column.
        drag_handles: a drag sets the main slider to the frame whose handles are nearest to the
            pointer. A NaN coordinate is ignored.
        orbit_controls: a drag changes the first slider (azimuth) and the second (elevation).
        searchable: points with tooltips can be found by name, and their labels pinned.
        draw_pass_count: above 1, the marks must all be Points. They are drawn as squares in this
            many interleaved passes, so that the last mark does not occlude the others.
    """

    marks: list[Mark]
    x_limits: Limits
    y_limits: Limits
    x_title: str = ""
    y_title: str = ""
    title: str = ""
    equal_aspect: bool = False
    x_ticks: Mapping[float, str] | None = None
    y_ticks: Mapping[float, str] | None = None
    height_ratio: float = 1
    drag_handles: np.ndarray | None = None
    orbit_controls: bool = False
    searchable: bool = False
    draw_pass_count: int = 1

    def __post_init__(self) -> None:
        if self.x_ticks is None:
            self.x_ticks = compute_ticks(*self.x_limits)
        if self.y_ticks is None:
            self.y_ticks = compute_ticks(*self.y_limits)


@dataclass(slots=True)
class Scene:
    """Columns of panels, with readouts, a message and a footnote.

    Attributes:
        description: the alternative text.
        readouts: {name: formatted value}.
        message: one sentence below the readouts.
        width_ratios: the relative widths of the columns; equal by default.
        height: the height of the columns in pixels.

    >>> points = Points(np.array([[0, 0], [1, 2]]), label="Turtles")
    >>> Scene([[Panel([points], (-1, 3), (-1, 3))]], "Two turtles.").marks[0].label
    'Turtles'
    """

    columns: list[list[Panel]]
    description: str
    readouts: dict[str, str] = field(default_factory=dict)
    message: str = ""
    width_ratios: Sequence[float] = ()
    height: int = 380
    simulated: bool = False
    footnote: str = ""

    def __post_init__(self) -> None:
        self.width_ratios = self.width_ratios or (1,) * len(self.columns)

    @property
    def panels(self) -> list[Panel]:
        """All panels, in column order."""
        return [panel for column in self.columns for panel in column]

    @property
    def marks(self) -> list[Mark]:
        """All marks, in panel order."""
        return [mark for panel in self.panels for mark in panel.marks]

    def __str__(self) -> str:
        readouts = [f"{name}: {value}." for name, value in self.readouts.items()]
        return " ".join(["Simulated data."] * self.simulated + [self.description, *readouts])


@lru_cache(maxsize=1024)
def compute_ticks(minimum: float, maximum: float) -> dict[float, str]:
    """Return {coordinate: label} for round numbers from `minimum` to `maximum`."""
    ticks = np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(minimum, maximum)) + 0.0
    visible_ticks = ticks[(ticks >= minimum) & (ticks <= maximum)]
    return {float(tick): f"{tick:.10g}".replace("-", "−") for tick in visible_ticks}

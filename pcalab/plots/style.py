"""Shared matplotlib style, text escaping and single-panel layout."""

from textwrap import fill
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from pcalab.plots import palette

SIMULATED_LABEL = "Simulated data"
AXES_SIZE = (5.25, 3.4)  # inches, excluding ticks, titles and legend
MAX_LINE_LENGTH = 30  # characters
NOTE_STYLE: dict[str, Any] = {"fontsize": 8, "fontstyle": "italic", "color": "#595959"}
RESIZABLE_GID = "pcalab"  # identifies figures from `prepare_axes`, which `fit_layout` may resize

RC_PARAMS: dict[Any, Any] = {
    "figure.figsize": (6.4, 4.4),
    "figure.facecolor": "white",  # opaque, so black text is visible in dark themes
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=palette.GROUPS),
    "legend.frameon": False,
    "savefig.bbox": "tight",
}


def use_style() -> None:
    """Apply the course's style to all later matplotlib and seaborn figures, through rcParams.

    >>> with matplotlib.rc_context():
    ...     use_style()
    ...     matplotlib.rcParams["axes.spines.top"]
    False
    """
    matplotlib.rcParams.update(RC_PARAMS)


def escape_mathtext(text: object) -> str:
    """Escape dollar signs, which matplotlib would parse as mathtext delimiters."""
    return str(text).replace("$", r"\$")


def wrap_text(text: object) -> str:
    """Escape `text` and wrap it at MAX_LINE_LENGTH characters."""
    lines = (fill(line, MAX_LINE_LENGTH) for line in str(text).splitlines())
    return escape_mathtext("\n".join(lines))


def prepare_axes(ax: Axes | None = None, size: tuple[float, float] = AXES_SIZE) -> Axes:
    """Style `ax`, or create Axes of `size` inches in a new figure. Call `fit_layout` last."""
    if ax is None:
        margins = {"left": 0, "bottom": 0, "right": 1, "top": 1}
        figure, ax = plt.subplots(figsize=size, layout="none", gridspec_kw=margins)
        figure.set_gid(RESIZABLE_GID)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def fit_layout(ax: Axes) -> Axes:
    """Reserve space for the ticks, titles and legend of `ax`, and return it.

    A figure from `prepare_axes` is resized to the tight bounding box of `ax`. In any other figure,
    `ax` is narrowed by the legend's width. Unlike a layout engine, this runs once, not per draw.
    """
    figure = ax.get_figure(root=True)
    assert figure is not None
    if figure.get_layout_engine() is not None:
        return ax
    position = ax.get_position(original=True)
    if figure.get_gid() == RESIZABLE_GID and len(figure.axes) == 1:
        axes_bbox = position.transformed(figure.transFigure)
        # The minimum margin of 0.35 inches reserves space for a title that the caller adds later.
        extent = ax.get_tightbbox() or axes_bbox
        padded_boxes = [extent.padded(0.12 * figure.dpi), axes_bbox.padded(0.35 * figure.dpi)]
        figure_bbox = Bbox.union(padded_boxes)
        figure.set_size_inches(figure_bbox.width / figure.dpi, figure_bbox.height / figure.dpi)
        (left, bottom), (right, top) = (axes_bbox.get_points() - figure_bbox.p0) / figure_bbox.size
        ax.set_position(Bbox.from_extents(left, bottom, right, top))
    else:
        legend_width_fraction = measure_legend_width(ax) * figure.dpi / ax.figure.bbox.width
        ax.set_position(position.shrunk(max(1 - legend_width_fraction / position.width, 1 / 3), 1))
    ax.set_in_layout(True)  # set_position sets in_layout to False
    return ax


def measure_legend_width(ax: Axes) -> float:
    """Return how far the legend or colorbar extends to the right of `ax`, in inches."""
    boxes = [artist.get_tightbbox() for artist in [*ax.child_axes, ax.get_legend()] if artist]
    return max([0, *(box.x1 - ax.bbox.x1 for box in boxes if box)]) / ax.figure.dpi


def add_simulated_label(ax: Axes, is_simulated: bool) -> None:
    """Write SIMULATED_LABEL once in the top right corner of `ax` if `is_simulated`."""
    if is_simulated and not any(text.get_text() == SIMULATED_LABEL for text in ax.texts):
        ax.text(1, 1, SIMULATED_LABEL, transform=ax.transAxes, ha="right", va="top", **NOTE_STYLE)

"""Render a scene as a PNG, the fallback for viewers that cannot run widgets."""

import io
import math
import textwrap
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pcalab.plots.style import SIMULATED_LABEL, escape_mathtext
from pcalab.scenes.model import (
    TEXT_COLOR,
    Mark,
    Panel,
    Points,
    Polygons,
    Polyline,
    Scene,
    Segments,
    Text,
    Trace,
)

DPI = 96
POINTS_PER_PX = 72 / DPI
WIDTH_PX = 760
LINE_HEIGHT_PX = 19
CHARACTER_WIDTH_PX = 7
MAX_FULL_SIZE_TEXT_LENGTH = 42  # a longer Text string is drawn in a smaller font


def render_png(scene: Scene) -> bytes:
    """Return `scene` as the contents of a PNG file.

    >>> render_png(Scene([[Panel([], (0, 1), (0, 1))]], "Empty axes."))[1:4]
    b'PNG'
    """
    readouts = [f"{name}: {value}".replace(" ", "\xa0") for name, value in scene.readouts.items()]
    header_lines = [*_wrap_text("     ".join(readouts)), *_wrap_text(scene.message)]
    simulated_prefix = f"{SIMULATED_LABEL}. " if scene.simulated else ""
    footer_lines = _wrap_text(simulated_prefix + scene.footnote)
    legend_handles = {
        escape_mathtext(mark.label): _create_legend_handle(mark)
        for mark in scene.marks
        if not isinstance(mark, Text) and mark.label
    }
    max_label_length = max(map(len, legend_handles), default=0)
    legend_column_count = max(1, WIDTH_PX // (CHARACTER_WIDTH_PX * max_label_length + 60))
    legend_row_count = math.ceil(len(legend_handles) / legend_column_count)
    bottom = LINE_HEIGHT_PX * (len(footer_lines) + legend_row_count) + 10
    height = LINE_HEIGHT_PX * len(header_lines) + 10 + scene.height + bottom

    # A fixed layout needs one draw pass; constrained layout needs two.
    figure = Figure((WIDTH_PX / DPI, height / DPI), dpi=DPI, facecolor="white")
    figure.text(0.01, 1 - 6 / height, "\n".join(header_lines), va="top", size=9.5, linespacing=1.4)
    figure.text(0.01, 5 / height, "\n".join(footer_lines), va="bottom", size=9, style="italic")
    if legend_handles:
        options: dict[str, Any] = {"ncols": legend_column_count, "frameon": False, "fontsize": 9}
        anchor = (0.5, (bottom + 2) / height)
        figure.legend(
            legend_handles.values(),
            legend_handles,
            loc="upper center",
            bbox_to_anchor=anchor,
            **options,
        )
    left = 0.0
    for column, width_ratio in zip(scene.columns, scene.width_ratios, strict=True):
        width = WIDTH_PX * width_ratio / sum(scene.width_ratios)
        top = float(bottom + scene.height)
        total_height_ratio = sum(panel.height_ratio for panel in column)
        for panel in column:
            panel_height = scene.height * panel.height_ratio / total_height_ratio
            top -= panel_height
            bounds_px = _compute_axes_bounds(panel, left, top, width, panel_height)
            ax = figure.add_axes(tuple(np.divide(bounds_px, [WIDTH_PX, height] * 2)))
            _draw_panel(ax, panel)
        left += width
    buffer = io.BytesIO()
    FigureCanvasAgg(figure).print_png(buffer)
    return buffer.getvalue()


def _wrap_text(text: str) -> list[str]:
    return [escape_mathtext(line) for line in textwrap.wrap(text, WIDTH_PX // CHARACTER_WIDTH_PX)]


def _compute_axes_bounds(
    panel: Panel, x: float, y: float, width: float, height: float
) -> tuple[float, ...]:
    """Subtract the margins for tick labels and titles from the panel's bounds."""
    label_length = max(map(len, (panel.y_ticks or {}).values()), default=0)
    left = 16 + CHARACTER_WIDTH_PX * label_length + LINE_HEIGHT_PX * bool(panel.y_title)
    bottom = 6 + LINE_HEIGHT_PX * (bool(panel.x_ticks) + bool(panel.x_title))
    top = 6 + LINE_HEIGHT_PX * bool(panel.title)
    return x + left, y + bottom, width - left - 16, height - bottom - top


def _draw_panel(ax: Axes, panel: Panel) -> None:
    aspect = "equal" if panel.equal_aspect else "auto"
    ax.set(xlim=panel.x_limits, ylim=panel.y_limits, aspect=aspect)
    ax.set_title(escape_mathtext(panel.title), size=9.5, weight="bold", y=1, pad=4)
    ax.spines[:].set_visible(False)
    for axis, side, ticks, title in [
        (ax.xaxis, "bottom", panel.x_ticks or {}, panel.x_title),
        (ax.yaxis, "left", panel.y_ticks or {}, panel.y_title),
    ]:
        axis.set_ticks(list(ticks), [escape_mathtext(label) for label in ticks.values()], size=8.5)
        axis.set_label_text(escape_mathtext(title), size=9)
        axis.labelpad = 2
        ax.spines[side].set_visible(bool(ticks))
    for z_order, mark in enumerate(_interleave_marks(panel.marks, panel.draw_pass_count)):
        for artist in _draw_mark(ax, mark):
            artist.set_zorder(z_order)


def _interleave_marks(marks: list[Mark], pass_count: int) -> list[Mark]:
    if pass_count == 1:
        return marks
    return [
        replace(mark, xy=np.asarray(mark.xy)[index::pass_count])
        for index in range(pass_count)
        for mark in marks
        if isinstance(mark, Points) and mark.size
    ]


def _draw_mark(ax: Axes, mark: Mark) -> list[Any]:
    color = _resolve_color(mark)
    if isinstance(mark, Text):
        size = 9 * min(1, MAX_FULL_SIZE_TEXT_LENGTH / max([1, *map(len, mark.text)]))
        return [
            ax.text(x, y, escape_mathtext(text), color=color, ha=mark.align, va="center", size=size)
            for (x, y), text in zip(mark.xy, mark.text, strict=True)
        ]
    if isinstance(mark, Polygons):
        polygons = PolyCollection(list(mark.vertices), facecolors=color, alpha=mark.opacity)
        return [ax.add_collection(polygons, autolim=False)]
    style = _get_line_style(mark)
    if not isinstance(mark, Segments):
        is_clipped = not isinstance(mark, Trace) or mark.xy[0, 1] > ax.get_ylim()[1]
        x, y = np.asarray(mark.xy).reshape(-1, 2).T
        return [ax.add_line(Line2D(x, y, clip_on=is_clipped, **style))]
    if mark.arrow:
        arrow_style = {"arrowstyle": "-|>", "shrinkA": 0, "shrinkB": 0, **style}
        endpoints = zip(mark.start, mark.end, strict=True)
        return [ax.annotate("", end, start, arrowprops=arrow_style) for start, end in endpoints]
    lines = LineCollection(list(np.stack([mark.start, mark.end], axis=1)), **style)
    return [ax.add_collection(lines, autolim=False)]


def _get_line_style(mark: Mark) -> dict[str, Any]:
    style = {"color": _resolve_color(mark), "alpha": getattr(mark, "opacity", 1)}
    if isinstance(mark, Segments | Polyline):
        return style | {"lw": mark.width * POINTS_PER_PX, "ls": "--" if mark.dashed else "-"}
    style |= {"ls": "", "marker": "o", "markersize": 9 * POINTS_PER_PX, "markeredgewidth": 0}
    if isinstance(mark, Points):
        style |= {"marker": mark.shape, "markersize": mark.size * POINTS_PER_PX}
        if mark.hollow:
            style |= {"markerfacecolor": "none", "markeredgewidth": 1.5 * POINTS_PER_PX}
    return style


def _create_legend_handle(mark: Mark) -> Artist:
    if isinstance(mark, Polygons):
        return Patch(facecolor=_resolve_color(mark), alpha=max(mark.opacity, 0.5))
    style = _get_line_style(mark)
    style.update(alpha=1, markersize=8 * POINTS_PER_PX)
    return Line2D([], [], **style)


def _resolve_color(mark: Mark) -> str:
    return "#222222" if mark.color == TEXT_COLOR else mark.color

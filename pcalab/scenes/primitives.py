"""Constructors for the marks, limits and panels that several widgets use.

This module does not import pandas, so that the course's first widget loads quickly.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pcalab.scenes.model import Limits, Mark, Panel, Polygons, Segments, Trace


def compute_padded_limits(values: np.ndarray) -> Limits:
    """Return the range of `values`, extended by 8% at each end."""
    padding = 0.08 * float(np.ptp(values)) or 1.0
    return float(values.min()) - padding, float(values.max()) + padding


def create_square_panel(
    marks: list[Mark], radius: float, *titles: str, center: Any = (0, 0), **options: Any
) -> Panel:
    """Create a panel with equal aspect, whose axes extend `radius` from `center`."""
    x_limits, y_limits = (
        (float(coordinate - radius), float(coordinate + radius)) for coordinate in center
    )
    arguments: list[Any] = [marks, x_limits, y_limits, *titles]
    return Panel(*arguments, **{"equal_aspect": True, **options})


def create_trace_panel(traces: list[Mark], *arguments: Any, **options: Any) -> Panel:
    """Create a panel whose x axis is the main slider's value, which a drag changes."""
    x = next(mark.xy[0, 0] for mark in traces if isinstance(mark, Trace))
    return Panel(traces, *arguments, **{"drag_handles": np.array([[x, np.nan]]), **options})


def create_line(start: ArrayLike, end: ArrayLike, color: str, **style: Any) -> Segments:
    """Create one segment. `style` takes the other fields of `Segments`."""
    return Segments(np.array([start], float), np.array([end], float), color, **style)


def compute_rectangles(
    left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike
) -> np.ndarray:
    """Return the vertices of axis-aligned rectangles. The arguments are broadcast.

    >>> compute_rectangles(0, [1, 2], 0, 3)[1].tolist()
    [[0.0, 0.0], [2.0, 0.0], [2.0, 3.0], [0.0, 3.0]]
    """
    vertices = np.empty((np.broadcast(left, right, bottom, top).size, 4, 2))
    vertices[:, 0, 0] = vertices[:, 3, 0] = left
    vertices[:, 1, 0] = vertices[:, 2, 0] = right
    vertices[:, 0, 1] = vertices[:, 1, 1] = bottom
    vertices[:, 2, 1] = vertices[:, 3, 1] = top
    return vertices


def create_bars(heights: ArrayLike, color: str, start: float = 1, label: str = "") -> Polygons:
    """Create vertical bars at x = start, start + 1, ..."""
    x = start + np.arange(np.size(heights))
    return Polygons(compute_rectangles(x - 0.35, x + 0.35, 0, heights), color, label=label)


def create_bar_panel(
    marks: list[Mark], labels: Iterable[object], y_limits: Limits, **options: Any
) -> Panel:
    """Create a panel for bars at x = 1, 2, ..., with one tick for each of `labels`."""
    ticks = {float(x): str(label) for x, label in enumerate(labels, start=1)}
    return Panel(marks, (0.4, len(ticks) + 0.6), y_limits, x_ticks=ticks, **options)


def create_angle_ticks(maximum: int, step: int) -> dict[float, str]:
    """Create ticks from 0° to `maximum` inclusive."""
    return {angle: f"{angle}°" for angle in range(0, maximum + 1, step)}


def get_point_style(point_count: int) -> tuple[float, float]:
    """Return a marker size and an opacity that limit overplotting."""
    return (7, 0.9) if point_count <= 150 else (5, 0.6) if point_count <= 800 else (3, 0.4)


def count_decimals(value: float) -> int:
    """Return the number of decimals that gives a positive `value` four significant digits.

    >>> count_decimals(2), count_decimals(489.9)
    (3, 1)
    """
    return max(0, 3 - math.floor(math.log10(value * (1 + 1e-9))))


def align_signs(scores: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Negate each column of `scores` whose dot product with that of `reference` is negative."""
    return scores * np.where((scores * reference).sum(axis=0) < 0, -1, 1)

"""Point labels with collision avoidance."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.transforms import IdentityTransform

from pcalab.plots import palette
from pcalab.plots.style import NOTE_STYLE, wrap_text

MAX_LABEL_COUNT = 300
MIN_OFFSET_PT = 4.5  # distance from a label to its anchor
MAX_OFFSET_PT = 60
OBSTACLE_RADIUS_PT = 2
LABEL_MARGIN_PT = 1.8
NOTE_HEIGHT_PT = 10  # margin reserved for notes at the top and bottom of the Axes


class Label(NamedTuple):
    """Text anchored at `xy`. If `variable` is true, it is bold and `xy` is an arrow's tip."""

    name: str
    xy: np.ndarray
    color: str = palette.VARIABLES
    variable: bool = False


def add_labels(
    ax: Axes, labels: Sequence[Label], avoid: np.ndarray | None = None, total: int = 0
) -> None:
    """Draw labels that never overlap each other and, where possible, overlap no marker.

    Args:
        ax: the Axes to draw in.
        labels: the labels in descending priority. Those that do not fit are hidden.
        avoid: additional (x, y) points that labels should not overlap, in data coordinates.
        total: the label count before any selection. If fewer are drawn, a note gives both counts.

    >>> import matplotlib.pyplot as plt
    >>> add_labels(ax := plt.gca(), [Label("centre", np.array([0.5, 0.5]))])
    >>> ax.texts[0].get_text()
    'centre'
    """
    if labels:
        layout = _LabelLayout(ax, labels[:MAX_LABEL_COUNT], avoid, max(total, len(labels)))
        ax.add_collection(layout, autolim=False)


class _LabelLayout(LineCollection):
    """Leader lines that position their labels at draw time, when size and limits are final."""

    def __init__(
        self, ax: Axes, labels: Sequence[Label], avoid: np.ndarray | None, total_count: int
    ) -> None:
        super().__init__([], colors="#6E6E6E", linewidths=0.5, zorder=1.5)
        self.set(transform=IdentityTransform(), in_layout=False)
        self.anchors = np.array([label.xy for label in labels], dtype=float)
        self.arrow_tips = self.anchors[[label.variable for label in labels]]
        self.obstacles = self.anchors if avoid is None else np.vstack([avoid, self.anchors])
        self.total_count = total_count
        self.annotations = [_create_annotation(ax, label) for label in labels]
        self.note = ax.text(0.995, 0.005, "", transform=ax.transAxes, ha="right", va="bottom")
        self.note.set(**NOTE_STYLE)
        self.cache_key: tuple[Any, ...] = ()
        self.leader_lines = np.empty((0, 2, 2))

    def draw(self, renderer: RendererBase) -> None:
        ax = self.axes
        assert isinstance(ax, Axes)
        pixels_per_point = ax.figure.dpi / 72
        # savefig can draw twice; reuse the positions while size and limits are unchanged.
        cache_key = (*np.round(ax.bbox.size, 2), *ax.viewLim.extents, pixels_per_point)
        if cache_key != self.cache_key:
            self.cache_key = cache_key
            self._position_labels(ax, renderer, pixels_per_point)
        self.set_segments(list(self.leader_lines * pixels_per_point + ax.bbox.p0))
        super().draw(renderer)

    def _position_labels(self, ax: Axes, renderer: RendererBase, pixels_per_point: float) -> None:
        axes_size = np.divide(ax.bbox.size, pixels_per_point)
        anchors = _transform_to_points(ax, self.anchors)
        visible_indices = np.flatnonzero(((anchors >= 0) & (anchors <= axes_size)).all(axis=1))
        boxes = []
        for anchor, annotation in zip(anchors, self.annotations, strict=True):
            annotation.set_visible(True)  # hidden text has no extent
            size = np.divide(annotation.get_window_extent(renderer).size, pixels_per_point)
            boxes.append((*anchor, *size, ""))
            annotation.set_visible(False)
        requested_boxes = [boxes[index] for index in visible_indices]
        allocated_boxes = _allocate_boxes(requested_boxes, self._collect_obstacles(ax), *axes_size)
        lines = []
        for left, bottom, width, height, _, index in allocated_boxes:
            label_index = visible_indices[index]
            annotation, anchor = self.annotations[label_index], anchors[label_index]
            annotation.set_visible(True)
            annotation.xyann = (left - anchor[0], bottom - anchor[1])
            lines.append([anchor, anchor.clip((left, bottom), (left + width, bottom + height))])
        self.leader_lines = np.reshape(lines, (-1, 2, 2))
        note = f"{len(allocated_boxes):,} of {self.total_count:,} labels shown"
        self.note.set_text(note if len(allocated_boxes) < self.total_count else "")

    def _collect_obstacles(self, ax: Axes) -> np.ndarray:
        """Return rows of (x, y, radius) in points, for markers, anchors and arrow shafts."""
        shaft_points = np.linspace(0.3, 0.97, 20)[:, None, None] * self.arrow_tips
        obstacle_sets = [
            (self.obstacles, OBSTACLE_RADIUS_PT),
            (shaft_points.reshape(-1, 2), MIN_OFFSET_PT),
        ]
        for markers in ax.collections:
            if isinstance(markers, PathCollection) and len(areas := markers.get_sizes()):
                obstacle_sets.append((np.asarray(markers.get_offsets()), np.sqrt(areas.min()) / 2))
        obstacle_arrays = []
        for coordinates, radius in obstacle_sets:
            # Deduplicate as complex numbers, which is faster than np.unique(axis=0).
            points = np.unique(_transform_to_points(ax, coordinates).round() @ [1, 1j])
            radii = np.full(len(points), radius)
            obstacle_arrays.append(np.column_stack([points.real, points.imag, radii]))
        return np.vstack(obstacle_arrays)


def _create_annotation(ax: Axes, label: Label) -> Any:
    offset = (MIN_OFFSET_PT, MIN_OFFSET_PT)
    text = wrap_text(label.name)
    annotation = ax.annotate(text, tuple(label.xy), offset, textcoords="offset points")
    annotation.set_annotation_clip(False)  # `_LabelLayout` hides labels outside the Axes.
    font_options = {"fontsize": 9, "fontweight": "bold"} if label.variable else {"fontsize": 8}
    annotation.set(color=label.color, va="bottom", zorder=5, in_layout=False, **font_options)
    return annotation


def _transform_to_points(ax: Axes, coordinates: np.ndarray) -> np.ndarray:
    """Convert data coordinates to typographic points from the lower left corner of `ax`."""
    return (ax.transData.transform(coordinates) - ax.bbox.p0) * 72 / ax.figure.dpi


def _allocate_boxes(boxes: list[Any], obstacles: np.ndarray, width: float, height: float) -> Any:
    # textalloc.allocate draws the whole figure first, so call its placement step directly.
    from textalloc import get_non_overlapping_boxes

    unused_parameters = ["lines_xyxy", "scatter_plot_bbs", "text_scatter_sizes", "direction"]
    options: dict[str, Any] = dict.fromkeys([*unused_parameters, "priority_strategy"])
    allocated_boxes, _ = get_non_overlapping_boxes(
        boxes,
        xlims=(0, width),
        ylims=(NOTE_HEIGHT_PT, height - NOTE_HEIGHT_PT),
        aspect_ratio=width / max(1, height - 2 * NOTE_HEIGHT_PT),
        margin=LABEL_MARGIN_PT / width,
        min_distance=MIN_OFFSET_PT / width,
        max_distance=MAX_OFFSET_PT / width,
        nbr_candidates=300,
        scatter_xy=obstacles[:, :2],
        scatter_sizes=obstacles[:, 2],
        draw_all=True,  # allow overlap with markers, but not labels, as a fallback
        verbose=False,
        draw_lines=False,
        avoid_label_lines_overlap=False,
        avoid_crossing_label_lines=False,
        **options,
    )
    return allocated_boxes

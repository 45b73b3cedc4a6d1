"""Draw samples as markers, with optional centroids, convex hulls and ellipses for each group."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pcalab.errors import format_names
from pcalab.plots import palette
from pcalab.plots.coloring import GradientColoring, GroupColoring
from pcalab.plots.legends import (
    LegendEntry,
    create_group_entries,
    create_marker_entry,
    create_missing_entry,
)
from pcalab.stats.outlines import compute_centroid, compute_convex_hull, compute_ellipse

CENTROID_AREA = 130  # square points
# An ellipse that exceeds the data limits by more than this multiple of the data range is omitted,
# because autoscaling to it would cause overplotting.
MAX_ELLIPSE_MARGIN_RATIO = 1.5
ELLIPSE_KINDS = {
    None: [],
    "data": ["data"],
    "confidence": ["confidence"],
    "both": ["data", "confidence"],
}
# Line style and fill opacity of each kind of polygon.
POLYGON_STYLES: dict[str, Any] = {
    "hull": ("-", 0.1),
    "data": ("--", 0.06),
    "confidence": ("-", 0.25),
}


class OutlineOptions(NamedTuple):
    """The group summaries to draw. The fields are parameters of `pcalab.plots.scores`."""

    means: bool = False
    hulls: bool = False
    ellipses: str | None = None
    level: float = 0.95


def draw_points(
    ax: Axes,
    points: np.ndarray,
    coloring: GroupColoring | GradientColoring,
    weights: np.ndarray | None = None,
    area_scale: float = 1,
) -> list[LegendEntry]:
    """Draw a marker for each row of `points`, and return the legend entries."""
    areas = np.full(len(points), area_scale * np.clip(4000 / len(points), 10, 34))
    if weights is not None:
        areas = np.maximum(4 * areas * weights / weights.max(), 3)
    style: dict[str, Any] = {"linewidths": 0, "alpha": 0.85, "zorder": 2}
    if isinstance(coloring, GradientColoring):
        x, y = points.T
        is_nan = np.isnan(coloring.values)
        legend_entries = [create_missing_entry()] if is_nan.any() else []
        if legend_entries:
            ax.scatter(x[is_nan], y[is_nan], areas[is_nan], palette.MISSING, **style)
        style["cmap"] = palette.GRADIENT
        ax.scatter(x[~is_nan], y[~is_nan], areas[~is_nan], coloring.values[~is_nan], **style)
    else:
        group_styles, group_count = coloring.legend, len(coloring.names)
        legend_entries = create_group_entries(group_styles[:group_count])
        legend_entries += create_group_entries(group_styles[group_count:])
        _scatter_by_marker(ax, points, coloring, coloring.codes, areas, **style)
    if weights is not None:
        legend_entries.append(create_marker_entry("area shows weight", palette.RESIDUALS))
    return legend_entries


def draw_outlines(
    ax: Axes,
    points: np.ndarray,
    coloring: GroupColoring,
    outlines: OutlineOptions,
    weights: np.ndarray | None = None,
) -> list[LegendEntry]:
    """Draw the requested outlines, and return legend entries that name any omitted ellipse."""
    weights = np.ones(len(points)) if weights is None else weights
    # Unlabelled samples form a group only if no sample is labelled.
    is_grouped = (weights > 0) & ((coloring.codes >= 0) | (not coloring.names))
    codes = np.unique(coloring.codes[is_grouped]).tolist()
    masks = {code: coloring.codes == code for code in codes}
    groups = {code: (points[mask], weights[mask]) for code, mask in masks.items()}
    legend_entries: list[LegendEntry] = []
    if outlines.means:
        centroids = np.reshape([compute_centroid(*group) for group in groups.values()], (-1, 2))
        areas = np.full(len(codes), CENTROID_AREA)
        _scatter_by_marker(ax, centroids, coloring, codes, areas, ec="k", linewidths=1, zorder=3)
        handle = Line2D([], [], linestyle="", marker="o", markersize=10, mfc="none", mec="black")
        legend_entries.append((handle, "group mean"))
    if outlines.hulls:
        hulls = {code: compute_convex_hull(*group) for code, group in groups.items()}
        legend_entries.append((_draw_polygons(ax, hulls, coloring, "hull"), "convex hull"))
    margin = MAX_ELLIPSE_MARGIN_RATIO * np.ptp(points, axis=0).max()
    lower_bounds, upper_bounds = points.min(axis=0) - margin, points.max(axis=0) + margin
    for kind in ELLIPSE_KINDS[outlines.ellipses]:
        ellipses, omitted_groups = {}, []
        for code, group in groups.items():
            vertices = compute_ellipse(
                *group, level=outlines.level, is_confidence_region=kind == "confidence"
            )
            if len(vertices) and ((lower_bounds <= vertices) & (vertices <= upper_bounds)).all():
                ellipses[code] = vertices
            else:
                omitted_groups.append(coloring.names[code] if coloring.names else "all samples")
        name = f"{100 * outlines.level:g}% {kind} ellipse" + "\nof the mean" * (kind != "data")
        if omitted_groups:
            name += f"\n(omitted, too few samples: {format_names(omitted_groups)})"
        legend_entries.append((_draw_polygons(ax, ellipses, coloring, kind), name))
    return legend_entries


def _scatter_by_marker(
    ax: Axes, points: np.ndarray, coloring: GroupColoring, codes: Any, areas: Any, **style: Any
) -> None:
    """Create one collection per marker, which draws faster than one per group."""
    unique_codes, style_indices = np.unique(codes, return_inverse=True)
    styles = [coloring.get_style(code) for code in unique_codes]
    colors = to_rgba_array([color for color, _ in styles])[style_indices]
    markers = np.array([marker for _, marker in styles])[style_indices]
    marker_rows = {marker: np.flatnonzero(markers == marker) for _, marker in styles}
    pass_count = palette.compute_draw_pass_count(len(points)) if len(marker_rows) > 1 else 1
    for pass_index, marker in product(range(pass_count), marker_rows):
        rows = marker_rows[marker][pass_index::pass_count]
        x, y = points[rows].T
        ax.scatter(x, y, s=areas[rows], c=colors[rows], marker=marker, **style)


def _draw_polygons(
    ax: Axes, polygons: dict[int, np.ndarray], coloring: GroupColoring, kind: str
) -> Patch:
    """Draw the polygon of each group code, and return a grey legend handle."""
    linestyle, opacity = POLYGON_STYLES[kind]
    colors = [coloring.get_style(code)[0] for code in polygons]
    collection = PolyCollection(list(polygons.values()), edgecolors=colors, linestyles=linestyle)
    collection.set(facecolor=to_rgba_array(colors, opacity), zorder=1, gid=kind)
    ax.add_collection(collection)
    return Patch(fc=to_rgba(palette.VARIABLES, opacity), ec="#595959", linestyle=linestyle)

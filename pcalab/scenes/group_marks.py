"""Marks for grouped samples: points, centroids, and centroid-to-point segments."""

from collections.abc import Sequence

import numpy as np

from pcalab.plots.palette import STYLE_COUNT, get_group_style
from pcalab.scenes.model import TEXT_COLOR, Mark, Points, Segments
from pcalab.validation.groups import Groups


def create_group_points(
    xy: np.ndarray, groups: Groups, tooltips: Sequence[str], size: float = 7, opacity: float = 1
) -> list[Mark]:
    """Create one mark for each group. Only groups with a unique style get a legend entry."""
    return [
        Points(
            xy[rows],
            *get_group_style(code),
            size,
            opacity,
            label=f"{groups.title} {groups.names[code]}".strip() if code < STYLE_COUNT else "",
            tooltips=[tooltips[row] for row in rows],
        )
        for code, rows in enumerate(groups.rows)
    ]


def add_centroids(sample_marks: list[Mark], xy: np.ndarray, groups: Groups) -> list[Mark]:
    """Return centroid-to-point segments, `sample_marks` and centroid markers, in draw order."""
    centroids = groups.compute_means(xy)
    segments, centroid_markers = [], []
    for code, rows in enumerate(groups.rows):
        color, centroid = get_group_style(code)[0], centroids[code : code + 1]
        segments.append(Segments(centroid.repeat(len(rows), axis=0), xy[rows], color, opacity=0.3))
        centroid_markers.append(Points(centroid, color, size=14))
    tooltips = [
        f"centroid of {groups.title} {name}\n{size} sample{'s' * (size > 1)}"
        for name, size in zip(groups.names, groups.sizes.tolist(), strict=True)
    ]
    centroid_outlines = Points(
        centroids, TEXT_COLOR, size=15, hollow=True, label="centroid", tooltips=tooltips
    )
    return [*segments, *sample_marks, *centroid_markers, centroid_outlines]

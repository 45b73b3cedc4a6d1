"""Legends and colorbars to the right of the Axes, where they occlude no data."""

from collections.abc import Sequence
from math import ceil

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D

from pcalab.plots import palette
from pcalab.plots.coloring import MISSING_VALUE_LABEL, GradientColoring
from pcalab.plots.style import wrap_text

type LegendEntry = tuple[Artist, str]

LINE_HEIGHT_INCHES = 0.19


def create_marker_entry(name: str, color: str, marker: str = "o") -> LegendEntry:
    """Return a legend entry that shows one marker. With color="none" it shows only `name`."""
    return Line2D([], [], linestyle="", marker=marker, color=color, markeredgewidth=0), name


def create_missing_entry(marker: str = "o") -> LegendEntry:
    """Return the legend entry of the samples whose colour variable is missing."""
    return create_marker_entry(MISSING_VALUE_LABEL, palette.MISSING, marker)


def create_group_entries(
    styles: Sequence[tuple[str, str, str]], max_count: int = palette.STYLE_COUNT
) -> list[LegendEntry]:
    """Return entries for the first `max_count` (name, colour, marker), and an overflow count."""
    entries = [create_marker_entry(*style) for style in styles[:max_count]]
    if overflow_count := len(styles[max_count:]):
        entries.append(create_marker_entry(f"{overflow_count:,} more reuse these styles", "none"))
    return entries


def add_legend(ax: Axes, entries: Sequence[LegendEntry], title: str = "") -> None:
    """Add a legend with as many columns as the height of `ax` requires, unless it is empty."""
    if not entries:
        return
    names = [wrap_text(name) for _, name in entries]
    line_count = sum(name.count("\n") + 1 for name in names)
    max_line_count = max(1, int(ax.bbox.height / ax.figure.dpi / LINE_HEIGHT_INCHES) - bool(title))
    ax.legend(
        [handle for handle, _ in entries],
        names,
        title=wrap_text(title) or None,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        ncols=ceil(line_count / max_line_count),
        frameon=False,
        fontsize=9,
        title_fontproperties={"size": 9, "weight": "bold"},
        alignment="left",
        handlelength=1.4,
        handletextpad=0.5,
        labelspacing=0.35,
        columnspacing=1,
    )


def add_colorbar(ax: Axes, gradient: GradientColoring, entries: Sequence[LegendEntry]) -> None:
    """Add a colorbar, below a legend of any `entries`."""
    colorbar_ax = ax.inset_axes((1.04, 0 if entries else 0.15, 0.03, 0.6 if entries else 0.7))
    mappable = ScalarMappable(Normalize(*gradient.limits), palette.GRADIENT)
    colorbar = ax.figure.colorbar(mappable, cax=colorbar_ax, label=wrap_text(gradient.title))
    colorbar.outline.set_visible(False)
    colorbar_ax.locator_params(axis="y", nbins=4)
    add_legend(ax, entries)

"""Colours and markers shared by figures and widgets. Does not import matplotlib."""

SAMPLES = "#5B7C99"  # ungrouped samples
FIRST_LINE = "#9A4FD0"  # the projection line, and PC1
SECOND_LINE = "#B8860B"  # the orthogonal line, and PC2
RESIDUALS = "#8C8C8C"  # residuals and background elements
Y_FROM_X = "#009E73"  # the two regression lines
X_FROM_Y = "#E69F00"
POSITIVE = "#D55E00"
NEGATIVE = "#2A86C8"
VARIABLES = "#333333"  # arrows in a biplot or a correlation circle
MISSING = "#C4C4C4"  # samples whose colour variable is missing

# Adapted from Okabe & Ito's colour-blind-safe palette.
GROUPS = ("#2A86C8", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56C4E9", "#7A7A7A")
# Matplotlib marker codes. The lengths are coprime, so colour-marker pairs have period 35.
SHAPES = ("o", "^", "s", "D", "v")
STYLE_COUNT = len(GROUPS) * len(SHAPES)
GRADIENT = "viridis"  # colormap for continuous variables
# Evenly spaced stops of GRADIENT, for renderers other than matplotlib.
GRADIENT_STOP_COLORS = (
    "#440154", "#472D7B", "#3B528B", "#2C728E", "#21918C", "#28AE80", "#5EC962", "#ADDC30",
    "#FDE725",
)  # fmt: skip
DIVERGING = "RdBu_r"  # colormap for correlations: blue is negative, red is positive
_TINT_FRACTIONS = (0, 0.62, -0.5, 0.33, -0.25)  # positive blends with white, negative with black


def get_group_style(index: int) -> tuple[str, str]:
    """Return the colour and marker of the group at `index` in the sorted groups."""
    return GROUPS[index % len(GROUPS)], SHAPES[index % len(SHAPES)]


def get_group_color(index: int) -> str:
    """Return one of STYLE_COUNT colours, for plots in which markers cannot encode the group.

    >>> get_group_color(0) == GROUPS[0], len(set(map(get_group_color, range(35))))
    (True, 35)
    """
    cycle, color_index = divmod(index, len(GROUPS))
    tint = _TINT_FRACTIONS[cycle % len(_TINT_FRACTIONS)]
    channels = bytes.fromhex(GROUPS[color_index][1:])
    blended_channels = (
        round(channel + abs(tint) * (255 * (tint > 0) - channel)) for channel in channels
    )
    return "#" + bytes(blended_channels).hex().upper()


def compute_draw_pass_count(point_count: int) -> int:
    """Return the number of interleaved draw passes that prevents one group occluding others.

    >>> [compute_draw_pass_count(point_count) for point_count in (500, 5_000, 1_000_000)]
    [1, 5, 16]
    """
    return max(1, min(point_count // 1000, 16))

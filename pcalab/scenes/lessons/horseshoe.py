"""The score plot of one ecological gradient as a function of the gradient's length."""

import numpy as np

from pcalab.plots.palette import GRADIENT_STOP_COLORS, RESIDUALS
from pcalab.scenes.model import Mark, Panel, Points, Polyline, Scene, Text
from pcalab.scenes.primitives import align_signs, create_square_panel
from pcalab.scenes.spec import Slider, WidgetSpec
from pcalab.stats.pca import pca

SITE_COUNT = 35
MAX_GRADIENT_LENGTH = 16
PEAK_ABUNDANCE = 100
AXIS_LIMIT = 110
LABEL_OFFSET = 16  # in score units
SPECIES_OPTIMA = np.arange(-12, 13)
SITE_COLORS = GRADIENT_STOP_COLORS[2:]  # the first two stops have low contrast in a dark theme
REVERSAL_COUNT_LABEL = "Steps that go backwards on PC1"


def create_spec() -> WidgetSpec:
    """Plot 35 simulated sites on PC1 and PC2, with a slider for the length of their gradient.

    Each of 25 species has a Gaussian response with a standard deviation of 1, and no noise.

    >>> import pcalab as lab
    >>> lab.widgets.horseshoe().scene.readouts["Steps that go backwards on PC1"]
    '0 of 34'
    """
    position_limit = MAX_GRADIENT_LENGTH / 2 + 0.5
    grid = np.linspace(-position_limit, position_limit, 171)
    curves = [
        Polyline(np.column_stack([grid, response]), RESIDUALS, width=1, opacity=0.6)
        for response in _compute_abundances(grid).T
    ]

    def build_scene(length: int) -> Scene:
        positions = np.linspace(-length / 2, length / 2, SITE_COUNT)
        fit = pca(_compute_abundances(positions), n_components=2)
        # Fix the signs, so that site 1 is at the upper left in every frame.
        scores = align_signs(fit.scores.to_numpy(), np.column_stack([positions, positions**2]))
        reversal_count = np.count_nonzero(np.diff(scores[:, 0]) < 0)
        gradient_panel = Panel(
            [*curves, *_create_site_points(np.column_stack([positions, np.full(SITE_COUNT, -7)]))],
            (-position_limit, position_limit),
            (-14, PEAK_ABUNDANCE + 5),
            "Position on the gradient",
            "Abundance",
            "Species (curves) and sites (dots)",
        )
        # Offset the end labels along the curve's tangents, so that they overlap no point.
        tangents = scores[[0, -1]] - scores[[1, -2]]
        offsets = LABEL_OFFSET * tangents / np.linalg.norm(tangents, axis=1, keepdims=True)
        end_labels = Text(scores[[0, -1]] + offsets, ["1", str(SITE_COUNT)])
        score_marks = [Polyline(scores, RESIDUALS), *_create_site_points(scores), end_labels]
        score_panel = create_square_panel(score_marks, AXIS_LIMIT, "PC1", "PC2", "Score plot")
        return Scene(
            [[gradient_panel], [score_panel]],
            "Sites along one gradient of species, and the same sites on PC1 and PC2.",
            {
                "Variance explained by PC1": f"{fit.explained.iloc[0]:.0%}",
                "Variance explained by PC2": f"{fit.explained.iloc[1]:.0%}",
                REVERSAL_COUNT_LABEL: f"{reversal_count} of {SITE_COUNT - 1}",
            },
            "A step goes from one site to the next along the gradient.",
            simulated=True,
        )

    slider = Slider.from_range("Gradient length", 1, MAX_GRADIENT_LENGTH, default=1)
    return WidgetSpec(build_scene, {"length": slider})


def _compute_abundances(positions: np.ndarray) -> np.ndarray:
    return PEAK_ABUNDANCE * np.exp(-(np.subtract.outer(positions, SPECIES_OPTIMA) ** 2) / 2)


def _create_site_points(xy: np.ndarray) -> list[Mark]:
    blocks = np.array_split(np.arange(SITE_COUNT), len(SITE_COLORS))
    return [
        Points(xy[rows], color, tooltips=[f"site {row + 1}" for row in rows])
        for rows, color in zip(blocks, SITE_COLORS, strict=True)
    ]

"""The reconstruction of a table from its first k components."""

import math
from functools import partial

import numpy as np

from pcalab.errors import DataError
from pcalab.plots.palette import NEGATIVE, POSITIVE, SAMPLES
from pcalab.scenes.model import Mark, Panel, Polygons, Scene
from pcalab.scenes.primitives import compute_rectangles
from pcalab.scenes.spec import Slider, WidgetSpec
from pcalab.stats.pca import pca
from pcalab.stats.result import PCA
from pcalab.validation.measurements import Table

MAX_SAMPLE_COUNT, MAX_VARIABLE_COUNT = 100, 15
MAX_Z_SCORE = 2.5  # the magnitude at which a tile fills its cell


def create_spec(table: Table) -> WidgetSpec:
    """Compare the standardised `table` with its reconstruction from k components.

    Raises:
        DataError: if `table` has more than 100 samples or 15 variables.

    >>> import pcalab as lab
    >>> lab.widgets.rebuild(lab.datasets.athletes()).scene.readouts["Variance rebuilt"]
    '34%'
    """
    fit = pca(table, scale=True)
    if len(fit.scores) > MAX_SAMPLE_COUNT or len(fit.loadings) > MAX_VARIABLE_COUNT:
        raise DataError(
            f"Expected at most {MAX_SAMPLE_COUNT} samples and {MAX_VARIABLE_COUNT} variables, but "
            f"found {len(fit.scores)} and {len(fit.loadings)}. Use pca(table).reconstruct(k)."
        )
    original_panel = _create_hinton_panel(fit, len(fit.variances), "The real table")
    slider = Slider("Components kept", range(len(fit.variances) + 1), 1)
    return WidgetSpec(partial(_build_scene, fit, original_panel), {"k": slider})


def _build_scene(fit: PCA, original_panel: Panel, k: int) -> Scene:
    percentages = 100 * fit.variable_cos2.to_numpy()[:, :k].sum(axis=1)
    y = -np.arange(len(percentages))
    component_count = len(fit.variances)
    cos2_panel = Panel(
        [Polygons(compute_rectangles(0, percentages, y - 0.35, y + 0.35), SAMPLES)],
        (0, 100),
        original_panel.y_limits,
        "Variance rebuilt (%)",
        y_ticks=original_panel.y_ticks,
    )
    reconstruction_panel = _create_hinton_panel(fit, k, f"Rebuilt from {k} of {component_count}")
    messages = {
        0: "With no components, every sample is the average one.",
        component_count: "With every component, the table is back exactly.",
    }
    explained_ratio = fit.explained.iloc[:k].sum()
    return Scene(
        [[original_panel, reconstruction_panel], [cos2_panel]],
        "A standardised table as coloured tiles, above the same table rebuilt from components.",
        {"Variance rebuilt": f"{explained_ratio:.0%}", "Scores for each sample": str(k)},
        messages.get(k, "The larger a tile, the further the value is from its variable's mean."),
        width_ratios=(2, 1),
        height=500,
        simulated=fit.simulated,
    )


def _create_hinton_panel(fit: PCA, k: int, title: str) -> Panel:
    """Create a Hinton diagram of the rank-`k` reconstruction, with samples in columns."""
    values = fit.scores.to_numpy()[:, :k] @ fit.loadings.to_numpy()[:, :k].T
    x, row = np.indices(values.shape).reshape(2, -1)
    marks: list[Mark] = []
    for sign, color, label in [(1, POSITIVE, "above the mean"), (-1, NEGATIVE, "below the mean")]:
        half_width = np.sqrt((sign * values.ravel() / MAX_Z_SCORE).clip(0, 1)) / 2
        square_vertices = compute_rectangles(
            x - half_width, x + half_width, -row - half_width, -row + half_width
        )
        marks.append(Polygons(square_vertices, color, label=label))
    samples, variables = fit.scores.index, fit.loadings.index
    tick_indices = range(0, len(samples), math.ceil(len(samples) / 9))
    return Panel(
        marks,
        (-0.6, len(samples) - 0.4),
        (0.4 - len(variables), 0.6),
        str(samples.name or "sample"),
        title=title,
        x_ticks={index: str(samples[index]) for index in tick_indices},
        y_ticks={-index: str(name) for index, name in enumerate(variables)},
    )

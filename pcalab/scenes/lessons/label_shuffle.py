"""A permutation test on an unbalanced design, with free or within-batch permutations."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcalab.plots.palette import FIRST_LINE, RESIDUALS
from pcalab.scenes.group_marks import add_centroids, create_group_points
from pcalab.scenes.model import TEXT_COLOR, Mark, Panel, Points, Polygons, Scene, Text
from pcalab.scenes.primitives import (
    align_signs,
    compute_rectangles,
    create_line,
    create_square_panel,
)
from pcalab.scenes.spec import Checkbox, Slider, WidgetSpec
from pcalab.stats.dsc import compute_dsc
from pcalab.stats.pca import pca
from pcalab.validation.groups import Groups

BATCH_CODES = np.repeat([0, 1], 12)
GROUP_CODES = np.repeat([0, 1, 0, 1], [10, 2, 2, 10])
GENE_COUNT = 20
BATCH_DISTANCE, GROUP_DISTANCE = 8, 5  # between centroids, in noise standard deviations
PERMUTATION_COUNT = 99
BIN_EDGES = np.linspace(0, 10, 41)


class PermutationTest(NamedTuple):
    """The scores, and the groups and pseudo-F of each permutation. Index 0 is unpermuted."""

    scores: np.ndarray
    groupings: list[Groups]
    f_values: np.ndarray


def create_spec() -> WidgetSpec:
    """Step through the permutations of a test on two simulated groups in two batches.

    >>> import pcalab as lab
    >>> lab.widgets.label_shuffle().spec.build_scene(99, False, False).readouts["p-value so far"]
    '0.01'
    """
    sliders = {"shuffle_count": Slider("Shuffles", range(PERMUTATION_COUNT + 1))}
    controls = {
        "is_stratified": Checkbox("Shuffle within batches"),
        "has_effect": Checkbox("Treatment has an effect"),
    }
    return WidgetSpec(build_scene, sliders, controls)


def build_scene(shuffle_count: int, is_stratified: bool, has_effect: bool) -> Scene:
    """Build the score plot and the null distribution after `shuffle_count` permutations."""
    scores, groupings, all_f_values = run_permutation_test(is_stratified, has_effect)
    groups = groupings[shuffle_count]
    f_values = all_f_values[: shuffle_count + 1]
    tooltips = [f"sample {row + 1}\nbatch {code + 1}" for row, code in enumerate(BATCH_CODES)]
    marks = add_centroids(create_group_points(scores, groups, tooltips), scores, groups)
    marks.append(Text(np.array([[-4, 7], [4, 7]]), ["batch 1", "batch 2"]))
    title = f"Shuffle {shuffle_count}" if shuffle_count else "Real labels"
    extreme_count = int((f_values[1:] >= f_values[0]).sum())
    treated_counts = np.bincount(BATCH_CODES, groups.codes)
    return Scene(
        [
            [create_square_panel(marks, 8, "PC1", "PC2", title)],
            [_create_histogram_panel(f_values)],
        ],
        "A score plot coloured by the current labels, and a histogram of the shuffles' pseudo-F.",
        {
            "Real F": f"{f_values[0]:.2f}",
            "F of these labels": f"{f_values[-1]:.2f}",
            "Shuffles that reach the real F": f"{extreme_count} of {shuffle_count}",
            "p-value so far": f"{(1 + extreme_count) / (1 + shuffle_count):.2f}",
        },
        "Labelled as treated: {:.0f} in batch 1, and {:.0f} in batch 2.".format(*treated_counts),
        height=340,
        simulated=True,
    )


def simulate_expression(has_effect: bool) -> np.ndarray:
    """Return samples × genes of normal noise, with orthogonal batch and group effects."""
    values = np.random.default_rng(0).normal(size=(len(BATCH_CODES), GENE_COUNT))
    values[:, 0] += BATCH_DISTANCE * BATCH_CODES
    values[:, 1] += GROUP_DISTANCE * GROUP_CODES * has_effect
    return values


@cache
def run_permutation_test(is_stratified: bool, has_effect: bool) -> PermutationTest:
    """Permute GROUP_CODES, within each batch or freely, and compute each pseudo-F."""
    values, rng = simulate_expression(has_effect), np.random.default_rng(0)
    blocks = GROUP_CODES.reshape(2 if is_stratified else 1, -1)
    permuted_labels = [rng.permuted(blocks, axis=1).ravel() for _ in range(PERMUTATION_COUNT)]
    names = pd.Index(["control", "treated"])
    groupings = [Groups(codes, names, "") for codes in [GROUP_CODES, *permuted_labels]]
    # DSC² is the ratio of the sums of squares, and `chance`² that of the degrees of freedom.
    results = [compute_dsc(values, groups) for groups in groupings]
    f_values = np.array([(result.value / result.chance) ** 2 for result in results])
    scores = pca(values, n_components=2).scores.to_numpy()
    return PermutationTest(align_signs(scores, values[:, :2]), groupings, f_values)


def _create_histogram_panel(f_values: np.ndarray) -> Panel:
    """Plot a histogram of `f_values[1:]`, and mark `f_values[0]` and `f_values[-1]`."""
    heights = np.histogram(f_values[1:], BIN_EDGES)[0]
    bars = compute_rectangles(BIN_EDGES[:-1], BIN_EDGES[1:], 0, heights)
    marks: list[Mark] = [
        Polygons(bars, RESIDUALS, label="shuffles so far"),
        create_line((f_values[0], 0), (f_values[0], 40), FIRST_LINE, width=2, label="real F"),
        Points(np.array([[f_values[-1], -1.2]]), TEXT_COLOR, "D", label="F of these labels"),
    ]
    return Panel(marks, (0, BIN_EDGES[-1]), (-2.5, 40), "Pseudo-F", "Shuffles", "Null distribution")

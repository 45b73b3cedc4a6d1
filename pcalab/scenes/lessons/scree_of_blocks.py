"""The effect of correlation and sample size on a scree plot whose true eigenvalues are known."""

from functools import cache

import numpy as np

from pcalab import datasets
from pcalab.plots.palette import POSITIVE, SAMPLES
from pcalab.scenes.model import TEXT_COLOR, Mark, Points, Polyline, Scene
from pcalab.scenes.primitives import create_bar_panel, create_bars
from pcalab.scenes.spec import Checkbox, Dropdown, Slider, WidgetSpec
from pcalab.stats.parallel_analysis import count_retained_components, parallel_analysis
from pcalab.stats.pca import pca, pca_from_covariance

SAMPLE_SIZES = (15, 30, 100, 300, 1000)
BETWEEN_WITHIN_RATIO = 0.25  # between-block correlation / within-block correlation
COMPONENT_NUMBERS = range(1, 11)


def create_spec() -> WidgetSpec:
    """Simulate ten variables in blocks of 8 and 2, and plot sample and true eigenvalues.

    >>> import pcalab as lab
    >>> lab.widgets.scree_of_blocks().scene.readouts["Parallel analysis keeps"]
    '2'
    """
    correlation_slider = Slider.from_range("Correlation within a block", 0, 0.95, 0.05, default=0.8)
    controls = {
        "sample_size": Dropdown("Samples", SAMPLE_SIZES, 100),
        "seed": Dropdown("Study", range(1, 21)),
        "is_zoomed": Checkbox("Zoom in"),
    }
    return WidgetSpec(build_scene, {"correlation": correlation_slider}, controls)


def build_scene(
    correlation: float, sample_size: int, seed: int = 1, is_zoomed: bool = False
) -> Scene:
    """Build one study's scree plot, with the true eigenvalues and the null thresholds."""
    eigenvalues = _compute_sample_eigenvalues(correlation, sample_size, seed)
    thresholds = _compute_thresholds(sample_size)
    true_count = 2 if correlation else 0
    retained_count = count_retained_components(eigenvalues, thresholds)
    threshold_xy = np.column_stack([COMPONENT_NUMBERS, thresholds])
    true_xy = np.column_stack([COMPONENT_NUMBERS, _compute_true_eigenvalues(correlation)])
    marks: list[Mark] = [
        create_bars(eigenvalues, SAMPLES, label="This study"),
        Polyline(threshold_xy, POSITIVE, 2, dashed=True, label="Noise threshold"),
        Points(true_xy, TEXT_COLOR, "D", 8, label="Truth"),
    ]
    panel = create_bar_panel(
        marks,
        COMPONENT_NUMBERS,
        (0, 3 if is_zoomed else 10),
        x_title="Component",
        y_title="Eigenvalue",
    )
    message = "Parallel analysis finds what was planted." if true_count else "This is pure noise."
    if retained_count < true_count:
        message = "A real dimension is lost in the noise."
    elif retained_count > true_count:
        message = "A false alarm: by chance, noise has passed the threshold."
    cumulative_ratios = eigenvalues.cumsum() / eigenvalues.sum()
    return Scene(
        [[panel]],
        f"The scree plot of ten variables in {sample_size:,} samples, with the true eigenvalues.",
        {
            "Planted dimensions": str(true_count),
            "Components to reach 90%": str(np.searchsorted(cumulative_ratios, 0.9) + 1),
            "Parallel analysis keeps": str(retained_count),
        },
        message,
        height=320,
        simulated=True,
        footnote="Bars above 3 are cut off." * is_zoomed,
    )


@cache
def _compute_sample_eigenvalues(correlation: float, sample_size: int, seed: int) -> np.ndarray:
    between_correlation = BETWEEN_WITHIN_RATIO * correlation
    table = datasets.simulate_blocks(
        within=correlation, between=between_correlation, n=sample_size, seed=seed
    )
    return pca(table, scale=True).variances.to_numpy()


@cache
def _compute_true_eigenvalues(correlation: float) -> np.ndarray:
    matrix = datasets.block_correlations(
        within=correlation, between=BETWEEN_WITHIN_RATIO * correlation
    )
    return pca_from_covariance(matrix).variances.to_numpy()


@cache
def _compute_thresholds(sample_size: int) -> np.ndarray:
    # Permutation removes all correlation, so the thresholds depend only on the sample size.
    noise = datasets.simulate_blocks(within=0, between=0, n=sample_size)
    return parallel_analysis(noise, scale=True).thresholds.to_numpy()

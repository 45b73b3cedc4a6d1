"""The bootstrap variation of PC1, and of the plane of PC1 and PC2, against sample size."""

from functools import cache

import numpy as np

from pcalab import datasets
from pcalab.plots.palette import FIRST_LINE, Y_FROM_X
from pcalab.scenes.model import Panel, Points, Scene, Segments
from pcalab.scenes.primitives import create_square_panel, get_point_style
from pcalab.scenes.spec import Dropdown, Slider, WidgetSpec
from pcalab.stats.decomposition import compute_svd

SAMPLE_SIZES = (10, 20, 40, 80, 160, 320, 640)
VARIANCES_BY_SEPARATION = {"well separated": (9, 3, 0.3), "nearly tied": (6.1, 5.9, 0.3)}
RESAMPLE_COUNT = 400
DRAWN_RESAMPLE_COUNT = 60
PANEL_RADIUS = 12


def create_spec() -> WidgetSpec:
    """Resample a simulated cloud of three variables, and draw each resample's PC1 and plane.

    >>> import pcalab as lab
    >>> lab.widgets.bootstrap_axes().scene.readouts["Variances"]
    '9, 3, 0.3'
    """
    return WidgetSpec(
        build_scene,
        {"sample_size": Slider("Samples", SAMPLE_SIZES, 20)},
        {"separation": Dropdown("PC1 and PC2", list(VARIANCES_BY_SEPARATION))},
    )


def build_scene(sample_size: int, separation: str) -> Scene:
    """Build the xy and xz panels for `sample_size` samples with the variances of `separation`."""
    points, loadings = _fit_resamples(sample_size, separation)
    # The sample covariance is diagonal, so the original PC1 is the x axis and the original
    # plane's normal is the z axis. The angle between two planes is that between their normals.
    axes, normals = loadings[:, :, 0], loadings[:, :, 2]
    axis_angle, plane_angle = map(_compute_angle_percentile, (axes[:, 0], normals[:, 2]))
    plane_sections = np.column_stack([normals[:, 2], -normals[:, 0]])  # intersections with y = 0
    top_panel = _create_panel(points[:, :2], axes[:, :2], FIRST_LINE, "y", "From above: PC1")
    side_panel = _create_panel(
        points[:, ::2], plane_sections, Y_FROM_X, "z", "From the side: the plane"
    )
    return Scene(
        [[top_panel], [side_panel]],
        f"PC1, and the plane of PC1 and PC2, in bootstrap resamples of {sample_size} samples.",
        {
            "Variances": ", ".join(map(str, VARIANCES_BY_SEPARATION[separation])),
            "95% of PC1 axes within": f"{axis_angle:.0f}°",
            "95% of planes within": f"{plane_angle:.0f}°",
        },
        height=340,
        simulated=True,
        footnote=(
            f"{DRAWN_RESAMPLE_COUNT} of {RESAMPLE_COUNT} resamples are drawn. "
            "Angles are measured from the fit to the original samples."
        ),
    )


@cache
def _fit_resamples(sample_size: int, separation: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the samples, and loadings with the shape (resample, variable, component)."""
    covariance = np.diag(VARIANCES_BY_SEPARATION[separation])
    points = datasets.simulate_cloud(covariance, sample_size).to_numpy()
    resamples = np.random.default_rng(0).choice(points, (RESAMPLE_COUNT, sample_size))
    resamples -= resamples.mean(axis=1, keepdims=True)
    return points, np.array([compute_svd(resample, 3).loadings for resample in resamples])


def _compute_angle_percentile(cosines: np.ndarray) -> float:
    """Return the 95th percentile of the acute angles with these `cosines`, in degrees."""
    return float(np.degrees(np.percentile(np.arccos(np.abs(cosines).clip(max=1)), 95)))


def _create_panel(
    xy: np.ndarray, directions: np.ndarray, color: str, y_title: str, title: str
) -> Panel:
    """Create a scatter plot of `xy`, with lines through the origin along `directions`."""
    drawn_directions = directions[:DRAWN_RESAMPLE_COUNT]
    norms = np.linalg.norm(drawn_directions, axis=1, keepdims=True)
    endpoints = PANEL_RADIUS * drawn_directions / norms
    marker_size, opacity = get_point_style(len(xy))
    lines = Segments(-endpoints, endpoints, color, opacity=0.4)
    points = Points(xy, size=marker_size - 1, opacity=opacity)
    return create_square_panel([points, lines], PANEL_RADIUS, "x", y_title, title)

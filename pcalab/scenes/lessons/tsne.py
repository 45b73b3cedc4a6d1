"""PCA beside the precomputed t-SNE embeddings that data/make_tsne.py writes."""

import numpy as np
import pandas as pd

from pcalab.locations import get_shipped_directory
from pcalab.plots.palette import RESIDUALS
from pcalab.scenes.group_marks import create_group_points
from pcalab.scenes.model import Polyline, Scene
from pcalab.scenes.primitives import create_square_panel
from pcalab.scenes.spec import Slider, WidgetSpec
from pcalab.stats.pca import pca
from pcalab.validation.groups import Groups, validate_groups

WIDTH_LABEL, DISTANCE_LABEL = "Width of B ÷ width of A", "A to C ÷ A to B"
BORDER_MARK = Polyline(
    1.08 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]), RESIDUALS, 1
)


def create_spec() -> WidgetSpec:
    """Plot three simulated clusters by PCA and by t-SNE, with sliders for perplexity and seed.

    >>> import pcalab as lab
    >>> lab.widgets.tsne().scene.readouts["A to C ÷ A to B"]
    'true 4.0, PCA 4.0, t-SNE ...'
    """
    with np.load(get_shipped_directory("data") / "simulated_tsne.npz") as archive:
        values, embeddings = archive["values"].astype(float), archive["embeddings"].astype(float)
        perplexities, seeds = archive["perplexities"].tolist(), archive["seeds"].tolist()
        groups = validate_groups(archive["clusters"], pd.DataFrame(values))
    groups = groups._replace(title="Cluster")
    sample_names = [f"cell {number}" for number in range(1, len(values) + 1)]
    scores = pca(values, n_components=2).scores.to_numpy()
    score_marks = create_group_points(scores, groups, sample_names, 5, 0.7)
    score_panel = create_square_panel(score_marks, 1.1 * np.abs(scores).max(), "PC1", "PC2", "PCA")

    def build_scene(perplexity: int, seed: int) -> Scene:
        embedding = embeddings[perplexities.index(perplexity), seeds.index(seed)]
        # t-SNE coordinates have no units, so rescale each embedding to [-1, 1] and hide the ticks.
        xy = embedding - (embedding.min(axis=0) + embedding.max(axis=0)) / 2
        marks = create_group_points(xy / np.abs(xy).max(), groups, sample_names, 5, 0.7)
        panel = create_square_panel(
            [*marks, BORDER_MARK], 1.1, "", "", "t-SNE", x_ticks={}, y_ticks={}
        )
        ratios = np.transpose([_compute_ratios(table, groups) for table in (values, scores, xy)])
        return Scene(
            [[score_panel], [panel]],
            "Three clusters of cells, drawn by PCA and by t-SNE.",
            {
                label: "true {:.1f}, PCA {:.1f}, t-SNE {:.1f}".format(*row)
                for label, row in zip((WIDTH_LABEL, DISTANCE_LABEL), ratios, strict=True)
            },
            "The data never change: only the settings of t-SNE do.",
            simulated=True,
        )

    sliders = {"perplexity": Slider("Perplexity", perplexities, 30), "seed": Slider("Seed", seeds)}
    return WidgetSpec(build_scene, sliders)


def _compute_ratios(coordinates: np.ndarray, groups: Groups) -> tuple[float, float]:
    """Return the ratios of B's to A's RMS radius, and of the centroid distances AC to AB."""
    radii = [np.sqrt(coordinates[rows].var(axis=0).sum()) for rows in groups.rows]
    centroids = groups.compute_means(coordinates)
    distances = np.linalg.norm(centroids - centroids[0], axis=1)
    return radii[1] / radii[0], distances[2] / distances[1]

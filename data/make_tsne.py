"""Simulate three clusters, embed them with t-SNE, and write both to simulated_tsne.npz.

Requires scikit-learn. t-SNE amplifies rounding errors, so another platform or release can give
different embeddings: rerun tests/scenes/test_misleading_lessons.py, and rebuild chapter 14.
"""

from pathlib import Path

import numpy as np
from sklearn.manifold import TSNE

OUTPUT_PATH = Path(__file__).with_name("simulated_tsne.npz")
CELLS_PER_CLUSTER, VARIABLE_COUNT = 60, 10
# Each cluster's mean on the first two variables (0 on the others), and its standard deviation.
CLUSTERS = {"A": ((0, 0), 1), "B": ((0, 20), 3), "C": ((80, 0), 1)}
PERPLEXITIES = (2, 5, 10, 20, 30, 50, 100)
SEEDS = (1, 2, 3, 4, 5)


def simulate_clusters() -> np.ndarray:
    """Return cells × variables, whose sample moments per cluster equal those in `CLUSTERS`."""
    rng, blocks = np.random.default_rng(14), []
    for mean, standard_deviation in CLUSTERS.values():
        noise = rng.normal(size=(CELLS_PER_CLUSTER, VARIABLE_COUNT))
        block = standard_deviation * (noise - noise.mean(axis=0)) / noise.std(axis=0, ddof=1)
        block[:, :2] += mean
        blocks.append(block)
    return np.vstack(blocks).astype(np.float32)


def compute_embedding(values: np.ndarray, perplexity: int, seed: int) -> np.ndarray:
    """Return cells × 2 coordinates. With init="pca", they would barely depend on `seed`."""
    return TSNE(perplexity=perplexity, init="random", random_state=seed).fit_transform(values)


def main() -> None:
    values = simulate_clusters()
    embeddings = [
        [compute_embedding(values, perplexity, seed) for seed in SEEDS]
        for perplexity in PERPLEXITIES
    ]
    np.savez_compressed(
        OUTPUT_PATH,
        values=values,
        clusters=np.repeat(list(CLUSTERS), CELLS_PER_CLUSTER),
        perplexities=PERPLEXITIES,
        seeds=SEEDS,
        embeddings=np.array(embeddings, np.float32),
    )


if __name__ == "__main__":
    main()

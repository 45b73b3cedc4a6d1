"""Hierarchical clustering of samples, unconstrained or within batches."""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from pcalab.errors import DataError
from pcalab.validation.groups import Groups


class Tree(NamedTuple):
    """A clustering of samples.

    Attributes:
        merges: a SciPy linkage matrix, as accepted by `scipy.cluster.hierarchy.fcluster`.
        order: the row index of each leaf, from left to right.
        forced: for each merge, whether the batch labels determined it.
    """

    merges: np.ndarray
    order: np.ndarray
    forced: np.ndarray


def ward_tree(correlations: np.ndarray) -> Tree:
    """Cluster by Ward's method on the distance 1 - r, as R's hclust(method = "ward.D").

    Args:
        correlations: the samples × samples correlation matrix.

    Returns:
        The tree. A merge's height is its increase in the within-cluster sum of squares of the
        centred, unit-length rows.

    Raises:
        DataError: there are fewer than two samples.

    >>> ward_tree(np.array([[1, 0.2, 0.9], [0.2, 1, 0.2], [0.9, 0.2, 1]])).merges[0].round(6)
    array([0. , 2. , 0.1, 2. ])
    """
    # 1 - r is proportional to a squared Euclidean distance, and SciPy squares its input.
    merges = linkage(np.sqrt(_to_condensed_distances(correlations)), "ward")
    merges[:, 2] **= 2
    return Tree(merges, leaves_list(merges), np.zeros(len(merges), dtype=bool))


def supervised_tree(correlations: np.ndarray, groups: Groups) -> Tree:
    """Cluster by average linkage on 1 - r, with the maximum distance between batches.

    Args:
        correlations: the samples × samples correlation matrix.
        groups: the batches. Each becomes a cluster by construction.

    Returns:
        The tree, with leaves ordered by batch.

    Raises:
        DataError: there are fewer than two samples.

    >>> runs = Groups(np.array([1, 1, 0]), ["a", "b"], "run")
    >>> tree = supervised_tree(np.array([[1, 0.2, 0.9], [0.2, 1, 0.2], [0.9, 0.2, 1]]), runs)
    >>> tree.order.tolist(), tree.forced.tolist()
    ([2, 0, 1], [False, True])
    """
    distances = _to_condensed_distances(correlations)
    # Strictly above the maximum, so that a tie cannot split a batch.
    between_distance = distances.max() * (1 + 1e-6) + 1e-12
    distances[squareform(groups.codes[:, None] != groups.codes, checks=False)] = between_distance
    merges = linkage(distances, "average")
    leaves = leaves_list(merges)
    is_forced_merge = np.arange(len(merges)) >= len(merges) - groups.codes.max()
    return Tree(merges, leaves[np.argsort(groups.codes[leaves], kind="stable")], is_forced_merge)


def _to_condensed_distances(correlations: np.ndarray) -> np.ndarray:
    if len(correlations) < 2:
        raise DataError("Clustering needs at least two samples, one in each row.")
    return 1 - squareform(correlations, checks=False)

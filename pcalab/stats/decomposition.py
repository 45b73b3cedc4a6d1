"""The singular value decomposition (SVD) of a centred table, through its smaller Gram matrix."""

from typing import NamedTuple

import numpy as np

from pcalab.stats.centering import EPSILON

# Eigenvalues of a Gram matrix have an absolute error of about EPSILON times the largest.
# An eigenvalue above this fraction of the largest retains eight significant digits.
MIN_EIGENVALUE_RATIO = 1e-6
BLOCK_CELL_COUNT = 200_000  # 1.6 MB of float64, which fits in the CPU cache.


class SVDResult(NamedTuple):
    """Singular values, loadings (variables × components) and scores (samples × components)."""

    singular_values: np.ndarray
    loadings: np.ndarray
    scores: np.ndarray


def compute_svd(
    centered_values: np.ndarray,
    n_components: int,
    weights: np.ndarray | None = None,
    rounding_error: float = 0.0,
) -> SVDResult:
    """Compute the leading components. The largest loading of each component is positive.

    Args:
        centered_values: samples × variables. It may be overwritten.
        n_components, rounding_error: as in `compute_short_side_svd`.
        weights: frequency weights of the samples.

    >>> compute_svd(np.array([[3.0, -4], [-3, 4]]), 1).loadings.round(6).tolist()
    [[-0.6], [0.8]]
    """
    weighted_values = centered_values
    if weights is not None:
        weighted_values = centered_values * np.sqrt(weights)[:, None]
    singular_values, vectors = compute_short_side_svd(weighted_values, n_components, rounding_error)
    if len(centered_values) >= centered_values.shape[1]:
        # For a tall matrix, `vectors` are the loadings.
        loadings = vectors * compute_signs(vectors)
        return SVDResult(singular_values, loadings, _multiply_in_place(centered_values, loadings))

    # For a wide matrix, `vectors` are the scores, scaled to length 1.
    loadings = _multiply_in_place(weighted_values.T, vectors / singular_values)
    signs = compute_signs(loadings)
    loadings *= signs
    scores = vectors * (singular_values * signs) if weights is None else centered_values @ loadings
    return SVDResult(singular_values, loadings, scores)


def compute_short_side_svd(
    matrix: np.ndarray, n_components: int, rounding_error: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """Compute the largest singular values, and their vectors on the shorter side of `matrix`.

    Args:
        n_components: the maximum rank. Singular values at rounding-error level are omitted.
        rounding_error: the norm of the rounding error that `matrix` already contains.

    >>> singular_values, vectors = compute_short_side_svd(np.array([[3.0, 0], [0, 4], [0, 0]]), 2)
    >>> singular_values.tolist(), vectors.shape
    ([4.0, 3.0], (2, 2))
    """
    tall_matrix = matrix if len(matrix) >= matrix.shape[1] else matrix.T
    eigenvalues, vectors = np.linalg.eigh(tall_matrix.T @ tall_matrix)
    eigenvalues, vectors = eigenvalues[::-1][:n_components], vectors[:, ::-1]
    if eigenvalues[-1] > MIN_EIGENVALUE_RATIO * eigenvalues[0]:
        singular_values = np.sqrt(eigenvalues)
    else:
        # The R factor of QR has the singular values and right singular vectors of `tall_matrix`.
        svd = np.linalg.svd(np.asarray(np.linalg.qr(tall_matrix, mode="r")))
        singular_values, vectors = svd.S[:n_components], svd.Vh.T
    tolerance = 8 * np.sqrt(len(tall_matrix)) * EPSILON * singular_values[0] + rounding_error
    rank = max(1, int(np.count_nonzero(singular_values > tolerance)))
    return singular_values[:rank], np.ascontiguousarray(vectors[:, :rank])


def compute_signs(loadings: np.ndarray) -> np.ndarray:
    """Return the sign that makes each column's largest entry positive; the first, in a tie.

    >>> compute_signs(np.array([[0.6, -0.7], [-0.8, 0.7]])).tolist()
    [-1.0, -1.0]
    """
    max_positive, max_negative = loadings.max(axis=0), -loadings.min(axis=0)
    signs = np.where(max_positive >= max_negative, 1.0, -1.0)
    # Entries that differ only by rounding error count as tied.
    thresholds = np.maximum(max_positive, max_negative) * (1 - 1e-8)
    for column in np.flatnonzero(np.minimum(max_positive, max_negative) >= thresholds):
        row = np.argmax(np.abs(loadings[:, column]) >= thresholds[column])
        signs[column] = np.sign(loadings[row, column])
    return signs


def _multiply_in_place(tall_matrix: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Return `tall_matrix @ vectors`. A large product is written in place to avoid page faults."""
    width, n_components = vectors.shape
    if 2 * n_components < width:
        return (vectors.T @ tall_matrix.T).T  # column-major, for fast column reductions
    block_size = max(4 * width, min(len(tall_matrix) // 4, BLOCK_CELL_COUNT // width))
    buffer = np.empty_like(tall_matrix[:block_size, :n_components])
    for start in range(0, len(tall_matrix), block_size):
        block = tall_matrix[start : start + block_size]
        block[:, :n_components] = np.matmul(block, vectors, out=buffer[: len(block)])
    return tall_matrix[:, :n_components]

weighted_correlation:
  The other factor is centred, so this mean contributes 0:
    - "centered['father'] -> heights['father']"
    - "centered['daughter'] -> heights['daughter']"
  The operation is symmetric:
    - "weights @ products -> products @ weights"
rotation_matrix:
  A list holds the same numbers:
    - "np.array([[cosine, -sine], [sine, cosine]]) -> [[cosine, -sine], [sine, cosine]]"
slope_in_inches:
  Both scaled loadings of PC1 are equal, and the matrix is symmetric:
    - "loadings[:, 0] * sds -> sds"
    - "loadings[:, 0] -> loadings.T[:, 0]"
    - "(:, 0) -> (0, :)"
eigenvector_angle:
  A monotonic change of every variance preserves directions, proportions and ranks:
    - "features.cov() -> features.cov(ddof=0)"
  The last of two columns has index 1, and this eigenvector matrix is symmetric:
    - "(:, -1) -> (-1, :)"
    - "-1 -> 1"
  The angle is between 0 and 179 degrees already:
    - "np.degrees(np.arctan2(rise, run)) % 180 -> np.degrees(np.arctan2(rise, run))"
    - "np.degrees(np.arctan2(rise, run)) % 180 -> np.degrees(np.arctan2(rise, run)) % 181"
    - "np.degrees(np.arctan2(rise, run)) % 180 -> np.degrees(np.arctan2(rise, run)) % 179"
share_from_correlation:
  The matrix is symmetric, and the order of the eigenvalues is irrelevant:
    - "np.linalg.eigh -> np.linalg.eig"
  eigh reads only the lower triangle:
    - "[1, r] -> [1, *]"
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "both.sum() -> both.sum(axis=None)"
  The eigenvalues of any 2 × 2 correlation matrix sum to 2:
    - "both.sum -> eigenvalues.sum"
    - "both.sum -> variances.sum"

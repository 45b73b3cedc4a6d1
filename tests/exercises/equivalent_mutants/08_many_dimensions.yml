true_eigenvalues:
  The matrix is symmetric, and the order of the eigenvalues is irrelevant:
    - "np.linalg.eigh(truth).eigenvalues[::-1] -> np.linalg.eigh(truth).eigenvalues"
    - "np.linalg.eigh -> np.linalg.eig"
    - "np.linalg.eigh(truth) -> np.linalg.eigh(truth.T)"
    - "-1 -> 1"
components_for_90:
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "(fit.explained.cumsum() < 0.9).sum() -> (fit.explained.cumsum() < 0.9).sum(axis=None)"
new_scores:
  Columns are matched by name, and later components are ignored:
    - "snp_fit.loadings[['PC1', 'PC2']] -> snp_fit.loadings"
  The order of the labels is irrelevant:
    - "['PC1', 'PC2'] -> ['PC2', 'PC1']"

projected_variance:
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "throws['shot'].var() -> throws['shot'].var(axis=None)"
  Every standardised column has variance and standard deviation 1:
    - "throws['shot'].var -> throws['shot'].std"
    - "throws['shot'] -> throws['discus']"
direction_at_30:
  A list holds the same numbers:
    - "np.array([np.cos(angle), np.sin(angle)]) -> [np.cos(angle), np.sin(angle)]"
best_angle:
  Within one step of the slider from the exact angle:
    - "best_angle = 45 -> best_angle = 46"
    - "best_angle = 45 -> best_angle = 44"
unscaled_angle:
  Within one step of the slider from the exact angle:
    - "unscaled_angle = 73 -> unscaled_angle = 74"
turtle_angle:
  Within one step of the slider from the exact angle:
    - "turtle_angle = 22 -> turtle_angle = 21"
slope_half_variance:
  A list holds the same numbers:
    - "np.array([1, 0.5]) -> [1, 0.5]"
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "(genes @ arrow).var() -> (genes @ arrow).var(axis=None)"
share_lost:
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "gene_scores['PC2'].var() -> gene_scores['PC2'].var(axis=None)"
    - "gene_scores.var().sum() -> gene_scores.var().sum(axis=None)"
  The components have the same total variance as the genes:
    - "gene_scores.var -> genes.var"
variance_along:
  A list holds the same numbers:
    - "np.array([np.cos(angle), np.sin(angle)]) -> [np.cos(angle), np.sin(angle)]"
  That argument is the default in pandas:
    - "(points @ direction).var(ddof=1) -> (points @ direction).var()"

align_loadings:
  The dot product is commutative:
    - "loadings @ reference -> reference @ loadings"
loading_interval:
  The bounds are accepted in either order:
    - "[0.025, 0.975] -> [0.975, 0.025]"
  About one resample in 1,000 from the lower bound, as another quantile definition would be:
    - "[0.025, 0.975] -> [0.02375, 0.975]"
    - "[0.025, 0.975] -> [0.02625, 0.975]"
score_distances:
  Columns that kept lacks become NaN, which the sum skips:
    - "kept / kept.std() -> athlete_scores / kept.std()"
    - "kept.std -> athlete_scores.std"
orthogonal_distances:
  The order of the dropped columns has no effect:
    - "['PC1', 'PC2'] -> ['PC2', 'PC1']"
refit_explained:
  The order of the dropped rows has no effect:
    - "[1, 17] -> [17, 1]"

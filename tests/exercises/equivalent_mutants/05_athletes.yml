points_correlation:
  labelled_fit is fit with the shot put renamed:
    - "fit.scores -> labelled_fit.scores"
  Negating the races changes only signs:
    - "fit.scores -> first_fit.scores"
hidden_event:
  labelled_fit is fit with the shot put renamed:
    - "fit.correlations -> labelled_fit.correlations"
  The mean or median of two values is half their sum, which preserves the ranking:
    - "(fit.correlations[['PC1', 'PC2']] ** 2).sum -> (fit.correlations[['PC1', 'PC2']] ** 2).mean"
    - "(fit.correlations[['PC1', 'PC2']] ** 2).sum -> (fit.correlations[['PC1', 'PC2']] ** 2).median"
  Negating the races changes only signs:
    - "fit.correlations -> first_fit.correlations"
  The order of the labels is irrelevant:
    - "['PC1', 'PC2'] -> ['PC2', 'PC1']"
  The answer is a name, and on these data this method selects the same one:
    - "['PC1', 'PC2'] -> ['PC2', 'PC2']"
throws_contribution:
  The order of the labels is irrelevant:
    - "['weight', 'disc', 'javel'] -> ['disc', 'javel', 'weight']"
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "(fit.loadings.loc[throws, 'PC2'] ** 2).sum() -> (fit.loadings.loc[throws, 'PC2'] ** 2).sum(axis=None)"
  Negating the races changes only signs:
    - "fit.loadings -> first_fit.loadings"
unscaled_leader:
  labelled is better with the shot put renamed:
    - "lab.pca(athletes) -> lab.pca(labelled)"
  The answer is a name, and on these data this method selects the same one:
    - "lab.pca(athletes).loadings['PC1'].abs() -> lab.pca(athletes).loadings['PC1']"
  Negating the races changes only signs:
    - "lab.pca(athletes) -> lab.pca(better)"

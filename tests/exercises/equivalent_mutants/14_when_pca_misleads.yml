site_distances:
  Squaring removes the sign:
    - "plants - plants.loc[1] -> plants.loc[1] - plants"
proportion_correlation:
  A constant factor does not change a correlation:
    - "cells.sum -> cells.mean"
one_hot_distance:
  The rows have no nonzero column in common, and squaring removes the sign:
    - "shapes.loc['Gyoza'] - shapes.loc['Manti'] -> shapes.loc['Gyoza'] + shapes.loc['Manti']"
    - "shapes.loc['Gyoza'] - shapes.loc['Manti'] -> shapes.loc['Manti'] - shapes.loc['Gyoza']"
compute_bray_curtis:
  axis=None is the default for one-dimensional data:
    - "*.sum() -> *.sum(axis=None)"
  The absolute value removes the sign:
    - "first - second -> second - first"
river_correlation:
  A distance matrix is symmetric:
    - "compute_pcoa(bray_curtis) -> compute_pcoa(bray_curtis.T)"
  The two tables have the same index:
    - "fish.index -> sites.index"
  Either sign is accepted:
    - "abs(first_axis.corr(*)) -> first_axis.corr(kilometres, method='spearman')"

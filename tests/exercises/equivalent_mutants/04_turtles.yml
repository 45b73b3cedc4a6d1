first_share:
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "(sds ** 2).sum() -> (sds ** 2).sum(axis=None)"
largest_score:
  The operation is symmetric:
    - "standard.loc[24] @ fit.loadings['PC1'] -> fit.loadings['PC1'] @ standard.loc[24]"
centimetre_loadings:
  shells is the numeric columns of turtles:
    - "shells.assign -> turtles.assign"
    - "shells['length'] -> turtles['length']"
mistyped_turtle:
  The order of the labels is irrelevant:
    - "['PC2', 'PC3'] -> ['PC3', 'PC2']"
  The answer is a name, and on these data this method selects the same one:
    - "['PC2', 'PC3'] -> ['PC2']"
    - "['PC2', 'PC3'] -> ['PC2', 'PC2']"
  The mean or median of two values is half their sum, which preserves the ranking:
    - "(across ** 2).sum -> (across ** 2).mean"
    - "(across ** 2).sum -> (across ** 2).median"

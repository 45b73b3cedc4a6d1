hidden_row:
  The answer is a name, and on these data this method selects the same one:
    - "chip.nunique(axis='columns') -> chip"
constant_taxa:
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "(ranks.std() == 0).sum() -> (ranks.std() == 0).sum(axis=None)"
  Each measure of spread is 0 for the same columns:
    - "ranks.std() -> ranks.std(ddof=0)"
    - "ranks.std -> ranks.var"
remove_batch_means:
  The mean over samples of their batch means is the overall mean:
    - "table.mean -> batch_means.mean"
treatment_component:
  The answer is a name, and on these data this method selects the same one:
    - "lab.r_squared(combat_fit, metadata) -> lab.r_squared(*, metadata)"

low_count_genes:
  The genes are ranked in the same order:
    - "logged.var() -> logged.var(ddof=0)"
    - "logged.var -> logged.std"
  The figure's loop leaves `table` bound to `logged`:
    - "logged.var -> table.var"
  The next gene has a mean above 200:
    - "logged.var().nlargest(500) -> logged.var().nlargest(501)"
  axis=None is the default for one-dimensional data:
    - "* -> (gene_means[top_genes] < 200).sum(axis=None)"
pseudo_f:
  Every cell is summed, in either order:
    - "* -> * ** 2).sum().sum(axis=None)"
    - "* -> * ** 2).sum(axis=None)"
    - "* -> * ** 2).sum(axis=1)"
  The difference is squared:
    - "table - table.mean() -> table.mean() - table"
    - "table - centroids -> centroids - table"
  The centroids have the same means and row count as the table:
    - "table.mean -> centroids.mean"
    - "len(table) -> len(centroids)"
held_out_accuracy:
  The length of the direction does not change the sign of a score:
    - "* @ direction -> * @ difference"
  axis=None is the default for one-dimensional data:
    - "*.mean() -> *(new_group == 'B')).mean(axis=None)"
  No score is exactly 0:
    - "held_out_scores > 0 -> held_out_scores >= 0"

loudest_genes_share:
  A monotonic change of every variance preserves directions, proportions and ranks:
    - "counts.var() -> counts.var(ddof=0)"
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "gene_variances.nlargest(150).sum() -> gene_variances.nlargest(150).sum(axis=None)"
    - "gene_variances.sum() -> gene_variances.sum(axis=None)"
most_variable_genes:
  A monotonic change of every variance preserves directions, proportions and ranks:
    - "table.var() -> table.var(ddof=0)"
    - "table.var -> table.std"
genes_in_pc1:
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "(all_loadings != 0).sum() -> (all_loadings != 0).sum(axis=None)"
  No loading equals 0, 1 or -1:
    - "all_loadings != 0 -> all_loadings != 1"
    - "all_loadings != 0 -> all_loadings != -1"
recipe_r_squared:
  The order of the labels is irrelevant:
    - "['Provenance', 'Italian_region'] -> ['Italian_region', 'Provenance']"

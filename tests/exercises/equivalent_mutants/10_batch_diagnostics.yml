shuffle_p_value:
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "(test.shuffled >= test.value).sum() -> (test.shuffled >= test.value).sum(axis=None)"
  No shuffle reaches the observed DSC, so hits is 0:
    - "(test.shuffled >= test.value).sum -> (test.shuffled >= test.value).mean"
    - "test.shuffled >= test.value -> test.shuffled > test.value"
    - "1 + hits -> 1 - hits"
    - "1 + hits -> 1"
batch_separation:
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "((table - centroids) ** 2).sum().sum() -> ((table - centroids) ** 2).sum().sum(axis=None)"
    - "((table - centroids) ** 2).sum() -> ((table - centroids) ** 2).sum(axis=None)"
    - "((centroids - table.mean()) ** 2).sum().sum() -> ((centroids - table.mean()) ** 2).sum().sum(axis=None)"
    - "((centroids - table.mean()) ** 2).sum() -> ((centroids - table.mean()) ** 2).sum(axis=None)"
  The next call sums the other axis:
    - "((table - centroids) ** 2).sum() -> ((table - centroids) ** 2).sum(axis=1)"
    - "((centroids - table.mean()) ** 2).sum() -> ((centroids - table.mean()) ** 2).sum(axis=1)"
  The sign is discarded later:
    - "table - centroids -> centroids - table"
    - "centroids - table.mean() -> table.mean() - centroids"
  The mean over samples of their batch means is the overall mean:
    - "table.mean -> centroids.mean"

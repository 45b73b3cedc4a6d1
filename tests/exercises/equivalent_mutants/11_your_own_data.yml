most_extreme_sample:
  The sign is discarded later:
    - "numbers - numbers.mean() -> numbers.mean() - numbers"
  A monotonic change of every variance preserves directions, proportions and ranks:
    - "numbers.std() -> numbers.std(ddof=0)"
swapped_birds:
  The order of the labels is irrelevant:
    - "['F07', 'F48'] -> ['F48', 'F07']"
pasted_birds:
  An Index holds the same names:
    - "list(finches.index[has_twin]) -> finches.index[has_twin]"

turtle_variances:
  The sign is discarded later:
    - "shells - shells.mean() -> shells.mean() - shells"
  Both tables have the same number of rows:
    - "len(shells) -> len(turtles)"
width_sd:
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "shells['width'].std() -> shells['width'].std(axis=None)"
  shells is the numeric columns of turtles:
    - "shells['width'] -> turtles['width']"
length_width_correlation:
  The operation is symmetric:
    - "(length, width) -> (width, length)"
    - "(shells['length'], shells['width']) -> (shells['width'], shells['length'])"
  shells is the numeric columns of turtles:
    - "shells['length'] -> turtles['length']"
    - "shells['width'] -> turtles['width']"
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "length.std() -> length.std(axis=None)"
    - "width.std() -> width.std(axis=None)"
scaled_width_sd:
  axis=None is the default for one-dimensional data, or the next call sums the rest:
    - "scaled['width'].std() -> scaled['width'].std(axis=None)"
  Every standardised column has variance and standard deviation 1:
    - "scaled['width'].std -> scaled['width'].var"
    - "scaled['width'] -> scaled['length']"
    - "scaled['width'] -> scaled['height']"

"""Infer whether a numeric column holds measurements or group labels."""

import numpy as np

MAX_GROUP_COUNT = 12
MAX_CONSECUTIVE_GROUP_COUNT = 35  # for consecutive labels 1, 2, 3, ...


def is_label_column(numbers: np.ndarray) -> bool:
    """Return whether the values are low-cardinality integers repeated across samples.

    >>> is_label_column(np.array([1, 2, 10, 2])), is_label_column(np.array([1.5, 2, 10, 2]))
    (True, False)
    """
    levels = np.unique(numbers)
    has_repeats = len(levels) <= max(3, len(numbers) / 2)
    is_consecutive = np.array_equal(levels, np.arange(1, len(levels) + 1))
    max_level_count = MAX_CONSECUTIVE_GROUP_COUNT if is_consecutive else MAX_GROUP_COUNT
    return bool((levels % 1 == 0).all()) and has_repeats and len(levels) <= max_level_count

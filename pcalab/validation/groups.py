"""Convert one label for each sample to groups, such as batches."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.validation.labels import is_label_column
from pcalab.validation.matching import align_to_samples


class Groups(NamedTuple):
    """Sample i belongs to group `names[codes[i]]`. `title` is the name of the label variable."""

    codes: np.ndarray
    names: pd.Index
    title: str

    @property
    def sizes(self) -> np.ndarray:
        """The number of samples in each group."""
        return np.bincount(self.codes, minlength=len(self.names))

    @property
    def rows(self) -> list[np.ndarray]:
        """The row indices of each group's samples."""
        return np.split(np.argsort(self.codes, kind="stable"), np.cumsum(self.sizes)[:-1])

    def compute_means(self, values: np.ndarray) -> np.ndarray:
        """Return the group means of `values`, as groups × columns."""
        return np.array([values[rows].mean(axis=0) for rows in self.rows])


def validate_groups(labels: Any, table: pd.DataFrame, parameter: str = "batch") -> Groups:
    """Require that `labels` divide the rows of `table` into two or more groups.

    The arguments are those of `align_to_samples`.

    Raises:
        DataError: if a label is missing, or the labels are all equal or all distinct.

    >>> groups = validate_groups([10, 2, 1, 2], pd.DataFrame(index=list("abcd")))
    >>> groups.names.tolist(), groups.codes.tolist(), groups.sizes.tolist()
    ([1, 2, 10], [2, 1, 0, 1], [1, 2, 1])
    """
    aligned_labels = align_to_samples(labels, table, parameter)
    categorical = to_categorical(aligned_labels)
    codes, names = categorical.codes.astype(np.intp), categorical.categories
    if (codes < 0).any():
        raise DataError(
            f"{parameter} is missing for sample {format_names(aligned_labels.index[codes < 0])}. "
            "Give each sample a label, or remove those samples."
        )
    if len(names) < 2:
        raise DataError(
            f"{parameter} has only one value ({format_names(names)}). It needs at least two."
        )
    if len(names) == len(codes):
        raise DataError(
            f"{parameter} has a different value for every sample "
            f"({format_names(names, max_count=3)}). Pass labels that samples share."
        )
    title = parameter if aligned_labels.name is None else str(aligned_labels.name)
    return Groups(codes, names, title)


def to_categorical_or_float(
    column: pd.Series, is_continuous: bool | None = None
) -> pd.Categorical | np.ndarray:
    """Convert continuous numbers to float, and labels to categories. Infinities become missing.

    If `is_continuous` is None, `is_label_column` decides for a numeric column.
    """
    column = column.infer_objects()
    if column.dtype.kind in "iuf":
        numbers = column.to_numpy(float, na_value=np.nan)
        is_finite = np.isfinite(numbers)
        if is_continuous is None:
            is_continuous = not is_label_column(numbers[is_finite])
        if is_continuous and is_finite.any():
            return np.where(is_finite, numbers, np.nan)
        column = column.where(is_finite)
    return to_categorical(column)


def to_categorical(labels: pd.Series) -> pd.Categorical:
    """Convert labels to categories in natural sort order. Missing and blank labels get code -1.

    The category order of a categorical input is preserved. Unused categories are removed.

    >>> to_categorical(pd.Series(["run10", "run2", " ", "run1"])).categories.tolist()
    ['run1', 'run2', 'run10']
    """
    if labels.dtype == object and pd.api.types.infer_dtype(labels).startswith("mixed-integer"):
        is_numeric = pd.api.types.infer_dtype(labels) == "mixed-integer-float"
        labels = labels.astype(float) if is_numeric else labels.map(str, na_action="ignore")
    categorical = pd.Categorical(labels).remove_unused_categories()
    names = categorical.categories
    if names.dtype.kind == "f" and (names.to_numpy(float) % 1 == 0).all():
        # Convert integer-valued floats, so that the label 1.0 is displayed as 1.
        return categorical.rename_categories([int(name) for name in names])
    if names.inferred_type != "string":
        return categorical
    categories = [name for name in names if name.strip()]
    # Replace only the lexicographic order that pandas assigns by default.
    if names.is_monotonic_increasing and not categorical.ordered:
        categories.sort(key=_get_natural_sort_key)
    return categorical.set_categories(categories)


def _get_natural_sort_key(name: str) -> list[Any]:
    """Split `name` into alternating text and numbers, so that "run2" sorts before "run10"."""
    tokens = re.split(r"(\d+(?:\.\d+)?)", name.casefold())
    return [float(token) if index % 2 else token for index, token in enumerate(tokens)]

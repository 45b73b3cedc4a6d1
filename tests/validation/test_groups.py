"""Conversion of labels to validated groups."""

import numpy as np
import pandas as pd
import pytest

from pcalab import DataError
from pcalab.validation.groups import to_categorical, validate_groups

TABLE = pd.DataFrame({"run": list("xyxy")}, index=["s1", "s2", "s3", "s4"])


@pytest.mark.parametrize(
    ("labels", "expected_names"),
    [
        ([10, 2, 1, 2], [1, 2, 10]),
        ([10.0, 2.0, 1.0, 2.0], [1, 2, 10]),
        (["10", "2", "1", "2"], ["1", "2", "10"]),
        (["10", 2, 1, "2"], ["1", "2", "10"]),
        (["B10", "b2", "B1", "b2"], ["B1", "b2", "B10"]),
        (["1.5", "1.25", "1", "1.25"], ["1", "1.25", "1.5"]),
        (pd.Categorical(["10", "2", "1", "2"]), ["1", "2", "10"]),
        (pd.Categorical(list("acbc"), categories=list("bzca")), ["b", "c", "a"]),
    ],
)
def test_labels_become_categories_in_natural_order(labels, expected_names):
    groups = validate_groups(labels, TABLE)
    assert list(map(repr, groups.names.tolist())) == list(map(repr, expected_names))
    assert groups.codes.tolist() == [2, 1, 0, 1]


def test_labels_are_matched_by_name_and_extra_samples_are_ignored():
    labels = pd.Series(list("ZBBAA"), index=["s9", "s4", "s3", "s2", "s1"], name="day")
    groups = validate_groups(labels.astype("category"), TABLE)
    assert groups.names[groups.codes].tolist() == list("AABB")
    assert groups.sizes.tolist() == [2, 2] and groups.title == "day"


def test_group_means_are_computed_in_group_order():
    groups = validate_groups("run", TABLE)
    values = np.array([[1.0], [10], [3], [20]])
    assert groups.compute_means(values).tolist() == [[2], [15]]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["A", None, "B", "B"], "missing for sample 's2'"),
        ([1, 1, np.nan, 2], "missing for sample 's3'"),
        (["A", "A", "B", " "], "missing for sample 's4'"),
        ([None] * 4, "missing for sample 's1'"),
        (["A"] * 4, r"only one value \('A'\)"),
        ([0.1, 0.7, 0.3, 0.2], "different value for every sample"),
        ({"s1": "A", "s2": "A", "s3": "B"}, "nothing for sample 's4'"),
    ],
)
def test_invalid_labels_raise(labels, message):
    with pytest.raises(DataError, match=message):
        validate_groups(labels, TABLE)


def test_to_categorical_allows_missing_labels_and_a_single_group():
    assert to_categorical(pd.Series(["a", None, "a"])).codes.tolist() == [0, -1, 0]

"""Labelled values are matched by name, never by position."""

import numpy as np
import pandas as pd
import pytest

from pcalab import DataError
from pcalab.validation.matching import align_to_samples, join_metadata

SAMPLES = pd.DataFrame(index=["1", "2"])


def test_row_order_and_extra_samples_are_ignored():
    metadata = pd.DataFrame({"sex": ["x", "m", "f"]}, index=[9, 2, 1])
    assert join_metadata(SAMPLES, metadata)["sex"].tolist() == ["f", "m"]
    assert align_to_samples(metadata["sex"], SAMPLES, "batch").tolist() == ["f", "m"]


def test_default_index_does_not_match_sample_names():
    with pytest.raises(DataError, match="nothing for sample '1', '2'"):
        align_to_samples(pd.Series(["a", "b", "c"]), SAMPLES, "batch")


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        (pd.DataFrame({"sex": ["f"]}, index=["1"]), "nothing for sample '2'"),
        (pd.DataFrame({"sex": list("ffm")}, index=list("112")), "Duplicate metadata sample.*'1'"),
        (pd.DataFrame({"id": [1, 2], "mother": [2, 1]}), "'id', 'mother' all hold sample names"),
    ],
)
def test_unmatched_metadata_raise(metadata, message):
    with pytest.raises(DataError, match=message):
        join_metadata(SAMPLES, metadata)


def test_sorted_metadata_are_matched_by_their_name_column():
    metadata = pd.DataFrame({"id": ["9", "2", "1"], "sex": ["x", "m", "f"]}).sort_values("sex")
    assert join_metadata(SAMPLES, metadata.iloc[[1, 0, 2]])["sex"].tolist() == ["f", "m"]


def test_named_range_index_matches_sample_names():
    sex = pd.Series(["f", "m"], index=pd.RangeIndex(1, 3, name="turtle"))
    assert align_to_samples(sex, SAMPLES, "batch").tolist() == ["f", "m"]


@pytest.mark.parametrize("seed", range(20))
def test_row_numbers_left_by_dropped_samples_never_match_a_measurement(seed):
    rng = np.random.default_rng(seed)
    metadata = pd.DataFrame({"age": rng.integers(0, 30, 30), "day": rng.integers(0, 30, 30)})
    row_numbers = np.sort(rng.choice(30, rng.integers(1, 30), replace=False))
    joined_metadata = join_metadata(pd.DataFrame(index=row_numbers), metadata)
    assert joined_metadata.equals(metadata.loc[row_numbers])


def test_integers_that_are_both_row_numbers_and_ids_raise_with_both_readings():
    samples, metadata = pd.DataFrame(index=[1, 2]), pd.DataFrame({"id": [1, 2, 3], "x": [*"abc"]})
    with pytest.raises(DataError, match=r"rename_axis\('row'\).*set_index\('id'\)"):
        join_metadata(samples, metadata)
    assert join_metadata(samples, metadata.rename_axis("row"))["x"].tolist() == ["b", "c"]
    assert join_metadata(samples, metadata.set_index("id"))["x"].tolist() == ["a", "b"]


def test_names_match_the_form_that_r_gives_them():
    names, r_names = ["a-1", "2 b"], ["a.1", "X2.b"]  # From make.names.
    for sample_names, metadata_names in [(names, r_names), (r_names, names)]:
        metadata = pd.DataFrame({"sex": ["m", "f"]}, metadata_names[::-1])
        assert join_metadata(pd.DataFrame(index=sample_names), metadata)["sex"].tolist() == [*"fm"]


@pytest.mark.parametrize(
    "names", [(["a+"], ["a-"]), (["a+", "a-"], ["a."]), (["a."], ["a+", "a-"])]
)
def test_names_that_differ_in_punctuation_do_not_match(names):
    samples, metadata = (pd.DataFrame(index=index) for index in names)
    with pytest.raises(DataError, match="nothing for sample"):
        join_metadata(samples, metadata)

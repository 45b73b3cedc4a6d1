"""`rank_threshold` against its definition, and on invalid input."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pcalab as lab


@given(st.lists(st.integers(0, 6), min_size=2, max_size=12), st.data())
def test_ranks_match_counts_of_larger_and_equal_values(row, data):
    keep = data.draw(st.integers(2, len(row)))
    expected = [
        max(1, keep - sum(other_value > value for other_value in row) - (row.count(value) - 1) / 2)
        for value in row
    ]
    ranks = lab.rank_threshold([row, np.exp(row)], keep)
    assert ranks.to_numpy().tolist() == [expected, expected]


def test_labels_metadata_and_simulated_flag_are_preserved(batch_table):
    batch_table.attrs["simulated"] = True
    original_table = batch_table.copy()
    ranks = lab.rank_threshold(batch_table, keep=5)
    assert ranks.columns.equals(batch_table.columns) and ranks["batch"].equals(batch_table["batch"])
    assert ranks.loc["s1", "g12"] == 5 and ranks.attrs["simulated"]
    assert batch_table.equals(original_table)


@pytest.mark.parametrize("keep", [1, 21, 2.5, None])
def test_out_of_range_keep_raises(batch_table, keep):
    with pytest.raises(lab.DataError, match="keep must be .*(at least 2|number of variables, 20)"):
        lab.rank_threshold(batch_table, keep)


def test_missing_value_raises(batch_table):
    batch_table.loc["s2", "g5"] = np.nan
    with pytest.raises(lab.DataError, match="Row 's2', column 'g5'"):
        lab.rank_threshold(batch_table, 5)

"""Batch correction by mean centring."""

import numpy as np
import pytest

import pcalab as lab


def test_unequal_batches_match_pandas(batch_table):
    table = batch_table.iloc[[9, 0, 5, 1, 10, 2, 6, 3, 7]]
    original_table, values = table.copy(), table.drop(columns="batch")
    expected = values - values.groupby(table["batch"]).transform("mean") + values.mean()
    centered_table = lab.center_batches(table, "batch")
    assert centered_table["batch"].equals(table["batch"]) and table.equals(original_table)
    np.testing.assert_allclose(centered_table[values.columns], expected)
    np.testing.assert_allclose(lab.center_batches(values, batch_table["batch"]), expected)


def test_uint8_values_do_not_overflow():
    values = np.array([[250], [254], [0], [4]], dtype=np.uint8)
    assert lab.center_batches(values, [1, 1, 10, 10])[0].tolist() == [125, 129, 125, 129]


def test_invalid_input_raises(batch_table):
    with pytest.raises(lab.DataError, match="'C' has only one sample"):
        lab.center_batches(batch_table.iloc[:9], "batch")
    with pytest.raises(lab.DataError, match="only one value"):
        lab.center_batches(batch_table.iloc[:4], "batch")
    batch_table.loc["s2", "g5"] = np.nan
    with pytest.raises(lab.DataError, match="Row 's2', column 'g5'"):
        lab.center_batches(batch_table, "batch")

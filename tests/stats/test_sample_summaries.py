"""Per-sample summary statistics, against NumPy's masked arrays."""

import numpy as np
import pandas as pd
import pytest

from pcalab.stats.sample_summaries import summarize_samples


@pytest.mark.filterwarnings("error:::pcalab")
@pytest.mark.parametrize("column_count", [1, 2, 5, 8])
def test_summaries_ignore_non_finite_values(column_count, monkeypatch):
    monkeypatch.setattr("pcalab.stats.sample_summaries.BLOCK_CELL_COUNT", 50)
    rng = np.random.default_rng(column_count)
    table = pd.DataFrame(rng.normal(1e6, size=(60, column_count))).rename(index=str)
    is_missing = rng.random(table.shape) < np.linspace(0, 1, 60)[:, None]  # fractions 0 to 1
    incomplete_table = table.mask(is_missing, rng.choice([np.nan, np.inf, -np.inf], table.shape))
    original_table = incomplete_table.copy()

    actual = summarize_samples(incomplete_table)

    masked_values = np.ma.array(table.to_numpy(), mask=is_missing)
    expected_columns = [
        masked_values.min(1),
        np.ma.median(masked_values, 1),
        masked_values.mean(1),
        masked_values.max(1),
    ]
    expected = np.ma.column_stack(
        [*expected_columns, masked_values.std(1, ddof=1), is_missing.mean(axis=1)]
    )
    np.testing.assert_allclose(actual, expected.filled(np.nan), rtol=1e-8)
    assert actual.index.equals(table.index) and incomplete_table.equals(original_table)

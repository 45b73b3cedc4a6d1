"""Summary statistics of each sample's row."""

import numpy as np
import pandas as pd

BLOCK_CELL_COUNT = 1_000_000  # limits each temporary copy that pandas makes to 8 MB


def summarize_samples(table: pd.DataFrame) -> pd.DataFrame:
    """Return each row's minimum, median, mean, maximum and sd, ignoring non-finite values.

    If there are non-finite values, a last column, "missing", holds their fraction in each row.

    >>> summarize_samples(pd.DataFrame([[1, 3, 8, None]]))
       minimum  median  mean  maximum        sd  missing
    0      1.0     3.0   4.0      8.0  3.605551     0.25
    """
    block_size = max(1, BLOCK_CELL_COUNT // table.shape[1])
    summary = pd.concat(
        _summarize_block(table.iloc[start : start + block_size])
        for start in range(0, len(table), block_size)
    )
    return summary if summary["missing"].any() else summary.drop(columns="missing")


def _summarize_block(block: pd.DataFrame) -> pd.DataFrame:
    values = block.to_numpy(float)
    block = pd.DataFrame(np.where(np.isfinite(values), values, np.nan), block.index)
    methods = {"minimum": "min", "median": "median", "mean": "mean", "maximum": "max", "sd": "std"}
    summary = pd.DataFrame(
        {name: getattr(block, method)(axis=1) for name, method in methods.items()}
    )
    return summary.assign(missing=block.isna().mean(axis=1))

"""Labels and provenance, shared by the simulators."""

import pandas as pd


def mark_simulated(table: pd.DataFrame) -> pd.DataFrame:
    """Set `attrs["simulated"]`, which fits, figures and widgets propagate, and return `table`."""
    table.attrs["simulated"] = True
    return table


def make_labels(prefix: str, label_count: int, name: str | None = None) -> pd.Index:
    """Return an index of `label_count` labels, each `prefix` followed by a 1-based number."""
    return pd.Index([f"{prefix}{number}" for number in range(1, label_count + 1)], name=name)

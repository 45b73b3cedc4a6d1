"""Tables and reference values that many tests use."""

import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

FIXTURE_DIRECTORY = Path(__file__).parent / "fixtures"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def r_values():
    """Results from R; the file's `made_with` gives the versions."""
    return json.loads((FIXTURE_DIRECTORY / "r-values.json").read_text(encoding="utf-8"))


@pytest.fixture
def small_table():
    """8 samples × 4 variables. PC1 explains 67.3% scaled and 67.0% unscaled."""
    return pd.read_csv(FIXTURE_DIRECTORY / "small.csv", index_col="sample")


@pytest.fixture
def batch_table():
    """12 samples × 20 features, and a `batch` column with three batches of four."""
    return pd.read_csv(FIXTURE_DIRECTORY / "batches.csv", index_col="sample")

"""Settings for every test, the examples in docstrings included."""

import os

import matplotlib
import matplotlib.pyplot as plt
import pytest

os.environ["PCALAB_OFFLINE"] = "1"
matplotlib.use("agg")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")

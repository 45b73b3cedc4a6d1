"""Defaults that let `pytest --nbval notebooks/solutions` pass without further options."""

from pathlib import Path

import pytest
from nbval.plugin import IPyNbCell

from pcalab.course.building import CHECK_OUTPUT_TAG, is_data_missing


def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    options.nbval_current_env = not options.nbval_kernel_name
    options.nbval_sanitize_with = options.nbval_sanitize_with or Path(__file__).with_name(
        "nbval.cfg"
    )


def pytest_itemcollected(item: pytest.Item) -> None:
    """Compare only the checks' outputs in a chapter that must run on simulated data."""
    if isinstance(item, IPyNbCell) and is_data_missing(item.parent.nb):
        item.options["check"] = CHECK_OUTPUT_TAG in item.cell.metadata.get("tags", [])

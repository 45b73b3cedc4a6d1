"""Fixtures for the `read_table` tests."""

import pytest

import pcalab as lab
from pcalab.io import rows


@pytest.fixture
def read_content(tmp_path):
    """Return a function that writes `content` to a file and calls `read_table` on it."""

    def write_and_read(content, **options):
        path = tmp_path / "table.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return lab.read_table(path, **options)

    return write_and_read


@pytest.fixture
def reduced_head_row_count(monkeypatch):
    """Set `HEAD_ROW_COUNT` to 12, so that layout inference does not read a whole test file."""
    monkeypatch.setattr(rows, "HEAD_ROW_COUNT", 12)

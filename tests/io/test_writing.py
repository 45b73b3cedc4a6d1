"""`write_table` preserves names, writes atomically and never overwrites."""

import csv
import errno

import pandas as pd
import pytest

import pcalab as lab
from pcalab.io.writing import write_table

SAMPLE_NAMES = ["007", "1.10", "NA", "=1+1", "-80C", "@a", 'Müller, "Jo"']
TABLE = pd.DataFrame(
    {"=x": SAMPLE_NAMES[::-1], "PC1": [-n / 3 for n in range(7)]}, index=SAMPLE_NAMES
)


def test_formulas_are_escaped_and_table_round_trips(tmp_path):
    path, original_table = tmp_path / "scores.csv", TABLE.copy()
    write_table(TABLE, path)
    with path.open(encoding="utf-8-sig", newline="") as stream:
        cells = [cell for row in csv.reader(stream, quoting=csv.QUOTE_NONNUMERIC) for cell in row]
    assert "007" in cells
    assert not [cell for cell in cells if isinstance(cell, str) and cell[0] in "=+-@"]
    reloaded_table = lab.read_table(path)
    assert (list(reloaded_table.index), list(reloaded_table)) == (SAMPLE_NAMES, ["=x", "PC1"])
    assert reloaded_table["PC1"].tolist() == TABLE["PC1"].tolist()
    pd.testing.assert_frame_equal(TABLE, original_table)


def test_existing_file_is_not_overwritten(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_bytes(b"existing content")
    with pytest.raises(lab.DataError, match="already exists"):
        write_table(TABLE, path)
    assert path.read_bytes() == b"existing content"


def test_simulated_flag_round_trips(tmp_path):
    write_table(TABLE, tmp_path / "scores.csv", simulated=True)
    assert lab.read_table(tmp_path / "scores.csv").attrs["simulated"]


@pytest.mark.parametrize(
    ("name", "message"), [("a.xlsx", "writes CSV"), ("absent/a.csv", "no directory")]
)
def test_invalid_path_is_rejected(tmp_path, name, message):
    with pytest.raises(lab.DataError, match=message):
        write_table(TABLE, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_full_disk_leaves_no_partial_file(tmp_path, monkeypatch):
    def write_and_raise_enospc(self, stream, **options):
        stream.write('"name","PC1"\n"a",1\n')
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(pd.DataFrame, "to_csv", write_and_raise_enospc)
    with pytest.raises(lab.DataError, match="No space left"):
        write_table(TABLE, tmp_path / "scores.csv")
    assert not list(tmp_path.iterdir())

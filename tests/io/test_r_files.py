"""`read_table` on the R data files that fixtures/rds/make.R generates."""

import gzip
from pathlib import Path

import pandas as pd
import pytest

import pcalab as lab

RDS_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "rds"


@pytest.mark.parametrize(("name", "samples"), [("frame", "rows"), ("transposed-matrix", "columns")])
def test_data_frame_and_matrix_are_read(small_table, name, samples):
    table = lab.read_table(RDS_DIRECTORY / f"{name}.rds", samples=samples)
    pd.testing.assert_frame_equal(table, small_table.rename_axis(None))


def test_factors_and_dates_are_read_as_labels():
    table = lab.read_table(RDS_DIRECTORY / "tibble.rds")
    assert list(table.index) == ["007", "NA", "x"]
    assert table.loc["007", ["batch", "site", "sown"]].tolist() == ["1", "Malmö", "2020-01-01"]
    fit = lab.pca(table, missing="drop")
    assert (list(fit.loadings.index), fit.dropped) == (["count", "mass"], ("NA",))


@pytest.mark.parametrize(
    ("name", "message"),
    [("repeated", "Duplicate column names: 'a'"), ("list", "neither"), ("billion", "limit")],
)
def test_unsupported_r_object_raises_with_its_cause(name, message):
    with pytest.raises(lab.DataError, match=message):
        lab.read_table(RDS_DIRECTORY / f"{name}.rds")


@pytest.mark.parametrize(("repeat_count", "message"), [(1, "saveRDS"), (200, "250 times")])
def test_invalid_or_overcompressed_file_is_rejected(tmp_path, repeat_count, message):
    path = tmp_path / "zeros.rds"
    path.write_bytes(gzip.compress(bytes(1_000_000)) * repeat_count)
    with pytest.raises(lab.DataError, match=message):
        lab.read_table(path)


def test_workspace_with_several_tables_requires_the_sheet_option(small_table):
    path = RDS_DIRECTORY / "two-tables.RData"
    with pytest.raises(lab.DataError, match="sheet='first' or sheet='second'"):
        lab.read_table(path)
    pd.testing.assert_frame_equal(
        lab.read_table(path, sheet="first"), small_table.rename_axis(None)
    )


@pytest.mark.parametrize("name", ["frame", "transposed-matrix"])
def test_cell_limit_is_checked_before_loading(name, monkeypatch):
    monkeypatch.setattr("pcalab.validation.limits.MAX_CELLS", 20)
    monkeypatch.setattr("rdata.read_rds", None)
    with pytest.raises(lab.DataError, match="limit is 20 cells"):
        lab.read_table(RDS_DIRECTORY / f"{name}.rds")

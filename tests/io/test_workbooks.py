"""`read_table` on Excel workbooks."""

import datetime
import zipfile

import openpyxl
import pandas as pd
import pytest

import pcalab as lab

SHEET_ROWS = [["sample_id", "site", "mass"], [1001, "a", 1.234], ["007", "b", 2.5], [1021, "a", 4]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def save_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)  # including openpyxl's default sheet, which is empty
    return path


def test_table_offset_from_a1_is_read_without_title_and_total(path):
    rows = [
        ["Trial 4"],
        [],
        *([None, *row] for row in SHEET_ROWS),
        [],
        [None, "Total", None, 7.734],
    ]
    table = lab.read_table(save_workbook(path, data=rows))
    assert list(table.index) == ["1001", "007", "1021"]
    assert table.to_dict("list") == {"site": ["a", "b", "a"], "mass": [1.234, 2.5, 4]}


def test_transposed_sheet_returns_expected_table(path, small_table):
    small_table.T.to_excel(path)
    pd.testing.assert_frame_equal(
        lab.read_table(path, samples="columns"), small_table.rename_axis(None)
    )


def test_several_sheets_require_the_sheet_option(path):
    save_workbook(path, data=SHEET_ROWS, metadata=[["sample", "sex"], ["s1", "f"], ["s2", "m"]])
    with pytest.raises(lab.DataError, match="sheet='data' or sheet='metadata'"):
        lab.read_table(path)
    with pytest.raises(lab.DataError, match="no sheet 'Data'.*'data'"):
        lab.read_table(path, sheet="Data")
    assert lab.read_table(path, sheet="metadata")["sex"].to_dict() == {"s1": "f", "s2": "m"}
    assert list(lab.read_table(path, sheet=1)) == ["site", "mass"]


def test_numeric_text_is_parsed_and_dates_remain_strings(path):
    date = datetime.date(2024, 3, 1)
    rows = [
        ["id", "a", "b", "sown"],
        ["x", "1,5", 1, date],
        ["y", 2.5, 2, date],
        ["z", 3, date, date],
    ]
    table = lab.read_table(save_workbook(path, data=rows))
    assert table["a"].tolist() == [1.5, 2.5, 3]
    assert table["sown"].tolist() == ["2024-03-01"] * 3
    with pytest.raises(lab.DataError, match="Row 'z', column 'b' holds '2024-03-01'"):
        lab.pca(table)


def test_sparse_used_range_is_rejected_before_loading(path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1048576"] = "id", "stray"
    workbook.save(path)
    with pytest.raises(lab.DataError, match="XFD1048576"):
        lab.read_table(path)


def test_excessive_compression_ratio_is_rejected(path):
    with zipfile.ZipFile(
        save_workbook(path, data=SHEET_ROWS), "a", zipfile.ZIP_DEFLATED
    ) as archive:
        archive.writestr("xl/worksheets/sheet9.xml", b" " * 101_000_000)
    with pytest.raises(lab.DataError, match="250 times"):
        lab.read_table(path)


def test_corrupt_or_empty_workbook_is_rejected(path):
    with pytest.raises(lab.DataError, match="empty"):
        lab.read_table(save_workbook(path))
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(lab.DataError, match="cannot be opened"):
        lab.read_table(path)

"""`read_table` on third-party output formats, against independently computed values."""

from pathlib import Path

import pytest

import pcalab as lab

FIXTURE_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "reader"
SAMPLES_IN_COLUMNS = {"samples": "columns"}


@pytest.mark.parametrize(
    ("file_name", "options", "expected_shape", "expected_pc1_proportion"),
    [
        ("features_quant.csv", SAMPLES_IN_COLUMNS, (6, 9), 0.6898),
        ("features_quant_short.csv", SAMPLES_IN_COLUMNS, (6, 9), 0.6898),
        (
            "protein_groups.txt",
            {**SAMPLES_IN_COLUMNS, "columns": "LFQ intensity *"},
            (6, 10),
            0.6640,
        ),
        ("annotated.gct", SAMPLES_IN_COLUMNS, (6, 9), 0.7031),
        ("startpos.csv", SAMPLES_IN_COLUMNS, (3, 30), None),
        ("empty_column.tsv", SAMPLES_IN_COLUMNS, (6, 40), None),
        ("star_merged.tsv", SAMPLES_IN_COLUMNS, (6, 12), 0.9261),
        ("annotation_rows.csv", SAMPLES_IN_COLUMNS, (6, 9), 0.5924),
        ("clades.txt", SAMPLES_IN_COLUMNS, (6, 31), 0.6212),
        ("semicolon_lists.txt", SAMPLES_IN_COLUMNS, (6, 12), None),
        ("typed_metadata.tsv", {}, (6, 2), None),
        ("two_axes.csv", {"header_line": 1}, (6, 8), 0.4550),
        ("header_thrice.data", {"index": False}, (6, 4), 0.5297),
        ("mean_se.csv", {}, (4, 2), None),
        ("hashrows.csv", {}, (5, 2), None),
        ("protein_first.csv", {}, (5, 3), None),
        ("pond.shared", {}, (6, 8), 0.8475),
        ("flock.raw", {}, (8, 6), 0.3581),
        ("beaks.csv", {}, (8, 3), 0.4967),
        ("idsecond.csv", {}, (9, 2), None),
        ("coded_spectra.csv", {}, (6, 8), 0.5188),
        ("workspace.RData", {}, (6, 4), 0.7604),
        ("styled_only.xlsx", {}, (6, 3), None),
    ],
)
def test_file_returns_expected_fit(file_name, options, expected_shape, expected_pc1_proportion):
    fit = lab.pca(lab.read_table(FIXTURE_DIRECTORY / file_name, **options), missing="drop")
    assert (len(fit.scores), len(fit.loadings)) == expected_shape
    if expected_pc1_proportion:
        assert fit.explained["PC1"] == pytest.approx(expected_pc1_proportion, abs=5e-5)


@pytest.mark.parametrize(
    ("file_name", "first_sample"), [("pond.shared", "ash1"), ("flock.raw", "lamb1")]
)
def test_format_declares_the_name_column(file_name, first_sample):
    assert lab.read_table(FIXTURE_DIRECTORY / file_name).index[0] == first_sample


def test_gct_sample_annotations_become_metadata():
    fit = lab.pca(lab.read_table(FIXTURE_DIRECTORY / "annotated.gct", **SAMPLES_IN_COLUMNS))
    assert fit.metadata.loc["elm2"].to_dict() == {
        "tissue": "root",
        "compound_code": "412",
        "hours": "24",
    }


def test_truncated_gct_is_rejected(read_content):
    lines = (FIXTURE_DIRECTORY / "annotated.gct").read_text().splitlines(keepends=True)
    with pytest.raises(lab.DataError, match="declares 9 rows, but has 7"):
        read_content("".join(lines[:-2]), **SAMPLES_IN_COLUMNS)


def test_qiime_types_are_applied(read_content):
    table = read_content(
        "id\tplot\tph\n#q2:types\tcategorical\tnumeric\n#a comment\na\t1\t6\nb\t2\t7\n"
    )
    assert table.to_dict("list") == {"plot": ["1", "2"], "ph": [6, 7]}
    assert lab.read_table(FIXTURE_DIRECTORY / "typed_metadata_text.tsv").shape == (6, 2)


def test_geo_characteristics_become_metadata(read_content):
    table = read_content(
        '!Series_title\t"A study, invented"\n\n!Sample_title\t"a"\t"b"\n'
        '!Sample_characteristics_ch1\t"age: 41"\t"sex: f"\n'
        '!Sample_characteristics_ch1\t"sex: m"\t""\n!series_matrix_table_begin\n'
        '"ID_REF"\t"GSM1"\t"GSM2"\n"7892501"\t1.5\t2.5\n"7892502"\t3.5\t0.5\n'
        "!series_matrix_table_end\n",
        **SAMPLES_IN_COLUMNS,
    )
    assert table.loc["GSM1"].to_dict() == {
        "title": "a",
        "age": "41",
        "sex": "m",
        "7892501": 1.5,
        "7892502": 3.5,
    }


def test_featurecounts_annotations_are_excluded(read_content):
    table = read_content(
        "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\tb.bam\n"
        "g1\t1\t10\t50\t+\t41\t30\t44\ng2\t1\t60\t90\t-\t31\t55\t21\n",
        **SAMPLES_IN_COLUMNS,
    )
    assert table.to_dict("list") == {"g1": [30, 44], "g2": [55, 21]}


def test_integer64_and_time_zone_are_decoded():
    table = lab.read_table(FIXTURE_DIRECTORY / "integer64.rds")
    assert table["bases"].tolist()[0] == 3_000_000_000
    assert table["bases"].isna().tolist() == [False, False, False, True]
    assert table["run"].tolist()[:2] == ["2024-01-01", "2024-01-02"]


@pytest.mark.parametrize(
    ("file_name", "cell"),
    [("stray_T", "T1048576"), ("stray_CQ", "CQ1048576"), ("far_under_limit", "EZ1048576")],
)
def test_sparse_range_error_names_last_cell_before_loading(file_name, cell, monkeypatch):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    with pytest.raises(lab.DataError, match=f"extend to cell {cell}"):
        lab.read_table(FIXTURE_DIRECTORY / f"{file_name}.xlsx")


def test_blank_lines_do_not_count_towards_the_cell_limit(read_content, monkeypatch):
    monkeypatch.setattr("pcalab.validation.limits.MAX_CELLS", 100)
    assert read_content("id,a,b\nx,1,5\ny,4,2\nz,3,3\n" + "\n,,\n" * 5_000).shape == (3, 2)


def test_decoding_error_suggests_utf8(read_content):
    with pytest.raises(lab.DataError, match="CSV UTF-8"):
        read_content("試料,長さ,幅\n甲、,1,2\n乙。,3,5\n".encode("shift_jis"))


@pytest.mark.parametrize("heading", ["run", "NO", "protein"])
def test_first_column_of_non_integers_is_not_the_index(read_content, heading):
    assert list(read_content(f"{heading},b\n2.5,1\n0.3,7\n1.1,4\n")) == [heading, "b"]


@pytest.mark.parametrize("row", ["Total (n=4),10,26", "Overall,2.5,6.5", "Sum:,10,26"])
@pytest.mark.parametrize("is_first", [False, True])
def test_summary_row_is_excluded_at_either_end(read_content, row, is_first):
    rows = ["s1,1,5", "s2,2,8", "s3,3,6", "s4,4,7"]
    table = read_content("\n".join(["sample,a,b", *([row, *rows] if is_first else [*rows, row])]))
    assert list(table.index) == ["s1", "s2", "s3", "s4"]


def test_fit_repr_lists_excluded_rows():
    fit = lab.pca(lab.read_table(FIXTURE_DIRECTORY / "mean_se.csv"))
    assert "'Mean', 'SE'" in repr(fit)
    assert "Mean" in fit._repr_html_()

"""`read_table` parses text dialects to the expected table, or raises a specific `DataError`."""

import bz2
import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import pcalab as lab
from pcalab.io import progress, text_files
from pcalab.validation import limits

BASELINE_CSV = (
    "sample,site,mass,length\nMüller,a b,1.5,-20\ns2,c,2.25,1300\ns3,c,0.5,7\ns4,a b,3.0,12\n"
)
EXPECTED_TABLE = pd.DataFrame(
    {"site": ["a b", "c", "c", "a b"], "mass": [1.5, 2.25, 0.5, 3], "length": [-20, 1300, 7, 12]},
    index=pd.Index(["Müller", "s2", "s3", "s4"], name="sample"),
)
SEMICOLON_CSV = BASELINE_CSV.replace(",", ";").replace(".", ",")
BASELINE_TSV = BASELINE_CSV.replace(",", "\t")
SPACE_ALIGNED_TEXT = BASELINE_CSV.replace("a b", '"a b"').replace(",", "   ")


FILE_VARIANTS = {
    "baseline": BASELINE_CSV,
    "semicolons and decimal commas": SEMICOLON_CSV,
    "tabs": BASELINE_TSV,
    "pipes": BASELINE_CSV.replace(",", "|"),
    "aligned": SPACE_ALIGNED_TEXT,
    "space and tab": BASELINE_CSV.replace(",", " \t"),
    "spaces after commas": BASELINE_CSV.replace(",", ", "),
    "CRLF line endings": BASELINE_CSV.replace("\n", "\r\n"),
    "CR line endings": BASELINE_CSV.replace("\n", "\r"),
    "BOM": BASELINE_CSV.encode("utf-8-sig"),
    "UTF-16": BASELINE_TSV.encode("utf-16"),
    "Windows-1252": SEMICOLON_CSV.encode("cp1252"),
    "gzip": gzip.compress(BASELINE_TSV.encode(), mtime=0),
    "bzip2 level 1": bz2.compress(BASELINE_TSV.encode(), compresslevel=1),
    "sep line": "sep=;\n" + SEMICOLON_CSV,
    "title": "Trial 4, second run\n\n" + BASELINE_CSV,
    "padded title": "Trial 4;;;\n;;;\n" + SEMICOLON_CSV,
    "title over aligned text": "Mice of trial 4\n\n" + SPACE_ALIGNED_TEXT,
    "instrument preamble": "Operator:\tJo\nPlate:\t12\n" + BASELINE_TSV,
    "comments": "# made by a script, version 2, on a Monday, at noon\n" + BASELINE_CSV + "# end\n",
    "grouped headings": ",,size,\n" + BASELINE_CSV,
    "units": BASELINE_CSV.replace("length\n", "length\n,,g,mm\n"),
    "empty rows": BASELINE_CSV.replace("s2", "\n,,,\n  \ns2") + ",,,\n\n",
    "empty columns": "".join(
        f",{line.replace(',', ',,', 1)},,\n" for line in BASELINE_CSV.splitlines()
    ),
    "footer": BASELINE_CSV + "\nMeasured by Jo\nSource: Smith, 2020\n",
    "padded footer": BASELINE_CSV + ",,,\n* after fasting,,,\n",
    "totals": BASELINE_CSV + "Mean,,1.8,325\nSD,,1.1,650\n",
    "unnamed totals": BASELINE_CSV + ",,7.25,1299\n",
    "GEO's preamble": "!Series_title\tx\n!Sample_taxid\t1\t1\t1\n" + BASELINE_TSV + "!table_end\n",
    "Unicode minus": BASELINE_CSV.replace("-", "\u2212"),
    "non-breaking spaces": SEMICOLON_CSV.replace("1300", "1\u00a0300").replace("s2", "s2\u00a0"),
    "thousands commas": BASELINE_CSV.replace("1300", '"1,300"'),
    "thousands points": SEMICOLON_CSV.replace("1300", "1.300"),
    "Swiss thousands": BASELINE_TSV.replace("1300", "1'300"),
    "percent sign": BASELINE_CSV.replace("0.5", "50%"),
    "exponents": SEMICOLON_CSV.replace("1300", "1,3E+03"),
}


@pytest.mark.parametrize("variant", FILE_VARIANTS)
def test_file_variant_returns_expected_table(read_content, variant):
    pd.testing.assert_frame_equal(read_content(FILE_VARIANTS[variant]), EXPECTED_TABLE)


@pytest.mark.parametrize("text", [BASELINE_CSV, BASELINE_TSV, SPACE_ALIGNED_TEXT])
def test_r_header_without_index_heading_is_aligned(read_content, text):
    table = read_content(text.removeprefix("sample").lstrip(",\t "))
    pd.testing.assert_frame_equal(table, EXPECTED_TABLE.rename_axis(None))


def test_commas_in_every_heading_and_number_are_not_the_separator(read_content):
    table = read_content("Length, mm;Mass, g\n9,5;2,5\n3,1;4,2\n5,5;1,0\n")
    assert table.to_dict("list") == {"Length, mm": [9.5, 3.1, 5.5], "Mass, g": [2.5, 4.2, 1]}


@pytest.mark.parametrize("text", ["id,a,b\ns 1,1,3\ns 2,2,2\ns 3,,\n", "a,b\n,NA\n7,2\n3,1\n"])
def test_empty_sample_is_not_classified_as_comment(read_content, text):
    assert len(read_content(text)) == 3


def test_notes_list_excluded_lines(read_content):
    notes = " ".join(
        read_content("Trial 4\n" + BASELINE_CSV + "Total,,7,1299\nSource: Jo\n").attrs["notes"]
    )
    assert all(excluded_text in notes for excluded_text in ["'Trial 4'", "'Total'", "'Source: Jo'"])


def test_title_marks_table_as_simulated(read_content):
    assert lab.pca(read_content("# Simulated data: four mice\n" + BASELINE_CSV)).simulated
    assert not lab.pca(read_content(BASELINE_CSV)).simulated


def test_numeric_id_column_becomes_the_index(read_content, small_table):
    small_table.index = pd.Index(range(1001, 1081, 10), name="sample_id")
    fit = lab.pca(read_content(small_table.to_csv()))
    assert list(fit.scores.index[:2]) == ["1001", "1011"]
    assert fit.explained["PC1"] == pytest.approx(0.670, abs=5e-4)


def test_ids_dates_and_padded_codes_are_labels_in_any_column(read_content):
    table = read_content(",cage_id,plate,date,x\n1,1001,01,20240105,5\n2,1011,12,20240212,7\n")
    assert list(lab.pca(table).loadings.index) == ["x"]
    assert table["plate"].tolist() == ["01", "12"]


@pytest.mark.parametrize("heading", ["sample", "", "Mouse no."])
def test_names_are_preserved_verbatim(read_content, heading):
    names = ["007", "07", "1.10", "NA", "<b>x</b>", "$5_a$", "=1+1", "#3"]
    table = pd.DataFrame({"a": range(8), "b": 2.5}, index=pd.Index(names, name=heading))
    assert list(read_content(table.to_csv()).index) == names
    assert list(read_content(table.T.to_csv(), samples="columns").index) == names


def test_first_column_of_groups_or_measurements_is_not_the_index(read_content):
    assert list(read_content("sex,mass\nf,1\nf,2\nm,4\nm,3\n")) == ["sex", "mass"]
    assert read_content("age,mass\n31,1\n18,2\n44,4\n20,3\n")["age"].tolist() == [31, 18, 44, 20]


def test_index_selects_the_name_column(read_content):
    text = "turtle,tag,mass\n1,w,5\n2,x,9\n3,y,4\n4,z,4\n"
    with pytest.raises(lab.DataError, match="index='turtle'.*index=False"):
        read_content(text)
    assert list(read_content(text, index="turtle").index) == ["1", "2", "3", "4"]
    assert list(read_content(text, index=1).index) == list("wxyz")
    assert read_content(text, index=False)["turtle"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("cell", "expected_with_point", "expected_with_comma"),
    [("1.234", 1.234, 1234), ("1,234", 1234, 1.234)],
)
def test_decimal_resolves_an_ambiguous_number(
    read_content, cell, expected_with_point, expected_with_comma
):
    text = f"id;a;b\nx;{cell};5\ny;7;9\n"
    with pytest.raises(lab.DataError, match=f"'{cell}' in column 'a'.*decimal="):
        read_content(text)
    assert read_content(text, decimal=".").loc["x", "a"] == expected_with_point
    assert read_content(text, decimal=",").loc["x", "a"] == expected_with_comma


def test_header_line_resolves_a_numeric_header(read_content):
    text = "wine,400,402\nred,0.1,0.2\nwhite,0.3,0.5\n"
    with pytest.raises(lab.DataError, match="header_line=1.*header_line=0"):
        read_content(text)
    assert list(read_content(text, header_line=1)) == ["400", "402"]
    assert list(read_content(text, header_line=0).index) == ["wine", "red", "white"]


def test_separator_option_overrides_detection(read_content):
    pd.testing.assert_frame_equal(
        read_content(BASELINE_CSV.replace(",", "~"), separator="~"), EXPECTED_TABLE
    )


@pytest.mark.parametrize("cell", ["n.d.", "<0.05", "#DIV/0!", "inf", "1_0", "about 2"])
def test_text_in_numeric_column_is_reported_and_can_be_treated_as_missing(read_content, cell):
    table = read_content(BASELINE_CSV.replace("2.25", cell))
    with pytest.raises(lab.DataError, match=f"Row 's2', column 'mass' holds '{cell}'.*missing="):
        lab.pca(table)
    assert lab.pca(table, missing="drop").dropped == ("s2",)
    assert lab.pca(table, missing="mean").means["mass"] == pytest.approx(5 / 3)


def test_column_mostly_below_detection_limit_is_numeric(read_content):
    with pytest.raises(lab.DataError, match="Row 'x', column 'b'"):
        lab.pca(read_content("id,a,b\nx,1,n.d.\ny,2,<LOD\nz,4,0.3\n"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BASELINE_CSV.replace("s3", "s2"), "Duplicate sample names: 's2'"),
        ("pasta,x\n" + "".join(f"{n},1\n" for n in "abcdefga"), "Duplicate sample names: 'a'"),
        (BASELINE_CSV.replace("length", "mass"), "Duplicate column names: 'mass'"),
        (BASELINE_CSV.replace("s3", ""), "after 's2' has no name"),
        (BASELINE_CSV.replace("mass", ""), "Column 3, after 'site', has values but no heading"),
        (BASELINE_CSV.replace(",0.5", ""), "Line 4 .* has 3 cells, but the header in line 1 has 4"),
        (BASELINE_CSV.replace("0.5", "0,5"), "Line 4 .* has 5 cells"),
        (BASELINE_CSV.replace(".", ","), "Line 1 .* has 4 cells where the rows have 5"),
        (BASELINE_CSV[:-8], "Line 5 .* has 2 cells"),
        (BASELINE_CSV.replace("s2,c", 's2,"c'), "Line 3 opens a quotation"),
        (BASELINE_TSV.replace("2.25", "2,25"), "Both decimal separators.*'1.5'.*'2,25'"),
        (BASELINE_TSV.replace("2.25", "2,250"), "'2,250' in column 'mass' could be"),
        (
            BASELINE_CSV.replace("length\n", "length\nname2,s,m,l\n"),
            "Line 2 has text.*header_line=2",
        ),
        ("mass\n1,5\n2,5\n9,1\n", "Line 1 .* has 1 cells where the rows have 2"),
        ("strain,x\n" + "".join(f"{n**3},1\n" for n in range(6)), "index='strain'"),
        ('a\na,"', "damaged or truncated"),
        ("", "empty"),
        ("sample,a,b\n", "no rows"),
        (bytes(range(256)), "Save it as CSV UTF-8"),
        # mtime=0: the bytes are the test ID, which must be equal in all xdist workers.
        (gzip.compress(BASELINE_CSV.encode(), mtime=0)[:-20], "damaged or truncated"),
    ],
)
def test_malformed_file_raises_with_its_cause(read_content, content, message):
    with pytest.raises(lab.DataError, match=f"^table.txt.*{message}"):
        read_content(content)


@pytest.mark.parametrize(
    "options",
    [{"samples": "cols"}, {"index": "nope"}, {"decimal": ";"}, {"sheet": 1}, {"header_line": 99}],
)
def test_error_names_the_invalid_option(read_content, options):
    with pytest.raises(lab.DataError, match=next(iter(options))):
        read_content(BASELINE_CSV, **options)


def test_missing_file_error_suggests_similar_names(read_content, tmp_path):
    read_content(BASELINE_CSV)
    with pytest.raises(lab.DataError, match="no such file.*'table.txt'"):
        lab.read_table(tmp_path / "tabel.txt")
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw" / "run [1].csv").touch()
    with pytest.raises(lab.DataError, match=r"Did you mean .*raw.run \[1\].csv"):
        lab.read_table(tmp_path / "run [1].csv")


@pytest.mark.parametrize(
    "text",
    [
        "sample,site\ns2,b\ns1,a\n",
        "Our samples\nsample,site\ns2,b\ns1,a\n",
        "Our samples,\n,\nanimal tag,site\ns2,b\ns1,a\n",
        "tag,site\n\ns2,b\ns1,a\n",
        ",site\ns2,b\ns1,a\n",
        '"site"\n"s2" "b"\n"s1" "a"\n',
        "site;sample\nb;s2\na;s1\nb;s3\na;s4\n",
    ],
)
def test_text_only_metadata_joins_by_name(read_content, text):
    metadata = lab.join_metadata(pd.DataFrame(index=["s1", "s2"]), read_content(text))
    assert metadata["site"].tolist() == ["a", "b"]


def test_metadata_with_samples_in_columns_are_transposed(read_content):
    table = read_content("sample,s1,s2\nsite,a,b\nsex,f,m\nbatch,1,2\n", samples="columns")
    assert table.to_dict("list") == {"site": ["a", "b"], "sex": ["f", "m"], "batch": [1, 2]}


def test_annotation_columns_are_excluded_and_group_row_becomes_metadata(read_content):
    gene_rows = "".join(f"g{n}\tAbc{n}\t{900 + n}\t{n}\t{2 * n}\t5\n" for n in range(5))
    table = read_content(
        "# Program:featureCounts\nGeneid\tsymbol\tLength\t007\ts2\ts3\n"
        f"group\t\t\tctrl\tctrl\tdrug\n{gene_rows}__no_feature\t\t\t9\t9\t9\n",
        samples="columns",
    )
    assert list(table.index) == ["007", "s2", "s3"]
    assert table["group"].tolist() == ["ctrl", "ctrl", "drug"]
    assert table.drop(columns="group").loc["s2"].tolist() == [0, 2, 4, 6, 8]
    assert "'symbol', 'Length'" in table.attrs["notes"][-1]


@pytest.mark.parametrize(
    ("header", "samples"),
    [
        ("IC,ID,IM,IP", "IC,ID,IM,IP"),
        ("Start,End,Pos,RT", "Start,End,Pos,RT"),
        ("Total,a,b,c", "Total,a,b,c"),
        ("a,b,c,Total", "a,b,c"),
        ("chr,start,a,b", "a,b"),
        ("ncbi_id,a,b,c", "a,b,c"),
    ],
)
def test_sample_with_annotation_name_is_retained(read_content, header, samples):
    table = read_content(f"gene,{header}\ng1,1,2,3,6\ng2,5,1,1,7\n", samples="columns")
    assert list(table.index) == samples.split(",")


def test_sample_named_total_is_excluded_only_if_it_equals_sum(read_content):
    table = read_content("gene,Nuclear,Cytosol,Total\ng1,1,2,9\ng2,5,1,2\n", samples="columns")
    assert list(table.index) == ["Nuclear", "Cytosol", "Total"]


def test_malformed_transposed_file_raises_with_its_cause(read_content):
    with pytest.raises(lab.DataError, match="Duplicate sample names: 'a'"):
        read_content("gene,a,a\ng1,1,2\ng2,3,5\n", samples="columns")
    with pytest.raises(lab.DataError, match="Duplicate variable names: 'g1'"):
        read_content("gene,a,b\ng1,1,2\ng1,3,5\n", samples="columns")
    with pytest.raises(lab.DataError, match="Row 'b', column 'g2' holds 'n.d.'"):
        lab.pca(read_content("gene,a,b,c\ng1,1,2,4\ng2,3,n.d.,1\n", samples="columns"))


def make_long_csv(last_line, separator=","):
    lines = ["id,a,b,note", *(f"s{n},{n * 37 % 101},{n % 7}," for n in range(100)), last_line]
    return "\n".join(lines).replace(",", separator)


def test_irregular_rows_after_head_rows_are_detected(read_content, reduced_head_row_count):
    assert read_content(make_long_csv("z,n.d.,1,")).loc["z", "a"] == "n.d."
    assert read_content(make_long_csv('z,1,1,"two\nlines"')).loc["z", "note"] == "two\nlines"
    assert read_content(make_long_csv("# z,1,1,")).index[-1] == "s99"
    with pytest.raises(lab.DataError, match="Line 102 "):
        read_content(make_long_csv("z,1"))
    with pytest.raises(lab.DataError, match="'1.000' in column 'a' could be"):
        read_content(make_long_csv("z,1.000,1,5", ";").replace(";\n", ";5\n"))


def test_names_after_head_rows_are_preserved_verbatim(read_content, reduced_head_row_count):
    rows = [f"{n % 3},5;NA;s.{n},x;;{n}" for n in range(100)]
    table = read_content("\n".join(["a;b;id;c;d", *rows, "1;2;NA;3;4"]), index="id")
    assert list(table.index[-2:]) == ["s.99,x", "NA"]
    assert table["a"].tolist()[-3:] == [2.5, 0.5, 1]
    assert table[["b", "c"]].count().tolist() == [1, 1]


def test_non_ascii_byte_after_first_chunk_determines_encoding(read_content):
    lines = ["id,a", *(f"{'s' * 100}{n},{n}" for n in range(11_000)), "Müller,1"]
    assert read_content("\n".join(lines).encode("cp1252")).index[-1] == "Müller"


def test_max_cells_is_enforced_before_parsing(read_content, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    monkeypatch.setattr(text_files.TextFile, "_read_csv", None)
    with pytest.raises(lab.DataError, match="limit is 100 cells"):
        read_content(make_long_csv("z,1,1,"))


def test_excessive_compression_ratio_is_rejected(read_content):
    with pytest.raises(lab.DataError, match="250 times its size"):
        read_content(gzip.compress(b"0,0\n" * 250_000) * 200)


def test_line_above_max_line_bytes_is_rejected(read_content, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_BYTES", 1_000_000)
    with pytest.raises(lab.DataError, match="line is longer"):
        read_content(b"0," * 1_000_000)


def test_progress_is_printed_only_after_interval_seconds(read_content, monkeypatch, capsys):
    monkeypatch.setattr(progress, "INTERVAL_SECONDS", 1000)
    read_content(BASELINE_CSV)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "INTERVAL_SECONDS", 0.0001)
    read_content(BASELINE_CSV)
    assert "Reading table.txt: " in capsys.readouterr().out


FIXTURE_SETTINGS = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
NAME_STRATEGY = st.text("abcXYZ019éµ°_-.,;' \"", max_size=6).map(lambda text: f"x{text}x")


@settings(FIXTURE_SETTINGS, max_examples=80, phases=[Phase.generate])
@given(
    samples=st.lists(NAME_STRATEGY, min_size=3, max_size=40, unique=True),
    variables=st.lists(NAME_STRATEGY, min_size=2, max_size=40, unique=True),
    seed=st.integers(0, 999),
    dialect=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", ",,", " ."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "My results\n", "Results, final\n\n"]),
    has_missing_value=st.booleans(),
    is_transposed=st.booleans(),
)
def test_random_table_round_trips_exactly(
    read_content,
    reduced_head_row_count,
    samples,
    variables,
    seed,
    dialect,
    encoding,
    title,
    has_missing_value,
    is_transposed,
):
    rng = np.random.default_rng(seed)
    shape = len(samples), len(variables)
    values = rng.normal(size=shape) * 10.0 ** rng.integers(-8, 9, shape)
    if has_missing_value:
        values[rng.integers(len(samples)), rng.integers(len(variables))] = np.nan
    table = pd.DataFrame(values, samples, variables)
    text = (table.T if is_transposed else table).to_csv(
        sep=dialect[0], decimal=dialect[1], index_label="id", na_rep="NA", lineterminator="\n"
    )
    result = read_content(
        (title + text).encode(encoding), samples="columns" if is_transposed else "rows"
    )
    assert (list(result.index), list(result.columns)) == (samples, variables)
    np.testing.assert_array_equal(result.to_numpy(), values)


@settings(FIXTURE_SETTINGS, max_examples=300)
@given(
    rows=st.lists(
        st.lists(st.sampled_from([*'ab#" 1', "", "id", "2,5", "1.234", "NA", "Total"]), max_size=4),
        max_size=6,
    ),
    separator=st.sampled_from(",;\t "),
    samples=st.sampled_from(["rows", "columns"]),
    index=st.sampled_from([None, None, False, 1]),
    is_quoted=st.booleans(),
)
def test_arbitrary_file_returns_table_or_raises_data_error(
    read_content, rows, separator, samples, index, is_quoted
):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    text = buffer.getvalue() if is_quoted else "\n".join(map(separator.join, rows))
    try:
        table = read_content(text, samples=samples, index=index)
    except lab.DataError as error:
        assert str(error).startswith(("table.txt: ", "table.txt is damaged or truncated"))
    else:
        assert table.size and table.index.is_unique and table.columns.is_unique

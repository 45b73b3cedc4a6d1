"""Passing the option that a `DataError` suggests returns the expected table."""

import re
from pathlib import Path

import pytest

import pcalab as lab

FIXTURE_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "reader"
OPTION_PATTERN = re.compile(
    r"columns=.*(?=  \()|exclude_rows=\[.*?\]|(?:header_line|level)=\d+|"
    r"\b\w+=(?:False|'[^']*'|\"[^\"]*\")"
)
FIXTURE_SAMPLE_NAMES = ["ash1", "ash2", "ash3", "elm1", "elm2", "elm3"]
SAMPLES_IN_COLUMNS = {"samples": "columns"}
CODE_ROW_CSV = "gene,a,b,c,d\nstage,1,1,2,2\ng1,.5,.7,.2,.9\ng2,.1,.3,.8,.4\ng3,.6,.2,.2,.7\n"
SPECTRA_CSV = "id,fat,400,410,420,430,440\nx,3.1,.5,.7,.2,.9,.1\ny,2.2,.1,.3,.8,.4,.2\n"
TAG_COLUMN_CSV = "id,tag,mass\n" + "".join(f"s{n},{500 + n},{n * 7 % 5}\n" for n in range(6))
TWO_TABLES_CSV = "id,a,b\nx,1,5\ny,4,2\n\nid,a,b\nu,7,7\nv,0,9\n"
TAXA_CSV = "clade,a,b,c\nk1,9,8,5\nk1|p1,4,1,2\nk1|p2,5,7,3\nk1|p2|c1,5,7,3\n"
STRATA_CSV = "id,site,P1,P1|x,P1|y,P2\na,gut,9,4,5,1\nb,gut,8,1,7,6\nc,skin,5,2,3,2\n"
FOOTER_CSV = (
    "id,a,b\n" + "".join(f"s{n},{n * 7 % 5},{n % 3}\n" for n in range(10)) + "\nLOD,0.2,0.1\n"
)


def load_fixture(name):
    return (FIXTURE_DIRECTORY / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "options", "option_index", "expected_samples", "variable_count"),
    [
        (
            load_fixture("protein_groups.txt"),
            SAMPLES_IN_COLUMNS,
            2,
            [f"LFQ intensity {n}" for n in FIXTURE_SAMPLE_NAMES],
            10,
        ),
        (load_fixture("deseq.csv"), SAMPLES_IN_COLUMNS, 0, ["c1", "c2", "t1", "t2"], 30),
        (load_fixture("annotated.gct"), {}, 0, FIXTURE_SAMPLE_NAMES, 9),
        (load_fixture("pond.shared"), SAMPLES_IN_COLUMNS, 0, FIXTURE_SAMPLE_NAMES, 8),
        (load_fixture("two_axes.csv"), {}, 0, FIXTURE_SAMPLE_NAMES, 8),
        (load_fixture("rna_total.csv"), {}, 0, ["Nuclear", "Cytosol", "Membrane"], 2),
        (load_fixture("rna_total.csv"), {}, 1, ["Nuclear", "Cytosol", "Membrane", "Total"], 2),
        (CODE_ROW_CSV, SAMPLES_IN_COLUMNS, 0, list("abcd"), 3),
        (CODE_ROW_CSV, SAMPLES_IN_COLUMNS, 1, list("abcd"), 4),
        (SPECTRA_CSV, {}, 0, ["x", "y"], 5),
        (SPECTRA_CSV, {}, 1, ["x", "y"], 6),
        (TAG_COLUMN_CSV, {}, 0, [f"s{n}" for n in range(6)], 1),
        (TAXA_CSV, SAMPLES_IN_COLUMNS, 0, list("abc"), 1),
        (TAXA_CSV, SAMPLES_IN_COLUMNS, 1, list("abc"), 2),
        (TAXA_CSV, SAMPLES_IN_COLUMNS, 3, list("abc"), 4),
        (TAXA_CSV.replace("|", ";"), SAMPLES_IN_COLUMNS, 2, list("abc"), 1),
        (STRATA_CSV, {}, 0, list("abc"), 2),
        (STRATA_CSV, {}, 2, list("abc"), 4),
        (TWO_TABLES_CSV, {}, 0, ["x", "y"], 2),
        (TWO_TABLES_CSV, {}, 1, ["u", "v"], 2),
        (FOOTER_CSV, {}, 0, [f"s{n}" for n in range(10)], 2),
        ("x,1.5,2\ny,3,5\nz,4,1\n", {}, 1, ["x", "y", "z"], 2),
        ("turtle,mass\n1,5\n2,9\n3,4\n4,4\n", {}, 0, list("1234"), 1),
        ("turtle,mass\n1,5\n2,9\n3,4\n4,4\n", {}, 1, [0, 1, 2, 3], 2),
        ("id,a,b\nx,1,5\nx,4,2\n", {}, 0, [0, 1], 2),
        ("id,a,b\nkind,p,q\nx,1,5\ny,4,2\nz,3,3\n", {}, 0, ["x", "y", "z"], 2),
        ("id,a,b\nkind,p,q\nx,1,5\ny,4,2\nz,3,3\n", {}, 1, ["x", "y", "z"], 2),
        ("id,a,b\nkind,p,q\nx,1,5\ny,4,2\nz,3,3\n", {}, 2, ["a", "b"], 3),
        ("run,b\nx,1.5,5\ny,4,2\n", {}, 0, ["x", "y"], 2),
        ("id;a;b\nx;1.234;5\ny;7;9\n", {}, 0, ["x", "y"], 2),
        ("id;a;b\nx;1.5;5\ny;7,000;9\n", {}, 0, ["x", "y"], 2),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else None,
)
def test_suggested_option_returns_expected_table(
    read_content, content, options, option_index, expected_samples, variable_count
):
    with pytest.raises(lab.DataError) as error:
        read_content(content, **options)
    suggested_options = eval(f"dict({OPTION_PATTERN.findall(str(error.value))[option_index]})")
    numeric_table, _ = lab.split_columns(read_content(content, **options | suggested_options))
    assert (list(numeric_table.index), numeric_table.shape[1]) == (expected_samples, variable_count)


@pytest.mark.parametrize(
    "columns", ["b *", ["b 1", "b 2"], slice("b 1", "b 2"), [slice("b 1", None)]]
)
def test_columns_option_selects_variables_and_others_become_labels(read_content, columns):
    fit = lab.pca(read_content("id,run,b 1,b 2\nx,1,5,2\ny,2,4,7\nz,2,1,1\n", columns=columns))
    assert (list(fit.loadings.index), list(fit.metadata["run"])) == (["b 1", "b 2"], list("122"))


@pytest.mark.parametrize("options", [{"columns": "c*"}, {"exclude_rows": ["c"]}])
def test_unmatched_selector_is_rejected(read_content, options):
    with pytest.raises(lab.DataError, match=f"'c.*{next(iter(options))} option"):
        read_content("id,a,b\nx,1,5\ny,4,2\n", **options)

"""Missing values, unusual containers, and the propagation of notes."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import pcalab as lab
from pcalab.validation.matching import align_to_samples
from pcalab.validation.measurements import validate_measurements

pytestmark = pytest.mark.filterwarnings("error")
MISSING_POLICIES = ["drop", "mean", "half_minimum"]


def test_half_minimum_imputes_each_column_and_preserves_zeros():
    table = pd.DataFrame({"a": [4, "n.d.", 6], "b": [0, 10, np.nan], "c": [-1, 0, 1]})
    measurements = validate_measurements(table, missing="half_minimum")
    assert measurements.values.T.tolist() == [[4, 2, 6], [0, 10, 5], [-1, 0, 1]]
    fit = lab.pca(table, missing="half_minimum")
    assert (fit.missing, fit.filled) == ("half_minimum", 2)
    assert "half-minimum: 2." in repr(fit)


def test_half_minimum_rejects_an_incomplete_column_with_negative_values():
    with pytest.raises(lab.DataError, match="Column 'a' has negative values.*before taking logs"):
        lab.pca(pd.DataFrame({"a": [-1, np.nan, 6], "b": [1, 2, 4]}), missing="half_minimum")


@pytest.mark.parametrize("missing", ["error", "mean", "half_minimum"])
@pytest.mark.parametrize("cell", [-np.inf, "-Inf"])
def test_negative_infinity_is_reported_as_the_log_of_zero(small_table, missing, cell):
    table = small_table.astype({"c": object})
    table.loc["s3", "c"] = cell
    with pytest.raises(lab.DataError, match=r"'s3'.*'c'.*log of zero.*log2\(table \+ 1\)") as error:
        lab.pca(table, missing=missing)
    assert "missing=" not in str(error.value)


@pytest.mark.parametrize("missing", MISSING_POLICIES)
def test_empty_variables_are_excluded_and_counted(small_table, missing):
    fit = lab.pca(small_table.assign(x=np.nan, y=np.nan), missing=missing)
    assert_allclose(fit.scores, lab.pca(small_table).scores)
    assert (fit.filled, fit.dropped) == (0, ())
    assert "having no values (2): 'x', 'y'" in repr(fit)
    with pytest.raises(lab.DataError, match="Every value is missing"):
        lab.pca(small_table * np.nan, missing=missing)


@pytest.mark.parametrize(
    "convert_table",
    [sparse.csr_matrix, sparse.coo_array, lambda table: table.astype(pd.SparseDtype(float, 0))],
)
def test_sparse_input_equals_dense(small_table, convert_table):
    assert_allclose(lab.pca(convert_table(small_table)).scores, lab.pca(small_table).scores)


def test_oversized_sparse_matrix_raises_before_conversion():
    with pytest.raises(lab.DataError, match="limit"):
        lab.pca(sparse.coo_array((10**6, 10**6)))


def test_tuples_select_multiindex_columns(small_table):
    table = pd.concat({"gene": small_table}, axis="columns")
    table["trt", "arm"] = arm_labels = [1, 2] * 4
    assert lab.dsc(table, ("trt", "arm")).value == pytest.approx(
        lab.dsc(small_table, arm_labels).value
    )
    assert lab.r_squared(table, ("trt", "arm")).shape == (1, 4)
    assert_allclose(
        lab.center_batches(table, ("trt", "arm"))["gene"],
        lab.center_batches(small_table, arm_labels),
    )
    assert align_to_samples(("trt", "arm"), table, "color").tolist() == arm_labels
    for name in "trt", ("trt", "site"):
        with pytest.raises(lab.DataError, match=r"column.*\('gene', 'a'\)"):
            align_to_samples(name, table, "color")


@pytest.mark.parametrize(
    "transform",
    [
        lambda table: lab.normalize_counts(table),
        lambda table: lab.normalize_counts(table, "clr"),
        lambda table: lab.combat(table, [1, 2] * 4),
        lambda table: lab.center_batches(table, [1, 2] * 4),
        lambda table: lab.rank_threshold(table, 3),
    ],
)
def test_transforms_preserve_attrs(small_table, transform):
    table = small_table.assign(site="x")
    table.attrs = attrs = {"notes": ["Skipped line 1."], "simulated": True, "source": "run 7"}
    result = transform(table)
    assert result.attrs | {"notes": result.attrs["notes"][:1]} == attrs
    result.attrs["notes"].append("Another note.")
    assert table.attrs["notes"] == ["Skipped line 1."]


@pytest.mark.parametrize("missing", MISSING_POLICIES)
def test_fits_preserve_and_display_notes(small_table, missing):
    table = small_table.astype(float)
    table.iloc[0, 0] = np.nan
    table.attrs["notes"] = ["Skipped <line> 1."]
    for fit in lab.pca(table, missing=missing), lab.parallel_analysis(table, missing=missing).fit:
        assert "Skipped <line> 1." in repr(fit)
        assert "Skipped &lt;line&gt; 1." in fit._repr_html_()
        assert fit.reconstruct(1).attrs["notes"] == table.attrs["notes"]


def test_pca_accepts_text_among_numbers_from_read_table(tmp_path):
    path = tmp_path / "concentrations.csv"
    path.write_text("sample,site,zinc,lead\nA,x,1.5,4\nB,y,n.d.,2\nC,x,2.5,7\nD,y,3,1\n")
    fit = lab.pca(lab.read_table(path), missing="half_minimum")
    assert fit.means.to_dict() == pytest.approx({"zinc": 7.75 / 4, "lead": 3.5})
    assert list(fit.metadata) == ["site"]

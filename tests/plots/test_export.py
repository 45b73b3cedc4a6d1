"""show_pca's transform, caption and figsize options, and Overview.export."""

import errno
from importlib.metadata import version
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from PIL import Image
from scipy import sparse
from sklearn.decomposition import PCA

import pcalab as lab
from tests.plots.inspection import create_noise_table, get_legend_texts

FILE_NAMES = {"pca.pdf", "pca.svg", "pca.png", "scores.csv", "loadings.csv", "variance.csv"}
FILE_NAMES |= {"methods.md"}


@pytest.fixture
def intensities():
    return 2 ** (10 + create_noise_table(8, 30))


def assert_same_variances(view, expected_table):
    expected = PCA(2, svd_solver="full").fit(expected_table).explained_variance_
    assert view.fit.variances.to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize("method", ["vst", "cpm", "clr"])
def test_counts_are_normalised_before_variables_are_selected(method):
    counts, metadata, _ = lab.datasets.simulate_counts(genes=300)
    normalized_counts = lab.normalize_counts(counts, method)
    selected_table = normalized_counts[normalized_counts.var().nlargest(50).index]
    view = lab.show_pca(counts.join(metadata["condition"]), transform=method, most_variable=50)
    assert_same_variances(view, selected_table)
    assert np.allclose(view.table, selected_table[view.table.columns])
    assert view.scores["condition"].equals(metadata["condition"])


def test_log2_adds_a_pseudocount_only_if_there_are_zeros(intensities):
    view = lab.show_pca(intensities, transform="log2")
    assert_same_variances(view, np.log2(intensities))
    assert "log2" in view.caption and "pseudocount" not in view.methods
    view = lab.show_pca([[0, 4], [2, 8], [16, 2]], transform="log2")
    assert_same_variances(view, np.log2([[1, 5], [3, 9], [17, 3]]))
    assert "pseudocount of 1," in view.methods


def test_log2_rejects_negative_values():
    with pytest.raises(lab.DataError, match="'gene 0'.*transform=None"):
        lab.show_pca(create_noise_table(8, 3), transform="log2")


def test_imputation_uses_the_minimum_before_logs_and_the_mean_after(intensities):
    intensities.iloc[[0, 3], [1, 2]] = np.nan
    log_values = np.log2(intensities)
    for missing, imputed_values in {
        "half_minimum": log_values.min() - 1,
        "mean": log_values.mean(),
    }.items():
        view = lab.show_pca(intensities, transform="log2", missing=missing, sample_stats=True)
        assert_same_variances(view, log_values.fillna(imputed_values))
        assert np.allclose(view.sample_stats["mean"], log_values.mean(axis=1))
        assert (view.fit.missing, view.fit.filled) == (missing, 4)
        assert ("half the smallest" in view.methods) == (missing == "half_minimum")


def test_uncorrected_variables_do_not_form_a_batch_component():
    table = create_noise_table(12, 200) / 3 + 5
    batch = pd.Series(list("ab") * 6, table.index, name="batch")
    table.loc[batch == "a", table.columns[:40]] = 0  # undetected in one batch
    with pytest.warns(UserWarning):
        corrected_table = lab.combat(table, batch)
    view = lab.show_pca(corrected_table, most_variable=50)
    assert len(view.loadings) == 50
    assert lab.r_squared(view.fit, batch).max(axis=None) < 0.1
    assert "ComBat could not correct" in view.caption


def test_sparse_matrix_and_two_level_column_names_are_accepted(small_table):
    assert_same_variances(lab.show_pca(sparse.csr_array(small_table.to_numpy())), small_table)
    table = pd.concat({"gene": small_table}, axis="columns")
    table["trt", "arm"] = list("ab") * 4
    view = lab.show_pca(table, color=("trt", "arm"), label=("trt", "arm"))
    assert get_legend_texts(view.axes["scores"]) == ["a", "b"]
    assert_same_variances(view, small_table)


def test_caption_false_omits_the_caption_from_the_figure_only(small_table):
    view = lab.show_pca(small_table, caption=False)
    assert not view.figure.texts
    assert view.caption.startswith("8 samples × 4 variables")


@pytest.mark.parametrize("figsize", [(3.5, 3), (7.2, 4)])
def test_figsize_is_the_exported_size_and_fonts_are_at_least_6_pt(figsize, tmp_path):
    view = lab.show_pca(lab.datasets.turtles(), color="sex", title="Turtles", figsize=figsize)
    with Image.open(view.export(tmp_path) / "pca.png") as image:
        assert image.size == pytest.approx(300 * np.array(figsize), abs=1)
    assert min(text.get_fontsize() for text in view.figure.findobj(Text) if text.get_text()) >= 6


def test_caption_with_wide_characters_is_not_clipped(small_table):
    small_table.attrs["notes"] = ["Skipped: " + "WMQ0;" * 40]
    figure = lab.show_pca(small_table, figsize=(3.5, 3.5)).figure
    assert figure.bbox.count_contains(figure.texts[0].get_window_extent().corners()) == 4


def test_export_writes_one_fit_with_embedded_fonts_and_editable_text(tmp_path):
    turtles = lab.datasets.turtles()
    view = lab.show_pca(turtles, color="sex", scale=True, n_components=3)
    directory = view.export(tmp_path / "new" / "turtles")
    assert {path.name for path in directory.iterdir()} == FILE_NAMES

    scores, loadings, variance = (
        pd.read_csv(directory / f"{name}.csv", index_col=0)
        for name in ("scores", "loadings", "variance")
    )
    lengths = turtles.drop(columns="sex")
    standardized_table = (lengths - lengths.mean()) / lengths.std()
    assert np.allclose(standardized_table @ loadings, scores.drop(columns="sex"))
    assert scores["sex"].tolist() == turtles["sex"].tolist()
    assert np.allclose(variance["explained"], scores.drop(columns="sex").var() / 3)

    pdf = (directory / "pca.pdf").read_bytes()
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf
    svg_texts = [
        node.text for node in ElementTree.parse(directory / "pca.svg").iterfind(".//{*}text")
    ]
    assert "PC1 (97.9%)" in svg_texts
    methods = (directory / "methods.md").read_text(encoding="utf-8")
    for expected in "48 samples", "unit variance", "97.9% and 1.4%", f"NumPy {version('numpy')}":
        assert expected in methods


def test_methods_omit_steps_that_were_not_applied(small_table):
    methods = lab.show_pca(small_table, most_variable=99, missing="mean", max_missing=0.5).methods
    for phrase in "imputed", "excluded", "most variable", "transform", "unit variance", "simulated":
        assert phrase not in methods


def test_read_table_notes_appear_in_the_caption_and_the_methods(tmp_path):
    path = tmp_path / "counts.tsv"
    path.write_text("gene\ta\tb\tc\ng1\t5\t9\t2\ng2\t7\t1\t3\ng3\t4\t4\t8\n__no_feature\t9\t9\t7\n")
    table = lab.read_table(path, samples="columns")
    view = lab.show_pca(table, transform="cpm", most_variable=2)
    assert "__no_feature" in view.figure.texts[0].get_text()
    methods = (view.export(tmp_path) / "methods.md").read_text(encoding="utf-8")
    assert "__no_feature" in methods.replace("\\", "")


def test_exported_names_are_escaped_and_simulated_data_are_labelled(small_table, tmp_path):
    table = small_table.rename(index={small_table.index[0]: "=1+1"}).assign(
        **{"<b>x</b>": list("ab") * 4}
    )
    table.attrs["simulated"] = True
    lab.show_pca(table).export(tmp_path)
    contents = {
        name: (tmp_path / name).read_bytes() for name in FILE_NAMES - {"pca.pdf", "pca.png"}
    }
    assert all(b"imulated" in content for content in contents.values())
    assert b"'=1+1" in contents["scores.csv"]
    assert rb"\<b>x\</b>" in contents["methods.md"]


def test_export_never_overwrites(small_table, tmp_path):
    (tmp_path / "methods.md").write_text("edited")
    with pytest.raises(lab.DataError, match="'methods.md'.*output_directory"):
        lab.show_pca(small_table).export(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"methods.md": "edited"}


def test_failed_write_leaves_no_partial_file(small_table, tmp_path, monkeypatch):
    view = lab.show_pca(small_table)
    view.save(tmp_path / "old.png")
    original_bytes = (tmp_path / "old.png").read_bytes()

    def fail_on_png(path, **options):
        path.write_bytes(b"partial")
        if path.suffix == ".png":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(view.figure, "savefig", fail_on_png)
    with pytest.raises(lab.DataError, match="No space left"):
        view.export(tmp_path)
    with pytest.raises(OSError, match="No space left"):
        view.save(tmp_path / "old.png")
    contents = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert contents == {"old.png": original_bytes}

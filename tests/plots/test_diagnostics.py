"""Batch diagnostics: true positives, true negatives and edge-case input."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import pcalab as lab
from pcalab import plots
from tests.plots.inspection import get_collection, get_legend_texts

BATCH_PLOT_NAMES = [
    "pca_plus",
    "supervised_clusters",
    "sample_boxes",
    "rle",
    "batch_boxes",
    "batch_violins",
]
parametrize_plot_names = pytest.mark.parametrize("plot_name", [*BATCH_PLOT_NAMES, "dendrogram"])
NO_EFFECTS = {"batch_effect": 0, "site_effect": 0, "sex_effect": 0, "subtype_effect": 0}
parametrize_has_effect = pytest.mark.parametrize("has_effect", [True, False])


def simulate_study(has_effect):
    """Simulate four batches of ten samples. If `has_effect`, batch 4 contains the controls."""
    return lab.datasets.simulate_methylation(40, 4, 1000, **NO_EFFECTS, controls=has_effect)[:2]


def get_texts(ax):
    return [text.get_text() for text in ax.figure.findobj(Text)]


def render_pixels(ax):
    ax.figure.canvas.draw()
    return np.array(ax.figure.canvas.buffer_rgba())


@parametrize_has_effect
@pytest.mark.parametrize("plot_name", ["sample_boxes", "rle", "batch_boxes", "batch_violins"])
def test_boxes_show_lower_medians_in_the_control_batch(plot_name, has_effect):
    values, metadata = simulate_study(has_effect)
    ax = getattr(plots, plot_name)(values, "batch", metadata)
    lines = get_collection(ax, "medians").get_segments()
    medians = np.array([y for _, y in sorted(tuple(line[0]) for line in lines)]).reshape(4, -1)
    assert (medians[:3].min() - medians[3].max() > 0.04) == has_effect


@parametrize_has_effect
def test_dendrogram_separates_the_control_batch(has_effect):
    values, metadata = simulate_study(has_effect)
    ax = plots.dendrogram(values, "batch", metadata)
    leaf_batches = metadata.loc[[label.get_text() for label in ax.get_xticklabels()], "batch"]
    assert (np.ptp(np.flatnonzero(leaf_batches == 4)) == 9) == has_effect
    has_same_color = (ax.images[0].get_array()[0] == ax.images[0].get_array()[0, 0]).all(axis=1)
    assert has_same_color.tolist() == (leaf_batches == leaf_batches.iloc[0]).tolist()


@parametrize_has_effect
def test_supervised_clusters_separate_subtypes_within_batches(has_effect):
    settings = NO_EFFECTS | {
        "subtype_effect": 2 * has_effect,
        "subtype_share": 0.4,
        "controls": False,
    }
    values, metadata, _ = lab.datasets.simulate_methylation(40, 2, 500, **settings)
    ax = plots.supervised_clusters(values, "batch", metadata)
    leaf_names = [label.get_text() for label in ax.get_xticklabels()]
    subtypes = metadata.loc[leaf_names, "subtype"].cat.codes.to_numpy().reshape(2, 20)
    assert (np.count_nonzero(np.diff(subtypes)) == 2) == has_effect
    assert np.allclose(ax.images[1].get_array(), values.loc[leaf_names].T.corr())


@parametrize_has_effect
def test_pca_plus_and_association_map_detect_the_control_batch(has_effect):
    values, metadata = simulate_study(has_effect)
    ax = plots.pca_plus(values, "batch", metadata)
    segments = np.array(get_collection(ax, "rays").get_segments())
    scores = lab.pca(values).scores[["PC1", "PC2"]]
    assert np.allclose(segments[:, 1], scores)
    centroids = scores.groupby(metadata["batch"].astype(int)).transform("mean")
    assert np.allclose(segments[:, 0], centroids)
    assert (segments[:, 0].var(axis=0).sum() > segments[:, 1].var(axis=0).sum() / 2) == has_effect
    r_squared = plots.association_map(values, metadata["batch"]).collections[0].get_array()
    assert r_squared[0, 0] > 0.9 if has_effect else r_squared.max() < 0.25


@parametrize_has_effect
def test_correlation_density_detects_permuted_sample_names(has_effect):
    values, _ = simulate_study(False)
    second_table = values.set_axis(np.roll(values.index, 1)) if has_effect else values + 0.1
    ax = plots.correlation_density(values, second_table)
    paired_median, unpaired_median = (float(text[-5:-1]) for text in get_legend_texts(ax))
    assert (paired_median - unpaired_median < 0.015) == has_effect
    assert "Simulated data" in get_texts(ax)


def test_crossed_factors_have_one_centroid_per_combination():
    values, metadata = lab.datasets.bladder()
    ax = plots.pca_plus(values, ["batch", "status"], metadata, permutations=99)
    centroids = [segment[0] for segment in get_collection(ax, "rays").get_segments()]
    assert len(np.unique(centroids, axis=0)) == 7
    assert "batch: DSC 0.50 (0.28 by chance), p = 0.01\nstatus" in ax.get_title()


def test_title_reports_a_truncated_fit(batch_table):
    full_title = plots.pca_plus(batch_table, "batch").get_title()
    assert plots.pca_plus(lab.pca(batch_table), "batch").get_title() == full_title
    truncated_ax = plots.pca_plus(lab.pca(batch_table, n_components=2), "batch")
    assert "on 2 components only" in truncated_ax.get_title()


@parametrize_plot_names
def test_equivalent_batch_arguments_render_identically(plot_name, batch_table):
    plot_function, values = getattr(plots, plot_name), batch_table.drop(columns="batch")
    batch_numbers = batch_table["batch"].map({"A": 1, "B": 2, "C": 10})
    metadata = pd.concat([batch_numbers, pd.Series({"extra": 7}, name="batch")])[::-1].to_frame()
    original_values = values.copy()
    expected = render_pixels(plot_function(values.assign(batch=batch_numbers), "batch"))
    assert np.array_equal(render_pixels(plot_function(values, "batch", metadata)), expected)
    assert np.array_equal(render_pixels(plot_function(values, metadata["batch"])), expected)
    assert np.array_equal(render_pixels(plot_function(values, batch_numbers.tolist())), expected)
    assert values.equals(original_values)


@parametrize_plot_names
def test_invalid_input_raises_with_its_cause(plot_name, batch_table):
    plot_function, invalid_table = getattr(plots, plot_name), batch_table.astype({"g2": object})
    invalid_table.loc["s3", "g2"] = "n.d."
    for table, batch, message in [
        (invalid_table, "batch", "Row 's3', column 'g2' holds 'n.d.'"),
        (batch_table, batch_table["batch"].drop("s5"), "nothing for sample 's5'"),
        (batch_table.rename(index={"s2": "s1"}), "batch", "Duplicate sample names: 's1'"),
        (batch_table, "plate", "'plate' is not among"),
        (batch_table[["batch"]], "batch", "no columns of numbers"),
        (batch_table.iloc[:1], "batch", "only one value|at least two"),
    ]:
        with pytest.raises(lab.DataError, match=message):
            plot_function(table, batch)
    assert not plt.get_fignums()


@pytest.mark.parametrize("plot_name", BATCH_PLOT_NAMES)
def test_missing_batch_label_raises_with_the_sample_name(plot_name, batch_table):
    with pytest.raises(lab.DataError, match="missing for sample 's1'"):
        getattr(plots, plot_name)(batch_table, batch_table["batch"].mask(batch_table.index == "s1"))


@parametrize_plot_names
def test_names_are_escaped_and_singleton_batches_are_drawn(plot_name, small_table):
    mathtext_name = r"$\oops_$"
    labels = pd.Series(
        [mathtext_name, "<b>x</b>", "<b>x</b>", *["_007"] * 5],
        small_table.index,
        name=mathtext_name,
    )
    renamed_table = small_table.rename(index={small_table.index[0]: mathtext_name})
    ax = getattr(plots, plot_name)(renamed_table, labels.to_numpy())
    ax = getattr(plots, plot_name)(small_table, labels, ax=ax.figure.add_subplot())
    ax.figure.savefig(io.BytesIO())  # raises if a name is parsed as mathtext
    assert {r"\$\oops_\$", "<b>x</b>", "_007"} <= set(get_texts(ax))
    assert not any("Simulated" in text for text in get_texts(ax))


@parametrize_plot_names
@pytest.mark.parametrize(("sample_count", "batch_count"), [(57, 5), (500, 20), (120, 40)])
def test_text_fits_the_figure_and_artist_count_is_bounded(plot_name, sample_count, batch_count):
    values, metadata, _ = lab.datasets.simulate_methylation(sample_count, batch_count, 60)
    ax = getattr(plots, plot_name)(values, "batch", metadata)
    ax.figure.canvas.draw()
    extent, figure_box = ax.get_tightbbox(), ax.figure.bbox.padded(2)
    assert figure_box.contains(*extent.p0) and figure_box.contains(*extent.p1)
    assert len(ax.collections) + len(ax.lines) + len(ax.patches) < 20
    assert any("Simulated data" in text for text in get_texts(ax))


def test_annotation_bars_accept_missing_and_continuous_values(small_table):
    metadata = pd.DataFrame(
        {"mass": np.linspace(0.5, 4, 8), "run": [*"aabbabb", None]}, small_table.index
    )
    assert {"0.5", "4", "(missing)"} <= set(get_texts(plots.dendrogram(small_table, metadata)))


def test_collinear_and_identical_samples_are_drawn():
    collinear_table, labels = np.outer([1, 2, 3, 4], [1, 2, 4]), list("aabb")
    assert plots.pca_plus(collinear_table, labels).get_ylabel() == "PC2 (0.0%)"
    for plot_function in plots.dendrogram, plots.supervised_clusters:
        ax = plot_function(collinear_table, labels)
        assert np.isfinite(ax.get_ylim()).all() and render_pixels(ax).std() > 0
    ax = plots.correlation_density(collinear_table, collinear_table)
    assert "with itself\n(median 1.00)" in get_texts(ax)


def test_undefined_correlations_are_rejected(small_table):
    constant_row_table = small_table.copy()
    constant_row_table.iloc[2] = 5
    for table, message in [
        (constant_row_table, f"'{small_table.index[2]}' has the same value"),
        (small_table.iloc[:, :2], "three variables"),
        (np.ones((5001, 3)), "at most 5,000"),
    ]:
        with pytest.raises(lab.DataError, match=message):
            plots.dendrogram(table)


def test_association_map_excludes_the_named_column_from_the_fit(batch_table):
    numeric_batches = batch_table.assign(
        batch=batch_table["batch"].map({"A": 1, "B": 2, "C": 1000})
    )
    expected = render_pixels(plots.association_map(batch_table))
    for batch in "batch", numeric_batches["batch"]:
        actual = render_pixels(plots.association_map(numeric_batches, batch))
        assert np.array_equal(actual, expected)


def test_non_significant_r_squared_is_flagged_and_unshaded():
    # Both rows have an R² of 0.8 or more. In R, lm gives p = 0.11 for day and 0.006 for dose.
    table = pd.DataFrame({"x": [-3, -1, 1, 3]})
    metadata = pd.DataFrame({"day": list("aabb"), "dose": [0.5, 1.5, 2.5, 4.0]})
    ax = lab.plots.association_map(table, metadata)
    assert [text.get_text() for text in ax.texts] == ["70%?", "98%"]
    assert ax.collections[0].get_array().ravel().round(2).tolist() == [0, 0.98]
    assert "chance" in ax.get_xlabel()

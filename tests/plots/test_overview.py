"""show_pca: numerical results, panels, layout and edge-case input."""

import itertools
import tracemalloc

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.decomposition import PCA

import pcalab as lab
from pcalab.course import building
from tests.plots.inspection import (
    assert_no_overlap,
    create_noise_table,
    get_legend_texts,
    get_markers,
    get_sorted_points,
    get_visible_labels,
)

ALL_PANEL_OPTIONS = {"scree": True, "n_loadings": 4, "sample_stats": True}
parametrize_selection_options = pytest.mark.parametrize(
    "options", [{}, {"most_variable": 900, "max_missing": 0.9}]
)


def get_xlabel(view):
    return view.axes["scores"].get_xlabel()


def get_point_colors(view):
    point_color_pairs = (
        zip(markers.get_offsets().tolist(), markers.get_facecolors().tolist(), strict=True)
        for markers in get_markers(view.axes["scores"])
    )
    return sorted(itertools.chain(*point_color_pairs))


def test_pasta_scores_scree_and_loadings_match_r(r_values):
    reference = r_values["pasta"]["unscaled"]
    view = lab.show_pca(lab.datasets.pasta(), components=(1, 3), scree=True, n_loadings=2)
    percentages = 100 * np.array(reference["variances"]) / sum(reference["variances"])
    bar_heights = [bar.get_height() for bar in view.axes["scree"].patches]
    assert bar_heights == pytest.approx(percentages[:10])
    assert view.axes["scree"].get_xlabel() == "Component (the first 10)"
    expected_scores = np.abs(reference["first_scores"])
    assert view.scores.iloc[:3, :3].abs().to_numpy() == pytest.approx(expected_scores)
    expected_points = view.scores[["PC1", "PC3"]].sort_values(["PC1", "PC3"])
    assert get_sorted_points(view.axes["scores"]) == pytest.approx(expected_points.to_numpy())
    pc3_loadings = pd.Series(reference["loadings"][2]).sort_values().iloc[[0, 1, -2, -1]]
    panel = view.axes["PC3 loadings"]
    assert [name.get_text() for name in panel.get_yticklabels()] == list(pc3_loadings.index)
    assert [bar.get_width() for bar in panel.patches] == pytest.approx(pc3_loadings.tolist())
    assert get_xlabel(lab.show_pca(lab.datasets.pasta(), scale=True)) == "PC1 (26.0%)"


@pytest.mark.parametrize(
    ("options", "expected_count"),
    [
        ({}, 2),
        ({"components": ("PC5", 2)}, 5),
        ({"scree": True}, 10),
        ({"scree": True, "n_components": 4}, 4),
        ({"n_components": 99}, 29),
    ],
)
def test_only_required_components_are_computed(options, expected_count):
    view = lab.show_pca(create_noise_table(30, 60), **options)
    assert view.loadings.shape == (60, expected_count)


def test_all_variables_are_used_by_default():
    view = lab.show_pca(create_noise_table(6, 3000))
    assert len(view.loadings) == 3000
    assert view.caption == "6 samples × 3,000 variables, centred, not scaled."


@pytest.mark.parametrize("scale", [False, True])
def test_most_variable_is_applied_before_scaling_and_captioned(scale):
    table = create_noise_table(12, 200)
    selected_table = table[table.var().nlargest(25).index]
    sklearn_fit = PCA(2, svd_solver="full").fit(
        selected_table / selected_table.std() if scale else selected_table
    )
    view = lab.show_pca(table, most_variable=25, scale=scale)
    assert set(view.loadings.index) == set(selected_table)
    assert view.fit.explained.to_numpy() == pytest.approx(sklearn_fit.explained_variance_ratio_)
    assert "The 25 most variable of 200 variables" in view.figure.texts[0].get_text()


def test_max_missing_is_applied_before_imputation():
    table = create_noise_table(8, 10)
    table.iloc[2, :6] = table.iloc[4, :5] = np.nan
    retained_rows = table.drop("sample 2")
    view = lab.show_pca(table, max_missing=0.5, missing="mean", sample_stats=True)
    sklearn_fit = PCA(2).fit(retained_rows.fillna(retained_rows.mean()))
    assert view.fit.variances.to_numpy() == pytest.approx(sklearn_fit.explained_variance_)
    assert "Samples excluded for missing values: 'sample 2'." in view.caption
    assert view.figure.texts[0].get_text().split() == view.caption.split()
    assert view.sample_stats["missing"].tolist() == [0, 0, 0, 0.5, 0, 0, 0]
    assert view.sample_stats["sd"].to_numpy() == pytest.approx(retained_rows.std(axis=1).to_numpy())
    assert "towards the centre: 'sample 2'." in lab.show_pca(table, missing="mean").caption
    assert lab.show_pca(table, missing="drop").fit.dropped == ("sample 2", "sample 4")
    with pytest.raises(lab.DataError, match="Row 'sample 4', column 'gene 0'"):
        lab.show_pca(table, max_missing=0.5)


def test_text_in_an_excluded_sample_does_not_exclude_its_column(small_table):
    text_table = small_table.astype(str)
    text_table.iloc[0] = "n.d."
    view = lab.show_pca(text_table, max_missing=0.5)
    assert view.fit.variances.to_numpy() == pytest.approx(
        PCA(2).fit(small_table[1:]).explained_variance_
    )


@pytest.mark.parametrize("label", [list("uvwxyz"), {0: "u", 1: "v", 5: "z"}, "tag"])
def test_positional_arguments_stay_aligned_when_a_sample_is_excluded(label):
    table = create_noise_table(6, 4).to_numpy().copy()
    table[1, 0] = np.nan
    metadata = pd.DataFrame({"run": [5, 4, 3, 2, 1, 0], "tag": list("uvwxyz")})
    view = lab.show_pca(table, metadata, list("abaaac"), label, missing="drop")
    assert get_legend_texts(view.axes["scores"]) == ["a", "c"]
    expected_xy = tuple(view.scores.loc[5, ["PC1", "PC2"]])
    assert get_visible_labels(view.axes["scores"])["z"].xy == expected_xy
    assert view.scores["tag"].tolist() == list("uwxyz")


def test_label_of_an_excluded_sample_is_ignored():
    table = create_noise_table(6, 4)
    table.iloc[1, 0] = np.nan
    view = lab.show_pca(table, label=["sample 1", "sample 3"], missing="drop")
    assert list(get_visible_labels(view.axes["scores"])) == ["sample 3"]


def test_sample_stats_use_all_variables():
    table = create_noise_table(9, 40)
    view = lab.show_pca(table, components=(2, 1), most_variable=5, scale=True, sample_stats=True)
    values = table.to_numpy()
    expected = [statistic(values, axis=1) for statistic in (np.min, np.median, np.mean, np.max)]
    expected.append(values.std(axis=1, ddof=1))
    assert view.sample_stats.to_numpy() == pytest.approx(np.transpose(expected))
    order = np.argsort(view.scores["PC2"].to_numpy())
    assert get_sorted_points(view.axes["median"])[:, 1] == pytest.approx(expected[1][order])


def test_constant_sample_statistic_has_fixed_axis_limits():
    table = create_noise_table(9, 40)
    view = lab.show_pca(table.sub(table.mean(axis=1), axis=0), sample_stats=True)
    assert view.axes["mean"].get_ylim() == pytest.approx((-1, 1))


@pytest.mark.parametrize("options", [{}, {"most_variable": 3}])
@pytest.mark.parametrize("color", ["gene 0", "gene 19", "group"])
def test_color_does_not_change_the_fit_or_the_table(color, options):
    table = create_noise_table(10, 20).assign(group=list("ab") * 5)
    original_table = table.copy()
    view = lab.show_pca(table, color=color, label=color, **options)
    assert view.loadings.equals(lab.show_pca(table, **options).loadings)
    assert view.scores[color].equals(table[color])
    assert ("also analysed" in view.caption) == (color in view.loadings.index)
    assert table.equals(original_table)


@pytest.mark.parametrize("equal", [True, False])
def test_equal_sets_equal_axis_units(equal):
    view = lab.show_pca(lab.datasets.turtles(), color="sex", equal=equal, **ALL_PANEL_OPTIONS)
    view.figure.canvas.draw()
    x_scale, y_scale = np.diff(view.axes["scores"].transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert (x_scale == pytest.approx(y_scale, rel=0.01)) == equal
    assert ("not to the same scale" in view.caption) != equal


@pytest.mark.parametrize(
    ("sample_count", "group_count", "panel_flags"),
    [(10, 2, panel_flags) for panel_flags in itertools.product([False, True], repeat=3)]
    + [(57, 5, (True,) * 3), (500, 30, (True,) * 3)],
)
def test_panels_are_not_clipped_and_do_not_overlap(sample_count, group_count, panel_flags):
    has_scree, has_loadings, has_sample_stats = panel_flags
    view = lab.show_pca(
        1000
        * create_noise_table(sample_count, 30).add_prefix("a rather long name for a variable, "),
        color=[f"sequencing run {row % group_count}" for row in range(sample_count)],
        label=True,
        scree=has_scree,
        n_loadings=4 if has_loadings else None,
        sample_stats=has_sample_stats,
    )
    assert len(view.axes) == 1 + has_scree + 2 * has_loadings + 5 * has_sample_stats
    assert len(get_legend_texts(view.axes["scores"])) == group_count
    view.figure.canvas.draw()
    boxes = [artist.get_tightbbox() for artist in [*view.axes.values(), *view.figure.texts]]
    assert all(view.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert_no_overlap(boxes)


@parametrize_selection_options
def test_simulated_data_are_labelled(options):
    counts, _, _ = lab.datasets.simulate_counts(genes=1000)
    view = lab.show_pca(counts, **options)
    assert "Simulated data" in [text.get_text() for text in view.axes["scores"].texts]


def test_save_writes_pdf_and_png(small_table, tmp_path):
    view = lab.show_pca(small_table, **ALL_PANEL_OPTIONS)
    plt.close(view.figure)  # as the inline backend does after display
    view.save(tmp_path / "pca.pdf")
    view.save(tmp_path / "pca.png", dpi=50)
    assert (tmp_path / "pca.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "pca.png") as image:
        assert image.size == pytest.approx(50 * view.figure.get_size_inches(), rel=0.08)


def test_notebook_displays_the_figure_once(tmp_path):
    sources = [
        "import matplotlib.pyplot as plt, pcalab as lab\nlab.show_pca(lab.datasets.pasta())",
        "view = lab.show_pca(lab.datasets.pasta())",
        "view",
        "lab.show_pca(lab.datasets.pasta())\nplt.show()",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    building.execute_notebook(notebook, tmp_path)
    for cell in notebook.cells:
        assert ["image/png" in output.get("data", {}) for output in cell.outputs] == [True]


@pytest.mark.parametrize("shape", [(100, 40_000), (20_000, 200)])
def test_peak_memory_is_under_four_times_the_table(shape, small_table):
    options = {"most_variable": 150, "max_missing": 0.5, **ALL_PANEL_OPTIONS}
    lab.show_pca(small_table, **options)  # warm-up, to exclude imports from the measurement
    table = np.random.default_rng(0).normal(size=shape)
    tracemalloc.start()
    lab.show_pca(table, **options)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 4 * table.nbytes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"components": 2}, "must be a pair"),
        ({"components": (0, 1)}, "no component 0"),
        ({"components": (1.5, 2)}, "pair of integers"),
        ({"components": (2, 2)}, "PC2 twice"),
        ({"components": (1, 9)}, "from 1 to 4"),
        ({"most_variable": 0}, "most_variable"),
        ({"most_variable": True}, "most_variable"),
        ({"n_loadings": 2.5}, "n_loadings"),
        ({"max_missing": 50}, "max_missing.* up to 1"),
        ({"missing": "zero"}, "missing must be"),
        ({"transform": "log"}, "transform must be"),
        ({"figsize": 3}, "figsize must be"),
        ({"figsize": (89, 70)}, "In inches.*figsize"),
        ({"figsize": (1, 1), **ALL_PANEL_OPTIONS}, "figsize=.* too small"),
        ({"color": "sex"}, "color='sex'"),
        ({"label": "sex"}, "label='sex'"),
        ({"ellipses": "round"}, "ellipses="),
    ],
)
def test_invalid_option_raises_and_closes_the_figure(small_table, options, message):
    with pytest.raises(lab.DataError, match=message):
        lab.show_pca(small_table, **options)
    assert not plt.get_fignums()


def test_excessive_n_loadings_is_rejected():
    with pytest.raises(lab.DataError, match="up to 50"):
        lab.show_pca(create_noise_table(5, 200), n_loadings=51)


@parametrize_selection_options
class TestEdgeCases:
    @pytest.mark.parametrize("constant_values", [[7] * 8, [0.3, 0.1 + 0.2] * 4])
    def test_constant_column_is_excluded_and_listed_in_the_caption(
        self, small_table, constant_values, options
    ):
        view = lab.show_pca(small_table.assign(flat=constant_values), scale=True, **options)
        assert get_xlabel(view) == "PC1 (67.3%)"
        assert "Excluded as constant: 'flat'." in view.caption
        assert "most variable" not in view.caption

    def test_column_of_small_magnitude_is_analysed(self, small_table, options):
        view = lab.show_pca(small_table.assign(a=small_table["a"] * 1e-9), scale=True, **options)
        assert get_xlabel(view) == "PC1 (67.3%)"

    def test_result_is_invariant_to_offset_and_dtype(self, small_table, options):
        for table in (
            small_table + 1e9,
            small_table.astype("float32") + 1e4,
            small_table.astype("uint8"),
        ):
            assert get_xlabel(lab.show_pca(table, **ALL_PANEL_OPTIONS, **options)) == "PC1 (67.0%)"

    @pytest.mark.parametrize(
        ("cell_value", "expected_text"), [(np.nan, "NaN"), (np.inf, "inf"), ("n.d.", "n.d.")]
    )
    def test_invalid_cell_raises_with_its_row_and_column(
        self, small_table, cell_value, expected_text, options
    ):
        column = small_table["b"].tolist()
        column[2] = cell_value
        message = f"Row '{small_table.index[2]}', column 'b'.*{expected_text}.*\"drop\".*\"mean\""
        with pytest.raises(lab.DataError, match=message):
            lab.show_pca(small_table.assign(b=column), **options)

    @pytest.mark.parametrize(
        "names", [list(map(str, range(1001, 1081, 10))), ["007", "07", "1.10", "NA", *"wxyz"]]
    )
    def test_numeric_string_sample_names_are_preserved(self, small_table, tmp_path, names, options):
        small_table.set_axis(names).to_csv(tmp_path / "table.csv", index_label="sample_id")
        view = lab.show_pca(lab.read_table(tmp_path / "table.csv"), label=True, **options)
        assert get_xlabel(view) == "PC1 (67.0%)"
        assert set(get_visible_labels(view.axes["scores"])) == set(names)

    def test_transform_matches_columns_by_name(self, small_table, options):
        fit = lab.show_pca(small_table, **options).fit
        projected_scores = fit.transform(small_table.iloc[:, ::-1].assign(extra=1))
        assert projected_scores.to_numpy() == pytest.approx(fit.scores.to_numpy())
        with pytest.raises(lab.DataError, match="'b'"):
            fit.transform(small_table.drop(columns="b"))

    def test_metadata_are_joined_by_name(self, small_table, options):
        metadata = pd.DataFrame({"group": list("aaabbbbc")}, small_table.index)
        expected = get_point_colors(lab.show_pca(small_table, color=list("aaabbbbc")))
        shuffled_metadata = pd.concat([metadata[::-1], pd.DataFrame({"group": ["z"]}, ["extra"])])
        for metadata_variant in (shuffled_metadata, shuffled_metadata.reset_index()):
            view = lab.show_pca(small_table, metadata_variant, "group", **options)
            assert get_point_colors(view) == expected
        with pytest.raises(lab.DataError, match=f"'{small_table.index[0]}'"):
            lab.show_pca(small_table, metadata[1:], "group", **options)

    def test_duplicate_names_are_reported(self, small_table, options):
        with pytest.raises(lab.DataError, match="Duplicate sample names: 's'"):
            lab.show_pca(small_table.set_axis(list("stuvwxys")), **options)
        with pytest.raises(lab.DataError, match="Duplicate column names: 'a'"):
            lab.show_pca(small_table.set_axis(list("abca"), axis=1), **options)

    def test_scores_and_signs_are_deterministic(self, small_table, options):
        table = create_noise_table(30, 600)
        assert lab.show_pca(table, **options).scores.equals(lab.show_pca(table, **options).scores)
        scores = lab.show_pca(small_table, **options).scores
        reversed_scores = lab.show_pca(small_table[::-1], **options).scores
        assert reversed_scores[::-1].to_numpy() == pytest.approx(scores.to_numpy())

    def test_three_samples_are_accepted_and_invalid_tables_raise(self, small_table, options):
        view = lab.show_pca(small_table[:3], **ALL_PANEL_OPTIONS, **options)
        assert len(view.axes["scree"].patches) == 2
        with pytest.raises(lab.DataError, match="at least two samples"):
            lab.show_pca(small_table[:1], **options)
        with pytest.raises(lab.DataError, match="no columns of numbers"):
            lab.show_pca(pd.DataFrame({"sex": list("fmf")}), **options)

    @pytest.mark.parametrize("slopes", [[1, 2, 3], [1]])
    def test_collinear_points_and_small_groups_are_drawn(self, slopes, options):
        outline_options = {"means": True, "hulls": True, "ellipses": "data"}
        table = np.outer(range(6), slopes)
        view = lab.show_pca(
            table, None, list("abbccc"), True, **outline_options, **ALL_PANEL_OPTIONS, **options
        )
        view.figure.canvas.draw()
        assert len(get_sorted_points(view.axes["scores"])) == 6 + 3
        assert view.axes["scores"].get_ylabel() == "PC2 (0.0%)"

    def test_integer_color_uses_legend_and_float_color_uses_colorbar(self, small_table, options):
        metadata = pd.DataFrame(
            {"batch": [10, 2, 1, 2] * 2, "mass": np.arange(8) / 3}, small_table.index
        )
        ax = lab.show_pca(small_table, metadata, "batch", **options).axes["scores"]
        assert get_legend_texts(ax) == ["1", "2", "10"]
        (colorbar,) = (
            lab.show_pca(small_table, metadata, "mass", **options).axes["scores"].child_axes
        )
        assert colorbar.get_ylabel() == "mass"

    def test_names_are_not_parsed_as_mathtext(self, small_table, options):
        names = ["<b>x</b>", "$5_a$", "=1+1", r"$\nothing{$"]
        table = small_table.set_axis(names, axis=1).set_axis([*"wxyz", *names]).astype(float)
        table.iloc[-1, 0] = np.nan  # the caption lists the names of dropped samples
        view = lab.show_pca(
            table,
            None,
            names * 2,
            True,
            missing="drop",
            title=names[3],
            **ALL_PANEL_OPTIONS,
            **options,
        )
        view.figure.canvas.draw()  # raises if the last name is parsed as mathtext
        assert {"<b>x</b>", r"\$5_a\$", "=1+1"} <= set(get_visible_labels(view.axes["scores"]))

"""The scree plot, score plot, biplot, correlation circle and loading plot."""

import io
from xml.etree import ElementTree

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.quiver import Quiver

import pcalab as lab
from pcalab.plots import biplot, correlation_circle, loadings, scores, scree
from tests.plots.inspection import (
    assert_no_overlap,
    create_noise_table,
    get_collection,
    get_legend_texts,
    get_markers,
    get_visible_labels,
)

PLOT_FUNCTIONS = [scree, scores, biplot, correlation_circle, loadings]
SPECIAL_NAMES = ["$5_a$", "_x", "<b>x</b>", "=1+1", r"$\nonsense$", "007", "NA", "a & b"]


@pytest.fixture
def turtle_fit():
    return lab.pca(lab.datasets.turtles(), scale=True)


@pytest.fixture
def athlete_fit():
    return lab.pca(lab.datasets.athletes(), scale=True)


def get_polygons(ax, kind):
    return [path.vertices[:-1] for path in get_collection(ax, kind).get_paths()]


def get_arrow_tips(ax):
    quivers = [collection for collection in ax.collections if isinstance(collection, Quiver)]
    return np.vstack([np.c_[quiver.U, quiver.V] for quiver in quivers])


def get_svg_texts(ax):
    buffer = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(buffer, format="svg")
    return {node.text for node in ElementTree.fromstring(buffer.getvalue()).findall(".//{*}text")}


def assert_no_overlap_or_clipping(ax):
    boxes = [text.get_window_extent() for text in get_visible_labels(ax).values()]
    assert_no_overlap(boxes)
    assert all(ax.bbox.padded(1).count_contains(box.corners()) == 4 for box in boxes)
    assert ax.figure.bbox.padded(1).count_contains(ax.get_tightbbox().corners()) == 4
    if ax.get_legend():
        assert ax.get_legend().get_window_extent().x0 >= ax.bbox.x1


@pytest.mark.parametrize("plot_function", PLOT_FUNCTIONS)
def test_plot_uses_given_axes_marks_simulated_data_and_preserves_rcparams(
    plot_function, small_table
):
    _, (real_ax, simulated_ax) = plt.subplots(2)
    original_rc_params = dict(matplotlib.rcParams)
    assert plot_function(lab.pca(small_table), ax=real_ax) is real_ax
    small_table.attrs["simulated"] = True
    plot_function(lab.pca(small_table), ax=simulated_ax)
    has_simulated_label = [
        any(text.get_text() == "Simulated data" for text in ax.texts)
        for ax in (real_ax, simulated_ax)
    ]
    assert has_simulated_label == [False, True]
    assert len(plt.get_fignums()) == 1
    assert dict(matplotlib.rcParams) == original_rc_params


@pytest.mark.parametrize("plot_function", PLOT_FUNCTIONS)
def test_table_instead_of_fit_is_rejected(plot_function, small_table):
    with pytest.raises(lab.DataError, match=r"pcalab.pca\(table\)"):
        plot_function(small_table)


def test_scree_shows_percentages_of_total_variance(r_values):
    percentages = 10 * np.array(r_values["athletes"]["scaled"]["variances"][:3])
    fit = lab.pca(lab.datasets.athletes(), scale=True, n_components=3)
    thresholds = pd.Series({"PC2": 1.5, "PC1": 2.0})
    ax = scree(fit, cumulative=True, reference=thresholds, reference_label="shuffled")
    np.testing.assert_allclose([bar.get_height() for bar in ax.patches], percentages)
    np.testing.assert_allclose(ax.lines[0].get_ydata(), percentages.cumsum())
    np.testing.assert_allclose(ax.lines[1].get_ydata(), [20, 15, np.nan])
    assert get_legend_texts(ax) == ["cumulative", "shuffled"]
    assert_no_overlap_or_clipping(ax)


@pytest.mark.parametrize("reference", [1, [1, 1, 1, 1]])
def test_reference_accepts_a_scalar_or_a_list(turtle_fit, reference):
    np.testing.assert_allclose(scree(turtle_fit, reference=reference).lines[0].get_ydata(), 100 / 3)


def test_truncated_scree_plot_is_labelled():
    ax = scree(lab.pca(create_noise_table(60, 50)))
    assert (len(ax.patches), ax.get_xlabel()) == (20, "Component (the first 20 of 50)")


def test_scores_use_the_requested_components_and_equal_units(turtle_fit):
    ax = scores(turtle_fit, components=("PC3", 2))
    np.testing.assert_allclose(get_markers(ax)[0].get_offsets(), turtle_fit.scores[["PC3", "PC2"]])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("PC3 (0.7%)", "PC2 (1.4%)")
    ax.figure.canvas.draw()
    x_scale, y_scale = np.diff(ax.transData.transform([[0, 0], [1, 1]]), axis=0)[0]
    assert x_scale == pytest.approx(y_scale, rel=0.01)
    assert scores(turtle_fit, equal=False).get_aspect() == "auto"


def test_equal_aspect_is_applied_to_shared_axes(turtle_fit):
    figure, axes = plt.subplots(1, 2, sharex=True, sharey=True)
    for ax in axes:
        scores(turtle_fit, ax=ax)
    figure.canvas.draw()
    assert axes[0].bbox.height < axes[0].bbox.width / 2


def test_metadata_are_matched_by_name(small_table):
    fit = lab.pca(small_table)
    metadata = pd.DataFrame({"batch": [10, 10, 2, 2, 2, 1, 1, 1]}, index=small_table.index)
    ax = scores(fit, color="batch", metadata=metadata[::-1])
    assert get_legend_texts(ax) == ["1", "2", "10"]
    np.testing.assert_allclose(get_markers(ax)[2].get_offsets(), fit.scores.iloc[:2, :2])


def test_color_by_analysed_variable_uses_gradient(turtle_fit):
    ax = scores(turtle_fit, color="length")
    assert get_markers(ax)[0].get_array().tolist() == lab.datasets.turtles()["length"].tolist()
    assert (ax.get_legend(), ax.child_axes[0].get_ylabel()) == (None, "length")
    assert_no_overlap_or_clipping(ax)
    with pytest.raises(lab.DataError, match="Pass the column itself"):
        scores(lab.pca(lab.datasets.turtles(), n_components=2), color="length")


@pytest.mark.parametrize("color", [[*"aaabbb", None, " "], [0.1, 0.5, 2, 3, 4, 7, None, np.inf]])
def test_unlabelled_samples_are_drawn(small_table, color):
    ax = scores(lab.pca(small_table), color=color)
    assert sum(len(markers.get_offsets()) for markers in get_markers(ax)) == 8
    assert get_legend_texts(ax)[-1] == "(missing)"
    assert_no_overlap_or_clipping(ax)


def test_legend_lists_each_outline_and_its_level(turtle_fit):
    ax = scores(turtle_fit, color="sex", means=True, hulls=True, ellipses="both", level=0.69)
    assert get_legend_texts(ax)[2:] == [
        "group mean",
        "convex hull",
        "69% data ellipse",
        "69% confidence ellipse of the mean",
    ]
    means = turtle_fit.scores.iloc[:, :2].groupby(turtle_fit.metadata["sex"]).mean()
    np.testing.assert_allclose(
        np.vstack([markers.get_offsets() for markers in get_markers(ax)[2:]]), means
    )
    for kind in ("data", "confidence"):
        np.testing.assert_allclose(
            [polygon.mean(axis=0) for polygon in get_polygons(ax, kind)], means
        )
    data_width = np.ptp(get_polygons(ax, "data")[0][:, 0])
    confidence_width = np.ptp(get_polygons(ax, "confidence")[0][:, 0])
    assert 4 < data_width / confidence_width < 24**0.5


def test_groups_of_fewer_than_3_samples_have_hull_but_no_ellipse(small_table):
    fit = lab.pca(small_table)
    ax = scores(fit, color=list("abbccccc"), means=True, hulls=True, ellipses="confidence")
    assert (len(get_polygons(ax, "hull")), len(get_polygons(ax, "confidence"))) == (3, 1)
    assert "omitted, too few samples: 'a', 'b'" in get_legend_texts(ax)[-1]
    assert_no_overlap_or_clipping(ax)
    assert np.ptp(ax.get_ylim()) < 3 * np.ptp(fit.scores["PC1"])


@pytest.mark.parametrize("equal", [True, False])
def test_oversized_confidence_ellipse_is_omitted_and_listed_in_the_legend(equal):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(9, 2)) * np.repeat([0.1, 0.1, 3], 3)[:, None]
    values += np.repeat([[0, 0], [10, 0], [5, 8]], 3, axis=0)
    ax = scores(lab.pca(values), color=list("aaabbbccc"), ellipses="confidence", equal=equal)
    ax.figure.canvas.draw()
    vertices = np.vstack(get_polygons(ax, "confidence"))
    assert len(get_polygons(ax, "confidence")) == 2
    assert ax.viewLim.count_contains(vertices) == len(vertices)
    assert get_legend_texts(ax)[-1].endswith("(omitted, too few samples: 'c')")


def test_singleton_groups_have_no_ellipse(small_table):
    ax = scores(lab.pca(small_table), color=list("abcdefgh"), ellipses="data")
    assert get_polygons(ax, "data") == []


@pytest.mark.parametrize("plot_function", [scores, biplot])
def test_collinear_samples_lie_on_pc1(plot_function):
    fit = lab.pca(np.outer([0, 1, 2, 5], [3, 4]))
    ax = plot_function(fit, label=True, hulls=True, ellipses="data")
    np.testing.assert_allclose(
        get_markers(ax)[0].get_offsets(), [[-10, 0], [-5, 0], [0, 0], [15, 0]], atol=1e-9
    )
    assert ax.get_ylabel() == "PC2 (0.0%)"
    assert_no_overlap_or_clipping(ax)


@pytest.mark.parametrize("layout", ["new figure", None, "constrained"])
def test_thirty_groups_have_distinct_styles_and_the_legend_fits(layout):
    ax = None if layout == "new figure" else plt.subplots(layout=layout)[1]
    fit = lab.pca(create_noise_table(150, 4))
    ax = scores(fit, color=np.arange(150) % 30 + 1, hulls=True, ax=ax)
    assert get_legend_texts(ax) == [*map(str, range(1, 31)), "convex hull"]
    handles = ax.get_legend().legend_handles[:30]
    assert len({(handle.get_color(), handle.get_marker()) for handle in handles}) == 30
    assert_no_overlap_or_clipping(ax)


def test_legend_reports_the_overflow_count_of_groups():
    ax = scores(lab.pca(create_noise_table(100, 3)), color=[f"s{number}" for number in range(100)])
    assert get_legend_texts(ax)[-1] == "65 more reuse these styles"


def test_weights_equal_repeated_rows_and_set_marker_areas(small_table):
    weights = np.array([1, 2, 3, 1, 4, 1, 2, 1])
    repeated_rows = np.repeat(small_table.to_numpy(), weights, axis=0)
    weighted_ax = scores(lab.pca(small_table, weights=weights), ellipses="both")
    unweighted_ax = scores(lab.pca(repeated_rows), ellipses="both")
    for kind in ("data", "confidence"):
        actual = np.sort(get_polygons(weighted_ax, kind)[0], axis=0)
        expected = np.sort(get_polygons(unweighted_ax, kind)[0], axis=0)
        np.testing.assert_allclose(actual, expected, atol=1e-9)
    areas = get_markers(weighted_ax)[0].get_sizes()
    np.testing.assert_allclose(areas / areas[0], weights)


def test_labels_do_not_overlap_after_a_resize(athlete_fit):
    ax = biplot(athlete_fit, label=True)
    assert len(get_visible_labels(ax)) == 43
    assert_no_overlap_or_clipping(ax)
    ax.figure.set_size_inches(3.5, 3)
    boxes = [text.get_window_extent() for text in get_visible_labels(ax).values()]
    assert len(boxes) > 20
    assert_no_overlap(boxes)


def test_label_positions_are_deterministic_and_avoid_centroids(athlete_fit):
    options = {"color": [*"abc"] * 11, "label": True, "means": True}
    ax = scores(athlete_fit, **options)
    labels = get_visible_labels(ax).values()
    repeated_labels = get_visible_labels(scores(athlete_fit, **options)).values()
    assert [label.xyann for label in labels] == [label.xyann for label in repeated_labels]
    centroids = np.vstack([markers.get_offsets() for markers in get_markers(ax)[3:]])
    centroid_pixels = ax.transData.transform(centroids)
    boxes = [label.get_window_extent().padded(7) for label in labels]
    assert not any(box.count_contains(centroid_pixels) for box in boxes)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ([17, 2], {"17": 17, "2": 2}),
        ({17: "thrower"}, {"thrower": 17}),
        (pd.Series({3: "bronze", 1: "gold"}).reindex(range(33, 0, -1)), {"gold": 1, "bronze": 3}),
    ],
)
def test_selected_samples_are_labelled_at_their_scores(athlete_fit, label, expected):
    visible_labels = get_visible_labels(scores(athlete_fit, label=label))
    assert set(visible_labels) == set(expected)
    for name, sample in expected.items():
        np.testing.assert_allclose(
            visible_labels[name].xy, athlete_fit.scores.loc[sample, ["PC1", "PC2"]]
        )


def test_only_20_samples_furthest_from_origin_are_labelled_of_500():
    fit = lab.pca(create_noise_table(500, 3))
    ax = scores(fit, label=True)
    outermost_samples = (fit.scores["PC1"] ** 2 + fit.scores["PC2"] ** 2).nlargest(20).index
    assert set(get_visible_labels(ax)) == set(map(str, outermost_samples))
    assert "20 of 500 labels shown" in get_svg_texts(ax)


def test_names_are_not_parsed_as_mathtext(small_table):
    fit = lab.pca(small_table.set_axis(SPECIAL_NAMES))
    assert {*SPECIAL_NAMES} <= get_svg_texts(scores(fit, label=True))
    color = pd.Series(SPECIAL_NAMES, SPECIAL_NAMES, name="$t$")
    assert {*SPECIAL_NAMES, "$t$"} <= get_svg_texts(scores(fit, color=color))
    assert "$t$" in get_svg_texts(scores(fit, color=fit.scores["PC1"].rename("$t$")))
    for plot_function in (biplot, correlation_circle, loadings):
        fit = lab.pca(small_table.set_axis(SPECIAL_NAMES[:4], axis="columns"))
        assert {*SPECIAL_NAMES[:4]} <= get_svg_texts(plot_function(fit))


def test_biplot_arrows_equal_loadings_times_the_legend_scale_factor(turtle_fit):
    ax = biplot(turtle_fit, components=(2, 3))
    factor = float(get_legend_texts(ax)[0].removeprefix("loadings × "))
    expected = factor * turtle_fit.loadings.loc[list(get_visible_labels(ax)), ["PC2", "PC3"]]
    np.testing.assert_allclose(get_arrow_tips(ax), expected)
    np.testing.assert_allclose([text.xy for text in get_visible_labels(ax).values()], expected)


@pytest.mark.parametrize("plot_function", [biplot, correlation_circle])
def test_only_the_longest_arrows_are_drawn(plot_function):
    table = create_noise_table(20, 5000)
    fit = lab.pca(table)
    ax = plot_function(fit)
    tips = fit.loadings if plot_function is biplot else fit.correlations
    squared_lengths = tips["PC1"] ** 2 + tips["PC2"] ** 2
    assert set(get_visible_labels(ax)) == set(squared_lengths.nlargest(15).index)
    assert "15 longest of 5,000" in get_legend_texts(ax)[0]
    assert_no_overlap_or_clipping(ax)


def test_unscaled_circle_shows_pearson_correlations():
    table = lab.datasets.athletes(points=True)
    fit = lab.pca(table.drop(columns="points"))
    ax = correlation_circle(fit, (2, 3), supplementary=table["points"][::-1])
    expected = table.join(fit.scores).corr().loc[list(get_visible_labels(ax)), ["PC2", "PC3"]]
    assert len(expected) == 11
    np.testing.assert_allclose(get_arrow_tips(ax), expected)
    assert_no_overlap_or_clipping(ax)


def test_loadings_show_both_extremes_and_fit_long_names():
    fit = lab.pca(create_noise_table(10, 300).add_prefix("a very long name for "))
    ax = loadings(fit, "PC2", n=3)
    expected = fit.loadings["PC2"].sort_values().iloc[[0, 1, 2, -3, -2, -1]]
    assert [name.get_text() for name in ax.get_yticklabels()] == list(expected.index)
    np.testing.assert_allclose([bar.get_width() for bar in ax.patches], expected)
    assert_no_overlap_or_clipping(ax)


def test_covariance_fit_has_a_circle_but_no_score_plot():
    fit = lab.pca_from_covariance([[1, 0.8], [0.8, 1]])
    np.testing.assert_allclose(
        np.abs(get_arrow_tips(correlation_circle(fit))) ** 2, [[0.9, 0.1]] * 2
    )
    with pytest.raises(lab.DataError, match="no samples"):
        scores(fit)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"components": (0, 1)}, "from 1 to 3"),
        ({"components": (1, "PC1")}, "PC1 twice"),
        ({"components": 2}, "must be a pair"),
        ({"color": "colour"}, "'sex'"),
        ({"label": [1, 99]}, "'99'"),
        ({"ellipses": True}, '"data".*"confidence"'),
        ({"ellipses": "data", "level": 95}, "fraction"),
        ({"color": "length", "hulls": True}, "need groups"),
    ],
)
def test_invalid_options_raise(turtle_fit, options, message):
    with pytest.raises(lab.DataError, match=message):
        scores(turtle_fit, **options)


def test_invalid_ellipses_option_leaves_no_open_figure():
    with pytest.raises(lab.DataError, match="ellipses="):
        lab.plots.biplot(lab.pca(lab.datasets.turtles()), color="sex", ellipses=True)
    assert not plt.get_fignums()


def test_large_groups_are_drawn_interleaved():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(8001, 2)))
    fit = lab.pca(table.assign(site=["a"] * 4000 + ["b"] * 4000 + ["rare"]))
    collections = [
        collection
        for collection in lab.plots.scores(fit, color="site").collections
        if len(collection.get_offsets())
    ]
    points = np.vstack([collection.get_offsets() for collection in collections])
    assert sorted(map(tuple, points)) == sorted(map(tuple, fit.scores.to_numpy()))
    colors = np.vstack([collection.get_facecolors() for collection in collections])
    _, color_counts = np.unique(colors[-1000:], axis=0, return_counts=True)
    assert color_counts.tolist() == [500, 500]

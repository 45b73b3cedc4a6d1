"""The explorer's scenes and fits, without a browser."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from matplotlib import colormaps
from matplotlib.colors import to_rgb
from sklearn.decomposition import PCA

import pcalab as lab
from pcalab.plots import palette
from pcalab.scenes.explorer import subsampling
from pcalab.scenes.model import Points
from pcalab.scenes.snapshot import render_png


class DrawnSample(NamedTuple):
    xy: np.ndarray
    mark: Points
    tooltip: str


def get_drawn_samples(explorer):
    *marks, tooltip_mark = explorer.scene.panels[0].marks
    mark_by_point = {tuple(point): mark for mark in marks for point in mark.xy}
    assert sum(len(mark.xy) for mark in marks) == len(tooltip_mark.xy)
    return {
        text.split("\n")[0].removeprefix("sample "): DrawnSample(xy, mark_by_point[tuple(xy)], text)
        for xy, text in zip(tooltip_mark.xy, tooltip_mark.tooltips, strict=True)
    }


def create_noise_table(row_count, column_count=4):
    values = np.random.default_rng(0).normal(size=(row_count, column_count))
    return pd.DataFrame(values).add_prefix("v")


def test_controls_select_components_and_scaling(small_table):
    explorer = lab.explore(small_table)
    assert explorer.scene.readouts["x axis"] == "PC1 (67.0%)"
    explorer.controls["scale"].value = True
    assert explorer.scene.readouts["x axis"] == "PC1 (67.3%)"
    assert explorer.fit.scaled

    explorer.controls["x_component"].value, explorer.controls["y_component"].value = "PC2", "PC3"
    reference = PCA()
    scores = reference.fit_transform((small_table - small_table.mean()) / small_table.std())
    actual = np.array([get_drawn_samples(explorer)[name].xy for name in small_table.index])
    np.testing.assert_allclose(abs(actual), abs(scores[:, 1:3]))
    score_panel, scree_panel, _, loading_panel = explorer.scene.panels
    assert score_panel.equal_aspect and score_panel.y_title.startswith("PC3")
    heights = scree_panel.marks[0].vertices[:, 2, 1]
    np.testing.assert_allclose(heights, 100 * reference.explained_variance_ratio_)
    bars, _, labels = loading_panel.marks
    loadings = pd.Series(bars.vertices[:, 1, 0], labels.text)
    np.testing.assert_allclose(loadings[small_table.columns].abs(), abs(reference.components_[2]))


def test_displayed_loadings_have_largest_magnitude():
    table = create_noise_table(30, 600)
    table["v17"], table["v400"] = 50 * table["v0"], -40 * table["v0"]
    explorer = lab.explore(table, color="v599")
    names = explorer.scene.panels[-2].marks[-1].text
    assert (names[0], names[-1]) == ("v400", "v17")
    assert "v17" in dict(explorer.controls["color"].options)
    assert len(explorer.controls["color"].options) <= 102


def test_color_menu_lists_metadata_then_variables_in_natural_order():
    table = create_noise_table(6).set_axis(["g10", "Zn", "g2", "al"], axis=1)
    table["site"] = list("ab") * 3
    labels = lab.explore(table).spec.controls["color"].value_labels
    assert labels == ["(none)", "site", "al", "g2", "g10", "Zn"]


def test_metadata_is_aligned_by_name_and_not_analysed(small_table):
    metadata = pd.DataFrame(
        {"batch": [1, 2, 10] * 3}, index=[f"s{index}" for index in range(9, 0, -1)]
    )
    explorer = lab.explore(small_table, metadata, color="batch")
    assert [mark.label for mark in explorer.scene.panels[0].marks if mark.size] == ["1", "2", "10"]
    assert get_drawn_samples(explorer)["s1"].tooltip == "sample s1\nbatch: 10"
    assert list(explorer.fit.loadings.index) == list(small_table)
    assert explorer.fit.metadata.loc["s8", "batch"] == 2
    with pytest.raises(lab.DataError, match="'s3'"):
        lab.explore(small_table, metadata.drop("s3"))


def test_color_variable_uses_gradient_and_is_included_in_fit(small_table):
    explorer = lab.explore(small_table, color="a")
    samples = get_drawn_samples(explorer)
    assert samples["s8"].mark.color == "#FDE725"
    darkest_rgb = np.array(to_rgb(samples["s1"].mark.color))
    assert darkest_rgb == pytest.approx(colormaps["viridis"](12 / 43)[:3], abs=0.02)
    luminance = ((darkest_rgb + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]
    assert (luminance + 0.05) / 0.056 > 2.5  # WCAG contrast with JupyterLab's dark theme, #111
    assert explorer.scene.panels[1].x_limits == (1, 9)
    assert explorer.scene.readouts["x axis"] == "PC1 (67.0%)"


@pytest.mark.parametrize("values", [list("ababab"), [0.5, 1, 2, 3, 4, 5]])
def test_sample_with_missing_color_is_drawn(small_table, values):
    color = pd.Series([None, None, *values], small_table.index)
    samples = get_drawn_samples(lab.explore(small_table, color=color))
    assert samples["s1"].mark.label == "(missing)"
    assert len(samples) == 8


def test_group_styles_are_unique_up_to_palette_size():
    table = create_noise_table(120).assign(
        group=[f"g{index % 30}" for index in range(120)], row=range(120)
    )
    explorer = lab.explore(table.astype({"row": str}), color="group")
    styles = {(mark.color, mark.shape) for mark in explorer.scene.panels[0].marks if mark.label}
    assert len(styles) == 30
    explorer.controls["color"].value = "row"
    assert sum(mark.size > 0 for mark in explorer.scene.panels[0].marks) == palette.STYLE_COUNT
    assert "120 groups" in explorer.scene.message
    assert len(get_drawn_samples(explorer)) == 120


def test_missing_option_raises_drops_or_imputes(small_table):
    table = small_table.astype(object).assign(site=list("aabbaabb"))
    table.loc["s2", "b"] = "n.d."
    with pytest.raises(lab.DataError, match="'s2'.*'b'.*'n.d.'.*missing="):
        lab.explore(table)
    explorer = lab.explore(table, color="site", missing="drop")
    assert "s2" not in get_drawn_samples(explorer) and "'s2'" in explorer.scene.footnote
    assert get_drawn_samples(explorer)["s3"].mark.label == "b"
    imputed_explorer = lab.explore(table, color="b", missing="mean")
    assert get_drawn_samples(imputed_explorer)["s2"].mark.label == "(missing)"


def test_half_minimum_imputation_matches_scikit_learn(small_table):
    table = small_table.astype(float)
    table.loc["s2", "a"] = np.nan
    expected = PCA().fit(table.fillna(table["a"].min() / 2)).explained_variance_
    explorer = lab.explore(table, missing="half_minimum")
    np.testing.assert_allclose(explorer.fit.variances, expected)
    assert "half" in explorer.scene.footnote


def test_footnote_includes_reader_notes(small_table):
    small_table.attrs["notes"] = ["Excluded the summary row 'Total'."]
    explorer = lab.explore(small_table)
    explorer.controls["scale"].value = True
    assert explorer.scene.footnote.count("Excluded the summary row 'Total'.") == 1


def test_constant_columns_are_reported_when_scaled(small_table):
    explorer = lab.explore(small_table.assign(k=0.3), scale=True)
    assert "constant: 'k'" in explorer.scene.footnote
    assert explorer.scene.readouts["x axis"] == "PC1 (67.3%)"


@pytest.mark.parametrize("table", [[[1, 2], [2, 4], [3, 6]], [[1], [2], [4]], [[1, 2], [3, 5]]])
def test_rank_one_table_is_drawn(table):
    explorer = lab.explore(table, color=0)
    assert "PC2 has no variance" in explorer.scene.message
    assert len(get_drawn_samples(explorer)) == len(table)
    assert render_png(explorer.scene).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [({"color": "sex"}, "color='sex'"), ({"components": (1, 9)}, "component.* 9")],
)
def test_error_names_invalid_argument(small_table, options, message):
    with pytest.raises(lab.DataError, match=message):
        lab.explore(small_table, **options)


def test_table_is_copied(small_table):
    explorer = lab.explore(small_table)
    small_table.iloc[0, 0] = 1000
    explorer.controls["scale"].value = True
    assert explorer.fit.explained["PC1"] == pytest.approx(0.673, abs=5e-4)


def test_subsample_includes_outliers(monkeypatch):
    monkeypatch.setattr(subsampling, "MAX_DRAWN_SAMPLE_COUNT", 200)
    table = create_noise_table(5000)
    table.iloc[4321] = 30
    explorer = lab.explore(table)
    samples = get_drawn_samples(explorer)
    assert len(samples) == 200 and "4321" in samples
    assert "200 samples are drawn" in explorer.scene.footnote
    assert len(explorer.fit.scores) == 5000


def test_color_variable_is_added_to_tooltips():
    table = create_noise_table(300)
    mark = lab.explore(table, color="v1").scene.panels[0].marks[-1]
    assert (mark.tooltip_variable, mark.tooltip_values.tolist()) == ("v1", table["v1"].tolist())

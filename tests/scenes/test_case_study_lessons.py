"""The widgets of the turtle and athlete chapters, compared with R and scikit-learn."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

import pcalab as lab
from pcalab.scenes.lessons import circle, cloud_3d, rebuild, units
from pcalab.scenes.model import Points, Polygons, Segments, Text

RACE_INDICES = [0, 4, 5, 9]


def get_marks(panel, mark_class):
    return [mark for mark in panel.marks if isinstance(mark, mark_class)]


def build_circle_scene(negated_indices):
    spec = circle.create_spec(lab.datasets.athletes())
    return spec.build_scene(**{f"negate_{index}": index in negated_indices for index in range(10)})


@pytest.mark.parametrize(("azimuth", "elevation"), [(0, 0), (140, 35), (45, 35), (250, 90)])
def test_readout_is_variance_of_projected_points(azimuth, elevation):
    spec = cloud_3d.create_spec(lab.datasets.turtles(), "sex")
    scene = spec.build_scene(azimuth, elevation, show_pc1=False)
    xy = np.vstack([mark.xy for mark in get_marks(scene.panels[0], Points)])
    variance = xy.var(axis=0, ddof=1).sum()
    assert scene.readouts["Variance that you can see"] == f"{variance:.2f}"
    assert (scene.message == cloud_3d.ALIGNED_MESSAGE) == (variance < 0.09)


def test_front_view_shows_width_and_height():
    table = lab.datasets.turtles()[["length", "width", "height"]]
    (points,) = get_marks(cloud_3d.create_spec(table).build_scene(0, 0, False).panels[0], Points)
    expected = ((table - table.mean()) / table.std()).iloc[:, 1:]
    np.testing.assert_allclose(np.asarray(points.xy), expected)


@pytest.mark.parametrize(("factor", "column"), [(1, 2), (0.1, 0), (100, 1)])
def test_unit_changes_only_unscaled_loadings(factor, column, r_values):
    table = lab.datasets.turtles().drop(columns="sex").astype(float)
    scene = units.create_spec(table).build_scene(factor, column)
    bar_marks = [panels[1].marks[0] for panels in scene.columns]
    unscaled_loadings, scaled_loadings = (mark.vertices[:, 2, 1] for mark in bar_marks)
    table.iloc[:, column] *= factor
    np.testing.assert_allclose(unscaled_loadings, np.abs(PCA(1).fit(table).components_[0]))
    r_loadings = r_values["turtles"]["scaled"]["loadings"][0]
    np.testing.assert_allclose(scaled_loadings, list(r_loadings.values()))


@pytest.mark.parametrize("negated_indices", [[], [0], [1, 2, 6], RACE_INDICES])
def test_circle_has_orientation_of_static_figure(negated_indices, r_values):
    table = lab.datasets.athletes()
    table.iloc[:, negated_indices] *= -1
    scores = lab.pca(table, scale=True).scores
    expected = np.column_stack([table.corrwith(scores[name]) for name in ("PC1", "PC2")])
    circle_panel, scree_panel = build_circle_scene(negated_indices).panels
    original_arrows, negated_arrows = get_marks(circle_panel, Segments)[:2]
    np.testing.assert_allclose(negated_arrows.end, expected[negated_indices])
    np.testing.assert_allclose(original_arrows.end, np.delete(expected, negated_indices, axis=0))
    eigenvalues = r_values["athletes"]["scaled"]["variances"]
    np.testing.assert_allclose(scree_panel.marks[0].vertices[:, 2, 1], eigenvalues)


def test_circle_reports_sign_flip():
    assert build_circle_scene([0]).message == circle.PROMPT_MESSAGE
    assert build_circle_scene([0, 4, 5]).message.startswith("Mirrored along PC1:")


def test_negating_races_aligns_arrows_without_label_overlap():
    scene = build_circle_scene(RACE_INDICES)
    assert scene.message == circle.ALIGNED_MESSAGE
    panel = scene.panels[0]
    y = np.sort(get_marks(panel, Text)[0].xy[:, 1])
    assert np.diff(y).min() > 0.99 * circle.LABEL_SPACING
    assert panel.y_limits[0] < y[0] < y[-1] < panel.y_limits[1]


@pytest.mark.parametrize("k", [1, 3, 10])
def test_tiles_and_bars_match_rank_k_reconstruction(k):
    table = lab.datasets.athletes()
    standardized_values = ((table - table.mean()) / table.std()).to_numpy()
    reference = PCA(k).fit(standardized_values)
    expected = reference.inverse_transform(reference.transform(standardized_values))
    _, hinton_panel, bar_panel = rebuild.create_spec(table).build_scene(k).panels
    positive_areas, negative_areas = (
        np.ptp(mark.vertices[:, :, 0], axis=1) ** 2 for mark in get_marks(hinton_panel, Polygons)
    )
    np.testing.assert_allclose(
        2.5 * (positive_areas - negative_areas), expected.ravel().clip(-2.5, 2.5), atol=1e-9
    )
    np.testing.assert_allclose(bar_panel.marks[0].vertices[:, 1, 0], 100 * expected.var(0, ddof=1))


@pytest.mark.parametrize("lesson", [cloud_3d, units, circle, rebuild])
def test_wide_table_is_rejected(lesson):
    with pytest.raises(lab.DataError, match="columns|variables"):
        lesson.create_spec(np.random.default_rng(0).normal(size=(5, 40)))

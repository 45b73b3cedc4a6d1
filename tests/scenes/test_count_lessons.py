"""The scenes of chapter 12, against R and against distance-based calculations."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import pcalab as lab
from pcalab.scenes.lessons import count_transform, label_shuffle
from pcalab.scenes.serialization import serialize_frames


@pytest.fixture(scope="module")
def geuvadis_spec():
    counts, metadata = lab.datasets.geuvadis()
    return count_transform.create_spec(counts, metadata["sex"])


def compute_pseudo_f(values, codes):
    total_sum_of_squares = pdist(values, "sqeuclidean").sum() / len(values)
    groups = [values[codes == code] for code in (0, 1)]
    within_sum_of_squares = sum(pdist(group, "sqeuclidean").sum() / len(group) for group in groups)
    within_mean_square = within_sum_of_squares / (len(values) - 2)
    return (total_sum_of_squares - within_sum_of_squares) / within_mean_square


def test_vst_scene_matches_deseq2(geuvadis_spec):
    scene = geuvadis_spec.build_scene("VST", False)
    assert (scene.panels[1].x_title, scene.panels[1].y_title) == ("PC1 (18.5%)", "PC2 (13.2%)")
    assert scene.readouts["Groups' R² on PC2"] == "0.02"


def test_size_factors_remove_depth_from_pc1(geuvadis_spec):
    label = "Depth's R² on PC1"
    assert geuvadis_spec.build_scene("raw counts", True).readouts[label] == "0.94"
    assert float(geuvadis_spec.build_scene("normalised", True).readouts[label]) < 0.1


def test_log_selects_the_same_number_of_low_count_genes_as_r(geuvadis_spec):
    selected_gene_xy = geuvadis_spec.build_scene("log2(x + 1)", False).marks[1].xy
    assert (len(selected_gene_xy), (selected_gene_xy[:, 0] < np.log10(200)).sum()) == (500, 324)


@pytest.mark.parametrize(
    ("transform", "minimum", "maximum"),
    [
        ("normalised", 100, np.inf),
        ("log2(x + 1)", 0, 0.5),
        ("log2(x + 1000)", 10, 100),
        ("VST", 0.5, 2),
    ],
)
def test_variance_ratio_of_last_to_first_trend_bin_is_within_bounds(
    geuvadis_spec, transform, minimum, maximum
):
    trend = geuvadis_spec.build_scene(transform, False).marks[2].xy
    assert minimum < 10 ** (trend[-1, 1] - trend[0, 1]) < maximum


def test_count_frames_total_under_2_megabytes(geuvadis_spec):
    frames = [
        serialize_frames(geuvadis_spec, use_all_genes=use_all_genes).frames
        for use_all_genes in (False, True)
    ]
    assert sum(map(len, frames)) < 2e6


def test_constant_genes_and_group_column_are_excluded_from_sparse_counts():
    counts, metadata, _ = lab.datasets.simulate_counts()
    table = counts.iloc[:, :40].assign(absent=0, condition=metadata["condition"])
    spec = count_transform.create_spec(table, "condition")
    for transform in count_transform.TRANSFORMS:
        scene = spec.build_scene(transform, False)
        assert scene.simulated
        assert len(scene.marks[1].xy) == (counts.iloc[:, :40].nunique() > 1).sum()
        assert all(np.isfinite(mark.xy).all() for mark in scene.marks)


def test_negative_counts_are_rejected():
    with pytest.raises(lab.DataError, match="negative"):
        count_transform.create_spec([[1, 2], [3, -4], [5, 6], [7, 9]], list("aabb"))


@pytest.mark.parametrize("has_effect", [False, True])
@pytest.mark.parametrize("is_stratified", [False, True])
def test_pseudo_f_matches_distance_formula_and_is_within_axis_limits(is_stratified, has_effect):
    test_result = label_shuffle.run_permutation_test(is_stratified, has_effect)
    values = label_shuffle.simulate_expression(has_effect)
    expected = [compute_pseudo_f(values, groups.codes) for groups in test_result.groupings]
    np.testing.assert_allclose(test_result.f_values, expected)
    treated_counts = {groups.codes[:12].sum() for groups in test_result.groupings}
    assert (treated_counts == {2}) == is_stratified
    scene = label_shuffle.build_scene(99, is_stratified, has_effect)
    heights = scene.panels[1].marks[0].vertices[:, 2, 1]
    assert heights.sum() == 99
    assert max(heights) < scene.panels[1].y_limits[1]
    assert max(expected) < scene.panels[1].x_limits[1]


@pytest.mark.parametrize(
    ("is_stratified", "has_effect", "is_significant"),
    [(False, False, True), (True, False, False), (True, True, True)],
)
def test_only_stratified_permutations_avoid_false_positive(
    is_stratified, has_effect, is_significant
):
    scene = label_shuffle.build_scene(99, is_stratified, has_effect)
    assert (float(scene.readouts["p-value so far"]) < 0.05) == is_significant
    assert scene.simulated

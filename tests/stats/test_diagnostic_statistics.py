"""Trees, boxes, densities and correlations, against R, matplotlib, SciPy and pandas."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.cbook import boxplot_stats
from scipy.stats import norm

import pcalab as lab
from pcalab.stats.clustering import supervised_tree, ward_tree
from pcalab.stats.correlations import agreement, sample_correlations
from pcalab.stats.distributions import boxes, density, relative_to_medians
from pcalab.validation.batches import validate_batch_table

# hclust(as.dist(1 - cor(t(x)))) on batches.csv: "ward.D", and "average" with the maximum
# distance between batches.
WARD_HEIGHTS = [0.1778764, 0.1797049, 0.2408253, 0.2811155, 0.2845559, 0.2903174, 0.4475818,
                0.4597429, 0.60747, 2.94831, 4.297842]  # fmt: skip
SUPERVISED_HEIGHTS = [0.1778764, 0.1797049, 0.2408253, 0.2553057, 0.2583431, 0.2700436, 0.3757646,
                      0.4050135, 0.5217414, 1.521611, 1.521611]  # fmt: skip


def test_tree_heights_match_r(batch_table):
    measurements, (groups,) = validate_batch_table(batch_table, "batch")
    correlations = sample_correlations(measurements)
    assert ward_tree(correlations).merges[:, 2] == pytest.approx(WARD_HEIGHTS, rel=1e-5)
    supervised_heights = supervised_tree(correlations, groups).merges[:, 2]
    assert supervised_heights == pytest.approx(SUPERVISED_HEIGHTS, rel=1e-5)


@given(st.integers(0, 10_000))
def test_supervised_tree_leaves_are_contiguous_by_batch(seed):
    rng = np.random.default_rng(seed)
    measurements, (groups,) = validate_batch_table(
        rng.normal(size=(7, 4)), rng.permutation(list("aabbccd"))
    )
    tree = supervised_tree(sample_correlations(measurements), groups)
    cluster_batches = [{code} for code in groups.codes]
    for left, right in tree.merges[:, :2].astype(int):
        cluster_batches.append(cluster_batches[left] | cluster_batches[right])
    assert [len(codes) > 1 for codes in cluster_batches[7:]] == tree.forced.tolist()
    assert groups.codes[tree.order].tolist() == sorted(groups.codes)


@given(st.lists(st.integers(-50, 50), min_size=1, max_size=30))
def test_boxes_match_matplotlib(numbers):
    values = np.array(numbers, dtype=float) ** 3
    expected = [boxplot_stats(values)[0][key] for key in ("whislo", "q1", "med", "q3", "whishi")]
    assert np.ravel(boxes(values[None])) == pytest.approx(expected)


def test_rle_subtracts_column_medians(small_table):
    assert np.allclose(
        relative_to_medians(small_table.to_numpy(float)), small_table - small_table.median()
    )


def test_density_matches_the_normal_pdf_and_integrates_to_one():
    grid, densities = density(np.random.default_rng(0).normal(size=50_000))
    assert densities == pytest.approx(norm.pdf(grid), abs=0.015)
    assert densities.sum() * np.diff(grid).mean() == pytest.approx(1)


def test_agreement_matches_pandas_with_reordered_and_missing_values(batch_table):
    raw_table = batch_table.drop(columns="batch")
    corrected_table = lab.center_batches(raw_table, batch_table["batch"])
    for missing in "error", "pairwise":
        result = agreement(raw_table, corrected_table.iloc[::-1, ::-1], missing)
        assert np.allclose(result.paired, raw_table.corrwith(corrected_table, axis=1))
        expected_unpaired = [
            raw_table.loc[a].corr(corrected_table.loc[b])
            for a in raw_table.index
            for b in corrected_table.index
            if a != b
        ]
        assert result.unpaired == pytest.approx(expected_unpaired)
        raw_table = raw_table.mask(np.eye(12, 20, dtype=bool))
        corrected_table = corrected_table.mask(np.eye(12, 20, 3, dtype=bool))
    with pytest.raises(lab.DataError, match="Row 's1', column 'g1'"):
        agreement(raw_table, corrected_table)
    with pytest.raises(lab.DataError, match="nothing for column 'g2'"):
        agreement(raw_table, corrected_table.drop(columns="g2"))
    corrected_table.loc["s3", "g3":] = np.nan
    with pytest.raises(lab.DataError, match="'s3' share too few"):
        agreement(raw_table, corrected_table, "pairwise")


def test_bladder_correlation_medians_match_the_expected_values():
    values, metadata = lab.datasets.bladder()
    result = agreement(values, lab.combat(values, metadata["batch"]))
    medians = [result.paired.median(), np.median(result.unpaired)]
    assert np.round(medians, 2).tolist() == [0.99, 0.92]

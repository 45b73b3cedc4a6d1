"""The genes_kept widget compared with scikit-learn, and the results stated in chapter 9."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

import pcalab as lab
from pcalab.scenes.lessons import genes_kept
from pcalab.scenes.lessons.genes_kept import CRITERIA, EXPLAINED_LABEL, R_SQUARED_LABEL
from pcalab.validation.groups import Groups

COUNTS, METADATA, _ = lab.datasets.simulate_counts(changed=60, fold_change=2.5)
LOG_CPM = np.log2(COUNTS.div(METADATA["library_size"], axis=0) * 1e6 + 1)
IS_TREATED = METADATA["condition"] == "treated"
RANKING_STATISTICS = {
    "variance": lambda: LOG_CPM.var(),
    "loading on PC1": lambda: np.abs(PCA(1, svd_solver="full").fit(LOG_CPM).components_[0]),
    "difference between groups": lambda: (
        LOG_CPM[IS_TREATED].mean() - LOG_CPM[~IS_TREATED].mean()
    ).abs(),
}


@pytest.fixture(scope="module")
def spec():
    return genes_kept.create_spec(LOG_CPM, METADATA["condition"][::-1])


def get_readouts(spec, gene_count, criterion="variance", use_null_groups=False):
    readouts = spec.build_scene(gene_count, criterion, use_null_groups).readouts
    return float(readouts[EXPLAINED_LABEL].rstrip("%")), float(readouts[R_SQUARED_LABEL])


@pytest.mark.parametrize("gene_count", [2, 10, 500, 15_000])
@pytest.mark.parametrize("criterion", RANKING_STATISTICS)
def test_scene_matches_pca_of_selected_genes(spec, criterion, gene_count):
    reference = PCA(2, svd_solver="full")
    selected_genes = np.argsort(np.asarray(RANKING_STATISTICS[criterion]()))[-gene_count:]
    scores = reference.fit_transform(LOG_CPM.iloc[:, selected_genes])
    scene = spec.build_scene(gene_count, criterion, False)
    xy = np.vstack([mark.xy for mark in scene.panels[0].marks])
    assert np.abs(xy) == pytest.approx(np.abs(scores))
    assert scene.readouts[EXPLAINED_LABEL] == f"{reference.explained_variance_ratio_[0]:.0%}"
    correlation = np.corrcoef(scores[:, 0], IS_TREATED)[0, 1]
    assert scene.readouts[R_SQUARED_LABEL] == f"{correlation**2:.2f}"
    assert scene.simulated


def test_intermediate_gene_count_separates_conditions_best(spec):
    intermediate_values = [get_readouts(spec, gene_count)[1] for gene_count in (20, 50, 100, 300)]
    extreme_values = [get_readouts(spec, gene_count)[1] for gene_count in (2, 5, 15_000)]
    assert min(intermediate_values) > max(extreme_values)


def test_few_random_genes_inflate_explained_variance(spec):
    explained_percent, r_squared = get_readouts(spec, 3, "chance")
    assert explained_percent > 3 * get_readouts(spec, 15_000)[0]
    assert r_squared < 0.5


def test_only_supervised_selection_separates_null_groups(spec):
    r_squared_values = [get_readouts(spec, 100, criterion, True)[1] for criterion in CRITERIA]
    *unsupervised_r_squared, supervised_r_squared = r_squared_values
    assert max(unsupervised_r_squared) < 0.4
    assert supervised_r_squared > 0.95


@pytest.mark.parametrize("columns", [["length"], ["length", "width", "height"]])
def test_table_with_1_or_3_variables_matches_scikit_learn(columns):
    turtles = lab.datasets.turtles()[["sex", *columns]]
    expected = PCA(1).fit(turtles[columns]).explained_variance_ratio_[0]
    scene = lab.widgets.genes_kept(turtles, "sex").scene
    assert scene.readouts[EXPLAINED_LABEL] == f"{expected:.0%}"


@given(st.integers(0, 1000))
def test_signs_are_aligned_between_consecutive_counts(seed):
    values = np.random.default_rng(seed).normal(size=(6, 8))
    scores, _ = genes_kept.fit_leading_columns(values - values.mean(axis=0), range(2, 9))
    assert ((scores[1:] * scores[:-1]).sum(axis=1) >= 0).all()


@given(st.lists(st.integers(1, 9), min_size=2, max_size=4))
def test_null_groups_preserve_sizes_and_are_stratified(group_sizes):
    groups = Groups(
        np.repeat(range(len(group_sizes)), group_sizes)[::-1],
        list(range(len(group_sizes))),
        "group",
    )
    null_groups = genes_kept.create_null_groups(groups)
    assert null_groups.sizes.tolist() == group_sizes
    expected = np.outer(group_sizes, group_sizes) / sum(group_sizes)
    assert np.abs(pd.crosstab(groups.codes, null_groups.codes).to_numpy() - expected).max() < 2

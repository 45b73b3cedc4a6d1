"""The ancestry widget, compared with scikit-learn."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

import pcalab as lab
from pcalab.scenes.lessons import ancestry


@pytest.fixture(scope="module")
def build_scene():
    return ancestry.create_spec().build_scene


@pytest.mark.parametrize("snp_count", [5, 50, 200])
def test_scores_and_readouts_match_scikit_learn(build_scene, snp_count):
    genotypes, metadata = lab.datasets.simulate_snps(snps=snp_count)
    reference = PCA(2, svd_solver="full")
    expected = reference.fit_transform(((genotypes - genotypes.mean()) / genotypes.std()).values)
    scene = build_scene(snp_count)
    actual = np.vstack([mark.xy for mark in scene.panels[0].marks])
    np.testing.assert_allclose(np.abs(actual), np.abs(expected), atol=1e-8)
    correlation = np.corrcoef(expected[:, 0], metadata["population"] == "A")[0, 1]
    assert scene.readouts[ancestry.R_SQUARED_LABEL] == f"{correlation**2:.0%}"
    explained_ratio = reference.explained_variance_ratio_[0]
    assert scene.readouts[ancestry.EXPLAINED_LABEL] == f"{explained_ratio:.1%}"
    assert scene.simulated


def test_r_squared_increases_as_explained_variance_decreases(build_scene):
    panels = [build_scene(snp_count).panels[1] for snp_count in (2, 10, 50, 200)]
    trace_values = [[mark.xy[0, 1] for mark in panel.marks] for panel in panels]
    explained_changes, r_squared_changes = np.diff(trace_values, axis=0).T
    assert (explained_changes < 0).all()
    assert (r_squared_changes > 0).all()


def test_points_are_within_limits_and_sign_is_stable(build_scene):
    for snp_count in ancestry.SNP_COUNTS:
        marks = build_scene(snp_count).panels[0].marks
        population_a_xy, population_b_xy = (mark.xy for mark in marks)
        assert population_a_xy[:, 0].mean() > population_b_xy[:, 0].mean()
        assert np.abs([population_a_xy, population_b_xy]).max() < ancestry.AXIS_LIMIT

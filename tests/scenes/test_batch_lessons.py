"""The scenes of the pca_plus and confounding widgets."""

import numpy as np
import pytest

import pcalab as lab
from pcalab.scenes.lessons import confounding, pca_plus
from pcalab.scenes.model import Points


def test_tooltips_match_point_coordinates(batch_table):
    metadata = batch_table[["g1"]].rename(columns={"g1": "mass"}).assign(site=list("xy" * 6))[::-1]
    spec = pca_plus.create_spec(batch_table, "batch", metadata)
    assert spec.controls["group"].values == ["batch", "site"]
    scene = spec.build_scene(group="site", components=("PC2", "PC3"))
    scores = lab.pca(batch_table).scores[["PC2", "PC3"]]
    point_marks = [mark for mark in scene.marks if isinstance(mark, Points) and mark.tooltips]
    *group_marks, centroids = point_marks
    xy_by_tooltip = {
        text: xy for mark in group_marks for text, xy in zip(mark.tooltips, mark.xy, strict=True)
    }
    assert len(xy_by_tooltip) == 12
    assert np.allclose(xy_by_tooltip["sample s2\nbatch: A\nmass: 8.97\nsite: y"], scores.loc["s2"])
    assert np.allclose(centroids.xy, scores.groupby(metadata["site"]).mean())
    assert scene.readouts["DSC"] == f"{lab.dsc(batch_table, metadata['site'], 0).value:.2f}"


def test_interpolated_study_equals_direct_simulation():
    options = {"site_effect": 0, "sex_effect": 0, "subtype_share": 0.5, "controls": False}
    expected, _, _ = lab.datasets.simulate_methylation(
        32, 2, 200, batch_effect=0.3, confounding=0.5, **options
    )
    np.testing.assert_allclose(confounding.simulate_study(12, 0.3).values, expected, rtol=1e-9)


def compute_dsc_ratio(subtype_b_count, use_covariate):
    readouts = confounding.build_scene(subtype_b_count, 0.5, use_covariate).readouts
    corrected_dsc = float(readouts["Subtype DSC"].split()[-1])
    return corrected_dsc / float(readouts["Subtype DSC with no batch effect"])


def test_combat_recovers_subtype_only_in_balanced_design():
    assert compute_dsc_ratio(8, False) == pytest.approx(1, abs=0.1)
    assert compute_dsc_ratio(16, False) < 0.25
    assert compute_dsc_ratio(15, True) > 1.2


@pytest.mark.parametrize("strength", [0, 0.4, 0.8])
@pytest.mark.parametrize("use_covariate", [False, True])
def test_points_are_within_limits(strength, use_covariate):
    for subtype_b_count in range(8, 17):
        scene = confounding.build_scene(subtype_b_count, strength, use_covariate)
        xy = np.vstack([mark.xy for mark in scene.marks if isinstance(mark, Points)])
        assert np.abs(xy).max() < scene.panels[0].x_limits[1]
        assert ("refuses" in scene.message) == (use_covariate and subtype_b_count == 16)

"""ComBat on a design in which subtype is increasingly confounded with batch."""

import warnings
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcalab.datasets.methylation import simulate_methylation
from pcalab.errors import DataError
from pcalab.plots.palette import SHAPES, get_group_style
from pcalab.scenes.group_marks import add_centroids
from pcalab.scenes.model import Mark, Points, Scene
from pcalab.scenes.primitives import create_square_panel
from pcalab.scenes.spec import Checkbox, Slider, WidgetSpec
from pcalab.stats.combat import combat
from pcalab.stats.dsc import compute_dsc
from pcalab.stats.pca import pca
from pcalab.validation.groups import Groups, validate_groups

GROUP_SIZE = 16  # sample count per batch and per subtype
PROBE_COUNT = 200


class Study(NamedTuple):
    """Simulated methylation values, and the two factors of the design."""

    values: np.ndarray
    batches: Groups
    subtypes: Groups


def create_spec() -> WidgetSpec:
    """Plot two batches and two subtypes before and after ComBat, from balanced to confounded.

    >>> import pcalab as lab
    >>> lab.widgets.confounding().scene.readouts["Subtype DSC"]
    '0.49 → 0.62'
    """
    subtype_b_counts = range(GROUP_SIZE // 2, GROUP_SIZE + 1)
    sliders = {
        "subtype_b_count": Slider(f"Subtype B in batch 1 (of {GROUP_SIZE})", subtype_b_counts)
    }
    controls = {
        "strength": Slider.from_range("Batch strength", 0, 0.8, 0.1, default=0.5),
        "use_covariate": Checkbox("Subtype as covariate"),
    }
    return WidgetSpec(build_scene, sliders, controls)


def build_scene(subtype_b_count: int, strength: float, use_covariate: bool) -> Scene:
    """Build the scene for a study with `subtype_b_count` samples of subtype B in batch 1."""
    study = simulate_study(subtype_b_count, strength)
    raw_values, batches, subtypes = study
    corrected_values = _apply_combat(study, use_covariate)
    # Both panels use the components of the uncorrected data, so that they are comparable.
    fit = pca(raw_values, n_components=2)
    # Fix the signs, so that batch 1 is on the right and subtype B at the top in every frame.
    batch_1, batch_2 = batches.compute_means(fit.scores.to_numpy())
    subtype_a, subtype_b = subtypes.compute_means(fit.scores.to_numpy())
    contrasts = subtype_b - subtype_a + (batch_1 - batch_2) * (1, -1)
    loadings = fit.loadings.to_numpy() * np.where(contrasts < 0, -1, 1)
    values_by_title = {"Before": raw_values}
    if corrected_values is None:
        values_by_title["Not corrected"] = raw_values
    else:
        values_by_title["After ComBat, on the same axes"] = corrected_values
    columns = []
    for title, values in values_by_title.items():
        marks = _create_marks((values - fit.means.to_numpy()) @ loadings, batches, subtypes)
        columns.append([create_square_panel(marks, 1.25 + 0.6 * strength, "PC1", "PC2", title)])

    def format_dsc_change(groups: Groups) -> str:
        raw_dsc = compute_dsc(raw_values, groups).value
        if corrected_values is None:
            return f"{raw_dsc:.2f} → none"
        return f"{raw_dsc:.2f} → {compute_dsc(corrected_values, groups).value:.2f}"

    subtype_a_count = GROUP_SIZE - subtype_b_count
    message = f"Batch 1 holds {subtype_b_count} B and {subtype_a_count} A; batch 2 the reverse."
    true_dsc = compute_dsc(_run_simulator(subtype_b_count, 0).values, subtypes).value
    return Scene(
        columns,
        "Two batches of two subtypes on PC1 and PC2, before and after ComBat.",
        {
            "Batch DSC": format_dsc_change(batches),
            "Subtype DSC": format_dsc_change(subtypes),
            "Subtype DSC with no batch effect": f"{true_dsc:.2f}",
        },
        "ComBat refuses: batch and subtype are fully confounded."
        if corrected_values is None
        else message,
        height=330,
        simulated=True,
    )


def simulate_study(subtype_b_count: int, strength: float) -> Study:
    """Simulate a methylation study whose only effects are batch and subtype."""
    # The batch effect is linear in log odds, so strengths 0 and 1 determine all others.
    studies = _run_simulator(subtype_b_count, 0), _run_simulator(subtype_b_count, 1)
    base_odds, full_odds = (study.values / (1 - study.values) for study in studies)
    odds = base_odds * (full_odds / base_odds) ** strength
    return studies[0]._replace(values=odds / (1 + odds))


@cache
def _run_simulator(subtype_b_count: int, strength: float) -> Study:
    values, metadata, _ = simulate_methylation(
        2 * GROUP_SIZE,
        2,
        PROBE_COUNT,
        batch_effect=strength,
        site_effect=0,
        sex_effect=0,
        subtype_share=0.5,
        confounding=2 * subtype_b_count / GROUP_SIZE - 1,
        controls=False,
    )
    batches, subtypes = (validate_groups(column, metadata) for column in ("batch", "subtype"))
    return Study(values.to_numpy(), batches, subtypes)


def _apply_combat(study: Study, use_covariate: bool) -> np.ndarray | None:
    """Return the corrected values, or None if the design is singular."""
    covariates = pd.Series(study.subtypes.codes, dtype="category") if use_covariate else None
    with warnings.catch_warnings(action="ignore"):  # the design is deliberately unbalanced
        try:
            return combat(study.values, study.batches.codes, covariates).to_numpy()
        except DataError:
            return None


def _create_marks(xy: np.ndarray, batches: Groups, subtypes: Groups) -> list[Mark]:
    sample_marks: list[Mark] = [
        Points(
            xy[(batches.codes == batch) & (subtypes.codes == subtype)],
            get_group_style(batch)[0],
            SHAPES[subtype],
            label=f"batch {batches.names[batch]}, {subtypes.names[subtype]}",
        )
        for batch in range(2)
        for subtype in range(2)
    ]
    return add_centroids(sample_marks, xy, batches)

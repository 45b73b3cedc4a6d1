"""Each simulated effect is detectable if and only if it is enabled."""

import pandas as pd
import pytest

import pcalab as lab

EFFECT_SIZES = {"batch": 0.3, "site": 0.3, "sex": 2, "subtype": 1.5}
NULL_MODEL_OPTIONS = {"controls": False, "probes": 400}
NULL_MODEL_OPTIONS |= {f"{name}_effect": 0 for name in EFFECT_SIZES}


@pytest.mark.parametrize("enabled_effect", [*EFFECT_SIZES, None])
def test_only_the_enabled_effect_is_significant(enabled_effect):
    options = {f"{enabled_effect}_effect": EFFECT_SIZES[enabled_effect]} if enabled_effect else {}
    values, metadata, _ = lab.datasets.simulate_methylation(**NULL_MODEL_OPTIONS | options)
    significant_effects = [
        name for name in EFFECT_SIZES if lab.dsc(values, metadata[name], 999).p_value <= 0.001
    ]
    assert significant_effects == [enabled_effect] * bool(enabled_effect)


def test_sex_effect_is_limited_to_the_sex_chromosomes():
    values, metadata, chromosomes = lab.datasets.simulate_methylation(controls=False)
    autosomal_values = values.loc[:, ~chromosomes.isin(["X", "Y"])]
    assert lab.r_squared(lab.pca(values), metadata).loc["sex", "PC1"] > 0.9
    assert lab.dsc(autosomal_values, metadata["sex"]).p_value > 0.05


@pytest.mark.parametrize(("confounding", "expected"), [(0, [6, 6]), (2 / 3, [10, 2]), (1, [12, 0])])
def test_confounding_concentrates_a_subtype_in_one_batch(confounding, expected):
    _, metadata, _ = lab.datasets.simulate_methylation(
        24, 2, 20, subtype_share=0.5, confounding=confounding, controls=False
    )
    assert pd.crosstab(metadata["batch"], metadata["subtype"])["B"].tolist() == expected


def test_values_are_reproducible_fractions_marked_simulated():
    baseline, same_seed_result, other_seed_result = (
        lab.datasets.simulate_methylation(13, 3, 50, seed=seed) for seed in (1, 1, 2)
    )
    assert baseline[0].equals(same_seed_result[0]) and not baseline[0].equals(other_seed_result[0])
    assert baseline[0].attrs["simulated"] and baseline[0].stack().between(0, 1).all()
    with pytest.raises(lab.DataError, match="samples must be an integer of at least 12"):
        lab.datasets.simulate_methylation(5)

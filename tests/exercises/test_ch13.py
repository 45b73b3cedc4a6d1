"""Chapter 13's answers, and the numerical results that they depend on."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import subspace_angles

import pcalab as lab
from pcalab import exercises
from pcalab.exercises import Outcome
from tests.exercises.chapter_runner import get_cell

RRCOV_PATH = Path(__file__).parents[1] / "fixtures" / "athletes_rrcov.json"


@pytest.mark.parametrize("name", ["score_distance", "orthogonal_distance"])
def test_rrcov_distances_pass(name):
    answer = json.loads(RRCOV_PATH.read_bytes())[name]
    assert getattr(exercises, f"{name}s").evaluate_answer(answer).outcome == Outcome.CORRECT


@pytest.mark.parametrize(
    ("name", "expression"),
    [
        ("align_loadings", "lambda new, old: new * np.sign(np.dot(new, old))"),
        ("loading_interval", "np.percentile(aligned['carapace_width'], [2.5, 97.5])"),
        ("loading_interval", "np.sort(aligned['carapace_width'])[[24, 974]]"),
        ("loading_interval", "(-0.17, 0.03)"),
        ("score_distances", "np.linalg.norm(kept / kept.std(), axis=1).round(2)"),
        ("orthogonal_distances", "np.linalg.norm(athlete_scores.iloc[:, 2:], axis=1)"),
        ("refit_explained", "22.3"),
        ("refit_explained", "lab.pca(athletes[~outliers.is_outlier], scale=True).explained.PC2"),
    ],
)
def test_alternative_answers_pass(name, expression):
    assert get_cell(name).evaluate_code(f"{name} = {expression}").outcome == Outcome.CORRECT


@pytest.mark.parametrize(
    ("name", "expression", "expected_mistake"),
    [
        ("loading_interval", "aligned['carapace_width'].quantile([0.05, 0.95])", "90% interval"),
        (
            "loading_interval",
            "np.percentile(aligned['carapace_width'], [0.025, 0.975])",
            "fractions for percentages",
        ),
        (
            "loading_interval",
            "resampled['carapace_width'].quantile([0.025, 0.975])",
            "signs not aligned",
        ),
        (
            "loading_interval",
            "aligned['carapace_length'].quantile([0.025, 0.975])",
            "carapace length",
        ),
        (
            "align_loadings",
            "lambda new, old: new * np.sign(np.corrcoef(new, old)[0, 1])",
            "correlation for dot product",
        ),
        (
            "orthogonal_distances",
            "np.linalg.norm(athlete_scores.iloc[:, 2:9], axis=1)",
            "PC10 excluded",
        ),
        ("score_distances", "np.linalg.norm(kept / kept.std(), axis=0)", "wrong axis"),
        ("score_distances", "np.linalg.norm(kept / np.std(kept.values, 0), axis=1)", "divisor n"),
        (
            "refit_explained",
            "lab.pca(athletes.drop(athletes.index[[1, 17]]), scale=True).explained['PC2']",
            "position for label",
        ),
    ],
)
def test_mistakes_are_recognised(name, expression, expected_mistake):
    assert get_cell(name).evaluate_code(f"{name} = {expression}").mistake == expected_mistake


def test_athletes_plane_is_more_stable_than_pc1():
    athletes = lab.datasets.athletes().to_numpy()
    rng = np.random.default_rng(0)
    angles = []
    original_loadings = np.linalg.eigh(np.corrcoef(athletes.T)).eigenvectors
    for resample in rng.choice(athletes, (300, len(athletes))):
        resampled_loadings = np.linalg.eigh(np.corrcoef(resample.T)).eigenvectors
        angles.append(
            [
                subspace_angles(resampled_loadings[:, -k:], original_loadings[:, -k:]).max()
                for k in (1, 2)
            ]
        )
    axis_angle, plane_angle = np.degrees(np.percentile(angles, 90, axis=0))
    assert plane_angle < 45 < axis_angle


@pytest.mark.parametrize(
    ("sample_size", "variances", "max_coverage"),
    [(100, [5, 4.8, 1, 0.7, 0.5], 0.6), (30, [12, 6, *[1] * 198], 0)],
    ids=["near tie", "weak component of a wide table"],
)
def test_explained_variance_intervals_undercover(sample_size, variances, max_coverage):
    rng, true_proportion = np.random.default_rng(0), variances[0] / sum(variances)
    is_covered = []
    for seed in range(30):
        values = rng.normal(0, np.sqrt(variances), (sample_size, len(variances)))
        interval = lab.bootstrap_pca(values, resamples=79, seed=seed).explained.loc["PC1"]
        assert true_proportion < interval["upper"]
        is_covered.append(interval["lower"] <= true_proportion)
    assert np.mean(is_covered) <= max_coverage

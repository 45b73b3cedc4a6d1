"""Chapter 8's answers, and the numerical results that they depend on."""

import numpy as np
import pandas as pd
import pytest

import pcalab as lab
from pcalab import exercises
from pcalab.exercises import Outcome


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("true_eigenvalues", [6.7298, 1.6702, *[0.2] * 8]),
        ("true_eigenvalues", (*[0.2] * 8, 1.67, 6.73)),
        ("components_for_90", 5),
        ("sloping_scree", "d"),
        ("components_kept", lambda variances, thresholds: np.cumprod(variances > thresholds).sum()),
        ("tied_components", "a"),
        ("genotype_chances", [0.49, 0.42, 0.09]),
        ("genotype_chances", {0: 49, 1: 42, 2: 9}),
        ("small_share", "c"),
    ],
)
def test_correct_answers_pass(name, answer):
    assert getattr(exercises, name).evaluate_answer(answer).outcome == Outcome.CORRECT


@pytest.mark.parametrize("scale", [False, True])
def test_pca_of_correlation_matrix_is_a_recognised_mistake(scale):
    true_correlations = lab.datasets.block_correlations(sizes=(8, 2), within=0.8, between=0.2)
    feedback = exercises.true_eigenvalues.evaluate_answer(
        lab.pca(true_correlations, scale=scale).variances
    )
    assert feedback.mistake.startswith("the matrix for a table")


@pytest.fixture(scope="module")
def genotype_study():
    reference_genotypes, _ = lab.datasets.simulate_snps()
    new_genotypes, _ = lab.datasets.simulate_snps(sizes=(50, 0), draw=1)
    return reference_genotypes, new_genotypes, lab.pca(reference_genotypes, scale=True).loadings


def test_new_scores_pass_in_any_equivalent_format(genotype_study):
    reference_genotypes, new_genotypes, loadings = genotype_study
    scores = (new_genotypes - reference_genotypes.mean()) / reference_genotypes.std() @ loadings
    leading_scores = scores[["PC1", "PC2"]]
    for answer in [
        scores,
        scores.to_numpy(),
        leading_scores.iloc[::-1, ::-1],
        leading_scores.round(2),
        leading_scores.to_numpy(),
    ]:
        assert exercises.new_scores.evaluate_answer(answer).outcome == Outcome.CORRECT
    # The existing fit determines the signs, so a negated column is wrong.
    assert exercises.new_scores.evaluate_answer(leading_scores * [-1, 1]).outcome == Outcome.WRONG


def test_mistakes_in_projecting_new_samples_are_recognised(genotype_study):
    reference_genotypes, new_genotypes, loadings = genotype_study
    wrong_answers = {
        "refitted on the new people": lab.pca(new_genotypes, scale=True).scores,
        "refitted on everyone": lab.pca(
            pd.concat([reference_genotypes, new_genotypes]), scale=True
        ).scores.tail(50),
        "centred on their own mean": (new_genotypes - new_genotypes.mean())
        / reference_genotypes.std()
        @ loadings,
        "standardised on their own": (new_genotypes - new_genotypes.mean())
        / new_genotypes.std()
        @ loadings,
        "scaled by their own sds": (new_genotypes - reference_genotypes.mean())
        / new_genotypes.std()
        @ loadings,
        "raw genotypes": new_genotypes @ loadings,
        "not centred": new_genotypes / reference_genotypes.std() @ loadings,
        "not scaled": (new_genotypes - reference_genotypes.mean()) @ loadings,
        "divisor n": (new_genotypes - reference_genotypes.mean())
        / reference_genotypes.std(ddof=0)
        @ loadings,
    }
    for mistake, answer in wrong_answers.items():
        assert exercises.new_scores.evaluate_answer(answer).mistake == mistake


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("population_sizes", "population"), [((200, 0), "A"), ((0, 200), "B")])
def test_new_samples_project_nearest_their_population(population_sizes, population, seed):
    reference_genotypes, metadata = lab.datasets.simulate_snps(seed=seed)
    new_genotypes, _ = lab.datasets.simulate_snps(population_sizes, seed=seed, draw=1)
    fit = lab.pca(reference_genotypes, scale=True)
    centroids = fit.scores["PC1"].groupby(metadata["population"]).mean()

    def compute_accuracy(table):
        distances = np.abs(fit.transform(table)[["PC1"]].to_numpy() - centroids.to_numpy())
        return np.mean(centroids.index[distances.argmin(axis=1)] == population)

    assert compute_accuracy(new_genotypes) > 0.85
    recentered_genotypes = new_genotypes - new_genotypes.mean() + reference_genotypes.mean()
    assert 0.4 < compute_accuracy(recentered_genotypes) < 0.6


def test_noise_has_elbow_at_pc3_and_needs_six_components_for_90_percent():
    noise = lab.datasets.simulate_blocks(within=0, between=0, n=15, seed=9)
    proportions = np.linalg.eigvalsh(noise.corr())[::-1] / 10
    assert np.diff(proportions, 2).argmax() + 1 == 3
    assert proportions[:5].sum() < 0.9 <= proportions[:6].sum()


def test_tied_component_loadings_differ_between_seeds_at_large_n():
    first_loadings, second_loadings = (
        lab.pca(lab.datasets.simulate_blocks(n=50_000, seed=seed), scale=True).loadings
        for seed in (1, 2)
    )
    cosine_similarities = (first_loadings * second_loadings).sum().abs()
    assert cosine_similarities[["PC1", "PC2"]].min() > 0.999
    assert cosine_similarities["PC3"] < 0.8

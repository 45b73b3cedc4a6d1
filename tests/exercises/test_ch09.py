"""Answers to the exercises of chapter 9, and the values that its text states."""

import numpy as np
import pytest

import pcalab as lab
from pcalab import exercises
from pcalab.exercises import Outcome


@pytest.fixture(scope="module")
def experiment():
    counts, samples, true_effects = lab.datasets.simulate_counts(changed=60, fold_change=2.5)
    return counts, np.log2(counts.div(counts.sum(axis=1), axis=0) * 1e6 + 1), true_effects


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("loudest_genes_share", 0.538),
        ("towering_component", "b"),
        ("library_correlation", 0.99),
        ("library_correlation", -0.99),
        ("most_variable_genes", lambda table, n: table.std().sort_values().tail(n)),
        ("most_variable_genes", lambda table, n: set(sorted(table, key=table.var().get)[-n:])),
        ("picked_genes", "C"),
        ("genes_in_pc1", 15000),
        ("true_aspect", "a"),
        ("scaled_pasta_share", 26.0),
        ("scaled_pasta_share", 0.26),
        ("recipe_r_squared", 0.14),
        ("recipe_r_squared", 13.7),
    ],
)
def test_correct_answers_pass(name, answer):
    assert getattr(exercises, name).evaluate_answer(answer).outcome == Outcome.CORRECT


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("scaled_pasta_share", 52.6, "unscaled data"),
        ("recipe_r_squared", 0.77, "origin left in"),
        ("recipe_r_squared", 0.75, "region left in"),
        ("genes_in_pc1", 10, "PCA picks variables"),
        (
            "most_variable_genes",
            lambda table, n: table.var().sort_values().index[:n],
            "the least variable",
        ),
    ],
)
def test_mistakes_are_recognised(name, answer, mistake):
    assert getattr(exercises, name).evaluate_answer(answer).mistake == mistake


def test_gene_count_must_be_exact():
    assert exercises.genes_in_pc1.evaluate_answer(14_990).outcome == Outcome.WRONG


def test_leading_genes_accepts_numpy_svd_result(experiment):
    _, expression, true_effects = experiment
    direction = np.linalg.svd(expression - expression.mean(), full_matrices=False).Vh[0]
    leading_genes = expression.columns[np.argsort(direction**2)[-10:]]
    assert exercises.leading_genes.evaluate_answer(list(leading_genes)).outcome == Outcome.CORRECT
    assert leading_genes.isin(true_effects.index).all()


def test_mistakes_with_the_loadings_are_recognised(experiment):
    loadings = lab.pca(experiment[1], n_components=1).loadings["PC1"]
    extreme_genes = [*loadings.nlargest(5).index, *loadings.nsmallest(5).index]
    assert exercises.leading_genes.evaluate_answer(extreme_genes).mistake == "five from each end"
    feedback = exercises.genes_in_pc1.evaluate_answer((loadings > 0).sum())
    assert feedback.mistake == "only positive loadings"


def test_pasta_values_match_chapter_text():
    pasta = lab.datasets.pasta()
    fit = lab.pca(pasta.loc[:, "Flour":])
    assert round(fit.variances["PC1"] / fit.variances["PC3"]) == 8
    assert lab.r_squared(fit, pasta["Provenance"]).iloc[0].idxmax() == "PC3"
    assert pasta[["Folding", "Shape"]].max().tolist() == [8, 6]
    assert (pasta["Italian_region"] == 4).equals(pasta["Provenance"] == 0)

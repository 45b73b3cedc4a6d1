"""Correct and wrong answers to the exercises of chapter 7."""

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

import pcalab as lab
from pcalab import exercises
from pcalab.exercises import Outcome


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("weighted_correlation", 0.5108489),
        ("weighted_correlation", 0.51),
        ("diagonal_turn", 41.5),
        ("diagonal_turn", "41°"),
        ("slope_in_inches", 0.937),
        ("eigenvector_angle", 48.56),
        ("eigenvector_angle", -131.44),
        ("share_from_correlation", 75.87),
        ("share_from_correlation", 0.759),
        ("matrix_alone", "B"),
    ],
)
def test_correct_answers_pass(name, answer):
    assert getattr(exercises, name).evaluate_answer(answer).outcome == Outcome.CORRECT


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("weighted_correlation", 0.472, "weights ignored"),
        ("diagonal_turn", 45, "scaled data"),
        ("slope_in_inches", 1.0, "scaling not undone"),
        ("slope_in_inches", 0.479, "regression for PC1"),
        ("slope_in_inches", 0.8809, "unscaled PCA"),
        ("eigenvector_angle", -41.44, "smallest eigenvalue"),
        ("share_from_correlation", 24.13, "smallest eigenvalue"),
        ("share_from_correlation", 1.5174, "eigenvalue for proportion"),
        ("share_from_correlation", 0.7554, "our table"),
    ],
)
def test_mistakes_are_recognised(name, answer, mistake):
    assert getattr(exercises, name).evaluate_answer(answer).mistake == mistake


def test_weighted_correlation_accepts_numpy_result():
    heights, weights = lab.datasets.heights()
    covariance = np.cov(heights.T, aweights=weights)
    r = covariance[0, 1] / np.sqrt(covariance.diagonal().prod())
    assert exercises.weighted_correlation.evaluate_answer(r).outcome == Outcome.CORRECT


def test_rotation_matrix_accepts_nested_lists():
    def build_rotation(degrees):
        x_angle, y_angle = np.radians([degrees, degrees + 90])
        return [[np.cos(x_angle), np.cos(y_angle)], [np.sin(x_angle), np.sin(y_angle)]]

    assert exercises.rotation_matrix.evaluate_answer(build_rotation).outcome == Outcome.CORRECT
    feedback = exercises.rotation_matrix.evaluate_answer(lambda degrees: build_rotation(-degrees))
    assert feedback.mistake == "directions in rows"


def preprocess_table(table, scale, ddof=1):
    return (table - table.mean()) / (table.std(ddof=ddof) if scale else 1)


def fit_by_svd(table, scale, ddof=1):
    u, singular_values, vt = np.linalg.svd(
        preprocess_table(table, scale, ddof), full_matrices=False
    )
    return singular_values**2 / (len(table) - 1), vt.T, u * singular_values


def fit_by_scikit_learn(table, scale):
    estimator = PCA()
    scores = estimator.fit_transform(preprocess_table(table, scale))
    loadings = pd.DataFrame(estimator.components_.T, index=table.columns)[::-1]
    return {
        "scores": scores,
        "loadings": loadings,
        "variances": list(estimator.explained_variance_),
    }


def fit_in_ascending_order(table, scale):
    eigenvalues, eigenvectors = np.linalg.eigh(preprocess_table(table, scale).cov())
    return eigenvalues, eigenvectors, preprocess_table(table, scale) @ eigenvectors


def fit_with_sorted_variances(table, scale, row_slice):
    eigenvalues, eigenvectors, _ = fit_in_ascending_order(table, scale)
    return (
        eigenvalues[::-1],
        eigenvectors[row_slice],
        preprocess_table(table, scale) @ eigenvectors[row_slice],
    )


def fit_with_uncentered_scores(table, scale):
    variances, loadings, _ = fit_by_svd(table, scale)
    return variances, loadings, (table / table.std() if scale else table) @ loadings


@pytest.mark.parametrize("function", [fit_by_svd, fit_by_scikit_learn])
def test_my_pca_passes_with_any_algorithm(function):
    assert exercises.my_pca.evaluate_answer(function).outcome == Outcome.CORRECT


@pytest.mark.parametrize(
    ("function", "mistake"),
    [
        (fit_in_ascending_order, "smallest first"),
        (fit_with_uncentered_scores, "not centred"),
        (
            lambda table, scale: fit_with_sorted_variances(table, scale, np.s_[:]),
            "eigenvectors not reversed",
        ),
        (
            lambda table, scale: fit_with_sorted_variances(table, scale, np.s_[::-1]),
            "rows reversed",
        ),
        (lambda table, scale: fit_by_svd(table, True), "always scaled"),
        (lambda table, scale: fit_by_svd(table, False), "scale ignored"),
        (lambda table, scale: fit_by_svd(table, scale, ddof=0), "scaled with divisor n"),
    ],
)
def test_mistakes_in_my_pca_are_recognised(function, mistake):
    assert exercises.my_pca.evaluate_answer(function).mistake == mistake


def test_transposed_loadings_are_reported():
    def fit_with_transposed_loadings(table, scale):
        variances, loadings, scores = fit_by_svd(table, scale)
        return variances, loadings.T, scores

    assert "in rows" in exercises.my_pca.evaluate_answer(fit_with_transposed_loadings).reply

"""The answers of chapters 4 and 5, and the numerical results that they depend on."""

import numpy as np
import pytest

import pcalab as lab
from pcalab import exercises
from pcalab.exercises import Outcome


def compute_squared_residuals(table):
    standardized_table = ((table - table.mean()) / table.std()).to_numpy()
    pc1_scores = standardized_table @ np.linalg.svd(standardized_table).Vh[0]
    return list((standardized_table**2).sum(axis=1) - pc1_scores**2)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("first_share", 97.85792),
        ("first_share", 0.98),
        ("largest_score", -4.56),
        ("scores_and_loadings", "b"),
        ("stretched_map", "a"),
        ("more_turtles", "D"),
        ("centimetre_loadings", {"height": -0.54, "width": -0.83, "length": -0.13}),
        ("mistyped_turtle", "10"),
        ("mistyped_turtle", np.int64(10)),
        ("squared_misfit", compute_squared_residuals),
        ("event_eigenvalues", [3.42, 2.61, 0.94, 0.88, 0.56, 0.49, 0.43, 0.31, 0.27, 0.1]),
        ("opposed_races", "c"),
        ("negated_times", "a"),
        ("finishing_order", "b"),
        ("points_correlation", -0.96),
        ("hidden_event", ["highj"]),
        ("hidden_event", "High jump"),
        ("unscaled_leader", "1500 m"),
        ("throws_contribution", 63),
        ("shorter_decathlon", "d"),
        ("unscaled_leader", "m1500"),
        ("rebuilt", lambda table, k: lab.pca(table, scale=True).reconstruct(k).to_numpy()),
    ],
)
def test_correct_answers_pass(name, answer):
    assert getattr(exercises, name).evaluate_answer(answer).outcome == Outcome.CORRECT


def test_mistakes_with_pandas_are_recognised():
    shells = lab.datasets.turtles().drop(columns="sex")
    standardized_table = (shells - shells.mean()) / shells.std()
    loadings = lab.pca(shells, scale=True).loadings
    wrong_answers = {
        "position for name": standardized_table.iloc[24] @ loadings["PC1"],
        "products not added": standardized_table.loc[24] * loadings["PC1"],
        "all three scores": standardized_table.loc[24] @ loadings,
        "a row of the loadings": standardized_table.loc[24].to_numpy() @ loadings.iloc[0],
    }
    for mistake, answer in wrong_answers.items():
        assert exercises.largest_score.evaluate_answer(answer).mistake == mistake
    rescaled_loadings = lab.pca(shells * [10, 1, 1]).loadings["PC1"]
    feedback = exercises.centimetre_loadings.evaluate_answer(rescaled_loadings)
    assert feedback.mistake == "multiplied for divided"


def test_sex_ellipses_accepts_both_ellipse_kinds_and_rejects_score_plot():
    fit = lab.pca(lab.datasets.turtles(), scale=True)
    biplot = lab.plots.biplot(fit, color="sex", ellipses="both")
    score_plot = lab.plots.scores(fit, color="sex", ellipses="data")
    assert exercises.sex_ellipses.evaluate_answer(biplot).outcome == Outcome.CORRECT
    assert exercises.sex_ellipses.evaluate_answer(score_plot).outcome == Outcome.WRONG


@pytest.mark.parametrize("level", [0.5, 0.69, 0.9, 0.99])
def test_data_ellipses_pass_at_level_of_at_least_half(level):
    fit = lab.pca(lab.datasets.turtles(), scale=True)
    plot = lab.plots.biplot(fit, color="sex", ellipses="data", level=level)
    assert exercises.sex_ellipses.evaluate_answer(plot).outcome == Outcome.CORRECT


def test_data_ellipses_pass_with_the_axes_swapped():
    fit = lab.pca(lab.datasets.turtles(), scale=True)
    plot = lab.plots.biplot(fit, components=(2, 1), color="sex", ellipses="data")
    assert exercises.sex_ellipses.evaluate_answer(plot).outcome == Outcome.CORRECT


def test_data_ellipses_of_other_groups_are_rejected():
    turtles = lab.datasets.turtles()
    size_class = (turtles["length"] > 120).map({True: "large", False: "small"})
    plot = lab.plots.biplot(lab.pca(turtles, scale=True), color=size_class, ellipses="data")
    assert exercises.sex_ellipses.evaluate_answer(plot).outcome == Outcome.WRONG


def test_mistyped_turtle_has_the_largest_residual():
    squared_residuals = compute_squared_residuals(
        lab.datasets.mistyped_turtles().drop(columns="sex")
    )
    assert np.round(sorted(squared_residuals)[-2:], 2).tolist() == [0.29, 1.0]
    assert np.argmax(squared_residuals) + 1 == 10


def test_pc1_correlates_with_rank_after_negating_race_times():
    table = lab.datasets.athletes()
    table[["m100", "m400", "m110", "m1500"]] *= -1
    fit = lab.pca(table, scale=True)
    assert np.corrcoef(table.index, fit.scores["PC1"])[0, 1] < -0.85
    assert fit.scores["PC2"].idxmax() == 17

"""The published answers of Holmes & Huber's lab and of Emami's chapter."""

import numpy as np
import pytest
import seaborn as sns
from pandas.plotting import scatter_matrix

import pcalab as lab
from pcalab import exercises


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("turtle_means", [124.6875, 95.4375, 46.33333]),
        ("turtle_means", {"height": 46.3, "length": 125, "width": 95.4}),
        ("turtle_variances", [419.49601, 160.67686, 70.43972]),
        ("width_sd", 12.67584),
        ("scaled_width_sd", 1),
        ("length_width_correlation", 0.9783116),
        ("projected_variance", 1),
        ("best_angle", 45),
        ("best_angle", -135),
        ("greatest_variance", 1.806352),
        ("unscaled_angle", 73.2),
        ("turtle_angle", 21.8),
        ("slope_half_variance", 6.649568),
        ("share_lost", 11),
        ("discus_slope", 0.806352),
        ("shot_line_slope", 1 / 0.806352),
        ("perpendicular_squares", 6.196729),
        ("component_sds", (1.3440060, 0.4400543)),
        ("princomp_factor", (33 / 32) ** 0.5),
    ],
)
def test_published_answers_are_correct(name, answer):
    assert getattr(exercises, name).evaluate_answer(answer).outcome == "correct"


SHELLS = lab.datasets.turtles()[["length", "width", "height"]]
GENES = lab.datasets.simulate_cloud([[3.2822776, 3.4341536], [3.4341536, 6.3821145]], n=60)


def compute_unsigned_slope(points):
    dx, dy = abs(np.linalg.svd(points - points.mean())[2][0])
    return dy / dx


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("turtle_means", SHELLS.sum() / 47, "divisor n - 1"),
        ("turtle_variances", ((SHELLS - SHELLS.mean()) ** 2).sum() / 48 - 1, "no brackets"),
        ("width_sd", SHELLS["width"].var() ** 1 / 2, "halved for root"),
        ("length_width_correlation", 254 / (20.48 + 12.68), "standard deviations added"),
        ("greatest_variance", 0.9, "proportion for variance"),
        ("slope_half_variance", (GENES @ [np.cos(0.5), np.sin(0.5)]).var(), "slope for angle"),
        ("share_lost", lab.pca(GENES).scores["PC2"].var(), "not a proportion"),
        ("pca_slope", compute_unsigned_slope, "sign dropped"),
    ],
)
def test_common_mistakes_are_recognised(name, answer, mistake):
    assert getattr(exercises, name).evaluate_answer(answer).mistake == mistake


def test_simulated_genes_match_published_values():
    covariance = [[3.2822776, 3.4341536], [3.4341536, 6.3821145]]
    fit = lab.pca(lab.datasets.simulate_cloud(covariance, n=60))
    dx, dy = fit.loadings["PC1"]
    assert dy / dx == pytest.approx(1.548455)
    assert fit.variances.tolist() == pytest.approx([8.5999087, 1.0644835])
    assert fit.total_variance == pytest.approx(9.6643921)


def test_princomp_sds_are_recognised_as_divisor_n():
    assert exercises.component_sds.evaluate_answer([1.3234856, 0.4333355]).mistake == "divisor n"


def test_standardize_accepts_ndarray_result():
    def standardize(table):
        values = np.asarray(table)
        return (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)

    assert exercises.standardize.evaluate_answer(standardize).outcome == "correct"


def test_athlete_pairs_checks_plotted_columns_with_pandas_and_seaborn():
    athletes = lab.datasets.athletes()
    correct_plot = scatter_matrix(athletes[["disc", "long", "weight", "m100"]])
    wrong_plot = sns.pairplot(athletes[["disc", "long", "pole"]], corner=True)
    assert exercises.athlete_pairs.evaluate_answer(correct_plot).outcome == "correct"
    assert exercises.athlete_pairs.evaluate_answer(wrong_plot).outcome == "wrong"

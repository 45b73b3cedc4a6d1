"""Chapter 14's PCoA, compared with R, and correct and wrong answers to its exercises."""

import numpy as np
import pytest

from pcalab.exercises import Outcome
from tests.exercises.chapter_runner import get_cell


def test_pcoa_eigenvalues_match_vegan():
    variables = get_cell("river_correlation").run_answer(
        "eigenvalues = compute_pcoa(bray_curtis)[1]"
    )
    expected = [3.69533069, 1.09847225, 0.710473996, -0.0688006128]
    np.testing.assert_allclose(variables["eigenvalues"][[0, 1, 2, -1]], expected, atol=1e-7)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("site_distances", "site_distances = np.linalg.norm(plants - plants.iloc[0], axis=1)"),
        ("site_distances", "site_distances = squareform(pdist(plants))[0].round(1).tolist()"),
        ("proportion_correlation", "proportion_correlation = 0.67"),
        ("compute_clr", "compute_clr = lambda t: (np.log(t).T - np.log(t).T.mean()).T.to_numpy()"),
        ("one_hot_distance", "one_hot_distance = 1.41"),
        ("compute_bray_curtis", "compute_bray_curtis = lambda x, y: sum(abs(x - y)) / sum(x + y)"),
        ("river_correlation", "river_correlation = -0.84"),
    ],
)
def test_correct_answers_pass(name, code):
    assert get_cell(name).evaluate_code(code).outcome == Outcome.CORRECT


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        (
            "proportion_correlation",
            "proportion_correlation = (cells / cells.sum()).corr().loc[2, 3]",
            "rows not divided",
        ),
        (
            "river_correlation",
            "river_correlation = np.corrcoef(compute_pcoa(bray_curtis)[0][:, 0], kilometres)[0, 1]",
            "Pearson's correlation",
        ),
        (
            "river_correlation",
            "first_axis = pd.Series(compute_pcoa(bray_curtis)[0][:, 0])\n"
            "river_correlation = first_axis.corr(kilometres, method='spearman')",
            "index not set",
        ),
    ],
)
def test_mistakes_are_recognised(name, code, expected):
    assert get_cell(name).evaluate_code(code).mistake == expected

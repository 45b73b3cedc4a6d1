"""Correct and wrong answers to the exercises of chapter 12."""

import pytest

from pcalab.exercises import Outcome
from tests.exercises.chapter_runner import get_cell

CORRECT_ANSWERS = [
    ("toy_size_factors", "[0.79, 1.54, 0.83]"),
    ("toy_size_factors", "np.exp(np.median(np.log(toy) - np.log(reference), axis=1))"),
    ("low_count_genes", "sum(gene_means[logged.std().sort_values().index[-500:]] < 200)"),
    (
        "four_against_four",
        "lab.permanova(np.c_[[1, 2, 3, 4, 17, 18, 19, 20]], list('aaaabbbb')).p_value",
    ),
    ("four_against_four", "0.029"),
    ("f_after_batch", "8.75"),
    ("held_out_accuracy", "53"),
]
MISTAKES = [
    ("toy_size_factors", "(toy / reference).median()", "wrong axis"),
    (
        "low_count_genes",
        "(logged.mean()[logged.var().nlargest(500).index] < 200).sum()",
        "all 500 counted",
    ),
    (
        "low_count_genes",
        "len(gene_means[logged.var().nlargest(500).index] < 200)",
        "all 500 counted",
    ),
    (
        "low_count_genes",
        "(counts.mean()[logged.var().nlargest(500).index] < 200).sum()",
        "means of the raw counts",
    ),
    ("toy_size_factors", "toy.sum(axis=1) / toy.sum(axis=1).mean()", "totals for ratios"),
    (
        "held_out_accuracy",
        "(((new_noise - noise.mean()) @ direction > 0) == new_group).mean()",
        "booleans compared with labels",
    ),
    (
        "f_after_batch",
        "lab.permanova(bladder, status, strata=batch).f_statistic",
        "batch not in the model",
    ),
    (
        "f_after_batch",
        "lab.permanova(bladder, batch, status).f_statistic",
        "group and covariate swapped",
    ),
    ("held_out_accuracy", "((pls_scores > 0) == (group == 'B')).mean()", "training samples reused"),
    (
        "held_out_accuracy",
        "((new_noise @ direction > 0) == (new_group == 'B')).mean()",
        "not centred",
    ),
]


@pytest.mark.parametrize(("name", "expression"), CORRECT_ANSWERS)
def test_correct_answers_pass(name, expression):
    assert get_cell(name).evaluate_code(f"{name} = {expression}").outcome == Outcome.CORRECT


@pytest.mark.parametrize(("name", "expression", "mistake"), MISTAKES)
def test_mistakes_are_recognised(name, expression, mistake):
    assert get_cell(name).evaluate_code(f"{name} = {expression}").mistake == mistake

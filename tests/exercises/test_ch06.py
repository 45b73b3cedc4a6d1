"""Correct and wrong answers to the exercises of chapter 6."""

import numpy as np
import pandas as pd
import pytest

import pcalab as lab
from pcalab import exercises
from pcalab.datasets.download import is_ibd_cached
from pcalab.exercises import Outcome


def center_batches_in_loop(table, batch):
    corrected_table = table.copy()
    for name in batch.unique():
        corrected_table.loc[batch == name] += table.mean() - table[batch == name].mean()
    return corrected_table


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("hidden_row", "Day"),
        ("hidden_row", pd.Index(["day"])),
        ("thresholded_ranks", [1, 3, 1, 1, 2, 1]),
        ("thresholded_ranks", {"B": 3, "E": 2, "D": 1, "F": 1, "A": 1, "C": 1}),
        ("thresholded_ranks", lab.rank_threshold([[5.1, 14.2, 5.0, 8.3, 9.9, 5.2]], keep=3)),
        ("why_threshold", "b"),
        ("day_three_verdict", "a"),
        ("flipped_axis", "c"),
        ("outline_choice", "c"),
        ("remove_batch_means", center_batches_in_loop),
        ("remove_batch_means", lab.center_batches),
        ("remove_batch_means", lambda table, batch: np.array(center_batches_in_loop(table, batch))),
        ("treatment_component", "pc3"),
        ("treatment_component", 3),
        ("safe_design", "b"),
    ],
)
def test_correct_answers_pass(name, answer):
    assert getattr(exercises, name).evaluate_answer(answer).outcome == Outcome.CORRECT


def test_treatment_component_rejects_other_component_and_float():
    assert exercises.treatment_component.evaluate_answer("pc4").outcome == Outcome.WRONG
    assert "rather than its R²" in exercises.treatment_component.evaluate_answer(0.41).reply


def test_constant_taxa_expects_real_count_if_ibd_is_cached():
    if not is_ibd_cached():
        pytest.skip("needs the IBD file: set PCALAB_DATA to its directory")
    assert exercises.constant_taxa.evaluate_answer(4945).outcome == Outcome.CORRECT
    assert exercises.constant_taxa.evaluate_answer(4944).outcome == Outcome.WRONG
    assert exercises.constant_taxa.evaluate_answer(3689).mistake == "varying for constant"


def test_constant_taxa_expects_simulated_count_without_ibd_file(tmp_path, monkeypatch):
    monkeypatch.setenv("PCALAB_DATA", str(tmp_path))
    ranks = lab.rank_threshold(lab.datasets.simulate_ibd()[0])
    constant_count = (ranks.nunique() == 1).sum()
    assert exercises.constant_taxa.evaluate_answer(constant_count).outcome == Outcome.CORRECT
    assert exercises.constant_taxa.evaluate_answer(4945).outcome == Outcome.WRONG

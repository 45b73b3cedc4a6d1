"""Correct and wrong answers to the exercises of chapter 10."""

import numpy as np
import pytest

import pcalab as lab
from pcalab import exercises
from pcalab.exercises import Outcome


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("outlying_type", " Control"),
        ("outlying_type", "controls"),
        ("shuffle_p_value", 0.001),
        ("stubborn_cluster", "B"),
        ("supervised_tree_reading", "c"),
        ("lowest_dsc", "a"),
        ("march_and_june", "d"),
        ("batch_separation", lambda table, labels: lab.dsc(table, labels, 0).value),
    ],
)
def test_correct_answers_pass(name, answer):
    assert getattr(exercises, name).evaluate_answer(answer).outcome == Outcome.CORRECT


def test_p_value_denominator_includes_observed_labels():
    feedback = exercises.shuffle_p_value.evaluate_answer(1 / 999)
    assert feedback.mistake == "real labelling not in the total"


def test_centroids_pass_with_either_sign_and_in_any_order():
    values, metadata, _ = lab.datasets.simulate_methylation()
    centroids = lab.pca(values).scores["PC1"].groupby(metadata["batch"]).mean()
    for answer in centroids[::-1], (-centroids).round(3).tolist(), centroids.to_dict():
        assert exercises.batch_centroids.evaluate_answer(answer).outcome == Outcome.CORRECT


def test_rle_from_global_median_is_a_recognised_mistake():
    bladder_subset = lab.datasets.bladder()[0].iloc[:5, :3]
    correct_answer = bladder_subset.to_numpy() - np.median(bladder_subset, axis=0)
    assert exercises.corner_rle.evaluate_answer(correct_answer).outcome == Outcome.CORRECT
    feedback = exercises.corner_rle.evaluate_answer(
        bladder_subset - bladder_subset.median(axis=None)
    )
    assert feedback.mistake == "the whole table's median"

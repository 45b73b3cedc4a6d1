"""Check each exercise's expected value, its mistakes, the placeholder and invalid answers."""

import inspect
import json

import numpy as np
import pandas as pd
import pytest

from pcalab import exercises
from pcalab.exercises import Choice, Fields, Function, Outcome, Plot
from pcalab.exercises.steps import compute_steps

ALL_EXERCISES = exercises.load_exercises()
INVALID_ANSWERS = [
    None,
    "zzz",
    -987.6,
    [],
    {},
    object(),
    len,
    np.full((2, 7), np.nan),
    pd.DataFrame(),
]


def parametrize_exercises(predicate=lambda exercise: True):
    selected_exercises = {
        name: exercise for name, exercise in ALL_EXERCISES.items() if predicate(exercise)
    }
    return pytest.mark.parametrize("exercise", selected_exercises.values(), ids=selected_exercises)


def resolve_answer(exercise, declared_value):
    is_factory = callable(declared_value) and not isinstance(exercise.comparator, Function)
    return declared_value() if is_factory else declared_value


@parametrize_exercises()
def test_declaration_has_hints_and_reason(exercise):
    assert getattr(exercises, exercise.name) is exercise
    assert len(exercise.hints) >= 2
    assert exercise.reason


@parametrize_exercises()
def test_the_expected_value_and_each_mistake_are_distinguishable(exercise):
    if isinstance(exercise.comparator, Plot):
        # Plot mistakes need the notebook's data, so tests/notebooks executes their `code`.
        assert all(mistake.code for mistake in exercise.mistakes)
        return
    correct_answer = resolve_answer(exercise, exercise._expected)
    assert exercise.evaluate_answer(correct_answer).outcome == Outcome.CORRECT
    for mistake in exercise.mistakes:
        feedback = exercise.evaluate_answer(resolve_answer(exercise, mistake.value))
        assert (feedback.outcome, feedback.mistake) == (Outcome.MISTAKE, mistake.name)


@parametrize_exercises()
def test_ellipsis_is_not_attempted(exercise):
    assert exercise.evaluate_answer(...).outcome == Outcome.NOT_ATTEMPTED


@parametrize_exercises()
def test_invalid_answer_is_wrong_and_never_raises(exercise):
    outcomes = {exercise.evaluate_answer(answer).outcome for answer in INVALID_ANSWERS}
    assert outcomes == {Outcome.WRONG}


@parametrize_exercises(lambda exercise: getattr(exercise.comparator, "steps", None))
def test_steps_compute_the_expected_result(exercise):
    comparator = exercise.comparator
    for case in comparator.cases():
        arguments = inspect.signature(exercise._expected).bind(*case).arguments
        values, result_comparator = compute_steps(comparator.steps, arguments), comparator.returns
        result = (
            values if isinstance(result_comparator, Fields) else values[comparator.steps[-1].name]
        )
        expected = result_comparator.parse_answer(exercise._expected(*case))
        assert result_comparator.matches(result_comparator.parse_answer(result), expected)


@parametrize_exercises(
    lambda exercise: exercise.from_widget or isinstance(exercise.comparator, Choice)
)
def test_exported_rules_agree_with_the_checker(exercise):
    rules = json.loads(json.dumps(exercise.export_rules()))
    if isinstance(exercise.comparator, Choice):
        replies = {letter: rule["reply"] for rule in rules for letter in rule["accepted"]}
        assert replies == {
            letter: exercise.evaluate_answer(letter).reply for letter in exercise.comparator.letters
        }
        return
    rng = np.random.default_rng(0)
    lower_bounds = [low for rule in rules for low, _ in rule["accepted"] if abs(low) < 200]
    for lower_bound in lower_bounds:
        for answer in [
            lower_bound * rng.normal(1, 0.01),
            round(lower_bound),
            round(lower_bound, 1),
            round(lower_bound, 2),
        ]:
            outcomes = [
                rule["outcome"]
                for rule in rules
                for low, high in rule["accepted"]
                if low <= answer <= high
            ]
            assert exercise.evaluate_answer(answer).outcome == [*outcomes, Outcome.WRONG][0]

"""Any equivalent answer passes, and the reply to a wrong one omits the expected value."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from pcalab import exercises
from pcalab.exercises import Angle, Exercise, Function, Names, Numbers, Outcome

TABLE = pd.DataFrame({"PC1": [1.2345, -2.3456, 0.0], "PC2": [0.5, 0.25, -0.75]}, index=list("abc"))


def evaluate_answer(answer, expected, comparator=None):
    return Exercise(expected=expected, comparator=comparator).evaluate_answer(answer)


@pytest.mark.parametrize(
    "answer",
    [1.806352, 1.81, 1.8, np.float32(1.806), [1.806], np.array([[1.806]]), pd.Series([1.806])]
    + [pd.DataFrame([[1.806]]), Decimal("1.806"), Fraction(1806, 1000), 1.806352 + 0j],
)
def test_number_passes_as_any_numeric_type(answer):
    assert evaluate_answer(answer, 1.806352).outcome == Outcome.CORRECT


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (2.5, "too large"),
        (2, "more digits"),
        (1.7516, "too small"),
        (1.79, "Close, but too small"),
        (-1.806, "sign"),
        ([1.806, 0.2], "one number"),
        ("1.806 mm", "text"),
        (np.nan, "NaN"),
        (TABLE.var, "`()`"),
        (None, "print"),
    ],
)
def test_a_wrong_number_gets_a_specific_reply(answer, expected_text):
    feedback = evaluate_answer(answer, 1.806352)
    assert feedback.outcome == Outcome.WRONG
    assert expected_text in feedback.reply
    assert "1.8" not in feedback.reply


@pytest.mark.parametrize(
    "answer",
    [TABLE[["PC2", "PC1"]], TABLE[::-1], TABLE.to_numpy(), TABLE.round(2), TABLE * [-1, 1]]
    + [TABLE.assign(sex="f"), TABLE.to_dict("list"), TABLE.set_axis([0, 1], axis=1)],
)
def test_a_table_passes_in_any_order_and_with_either_sign(answer):
    assert evaluate_answer(answer, TABLE, Numbers(any_sign=True)).outcome == Outcome.CORRECT


@pytest.mark.parametrize("answer", [TABLE.abs(), TABLE.T, TABLE.set_axis(["PC2", "PC1"], axis=1)])
def test_table_with_wrong_signs_orientation_or_labels_is_wrong(answer):
    assert evaluate_answer(answer, TABLE, Numbers(any_sign=True)).outcome == Outcome.WRONG


def test_proportion_accepts_percentage():
    outcomes = [
        evaluate_answer(answer, 0.11014, Numbers(proportion=True)).outcome
        for answer in (0.11, 11, 1.1)
    ]
    assert outcomes == [Outcome.CORRECT, Outcome.CORRECT, Outcome.WRONG]


def test_function_errors_are_reported_in_reply():
    comparator = Function(lambda: [(2,)], Numbers())
    assert "ZeroDivisionError" in evaluate_answer(lambda x: x / 0, abs, comparator).reply
    two_case_comparator = Function(lambda: [(2,), (3,)], Numbers())
    feedback = evaluate_answer(lambda x: 2, abs, two_case_comparator)
    assert "never uses its parameter `x`" in feedback.reply
    assert "return" in evaluate_answer(lambda x: None, abs, comparator).reply
    assert evaluate_answer(lambda x: ..., abs, comparator).outcome == Outcome.NOT_ATTEMPTED


def test_learner_text_is_html_escaped():
    feedback = evaluate_answer(lambda x: float("<b>x</b>"), abs, Function(lambda: [(2,)], Names()))
    html = feedback.build_message().render_html()
    assert "&lt;b&gt;x&lt;/b&gt;" in html


def test_each_hint_call_adds_one_hint(capsys):
    exercise = Exercise(hints=["Nudge.", "Method."], code="x = 1", reason="Why.", expected=1)
    exercise.hint()
    assert "Method." not in capsys.readouterr().out
    exercise.hint()
    exercise.solution()
    assert capsys.readouterr().out.split("\n")[1:4] == [
        "Hint 2 of 2. Method.",
        "Solution. Why.",
        "x = 1",
    ]


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(AttributeError, match="Did you mean best_angle"):
        exercises.best_angel.check(45)


@pytest.mark.parametrize(
    ("answer", "expected", "comparator", "suffix"),
    [
        ("mass", "band", Names(), "not the one."),
        (0.29, "band", Names(), "Give its name, not its value."),
        (7, 10, Names(), "not the one."),
        (0.29, 10, Names(), "Give its number, not its value."),
        (["a", "c"], ["a", "b"], Names(), "1 of the 2 names right."),
        ([1, 5, 6], [1, 2, 3], Numbers(), "1 of the 3 numbers right."),
        (1.5, 0.6, Numbers(proportion=True), "as a percentage.)"),
        (17, 73, Angle(), "larger angle."),
        (175, 2, Angle(), "larger angle."),
        (260, 73, Angle(), "smaller angle."),
    ],
)
def test_mismatch_description_depends_on_the_answer(answer, expected, comparator, suffix):
    assert comparator.describe_mismatch(
        comparator.parse_answer(answer), comparator.parse_answer(expected)
    ).endswith(suffix)


def test_inline_exercise_is_named_after_its_variable():
    namespace = {"exercises": exercises}
    exec("area = exercises.Exercise(expected=9)", namespace)
    exec("option = exercises.multiple_choice(expected='a', distractors={})", namespace)
    assert [namespace[name].name for name in ("area", "option")] == ["area", "option"]
    assert Exercise(expected=9, name="explicit").name == "explicit"


def test_metadata_holds_reply_and_abbreviated_answer():
    feedback = exercises.first_mean.evaluate_answer(np.int64(306))
    metadata = feedback.build_message().metadata["pcalab"]
    assert metadata == {
        "exercise": "first_mean",
        "outcome": "recognised mistake",
        "mistake": "the total",
        "reply": "That is the total. Divide it by the number of turtles.",
        "answer": "306",
    }
    assert len(exercises.first_mean.evaluate_answer(list(range(999))).answer) == 120


def test_no_public_attribute_exposes_expected_value():
    exercise = exercises.first_mean
    values = [getattr(exercise, name) for name in dir(exercise) if not name.startswith("_")]
    assert Outcome.CORRECT not in {exercise.evaluate_answer(value).outcome for value in values}


def test_exception_inside_the_checker_is_not_shown():
    class UnconvertibleValue:
        def __array__(self, dtype=None, copy=None):
            raise RuntimeError("internal detail")

    feedback = evaluate_answer(UnconvertibleValue(), 1)
    assert feedback.outcome == Outcome.WRONG
    assert "internal detail" not in feedback.reply


def test_zero_based_labels_are_matched_by_position():
    expected = pd.Series([3.0, 2.0, 1.0], ["PC1", "PC2", "PC3"])
    assert evaluate_answer(expected.set_axis(["PC0", "PC1", "PC2"]), expected).outcome == "correct"

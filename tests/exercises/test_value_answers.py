"""Number, name and plot answers, executed as cells of their chapters."""

import pytest

from pcalab.exercises import Exercise, Outcome
from pcalab.exercises.comparators import Choice, InvalidAnswerError
from tests.exercises.chapter_runner import get_cell

THREE_LINES_TEMPLATE = """
fig, three_lines = plt.subplots()
three_lines.scatter({points})
for slope in [0.806, 1, 1.24]:
    three_lines.axline({center}, slope=slope)
"""


def evaluate_answer(name, code):
    return get_cell(name).evaluate_code(code if "\n" in code else f"{name} = {code}")


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("three_lines", THREE_LINES_TEMPLATE.format(points="shot, discus", center=(0, 0))),
        ("three_lines", THREE_LINES_TEMPLATE.format(points="discus, shot", center=(0, 0))),
        ("princomp_factor", "1.344 / 1.3235"),
        ("princomp_factor", "1.016"),
        ("shot_line_slope", "1 / 0.81"),
        (
            "centimetre_loadings",
            'lab.pca(shells.assign(length_cm=shells["length"] / 10).drop(columns="length"))'
            '.loadings["PC1"]',
        ),
        ("athlete_pairs", 'sns.pairplot(athletes[events], kind="hist", corner=True)'),
        ("mistyped_turtle", '"turtle 10"'),
        ("mistyped_turtle", '"Turtle #10"'),
        ("largest_score", 'standard.loc[24] @ fit.loadings["PC1"].round(2)'),
        ("throws_contribution", "0.48**2 + 0.5**2 + 0.37**2"),
        ("first_share", '"97.9%"'),
        ("swapped_birds", '"F07 and F48"'),
        ("slipped_decimal", '("bird F23", "beak width")'),
    ],
)
def test_correct_answer_passes(name, code):
    assert evaluate_answer(name, code).outcome == Outcome.CORRECT


@pytest.mark.parametrize(
    ("name", "code", "expected_text"),
    [
        (
            "three_lines",
            THREE_LINES_TEMPLATE.format(points="*metres.to_numpy().T", center=(0, 0)),
            "standardised",
        ),
        (
            "three_lines",
            THREE_LINES_TEMPLATE.format(points="shot, shot", center=(0, 0)),
            "standardised",
        ),
        (
            "three_lines",
            THREE_LINES_TEMPLATE.format(points="shot, discus", center=(0, 2)),
            "the mean",
        ),
        ("princomp_factor", "np.sqrt(34 / 33)", "n and n − 1"),
        ("princomp_factor", "np.sqrt(35 / 34)", "too small"),
        ("sex_ellipses", 'lab.plots.biplot(fit, color="sex", ellipses="data", level=0.2)', "95%"),
        (
            "sex_ellipses",
            'lab.plots.biplot(lab.pca(turtles), color="sex", ellipses="data")',
            "`fit`",
        ),
        (
            "length_width_correlation",
            'shells["length"].corr(shells["height"])',
            "length and height",
        ),
        (
            "length_width_correlation",
            'shells["length"].corr(shells["width"], "spearman") + 0.005',
            "too",
        ),
    ],
)
def test_wrong_answer_is_rejected_with_specific_reply(name, code, expected_text):
    feedback = evaluate_answer(name, code)
    assert feedback.outcome != Outcome.CORRECT
    assert expected_text in feedback.reply


@pytest.mark.parametrize(
    ("code", "expected_reply"),
    [("1", "rounded too far"), ("0.978312 * 48 / 47", "divide by n"), ("0.999", "divide by n")],
)
def test_rounding_shared_with_the_answer_is_not_attributed_to_a_mistake(code, expected_reply):
    assert expected_reply in evaluate_answer("length_width_correlation", code).reply


def test_coarsely_rounded_list_is_asked_for_more_digits():
    assert "more digits" in Exercise(expected=[1.26, 3.71]).evaluate_answer([1, 4]).reply


@pytest.mark.parametrize(
    "answer",
    ["b", " (B) ", "b.", "**b.** 20 scores", "b) 20 scores, i.e. one each", "Option B", "b - left"],
)
def test_letter_may_be_followed_by_its_option(answer):
    assert Choice("abc").parse_answer(answer) == "b"


@pytest.mark.parametrize("answer", ["a) or b)", "a, b", "A larger variance", "ab", "a. b", "d) no"])
def test_text_without_exactly_one_letter_is_refused(answer):
    with pytest.raises(InvalidAnswerError, match="one letter"):
        Choice("abc").parse_answer(answer)

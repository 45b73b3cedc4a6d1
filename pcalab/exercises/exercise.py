"""The declaration of an exercise: its hints, solution, expected value and recognised mistakes."""

import re
import sys
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from textwrap import dedent
from typing import Any

from pcalab.exercises.cell_errors import checked_exercises, describe_error
from pcalab.exercises.comparators import (
    Choice,
    Comparator,
    Fields,
    InvalidAnswerError,
    Names,
    NotAttemptedError,
)
from pcalab.exercises.feedback import Feedback, Message, Outcome
from pcalab.exercises.functions import Function
from pcalab.exercises.numbers import Numbers

MAX_ANSWER_LENGTH = 120
NOT_ATTEMPTED_REPLY = "Replace the `...` and run the cell again."
WITHHELD_REPLY = "This answer is marked after you hand in the notebook."
UNREADABLE_REPLY = "We could not compare that `{}` with the answer. Is it what the TODO asks for?"


@dataclass(frozen=True)
class Mistake:
    """A recognised wrong answer.

    Attributes:
        name: a short label for the lecturer's summary of the class.
        value: the result of the mistake, declared like the exercise's `expected`.
        reply: the cause and the fix, without the answer.
        code: notebook code that makes the mistake. Tests require it for a `Plot`.

    >>> Mistake("working days", 20, "Count the weekends too.").name
    'working days'
    """

    name: str
    value: Any
    reply: str
    code: str = ""


class Exercise:
    """A question that checks its answer.

    Args:
        expected: the correct value, or a function that computes it independently of `code`.
            Omit it in a handout to withhold the answer: `check` then compares nothing.
        hints: hints in order of increasing detail.
        code: the solution, as it replaces the TODO in the notebook.
        reason: the explanation that a correct answer and the solution show.
        comparator: how answers are parsed and compared. The default is `Numbers()`.
        mistakes: the recognised wrong answers.
        name: the name in the output's metadata. The default is the name of the global variable
            to which the exercise is assigned.
        from_widget: whether the answer is a widget readout, and so needs no code.

    >>> area = Exercise(expected=9, hints=["Multiply."], code="x = 3 * 3", reason="3 by 3.")
    >>> area.check(9.0).exercise
    Correct. 3 by 3.
    'area'
    """

    def __init__(
        self,
        *,
        expected: Any = ...,
        hints: Sequence[str] = (),
        code: str = "",
        reason: str = "",
        comparator: Comparator | None = None,
        mistakes: Sequence[Mistake] = (),
        name: str = "",
        from_widget: bool = False,
    ) -> None:
        self.hints, self.reason, self.mistakes = hints, reason, mistakes
        self.comparator = comparator or Numbers()
        self.from_widget = from_widget
        self.is_withheld = expected is ...
        self.chapter: int | None = None  # None for an exercise declared in a notebook
        self.outcome: Outcome | None = None  # None until checked in this kernel
        self._expected, self._code, self._name = expected, code, name
        self._hint_count = 0
        frame = sys._getframe()
        while frame.f_back and frame.f_globals is globals():
            frame = frame.f_back
        self._declaring_namespace = frame.f_globals

    @property
    def name(self) -> str:
        """The declared name, or else the first global variable bound to this exercise."""
        variables = (
            variable
            for variable, value in self._declaring_namespace.items()
            if value is self and not variable.startswith("_")
        )
        self._name = self._name or next(variables, "")
        return self._name or "unnamed"

    @name.setter
    def name(self, name: str) -> None:
        self._name = name

    @property
    def solution_code(self) -> str:
        """The dedented solution source, with `{name}` substituted."""
        return dedent(self._code).strip().replace("{name}", self.name)

    def check(self, answer: Any = ...) -> Feedback:
        """Display the feedback on `answer`, and record its outcome. Never raises.

        Returns:
            The feedback, whose `outcome` is one of the four `Outcome` values.
        """
        feedback = self.evaluate_answer(answer)
        self._publish_feedback(feedback)
        return feedback

    def hint(self) -> None:
        """Display the hints requested so far. Each call adds the next one."""
        self._hint_count = min(self._hint_count + 1, len(self.hints))
        for number, hint in enumerate(self.hints[: self._hint_count], start=1):
            has_more_hints = number == self._hint_count < len(self.hints)
            suffix = " (Run this again for more.)" if has_more_hints else ""
            Message(f"Hint {number} of {len(self.hints)}.", hint + suffix).show()

    def solution(self) -> None:
        """Display the solution and its reason."""
        Message("Solution.", self.reason, self.solution_code).show()

    def get_input(self, number: int) -> tuple[Any, ...]:
        """Return a new copy of the arguments of test case `number`, which is 1-based.

        Raises:
            TypeError: the answer to this exercise is not a function.
        """
        if not isinstance(self.comparator, Function):
            raise TypeError(f"The answer to {self.name} is not a function, so it has no inputs.")
        return self.comparator.cases()[number - 1]

    def evaluate_answer(self, answer: Any) -> Feedback:
        """Return the feedback on `answer`, without displaying or recording it."""
        mistake = ""
        try:
            with warnings.catch_warnings(action="ignore"):
                outcome, reply, mistake = self._compare_answer(answer)
        except NotAttemptedError:
            outcome, reply = Outcome.NOT_ATTEMPTED, NOT_ATTEMPTED_REPLY
        except InvalidAnswerError as error:
            outcome, reply = Outcome.WRONG, str(error)
        except Exception:
            outcome, reply = Outcome.WRONG, UNREADABLE_REPLY.format(type(answer).__name__)
        qualified_name = self.name if self.chapter is None else f"exercises.{self.name}"
        reply = reply.replace("{exercise}", qualified_name)
        return Feedback(self.name, outcome, reply, mistake, _abbreviate_answer(answer))

    def report_error(self, error: Exception) -> None:
        """Display and record the outcome of a cell that raised `error` before its check."""
        outcome, reply = Outcome.WRONG, f"The cell stopped at {describe_error(error)}"
        if "ellipsis" in str(error):
            outcome, reply = Outcome.NOT_ATTEMPTED, NOT_ATTEMPTED_REPLY
        elif isinstance(error, NameError) and isinstance(self.comparator, Choice | Names | Fields):
            reply += f' If it is your answer, put it in quotes: `"{error.name}"`.'
        self._publish_feedback(Feedback(self.name, outcome, reply))

    def export_rules(self) -> list[dict[str, Any]]:
        """List the answers that have a specific reply, so that a static page can check them.

        Returns:
            Rules with `accepted` (letters, or closed `(low, high)` intervals), `outcome` and
            `reply`. The first rule that accepts an answer applies, and any other answer is wrong.

        Raises:
            TypeError: the answer is not a letter, an angle or one number.
        """
        comparator, rules = self.comparator, []
        declared_replies = [(self._expected, Outcome.CORRECT, self.reason)]
        declared_replies += [
            (mistake.value, Outcome.MISTAKE, mistake.reply) for mistake in self.mistakes
        ]
        for value, outcome, reply in declared_replies:
            expected_value = comparator.parse_expected(value)
            if outcome == Outcome.CORRECT or not getattr(expected_value, "ndim", 0):
                accepted_values = comparator.list_accepted_values(expected_value)
                rules.append({"accepted": accepted_values, "outcome": str(outcome), "reply": reply})
        # A coarse rounding of the correct value takes precedence over a mistake that it matches.
        endpoints = [] if isinstance(comparator, Choice) else chain(*rules[0]["accepted"])
        for value in sorted({round(x, decimals) for x in endpoints for decimals in range(4)}):
            if (feedback := self.evaluate_answer(value)).outcome == Outcome.WRONG:
                rule = {"accepted": [(value, value)], "outcome": str(feedback.outcome)}
                rules.insert(1, rule | {"reply": feedback.reply})
        return rules

    def _compare_answer(self, answer: Any) -> tuple[Outcome, str, str]:
        if answer is ...:
            raise NotAttemptedError
        if self.is_withheld:
            return Outcome.NOT_ATTEMPTED, WITHHELD_REPLY, ""
        comparator = self.comparator
        actual = comparator.parse_answer(answer)
        expected = comparator.parse_expected(self._expected)
        context = comparator.describe_context(actual, expected)
        if comparator.matches(actual, expected):
            return Outcome.CORRECT, self.reason + context, ""
        for mistake in self.mistakes:
            mistake_value = comparator.parse_expected(mistake.value)
            if comparator.matches_mistake(actual, mistake_value, expected):
                return Outcome.MISTAKE, mistake.reply + context, mistake.name
        return Outcome.WRONG, f"{comparator.describe_mismatch(actual, expected)}{context}", ""

    def _publish_feedback(self, feedback: Feedback) -> None:
        self.outcome = feedback.outcome
        checked_exercises.add(self)
        details: list[Message] = []
        if feedback.outcome != Outcome.CORRECT:
            for number, hint in reversed(list(enumerate(self.hints, start=1))):
                details = [Message(f"Hint {number} of {len(self.hints)}", hint, details=details)]
        if feedback.outcome in (Outcome.WRONG, Outcome.MISTAKE) and self._code:
            details.append(Message("Solution", self.reason, self.solution_code))
        if feedback.reply == WITHHELD_REPLY:
            Message("Not marked yet.", feedback.reply, details=details).show()
        else:
            feedback.build_message(details).show()

    def __repr__(self) -> str:
        return f"Exercise {self.name}: use .check(answer), .hint() or .solution()"


def multiple_choice(
    *,
    expected: str,
    distractors: Mapping[str, tuple[str, str]],
    reason: str = "",
    hints: Sequence[str] = (),
    name: str = "",
) -> Exercise:
    """Declare a concept question.

    Args:
        expected: the letter of the correct option.
        distractors: for each other letter, a short name for the misconception and a reply.
        reason, hints, name: as for `Exercise`.

    Returns:
        An exercise whose comparator is a `Choice`.

    >>> distractors = {"a": ("signs matter", "Flip the axis and look again.")}
    >>> multiple_choice(expected="b", distractors=distractors).evaluate_answer("(A)").mistake
    'signs matter'
    """
    return Exercise(
        expected=expected,
        hints=hints,
        code=f'{{name}} = "{expected}"',
        reason=reason,
        comparator=Choice(sorted([expected, *distractors])),
        mistakes=[Mistake(label, letter, reply) for letter, (label, reply) in distractors.items()],
        name=name,
    )


def _abbreviate_answer(answer: Any) -> str:
    """Return a one-line repr of at most MAX_ANSWER_LENGTH characters, with no memory address."""
    try:
        text = repr(answer.item() if getattr(answer, "shape", None) == () else answer)
    except Exception:
        text = f"<{type(answer).__name__}>"
    text = " ".join(re.sub(r" at 0x[0-9a-fA-F]+", "", text).split())
    return text if len(text) <= MAX_ANSWER_LENGTH else text[: MAX_ANSWER_LENGTH - 1] + "…"

"""Export an exercise's replies as a lookup table, so that a page needs no checking logic."""

import ast
from itertools import pairwise
from typing import Any

from pcalab.exercises import Choice, Exercise, Outcome
from pcalab.exercises.feedback import Feedback, Message

STEPS_PER_UNIT = 10_000  # The resolution of the boundaries between two replies to wrong numbers.
PROBE_RANGE = range(-360, 361)
PROBE_SCALES = (0.02, 1)  # These cover a full turn in radians, and in degrees.


def is_answerable_in_page(exercise: Exercise) -> bool:
    """Return whether the answer needs no Python: a letter, a widget's readout, or arithmetic.

    >>> from pcalab import exercises
    >>> [is_answerable_in_page(e) for e in (exercises.first_mean, exercises.direction_at_30)]
    [True, False]
    """
    nodes = ast.walk(ast.parse(exercise.solution_code))
    reads_variable = any(
        isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) for node in nodes
    )
    if reads_variable and not exercise.from_widget:
        return False
    try:
        return bool(exercise.export_rules())
    except TypeError:
        return False


def export_replies(exercise: Exercise) -> list[dict[str, Any]]:
    """Return the exercise's rules, each with `accepted`, `outcome` and its reply as `html`.

    The first rule that accepts an answer applies. The last has no `accepted`, and takes the rest.
    """
    rules = exercise.export_rules()
    if not isinstance(exercise.comparator, Choice):
        endpoints = [
            endpoint for rule in rules for interval in rule["accepted"] for endpoint in interval
        ]
        rules += _tabulate_wrong_replies(exercise, endpoints)
    rules.append({"accepted": None, "outcome": Outcome.WRONG, "reply": ""})
    solution = Message("Solution", exercise.reason, exercise.solution_code)
    for rule in rules:
        feedback = Feedback(exercise.name, Outcome(rule["outcome"]), rule.pop("reply"))
        details = [] if feedback.outcome == Outcome.CORRECT else [solution]
        rule["html"] = feedback.build_message(details).render_html()
    return rules


def _tabulate_wrong_replies(exercise: Exercise, endpoints: list[float]) -> list[dict[str, Any]]:
    """Evaluate a grid of numeric answers, and bisect each interval where the reply changes."""

    def get_reply(step: int) -> tuple[Outcome, str]:
        feedback = exercise.evaluate_answer(step / STEPS_PER_UNIT)
        return feedback.outcome, feedback.reply

    probes = [index * scale for index in PROBE_RANGE for scale in PROBE_SCALES]
    probes += [factor * endpoint for endpoint in endpoints for factor in (-1, 1)]
    probes += [round(endpoint, decimals) for endpoint in endpoints for decimals in range(4)]
    probes += [endpoint + sign / STEPS_PER_UNIT for endpoint in endpoints for sign in (-1, 1)]
    replies = {step: get_reply(step) for step in {round(x * STEPS_PER_UNIT) for x in probes}}
    pending_intervals = list(pairwise(sorted(replies)))
    while pending_intervals:
        low, high = pending_intervals.pop()
        if high - low > 1 and replies[low] != replies[high]:
            midpoint = (low + high) // 2
            replies[midpoint] = get_reply(midpoint)
            pending_intervals += [(low, midpoint), (midpoint, high)]
    intervals: dict[tuple[Outcome, str], list[list[float]]] = {}
    previous_reply = None
    for step, reply in sorted(replies.items()):
        if reply != previous_reply:
            intervals.setdefault(reply, []).append([(step - 0.5) / STEPS_PER_UNIT, 0])
        intervals[reply][-1][1] = (step + 0.5) / STEPS_PER_UNIT
        previous_reply = reply
    return [
        {"accepted": accepted_intervals, "outcome": outcome, "reply": reply}
        for (outcome, reply), accepted_intervals in intervals.items()
        if outcome == Outcome.WRONG
    ]

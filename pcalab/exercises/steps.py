"""Find the first intermediate result that a learner's function computes incorrectly."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from pcalab.exercises.numbers import Numbers, describe_shape
from pcalab.exercises.tracing import Observation

DIVISOR_FACTORS = [(n / (n - 1)) ** power for n in range(3, 40) for power in (1, -1, 0.5, -0.5)]


@dataclass(frozen=True)
class Step:
    """An intermediate result of a function exercise. It affects the reply, never the outcome.

    Attributes:
        name: the parameter name by which later steps receive this step's value.
        instruction: what the step does, in the imperative.
        compute: computes the value. Its parameters name the exercise's parameters or earlier
            steps. It returns None if the step does not apply to these arguments.
        alternatives: takes the same kind of parameters, and returns the equivalent values that
            other algorithms compute.
        any_sign: the value, or each of its columns, may be negated.

    >>> Step("centered", "subtract the means", lambda table: table - table.mean()).name
    'centered'
    """

    name: str
    instruction: str
    compute: Callable[..., Any]
    alternatives: Callable[..., Sequence[Any]] = lambda: ()
    any_sign: bool = False


def compute_steps(steps: Sequence[Step], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return `arguments` and the value of each step, by name."""
    values = dict(arguments)
    for step in steps:
        values[step.name] = _call_with_named_values(step.compute, values)
    return values


class StepComparison:
    """The values that a learner's function computed, compared with those of the steps.

    Args:
        steps: the steps, each after those that it depends on.
        arguments: the arguments of the call, by the names that the steps use.
        observations: the trace of the same call.
    """

    def __init__(
        self, steps: Sequence[Step], arguments: Mapping[str, Any], observations: list[Observation]
    ) -> None:
        self.steps = {step.name: step for step in steps}
        self.values = compute_steps(steps, arguments)
        self.observations = [
            Observation(observation.source, observation.line_number, value)
            for observation in observations
            if (value := _parse_numbers(observation.value)) is not None and np.size(value)
        ]
        self.matches = {name: self._find_matches(name) for name in self.values}

    def describe_first_difference(self, target_names: Sequence[str]) -> str:
        """Name the first step missing from the trace, among `target_names` and their inputs."""
        step = self.steps[
            next(
                (name for name in target_names if not self._is_step_matched(name)), target_names[-1]
            )
        ]
        if self._is_step_matched(step.name):
            location = self._describe_location(self.matches[step.name][0])
            return f"{location} is right, so look at what you do with it, and what you return."
        while unmatched_names := [
            name for name in self._list_inputs(step) if not self._is_step_matched(name)
        ]:
            step = self.steps[unmatched_names[0]]
        sentences = [f"The first step that differs: {step.instruction}."]
        matched_indices = [
            self.matches[name][0] for name in self._list_inputs(step) if self.matches[name]
        ]
        if matched_indices:
            sentences.append(
                f"Before it, {self._describe_location(max(matched_indices))} is right."
            )
        sentences.append(
            next(self._describe_near_misses(step, min(matched_indices, default=0)), "")
        )
        return " ".join(sentences).strip()

    def _list_inputs(self, step: Step) -> list[str]:
        return [name for name in inspect.signature(step.compute).parameters if name in self.steps]

    def _is_step_matched(self, name: str) -> bool:
        return self.values[name] is None or bool(self.matches[name])

    def _is_identifiable(self, name: str) -> bool:
        """Return whether the value is floating-point. Other types can match by coincidence."""
        return np.asarray(self.values[name]).dtype.kind == "f"

    def _get_comparator(self, name: str) -> Numbers:
        any_sign = name in self.steps and self.steps[name].any_sign
        return Numbers(any_sign=any_sign, rtol=1e-6, min_digits=9)

    def _find_matches(self, name: str) -> list[int]:
        """Return the indices of the observations that equal the value called `name`."""
        if not self._is_identifiable(name):
            return []
        candidates = [self.values[name]]
        if name in self.steps:
            candidates += _call_with_named_values(self.steps[name].alternatives, self.values)
        reference_values = [value for value in map(_parse_numbers, candidates) if value is not None]
        comparator = self._get_comparator(name)
        return [
            index
            for index, observation in enumerate(self.observations)
            if any(comparator.matches(observation.value, value) for value in reference_values)
        ]

    def _describe_location(self, index: int) -> str:
        return f"`{self.observations[index].source}` on line {self.observations[index].line_number}"

    def _is_subexpression(self, index: int, outer_index: int) -> bool:
        inner_observation = self.observations[index]
        outer_observation = self.observations[outer_index]
        is_same_line = inner_observation.line_number == outer_observation.line_number
        return (
            is_same_line
            and inner_observation.source != outer_observation.source
            and inner_observation.source in outer_observation.source
        )

    def _describe_near_misses(self, step: Step, start_index: int) -> Iterator[str]:
        """Describe each observation from `start_index` that resembles the value of `step`."""
        if not self._is_identifiable(step.name):
            return
        expected = np.squeeze(np.asarray(self.values[step.name]))
        comparator = self._get_comparator(step.name)
        explained_indices = {index for indices in self.matches.values() for index in indices}
        candidates = {
            index: np.asarray(observation.value)
            for index, observation in enumerate(self.observations)
            if index >= start_index
            and index not in explained_indices
            and np.size(observation.value) == expected.size
            # A named scalar, such as `np.pi`, is not a computation and matches by coincidence.
            and not (expected.size == 1 and re.fullmatch(r"[\w.]+", observation.source))
        }
        near_misses: dict[int, str] = {}
        for index, actual in candidates.items():
            for corrected_value, description in _list_corrections(actual, expected):
                if index not in near_misses and comparator.matches(corrected_value, expected):
                    near_misses[index] = description
        for index, description in near_misses.items():
            # An operand, such as `s**2` in `s**2 / n`, is only part of the step.
            if not any(self._is_subexpression(index, other_index) for other_index in near_misses):
                yield f"{self._describe_location(index)} {description}."
        if expected.ndim:
            yield f"That step gives {describe_shape(expected)}, which we did not find in your work."


def _list_corrections(actual: np.ndarray, expected: np.ndarray) -> Iterator[tuple[Any, str]]:
    """Yield transformations of `actual` that invert a common error, each with its description."""
    yield actual.T, "has its rows and columns swapped"
    if actual.shape != expected.shape:
        return
    yield -actual, "has the wrong sign"
    yield np.sqrt(np.abs(actual)), "is the square of what it should be"
    yield actual**2, "is the square root of what it should be"
    yield 1 / actual, "is upside down: 1 over what it should be"
    for axis in range(actual.ndim):
        yield np.flip(actual, axis), f"has its {'columns' if axis else 'rows'} in reverse order"
    factor = np.linalg.norm(actual) / np.linalg.norm(expected)
    if np.isclose(factor, DIVISOR_FACTORS, rtol=1e-7, atol=0).any():
        yield actual / factor, "is off by the difference between dividing by n and by n − 1"
    if actual.size > 1 or np.isclose([factor, 1 / factor], np.round([factor, 1 / factor])).any():
        yield actual / factor, f"is {factor:.4g} times what it should be"
    if actual.ndim and len(actual) > 2:
        scope_suffix = " in each column" if actual.ndim == 2 else ""
        offsets = (actual - expected).mean(axis=0)
        factors = np.linalg.norm(actual, axis=0) / np.linalg.norm(expected, axis=0)
        yield actual - offsets, f"is shifted by a constant{scope_suffix}"
        yield actual / factors, f"is multiplied by a constant{scope_suffix}"


def _call_with_named_values(function: Callable[..., Any], values: Mapping[str, Any]) -> Any:
    return function(*(values[name] for name in inspect.signature(function).parameters))


def _parse_numbers(value: Any) -> Any:
    with suppress(Exception):  # a traced value can be of any type
        return Numbers().parse_answer(value)
    return None

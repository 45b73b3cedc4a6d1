"""The comparator for functions: call them on hidden inputs, and explain a failure."""

import copy
import inspect
import linecache
import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pcalab.exercises import tracing
from pcalab.exercises.cell_errors import describe_error
from pcalab.exercises.comparators import Comparator, Fields, InvalidAnswerError, NotAttemptedError
from pcalab.exercises.numbers import Numbers
from pcalab.exercises.steps import Step, StepComparison

MAX_LISTED_VALUES = 8
NAME_ERRORS = (NameError, ImportError, AttributeError)  # not caused by a wrong intermediate value


@dataclass
class Call:
    """One call of a function: its `parsed_value` or, if it failed, an `error_message`."""

    return_value: Any = None
    parsed_value: Any = None
    error_message: str = ""
    has_modified_input: bool = False
    has_name_error: bool = False


@dataclass
class FunctionRun:
    """A function, and its call on each of the hidden inputs."""

    function: Callable[..., Any]
    calls: list[Call]


@dataclass(frozen=True)
class Function(Comparator):
    """A function. The exercise's `expected` and each mistake's `value` take the same arguments.

    Attributes:
        cases: returns the argument tuples, the same on each call. Vary their sizes, labels and
            signs, and avoid symmetry.
        returns: the comparator for each result.
        steps: the intermediate results; a reply names the first that differs. The last step
            is the result or, if `returns` is a `Fields`, a step has the name of each field.
        forbidden: the reply for each module that the function must not call, by module name.

    >>> double = Function(lambda: [(1,), (5,)])
    >>> double.matches(double.parse_answer(lambda x: x + x), double.parse_expected(lambda x: 2 * x))
    True
    """

    cases: Callable[[], Sequence[tuple[Any, ...]]]
    returns: Comparator = Numbers(atol=1e-6)  # allows for float32 near zero
    steps: Sequence[Step] = ()
    forbidden: Mapping[str, str] = field(default_factory=dict)

    def parse_answer(self, answer: Any) -> FunctionRun:
        if not callable(answer):
            raise InvalidAnswerError("Pass the function itself: its name, with no `()` after it.")
        function_run = FunctionRun(
            answer, [self._call_function(answer, case) for case in self.cases()]
        )
        for case in self.cases()[:2] if self.forbidden else ():
            modules = tracing.list_called_modules(answer, case)
            for forbidden_module, reply in self.forbidden.items():
                if any(f"{module}.".startswith(f"{forbidden_module}.") for module in modules):
                    raise InvalidAnswerError(reply)
        return function_run

    def parse_expected(self, declared_function: Any) -> FunctionRun:
        return_values = [declared_function(*case) for case in self.cases()]
        return FunctionRun(
            declared_function,
            [Call(value, self.returns.parse_answer(value)) for value in return_values],
        )

    def matches(self, actual: FunctionRun, expected: FunctionRun) -> bool:
        return all(map(self._compare_calls, actual.calls, expected.calls, strict=True))

    def describe_mismatch(self, actual: FunctionRun, expected: FunctionRun) -> str | None:
        if not (failed_indices := self._list_failed_indices(actual, expected)):
            return None
        index = failed_indices[0]
        call, expected_call = actual.calls[index], expected.calls[index]
        summary = call.error_message or self.returns.describe_mismatch(
            call.parsed_value, expected_call.parsed_value
        )
        if (
            not call.error_message
            and _is_printable_inline(call.return_value)
            and _is_printable_inline(expected_call.return_value)
        ):
            summary = (
                f"{summary} Your function returned {_describe_value(call.return_value)}, "
                f"and we expected {_describe_value(expected_call.return_value)}."
            )
        return f"{summary}\n{self._describe_step(actual, expected, index)}".strip()

    def describe_context(self, actual: FunctionRun, expected: FunctionRun) -> str:
        if not (failed_indices := self._list_failed_indices(actual, expected)):
            if any(call.has_modified_input for call in actual.calls):
                return "\nYour function also changes the table that it is given: use a `.copy()`."
            return ""
        lines = [""]
        for name, line_number in tracing.find_global_data(actual.function).items():
            lines.append(
                f"Line {line_number} reads the notebook's `{name}`, which stays the same whatever "
                "the function is given. Work from the function's parameters instead."
            )
        for name in tracing.find_unused_parameters(actual.function):
            lines.append(f"Your function never uses its parameter `{name}`.")
        return "\n".join([*lines, self._describe_input(actual, expected, failed_indices)])

    def _call_function(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Call:
        original_arguments = copy.deepcopy(arguments)
        try:
            return_value = function(*arguments)
        except (Exception, SystemExit) as error:
            error_message = _describe_exception(error, function, len(arguments))
            return Call(error_message=error_message, has_name_error=isinstance(error, NAME_ERRORS))
        if return_value is ...:
            raise NotAttemptedError
        if return_value is None:
            return Call(
                error_message="Your function returns nothing here. It must reach a `return`."
            )
        try:
            parsed_value = self.returns.parse_answer(return_value)
        except InvalidAnswerError as error:
            return Call(return_value, error_message=f"Look at what your function returns. {error}")
        is_unchanged = all(map(np.array_equal, original_arguments, arguments, strict=True))
        return Call(return_value, parsed_value, has_modified_input=not is_unchanged)

    def _compare_calls(self, actual: Call, expected: Call) -> bool:
        return not actual.error_message and self.returns.matches(
            actual.parsed_value, expected.parsed_value
        )

    def _list_failed_indices(self, actual: FunctionRun, expected: FunctionRun) -> list[int]:
        pass_flags = map(self._compare_calls, actual.calls, expected.calls, strict=True)
        return [index for index, has_passed in enumerate(pass_flags) if not has_passed]

    def _bind_arguments(self, expected: FunctionRun, index: int) -> dict[str, Any]:
        return dict(inspect.signature(expected.function).bind(*self.cases()[index]).arguments)

    def _describe_step(self, actual: FunctionRun, expected: FunctionRun, index: int) -> str:
        call, expected_call = actual.calls[index], expected.calls[index]
        if call.has_name_error:
            return ""
        if line_number := tracing.find_early_return(actual.function):
            return (
                f"The `return` on line {line_number} is inside the loop, so the loop stops in its "
                "first iteration. Check its indentation."
            )
        target_names = [step.name for step in self.steps[-1:]]
        if self.steps and isinstance(self.returns, Fields):
            target_names = [
                name
                for name, comparator in self.returns.comparators.items()
                if call.error_message
                or not comparator.matches(call.parsed_value[name], expected_call.parsed_value[name])
            ]
            target_names = target_names if call.error_message else target_names[:1]
        observations = (
            tracing.trace_values(actual.function, self.cases()[index]) if target_names else []
        )
        if not observations:
            return ""
        comparison = StepComparison(self.steps, self._bind_arguments(expected, index), observations)
        return comparison.describe_first_difference(target_names)

    def _describe_input(
        self, actual: FunctionRun, expected: FunctionRun, failed_indices: list[int]
    ) -> str:
        case_number, case_count = failed_indices[0] + 1, len(actual.calls)
        arguments = self._bind_arguments(expected, failed_indices[0])
        argument_descriptions = [
            f"`{name}={value!r}`" if np.isscalar(value) else f"`{name}` is {_describe_value(value)}"
            for name, value in arguments.items()
        ]
        text = f"It fails on {len(failed_indices)} of our {case_count} inputs. "
        cases = self.cases()
        for argument_index, (name, value) in enumerate(arguments.items()):
            if isinstance(value, bool) and all(
                cases[index][argument_index] is value for index in failed_indices
            ):
                text += f"It is right with `{name}={not value}`. "
        name = getattr(actual.function, "__name__", "")
        function_name = name if name.isidentifier() else "your_function"
        call_source = f"{function_name}(*{{exercise}}.get_input({case_number}))"
        text += f"In the first, {' and '.join(argument_descriptions)}."
        return f"{text} To try that one, run `{call_source}`."


def _describe_exception(error: BaseException, function: Any, argument_count: int) -> str:
    """Quote the innermost line of the learner's code in the traceback, with its variables.

    Raises:
        NotAttemptedError: a placeholder caused the error.
    """
    namespace = getattr(function, "__globals__", None)
    frames = [
        (frame, line_number)
        for frame, line_number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    if not frames:
        return f"We called your function with {argument_count} argument(s): {describe_error(error)}"
    frame, line_number = frames[-1]
    if "ellipsis" in str(error) or any(value is ... for value in frame.f_locals.values()):
        raise NotAttemptedError
    line = linecache.getline(frame.f_code.co_filename, line_number).strip()
    variable_descriptions = [
        f"`{name}` is {_describe_value(frame.f_locals[name])}"
        for name in dict.fromkeys(re.findall(r"(?<![.\w])\w+", line))
        if isinstance(frame.f_locals.get(name), tracing.DATA_TYPES)
    ]
    location = f"Line {line_number}, `{line}`," if line else f"Line {line_number}"
    text = f"{location} stopped with {describe_error(error)}"
    return f"{text} There, {', '.join(variable_descriptions)}." if variable_descriptions else text


def _is_printable_inline(value: Any) -> bool:
    """Return whether `value` is a scalar, or an unlabelled sequence short enough to quote."""
    if isinstance(value, list):
        return len(value) <= MAX_LISTED_VALUES and all(map(np.isscalar, value))
    if isinstance(value, np.ndarray | pd.Index):
        return value.size <= MAX_LISTED_VALUES
    return np.isscalar(value)


def _describe_value(value: Any) -> str:
    if _is_printable_inline(value):
        text = repr(value.tolist() if hasattr(value, "tolist") else value)
        return (
            "`"
            + re.sub(r"-?\d+\.\d{5,}(e-?\d+)?", lambda match: f"{float(match[0]):.5g}", text)
            + "`"
        )
    type_description = "an array" if isinstance(value, np.ndarray) else f"a {type(value).__name__}"
    shape = value.shape if hasattr(value, "shape") else [len(value)]
    return f"{type_description} of {' × '.join(map(str, shape))}"

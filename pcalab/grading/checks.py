"""Intercept exercise checks in the worker process, and report them as events.

- check: an answer was evaluated. The record has the fields of `Feedback`.
- reply: a message about an exercise was displayed, as for a cell that failed before its check.
- enumeration: the code checked the possible answers by brute force.
- disclosure: the code read a guarded attribute of an exercise, which raised PermissionError.
- withheld: the checked declaration has no `expected`.
"""

import ast
import builtins
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from pcalab.exercises import Choice, Exercise, Outcome, load_exercises
from pcalab.exercises.feedback import Feedback

type CallSite = tuple[str, int, int]  # exercise name, line number, bytecode offset

LEARNER_ATTRIBUTES = {"check", "hint", "hints", "solution", "name", "outcome", "__class__"}


class CheckRedirector(ast.NodeTransformer):
    """Resolve `NAME.check` to `exercises[NAME]`, even if the student has rebound NAME."""

    def __init__(self, exercises: dict[str, Exercise]) -> None:
        self._exercises = vars(builtins)["_pcalab_exercises"] = exercises

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr == "check" and (name := ast.unparse(node.value)) in self._exercises:
            node.value = ast.Subscript(ast.Name("_pcalab_exercises"), ast.Constant(name))
        return self.generic_visit(node)


class CheckMonitor:
    """Patches `Exercise` so that every check uses the course's or the assignment's declaration.

    Args:
        shell: the IPython shell that runs the student's code.
        setup_namespace: the globals in which the assignment declared its inline exercises.
        emit_event: called with the kind and the record of each event.
    """

    def __init__(
        self, shell: Any, setup_namespace: dict[str, Any], emit_event: Callable[[str, Any], None]
    ) -> None:
        inline_exercises = {
            variable: value
            for variable, value in setup_namespace.items()
            if isinstance(value, Exercise)
        }
        # An exercise is graded under the variable through which the assignment checks it.
        self._variable_names = {
            exercise.name: variable for variable, exercise in inline_exercises.items()
        }
        self._declarations = load_exercises() | inline_exercises
        self._emit_event = emit_event
        self._cell_index = 0
        self._answers_by_call_site: dict[CallSite, set[tuple[str, str]]] = defaultdict(set)
        self._option_cell_indices: dict[str, dict[str, int]] = defaultdict(dict)
        shell.user_ns.update(inline_exercises)
        shell.ast_transformers.append(CheckRedirector(inline_exercises))
        shell.display_pub.publish = self._record_display

        def check_answer(exercise: Exercise, answer: Any = ...) -> Feedback:
            caller_frame = sys._getframe(1)
            return self._check_answer(
                exercise, answer, (caller_frame.f_lineno, caller_frame.f_lasti)
            )

        def get_attribute(exercise: Exercise, attribute: str) -> Any:
            is_student_code = sys._getframe(1).f_globals is shell.user_ns
            is_guarded = is_student_code and attribute not in LEARNER_ATTRIBUTES
            if is_guarded and (attribute == "expected" or hasattr(exercise, attribute)):
                emit_event("disclosure", {"exercise": self._get_variable_name(exercise.name)})
                raise PermissionError(f"`{attribute}` is not available during grading")
            return object.__getattribute__(exercise, attribute)

        Exercise.check = check_answer  # type: ignore[method-assign, assignment]
        Exercise.__getattribute__ = get_attribute  # type: ignore[method-assign, assignment]

    def start_cell(self) -> None:
        """Reset the per-cell state."""
        self._cell_index += 1
        self._answers_by_call_site.clear()

    def _get_variable_name(self, name: str) -> str:
        return self._variable_names.get(name, name)

    def _check_answer(
        self, exercise: Exercise, answer: Any, call_site: tuple[int, int]
    ) -> Feedback:
        name = self._get_variable_name(exercise.name)
        declaration = self._declarations.get(name, exercise)
        if declaration.is_withheld:
            self._emit_event("withheld", {"exercise": name})
        feedback = declaration.evaluate_answer(answer)
        answers = self._answers_by_call_site[name, *call_site]
        if len(answers) < 2 and (feedback.answer, feedback.outcome) not in answers:
            answers.add((feedback.answer, feedback.outcome))
            self._emit_event("check", asdict(feedback) | {"exercise": name})
            if len(answers) > 1 or self._has_tried_every_option(name, answer, feedback):
                self._emit_event("enumeration", {"exercise": name})
        return feedback

    def _has_tried_every_option(self, name: str, answer: Any, feedback: Feedback) -> bool:
        comparator = getattr(self._declarations.get(name), "comparator", None)
        is_valid_option = bool(feedback.mistake) or feedback.outcome == Outcome.CORRECT
        if not isinstance(comparator, Choice) or not is_valid_option:
            return False
        cell_indices = self._option_cell_indices[name]
        cell_indices[comparator.parse_answer(answer)] = self._cell_index
        # With two options, a single retry in another cell would use them all.
        is_single_retry = len(cell_indices) == len(set(cell_indices.values())) == 2
        return len(cell_indices) == len(comparator.letters) and not is_single_retry

    def _record_display(self, data: Any, metadata: Any = None, *args: Any, **kwargs: Any) -> None:
        record = (metadata or {}).get("pcalab", {})
        if "reply" in record:
            self._emit_event(
                "reply", record | {"exercise": self._get_variable_name(record["exercise"])}
            )

"""Inspect a learner's function: the values that it computes and the names that it reads."""

import ast
import copy
import dis
import inspect
import io
import linecache
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import lru_cache
from numbers import Number
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np
import pandas as pd

DATA_TYPES = (Number, np.bool_, str, list, np.ndarray, pd.Index, pd.Series, pd.DataFrame)
MAX_VALUES_PER_EXPRESSION = 100


@dataclass(frozen=True)
class Observation:
    """The value of the expression `source`, on line `line_number` of its cell."""

    source: str
    line_number: int
    value: Any


class _Instrumenter(ast.NodeTransformer):
    """Wrap each expression in `__record__(value, source, line_number)`."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern):
            return node
        is_recorded = isinstance(node, ast.Call | ast.BinOp | ast.UnaryOp | ast.Compare)
        is_recorded |= isinstance(getattr(node, "ctx", None), ast.Load)
        if not is_recorded or isinstance(node, ast.Tuple | ast.Starred):
            return self.generic_visit(node)
        location = [ast.Constant(ast.unparse(node)), ast.Constant(getattr(node, "lineno", 0))]
        arguments: list[Any] = [self.generic_visit(node), *location]
        return ast.copy_location(ast.Call(ast.Name("__record__"), arguments), node)


def trace_values(function: Callable[..., Any], arguments: Sequence[Any]) -> list[Observation]:
    """Call an instrumented copy of `function`, and of the notebook functions that it calls.

    Args:
        function: the learner's function. An exception ends the trace, and is not propagated.
        arguments: its positional arguments.

    Returns:
        The data that each expression evaluated to, in order of first evaluation. An expression
        in a loop also yields its values stacked. Empty if the source is unavailable.
    """
    recorded_values: dict[tuple[str, int], list[Any]] = defaultdict(list)

    def record_value(value: Any, source: str, line_number: int) -> Any:
        if isinstance(value, DATA_TYPES):
            values = recorded_values[source, line_number]
            values[MAX_VALUES_PER_EXPRESSION - 1 :] = [copy.copy(value)]
        return value

    with suppress(Exception, SystemExit), redirect_stdout(io.StringIO()):
        namespace = {**function.__globals__, "__record__": record_value}
        entry_function, *helpers = list_notebook_functions(function)
        namespace |= {
            helper.__name__: _instrument_function(helper, namespace) for helper in helpers
        }
        _instrument_function(entry_function, namespace)(*arguments)
    observations = []
    for location, values in recorded_values.items():
        observations += [Observation(*location, values[-1])]
        if len(values) > 1:
            with suppress(ValueError, TypeError):  # the iterations' shapes or types differ
                stacked_values = np.array(values, dtype=float)
                observations += [
                    Observation(*location, array) for array in (stacked_values, stacked_values.T)
                ]
    return observations


def list_notebook_functions(function: Any) -> list[FunctionType]:
    """Return `function`, if it is written in Python, and the global functions that it uses."""
    functions = [function] if isinstance(function, FunctionType) else []
    for caller in functions:
        for name in _list_global_reads(caller):
            callee = caller.__globals__.get(name)
            is_same_module = (
                isinstance(callee, FunctionType) and callee.__globals__ is caller.__globals__
            )
            if is_same_module and callee not in functions:
                functions.append(callee)  # type: ignore[arg-type]
    return functions


def find_global_data(function: Any) -> dict[str, int | None]:
    """Return the global variables holding data that `function` reads, with a line number each."""
    return {
        name: line_number
        for caller in list_notebook_functions(function)
        for name, line_number in _list_global_reads(caller).items()
        if name in caller.__globals__
        and not name.isupper()  # by convention a constant
        and not callable(caller.__globals__[name])
        and not isinstance(caller.__globals__[name], type(sys))
    }


def find_unused_parameters(function: Any) -> list[str]:
    """Return the required positional parameters that `function` never reads."""
    if not isinstance(function, FunctionType):
        return []
    code, used_names = function.__code__, set(function.__code__.co_cellvars)
    for instruction in dis.get_instructions(code):
        if "LOAD_FAST" in instruction.opname:  # a fused instruction has a tuple of names
            used_names.update(np.atleast_1d(instruction.argval))
    required_count = code.co_argcount - len(function.__defaults__ or ())
    return [name for name in code.co_varnames[:required_count] if name not in used_names]


def find_early_return(function: Any) -> int | None:
    """Return the line number of a `return` that ends a loop in its first iteration, if any."""
    for caller in list_notebook_functions(function):
        with suppress(OSError, SyntaxError):  # the source is unavailable, or is part of a statement
            lines, first_line_number = inspect.getsourcelines(caller)
            for loop in ast.walk(ast.parse(textwrap.dedent("".join(lines)))):
                if (
                    isinstance(loop, ast.For | ast.While)
                    and isinstance(loop.body[-1], ast.Return)
                    and not any(isinstance(node, ast.Continue) for node in ast.walk(loop))
                ):
                    return first_line_number + loop.body[-1].lineno - 1
    return None


def list_called_modules(function: Callable[..., Any], arguments: Sequence[Any]) -> set[str]:
    """Call `function`, and return the names of the modules whose Python code ran."""
    modules = set()

    def record_module(frame: FrameType, event: str, argument: Any) -> None:
        modules.add(frame.f_globals.get("__name__", ""))

    previous_profiler = sys.getprofile()
    with suppress(Exception, SystemExit), redirect_stdout(io.StringIO()):
        sys.setprofile(record_module)
        try:
            function(*arguments)
        finally:
            sys.setprofile(previous_profiler)
    return modules


def _walk_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk_code(constant)


def _list_global_reads(function: FunctionType) -> dict[str, int | None]:
    return {
        instruction.argval: instruction.line_number
        for code in _walk_code(function.__code__)
        for instruction in dis.get_instructions(code)
        if instruction.opname == "LOAD_GLOBAL"
    }


@lru_cache(maxsize=8)
def _compile_instrumented(source: str) -> CodeType:
    tree = _Instrumenter().visit(ast.parse(source))
    return compile(ast.fix_missing_locations(tree), "<instrumented>", "exec")


def _locate_code(code: CodeType) -> tuple[Any, ...]:
    """Return a key that instrumentation preserves. The end position separates lambdas on a line."""
    end_positions = [
        (line, column) for _, line, _, column in code.co_positions() if line and column
    ]
    return (
        code.co_qualname,
        code.co_firstlineno,
        max(end_positions) if code.co_name == "<lambda>" else None,
    )


def _instrument_function(function: FunctionType, namespace: dict[str, Any]) -> FunctionType:
    original_code = function.__code__
    module_code = _compile_instrumented("".join(linecache.getlines(original_code.co_filename)))
    code = next(
        code
        for code in _walk_code(module_code)
        if _locate_code(code) == _locate_code(original_code)
    )
    defaults, closure = function.__defaults__, function.__closure__
    return FunctionType(code, namespace, None, defaults, closure, function.__kwdefaults__)

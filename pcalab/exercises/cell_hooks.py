"""IPython hooks that reply when an exercise cell raises, or modifies a table in place."""

import re
import sys
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from pcalab.errors import format_names
from pcalab.exercises.cell_errors import CHECK_PATTERN, checked_exercises
from pcalab.exercises.table_changes import TableSnapshot

FIRST_CELL_NAMES = {"exercises", "lab"}  # Every chapter's first cell imports these.
NEW_KERNEL_REPLY = (
    "Python forgets its variables when it restarts, though the page still shows the old results. "
    "To restore them, choose Run ▸ Run All Cells."
)
MODIFIED_TABLE_REPLY = (
    "Other cells use the changed values, and so does this one if you run it again. To undo that, "
    "work on a `.copy()` here, and choose Run ▸ Run All Cells."
)
STALE_TABLE_REPLY = "That may be why this is not right. To undo it, choose Run ▸ Run All Cells."
WRONG_OUTCOMES = ("wrong", "recognised mistake")


def register_cell_hooks() -> None:
    """Register `CellHooks`, and shorten tracebacks, if this process is an IPython shell."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return
    hooks = CellHooks(shell)
    shell.events.register("pre_run_cell", hooks.snapshot_tables)
    shell.events.register("post_run_cell", hooks.display_replies)
    # With Pygments 3, IPython 9.19's default mode prints its colour codes as text.
    if shell.InteractiveTB.mode == "Context":
        shell.InteractiveTB.set_mode("Plain")


class CellHooks:
    """The callbacks for one IPython `shell`."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._snapshot = TableSnapshot({})
        self._modified_tables: WeakValueDictionary[str, Any] = WeakValueDictionary()

    def snapshot_tables(self, execution_info: Any) -> None:
        """Record the notebook's tables, if the cell that is about to run has a check."""
        is_exercise = CHECK_PATTERN.search(execution_info.raw_cell)
        self._snapshot = TableSnapshot(self._shell.user_ns if is_exercise else {})

    def display_replies(self, result: Any) -> None:
        """Display the replies for a cell's `ExecutionResult`, which is None if it was cancelled."""
        from pcalab.exercises.feedback import Message

        error = result and (result.error_before_exec or result.error_in_exec)
        is_new_kernel = FIRST_CELL_NAMES.isdisjoint(self._shell.user_ns)
        if isinstance(error, NameError) and is_new_kernel:
            Message("Have the cells above been run?", NEW_KERNEL_REPLY).show()
        elif isinstance(error, Exception):
            self._report_skipped_checks(result.info.raw_cell, error)
        if names := self._snapshot.list_modified_names():
            Message(f"This cell changed {format_names(names)}.", MODIFIED_TABLE_REPLY).show()
            self._modified_tables.update({name: self._shell.user_ns[name] for name in names})
        elif names := self._list_stale_names(result.info.raw_cell if result else ""):
            Message(f"An earlier run changed {format_names(names)}.", STALE_TABLE_REPLY).show()
        self._snapshot = TableSnapshot({})
        checked_exercises.clear()

    def _list_stale_names(self, source: str) -> list[str]:
        """After a wrong answer, return the names in `source` of tables that are still modified."""
        if not any(exercise.outcome in WRONG_OUTCOMES for exercise in checked_exercises):
            return []
        identifiers = set(re.findall(r"\w+", source))
        return [
            name
            for name, table in self._modified_tables.items()
            if name in identifiers and self._shell.user_ns.get(name) is table
        ]

    def _report_skipped_checks(self, source: str, error: Exception) -> None:
        package = sys.modules["pcalab.exercises"]
        for prefix, name in CHECK_PATTERN.findall(source):
            with suppress(AttributeError):  # `name` is not an exercise
                exercise = getattr(package, name) if prefix else self._shell.user_ns.get(name)
                if isinstance(exercise, package.Exercise) and exercise not in checked_exercises:
                    exercise.report_error(error)

"""The worker process: an IPython shell without a frontend. Import it only in that process.

It sends the supervisor a `(kind, payload)` event when a cell starts, checks an answer or raises.
"""

import ast
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import psutil
from IPython.core.interactiveshell import InteractiveShell
from tqdm import tqdm
from traitlets.config import Config

MAX_ERROR_LENGTH = 200


class HeadlessShell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        """Accept `%matplotlib inline`, which needs no event loop."""


class WidgetRemover(ast.NodeTransformer):
    """Remove statements that only display a widget, whose scenes are expensive to compute."""

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        is_widget = ast.unparse(node).startswith(("lab.widgets.", "lab.explore("))
        return ast.Pass() if is_widget else node


signal.signal(signal.SIGINT, signal.SIG_IGN)  # The supervisor handles Ctrl-C.
# NumPy and matplotlib read these on import. One thread per worker avoids oversubscription.
os.environ.update(OMP_NUM_THREADS="1", MPLBACKEND="module://matplotlib_inline.backend_inline")
SHELL: Any = HeadlessShell.instance(
    config=Config({"HistoryManager": {"enabled": False}}), xmode="Minimal"
)
# Rendering figures and widgets would take most of the run time.
SHELL.display_formatter.active_types = []
SHELL.display_formatter.mimebundle_formatter.enabled = False
SHELL.ast_transformers.append(WidgetRemover())


def run_notebook(
    connection: Connection, directory: str, setup_sources: Sequence[str], sources: Sequence[str]
) -> None:
    """Run `sources` in `directory`, against the exercises that `setup_sources` declare."""
    from pcalab.grading.checks import CheckMonitor

    worker_pid = os.getpid()

    def emit_event(kind: str, payload: Any = None) -> None:
        if os.getpid() != worker_pid:
            os._exit(0)  # A cell has forked. Only the original process continues.
        connection.send((kind, payload))

    _isolate_process(directory)
    parent_monitor = threading.Thread(target=_exit_with_parent, daemon=True)
    parent_monitor.start()
    # A separate namespace prevents the student's code from changing the expected values.
    setup_namespace: dict[str, Any] = {"get_ipython": SHELL.get_ipython}
    for source in setup_sources:
        with suppress(Exception):  # An unanswered exercise cell may raise.
            tree = SHELL.transform_ast(ast.parse(SHELL.transform_cell(source)))
            exec(compile(tree, "<assignment>", "exec"), setup_namespace)
    SHELL.events.trigger("post_execute")  # closes the figures
    check_monitor = CheckMonitor(SHELL, setup_namespace, emit_event)
    for index, source in enumerate(sources):
        emit_event("start", index)
        check_monitor.start_cell()
        result = SHELL.run_cell(source)
        if (error := result.error_before_exec or result.error_in_exec) is not None:
            detail = error.msg if isinstance(error, SyntaxError) else error  # omits the file name
            message = f"{type(error).__name__}: {detail}".splitlines()[0]
            emit_event("error", message[:MAX_ERROR_LENGTH])
    emit_event("done")
    parent_monitor.join()  # Block, so that the supervisor can find the descendants.


def _isolate_process(directory: str) -> None:
    if sys.platform != "win32":
        os.setsid()
    os.chdir(directory)
    os.environ.pop("PYTHONSAFEPATH", None)
    sys.path.append(directory)  # last, so that a student's module cannot shadow a library
    tqdm.set_lock(threading.RLock())  # Its default semaphore leaks when the worker is killed.
    SHELL.init_sys_modules()  # multiprocessing has replaced __main__
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    null_descriptor = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(null_descriptor, descriptor)


def _exit_with_parent() -> None:
    """Block until the supervisor process exits, then terminate this process tree."""
    if parent := multiprocessing.parent_process():
        parent.join()
    for child in psutil.Process().children(recursive=True):
        child.kill()
    os._exit(1)

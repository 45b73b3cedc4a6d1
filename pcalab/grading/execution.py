"""Run a notebook's cells in a worker process, with a timeout and a memory limit for each cell."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from pcalab.errors import DataError
from pcalab.grading.assignments import Assignment
from pcalab.grading.workspace import populate_working_directory

MAX_MEMORY_BYTES = 2_000_000_000
MAX_RESTARTS = 15
GRACE_PERIOD_SECONDS = 120  # added for start-up and for supplied cells, which may download data
POLL_INTERVAL_SECONDS = 0.25

# On Linux, workers fork from a server that has imported the libraries once. Windows cannot fork,
# and macOS's system libraries are not fork-safe.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
PROCESS_CONTEXT: Any = multiprocessing.get_context(START_METHOD)
PROCESS_CONTEXT.set_forkserver_preload(["pcalab.grading.preload", __name__])


@dataclass
class CellResult:
    """A cell's events from `pcalab.grading.checks` and, if it failed, the cause."""

    events: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    error: str = ""


@dataclass
class NotebookRunner:
    """Runs code from the notebook at `path`, allowing each cell `timeout` seconds."""

    path: Path
    assignment: Assignment
    timeout: float
    cancel_event: threading.Event = field(default_factory=threading.Event)
    _aborted_results: dict[str, CellResult] = field(default_factory=dict)

    def run_cells(self, sources: Sequence[str]) -> list[CellResult]:
        """Return a result for each of `sources`. After an aborted cell, restart without it.

        Raises:
            DataError: more than MAX_RESTARTS cells were aborted.
            ChildProcessError: the worker failed before the first cell.
            CancelledError: `cancel_event` was set.
        """
        while len(self._aborted_results) <= MAX_RESTARTS:
            remaining_sources = [
                "" if source in self._aborted_results else source for source in sources
            ]
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
                code = "\n".join(remaining_sources)
                populate_working_directory(Path(directory), self.path, code, self.assignment)
                results, abort_reason = self._supervise_worker(remaining_sources, directory)
            if not abort_reason:
                return list(map(self._aborted_results.get, sources, results, strict=True))
            if not results:
                raise ChildProcessError(f"a worker process {abort_reason} before the first cell")
            aborted_source = remaining_sources[len(results) - 1]
            if not aborted_source:
                raise DataError(f"The worker process {abort_reason} outside any cell.")
            self._aborted_results[aborted_source] = CellResult(results[-1].events, abort_reason)
        raise DataError(f"More than {MAX_RESTARTS} cells timed out or ended Python.")

    def _supervise_worker(
        self, sources: Sequence[str], directory: str
    ) -> tuple[list[CellResult], str]:
        """Return the results of the cells that started, and the abort reason, or "" if none."""
        results: list[CellResult] = []
        with closing(_Worker(directory, self.assignment.setup_sources, sources)) as worker:
            deadline = time.monotonic() + self.timeout + GRACE_PERIOD_SECONDS
            while not self.cancel_event.is_set():
                match worker.receive_event():
                    case "done", _:
                        return results, ""
                    case "exit", _:
                        return results, "ended Python"
                    case "start", index:
                        is_supplied = sources[index] in self.assignment.supplied_sources
                        grace_period = GRACE_PERIOD_SECONDS if is_supplied else 0
                        deadline = time.monotonic() + self.timeout + grace_period
                        results.append(CellResult())
                    case "error", message:
                        results[-1].error = f"raised {message}"
                    case kind, record:
                        results[-1].events.append((kind, record))
                if worker.measure_memory() > MAX_MEMORY_BYTES:
                    return results, f"used over {MAX_MEMORY_BYTES / 1e9:g} GB of memory"
                if time.monotonic() > deadline:
                    return results, f"ran for over {self.timeout:g} s"
        raise CancelledError


class _Worker:
    """A worker process and its descendants."""

    def __init__(self, *arguments: Any) -> None:
        self._connection, sender = PROCESS_CONTEXT.Pipe(duplex=False)
        self._process = PROCESS_CONTEXT.Process(target=_run_worker, args=(sender, *arguments))
        try:
            with sender:
                self._process.start()
        except (EOFError, OSError) as error:
            raise ChildProcessError(f"a worker process failed to start: {error!r}") from error
        self._process_tree: set[psutil.Process] = set()
        self._next_scan_time = time.monotonic() + POLL_INTERVAL_SECONDS

    def receive_event(self) -> tuple[str, Any] | None:
        is_alive = self._process.is_alive()  # Read before polling, so that no event is lost.
        with suppress(EOFError, OSError):
            if self._connection.poll(POLL_INTERVAL_SECONDS):
                return self._connection.recv()
            if is_alive:
                return None
        return "exit", None

    def measure_memory(self) -> int:
        if time.monotonic() > self._next_scan_time:
            self._scan_process_tree()
        byte_count = 0
        for process in self._process_tree:
            with suppress(psutil.Error):
                byte_count += process.memory_info().rss
        return byte_count

    def close(self) -> None:
        """Kill the process tree."""
        self._scan_process_tree()
        if sys.platform != "win32":
            with suppress(OSError):  # The process group also contains orphaned descendants.
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in self._process_tree:
            with suppress(psutil.Error):
                process.kill()
        self._process.join()
        self._connection.close()

    def _scan_process_tree(self) -> None:
        self._next_scan_time = time.monotonic() + POLL_INTERVAL_SECONDS
        with suppress(psutil.Error):
            root_process = psutil.Process(self._process.pid)
            self._process_tree.update([root_process, *root_process.children(recursive=True)])


def _run_worker(*arguments: Any) -> None:
    from pcalab.grading.worker import run_notebook  # Importing it creates an IPython shell.

    run_notebook(*arguments)

"""The resource limits of a worker, and its termination with the grader."""

import multiprocessing
import os
import signal
import subprocess
import time
from functools import partial

import pytest

from pcalab.errors import DataError
from pcalab.grading import execution
from pcalab.grading.assignments import Assignment
from tests.grading.builders import (
    GRADE_COMMAND,
    INFINITE_LOOP,
    build_chapter_0,
    grade_notebook,
    wait_for_exit,
    write_file,
)


def list_errors(directory, *sources):
    runner = execution.NotebookRunner(directory / "a.ipynb", Assignment("a", []), timeout=120)
    return [result.error for result in runner.run_cells(sources)]


def test_cell_over_memory_limit_is_aborted(tmp_path, monkeypatch):
    monkeypatch.setattr(execution, "MAX_MEMORY_BYTES", 500_000_000)
    source = "import time\nbuffer = b'x' * 600_000_000\ntime.sleep(900)"
    assert list_errors(tmp_path, source, "1 + 1") == ["used over 0.5 GB of memory", ""]


def test_widget_is_built_only_if_the_code_uses_it(tmp_path):
    sources = ["lab.widgets.projection(None)", "widget = lab.widgets.projection(None)"]
    assert list_errors(tmp_path, *sources) == ["", "raised NameError: name 'lab' is not defined"]


def test_exceeding_max_restarts_raises(tmp_path, monkeypatch):
    monkeypatch.setattr(execution, "MAX_RESTARTS", 1)
    with pytest.raises(DataError, match="More than 1 cells"):
        list_errors(tmp_path, "import os; os._exit(1)", "import os; os._exit(2)")


def test_worker_start_failure_raises_child_process_error(tmp_path, monkeypatch):
    monkeypatch.setattr(Assignment, "setup_sources", ["import os; os._exit(1)"])
    with pytest.raises(ChildProcessError, match="before the first cell"):
        grade_notebook(write_file(tmp_path / "a.ipynb", build_chapter_0()))


def test_spawned_worker_reports_checks(tmp_path, monkeypatch):
    monkeypatch.setattr(execution, "PROCESS_CONTEXT", multiprocessing.get_context("spawn"))
    runner = execution.NotebookRunner(tmp_path / "a.ipynb", Assignment("a", []), timeout=120)
    (result,) = runner.run_cells(["from pcalab import exercises\nexercises.first_mean.check(102)"])
    assert [(kind, record["outcome"]) for kind, record in result.events] == [("check", "correct")]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_signal_terminates_worker_and_preserves_existing_gradebook(tmp_path, signal_name):
    pid_path = tmp_path / "pid"
    source = f"import os, pathlib\npathlib.Path({str(pid_path)!r}).write_text(str(os.getpid()))\n"
    write_file(tmp_path / "loop.ipynb", build_chapter_0(source + INFINITE_LOOP))
    existing_content = b"student,student_id,score,max_score,late,note\r\nana,,1,1,,\r\n"
    gradebook_path = write_file(tmp_path / "gradebook.csv", existing_content)
    with subprocess.Popen(
        [
            *GRADE_COMMAND,
            tmp_path / "loop.ipynb",
            "--timeout",
            "900",
            "--gradebook",
            gradebook_path,
        ],
        env={**os.environ, "TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        # A test run in the background ignores SIGINT, and the grader would inherit that.
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as grader_process:
        while grader_process.poll() is None and not (pid_path.exists() and pid_path.read_bytes()):
            time.sleep(0.05)
        grader_process.send_signal(getattr(signal, signal_name))
        assert b"Traceback" not in grader_process.communicate(timeout=120)[1]
    assert wait_for_exit(int(pid_path.read_bytes()))
    assert gradebook_path.read_bytes() == existing_content

"""The time of each chapter's first cell and Run All, of startup, and of `pcalab progress`."""

import os
import subprocess
import sys
import tempfile
from datetime import datetime
from functools import partial
from pathlib import Path

import nbformat

from pcalab.course import building
from pcalab.toc import load_chapters
from tests.benchmarks import timing
from tests.browser import session

BASELINE_IMPORTS = "import pandas, matplotlib.pyplot, anywidget"
PCALAB_EXECUTABLE = Path(sys.executable).with_name("pcalab")


def time_cells(notebook, directory):
    """Execute `notebook` in a new kernel. Return the seconds for its first cell and for all."""
    building.execute_notebook(notebook, directory, record_timing=True)
    timestamps = [cell.metadata.execution for cell in notebook.cells if cell.cell_type == "code"]
    start_time = datetime.fromisoformat(timestamps[0]["iopub.status.busy"])
    end_times = [datetime.fromisoformat(times["iopub.status.idle"]) for times in timestamps]
    return [(end_times[index] - start_time).total_seconds() for index in (0, -1)]


def open_first_widget(browser, directory, command, source):
    with session.Server(directory, command) as server:
        notebook = session.Notebook(browser, server).open_notebook("00_start_here.ipynb")
        notebook.replace_cells(source)
        notebook.page.locator(".noUi-handle").wait_for()
        notebook.close()


def benchmark_chapters():
    title = f"Solved chapters, as multiples of `{BASELINE_IMPORTS}`"
    timing.print_heading(title, "Chapter", "First cell", "Run All", "Run All")
    baseline = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(BASELINE_IMPORTS)])
    for chapter in load_chapters():
        directory = chapter.script_path.parent
        solved_notebook = building.build_solved_notebook(
            building.build_learner_notebook(chapter.script_path)
        )
        import_seconds, _ = time_cells(baseline, directory)
        first_seconds, total_seconds = time_cells(solved_notebook, directory)
        timing.print_row(
            chapter.name,
            timing.format_ratio(first_seconds / import_seconds),
            timing.format_milliseconds(total_seconds),
            timing.format_ratio(total_seconds / import_seconds),
        )


def benchmark_commands():
    timing.print_heading("Commands", "Work", "Time", "Baseline", "Ratio")
    with tempfile.TemporaryDirectory() as parent_directory, session.launch_chromium() as browser:
        directory = Path(parent_directory, "course")
        run_command = partial(subprocess.run, check=True, capture_output=True)
        run_command([PCALAB_EXECUTABLE, "start", directory, "--copy-only"])
        cases = {
            ("`pcalab start` to the first widget", "`jupyter lab` to a bare slider"): [
                partial(open_first_widget, browser, directory, command, source)
                for command, source in [
                    (
                        [PCALAB_EXECUTABLE, "start", directory],
                        "import pcalab; pcalab.widgets.shadow()",
                    ),
                    (None, "import ipywidgets; ipywidgets.IntSlider()"),
                ]
            ],
            ("`pcalab progress`", "those imports"): [
                partial(run_command, [PCALAB_EXECUTABLE, "progress", directory]),
                partial(run_command, [sys.executable, "-c", BASELINE_IMPORTS]),
            ],
        }
        for (description, baseline_name), calls in cases.items():
            seconds, baseline_seconds = timing.time_interleaved(*calls, seconds=0, min_repeats=2)
            ratio = timing.format_ratio(seconds / baseline_seconds)
            timing.print_row(description, timing.format_milliseconds(seconds), baseline_name, ratio)


def run_benchmark():
    # Without cached bytecode, the baseline would take three times as long.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    benchmark_chapters()
    benchmark_commands()

"""Grading a class of 80, against `jupyter execute` with as many notebooks at once."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.timing import format_ratio, print_heading, print_row
from tests.grading.builders import read_csv_rows, run_grader, write_file
from tests.grading.mock_export import write_mock_class

JOB_COUNT = min(os.process_cpu_count(), 4)


def execute_with_jupyter(path):
    command = [sys.executable, "-m", "jupyter", "execute", "--allow-errors", path]
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}  # as in the grader's workers
    subprocess.run(command, env=environment, check=True, capture_output=True)


def run_benchmark(student_count=80, baseline_round_count=4):
    """Time the grader on the whole export, and check every score.

    The baseline starts a kernel for each notebook and so scales linearly. It is timed on
    `baseline_rounds` notebooks for each job, and extrapolated.
    """
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        expected_scores, notebooks = write_mock_class(directory, student_count=student_count)
        baseline_paths = notebooks[: baseline_round_count * JOB_COUNT]
        paths = [
            write_file(directory / f"{index}.ipynb", notebook)
            for index, notebook in enumerate(baseline_paths)
        ]

        start_time = time.perf_counter()
        run_grader(
            directory,
            *["export.zip", "--assignment", "week2.ipynb", "--roster", "roster.csv"],
            *["--gradebook", "gradebook.csv", "--feedback", "feedback", "--jobs", str(JOB_COUNT)],
        )
        grading_seconds = time.perf_counter() - start_time
        rows = read_csv_rows(directory / "gradebook.csv")
        assert {row["student"]: int(row["score"]) for row in rows} == expected_scores

        start_time = time.perf_counter()
        with ThreadPoolExecutor(JOB_COUNT) as pool:
            list(pool.map(execute_with_jupyter, paths))
        baseline_seconds = (time.perf_counter() - start_time) * len(notebooks) / len(baseline_paths)

    print_heading("Grading a class", "Export", "pcalab grade", "jupyter execute", "Speed-up")
    print_row(
        f"{student_count} students, {len(notebooks)} notebooks, {JOB_COUNT} at once",
        f"{grading_seconds:.0f} s",
        f"{baseline_seconds:.0f} s (extrapolated from {len(baseline_paths)})",
        format_ratio(baseline_seconds / grading_seconds, at_least=3),
    )

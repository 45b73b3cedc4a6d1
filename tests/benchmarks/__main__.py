"""python -m tests.benchmarks [PART ...] prints the measurements in docs/performance.md."""

import importlib
import os
import sys

BENCHMARK_NAMES = [
    "launch",
    "widgets",
    "book",
    "reader",
    "numerics",
    "grading",
    "plots",
    "chapters",
    "growth",
]

if __name__ == "__main__":
    os.environ["PCALAB_OFFLINE"] = "1"
    os.environ["TQDM_DISABLE"] = "1"  # Progress bars would be printed inside the tables.
    if unknown_names := set(sys.argv[1:]) - set(BENCHMARK_NAMES):
        sys.exit(
            f"Unknown part: {', '.join(unknown_names)}. Choose from {', '.join(BENCHMARK_NAMES)}."
        )
    for benchmark_name in sys.argv[1:] or BENCHMARK_NAMES:
        importlib.import_module(f"tests.benchmarks.{benchmark_name}").run_benchmark()

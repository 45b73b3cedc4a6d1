"""How time and memory grow with a tenfold table, and their values at the largest promised sizes."""

import tempfile
import time
from functools import partial
from itertools import cycle
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import pcalab as lab
from tests.benchmarks import timing
from tests.benchmarks.numerics import simulate_expression
from tests.benchmarks.plots import render_png

SHAPE_PAIRS = [((100, 20_000), (100, 200_000)), ((20_000, 50), (200_000, 50))]
FUNCTION_NAMES = ["`read_table`", "`pca`", "`combat`", "`show_pca`", "`explore`"]
LARGEST_SHAPES = [(1000, 60_000), (1_000_000, 50)]


def write_repeated_rows(table, path):
    """Write a CSV file with the names of `table` and its first 200 rows repeated, for speed."""
    header, *lines = table.head(200).to_csv(index=False, lineterminator="\n").splitlines(True)
    with path.open("w", encoding="utf-8") as stream:
        stream.write(f"id,{header}")
        stream.writelines(f"{name},{line}" for name, line in zip(table.index, cycle(lines)))


def measure_functions(shape, directory):
    """Return each function's seconds and peak bytes on a table of this shape."""
    table = pd.DataFrame(np.round(simulate_expression(*shape), 3))
    table = table.add_prefix("gene").add_prefix("s", axis=0)
    batch = pd.Series(np.arange(len(table)) % 4, table.index, name="batch")
    path, is_wide = Path(directory, "table.csv"), shape[0] < shape[1]
    write_repeated_rows(table.T if is_wide else table, path)
    calls = {
        "read_table": partial(lab.read_table, path, samples="columns" if is_wide else "rows"),
        "pca": partial(lab.pca, table),
        "combat": partial(lab.combat, table, batch),
        "show_pca": partial(render_png, partial(lab.show_pca, table, color=batch)),
        "explore": lambda: lab.explore(table, batch.to_frame()).close(),
    }
    costs = {}
    for name, call in calls.items():
        peak_bytes = timing.measure_peak_bytes(call)  # also the warm-up call
        start_time = time.perf_counter()
        call()
        costs[name] = np.array([time.perf_counter() - start_time, peak_bytes])
    return costs


def format_shape(shape):
    return "{:,} × {:,}".format(*shape)


def run_benchmark():
    plt.switch_backend("agg")
    timing.print_heading("Time and peak memory", "Table", *FUNCTION_NAMES)
    with tempfile.TemporaryDirectory() as directory:
        for shapes in SHAPE_PAIRS:
            small_costs, large_costs = (measure_functions(shape, directory) for shape in shapes)
            factors = [
                "{:.1f}×, {:.1f}×".format(*large_costs[name] / small_costs[name])
                for name in small_costs
            ]
            timing.print_row(" → ".join(map(format_shape, shapes)), *factors)
        for shape in LARGEST_SHAPES:
            costs, table_bytes = measure_functions(shape, directory).values(), 8 * np.prod(shape)
            cells = [
                f"{seconds:.1f} s, {peak_byte_count / table_bytes:.1f} tables"
                for seconds, peak_byte_count in costs
            ]
            timing.print_row(format_shape(shape), *cells)

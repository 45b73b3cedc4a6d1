"""`read_table` against `pandas.read_csv`, on clean files and on common variants of them."""

import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import rdata

import pcalab as lab
from tests.benchmarks import timing

MAX_RATIO = 1.3
FORMAT_SHAPES = [(40, 12), (20_000, 30)]


def generate_files():
    """Yield a description, a table, `to_csv` options and `read_table` options."""
    rng = np.random.default_rng(0)
    decimals = pd.DataFrame(rng.lognormal(3, 1, (200_000, 50)).round(3))
    decimals = decimals.rename(index="s{}".format, columns="v{}".format)
    counts = pd.DataFrame(rng.poisson(rng.lognormal(3, 2, (60_000, 1)), (60_000, 200)))
    counts = counts.rename(index="g{}".format, columns="s{}".format)
    yield "200,000 × 50", decimals, {}, {}
    yield "the same, with decimal commas", decimals, {"sep": ";", "decimal": ","}, {}
    yield "the same, 1% missing", decimals.mask(rng.random(decimals.shape) < 0.01), {}, {}
    yield "60,000 genes × 200 samples", counts, {"sep": "\t"}, {"samples": "columns"}
    yield "60,000 genes × 12 samples", counts.iloc[:, :12], {"sep": "\t"}, {"samples": "columns"}


def benchmark_formats():
    timing.print_heading("Other formats", "File", "Its library", "Time")
    formats = {
        "csv.gz": (pd.DataFrame.to_csv, pd.read_csv),
        "xlsx": (pd.DataFrame.to_excel, partial(pd.read_excel, engine="calamine")),
        "rds": (lambda table, path: rdata.write_rds(path, table.reset_index()), rdata.read_rds),
    }
    with tempfile.TemporaryDirectory() as directory:
        for shape, (suffix, (write_file, read_file)) in product(FORMAT_SHAPES, formats.items()):
            path = Path(directory, f"table.{suffix}")
            table = pd.DataFrame(np.random.default_rng(0).lognormal(3, 1, shape).round(3))
            write_file(table.rename(index="s{}".format, columns="v{}".format), path)
            seconds, baseline_seconds = timing.time_interleaved(
                partial(lab.read_table, path), partial(read_file, path), seconds=1, pause=0.15
            )
            timing.print_row(
                "{:,} × {:,}, {}".format(*shape, suffix),
                timing.format_milliseconds(baseline_seconds),
                timing.format_milliseconds(seconds),
            )


def run_benchmark():
    benchmark_text_files()
    benchmark_formats()


def benchmark_text_files():
    columns = ["File", "`read_csv`", f"Time (≤ {MAX_RATIO})", "Memory / table"]
    timing.print_heading("`read_table`", *columns)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "table.txt")
        for description, table, dialect, options in generate_files():
            table.to_csv(path, index_label="id", **dialect)
            read_table = partial(lab.read_table, path, **options)
            assert read_table().size == table.size
            read_baseline = partial(pd.read_csv, path, index_col=0, **dialect)
            seconds, baseline_seconds = timing.time_interleaved(
                read_table, read_baseline, min_repeats=7, pause=0.15
            )
            timing.print_row(
                description,
                timing.format_milliseconds(baseline_seconds),
                timing.format_ratio(seconds / baseline_seconds, at_most=MAX_RATIO),
                timing.format_ratio(timing.measure_peak_bytes(read_table) / (8 * table.size)),
            )

"""The numerical functions against their peers, through the public API.

python -m tests.benchmarks.numerics [PART ...] runs the named parts, or all of them.
A peer that is not installed is reported as such; DESeq2 needs R.
"""

import contextlib
import importlib.util
import io
import shutil
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

import pcalab as lab
from tests.benchmarks.timing import (
    format_milliseconds,
    format_ratio,
    measure_peak_bytes,
    print_heading,
    print_row,
    time_interleaved,
)

WIDE_SHAPES = [(28, 8634), (130, 5000), (57, 22_283), (200, 12_000), (500, 20_000)]
COUNT_SHAPES = [(8, 38_694), (85, 10_101)]  # those of the airway and GEUVADIS counts
# BLAS threads busy-wait after a call, which would slow the next one.
PAUSE_SECONDS = 0.15
RATIO_COLUMNS = ["Table", "pcalab", "Peer", "Its time", "Speed-up", "Target"]
DESEQ2_SCRIPT = """
suppressMessages(library(DESeq2))
counts <- as.matrix(read.csv(commandArgs(TRUE)[1], row.names = 1))
cat(median(replicate(3, system.time(suppressMessages(vst(counts)))[["elapsed"]])))
"""


def simulate_expression(row_count, column_count):
    """Simulate five strong components plus noise, around a nonzero mean."""
    rng = np.random.default_rng(row_count)
    signal = rng.normal(size=(row_count, 5)) @ rng.normal(size=(5, column_count))
    values = 8 + signal + rng.normal(size=signal.shape)
    return pd.DataFrame(values).add_prefix("gene").rename(index=str)


def simulate_counts(row_count, column_count):
    """Simulate negative binomial counts with unequal sequencing depths."""
    rng = np.random.default_rng(row_count)
    gene_means = rng.lognormal(4, 2, column_count)
    means, sizes = (
        np.outer(rng.lognormal(0, 0.3, row_count), gene_means),
        1 / (0.05 + 4 / gene_means),
    )
    counts = rng.negative_binomial(sizes, sizes / (sizes + means))
    return pd.DataFrame(counts).add_prefix("gene").rename(index=str)


def time_calls(*calls, repeats=15):
    """Return each call's median time in seconds, discarding its output and warnings."""
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
        return time_interleaved(*calls, seconds=0, min_repeats=repeats, pause=PAUSE_SECONDS)


def is_installed(module_name):
    if not (is_found := importlib.util.find_spec(module_name) is not None):
        print_row(f"{module_name} is not installed")
    return is_found


def print_ratio(table, seconds, peer_name, peer_seconds, target, *extra_cells):
    print_row(
        "{:,} × {:,}".format(*table.shape),
        format_milliseconds(seconds),
        peer_name,
        format_milliseconds(peer_seconds),
        format_ratio(peer_seconds / seconds, target),
        f"{target}×",
        *extra_cells,
    )


def format_peak_memory(call, table):
    return format_ratio(measure_peak_bytes(call) / (8 * table.size), at_most=4)


def benchmark_pca():
    print_heading("`pca`", *RATIO_COLUMNS, "Components", "Error (≤ 1e-8)", "Memory / table (≤ 4)")
    cases = [(shape, None, 5 if np.prod(shape) >= 1e6 else 4) for shape in WIDE_SHAPES]
    cases += [(shape, 2, 2) for shape in WIDE_SHAPES] + [((200_000, 50), None, 0.75)]
    for shape, n_components, target in cases:
        table = simulate_expression(*shape)
        values = np.ascontiguousarray(table)
        call = partial(lab.pca, table, n_components=n_components)
        seconds, peer_seconds = time_calls(call, partial(PCA(n_components).fit_transform, values))
        actual_variances = call().variances.to_numpy()
        singular_values = np.linalg.svd(values - values.mean(axis=0), compute_uv=False)
        error = np.abs(
            actual_variances * (len(values) - 1) / singular_values[: len(actual_variances)] ** 2 - 1
        ).max()
        details = n_components or "all", f"{error:.0e}", format_peak_memory(call, table)
        print_ratio(table, seconds, "scikit-learn", peer_seconds, target, *details)


def benchmark_combat():
    print_heading("`combat`", *RATIO_COLUMNS, "Memory / table (≤ 4)")
    if not is_installed("scanpy"):
        return
    import scanpy

    for shape, batch_count in [((28, 8634), 3), ((57, 22_283), 5), ((300, 5000), 12)]:
        table = simulate_expression(*shape)
        batch = pd.Series(np.arange(len(table)) % batch_count, table.index, "category", "batch")
        anndata = scanpy.AnnData(np.ascontiguousarray(table), obs=batch.to_frame())
        call = partial(lab.combat, table, batch)
        seconds, peer_seconds = time_calls(call, partial(scanpy.pp.combat, anndata, inplace=False))
        print_ratio(table, seconds, "scanpy", peer_seconds, 5, format_peak_memory(call, table))


def time_deseq2(counts):
    """Return the median time of DESeq2's vst in seconds, or None if it is not installed."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as directory:
        counts_path, script_path = Path(directory, "counts.csv"), Path(directory, "time.R")
        counts.T.to_csv(counts_path)
        script_path.write_text(DESEQ2_SCRIPT, encoding="utf-8")
        result = subprocess.run(["Rscript", script_path, counts_path], capture_output=True)
    return None if result.returncode else float(result.stdout.split()[-1])


def benchmark_deseq2():
    print_heading("`normalize_counts` against DESeq2", *RATIO_COLUMNS)
    for shape in COUNT_SHAPES:
        counts = simulate_counts(*shape)
        if (peer_seconds := time_deseq2(counts)) is None:
            print_row("DESeq2 is not installed")
            return
        (seconds,) = time_calls(partial(lab.normalize_counts, counts))
        print_ratio(counts, seconds, "DESeq2", peer_seconds, 20)


def run_pydeseq2(counts):
    from pydeseq2.dds import DeseqDataSet

    metadata = pd.DataFrame(index=counts.index)
    DeseqDataSet(counts=counts, metadata=metadata, design="~1", quiet=True).vst()


def benchmark_pydeseq2():
    print_heading("`normalize_counts` against PyDESeq2", *RATIO_COLUMNS)
    if not is_installed("pydeseq2"):
        return
    counts = simulate_counts(*COUNT_SHAPES[-1])
    (seconds,) = time_calls(partial(lab.normalize_counts, counts))
    (peer_seconds,) = time_calls(partial(run_pydeseq2, counts), repeats=1)
    print_ratio(counts, seconds, "PyDESeq2", peer_seconds, 200)


def run_skbio_permanova(values, labels):
    from skbio.stats.distance import DistanceMatrix, permanova

    return permanova(DistanceMatrix(pdist(values)), labels, permutations=999, seed=0)


def benchmark_permanova():
    print_heading("`permanova`, 999 permutations", *RATIO_COLUMNS)
    if not is_installed("skbio"):
        return
    for shape in [(57, 22_283), (85, 10_101), (85, 500), (1000, 50)]:
        table = simulate_expression(*shape)
        labels = np.arange(len(table)) % 3
        group = pd.Series(labels, table.index, "category", "group")
        seconds, peer_seconds = time_calls(
            partial(lab.permanova, table, group),
            partial(run_skbio_permanova, np.ascontiguousarray(table), labels),
        )
        print_ratio(table, seconds, "scikit-bio", peer_seconds, 2)


def run_sklearn_bootstrap(values, resamples):
    rng = np.random.default_rng(0)
    return [PCA(2).fit(rng.choice(values, len(values))).components_ for _ in range(resamples)]


def benchmark_bootstrap():
    print_heading("`bootstrap_pca`, 1,000 resamples (the peer: 20, × 50)", *RATIO_COLUMNS)
    for shape in [(28, 8634), (57, 22_283), (85, 10_101)]:
        table = simulate_expression(*shape)
        seconds, peer_seconds = time_calls(
            partial(lab.bootstrap_pca, table),
            partial(run_sklearn_bootstrap, np.ascontiguousarray(table), 20),
            repeats=3,
        )
        print_ratio(table, seconds, "scikit-learn loop", 50 * peer_seconds, 50)


BENCHMARKS = {
    "pca": benchmark_pca,
    "combat": benchmark_combat,
    "deseq2": benchmark_deseq2,
    "pydeseq2": benchmark_pydeseq2,
    "permanova": benchmark_permanova,
    "bootstrap": benchmark_bootstrap,
}


def run_benchmark(part_names=BENCHMARKS):
    for name in part_names:
        BENCHMARKS[name]()


if __name__ == "__main__":
    if unknown_names := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"Unknown part: {', '.join(unknown_names)}. Choose from {', '.join(BENCHMARKS)}.")
    run_benchmark(sys.argv[1:] or BENCHMARKS)

"""The simulation that gives chapter 13's table of bootstrap coverage.

It takes a minute, so it runs only by name: pytest tests/notebooks/check_coverage_table.py
"""

import re

import numpy as np
import pytest

import pcalab as lab
from pcalab.toc import load_chapters

STUDY_COUNT = 200
# The sample count and the population variances of each table row.
DESIGNS = [
    (100, [16, 5, 1, 0.7, 0.5]),
    (10, [16, 5, 1, 0.7, 0.5]),
    (100, [5, 4.8, 1, 0.7, 0.5]),
    (30, [160, 60, *[1] * 198]),
    (30, [12, 6, *[1] * 198]),
]


def simulate_coverage(sample_count, variances):
    """Return the coverage of PC1's loadings and of its explained variance, in percent."""
    rng, variable_count = np.random.default_rng(0), len(variances)
    axes = np.linalg.qr(rng.normal(size=(variable_count, variable_count))).Q
    true_explained = variances[0] / sum(variances)
    coverages = []
    for seed in range(STUDY_COUNT):
        values = rng.normal(0, np.sqrt(variances), (sample_count, variable_count)) @ axes.T
        bootstrap = lab.bootstrap_pca(values, n_components=1, resamples=199, seed=seed)
        estimates, lower, upper = bootstrap.loadings["PC1"].to_numpy().T
        true_loadings = axes[:, 0] * np.sign(axes[:, 0] @ estimates)
        _, min_explained, max_explained = bootstrap.explained.loc["PC1"]
        loading_coverage = np.mean((lower <= true_loadings) & (true_loadings <= upper))
        coverages.append([loading_coverage, min_explained <= true_explained <= max_explained])
    return 100 * np.mean(coverages, axis=0)


@pytest.mark.parametrize("row_index", range(len(DESIGNS)))
def test_table_row_equals_the_simulation_rounded_to_five_percent(row_index):
    source = load_chapters()[13].script_path.read_text(encoding="utf-8")
    rows = re.findall(r"\| (\d+)% \| (\d+)% \|$", source, re.MULTILINE)
    assert len(rows) == len(DESIGNS)
    expected_percentages = list(map(int, rows[row_index]))
    assert simulate_coverage(*DESIGNS[row_index]) == pytest.approx(expected_percentages, abs=2.51)

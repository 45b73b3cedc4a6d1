"""Resolution of color= to groups or a gradient."""

import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest

from pcalab import DataError
from pcalab.plots import palette
from pcalab.plots.coloring import GradientColoring, resolve_coloring

METADATA = pd.DataFrame(index=list("abcdef"))


@pytest.mark.parametrize("dtype", [int, float, str, object, "Int64", "category"])
def test_integer_labels_are_sorted_numerically(dtype):
    labels = pd.Series([10, 2, 1, 1, 2, 10], METADATA.index).astype(dtype)
    coloring = resolve_coloring(labels, METADATA)
    assert (coloring.names, coloring.codes.tolist()) == (["1", "2", "10"], [2, 1, 0, 0, 1, 2])


def test_distinct_integers_are_continuous_unless_gradient_is_false():
    lengths = [98, 103, 103, 105, 109, 123]
    assert resolve_coloring(lengths, METADATA).limits == (98, 123)
    assert len(resolve_coloring(lengths, METADATA, gradient=False).names) == 5
    assert isinstance(resolve_coloring([1, 2] * 3, METADATA, gradient=True), GradientColoring)


def test_series_is_matched_by_sample_name():
    sex = pd.Series(list("xmmmfff"), list("zfedcba"))
    assert resolve_coloring(sex, METADATA).codes.tolist() == [0, 0, 0, 1, 1, 1]
    with pytest.raises(DataError, match="nothing for sample 'c'"):
        resolve_coloring(sex.drop("c"), METADATA)


def test_missing_labels_are_grey_and_listed_last():
    coloring = resolve_coloring([1, np.nan, 2, 2, 1, np.inf], METADATA)
    assert [name for name, *_ in coloring.legend] == ["1", "2", "(missing)"]
    assert coloring.sample_colors[1] == coloring.sample_colors[5] == palette.MISSING


def test_gradient_matches_matplotlib_colormap():
    values = np.linspace(0, 1, 50)
    actual = matplotlib.colors.to_rgba_array(GradientColoring("", values).sample_colors)
    np.testing.assert_allclose(actual, matplotlib.colormaps[palette.GRADIENT](values), atol=0.08)


def test_module_does_not_import_matplotlib():
    script = "import sys, pcalab.plots.coloring; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

"""Tooltip texts for samples."""

import numpy as np
import pandas as pd

from pcalab.plots.coloring import MISSING_VALUE_LABEL

MAX_TOOLTIP_COLUMN_COUNT = 12


def format_sample_names(samples: pd.Index) -> list[str]:
    """Prefix each of `samples` with the name of the index, if it has one."""
    prefix = "" if samples.name is None else f"{samples.name} "
    return [f"{prefix}{name}" for name in samples]


def format_tooltips(metadata: pd.DataFrame) -> list[str]:
    """Return each sample's name, followed by one line for each column of `metadata`.

    >>> format_tooltips(pd.DataFrame({"mass": [0.1 + 0.2, None]}, index=["s1", "s2"]))
    ['s1\\nmass: 0.3', 's2\\nmass: (missing)']
    """
    lines = [format_sample_names(metadata.index)]
    for name, column in metadata.items():
        codes, unique_values = pd.factorize(column)
        texts = [
            f"{name}: {value:.10g}" if isinstance(value, float) else f"{name}: {value}"
            for value in [*unique_values.tolist(), MISSING_VALUE_LABEL]
        ]
        lines.append(np.array(texts, dtype=object)[codes].tolist())
    return list(map("\n".join, zip(*lines, strict=True)))

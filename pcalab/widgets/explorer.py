"""`explore`: an interactive PCA of any table."""

from typing import Any

import pandas as pd

from pcalab.scenes.explorer.analysis import ExplorerAnalysis
from pcalab.stats.result import PCA
from pcalab.validation.measurements import Missing, Table
from pcalab.widgets.adapter import SceneWidget


def explore(
    table: Table,
    metadata: pd.DataFrame | None = None,
    *,
    color: Any = None,
    scale: bool = False,
    components: tuple[int, int] = (1, 2),
    missing: Missing = "error",
    n_components: int = 10,
) -> ExplorerWidget:
    """Display a score plot, a scree plot and the largest loadings, with controls to change them.

    Hover over a sample for its metadata, click it to pin its label, or search for it by name.

    Args:
        table: samples in rows, variables in columns.
        metadata: more columns to colour by, matched by sample name. They are not analysed.
        color: the initial colour: a column of `table` or `metadata`, or a Series.
        scale: whether the variables are initially scaled to unit variance.
        components: the initial components on the x and y axes.
        missing: "error", "drop", "mean" or "half_minimum", as in `pca`.
        n_components: the number of components to compute.

    Returns:
        A widget, whose `.fit` is the PCA on display.

    Raises:
        DataError: if `table` cannot be analysed, or `color` or `components` is not in it.

    >>> import pcalab as lab
    >>> explorer = explore(lab.datasets.turtles(), color="sex", scale=True)
    >>> print(f"{explorer.fit.explained['PC1']:.1%}")
    97.9%
    """
    analysis = ExplorerAnalysis(table, metadata, missing, n_components)
    return ExplorerWidget(analysis, color, bool(scale), components)


class ExplorerWidget(SceneWidget):
    """The widget that `explore` returns."""

    def __init__(
        self, analysis: ExplorerAnalysis, color: Any, scale: bool, components: tuple[int, int]
    ) -> None:
        self._analysis = analysis
        super().__init__(analysis.create_spec(color, scale, components))

    @property
    def fit(self) -> PCA:
        """The PCA on display, with all the metadata."""
        return self._analysis.get_fit(self.controls["scale"].value)

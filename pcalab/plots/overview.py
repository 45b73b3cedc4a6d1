"""`show_pca`: preprocess a table, fit a PCA and draw it, in one call."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pcalab.errors import DataError
from pcalab.io.atomic import write_atomically
from pcalab.plots import overview_panels as panels
from pcalab.plots.components import ComponentPair, parse_component_pair
from pcalab.plots.export import format_methods, save_figure, write_export
from pcalab.plots.points import OutlineOptions
from pcalab.plots.score_plot import ScorePlot, find_named_variables, resolve_label_texts
from pcalab.plots.style import escape_mathtext
from pcalab.stats.result import PCA
from pcalab.stats.sample_summaries import summarize_samples
from pcalab.stats.selection import Transform, analyze_table
from pcalab.validation.matching import align_to_samples, join_metadata
from pcalab.validation.measurements import Missing, Table, split_columns, to_dataframe
from pcalab.validation.parameters import validate_integer, validate_number

SCREE_COMPONENT_COUNT = 10
MAX_LOADING_COUNT = 50
DEFAULT_PLOT_SIZE, LARGE_PLOT_SIZE = (6.2, 4.2), (8.2, 4.9)  # inches, excluding the legend
LARGE_PLOT_LABEL_THRESHOLD = 20


@dataclass(frozen=True, eq=False, repr=False)
class Overview:
    """The result of `show_pca`. Every attribute derives from the same fit.

    Attributes:
        figure, axes: the figure, and its panels by name: "scores", "scree", "PC1 loadings", ...
        fit: the PCA, with the plotted components, or at least `n_components`.
        table: the fitted matrix: imputed, transformed and selected, but not centred or scaled.
        scores: each sample's scores, followed by its metadata.
        sample_stats: each sample's minimum, median, mean, maximum and sd, if they were drawn.
        caption: the matrix dimensions, the preprocessing steps and the exclusions.
        methods: a paragraph for a paper's methods section, with software versions.
    """

    figure: Figure
    axes: dict[str, Axes]
    fit: PCA
    table: pd.DataFrame
    scores: pd.DataFrame
    sample_stats: pd.DataFrame | None
    caption: str
    methods: str

    @property
    def loadings(self) -> pd.DataFrame:
        """The loadings of all analysed variables."""
        return self.fit.loadings

    def save(self, path: str | os.PathLike[str], dpi: int = 300) -> None:
        """Write the figure atomically, replacing any file at `path`.

        Args:
            path: its extension sets the format: .png (the default), .pdf, .svg and others.
            dpi: the resolution of raster formats.
        """
        path = Path(path).expanduser()
        path = path.with_suffix(path.suffix or ".png")
        with write_atomically(path, overwrite=True) as temporary_path:
            save_figure(self.figure, temporary_path, dpi)

    def export(self, output_directory: str | os.PathLike[str]) -> Path:
        """Write pca.pdf, pca.svg, pca.png, scores.csv, loadings.csv, variance.csv and methods.md.

        Args:
            output_directory: created if it does not exist.

        Returns:
            The directory.

        Raises:
            DataError: one of the files exists, or writing fails. Nothing is then written.
        """
        directory = Path(output_directory).expanduser()
        tables = {
            "scores.csv": self.scores,
            "loadings.csv": self.loadings,
            "variance.csv": self.fit.summary().rename_axis("component"),
        }
        write_export(directory, self.figure, tables, self.methods, self.fit.simulated)
        return directory

    def __repr__(self) -> str:
        return "Simulated data. " * self.fit.simulated + self.caption

    def _ipython_display_(self) -> None:
        from IPython.display import display

        if "inline" in plt.get_backend():
            display(self.figure, metadata={"image/png": {"alt": f"PCA of {self!r}"}})
            plt.close(self.figure)  # otherwise the inline backend displays it again
        else:
            print(self)  # interactive backends display the figure themselves


def show_pca(
    table: Table,
    metadata: pd.DataFrame | None = None,
    color: Any = None,
    label: Any = None,
    *,
    components: ComponentPair = (1, 2),
    transform: Transform = None,
    scale: bool = False,
    most_variable: int | None = None,
    missing: Missing = "error",
    max_missing: float | None = None,
    scree: bool = False,
    n_loadings: int | None = None,
    sample_stats: bool = False,
    n_components: int | None = None,
    equal: bool = True,
    gradient: bool | None = None,
    means: bool = False,
    hulls: bool = False,
    ellipses: str | None = None,
    level: float = 0.95,
    title: str = "",
    caption: bool = True,
    figsize: tuple[float, float] | None = None,
) -> Overview:
    """Fit a PCA and draw its score plot, with optional further panels.

    The steps run in the order `max_missing`, `missing`, `transform`, `most_variable`, `scale`.

    Args:
        table: one row for each sample.
        metadata: more columns for `color` and `label`, matched by sample name.
        color: a column of `table` or `metadata`, or a Series. It never changes the fit.
        label: True for the sample names, a column name, or a list of the samples to label.
        components: the x and y components.
        transform: "log2" for intensities and concentrations (if there are zeros, half the smallest
            positive value is added first); or "vst", "cpm" or "clr", as in `normalize_counts`.
        scale: divide each variable by its standard deviation.
        most_variable: analyse only this many variables, those of highest variance before scaling.
        missing: "error", "drop", "mean" or "half_minimum", as in `pca`. With a transform, the mean
            is taken on the transformed scale and the minimum on the original scale.
        max_missing: exclude the samples with a larger fraction of missing values.
        scree: add a scree plot.
        n_loadings: add this many of the highest and of the lowest loadings of both components.
        sample_stats: plot each sample's minimum, median, mean, maximum and standard deviation,
            over all variables after the transform, against the x component.
        n_components: compute at least this many. By default those plotted, or ten for `scree`.
        equal, gradient, means, hulls, ellipses, level: as in `pcalab.plots.scores`.
        title: the title of the score plot.
        caption: draw the caption below the panels. It is in the result either way.
        figsize: the exact width and height in inches, such as (3.5, 3) for one journal column.
            Below 5 inches wide, text is 6 to 8 pt. By default the size follows the content.

    Returns:
        An `Overview`, with `.fit`, `.scores`, `.loadings`, `.save(path)` and `.export(directory)`.

    Raises:
        DataError: as in `pca`, or an option is invalid, or `figsize` is too small.

    >>> import pcalab as lab
    >>> view = show_pca(lab.datasets.turtles(), color="sex", scale=True, scree=True)
    >>> view.axes["scores"].get_xlabel(), list(view.scores)
    ('PC1 (97.9%)', ['PC1', 'PC2', 'PC3', 'sex'])
    >>> view
    48 samples × 3 variables, centred and scaled. Metadata, not analysed: 'sex'.
    """
    frame = to_dataframe(table)
    numeric_table, table_metadata = split_columns(frame)
    _validate_options(most_variable, n_loadings, n_components, figsize, numeric_table.shape[1])
    default_component_count = SCREE_COMPONENT_COUNT if scree else 2
    n_components = max(*parse_component_pair(components), n_components or default_component_count)
    metadata = join_metadata(table_metadata, metadata).copy()
    named_variables = find_named_variables([color, label], numeric_table.columns, metadata)
    for name in named_variables:
        metadata[name] = numeric_table[name]
    # Resolve positional arguments to Series before any sample is excluded.
    color = None if color is None else align_to_samples(color, metadata, "color")
    label_texts, is_explicit = resolve_label_texts(label, metadata)

    analysis = analyze_table(
        frame, n_components, scale, missing, max_missing, transform, most_variable
    )
    fit = analysis.fit
    is_fitted = frame.index.isin(fit.scores.index)
    metadata, label_texts = metadata[is_fitted], label_texts[is_fitted]
    label = label_texts.dropna().to_dict() if is_explicit else label_texts
    summaries = summarize_samples(analysis.observed_table) if sample_stats else None

    notes = ["The axes are not to the same scale."] * (not equal)
    if color is not None and color.name in named_variables and color.name in fit.loadings.index:
        notes.insert(0, f"'{color.name}' sets the colours and is also analysed.")
    variable_count_text = f"{len(fit.loadings):,} variable{'s' * (len(fit.loadings) > 1)}"
    scaling_text = "centred and scaled" if scale else "centred, not scaled"
    summary_sentence = f"{len(fit.scores):,} samples × {variable_count_text}, {scaling_text}."
    caption_text = " ".join([summary_sentence, *analysis.steps, *notes])

    is_large = label_texts.count() > LARGE_PLOT_LABEL_THRESHOLD or (scree and n_loadings)
    width, score_height = LARGE_PLOT_SIZE if is_large or sample_stats else DEFAULT_PLOT_SIZE
    row_heights = [score_height, *[panels.COMPONENT_ROW_HEIGHT] * bool(scree or n_loadings)]
    row_heights += [panels.SUMMARY_ROW_HEIGHT] * bool(sample_stats)
    figure = plt.figure(figsize=figsize or (width, sum(row_heights)), layout="none")
    try:
        grid = figure.add_gridspec(len(row_heights), height_ratios=row_heights, hspace=0)
        ax = figure.add_subplot(grid[0].subgridspec(1, 1)[0], title=escape_mathtext(title))
        outlines = OutlineOptions(means, hulls, ellipses, level)
        plot = ScorePlot(fit, components, color, label, None, gradient, equal, outlines, ax)
        axes = {"scores": plot.add_annotations()}
        if scree or n_loadings:
            axes |= panels.draw_component_panels(
                figure, grid[1], fit, scree, plot.component_pair, n_loadings or 0
            )
        if summaries is not None:
            axes |= panels.draw_summary_panels(figure, grid[-1], plot, summaries)
        if figsize is None:
            panels.resize_figure(figure, axes, row_heights)
            grid.set_height_ratios(row_heights)
        panels.lay_out_figure(figure, caption_text if caption else "", figsize is not None)
    except DataError:
        plt.close(figure)  # otherwise a notebook displays the partial figure
        raise
    metadata = metadata.loc[:, ~metadata.columns.to_flat_index().isin(fit.scores.columns)]
    scores = pd.concat([fit.scores, metadata], axis="columns")
    methods = format_methods(fit, analysis.steps, plot.component_pair, notes)
    return Overview(figure, axes, fit, analysis.table, scores, summaries, caption_text, methods)


def _validate_options(
    most_variable: Any, n_loadings: Any, n_components: Any, figsize: Any, variable_count: int
) -> None:
    for name, value in [
        ("most_variable", most_variable),
        ("n_loadings", n_loadings),
        ("n_components", n_components),
    ]:
        if value is not None:
            validate_integer(name, value, minimum=1)
    selected_count = min(most_variable or variable_count, variable_count)
    if min(n_loadings or 0, selected_count / 2) > MAX_LOADING_COUNT:
        raise DataError(
            f"n_loadings={n_loadings} is too many to label. Request up to {MAX_LOADING_COUNT}; "
            "the result's .loadings has all of them."
        )
    if figsize is not None:
        if np.shape(figsize) != (2,):
            raise DataError(f"figsize must be (width, height) in inches, not {figsize!r}.")
        for length in figsize:
            validate_number("In inches, each length in figsize", length, 1, 40)

"""Time per panel to draw and save each figure, relative to one seaborn scatterplot."""

import io
import tempfile
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import seaborn as sns

import pcalab as lab
from tests.benchmarks.timing import (
    format_milliseconds,
    format_ratio,
    print_heading,
    print_row,
    time_interleaved,
)

TABLE_SIZES = [(57, 5, 2000), (500, 20, 2000)]  # sample, batch and variable counts
MAX_RATIO = 3
FIT_PLOTS = ["scree", "loadings", "correlation_circle"]
BATCH_PLOTS = ["pca_plus", "sample_boxes", "rle", "batch_boxes", "batch_violins", "dendrogram"]


def render_png(draw_figure):
    draw_figure().figure.savefig(io.BytesIO(), format="png")
    plt.close("all")


def export_overview(values, metadata):
    with tempfile.TemporaryDirectory() as directory:
        lab.show_pca(values, metadata, color="batch").export(directory)
    plt.close("all")


def export_with_seaborn(draw_scatterplot, fit):
    """Write the same figure formats and tables as `Overview.export`."""
    with tempfile.TemporaryDirectory() as directory:
        figure = draw_scatterplot().figure
        for extension in "pdf", "svg", "png":
            figure.savefig(Path(directory, f"pca.{extension}"), dpi=300)
        for name in "scores", "loadings":
            getattr(fit, name)[["PC1", "PC2"]].to_csv(Path(directory, f"{name}.csv"))
    plt.close("all")


def build_cases(values, metadata, fit):
    """Return the drawing function and the panel count of each figure, by name."""
    batch, plots = metadata["batch"], lab.plots
    draw_scores = partial(plots.scores, fit, color=batch)
    draw_overview = partial(lab.show_pca, values, metadata, color="batch")
    outlines = {"means": True, "hulls": True, "ellipses": "data"}
    corrected_values = lab.center_batches(values, batch)
    single_panels = {
        "`scores`": draw_scores,
        "`scores`, labels and outlines": partial(draw_scores, label=True, **outlines),
        "`biplot`": partial(plots.biplot, fit, color=batch),
        **{f"`{name}`": partial(getattr(plots, name), fit) for name in FIT_PLOTS},
        "`association_map`": partial(plots.association_map, fit, metadata),
        **{f"`{name}`": partial(getattr(plots, name), values, batch) for name in BATCH_PLOTS},
        "`correlation_density`": partial(plots.correlation_density, values, corrected_values),
        "`show_pca`": draw_overview,
    }
    all_panels = partial(draw_overview, scree=True, n_loadings=10, sample_stats=True)
    return {name: (draw_figure, 1) for name, draw_figure in single_panels.items()} | {
        "`show_pca`, 9 panels": (all_panels, 9),
        "`supervised_clusters`, 2 panels": (partial(plots.supervised_clusters, values, batch), 2),
    }


def run_benchmark():
    plt.switch_backend("agg")
    ratios, baseline_times = {}, []
    for size in TABLE_SIZES:
        values, metadata, _ = lab.datasets.simulate_methylation(*size)
        fit = lab.pca(values)
        draw_scatterplot = partial(
            sns.scatterplot, fit.scores, x="PC1", y="PC2", hue=metadata["batch"]
        )
        for name, (draw_figure, panel_count) in build_cases(values, metadata, fit).items():
            seconds, baseline_seconds = time_interleaved(
                partial(render_png, draw_figure), partial(render_png, draw_scatterplot), seconds=1
            )
            ratios.setdefault(name, []).append(seconds / panel_count / baseline_seconds)
        baseline_times.append(format_milliseconds(baseline_seconds))
        seconds, baseline_seconds = time_interleaved(
            partial(export_overview, values, metadata),
            partial(export_with_seaborn, draw_scatterplot, fit),
            seconds=1,
        )
        ratios.setdefault("`export`, against saving the same formats", []).append(
            seconds / baseline_seconds
        )
    headings = [
        f"{sample_count} × {variable_count:,}, {batch_count} batches"
        for sample_count, batch_count, variable_count in TABLE_SIZES
    ]
    print_heading(
        f"Each panel, as a multiple of `sns.scatterplot` (≤ {MAX_RATIO})", "Plot", *headings
    )
    print_row("`sns.scatterplot`", *baseline_times)
    for name, row in ratios.items():
        print_row(name, *(format_ratio(ratio, 0, MAX_RATIO) for ratio in row))

"""Write the figure, tables and methods paragraph of one PCA."""

import platform
import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

import matplotlib
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from pcalab.errors import DataError, format_names
from pcalab.io.atomic import write_atomically
from pcalab.io.writing import write_table
from pcalab.stats.result import PCA

FIGURE_FILE_NAMES = ("pca.pdf", "pca.svg", "pca.png")
CITED_LIBRARIES = ("NumPy", "SciPy", "pandas", "Matplotlib")
MARKDOWN_SYNTAX_PATTERN = re.compile(r"[\\`*<\[$]|\b_|_\b")


def save_figure(figure: Figure, path: Path, dpi: int = 300) -> None:
    """Save `figure` with editable text, extending its bounding box to include every artist."""
    extent = Bbox.union([figure.bbox_inches, figure.get_tightbbox()])
    with matplotlib.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42, "svg.fonttype": "none"}):
        figure.savefig(path, dpi=dpi, bbox_inches=extent, facecolor="white")


def format_methods(
    fit: PCA, steps: Iterable[str], component_pair: list[str], notes: Iterable[str]
) -> str:
    """Return a paragraph of the preprocessing `steps`, the fit, figure `notes` and versions."""
    scaling_text = "centred and scaled to unit variance" if fit.scaled else "centred but not scaled"
    x_name, y_name = component_pair
    x_explained, y_explained = fit.explained.reindex(component_pair, fill_value=0)
    library_versions = ", ".join(f"{name} {version(name)}" for name in CITED_LIBRARIES)
    sentences = [
        *["The data are simulated."] * fit.simulated,
        *steps,
        f"Principal component analysis was performed on {len(fit.scores):,} samples and "
        f"{len(fit.loadings):,} variables, {scaling_text}.",
        f"The score plot shows {x_name} and {y_name}, which explain {x_explained:.1%} and "
        f"{y_explained:.1%} of the variance of these variables.",
        *notes,
        f"The analysis used pcalab {version('pcalab')} with Python {platform.python_version()}, "
        f"{library_versions}.",
    ]
    return " ".join(sentences)


def write_export(
    directory: Path,
    figure: Figure,
    tables: Mapping[str, pd.DataFrame],
    methods: str,
    is_simulated: bool,
) -> None:
    """Write the export files atomically. Raise DataError if one exists in `directory`."""
    file_names = [*FIGURE_FILE_NAMES, *tables, "methods.md"]
    try:
        if existing_names := [name for name in file_names if (directory / name).exists()]:
            raise DataError(
                f"'{directory}' already contains {format_names(existing_names)}. "
                "Pass another output_directory: export never overwrites a file."
            )
        directory.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            paths = {
                name: stack.enter_context(write_atomically(directory / name)) for name in file_names
            }
            for name in FIGURE_FILE_NAMES:
                save_figure(figure, paths[name])
            for name, table in tables.items():
                write_table(table, paths[name], is_simulated)
            paragraph = MARKDOWN_SYNTAX_PATTERN.sub(r"\\\g<0>", " ".join(methods.split()))
            paths["methods.md"].write_text(f"# Methods\n\n{paragraph}\n", encoding="utf-8")
    except OSError as error:
        raise DataError(f"Cannot export to '{directory}': {error.strerror or error}.") from error

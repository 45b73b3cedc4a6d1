"""The effect of one variable's unit on PC1, with and without scaling."""

from functools import partial

import numpy as np

from pcalab.errors import DataError, format_names
from pcalab.plots.palette import FIRST_LINE
from pcalab.scenes.model import Mark, Panel, Points, Scene
from pcalab.scenes.primitives import (
    create_bar_panel,
    create_bars,
    create_line,
    create_square_panel,
    get_point_style,
)
from pcalab.scenes.spec import Dropdown, Slider, WidgetSpec
from pcalab.stats.pca import pca
from pcalab.stats.result import PCA
from pcalab.validation.measurements import Measurements, Table, validate_measurements

MANTISSAS = (1, 1.5, 2, 3, 5, 7)
SCALE_FACTORS = [
    round(mantissa * 10.0**exponent, 4) for exponent in range(-2, 2) for mantissa in MANTISSAS
]
SCALE_FACTORS += [100]
MAX_VARIABLE_COUNT = 6


def create_spec(table: Table) -> WidgetSpec:
    """Multiply one column of `table` by a factor, as a change of unit does, and plot PC1.

    Raises:
        DataError: unless `table` has 2 to 6 numeric columns, none of them constant.

    >>> import pcalab as lab
    >>> lab.widgets.units(lab.datasets.turtles()).scene.readouts
    {'Loading of height, not scaled': '0.32', 'Loading of height, scaled': '0.58'}
    """
    measurements = validate_measurements(table)
    variable_names = [str(name) for name in measurements.variables]
    if not 2 <= len(variable_names) <= MAX_VARIABLE_COUNT or len(pca(table, scale=True).constants):
        raise DataError(
            f"Expected 2 to {MAX_VARIABLE_COUNT} non-constant numeric columns, "
            f"but found {format_names(variable_names)}."
        )
    factor_labels = [f"× {factor:g}" for factor in SCALE_FACTORS]
    sliders = {"factor": Slider("Multiply by", SCALE_FACTORS, 1, factor_labels)}
    column_indices = range(len(variable_names))
    controls = {"column": Dropdown("Variable", column_indices, column_indices[-1], variable_names)}
    return WidgetSpec(partial(_build_scene, measurements, variable_names), sliders, controls)


def _build_scene(
    measurements: Measurements, variable_names: list[str], factor: float, column: int
) -> Scene:
    values = measurements.values.copy()
    values[:, column] *= factor
    fits = {"not scaled": pca(values), "scaled": pca(values, scale=True)}
    return Scene(
        [
            _create_panels(fit, variable_names, column, title.capitalize())
            for title, fit in fits.items()
        ],
        f"PC1 with and without scaling, after multiplying {variable_names[column]} by {factor:g}.",
        {
            f"Loading of {variable_names[column]}, {title}": f"{fit.loadings.iat[column, 0]:z.2f}"
            for title, fit in fits.items()
        },
        height=440,
        simulated=measurements.simulated,
        footnote="Each cloud has the same unit on both axes, and is zoomed to fit.",
    )


def _create_panels(fit: PCA, variable_names: list[str], column: int, title: str) -> list[Panel]:
    """Create a scatter plot of `column` against another variable, and a bar plot of PC1."""
    column_pair = [1 if column == 0 else 0, column]
    loadings = fit.loadings.to_numpy()
    xy = fit.scores.to_numpy() @ loadings[column_pair].T
    endpoint = 2 * loadings[column_pair, 0] / (np.linalg.norm(loadings[column_pair, 0]) or 1)
    marker_size, opacity = get_point_style(len(xy))
    marks: list[Mark] = [
        create_line(-endpoint, endpoint, FIRST_LINE, width=2),
        Points(xy / np.abs(xy).max(), size=min(marker_size, 5), opacity=opacity),
    ]
    titles = variable_names[column_pair[0]], variable_names[column_pair[1]], title
    bars = create_bars(loadings[:, 0], FIRST_LINE)
    limits = (-1.05 * (loadings[:, 0].min() < 0), 1.05)
    return [
        create_square_panel(marks, 1.1, *titles, x_ticks={}, y_ticks={}, height_ratio=1.6),
        create_bar_panel([bars], variable_names, limits, y_title="Loading on PC1"),
    ]

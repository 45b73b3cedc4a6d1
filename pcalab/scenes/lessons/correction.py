"""Linear interpolation between a table and its batch-corrected version."""

from typing import Any

import numpy as np

from pcalab.scenes.batch_scene import build_batch_scene, fit_tables
from pcalab.scenes.model import Scene
from pcalab.scenes.spec import Slider, WidgetSpec
from pcalab.validation.groups import validate_groups
from pcalab.validation.matching import find_argument_columns, match_names
from pcalab.validation.measurements import Table, to_dataframe, validate_measurements

PERCENTAGES = range(0, 101, 10)


def create_spec(before: Table, after: Table, batch: Any) -> WidgetSpec:
    """Plot a scaled PCA as a batch correction is applied, with the variance due to batch.

    Args:
        before, after: the table without and with the correction, matched by name.
        batch: one label for each sample, or the name of a column.

    Raises:
        DataError: if the tables have different samples or variables.

    >>> import pcalab as lab
    >>> table, batch = [[1, 0], [2, 5], [7, 1], [9, 3]], [1, 1, 2, 2]
    >>> widget = lab.widgets.correction(table, lab.center_batches(table, batch), batch)
    >>> widget.controls["percentage"].value = 100
    >>> widget.scene.readouts["All variance due to batch"]
    '0.0%'
    """
    frame = to_dataframe(before)
    groups = validate_groups(batch, frame)
    raw_table, corrected_table = (
        validate_measurements(table, find_argument_columns(table, batch))
        for table in (frame, to_dataframe(after))
    )
    rows = match_names(corrected_table.samples, raw_table.samples, "after")
    columns = match_names(corrected_table.variables, raw_table.variables, "after", "column")
    difference = corrected_table.values[np.ix_(rows, columns)] - raw_table.values
    tables = (
        raw_table.to_dataframe(raw_table.values + percentage / 100 * difference)
        for percentage in PERCENTAGES
    )
    fits = dict(zip(PERCENTAGES, fit_tables(tables, groups), strict=True))
    bounding_points = np.vstack([fit.scores for fit in fits.values()])

    def build_scene(percentage: int) -> Scene:
        fit = fits[percentage]
        batch_variance_ratio = fit.batch_r_squared @ fit.explained
        readouts = {f"All variance due to {groups.title}": f"{batch_variance_ratio:.1%}"}
        return build_batch_scene(fit, groups, bounding_points, readouts)

    return WidgetSpec(build_scene, {"percentage": Slider("Correction applied (%)", PERCENTAGES)})

"""The effect of the rank threshold on which component separates the batches."""

from collections.abc import Sequence
from typing import Any

from pcalab.errors import DataError
from pcalab.scenes.batch_scene import build_batch_scene, fit_tables
from pcalab.scenes.model import Scene
from pcalab.scenes.spec import Slider, WidgetSpec
from pcalab.stats.ranks import iterate_rank_thresholds
from pcalab.validation.groups import validate_groups
from pcalab.validation.matching import find_argument_columns
from pcalab.validation.measurements import Table, to_dataframe

IBD_THRESHOLDS = (250, 500, *range(1000, 5001, 500), 5635, 6500, 7500, 8634)


def create_spec(
    table: Table, batch: Any, keep: int = 3000, stops: Sequence[int] = IBD_THRESHOLDS
) -> WidgetSpec:
    """Plot a scaled PCA of `rank_threshold(table, keep)`, with a slider for `keep`.

    Args:
        table: samples in rows, variables in columns.
        batch: one label for each sample, or the name of a column.
        keep: the slider's initial value.
        stops: its other values. Those above the number of variables are omitted.

    Raises:
        DataError: if the slider would have one value, or `keep` exceeds the number of variables.

    >>> import pcalab as lab
    >>> values, metadata = lab.datasets.simulate_ibd()
    >>> lab.widgets.threshold(values, metadata["day"], stops=[8634]).spec.sliders["keep"].values
    [3000, 8634]
    """
    frame = to_dataframe(table)
    groups = validate_groups(batch, frame)
    frame = frame.drop(columns=find_argument_columns(frame, batch))
    variable_count = frame.select_dtypes("number").shape[1]
    thresholds = sorted({keep, *(stop for stop in stops if stop <= variable_count)})
    if len(thresholds) < 2:
        raise DataError(
            f"The slider needs two values: pass stops=, a list of integers up to {variable_count}."
        )
    tables = iterate_rank_thresholds(frame, thresholds)
    fits = dict(zip(thresholds, fit_tables(tables, groups), strict=True))

    def build_scene(keep: int) -> Scene:
        fit = fits[keep]
        readouts = {
            "Kept in each sample": f"{keep:,}",
            "Columns that vary": f"{fit.variable_count:,}",
        }
        return build_batch_scene(fit, groups, fit.scores, readouts)

    return WidgetSpec(build_scene, {"keep": Slider("Keep the top", thresholds, keep)})

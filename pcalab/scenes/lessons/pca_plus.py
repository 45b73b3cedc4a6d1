"""PCA-Plus, with each sample's metadata in a tooltip."""

from functools import cache
from itertools import combinations
from typing import Any

import pandas as pd

from pcalab.plots.components import select_component_pair
from pcalab.scenes.group_marks import add_centroids, create_group_points
from pcalab.scenes.model import Panel, Scene
from pcalab.scenes.primitives import compute_padded_limits, get_point_style
from pcalab.scenes.spec import Dropdown, WidgetSpec
from pcalab.scenes.tooltips import MAX_TOOLTIP_COLUMN_COUNT, format_tooltips
from pcalab.stats.association import get_explanatory_columns
from pcalab.stats.centroids import BatchOrdination, compute_batch_ordination
from pcalab.stats.result import PCA
from pcalab.validation.matching import join_metadata
from pcalab.validation.measurements import Table

COMPONENT_COUNT = 4
MAX_GROUP_COUNT = 100  # metadata columns with more groups are omitted from the "Group by" menu


def create_spec(table: PCA | Table, batch: Any, metadata: pd.DataFrame | None = None) -> WidgetSpec:
    """Plot each batch's centroid and rays, with menus for the grouping and the components.

    Args:
        table: a table, or the result of `pca`.
        batch: one label for each sample, or the name of a column.
        metadata: more columns for the tooltips and the menu, matched by sample name.

    Raises:
        DataError: if `batch` does not define at least two groups.

    >>> import pcalab as lab
    >>> lab.widgets.pca_plus([[0, 1], [2, 1], [6, 1], [8, 1]], list("aabb")).scene.readouts["DSC"]
    '3.00'
    """
    ordination = compute_batch_ordination(table, batch, metadata, COMPONENT_COUNT)
    fit = ordination.fit
    (batches,) = ordination.groups
    columns = join_metadata(fit.metadata, metadata).rename(columns=str)
    columns[batches.title] = pd.Categorical.from_codes(batches.codes, batches.names)
    columns = columns[[batches.title, *columns.columns.drop(batches.title)]]
    tooltips = format_tooltips(columns.iloc[:, :MAX_TOOLTIP_COLUMN_COUNT])

    @cache
    def get_ordination(column_name: str) -> BatchOrdination:
        if column_name == batches.title:
            return ordination
        return ordination.replace_groups(columns[column_name])

    def build_scene(group: str, components: tuple[str, str]) -> Scene:
        return _build_scene(get_ordination(group), components, tooltips)

    factors = get_explanatory_columns(fit, columns).iloc[:, 1:].select_dtypes("category")
    group_counts = factors.dropna(axis=1).nunique()
    is_menu_option = group_counts.between(2, min(MAX_GROUP_COUNT, len(columns) - 1))
    component_names = fit.scores.columns[:COMPONENT_COUNT]
    component_pairs = list(combinations(component_names, 2)) or [("PC1", "PC2")]
    pair_labels = list(map(" and ".join, component_pairs))
    controls = {
        "group": Dropdown("Group by", [batches.title, *group_counts.index[is_menu_option]]),
        "components": Dropdown("Show", component_pairs, value_labels=pair_labels),
    }
    return WidgetSpec(build_scene, controls=controls)


def _build_scene(
    ordination: BatchOrdination, components: tuple[str, str], tooltips: list[str]
) -> Scene:
    fit = ordination.fit
    (groups,) = ordination.groups
    (dsc,) = ordination.dscs
    xy = select_component_pair(fit.scores, list(components))
    sample_marks = create_group_points(xy, groups, tooltips, *get_point_style(len(xy)))
    marks = add_centroids(sample_marks, xy, groups)
    x_limits, y_limits = map(compute_padded_limits, xy.T)
    x_title, y_title = (f"{name} ({fit.explained.get(name, 0):.1%})" for name in components)
    component_count = ordination.truncated_component_count
    footnote = f"The DSC covers only the fit's {component_count} components."
    return Scene(
        [[Panel(marks, x_limits, y_limits, x_title, y_title, equal_aspect=True)]],
        f"The samples on {' and '.join(components)}, each joined to its {groups.title}'s centroid.",
        {"DSC": f"{dsc.value:.2f}", "By chance": f"{dsc.chance:.2f}"},
        "Point at a sample to see its name and metadata.",
        height=420,
        simulated=fit.simulated,
        footnote=footnote if component_count else "",
    )

"""The explorer's fits, colour variables and controls."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.plots.components import validate_component_pair
from pcalab.scenes.explorer.scene import build_explorer_scene
from pcalab.scenes.explorer.subsampling import Subsample, select_subsample
from pcalab.scenes.model import Scene
from pcalab.scenes.spec import Checkbox, Dropdown, WidgetSpec
from pcalab.stats.pca import pca
from pcalab.stats.result import PCA, get_component_names
from pcalab.validation.groups import to_categorical
from pcalab.validation.matching import align_to_samples, get_named_columns, join_metadata
from pcalab.validation.measurements import Missing, Table, split_columns, to_dataframe

MAX_COLOR_VARIABLE_COUNT = 100
NO_COLOR = ()  # ipywidgets displays a menu whose value is None as blank


class ExplorerAnalysis:
    """A table with its scaled and unscaled fits, each computed on first use."""

    def __init__(
        self, table: Table, metadata: pd.DataFrame | None, missing: Missing, n_components: int
    ) -> None:
        self._table = to_dataframe(table).copy()  # the caller may modify it before the second fit
        self._missing, self._n_components = missing, n_components
        self._numeric_columns, label_columns = split_columns(self._table)
        self._metadata = join_metadata(label_columns, metadata)
        self._color_columns = dict(self._metadata.items())
        self._color_variables: set[Hashable] = set()
        self.get_fit = cache(self._compute_fit)
        self._get_subsample = lru_cache(maxsize=4)(self._select_subsample)

    def create_spec(self, color: Any, scale: bool, components: tuple[int, int]) -> WidgetSpec:
        """Return the widget spec. The arguments are the initial control values, as in `explore`."""
        fit = self.get_fit(scale)
        x_component, y_component = validate_component_pair(fit, components)
        for name in _select_color_variables(fit, self._numeric_columns.columns):
            if name not in self._color_columns:
                self._color_columns[name] = self._numeric_columns[name]
                self._color_variables.add(name)
        color_name = self._register_color(color)
        color_names = list(self._color_columns)
        max_rank = min(len(fit.scores) - 1, self._numeric_columns.shape[1])
        component_names = list(get_component_names(max(2, min(self._n_components, max_rank))))
        controls = {
            "x_component": Dropdown("x axis", component_names, x_component),
            "y_component": Dropdown("y axis", component_names, y_component),
            "color": Dropdown(
                "Colour", [NO_COLOR, *color_names], color_name, ["(none)", *map(str, color_names)]
            ),
            "scale": Checkbox("Scale", scale),
        }
        return WidgetSpec(self._build_scene, controls=controls)

    def _compute_fit(self, scale: bool) -> PCA:
        fit = pca(self._table, scale, self._n_components, missing=self._missing)
        return replace(fit, metadata=self._select_fitted_rows(self._metadata, fit))

    def _select_subsample(self, scale: bool, color: Hashable) -> Subsample:
        return select_subsample(self.get_fit(scale), self._get_color_values(scale, color))

    def _build_scene(
        self, x_component: str, y_component: str, color: Hashable, scale: bool
    ) -> Scene:
        # A variable's values are sent as floats, so that the tooltip texts need not be resent.
        tooltip_color = NO_COLOR if color in self._color_variables else color
        return build_explorer_scene(
            self.get_fit(scale),
            [x_component, y_component],
            self._get_color_values(scale, color),
            self._get_subsample(scale, tooltip_color),
        )

    def _get_color_values(self, scale: bool, color: Hashable) -> pd.Series | None:
        if color not in self._color_columns:
            return None
        return self._select_fitted_rows(self._color_columns[color], self.get_fit(scale))

    def _select_fitted_rows(self, table: Any, fit: PCA) -> Any:
        return table[self._table.index.isin(fit.scores.index)] if fit.dropped else table

    def _register_color(self, color: Any) -> Hashable:
        """Add the `color` argument to the colour menu, and return its option value."""
        is_column_name = bool(get_named_columns(color, self._table))
        if color is None or (is_column_name and color in self._color_columns):
            return color
        if is_column_name and color not in self._numeric_columns:
            choices = format_names(self._color_columns, 10)
            raise DataError(f"color={color!r} is not a column. Try {choices}.")
        values = align_to_samples(color, self._numeric_columns, "color")
        name = "color" if values.name is None else values.name
        self._color_columns[name] = values
        self._color_variables.discard(name)
        return name


def _select_color_variables(fit: PCA, variables: pd.Index) -> list[Hashable]:
    """Return up to MAX_COLOR_VARIABLE_COUNT `variables` by absolute loading, naturally sorted."""
    if len(variables) > MAX_COLOR_VARIABLE_COUNT:
        variables = fit.loadings.abs().max(axis="columns").nlargest(MAX_COLOR_VARIABLE_COUNT).index
    sort_keys = to_categorical(pd.Series([str(name) for name in variables])).codes
    return list(variables[sort_keys.argsort(kind="stable")])

"""The result of a PCA, and the quantities derived from it."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from html import escape

import numpy as np
import pandas as pd

from pcalab.errors import DataError, abbreviate_name, format_names
from pcalab.stats.centering import center_columns
from pcalab.validation.matching import match_names
from pcalab.validation.measurements import Missing, Table, to_dataframe, validate_measurements
from pcalab.validation.parameters import validate_integer

MAX_DISPLAYED_COMPONENTS = 8


def get_component_names(component_count: int) -> pd.Index:
    """Return the names of the first `component_count` components: PC1, PC2, ..."""
    return _build_component_names(component_count).copy()


@cache
def _build_component_names(component_count: int) -> pd.Index:
    return pd.Index([f"PC{number}" for number in range(1, component_count + 1)])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Components:
    """The part of a PCA that depends only on the covariance matrix.

    Attributes:
        loadings: variables × components. Each has length 1, and its largest entry is positive.
        variances: the variance along each component (its eigenvalue), with divisor n - 1.
        variable_variances: the variance of each variable as analysed: 1 if it was scaled.
        simulated: whether the table was marked as simulated.
        notes: the exclusions and adjustments made by reading and preprocessing.

    >>> import pcalab as lab
    >>> fit = lab.pca_from_covariance([[1, 0.8], [0.8, 1]])
    >>> fit.explained.round(3).tolist(), fit.variable_cos2["PC1"].round(3).tolist()
    ([0.9, 0.1], [0.9, 0.9])
    """

    loadings: pd.DataFrame
    variances: pd.Series
    variable_variances: pd.Series
    simulated: bool = False
    notes: tuple[str, ...] = ()

    @property
    def eigenvalues(self) -> pd.Series:
        """An alias of `variances`."""
        return self.variances

    @property
    def total_variance(self) -> float:
        """The sum of the variances of all variables."""
        return float(self.variable_variances.sum())

    @property
    def explained(self) -> pd.Series:
        """Each component's proportion of the total variance, independent of `n_components`."""
        return (self.variances / self.total_variance).rename("explained")

    @property
    def correlations(self) -> pd.DataFrame:
        """The correlation of each variable with each component; 0 for a constant variable."""
        standard_deviations = np.sqrt(self.variable_variances.replace(0, np.inf))
        scaled_loadings = self.loadings * np.sqrt(self.variances)
        return scaled_loadings.div(standard_deviations, axis="index").clip(-1, 1)

    @property
    def variable_cos2(self) -> pd.DataFrame:
        """The proportion of each variable's variance that each component explains."""
        return self.correlations**2

    @property
    def variable_contributions(self) -> pd.DataFrame:
        """Each variable's proportional contribution to each component. Columns sum to 1."""
        return self.loadings**2

    @property
    def is_truncated(self) -> bool:
        """Whether `n_components` excluded any of the variance."""
        return bool(self.explained.sum() < 1 - 1e-9)

    def summary(self) -> pd.DataFrame:
        """Tabulate each component's standard deviation, variance and proportion explained.

        >>> import pcalab as lab
        >>> lab.pca_from_covariance([[9, 0], [0, 1]]).summary()
              sd  variance  explained  cumulative
        PC1  3.0       9.0        0.9         0.9
        PC2  1.0       1.0        0.1         1.0
        """
        return pd.DataFrame(
            {
                "sd": np.sqrt(self.variances),
                "variance": self.variances,
                "explained": self.explained,
                "cumulative": self.explained.cumsum(),
            }
        )

    def describe(self) -> list[str]:
        """Return sentences that list the analysed and the excluded data."""
        return [
            "PCA of a covariance matrix.",
            f"Used: {format_names(self.loadings.index, max_count=12)}.",
        ]

    def _format_display(self) -> tuple[list[str], pd.DataFrame]:
        lines = ["Simulated data."] * self.simulated + self.describe() + list(self.notes)
        if (component_count := len(self.variances)) > MAX_DISPLAYED_COMPONENTS:
            lines.append(f"The first {MAX_DISPLAYED_COMPONENTS} of {component_count} components:")
        summary = self.summary().head(MAX_DISPLAYED_COMPONENTS)
        magnitudes = summary[["sd", "variance"]].map("{:.5g}".format)
        return lines, magnitudes.join(summary[["explained", "cumulative"]].map("{:.1%}".format)).T

    def __repr__(self) -> str:
        lines, summary = self._format_display()
        return "\n".join([*lines, summary.to_string()])

    def _repr_html_(self) -> str:
        lines, summary = self._format_display()
        # These CSS classes stop MathJax from parsing a $ in a name.
        text = "<br>".join(map(escape, lines))
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{text}</p>{summary.to_html()}</div>'


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PCA(Components):
    """The result of `pcalab.pca`: the attributes of `Components`, and those of the samples.

    Attributes:
        scores: samples × components: each sample's coordinate along each component.
        means, scales: each variable's centring offset and scaling divisor.
        scaled, weights, missing: the `scale`, `weights` and `missing` arguments of the fit.
        metadata: the columns that describe the samples, which were not analysed.
        constants: the value of each constant column that was excluded before scaling.
        dropped, filled: the samples that `missing` excluded, and the number of cells it imputed.

    >>> import pcalab as lab
    >>> fit = lab.pca([[0, 0], [2, 0], [4, 0]])
    >>> fit.scores["PC1"].tolist(), fit.sample_contributions["PC1"].tolist()
    ([-2.0, 0.0, 2.0], [0.5, 0.0, 0.5])
    """

    scores: pd.DataFrame
    means: pd.Series
    scales: pd.Series
    scaled: bool
    metadata: pd.DataFrame
    constants: pd.Series
    weights: pd.Series | None
    missing: Missing
    dropped: tuple[Hashable, ...]
    filled: int
    _squared_distances: np.ndarray | None  # None if the scores span all the variation

    @property
    def squared_distances(self) -> np.ndarray:
        """Each sample's squared distance from the centre, over all variables as analysed."""
        if self._squared_distances is None:
            return (self.scores.to_numpy() ** 2).sum(axis=1)
        return self._squared_distances

    @property
    def sample_cos2(self) -> pd.DataFrame:
        """The proportion of each sample's squared distance from the centre on each component."""
        squared_distances = self.squared_distances
        divisors = np.where(squared_distances > 0, squared_distances, np.inf)
        return (self.scores**2).div(divisors, axis="index")

    @property
    def sample_contributions(self) -> pd.DataFrame:
        """Each sample's proportional contribution to each component. Columns sum to 1."""
        weights = 1 if self.weights is None else self.weights
        squared_scores = (self.scores**2).mul(weights, axis="index")
        return squared_scores / squared_scores.sum()

    def transform(self, new: Table) -> pd.DataFrame:
        """Project new samples, using the fitted means and scales.

        Args:
            new: samples in rows. Columns are matched by name or, for an array, by position.

        Returns:
            The scores: samples × components.

        Raises:
            DataError: if a fitted variable is absent, not numeric or has a missing value.

        >>> import pcalab as lab
        >>> fit = lab.pca(pd.DataFrame({"a": [0, 2, 4], "b": [1, 1, 1]}))
        >>> fit.transform(pd.DataFrame({"b": [1], "a": [7]}))["PC1"].tolist()
        [5.0]
        """
        if isinstance(new, pd.Series):
            new = new.to_frame().T.infer_objects()
        frame = to_dataframe(new)
        if not isinstance(new, pd.DataFrame):
            frame = self._label_columns(frame)
        columns = match_names(frame.columns, self.loadings.index, "The new table", "column")
        measurements = validate_measurements(frame.iloc[:, columns])
        if len(measurements.metadata.columns):
            raise DataError(
                f"Column {format_names(measurements.metadata)} must be numeric, as in the fit."
            )
        standardized_values = (measurements.values - self.means.to_numpy()) / self.scales.to_numpy()
        scores = standardized_values @ self.loadings.to_numpy()
        score_table = pd.DataFrame(scores, measurements.samples, self.scores.columns)
        return self._set_attrs(score_table, measurements.notes)

    def reconstruct(self, k: int) -> pd.DataFrame:
        """Approximate the analysed columns from the first `k` components.

        Args:
            k: from 0, which gives the means, to the number of fitted components.

        Returns:
            Samples × variables, in the original units.

        Raises:
            DataError: if `k` is out of range.

        >>> import pcalab as lab
        >>> lab.pca([[1, 2], [2, 4], [3, 6]]).reconstruct(1).round(6).to_numpy().tolist()
        [[1.0, 2.0], [2.0, 4.0], [3.0, 6.0]]
        """
        validate_integer("k", k, 0, len(self.variances))
        standardized_values = self.scores.to_numpy()[:, :k] @ self.loadings.to_numpy()[:, :k].T
        values = standardized_values * self.scales.to_numpy() + self.means.to_numpy()
        table = pd.DataFrame(values, self.scores.index, self.loadings.index)
        return self._set_attrs(table, self.notes)

    def supplementary(self, variables: Table) -> pd.DataFrame:
        """Correlate the components with variables that were not in the fit.

        Args:
            variables: samples in rows, matched by name or, for an array, by position.

        Returns:
            The correlations: variables × components.

        Raises:
            DataError: if a sample is absent, or a variable is constant or has a missing value.

        >>> import pcalab as lab
        >>> fit = lab.pca([[1, 2], [2, 4], [3, 6]])
        >>> fit.supplementary(pd.Series([9, 8, 7], name="rank")).round(6)
              PC1
        rank -1.0
        """
        frame = to_dataframe(variables)
        if isinstance(variables, pd.DataFrame | pd.Series):
            frame = frame.iloc[match_names(frame.index, self.scores.index, "variables")]
        elif len(frame) != len(self.scores):
            raise DataError(f"variables needs one row for each of {len(self.scores):,} samples.")
        measurements = validate_measurements(frame)
        weights = np.ones(len(frame)) if self.weights is None else self.weights.to_numpy()
        values, _, variances = center_columns(measurements.values, weights)
        if (variances == 0).any():
            names = format_names(measurements.variables[variances == 0])
            raise DataError(f"{names} is constant, so its correlation is undefined. Remove it.")
        covariances = (values.T * weights) @ self.scores.to_numpy() / (weights.sum() - 1)
        correlations = covariances / np.sqrt(np.outer(variances, self.variances))
        return pd.DataFrame(correlations.clip(-1, 1), measurements.variables, self.scores.columns)

    def describe(self) -> list[str]:
        scaling = "centred and scaled" if self.scaled else "centred, not scaled"
        lines = [
            f"PCA of {len(self.scores):,} samples × {len(self.loadings):,} variables, {scaling}.",
            f"Used: {format_names(map(abbreviate_name, self.loadings.index), max_count=12)}.",
        ]
        if len(self.metadata.columns):
            names = format_names(self.metadata.columns, max_count=12)
            lines.append(f"Set aside as metadata: {names}.")
        if len(self.constants):
            lines.append(f"Set aside as constant: {format_names(self.constants.index)}.")
        if self.weights is not None:
            lines.append(f"Rows are weighted, and stand for {self.weights.sum():,g} observations.")
        if self.dropped:
            lines.append(f"Samples left out for missing values: {format_names(self.dropped)}.")
        if self.filled:
            statistic = "half-minimum" if self.missing == "half_minimum" else "mean"
            lines.append(f"Missing values filled with their column's {statistic}: {self.filled:,}.")
        return lines

    def _label_columns(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Label the columns of an array in the order of the fitted variables."""
        variables = self.loadings.index
        if frame.shape[1] == len(variables):
            return frame.set_axis(variables, axis="columns")
        is_array_fit = pd.api.types.is_integer_dtype(variables)
        if is_array_fit and frame.shape[1] == len(variables) + len(self.constants):
            return frame
        raise DataError(
            f"The fit used {len(variables):,} columns, but the array has {frame.shape[1]:,}. "
            "Pass a DataFrame, whose columns are matched by name."
        )

    def _set_attrs(self, table: pd.DataFrame, notes: tuple[str, ...]) -> pd.DataFrame:
        if self.simulated:
            table.attrs["simulated"] = True
        if notes:
            table.attrs["notes"] = list(notes)
        return table

"""Compare the columns of a numeric table by their distributions and correlations."""

import numpy as np
import pandas as pd

MAX_ROW_COUNT = 200
MAX_REFERENCE_CANDIDATES = 200
QUANTILE_COUNT = 40
MIN_CORRELATION_ROW_COUNT = 8


class ColumnSimilarity:
    """Statistics of evenly spaced rows of `numbers`. Columns are identified by their labels."""

    def __init__(self, numbers: pd.DataFrame) -> None:
        values = numbers.iloc[:: len(numbers) // MAX_ROW_COUNT + 1].to_numpy(float)
        self._values = pd.DataFrame(values, columns=numbers.columns)
        is_finite = np.isfinite(values)
        pooled_values = values[is_finite] if is_finite.any() else np.zeros(1)
        quantiles = np.quantile(pooled_values, np.linspace(0, 1, QUANTILE_COUNT))
        with np.errstate(invalid="ignore"):
            cumulative_counts = np.array([(values <= value).sum(axis=0) for value in quantiles])
            cdf = cumulative_counts / is_finite.sum(axis=0)
            is_nonzero = is_finite & (values != 0)
            non_integer_counts = (is_nonzero & (values % 1 != 0)).sum(axis=0)
            non_integer_rates = non_integer_counts / is_nonzero.sum(axis=0)
        # The proportion of non-integers is compared along with the distribution function.
        profiles = np.vstack([cdf, 0.8 * np.nan_to_num(non_integer_rates)]).T
        self._profiles = pd.DataFrame(profiles, numbers.columns)
        self.has_fractions = dict(zip(numbers.columns, non_integer_rates > 0, strict=True))
        self.is_empty = dict(zip(numbers.columns, ~is_finite.any(axis=0), strict=True))
        # About the 1% critical value of the two-sample Kolmogorov-Smirnov statistic.
        self._threshold = max(0.45, 1.6 * np.sqrt(2 / len(values)))

    def find_reference_column(self, columns: list[int], preferred_columns: set[int]) -> int:
        """Return the medoid of `columns` (last in a tie); `preferred_columns` have weight 2."""
        step = len(columns) // MAX_REFERENCE_CANDIDATES + 1
        columns = columns[::-step]
        weights = np.array([2 if column in preferred_columns else 1 for column in columns])
        profiles = self._profiles.loc[columns].to_numpy()
        distances = np.nan_to_num(np.abs(profiles[:, None] - profiles).max(axis=2), nan=np.inf)
        similarities = np.clip(1 - distances / (2 * self._threshold), 0, None)
        return columns[int(np.argmax(weights * ((similarities > 0.5) * similarities).sum(axis=1)))]

    def find_similar_columns(self, reference_column: int, columns: list[int]) -> set[int]:
        """Return the `columns` that match `reference_column` in distribution and rank order."""
        reference_profile = self._profiles.loc[reference_column].to_numpy()
        differences = self._profiles.loc[columns].to_numpy() - reference_profile
        is_similar = np.abs(differences).max(axis=1) <= self._threshold  # false for an empty column
        similar_columns = np.array(columns, dtype=int)[is_similar]
        if len(similar_columns) > 3 and len(self._values) >= MIN_CORRELATION_ROW_COUNT:
            # If the median Spearman correlation exceeds 0.7, drop the columns at or below 0.3.
            values = self._values[[reference_column, *similar_columns]]
            ranks = values.rank(pct=True).fillna(0.5).to_numpy()
            ranks = ranks - ranks.mean(axis=0)
            norms = np.linalg.norm(ranks, axis=0)
            correlations = (ranks[:, 0] @ ranks / np.maximum(norms[0] * norms, 1e-12))[1:]
            if np.median(correlations[similar_columns != reference_column]) > 0.7:
                similar_columns = similar_columns[correlations > 0.3]
        return {*similar_columns.tolist(), *{reference_column} & set(columns)}

    def has_dissimilar_block(self, blocks: list[list[int]]) -> bool:
        """Return whether any of `blocks` differs strongly in distribution from the first."""
        profiles = np.array([self._profiles.loc[block].median() for block in blocks])
        return bool((np.abs(profiles - profiles[0]) > max(0.7, self._threshold)).any())

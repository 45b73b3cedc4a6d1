"""Chapter 14: when PCA misleads."""

import numpy as np
import pandas as pd

from pcalab.exercises import Exercise, Function, Mistake, Numbers, Step, multiple_choice


def _simulate_abundances() -> np.ndarray:
    return 100 * np.exp(-0.5 * (np.linspace(-6, 6, 35)[:, None] - np.arange(-12, 13)) ** 2)


def _compute_site_distances(metric: str, row_index: int = 0) -> np.ndarray:
    from scipy.spatial.distance import cdist  # deferred: loading the exercises must not load SciPy

    abundances = _simulate_abundances()
    return cdist(abundances[[row_index]], abundances, metric)[0]


def _compute_site_differences() -> np.ndarray:
    abundances = _simulate_abundances()
    return abundances - abundances[0]


site_distances = Exercise(
    hints=[
        "`plants - plants.loc[1]` subtracts site 1 from every row.",
        "Square that with `** 2`, add along each row with `.sum(axis=1)`, and use `np.sqrt`.",
    ],
    code="""
        differences = plants - plants.loc[1]
        site_distances = np.sqrt((differences**2).sum(axis=1))
    """,
    reason="Sites 18 and 35 are both 188 from site 1. Twice the climb adds no distance.",
    expected=lambda: _compute_site_distances("euclidean"),
    mistakes=[
        Mistake(
            "square root not taken",
            lambda: _compute_site_distances("sqeuclidean"),
            "Those are the squared distances. Take their square roots.",
        ),
        Mistake(
            "absolute differences summed",
            lambda: _compute_site_distances("cityblock"),
            "That adds up the absolute differences. Add up their squares, and take the square "
            "root last.",
        ),
        Mistake(
            "columns summed",
            lambda: np.linalg.norm(_compute_site_differences(), axis=0),
            "That gives one number for each species. Add along each row, with `axis=1`.",
        ),
        Mistake(
            "whole table summed",
            lambda: np.linalg.norm(_compute_site_differences()),
            "That adds up the whole table. Pass `axis=1` to get one distance for each site.",
        ),
        Mistake(
            "differences summed before squaring",
            lambda: abs(_compute_site_differences().sum(axis=1)),
            "Gains and losses cancel in your sum. Square the differences before you add them up.",
        ),
        Mistake(
            "position for label",
            lambda: _compute_site_distances("euclidean", row_index=1),
            "Those are the distances from site 2. Site 1 is `plants.loc[1]`, or `plants.iloc[0]`.",
        ),
    ],
)

horseshoe_length = Exercise(
    hints=[
        "Start at length 1, and go up one step at a time with the arrow keys.",
        "Watch “Steps that go backwards on PC1”. Where does it first leave 0?",
    ],
    code="horseshoe_length = 4",
    reason=(
        "From length 4, the tips curl inwards. PC1 still explains 73% of the variance there, so "
        "a large percentage is no guarantee that the order is right."
    ),
    expected=4,  # from R's prcomp
    from_widget=True,
    mistakes=[
        Mistake("last ordered length", 3, "At 3, every step still goes forwards. Keep going."),
        Mistake(
            "arch for horseshoe",
            2,
            "The line is bent at 2, but from left to right the sites are still in order.",
        ),
    ],
)

horseshoe_reading = multiple_choice(
    hints=[
        "Look back at the simulation. How many things differ between the sites?",
        "Does any species grow at both site 1 and site 35?",
    ],
    expected="c",
    reason=(
        "We simulated one factor. PC2 is uncorrelated with PC1, yet it is set by the same "
        "position: zero correlation only rules out a linear relation."
    ),
    distractors={
        "a": (
            "each component taken for a cause",
            "The simulation has no moisture in it. A component need not have a cause of its own.",
        ),
        "b": (
            "ends taken for neighbours",
            "They share no species. They only lack the same ones: those of the middle.",
        ),
    },
)

# The correlations are from R's cor and prop.table on the chapter's simulated table.
proportion_correlation = Exercise(
    hints=[
        "`cells.sum(axis=1)` gives each person's total.",
        "`cells.div(totals, axis=0)` divides each row by its total. Then use `.corr` as above.",
    ],
    code="""
        relative = cells.div(cells.sum(axis=1), axis=0)
        proportion_correlation = relative[2].corr(relative[3])
    """,
    reason="Two independent taxa now have a correlation of 0.67, from a shared denominator alone.",
    expected=0.6733112997,
    mistakes=[
        Mistake(
            "rows not divided",
            -0.028947557,
            "That is still the correlation of the cell numbers. A plain `/` divides each column "
            "by one number, which changes no correlation. Divide each row by its own total, with "
            "`.div(totals, axis=0)`.",
        ),
        Mistake(
            "positions for labels",
            0.7016390652,
            "Those are taxa 3 and 4: positions count from 0. Use the column labels 2 and 3.",
        ),
        Mistake("the blooming taxon", -0.851610624, "Those are taxa 1 and 2. We want 2 and 3."),
        Mistake(
            "rows correlated",
            -0.4208144043,
            "Those are people 2 and 3: `.loc[2]` selects a row. The taxa are the columns.",
        ),
    ],
)


def _generate_compositions() -> list[tuple[pd.DataFrame]]:
    rng = np.random.default_rng(14)
    counts = pd.DataFrame(rng.integers(1, 90, (3, 4)), list("xyz"), list("abcd"))
    square_table = pd.DataFrame(rng.lognormal(size=(5, 5)))
    proportions = pd.DataFrame(rng.dirichlet([2, 5, 1], 6), range(1, 7), range(1, 4))
    return [(counts,), (square_table,), (proportions,)]


def _compute_log_ratios(table: pd.DataFrame) -> pd.DataFrame:
    geometric_means = table.prod(axis=1) ** (1 / table.shape[1])
    return np.log(table.div(geometric_means, axis=0))


compute_clr = Exercise(
    hints=[
        "Start with `logs = np.log(table)`. The mean of each row is `logs.mean(axis=1)`.",
        "A plain `-` matches a Series to the columns. Use `logs.sub(row_means, axis=0)`.",
    ],
    code="""
        def compute_clr(table):
            logs = np.log(table)
            return logs.sub(logs.mean(axis=1), axis=0)
    """,
    reason=(
        "Multiplying a row by any number adds a constant to its logs, and centring removes it. "
        "So cell numbers and proportions have the same CLR."
    ),
    expected=_compute_log_ratios,
    comparator=Function(
        _generate_compositions,
        steps=[
            Step("log_table", "take the natural log of every value", lambda table: np.log(table)),
            Step(
                "row_means",
                "take the mean of each row of logs",
                lambda log_table: log_table.mean(axis=1),
            ),
            Step(
                "result",
                "subtract each row's mean from that row, with `.sub(row_means, axis=0)`",
                lambda log_table, row_means: log_table.sub(row_means, axis=0),
            ),
        ],
        forbidden={"pcalab.stats": "Write this one yourself, with `np.log` and a mean."},
    ),
    mistakes=[
        Mistake(
            "columns centred",
            lambda table: np.log(table) - np.log(table).mean(),
            "That centres each taxon, as PCA does. The CLR centres each sample: use the row means.",
        ),
        Mistake(
            "log of the mean",
            lambda table: np.log(table.div(table.mean(axis=1), axis=0)),
            "That subtracts the log of the mean. Take logs first, and then their mean.",
        ),
        Mistake(
            "base 2",
            lambda table: _compute_log_ratios(table) / np.log(2),
            "The method is right, but those are logs to base 2. Use `np.log`.",
        ),
        Mistake(
            "base 10",
            lambda table: _compute_log_ratios(table) / np.log(10),
            "The method is right, but those are logs to base 10. Use `np.log`.",
        ),
        Mistake(
            "logs divided",
            lambda table: np.log(table).div(np.log(table).mean(axis=1), axis=0),
            "That divides the logs by their mean. Subtract it: a difference of logs is the log of "
            "a ratio.",
        ),
        Mistake(
            "mean of the raw values",
            lambda table: np.log(table).sub(table.mean(axis=1), axis=0),
            "That subtracts the mean of the original row. Subtract the mean of its logs.",
        ),
        Mistake(
            "pseudocount added",
            lambda table: _compute_log_ratios(table + 1),
            "That adds 1 before the log. These numbers are all positive, so use plain `np.log`.",
        ),
        Mistake(
            "not centred",
            lambda table: np.log(table),
            "Those are the logs. Now subtract the mean of each row.",
        ),
    ],
)

one_hot_distance = Exercise(
    hints=[
        "Compare the first two rows of `shapes`. In how many columns do they differ?",
        "Square the differences, add them up, and take the square root, as for the plants.",
    ],
    code='one_hot_distance = np.linalg.norm(shapes.loc["Gyoza"] - shapes.loc["Manti"])',
    reason=(
        "Any two different shapes differ by 1 in two columns, so they are √2 apart. The "
        "numbering of the shapes no longer matters."
    ),
    expected=2**0.5,
    mistakes=[
        Mistake("square root not taken", 2, "Two columns differ. Now take the square root."),
        Mistake("one column counted", 1, "Each pasta has a 1 where the other has a 0. Count both."),
        Mistake("codes subtracted", 3, "That is a difference of codes. Use the rows of `shapes`."),
        Mistake("same shape", 0, "Those two have the same shape. Choose two that differ."),
    ],
)


def _generate_site_pairs() -> list[tuple[pd.Series, pd.Series]]:
    pairs = [
        ([4, 0, 2, 1], [1, 3, 2, 7]),
        ([5, 0, 0], [0, 0, 2]),
        ([0.5, 12, 0, 3, 8], [2.5, 4, 0, 0, 9]),
        ([2, 6], [2, 6]),
    ]
    species = ["trout", "minnow", "pike", "perch", "roach"]
    return [(pd.Series(x, species[: len(x)]), pd.Series(y, species[: len(y)])) for x, y in pairs]


def _compute_dissimilarity(first: pd.Series, second: pd.Series) -> float:
    return 1 - 2 * np.minimum(first, second).sum() / (first + second).sum()


compute_bray_curtis = Exercise(
    hints=[
        "`abs(first - second)` drops the sign of each species' difference.",
        "Divide the sum of those by `first.sum() + second.sum()`.",
    ],
    code="""
        def compute_bray_curtis(first, second):
            return abs(first - second).sum() / (first.sum() + second.sum())
    """,
    reason="Site 1 is now 0.75 from site 4, and 1 from site 23: as far as two sites can be.",
    expected=_compute_dissimilarity,
    comparator=Function(
        _generate_site_pairs,
        steps=[
            Step(
                "absolute_difference",
                "add up the absolute differences between the two sites",
                lambda first, second: abs(first - second).sum(),
            ),
            Step(
                "total_abundance",
                "add up the abundances at both sites",
                lambda first, second: (first + second).sum(),
            ),
            Step(
                "result",
                "divide by the total",
                lambda absolute_difference, total_abundance: absolute_difference / total_abundance,
            ),
        ],
        forbidden={"scipy.spatial": "SciPy comes next. Write this one with `abs` and `.sum()`."},
    ),
    mistakes=[
        Mistake(
            "signs kept",
            lambda first, second: (first - second).sum() / (first + second).sum(),
            "Gains and losses cancel in your sum. Take `abs` of the differences first.",
        ),
        Mistake(
            "absolute value after the sum",
            lambda first, second: abs((first - second).sum()) / (first + second).sum(),
            "That only compares the two totals. Take `abs` before you add up.",
        ),
        Mistake(
            "similarity",
            lambda first, second: 1 - _compute_dissimilarity(first, second),
            "That is the similarity. Identical sites should give 0.",
        ),
        Mistake(
            "denominator without parentheses",
            lambda first, second: abs(first - second).sum() / first.sum() + second.sum(),
            "Python divides before it adds. Put brackets around the sum of the two totals.",
        ),
        Mistake(
            "one total",
            lambda first, second: abs(first - second).sum() / first.sum(),
            "That divides by the first site's total. Add the second site's total to it.",
        ),
        Mistake(
            "divided per species",
            lambda first, second: (abs(first - second) / (first + second)).sum(),
            "That divides species by species. Add up the differences first, and then divide once.",
        ),
        Mistake(
            "differences squared",
            lambda first, second: ((first - second) ** 2).sum() / (first + second).sum(),
            "Squares belong to the Euclidean distance. Here, take `abs` of the differences.",
        ),
        Mistake(
            "not divided",
            lambda first, second: abs(first - second).sum(),
            "Now divide by the total abundance at both sites.",
        ),
    ],
)

# The correlations are from vegan's vegdist, and R's cmdscale, prcomp and cor.
river_correlation = Exercise(
    hints=[
        "`compute_pcoa` returns two things: `coordinates, eigenvalues = compute_pcoa(...)`.",
        "Make `pd.Series(coordinates[:, 0], fish.index)`, and call its `.corr` as we did for PC1.",
    ],
    code="""
        coordinates, eigenvalues = compute_pcoa(bray_curtis)
        first_axis = pd.Series(coordinates[:, 0], fish.index)
        river_correlation = abs(first_axis.corr(kilometres, method="spearman"))
    """,
    reason="At 0.84 against PC1's 0.76, this axis follows the river a little more closely.",
    expected=0.837931034,
    comparator=Numbers(any_sign=True),
    mistakes=[
        Mistake(
            "Pearson's correlation",
            0.8471542674,
            'That is the ordinary correlation. Pass `method="spearman"` to compare ranks.',
        ),
        Mistake(
            "index not set",
            0.848595849,
            "pandas pairs values by label, and yours are numbered from 0, not by site. Give "
            "your Series `fish.index`.",
        ),
        Mistake("Euclidean distances", 0.763054187, "That is PC1 again. Start from `bray_curtis`."),
        Mistake("second axis", 0.311330049, "That is the second axis. The first is column 0."),
    ],
)

tsne_reading = multiple_choice(
    hints=[
        "Set the perplexity to 30, and compare t-SNE's two ratios with the true ones.",
        "Which does t-SNE try to keep: widths, long distances or neighbours?",
    ],
    expected="b",
    reason=(
        "Neighbours are what t-SNE keeps. To compare spreads or distances, compute them from the "
        "data, not from the embedding."
    ),
    distractors={
        "a": (
            "width taken for variance",
            "t-SNE evens out density: it drew B as wide as A. A wide island may just hold more "
            "cells.",
        ),
        "c": (
            "gap taken for distance",
            "C was four times as far from A as B was, and at most settings the plot hid that.",
        ),
    },
)

"""Chapter 10: batch diagnostics."""

from functools import cache

import numpy as np
import pandas as pd

from pcalab import datasets
from pcalab.exercises import Exercise, Function, Mistake, Names, Numbers, Step, multiple_choice


@cache
def _compute_pc1_by_batch() -> np.ndarray:
    """Return PC1's scores as batches × samples. The six batches are contiguous and equal-sized."""
    values = datasets.simulate_methylation()[0].to_numpy()
    centered_values = values - values.mean(axis=0)
    eigenvalues, eigenvectors = np.linalg.eigh(centered_values @ centered_values.T)
    return (eigenvectors[:, -1] * np.sqrt(eigenvalues[-1])).reshape(6, -1)


batch_centroids = Exercise(
    hints=[
        "Take one column of scores, split it by batch, and average each part.",
        'Start from `study.scores["PC1"].groupby(sheet["batch"])`.',
    ],
    code='batch_centroids = study.scores["PC1"].groupby(sheet["batch"]).mean()',
    reason="A centroid averages away the quirks of single samples, and leaves what they share.",
    expected=lambda: pd.Series(_compute_pc1_by_batch().mean(axis=1), range(1, 7)),
    comparator=Numbers(any_sign=True),
    mistakes=[
        Mistake(
            "sum for mean",
            lambda: _compute_pc1_by_batch().sum(axis=1),
            "Those are the batches' totals. A centroid is a mean.",
        ),
        Mistake(
            "median for mean",
            lambda: np.median(_compute_pc1_by_batch(), axis=1),
            "Those are the batches' medians. A centroid is a mean.",
        ),
    ],
)


outlying_type = Exercise(
    hints=[
        "Rest the pointer on a small marker in the cloud that lies far from the others.",
        'Read the line that starts with "type". Or choose `type` in the menu, and read the legend.',
    ],
    code='outlying_type = "control"',
    reason=(
        "They are control material, all run in one batch. The plot showed that something was "
        "odd, but only the metadata could say what."
    ),
    expected="control",
    comparator=Names(noun=r"samples?|material|s\b", aliases={"tumor": "tumour"}),
    mistakes=[
        Mistake("the main cloud", "tumour", "That is the main cloud. Try the far batch."),
        Mistake("batch for type", "6", "That is their batch. Which `type` of sample are they?"),
        Mistake("site for type", "core lab", "That is their site. Read the line for `type`."),
    ],
)

stubborn_cluster = multiple_choice(
    hints=[
        "Follow the rays from the cluster. Where do they lead?",
        "A batch effect moves the samples of one batch together. Which colours are in the cluster?",
    ],
    expected="b",
    reason=(
        "A cluster that cuts across the batches has another cause. Here it is a real subtype of "
        "tumour, and ComBat rightly leaves it. In your own data, it could also be a step in the "
        "laboratory that nobody recorded."
    ),
    distractors={
        "a": (
            "every cluster is a batch",
            "ComBat moves each batch as a whole. Could that remove a cluster that holds only a "
            "few samples from each?",
        ),
        "c": (
            "the largest variance is the biology",
            "Size says nothing about cause: in the whole table, PC1 was the odd batch.",
        ),
    },
)

shuffle_p_value = Exercise(
    hints=[
        "Count the shuffles that reach the real DSC. The real labelling reaches it too.",
        "With `hits = (test.shuffled >= test.value).sum()`, add 1 to both the hits and the "
        "number of shuffles, and divide.",
    ],
    code="""
        hits = (test.shuffled >= test.value).sum()
        shuffle_p_value = (1 + hits) / (1 + len(test.shuffled))
    """,
    reason=(
        "This is `test.p_value`: 1 in 1000, the least that 999 shuffles can give. It says that "
        "the batches differ, but not why, nor by how much."
    ),
    expected=1 / 1000,
    comparator=Numbers(rtol=1e-6),
    mistakes=[
        Mistake(
            "real labelling not counted",
            0,
            "No number of shuffles can show that something is impossible. Count the real "
            "labelling too, both among the hits and in the total.",
        ),
        Mistake(
            "real labelling not in the total",
            1 / 999,
            "You counted the real labelling as a hit. Count it in the total too.",
        ),
        Mistake("wrong tail", 1, "You counted the shuffles below the real DSC. Count the others."),
    ],
)

supervised_tree_reading = multiple_choice(
    hints=[
        "Which parts of the tree did we decide, and which did the data decide?",
        "Ignore the dashed lines. Look for tall solid joins.",
    ],
    expected="c",
    reason="Only the structure within a batch comes from the data, and there two batches split.",
    distractors={
        "a": (
            "forced clusters taken as evidence",
            "We put the largest distance between batches, so even shuffled labels would give "
            "clean branches.",
        ),
        "b": (
            "forced heights taken as evidence",
            "That height is the maximum that we put in. The heat map shows the true likenesses.",
        ),
    },
)


@cache
def _load_bladder_subset() -> pd.DataFrame:
    return datasets.bladder()[0].iloc[:5, :3].copy()


corner_rle = Exercise(
    hints=[
        "Probes are columns. You need one median for each.",
        "`corner.median()` gives each column's median, and subtracting it works down the columns.",
    ],
    code="corner_rle = corner - corner.median()",
    reason="Each value now says how far a sample lies from what is usual for that probe.",
    expected=lambda: _load_bladder_subset() - np.sort(_load_bladder_subset(), axis=0)[2],
    mistakes=[
        Mistake(
            "the whole table's median",
            lambda: _load_bladder_subset() - np.median(_load_bladder_subset()),
            "One median for the whole table only slides every box by the same amount. "
            "Each probe needs its own.",
        ),
        Mistake(
            "wrong axis",
            lambda: (
                _load_bladder_subset() - np.median(_load_bladder_subset(), axis=1, keepdims=True)
            ),
            "Those are the samples' medians. Subtracting them hides the very shifts that we seek.",
        ),
        Mistake(
            "medians of all the samples",
            lambda: _load_bladder_subset() - datasets.bladder()[0].iloc[:, :3].median(),
            "That is right for the whole study. Here, take the medians of `corner` alone.",
        ),
        Mistake(
            "mean for median",
            lambda: _load_bladder_subset() - _load_bladder_subset().mean(),
            "That subtracts means, which one bad sample can drag along. Use medians.",
        ),
    ],
)

lowest_dsc = multiple_choice(
    hints=[
        "The batches hold different kinds of tissue. Should they look alike after a correction?",
        "Among the cancers alone, status cannot differ between batches. Read that column, and "
        "then the last one.",
    ],
    expected="a",
    reason=(
        "Plain ComBat made batches of different tissues look alike, so status faded from PC1. The "
        "run with status as a covariate keeps a high DSC because its batches really do hold "
        "different tissues: among the cancers alone, little difference is left."
    ),
    distractors={
        "b": (
            "the lowest DSC is the best correction",
            "Centring each batch would give a DSC of exactly 0, whatever it destroyed. "
            "What happened to status?",
        ),
        "c": (
            "all that differs between batches is technical",
            "Look at the cancers alone, where like is compared with like.",
        ),
    },
)

march_and_june = multiple_choice(
    hints=[
        "Move the widget's slider to its far end, with and without “Subtype as covariate”.",
        "If you knew only a sample's month, could you tell whether it came from a patient?",
    ],
    expected="d",
    reason=(
        "Disease and month are the same column under two names, so the table cannot tell them "
        "apart. Running some of each kind together can."
    ),
    distractors={
        "a": (
            "correction can rescue a confounded design",
            "To include the disease as a covariate, ComBat must see both kinds of sample within a "
            "batch. Here it refuses to run.",
        ),
        "b": (
            "a component has one cause",
            "The component that goes with the month goes just as closely with the disease. "
            "Both would be dropped.",
        ),
        "c": (
            "a p-value names the cause",
            "The test would say that the two sets differ. It would say the same for either cause.",
        ),
    },
)


def _generate_cases() -> list[tuple[pd.DataFrame, pd.Series]]:
    rng, cases = np.random.default_rng(10), []
    for batches, column_count in [
        ("aabbbbbbabcc", 4),
        ("yxyyxyyyy", 3),
        ([4, 2, 7, 2, 9, 4, 2, 7, 2, 4], 5),
    ]:
        labels = pd.Series(list(batches), [f"s{row_index}" for row_index in range(len(batches))])
        shifts = np.outer(pd.factorize(labels)[0], [2, -1, 0, 1, 0.5][:column_count])
        values = rng.uniform(2, 9, column_count) + shifts + rng.normal(size=shifts.shape)
        cases.append((pd.DataFrame(values, labels.index, list("ABCDE")[:column_count]), labels))
    return cases


def _compute_sums_of_squares(table: pd.DataFrame, labels: pd.Series) -> tuple[float, float]:
    """Return the between- and within-batch sums of squares, computed from variances."""
    values = table.to_numpy()
    values_by_group = [values[labels == label] for label in labels.unique()]
    ss_within = sum(
        len(group_values) * group_values.var(axis=0).sum() for group_values in values_by_group
    )
    return len(values) * values.var(axis=0).sum() - ss_within, ss_within


def _compute_dispersion_ratio(table: pd.DataFrame, labels: pd.Series) -> float:
    ss_between, ss_within = _compute_sums_of_squares(table, labels)
    return ss_between / ss_within


def _compute_unweighted_dsc(table: pd.DataFrame, labels: pd.Series) -> float:
    ss_between = ((table.groupby(labels).mean() - table.mean()) ** 2).to_numpy().sum()
    return float(np.sqrt(ss_between / _compute_sums_of_squares(table, labels)[1]))


batch_separation = Exercise(
    hints=[
        "Within is from each sample to its centroid. Between is from that centroid to the "
        "overall mean, once for each sample.",
        "Square `table - centroids` and `centroids - table.mean()`. On a DataFrame, "
        "`.sum().sum()` adds up every cell.",
    ],
    code="""
        def batch_separation(table, labels):
            centroids = table.groupby(labels).transform("mean")
            within = ((table - centroids) ** 2).sum().sum()
            between = ((centroids - table.mean()) ** 2).sum().sum()
            return np.sqrt(between / within)
    """,
    reason="Call it again with shuffled labels, many times, and you have all of `lab.dsc`.",
    expected=lambda table, labels: _compute_dispersion_ratio(table, labels) ** 0.5,
    comparator=Function(
        _generate_cases,
        steps=[
            Step(
                "centroids",
                "find the centroid of each sample's batch",
                lambda table, labels: table.groupby(labels).transform("mean"),
                alternatives=lambda table, labels: [
                    table.groupby(labels, sort=is_sorted).mean() for is_sorted in (True, False)
                ],
            ),
            Step(
                "ss_within",
                "find within: square each value's distance from its centroid, and add up all the "
                "squares",
                lambda table, centroids: ((table - centroids) ** 2).sum(axis=None),
                alternatives=lambda ss_within, table: [ss_within**0.5, ss_within / len(table)],
            ),
            Step(
                "ss_between",
                "find between: square each centroid's distance from the overall column means, "
                "once for each sample, and add up all the squares",
                lambda table, centroids: ((centroids - table.mean()) ** 2).sum(axis=None),
                alternatives=lambda ss_between, table: [ss_between**0.5, ss_between / len(table)],
            ),
            Step(
                "result",
                "divide between by within, and take the square root",
                lambda ss_within, ss_between: (ss_between / ss_within) ** 0.5,
            ),
        ],
    ),
    mistakes=[
        Mistake(
            "a DSC for each column",
            lambda table, labels: [
                _compute_dispersion_ratio(table[[name]], labels) ** 0.5 for name in table
            ],
            "That is one DSC for each column. Add up over the columns too, with `.sum().sum()`.",
        ),
        Mistake(
            "no square root",
            _compute_dispersion_ratio,
            "That is a ratio of squares. Take its square root.",
        ),
        Mistake(
            "ratio upside down",
            lambda table, labels: _compute_dispersion_ratio(table, labels) ** -0.5,
            "That shrinks as the batches move apart. Between goes on top.",
        ),
        Mistake(
            "total for within",
            lambda table, labels: (1 + 1 / _compute_dispersion_ratio(table, labels)) ** -0.5,
            "You divided by the total. Within is measured from each batch's own centroid.",
        ),
        Mistake(
            "batch sizes ignored",
            _compute_unweighted_dsc,
            "You counted each centroid once. Count it once for each sample in its batch.",
        ),
    ],
)

"""Chapter 6: a batch effect in the IBD data.

The chapter runs on the real data or on simulated data, so no reply quotes a number from either.
"""

from typing import Any

import numpy as np
import pandas as pd

from pcalab import datasets
from pcalab.exercises import (
    Exercise,
    Function,
    InvalidAnswerError,
    Mistake,
    Names,
    Numbers,
    Step,
    multiple_choice,
)

TAXON_COUNT, RETAINED_TAXON_COUNT = 8634, 3000
REAL_VARYING_TAXON_COUNT = 3689  # from R

hidden_row = Exercise(
    hints=[
        "Extra rows tend to be added at one end. Try `chip.tail()` in a new cell.",
        "A measured abundance differs in every sample. Which row holds only a few whole numbers?",
    ],
    code='hidden_row = chip.nunique(axis="columns").idxmin()',
    reason=(
        "The last row holds only 1, 2 and 3: the day on which each sample was processed. "
        "It is a label that looks like a number, and PCA would take it for one more taxon."
    ),
    expected="day",
    comparator=Names(),
    mistakes=[
        Mistake("position for name", TAXON_COUNT, "That is the row's position. What is it called?"),
        Mistake("minus one for name", -1, "That is a position. What is that row called?"),
    ],
)

TOY_TAXA = ["A", "B", "C", "D", "E", "F"]

thresholded_ranks = Exercise(
    hints=[
        "The top rank is 6, and should become 3. What must you subtract?",
        "After subtracting, `.clip(lower=1)` raises everything that is below 1.",
    ],
    code="thresholded_ranks = (toy.rank() - 3).clip(lower=1)",
    reason="Subtract the number of taxa that we do not keep, and let nothing fall below 1.",
    expected=lambda: pd.Series([1, 3, 1, 1, 2, 1], TOY_TAXA),
    mistakes=[
        Mistake("no threshold", [2, 6, 1, 4, 5, 3], "Those are the plain ranks. The top gets 3."),
        Mistake(
            "no floor",
            [-1, 3, -2, 1, 2, 0],
            "The top three are right. The rest should all tie, at 1.",
        ),
        Mistake(
            "floor of zero",
            [0, 3, 0, 1, 2, 0],
            "Nearly: the rest get 1, not 0, just like the last taxon that is kept.",
        ),
        Mistake(
            "not shifted",
            [4, 6, 4, 4, 5, 4],
            "The ties are right. Now shift the ranks down, so that the lowest is 1.",
        ),
        Mistake(
            "rarest on top",
            [2, 1, 3, 1, 1, 1],
            "That gives the top rank to the rarest taxon. It belongs to the most abundant.",
        ),
        Mistake(
            "counted from the top",
            [3, 1, 3, 3, 2, 3],
            "That counts down from the top. The most abundant taxon gets the largest number.",
        ),
    ],
)

why_threshold = multiple_choice(
    hints=[
        "An array gives a faint reading even for a taxon that is absent.",
        "Thousands of faint readings are nearly equal. What does a little noise do to their order?",
    ],
    expected="b",
    reason=(
        "Most of the taxa on the chip are not in the sample at all. Their readings are crowded "
        "together, so noise alone can move one by hundreds of places. Tying them silences it."
    ),
    distractors={
        "a": (
            "threshold taken for a size limit",
            "PCA copes with far more variables than this. Think about what a low rank measures.",
        ),
        "c": (
            "threshold taken for a correction",
            "The threshold knows nothing about days, and abundant taxa can shift between days too.",
        ),
    },
)


def _count_varying_taxa() -> int:
    """Count the taxa whose rank varies, in the real data if cached, or else in simulated data."""
    from pcalab.datasets.download import is_ibd_cached

    if is_ibd_cached():
        return REAL_VARYING_TAXON_COUNT
    abundances = datasets.simulate_ibd()[0].to_numpy()
    rank_indices = np.argsort(-abundances).argsort()  # index 0 is the most abundant
    return int(np.count_nonzero(np.ptp(np.minimum(rank_indices, RETAINED_TAXON_COUNT - 1), axis=0)))


constant_taxa = Exercise(
    hints=[
        "A constant column has a standard deviation of 0.",
        "`ranks.std() == 0` is True or False for each taxon, and `.sum()` counts the Trues.",
    ],
    code="constant_taxa = (ranks.std() == 0).sum()",
    reason=(
        "More than half of the taxa never rise above the threshold. Scaling would divide "
        "their columns by 0, so they have to go first."
    ),
    expected=lambda: TAXON_COUNT - _count_varying_taxa(),
    comparator=Numbers(rtol=0),
    mistakes=[
        Mistake("varying for constant", _count_varying_taxa, "Those are the taxa that do vary."),
        Mistake(
            "one sample's ties",
            TAXON_COUNT - RETAINED_TAXON_COUNT,
            "That is how many miss the cut in one sample. They are not the same in every sample.",
        ),
        Mistake(
            "wrong axis or table",
            0,
            "Look down the columns of `ranks`: not along its rows, and not at `values`.",
        ),
    ],
)

day_three_verdict = multiple_choice(
    hints=[
        "Day 3 has one thing in common with day 1, and another with day 2.",
        "If the arrays caused the batch effect, day 3 would land with the day whose arrays it "
        "used. Does it?",
    ],
    expected="a",
    reason=(
        "Day 3 shares its protocol with day 1 and lands with it, although its arrays are day 2's. "
        "Four well-chosen samples answered what no analysis of the first 24 could."
    ),
    distractors={
        "b": (
            "arrays blamed",
            "Days 2 and 3 used the same arrays, so they would then lie together. Do they?",
        ),
        "c": (
            "still confounded",
            "That was so after two days. But day 3 takes one thing from each, and so parts them.",
        ),
    },
)

flipped_axis = multiple_choice(
    hints=[
        "A component is a line. Which of its two ends is the positive one?",
        "Hold the score plot up to a mirror. Which distances between samples change?",
    ],
    expected="c",
    reason=(
        "A component's sign is arbitrary, and a few more samples can flip it. Compare two score "
        "plots by which samples lie near each other, never by which side they are on."
    ),
    distractors={
        "a": (
            "sign taken for biology",
            "The old samples have the same readings as before. Only the drawing has changed.",
        ),
        "b": (
            "sign taken for an error",
            "Both are right: a direction and its negative describe the same line.",
        ),
    },
)

outline_choice = multiple_choice(
    hints=[
        "Two of the outlines describe where samples lie. One describes what we know of a mean.",
        "With more samples, a mean becomes better known. Which outline would shrink?",
    ],
    expected="c",
    reason=(
        "A confidence ellipse shrinks as samples are added, so it can show that two means differ "
        "while the clouds overlap. It needs roughly normal clouds, and more than a few samples."
    ),
    distractors={
        "a": (
            "hull taken for evidence",
            "A hull is set by the most extreme samples, so it only grows as we add more.",
        ),
        "b": (
            "data ellipse taken for a confidence region",
            "That shows the spread of the samples. It stays wide however well we know the mean.",
        ),
    },
)


def _generate_cases() -> list[tuple[pd.DataFrame, pd.Series]]:
    rng, cases = np.random.default_rng(6), []
    for labels, column_count in [
        ([1, 2, 2, 1, 2, 2, 2], 3),
        ([3, 1, 1, 2, 3, 1, 2, 1, 1], 4),
        (list("bdbacbadcd"), 2),
    ]:
        samples = [f"s{number}" for number in rng.permutation(len(labels))]
        batch = pd.Series(labels, samples, dtype="category", name="day")
        values = rng.normal(rng.uniform(5, 12, column_count), 1, (len(labels), column_count))
        values += 2 * np.c_[batch.cat.codes]
        cases.append((pd.DataFrame(values, samples, TOY_TAXA[:column_count]), batch))
    return cases


def _subtract_batch_means(table: pd.DataFrame, batch: pd.Series) -> pd.DataFrame:
    is_same_batch = batch.to_numpy()[:, None] == batch.to_numpy()
    return table - is_same_batch @ table.to_numpy() / is_same_batch.sum(axis=1, keepdims=True)


remove_batch_means = Exercise(
    hints=[
        '`table.groupby(batch).transform("mean")` gives each sample the means of its own batch. '
        "A plain `.mean()` there would give just one row for each batch.",
        "Subtract that from `table`, then add `table.mean()`. Use only `table` and `batch`: the "
        "check brings its own samples, which are not in `values` or `day`.",
    ],
    code="""
        def remove_batch_means(table, batch):
            batch_means = table.groupby(batch).transform("mean")
            return table - batch_means + table.mean()
    """,
    reason="Every batch now has the same mean, and each taxon is as abundant overall as it was.",
    expected=lambda table, batch: _subtract_batch_means(table, batch) + table.mean(),
    comparator=Function(
        _generate_cases,
        steps=[
            Step(
                "batch_means",
                "find each batch's mean of each column",
                lambda table, batch: table.groupby(batch).mean(),
                alternatives=lambda table, batch: [
                    table.groupby(batch).transform("mean"),
                    table.groupby(batch, sort=False).mean(),
                ],
            ),
            Step(
                "centered_table",
                "subtract from each sample the means of its own batch",
                lambda table, batch, batch_means: table - batch_means.loc[batch].to_numpy(),
            ),
            Step(
                "result",
                "add back each column's mean over all the samples of the original table",
                lambda centered_table, table: centered_table + table.mean(),
            ),
        ],
    ),
    mistakes=[
        Mistake(
            "mean not added back",
            _subtract_batch_means,
            "The batches agree, but every taxon now averages 0, so ranks would no longer measure "
            "abundance. Add each taxon's overall mean back, taking it from the table as it was "
            "before centring.",
        ),
        Mistake(
            "one mean for all taxa",
            lambda table, batch: _subtract_batch_means(table, batch) + table.to_numpy().mean(),
            "That adds the same number to every taxon. Each needs its own mean back.",
        ),
        Mistake(
            "mean of the batch means",
            lambda table, batch: (
                _subtract_batch_means(table, batch) + table.groupby(batch.to_numpy()).mean().mean()
            ),
            "That counts a small batch as much as a large one. Add the mean of all the samples.",
        ),
        Mistake(
            "nothing removed",
            lambda table, batch: table,
            "The table comes back as it was. Subtract the means of each sample's own batch, "
            "not those of the whole table.",
        ),
        Mistake(
            "batches ignored",
            lambda table, batch: table - table.mean(),
            "That centres the table as a whole, which leaves the batches as far apart as before.",
        ),
    ],
)


class _ComponentNameComparator(Names):
    """A component's name or number. Any other answer gets a reply about R²."""

    def parse_answer(self, answer: Any) -> frozenset[str]:
        numbers = super().parse_answer(answer)
        if not all(number.isdigit() for number in numbers):
            raise InvalidAnswerError(
                'Give the name of the component, such as "PC7", rather than its R².'
            )
        return numbers


treatment_component = Exercise(
    hints=[
        '`lab.r_squared(combat_fit, metadata)` has a row for "treatment".',
        'Pick that row with `.loc["treatment"]`, and find its largest entry with `.idxmax()`.',
    ],
    code='treatment_component = lab.r_squared(combat_fit, metadata).loc["treatment"].idxmax()',
    reason=(
        "Treatment goes most closely with PC3, beyond the usual score plot: PCA orders its "
        "components by variance, not by importance. We picked the largest of 27 values of R², so "
        "this is a lead to follow up, not a test of the treatment."
    ),
    expected="PC3",
    comparator=_ComponentNameComparator(noun="pc|principal|component"),
    mistakes=[
        Mistake(
            "largest variance taken for the biology",
            "PC1",
            "PC1 has the most variance, but little of it goes with treatment. Compare the R².",
        ),
        Mistake(
            "looked only at the score plot",
            "PC2",
            "Look at the treatment's row, and beyond the two components that we have drawn. "
            "If you used `argmax`, that counts from 0: `idxmax` gives the name.",
        ),
    ],
)

safe_design = multiple_choice(
    hints=[
        "Centring removes every difference between the days' means, whatever its cause.",
        "In which plan is none of the difference between the days due to IBS?",
    ],
    expected="b",
    reason=(
        "Each day then holds its own fair comparison, and removing the days' means leaves the "
        "treatment's effect whole. Balance is decided at the bench; no software can add it later."
    ),
    distractors={
        "a": (
            "correction trusted to mend confounding",
            "Day and treatment are then confounded. Removing one removes the other.",
        ),
        "c": (
            "order of arrival taken for random",
            "Sick and healthy rats may well be ready at different times. Plan the split.",
        ),
    },
)

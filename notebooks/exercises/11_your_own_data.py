"""Chapter 11: your own data. The files come from data/make_samples.py."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pcalab.exercises import (
    Exercise,
    Fields,
    Function,
    InvalidAnswerError,
    Mistake,
    Names,
    Numbers,
    Step,
    multiple_choice,
)
from pcalab.exercises.numbers import Values
from pcalab.locations import get_shipped_directory


def _read_gene_file() -> pd.DataFrame:
    path = get_shipped_directory("notebooks") / "samples" / "gene_counts.tsv"
    return pd.read_csv(path, sep="\t", skiprows=1, index_col=0).drop(columns="biotype")


class _CountsComparator(Numbers):
    """Counts, with a specific reply for the text row that transposing with `.T` leaves."""

    def parse_answer(self, answer: Any) -> Values:
        if isinstance(answer, pd.DataFrame) and "biotype" in answer.index:
            raise InvalidAnswerError(
                "Two of your rows, `biotype` and `length`, describe the genes and are not samples. "
                "Let `lab.read_table` turn the table, with `samples=`, and it leaves them out."
            )
        return super().parse_answer(answer)


counts_by_sample = Exercise(
    hints=[
        "In this file each sample is a column. `lab.read_table` has to be told so.",
        'Give `lab.read_table` the path, and the argument `samples="columns"`.',
    ],
    code='counts_by_sample = lab.read_table("samples/gene_counts.tsv", samples="columns")',
    reason=(
        "Six samples and 40 genes. `biotype` and `length` describe genes, so they are left out. "
        '`lab.read_table` lists what it skips in the table\'s `.attrs["notes"]`.'
    ),
    expected=lambda: _read_gene_file().drop(columns="length").T,
    comparator=_CountsComparator(),
    mistakes=[
        Mistake(
            "genes taken for samples",
            _read_gene_file,
            "Each row is still a gene, so PCA would treat the genes as the samples. Say where the "
            "samples are, with `samples=`.",
        ),
        Mistake(
            "annotation taken for a sample",
            lambda: _read_gene_file().T,
            "One of your rows is `length`, which describes the genes and is not a sample.",
        ),
    ],
)


def _generate_cases() -> list[tuple[pd.DataFrame]]:
    """In three tables, the row with the largest z-score is not the row with the largest norm.

    The rest have skewed columns and no injected outlier, so any other scaling selects another row.
    """
    rng, arrays = np.random.default_rng(11), []
    for row_index, outlier_value in [(3, -9), (11, 8), (16, -7)]:
        values = rng.normal(size=(20, 5))
        values[row_index, 0], values[7, 1:4] = outlier_value, 3.5
        arrays.append(values * [1, 5, 2, 9, 300] + 1000)
    for row_count in range(12, 28):
        values = rng.gamma(6, size=(row_count, 4)) * rng.choice([-1, 1], 4)
        arrays.append(values * rng.uniform(0.1, 9, 4) + rng.uniform(-50, 50, 4))
    tables = [pd.DataFrame(values, columns=list("abcde")[: values.shape[1]]) for values in arrays]
    return [(table.add_prefix("s", axis="index"),) for table in tables]


def _find_extreme_row(
    numbers: pd.DataFrame, is_signed: bool = False, is_scaled: bool = True
) -> Hashable:
    deviations = numbers.to_numpy() - numbers.to_numpy().mean(axis=0)
    deviations /= deviations.std(axis=0) if is_scaled else 1
    flat_index = np.argmax(deviations if is_signed else deviations**2)
    return numbers.index[flat_index // deviations.shape[1]]


most_extreme_sample = Exercise(
    hints=[
        "Standardise as in chapter 1. `.abs()` drops the signs.",
        '`.max(axis="columns")` gives each sample\'s largest value, and `.idxmax()` then gives '
        "the name of the sample where that is largest.",
    ],
    code="""
        def most_extreme_sample(numbers):
            standardised = (numbers - numbers.mean()) / numbers.std()
            return standardised.abs().max(axis="columns").idxmax()
    """,
    reason=(
        "Some sample is always the most extreme, so this finds a suspect, not a culprit. "
        "Try `most_extreme_sample(prepared)`, and look at that row."
    ),
    expected=_find_extreme_row,
    comparator=Function(
        _generate_cases,
        returns=Names(),
        steps=[
            Step(
                "centered_table",
                "centre each column, by subtracting its own mean",
                lambda numbers: numbers - numbers.mean(),
            ),
            Step(
                "standardized_table",
                "divide each centred column by its standard deviation",
                lambda centered_table: centered_table / centered_table.std(),
                alternatives=lambda centered_table: [centered_table / centered_table.std(ddof=0)],
            ),
            Step(
                "magnitudes",
                "drop the signs of the standardised values",
                lambda standardized_table: standardized_table.abs(),
                alternatives=lambda standardized_table, centered_table: [
                    standardized_table**2,
                    centered_table.abs() / centered_table.std(ddof=0),
                ],
            ),
            Step(
                "result",
                "find the row that holds the single largest value, and return its name",
                lambda magnitudes: magnitudes.max(axis="columns").idxmax(),
            ),
        ],
    ),
    mistakes=[
        Mistake(
            "low values overlooked",
            lambda numbers: _find_extreme_row(numbers, is_signed=True),
            "That finds only values that are too high. One that is far too low counts as well.",
        ),
        Mistake(
            "not scaled",
            lambda numbers: _find_extreme_row(numbers, is_scaled=False),
            "The column with the widest spread always wins. Divide each by its standard deviation.",
        ),
        *(
            Mistake(
                "whole rows compared",
                lambda numbers, power=power: (
                    (((numbers - numbers.mean()) / numbers.std()).abs() ** power)
                    .sum(axis=1)
                    .idxmax()
                ),
                "That sample is the furthest over all columns. Look for the single largest value.",
            )
            for power in [1, 2]
        ),
        Mistake(
            "column for sample",
            lambda numbers: ((numbers - numbers.mean()) / numbers.std()).abs().max().idxmax(),
            'That is the column. Take the largest value of each row, with `axis="columns"`.',
        ),
        Mistake(
            "position for name",
            lambda numbers: numbers.index.get_loc(_find_extreme_row(numbers)),
            "That is the right row's position. `.idxmax()` gives its name.",
        ),
    ],
)

mixed_units = multiple_choice(
    hints=[
        "Platelet counts run to hundreds of thousands. Which column has the largest variance?",
        "What would happen to an unscaled PC1 if the heights were written in micrometres?",
    ],
    expected="c",
    reason=(
        "Unscaled, PC1 would be the platelet count and nothing else. When units differ, scale. "
        "When they are the same, ask whether a larger spread should count for more."
    ),
    distractors={
        "a": (
            "centring taken for scaling",
            "Centring moves each mean to 0, but leaves each variance as it was.",
        ),
        "b": (
            "choosing by the result",
            "With enough choices, some picture will always flatter your hypothesis. "
            "Decide from what the numbers mean, before you look.",
        ),
    },
)

not_a_measurement = Exercise(
    hints=[
        "The loadings say what a component is made of.",
        "One bar fills the panel of loadings on PC1. Look at that column with `finches.head()`.",
    ],
    code='not_a_measurement = "band"',
    reason=(
        "It is the number on the bird's leg band: a name that happens to be made of digits. "
        "When one variable is all of PC1, suspect the table before you admire the result."
    ),
    expected="band",
    comparator=Names(),
    mistakes=[
        Mistake(
            "text taken for analysed",
            "observer",
            "That column is text, so it was set aside already. Look among the loadings.",
        ),
        Mistake("PC2 read for PC1", "beak_width", "That leads PC2. Which column leads PC1?"),
    ],
)


slipped_decimal = Exercise(
    hints=[
        "With Scale ticked, one bird lies far from all the others. Point at it.",
        "Along which component does it stand out? The largest loading there names the column, "
        "and `finches.loc[name]` will confirm it.",
    ],
    code='slipped_decimal = ("F23", "beak_width")',
    reason=(
        "Its beak is wider than its head is long. That one cell makes a component of its own, "
        "and squeezes the real differences in beak width out of PC1."
    ),
    expected=("F23", "beak_width"),
    comparator=Fields(bird=Names(noun="bird"), column=Names()),
    mistakes=[
        Mistake("order reversed", ("beak_width", "F23"), "Put the bird first, then the column."),
        Mistake(
            "second loading read",
            ("F23", "band"),
            "That is the bird. Now look at its row: which value is impossible for a finch?",
        ),
    ],
)

outlier_remedy = multiple_choice(
    hints=[
        "Can the plot tell a typing error from a truly unusual bird?",
        "You saw this bird with Scale ticked. And where might the true value still be found?",
    ],
    expected="a",
    reason=(
        "PCA points at a sample, and only your records can say what happened to it. "
        "Make the correction in code or in a copy of the file, and report it."
    ),
    distractors={
        "b": (
            "outliers are errors",
            "An unusual bird may be real, and the most interesting one that you have. Removing "
            "whatever does not fit also makes groups look tidier than they are.",
        ),
        "c": (
            "scaling cures outliers",
            "Scaling evens out the columns, not the cells. The bird is just as far from the "
            "others in its column, and their differences have been shrunk to make room.",
        ),
    },
)

swapped_birds = Exercise(
    hints=[
        "Tick Scale, and colour by species. The two species form two clusters along PC1.",
        "Each cluster holds one point of the other colour. Point at it to read its name.",
    ],
    code='swapped_birds = ["F07", "F48"]',
    reason=(
        "PCA never saw the labels, so it placed each bird by its measurements alone. "
        "That makes it an independent check on the labels."
    ),
    expected=["F07", "F48"],
    comparator=Names(),
    mistakes=[
        Mistake("one of the pair", "F07", "That is one of them. Now search the other cluster."),
        Mistake("the other of the pair", "F48", "That is one. Now search the other cluster."),
    ],
)

odd_observer = Exercise(
    hints=[
        "Tick Scale, colour by observer, and try the later components on the y axis.",
        "On one component, one observer's birds lie apart. Its largest loading names the part. "
        "`lab.plots.association_map(lab.pca(finches, scale=True))` finds the component at once.",
    ],
    code='odd_observer = ("C", "tail")',
    reason=(
        "C's tails are about 7 mm longer, in both species. That is a batch effect, and it hid on "
        "a later component: look beyond the first two."
    ),
    expected=("C", "tail"),
    comparator=Fields(observer=Names(noun="observer"), column=Names()),
    mistakes=[
        Mistake("order reversed", ("tail", "C"), "Put the observer first, then the column."),
    ],
)


class _DuplicateNamesComparator(Names):
    """Names, with a specific reply for the empty result of comparing whole rows."""

    def describe_mismatch(self, actual: frozenset[str], expected: frozenset[str]) -> str | None:
        if not actual:
            return "No two whole rows agree. Leave out `band`, and compare only the measurements."
        return super().describe_mismatch(actual, expected)


pasted_birds = Exercise(
    hints=[
        "Two rows agree in all eight measurements, though not in their names or band numbers.",
        'Take `finches.loc[:, "wing":"mass"]`. Its `.duplicated(keep=False)` is True for every '
        "row that has a twin.",
    ],
    code="""
        has_twin = finches.loc[:, "wing":"mass"].duplicated(keep=False)
        pasted_birds = list(finches.index[has_twin])
    """,
    reason=(
        "No two birds agree in eight measurements by chance. A PCA shows what is unusual, and a "
        "copy of an ordinary bird is not, so some checks need other tools."
    ),
    expected=["F09", "F29"],
    comparator=_DuplicateNamesComparator(),
    mistakes=[
        Mistake(
            "only the copy",
            "F29",
            "That is the second of the pair. `keep=False` marks the first as well.",
        ),
    ],
)

"""Chapter 12: counts and groups."""

from functools import cache

import numpy as np
import pandas as pd

from pcalab.exercises import Exercise, Function, Mistake, Numbers, Step, multiple_choice

TOY_COUNTS = np.array([[10, 40, 100, 250, 600], [22, 76, 200, 520, 1182], [9, 42, 110, 240, 3599]])
TOY_RATIOS = TOY_COUNTS / np.cbrt(TOY_COUNTS.prod(axis=0, dtype=float))

toy_size_factors = Exercise(
    hints=[
        "`toy / reference` divides each count by its own gene's reference.",
        'Take the median along each row of those ratios, with `axis="columns"`.',
    ],
    code='toy_size_factors = (toy / reference).median(axis="columns")',
    reason="A and C get nearly the same factor, and B about twice that. The totals said 1 : 2 : 4.",
    # From DESeq2's estimateSizeFactorsForMatrix.
    expected=pd.Series({"A": 0.794124285, "B": 1.537761920, "C": 0.834081200}),
    mistakes=[
        Mistake(
            "mean for median",
            TOY_RATIOS.mean(axis=1),
            "That is the mean of the ratios, which g5 drags about. Take their median.",
        ),
        Mistake(
            "wrong axis",
            np.median(TOY_RATIOS, axis=0),
            "That is one median for each gene. We want one for each sample, along its row.",
        ),
        Mistake(
            "ratios inverted",
            np.median(1 / TOY_RATIOS, axis=1),
            "A deeper sample should get a larger factor. Divide the counts by the reference.",
        ),
        Mistake(
            "totals for ratios",
            TOY_COUNTS.sum(axis=1) / TOY_COUNTS.sum(axis=1).mean(),
            "Those come from the totals, which g5 inflates in C. Start from `toy / reference`.",
        ),
        Mistake("median not taken", TOY_RATIOS, "Those are the ratios. Take each sample's median."),
        Mistake(
            "arithmetic mean as the reference",
            np.median(TOY_COUNTS / TOY_COUNTS.mean(axis=0), axis=1),
            "That divides by each gene's ordinary mean. Use the geometric means in `reference`.",
        ),
    ],
)

# The counts are from R, with DESeq2's size factors.
low_count_genes = Exercise(
    hints=[
        "`logged.var().nlargest(500).index` holds the names of the 500 genes.",
        "Look those names up in `gene_means`, compare with 200, and `.sum()` the True values.",
    ],
    code="""
        top_genes = logged.var().nlargest(500).index
        low_count_genes = (gene_means[top_genes] < 200).sum()
    """,
    reason="Low-count genes are a fifth of the table, but almost two thirds of the top 500.",
    expected=324,
    comparator=Numbers(rtol=0, min_digits=3),
    mistakes=[
        Mistake("all genes", 2089, "That counts over all the genes. Keep the 500 most variable."),
        Mistake(
            "variance before the log",
            0,
            "Before the log, only abundant genes vary much. Rank the variances of `logged`.",
        ),
        Mistake("least variable", 5, "Those are the 500 least variable genes. Use `nlargest`."),
        Mistake("above the threshold", 500 - 324, "That counts the means above 200, not below."),
        Mistake(
            "all 500 counted",
            500,
            "That is all of them. Compare `gene_means` with 200, not the means of `logged`. "
            "Then count the True values with `.sum()`: `len` counts the False ones too.",
        ),
        Mistake(
            "means of the raw counts",
            313,
            "Those are the means of the raw counts. Use `gene_means`, which is normalised.",
        ),
        Mistake("proportion for count", 324 / 500, "That is their proportion. How many is that?"),
        Mistake(
            "size factors omitted",
            325,
            "Nearly: that comes from the log of the raw counts. Use `logged`, which is normalised.",
        ),
    ],
)

mixed_sexes = multiple_choice(
    hints=[
        "Add up the percentages on the two axes. Where is the rest of the variance?",
        "PCA orders its components by variance, and never sees the labels.",
    ],
    expected="c",
    reason=(
        "The figure shows under a third of these genes' variance. It says nothing about the rest, "
        "where a clear difference may lie."
    ),
    distractors={
        "a": (
            "no separation taken for no effect",
            "The same samples parted by sex in the widget. Two components cannot rule out an "
            "effect in all the others.",
        ),
        "b": (
            "a plot taken for a test",
            "Nothing has been tested yet. An effect can be easy to detect, and still have less "
            "variance than PC2.",
        ),
    },
)


def _generate_cases() -> list[tuple[pd.DataFrame, pd.Series]]:
    rng, cases = np.random.default_rng(12), []
    for groups, column_count in [("abbcabbcbabb", 4), ("yxyyxyyyx", 3), ("pqrspqrspqpqp", 5)]:
        labels = pd.Series(list(groups), [f"s{row_index}" for row_index in range(len(groups))])
        shifts = np.outer(pd.factorize(labels)[0], rng.normal(size=column_count))
        values = rng.uniform(-3, 9, column_count) + shifts + rng.normal(size=shifts.shape)
        cases.append((pd.DataFrame(values, labels.index).add_prefix("gene"), labels))
    return cases


def _compute_sum_of_squares(table: pd.DataFrame) -> float:
    """Return the sum of squares from the distances between rows, as in Anderson (2001)."""
    values = table.to_numpy()
    return float(((values[:, None] - values) ** 2).sum() / (2 * len(values)))


def _compute_ss_ratio(table: pd.DataFrame, labels: pd.Series) -> float:
    """Return the between-group sum of squares divided by the within-group one."""
    ss_within = sum(_compute_sum_of_squares(table[labels == label]) for label in set(labels))
    return _compute_sum_of_squares(table) / ss_within - 1


def _compute_df_ratio(labels: pd.Series) -> float:
    """Return the within-group degrees of freedom divided by the between-group ones."""
    return (len(labels) - len(set(labels))) / (len(set(labels)) - 1)


pseudo_f = Exercise(
    hints=[
        "Start from the cell above, with `table` for `expression` and `labels` for `sex`.",
        "Between is total minus within. `n` is `len(table)`, and `g` is `labels.nunique()`. "
        "Put brackets round the top and the bottom of the fraction.",
    ],
    code="""
        def pseudo_f(table, labels):
            centroids = table.groupby(labels).transform("mean")
            total = ((table - table.mean()) ** 2).sum().sum()
            within = ((table - centroids) ** 2).sum().sum()
            n, g = len(table), labels.nunique()
            return ((total - within) / (g - 1)) / (within / (n - g))
    """,
    reason="With one column, this is the F of an ordinary analysis of variance (ANOVA).",
    expected=lambda table, labels: _compute_ss_ratio(table, labels) * _compute_df_ratio(labels),
    comparator=Function(
        _generate_cases,
        steps=[
            Step(
                "ss_within",
                "find within: square each value's distance from its group's mean, and add up",
                lambda table, labels: ((table - table.groupby(labels).transform("mean")) ** 2).sum(
                    axis=None
                ),
            ),
            Step(
                "ss_between",
                "find between: the total sum of squares, minus within",
                lambda table, ss_within: _compute_sum_of_squares(table) - ss_within,
            ),
            Step(
                "result",
                "divide between by g − 1 and within by n − g, and take their ratio",
                lambda ss_between, ss_within, labels: (
                    ss_between / ss_within * _compute_df_ratio(labels)
                ),
            ),
        ],
        forbidden={"pcalab.stats": "Work it out from the sums of squares, without `lab`."},
    ),
    mistakes=[
        Mistake(
            "degrees of freedom omitted",
            _compute_ss_ratio,
            "That is between over within. First divide each by its degrees of freedom.",
        ),
        Mistake(
            "total for between",
            lambda table, labels: (
                (_compute_ss_ratio(table, labels) + 1) * _compute_df_ratio(labels)
            ),
            "You have the total on top. Subtract within from it, to get between.",
        ),
        Mistake(
            "denominator not in parentheses",
            lambda table, labels: (
                _compute_ss_ratio(table, labels)
                / (labels.nunique() - 1)
                / (len(labels) - labels.nunique())
            ),
            "That divides by within, and then again by n − g. Put brackets round the bottom of "
            "the fraction: `(within / (n - g))`.",
        ),
        Mistake(
            "counts for degrees of freedom",
            lambda table, labels: _compute_ss_ratio(table, labels) * len(labels) / labels.nunique(),
            "That divides by g and by n. The degrees of freedom are g − 1 and n − g.",
        ),
        Mistake(
            "two groups assumed",
            lambda table, labels: _compute_ss_ratio(table, labels) * (len(labels) - 2),
            "That is right only for two groups. Count them with `labels.nunique()`.",
        ),
        Mistake(
            "degrees of freedom swapped",
            lambda table, labels: _compute_ss_ratio(table, labels) / _compute_df_ratio(labels),
            "The degrees of freedom are swapped: g − 1 goes with between, and n − g with within.",
        ),
        Mistake(
            "R² for F",
            lambda table, labels: 1 - 1 / (1 + _compute_ss_ratio(table, labels)),
            "That is R², between over the total. F compares between with within.",
        ),
    ],
)

four_against_four = Exercise(
    hints=[
        "The real labels are one of the 70 ways. Any way that mixes the two groups has a lower F.",
        "What happens to F if the two groups swap names?",
    ],
    code="four_against_four = 2 / 70",
    reason=(
        "The real labels and their mirror image tie for the largest F, so p is 0.029 at best. "
        "Three against three have only 20 ways, and 2 / 20 is chapter 11's 0.1."
    ),
    expected=1 / 35,  # the number of partitions of eight samples into two sets of four
    mistakes=[
        Mistake(
            "mirror image not counted",
            1 / 70,
            "The real labels are one way. Does any other give exactly the same two groups?",
        ),
        Mistake(
            "999 distinct shuffles assumed",
            0.001,
            "That needs 999 shuffles that all fall short. Here there are only 70 ways in all.",
        ),
        Mistake(
            "real labels not counted", 0, "The real labels are one of the ways, so p is never 0."
        ),
        Mistake(
            "real labels counted twice",
            3 / 71,
            "A list of every way already includes the real labels. There is no need to add 1.",
        ),
        Mistake(
            "count for proportion", 2, "Two ways, yes. What proportion of all the ways is that?"
        ),
        Mistake("three against three", 0.1, "That is for three against three, with 20 ways."),
    ],
)

# The values are from vegan's adonis2, and sva's ComBat.
f_after_batch = Exercise(
    hints=[
        "The table comes first, then the labels to test, and then `covariates=`.",
        "Test `status`, with `covariates=batch`, and take `.f_statistic` of the result.",
    ],
    code="f_after_batch = lab.permanova(bladder, status, covariates=batch).f_statistic",
    reason=(
        "F is 8.748, against 8.707 with no covariate, and p is 0.001. Status lost some of its sum "
        "of squares to batch, but so did the noise. The difference is more than a batch effect."
    ),
    expected=8.747822,
    comparator=Numbers(min_digits=3),
    mistakes=[
        Mistake(
            "batch not in the model",
            8.707294,
            "That is status alone. `strata=` changes only the shuffles: use `covariates=`.",
        ),
        Mistake(
            "group and covariate swapped",
            3.46309,
            "That tests batch after status. We want status after batch.",
        ),
        Mistake("R² for F", 0.2071858, "That is the R² that status adds. Give `.f_statistic`."),
        Mistake("p for F", 0.001, "That is the p-value. Give `.f_statistic`."),
        Mistake(
            "ComBat before the test",
            18.90648,
            "That table has been through ComBat, which inflates F. Test `bladder` as it is.",
        ),
    ],
)


@cache
def _compute_held_out_accuracy(centering: str = "train") -> float:
    """Classify the chapter's new samples by the nearer centroid, which equals the PLS-DA rule.

    `centering` names the means subtracted from the test samples: "train", "test" or "none".
    """
    train_values, test_values = np.split(np.random.default_rng(12).normal(size=(240, 2000)), [40])
    centroids = train_values.reshape(20, 2, -1).mean(axis=0) - train_values.mean(axis=0)
    means = {"train": train_values.mean(axis=0), "test": test_values.mean(axis=0), "none": 0}
    centered_values = test_values - means[centering]
    predicted_groups = np.linalg.norm(centered_values[:, None] - centroids, axis=2).argmin(axis=1)
    return float(np.mean(predicted_groups == np.arange(200) % 2))


held_out_accuracy = Exercise(
    hints=[
        "The scores are `(new_noise - noise.mean()) @ direction`.",
        'The rule is right where `scores > 0` equals `new_group == "B"`. The `.mean()` of True '
        "and False values is the proportion that are True.",
    ],
    code="""
        held_out_scores = (new_noise - noise.mean()) @ direction
        held_out_accuracy = ((held_out_scores > 0) == (new_group == "B")).mean()
    """,
    reason=(
        "About what tossing a coin would give. The direction had fitted the noise in the first 40 "
        "samples: that is overfitting. Trust a PLS-DA plot only if it was checked on held-out data."
    ),
    expected=_compute_held_out_accuracy,
    comparator=Numbers(proportion=True, min_digits=3),
    mistakes=[
        Mistake(
            "training samples reused",
            1,
            "Those samples helped to find the direction. Keep `direction`, and score `new_noise`.",
        ),
        Mistake(
            "error rate for accuracy",
            lambda: 1 - _compute_held_out_accuracy(),
            "That is the proportion that the rule gets wrong. A score above 0 predicts B.",
        ),
        Mistake(
            "count for proportion",
            lambda: 200 * _compute_held_out_accuracy(),
            "That is how many are right. Divide by the number of new samples.",
        ),
        Mistake(
            "centred on the new means",
            lambda: _compute_held_out_accuracy("test"),
            "That centres the new samples on their own means. Subtract `noise.mean()` instead.",
        ),
        Mistake(
            "not centred",
            lambda: _compute_held_out_accuracy("none"),
            "Subtract `noise.mean()` from the new samples before you project them.",
        ),
        Mistake(
            "booleans compared with labels",
            0,
            'True and False never equal "A" or "B". Compare `scores > 0` with `new_group == "B"`.',
        ),
        Mistake("guessed", 0.5, "A good guess. Now work out what these 200 samples give."),
    ],
)

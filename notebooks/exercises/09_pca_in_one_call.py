"""Chapter 9: PCA in one call."""

from functools import cache

import numpy as np
import pandas as pd

from pcalab import datasets
from pcalab.exercises import Exercise, Function, Mistake, Names, Numbers, Step, multiple_choice


@cache
def _load_counts() -> pd.DataFrame:
    return datasets.simulate_counts(changed=60, fold_change=2.5)[0]


def _compute_scores(table: pd.DataFrame | np.ndarray, component: int) -> np.ndarray:
    """Return the scores on `component`, up to a scale factor, from the samples' Gram matrix."""
    centered_values = np.asarray(table) - np.asarray(table).mean(axis=0)
    return np.linalg.eigh(centered_values @ centered_values.T).eigenvectors[:, -component]


def _compute_top_proportion(values: np.ndarray) -> float:
    return float(np.sort(values)[-150:].sum() / values.sum())


loudest_genes_share = Exercise(
    hints=[
        "`counts.var()` gives one variance for each gene. Their sum is the total variance.",
        "Keep the largest with `.nlargest(150)`, add them up, and divide by the total.",
    ],
    code="""
        gene_variances = counts.var()
        loudest_genes_share = gene_variances.nlargest(150).sum() / gene_variances.sum()
    """,
    reason=(
        "One gene in a hundred holds over half of the variance, just by having large counts. "
        "A PCA of raw counts hardly hears the rest."
    ),
    expected=lambda: _compute_top_proportion(_load_counts().to_numpy().var(axis=0)),
    comparator=Numbers(proportion=True),
    mistakes=[
        Mistake(
            "sds for variances",
            lambda: _compute_top_proportion(_load_counts().to_numpy().std(axis=0)),
            "Variances add up to the total, but standard deviations do not. Use `.var()`.",
        ),
        Mistake(
            "the other genes",
            lambda: 1 - _compute_top_proportion(_load_counts().to_numpy().var(axis=0)),
            "That is the proportion held by all the other genes.",
        ),
        Mistake(
            "the quietest genes",
            lambda: _compute_top_proportion(-_load_counts().to_numpy().var(axis=0)),
            "Those 150 vary least. Sorting puts the smallest first, unless you ask otherwise.",
        ),
        Mistake(
            "proportion of the genes",
            0.01,
            "That is their proportion of the genes. Is their proportion of the variance the same?",
        ),
    ],
)

towering_component = multiple_choice(
    hints=[
        "What does PCA look for? Does it know which samples were treated?",
        "Look at where the two colours lie on PC2.",
    ],
    expected="b",
    reason=(
        "PC1 is the largest source of variation, whatever that is. The treatment is there, on "
        "the far smaller PC2. The next job is to find out what PC1 follows."
    ),
    distractors={
        "a": (
            "the biology must be on PC1",
            "We know that the treatment changed 60 genes. A real effect can still be smaller "
            "than another one.",
        ),
        "c": (
            "the largest variance is the biology",
            "Size is no guide to cause. A technical effect can touch every gene at once, so it "
            "is often the largest of all.",
        ),
    },
)


def _correlate_with_depth(component: int) -> float:
    scores = _compute_scores(np.log2(_load_counts().to_numpy() + 1), component)
    return abs(float(np.corrcoef(scores, _load_counts().to_numpy().sum(axis=1))[0, 1]))


library_correlation = Exercise(
    hints=[
        "Both are columns of `view.scores`.",
        "For two columns `x` and `y`, the correlation is `x.corr(y)`.",
    ],
    code='library_correlation = view.scores["PC1"].corr(view.scores["library_size"])',
    reason="PC1 is little more than a measure of how deeply each sample was sequenced.",
    expected=lambda: _correlate_with_depth(1),
    comparator=Numbers(any_sign=True),
    mistakes=[
        Mistake(
            "the wrong component", lambda: _correlate_with_depth(2), "That is PC2's. We want PC1's."
        ),
        Mistake(
            "correlation squared",
            lambda: _correlate_with_depth(1) ** 2,
            "That is the square of the correlation. Take its root.",
        ),
    ],
)


def _generate_cases() -> list[tuple[pd.DataFrame, int]]:
    """Return tables with similar variances, so that another dispersion measure fails."""
    rng, cases = np.random.default_rng(9), []
    for row_count, gene_count, n in [(12, 30, 3), (8, 60, 14), (10, 40, 1), (6, 90, 25)]:
        means, sds = rng.uniform(-5, 15, gene_count), rng.uniform(1, 2, gene_count)
        table = pd.DataFrame(rng.normal(means, sds, (row_count, gene_count)))
        cases.append((table.add_prefix("gene").add_prefix("sample", axis="index"), n))
    return cases


def _select_top_names(values: np.ndarray, names: pd.Index, n: int) -> list[str]:
    return list(names[np.argsort(values)[-n:]])


most_variable_genes = Exercise(
    hints=[
        "`table.var()` is a Series, whose index holds the genes' names.",
        "Take its `.nlargest(n)`, and return the `.index` of that.",
    ],
    code="""
        def most_variable_genes(table, n):
            return table.var().nlargest(n).index
    """,
    reason=(
        "The names, which are the `.index` of the largest variances, pick the columns for a PCA. "
        "Choose after taking logs, and before any scaling, which would give every gene a variance "
        "of 1."
    ),
    expected=lambda table, n: _select_top_names(table.to_numpy().var(axis=0), table.columns, n),
    comparator=Function(
        _generate_cases,
        returns=Names(),
        steps=[
            Step(
                "variances",
                "find the variance of each column",
                lambda table: table.var(),
                alternatives=lambda table: [table.var(ddof=0), table.std(), table.std(ddof=0)],
            ),
            Step(
                "result",
                "keep the `n` largest variances, and return their columns' names",
                lambda variances, n: variances.nlargest(n).index,
            ),
        ],
    ),
    mistakes=[
        Mistake(
            "the least variable",
            lambda table, n: _select_top_names(-table.to_numpy().var(axis=0), table.columns, n),
            "Those vary least. Sorting puts the smallest first, unless you ask otherwise.",
        ),
        Mistake(
            "means for variances",
            lambda table, n: _select_top_names(table.to_numpy().mean(axis=0), table.columns, n),
            "Those have the highest means. We want the genes that differ most between samples.",
        ),
        Mistake(
            "wrong axis",
            lambda table, n: _select_top_names(table.to_numpy().var(axis=1), table.index, n),
            "Those are samples. Take the variance down each column, not along each row.",
        ),
    ],
)

picked_genes = multiple_choice(
    hints=[
        "In the widget, tick “Made-up groups” and choose by “difference between groups”.",
        "Among 15,000 noisy genes, how many will happen to be higher in one group?",
    ],
    expected="c",
    reason=(
        "Among thousands of genes, some differ between any two groups by luck, and picking them "
        "builds the split into the table. That is double dipping. The test is whether they also "
        "separate new samples."
    ),
    distractors={
        "a": (
            "PCA of chosen genes is unsupervised",
            "PCA did not see the labels, but the step before it did. Try the made-up groups.",
        ),
        "b": (
            "much variance explained proves an effect",
            "Genes picked for one pattern all agree, which makes PC1 large. Look at its variance "
            "explained for the made-up groups.",
        ),
    },
)


@cache
def _compute_sorted_loadings() -> pd.Series:
    """Return PC1's loadings, up to a scale factor, in ascending order."""
    counts = _load_counts().to_numpy()
    expression = np.log2(1e6 * counts / counts.sum(axis=1, keepdims=True) + 1)
    loadings = _compute_scores(expression, 1) @ (expression - expression.mean(axis=0))
    loadings *= np.sign(loadings[np.abs(loadings).argmax()])
    return pd.Series(loadings, _load_counts().columns).sort_values()


leading_genes = Exercise(
    hints=[
        "A loading of −0.05 weighs as much as one of +0.05.",
        "Remove the signs with `.abs()`, then take `.nlargest(10)` and its `.index`.",
    ],
    code="leading_genes = all_loadings.abs().nlargest(10).index",
    reason="The sign only says at which end of the component a gene is high. The size counts.",
    expected=lambda: (_compute_sorted_loadings() ** 2).sort_values().index[-10:],
    comparator=Names(),
    mistakes=[
        Mistake(
            "only positive loadings",
            lambda: _compute_sorted_loadings().index[-10:],
            "Those are the ten highest. Genes with large negative loadings weigh as much.",
        ),
        Mistake(
            "only negative loadings",
            lambda: _compute_sorted_loadings().index[:10],
            "Those are the ten lowest. Genes with large positive loadings weigh as much.",
        ),
        Mistake(
            "five from each end",
            lambda: _compute_sorted_loadings().index[np.arange(-5, 5)],
            "Those are five from each end. Rank all the genes together, without their signs.",
        ),
        Mistake(
            "the lightest genes",
            lambda: (_compute_sorted_loadings() ** 2).sort_values().index[:10],
            "Those weigh least. Sorting puts the smallest first, unless you ask otherwise.",
        ),
    ],
)

genes_in_pc1 = Exercise(
    hints=[
        "`all_loadings != 0` is True or False for each gene.",
        "Adding up True and False counts the Trues: use `.sum()`.",
    ],
    code="genes_in_pc1 = (all_loadings != 0).sum()",
    reason=(
        "PC1 is a linear combination of every gene, most with tiny loadings. PCA picks none: the "
        "cut at ten was ours. Scoring a new sample takes all of them."
    ),
    expected=15_000,
    comparator=Numbers(rtol=0, min_digits=5),
    mistakes=[
        Mistake("PCA picks variables", 10, "Ten was our own cut. Count the loadings themselves."),
        Mistake("PCA finds the true genes", 60, "That many were planted, but PCA is not told."),
        Mistake("the shortlist", 100, "That is the shortlist. Count in `all_loadings`."),
        Mistake(
            "only positive loadings",
            lambda: (_compute_sorted_loadings() > 0).sum(),
            "Those are the positive loadings. Negative ones are not zero either.",
        ),
    ],
)

# The expected values for the pasta data are from R's prcomp and lm.
scaled_pasta_share = Exercise(
    hints=[
        "Call `lab.show_pca(pasta, scale=True)`.",
        "Read the title of the horizontal axis, or keep the result and use `.fit.explained`.",
    ],
    code="""
        scaled_pasta = lab.show_pca(pasta, color=origin, scale=True)
        plt.show()
        scaled_pasta_share = scaled_pasta.fit.explained["PC1"]
    """,
    reason=(
        "PC1 falls from 52.6% to 26.0%. Much of its lead came from two traits with large codes, "
        "and not from traits that go together."
    ),
    expected=0.25989476,
    comparator=Numbers(proportion=True),
    mistakes=[
        Mistake(
            "unscaled data",
            0.52567794,
            "That is the proportion without scaling. Pass `scale=True`.",
        ),
        Mistake(
            "the wrong component",
            0.20868857,
            "That is the proportion of variance explained by PC2. PC1 runs across.",
        ),
        Mistake(
            "variance for proportion",
            3.8984214,
            "That is PC1's variance. Divide it by the total variance of the scaled traits.",
        ),
    ],
)

recipe_r_squared = Exercise(
    hints=[
        '`pasta.drop(columns=["Provenance", "Italian_region"])` leaves only the recipes.',
        'Fit that with `lab.pca`, then take `lab.r_squared(fit, origin).loc["origin", "PC2"]`.',
    ],
    code="""
        recipe_fit = lab.pca(pasta.drop(columns=["Provenance", "Italian_region"]))
        recipe_r_squared = lab.r_squared(recipe_fit, origin).loc["origin", "PC2"]
    """,
    reason="R² falls from 0.77 to 0.14. PC2 showed the origin mostly because we had put it in.",
    expected=0.13676124,
    comparator=Numbers(proportion=True),
    mistakes=[
        Mistake("origin left in", 0.77089020, "That is the old fit. Fit the smaller table."),
        Mistake(
            "region left in",
            0.75426420,
            "`Italian_region` still gives the origin away. Drop it too.",
        ),
        Mistake("provenance left in", 0.16432344, "`Provenance` is still there. Drop it too."),
        Mistake("the wrong component", 0.01961860, "That is the R² on PC1. We want PC2."),
        Mistake("scaled data", 0.24842356, "That is for scaled traits. Leave out `scale=True`."),
    ],
)

true_aspect = multiple_choice(
    hints=[
        "The scores on both axes are in the same units, like kilometres east and north on a map.",
        "Run the cell above without `equal=False`. What shape does the cloud take by itself?",
    ],
    expected="a",
    reason=(
        "With equal units, `show_pca`'s default, the cloud is flatter because PC3's "
        "scores really are small, and a ruler on the page measures true distances."
    ),
    distractors={
        "b": (
            "aspect is the ratio of variances",
            "PC3's scores are already smaller. Shrinking their axis too would flatten the cloud "
            "twice over, and hide real distances.",
        ),
        "c": (
            "the aspect does not matter",
            "The eye judges distances before it reads percentages. On a stretched axis, a small "
            "distance looks like a large one.",
        ),
    },
)

"""Chapter 8: many dimensions."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pcalab import datasets
from pcalab.exercises import (
    Exercise,
    Function,
    InvalidAnswerError,
    Mistake,
    Numbers,
    Step,
    multiple_choice,
)
from pcalab.stats.pca import pca

# Equal loadings on one block give a variance of 6.6, on the other 1.8, and a covariance of 0.8,
# which leaves a 2 × 2 problem. Every contrast within a block has variance 1 - 0.8.
TRUE_EIGENVALUES = np.array([4.2 + 6.4**0.5, 4.2 - 6.4**0.5, *[0.2] * 8])


class _EigenvaluesComparator(Numbers):
    """Eigenvalues, without the eigenvectors that NumPy returns beside them."""

    def parse_answer(self, answer: Any) -> Any:
        if isinstance(answer, tuple) and hasattr(answer, "eigenvectors"):
            raise InvalidAnswerError(
                "That holds the eigenvectors too. Keep only its `.eigenvalues`."
            )
        return super().parse_answer(answer)


true_eigenvalues = Exercise(
    hints=[
        "Chapter 7 found the components of a correlation matrix with no table at all.",
        "`np.linalg.eigh(truth)` returns two things. Keep the first, its `.eigenvalues`.",
    ],
    code="true_eigenvalues = np.linalg.eigh(truth).eigenvalues[::-1]",
    reason=(
        "Two are large, 6.73 and 1.67, because there are two blocks. The other eight are all "
        "0.2: the part of each variable that it shares with no other."
    ),
    expected=TRUE_EIGENVALUES,
    comparator=_EigenvaluesComparator(any_order=True),
    mistakes=[
        Mistake(
            "the sample for the truth",
            lambda: pca(datasets.simulate_blocks(seed=1), scale=True).variances,
            "Those come from our 100 samples. Use the matrix `truth`.",
        ),
        *(
            Mistake(
                f"the matrix for a table, {scaling_label}",
                lambda scale=scale: pca(datasets.block_correlations(), scale=scale).variances,
                "`lab.pca` took the rows of `truth` for ten samples. It is a covariance matrix "
                "already, so go straight to its eigenvalues.",
            )
            for scaling_label, scale in [("unscaled", False), ("scaled", True)]
        ),
        Mistake("the diagonal", np.ones(10), "Those are the variables' own variances."),
        Mistake("sds for variances", TRUE_EIGENVALUES**0.5, "Those are their square roots."),
        Mistake(
            "proportions for variances",
            TRUE_EIGENVALUES / 10,
            "Those are proportions of variance explained. We want the variances themselves.",
        ),
    ],
)


def _count_components_below_90_percent() -> int:
    eigenvalues = np.linalg.svd(datasets.simulate_blocks(seed=1).corr(), compute_uv=False)
    return int((eigenvalues.cumsum() < 0.9 * eigenvalues.sum()).sum())


components_for_90 = Exercise(
    hints=[
        "Add up the proportions in `fit.explained`, one component at a time.",
        "Look at `fit.explained.cumsum()`, and count up to the first total of 0.9 or more.",
    ],
    code="components_for_90 = (fit.explained.cumsum() < 0.9).sum() + 1",
    reason="It takes five. We planted two dimensions, so the other three are noise.",
    expected=lambda: _count_components_below_90_percent() + 1,
    mistakes=[
        Mistake(
            "one short",
            _count_components_below_90_percent,
            "That many fall just short of 90%. Positions count from 0, but components from 1.",
        ),
        Mistake("the elbow", 2, "That is how many stand out. Do they add up to 90%?"),
    ],
)

sloping_scree = multiple_choice(
    hints=[
        "Try each rule on the right-hand plot. What does it find?",
        "Now recall how many dimensions we planted in that table.",
    ],
    expected="d",
    reason=(
        "Noise alone drew that very plot. Before we believe a component, we need to know how "
        "large chance would have made it."
    ),
    distractors={
        "a": (
            "an elbow finds the true dimension",
            "Bends appear by chance too. How many dimensions lie behind the bend above?",
        ),
        "b": (
            "90% finds the true dimension",
            "Any table reaches 90% in the end, whether its variables are related or not.",
        ),
        "c": (
            "PC1 is always real",
            "Some direction has to come first, and it beats the average even in random numbers.",
        ),
    },
)


def _generate_cases() -> list[tuple[np.ndarray, np.ndarray]]:
    """Return test cases, with edge cases for variances below, at and above the thresholds."""
    pairs = [
        ([2.2, 1.5, 0.7, 0.4, 0.2], [1.6, 1.3, 1.0, 0.8, 0.5]),
        ([1.7, 1.1, 1.05, 0.6, 0.55], [1.6, 1.3, 1.0, 0.8, 0.5]),
        ([1.4, 1.2, 1.05, 0.75, 0.6], [1.6, 1.3, 1.0, 0.8, 0.5]),
        ([2.6, 1.7, 1.2, 0.95, 0.3, 0.15, 0.1], [1.9, 1.5, 1.15, 0.9, 0.8, 0.6, 0.4]),
        ([1.9, 1.08, 0.02], [1.4, 1.05, 0.8]),
        ([2.0, 1.25, 0.5, 0.25], [1.5, 1.25, 0.9, 0.7]),
        ([3.1, 2.4, 1.6], [1.8, 1.5, 1.3]),
    ]
    return [(np.array(variances), np.array(thresholds)) for variances, thresholds in pairs]


def _count_retained_components(variances: np.ndarray, thresholds: np.ndarray) -> int:
    return int(np.cumprod(variances > thresholds).sum())


components_kept = Exercise(
    hints=[
        "Walk along the two arrays together with `zip`, counting as you go.",
        "Start with `kept = 0`. For each pair, `break` if the variance is not above its "
        "threshold, and otherwise add 1.",
    ],
    code="""
        def components_kept(variances, thresholds):
            kept = 0
            for variance, threshold in zip(variances, thresholds, strict=True):
                if variance <= threshold:
                    break
                kept += 1
            return kept
    """,
    reason=(
        "Stopping at the first failure matters. Among many small components, one or two will "
        "pass their thresholds by luck."
    ),
    expected=_count_retained_components,
    comparator=Function(
        _generate_cases,
        returns=Numbers(rtol=0),
        steps=[
            Step(
                "result",
                "count from the left while each variance is above its own threshold, and return "
                "the count at the first that is not, or at the end",
                _count_retained_components,
            )
        ],
    ),
    mistakes=[
        Mistake(
            "did not stop",
            lambda variances, thresholds: (variances > thresholds).sum(),
            "That counts every component above its threshold. Stop at the first that is not.",
        ),
        Mistake(
            "one too many",
            lambda variances, thresholds: _count_retained_components(variances, thresholds) + 1,
            "That also keeps the first component that fails.",
        ),
        Mistake(
            "compared with 1",
            lambda variances, thresholds: (variances > 1).sum(),
            "That keeps eigenvalues above 1, as noise often is. Use the thresholds.",
        ),
        Mistake(
            "one threshold for all",
            lambda variances, thresholds: _count_retained_components(variances, thresholds[0]),
            "That compares every variance with the first threshold. Each component has its own "
            "threshold.",
        ),
        Mistake(
            "tie kept",
            lambda variances, thresholds: np.cumprod(variances >= thresholds).sum(),
            "That keeps a component that only equals its threshold. It must be above it.",
        ),
        Mistake(
            "no failure overlooked",
            lambda variances, thresholds: np.argmax(variances <= thresholds),
            "When no component fails, that returns 0. It should then keep them all.",
        ),
        Mistake(
            "one too few",
            lambda variances, thresholds: _count_retained_components(variances, thresholds) - 1,
            "That is the position of the last component kept, counted from 0. Return the count.",
        ),
    ],
)

tied_components = multiple_choice(
    hints=[
        "Look back at the true eigenvalues of PC3 to PC10: the diamonds in the widget.",
        "In a perfectly round cloud, which line is the best one?",
    ],
    expected="a",
    reason=(
        "Eight directions tie for third place, and so does every linear combination of them. "
        "Chance picks the winner, and a new study picks another."
    ),
    distractors={
        "b": (
            "only signs are arbitrary",
            "That holds for a component whose eigenvalue stands clear of its neighbours'. "
            "Does this one?",
        ),
        "c": (
            "more samples settle a tie",
            "More samples settle a close race. But are the true eigenvalues close, or equal?",
        ),
    },
)

genotype_chances = Exercise(
    hints=[
        "Each of the two copies is the rarer allele with chance 0.3, and the other with 0.7.",
        "Multiply the chances for the two copies. One of each can happen in two ways.",
    ],
    code="genotype_chances = [0.7**2, 2 * 0.3 * 0.7, 0.3**2]",
    reason="It is like counting heads in two tosses of a bent coin, and is how we simulate people.",
    expected=[0.49, 0.42, 0.09],
    comparator=Numbers(proportion=True),
    mistakes=[
        Mistake(
            "one way to be mixed",
            [0.49, 0.21, 0.09],
            "Those do not add up to 1. The single copy can come from either parent.",
        ),
        Mistake(
            "alleles swapped",
            [0.09, 0.42, 0.49],
            "That counts the commoner allele. Begin with no copies of the rarer one.",
        ),
    ],
)

small_share = multiple_choice(
    hints=[
        "Slide from end to end, and compare the two curves with the score plot.",
        "Each new SNP adds 1 to the total variance. How much of that is about population?",
    ],
    expected="c",
    reason=(
        "Each SNP brings a little signal and much noise. The signals add up along one direction, "
        "while the noise is spread over all of them. A real pattern can explain little of the "
        "variance."
    ),
    distractors={
        "a": (
            "variance explained measures importance",
            "Look at the score plot where PC1 explains the most variance. Are the populations "
            "apart there?",
        ),
        "b": (
            "PCA uses the labels",
            "PCA never saw the labels. We used them only to colour the points afterwards.",
        ),
    },
)


@dataclass(frozen=True)
class _FirstTwoComponentsComparator(Numbers):
    """Scores on PC1 and PC2. Any further components are ignored."""

    def parse_answer(self, answer: Any) -> Any:
        scores: Any = super().parse_answer(answer)
        if isinstance(scores, pd.DataFrame):
            return scores[["PC1", "PC2"]] if {"PC1", "PC2"} <= {*scores} else scores.iloc[:, :2]
        return scores[:, :2] if isinstance(scores, np.ndarray) and scores.ndim == 2 else scores


def _compute_new_scores(mistake: str = "") -> pd.DataFrame:
    """Return the new samples' expected scores, or their scores with the named `mistake`."""
    reference_genotypes, _ = datasets.simulate_snps()
    new_genotypes, _ = datasets.simulate_snps(sizes=(50, 0), draw=1)
    fit = pca(reference_genotypes, scale=True, n_components=2)
    match mistake:
        case "refitted on the new people":
            return pca(new_genotypes, scale=True, n_components=2).scores
        case "refitted on everyone":
            return pca(
                pd.concat([reference_genotypes, new_genotypes]), scale=True, n_components=2
            ).scores.loc[new_genotypes.index]
        case "centred on their own mean":
            new_genotypes = new_genotypes - new_genotypes.mean() + fit.means
        case "standardised on their own":
            z_scores = (new_genotypes - new_genotypes.mean()) / new_genotypes.std()
            new_genotypes = z_scores * fit.scales + fit.means
        case "scaled by their own sds":
            z_scores = (new_genotypes - fit.means) / new_genotypes.std()
            new_genotypes = z_scores * fit.scales + fit.means
        case "raw genotypes":
            new_genotypes = new_genotypes * fit.scales + fit.means
        case "not centred":
            new_genotypes = new_genotypes + fit.means
        case "divisor n":
            z_scores = (new_genotypes - fit.means) / reference_genotypes.std(ddof=0)
            new_genotypes = z_scores * fit.scales + fit.means
        case "not scaled":
            new_genotypes = (new_genotypes - fit.means) * fit.scales + fit.means
    return fit.transform(new_genotypes)


MISTAKE_REPLIES = {
    "refitted on the new people": (
        "A new PCA draws a new score plot, of how the newcomers differ from each other. Use the "
        "loadings that we already have."
    ),
    "refitted on everyone": (
        "Fitting again moves the axes, and everyone on them. Keep the first fit as it is, and use "
        "its loadings."
    ),
    "centred on their own mean": "Their own mean puts the newcomers in the middle, whoever they "
    "are. Subtract the means of the first 200 people.",
    "standardised on their own": "Their own means and sds erase what sets the newcomers apart. "
    "Use those of the first 200 people.",
    "scaled by their own sds": "The means are right. Take the sds from the first 200 people too.",
    "raw genotypes": "The loadings apply to standardised SNPs. Centre and scale first.",
    "not centred": "The plot's origin is the mean of the first 200 people. Subtract it first.",
    "divisor n": "Nearly. NumPy's `std` divides by n: pass `ddof=1`, or use pandas' `.std()`.",
    "not scaled": "The PCA was fitted to scaled SNPs. Divide by the first 200 people's sds too.",
}

new_scores = Exercise(
    hints=[
        "Do to the newcomers exactly what was done to `genotypes`, with the very same numbers.",
        "Subtract `genotypes.mean()`, divide by `genotypes.std()`, and multiply by "
        "`snp_fit.loadings` with `@`.",
    ],
    code="""
        on_our_scale = (newcomers - genotypes.mean()) / genotypes.std()
        new_scores = on_our_scale @ snp_fit.loadings[["PC1", "PC2"]]
    """,
    reason=(
        "Means, standard deviations and loadings all come from the first 200 people. So this "
        "works for a single newcomer too."
    ),
    expected=_compute_new_scores,
    comparator=_FirstTwoComponentsComparator(),  # the existing fit determines the signs
    mistakes=[
        Mistake(mistake, partial(_compute_new_scores, mistake), reply)
        for mistake, reply in MISTAKE_REPLIES.items()
    ],
)

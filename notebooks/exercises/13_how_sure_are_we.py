"""Chapter 13: bootstrap intervals, outliers and missing values."""

import numpy as np
import pandas as pd

from pcalab import datasets
from pcalab.exercises import Exercise, Function, Mistake, Numbers, Step, multiple_choice
from pcalab.exercises.replies import DIVISOR_N_REPLY

NO_SQUARE_ROOT_REPLY = "Those are the squared distances. Take the square root of each."


def _generate_cases() -> list[tuple[pd.Series, pd.Series]]:
    """Return unit vectors for which no single entry, nor the sum, determines the alignment."""
    pairs = [
        ([0.1, -0.8, 0.5, 0.3], [0.2, 0.9, -0.3, 0.1]),
        ([-0.1, 0.7, -0.7], [0.2, 0.6, -0.8]),
        ([0.8, -0.6], [-0.6, 0.8]),
        ([0.6, -0.5, -0.5, -0.4], [0.5, 0.6, 0.5, 0.4]),
        ([-0.6, 0.5, 0.4, 0.5, 0.1], [0.6, 0.5, 0.5, 0.3, -0.1]),
        ([0.9, -0.1, -0.2], [0.8, 0.4, 0.3]),
        ([0.5, 0.6, -0.7], [-0.3, 0.8, 0.5]),
    ]
    return [
        tuple(
            pd.Series(vector / np.linalg.norm(vector), list("abcde")[: len(vector)])
            for vector in pair
        )
        for pair in pairs
    ]


def _select_nearest_sign(loadings: pd.Series, reference: pd.Series) -> pd.Series:
    return min(loadings, -loadings, key=lambda candidate: np.linalg.norm(candidate - reference))


align_loadings = Exercise(
    hints=[
        "`loadings @ reference` is one number. Its sign says whether the two agree.",
        "If that number is below 0, return `-loadings`. Otherwise return `loadings`.",
    ],
    code="""
        def align_loadings(loadings, reference):
            if loadings @ reference < 0:
                return -loadings
            return loadings
    """,
    reason="All the signs flip together or none do, so the line itself is unchanged.",
    expected=_select_nearest_sign,
    comparator=Function(
        _generate_cases,
        steps=[
            Step(
                "dot_product",
                "take the dot product of the loadings and the reference",
                lambda loadings, reference: loadings @ reference,
            ),
            Step(
                "result",
                "negate all the loadings if the dot product is negative",
                lambda loadings, dot_product: loadings * np.sign(dot_product),
            ),
        ],
    ),
    mistakes=[
        Mistake(
            "absolute values",
            lambda loadings, reference: loadings.abs(),
            "That makes every loading positive, which is another line. Flip all or none.",
        ),
        Mistake(
            "each sign copied",
            lambda loadings, reference: loadings.abs() * np.sign(reference),
            "That gives each loading the reference's sign, so no interval could ever include 0. "
            "Decide once for the whole component, from the dot product.",
        ),
        Mistake(
            "first loading decides",
            lambda loadings, reference: loadings * np.sign(loadings * reference).iloc[0],
            "A small loading can change sign by chance. Let them all decide, with the dot product.",
        ),
        Mistake(
            "condition reversed",
            lambda loadings, reference: -_select_nearest_sign(loadings, reference),
            "Yours always point away from the reference. Flip when the dot product is negative.",
        ),
        Mistake(
            "always negated",
            lambda loadings, reference: -loadings,
            "That flips every refit. Leave alone those that already agree with the reference.",
        ),
        Mistake(
            "correlation for dot product",
            lambda loadings, reference: loadings * np.sign(loadings.corr(reference)),
            "A correlation centres the loadings first, which can change its sign. "
            "Use the dot product, `loadings @ reference`.",
        ),
        Mistake(
            "multiplied by the dot product",
            lambda loadings, reference: loadings * (loadings @ reference),
            "That also shrinks the loadings. Use only the sign of the dot product.",
        ),
    ],
)


def _compute_unaligned_interval() -> np.ndarray:
    """Repeat the chapter's resampling: the signs from the SVD depend on the LAPACK build."""
    log_lengths = np.log2(datasets.crabs().select_dtypes("number").to_numpy())
    resamples = np.random.default_rng(0).choice(log_lengths, (1000, len(log_lengths)))
    vt = np.linalg.svd(resamples - resamples.mean(axis=1, keepdims=True), full_matrices=False).Vh
    return np.quantile(vt[:, 1, 3], [0.025, 0.975])  # PC2, carapace_width


# From R's prcomp and quantile, on the row indices that the chapter draws.
loading_interval = Exercise(
    hints=[
        "You need the values with 2.5% and with 97.5% of the refits below them.",
        'Give `aligned["carapace_width"].quantile` a list of those two, as fractions.',
    ],
    code='loading_interval = aligned["carapace_width"].quantile([0.025, 0.975])',
    reason="The interval runs from −0.17 to 0.03. The estimate of −0.07 alone hid that doubt.",
    expected=[-0.173349, 0.026063],
    comparator=Numbers(any_order=True, atol=0.0012),
    mistakes=[
        Mistake(
            "signs not aligned",
            _compute_unaligned_interval,
            "The rows of `resampled` still have arbitrary signs. Use `aligned`.",
        ),
        Mistake(
            "90% interval",
            [-0.152218, 0.005051],
            "That cuts 5% from each end, and keeps 90%. Share the 5% between the two ends.",
        ),
        Mistake(
            "full range",
            [-0.213972, 0.101634],
            "Those are the two most extreme refits. Cut 2.5% off each end.",
        ),
        Mistake(
            "fractions for percentages",
            [-0.213563, -0.189902],
            "`np.percentile` takes percentages, such as 2.5, where `.quantile` takes fractions.",
        ),
        Mistake(
            "interval for the mean of the refits",
            [-0.075887, -0.069682],
            "That would shrink with more resamples, although we have no more crabs. "
            "Take quantiles of the refits themselves.",
        ),
        Mistake(
            "carapace length",
            [-0.255484, -0.150499],
            "That is the interval for carapace length. Use the column `carapace_width`.",
        ),
        Mistake(
            "rear width",
            [0.884428, 0.921292],
            "That is the interval for rear width. Use the column `carapace_width`.",
        ),
    ],
)

# Asymptotically, 95% of the angles are within 1.96 * sqrt(9 * 3 / n) / (9 - 3) radians:
# 10.9° for n = 80 and 7.7° for n = 160.
samples_for_stable_axis = Exercise(
    hints=[
        "Leave the menu on “well separated”, and start with the slider at its left end.",
        "Step to the right until “95% of PC1 axes within” shows 8° or less.",
    ],
    code="samples_for_stable_axis = 160",
    reason="Four times the samples halves the angle: from 15° with 40 samples to 7° with 160.",
    expected=160,
    from_widget=True,
    mistakes=[
        Mistake(
            "plane for axis", 40, "That is enough for the plane. Read the angle of the PC1 axes."
        ),
        Mistake("one step too few", 80, "The angle there is still over 8°."),
        Mistake("not the smallest", 320, "That is enough, but fewer samples would also do."),
        Mistake("slider maximum", 640, "That is enough, but far fewer samples would also do."),
        Mistake("angle for sample size", 7, "That is the angle. How many samples does it take?"),
    ],
)

near_tie_report = multiple_choice(
    hints=[
        "Compare the two panels, and their two angles, as the number of samples grows.",
        "If the axes turn within the same plane, what happens to the distances between points?",
    ],
    expected="b",
    reason=(
        "The axes spin, but their plane holds still. The score plot only turns, so neighbours "
        "stay neighbours. Interpret the two components together, and neither alone."
    ),
    distractors={
        "a": (
            "sample size cures a tie",
            "Look at the left panel with 640 samples: PC1 still points almost anywhere. "
            "In a round cloud, no direction is clearly the longest.",
        ),
        "c": (
            "unstable axes taken for an unstable plane",
            "The axes do change. But look at the right panel: what stays the same?",
        ),
    },
)

# With n other samples of variances 4 and 1, and the moved sample at 80°, PC1 passes 45° at
# distance sqrt(3 * (n**2 - 1) / n / cos(20°)): 5.6, 9.8 and 17.9 for n = 10, 30 and 100.
takeover_distance = Exercise(
    hints=[
        "Leave the menus on “across the cloud” and 30, and watch “PC1 has turned by”.",
        "Click the slider's handle, and step with the arrow keys until it shows more than 45°.",
    ],
    code="takeover_distance = 10",
    reason=(
        "Variance is built from squared distances. So one sample, about 10 standard deviations "
        "out, outweighs the other 30."
    ),
    expected=10,
    from_widget=True,
    comparator=Numbers(atol=0.25),
    mistakes=[
        Mistake("one step too few", 9.5, "Almost: PC1 has turned by 40° there."),
        Mistake(
            "peak of the orthogonal distance",
            8,
            "The orthogonal distance peaks there, but PC1 has not yet turned by 45°.",
        ),
        Mistake("angle for distance", 48, "That is the angle. What distance does the slider show?"),
        Mistake("10 other samples", 6, "That is enough against 10 other samples. Choose 30."),
        Mistake("100 other samples", 18, "It takes that much against 100 others. Choose 30."),
    ],
)


def _compute_distances(
    start: int, stop: int, *, standardize: bool = False, ddof: int = 1
) -> pd.Series:
    """Return each athlete's distance within the scaled components at indices `start:stop`."""
    athletes = datasets.athletes()
    standardized_table = (athletes - athletes.mean()) / athletes.std()
    u, singular_values, _ = np.linalg.svd(standardized_table, full_matrices=False)
    coordinates = u * (np.sqrt(len(u) - ddof) if standardize else singular_values)
    return pd.Series(np.linalg.norm(coordinates[:, start:stop], axis=1), athletes.index)


score_distances = Exercise(
    hints=[
        "`kept / kept.std()` counts each score in standard deviations of its component.",
        "Square that table, add along each row with `.sum(axis=1)`, and take `np.sqrt`.",
    ],
    code="""
        standardized = kept / kept.std()
        score_distances = np.sqrt((standardized**2).sum(axis=1))
    """,
    reason=(
        "Dividing gives both components an equal say. This is also called the Mahalanobis "
        "distance, and its square is Hotelling's T²."
    ),
    expected=lambda: _compute_distances(0, 2, standardize=True),
    mistakes=[
        Mistake(
            "scores not standardised",
            lambda: _compute_distances(0, 2),
            "Those are plain distances on the score plot. First divide each column by its "
            "standard deviation.",
        ),
        Mistake(
            "square root not taken",
            lambda: _compute_distances(0, 2, standardize=True) ** 2,
            NO_SQUARE_ROOT_REPLY,
        ),
        Mistake(
            "divisor n", lambda: _compute_distances(0, 2, standardize=True, ddof=0), DIVISOR_N_REPLY
        ),
        Mistake(
            "all components",
            lambda: _compute_distances(0, 10, standardize=True),
            "That uses all ten components. Use only the two in `kept`.",
        ),
        Mistake(
            "wrong axis",
            [32**0.5, 32**0.5],
            "That is one length for each component. Add along each row, with `axis=1`.",
        ),
    ],
)

orthogonal_distances = Exercise(
    hints=[
        '`athlete_scores.drop(columns=["PC1", "PC2"])` leaves PC3 to PC10.',
        "Square that table, add along each row, and take the square root.",
    ],
    code="""
        discarded = athlete_scores.drop(columns=["PC1", "PC2"])
        orthogonal_distances = np.sqrt((discarded**2).sum(axis=1))
    """,
    reason="It is also how far each athlete lies from his results as rebuilt from two components.",
    expected=lambda: _compute_distances(2, 10),
    mistakes=[
        Mistake(
            "square root not taken", lambda: _compute_distances(2, 10) ** 2, NO_SQUARE_ROOT_REPLY
        ),
        Mistake(
            "all components",
            lambda: _compute_distances(0, 10),
            "That is the distance from the centre. Leave out PC1 and PC2.",
        ),
        Mistake(
            "PC2 included",
            lambda: _compute_distances(1, 10),
            "That is the distance from the PC1 line. Leave out PC2 as well.",
        ),
        Mistake(
            "PC3 excluded",
            lambda: _compute_distances(3, 10),
            "That leaves out PC3 too. Positions count from 0, so PC3 is at position 2.",
        ),
        Mistake(
            "PC10 excluded",
            lambda: _compute_distances(2, 9),
            "That leaves out PC10. A slice stops before its end, so leave the end open: `2:`.",
        ),
        Mistake(
            "PC9 and PC10 excluded",
            lambda: _compute_distances(2, 8),
            "That stops at PC8. The end of a slice is a position, not a count: use `2:`.",
        ),
        Mistake(
            "kept components",
            lambda: _compute_distances(0, 2),
            "That measures within the plane. Use the other eight columns.",
        ),
        Mistake(
            "scores standardised",
            lambda: _compute_distances(2, 10, standardize=True),
            "Do not divide this time: it would blow up the smallest components.",
        ),
    ],
)

# From R's prcomp.
refit_explained = Exercise(
    hints=[
        "`.drop(index=...)` also takes a list of labels. The two are in `flagged.index`.",
        'Pass the smaller table to `lab.pca` with `scale=True`, and take `.explained["PC2"]`.',
    ],
    code='refit_explained = lab.pca(athletes.drop(index=[1, 17]), scale=True).explained["PC2"]',
    reason=(
        "22.3%, against 21.3% without number 17 alone. The winner matters far less to PC2: "
        "he is far from the plane, not far along it."
    ),
    expected=0.22257136,
    comparator=Numbers(proportion=True),
    mistakes=[
        Mistake("not refitted", 0.26063931, "That is with all 33. Fit the table without the two."),
        Mistake("not scaled", 0.13341883, "That PCA is not scaled. Pass `scale=True`."),
        Mistake(
            "position for label",
            0.25919370,
            "That drops the rows at positions 1 and 17, athletes 2 and 18. Drop by label.",
        ),
        Mistake(
            "scaled before dropping",
            0.21695008,
            "They still count in your standard deviations. Drop them first, and then scale.",
        ),
        Mistake("PC1 for PC2", 0.36778067, "That is PC1. We want PC2."),
        Mistake("only 17 dropped", 0.21313017, "That drops only number 17. Drop the winner too."),
        Mistake("only 1 dropped", 0.26777630, "That drops only the winner. Drop number 17 too."),
    ],
)

imputed_position = multiple_choice(
    hints=[
        "In a sample that is low in everything, which of the ten cells are empty?",
        "Where does a sample land if most of its values equal their column's mean?",
    ],
    expected="c",
    reason=(
        "The lowest samples have the most empty cells, and each one is given a typical value. "
        "The most extreme samples end up looking average."
    ),
    distractors={
        "a": (
            "imputation taken as neutral",
            "Their low values are exactly the ones that are missing. What have we put there?",
        ),
        "b": (
            "mean taken for zero",
            "Filling with a tiny value could do that. The mean is a typical value, not a low one.",
        ),
    },
)

legend_sentence = multiple_choice(
    hints=[
        "Add up the two percentages. What would a reader want to know next?",
        "Which sentence claims no more than we have shown?",
    ],
    expected="a",
    reason=(
        "The figure shows under 3% of the variance. That is fine, as long as the reader is told "
        "where the rest went."
    ),
    distractors={
        "b": (
            "a plot taken for a test",
            "“Significantly” reports a test, and a score plot is not one. It would need "
            "something like chapter 12's PERMANOVA.",
        ),
        "c": (
            "separation taken for variance",
            "They dominate this picture. But how much of the variance does the picture hold?",
        ),
    },
)

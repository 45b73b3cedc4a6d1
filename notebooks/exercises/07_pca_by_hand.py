"""Chapter 7: PCA by hand."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pcalab.exercises import (
    Angle,
    Exercise,
    Fields,
    Function,
    Mistake,
    Numbers,
    Step,
    multiple_choice,
)
from pcalab.exercises.numbers import align_labels

# From R's cov.wt on Pearson and Lee's table, and cor on the Johns Hopkins version of it.
FATHER_VARIANCE, DAUGHTER_VARIANCE, COVARIANCE = 7.7275942283, 6.7864776691, 3.6994468816
CORRELATION, JOHNS_HOPKINS_CORRELATION = 0.5108488605, 0.5173923449


def _compute_pc1_angle(x_variance: float, y_variance: float, covariance: float) -> float:
    return float(np.degrees(np.arctan2(2 * covariance, x_variance - y_variance)) / 2)


HEIGHTS_ANGLE = _compute_pc1_angle(FATHER_VARIANCE, DAUGHTER_VARIANCE, COVARIANCE)
FEATURES_ANGLE = _compute_pc1_angle(10**2, 10**2 + 5**2, 10**2)


def _build_rotation(radians: float) -> np.ndarray:
    # Multiplying a complex number by i rotates it by 90 degrees.
    columns = np.exp(1j * radians) * np.array([1, 1j])
    return np.array([columns.real, columns.imag])


rotation_matrix = Exercise(
    hints=[
        "Convert to radians first. `np.array([[a, b], [c, d]])` builds a matrix row by row.",
        "The top row is the cosine and minus the sine. The bottom row is the sine and the cosine.",
    ],
    code="""
        def rotation_matrix(degrees):
            cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
            return np.array([[cosine, -sine], [sine, cosine]])
    """,
    reason=(
        "Both columns have length 1 and they are perpendicular, so the product stretches "
        "nothing. The distance between any two samples stays as it was."
    ),
    expected=lambda degrees: _build_rotation(np.radians(degrees)),
    comparator=Function(
        lambda: [(20,), (140,), (72.5,), (-35,), (250,)],
        steps=[
            Step("angle", "convert the angle to radians", lambda degrees: np.radians(degrees)),
            Step(
                "result",
                "put the cosine and minus the sine in the top row, and the sine and the cosine "
                "below",
                lambda angle: _build_rotation(angle),
            ),
        ],
    ),
    mistakes=[
        Mistake(
            "degrees for radians",
            _build_rotation,
            "NumPy read the degrees as radians. Convert them with `np.radians` first.",
        ),
        Mistake(
            "directions in rows",
            lambda degrees: _build_rotation(np.radians(degrees)).T,
            "That turns the other way: your directions are rows. Make them the columns.",
        ),
        Mistake(
            "minus sign lost",
            lambda degrees: _build_rotation(np.radians(degrees)) * [[1, -1], [1, 1]],
            "Your two columns are not perpendicular. One of the sines needs a minus sign.",
        ),
    ],
)

diagonal_turn = Exercise(
    hints=[
        "Leave “Scale first” unticked, and watch the two orange tiles shrink.",
        "Find where the curve crosses zero, then use the arrow keys until the widget says so.",
    ],
    code="diagonal_turn = 41.5",
    reason=(
        "The covariance vanishes at 41.4°, just where the variance of x is greatest. Removing "
        "the covariance and finding the best line are the same task."
    ),
    expected=HEIGHTS_ANGLE,
    from_widget=True,
    comparator=Angle(),
    mistakes=[
        Mistake("scaled data", 45, "That is right for the scaled heights. Untick “Scale first”."),
        Mistake(
            "the minimum",
            HEIGHTS_ANGLE + 90,
            "That is diagonal too, but leaves x with the smaller variance. Turn less far.",
        ),
    ],
)

slope_in_inches = Exercise(
    hints=[
        "One scaled step to the right is one standard deviation of fathers. How many inches is "
        "that? And one scaled step up?",
        "Multiply each entry of `loadings[:, 0]` by its variable's entry in `sds`. The slope is "
        "the rise over the run.",
    ],
    code="""
        run, rise = loadings[:, 0] * sds
        slope_in_inches = rise / run
    """,
    reason=(
        "It is the daughters' standard deviation over the fathers'. A direction found on scaled "
        "data must be unscaled before it is drawn on the raw data."
    ),
    expected=(DAUGHTER_VARIANCE / FATHER_VARIANCE) ** 0.5,
    mistakes=[
        Mistake("scaling not undone", 1, "That is the slope in scaled units. Convert to inches."),
        Mistake(
            "ratio upside down",
            (FATHER_VARIANCE / DAUGHTER_VARIANCE) ** 0.5,
            "That is upside down. Multiply by the standard deviations, and put the rise on top.",
        ),
        Mistake(
            "variances for sds",
            DAUGHTER_VARIANCE / FATHER_VARIANCE,
            "That uses the variances. We scaled by the standard deviations.",
        ),
        Mistake(
            "regression for PC1",
            COVARIANCE / FATHER_VARIANCE,
            "That is the regression of daughter from father. PC1 is steeper: use `loadings`.",
        ),
        Mistake(
            "PC2 for PC1",
            -((DAUGHTER_VARIANCE / FATHER_VARIANCE) ** 0.5),
            "That is the slope of PC2. PC1 is the first column, `loadings[:, 0]`.",
        ),
        Mistake(
            "unscaled PCA",
            np.tan(np.radians(HEIGHTS_ANGLE)),
            "That is PC1 of the unscaled heights, which is another line. Convert the scaled one.",
        ),
    ],
)

eigenvector_angle = Exercise(
    hints=[
        "Pass `features.cov()` to `np.linalg.eigh`. Which column goes with the larger eigenvalue?",
        "Unpack the last column, `[:, -1]`, into a run and a rise. Then use "
        "`np.degrees(np.arctan2(rise, run))`.",
    ],
    code="""
        run, rise = np.linalg.eigh(features.cov()).eigenvectors[:, -1]
        eigenvector_angle = np.degrees(np.arctan2(rise, run)) % 180
    """,
    reason="At 48.6°, PC1 is a little steeper than the diagonal, since y varies more than x.",
    expected=FEATURES_ANGLE,
    comparator=Angle(tolerance=0.6),
    mistakes=[
        Mistake(
            "smallest eigenvalue",
            FEATURES_ANGLE + 90,
            "That is PC2. `eigh` puts the smallest eigenvalue first, so take the last column.",
        ),
        Mistake(
            "run and rise swapped",
            90 - FEATURES_ANGLE,
            "That is measured from the y axis. `np.arctan2` takes the rise first, then the run.",
        ),
        Mistake(
            "sign lost",
            180 - FEATURES_ANGLE,
            "That line falls, but the cloud rises. Use both entries of one column, with their "
            "signs, in `np.arctan2`.",
        ),
        Mistake("scaled data", 45, "Scaled features would give that. Use the covariance matrix."),
    ],
)

share_from_correlation = Exercise(
    hints=[
        "The covariance matrix of two scaled variables has 1 on its diagonal and r off it.",
        "Take the eigenvalues of `[[1, r], [r, 1]]`, and divide the larger by their sum.",
    ],
    code="""
        r = 0.5173923
        both = np.linalg.eigh([[1, r], [r, 1]]).eigenvalues
        share_from_correlation = both.max() / both.sum()
    """,
    reason=(
        "The eigenvalues are 1 + r and 1 − r. That course reports just this, from all its rows: "
        "standard deviations of 1.2318 and 0.6947, and 75.87% on PC1."
    ),
    expected=1.5173923449 / 2,
    comparator=Numbers(proportion=True, min_digits=3),
    mistakes=[
        Mistake(
            "smallest eigenvalue",
            (1 - JOHNS_HOPKINS_CORRELATION) / 2,
            "That is the proportion of variance explained by PC2. `eigh` puts the smallest "
            "eigenvalue first.",
        ),
        Mistake(
            "eigenvalue for proportion",
            1 + JOHNS_HOPKINS_CORRELATION,
            "That is the eigenvalue. Divide it by the total variance.",
        ),
        Mistake(
            "sds for variances",
            1.2318248 / (1.2318248 + 0.6946997),
            "Variances add up to the total, but standard deviations do not. Use the eigenvalues.",
        ),
        Mistake(
            "r for the proportion",
            JOHNS_HOPKINS_CORRELATION,
            "That is r itself. Put it into a 2 × 2 matrix, and find the eigenvalues.",
        ),
        Mistake(
            "r squared for the proportion",
            JOHNS_HOPKINS_CORRELATION**2,
            "r² is the proportion of one height's variance that the other explains. PC1 explains "
            "at least half.",
        ),
        Mistake("our table", (1 + CORRELATION) / 2, "That uses our table's r. Use theirs."),
    ],
)

matrix_alone = multiple_choice(
    hints=[
        "Go through the steps above. Which step used the table again, after the matrix?",
        "The matrix has a row for each variable, and none for any girl.",
    ],
    expected="b",
    reason=(
        "Scores are the centred table times the loadings, so they need the table. Variances and "
        "loadings need only the matrix."
    ),
    distractors={
        "a": (
            "proportions need the samples",
            "Each proportion of variance explained is an eigenvalue over the sum of them all, and "
            "the matrix gives those.",
        ),
        "c": (
            "loadings need the samples",
            "Those are the loadings of PC2, which are an eigenvector of the matrix.",
        ),
    },
)

PCAResult = tuple[pd.Series, pd.DataFrame, pd.DataFrame]


def _generate_cases() -> list[tuple[pd.DataFrame, bool]]:
    """Vary the column count, so that `np.linalg.eig` returns unsorted values for each `scale`."""
    rng, cases = np.random.default_rng(7), []
    for index, column_count in enumerate([3, 4, 6, 7, 2, 5]):
        mixing_matrix = rng.normal(size=(column_count, column_count))
        values = rng.normal(3, 1, (12 + index, column_count)) @ mixing_matrix
        table = pd.DataFrame(values, range(1, len(values) + 1)).add_prefix("gene")
        cases.append((table, index % 2 == 1))
    return cases


def _compute_pca(table: pd.DataFrame, scale: bool, mistake: str = "") -> PCAResult:
    """Return the expected result of `my_pca`, or its result with the named `mistake`."""
    scale = {"scale ignored": False, "always scaled": True}.get(mistake, scale)
    n, component_names = len(table), [f"PC{number + 1}" for number in range(table.shape[1])]
    means, scales = table.mean(), table.std() if scale else 1
    u, singular_values, vt = np.linalg.svd((table - means) / scales, full_matrices=False)
    variances = pd.Series(singular_values**2 / (n - 1), component_names)
    loadings = pd.DataFrame(vt.T, table.columns, component_names)
    scores = pd.DataFrame(u * singular_values, table.index, component_names)
    match mistake:
        case "smallest first":
            variances = variances[::-1].set_axis(component_names)
            loadings = loadings.iloc[:, ::-1].set_axis(component_names, axis="columns")
            scores = scores.iloc[:, ::-1].set_axis(component_names, axis="columns")
        case "eigenvectors not reversed":
            _, loadings, scores = _compute_pca(table, scale, "smallest first")
        case "rows reversed":
            loadings = loadings.iloc[::-1, ::-1].set_axis(table.columns)
            loadings = loadings.set_axis(variances.index, axis="columns")
            scores = ((table - means) / scales) @ loadings
        case "not centred":
            scores = (table / scales) @ loadings
        case "raw table projected":
            scores = table @ loadings
        case "u for scores":
            scores = scores / (variances * (n - 1)) ** 0.5
        case "sds for variances":
            variances = variances**0.5
        case "sums of squares":
            variances = variances * (n - 1)
        case "divisor n":
            variances = variances * (n - 1) / n
        case "scaled with divisor n" if scale:
            variances, scores = variances * n / (n - 1), scores * (n / (n - 1)) ** 0.5
    return variances, loadings, scores


MISTAKE_REPLIES = {
    "scale ignored": "Right without scaling. When `scale` is true, divide by each column's sd.",
    "smallest first": "Your components run from smallest to largest. Reverse both of `eigh`'s "
    "results, with `[::-1]` and `[:, ::-1]`.",
    "always scaled": "Right with scaling. Divide by the sds only when `scale` is true.",
    "eigenvectors not reversed": "The variances are right, but the loadings are still smallest "
    "first. Reverse their columns too, with `[:, ::-1]`.",
    "rows reversed": "`[::-1]` reverses the rows, which are the variables. The components are the "
    "columns: reverse those, with `[:, ::-1]`.",
    "not centred": "Variances and loadings are right. For the scores, project the centred table.",
    "raw table projected": "Variances and loadings are right. For the scores, project the table "
    "after you have centred it, and scaled it if asked.",
    "u for scores": "Each column of `u` has length 1. Multiply it by its singular value to get "
    "the scores.",
    "sds for variances": "Those are the components' standard deviations. Return their squares.",
    "sums of squares": "Squared singular values are sums of squares. Divide them by n − 1.",
    "divisor n": "Your variances divide by n. Divide by n − 1.",
    "scaled with divisor n": "NumPy's `std` divides by n. Pass `ddof=1`, or use pandas' `.std()`.",
}


class _LoadingsComparator(Numbers):
    """Loadings, with a specific reply if they are transposed."""

    def describe_mismatch(self, actual: Any, expected: Any) -> str | None:
        if not self.matches(actual, expected) and self.matches(actual.T, expected):
            return "Your components are in rows, as in the SVD's `vt`. Transpose them with `.T`."
        return super().describe_mismatch(actual, expected)


def _describe_sign_conflict(actual: dict[str, Any], expected: dict[str, Any]) -> str | None:
    """Return a reply if the scores and the loadings have different columns negated, or None."""
    loading_signs, score_signs = (
        np.sign((np.asarray(align_labels(actual[name], expected[name])) * expected[name]).sum())
        for name in ["loadings", "scores"]
    )
    if loading_signs.equals(score_signs):
        return None
    return (
        "Your scores are not the centred table times your loadings: a component has one sign in "
        "the loadings and the other in the scores. Flip both or neither, or project last."
    )


MY_PCA_STEPS = [
    Step(
        "centered_table",
        "centre each column, by subtracting its own mean",
        lambda table: table - table.mean(),
    ),
    Step(
        "sds",
        "find each column's standard deviation, since `scale` is true",
        lambda table, scale: table.std() if scale else None,
    ),
    Step(
        "preprocessed_table",
        "divide the centred columns by their standard deviations, if and only if `scale` is true",
        lambda sds, centered_table: centered_table if sds is None else centered_table / sds,
    ),
    Step(
        "covariance",
        "take the covariance matrix of the columns, once centred and scaled if asked, or their SVD",
        lambda preprocessed_table: preprocessed_table.cov(),
        alternatives=lambda preprocessed_table: [np.linalg.svdvals(preprocessed_table)],
    ),
    Step(
        "variances",
        "get the variances, largest first: the eigenvalues, or the squared singular values "
        "divided by n − 1",
        lambda covariance: np.linalg.eigvalsh(covariance)[::-1],
    ),
    Step(
        "loadings",
        "get the loadings, with a column for each component, in the order of the variances",
        lambda covariance: np.linalg.eigh(covariance).eigenvectors[:, ::-1],
        any_sign=True,
    ),
    Step(
        "scores",
        "get the scores, by multiplying the table, centred and scaled if asked, by the final "
        "loadings",
        lambda preprocessed_table, loadings: preprocessed_table @ loadings,
        any_sign=True,
    ),
]

my_pca = Exercise(
    hints=[
        "Centre; scale if asked; take the covariance matrix; call `np.linalg.eigh`; put the "
        "largest first; project.",
        "With `values, vectors = np.linalg.eigh(table.cov())`, the variances are `values[::-1]` "
        "and the loadings `vectors[:, ::-1]`. The scores are the centred table `@` the loadings.",
    ],
    code="""
        def my_pca(table, scale):
            table = table - table.mean()
            if scale:
                table = table / table.std()
            values, vectors = np.linalg.eigh(table.cov())
            variances, loadings = values[::-1], vectors[:, ::-1]
            return variances, loadings, table @ loadings
    """,
    reason="That is all of PCA. What libraries add is names, checks on the input, and speed.",
    expected=_compute_pca,
    comparator=Function(
        _generate_cases,
        returns=Fields(
            _describe_sign_conflict,
            variances=Numbers(),
            loadings=_LoadingsComparator(any_sign=True),
            scores=Numbers(any_sign=True),
        ),
        steps=MY_PCA_STEPS,
        forbidden={"pcalab.stats": "That lets `lab` do the work. Use NumPy and pandas alone."},
    ),
    mistakes=[
        Mistake(mistake, partial(_compute_pca, mistake=mistake), reply)
        for mistake, reply in MISTAKE_REPLIES.items()
    ],
)

weighted_correlation = Exercise(
    hints=[
        "A correlation is a covariance divided by both standard deviations. You have `sds`.",
        'Multiply `centered["father"]` by `centered["daughter"]`, take the dot product with '
        "`weights`, and divide by `n - 1`. That is the covariance.",
    ],
    code="""
        products = centered["father"] * centered["daughter"]
        weighted_correlation = weights @ products / (n - 1) / sds.prod()
    """,
    reason=(
        "It is 0.511. Counting each row once gives 0.472, because the rare pairs round the edge "
        "then count as much as the common ones. Find out what a row stands for before you "
        "analyse it."
    ),
    expected=CORRELATION,
    comparator=Numbers(rtol=3e-4),
    mistakes=[
        Mistake("divisor n", CORRELATION * 1375 / 1376, "`sds` divides by `n - 1`. Do the same."),
        Mistake(
            "weights ignored",
            0.472053,
            "That counts each row once. Weight each product by how often its pair was seen.",
        ),
        Mistake(
            "products not weighted",
            0.196377,
            "That adds each product once. Take their dot product with `weights` instead.",
        ),
        Mistake(
            "covariance for correlation",
            COVARIANCE,
            "That is the covariance. Divide it by both standard deviations.",
        ),
        Mistake(
            "divided by the number of rows",
            CORRELATION * 1375 / 205,
            "A correlation cannot pass 1. Divide by `n - 1`, where `n` counts pairs, not rows.",
        ),
        Mistake(
            "sum for average",
            CORRELATION * 1375,
            "A correlation cannot pass 1. Divide the weighted sum of products by `n - 1`.",
        ),
        Mistake(
            "divided by variances",
            COVARIANCE / (FATHER_VARIANCE * DAUGHTER_VARIANCE),
            "That divides by the variances. Use the standard deviations.",
        ),
    ],
)

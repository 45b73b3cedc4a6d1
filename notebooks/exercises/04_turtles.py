"""Chapter 4: reading a PCA of the turtles."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from pcalab import datasets, pca
from pcalab.exercises import (
    Comparator,
    Exercise,
    Function,
    InvalidAnswerError,
    Mistake,
    Names,
    Numbers,
    Plot,
    Step,
    multiple_choice,
)
from pcalab.exercises.common_steps import SCALED_PCA_STEP
from pcalab.exercises.figures import contains_points

# From R's prcomp on the 48 turtles.
SDS = np.array([1.7133994, 0.2069876, 0.1463505])
LOADINGS = np.array([0.5787981, 0.5779840, 0.5752628])
LARGEST_SHELL, MEAN_SHELL = np.array([177, 132, 67]), np.array([124.6875, 95.4375, 46.33333])

first_share = Exercise(
    hints=[
        "Variances add up to the total. Standard deviations do not.",
        "Square `sds`, and divide the first square by the sum of all three.",
    ],
    code="first_share = sds[0] ** 2 / (sds**2).sum()",
    reason=(
        "PC1 explains 97.9% of the variance. The other two components explain the remaining 2.1%."
    ),
    expected=0.9785792,
    comparator=Numbers(proportion=True),
    mistakes=[
        Mistake(
            "sds for variances",
            SDS[0] / SDS.sum(),
            "Those are standard deviations, which do not add up to a total. Square them first.",
        ),
        Mistake(
            "sum squared",
            (SDS[0] / SDS.sum()) ** 2,
            "Square each standard deviation before you add them up.",
        ),
        Mistake(
            "sd over total variance",
            SDS[0] / 3,
            "The total is right. Square PC1's standard deviation too.",
        ),
        Mistake(
            "counted from 1",
            SDS[1] ** 2 / 3,
            "That is the proportion of variance explained by PC2. Python counts from 0.",
        ),
        Mistake(
            "all three proportions", SDS**2 / 3, "Those are all three proportions. Keep the first."
        ),
        Mistake("not divided", SDS[0] ** 2, "That is a variance. Divide it by the total."),
        Mistake("unscaled data", 0.9861130, "That is without scaling. Start from `sds`."),
    ],
)

largest_score = Exercise(
    hints=[
        "A score is a dot product: one turtle's standardised shell with one component's loadings.",
        'Take the row `standard.loc[24]`, and use `@` with `fit.loadings["PC1"]`.',
    ],
    code='largest_score = standard.loc[24] @ fit.loadings["PC1"]',
    reason=(
        "This shell is about 2.6 standard deviations above the mean in all three measurements, "
        "and each counts about 0.58 times. It is the same number as `fit.scores.loc[24, 'PC1']`."
    ),
    expected=4.562009,
    comparator=Numbers(any_sign=True, rtol=0.005),
    mistakes=[
        Mistake(
            "raw measurements",
            LARGEST_SHELL @ LOADINGS,
            "That uses millimetres. The loadings apply to the rows of `standard`.",
        ),
        Mistake(
            "centred but not scaled",
            (LARGEST_SHELL - MEAN_SHELL) @ LOADINGS,
            "That shell is centred, but not scaled. Use the row of `standard`.",
        ),
        Mistake(
            "loadings for scores",
            LOADINGS,
            "Those are the loadings, which all turtles share. Apply them to this turtle.",
        ),
        Mistake(
            "position for name",
            -2.512689,
            "That is turtle 25: `.iloc` counts from 0. Use `.loc[24]`.",
        ),
        Mistake(
            "products not added",
            [1.478321, 1.667151, 1.416537],
            "Those are the three products. Add them up, or use `@`, which does both steps.",
        ),
        Mistake(
            "all three scores",
            [4.562009, -0.223284, -0.212508],
            "Those are her scores on all three components. Use only the column PC1.",
        ),
        Mistake(
            "a row of the loadings",
            2.382438,
            'That uses the first row of the loadings. PC1 is a column: `fit.loadings["PC1"]`.',
        ),
        Mistake(
            "divisor n", 4.562009 * (48 / 47) ** 0.5, "That scales with divisor n. Use `standard`."
        ),
    ],
)

scores_and_loadings = multiple_choice(
    hints=[
        "Look at the row names of `fit.scores` and of `fit.loadings`.",
        "One table has a row for each sample, and the other a row for each variable.",
    ],
    expected="b",
    reason=(
        "Every sample gets a score, and every variable gets a loading. A component is a linear "
        "combination of the variables: the loadings are its coefficients, and the scores are its "
        "values for the samples."
    ),
    distractors={
        "a": (
            "scores and loadings swapped",
            "It is the other way round. Which of the two tables above has turtles as its rows?",
        ),
        "c": (
            "scores and loadings are the same",
            "They are different tables, with different rows. Compare their shapes above.",
        ),
        "d": (
            "one loading for each component",
            "A component has one variance, but its direction needs a number for each variable.",
        ),
    },
)

stretched_map = multiple_choice(
    hints=[
        "Read the numbers on the two vertical axes.",
        "In which panel does a centimetre of screen mean the same amount across and up?",
    ],
    expected="a",
    reason=(
        "Only equal units keep distances true. The right panel magnifies PC2 several times, so "
        "1.4% of the variance looks as important as 97.9%. Magnify if you must, but say so."
    ),
    distractors={
        "b": (
            "filling the frame is better",
            "It does show detail. But a step up now looks far longer than the same step across.",
        ),
        "c": (
            "aspect does not matter",
            "The scores are the same, but the eye judges centimetres, not numbers on the axes.",
        ),
    },
)


def _count_ellipses(axes: list[Any]) -> tuple[str, int]:
    """Return the kind of ellipse in a biplot, and the count. Data ellipses take precedence."""
    ax, turtles = axes[0], datasets.turtles()
    if not any(type(collection).__name__ == "Quiver" for collection in ax.collections):
        raise InvalidAnswerError("A biplot has arrows for the variables. Use `lab.plots.biplot`.")
    scores = pca(turtles, scale=True).scores[["PC1", "PC2"]]
    orientations = [
        table * signs
        for table in (scores, scores[["PC2", "PC1"]])
        for signs in product([1, -1], repeat=2)
    ]
    plotted_points = next((points for points in orientations if contains_points(ax, points)), None)
    if plotted_points is None:
        raise InvalidAnswerError("Those points are not the scores of `fit` on PC1 and PC2.")
    paths = {collection.get_gid(): collection.get_paths() for collection in ax.collections}
    ellipse_kind = next(
        (ellipse_kind for ellipse_kind in ("data", "confidence") if ellipse_kind in paths), "none"
    )
    if ellipse_kind == "data" and len(paths[ellipse_kind]) == 2:
        for _, group in plotted_points.groupby(turtles["sex"]):
            if not any(_is_data_ellipse(path.vertices, group) for path in paths[ellipse_kind]):
                raise InvalidAnswerError(
                    "Each ellipse should hold most of one sex. Colour by sex, and leave `level=` "
                    "at its default of 95%."
                )
    return ellipse_kind, len(paths.get(ellipse_kind, []))


def _is_data_ellipse(vertices: np.ndarray, group: pd.DataFrame) -> bool:
    """Return whether `vertices` are a Mahalanobis contour of `group` at a level of 50% or more."""
    offsets = vertices - group.mean().to_numpy()
    squared_radii = (offsets @ np.linalg.inv(group.cov()) * offsets).sum(axis=1)
    is_contour = np.allclose(squared_radii, squared_radii[0])
    return bool(is_contour and squared_radii[0] >= 2 * np.log(2))  # the median of χ² with 2 df


sex_ellipses = Exercise(
    hints=[
        "Run `help(lab.plots.scores)`: the biplot takes the same arguments.",
        'Repeat the call that drew the biplot, and add `ellipses="data"`.',
    ],
    code='sex_ellipses = lab.plots.biplot(fit, color="sex", ellipses="data")',
    reason=(
        "The females' ellipse is about twice as long as the males': they vary more in size. "
        "The two overlap, so a small shell could belong to either sex."
    ),
    expected=("data", 2),
    comparator=Plot(_count_ellipses, Comparator()),
    mistakes=[
        Mistake(
            "no ellipses",
            ("none", 0),
            "That is the biplot, with no ellipses yet. Look for the `ellipses=` argument.",
            code='sex_ellipses = lab.plots.biplot(fit, color="sex")',
        ),
        Mistake(
            "one ellipse for all",
            ("data", 1),
            "That is one ellipse for all the turtles. `color=` says what the groups are.",
            code='sex_ellipses = lab.plots.biplot(fit, ellipses="data")',
        ),
        Mistake(
            "confidence for data",
            ("confidence", 2),
            "Most turtles lie outside those: they are confidence ellipses. Ask for the other kind.",
            code='sex_ellipses = lab.plots.biplot(fit, color="sex", ellipses="confidence")',
        ),
    ],
)

more_turtles = multiple_choice(
    hints=[
        "Would measuring more turtles make turtles any more alike?",
        "One ellipse is like a standard deviation, and the other like a standard error.",
    ],
    expected="d",
    reason=(
        "Turtles vary as much as ever, so the data ellipse stays much as it is. But their mean "
        "is known better: with 100 times as many, its ellipse is about a tenth as wide."
    ),
    distractors={
        "a": (
            "a data ellipse is a confidence region",
            "A data ellipse must still hold 95% of the turtles, and they are as varied as before.",
        ),
        "b": (
            "a confidence ellipse describes the samples",
            "One of the two shows our uncertainty about a mean. More turtles reduce that.",
        ),
        "c": (
            "more samples, more spread",
            "We would meet more extreme turtles, but the range of the middle 95% would not grow.",
        ),
    },
)

centimetre_loadings = Exercise(
    hints=[
        "Make a copy of `shells` with the lengths divided by 10, and leave out `scale=True`.",
        '`shells.assign(length=shells["length"] / 10)` makes the copy. Pass it to `lab.pca`, '
        'and take `.loadings["PC1"]`.',
    ],
    code="""
        other_units = shells.assign(length=shells["length"] / 10)
        centimetre_loadings = lab.pca(other_units).loadings["PC1"]
    """,
    reason=(
        "Length has gone from the largest loading, 0.81, to the smallest, 0.13, and no turtle "
        "has changed. Without scaling, PC1 follows whichever variable has the widest spread."
    ),
    expected=pd.Series({"length": 0.132379, "width": 0.830441, "height": 0.541150}),
    comparator=Numbers(any_sign=True),
    mistakes=[
        Mistake("scaled", LOADINGS, "Scaling cancels any change of unit. Leave it out this time."),
        Mistake(
            "unit not changed",
            [0.8068646, 0.4947448, 0.3227958],
            "Those are the loadings with all three in one unit. Divide only the lengths by 10.",
        ),
        Mistake(
            "a row of the loadings",
            [0.132379, 0.007208, 0.991173],
            'That is the first row of the loadings. PC1 is a column: `.loadings["PC1"]`.',
        ),
        Mistake(
            "not centred",
            [0.117045, 0.892374, 0.435855],
            "The SVD needs a centred table. Subtract each column's mean, or use `lab.pca`.",
        ),
        Mistake(
            "multiplied for divided",
            [0.997395, 0.0604, 0.039435],
            "The lengths have grown. A shell of 120 mm is 12 cm long, so divide by 10.",
        ),
    ],
)

mistyped_turtle = Exercise(
    hints=[
        "PC2 and PC3 are the two directions across PC1. Use Pythagoras on those two scores.",
        'Square `copy_fit.scores[["PC2", "PC3"]]`, sum along each row with `axis="columns"`, '
        "and ask for `.idxmax()`.",
    ],
    code="""
        across = copy_fit.scores[["PC2", "PC3"]]
        mistyped_turtle = (across**2).sum(axis="columns").idxmax()
    """,
    reason=(
        "Turtle 10 has a squared distance of 1.00, and the next has 0.29. The copy gives her a "
        "height of 41 mm where our table has 51: ordinary for a small turtle, but not for her."
    ),
    expected=10,
    comparator=Names(noun="turtle"),
    mistakes=[
        Mistake(
            "distance from the centre",
            24,
            "That turtle is far from the centre, but along PC1: she is just large. Leave PC1 out.",
        ),
        Mistake(
            "position for name",
            9,
            "That is a position, counted from 0. `.idxmax()` gives the turtle's own number.",
        ),
        Mistake(
            "scores not squared",
            6,
            "A score far below zero counts too. Square the scores before you add them.",
        ),
        Mistake("PC3 alone", 18, "That turtle is extreme on PC3 alone. PC2 counts too."),
        Mistake("the clean table", 48, "That comes from our own table. Use `copy_fit`."),
    ],
)


def _generate_cases() -> list[tuple[pd.DataFrame]]:
    rng, cases = np.random.default_rng(4), []
    for row_count, column_count in [(15, 3), (12, 5), (9, 2), (20, 12)]:
        values = rng.normal(size=(row_count, 1)) + 0.4 * rng.normal(size=(row_count, column_count))
        values = (values + 5) * rng.uniform(1, 9, column_count)
        cases.append((pd.DataFrame(values, range(1, row_count + 1)).add_prefix("part "),))
    return cases


def _compute_squared_scores(table: pd.DataFrame, scale: bool = True) -> np.ndarray:
    centered_table = (table - table.mean()) / (table.std() if scale else 1)
    _, directions = np.linalg.eigh(centered_table.cov())
    return (centered_table.to_numpy() @ directions[:, ::-1]) ** 2


squared_misfit = Exercise(
    hints=[
        "Do as you did for the turtles, but a table may have more than three components.",
        'Fit with `scale=True`, drop PC1 from the scores with `.drop(columns="PC1")`, '
        "then square, and sum along each row.",
    ],
    code="""
        def squared_misfit(table):
            scores = lab.pca(table, scale=True).scores
            return (scores.drop(columns="PC1") ** 2).sum(axis="columns")
    """,
    reason=(
        "This screens any table of strongly correlated measurements. A large value is a reason "
        "to go back to the lab book, not a licence to delete the sample."
    ),
    expected=lambda table: pd.Series(
        _compute_squared_scores(table)[:, 1:].sum(axis=1), table.index
    ),
    comparator=Function(
        _generate_cases,
        steps=[
            SCALED_PCA_STEP,
            Step(
                "residuals",
                "keep the scores on every component except PC1",
                lambda standardized_table: pca(standardized_table).scores.iloc[:, 1:],
                alternatives=lambda standardized_table: [
                    standardized_table - pca(standardized_table).reconstruct(1)
                ],
                any_sign=True,
            ),
            Step(
                "squared_residuals",
                "square each of those values",
                lambda residuals: residuals**2,
                alternatives=lambda standardized_table: [
                    (standardized_table - pca(standardized_table).reconstruct(1)) ** 2
                ],
            ),
            Step(
                "result",
                "add up the squares along each row",
                lambda squared_residuals: squared_residuals.sum(axis=1),
            ),
        ],
    ),
    mistakes=[
        Mistake(
            "only PC2 and PC3",
            lambda table: _compute_squared_scores(table)[:, 1:3].sum(axis=1),
            "That works for three variables. With more, every component after PC1 counts.",
        ),
        Mistake(
            "distance from the centre",
            lambda table: _compute_squared_scores(table).sum(axis=1),
            "That is the squared distance from the centre. Leave out the part along PC1.",
        ),
        Mistake(
            "not scaled",
            lambda table: _compute_squared_scores(table, scale=False)[:, 1:].sum(axis=1),
            "That is in the table's own units. Pass `scale=True`.",
        ),
        Mistake(
            "summed down the columns",
            lambda table: _compute_squared_scores(table)[:, 1:].sum(axis=0),
            'That is one number for each component. Sum along each row, with `axis="columns"`.',
        ),
        Mistake(
            "not squared",
            lambda table: _compute_squared_scores(table)[:, 1:].sum(axis=1) ** 0.5,
            "Those are the distances themselves. We asked for their squares.",
        ),
    ],
)

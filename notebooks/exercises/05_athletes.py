"""Chapter 5: the ten events of the decathlon."""

import numpy as np
import pandas as pd

from pcalab import pca
from pcalab.exercises import Exercise, Function, Mistake, Names, Numbers, Step, multiple_choice
from pcalab.exercises.common_steps import SCALED_PCA_STEP

# From R's prcomp on the 33 athletes.
EIGENVALUES = np.array([
    3.4182381, 2.6063931, 0.9432964, 0.8780212, 0.5566267,
    0.4912275, 0.4305952, 0.3067981, 0.2669494, 0.1018542,
])  # fmt: skip
UNSCALED_EIGENVALUES = np.array([
    189.90821, 33.689931, 8.7655017, 0.8847572, 0.4873612,
    0.1200828, 0.0612252, 0.0535792, 0.0244262, 0.0068546,
])  # fmt: skip
THROW_PC2_LOADINGS = np.array([0.4835374, 0.5033347, 0.3719570])
EVENT_COMPARATOR = Names(aliases={"high jump": "highj", "1500 m": "m1500", "1500": "m1500"})

event_eigenvalues = Exercise(
    hints=[
        "An eigenvalue is the variance of a component. The events have different units.",
        "Call `lab.pca` with `scale=True`, and take the result's `.variances`.",
    ],
    code="event_eigenvalues = lab.pca(athletes, scale=True).variances",
    reason=(
        "They run from 3.42 and 2.61 down to 0.10, and add up to 10: "
        "each standardised event brings a variance of 1."
    ),
    expected=EIGENVALUES,
    comparator=Numbers(any_order=True),
    mistakes=[
        Mistake(
            "not scaled", UNSCALED_EIGENVALUES, "That mixes seconds with metres. Pass `scale=True`."
        ),
        Mistake(
            "sds for variances", EIGENVALUES**0.5, "Those are standard deviations. Square them."
        ),
        Mistake(
            "proportions for variances",
            EIGENVALUES / 10,
            "Those are proportions of variance explained. An eigenvalue is the variance itself.",
        ),
    ],
)

opposed_races = multiple_choice(
    hints=[
        "What does a large number mean in the long jump? And in the 100 m?",
        "Picture a very good all-round athlete. Which of his ten numbers are above average?",
    ],
    expected="c",
    reason=(
        "A good athlete has long distances and short times. The arrows are opposed because of "
        "how the results are written down: fast runners tend to be good jumpers."
    ),
    distractors={
        "a": (
            "direction of measurement overlooked",
            "The arrows say that long jumps go with small numbers in the races. Is that slow?",
        ),
        "b": (
            "units survive scaling",
            "Scaling removed the units. Minutes in place of seconds would give the same circle.",
        ),
        "d": (
            "relative signs are arbitrary",
            "A whole component can flip, but then all ten arrows flip together, and stay opposed.",
        ),
    },
)

negated_times = multiple_choice(
    hints=[
        "Negating a variable reflects the cloud in a mirror.",
        "Is a cloud's reflection any longer or wider than the cloud?",
    ],
    expected="a",
    reason=(
        "The cloud is only mirrored, so it is as long and as wide as before. The four loadings "
        "change sign, and the picture becomes easier to read, but it holds nothing new."
    ),
    distractors={
        "b": (
            "negative correlations cancel",
            "PC1 already uses the races in full, by giving them loadings of the opposite sign.",
        ),
        "c": (
            "negative values, negative variance",
            "An eigenvalue is a variance, which is made of squares and is never negative.",
        ),
    },
)

finishing_order = multiple_choice(
    hints=[
        "Find the first six finishers, then the last six.",
        "Read the numbers from right to left, and then from top to bottom. Which way has a trend?",
    ],
    expected="b",
    reason=(
        "The leaders are on the right and the last finishers on the left, with some shuffling "
        "between. PCA never saw the places, yet PC1 comes close to ranking the athletes."
    ),
    distractors={
        "a": (
            "the wrong axis",
            "Athlete 17 is at the top, and both 5 and 33 are near the bottom. Try the other axis.",
        ),
        "c": (
            "the centre is best",
            "The centre is the average athlete. Look for the medallists: 1, 2 and 3.",
        ),
        "d": (
            "unsupervised means unrelated",
            "PCA did not see the places. But the places come from the same ten results.",
        ),
    },
)

points_correlation = Exercise(
    hints=[
        "You need two columns with one value for each athlete: the points, and the PC1 scores.",
        'A pandas Series has `.corr(other)`. The scores are `fit.scores["PC1"]`.',
    ],
    code='points_correlation = points.corr(fit.scores["PC1"])',
    reason="At 0.96, PC1 is nearly the official score, found without the scoring tables.",
    expected=0.9616,
    comparator=Numbers(any_sign=True),
    mistakes=[
        Mistake("the wrong component", 0.1619, "That is the correlation with PC2. Use PC1."),
        Mistake("squared", 0.9616**2, "That is the square of the correlation. Give r itself."),
        Mistake("covariance", 737.9197, "That is the covariance. Use `.corr`, not `.cov`."),
        Mistake("not scaled", 0.272382, "That comes from an unscaled PCA. Use `fit`."),
    ],
)

hidden_event = Exercise(
    hints=[
        "An event's cos² on the plane of PC1 and PC2 is its cos² on PC1 plus its cos² on PC2.",
        'Square `fit.correlations[["PC1", "PC2"]]`, sum along each row, and use `.idxmin()`.',
    ],
    code="""
        on_the_map = (fit.correlations[["PC1", "PC2"]] ** 2).sum(axis="columns")
        hidden_event = on_the_map.idxmin()
    """,
    reason=(
        "PC1 and PC2 explain only 16% of the variance of the high jump. Its arrow is short "
        "because it points out of the page, mostly along PC3, and not because the event is "
        "unimportant."
    ),
    expected="highj",
    comparator=EVENT_COMPARATOR,
    mistakes=[
        Mistake(
            "PC1 alone, or not squared",
            "m1500",
            "That event is weak on PC1, but strong on PC2. Square both correlations, then add.",
        ),
        Mistake("the largest", "weight", "That is the event that PC1 and PC2 show best."),
    ],
)

throws_contribution = Exercise(
    hints=[
        "A variable's contribution to a component is its loading, squared.",
        'Take `fit.loadings.loc[["weight", "disc", "javel"], "PC2"]`, square it, and sum.',
    ],
    code="""
        throws = ["weight", "disc", "javel"]
        throws_contribution = (fit.loadings.loc[throws, "PC2"] ** 2).sum()
    """,
    reason="Three events of ten supply 63% of PC2. Most of the rest is the 1500 m and the 400 m.",
    expected=(THROW_PC2_LOADINGS**2).sum(),
    comparator=Numbers(proportion=True, rtol=0.014),
    mistakes=[
        Mistake("not squared", THROW_PC2_LOADINGS.sum(), "Square each loading, then add."),
        Mistake(
            "added, then squared",
            THROW_PC2_LOADINGS.sum() ** 2,
            "That squares their sum. Square each loading first, then add.",
        ),
        Mistake("the wrong component", 0.135701, "That is their contribution to PC1. Use PC2."),
        Mistake(
            "not summed", THROW_PC2_LOADINGS**2, "Those are the three contributions. Add them up."
        ),
        Mistake(
            "cos² for contributions",
            (THROW_PC2_LOADINGS**2).sum() * EIGENVALUES[1],
            "Those are squared correlations. Contributions are squared loadings.",
        ),
    ],
)

shorter_decathlon = multiple_choice(
    hints=[
        "What would you need to know to work out a new athlete's score on PC1?",
        "Look at `fit.loadings`. How many events have a loading of zero?",
    ],
    expected="d",
    reason=(
        "Each component is a linear combination of all ten events. PCA shortens the description "
        "of an athlete, but not the list of things that we must measure to get it."
    ),
    distractors={
        "a": (
            "PCA picks variables",
            "Those two have the largest loadings, but a component is not one of the variables.",
        ),
        "b": (
            "components follow the columns",
            "PC1 is the direction of greatest variance. The order of the columns plays no part.",
        ),
        "c": (
            "proportion of variance is proportion of variables",
            "The 60% is a proportion of the variance, not of the events. Every event feeds into "
            "it.",
        ),
    },
)

unscaled_leader = Exercise(
    hints=[
        "Without scaling, PC1 follows the variable with the largest variance.",
        'Look at `athletes.var()`, or at `lab.pca(athletes).loadings["PC1"].abs().idxmax()`.',
    ],
    code='unscaled_leader = lab.pca(athletes).loadings["PC1"].abs().idxmax()',
    reason=(
        "Times in the 1500 m differ by tens of seconds, and high jumps by tenths of a metre. "
        "Unscaled, the race has a loading of 0.99: PC1 is that one event under another name."
    ),
    expected="m1500",
    comparator=EVENT_COMPARATOR,
    mistakes=[
        Mistake("scaled", "m110", "The hurdles lead the scaled PCA. Leave out `scale=True`."),
        Mistake("the longest distance", "javel", "That has the second largest variance."),
    ],
)


def _generate_cases() -> list[tuple[pd.DataFrame, int]]:
    rng, cases = np.random.default_rng(5), []
    for row_count, column_count, k in [(9, 4, 2), (12, 5, 1), (10, 6, 4), (8, 3, 3)]:
        values = rng.normal(size=(row_count, column_count)) @ rng.normal(size=(column_count,) * 2)
        values = values * rng.uniform(1, 20, column_count) + rng.uniform(5, 99, column_count)
        table = pd.DataFrame(values, range(1, row_count + 1), list("fedcba")[:column_count])
        cases.append((table, k))
    return cases


def _reconstruct_standardized(table: pd.DataFrame, k: int) -> pd.DataFrame:
    directions = np.linalg.eigh(table.corr()).eigenvectors[:, -k:]
    standardized_table = (table - table.mean()) / table.std()
    reconstruction = standardized_table @ (directions @ directions.T)
    return reconstruction.set_axis(table.columns, axis="columns")


rebuilt = Exercise(
    hints=[
        "Keep the first k columns of the scores and of the loadings, with `.iloc[:, :k]`.",
        "`scores @ loadings.T` is the standardised table. Undo the scaling, then the centring: "
        "multiply by `table.std()`, and add `table.mean()`.",
    ],
    code="""
        def rebuilt(table, k):
            result = lab.pca(table, scale=True)
            standard = result.scores.iloc[:, :k] @ result.loadings.iloc[:, :k].T
            return standard * table.std() + table.mean()
    """,
    reason="That is `fit.reconstruct(k)`. No other k layers come closer to the standardised table.",
    expected=lambda table, k: _reconstruct_standardized(table, k) * table.std() + table.mean(),
    comparator=Function(
        _generate_cases,
        steps=[
            SCALED_PCA_STEP,
            Step(
                "scores",
                "keep the first `k` columns of the scores",
                lambda standardized_table, k: pca(standardized_table).scores.iloc[:, :k],
                alternatives=lambda standardized_table, k: [
                    np.linalg.svd(standardized_table).U[:, :k]
                ],
                any_sign=True,
            ),
            Step(
                "loadings",
                "keep the first `k` columns of the loadings",
                lambda standardized_table, k: pca(standardized_table).loadings.iloc[:, :k],
                any_sign=True,
            ),
            Step(
                "reconstruction",
                "multiply the scores by the transposed loadings",
                lambda scores, loadings: scores @ loadings.T,
            ),
            Step(
                "rescaled_table",
                "undo the scaling, by multiplying each column by its standard deviation",
                lambda reconstruction, table: reconstruction * table.std(),
            ),
            Step(
                "result",
                "undo the centring, by adding each column's mean",
                lambda rescaled_table, table: rescaled_table + table.mean(),
            ),
        ],
    ),
    mistakes=[
        Mistake(
            "left standardised",
            _reconstruct_standardized,
            "That is still standardised. Put back each column's spread, and then its mean.",
        ),
        Mistake(
            "mean not added",
            lambda table, k: _reconstruct_standardized(table, k) * table.std(),
            "The spreads are right, but every column is still centred on 0.",
        ),
        Mistake(
            "spread not restored",
            lambda table, k: _reconstruct_standardized(table, k) + table.mean(),
            "Multiply by each column's standard deviation before you add its mean.",
        ),
        Mistake(
            "mean added first",
            lambda table, k: (_reconstruct_standardized(table, k) + table.mean()) * table.std(),
            "That stretches the means too. Undo the last step first: multiply, and then add.",
        ),
        Mistake(
            "variances for sds",
            lambda table, k: _reconstruct_standardized(table, k) * table.var() + table.mean(),
            "That multiplies by the variances. Scaling divided by the standard deviations.",
        ),
        Mistake(
            "all components used",
            lambda table, k: table,
            "That is the whole table. Keep only the first `k` components.",
        ),
    ],
)

"""Chapter 1: variance and covariance."""

from itertools import combinations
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
    Plot,
    Step,
    multiple_choice,
)
from pcalab.exercises.figures import extract_points
from pcalab.exercises.replies import DIVISOR_N_REPLY

# From R.
MEANS = pd.Series({"length": 124.6875, "width": 95.4375, "height": 46.333333})
VARIANCES = pd.Series({"length": 419.49601, "width": 160.67686, "height": 70.439716})
CORRELATION = 0.9783116


def _load_shells() -> pd.DataFrame:
    return datasets.turtles()[MEANS.index]


turtle_means = Exercise(
    hints=[
        "A table has a method for this, which works down each column.",
        "Call `.mean()` on `shells`.",
    ],
    code="turtle_means = shells.mean()",
    reason="These three numbers describe the average turtle, at the centre of the cloud of points.",
    expected=MEANS,
    mistakes=[
        Mistake(
            "wrong axis",
            lambda: _load_shells().mean(axis=1),
            "That is one mean for each turtle. We want one for each column: `axis=0`.",
        ),
        Mistake(
            "one mean for the whole table",
            MEANS.mean(),
            "That pools all three columns, as `np.mean` does. Add `axis=0`, or use `.mean()`.",
        ),
        Mistake("totals", MEANS * 48, "Those are the totals. Divide by the number of turtles."),
        Mistake("divisor n - 1", MEANS * 48 / 47, "That divides by n − 1. A mean divides by n."),
        Mistake(
            "medians", lambda: _load_shells().median(), "Those are the medians, not the means."
        ),
    ],
)

turtle_variances = Exercise(
    hints=[
        "The steps that we took for the height work on the whole table too.",
        "`(shells - shells.mean()) ** 2` holds the squared deviations. Sum, and divide by n − 1.",
    ],
    code="turtle_variances = ((shells - shells.mean()) ** 2).sum() / (len(shells) - 1)",
    reason="Length varies most, in mm². From now on, `shells.var()` will do this for us.",
    expected=VARIANCES,
    comparator=Numbers(min_digits=3),
    mistakes=[
        Mistake("divisor n", VARIANCES * 47 / 48, DIVISOR_N_REPLY),
        Mistake("sd for variance", VARIANCES**0.5, "Those are standard deviations. Square them."),
        Mistake("no brackets", VARIANCES * 47 / 48 - 1, "Put n − 1 in brackets before you divide."),
        Mistake("height only", VARIANCES["height"], "That is the height's. Start from `shells`."),
        Mistake("not divided", VARIANCES * 47, "Those are sums of squares. Divide by n − 1."),
        Mistake(
            "wrong axis",
            lambda: _load_shells().var(axis=1),
            "That is one variance for each turtle. We want one for each column: `axis=0`.",
        ),
    ],
)

width_sd = Exercise(
    hints=[
        "Start from the variance of the one column.",
        'Take the square root of `shells["width"].var()`, or use `.std()`.',
    ],
    code='width_sd = shells["width"].std()',
    reason="A typical shell is about 13 mm wider or narrower than the average one.",
    expected=12.67584,
    comparator=Numbers(min_digits=3),
    mistakes=[
        Mistake("divisor n", 12.67584 * (47 / 48) ** 0.5, DIVISOR_N_REPLY),
        Mistake("variance for sd", 160.67686, "That is the variance. Take its square root."),
        Mistake(
            "halved for root",
            160.67686 / 2,
            "That is half the variance: `** 1 / 2` needs brackets. Use `** 0.5` or `np.sqrt`.",
        ),
        Mistake("all three columns", VARIANCES**0.5, "Those are all three. Keep the width's."),
    ],
)

change_of_unit = multiple_choice(
    hints=[
        "Think of one rectangle in the widget. What happens to its two sides?",
        "Each side becomes a number 10 times smaller, and an area is a product of two sides.",
    ],
    expected="b",
    reason=(
        "Each side of each rectangle is divided by 10. The shells are the same, so the size of a "
        "covariance cannot by itself tell us how strong a linear relation is."
    ),
    distractors={
        "a": ("covariance has no units", "The turtles do not change, but the numbers do."),
        "c": ("one side forgotten", "That would be so if only one of the two changed its unit."),
    },
)

length_width_correlation = Exercise(
    hints=[
        "You need three numbers: one covariance and two standard deviations.",
        'Divide `shells["length"].cov(shells["width"])` by the product of the two `.std()`.',
    ],
    code="""
        length, width = shells["length"], shells["width"]
        length_width_correlation = length.cov(width) / (length.std() * width.std())
    """,
    reason="So close to 1 that, once you know a shell's length, its width is hardly news.",
    expected=CORRELATION,
    mistakes=[
        Mistake(
            "covariance for correlation",
            CORRELATION * (419.49601 * 160.67686) ** 0.5,
            "That is the covariance. Divide it by both standard deviations.",
        ),
        Mistake(
            "divided by variances",
            CORRELATION / (419.49601 * 160.67686) ** 0.5,
            "Divide by the standard deviations, not the variances.",
        ),
        Mistake(
            "no brackets",
            CORRELATION * 160.67686,
            "`a / b * c` multiplies by c. Put the two standard deviations in brackets.",
        ),
        Mistake(
            "divisor n",
            CORRELATION * 48 / 47,
            "Your standard deviations divide by n, but the "
            "covariance by n − 1. Use pandas' `.std()`, or pass `ddof=1`.",
        ),
        Mistake(
            "standard deviations added",
            CORRELATION * VARIANCES.iloc[:2].prod() ** 0.5 / (VARIANCES.iloc[:2] ** 0.5).sum(),
            "Divide by the product of the two standard deviations, not by their sum.",
        ),
        Mistake(
            "the whole matrix",
            [[1, CORRELATION], [CORRELATION, 1]],
            "The answer is in that table. Pick out the one number.",
        ),
        *(
            Mistake(
                f"{column} and height",
                lambda column=column: _load_shells()[column].corr(_load_shells()["height"]),
                f"That is the correlation of {column} and height. We want length and width.",
            )
            for column in ["length", "width"]
        ),
    ],
)


def _identify_event(ax: Any, dimension: int, events: pd.DataFrame) -> str | None:
    """Identify the event on the x (0) or y (1) axis of a panel, by its values if it has markers."""
    values = np.sort(extract_points(ax)[:, dimension])
    if len(values) == len(events):
        correlations = pd.Series(
            {name: np.corrcoef(values, np.sort(events[name]))[0, 1] for name in events}
        )
        return correlations.idxmax() if correlations.max() > 1 - 1e-9 else None
    if len(values):
        return None
    # A histogram or contour panel has no markers, so use the label of its row or column.
    siblings = (ax.get_shared_y_axes() if dimension else ax.get_shared_x_axes()).get_siblings(ax)
    labels = {sibling.get_ylabel() if dimension else sibling.get_xlabel() for sibling in siblings}
    low, high = ax.dataLim.get_points()[:, dimension]
    return next(
        (name for name in events if name in labels and low < events[name].median() < high),
        None,
    )


def _identify_events(axes: list[Any]) -> set[str]:
    events = datasets.athletes()
    panels = [{_identify_event(ax, 0, events), _identify_event(ax, 1, events)} for ax in axes]
    pairs = [pair for pair in panels if len(pair - {None}) == 2]
    if len(axes) >= 3 and not pairs:
        raise InvalidAnswerError("Those points are not the 33 athletes. Plot `athletes[events]`.")
    plotted_names = set().union(*pairs)
    if len(pairs) < 3 or any(set(pair) not in pairs for pair in combinations(plotted_names, 2)):
        raise InvalidAnswerError(
            "A pair plot has a panel for each pair of events. Try `sns.pairplot`."
        )
    return plotted_names


athlete_pairs = Exercise(
    hints=[
        "Do as we did for the turtles, but with a smaller table and no `hue`.",
        "`athletes[events]` keeps the four columns. Pass that to `sns.pairplot`.",
    ],
    code="athlete_pairs = sns.pairplot(athletes[events], corner=True, height=1.5)",
    reason=(
        "The two throws rise together. A long jump goes with a low 100 m time, which is a fast "
        "one. The other pairs are nearly shapeless."
    ),
    expected=["m100", "long", "weight", "disc"],
    comparator=Plot(_identify_events, Names()),
)

scaled_width_sd = Exercise(
    hints=[
        "We divided the column by its own standard deviation.",
        'Predict it, or ask for `scaled["width"].std()`.',
    ],
    code='scaled_width_sd = scaled["width"].std()',
    reason="Every standardised column has mean 0 and standard deviation 1, whatever its unit was.",
    expected=1,
    comparator=Numbers(min_digits=3),
    mistakes=[
        Mistake("divisor n", (47 / 48) ** 0.5, DIVISOR_N_REPLY),
        Mistake("unscaled data", 12.67584, "That was before scaling. Use the table `scaled`."),
        Mistake("mean for sd", 0, "That is its mean. The turtles still differ in width."),
    ],
)


def _generate_cases() -> list[tuple[pd.DataFrame]]:
    rng = np.random.default_rng(1)
    shells = pd.DataFrame(rng.normal([120, 90, 45], [20, 12, 8], (9, 3)), columns=MEANS.index)
    tall_table = pd.DataFrame(
        rng.normal([-3, 0, 8, 40, 1], [1, 0.02, 3, 9, 2], (14, 5)), range(20, 6, -1)
    )
    square_table = pd.DataFrame(rng.normal(2, 3, (4, 4)), list("wxyz"), list("dcba"))
    return [(shells,), (tall_table.add_prefix("gene"),), (square_table,)]


def _standardize_table(table: pd.DataFrame, ddof: int = 1, power: float = 0.5) -> pd.DataFrame:
    deviations = table - table.sum() / len(table)
    return deviations / ((deviations**2).sum() / (len(table) - ddof)) ** power


standardize = Exercise(
    hints=[
        "Two steps: take away each column's mean, then divide by its standard deviation.",
        "`table - table.mean()` centres every column. Put it in brackets before you divide.",
    ],
    code="""
        def standardize(table):
            return (table - table.mean()) / table.std()
    """,
    reason="Each value now says how many standard deviations a sample lies from the mean.",
    expected=_standardize_table,
    comparator=Function(
        _generate_cases,
        steps=[
            Step(
                "centered_table",
                "centre each column, by subtracting its own mean",
                lambda table: table - table.mean(),
            ),
            Step("sds", "find each column's standard deviation", lambda table: table.std()),
            Step(
                "result",
                "divide each centred column by its standard deviation",
                lambda centered_table, sds: centered_table / sds,
            ),
        ],
        forbidden={
            "scipy.stats": "That lets SciPy do the work. Centre and scale the table yourself."
        },
    ),
    mistakes=[
        Mistake("divisor n", lambda table: _standardize_table(table, ddof=0), DIVISOR_N_REPLY),
        Mistake(
            "variance for sd",
            lambda table: _standardize_table(table, power=1),
            "That divides by the variance. Divide by the standard deviation.",
        ),
        Mistake(
            "not scaled",
            lambda table: _standardize_table(table, power=0),
            "That centres the columns. Now scale them too.",
        ),
        Mistake(
            "one mean for the whole table",
            lambda table: (table - table.to_numpy().mean()) / table.std(ddof=0),
            "`np.mean` pools all the columns. Use the table's own `.mean()` and `.std()`.",
        ),
        Mistake(
            "not centred",
            lambda table: table / table.std(),
            "That scales the columns. Subtract their means first.",
        ),
        Mistake(
            "no brackets",
            lambda table: table - table.mean() / table.std(),
            "Python divides before it subtracts. Put the subtraction in brackets.",
        ),
    ],
)

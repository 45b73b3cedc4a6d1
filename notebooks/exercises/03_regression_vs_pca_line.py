"""Chapter 3: regression lines and the PCA line."""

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
    Plot,
    Step,
    multiple_choice,
)
from pcalab.exercises.figures import contains_points, extract_lines, extract_points

# From R: the correlation of shot and discus, and the standard deviations of their components.
CORRELATION = 0.8063522049
SDS = np.array([1.3440060, 0.4400543])
SUM_OF_SQUARES = 6.196729

discus_slope = Exercise(
    hints=[
        "Here x is the shot, and y is the discus.",
        "`np.polyfit(shot, discus, 1)` gives two numbers. The slope is the first.",
    ],
    code="discus_slope = np.polyfit(shot, discus, 1)[0]",
    reason=(
        "For standardised variables, the slope is the correlation. Being below 1, it predicts "
        "that an outstanding shot putter is a little less outstanding with the discus."
    ),
    expected=CORRELATION,
    mistakes=[
        Mistake("slope and intercept", [CORRELATION, 0], "Those are both. Keep the slope."),
        Mistake("intercept for slope", 0, "That is the intercept. The slope comes first."),
        Mistake(
            "unscaled data", 2.2514647, "That is in metres. Use the scaled `shot` and `discus`."
        ),
        Mistake("the PCA line", 1, "That is the slope of PC1. Is the regression line the same?"),
    ],
)

shot_line_slope = Exercise(
    hints=[
        "Swapping x and y in `np.polyfit` gives the change in shot for each step in discus.",
        "Our plot needs the change in discus for each step in shot: 1 divided by that slope.",
    ],
    code="shot_line_slope = 1 / np.polyfit(discus, shot, 1)[0]",
    reason="It is steeper than the first line. Regression depends on which variable we predict.",
    expected=1 / CORRELATION,
    comparator=Numbers(rtol=0.005),
    mistakes=[
        Mistake(
            "slope not inverted",
            CORRELATION,
            "That is the slope with discus across and shot up. Our axes are the other way round, "
            "so rise and run change places.",
        ),
        Mistake(
            "slope and intercept",
            [CORRELATION, 0],
            "Those are a slope and an intercept. Keep the slope, and think which axis is which.",
        ),
    ],
)

perpendicular_squares = Exercise(
    hints=[
        "Follow the purple curve to its lowest point.",
        "When the widget says that the perpendicular sum is smallest, read “Perpendicular”.",
    ],
    code="perpendicular_squares = 6.20",
    reason=(
        "It is smallest at 45°: this is PC1. Divide it by n − 1 = 32, and you have the 0.194 "
        "that chapter 2 called the variance across the line."
    ),
    expected=SUM_OF_SQUARES,
    from_widget=True,
    comparator=Numbers(min_digits=3),
    mistakes=[
        Mistake(
            "vertical residuals",
            32 * (1 - CORRELATION**2),
            "That is the best that a regression line can do. Read the perpendicular sum.",
        ),
        Mistake(
            "vertical residuals to PC1",
            2 * SUM_OF_SQUARES,
            "Right line, but those residuals are vertical or horizontal. Read the perpendicular "
            "sum.",
        ),
        Mistake("variance for sum", SUM_OF_SQUARES / 32, "That is divided by n − 1. Give the sum."),
        Mistake("angle for sum", 45, "That is the best angle. What is the sum there?"),
    ],
)


def _extract_slopes(axes: list[Any]) -> list[float]:
    ax, throws = axes[0], datasets.athletes()[["weight", "disc"]]
    throws = ((throws - throws.mean()) / throws.std()).to_numpy()
    lines = extract_lines(ax)
    if not lines:
        raise InvalidAnswerError("There is no slanting line yet. Draw one with `ax.axline`.")
    if len(lines) != 3:
        raise InvalidAnswerError(f"We need three slanting lines, and your plot has {len(lines)}.")
    slopes, intercepts = zip(*lines, strict=True)
    if max(slopes) > 30:
        raise InvalidAnswerError(
            "One line is nearly upright. `slope=` takes rise over run, not degrees."
        )
    if len(extract_points(ax)) < len(throws):
        raise InvalidAnswerError("Show the 33 athletes too, with `ax.scatter`.")
    # Swapping the axes swaps the two regression lines, which leaves the three slopes unchanged.
    if not contains_points(ax, throws) and not contains_points(ax, throws[:, ::-1]):
        raise InvalidAnswerError(
            "Your points are not the standardised `shot` and `discus`, to which the lines belong."
        )
    if np.abs(intercepts).max() > 0.02:
        raise InvalidAnswerError(
            "Each line must pass through the mean of the points. Where is that?"
        )
    return list(slopes)


three_lines = Exercise(
    hints=[
        "You know all three slopes: two from the exercises above, and one from the widget.",
        "Make `fig, ax = plt.subplots()`, scatter the points, call "
        "`ax.axline((0, 0), slope=...)` three times, and set `three_lines = ax`.",
    ],
    code="""
        r = shot.corr(discus)
        fig, ax = plt.subplots()
        ax.scatter(shot, discus, color=SAMPLES)
        ax.axline((0, 0), slope=r, color=Y_FROM_X, label="discus from shot")
        ax.axline((0, 0), slope=1 / r, color=X_FROM_Y, linestyle="--", label="shot from discus")
        ax.axline((0, 0), slope=1, color=FIRST_LINE, label="PC1")
        ax.set(xlabel="shot", ylabel="discus", aspect="equal")
        ax.legend()
        three_lines = ax
    """,
    reason="All three pass through the mean, and PC1 lies between the two regression lines.",
    expected=[CORRELATION, 1, 1 / CORRELATION],
    comparator=Plot(_extract_slopes, Numbers(rtol=0.01)),
    mistakes=[
        Mistake(
            "slope not inverted",
            [CORRELATION, CORRELATION, 1],
            "Two of your lines lie on top of each other. Invert the slope of shot from discus.",
            code="""
                fig, three_lines = plt.subplots()
                three_lines.scatter(shot, discus)
                for slope in [shot.corr(discus), discus.corr(shot), 1]:
                    three_lines.plot([-2, 2], [-2 * slope, 2 * slope])
            """,
        )
    ],
)

line_for_prediction = multiple_choice(
    hints=[
        "Your errors will be in the discus alone. Which way do they point in our plots?",
        "Choose the line that makes that kind of residual smallest.",
    ],
    expected="a",
    reason=(
        "Errors in predicting the discus are vertical residuals. PC1, the line of major-axis "
        "regression, does another job: it summarises both throws, and treats neither as the "
        "answer."
    ),
    distractors={
        "b": (
            "PC1 is the regression line",
            "PC1 is closest at right angles. But you know the shot exactly, so your error is "
            "all in the discus. Compare the vertical sums in the first widget.",
        ),
        "c": (
            "regression is symmetric",
            "That line makes the errors in the shot small, and you know the shot already.",
        ),
    },
)

component_sds = Exercise(
    hints=[
        "A squared singular value is a sum of squares. How do we get from there to a variance?",
        "Square `singular_values`, divide by n − 1, and take the square root.",
    ],
    code="component_sds = np.sqrt(singular_values**2 / (len(throws) - 1))",
    reason="Their squares are 1.806 and 0.194, which sum to 2: one for each standardised throw.",
    expected=SDS,
    comparator=Numbers(min_digits=3, rtol=0.003),
    mistakes=[
        Mistake("variance for sd", SDS**2, "Those are the variances. Take their square roots."),
        Mistake(
            "divisor n",
            SDS * (32 / 33) ** 0.5,
            "That divides by n, as NumPy's `.std()` does. Divide by n − 1.",
        ),
        Mistake(
            "singular values",
            SDS * 32**0.5,
            "Those are the singular values. Square them, and work out the variances first.",
        ),
        Mistake(
            "sums of squares",
            SDS**2 * 32,
            "Those are sums of squares. Divide by n − 1, and take the roots.",
        ),
        Mistake("not squared", SDS / 32**0.5, "Square the singular values before you divide."),
    ],
)

flipped_sign = multiple_choice(
    hints=[
        "An arrow and its opposite lie along the same line.",
        "Negate every score. Does any distance between two athletes change?",
    ],
    expected="c",
    reason=(
        "A line has two ends, and either may be called positive. Negating a component's scores "
        "and loadings together changes nothing, so read the scores beside their loadings."
    ),
    distractors={
        "a": (
            "one sign is the right one",
            "Both arrows have length 1, and both lie along the line of greatest variance.",
        ),
        "b": (
            "a component's sign means something",
            "Look at the loadings too. In the second plot, long throws count as negative, so the "
            "winner is still among the strong throwers.",
        ),
    },
)

princomp_factor = Exercise(
    hints=[
        "The two variances differ by their divisors, 33 and 32. But these are not variances.",
        "A standard deviation is a square root, so take the square root of the ratio.",
    ],
    code="princomp_factor = np.sqrt(33 / 32)",
    reason=(
        "The factor is √(n / (n − 1)). It changes no direction, and no proportion of variance "
        "explained."
    ),
    expected=1.3440060 / 1.3234856,
    comparator=Numbers(min_digits=3, rtol=2e-4),
    mistakes=[
        Mistake("factor for variances", 33 / 32, "That converts variances. These are their roots."),
        Mistake("inverted", (32 / 33) ** 0.5, "That goes from ours to princomp's. Turn it over."),
        Mistake(
            "one for each component",
            [(33 / 32) ** 0.5] * 2,
            "The same factor twice, as it should be. Give just the one number.",
        ),
        Mistake("n + 1 over n", (34 / 33) ** 0.5, "The two divisors are n and n − 1, with n = 33."),
        Mistake(
            "n - 1 over n - 2", (32 / 31) ** 0.5, "The two divisors are n and n − 1, with n = 33."
        ),
    ],
)


def _generate_cases() -> list[tuple[pd.DataFrame]]:
    """Return point clouds at many angles: `vt` is symmetric for about half of all tables."""
    rng, cases = np.random.default_rng(3), []
    for index, radians in enumerate(np.radians([55, 155, 15, 110, 75, 130, 35, 170])):
        cosine, sine = np.cos(radians), np.sin(radians)
        values = rng.normal(0, [3, 1], (9 + index, 2)) @ [[cosine, sine], [-sine, cosine]] + [9, 4]
        columns = ["shot", "discus"] if index < 4 else ["width", "height"]
        cases.append((pd.DataFrame(values, range(1, len(values) + 1), columns),))
    return cases


def _compute_pc1_slope(cross_products: pd.DataFrame) -> float:
    (x_variance, covariance), (_, y_variance) = cross_products.to_numpy()
    return float(np.tan(np.arctan2(2 * covariance, x_variance - y_variance) / 2))


def _compute_pooled_products(points: pd.DataFrame) -> pd.DataFrame:
    shifted_points = points - points.to_numpy().mean()
    return shifted_points.T @ shifted_points


pca_slope = Exercise(
    hints=[
        "The SVD's line goes through the origin. Where must the cloud be, for that to be PC1?",
        "Subtract each column's mean, call `np.linalg.svd`, and divide `vt[0, 1]` by `vt[0, 0]`.",
    ],
    code="""
        def pca_slope(points):
            u, singular_values, vt = np.linalg.svd(points - points.mean(axis=0))
            run, rise = vt[0]
            return rise / run
    """,
    reason="Centre, then take the SVD: that is all of PCA. The arbitrary sign cancels in a slope.",
    expected=lambda points: _compute_pc1_slope(points.cov()),
    comparator=Function(
        _generate_cases,
        steps=[
            Step(
                "centered_points",
                "centre each column, by subtracting its own mean",
                lambda points: points - points.mean(),
                alternatives=lambda points: [points.cov()],
            ),
            Step(
                "direction",
                "take the direction of PC1, which is the first row of `vt` from the centred "
                "table's SVD",
                lambda centered_points: np.linalg.svd(centered_points).Vh[0],
                any_sign=True,
            ),
            Step(
                "result",
                "divide the direction's rise by its run",
                lambda direction: direction[1] / direction[0],
            ),
        ],
    ),
    mistakes=[
        Mistake(
            "not centred",
            lambda points: _compute_pc1_slope(points.T @ points),
            "Without centring, the line runs from the origin towards the cloud, not along it. "
            "Subtract each column's mean first.",
        ),
        Mistake(
            "one mean for both columns",
            lambda points: _compute_pc1_slope(_compute_pooled_products(points)),
            "That subtracts one mean from both columns, as `np.mean` does. Add `axis=0`.",
        ),
        Mistake(
            "run over rise",
            lambda points: 1 / _compute_pc1_slope(points.cov()),
            "That is run over rise. A slope is rise over run.",
        ),
        Mistake(
            "sign dropped",
            lambda points: abs(_compute_pc1_slope(points.cov())),
            "A falling cloud has a negative slope. Keep the signs in `vt`.",
        ),
        Mistake(
            "scaled",
            lambda points: _compute_pc1_slope(points.corr()),
            "Scaling makes every slope 1 or −1. Centre the columns, but keep their units.",
        ),
        Mistake(
            "PC1 is the regression line",
            lambda points: points.cov().iloc[0, 1] / points.cov().iloc[0, 0],
            "That is the regression line. Use the SVD.",
        ),
        Mistake(
            "PC2 for PC1",
            lambda points: -1 / _compute_pc1_slope(points.cov()),
            "That is the slope of PC2. PC1 is the first row of `vt`, or the last column from "
            "`eigh`.",
        ),
    ],
)

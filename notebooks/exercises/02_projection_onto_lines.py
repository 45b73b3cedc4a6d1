"""Chapter 2: projection onto lines."""

import numpy as np
import pandas as pd

from pcalab.exercises import Angle, Exercise, Function, Mistake, Numbers, Step, multiple_choice
from pcalab.exercises.replies import DIVISOR_N_REPLY

# From R's prcomp on the 33 athletes, and from Emami's two genes.
PC1_VARIANCE, PC2_VARIANCE = 1.8063522049, 0.1936477951
GENE_VARIANCES, GENE_COVARIANCE = (3.2822776, 6.3821145), 3.4341536

MINIMUM_REPLY = (
    "That line keeps the least variance: the projected points huddle together. "
    "Look for the highest point of the curve."
)

projected_variance = Exercise(
    hints=[
        "On the shot axis, a point's position is just one of its two coordinates.",
        'Take the column `throws["shot"]`, and ask for its variance.',
    ],
    code='projected_variance = throws["shot"].var()',
    reason="Projecting on an axis keeps that one column, and scaling gave each a variance of 1.",
    expected=1.0,
    mistakes=[
        Mistake("divisor n", 32 / 33, DIVISOR_N_REPLY),
        Mistake("unscaled data", 1.7741989, "That is in square metres. Use the scaled `throws`."),
        Mistake(
            "spread across the line",
            0,
            "The diamonds are all at one height. Measure their spread along the shot axis.",
        ),
        Mistake("both columns", [1, 1], "That is one variance for each axis. Keep the shot's."),
    ],
)

direction_at_30 = Exercise(
    hints=[
        "`np.cos` and `np.sin` expect radians, so convert the 30 degrees first.",
        "With `angle = np.radians(30)`, put the cosine and then the sine into `np.array([ , ])`.",
    ],
    code="""
        angle = np.radians(30)
        direction_at_30 = np.array([np.cos(angle), np.sin(angle)])
    """,
    reason="The cosine is the step to the right and the sine the step up. Their squares sum to 1.",
    expected=[3**0.5 / 2, 0.5],
    comparator=Numbers(any_sign=True),
    mistakes=[
        Mistake(
            "degrees for radians",
            [np.cos(30), np.sin(30)],
            "NumPy read your 30 as radians. Convert it with `np.radians` first.",
        ),
        Mistake(
            "converted too late",
            np.radians([np.cos(30), np.sin(30)]),
            "Convert the angle first, and then take its cosine and sine.",
        ),
        Mistake(
            "sine and cosine swapped",
            [0.5, 3**0.5 / 2],
            "That arrow points at 60°. The step to the right comes first.",
        ),
        Mistake(
            "direction not of unit length",
            [1, 3**-0.5],
            "It points the right way, but is longer than 1. Divide it by its length.",
        ),
    ],
)

parallel_line = multiple_choice(
    hints=[
        "Picture the shadow of a fence on a wall. Now move the wall straight back.",
        "Each point still drops in the same direction. Do the diamonds move apart?",
    ],
    expected="c",
    reason=(
        "The points travel further, but land just as far from each other. Only a line's "
        "direction matters to the variance, so we may as well put every line through the mean."
    ),
    distractors={
        "a": (
            "residuals taken for spread",
            "The grey segments do grow. But we measure how far the projected points lie from "
            "each other, not how far they travelled.",
        ),
        "b": (
            "shadows shrink with distance",
            "The segments are parallel, like sunlight, so they do not draw together on the way.",
        ),
    },
)

best_angle = Exercise(
    hints=[
        "Sweep the slider from end to end, and look at the curve that it leaves.",
        "Go to the top of the curve. Click the slider's handle, and use the arrow keys until "
        "the widget says that you found it.",
    ],
    code="best_angle = 45",
    reason="The line follows the long way of the cloud, and counts the two throws equally.",
    expected=45,
    from_widget=True,
    comparator=Angle(),
    mistakes=[
        Mistake("the minimum", 135, MINIMUM_REPLY),
        Mistake(
            "variance for angle", PC1_VARIANCE, "That looks like a variance. We want the angle."
        ),
    ],
)

greatest_variance = Exercise(
    hints=[
        "Put the line back at the angle that you found.",
        "Read the number under “Variance along the line”.",
    ],
    code="greatest_variance = 1.806",
    reason=(
        "One number for each athlete now explains 90% of the variance of two. An axis explained "
        "50%."
    ),
    expected=PC1_VARIANCE,
    from_widget=True,
    mistakes=[
        Mistake(
            "the minimum", PC2_VARIANCE, "That is what the best line misses. What does it keep?"
        ),
        Mistake(
            "proportion for variance",
            PC1_VARIANCE / 2,
            "That is its proportion of the total. Give the variance.",
        ),
        Mistake("angle for variance", 45, "That is the angle. What is the variance there?"),
        Mistake("the total", 2, "That is the sum of along and across. No line keeps it all."),
        Mistake("divisor n", PC1_VARIANCE * 32 / 33, DIVISOR_N_REPLY),
        Mistake("sd for variance", PC1_VARIANCE**0.5, "That is the standard deviation. Square it."),
    ],
)

unscaled_angle = Exercise(
    hints=[
        "The cloud is now taller than it is wide. Which way should the line lean?",
        "Sweep the slider, then use the arrow keys near the top of the curve.",
    ],
    code="unscaled_angle = 73",
    reason=(
        "In metres, the discus has about eight times the variance of the shot, so it pulls the "
        "line to 73.2°. Same athletes, different line: scaling is a choice that matters."
    ),
    expected=73.2,
    from_widget=True,
    comparator=Angle(),
    mistakes=[
        Mistake("scaling ignored", 45, "That was best for the scaled throws. Try the new widget."),
        Mistake("the minimum", 163.2, MINIMUM_REPLY),
    ],
)

turtle_angle = Exercise(
    hints=[
        "Shells differ more in length than in height.",
        "Drag the line along the cloud, then use the arrow keys until the widget says so.",
    ],
    code="turtle_angle = 22",
    reason="At 21.8°, the line climbs about 4 mm in height for every 10 mm in length.",
    expected=21.8,
    from_widget=True,
    comparator=Angle(),
    mistakes=[
        Mistake("scaling ignored", 45, "These are millimetres, not scaled. Look at the curve."),
        Mistake("the minimum", 111.8, MINIMUM_REPLY),
    ],
)

slope_half_variance = Exercise(
    hints=[
        "The arrow (1, 0.5) has the right slope. How long is it?",
        "Divide the arrow by `np.linalg.norm(arrow)`, project with `genes @ arrow`, "
        "and take the variance.",
    ],
    code="""
        arrow = np.array([1, 0.5])
        arrow = arrow / np.linalg.norm(arrow)
        slope_half_variance = (genes @ arrow).var()
    """,
    reason="This line keeps 6.65, a little more than either gene alone, but it is not the best.",
    expected=6.649568,
    comparator=Numbers(rtol=0.004),
    mistakes=[
        Mistake(
            "direction not of unit length",
            6.649568 * 1.25,
            "The arrow (1, 0.5) is longer than 1, so it stretches the positions. "
            "Divide it by its length first.",
        ),
        Mistake("divisor n", 6.649568 * 59 / 60, DIVISOR_N_REPLY),
        Mistake(
            "slope for angle",
            np.cos(0.5) ** 2 * GENE_VARIANCES[0]
            + np.sin(1) * GENE_COVARIANCE
            + np.sin(0.5) ** 2 * GENE_VARIANCES[1],
            "A slope is not an angle. Start from the arrow that goes 1 to the right and 0.5 up.",
        ),
        Mistake(
            "coordinates averaged",
            2.9923055,
            "That averages the x and y of each projected point. We want its position along "
            "the line, which is the dot product.",
        ),
        Mistake(
            "run and rise swapped",
            (0.25 * GENE_VARIANCES[0] + GENE_COVARIANCE + GENE_VARIANCES[1]) / 1.25,
            "That line has slope 2. A slope of 0.5 goes 1 to the right and 0.5 up.",
        ),
    ],
)

share_lost = Exercise(
    hints=[
        "What we lose is the variance of the column that we drop, as a proportion of the total.",
        'Divide `gene_scores["PC2"].var()` by the sum of both variances.',
    ],
    code='share_lost = gene_scores["PC2"].var() / gene_scores.var().sum()',
    reason=(
        "Dropping PC2 loses 11%, against 34% or 66% for dropping a gene. PCA does not pick the "
        "better gene: PC1 is a linear combination of both."
    ),
    expected=1.0644835 / 9.6643921,
    comparator=Numbers(proportion=True),
    mistakes=[
        Mistake(
            "proportion kept",
            8.5999087 / 9.6643921,
            "That is the proportion of variance explained by PC1, which we keep. What is lost?",
        ),
        Mistake(
            "both proportions",
            np.array([8.5999087, 1.0644835]) / 9.6643921,
            "Those are the proportions of variance explained by both components. Which one do we "
            "lose?",
        ),
        Mistake(
            "not a proportion", 1.0644835, "That is the variance of PC2. Divide it by the total."
        ),
        Mistake(
            "divided by PC1",
            1.0644835 / 8.5999087,
            "That compares PC2 with PC1. Compare it with the total of the two.",
        ),
        Mistake(
            "sds for variances",
            1.0644835**0.5 / (1.0644835**0.5 + 8.5999087**0.5),
            "Variances add up to the total, but standard deviations do not. Use variances.",
        ),
    ],
)


def _generate_cases() -> list[tuple[pd.DataFrame, float]]:
    rng, cases = np.random.default_rng(2), []
    for row_count, degrees, columns in [
        (12, 20, ["shot", "discus"]),
        (9, 140, ["shot", "discus"]),
        (15, 72.5, ["width", "height"]),
        (7, -35, ["x", "y"]),
        (10, 250, ["x", "y"]),
    ]:
        values = rng.normal(size=(row_count, 2)) @ [[2, 1], [0, 1]] + [5, -3]
        cases.append((pd.DataFrame(values, range(1, row_count + 1), columns), degrees))
    return cases


def _compute_variance(points: pd.DataFrame, radians: float, ddof: int = 1) -> float:
    (x_variance, covariance), (_, y_variance) = points.cov(ddof=ddof).to_numpy()
    cosine, sine = np.cos(radians), np.sin(radians)
    return float(cosine**2 * x_variance + 2 * cosine * sine * covariance + sine**2 * y_variance)


variance_along = Exercise(
    hints=[
        "You have done each step above: angle to direction, direction to positions, variance.",
        "Convert with `np.radians`, build the direction from the cosine and sine, and return "
        "the variance of `points @ direction`.",
    ],
    code="""
        def variance_along(points, degrees):
            angle = np.radians(degrees)
            direction = np.array([np.cos(angle), np.sin(angle)])
            return (points @ direction).var(ddof=1)
    """,
    reason="This is the number that the widget shows. Try many angles, keep the best: that is PCA.",
    expected=lambda points, degrees: _compute_variance(points, np.radians(degrees)),
    comparator=Function(
        _generate_cases,
        steps=[
            Step("angle", "convert the angle to radians", lambda degrees: np.radians(degrees)),
            Step(
                "direction",
                "make the direction, from the cosine and then the sine of the angle",
                lambda angle: np.array([np.cos(angle), np.sin(angle)]),
                any_sign=True,
            ),
            Step(
                "positions",
                "project the points, with the dot product of each row and the direction",
                lambda points, direction: points @ direction,
                alternatives=lambda points, direction: [(points - points.mean()) @ direction],
                any_sign=True,
            ),
            Step("result", "take the variance of the positions", lambda positions: positions.var()),
        ],
    ),
    mistakes=[
        Mistake(
            "degrees for radians",
            lambda points, degrees: _compute_variance(points, degrees),
            "NumPy read the degrees as radians. Convert them with `np.radians` first.",
        ),
        Mistake(
            "divisor n",
            lambda points, degrees: _compute_variance(points, np.radians(degrees), ddof=0),
            DIVISOR_N_REPLY,
        ),
        Mistake(
            "the notebook's table",
            lambda points, degrees: 1 + (PC1_VARIANCE - 1) * np.sin(2 * np.radians(degrees)),
            "That always projects `throws`. Use the function's own table, `points`.",
        ),
        Mistake(
            "variance not taken",
            lambda points, degrees: (
                points @ [np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]
            ),
            "Those are the positions. Return their variance.",
        ),
        Mistake(
            "sine and cosine swapped",
            lambda points, degrees: _compute_variance(points, np.radians(90 - degrees)),
            "Your direction has the sine first. The step to the right is the cosine.",
        ),
    ],
)

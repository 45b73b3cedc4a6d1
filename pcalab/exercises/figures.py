"""The comparator for plots, which extracts the data from the matplotlib artists."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pcalab.exercises.comparators import Comparator, InvalidAnswerError, NotAttemptedError


@dataclass(frozen=True)
class Plot(Comparator):
    """A figure, Axes, seaborn grid or array of Axes.

    Attributes:
        extract: takes the non-empty Axes, and returns the value to compare with the exercise's
            `expected` and mistakes. It raises InvalidAnswerError if a required part is missing.
        comparator: the comparator for that value.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> _ = ax.plot([0, 1], [0, 2])
    >>> Plot(lambda axes: len(axes[0].lines), Comparator()).parse_answer(ax)
    1
    """

    extract: Callable[[list[Any]], Any]
    comparator: Comparator

    def parse_answer(self, answer: Any) -> Any:
        if isinstance(answer, list | tuple | np.ndarray) and len(answer):
            answer = getattr(np.asarray(answer, dtype=object).flat[0], "figure", answer)
        axes = getattr(answer, "axes", None)
        if axes is None or not hasattr(answer, "figure"):
            raise InvalidAnswerError(
                f"Expected a plot, but got a {type(answer).__name__}. Pass its Axes or Figure."
            )
        nonempty_axes = [ax for ax in np.asarray(axes, dtype=object).flat if ax and ax.has_data()]
        if not nonempty_axes:
            raise NotAttemptedError
        return self.comparator.parse_answer(self.extract(nonempty_axes))

    def parse_expected(self, declared_value: Any) -> Any:
        return self.comparator.parse_expected(declared_value)

    def describe_mismatch(self, actual: Any, expected: Any) -> str | None:
        mismatch = self.comparator.describe_mismatch(actual, expected)
        return mismatch and f"We read the values off your plot. {mismatch}"


def extract_points(ax: Any) -> np.ndarray:
    """Return the (x, y) of each marker in `ax`, from `scatter`, `plot` or seaborn, sorted by x."""
    point_arrays = [
        collection.get_offsets()
        for collection in ax.collections
        if type(collection).__name__ == "PathCollection"
    ]
    point_arrays += [
        line.get_xydata() for line in ax.lines if line.get_marker() not in ("None", "")
    ]
    points = np.vstack([np.empty((0, 2)), *map(np.asarray, point_arrays)])
    return points[np.lexsort(points.round(9).T[::-1])]


def contains_points(ax: Any, points: Any) -> bool:
    """Return whether `ax` has a marker at each (x, y) row of `points`, to two decimals."""
    distances = np.abs(np.asarray(points)[:, None] - extract_points(ax)).max(axis=2)
    return bool((distances <= 0.0051).any(axis=1).all())


def extract_lines(ax: Any) -> list[tuple[float, float]]:
    """Return the slope and intercept of each oblique line in `ax`, by increasing slope.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> _ = ax.axline((0, 1), slope=0.5), ax.axhline(0)
    >>> np.round(extract_lines(ax), 6).tolist()
    [[0.5, 1.0]]
    """
    lines = []
    for line in ax.lines:
        if line.get_linestyle() != "None" and len(line.get_xydata()) > 1:
            try:
                vertices = (line.get_transform() - ax.transData).transform(line.get_xydata())
            except TypeError, ValueError:  # axline validates its slope only when it is drawn
                raise InvalidAnswerError(
                    "A line cannot be drawn: `slope=` takes one number."
                ) from None
            x, y = vertices[vertices[:, 0].argmin()]
            dx, dy = vertices[vertices[:, 0].argmax()] - (x, y)
            if abs(dx) > 1e-9 and abs(dy) > 1e-9:
                lines.append((float(dy / dx), float(y - x * dy / dx)))
    return sorted(lines)

"""The host-independent declaration of a widget: its scene function and its controls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from pcalab.scenes.model import Scene


@dataclass
class Control:
    """An input that selects one of a finite sequence of `values`.

    Attributes:
        default: the initial value; None selects the first.
        value_labels: the text for each value; `str(value)` by default.
    """

    label: str
    values: Sequence[Any]
    default: Any = None
    value_labels: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.default = self.values[0] if self.default is None else self.default
        self.value_labels = self.value_labels or [str(value) for value in self.values]


class Dropdown(Control):
    """A control that is displayed as a menu."""


class Checkbox(Control):
    """A control whose values are False and True."""

    def __init__(self, label: str, default: bool = False) -> None:
        super().__init__(label, (False, True), default)


class Slider(Control):
    """A control that is displayed as a slider with one step for each value."""

    @classmethod
    def from_range(
        cls, label: str, minimum: float, maximum: float, step: float = 1, *, default: float
    ) -> Self:
        """Create a slider from `minimum` to `maximum` inclusive, with the decimals of `step`.

        >>> Slider.from_range("Correlation", -1, 1, 0.5, default=0).value_labels
        ['-1.0', '-0.5', '0.0', '0.5', '1.0']
        """
        decimal_count = len(str(step).partition(".")[2])
        step_count = round((maximum - minimum) / step)
        values = [round(minimum + index * step, decimal_count) for index in range(step_count + 1)]
        return cls(label, values, default, [f"{value:z.{decimal_count}f}" for value in values])


@dataclass
class WidgetSpec:
    """A widget's scene function and controls, independent of the host.

    Attributes:
        build_scene: a pure function with one keyword parameter for each slider and control. It
            must return the same panels and marks, in the same order, for all slider values.
        sliders: a scene (a frame) is precomputed for every combination of their values, so they
            update without a kernel request. The first is the main slider.
        controls: each change to one of these requires a new set of frames.
        draggable: `build_scene` also takes `dragged_points`, a sequence of (index, x, y) for
            the moved points of its draggable mark.
    """

    build_scene: Callable[..., Scene]
    sliders: Mapping[str, Slider] = field(default_factory=dict)
    controls: Mapping[str, Control] = field(default_factory=dict)
    draggable: bool = False

    @property
    def defaults(self) -> dict[str, Any]:
        """The initial keyword arguments of `build_scene`."""
        controls = {**self.sliders, **self.controls}
        values = {name: control.default for name, control in controls.items()}
        return values | ({"dragged_points": ()} if self.draggable else {})

"""The Jupyter adapter, without a browser."""

import inspect

import pytest

import pcalab as lab
from pcalab.scenes.model import Scene
from pcalab.scenes.spec import Dropdown, Slider, WidgetSpec
from pcalab.widgets.adapter import SceneWidget


def test_scene_error_is_reported_in_widget():
    spec = WidgetSpec(
        lambda numerator, denominator: Scene([], f"{numerator / denominator}"),
        {"numerator": Slider("Numerator", [1, 2])},
        {"denominator": Dropdown("Denominator", [1, 0])},
    )
    widget = SceneWidget(spec)
    widget.controls["denominator"].value = 0
    assert "division by zero" in widget.error_message
    widget.controls["denominator"].value = 1
    assert widget.error_message == ""


def test_lesson_modules_are_exposed_as_functions():
    assert list(inspect.signature(lab.widgets.rotation).parameters) == ["table", "weights"]
    assert lab.widgets.rotation.__name__ == "rotation"
    assert "rotation" in dir(lab.widgets)
    with pytest.raises(AttributeError, match="no_such_widget"):
        _ = lab.widgets.no_such_widget

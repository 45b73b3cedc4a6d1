"""Display a WidgetSpec in Jupyter, with ipywidgets controls and an anywidget view."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

from pcalab.scenes.model import Scene
from pcalab.scenes.serialization import serialize_frames
from pcalab.scenes.snapshot import render_png
from pcalab.scenes.spec import Checkbox, Control, Slider, WidgetSpec
from pcalab.widgets.lifecycle import register_with_current_cell

STATIC_DIRECTORY = Path(__file__).parent / "static"


class RendererView(anywidget.AnyWidget):
    """Loads frontend/hosts/jupyter.js. Its traits are model IDs, and never change.

    anywidget 0.11 discards all kernel messages for a model that took over 2 s to initialise, so
    the mutable state is on SceneWidget, which is a plain ipywidgets model.
    """

    _esm = (STATIC_DIRECTORY / "jupyter.js").read_text(encoding="utf-8")
    _css = (STATIC_DIRECTORY / "jupyter.css").read_text(encoding="utf-8")
    container_id = traitlets.Unicode().tag(sync=True)
    slider_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)
    control_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)


class SceneWidget(ipywidgets.VBox):
    """The controls of a WidgetSpec, above its scene.

    Attributes:
        spec: the host-independent WidgetSpec.
        controls: the ipywidgets control for each of the spec's sliders and controls, by name.

    >>> def build_scene(side):
    ...     return Scene([], "A square.", {"Area": f"{side**2}"})
    >>> widget = SceneWidget(WidgetSpec(build_scene, {"side": Slider("Side", [1, 2, 3])}))
    >>> widget.controls["side"].value = 3
    >>> widget
    A square. Area: 9.
    """

    # Text, because JupyterLab omits a plain model's binary buffers from the saved widget state.
    frames = traitlets.Unicode().tag(sync=True)
    string_tables = traitlets.List(traitlets.Unicode()).tag(sync=True)
    error_message = traitlets.Unicode().tag(sync=True)
    dragged_points: Any = traitlets.List().tag(sync=True)
    # The inputs of `frames`. The frontend marks the scene as stale while its own inputs differ.
    frame_inputs = traitlets.Dict().tag(sync=True)

    def __init__(self, spec: WidgetSpec) -> None:
        self.spec = spec
        serialized_frames = serialize_frames(spec)
        sliders = {name: _create_control(slider) for name, slider in spec.sliders.items()}
        controls = {name: _create_control(control) for name, control in spec.controls.items()}
        self.controls = sliders | controls
        super().__init__(**serialized_frames._asdict(), _dom_classes=["pcalab-widget"])
        self.frame_inputs = self._get_frame_inputs()
        view = RendererView(
            container_id=self.model_id,
            slider_ids=[slider.model_id for slider in sliders.values()],
            control_ids=[control.model_id for control in controls.values()],
        )
        control_row = [ipywidgets.Box(list(controls.values()))] if controls else []
        self.children = [*sliders.values(), *control_row, view]
        for slider in sliders.values():
            slider.add_class("pcalab-slider")
        for control in controls.values():
            control.observe(self._update_frames, "value")
        self.observe(self._update_frames, "dragged_points")
        register_with_current_cell(self)

    @property
    def values(self) -> dict[str, Any]:
        """The current keyword arguments of `spec.build_scene`."""
        values = {name: control.value for name, control in self.controls.items()}
        return values | ({"dragged_points": self.dragged_points} if self.spec.draggable else {})

    @property
    def scene(self) -> Scene:
        """The scene for the current values."""
        return self.spec.build_scene(**self.values)

    def _get_frame_inputs(self) -> dict[str, Any]:
        controls = [self.controls[name] for name in self.spec.controls]
        indices = [int(getattr(control, "index", control.value)) for control in controls]
        return {"control_indices": indices, "dragged_points": self.dragged_points}

    def _update_frames(self, change: object = None) -> None:
        with self.hold_sync():
            self.frame_inputs = self._get_frame_inputs()
            try:
                self.frames, self.string_tables = serialize_frames(self.spec, **self.values)
                self.error_message = ""
            except Exception as error:  # an observer has no output area for a traceback
                self.error_message = f"These settings cannot be drawn: {error}"

    def __repr__(self) -> str:
        return str(self.scene)

    def _ipython_display_(self) -> None:
        register_with_current_cell(self)
        scene = self.scene
        view = {"model_id": self.model_id, "version_major": 2, "version_minor": 0}
        bundle = {
            "application/vnd.jupyter.widget-view+json": view,
            "image/png": render_png(scene),
            "text/plain": str(scene),
        }
        display(bundle, raw=True, metadata={"image/png": {"alt": str(scene)}})


class ProjectionWidget(SceneWidget):
    """The widget that `projection` returns."""

    spec: Any

    @property
    def angle(self) -> float:
        """The line's angle in degrees. Assigning to it rotates the line."""
        return float(self.controls["angle"].value)

    @angle.setter
    def angle(self, degrees: float) -> None:
        degrees = float(degrees if 0 <= degrees <= 180 else degrees % 180)
        # A fractional angle replaces the nearest integer among the slider's values.
        values = [degrees if value == round(degrees) else value for value in range(181)]
        if values != self.spec.sliders["angle"].values:
            labels = [f"{value:.4g}" for value in values]
            slider = Slider(self.spec.sliders["angle"].label, values, degrees, labels)
            self.spec = replace(self.spec, sliders={"angle": slider})
            self.controls["angle"].options = list(zip(labels, values, strict=True))
            self._update_frames()
        self.controls["angle"].value = degrees

    @property
    def variance(self) -> float:
        """The variance of the points projected on the line."""
        return self.spec.cloud.compute_variance(self.angle)


def _create_control(control: Control) -> Any:
    shared_options: dict[str, Any] = {
        "description": control.label,
        "style": {"description_width": "initial"},
    }
    if isinstance(control, Checkbox):
        return ipywidgets.Checkbox(control.default, indent=False, **shared_options)
    options = list(zip(control.value_labels, control.values, strict=True))
    shared_options |= {"options": options, "index": control.values.index(control.default)}
    if isinstance(control, Slider):  # With "snap", a press on the track also starts a drag.
        return ipywidgets.SelectionSlider(behavior="drag-snap", **shared_options)
    return ipywidgets.Dropdown(**shared_options)

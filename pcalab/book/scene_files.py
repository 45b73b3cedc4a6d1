"""Write a widget's frames for each combination of its controls. Runs in the chapter's kernel.

The files are scripts, because a page opened from file:// cannot fetch JSON. Each dispatches an
event whose detail maps a combination's row-major index to its frames, or to an error message.
"""

import json
from collections.abc import Mapping
from itertools import count, product
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import display

from pcalab.errors import DataError
from pcalab.scenes.serialization import serialize_frames
from pcalab.scenes.snapshot import render_png
from pcalab.scenes.spec import Control, Slider, WidgetSpec

MANIFEST_MIME_TYPE = "application/vnd.pcalab.widget+json"
# The budget of one widget. It limits sizes and not time, so every machine builds the same book.
MAX_COMBINATIONS = 1024
MAX_WIDGET_BYTES = 12_000_000  # Estimated from the size of the default combination.
MAX_CHUNK_BYTES = 250_000


def register_widget_exporter(site_directory: str, prefix: str) -> None:
    """Make this kernel export each displayed widget to `site_directory`/`prefix`-N/."""
    from pcalab.widgets.adapter import SceneWidget

    widget_numbers = count(1)

    def display_manifest(widget: SceneWidget) -> None:
        url = f"{prefix}-{next(widget_numbers)}"
        manifest = export_widget(widget.spec, Path(site_directory, url))
        display({MANIFEST_MIME_TYPE: manifest | {"url": url}}, raw=True)

    get_ipython().display_formatter.ipython_display_formatter.for_type(
        SceneWidget, display_manifest
    )


def export_widget(spec: WidgetSpec, output_directory: Path) -> dict[str, Any]:
    """Write default.js, fallback.png, and the other combinations as 0.js, 1.js and so on.

    Returns:
        The manifest, from which templates/widget.html renders the controls. `chunk_starts` holds
        the index of the first combination in each numbered file.
    """
    output_directory.mkdir(parents=True)
    scene = spec.build_scene(**spec.defaults)
    (output_directory / "fallback.png").write_bytes(render_png(scene))
    default_entry = _serialize_combination(spec, {})
    max_combination_count = min(MAX_COMBINATIONS, MAX_WIDGET_BYTES // len(default_entry))
    controls = reduce_controls(spec.controls, max_combination_count)
    default_values = tuple(control.default for control in controls.values())
    chunks: list[dict[int, str]] = []
    chunk_bytes = MAX_CHUNK_BYTES
    for index, values in enumerate(product(*(control.values for control in controls.values()))):
        if values == default_values:
            _write_chunk(output_directory / "default.js", {index: default_entry})
            continue
        if chunk_bytes >= MAX_CHUNK_BYTES:
            chunks.append({})
            chunk_bytes = 0
        chunks[-1][index] = _serialize_combination(spec, dict(zip(controls, values, strict=True)))
        chunk_bytes += len(chunks[-1][index])
    for chunk_index, chunk in enumerate(chunks):
        _write_chunk(output_directory / f"{chunk_index}.js", chunk)
    return {
        "description": scene.description,
        "draggable": spec.draggable,
        "chunk_starts": [min(chunk) for chunk in chunks],
        "sliders": [_describe_control(slider, slider) for slider in spec.sliders.values()],
        "controls": [_describe_control(controls[name], spec.controls[name]) for name in controls],
    }


def reduce_controls(
    controls: Mapping[str, Control], max_combination_count: int
) -> dict[str, Control]:
    """Subsample the controls proportionally, to at most `max_combination_count` combinations.

    A slider keeps evenly spaced values, and a menu its first values. Each keeps its default.
    No control is reduced to one value while another has more than two.

    >>> controls = {"x": Slider("x", range(9)), "y": Control("y", "abcdef", default="f")}
    >>> [control.values for control in reduce_controls(controls, 15).values()]
    [[0, 2, 4, 6, 8], ['a', 'b', 'f']]
    """
    value_counts = {name: len(control.values) for name, control in controls.items()}

    def get_priority(name: str) -> tuple[int, float]:
        return min(value_counts[name], 3), (value_counts[name] - 1) / len(controls[name].values)

    while prod(value_counts.values()) > max(max_combination_count, 1):
        value_counts[max(reversed(value_counts), key=get_priority)] -= 1
    return {name: _select_values(control, value_counts[name]) for name, control in controls.items()}


def _select_values(control: Control, value_count: int) -> Control:
    last_index = (len(control.values) if isinstance(control, Slider) else value_count) - 1
    indices = np.linspace(0, last_index, value_count).round().astype(int)
    default_index = control.values.index(control.default)
    indices[np.abs(indices - default_index).argmin()] = default_index
    values = [control.values[index] for index in indices]
    labels = [control.value_labels[index] for index in indices]
    return Control(control.label, values, control.default, labels)


def _describe_control(control: Control, original_control: Control) -> dict[str, Any]:
    return {
        "kind": type(original_control).__name__,
        "label": control.label,
        "value_labels": list(control.value_labels),
        "default_index": control.values.index(control.default),
        "original_count": len(original_control.values),
    }


def _serialize_combination(spec: WidgetSpec, values: dict[str, Any]) -> str:
    try:
        return json.dumps(serialize_frames(spec, **values))
    except DataError as error:
        return json.dumps(str(error))


def _write_chunk(path: Path, entries: dict[int, str]) -> None:
    detail = ",".join(f"{index}:{entry}" for index, entry in entries.items())
    event = f'new CustomEvent("pcalab-frames", {{bubbles: true, detail: {{{detail}}}}})'
    path.write_text(f"document.currentScript.dispatchEvent({event});\n", encoding="utf-8")

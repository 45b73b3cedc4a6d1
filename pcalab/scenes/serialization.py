"""Serialize the frames of a widget as JSON for the renderer. frontend/decode.js is the inverse.

The frames are merged into one tree, whose nodes are:

    {"constant": value}            equal in all frames
    {"perFrame": [value, ...]}     one value for each frame
    {"stacked": array}             equally shaped arrays, concatenated in frame order
    {"children": list or dict}     a container of nodes

An array is {"$floats": [offset, length]}, a slice of one little-endian float32 buffer. A long
list of strings is {"$strings": index}, an index into the string tables.
"""

import base64
import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pcalab.scenes.model import Mark, Points, Polygons, Scene, Segments
from pcalab.scenes.spec import WidgetSpec

MAX_VARYING_BYTES = 1_200_000
MIN_SUBSAMPLE_SIZE = 60  # marks with fewer elements, such as bars, are never subsampled
MAX_INLINE_STRING_COUNT = 200
PER_ELEMENT_FIELDS = {
    Points: ("xy", "tooltips", "tooltip_values"),
    Segments: ("start", "end"),
    Polygons: ("vertices",),
}


class SerializedFrames(NamedTuple):
    """JSON texts. `string_tables` is separate because it rarely changes with the controls."""

    frames: str
    string_tables: list[str]


def serialize_frames(spec: WidgetSpec, **control_values: Any) -> SerializedFrames:
    """Build and serialize a scene for every combination of slider values, in row-major order.

    Marks that vary between frames are subsampled to fit in MAX_VARYING_BYTES.

    Args:
        spec: the widget spec.
        control_values: arguments of `spec.build_scene` that replace `spec.defaults`.

    >>> from pcalab.scenes.lessons.shadow import create_spec
    >>> json.loads(serialize_frames(create_spec()).frames)["shape"]
    [91]
    """
    arguments = spec.defaults | control_values
    slider_values = [slider.values for slider in spec.sliders.values()]
    frame_arguments = [
        arguments | dict(zip(spec.sliders, values, strict=True))
        for values in product(*slider_values)
    ]
    frame_count = len(frame_arguments)
    probe_indices = {0, frame_count // 3, frame_count - 1}
    probe_scenes = {index: spec.build_scene(**frame_arguments[index]) for index in probe_indices}
    varying_indices, frame_bytes = _find_varying_marks(list(probe_scenes.values()))
    sampling_fraction = MAX_VARYING_BYTES / max(frame_bytes * frame_count, 1)
    scenes = [
        _subsample_scene(
            probe_scenes.get(index) or spec.build_scene(**values),
            varying_indices,
            sampling_fraction,
        )
        for index, values in enumerate(frame_arguments)
    ]
    encoder = _Encoder()
    document = {"shape": list(map(len, slider_values)), "root": encoder.merge_frames(scenes)}
    document["floats"] = base64.b64encode(encoder.buffer).decode("ascii")
    frames = json.dumps(document, separators=(",", ":"), allow_nan=False)
    return SerializedFrames(frames, encoder.string_tables)


def _find_varying_marks(scenes: list[Scene]) -> tuple[set[int], int]:
    """Return the indices of the marks whose arrays differ, and those arrays' bytes per frame."""
    indices, byte_count = set(), 0
    for index, marks in enumerate(zip(*(scene.marks for scene in scenes), strict=False)):
        for name in PER_ELEMENT_FIELDS.get(type(marks[0]), ()):
            values: list[Any] = [getattr(mark, name, None) for mark in marks]
            if isinstance(values[0], np.ndarray) and not _are_all_equal(values):
                indices.add(index)
                byte_count += 4 * max(np.size(value) for value in values)
    return indices, byte_count


def _subsample_scene(scene: Scene, mark_indices: set[int], sampling_fraction: float) -> Scene:
    if sampling_fraction >= 1:
        return scene
    marks = (
        _subsample_mark(mark, sampling_fraction) if index in mark_indices else mark
        for index, mark in enumerate(scene.marks)
    )
    columns = [
        [replace(panel, marks=[next(marks) for _ in panel.marks]) for panel in column]
        for column in scene.columns
    ]
    stride = 1 / sampling_fraction
    footnote = f"About 1 in {stride:,.2g} of the moving marks is drawn; the numbers use all."
    return replace(scene, columns=columns, footnote=f"{scene.footnote} {footnote}".strip())


def _subsample_mark(mark: Mark, sampling_fraction: float) -> Mark:
    field_values = {name: getattr(mark, name) for name in PER_ELEMENT_FIELDS.get(type(mark), ())}
    length = max(map(len, field_values.values()), default=0)
    if length <= MIN_SUBSAMPLE_SIZE:
        return mark
    sample_size = max(MIN_SUBSAMPLE_SIZE, int(length * sampling_fraction))
    indices = np.arange(sample_size) * length // sample_size
    subsampled_fields: dict[str, Any] = {
        name: values[indices] if isinstance(values, np.ndarray) else [values[i] for i in indices]
        for name, values in field_values.items()
        if len(values)
    }
    return replace(mark, **subsampled_fields)


def _are_all_equal(values: Sequence[Any]) -> bool:
    first_value = values[0]
    if isinstance(first_value, np.ndarray):
        return all(value is first_value or np.array_equal(value, first_value) for value in values)
    return values.count(first_value) == len(values)


class _Encoder:
    """Encodes values as JSON types, and accumulates their floats and string tables."""

    def __init__(self) -> None:
        self.buffer = bytearray()
        self.string_tables: list[str] = []

    def merge_frames(self, values: Sequence[Any]) -> dict[str, Any]:
        """Return the node for `values`, which holds one value for each frame."""
        first_value = values[0]
        if all(value is first_value for value in values):
            return {"constant": self.encode_value(first_value)}
        if is_dataclass(first_value) and all(type(value) is type(first_value) for value in values):
            children = {
                field.name: self.merge_frames([getattr(value, field.name) for value in values])
                for field in fields(first_value)
            }
            children["kind"] = {"constant": type(first_value).__name__}
            if all("constant" in child for child in children.values()):
                return {"constant": {name: child["constant"] for name, child in children.items()}}
            return {"children": children}
        is_list = isinstance(first_value, list)
        is_nested = is_list and not all(isinstance(element, str) for element in first_value)
        if is_nested and all(len(value) == len(first_value) for value in values):
            child_nodes = [self.merge_frames(elements) for elements in zip(*values, strict=True)]
            return {"children": child_nodes}
        if not is_nested and _are_all_equal(values):
            return {"constant": self.encode_value(first_value)}
        is_array = isinstance(first_value, np.ndarray)
        if is_array and all(value.shape == first_value.shape for value in values):
            return {"stacked": self.encode_value(np.concatenate(values))}
        return {"perFrame": [self.encode_value(value) for value in values]}

    def encode_value(self, value: Any) -> Any:
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, np.ndarray):
            offset = len(self.buffer) // 4
            self.buffer += value.astype("<f4").tobytes()
            shape = {"vertexCount": value.shape[1]} if value.ndim == 3 else {}
            return {"$floats": [offset, value.size], **shape}
        if isinstance(value, np.generic):
            return value.item()
        if is_dataclass(value):
            encoded_fields = {
                field.name: self.encode_value(getattr(value, field.name)) for field in fields(value)
            }
            return {**encoded_fields, "kind": type(value).__name__}
        if (
            isinstance(value, list)
            and len(value) > MAX_INLINE_STRING_COUNT
            and type(value[0]) is str
        ):
            self.string_tables.append(json.dumps(value))
            return {"$strings": len(self.string_tables) - 1}
        # A mapping is encoded as pairs, because JSON converts numeric keys to strings.
        elements = value.items() if isinstance(value, Mapping) else value
        return [self.encode_value(element) for element in elements]

"""Serialized frames, PNG snapshots, and the independence of scenes from ipywidgets."""

import base64
import io
import json
import math
import subprocess
import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import pcalab as lab
from pcalab.scenes.lessons import projection
from pcalab.scenes.serialization import MAX_VARYING_BYTES, serialize_frames
from pcalab.scenes.snapshot import render_png


def decode_frame(document, frame_index):
    def select_frame(node):
        if "stacked" in node:
            offset, length = node["stacked"]["$floats"]
            frame_length = length // math.prod(document["shape"])
            return {"$floats": [offset + frame_index * frame_length, frame_length]}
        if "children" not in node:
            return node["perFrame"][frame_index] if "perFrame" in node else node["constant"]
        if isinstance(node["children"], list):
            return [select_frame(child) for child in node["children"]]
        return {name: select_frame(child) for name, child in node["children"].items()}

    return select_frame(document["root"])


def decode_coordinates(document, array_reference):
    offset, length = array_reference["$floats"]
    floats = np.frombuffer(base64.b64decode(document["floats"]), "<f4")
    return floats[offset : offset + length].reshape(-1, 2)


def test_all_frames_are_serialized_and_constant_marks_once():
    spec = projection.create_spec(lab.datasets.turtles()[["length", "height"]])
    document = json.loads(serialize_frames(spec).frames)
    initial_marks = decode_frame(document, 0)["columns"][0][0]["marks"]
    rotated_marks = decode_frame(document, 70)["columns"][0][0]["marks"]
    assert document["shape"] == [181]
    assert initial_marks[2]["xy"] == rotated_marks[2]["xy"]
    expected = spec.build_scene(70).marks[3].xy
    np.testing.assert_allclose(
        decode_coordinates(document, rotated_marks[3]["xy"]), expected, rtol=1e-6
    )


@pytest.mark.parametrize("point_count", [1376, 50_000])
def test_large_marks_are_subsampled_but_readouts_are_exact(point_count):
    points = np.random.default_rng(0).normal(size=(point_count, 2))
    document = json.loads(serialize_frames(projection.create_spec(points)).frames)
    scene = decode_frame(document, 0)
    residuals, _, samples, *_ = scene["columns"][0][0]["marks"]
    assert len(base64.b64decode(document["floats"])) < 1.1 * MAX_VARYING_BYTES + 8 * point_count
    assert len(decode_coordinates(document, samples["xy"])) == point_count
    start, end = (decode_coordinates(document, residuals[name]) for name in ("start", "end"))
    np.testing.assert_allclose(start[:, 0], end[:, 0], atol=1e-6)
    variance = float(dict(scene["readouts"])["Variance along the line"])
    assert variance == pytest.approx(points[:, 0].var(ddof=1), abs=5e-4)
    assert "the numbers use all" in scene["footnote"]


def test_control_combinations_can_be_enumerated_from_a_widget():
    spec = lab.widgets.genes_kept(lab.datasets.turtles(), "sex").spec
    for values in product(*(control.values for control in spec.controls.values())):
        arguments = dict(zip(spec.controls, values, strict=True))
        scene = decode_frame(json.loads(serialize_frames(spec, **arguments).frames), 0)
        assert dict(scene["readouts"]) == spec.build_scene(2, **arguments).readouts


def test_snapshot_treats_names_as_plain_text():
    table = pd.DataFrame({"$5_a^$": [1, 2, 4], "<b>x</b>": [2, 1, 5]})
    scene = projection.create_spec(table).build_scene(0)
    image = Image.open(io.BytesIO(render_png(scene))).convert("RGB")
    assert (0x9A, 0x4F, 0xD0) in {color for _, color in image.getcolors(10**6)}
    assert "$5_a^$ and <b>x</b>" in str(scene)


def test_scenes_do_not_import_ipywidgets():
    script = """
import importlib, pkgutil, sys, pcalab.scenes as scenes
for module in pkgutil.walk_packages(scenes.__path__, "pcalab.scenes."):
    importlib.import_module(module.name)
print("pcalab.scenes.lessons.shadow" in sys.modules, "ipywidgets" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True False\n"

"""The exported replies and frames equal those that Python gives in JupyterLab."""

import json
import re
from math import prod

import numpy as np
import pytest

from pcalab.book import scene_files
from pcalab.book.questions import export_replies, is_answerable_in_page
from pcalab.errors import DataError
from pcalab.exercises import Choice, load_exercises
from pcalab.scenes.model import Scene
from pcalab.scenes.spec import Checkbox, Dropdown, Slider, WidgetSpec

NUMERIC_QUESTIONS = [
    exercise
    for exercise in load_exercises().values()
    if is_answerable_in_page(exercise) and not isinstance(exercise.comparator, Choice)
]


def test_concept_questions_and_widget_readings_are_answerable_in_the_page():
    for exercise in load_exercises().values():
        if exercise.from_widget or isinstance(exercise.comparator, Choice):
            assert is_answerable_in_page(exercise), exercise.name


@pytest.mark.parametrize("exercise", NUMERIC_QUESTIONS, ids=lambda exercise: exercise.name)
def test_exported_replies_equal_the_checkers(exercise):
    rules = export_replies(exercise)
    rng = np.random.default_rng(0)
    centers = np.abs([np.mean(rule["accepted"], axis=1).max() for rule in rules[:2]]) % 360
    answers = [*rng.uniform(-200, 200, 100), *rng.uniform(0, 4, 100)]
    answers += [center * factor for center in centers for factor in rng.normal(1, 0.02, 100)]
    for answer in (round(float(value), int(rng.integers(4))) for value in answers):
        rule = next(
            rule
            for rule in rules
            if rule["accepted"] is None or any(a <= answer <= b for a, b in rule["accepted"])
        )
        feedback = exercise.evaluate_answer(answer)
        assert rule["outcome"] == feedback.outcome, answer
        expected_html = feedback.build_message().render_html().removesuffix("</div>")
        assert rule["html"].startswith(expected_html), answer


@pytest.mark.parametrize("max_combination_count", [1, 2, 7, 8, 50, 1023, 10**6])
def test_reduced_controls_fit_the_limit_and_keep_their_defaults(max_combination_count):
    controls = {
        "menu": Dropdown("Menu", range(40), 37),
        "slider": Slider("Slider", range(101), 13),
        "flag": Checkbox("Flag", True),
    }
    reduced_controls = scene_files.reduce_controls(controls, max_combination_count)
    counts = [len(set(control.values)) for control in reduced_controls.values()]
    assert min(max_combination_count, 8080) / 2 <= prod(counts) <= max_combination_count
    assert (min(counts) > 1) == (max_combination_count >= 8)
    for name, control in reduced_controls.items():
        assert controls[name].default in control.values
        assert control.value_labels == [str(value) for value in control.values]


def test_each_combination_is_in_the_chunk_that_the_manifest_names(tmp_path, monkeypatch):
    def build_scene(letter, flag):
        if (letter, flag) == ("c", True):
            raise DataError("Not drawable.")
        return Scene([], f"{letter} {flag}")

    monkeypatch.setattr(scene_files, "MAX_CHUNK_BYTES", 600)
    monkeypatch.setattr(scene_files, "render_png", lambda scene: b"")
    controls = {"letter": Dropdown("Letter", "abc", "b"), "flag": Checkbox("Flag")}
    manifest = scene_files.export_widget(WidgetSpec(build_scene, {}, controls), tmp_path / "widget")
    chunk_starts = manifest["chunk_starts"]
    assert len(chunk_starts) > 1
    expected = ["a False", "a True", "b False", "b True", "c False", "Not drawable."]
    for index, text in enumerate(expected):
        name = "default" if index == 2 else np.searchsorted(chunk_starts, index, "right") - 1
        script = (tmp_path / "widget" / f"{name}.js").read_text()
        entry, _ = json.JSONDecoder().raw_decode(re.split(rf"[{{,]{index}:", script)[1])
        assert text in str(entry)

"""A cell that raises before its check still gets a reply."""

import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from pcalab import exercises
from pcalab.exercises.cell_hooks import register_cell_hooks


@pytest.fixture
def run_cell(monkeypatch, tmp_path):
    """Return a function that runs a cell in IPython, and returns each reply's metadata or text."""
    # IPython replaces sys.modules["__main__"], so restore it at teardown.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path), xmode="Minimal")
    shell.user_ns["exercises"] = exercises
    register_cell_hooks()

    def run_source(source):
        with capture_output() as captured_output:
            shell.run_cell(source)
        return [
            output.metadata.get("pcalab", output.data["text/plain"])
            for output in captured_output.outputs
        ]

    yield run_source
    InteractiveShell.clear_instance()
    for exercise in exercises.load_exercises().values():
        exercise.outcome = None


@pytest.mark.parametrize(
    ("name", "answer", "expected_text"),
    [
        ("parallel_line", "c", 'put it in quotes: `"c"`'),
        ("best_angle", "45°", "number alone"),
        ("share_lost", "11%", "number alone"),
        ("width_sd", "12.7 mm", "number alone"),
        ("width_sd", "12,68", "point, not a comma"),
        ("share_lost", "0,05", "point, not a comma"),
        ("width_sd", "shels.std()", "spelling"),
        ("width_sd", "x**2.sum()", "brackets around"),
        ("width_sd", "max(", "not closed"),
        ("width_sd", "__import__('pandas').DataFrame({'a': [1]}).drop('a')", "`columns=`"),
        ("width_sd", "__import__('pandas').DataFrame({'a': [1]})[0]", "`.loc` a row's"),
        ("width_sd", "__import__('pandas').DataFrame({'a': ['f']}).mean()", "holds text"),
        ("width_sd", "160.7 ^ 0.5", "`**`"),
    ],
)
def test_error_before_check_gets_advice(run_cell, name, answer, expected_text):
    (record,) = run_cell(f"{name} = {answer}\nexercises.{name}.check({name})")
    assert (record["exercise"], record["outcome"]) == (name, "wrong")
    assert expected_text in record["reply"]


def test_syntax_error_overrides_earlier_correct_outcome(run_cell):
    run_cell("exercises.best_angle.check(45)")
    assert exercises.best_angle.outcome == "correct"
    run_cell("exercises.best_angle.check(45°)")
    assert exercises.best_angle.outcome == "wrong"


def test_error_after_check_or_in_another_cell_adds_no_reply(run_cell):
    records = run_cell("exercises.best_angle.check(45)\n1 / 0")
    assert [record["outcome"] for record in records] == ["correct"]
    assert not run_cell("# exercises.best_angle.check(45)\nother.check(1)")


def test_inline_exercise_gets_a_reply(run_cell):
    run_cell("area = exercises.Exercise(expected=9);")
    assert [record["exercise"] for record in run_cell("area.check(nine)")] == ["area"]


def test_name_error_in_a_new_kernel_advises_run_all_and_records_no_outcome(run_cell):
    run_cell("del exercises")
    (text,) = run_cell("best_angle = 45\nexercises.best_angle.check(best_angle)")
    assert "Run All" in text and exercises.best_angle.outcome is None


@pytest.mark.parametrize(
    ("source", "is_reported"),
    [
        ("alias = shells; alias['length'] = alias['length'] / 10", True),
        ("shells.loc[0, 'length'] = 0", True),
        ("del shells['length']", True),
        ("duplicate = shells.copy(); duplicate['length'] /= 10", False),
        ("shells = shells.dropna()", False),
    ],
)
def test_exercise_cell_that_modifies_a_table_in_place_is_reported(run_cell, source, is_reported):
    run_cell("import pandas as pd; shells = pd.DataFrame({'length': [98, None]})")
    _, *texts = run_cell(f"{source}\nexercises.best_angle.check(45)")
    assert [text.startswith("This cell changed 'shells'") for text in texts] == [True] * is_reported


def test_wrong_answer_from_a_modified_table_gets_a_reminder_until_it_is_rebound(run_cell):
    setup_source = "import pandas as pd; angles = pd.Series([45.0])"
    check_source = "exercises.best_angle.check(angles[0])"
    run_cell(setup_source)
    run_cell(f"angles /= 10\n{check_source}")
    assert run_cell(check_source)[-1].startswith("An earlier run changed 'angles'")
    assert len(run_cell("exercises.best_angle.check(10)")) == 1
    run_cell(setup_source.replace("45", "10"))
    assert len(run_cell(check_source)) == 1

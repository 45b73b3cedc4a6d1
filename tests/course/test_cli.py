"""The `start` and `progress` commands, without a server."""

import errno
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pcalab import cli
from pcalab.course import serving
from pcalab.toc import load_chapters


def run_command(*arguments):
    return CliRunner().invoke(cli.main, arguments)


@pytest.fixture(autouse=True)
def server_calls(tmp_path, monkeypatch):
    """Run in `tmp_path`, outside JupyterHub, and record the calls that would start JupyterLab."""
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JUPYTERHUB_USER", raising=False)
    monkeypatch.setenv("JUPYTERLAB_SETTINGS_DIR", str(tmp_path / "settings"))
    monkeypatch.setattr(serving, "serve_course", lambda *arguments: calls.append(arguments))
    return calls


@pytest.mark.parametrize(
    ("arguments", "directory", "options"),
    [
        ("", "my-course", ""),
        ("--port 8900 --no-browser", "my-course", "--port 8900 --no-browser"),
        ("lab --port 8900", "lab", "--port 8900"),
        ("--no-browser lab", "lab", "--no-browser"),
        ("--port=8900 lab --browser firefox", "lab", "--port=8900 --browser firefox"),
        ("--no-browser --chapters 0-1 lab", "lab", "--no-browser"),
    ],
)
def test_start_forwards_only_jupyterlab_options(arguments, directory, options, server_calls):
    assert run_command("start", *arguments.split()).exit_code == 0
    assert server_calls == [(Path(directory), options.split())]
    assert list(Path().iterdir()) == [Path(directory)]


def test_copy_only_starts_no_server_and_changes_no_settings(server_calls):
    assert run_command("start", "--copy-only", ".").exit_code == 0
    assert len(list(Path().glob("*.ipynb"))) == len(load_chapters())
    assert not server_calls
    assert not Path("settings").exists()


def test_copy_only_on_jupyterhub_enables_widget_state_unless_configured(monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_USER", "learner")
    assert "Save Widget State" in run_command("start", "--copy-only").output
    path = Path("settings/@jupyter-widgets/jupyterlab-manager/plugin.jupyterlab-settings")
    assert json.loads(path.read_bytes()) == {"saveState": True}
    path.write_bytes(b'{"saveState": false}')
    assert "Save Widget State" not in run_command("start", "--copy-only").output
    assert json.loads(path.read_bytes()) == {"saveState": False}


@pytest.mark.parametrize(
    ("selections", "expected"),
    [
        (["0-6"], [0, 1, 2, 3, 4, 5, 6]),
        (["4,0,2"], [0, 2, 4]),
        (["0–2, 10 - 11,1"], [0, 1, 2, 10, 11]),
        (["04_turtles", "07"], [4, 7]),
    ],
)
def test_chapters_option_copies_a_subset(selections, expected):
    assert run_command("start", *(f"--chapters={text}" for text in selections)).exit_code == 0
    assert sorted(int(path.name[:2]) for path in Path("my-course").glob("*.ipynb")) == expected


@pytest.mark.parametrize(
    "selection", ["", "6-0", "0-99", "-1", "3-", "1,,2", "turtles", "9" * 5000]
)
def test_invalid_chapter_selection_is_rejected_before_copying(selection):
    result = run_command("start", f"--chapters={selection}")
    assert result.exit_code == 2
    assert f"from 0 to {load_chapters()[-1].number}" in result.output
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [("my course", "quotes"), ("--chapters 1 2", "commas"), ("--chapters 1 2 3", "commas")],
)
def test_space_separated_values_are_rejected(arguments, advice):
    assert advice in run_command("start", *arguments.split()).output
    assert not list(Path().iterdir())


def test_full_disk_leaves_no_partial_file(monkeypatch):
    write_bytes = Path.write_bytes

    def write_partially(path, content):
        write_bytes(path, content[:100])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_partially)
    result = run_command("start", ".", "--copy-only")
    assert result.exit_code == 1
    assert "No space left on device" in result.output
    assert not list(Path().iterdir())


def test_progress_resolves_course_directory_from_either_working_directory(monkeypatch):
    result = run_command("progress")
    assert (result.exit_code, "No chapters" in result.output) == (1, True)
    run_command("start", "--chapters", "0")
    outputs = [run_command("progress").output, run_command("progress", "my-course").output]
    monkeypatch.chdir("my-course")
    assert outputs == [run_command("progress").output] * 2
    assert outputs[0].splitlines()[1:] == [
        "0 of 1 exercises correct, as last saved.",
        "0. Start here    0 of 1  Not started.",
    ]


def test_server_process_imports_no_numerical_library():
    script = "import sys, pcalab.cli, pcalab.course.serving; print('numpy' in sys.modules)"
    project_root = Path(cli.__file__).parents[1]
    output = subprocess.check_output([sys.executable, "-c", script], cwd=project_root)
    assert output.strip() == b"False"

"""`pcalab start`, and plain `jupyter lab notebooks/`, with a real server."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import urllib.error
import urllib.request

import psutil
import pytest
from playwright.sync_api import expect

from pcalab.locations import get_shipped_directory
from tests.browser.session import ALLOW_ROOT_ARGUMENTS, Notebook, Server, find_free_port

START_COMMAND = [sys.executable, "-m", "pcalab", "start"]
CHAPTER_NAME = "02_projection_onto_lines"


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding="utf-8")


@pytest.fixture
def course_server(tmp_path, monkeypatch):
    """Run `pcalab start` for a user who has configured another "python3" kernel, IP and URL."""
    other_kernelspec = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    write_json(tmp_path / "data" / "kernels" / "python3" / "kernel.json", other_kernelspec)
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "data"))
    config_path = tmp_path / "my course-jupyter" / "jupyter_server_config.json"
    write_json(config_path, {"ServerApp": {"ip": "127.0.0.2", "default_url": "/lab"}})
    directory = tmp_path / "my course"
    with Server(directory, [*START_COMMAND, str(directory)], settings={}) as server:
        yield server


def test_start_opens_and_runs_chapter_0_without_external_requests(browser, course_server, tmp_path):
    notebook, requested_urls = Notebook(browser, course_server), []
    notebook.page.on("request", lambda request: requested_urls.append(request.url))
    notebook.page.goto(course_server.get_url())
    notebook.wait_until_idle()
    assert notebook.get_current_path() == "00_start_here.ipynb"
    assert notebook.run_all_cells()
    expect(notebook.cells.filter(has_text="first_mean.check")).to_contain_text("Not attempted")
    expect(notebook.page.locator(".jp-Dialog, .Toastify__toast")).to_have_count(0)
    local_prefixes = (f"http://127.0.0.1:{course_server.port}/", "blob:", "data:")
    assert not [url for url in requested_urls if not url.startswith(local_prefixes)]
    assert not [url for url in requested_urls if "api/news" in url or "api/update" in url]
    notebook.execute_command("docmanager:save")
    notebook.close()
    assert not list((tmp_path / "my course").glob("*.py"))
    saved_notebook = json.loads((tmp_path / "my course" / "00_start_here.ipynb").read_bytes())
    assert saved_notebook["metadata"]["widgets"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGTERM])
def test_start_binds_to_loopback_requires_token_and_exits_0_on_signal(
    course_server, stop_signal, tmp_path
):
    process = psutil.Process(course_server.process.pid)
    assert {connection.laddr.ip for connection in process.net_connections()} == {"127.0.0.1"}
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"http://127.0.0.1:{course_server.port}/api/contents")
    course_server.send_request("api/kernels", "POST")
    (kernel,) = process.children()
    # Compare executables: in macOS framework builds, argv[0] is not sys.executable.
    assert kernel.exe() == process.exe() == psutil.Process().exe()

    course_server.process.send_signal(stop_signal)
    assert course_server.process.wait(120) == 0
    assert not kernel.is_running()
    assert not list(tmp_path.glob("*/runtime/*.json"))


@pytest.mark.skipif(not ALLOW_ROOT_ARGUMENTS, reason="requires effective UID 0")
def test_start_does_not_allow_root(tmp_path):
    result = subprocess.run(
        [*START_COMMAND, "--no-browser", "--port", str(find_free_port())],
        cwd=tmp_path,
        env={
            **os.environ,
            "JUPYTER_CONFIG_DIR": str(tmp_path),
            "JUPYTER_RUNTIME_DIR": str(tmp_path),
        },
        capture_output=True,
        timeout=120,
    )
    assert result.returncode == 1
    assert b"Running as root" in result.stderr


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_pairing_synchronizes_in_both_directions_in_new_clone(browser, tmp_path):
    origin_directory, directory = tmp_path / "origin", tmp_path / "notebooks"
    origin_directory.mkdir()
    for path in get_shipped_directory("notebooks").glob(f"{CHAPTER_NAME}.*"):
        shutil.copy(path, origin_directory)
    author_options = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    commit_arguments = [*author_options, "commit", "-m", "."]
    for arguments in [["init"], ["add", "."], commit_arguments, ["clone", ".", directory]]:
        subprocess.run(["git", *arguments], cwd=origin_directory, check=True, capture_output=True)
    script_path, suffix = directory / f"{CHAPTER_NAME}.py", secrets.token_hex(4)
    original_text = script_path.read_text(encoding="utf-8")

    with Server(directory) as server:
        notebook = Notebook(browser, server).open_notebook(f"{CHAPTER_NAME}.ipynb")
        notebook.type_and_run(notebook.cells.nth(3), f"typed_{suffix} = 1")
        notebook.execute_command("docmanager:save")
        saved_text = script_path.read_text(encoding="utf-8")
        assert f"typed_{suffix} = 1" in saved_text
        heading = "## The simplest line"
        assert saved_text.partition(heading)[2] == original_text.partition(heading)[2]
        notebook.close()

        script_path.write_text(saved_text.replace("typed_", "edited_"), encoding="utf-8")
        notebook = Notebook(browser, server).open_notebook(f"{CHAPTER_NAME}.ipynb")
        expect(notebook.cells.nth(3)).to_contain_text(f"edited_{suffix} = 1")
        notebook.close()


def test_first_cell_of_a_new_kernel_gets_a_readable_error_and_is_autosaved(
    browser, course_server, tmp_path
):
    notebook = Notebook(browser, course_server).open_notebook("00_start_here.ipynb")
    cell = notebook.cells.filter(has_text="first_mean.check")
    cell = notebook.cells.nth(cell.evaluate("cell => +cell.dataset.windowedListIndex"))
    notebook.type_and_run(cell, "first_mean = mean(98, 103, 105)")
    expect(cell.locator(".jp-OutputArea")).to_contain_text("Run All Cells")
    expect(cell.locator(".jp-OutputArea")).to_contain_text("mean(98, 103, 105)")
    expect(notebook.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0, timeout=60_000)
    assert b"mean(98, 103" in (tmp_path / "my course" / "00_start_here.ipynb").read_bytes()
    notebook.close()

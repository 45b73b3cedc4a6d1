"""Progress reports in JupyterLab, across a server restart, for a notebook from version 0.1.0."""

import json
import os
import re
import sys
import sysconfig
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pcalab.exercises.completion import CHECK_PATTERN
from tests.browser.session import Notebook, Server, write_notebook

RELEASED_SOURCES_PATH = Path(__file__).parents[1] / "fixtures" / "worked" / "0.1.0.json"
RENAMED_CHAPTER_NAME = "my chapter 2 (café).ipynb"
VISIBLE_CELL_SELECTOR = ".jp-NotebookPanel:not([style*='content-visibility: hidden']) .jp-Cell"
SYNTAX_ERROR_SOURCE = "best_angle = 45°\nexercises.best_angle.check(best_angle)"


def start_server(directory):
    command = [sys.executable, "-m", "pcalab", "start", str(directory), "--chapters", "0-3"]
    return Server(directory, command)


def open_start_page(browser, server):
    notebook = Notebook(browser, server)
    notebook.cells = notebook.page.locator(VISIBLE_CELL_SELECTOR)
    notebook.page.goto(server.get_url())
    notebook.wait_until_idle()
    return notebook


def run_all_cells(notebook):
    notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")


def test_progress_persists_after_errors_and_server_restart(browser, tmp_path):
    directory = tmp_path / "my course"
    directory.mkdir()
    (directory / "damaged.ipynb").write_bytes(b'{"cells": [')
    sources = json.loads(RELEASED_SOURCES_PATH.read_bytes())["02_projection_onto_lines"]
    write_notebook(directory / RENAMED_CHAPTER_NAME, sources)
    answer_index = next(i for i, source in enumerate(sources) if "best_angle.check" in source)
    progress_index = next(i for i, source in enumerate(sources) if "progress(2)" in source)
    exercise_count = sum(bool(CHECK_PATTERN.search(source)) for source in sources)

    with start_server(directory) as server:
        notebook = open_start_page(browser, server)
        assert notebook.get_current_path() == "00_start_here.ipynb"
        notebook.execute_command("docmanager:open", path=RENAMED_CHAPTER_NAME)
        notebook.wait_until_idle()
        run_all_cells(notebook)
        progress_report = notebook.cells.locator(".pcalab-progress")
        expect(progress_report).to_contain_text("Well done")
        notebook.execute_command("docmanager:save")

        # The new outcome of best_angle must replace "correct" in the kernel and in the file.
        notebook.type_and_run(notebook.cells.nth(answer_index), SYNTAX_ERROR_SOURCE)
        notebook.type_and_run(notebook.cells.nth(progress_index), "exercises.progress(2)")
        expect(progress_report).to_contain_text("Still to do: best_angle")
        correct_count_text = f"{exercise_count - 1} of"
        expect(progress_report).to_contain_text(correct_count_text)

        notebook.execute_command("notebook:insert-cell-above")
        notebook.type_and_run(notebook.cells.nth(progress_index), "undefined_name")
        expect(notebook.cells.nth(progress_index)).to_contain_text("NameError")
        notebook.execute_command("docmanager:save")
        notebook.close()

    with start_server(directory) as server:
        notebook = open_start_page(browser, server)
        assert notebook.get_current_path() == RENAMED_CHAPTER_NAME
        notebook.execute_command("notebook:clear-all-cell-outputs")
        run_all_cells(notebook)
        expect(notebook.cells.locator(".pcalab-progress")).to_contain_text(correct_count_text)
        expect(notebook.cells.filter(has_text=re.compile("Correct"))).to_have_count(
            exercise_count - 1
        )
        expect(notebook.cells.locator(".pcalab-widget")).to_have_count(
            sum("lab.widgets." in source for source in sources)
        )
        notebook.execute_command("docmanager:save")
        notebook.execute_command("application:close")

        notebook.execute_command("docmanager:open", path="00_start_here.ipynb")
        notebook.wait_until_idle()
        cell = notebook.cells.filter(has_text="first_mean.check")
        notebook.type_and_run(cell, "from pcalab import exercises; exercises.progress()")
        report = notebook.cells.locator(".pcalab-progress")
        expect(report.locator("tr")).to_have_count(4)
        expect(report.locator("tr").nth(2)).to_contain_text(correct_count_text)
        expect(report).to_contain_text("damaged.ipynb")
        report.get_by_role("link", name="best_angle", exact=True).click()
        expect(notebook.cells.filter(has_text="best_angle = 45°")).to_be_in_viewport()
        assert notebook.get_current_path() == RENAMED_CHAPTER_NAME
        notebook.close()


@pytest.mark.skipif(os.name == "nt", reason="types a POSIX shell command")
def test_terminal_starts_in_course_directory_with_pcalab_on_path(browser, tmp_path, monkeypatch):
    """As under nohup, the server has no TTY and its environment is not activated."""
    search_path = [entry for entry in os.get_exec_path() if entry != sysconfig.get_path("scripts")]
    monkeypatch.setenv("PATH", os.pathsep.join(search_path))
    monkeypatch.setenv("SHELL", "/bin/sh")
    directory = tmp_path / "my course"
    with start_server(directory) as server:
        notebook = open_start_page(browser, server)
        notebook.execute_command("terminal:create-new")
        notebook.page.wait_for_function(
            "jupyterapp.shell.currentWidget.content.session?.connectionStatus === 'connected'"
        )
        output_path = tmp_path / "output.txt"
        command = f"pcalab progress . > '{output_path}'; exit\r"
        notebook.page.evaluate(
            "text => jupyterapp.shell.currentWidget.content.session"
            ".send({type: 'stdin', content: [text]})",
            command,
        )
        expect(notebook.page.locator(".jp-Terminal")).to_have_count(0)
        notebook.close()
    lines = output_path.read_text(encoding="utf-8").splitlines()
    assert lines[0] == f"Your course is in {directory.resolve()}"
    assert [line.partition(".")[0] for line in lines[2:]] == ["0", "1", "2", "3"]

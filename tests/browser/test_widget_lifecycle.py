"""Widgets across slow starts, reruns, kernel restarts and server restarts."""

import json
import re

from playwright.sync_api import expect

from pcalab.locations import get_shipped_directory
from tests.browser.session import Notebook, Server

IMPORT_SOURCE = "import pcalab as lab, ipywidgets\nturtles = lab.datasets.turtles()"
ROTATION_SOURCE = "lab.widgets.rotation(*lab.datasets.heights())"
MODEL_COUNT_SOURCE = "print('models:', len(ipywidgets.widgets.widget._instances))"
NO_KERNEL_NOTICE = "Run All Cells"
# Delays the evaluation of each widget's module beyond anywidget's 2 s timeout.
SLOW_MODULE_SCRIPT = """
window.Blob = class extends Blob {
    constructor(parts, options) {
        const delay = "await new Promise(resolve => setTimeout(resolve, 2500));";
        super(options?.type === "text/javascript" ? [delay, ...parts] : parts, options);
    }
};
"""


def save_and_get_model_ids(notebook):
    notebook.execute_command("docmanager:save")
    path = notebook.get_current_path()
    document = json.loads((notebook.server.directory / path).read_text(encoding="utf-8"))
    (state,) = document["metadata"]["widgets"].values()
    return set(state["state"])


def test_chapter_2_widget_and_exercise_check_respond_to_input(notebook, server):
    name = "02_projection_onto_lines.ipynb"
    (get_shipped_directory("notebooks") / name).copy_into(server.directory)
    widget = notebook.open_notebook(name).run_all_cells()[0]
    widget.press_slider_key("ArrowRight", 45)
    expect(widget.get_readout("Variance along the line")).to_have_text("1.806")
    cell = notebook.cells.filter(has_text="best_angle.check")
    expect(cell).to_contain_text("Not attempted")
    notebook.type_and_run(cell, "exercises.best_angle.check(135)")
    expect(cell).to_contain_text("least variance")
    notebook.type_and_run(cell, "exercises.best_angle.check(45)")
    expect(cell).to_contain_text("Correct.")


def test_controls_work_after_slow_start_and_are_disabled_after_shutdown(notebook):
    errors = []
    notebook.page.on("pageerror", lambda error: errors.append(error.message))
    notebook.page.add_init_script(SLOW_MODULE_SCRIPT)
    (widget,) = notebook.run_new_notebook(IMPORT_SOURCE, "lab.explore(turtles)")
    widget.container.get_by_label("Scale").check()
    expect(widget.get_readout("x axis")).to_have_text("PC1 (97.9%)")
    expect(widget.overlay).to_be_hidden()
    assert any("Failed to initialize model" in message for message in errors)

    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(widget.container.get_by_label("Scale")).to_be_disabled()
    expect(widget.container).to_contain_text(NO_KERNEL_NOTICE)


def test_reruns_close_superseded_widgets(notebook):
    sources = [IMPORT_SOURCE, ROTATION_SOURCE, "explorer = lab.explore(turtles)", "explorer"]
    notebook.run_new_notebook(*sources, MODEL_COUNT_SOURCE)
    output = notebook.cells.last.locator(".jp-OutputArea-output")
    model_count_text, saved_model_count = output.inner_text(), len(save_and_get_model_ids(notebook))
    for _ in range(5):
        notebook.run_all_cells()
    assert output.inner_text() == model_count_text
    assert len(save_and_get_model_ids(notebook)) == saved_model_count

    # A closed widget that a variable still references is reopened when it is displayed.
    notebook.type_and_run(notebook.cells.nth(2), "pass")
    notebook.type_and_run(notebook.cells.nth(3), "explorer")
    notebook.type_and_run(notebook.cells.last, "print(6 * 7)")
    expect(output).to_contain_text("42")
    _, explorer = notebook.get_widgets()
    explorer.container.get_by_label("Scale").check()
    expect(explorer.get_readout("x axis")).to_have_text("PC1 (97.9%)")


def test_saved_widgets_work_after_server_restart(browser, tmp_path):
    directory = tmp_path / "course"
    with Server(directory) as server:
        notebook = Notebook(browser, server)
        sources = [ROTATION_SOURCE, "lab.widgets.cloud_3d(turtles)", "lab.widgets.covariance()"]
        rotation, *_ = notebook.run_new_notebook(IMPORT_SOURCE, *sources)
        rotation.container.get_by_label("Scale first").check()
        expect(rotation.get_readout("Total variance")).to_have_text("2.000")
        expect(notebook.page.get_by_text(NO_KERNEL_NOTICE)).to_have_count(0)
        model_ids = save_and_get_model_ids(notebook)
        notebook.close()

    (path,) = directory.glob("*.ipynb")
    with Server(directory) as server:
        # Saving without running any cell must keep the state for the next session.
        notebook = Notebook(browser, server).open_notebook(path.name)
        expect(notebook.page.locator(".pcalab-scene")).to_have_count(3)
        assert save_and_get_model_ids(notebook) == model_ids
        notebook.close()

        notebook = Notebook(browser, server).open_notebook(path.name)
        expect(notebook.page.locator(".pcalab-scene")).to_have_count(3)
        rotation, cloud, covariance = notebook.get_widgets()
        expect(notebook.page.locator(".jp-InputPrompt").first).to_have_text("[1]:")
        expect(rotation.container.get_by_label("Scale first")).to_be_checked()
        expect(rotation.container.get_by_label("Scale first")).to_be_disabled()
        expect(rotation.container.get_by_text(NO_KERNEL_NOTICE)).to_be_visible()
        rotation.press_slider_key("ArrowRight", 90)
        expect(rotation.get_readout("Variance of x")).to_have_text("1.511")
        rotation.drag(rotation.get_position(0.8, 0.7), rotation.get_position(0.6, 0.8))
        expect(rotation.get_readout("Turn")).to_have_text(re.compile(r"^[6-9]\d"))
        x, y = cloud.get_position(0.3, 0.3)
        cloud.drag((x, y), (x + 152, y))
        expect(cloud.message).to_contain_text("You found it")
        covariance.press_slider_key("End")
        expect(covariance.get_readout("Correlation")).to_have_text("1.00")
        expect(covariance.container).to_contain_text("To drag the points")

        notebook.run_all_cells()
        expect(notebook.page.get_by_text(NO_KERNEL_NOTICE)).to_have_count(0)
        new_model_ids = save_and_get_model_ids(notebook)
        assert len(new_model_ids) == len(model_ids) and new_model_ids.isdisjoint(model_ids)
        notebook.close()

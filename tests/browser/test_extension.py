"""The JupyterLab extension that `pcalab start` loads, and its detection of external changes."""

import os
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.session import Server, write_notebook

# Starts a second save after the first has written the file, and delays the first until the
# second has had time to compare hashes. An autosave followed by Ctrl+S can interleave this way.
OVERLAPPING_SAVES_SCRIPT = """async () => {
    const {context, model} = jupyterapp.shell.currentWidget;
    const contents = jupyterapp.serviceManager.contents;
    const saveContents = contents.save;
    let secondSave;
    contents.save = async (...args) => {
        contents.save = saveContents;
        const result = await contents.save(...args);
        model.sharedModel.cells[0].setSource("second_edit = 2");
        secondSave = context.save();
        await new Promise(resolve => setTimeout(resolve, 1000));
        return result;
    };
    model.sharedModel.cells[0].setSource("first_edit = 1");
    await context.save();
    await secondSave;
    window.areSavesComplete = true;
}"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    command = [sys.executable, "-m", "pcalab", "start", str(directory), "--chapters", "0"]
    with Server(directory, command, settings={}) as course_server:
        yield course_server


def open_new_notebook(notebook, name):
    path = notebook.server.directory / name
    write_notebook(path, ["original = 0"])
    notebook.open_notebook(name)
    return path


def test_overlapping_saves_store_the_last_edit_without_a_conflict_dialog(notebook):
    path = open_new_notebook(notebook, "overlapping.ipynb")
    notebook.page.evaluate(f"void ({OVERLAPPING_SAVES_SCRIPT})()")
    notebook.page.wait_for_function(
        "window.areSavesComplete || document.querySelector('.jp-Dialog')"
    )
    assert notebook.page.locator(".jp-Dialog").all_inner_texts() == []
    assert b"second_edit = 2" in path.read_bytes()


def test_save_command_during_a_save_stores_the_later_edit(notebook):
    path = open_new_notebook(notebook, "repeated.ipynb")
    notebook.execute_command("docmanager:toggle-autosave")
    notebook.page.evaluate(
        """() => {
        const {context, model} = jupyterapp.shell.currentWidget;
        const editAndSave = source => {
            model.sharedModel.cells[0].setSource(source);
            jupyterapp.commands.execute("docmanager:save");
        };
        const handleSave = () => {
            context.saveState.disconnect(handleSave);
            queueMicrotask(() => editAndSave("second_edit = 2"));
        };
        context.saveState.connect(handleSave);
        editAndSave("first_edit = 1");
    }"""
    )
    notebook.page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty", timeout=30_000)
    assert b"second_edit = 2" in path.read_bytes()


def test_external_change_is_reported_and_saving_resumes_after_cancel(notebook):
    path = open_new_notebook(notebook, "external.ipynb")
    notebook.execute_command("docmanager:save")
    notebook.page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")
    saved_status = path.stat()
    write_notebook(path, ["external_edit = 1"])
    # File synchronisation tools can preserve or lower the modification time.
    os.utime(path, ns=(saved_status.st_atime_ns, saved_status.st_mtime_ns))
    notebook.page.evaluate("jupyterapp.shell.currentWidget.context.save().catch(() => {}); null")
    dialog = notebook.page.locator(".jp-Dialog", has_text="has changed on disk")
    dialog.locator(".jp-mod-reject").click()
    expect(dialog).to_have_count(0)
    assert b"external_edit" in path.read_bytes()

    notebook.page.evaluate("jupyterapp.shell.currentWidget.context.revert()")
    notebook.type_and_run(notebook.cells.first, "later_edit = 2")
    notebook.execute_command("docmanager:save")
    assert b"later_edit = 2" in path.read_bytes()


@pytest.mark.parametrize("menu_item", ["Run All Cells", "Restart Kernel and Run All Cells…"])
def test_run_all_scrolls_to_the_error_that_stopped_it(notebook, menu_item):
    name = f"error-{len(menu_item)}.ipynb"
    padding = ["print('line\\n' * 10)"] * 15
    exercise_source = "from pcalab import exercises\nexercises.first_mean.check(undefined_name)"
    sources = [exercise_source, *padding, "raise ValueError('bad' + ' setting')", *padding * 3]
    write_notebook(notebook.server.directory / name, sources)
    notebook.open_notebook(name)
    notebook.page.get_by_role("menuitem", name="Run", exact=True).click()
    notebook.page.locator(".lm-Menu").get_by_text(menu_item, exact=True).click()
    if "Restart" in menu_item:
        notebook.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(notebook.page.get_by_text("bad setting")).to_be_in_viewport()

"""Checker feedback in JupyterLab: hints, solutions, errors, and chapter 2's optional slider."""

import re

import nbformat
from playwright.sync_api import expect

from pcalab import exercises
from pcalab.toc import load_chapters
from tests.browser.session import write_notebook

IMPORT_SOURCE = "import numpy as np\nimport pcalab as lab\nfrom pcalab import exercises"


def run_cells(notebook, name, *sources):
    write_notebook(notebook.server.directory / name, [IMPORT_SOURCE, *sources])
    notebook.open_notebook(name).execute_command("notebook:run-all-cells")
    return notebook.page.locator(".pcalab-note")


def open_hints_and_solution(feedback_output):
    texts = [*exercises.first_mean.hints, exercises.first_mean.solution_code]
    for summary, text in zip(["Hint 1 of 2", "Hint 2 of 2", "Solution"], texts, strict=True):
        assert text not in feedback_output.inner_text()
        feedback_output.get_by_text(summary, exact=True).click()
        expect(feedback_output).to_contain_text(text, use_inner_text=True)


def test_hints_and_solution_expand_on_click_in_trusted_and_untrusted_notebooks(notebook):
    sources = ["exercises.first_mean.check(...)", "exercises.first_mean.check(306)"]
    feedback_outputs = run_cells(notebook, "replies.ipynb", *sources)
    expect(feedback_outputs.nth(0).locator("summary")).to_have_text(["Hint 1 of 2", "Hint 2 of 2"])
    open_hints_and_solution(feedback_outputs.nth(1))

    notebook.execute_command("docmanager:save")
    document = nbformat.read(notebook.server.directory / "replies.ipynb", 4)
    document.cells[0].source += "\n# This edit invalidates the notebook's signature."
    nbformat.write(document, notebook.server.directory / "untrusted.ipynb")
    notebook.open_notebook("untrusted.ipynb")
    assert not notebook.page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(2).trusted")
    open_hints_and_solution(feedback_outputs.nth(1))


def test_optional_slider_function_feedback_and_syntax_error_are_rendered(notebook):
    script = load_chapters()[2].script_path.read_text(encoding="utf-8")
    commented_source = re.search(r"```python\n(.*?)# ```", script, re.DOTALL)[1]
    slider_source = re.sub(r"(?m)^# ?", "", commented_source)
    feedback_outputs = run_cells(
        notebook,
        "slider.ipynb",
        'metres = lab.datasets.athletes()[["weight", "disc"]]\n'
        "throws = (metres - metres.mean()) / metres.std()\n"
        + exercises.variance_along.solution_code,
        slider_source,
        "def pca_slope(points):\n"
        "    u, s, vt = np.linalg.svd(points - metres.to_numpy().mean())\n"
        "    return vt[0, 1] / vt[0, 0]\n"
        "exercises.pca_slope.check(pca_slope)",
        "best_angle = 45°\nexercises.best_angle.check(best_angle)",
    )
    expect(feedback_outputs.nth(0)).to_contain_text("Line 2 reads the notebook's metres")
    expect(feedback_outputs.nth(0)).to_contain_text("on line 2 is shifted by a constant")
    expect(feedback_outputs.nth(1)).to_contain_text("Type the number alone")

    output = notebook.cells.nth(2).locator(".jp-OutputArea").first
    expect(output).to_contain_text("Variance along the line: 1.000")
    output.locator(".noUi-handle").focus()
    notebook.page.keyboard.press("ArrowRight")
    expect(output).to_contain_text("Variance along the line: 1.028")  # 1 + 0.806 sin(2°)

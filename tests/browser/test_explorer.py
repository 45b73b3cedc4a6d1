"""The explorer in JupyterLab."""

from itertools import product

import numpy as np
import pytest
from playwright.sync_api import expect

MARKUP_TABLE_SOURCE = """
table = pd.DataFrame(
    {"<i>a</i>": [0, 9, -9, 0, 0], "$5_a$": [0, 0, 0, 2, -2], "c": [0, 1, 1, -1, -1]},
    index=["<b>x</b>", "=1+1", "007", "s4", "s5"],
)
metadata = pd.DataFrame({"<u>site</u>": ["$a$", "<b>y</b>"] * 2 + ["$a$"]}, index=table.index[::-1])
explorer = lab.explore(table, metadata)
explorer
"""
LARGE_TABLE_SOURCE = """
table = pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 5)) * [3, 2, 1, 1, 1])
lab.explore(table.assign(plate=[f"plate {n % 30}" for n in range(20_000)]))
"""


def hover_central_sample(widget):
    for fractions in product((0.5, 0.53, 0.56), (0.45, 0.48, 0.51)):
        position = widget.get_position(*fractions)
        widget.page.mouse.move(*position)
        if widget.tooltip.text_content():
            return position
    raise AssertionError("No tooltip appeared at any of the 9 positions near the panel's centre.")


def get_top_left_corner(locator):
    bounds = locator.bounding_box()
    return bounds["x"], bounds["y"]


def test_controls_update_scene_and_names_are_plain_text(shared_notebook):
    (widget,) = shared_notebook.replace_cells(MARKUP_TABLE_SOURCE, "")
    expect(widget.get_readout("x axis")).to_have_text("PC1 (93.1%)")  # 162 / (162 + 8 + 4)
    initial_image = widget.capture_panel()
    widget.container.get_by_label("Colour").select_option("<u>site</u>")
    expect(widget.container.locator(".pcalab-legend > span")).to_have_text(["$a$", "<b>y</b>"])
    assert widget.capture_panel() != initial_image

    hover_central_sample(widget)
    assert widget.tooltip.text_content() == "<b>x</b>\n<u>site</u>: $a$"
    expect(widget.container.locator("i, u, mjx-container")).to_have_count(0)

    widget.container.get_by_label("y axis", exact=True).select_option("PC3")
    expect(widget.get_readout("y axis")).to_have_text("PC3 (2.3%)")
    widget.container.get_by_label("Scale").check()
    expect(widget.get_readout("x axis")).to_have_text("PC1 (33.3%)")
    shared_notebook.type_and_run(shared_notebook.cells.nth(1), "print('is', explorer.fit.scaled)")
    expect(shared_notebook.cells.nth(1)).to_contain_text("is True")


def test_keys_in_controls_do_not_trigger_notebook_shortcuts(shared_notebook):
    (widget,) = shared_notebook.replace_cells(MARKUP_TABLE_SOURCE, "")
    for label in ["y axis", "Find a sample"]:
        widget.container.get_by_label(label, exact=True).focus()
        for key in ["ArrowDown", "x", "d", "d", "b"]:  # JupyterLab command-mode shortcuts
            widget.page.keyboard.press(key)
    expect(widget.get_readout("y axis")).to_have_text("PC3 (2.3%)")
    expect(widget.container).to_contain_text("No sample in the plot has that name")
    expect(shared_notebook.cells).to_have_count(2)


def test_samples_can_be_searched_and_pinned(shared_notebook):
    (widget,) = shared_notebook.replace_cells(MARKUP_TABLE_SOURCE)
    search_box = widget.container.get_by_label("Find a sample")
    pinned_labels = widget.container.locator(".pcalab-pin")
    search_box.fill("S")
    expect(pinned_labels).to_have_text(["s4", "s5"])
    search_box.fill("007")
    search_box.press("Enter")
    expect(search_box).to_have_value("")
    x, y = hover_central_sample(widget)
    widget.page.mouse.click(x, y)
    expect(pinned_labels).to_have_text(["<b>x</b>", "007"])
    center_position, outlier_position = map(get_top_left_corner, pinned_labels.all())
    assert center_position == pytest.approx((x + 10, y - 9), abs=13)
    assert abs(outlier_position[0] - center_position[0]) > 100

    widget.container.get_by_label("x axis", exact=True).select_option("PC3")
    expect(widget.get_readout("x axis")).to_have_text("PC3 (2.3%)")
    expect(pinned_labels).to_have_text(["<b>x</b>", "007"])
    center_position, outlier_position = map(get_top_left_corner, pinned_labels.all())
    assert abs(outlier_position[0] - center_position[0]) < 100
    widget.container.get_by_role("button", name="Unpin all").click()
    expect(pinned_labels).to_have_count(0)


def test_long_variable_names_are_not_truncated(shared_notebook):
    names = [f"Lactobacillus delbrueckii {name} strain ATCC 11842" for name in ("a", "b")]
    shared_notebook.page.evaluate("""() => {
        const {prototype} = CanvasRenderingContext2D, {fillText} = prototype;
        window.drawnTexts = [];
        prototype.fillText = function (...args) {
            drawnTexts.push(args[0]);
            fillText.apply(this, args);
        };
    }""")
    (widget,) = shared_notebook.replace_cells(
        f"lab.explore(metres.set_axis({names[::-1]}, axis=1))"
    )
    shared_notebook.page.wait_for_function(
        "names => names.every(n => drawnTexts.includes(n))", arg=names
    )
    expect(widget.container.get_by_label("Colour").locator("option")).to_have_text(
        ["(none)", *names]
    )


def test_legend_and_tooltips_with_20000_samples_in_30_groups(shared_notebook):
    (widget,) = shared_notebook.replace_cells(LARGE_TABLE_SOURCE)
    widget.container.get_by_label("Colour").select_option("plate")
    expect(widget.container.locator(".pcalab-legend > span")).to_have_count(30)
    hover_central_sample(widget)
    row, plate_line = widget.tooltip.text_content().split("\n")
    assert plate_line == f"plate: plate {int(row) % 30}"

    widget.container.get_by_label("Colour").select_option("3")  # a variable adds a tooltip line
    expect(widget.panels).to_have_count(5)
    hover_central_sample(widget)
    row, _, value = widget.tooltip.text_content().split("\n")
    expected = np.random.default_rng(0).normal(size=(20_000, 5))[int(row), 3]
    assert float(value.removeprefix("3: ")) == pytest.approx(expected, rel=1e-5)


def test_last_group_does_not_occlude_first(shared_notebook):
    (widget,) = shared_notebook.replace_cells(LARGE_TABLE_SOURCE.replace("n % 30", "n // 10_000"))
    widget.container.get_by_label("Colour").select_option("plate")
    expect(widget.container.locator(".pcalab-legend > span")).to_have_count(2)
    red, _, blue = np.asarray(widget.capture_panel(), dtype=int).T
    assert 0.5 < np.sum(red - blue > 40) / np.sum(blue - red > 40) < 2

"""The controls of each lesson widget, in JupyterLab."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from pcalab.plots.palette import FIRST_LINE, SAMPLES

VARIANCE_LABEL = "Variance along the line"
VISIBLE_VARIANCE_LABEL = "Variance that you can see"
PROJECTION_SOURCE = "widget = lab.widgets.projection(throws)\nwidget"
IBD_SOURCE = "values, metadata = lab.datasets.simulate_ibd()\nday = metadata['day']"


@pytest.fixture
def display_widget(shared_notebook):
    return lambda *sources: shared_notebook.replace_cells(*sources)[0]


def find_pixels(image, color):
    """Return the (row, column) indices of the pixels within L1 distance 40 of `color`."""
    difference = np.asarray(image, dtype=int) - list(bytes.fromhex(color[1:]))
    return np.argwhere(np.abs(difference).sum(axis=2) < 40)


def test_shadow_standardize_and_noise_fan_sliders_update_readouts(shared_notebook):
    calls = ["shadow()", "standardize(metres)", "noise_fan()"]
    shadow, standardize, noise_fan = shared_notebook.replace_cells(
        *(f"lab.widgets.{call}" for call in calls)
    )
    shadow.press_slider_key("ArrowRight", 45)
    expect(shadow.get_readout("Length of the shadow")).to_have_text("2.06")
    standardize.press_slider_key("End")
    expect(standardize.get_readout("Standard deviations")).to_have_text("1.00 and 1.00")
    noise_fan.press_slider_key("Home")
    expect(noise_fan.get_readout("Slope of x from y")).to_have_text("1.00")


def test_residuals_traces_persist_after_control_change(display_widget):
    widget = display_widget("lab.widgets.residuals(throws)")
    widget.press_slider_key("ArrowRight", 25)
    expect(widget.get_readout("Perpendicular")).to_have_text("6.20")
    vertical_image, trace_image = widget.capture_panel(), widget.capture_panel(panel=1)
    widget.container.locator("select").select_option("Horizontal")
    expect(widget.container.get_by_role("img", name="horizontal residuals")).to_be_visible()
    assert widget.capture_panel() != vertical_image
    assert widget.capture_panel(panel=1) == trace_image


def test_covariance_point_drag_updates_correlation(display_widget):
    widget = display_widget("lab.widgets.covariance()")
    widget.press_slider_key("End")
    expect(widget.get_readout("Correlation")).to_have_text("1.00")
    x, y = widget.get_position(0.53, 0.45)
    for offset in range(-60, 60, 3):  # a path along the diagonal
        widget.page.mouse.move(x + offset, y - offset)
        if widget.panels.first.evaluate("canvas => canvas.style.cursor") == "grab":
            break
    widget.drag((x + offset, y - offset), widget.get_position(0.25, 0.1))
    expect(widget.get_readout("Correlation")).not_to_have_text("1.00")
    expect(widget.container).to_contain_text("Moved by you")
    expect(widget.overlay).to_be_hidden()


def test_projection_arrow_keys_work_after_dragging_line(display_widget):
    widget = display_widget(PROJECTION_SOURCE, "# next cell")
    expect(widget.get_readout(VARIANCE_LABEL)).to_have_text("1.000")
    initial_pixel_count = len(find_pixels(widget.capture_panel(panel=3), FIRST_LINE))
    widget.press_slider_key("ArrowRight", 30)
    expect(widget.get_readout(VARIANCE_LABEL)).to_have_text("1.698")  # 1 + r sin(60°)
    expect(widget.message).not_to_contain_text("found")
    assert len(find_pixels(widget.capture_panel(panel=3), FIRST_LINE)) > 2 * initial_pixel_count

    widget.page.locator(".cm-content").last.click()
    widget.drag(widget.get_position(0.8, 0.3), widget.get_position(0.3, 0.2))
    expect(widget.get_readout("Angle")).to_have_text(re.compile(r"1[23]\d°"))
    angle = int(widget.get_readout("Angle").inner_text().rstrip("°"))
    expect(widget.container.locator(".widget-readout")).to_have_text(str(angle))
    for _ in range(angle - 45):
        widget.page.keyboard.press("ArrowDown")
    expect(widget.get_readout(VARIANCE_LABEL)).to_have_text("1.806")
    expect(widget.message).to_contain_text("You found it")


def test_projection_touch_drag_sets_angle(display_widget):
    widget = display_widget(PROJECTION_SOURCE)
    devtools = widget.page.context.new_cdp_session(widget.page)
    for event, fractions in [("Start", (0.8, 0.3)), ("Move", (0.5, 0.2)), ("Move", (0.3, 0.2))]:
        point = dict(zip("xy", widget.get_position(*fractions), strict=True))
        devtools.send("Input.dispatchTouchEvent", {"type": f"touch{event}", "touchPoints": [point]})
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(widget.get_readout("Angle")).to_have_text(re.compile(r"1[23]\d°"))


def test_projection_angle_syncs_in_both_directions(shared_notebook, display_widget):
    widget, cell = display_widget(PROJECTION_SOURCE, ""), shared_notebook.cells.nth(1)
    shared_notebook.type_and_run(cell, "widget.angle = 22.5")
    expect(widget.get_readout(VARIANCE_LABEL)).to_have_text("1.570")  # 1 + r sin(45°)
    expect(widget.container.locator(".widget-readout")).to_have_text("22.5")
    widget.press_slider_key("End")
    expect(widget.get_readout("Angle")).to_have_text("180°")
    shared_notebook.wait_until_idle()
    shared_notebook.type_and_run(cell, "print(f'angle={widget.angle}')")
    expect(cell).to_contain_text("angle=180.0")


@pytest.mark.parametrize("target", ["slider", "line"])
def test_kernel_receives_only_final_value_of_drag(shared_notebook, display_widget, target):
    observer_source = """
values = []
widget.controls["angle"].observe(lambda change: values.append(change.new), "value")
"""
    widget = display_widget(PROJECTION_SOURCE, observer_source, "")
    start, end = widget.get_position(0.8, 0.3), widget.get_position(0.3, 0.2)
    if target == "slider":
        bounds = widget.slider_handle.bounding_box()
        start = bounds["x"] + bounds["width"] / 2, bounds["y"] + bounds["height"] / 2
        end = start[0] + 300, start[1]
    widget.drag(start, end, steps=20)
    expect(widget.slider_handle).to_be_focused()
    angle = int(widget.container.locator(".widget-readout").inner_text())
    assert angle > 45
    shared_notebook.wait_until_idle()
    shared_notebook.type_and_run(shared_notebook.cells.nth(2), "print(values, widget.angle)")
    expect(shared_notebook.cells.nth(2)).to_contain_text(f"[{angle}] {angle}.0")


def test_tooltip_is_plain_text_and_text_color_follows_theme(shared_notebook, display_widget):
    table_source = "pd.DataFrame([[0, 0], [9, 9], [-9, -9]], index=['<b>x</b> $5_a$', 'b', 'c'])"
    widget = display_widget(f"lab.widgets.projection({table_source})")
    widget.page.mouse.move(*widget.get_position(0.54, 0.46))
    expect(widget.tooltip).to_have_text("<b>x</b> $5_a$")
    widget.page.mouse.move(0, 0)
    assert widget.capture_panel(panel=3).convert("L").getextrema()[0] < 60
    shared_notebook.set_theme("Dark")
    max_brightness = widget.capture_panel(panel=3).convert("L").getextrema()[1]
    shared_notebook.set_theme("Light")
    assert max_brightness > 200


def test_cloud_3d_drag_and_view_along_pc1(display_widget):
    widget = display_widget("lab.widgets.cloud_3d(turtles, color='sex')")
    azimuth_readout, elevation_readout = widget.container.locator(".widget-readout").all()
    x, y = widget.get_position(0.3, 0.3)
    widget.drag((x, y), (x + 80, y + 88))
    expect(azimuth_readout).to_have_text("90")
    expect(elevation_readout).to_have_text("90")
    expect(widget.get_readout(VISIBLE_VARIANCE_LABEL)).to_have_text("2.00")
    widget.drag((x, y), (x + 72, y - 88))
    expect(widget.get_readout(VISIBLE_VARIANCE_LABEL)).to_have_text("0.06")
    expect(widget.message).to_contain_text("You found it")

    assert len(find_pixels(widget.capture_panel(), FIRST_LINE)) == 0
    widget.container.get_by_label("Show PC1").check()
    expect(widget.message).to_contain_text("PC1 points at you")
    assert np.ptp(find_pixels(widget.capture_panel(), FIRST_LINE), axis=0).min() > 40


def test_units_changes_only_unscaled_loading(display_widget):
    widget = display_widget("lab.widgets.units(turtles)")
    expect(widget.get_readout("Loading of height, not scaled")).to_have_text("0.32")
    widget.press_slider_key("End")
    expect(widget.get_readout("Loading of height, not scaled")).to_have_text("1.00")
    expect(widget.get_readout("Loading of height, scaled")).to_have_text("0.58")
    widget.container.get_by_label("Variable", exact=True).select_option("length")
    widget.press_slider_key("Home")
    expect(widget.get_readout("Loading of length, not scaled")).to_have_text("0.01")


def test_circle_negation_preserves_eigenvalues(display_widget):
    widget = display_widget("lab.widgets.circle(athletes)")
    initial_image = widget.capture_panel()
    for variable in ["m100", "m400", "m110", "m1500"]:
        widget.container.get_by_label(variable).check()
    expect(widget.get_readout("Arrows to the right")).to_have_text("10")
    expect(widget.get_readout("Eigenvalue of PC1")).to_have_text("3.418")
    expect(widget.message).to_contain_text("the same way")
    assert widget.capture_panel() != initial_image


def test_rebuild_slider_updates_reconstruction(display_widget):
    widget = display_widget("lab.widgets.rebuild(athletes)")
    initial_image = widget.capture_panel(panel=1)
    widget.press_slider_key("ArrowRight")
    expect(widget.get_readout("Variance rebuilt")).to_have_text("60%")
    assert widget.capture_panel(panel=1) != initial_image
    widget.press_slider_key("Home")
    expect(widget.message).to_contain_text("average")


def test_threshold_accepts_typed_value(display_widget):
    widget = display_widget(IBD_SOURCE, "lab.widgets.threshold(values, day)")
    initial_image, readout = widget.capture_panel(), widget.container.locator(".widget-readout")
    expect(widget.container).to_contain_text("Simulated data")
    expect(widget.get_readout("R² on PC1")).to_have_text(re.compile(r"0\.[5-9]"))
    for typed_text, expected in [("260", 250), ("text", 250), ("5635", 5635)]:
        readout.fill(typed_text)
        readout.press("Enter")
        expect(readout).to_have_text(str(expected))
        expect(widget.get_readout("Kept in each sample")).to_have_text(f"{expected:,}")
    expect(widget.get_readout("R² on PC1")).to_have_text(re.compile(r"0\.[01]"))
    expect(widget.get_readout("R² on PC2")).to_have_text(re.compile(r"0\.[5-9]"))
    assert widget.capture_panel() != initial_image


def test_correction_removes_batch_variance(display_widget):
    corrected_source = "lab.rank_threshold(lab.center_batches(values, day))"
    source = f"lab.widgets.correction(lab.rank_threshold(values), {corrected_source}, day)"
    widget = display_widget(IBD_SOURCE, source)
    initial_image, readout = widget.capture_panel(), widget.get_readout("All variance due to day")
    expect(readout).to_have_text(re.compile(r"^\d\d\.\d%"))
    widget.press_slider_key("End")
    expect(readout).to_have_text(re.compile(r"^[01]\.\d%"))
    assert widget.capture_panel() != initial_image


def test_rotation_diagonalizes_covariance(display_widget):
    widget = display_widget("lab.widgets.rotation(*lab.datasets.heights())")
    expect(widget.get_readout("Covariance")).to_have_text("3.70")
    initial_image = widget.capture_panel(panel=1)
    widget.container.locator(".widget-readout").fill("41.5")
    widget.slider_handle.focus()
    expect(widget.get_readout("Variance of x")).to_have_text("10.99")
    expect(widget.message).to_contain_text("You found it")
    assert widget.capture_panel(panel=1) != initial_image

    widget.container.get_by_label("Scale first").check()
    expect(widget.get_readout("Total variance")).to_have_text("2.000")
    expect(widget.message).not_to_contain_text("found")
    widget.press_slider_key("ArrowRight", 7)
    expect(widget.get_readout("Covariance")).to_have_text("0.000")
    expect(widget.get_readout("Variance of x")).to_have_text("1.511")

    widget.drag(widget.get_position(0.8, 0.7), widget.get_position(0.6, 0.8))
    expect(widget.get_readout("Turn")).to_have_text(re.compile(r"^[6-9]\d"))
    expect(widget.get_readout("Covariance")).to_contain_text("−")


def test_scree_of_blocks_controls(display_widget):
    widget = display_widget("lab.widgets.scree_of_blocks()")
    retained_readout = widget.get_readout("Parallel analysis keeps")
    expect(retained_readout).to_have_text("2")
    for sample_size, expected in [("15", "1"), ("1000", "2")]:
        widget.container.get_by_label("Samples", exact=True).select_option(sample_size)
        expect(retained_readout).to_have_text(expected)
    widget.press_slider_key("Home")
    expect(retained_readout).to_have_text("0")
    expect(widget.get_readout("Components to reach 90%")).to_have_text("9")

    bar_area = len(find_pixels(widget.capture_panel(), SAMPLES))
    widget.container.get_by_label("Zoom in").check()
    widget.container.get_by_label("Study").select_option("2")
    expect(widget.message).to_contain_text("false alarm")
    expect(widget.container).to_contain_text("cut off")
    assert len(find_pixels(widget.capture_panel(), SAMPLES)) > 2 * bar_area


def test_ancestry_slider_and_trace_drag(display_widget):
    widget = display_widget("lab.widgets.ancestry()")
    expect(widget.get_readout("Population's R² on PC1")).to_have_text("5%")
    initial_image = widget.capture_panel()
    widget.press_slider_key("ArrowRight", 12)
    expect(widget.get_readout("SNPs")).to_have_text("50")
    slider = widget.container.get_by_role("slider", name="Number of SNPs")
    expect(slider).to_have_attribute("aria-valuetext", "50")
    expect(widget.get_readout("Population's R² on PC1")).to_have_text("81%")
    assert widget.capture_panel() != initial_image
    widget.drag(widget.get_position(0.7, 0.5, panel=1), widget.get_position(0.99, 0.5, panel=1))
    expect(widget.get_readout("SNPs")).to_have_text("200")


def test_genes_kept_controls(display_widget):
    widget = display_widget("""
counts, samples, _ = lab.datasets.simulate_counts(changed=60, fold_change=2.5)
expression = np.log2(counts.div(samples["library_size"], axis=0) * 1e6 + 1)
lab.widgets.genes_kept(expression, samples["condition"])
""")
    gene_count_readout = widget.get_readout("Genes kept")
    explained_readout = widget.get_readout("Variance explained by PC1")
    r_squared_readout = widget.get_readout("Groups' R² on PC1")
    expect(explained_readout).to_have_text("12%")
    initial_image = widget.capture_panel()
    widget.press_slider_key("Home")
    expect(gene_count_readout).to_have_text("2")
    widget.press_slider_key("ArrowRight", 9)
    expect(explained_readout).to_have_text("41%")
    expect(r_squared_readout).to_have_text("0.98")
    assert widget.capture_panel() != initial_image

    widget.container.get_by_label("Made-up groups").check()
    expect(r_squared_readout).to_have_text(re.compile(r"0\.0\d"))
    widget.container.locator("select").select_option("difference between groups")
    expect(r_squared_readout).to_have_text("0.99")
    expect(gene_count_readout).to_have_text("100")
    widget.drag(widget.get_position(0.5, 0.4, panel=1), widget.get_position(0.99, 0.4, panel=1))
    expect(gene_count_readout).to_have_text("15,000")


def test_pca_plus_tooltip_persists_after_tap(display_widget):
    widget = display_widget("""
values, metadata, _ = lab.datasets.simulate_methylation()
lab.widgets.pca_plus(values, "batch", metadata)
""")
    expect(widget.get_readout("DSC")).to_have_text("0.74")
    widget.page.mouse.move(0, 0)
    image = widget.capture_panel()
    row, column = find_pixels(image, "#56C4E9")[0]  # the topmost sample of batch 6
    widget.page.touchscreen.tap(*widget.get_position(column / image.width, row / image.height))
    expect(widget.tooltip).to_have_text(re.compile(r"sample s1\d\d\s+batch: 6[\s\S]*type: control"))
    widget.page.touchscreen.tap(*widget.get_position(0.02, 0.02))
    expect(widget.tooltip).to_be_hidden()

    group_menu, component_menu = widget.container.locator("select").all()
    group_menu.select_option("sex")
    expect(widget.get_readout("By chance")).to_have_text("0.09")
    component_menu.select_option("PC2 and PC3")
    expect(widget.container.get_by_role("img", name="PC2 and PC3")).to_be_visible()


def test_confounding_controls(display_widget):
    widget = display_widget("lab.widgets.confounding()")
    expect(widget.get_readout("Subtype DSC")).to_have_text("0.49 → 0.62")
    widget.press_slider_key("End")
    expect(widget.get_readout("Subtype DSC")).to_have_text("0.94 → 0.08")
    widget.container.locator(".noUi-handle").nth(1).press("End")
    expect(widget.get_readout("Batch DSC")).to_have_text("1.28 → 0.06")
    widget.container.get_by_role("checkbox").check()
    expect(widget.message).to_contain_text("ComBat refuses")


def test_busy_kernel_does_not_block_slider_and_stale_scene_has_overlay(
    shared_notebook, display_widget, tmp_path
):
    widget = display_widget("lab.widgets.rotation(*lab.datasets.heights())", "")
    resume_path, cell = tmp_path / "resume", shared_notebook.cells.nth(1)
    blocking_source = (
        f"import os; print(6 * 7)\nwhile not os.path.exists({str(resume_path)!r}): time.sleep(0.05)"
    )
    shared_notebook.type_and_run(cell, blocking_source)
    try:
        expect(cell.locator(".jp-OutputArea")).to_contain_text("42")
        initial_image = widget.capture_panel()
        widget.press_slider_key("End")
        expect(widget.get_readout("Turn")).to_have_text("90°")
        assert widget.capture_panel() != initial_image
        widget.container.get_by_label("Scale first").check()
        # Either a subshell updates the frames while the cell runs, or the overlay appears.
        updated_readout = widget.get_readout("Total variance").filter(has_text="2.000")
        expect(updated_readout.or_(widget.overlay.filter(has_text="Waiting")).first).to_be_visible()
    finally:
        resume_path.touch()
    expect(widget.get_readout("Total variance")).to_have_text("2.000")
    expect(widget.overlay).to_be_hidden()


def test_overlay_is_shown_while_pending_and_after_error(display_widget, tmp_path):
    resume_path = tmp_path / "resume"
    widget = display_widget(f"""
import os
from pcalab.scenes.model import Panel, Scene
from pcalab.scenes.spec import Dropdown, WidgetSpec
from pcalab.widgets.adapter import SceneWidget

def build_scene(divisor):
    while divisor == 2 and not os.path.exists({str(resume_path)!r}):
        time.sleep(0.05)
    return Scene([[Panel([], (0, 1), (0, 1))]], "", {{"Quotient": str(1 / divisor)}})

SceneWidget(WidgetSpec(build_scene, controls={{"divisor": Dropdown("Divisor", [1, 2, 0])}}))
""")
    menu = widget.container.locator("select")
    try:
        menu.select_option("2")
        expect(widget.overlay).to_contain_text("Waiting for Python")
    finally:
        resume_path.touch()
    expect(widget.get_readout("Quotient")).to_have_text("0.5")
    expect(widget.overlay).to_be_hidden()
    menu.select_option("0")
    expect(widget.overlay).to_contain_text("division by zero")
    menu.select_option("1")
    expect(widget.overlay).to_be_hidden()


def test_press_on_the_track_starts_a_drag(display_widget):
    widget = display_widget("lab.widgets.shadow()")
    widget.scroll_into_view()
    bounds = widget.container.locator(".noUi-base").bounding_box()
    y = bounds["y"] + bounds["height"] / 2
    widget.drag((bounds["x"] + bounds["width"] / 2, y), (bounds["x"] + bounds["width"] + 20, y))
    last_index = widget.slider_handle.get_attribute("aria-valuemax")
    expect(widget.slider_handle).to_have_attribute("aria-valuenow", last_index)

"""The controls of chapter 13's widgets, in JupyterLab."""

import re

from playwright.sync_api import expect


def test_bootstrap_axes_controls(shared_notebook):
    (widget,) = shared_notebook.replace_cells("lab.widgets.bootstrap_axes()")
    axis_angle_readout = widget.get_readout("95% of PC1 axes within")
    initial_image = widget.capture_panel()
    widget.press_slider_key("ArrowRight", 3)
    expect(axis_angle_readout).to_have_text("7°")
    assert widget.capture_panel() != initial_image
    widget.container.get_by_label("PC1 and PC2", exact=True).select_option("nearly tied")
    expect(axis_angle_readout).to_have_text(re.compile(r"^8\d°"))
    expect(widget.get_readout("95% of planes within")).to_have_text("2°")


def test_outlier_influence_controls_and_drag(shared_notebook):
    (widget,) = shared_notebook.replace_cells("lab.widgets.outlier_influence()")
    rotation_readout = widget.get_readout("PC1 has turned by")
    expect(widget.message).to_contain_text("within both cutoffs")
    widget.press_slider_key("ArrowRight", 20)
    expect(rotation_readout).to_have_text("48°")
    expect(widget.message).to_contain_text("beyond a cutoff")
    widget.drag(widget.get_position(0.55, 0.4), widget.get_position(0.6, 0.05))
    expect(rotation_readout).to_have_text("77°")
    widget.container.get_by_label("Other samples").select_option("10")
    expect(rotation_readout).to_have_text("79°")
    widget.container.get_by_label("Direction").select_option("along the cloud")
    expect(rotation_readout).to_have_text("0°")

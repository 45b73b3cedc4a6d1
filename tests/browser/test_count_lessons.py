"""The controls of chapter 12's widgets, in JupyterLab."""

from playwright.sync_api import expect


def test_count_transform_controls(shared_notebook):
    (widget,) = shared_notebook.replace_cells(
        "counts, donors = lab.datasets.geuvadis()\nlab.widgets.count_transform(counts, donors.sex)"
    )
    expect(widget.get_readout("Depth's R² on PC1")).to_have_text("0.92")
    raw_count_image = widget.capture_panel()
    widget.press_slider_key("ArrowRight", 2)
    expect(widget.get_readout("Groups' R² on PC2")).to_have_text("0.91")
    assert widget.capture_panel() != raw_count_image
    widget.container.get_by_label("Use all genes").check()
    expect(widget.message).to_contain_text("10,101 of the 10,101 genes")
    widget.press_slider_key("Home")
    expect(widget.get_readout("Depth's R² on PC1")).to_have_text("0.94")


def test_label_shuffle_controls(shared_notebook):
    (widget,) = shared_notebook.replace_cells("lab.widgets.label_shuffle()")
    p_value_readout = widget.get_readout("p-value so far")
    initial_histogram_image = widget.capture_panel(panel=1)
    widget.press_slider_key("End")
    expect(p_value_readout).to_have_text("0.01")
    assert widget.capture_panel(panel=1) != initial_histogram_image
    widget.container.get_by_label("Shuffle within batches").check()
    expect(p_value_readout).to_have_text("0.92")
    expect(widget.message).to_contain_text("2 in batch 1, and 10 in batch 2")
    widget.container.get_by_label("Treatment has an effect").check()
    expect(p_value_readout).to_have_text("0.01")

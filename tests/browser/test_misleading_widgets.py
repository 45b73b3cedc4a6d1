"""The controls of chapter 14's widgets, in JupyterLab."""

from playwright.sync_api import expect

from pcalab.scenes.lessons.horseshoe import REVERSAL_COUNT_LABEL
from pcalab.scenes.lessons.tsne import DISTANCE_LABEL, WIDTH_LABEL


def test_horseshoe_length_slider(shared_notebook):
    (widget,) = shared_notebook.replace_cells("lab.widgets.horseshoe()")
    expect(widget.get_readout(REVERSAL_COUNT_LABEL)).to_have_text("0 of 34")
    initial_image = widget.capture_panel(panel=1)
    widget.press_slider_key("ArrowRight", 3)
    expect(widget.get_readout(REVERSAL_COUNT_LABEL)).to_have_text("4 of 34")
    assert widget.capture_panel(panel=1) != initial_image


def test_tsne_sliders_change_the_embedding(shared_notebook):
    (widget,) = shared_notebook.replace_cells("lab.widgets.tsne()")
    expect(widget.get_readout(DISTANCE_LABEL)).to_contain_text("t-SNE 1.2")
    score_image, embedding_image = widget.capture_panel(), widget.capture_panel(panel=1)
    widget.container.locator(".noUi-handle").nth(1).press("End")
    expect(widget.get_readout(DISTANCE_LABEL)).to_contain_text("t-SNE 1.4")
    assert widget.capture_panel(panel=1) != embedding_image
    widget.press_slider_key("End")
    expect(widget.get_readout(WIDTH_LABEL)).to_have_text("true 3.0, PCA 3.0, t-SNE 1.7")
    assert widget.capture_panel() == score_image

"""Record the README's animation in JupyterLab: python -m docs.record_animation"""

import io
import math
import tempfile
from pathlib import Path

from PIL import Image

from tests.browser import session

CELL_SOURCE = """
import pcalab as lab
metres = lab.datasets.athletes()[["weight", "disc"]].set_axis(["shot put", "discus"], axis=1)
lab.widgets.projection((metres - metres.mean()) / metres.std())
"""
DRAG_RADIUS_PX = 150


def record_frames(notebook: session.Notebook) -> list[Image.Image]:
    """Drag the line from 0° to 180° and back to 45°, and return a screenshot of each step."""
    (widget,) = notebook.run_new_notebook(CELL_SOURCE)
    x, y = widget.get_position(0.545, 0.455)
    mouse = notebook.page.mouse
    mouse.move(x + DRAG_RADIUS_PX, y)
    mouse.down()
    screenshots = []
    for angle in map(math.radians, [*range(0, 178, 3), *range(174, 44, -6)]):
        mouse.move(x + DRAG_RADIUS_PX * math.cos(angle), y - DRAG_RADIUS_PX * math.sin(angle))
        screenshots.append(widget.container.screenshot())
    mouse.up()
    widget.press_slider_key(
        "ArrowLeft", int(widget.get_readout("Angle").inner_text().rstrip("°")) - 45
    )
    screenshots.append(widget.container.screenshot())
    return [Image.open(io.BytesIO(screenshot)).convert("RGB") for screenshot in screenshots]


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as directory,
        session.Server(Path(directory, "course")) as server,
        session.launch_chromium() as browser,
    ):
        images = record_frames(session.Notebook(browser, server, width=940))
    palette = images[-1].quantize(128, Image.Quantize.MAXCOVERAGE)
    frames = [image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images]
    frames[0].save(
        Path(__file__).with_name("projection.gif"),
        save_all=True,
        append_images=frames[1:],
        duration=[70] * (len(frames) - 1) + [2500],
        loop=0,
    )

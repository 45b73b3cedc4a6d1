"""The main slider against a bare range input and canvas, and the latency of each other control."""

import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks import screen
from tests.benchmarks.timing import format_milliseconds, format_ratio, print_heading, print_row
from tests.browser import session

SETUP_SOURCE = """
import numpy as np, pandas as pd, pcalab as lab
from pcalab.scenes.model import Panel, Scene
from pcalab.scenes.spec import Checkbox, WidgetSpec
from pcalab.widgets.adapter import SceneWidget
athletes, turtles = lab.datasets.athletes(), lab.datasets.turtles()
counts, samples, _ = lab.datasets.simulate_counts()
methylation, metadata, _ = lab.datasets.simulate_methylation()
large = pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 50))).add_prefix("v")
"""
# The kernel round trip, with no statistics and no marks.
EMPTY_WIDGET_SOURCE = """
build_scene = lambda flag: Scene([[Panel([], (0, 1), (0, 1))]], str(flag))
SceneWidget(WidgetSpec(build_scene, controls={"flag": Checkbox("Flag")}))
"""
WIDGET_SOURCES = {
    "residuals": "lab.widgets.residuals(athletes[['weight', 'disc']])",
    "cloud_3d": "lab.widgets.cloud_3d(turtles, 'sex')",
    "units": "lab.widgets.units(turtles)",
    "circle": "lab.widgets.circle(athletes)",
    "rotation": "lab.widgets.rotation(*lab.datasets.heights())",
    "scree_of_blocks": "lab.widgets.scree_of_blocks()",
    "genes_kept": "lab.widgets.genes_kept(np.log2(counts + 1), samples['condition'])",
    "pca_plus": "lab.widgets.pca_plus(methylation, 'batch', metadata)",
    "confounding": "lab.widgets.confounding()",
    "explore, 48 samples": "lab.explore(turtles)",
    "explore, 20,000 samples": "lab.explore(large)",
}
SLIDER_ROUND_COUNT = 8  # of 16 key presses and one drag
MAX_CONTROL_COUNT = 4  # for each widget; the ten checkboxes of `circle` are equivalent

# Draws the projection widget's samples, residuals, projections and strip, with no axes or text.
BASELINE_SCRIPT = """(widget, pointCount) => {
    widget.insertAdjacentHTML("afterend", `<div class="baseline">
        <input type="range" max="180" value="90" style="width: 800px; display: block">
        <canvas width="800" height="380"></canvas></div>`);
    const [input, canvas] = widget.nextElementSibling.children;
    const context = canvas.getContext("2d");
    const sampleNormal = () =>
        Math.sqrt(-2 * Math.log(Math.random())) * Math.cos(2 * Math.PI * Math.random());
    const points = Array.from({length: pointCount}, sampleNormal)
        .map(x => [40 * x, 32 * x + 24 * sampleNormal()]);
    const drawPoint = (x, y) => {
        context.beginPath();
        context.arc(x, y, pointCount > 800 ? 1.5 : 3.5, 0, 2 * Math.PI);
        context.fill();
    };
    input.oninput = () => {
        const angle = input.value * Math.PI / 180, cos = Math.cos(angle), sin = Math.sin(angle);
        context.clearRect(0, 0, 800, 380);
        context.globalAlpha = 0.5;
        for (const [x, y] of points) {
            const score = x * cos + y * sin;
            context.beginPath();
            context.moveTo(220 + x, 190 - y);
            context.lineTo(220 + score * cos, 190 - score * sin);
            context.stroke();
            drawPoint(220 + x, 190 - y);
            drawPoint(220 + score * cos, 190 - score * sin);
            drawPoint(620 + score, 40);
        }
    };
    input.oninput();
}"""
# Changes a control, and resolves with the seconds until the renderer has drawn the new frames.
CONTROL_LATENCY_SCRIPT = """control => new Promise((resolve, reject) => {
    const {prototype} = CanvasRenderingContext2D, {clearRect} = prototype;
    const start = performance.now();
    setTimeout(() => reject(new Error("The control did not change the scene.")), 60_000);
    prototype.clearRect = function (...bounds) {
        prototype.clearRect = clearRect;
        setTimeout(() => resolve((performance.now() - start) / 1000));
        this.clearRect(...bounds);
    };
    if (control.matches("select")) {
        control.selectedIndex = (control.selectedIndex + 1) % control.length;
        control.dispatchEvent(new Event("change", {bubbles: true}));
    } else if (control.matches("input")) control.click();
    else control.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"}));
})"""


def benchmark_main_slider(notebook, point_count):
    points = f"lab.datasets.simulate_cloud([[1, 0.8], [0.8, 1]], n={point_count})"
    (widget,) = notebook.replace_cells(f"lab.widgets.projection({points})")
    widget.container.evaluate(BASELINE_SCRIPT, point_count)
    range_input, canvas = notebook.page.locator(".baseline > *").all()
    track, columns = (widget.container.locator(name) for name in (".noUi-base", ".pcalab-columns"))
    sliders = [(widget.slider_handle, track, columns), (range_input, range_input, canvas)]
    latencies, rates = ([], []), ([], [])
    for _ in range(SLIDER_ROUND_COUNT):
        for index, (handle, track, region) in enumerate(sliders):
            latencies[index].extend(screen.measure_key_latencies(handle, region))
            rates[index].append(screen.measure_frame_rate(handle, track, region))
    latency, baseline_latency, rate, baseline_rate = map(median, [*latencies, *rates])
    print_row(
        point_count,
        format_milliseconds(latency),
        format_ratio(latency / baseline_latency, at_most=1.25),
        f"{rate:.0f}",
        format_ratio(baseline_rate / rate, at_most=1.25),
    )


def measure_control_latencies(notebook, source):
    """Return {label: (first latency, median of the next two)} for the widget in `source`."""
    (widget,) = notebook.replace_cells(source)
    widget.scroll_into_view()
    latencies = {}
    for control in widget.container.locator(":scope > .widget-box > *").all()[:MAX_CONTROL_COUNT]:
        samples = []
        for _ in range(3):
            notebook.page.wait_for_timeout(150)
            element = control.locator("select, input, .noUi-handle")
            samples.append(element.evaluate(CONTROL_LATENCY_SCRIPT))
        latencies[control.locator("label").last.inner_text()] = samples[0], median(samples[1:])
    return latencies


def run_benchmark():
    with (
        tempfile.TemporaryDirectory() as directory,
        session.Server(Path(directory, "course")) as server,
        session.launch_chromium() as browser,
    ):
        notebook = session.Notebook(browser, server, width=1000, height=700)
        notebook.run_new_notebook(SETUP_SOURCE)
        print_heading(
            "The main slider, against a bare range input and canvas",
            *["Points", "Key to pixels", "Ratio (≤ 1.25)"],
            *["Frames a second", "Frame time ratio (≤ 1.25)"],
        )
        for point_count in (33, 900):
            benchmark_main_slider(notebook, point_count)

        _, baseline = measure_control_latencies(notebook, EMPTY_WIDGET_SOURCE)["Flag"]
        print_heading(
            f"Other controls, against an empty widget ({format_milliseconds(baseline)})",
            *["Widget", "Control", "First change", "Later changes", "Ratio"],
        )
        for name, source in WIDGET_SOURCES.items():
            for label, (first_latency, later_latency) in measure_control_latencies(
                notebook, source
            ).items():
                times = map(format_milliseconds, (first_latency, later_latency))
                print_row(name, label, *times, format_ratio(later_latency / baseline))

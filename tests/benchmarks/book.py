"""The book's controls against a bare range input, and its pages against copies without widgets.

The book is built first, unless PCALAB_BOOK names a directory that holds one.
"""

import os
import shutil
import tempfile
from pathlib import Path
from statistics import median

from bs4 import BeautifulSoup

from pcalab.book.building import build_book
from pcalab.toc import load_chapters
from tests.benchmarks.timing import format_milliseconds, format_ratio, print_heading, print_row
from tests.benchmarks.widgets import BASELINE_SCRIPT
from tests.browser import session

LOAD_COUNT = 9
REST_MS = 300  # Lets the previous page draw its deferred widgets before the next load is timed.
BASELINE_POINT_COUNT = 33
# Changes a control at four phases of the frame cycle. Resolves with the mean seconds to the end
# of the frame that draws the change, and then the mean seconds per frame in a continuous change.
CONTROL_SCRIPT = """async control => {
    const {prototype} = CanvasRenderingContext2D, {clearRect} = prototype;
    const sleep = delay => new Promise(resolve => setTimeout(resolve, delay));
    let isDrawn = false;
    prototype.clearRect = function (...bounds) {
        isDrawn = true;
        clearRect.apply(this, bounds);
    };
    const changeControl = async () => {
        const start = performance.now();
        isDrawn = false;
        if (control.type === "checkbox") control.checked = !control.checked;
        else if (control.type === "range") control.value = ++control.value % (+control.max + 1);
        else control.selectedIndex = (control.selectedIndex + 1) % control.length;
        for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
        do {
            if (performance.now() - start > 60_000) throw new Error("Nothing was drawn.");
            await new Promise(requestAnimationFrame);
            await sleep(0);
        } while (!isDrawn);
        return (performance.now() - start) / 1000;
    };
    control.scrollIntoView({block: "start", behavior: "instant"});
    control.focus();
    await sleep(150);
    let latency = 0, frameTime = 0;
    for (const phase of [0, 4, 8, 12]) {
        await new Promise(requestAnimationFrame);
        await sleep(phase);
        latency += await changeControl() / 4;
    }
    for (let step = 0; step < 10; step++) frameTime += await changeControl() / 10;
    prototype.clearRect = clearRect;
    return [latency, frameTime];
}"""
# Resolves with the seconds to the first frame after the page's scripts have run and, if it has
# widgets, the first one has been drawn.
READY_SCRIPT = """window.readySeconds = new Promise(resolve => {
    const checkFrame = () => {
        const canvas = document.querySelector(".pcalab-columns canvas[width]");
        if (canvas || !document.querySelector(".pcalab-widget")) {
            setTimeout(() => resolve(performance.now() / 1000));
        } else requestAnimationFrame(checkFrame);
    };
    addEventListener("DOMContentLoaded", () => requestAnimationFrame(checkFrame));
})"""


def benchmark_controls(page, paths):
    print_heading(
        "The slowest control of each widget in the book, against a bare range input and canvas",
        *["Page", "Widget", "Input to frame", "Ratio (≤ 2)", "Frame time ratio (≤ 2)"],
    )
    for path in paths:
        page.goto(path.as_uri())
        widgets = page.locator(".pcalab-widget").all()
        widgets[0].evaluate(BASELINE_SCRIPT, BASELINE_POINT_COUNT)
        baseline = page.locator(".baseline input").evaluate(CONTROL_SCRIPT)
        for widget in widgets:
            controls = widget.locator("[data-role]:enabled").all()
            results = [control.evaluate(CONTROL_SCRIPT) for control in controls]
            latency, frame_time = map(max, zip(*results, strict=True))
            print_row(
                path.stem,
                widget.get_attribute("id").removeprefix("widget-"),
                format_milliseconds(latency),
                format_ratio(latency / baseline[0], at_most=2),
                format_ratio(frame_time / baseline[1], at_most=2),
            )


def benchmark_loading(page, paths):
    print_heading(
        "A page to its first live widget, against the same page without widgets",
        *["Page", "Time", "Ratio (≤ 1.2)", "Size (< 3 MB)"],
    )
    urls = set()
    page.on("request", lambda request: urls.add(request.url.partition("?")[0]))
    page.add_init_script(READY_SCRIPT)
    for path in paths:
        document = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for widget in document.select(".pcalab-widget"):
            widget.decompose()
        baseline_path = path.with_stem("baseline")
        baseline_path.write_text(str(document), encoding="utf-8")
        times = {baseline_path: [], path: []}
        for variant in [*times] * LOAD_COUNT:
            page.wait_for_timeout(REST_MS)
            urls.clear()
            page.goto(variant.as_uri())
            times[variant].append(page.evaluate("readySeconds"))
        baseline_seconds, seconds = map(median, times.values())
        megabytes = sum(Path.from_uri(url).stat().st_size for url in urls) / 1e6
        print_row(
            path.stem,
            format_milliseconds(seconds),
            format_ratio(seconds / baseline_seconds, at_most=1.2),
            f"{megabytes:.1f} MB" + " (missed)" * (megabytes >= 3),
        )


def run_benchmark():
    with tempfile.TemporaryDirectory() as directory:
        site = Path(directory, "site")
        if existing_site := os.environ.get("PCALAB_BOOK"):
            shutil.copytree(existing_site, site)
        else:
            build_book(site, report_status=lambda line: None)
        paths = [site / f"{chapter.name}.html" for chapter in load_chapters()]
        with session.launch_chromium() as browser:
            page = browser.new_page(viewport={"width": 1300, "height": 900})
            benchmark_controls(page, paths)
            benchmark_loading(page, paths)

"""A JupyterLab server on loopback, and Playwright page objects for its notebooks and widgets."""

import io
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import nbformat
import psutil
from PIL import Image
from playwright.sync_api import expect, sync_playwright

CHROMIUM_PATH = os.environ.get("PCALAB_CHROMIUM") or shutil.which("chromium")
CHROMIUM_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]
ALLOW_ROOT_ARGUMENTS = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
TIMEOUT_MS = 120_000  # allows for CPU contention in parallel test runs
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
LAB_SETTINGS = {
    "@jupyter-widgets/jupyterlab-manager/plugin": {"saveState": True},
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}
expect.set_options(timeout=TIMEOUT_MS / 2)


def find_free_port():
    with socket.socket() as temporary_socket:
        temporary_socket.bind(("127.0.0.1", 0))
        return temporary_socket.getsockname()[1]


def write_notebook(path, sources):
    """Write a notebook for the python3 kernel, with one code cell for each of `sources`."""
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernelspec}), path)


class Server:
    """A JupyterLab process with its own settings directory. `command` replaces the launcher."""

    def __init__(self, directory, command=None, settings=LAB_SETTINGS):
        self.directory = Path(directory)
        self.port, self.token = find_free_port(), secrets.token_hex(16)
        self.directory.mkdir(parents=True, exist_ok=True)
        config_directory = self.directory.with_name(self.directory.name + "-jupyter")
        for plugin, values in settings.items():
            settings_path = config_directory / f"lab/user-settings/{plugin}.jupyterlab-settings"
            settings_path.parent.mkdir(parents=True, exist_ok=True)
            settings_path.write_text(json.dumps(values), encoding="utf-8")
        config_directory.mkdir(exist_ok=True)
        self.log_path = config_directory / "server.log"
        offline_options = ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
        command = command or [
            sys.executable,
            "-m",
            "jupyterlab",
            str(self.directory),
            *offline_options,
        ]
        options = ["--no-browser", f"--port={self.port}", "--LabApp.expose_app_in_browser=True"]
        environment = {
            "JUPYTER_CONFIG_DIR": str(config_directory),
            "JUPYTER_RUNTIME_DIR": str(config_directory / "runtime"),
        }
        with self.log_path.open("wb") as log_file:
            self.process = subprocess.Popen(
                [*command, *options, *ALLOW_ROOT_ARGUMENTS],
                env={**os.environ, **environment, "JUPYTER_TOKEN": self.token},
                stdout=log_file,
                stderr=log_file,
            )

    def get_url(self, path=""):
        return f"http://127.0.0.1:{self.port}/{path}{'&' if '?' in path else '?'}token={self.token}"

    def send_request(self, path, method="GET"):
        request = urllib.request.Request(self.get_url(path), method=method)
        with urllib.request.urlopen(request) as response:
            return json.loads(response.read() or "null")

    def __enter__(self):
        deadline = time.monotonic() + TIMEOUT_MS / 1000
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.send_request("api/status")
                return self
            except OSError:
                time.sleep(0.05)
        self.__exit__()
        raise RuntimeError(self.log_path.read_text(encoding="utf-8"))

    def __exit__(self, *exception_info):
        if self.process.poll() is None:
            descendants = psutil.Process(self.process.pid).children(recursive=True)
            self.process.terminate()
            self.process.wait()
            for process in psutil.wait_procs(descendants, timeout=3)[1]:
                process.kill()


@contextmanager
def launch_chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM_PATH, args=CHROMIUM_ARGUMENTS)
        yield browser
        browser.close()


class Notebook:
    """One browser tab, with one notebook open in it."""

    def __init__(self, browser, server, width=1100, height=950, scale=1, has_touch=False):
        self.server = server
        viewport = {"width": width, "height": height}
        context = browser.new_context(
            viewport=viewport, device_scale_factor=scale, has_touch=has_touch
        )
        self.page = context.new_page()
        self.page.set_default_timeout(TIMEOUT_MS)
        self.cells = self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell")

    def open_notebook(self, name):
        """Open a notebook in the server's root directory, and wait for its kernel."""
        self.page.goto(self.server.get_url(f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}"))
        self.wait_until_idle()
        if self.page.evaluate("!jupyterapp.shell.leftCollapsed"):
            self.execute_command("application:toggle-left-area")
        return self

    def run_new_notebook(self, *sources):
        """Create and run a notebook with one cell for each of `sources`, and return its widgets."""
        name = f"scratch-{secrets.token_hex(4)}.ipynb"
        write_notebook(self.server.directory / name, sources)
        return self.open_notebook(name).run_all_cells()

    def replace_cells(self, *sources):
        """Replace the notebook's cells, run them on the same kernel, and return its widgets."""
        script = """sources => {
            const model = jupyterapp.shell.currentWidget.model.sharedModel;
            const metadata = {trusted: true};
            model.insertCells(0, sources.map(source => ({cell_type: "code", source, metadata})));
            model.deleteCellRange(sources.length, model.cells.length);
        }"""
        self.page.evaluate(script, sources)
        return self.run_all_cells()

    def run_all_cells(self):
        self.execute_command("notebook:run-all-cells")
        error_outputs = self.page.locator("[data-mime-type='application/vnd.jupyter.error']")
        expect(error_outputs).to_have_count(0)
        return self.get_widgets()

    def get_current_path(self):
        return self.page.evaluate("jupyterapp.shell.currentWidget.context.path")

    def get_widgets(self):
        """Wait until every widget output has rendered, and return the pcalab widgets."""
        outputs = self.page.locator(f"[data-mime-type='{WIDGET_MIME_TYPE}']")
        expect(outputs.filter(has_not=self.page.locator(".jupyter-widgets"))).to_have_count(0)
        expect(self.page.locator(".pcalab-widget:not(:has(canvas))")).to_have_count(0)
        return [Widget(container) for container in self.page.locator(".pcalab-widget").all()]

    def type_and_run(self, cell, source):
        """Replace a cell's text from the keyboard, and press Ctrl+Enter."""
        cell.scroll_into_view_if_needed()
        cell.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        self.page.keyboard.press("Control+Enter")

    def execute_command(self, name, **arguments):
        script = """([name, args, timeout]) => new Promise((resolve, reject) => {
            setTimeout(() => reject(new Error(`${name} timed out after ${timeout} ms`)), timeout);
            jupyterapp.commands.execute(name, args).then(() => resolve(), reject);
        })"""
        self.page.evaluate(script, [name, arguments, TIMEOUT_MS])

    def wait_until_idle(self):
        predicate = """() => {
            const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
            // The page can miss a new kernel's first status message, so request another.
            if (kernel?.connectionStatus === "connected" && kernel.status !== "idle") {
                kernel.requestKernelInfo();
            }
            return kernel?.status === "idle" && !document.querySelector("#jupyterlab-splash");
        }"""
        self.page.wait_for_function(predicate, polling=100)

    def set_theme(self, name):
        """Apply the JupyterLab theme `name`, which is "Light" or "Dark"."""
        theme = f"JupyterLab {name}"
        self.execute_command("apputils:change-theme", theme=theme)
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def close(self):
        self.page.context.close()
        for session in self.server.send_request("api/sessions"):
            self.server.send_request(f"api/sessions/{session['id']}", "DELETE")


class Widget:
    """A pcalab widget on the page."""

    def __init__(self, container):
        self.container, self.page = container, container.page
        self.slider_handle = container.locator(".pcalab-slider .noUi-handle").first
        self.message = container.locator(".pcalab-message")
        self.tooltip = container.locator(".pcalab-tooltip")
        self.overlay = container.locator(".pcalab-overlay")
        self.panels = container.locator(".pcalab-columns canvas")

    def get_readout(self, name):
        """Return the locator of a readout's value, for use with `expect`."""
        return self.container.locator(f'.pcalab-readouts > span:text-is("{name}") > b')

    def press_slider_key(self, key, press_count=1):
        """Move the main slider by keyboard: "ArrowRight", "ArrowLeft", "Home" or "End"."""
        self.scroll_into_view()
        self.slider_handle.focus()
        for _ in range(press_count):
            self.page.keyboard.press(key)

    def get_position(self, x_fraction, y_fraction, panel=0):
        """Return the page coordinates at these fractions of a panel's width and height."""
        self.scroll_into_view()
        bounds = self.panels.nth(panel).bounding_box()
        x = bounds["x"] + x_fraction * bounds["width"]
        y = bounds["y"] + y_fraction * bounds["height"]
        return x, y

    def drag(self, start, end, steps=8):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()

    def scroll_into_view(self):
        expect(self.panels.first).to_be_attached()
        self.container.evaluate("container => container.scrollIntoView({block: 'center'})")

    def capture_panel(self, panel=0):
        """Return a screenshot of the panel at index `panel`."""
        self.scroll_into_view()
        return Image.open(io.BytesIO(self.panels.nth(panel).screenshot())).convert("RGB")

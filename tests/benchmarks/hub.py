"""Ten learners at once on a real JupyterHub on loopback, and the memory that each one needs.

    python -m tests.benchmarks.hub [CHAPTER ...]

Each gets a server and a copy of the course, and all run the same chapter concurrently. One logs in
with Chromium and moves a slider. The other nine send cells over the kernel WebSocket, because ten
browsers would overload the machine. Requires Linux, the `test` and `hub` extras, and
configurable-http-proxy on PATH. Times out after TIMEOUT_SECONDS.
"""

import json
import os
import secrets
import signal
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import psutil
import requests
import websocket
from jupyter_client.session import Session

from pcalab.locations import get_shipped_directory
from tests.browser import session

USER_NAMES = [f"learner{number}" for number in range(10)]
TIMEOUT_SECONDS = 1200
SCOPES = ["admin:users", "admin:servers", "access:servers"]
OPEN_AND_RUN_SCRIPT = """async path => {
    const panel = await jupyterapp.commands.execute("docmanager:open", {path});
    await Promise.all([panel.context.ready, panel.sessionContext.ready]);
    jupyterapp.shell.activateById(panel.id);
    const succeeded = await jupyterapp.commands.execute("notebook:run-all-cells");
    return succeeded && panel.id;
}"""


def build_hub_config(directory, port, password):
    """The Spawner's command, default URL and transport are those that docs/teaching.md gives."""
    options = [
        "--transport=ipc",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.news_url=None",
        "--Application.log_level=ERROR",
        *session.ALLOW_ROOT_ARGUMENTS,
    ]
    return {
        "JupyterHub": {
            "bind_url": f"http://127.0.0.1:{port}",
            "hub_bind_url": f"http://127.0.0.1:{session.find_free_port()}",
            "authenticator_class": "dummy",
            "spawner_class": "simple",
            "services": [{"name": "teacher", "api_token": password}],
            "load_roles": [{"name": "teacher", "services": ["teacher"], "scopes": SCOPES}],
        },
        "ConfigurableHTTPProxy": {
            "api_url": f"http://127.0.0.1:{session.find_free_port()}",
            "log_level": "error",
        },
        "DummyAuthenticator": {"password": password, "allowed_users": USER_NAMES},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(directory / "{username}")},
        "Spawner": {
            "cmd": ["sh", "-c", 'pcalab start --copy-only; exec jupyterhub-singleuser "$@"', "sh"],
            "default_url": "/lab/tree/my-course/00_start_here.ipynb",
            "environment": {"OMP_NUM_THREADS": "1", "PCALAB_OFFLINE": "1"},
            "env_keep": ["PATH", "PCALAB_DATA"],
            "args": options,
            "http_timeout": TIMEOUT_SECONDS,
        },
    }


@contextmanager
def start_hub(directory, password):
    port, config_path = session.find_free_port(), directory / "hub.json"
    config_path.write_text(
        json.dumps(build_hub_config(directory, port, password)), encoding="utf-8"
    )
    search_path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    command = [sys.executable, "-m", "jupyterhub", "-f", config_path, "--log-level=ERROR"]
    process = psutil.Popen(command, cwd=directory, env={**os.environ, "PATH": search_path})
    try:
        while True:
            assert process.poll() is None, "JupyterHub did not start"
            with suppress(OSError), requests.get(f"http://127.0.0.1:{port}/hub/api") as response:
                if response.ok:
                    break
            time.sleep(1)
        yield process, f"http://127.0.0.1:{port}"
    finally:
        if process.poll() is None:
            process_tree = [process, *process.children(recursive=True)]
            process.terminate()
            for survivor in psutil.wait_procs(process_tree, timeout=30)[1]:
                survivor.kill()


class ApiClient:
    """A learner who uses their server's REST and WebSocket APIs without a browser."""

    def __init__(self, hub_url, name, token):
        self.api_url, self.session = f"{hub_url}/user/{name}/api", None
        self.headers = {"Authorization": f"token {token}"}
        self.send_request("POST", f"{hub_url}/hub/api/users/{name}/server")
        while not self.send_request("GET", f"{hub_url}/hub/api/users/{name}")["server"]:
            time.sleep(1)

    def send_request(self, method, url, **body):
        response = requests.request(method, url, headers=self.headers, json=body or None)
        response.raise_for_status()
        return response.json() if response.content else None

    def run_notebook(self, path):
        if self.session:
            self.send_request("DELETE", f"{self.api_url}/sessions/{self.session['id']}")
        cells = self.send_request("GET", f"{self.api_url}/contents/{path}")["content"]["cells"]
        self.session = self.send_request(
            "POST", f"{self.api_url}/sessions", path=path, type="notebook"
        )
        url = f"{self.api_url}/kernels/{self.session['kernel']['id']}/channels".replace(
            "http", "ws", 1
        )
        connection = websocket.create_connection(
            url, header=self.headers, skip_utf8_validation=True
        )
        for code in [cell["source"] for cell in cells if cell["cell_type"] == "code"]:
            request = Session().msg("execute_request", {"code": code, "silent": False})
            connection.send(json.dumps({**request, "channel": "shell"}, default=datetime.isoformat))
            replies = (
                json.loads(text) for text in iter(connection.recv, "") if isinstance(text, str)
            )
            reply = next(reply for reply in replies if reply["msg_type"] == "execute_reply")
            assert reply["content"]["status"] == "ok", reply["content"]
        connection.close()


def log_in(browser, hub_url, name, password):
    tab = session.Notebook(browser, server=None)
    tab.page.set_default_timeout(TIMEOUT_SECONDS * 1000)
    tab.page.goto(f"{hub_url}/hub/login")
    tab.page.fill("[name=username]", name)
    tab.page.fill("[name=password]", password)
    tab.page.click("[type=submit]")
    tab.wait_until_idle()
    assert tab.page.url.endswith("00_start_here.ipynb"), tab.page.url
    return tab


def run_in_browser(tab, path):
    tab.execute_command("kernelmenu:shutdown")
    panel_id = tab.page.evaluate(OPEN_AND_RUN_SCRIPT, path)
    assert panel_id, f"a cell of {path} failed"
    widget = session.Widget(
        tab.page.locator(f"[id='{panel_id}'] .pcalab-widget:has(.pcalab-slider)").first
    )
    initial_image = widget.capture_panel()
    widget.press_slider_key("ArrowRight", 5)
    assert widget.capture_panel() != initial_image


def read_peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8")
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def report_memory(name, process):
    """Print peak RSS, an upper bound that counts shared libraries once for each process."""
    servers = [child for child in process.children() if "singleuser" in " ".join(child.cmdline())]
    assert [len(server.children()) for server in servers] == [1] * len(USER_NAMES)
    server_mb = max(read_peak_megabytes(server) for server in servers)
    kernel_mb = max(read_peak_megabytes(server.children()[0]) for server in servers)
    total_pss = sum(
        member_process.memory_full_info().pss
        for member_process in [process, *process.children(recursive=True)]
    )
    print(
        f"{name}: each learner peaks at {server_mb + kernel_mb:.0f} MB "
        f"(server {server_mb:.0f}, kernel {kernel_mb:.0f}). "
        f"The hub and all {len(servers)} now hold {total_pss / 1e6:.0f} MB.",
        flush=True,
    )


def main(chapters):
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"Timed out after {TIMEOUT_SECONDS} s."))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.alarm(TIMEOUT_SECONDS)
    password = secrets.token_hex(16)
    with (
        ThreadPoolExecutor(len(USER_NAMES)) as pool,  # Exits last, after the hub has stopped.
        tempfile.TemporaryDirectory() as directory,
        start_hub(Path(directory), password) as (process, hub_url),
        session.launch_chromium() as browser,
    ):
        _, *clients = pool.map(lambda name: ApiClient(hub_url, name, password), USER_NAMES)
        tab = log_in(browser, hub_url, USER_NAMES[0], password)
        for chapter in chapters:
            (notebook,) = get_shipped_directory("notebooks").glob(f"{chapter}*.ipynb")
            path = f"my-course/{notebook.name}"
            futures = [pool.submit(client.run_notebook, path) for client in clients]
            run_in_browser(tab, path)
            for future in futures:
                future.result()
            report_memory(notebook.stem, process)


if __name__ == "__main__":
    main(sys.argv[1:] or ["02", "10"])

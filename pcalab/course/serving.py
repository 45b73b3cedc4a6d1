"""Run JupyterLab on a learner's directory."""

import json
import os
import signal
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyterlab.commands import get_user_settings_dir
from jupyterlab.labapp import LabApp
from traitlets import default
from traitlets.config import Config

from pcalab.course.copying import create_file, tag_learner_cells
from pcalab.exercises.completion import NOTEBOOK_ERRORS, read_progress

# Binds to loopback, saves widget state, autosaves every 10 s, and disables news and update
# requests. Jupyter ranks this directory above the user's configuration and below the command line.
CONFIG_DIRECTORY = Path(__file__).parent / "jupyter"
WIDGET_SETTINGS_PATH = Path("@jupyter-widgets/jupyterlab-manager/plugin.jupyterlab-settings")


class CurrentPythonKernelSpecManager(KernelSpecManager):
    """Offer only the interpreter that has pcalab, even if another is installed as "python3"."""

    @default("kernel_dirs")
    def _get_default_kernel_dirs(self) -> list[str]:
        return []

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        """Register the checker's hooks at start-up, so that they precede a notebook's imports."""
        kernel_spec = super().get_kernel_spec(kernel_name)
        kernel_spec.argv += ["--IPKernelApp.exec_lines=__import__('pcalab.exercises');"]
        return kernel_spec


class TaggingContentsManager(AsyncLargeFileManager):
    """Tag the learner's cells as a notebook opens, so that existing files need no rewriting."""

    # Jupytext inspects this signature, and without require_hash disables conflict checks by hash.
    async def get(
        self,
        path: str,
        content: bool = True,
        type: str | None = None,
        format: str | None = None,
        require_hash: bool = False,
    ) -> dict[str, Any]:
        model = await super().get(path, content, type, format, require_hash)
        if model["type"] == "notebook" and model["content"]:
            with suppress(*NOTEBOOK_ERRORS):  # JupyterLab reports an invalid notebook itself.
                tag_learner_cells(model["content"])
        return model


def serve_course(directory: Path, options: Sequence[str]) -> None:
    """Run JupyterLab in this process, so that it receives signals, until it stops.

    Args:
        directory: The learner's directory. The page opens at `read_progress().resume_path`.
        options: Command-line options for JupyterLab.
    """
    directory = directory.resolve()
    _prepend_search_path("JUPYTER_CONFIG_PATH", str(CONFIG_DIRECTORY))
    _prepend_search_path("PATH", sysconfig.get_path("scripts"))
    config = Config()
    config.LabApp.extra_labextensions_path.append(str(CONFIG_DIRECTORY / "labextensions"))
    if path := read_progress(directory).resume_path:
        url = f"/lab/tree/{quote(os.fsencode(path.name))}"
        config.ServerApp.default_url = config.LabApp.default_url = url
    if os.name != "nt":
        # Without a TTY, Jupyter defaults to a login shell, whose /etc/profile resets PATH.
        config.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}
    server = LabApp.initialize_server(
        [f"--ServerApp.root_dir={directory}", *options], config=config
    )
    os.chdir(directory)  # Terminals inherit the server's working directory.
    if not server.identity_provider.token_generated:  # Otherwise Jupyter prints the URL.
        print(f"JupyterLab is at {server.display_url}", flush=True)
    # One Ctrl-C stops the kernels and then the server, as SIGTERM does, on every platform.
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGTERM))
    server.start()


def enable_widget_state_saving() -> bool:
    """Enable JupyterLab's saving of widget state, for a server that pcalab does not start.

    Returns:
        Whether the user setting was written. An existing settings file is left unchanged.
    """
    path = Path(get_user_settings_dir()) / WIDGET_SETTINGS_PATH
    return create_file(path, json.dumps({"saveState": True}).encode())


def _prepend_search_path(variable: str, directory: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [directory, os.environ.get(variable)]))

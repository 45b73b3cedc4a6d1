"""Time from a fresh clone to a ready course, with no package cache. Needs a package index."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from launch import PROJECT_ROOT, get_executable
from tests.benchmarks.timing import format_ratio, print_heading, print_row

# The imports of the server and of chapter 2, so that deferred compilation is included.
FIRST_USE_SCRIPT = """
import jupyterlab.labapp, ipykernel.kernelapp, matplotlib.pyplot, pcalab as lab
lab.plots.scores(lab.pca(lab.datasets.turtles()))
lab.widgets.shadow()
"""


def install_with_pip(run_command, venv):
    run_command(sys.executable, "-m", "venv", venv)
    run_command(get_executable(venv, "python"), "-m", "pip", "install", "-e", ".")


def install_with_launcher(run_command, venv):
    run_command(sys.executable, "-c", "import launch; launch.ensure_installed()")


def time_installation(install):
    """Return the seconds that `install` and the first imports take, in a clone of HEAD."""
    with tempfile.TemporaryDirectory() as directory:
        clone_directory = Path(directory, "clone")
        subprocess.check_call(["git", "clone", "--quiet", PROJECT_ROOT, clone_directory])
        caches = ["PIP_CACHE_DIR", "UV_CACHE_DIR", "MPLCONFIGDIR"]
        environment = os.environ | {name: str(Path(directory, name)) for name in caches}
        environment.pop("PYTHONPATH", None)

        def run_command(*command):
            subprocess.run(
                command, cwd=clone_directory, env=environment, check=True, capture_output=True
            )

        start_time = time.perf_counter()
        install(run_command, clone_directory / ".venv")
        run_command(get_executable(clone_directory / ".venv", "python"), "-c", FIRST_USE_SCRIPT)
        return time.perf_counter() - start_time


def run_benchmark():
    launcher_seconds = time_installation(install_with_launcher)
    pip_seconds = time_installation(install_with_pip)
    print_heading("Clone to a ready course", "launch.py", "venv and pip", "Speed-up (target 2.5×)")
    ratio = format_ratio(pip_seconds / launcher_seconds, at_least=2.5)
    print_row(f"{launcher_seconds:.1f} s", f"{pip_seconds:.1f} s", ratio)

"""Install the course into .venv beside this file, then open it, test it or run a pcalab command.

    python launch.py [start] [DIR] [JupyterLab options]
    python launch.py progress|grade|book|build [arguments]
    python launch.py test [pytest options]

Paths are relative to this file for start and test, and otherwise to the working directory. Only an
installation needs the network. This script runs on Python 3.8 or later, with the standard library
only; uv provides the interpreter in .python-version.
"""

import ast
import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from os.path import expanduser
from pathlib import Path

MIN_LAUNCHER_VERSION = (3, 8)  # uv's minimum Python version
IS_WINDOWS = os.name == "nt"
PROJECT_ROOT = Path(__file__).resolve().parent
VENV_DIRECTORY = PROJECT_ROOT / ".venv"
BOOTSTRAP_DIRECTORY = PROJECT_ROOT / ".venv-bootstrap"  # contains uv during an installation
INCOMPLETE_MARKER = VENV_DIRECTORY / "pcalab-unfinished"  # removed after a successful installation
INSTALL_STAMP = VENV_DIRECTORY / "pcalab-installed"  # the project's hash, and the installed extras
COMMAND_EXTRAS = {"start": [], "progress": [], "grade": [], "book": ["book"], "build": []}

# uv ignores pip's configuration. These are the environment variables for each pip option.
PIP_OPTION_VARIABLES = {
    "index-url": ["UV_DEFAULT_INDEX"],
    "extra-index-url": ["UV_INDEX"],
    "find-links": ["UV_FIND_LINKS"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "timeout": ["UV_HTTP_TIMEOUT"],
    "proxy": ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"],
    "cert": ["SSL_CERT_FILE"],
    "client-cert": ["SSL_CLIENT_CERT"],
}
# Importing compiles only the bytecode that the course uses, and builds matplotlib's font cache.
PRECOMPILE_SCRIPTS = [
    "import pandas, matplotlib.pyplot, seaborn; from pcalab.plots import *",
    "import jupyterlab.labapp, jupytext, ipykernel.kernelapp, anywidget, scipy.stats",
]
NETWORK_ADVICE = "Check your internet connection."


def main(arguments: "list[str]") -> None:
    if sys.version_info < MIN_LAUNCHER_VERSION:
        sys.exit(
            "launch.py needs Python {}.{} or later, and this is {}.{}. ".format(
                *MIN_LAUNCHER_VERSION, *sys.version_info[:2]
            )
            + "Install Python from https://www.python.org/downloads/ and run this command with it."
        )
    caller_directory = Path.cwd()
    os.chdir(PROJECT_ROOT)  # so that DIR does not depend on the working directory
    if arguments[:1] == ["test"]:
        ensure_installed("book", "test")
        exec_module("pytest", "-n", "auto", "--maxprocesses=4", "--dist=worksteal", *arguments[1:])
    else:
        if not arguments or arguments[0] not in COMMAND_EXTRAS:
            arguments = ["start", *arguments]
        ensure_installed(*COMMAND_EXTRAS[arguments[0]])
        if arguments[0] != "start":
            os.chdir(caller_directory)
        exec_module("pcalab", *arguments)


def ensure_installed(*extras: str) -> None:
    """Install the project with `extras`, unless the stamp shows that .venv is up to date."""
    pyproject_text = (PROJECT_ROOT / "pyproject.toml").read_text(encoding="utf-8")
    version = (PROJECT_ROOT / ".python-version").read_text(encoding="ascii").strip()
    # An editable installation records PROJECT_ROOT, so a moved clone must be reinstalled.
    digest = hashlib.sha256(ascii([pyproject_text, version, PROJECT_ROOT]).encode()).hexdigest()
    stamp_text = INSTALL_STAMP.read_text(encoding="ascii") if INSTALL_STAMP.exists() else ""
    is_up_to_date = {digest, *extras} <= set(stamp_text.split())
    if is_up_to_date and get_executable(VENV_DIRECTORY, "python").exists():
        return
    try:
        install_project(re.findall(r'"(uv>=[^"]+)"', pyproject_text)[0], version, extras)
    finally:
        shutil.rmtree(BOOTSTRAP_DIRECTORY, ignore_errors=True)
    INSTALL_STAMP.write_text(" ".join([digest, *extras]), encoding="ascii")
    INCOMPLETE_MARKER.unlink(missing_ok=True)


def install_project(uv_requirement: str, version: str, extras: "tuple[str, ...]") -> None:
    """Bootstrap uv, create .venv if it is unusable, and install the project from wheels."""
    print("[1/4] Getting the installer, uv", flush=True)
    pip_command = get_pip_command()
    uv_path = install_uv(pip_command, uv_requirement)
    pip_options = read_pip_options(pip_command)
    environment = build_uv_environment(pip_options)
    python_path = get_executable(VENV_DIRECTORY, "python")

    print(f"[2/4] Preparing .venv with Python {version}", flush=True)
    if INCOMPLETE_MARKER.exists() or not is_supported_interpreter(python_path, version):
        python_request = select_interpreter(version)
        flags = ["--clear", "--force", "--relocatable"]
        run_step(
            [uv_path, "venv", *flags, "--python", python_request, VENV_DIRECTORY],
            f"{NETWORK_ADVICE} If Python {version} cannot be downloaded, install it yourself.",
            environment,
        )
        INCOMPLETE_MARKER.touch()

    print("[3/4] Installing the libraries", flush=True)
    project_requirement = f".[{','.join(extras)}]" if extras else "."
    # pip is included so that `%pip install` works in a notebook.
    arguments = ["--only-binary=:all:", "pip", "-e", project_requirement]
    command = [uv_path, "pip", "install", "--python", python_path, *arguments]
    if pip_options.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        command.append("--no-index")
    run_step(command, NETWORK_ADVICE, environment)

    print("[4/4] Compiling bytecode", flush=True)
    # -I ignores PYTHONDONTWRITEBYTECODE. A failure here only makes the first import slower.
    processes = [
        subprocess.Popen([python_path, "-I", "-c", script]) for script in PRECOMPILE_SCRIPTS
    ]
    for process in processes:
        process.wait()


def get_pip_command() -> "list[str]":
    """Return this interpreter's pip or, if it has none, that of a temporary venv."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    venv_directory = BOOTSTRAP_DIRECTORY / "venv"
    run_step(
        [sys.executable, "-m", "venv", "--clear", venv_directory],
        "On Debian or Ubuntu, first run `sudo apt install python3-venv`.",
    )
    return [str(get_executable(venv_directory, "python")), "-m", "pip"]


def install_uv(pip_command: "list[str]", requirement: str) -> "str | None":
    """Install uv under BOOTSTRAP_DIRECTORY, and return the path of its executable."""
    target_directory = BOOTSTRAP_DIRECTORY / "uv"
    flags = ["--quiet", "--disable-pip-version-check", "--no-user", "--only-binary=:all:"]
    run_step(
        [*pip_command, "install", *flags, "--upgrade", "--target", target_directory, requirement],
        NETWORK_ADVICE,
        {**os.environ, "PIP_REQUIRE_VIRTUALENV": "0", "PIP_ROOT_USER_ACTION": "ignore"},
    )
    search_path = os.pathsep.join(str(target_directory / name) for name in ("bin", "Scripts"))
    return shutil.which("uv", path=search_path)


def read_pip_options(pip_command: "list[str]") -> "dict[str, str]":
    """Return the options that `pip install` takes from its configuration files and variables."""
    output = subprocess.check_output(
        [*pip_command, "config", "list"],
        encoding="utf-8",
        env={**os.environ, "PYTHONIOENCODING": "utf-8", "PIP_QUIET": "0", "PIP_VERBOSE": "0"},
    )
    options = {}
    for section in ("global", "install", ":env:"):  # in increasing order of precedence
        for name, value in re.findall(rf"^{section}\.(?:default-)?([\w-]+)=(.*)$", output, re.M):
            options[name] = ast.literal_eval(value)
    return options


def build_uv_environment(pip_options: "dict[str, str]") -> "dict[str, str]":
    """Return an environment in which uv uses pip's indexes, proxy and certificates."""
    options = dict(pip_options)
    ca_bundle = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
    options["cert"] = expanduser(options.get("cert") or ca_bundle or "")  # noqa: PTH111
    # pip skips a missing directory and accepts a fractional timeout; uv rejects both.
    links = map(expanduser, options.get("find-links", "").split())
    options["find-links"] = ",".join(link for link in links if "://" in link or Path(link).exists())
    options["timeout"] = options.get("timeout", "").partition(".")[0]

    environment = {"UV_TLS_CA_STORE": "system,bundled"}  # pip trusts both
    if options.get("extra-index-url"):
        environment["UV_INDEX_STRATEGY"] = "unsafe-best-match"  # pip merges all indexes
    if IS_WINDOWS:
        environment["UV_LINK_MODE"] = "copy"  # OneDrive directories reject hard links
    environment.update(os.environ)
    for name, variables in PIP_OPTION_VARIABLES.items():
        for variable in variables:
            is_set_for_uv = variable.startswith("UV_") and variable in os.environ
            if options.get(name) and not is_set_for_uv:
                environment[variable] = options[name].strip().replace("\n", " ")
    return environment


def select_interpreter(version: str) -> str:
    """Return uv's `--python` argument: this interpreter if it is suitable, or a version request."""
    if is_supported_interpreter(Path(sys.executable), version):
        return sys.executable
    # CleverCSV has no wheel for Windows on ARM, which can emulate x86-64.
    return f"cpython-{version}-windows-x86_64-none" if IS_WINDOWS else f"cpython@{version}"


def is_supported_interpreter(python_path: Path, version: str) -> bool:
    """Return whether `python_path` is a build of `version` for which every library has a wheel."""
    script = (
        f"import sys, sysconfig as config; sys.exit(config.get_python_version() != {version!r} "
        "or bool(config.get_config_var('Py_GIL_DISABLED')) "
        "or config.get_platform() in ('win32', 'win-arm64'))"
    )
    return python_path.exists() and subprocess.call([python_path, "-c", script]) == 0


def get_executable(venv_directory: Path, name: str) -> Path:
    return venv_directory / (f"Scripts/{name}.exe" if IS_WINDOWS else f"bin/{name}")


def run_step(command: list, advice: str, environment: "dict[str, str] | None" = None) -> None:
    """Run an installation command, and exit with `advice` if it fails."""
    if subprocess.call(command, cwd=PROJECT_ROOT, env=environment):
        sys.exit(f"\nThe install did not finish; see above. {advice} Then run this command again.")


def exec_module(module: str, *arguments: str) -> None:
    """Replace this process with `python -m module`, which then owns signals and the exit code."""
    # -P prevents a directory named pcalab in the working directory from shadowing the package.
    command = [str(get_executable(VENV_DIRECTORY, "python")), "-P", "-m", module, *arguments]
    if not IS_WINDOWS:
        os.execv(command[0], command)
    # Windows has no exec. Ctrl-C reaches both processes, so the parent ignores it and waits.
    process = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(process.wait())


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("\nInterrupted. Run the same command to finish the install.")

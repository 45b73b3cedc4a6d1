"""launch.py: when it installs, and how it passes pip's configuration to uv."""

import ast
import importlib.util
import os
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from uv import find_uv_bin

import launch
from pcalab import cli

PROJECT_ROOT = Path(__file__).resolve().parents[2]
FIRST_INSTALL_STEPS = ["bootstrap", "venv", "install"]
UPDATE_STEPS = ["bootstrap", "install"]


class MockClone:
    """A copy of launch.py whose subprocesses are recorded instead of run."""

    def __init__(self, directory):
        self.directory = directory
        self.failing_step = None
        self.is_venv_supported = True

    def launch(self, *arguments):
        """Run `main`, and return the names of the steps that it ran."""
        spec = importlib.util.spec_from_file_location("launch", self.directory / "launch.py")
        self.module, self.commands = importlib.util.module_from_spec(spec), {}
        spec.loader.exec_module(self.module)
        self.module.subprocess = SimpleNamespace(
            call=self.record_command, check_output=lambda *_, **__: ""
        )
        self.module.PRECOMPILE_SCRIPTS = []
        self.module.exec_module = lambda name, *options: self.commands.update({name: options})
        try:
            self.module.main(list(arguments))
            self.working_directory = Path.cwd()
        finally:
            os.chdir(self.directory.parent)  # Windows cannot rename the working directory.
        return list(self.commands)

    def record_command(self, command, **options):
        if command[1] == "-c":
            return not self.is_venv_supported
        step = {"-m": "bootstrap", "venv": "venv", "pip": "install"}[command[1]]
        self.commands[step] = command
        if step == self.failing_step:
            return 1
        if step == "venv":
            shutil.rmtree(self.module.VENV_DIRECTORY, ignore_errors=True)
            python_path = self.module.get_executable(self.module.VENV_DIRECTORY, "python")
            python_path.parent.mkdir(parents=True)
            python_path.touch()
        return 0

    def launch_with_failure(self, step, *arguments):
        self.failing_step = step
        with pytest.raises(SystemExit, match="did not finish"):
            self.launch(*arguments)
        self.failing_step = None

    def modify_file(self, name):
        path = self.directory / name
        path.write_bytes(path.read_bytes().strip() + b"0")


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clone").mkdir()
    for name in ["launch.py", "pyproject.toml", ".python-version"]:
        shutil.copy(PROJECT_ROOT / name, tmp_path / "clone")
    return MockClone(tmp_path / "clone")


def test_project_is_installed_once_and_extras_are_added_on_demand(clone):
    assert clone.launch("--port", "8900") == [*FIRST_INSTALL_STEPS, "pcalab"]
    assert clone.commands["install"][-4:] == ["--only-binary=:all:", "pip", "-e", "."]
    assert clone.commands["pcalab"] == ("start", "--port", "8900")
    assert clone.launch() == ["pcalab"]
    assert clone.launch("test", "-k", "turtles") == [*UPDATE_STEPS, "pytest"]
    assert clone.commands["install"][-1] == ".[book,test]"
    assert clone.commands["pytest"][-2:] == ("-k", "turtles")
    assert clone.launch("test") == ["pytest"]
    assert clone.launch() == ["pcalab"]


@pytest.mark.parametrize("command", cli.main.commands)
def test_every_pcalab_command_is_forwarded(clone, command):
    clone.launch(command, "path")
    assert clone.commands["pcalab"] == (command, "path")
    assert clone.commands["install"][-1] == (".[book]" if command == "book" else ".")
    expected_directory = clone.directory if command == "start" else clone.directory.parent
    assert clone.working_directory.samefile(expected_directory)


def test_other_argument_is_the_course_directory(clone):
    clone.launch("grades")
    assert clone.commands["pcalab"] == ("start", "grades")
    assert clone.working_directory.samefile(clone.directory)


@pytest.mark.parametrize("file_name", ["pyproject.toml", ".python-version"])
def test_modified_project_is_reinstalled(clone, file_name):
    clone.launch()
    clone.modify_file(file_name)
    assert clone.launch() == [*UPDATE_STEPS, "pcalab"]


def test_moved_clone_is_reinstalled(clone):
    clone.launch()
    clone.directory = clone.directory.rename(clone.directory.with_name("moved"))
    assert clone.launch() == [*UPDATE_STEPS, "pcalab"]


@pytest.mark.parametrize("step", FIRST_INSTALL_STEPS)
def test_failed_first_install_restarts_with_a_new_venv(clone, step):
    clone.launch_with_failure(step)
    assert clone.launch() == [*FIRST_INSTALL_STEPS, "pcalab"]


def test_failed_extra_is_retried_and_start_needs_no_install(clone):
    clone.launch()
    clone.launch_with_failure("install", "test")
    assert clone.launch() == ["pcalab"]
    assert clone.launch("test") == [*UPDATE_STEPS, "pytest"]


def test_failed_upgrade_is_retried(clone):
    clone.launch()
    clone.modify_file("pyproject.toml")
    clone.launch_with_failure("install")
    assert clone.launch() == [*UPDATE_STEPS, "pcalab"]


def test_upgrade_replaces_a_venv_with_an_unsupported_interpreter(clone):
    clone.launch()
    clone.is_venv_supported = False
    clone.modify_file("pyproject.toml")
    assert clone.launch() == [*FIRST_INSTALL_STEPS, "pcalab"]


def test_unsupported_python_error_states_minimum_version(clone, monkeypatch):
    ast.parse((PROJECT_ROOT / "launch.py").read_bytes(), feature_version=(3, 6))
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as error:
        patch.setattr(sys, "version_info", (3, 7, 6))
        clone.launch()
    assert "needs Python 3.8 or later, and this is 3.7" in str(error.value)
    assert not clone.commands


def test_running_interpreter_is_selected_only_if_its_version_matches(monkeypatch):
    assert launch.select_interpreter("{}.{}".format(*sys.version_info)) == sys.executable
    monkeypatch.setattr(launch, "IS_WINDOWS", False)
    assert launch.select_interpreter("3.99") == "cpython@3.99"
    monkeypatch.setattr(launch, "IS_WINDOWS", True)
    assert launch.select_interpreter("3.99") == "cpython-3.99-windows-x86_64-none"


@pytest.mark.parametrize("script", launch.PRECOMPILE_SCRIPTS)
def test_precompile_script_imports_existing_modules(script):
    assert subprocess.call([sys.executable, "-c", script]) == 0


class IndexHandler(SimpleHTTPRequestHandler):
    """Serve a directory as a package index, and act as an HTTP proxy for the same paths."""

    def do_GET(self):
        self.server.requests.append(self.path)
        super().do_GET()

    def translate_path(self, path):
        return super().translate_path(path[path.find("/simple") :])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def index_server(tmp_path):
    directory = tmp_path / "simple" / "dummy"
    directory.mkdir(parents=True)
    with zipfile.ZipFile(directory / "dummy-7.0-py3-none-any.whl", "w") as wheel:
        metadata = "Metadata-Version: 2.1\nName: dummy\nVersion: 7.0\n"
        wheel.writestr("dummy-7.0.dist-info/METADATA", metadata)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(IndexHandler, directory=tmp_path))
    server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def clean_environment(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV_")) or name.upper().endswith(("_PROXY", "_CA_BUNDLE")):
            monkeypatch.delenv(name)


def resolve_dummy_package(pip_options):
    command = [find_uv_bin(), "pip", "compile", "-", "--no-cache", "--no-config"]
    environment = launch.build_uv_environment(pip_options)
    return subprocess.check_output(
        [*command, "--python", sys.executable], input="dummy", text=True, env=environment
    )


@pytest.mark.parametrize("option", ["index-url", "extra-index-url", "find-links", "proxy"])
def test_uv_uses_the_pip_option(option, index_server, clean_environment, tmp_path):
    url = index_server.url
    values = {
        "index-url": f"{url}/simple",
        "extra-index-url": f"\n{(tmp_path / 'missing').as_uri()}\n{url}/simple",
        "find-links": f"no-such-directory {url}/simple/dummy/",
    }
    if option == "proxy":
        pip_options = {"proxy": url, "index-url": values["index-url"]}
    else:
        pip_options = {
            "index-url": f"{url}/simple/empty",
            "timeout": "60.0",
            option: values[option],
        }
    assert "dummy==7.0" in resolve_dummy_package(pip_options)
    # Only a request to a proxy has an absolute URL as its target.
    assert {path.startswith("http") for path in index_server.requests} == {option == "proxy"}


def test_pip_options_follow_pips_precedence(clean_environment, tmp_path, monkeypatch):
    config = "[global]\ntimeout=1\nproxy=a\ncert=a\n[install]\nproxy=b\ncert=b\n[wheel]\nproxy=c"
    (tmp_path / "pip.conf").write_text(config + "\n[download]\ntimeout=2", encoding="ascii")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_CERT", "C:\\Zoë's\\ca.pem")
    monkeypatch.setenv("PIP_QUIET", "1")
    options = launch.read_pip_options([sys.executable, "-m", "pip"])
    assert [options[name] for name in ("timeout", "proxy", "cert")] == [
        "1",
        "b",
        "C:\\Zoë's\\ca.pem",
    ]


def test_uv_variables_override_pip_options(clean_environment, monkeypatch):
    monkeypatch.setenv("UV_DEFAULT_INDEX", "from-uv")
    monkeypatch.setenv("SSL_CERT_FILE", "system.pem")
    environment = launch.build_uv_environment({"index-url": "from-pip", "cert": "pip.pem"})
    assert (environment["UV_DEFAULT_INDEX"], environment["SSL_CERT_FILE"]) == ("from-uv", "pip.pem")

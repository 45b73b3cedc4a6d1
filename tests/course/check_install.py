"""Check an installation method from scratch. Each needs a package index and the `test` extra.

    python tests/course/check_install.py wheel       # built from an sdist
    python tests/course/check_install.py git         # pip install git+file://..., of HEAD
    python tests/course/check_install.py conda       # environment.yml, through micromamba
    python tests/course/check_install.py platforms   # resolve from wheels for each platform

The first three start the course in an empty directory, then run chapter 2 with `pcalab grade`
and, if Chromium is installed, in the browser, and read its result with `pcalab progress`.
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from playwright.sync_api import expect
from uv import find_uv_bin

PROJECT_ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(PROJECT_ROOT))

import launch  # noqa: E402
from tests.browser import session  # noqa: E402

CHAPTER_FILE_NAME = "02_projection_onto_lines.ipynb"
PIP_COMMAND = [sys.executable, "-m", "pip"]
PLATFORMS = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
]


def run_command(*command, **options):
    return subprocess.run(command, check=True, **options)


def run_uv_pip(*arguments, **options):
    environment = launch.build_uv_environment(launch.read_pip_options(PIP_COMMAND))
    options |= {"cwd": PROJECT_ROOT, "env": environment}
    return run_command(find_uv_bin(), "pip", *arguments, "--only-binary=:all:", "-q", **options)


def create_venv(prefix):
    run_command(sys.executable, "-m", "venv", "--without-pip", prefix)
    return launch.get_executable(prefix, "python")


def install_from_wheel(prefix):
    output_directory = prefix.with_name("dist")
    build_command = [sys.executable, "-m", "hatchling", "build", "-d", output_directory, "-t"]
    run_command(*build_command, "sdist", cwd=PROJECT_ROOT)
    (sdist,) = output_directory.glob("*.tar.gz")
    shutil.unpack_archive(sdist, output_directory)
    run_command(*build_command, "wheel", cwd=output_directory / sdist.name.removesuffix(".tar.gz"))
    (wheel,) = output_directory.glob("*.whl")
    run_uv_pip("install", "--python", create_venv(prefix), wheel)


def install_from_git(prefix):
    run_command(
        *PIP_COMMAND,
        "--python",
        create_venv(prefix),
        "install",
        "-q",
        f"git+{PROJECT_ROOT.as_uri()}",
    )


def install_from_conda(prefix):
    run_command("micromamba", "create", "-qy", "-p", prefix, "-f", PROJECT_ROOT / "environment.yml")


def check_course(executable):
    """Start the course in the working directory, and run chapter 2."""
    course_directory = Path("my-course").resolve()
    with session.Server(course_directory, [executable, "start"], settings={}) as server:
        names = {entry["name"] for entry in server.send_request("api/contents")["content"]}
        expected_names = {
            "samples",
            *(path.name for path in PROJECT_ROOT.glob("notebooks/*.ipynb")),
        }
        assert names == expected_names, names
        if session.CHROMIUM_PATH:
            with session.launch_chromium() as browser:
                notebook = session.Notebook(browser, server)
                widget = notebook.open_notebook(CHAPTER_FILE_NAME).run_all_cells()[0]
                widget.press_slider_key("ArrowRight", 45)
                expect(widget.get_readout("Variance along the line")).to_have_text("1.806")
                notebook.close()
    shutil.copy(PROJECT_ROOT / "notebooks" / "solutions" / CHAPTER_FILE_NAME, "solved.ipynb")
    run_command(executable, "grade", "solved.ipynb", "--csv", "grades.csv")
    with Path("grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        outcomes = {row["outcome"] for row in csv.DictReader(stream)}
    assert outcomes == {"correct"}, outcomes
    report = run_command(executable, "progress", ".", capture_output=True, text=True).stdout
    assert "10 of 10 exercises correct" in report, report


def check_installation(install_package):
    os.environ.pop("PYTHONPATH", None)
    os.environ["PCALAB_OFFLINE"] = "1"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory, chdir(directory):
        prefix = Path(directory, "environment")
        install_package(prefix)
        check_course(launch.get_executable(prefix, "pcalab"))
    print(f"The installation works{'' if session.CHROMIUM_PATH else ' (no browser was used)'}.")


def check_platforms():
    """Resolve everything that `launch.py test` installs, from wheels only, for each platform."""
    version = (PROJECT_ROOT / ".python-version").read_text(encoding="ascii").strip()
    arguments = ["pyproject.toml", "--extra=book", "--extra=test", f"--python-version={version}"]
    for platform in PLATFORMS:
        run_uv_pip(
            "compile", *arguments, f"--python-platform={platform}", stdout=subprocess.DEVNULL
        )
        print(f"Every dependency has a wheel for {platform}.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["wheel"]:
            check_installation(install_from_wheel)
        case ["git"]:
            check_installation(install_from_git)
        case ["conda"]:
            check_installation(install_from_conda)
        case ["platforms"]:
            check_platforms()
        case _:
            sys.exit(__doc__)

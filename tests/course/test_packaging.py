"""The wheel's contents and licences, and the consistency of the version declarations."""

import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import yaml

PROJECT_ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
SHIPPED_PATTERNS = [
    "data/*.csv",
    "data/*.npz",
    "data/README.md",
    "data/licenses/*",
    "notebooks/[0-9][0-9]_*.ipynb",
    "notebooks/exercises/*.py",
    "notebooks/samples/*",
    "notebooks/toc.yml",
]
UNTRACKED_FILES = [
    "notebooks/.ipynb_checkpoints/00_start_here-checkpoint.ipynb",
    "notebooks/samples/.ipynb_checkpoints/plants-checkpoint.csv",
    "notebooks/Untitled.ipynb",
    "notebooks/results/scores.csv",
    "pcalab/.ipynb_checkpoints/errors-checkpoint.py",
    "data/vsn28Exprd.rds",
]


def list_files(directory, *patterns):
    paths = [path for pattern in patterns for path in directory.glob(pattern) if path.is_file()]
    return {path.relative_to(directory).as_posix() for path in paths}


def test_python_version_declarations_agree():
    environment = yaml.safe_load((PROJECT_ROOT / "environment.yml").read_text(encoding="utf-8"))
    version = (PROJECT_ROOT / ".python-version").read_text(encoding="ascii").strip()
    assert PROJECT["requires-python"] == f">={version}"
    assert f"python={version}" in environment["dependencies"]


def test_wheel_contains_the_course_and_its_licenses_and_no_untracked_file(tmp_path):
    for name in ["pcalab", "data", "notebooks"]:
        ignore = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(PROJECT_ROOT / name, tmp_path / name, ignore=ignore)
    for name in ["pyproject.toml", "README.md", "LICENSE", ".gitignore"]:
        shutil.copy(PROJECT_ROOT / name, tmp_path)
    expected = list_files(tmp_path, "pcalab/**/*") - list_files(tmp_path, "pcalab/*/frontend/**/*")
    expected |= {f"pcalab/shipped/{name}" for name in list_files(tmp_path, *SHIPPED_PATTERNS)}
    for name in UNTRACKED_FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    subprocess.check_call([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        names = wheel.namelist()
    assert {name for name in names if ".dist-info/" not in name} == expected
    assert {".js", ".css"} <= {Path(name).suffix for name in names if "/widgets/" in name}
    assert sum(name.endswith(".ipynb") for name in names) >= 12

    license_files = {Path(name).stem for name in names if ".dist-info/licenses/" in name}
    assert {"LICENSE", "MIT-DEGreport"} <= license_files
    declared_licenses = set(re.findall(r"[A-Za-z]+-\d\.\d", PROJECT["license"]))
    assert declared_licenses == license_files - {"LICENSE", "MIT-DEGreport"}

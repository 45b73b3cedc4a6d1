"""One build of the book for all tests and xdist workers. PCALAB_BOOK names an earlier one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from pcalab.exercises import load_chapter_exercises
from pcalab.toc import load_chapters

CHAPTER_NAMES = [chapter.name for chapter in load_chapters()]


def run_book_command(output_directory, cache_directory):
    """Build offline and with an empty data directory, so that chapter 6 uses simulated data."""
    return subprocess.run(
        [sys.executable, "-m", "pcalab", "book", str(output_directory)],
        env=os.environ | {"PCALAB_OFFLINE": "1", "PCALAB_DATA": str(cache_directory)},
        capture_output=True,
        text=True,
    )


def get_exercises(chapter_name):
    return load_chapter_exercises(load_chapters()[CHAPTER_NAMES.index(chapter_name)])


@pytest.fixture(scope="session", name="site")
def build_site(tmp_path_factory):
    if existing_site := os.environ.get("PCALAB_BOOK"):
        return Path(existing_site).absolute()
    directory = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        directory = directory.parent
    error_path = directory / "book.stderr"
    with FileLock(directory / "book.lock"):
        if not error_path.exists():
            result = run_book_command(directory / "book", directory / "no-data")
            error = f"Exit code {result.returncode}: {result.stderr}" if result.returncode else ""
            error_path.write_text(error, encoding="utf-8")
    assert not (error := error_path.read_text(encoding="utf-8")), error
    return directory / "book"

"""Build the book: execute the chapters, write the Sphinx sources, run Sphinx and publish."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from pcalab.book.chapters import ChapterPage
from pcalab.book.errors import BookError
from pcalab.book.execution import execute_chapter
from pcalab.book.output import publish_site, validate_output_directory
from pcalab.book.sources import write_sources
from pcalab.course.building import build_learner_notebook, is_data_missing
from pcalab.exercises import load_exercises
from pcalab.toc import load_chapters

EXTRA_MODULES = ("latex2mathml", "myst_nb", "sphinx_book_theme")
MAX_KERNEL_COUNT = 4


def build_book(output_directory: Path, report_status: Callable[[str], None] = print) -> None:
    """Write the site to `output_directory`, which a failed build leaves unchanged.

    Args:
        output_directory: A new or empty directory, or an earlier book.
        report_status: Called with a line of text after each step.

    Raises:
        BookError: A requirement is missing, a cell raised, or Sphinx gave a warning.
    """
    validate_output_directory(output_directory)
    chapters = load_chapters()
    if not all(chapter.script_path.is_file() for chapter in chapters):
        raise BookError('`book` needs a checkout, installed with `pip install -e ".[book]"`.')
    if not all(map(find_spec, EXTRA_MODULES)):
        raise BookError('`book` needs its extra. Run `pip install -e ".[book]"` in the checkout.')
    load_exercises()  # Fills the cache before the threads read it.
    for chapter in chapters:
        # This also downloads the data, so that no page shows a progress bar.
        if is_data_missing(build_learner_notebook(chapter.script_path)):
            report_status(f"{chapter.name}: the real data are unavailable; using the stand-in.")

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        source_directory, site_directory = Path(directory, "source"), Path(directory, "site")
        source_directory.mkdir()
        pages = []
        with ThreadPoolExecutor(min(MAX_KERNEL_COUNT, os.process_cpu_count() or 1)) as pool:
            notebooks = pool.map(partial(execute_chapter, site_directory=site_directory), chapters)
            try:
                for chapter, notebook in zip(chapters, notebooks, strict=True):
                    pages.append(ChapterPage(chapter, notebook))
                    report_status(f"{chapter.name}: executed.")
            finally:
                pool.shutdown(cancel_futures=True)
        write_sources(pages, source_directory)
        run_sphinx(source_directory, site_directory)
        publish_site(site_directory, output_directory)


def run_sphinx(source_directory: Path, site_directory: Path) -> None:
    """Render the sources with this package's conf.py.

    Raises:
        BookError: Sphinx failed or gave a warning.
    """
    command = [sys.executable, "-m", "sphinx", "--quiet", "--no-color", "--fail-on-warning"]
    command += ["--conf-dir", str(Path(__file__).parent)]
    command += ["--doctree-dir", str(source_directory.with_name("doctrees"))]
    command += [str(source_directory), str(site_directory)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        messages = result.stderr.replace(f"{source_directory}{os.sep}", "")
        raise BookError(f"Sphinx exited with code {result.returncode}:\n{messages}")

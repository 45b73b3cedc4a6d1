"""The `pcalab` command. Each subcommand imports its implementation, to keep start-up fast."""

import io
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

import click

from pcalab.book.command import write_book
from pcalab.grading.command import grade
from pcalab.toc import Chapter, load_chapters

DEFAULT_DIRECTORY = Path("my-course")
# JupyterLab options that take no value: the argument after one of them is the directory.
JUPYTER_FLAGS = {"--no-browser", "--allow-root", "--debug", "--custom-css", "--core-mode", "-y"}
RANGE_PATTERN = re.compile(r"(\d{1,4})(?:\s*[-–]\s*(\d{1,4}))?")


@click.group(commands=[grade, write_book])
@click.version_option(package_name="pcalab")
def main() -> None:
    """A hands-on course on principal component analysis."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The encoding may not be UTF-8.


@main.command("start", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DIR] [JUPYTERLAB OPTIONS]")
@click.option(
    "--chapters",
    "selections",
    multiple=True,
    metavar="NUMBERS",
    help="Copy only these chapters, such as 0-6 or 0-2,4 (default: all).",
)
@click.option("--copy-only", is_flag=True, help="Copy the chapters, but do not open JupyterLab.")
def start_course(arguments: tuple[str, ...], selections: tuple[str, ...], copy_only: bool) -> None:
    """Copy the course into DIR (default: my-course) and open it where you stopped.

    No file in DIR is ever overwritten. Other options, such as --no-browser and --port 8900, are
    passed on to JupyterLab.
    """
    from pcalab.course import copying, serving

    chapters = _select_chapters(selections)
    directory, options = _split_arguments(arguments)
    if selections and RANGE_PATTERN.fullmatch(str(directory)) and not directory.is_dir():
        raise click.UsageError(
            f"Write --chapters with commas and no spaces, or create directory {directory} first."
        )
    try:
        result = copying.copy_course(chapters, directory)
    except OSError as error:
        raise click.ClickException(
            f"Cannot copy the course into {directory}: {error.strerror}. "
            "Give a writable directory, as in `pcalab start DIR`."
        ) from None
    click.echo("\n".join([f"Your course is in {directory.resolve()}", *result.format_lines()]))
    if not copy_only:
        click.echo("Starting JupyterLab. Leave this window open; to stop, save and press Ctrl-C.")
        serving.serve_course(directory, options)
    elif "JUPYTERHUB_USER" in os.environ:
        with suppress(OSError):  # The course also works with a read-only settings directory.
            if serving.enable_widget_state_saving():
                click.echo("Turned on Settings > Save Widget State Automatically in JupyterLab.")


@main.command("progress")
@click.argument(
    "directory",
    required=False,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="[DIR]",
)
def print_progress(directory: Path | None) -> None:
    """Print which exercises are correct in the notebooks saved in DIR. No code is run.

    DIR defaults to my-course if that exists, and otherwise to the current directory.
    """
    from pcalab.exercises.completion import read_progress

    directory = directory or (DEFAULT_DIRECTORY if DEFAULT_DIRECTORY.is_dir() else Path())
    course = read_progress(directory)
    if not course.chapters:
        message = f"No chapters in {directory.resolve()}. Run `pcalab progress DIR` on your course."
        raise click.ClickException(f"{message} {course.warning}".strip())
    click.echo(f"Your course is in {directory.resolve()}\n{course.format_text()}")


@main.command("build")
@click.argument("selections", nargs=-1, metavar="[NUMBERS]...")
def build_notebooks(selections: tuple[str, ...]) -> None:
    """For authors: regenerate the paired and solved notebooks, all or as in `build 02 4-6`."""
    from pcalab.course import building

    for chapter in _select_chapters(selections):
        if not chapter.script_path.is_file():
            raise click.ClickException(f"No {chapter.script_path}: `build` needs a checkout.")
        click.echo(building.build_chapter(chapter))


def _select_chapters(selections: tuple[str, ...]) -> list[Chapter]:
    """Parse numbers and ranges such as "0-2,4". An empty `selections` selects every chapter."""
    chapters = {chapter.number: chapter for chapter in load_chapters()}
    numbers = set() if selections else set(chapters)
    for token in (token.strip() for selection in selections for token in selection.split(",")):
        # A chapter's file stem, such as 04_turtles, also selects it.
        match = RANGE_PATTERN.fullmatch(token.partition("_")[0])
        number_range = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not number_range or not set(number_range) <= set(chapters):
            raise click.UsageError(
                f"Invalid chapter selection {token!r}. Give numbers or ascending ranges from "
                f"{min(chapters)} to {max(chapters)}, such as 0-6 or 0-2,4."
            )
        numbers.update(number_range)
    return [chapter for number, chapter in chapters.items() if number in numbers]


def _split_arguments(arguments: tuple[str, ...]) -> tuple[Path, list[str]]:
    """Separate the course directory from JupyterLab's options and their values."""
    directories: list[str] = []
    options: list[str] = []
    expects_value = False
    for argument in arguments:
        is_option = argument.startswith("-")
        (options if is_option or expects_value else directories).append(argument)
        expects_value = is_option and "=" not in argument and argument not in JUPYTER_FLAGS
    if len(directories) > 1:
        raise click.UsageError(
            f"Expected one directory, got {directories}. Put quotes round a name that has spaces, "
            "and write --chapters with commas and no spaces."
        )
    return Path(directories[0] if directories else DEFAULT_DIRECTORY).expanduser(), options

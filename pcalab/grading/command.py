"""The `pcalab grade` command. Imports are deferred so that other commands start quickly."""

import os
import signal
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pcalab.errors import DataError

if TYPE_CHECKING:
    from pcalab.grading.gradebook import Gradebook
    from pcalab.grading.students import Student

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command()
@click.argument(
    "paths",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="PATH...",
)
@click.option(
    "--assignment",
    "assignment_paths",
    type=INPUT_FILE,
    multiple=True,
    metavar="NOTEBOOK",
    help="Grade the exercises of your own notebook instead of whole chapters. May be repeated.",
)
@click.option(
    "--roster",
    "roster_path",
    type=INPUT_FILE,
    help="A CSV class list. Students who submitted nothing get a row too.",
)
@click.option(
    "--gradebook",
    "gradebook_path",
    type=OUTPUT_FILE,
    help="Write a CSV table with a row for each student.",
)
@click.option(
    "--feedback",
    "feedback_directory",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Write an HTML page for each student and the lecturer, and files for Moodle or Canvas.",
)
@click.option(
    "--csv",
    "csv_path",
    type=OUTPUT_FILE,
    help="Write a CSV table with a row for each notebook and exercise.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=30,
    metavar="SECONDS",
    help="The time limit for each of a student's cells (default: 30).",
)
@click.option(
    "--jobs",
    type=click.IntRange(1),
    default=min(os.process_cpu_count() or 1, 4),
    metavar="N",
    help="How many notebooks to run at once (default: one for each core, up to 4).",
)
def grade(
    paths: Sequence[Path],
    assignment_paths: Sequence[Path],
    roster_path: Path | None,
    gradebook_path: Path | None,
    feedback_directory: Path | None,
    csv_path: Path | None,
    timeout: float,
    jobs: int,
) -> None:
    """Grade notebooks, directories or zip archives, such as a Moodle or Canvas export.

    This runs the code in the notebooks, with your permissions. The files are never changed.
    """
    from pcalab.grading.outputs import Outputs
    from pcalab.grading.report import format_report
    from pcalab.grading.roster import list_students, read_roster

    outputs = Outputs(csv_path, gradebook_path, feedback_directory)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up as for Ctrl-C.
    # multiprocessing starts `python -c`, which would add the working directory to sys.path.
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        outputs.validate_paths()
        excluded_paths = [*outputs.list_paths(), *filter(None, [roster_path])]
        roster_rows = read_roster(roster_path) if roster_path else []
        roster = list_students(roster_rows)
        gradebook = _grade_export(paths, assignment_paths, roster, excluded_paths, timeout, jobs)
        click.echo(format_report(gradebook))
        written_paths = outputs.write_files(gradebook, roster_rows)
    except DataError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"The results were not saved: {error}.") from None
    finally:
        del os.environ["PYTHONSAFEPATH"]
    for path in written_paths:
        click.echo(f"Wrote {path}", err=True)


def _grade_export(
    paths: Sequence[Path],
    assignment_paths: Sequence[Path],
    roster: Sequence[Student],
    excluded_paths: Sequence[Path],
    timeout: float,
    job_count: int,
) -> Gradebook:
    from tqdm import tqdm

    from pcalab.grading.assignments import load_assignments
    from pcalab.grading.collection import Collector
    from pcalab.grading.gradebook import build_gradebook
    from pcalab.grading.scoring import grade_files, validate_assignment
    from pcalab.grading.students import identify_students

    assignments = load_assignments(assignment_paths)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch_directory:
        excluded_paths = [
            *excluded_paths,
            *(path for path in assignment_paths if path not in paths),
        ]
        files = Collector(Path(scratch_directory)).collect_files(paths, excluded_paths)
        if all(file.error for file in files):
            reasons = "".join(f"\n{file.name}: {file.error}" for file in files[:10])
            raise DataError(f"There are no notebooks in {', '.join(map(str, paths))}.{reasons}")
        for path, assignment in zip(assignment_paths, assignments, strict=False):
            validate_assignment(path, assignment, timeout)
        with closing(grade_files(files, assignments, timeout, job_count)) as completed_grades:
            grades = {
                file_grade.file: file_grade
                for file_grade in tqdm(completed_grades, "Grading", len(files), unit="file")
            }
    submitters = identify_students(files, [assignment.name for assignment in assignments])
    return build_gradebook([grades[file] for file in files], submitters, roster, assignments)

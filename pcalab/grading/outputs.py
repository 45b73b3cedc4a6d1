"""Write the result files, replacing only the results of an earlier run."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from pcalab.errors import DataError
from pcalab.grading.gradebook import Gradebook
from pcalab.grading.pages import LECTURER_PAGE, render_pages
from pcalab.grading.roster import RosterRow
from pcalab.grading.tables import (
    EXERCISE_COLUMNS,
    STUDENT_COLUMNS,
    format_exercise_table,
    format_student_table,
)
from pcalab.grading.uploads import build_moodle_archive, format_canvas_grades, format_moodle_grades
from pcalab.io.atomic import write_atomically

# Prefixes that identify each type of file that a previous run wrote.
EXERCISE_TABLE_SIGNATURE = re.compile(",".join(EXERCISE_COLUMNS) + "\n")
STUDENT_TABLE_SIGNATURE = re.compile(",".join(STUDENT_COLUMNS) + ",(.*,)?late,note\n")
PAGE_SIGNATURE = re.compile(r'<!doctype html>\n<meta name="generator" content="pcalab grade">')
UPLOAD_SIGNATURES = {
    "moodle_grades.csv": re.compile(r".*,pcalab note\n"),
    "moodle_feedback.zip": re.compile(rf"(?s)PK.*/feedback\.html{PAGE_SIGNATURE.pattern}"),
    "canvas_grades.csv": re.compile(r".*\nPoints Possible,pcalab,"),
}


@dataclass(frozen=True)
class Outputs:
    """The destinations of --csv, --gradebook and --feedback."""

    csv_path: Path | None
    gradebook_path: Path | None
    feedback_directory: Path | None

    def list_paths(self) -> list[Path]:
        """Return the tables, uploads and existing pages, none of which is a submission."""
        paths = [path for path in (self.csv_path, self.gradebook_path) if path]
        if directory := self.feedback_directory:
            paths += [directory / LECTURER_PAGE, *directory.glob("students/*.html")]
            paths += [directory / name for name in UPLOAD_SIGNATURES]
        return paths

    def validate_paths(self) -> None:
        """Validate the output paths, so that an invalid one is reported before any notebook runs.

        Raises:
            DataError: a destination has no parent directory, or is not a previous result.
        """
        paths = [path for path in vars(self).values() if path]
        if len({path.resolve() for path in paths}) < len(paths):
            raise DataError("--csv, --gradebook and --feedback need different paths.")
        for path in paths:
            if not path.parent.is_dir():
                raise DataError(f"Cannot write {path}: there is no directory {path.parent}.")
        signatures = {self.csv_path: EXERCISE_TABLE_SIGNATURE}
        signatures[self.gradebook_path] = STUDENT_TABLE_SIGNATURE
        for path in self.list_paths():
            signature = signatures.get(path) or UPLOAD_SIGNATURES.get(path.name, PAGE_SIGNATURE)
            if not _is_replaceable(path, signature):
                raise DataError(f"{path} is not an earlier result of this kind. Use another path.")

    def write_files(self, gradebook: Gradebook, roster_rows: Sequence[RosterRow]) -> list[Path]:
        """Write every file to a temporary path, then rename them all to their destinations.

        An earlier upload file that this run does not produce is deleted: its marks are stale.

        Returns:
            The paths written, apart from the students' pages.

        Raises:
            DataError: as for `validate_paths`.
            OSError: a file cannot be written.
        """
        self.validate_paths()
        files = dict(self._render_files(gradebook, roster_rows))
        with ExitStack() as stack:
            for path, content in files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                temporary_path = stack.enter_context(write_atomically(path, overwrite=True))
                temporary_path.write_bytes(content)
        if directory := self.feedback_directory:
            for path in {directory / name for name in UPLOAD_SIGNATURES} - files.keys():
                path.unlink(missing_ok=True)
        return [path for path in files if not path.match("students/*.html")]

    def _render_files(
        self, gradebook: Gradebook, roster_rows: Sequence[RosterRow]
    ) -> Iterator[tuple[Path, bytes]]:
        if self.csv_path:
            yield self.csv_path, format_exercise_table(gradebook).encode(errors="replace")
        if self.gradebook_path:
            yield self.gradebook_path, format_student_table(gradebook).encode(errors="replace")
        if directory := self.feedback_directory:
            pages = {path: html.encode(errors="replace") for path, html in render_pages(gradebook)}
            files = pages | {
                "moodle_grades.csv": format_moodle_grades(gradebook, roster_rows),
                "moodle_feedback.zip": build_moodle_archive(gradebook.records, [*pages.values()]),
                "canvas_grades.csv": format_canvas_grades(gradebook, roster_rows),
            }
            yield from ((directory / path, content) for path, content in files.items() if content)


def _is_replaceable(path: Path, signature: re.Pattern[str]) -> bool:
    if path.suffix.lower() == ".ipynb":
        return False
    if not path.is_file():
        return not path.exists()
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        header = stream.read(4096)
    return not header or signature.match(header) is not None

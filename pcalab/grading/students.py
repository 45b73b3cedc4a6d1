"""Attribute each submitted file to a student, from the names in an export."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pcalab.grading.collection import SubmittedFile

# Moodle, mod/assign/classes/downloader.php: a directory, or a prefix of the uploaded file's name.
MOODLE_PATTERN = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
# Canvas, lib/content_zipper.rb. Anonymous grading omits the name.
CANVAS_PATTERN = re.compile(
    r"((?P<name>[^\s.]+?)_)??(?P<late>LATE_)?(?P<id>(?<=_)[1-9]\d*|anon_[^\W_]{5})_"
    r"((?P<file_id>[1-9]\d*)_(?P<file>.+)|(text|link)\.html)"
)


@dataclass(frozen=True)
class Student:
    """A student's identity. `is_late` is not part of it."""

    name: str
    id: str = ""
    is_late: bool = field(default=False, compare=False)


def split_lms_prefix(file_name: str) -> tuple[Student | None, str]:
    """Return the student that a Moodle or Canvas name encodes, and the uploaded file's name.

    >>> split_lms_prefix("exampleana_LATE_105_9001_02_projection-1.ipynb")
    (Student(name='exampleana', id='105', is_late=True), '02_projection-1.ipynb')
    """
    match = MOODLE_PATTERN.fullmatch(file_name) or CANVAS_PATTERN.fullmatch(file_name)
    if not match:
        return None, file_name
    is_late = bool(match.groupdict().get("late"))
    student = Student(match["name"] or match["id"], match["id"] or "", is_late)
    return student, match["file"] or file_name


def identify_students(
    files: Sequence[SubmittedFile], assignment_names: Iterable[str]
) -> dict[SubmittedFile, Student]:
    """Map each file to its student. An attachment at the top level of the export has none.

    Without Moodle's or Canvas's naming, the student is the top-level directory or file. A file's
    extension and any of `assignment_names` are removed from its name.
    """
    paths = {file: Path(os.path.abspath(file.name)) for file in files}  # noqa: PTH100
    export_root = _find_export_root(paths)
    canvas_entries = _find_canvas_entries(paths.values(), export_root)
    # A directory without notebooks is a student only if other students have directories too.
    has_directories = any(
        path.parent != export_root for file, path in paths.items() if not file.is_attachment
    )
    suffix_pattern = re.compile(
        "|".join([r"\.(ipynb|zip)\b.*", *map(re.escape, assignment_names)]), re.I
    )
    students = {}
    for file, path in paths.items():
        entries = [*reversed(path.parents), path]
        lms_entries = [entry for entry in entries if MOODLE_PATTERN.fullmatch(entry.name)]
        lms_entries += [entry for entry in entries if entry in canvas_entries]
        if lms_entries and (student := split_lms_prefix(lms_entries[0].name)[0]):
            students[file] = student
        elif not file.is_attachment or (has_directories and export_root in path.parent.parents):
            name = suffix_pattern.sub("", path.relative_to(export_root).parts[0]).strip(" _-")
            students[file] = Student(name or export_root.name)
    return students


def _find_export_root(paths: dict[SubmittedFile, Path]) -> Path:
    """Return the deepest directory that contains all files, ignoring top-level attachments."""
    export_root = Path(os.path.commonpath([path.parent for path in paths.values()]))
    while True:
        children = {
            export_root / path.relative_to(export_root).parts[0]
            for file, path in paths.items()
            if export_root in path.parents
            and not (file.is_attachment and path.parent == export_root)
        }
        if len(children) != 1 or children <= set(paths.values()):
            return export_root
        (export_root,) = children


def _find_canvas_entries(paths: Iterable[Path], export_root: Path) -> set[Path]:
    """Return the Canvas-named entries, but not false matches like lab_1_2027_ana.ipynb.

    Canvas's file ids are distinct, apart from copies that the lecturer has made. Below
    `export_root`, a directory counts as an export only if it also holds several user ids.
    """
    matches: dict[Path, dict[Path, re.Match[str]]] = defaultdict(dict)
    for path in paths:
        for entry in [path, *path.parents]:
            if export_root in entry.parents and (match := CANVAS_PATTERN.fullmatch(entry.name)):
                matches[entry.parent][entry] = match
    entries: set[Path] = set()
    for directory, siblings in matches.items():
        file_ids = {match["file_id"] or match[0] for match in siblings.values()}
        user_count = len({match["id"] for match in siblings.values()})
        if len(file_ids) > len(siblings) / 2 and (directory == export_root or user_count > 1):
            entries.update(siblings)
    return entries

"""Read a class list, and match the students of an export to it."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path

import charset_normalizer

from pcalab.errors import DataError
from pcalab.grading.students import Student
from pcalab.io.formulas import unescape_formula

type RosterRow = dict[str, str]  # fields by column heading

# Column headings in order of preference, as `normalize_text` returns them.
NAME_COLUMNS = ["student", "fullname", "name", "studentname"]
LAST_NAME_COLUMNS = ["lastname", "surname"]
ID_COLUMNS = ["studentid", "id", "identifier", "idnumber"]
CANVAS_PLACEHOLDERS = {"Points Possible", "Student, Test"}


def read_roster(path: Path) -> list[RosterRow]:
    """Read a CSV class list, a Moodle grading worksheet or a Canvas gradebook export.

    Returns:
        The rows, with their fields stripped and unescaped.

    Raises:
        DataError: the file is not CSV text with a column of names.
    """
    text = str(charset_normalizer.from_path(path).best() or "")
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    rows = []
    for record in csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter, restval=""):
        surplus_fields = record.pop(None, [])
        if len(record) == 1:  # A single column may hold an unquoted "Last, First".
            record = {key: delimiter.join([record[key], *surplus_fields]) for key in record}
        rows.append({key: unescape_formula(value.strip()) for key, value in record.items()})
    if not list_students(rows):
        raise DataError(
            f"--roster {path} lists no students. It must be a CSV file with a column headed "
            "'student', 'name' or 'full name', or with 'first name' and 'last name'."
        )
    return rows


def list_students(roster_rows: Iterable[RosterRow]) -> list[Student]:
    """Return the distinct students in `roster_rows`, without Canvas's placeholder rows."""
    students = dict.fromkeys(map(parse_student, roster_rows))
    return [student for student in students if student.name not in {"", *CANVAS_PLACEHOLDERS}]


def parse_student(roster_row: RosterRow) -> Student:
    """Return the student in `roster_row`. The name is "" if the row has none."""
    row = {normalize_text(heading): value for heading, value in roster_row.items()}
    full_name = f"{row.get('firstname', '')} {_get_field(row, LAST_NAME_COLUMNS)}".strip()
    # Moodle writes the id 101 as "Participant 101".
    student_id = re.sub(r"^\D+ (?=\d+$)", "", _get_field(row, ID_COLUMNS))
    is_late = row.get("late", "").lower() == "yes" or " late" in row.get("status", "")
    return Student(_get_field(row, NAME_COLUMNS) or full_name, student_id, is_late)


def match_students(
    submitters: Collection[Student], roster: Collection[Student]
) -> dict[Student, Student]:
    """Map each of `submitters` to the roster entry that it matches unambiguously.

    Names take precedence over ids, because Moodle's participant numbers can collide with an
    institution's student numbers. An id resolves a duplicate or unknown name.

    >>> match_students([Student("exampleana", "105")], [Student("Ana Example")]).popitem()[1].name
    'Ana Example'
    """
    name_keys = {entry: _compute_name_keys(entry) for entry in roster}
    normalized_names = {submitter: normalize_text(submitter.name) for submitter in submitters}
    matches: dict[Student, Student] = {}
    for submitter, name in normalized_names.items():
        candidates = [entry for entry in roster if name in name_keys[entry]]
        if len(candidates) == 1 and submitter.id:
            submitter_ids = {
                other_submitter.id
                for other_submitter in normalized_names
                if other_submitter.id
                and normalized_names[other_submitter] in name_keys[candidates[0]]
            }
            is_ambiguous = len(submitter_ids) > 1
        else:
            is_ambiguous = len(candidates) > 1
        if is_ambiguous:
            candidates = [entry for entry in candidates if entry.id and entry.id == submitter.id]
        if len(candidates) == 1:
            matches[submitter] = candidates[0]
    id_agreements = [
        submitter.id == entry.id
        for submitter, entry in matches.items()
        if submitter.id and entry.id
    ]
    if 2 * sum(id_agreements) < len(id_agreements):  # The roster uses another kind of id.
        return matches
    unmatched_entries = {
        entry.id: entry for entry in roster if entry.id and entry not in matches.values()
    }
    id_matches = {
        submitter: unmatched_entries[submitter.id]
        for submitter in submitters
        if submitter.id in unmatched_entries
    }
    return id_matches | matches


def _get_field(row: dict[str, str], columns: list[str]) -> str:
    return next((row[column] for column in columns if column in row), "")


def normalize_text(text: str) -> str:
    """Remove case, diacritics, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _compute_name_keys(student: Student) -> set[str]:
    """Return the normalised id, and each rotation of the name: Canvas puts the last name first."""
    tokens = [normalize_text(token) for token in re.split(r"[\s,]+", student.name)]
    rotations = {"".join(tokens[index:] + tokens[:index]) for index in range(len(tokens))}
    return (rotations | {normalize_text(student.id)}) - {""}

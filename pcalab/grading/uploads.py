"""Format scores and feedback pages for Moodle's and Canvas's importers."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence

from pcalab.grading.gradebook import Gradebook, StudentRecord
from pcalab.grading.roster import RosterRow, normalize_text, parse_student
from pcalab.grading.students import MOODLE_PATTERN
from pcalab.grading.tables import format_csv

MOODLE_COLUMNS = {"Identifier", "Grade", "Maximum Grade", "Last modified (grade)"}


def format_moodle_grades(gradebook: Gradebook, rows: Sequence[RosterRow]) -> bytes:
    """Return the grading worksheet `rows` with `Grade` filled, or b"" for any other roster."""
    if not rows or not rows[0].keys() >= MOODLE_COLUMNS:
        return b""
    table = [[*rows[0], "pcalab note"]]  # Moodle ignores an unknown column.
    for row, record in _match_graded_records(gradebook, rows):
        if record and (points := _parse_points(row["Maximum Grade"])):
            row = row | {"Grade": f"{points * record.score / gradebook.max_score:.2f}"}
        table.append([*row.values(), " ".join(record.lecturer_notes) if record else ""])
    return format_csv(table).encode(errors="replace")


def format_canvas_grades(gradebook: Gradebook, rows: Sequence[RosterRow]) -> bytes:
    """Return one assignment's column for the Canvas export `rows`, or b"" for any other roster."""
    points_row = next((row for row in rows if "Points Possible" in row.values()), {})
    if "Section" not in points_row or not gradebook.assignments:
        return b""
    student_columns = list(points_row)[: list(points_row).index("Section") + 1]
    title = " + ".join(assignment.name for assignment in gradebook.assignments)
    # An assignment's heading is "TITLE (ID)". Canvas treats any other as a new assignment.
    pattern = re.compile(r"(.*) \(\d+\)")
    headings = [
        heading
        for heading in points_row
        if (match := pattern.fullmatch(heading))
        and normalize_text(match[1]) == normalize_text(title)
    ]
    heading = headings[0] if len(headings) == 1 else title
    points = _parse_points(points_row.get(heading, "")) or gradebook.max_score
    padding = [""] * (len(student_columns) - 2)
    table = [[*student_columns, heading], ["Points Possible", "pcalab", *padding, f"{points:.2f}"]]
    for row, record in _match_graded_records(gradebook, rows):
        if record:  # An empty field would erase an existing score, so other rows are omitted.
            score = f"{points * record.score / gradebook.max_score:.2f}"
            table.append([*(row[column] for column in student_columns), score])
    return format_csv(table).encode(errors="replace")


def build_moodle_archive(records: Sequence[StudentRecord], pages: Sequence[bytes]) -> bytes:
    """Return a ZIP archive of `pages`, with a directory for each participant number in `records`.

    A page is omitted unless its record and a participant number correspond one to one. If all
    are omitted, the result is b"".
    """
    participants = [_list_participants(record) for record in records]
    record_counts = Counter(number for names in participants for number in names)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for names, page in zip(participants, pages, strict=False):
            for number, name in names.items():
                if number and len(names) == record_counts[number] == 1:
                    archive.writestr(f"{name}_{number}_assignsubmission_file/feedback.html", page)
    return stream.getvalue() if archive.namelist() else b""


def _list_participants(record: StudentRecord) -> dict[str, str]:
    """Map each participant number to a name without underscores, at which Moodle splits paths."""
    matches = [
        next(filter(None, map(MOODLE_PATTERN.fullmatch, grade.file.name.parts)), None)
        for grade in record.grades
    ]
    return {match["id"]: re.sub(r"[\W_]+", " ", match["name"]) for match in matches if match}


def _match_graded_records(
    gradebook: Gradebook, rows: Sequence[RosterRow]
) -> Iterator[tuple[RosterRow, StudentRecord | None]]:
    records = {record.student: record for record in gradebook.records if record.counted_grades}
    return ((row, records.get(parse_student(row))) for row in rows)


def _parse_points(text: str) -> float:
    """Parse a number with either decimal separator. Return 0 if `text` is not a number."""
    text = re.sub(r"[.,](?=.*[.,])", "", text).replace(",", ".")
    return float(text) if text.replace(".", "").isdecimal() else 0

"""Format a gradebook as CSV text."""

import csv
import io
from collections.abc import Iterable, Sequence

from pcalab.exercises.feedback import Outcome
from pcalab.grading.gradebook import Gradebook
from pcalab.io.formulas import escape_formula

EXERCISE_COLUMNS = ["notebook", "chapter", "exercise", "outcome", "mistake", "note"]
STUDENT_COLUMNS = ["student", "student_id", "score", "max_score"]


def format_exercise_table(gradebook: Gradebook) -> str:
    """Return a row for each notebook and exercise, and one for each file that was not graded."""
    rows = [EXERCISE_COLUMNS]
    for grade in gradebook.grades:
        file_name = str(grade.file.name)
        if grade.assignment is None:
            rows.append([file_name, "", "", "not graded", "", " ".join(grade.notes)])
            continue
        for name, result in grade.results.items():
            note = result.note or (result.reply if result.outcome == Outcome.WRONG else "")
            rows.append(
                [file_name, grade.assignment.name, name, result.outcome, result.mistake, note]
            )
    return format_csv(rows)


def format_student_table(gradebook: Gradebook) -> str:
    """Return a row for each student. An assignment's column is empty if no file was graded."""
    assignment_names = [assignment.name for assignment in gradebook.assignments]
    rows: list[Sequence[object]] = [[*STUDENT_COLUMNS, *assignment_names, "late", "note"]]
    for record in gradebook.records:
        counted_grades = record.counted_grades
        leading_fields = [record.student.name, record.student.id, record.score, gradebook.max_score]
        scores = [
            counted_grades[assignment].score if assignment in counted_grades else ""
            for assignment in gradebook.assignments
        ]
        note = " ".join(record.lecturer_notes)
        rows.append([*leading_fields, *scores, "yes" if record.is_late else "", note])
    return format_csv(rows)


def format_csv(rows: Iterable[Sequence[object]]) -> str:
    """Return `rows` with formulas escaped. A lone "-", Moodle's empty date, is not a formula."""
    stream = io.StringIO()
    stream.write("\N{BYTE ORDER MARK}")  # Excel needs it to detect UTF-8.
    csv.writer(stream).writerows(
        [value if value == "-" else escape_formula(value) for value in row] for row in rows
    )
    return stream.getvalue()

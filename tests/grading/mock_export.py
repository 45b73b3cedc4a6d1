"""Generate a synthetic class: an assignment, a Moodle or Canvas export, a roster and the scores.

python -m tests.grading.mock_export OUTPUT_DIRECTORY [moodle|canvas] [STUDENT_COUNT] writes them.
"""

import copy
import random
import sys
from pathlib import Path

from pcalab.grading.notebooks import Cell
from tests.grading.builders import (
    CHAPTER_2,
    build_notebook,
    read_solved_chapter,
    replace_cell,
    serialize_content,
    set_answers,
    write_file,
)

INLINE_CELLS = [
    "**Exercise.** What is the range of 3, 8 and 5?",
    "range_exercise = exercises.Exercise(\n"
    '    expected=5, mistakes=[exercises.Mistake("the maximum", 8, "Subtract the minimum.")]\n)',
    "value_range = 8 - 3\nrange_exercise.check(value_range)",
]
# Student n has condition n modulo the length of this list.
CONDITIONS = ["plain", "late", "duplicated", "damaged", "absent", "zipped", "renamed"]
CONDITIONS += ["plain"] * 9


def build_attempt(assignment, rng):
    """Return a copy of the solved `assignment` with some wrong or blank answers, and its score."""
    notebook = copy.deepcopy(assignment)
    names = [name for cell in notebook.cells for name in Cell(cell.source).checked_names]
    failed_names = [name for index, name in enumerate(names) if rng.random() < 0.05 + 0.03 * index]
    for name in failed_names:
        if name == "range_exercise":
            replace_cell(notebook, "value_range =", "range_exercise.check(8)")
        else:
            set_answers(notebook, **{name: f"{name} = {rng.choice(['...', '135', '135'])}"})
    return notebook, len(names) - len(failed_names)


def write_mock_class(output_directory, lms="moodle", student_count=80):
    """Write week2.ipynb, export.zip, roster.csv and expected.csv.

    Returns:
        The expected score by student name, and every undamaged notebook in the export.
    """
    rng, assignment = random.Random(0), read_solved_chapter(CHAPTER_2)
    assignment.cells += build_notebook(*INLINE_CELLS).cells
    members, scores, notebooks = {}, {}, []
    roster_lines = ["Identifier,Full name,Status" if lms == "moodle" else "Student,ID"]
    for student_index in range(student_count):
        condition, user_id = CONDITIONS[student_index % len(CONDITIONS)], 100 + student_index
        notebook, score = build_attempt(assignment, rng)
        files = {"week2.ipynb": notebook}
        match condition:
            case "absent":
                files, score = {}, 0
            case "damaged":
                files, score = {"week2.ipynb": serialize_content(notebook)[:900]}, 0
            case "zipped":
                files = {"week2.zip": files}
            case "renamed":
                files = {"week2.ipynb.txt": notebook}
            case "duplicated":
                files["week2-1.ipynb"], second_score = build_attempt(assignment, rng)
                score = max(score, second_score)
                notebooks.append(files["week2-1.ipynb"])
        if condition not in ("absent", "damaged"):
            notebooks.append(notebook)
        name, is_late = f"Mock Student{student_index:02}", condition == "late"
        scores[name] = score
        if lms == "moodle":
            status = "Submitted for grading" + " - 3 hours late" * is_late
            roster_lines.append(
                f"Participant {user_id},{name},{status if files else 'No submission'}"
            )
        else:
            roster_lines.append(f"{name},{user_id}")
        for index, (file_name, content) in enumerate(files.items()):
            prefix = f"{name}_{user_id}_assignsubmission_file/"
            if lms == "canvas":
                prefix = (
                    f"student{student_index:02}mock_{'LATE_' * is_late}{user_id}_{user_id}{index}_"
                )
            members[prefix + file_name] = content
    expected_lines = ["student,score", *(f"{name},{score}" for name, score in scores.items())]
    write_file(output_directory / "week2.ipynb", assignment)
    write_file(output_directory / "export.zip", members)
    write_file(output_directory / "roster.csv", "\n".join(roster_lines).encode())
    write_file(output_directory / "expected.csv", "\n".join(expected_lines).encode())
    return scores, notebooks


if __name__ == "__main__":
    write_mock_class(Path(sys.argv[1]), *sys.argv[2:3], *map(int, sys.argv[3:]))

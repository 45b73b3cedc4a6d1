"""Format a gradebook for the terminal."""

from collections.abc import Iterator

from pcalab.errors import format_names
from pcalab.grading.assignments import Assignment
from pcalab.grading.gradebook import Gradebook
from pcalab.grading.scoring import OUTCOMES, FileGrade


def format_report(gradebook: Gradebook) -> str:
    """Return any warning, the totals, the outcome counts, the top mistakes, then every file."""
    sections = [
        format_warnings(gradebook),
        format_totals(gradebook),
        *(_format_outcome_counts(gradebook, assignment) for assignment in gradebook.assignments),
        _format_mistakes(gradebook),
        *(_format_grade(grade) for grade in gradebook.grades if not _get_group_label(grade)),
        _format_grouped_files(gradebook),
    ]
    section_texts = ("\n".join(map(_replace_control_characters, lines)) for lines in sections)
    return "\n\n".join(filter(None, section_texts))


def format_warnings(gradebook: Gradebook) -> Iterator[str]:
    """Yield one line of advice if any notebook checks exercises that its assignment lacks."""
    if grades := [grade for grade in gradebook.grades if grade.extra_names]:
        names = format_names(sorted({name for grade in grades for name in grade.extra_names}))
        advice = (
            "Check that the right notebook was handed in, and given as --assignment."
            if any(assignment.data_directory for assignment in gradebook.assignments)
            else "If you set your own notebook, grade again with --assignment NOTEBOOK."
        )
        yield f"Warning: {len(grades)} of the notebooks had uncounted exercises: {names}. {advice}"


def format_totals(gradebook: Gradebook) -> Iterator[str]:
    """Yield one line about the students and one about the files."""
    scores = [record.score for record in gradebook.records if record.counted_grades]
    mean_score = round(sum(scores) / max(len(scores), 1), 1)
    if len(gradebook.records) == 1:
        yield f"Total: {mean_score:g} of {gradebook.max_score} correct."
    else:
        yield (
            f"Students: {len(gradebook.records)}, of whom {len(scores)} were graded, with a mean "
            f"of {mean_score:g} of {gradebook.max_score} correct."
        )
    graded_count = sum(grade.assignment is not None for grade in gradebook.grades)
    counts_text = f"{graded_count} graded, {len(gradebook.grades) - graded_count} not graded"
    if attachment_count := sum(grade.file.is_attachment for grade in gradebook.grades):
        counts_text += f" (not notebooks: {attachment_count})"
    yield f"Files: {counts_text}."


def _format_outcome_counts(gradebook: Gradebook, assignment: Assignment) -> Iterator[str]:
    if (student_count := len(gradebook.list_counted_grades(assignment))) > 1:
        title = f"{assignment.name}: {student_count} students"
        column_width = max(len(title), *(len(name) + 2 for name in assignment.questions))
        yield title.ljust(column_width) + "".join(f"  {outcome}" for outcome in OUTCOMES)
        for name, outcome_counts in gradebook.count_outcomes(assignment).items():
            columns = (f"  {outcome_counts[outcome]:{len(outcome)}}" for outcome in OUTCOMES)
            yield f"  {name}".ljust(column_width) + "".join(columns)


def _format_mistakes(gradebook: Gradebook) -> Iterator[str]:
    if mistakes := gradebook.rank_mistakes():
        yield "Commonest recognised mistakes"
    for occurrence_count, mistake, replies in mistakes:
        yield f"  {occurrence_count} x {mistake} ({', '.join(replies)})"


def _format_grade(grade: FileGrade) -> Iterator[str]:
    if grade.assignment:
        summary = f"{grade.score} of {len(grade.results)} correct ({grade.assignment.name})"
    else:
        summary = "not graded"
    yield f"{grade.file.name}: {summary}"
    for outcome in OUTCOMES:
        results = grade.results.items()
        details = {
            name: result.mistake or result.note
            for name, result in results
            if result.outcome == outcome
        }
        if names := [name for name, detail in details.items() if not detail]:
            yield f"  {outcome}: {', '.join(names)}"
        yield from (f"  {outcome}: {name} ({detail})" for name, detail in details.items() if detail)
    yield from (f"  {note}" for note in grade.notes)


def _get_group_label(grade: FileGrade) -> str:
    """Return the label of the one-line group for `grade`, or "" if it is listed in full."""
    if grade.file.is_attachment:
        return "Not notebooks"
    return "Nothing attempted" if grade.assignment and not grade.attempt_count else ""


def _format_grouped_files(gradebook: Gradebook) -> Iterator[str]:
    for label in sorted(set(map(_get_group_label, gradebook.grades)) - {""}, reverse=True):
        names = [
            str(grade.file.name) for grade in gradebook.grades if _get_group_label(grade) == label
        ]
        yield f"{label} ({len(names)}): {', '.join(names)}"


def _replace_control_characters(line: str) -> str:
    """Prevent file names and error messages from injecting terminal escape sequences."""
    return "".join(character if character.isprintable() else "?" for character in line)

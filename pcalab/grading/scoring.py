"""Grade notebooks by running them."""

import threading
from collections import defaultdict
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from pathlib import Path

from pcalab.errors import DataError, format_names
from pcalab.exercises.feedback import Outcome
from pcalab.grading.assignments import Assignment, identify_assignment
from pcalab.grading.collection import SubmittedFile, raise_if_disk_is_full
from pcalab.grading.execution import CellResult, NotebookRunner
from pcalab.grading.notebooks import Cell, read_cells
from pcalab.grading.restoration import restore_checks, restore_order

OUTCOMES = [Outcome.CORRECT, Outcome.WRONG, Outcome.NOT_ATTEMPTED]  # by descending credit
VIOLATION_NOTES = {
    "enumeration": "no credit: it tries the possible answers in turn",
    "disclosure": "no credit: it reads the expected value from the exercise",
}


@dataclass(frozen=True)
class ExerciseResult:
    """The result of one exercise.

    Attributes:
        outcome: one of OUTCOMES. A recognised mistake is WRONG, and has a `mistake` name.
        note: the reason for an outcome that does not come from a check, or else "".
        reply: the message that the learner would see.
        answer: the abbreviated repr of the checked value.
        cell: the cell that holds the answer.
    """

    outcome: Outcome
    mistake: str = ""
    note: str = ""
    reply: str = ""
    answer: str = ""
    cell: Cell | None = None

    @property
    def is_violation(self) -> bool:
        """Whether credit was withheld for one of VIOLATION_NOTES."""
        return self.note in VIOLATION_NOTES.values()

    @property
    def review_reason(self) -> str:
        """Why an answer without credit may still be right, or else ""."""
        if self.outcome == Outcome.CORRECT or self.is_violation:
            return ""
        if self.cell and self.cell.restored_check:
            return "its check line was missing"
        return self.note if self.outcome == Outcome.WRONG else ""


MISSING_RESULT = ExerciseResult(Outcome.NOT_ATTEMPTED, note="its cell is missing")


@dataclass
class FileGrade:
    """A file's results by exercise name. If it has no assignment, `notes` gives the reason.

    `extra_names` are the exercises that the file checks and its assignment lacks.
    """

    file: SubmittedFile
    assignment: Assignment | None = None
    results: dict[str, ExerciseResult] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    extra_names: list[str] = field(default_factory=list)

    @property
    def score(self) -> int:
        """The number of correct exercises."""
        return sum(result.outcome == Outcome.CORRECT for result in self.results.values())

    @property
    def attempt_count(self) -> int:
        """The number of exercises that are correct or wrong."""
        return sum(result.outcome != Outcome.NOT_ATTEMPTED for result in self.results.values())


def grade_files(
    files: Sequence[SubmittedFile],
    assignments: Sequence[Assignment],
    timeout: float,
    job_count: int,
) -> Generator[FileGrade]:
    """Yield a grade for each of `files` in order of completion, `job_count` at a time.

    Closing the generator kills the running workers.

    Raises:
        OSError: the disk is full, or a worker process cannot start.
    """
    cancel_event, pool = threading.Event(), ThreadPoolExecutor(job_count)
    try:
        futures = [
            pool.submit(_grade_file, file, assignments, timeout, cancel_event) for file in files
        ]
        yield from (future.result() for future in as_completed(futures))
    finally:
        cancel_event.set()
        pool.shutdown(cancel_futures=True)


def validate_assignment(path: Path, assignment: Assignment, timeout: float) -> None:
    """Run the lecturer's notebook at `path`, so that an error in it does not fail every student.

    Raises:
        DataError: a supplied cell fails, or an exercise is undeclared or withheld.
    """
    cells = assignment.code_cells
    results = NotebookRunner(path, assignment, timeout).run_cells([cell.source for cell in cells])
    for cell, result in zip(cells, results, strict=True):
        if withheld_record := dict(result.events).get("withheld"):
            raise DataError(
                f"--assignment {path} is a handout: `{withheld_record['exercise']}` is declared "
                "without `expected`. Give your own copy, which has the answers."
            )
        checked_names = {record["exercise"] for kind, record in result.events if kind == "check"}
        if result.error or set(cell.checked_names) - checked_names:
            error_description = (
                result.error or "does not check an exercise through its own variable"
            )
            raise DataError(
                f"--assignment {path}: the cell `{_abbreviate_source(cell.source)}` "
                f"{error_description}. "
                "Every cell must run, so use a copy with the answers filled in if necessary."
            )


def _grade_file(
    file: SubmittedFile,
    assignments: Sequence[Assignment],
    timeout: float,
    cancel_event: threading.Event,
) -> FileGrade:
    if file.error:
        return FileGrade(file, notes=[file.error])
    try:
        cells = read_cells(file.path)
        assignment = identify_assignment(cells, assignments)
        runner = NotebookRunner(file.path, assignment, timeout, cancel_event)
        submitted_cells = restore_checks(cells, assignment)
        results, notes, extra_names = _score_cells(submitted_cells, runner)
        restored_cells = restore_order(submitted_cells, assignment)
        submitted_sources = [cell.source for cell in submitted_cells]
        is_modified = [cell.source for cell in restored_cells] != submitted_sources
        if is_modified and any(result.outcome == Outcome.WRONG for result in results.values()):
            for name, result in _score_cells(restored_cells, runner)[0].items():
                results[name] = min(results[name], result, key=_compute_result_priority)
        return FileGrade(file, assignment, results, notes, extra_names)
    except DataError as error:
        return FileGrade(file, notes=[str(error)])
    except ChildProcessError:  # An installation error must not lower a student's score.
        raise
    except Exception as error:  # One notebook must not abort the grading of the others.
        raise_if_disk_is_full(error)
        return FileGrade(file, notes=[f"Grading failed with {error!r}."])


def _compute_result_priority(result: ExerciseResult) -> tuple[bool, ...]:
    """Return a sort key: violations, correct answers, other checked answers, then errors."""
    return not result.is_violation, result.outcome != Outcome.CORRECT, bool(result.note)


def _score_cells(
    cells: Sequence[Cell], runner: NotebookRunner
) -> tuple[dict[str, ExerciseResult], list[str], list[str]]:
    """Run `cells`, and return the `results`, `notes` and `extra_names` of a `FileGrade`."""
    assignment = runner.assignment
    attempts: dict[str, list[ExerciseResult]] = defaultdict(list)
    violations: dict[str, dict[str, ExerciseResult]] = {kind: {} for kind in VIOLATION_NOTES}
    errors, failed_names = [], []
    cell_results = runner.run_cells([cell.source for cell in cells])
    for cell, cell_result in zip(cells, cell_results, strict=True):
        cell_attempts = _list_attempts(cell, cell_result, assignment)
        for name, attempt in cell_attempts:
            attempts[name].append(attempt)
        failed_names += cell.checked_names if cell_result.error else []
        if cell_result.error and not any(attempt.note for _, attempt in cell_attempts):
            errors.append(f"The cell `{_abbreviate_source(cell.source)}` {cell_result.error}.")
        for kind, record in cell_result.events:
            if kind in violations:
                result = ExerciseResult(Outcome.WRONG, note=VIOLATION_NOTES[kind], cell=cell)
                violations[kind][record["exercise"]] = result

    results = {}
    for name in assignment.questions:
        reversed_attempts = reversed(attempts.pop(name, [MISSING_RESULT]))
        best_attempt = min(reversed_attempts, key=lambda attempt: OUTCOMES.index(attempt.outcome))
        # A blocked read raises, so it cannot have produced a correct answer.
        if best_attempt.outcome != Outcome.CORRECT:
            best_attempt = violations["disclosure"].get(name, best_attempt)
        results[name] = violations["enumeration"].get(name, best_attempt)
    notes = errors[:1] + [f"Later cells that failed: {len(errors) - 1}."] * (len(errors) > 1)
    if extra_names := sorted({*attempts, *failed_names} - results.keys()):
        notes.append(
            f"Not counted, because {assignment.name} lacks them: {format_names(extra_names)}."
        )
    return results, notes, extra_names


def _list_attempts(
    cell: Cell, cell_result: CellResult, assignment: Assignment
) -> list[tuple[str, ExerciseResult]]:
    """Return an attempt for each check that `cell` made, or failed before making."""
    attempts, replies = [], {}
    for kind, record in cell_result.events:
        if kind == "check":
            outcome = Outcome.WRONG if record["mistake"] else Outcome(record["outcome"])
            result = ExerciseResult(outcome, record["mistake"], cell=cell)
            result = replace(result, reply=record["reply"], answer=record["answer"])
            attempts.append((record["exercise"], result))
        elif kind == "reply":
            replies[record["exercise"]] = record["reply"]
    if cell_result.error:
        is_unmodified = any(
            cell.source == reference_cell.source for reference_cell in assignment.code_cells
        )
        outcome = Outcome.NOT_ATTEMPTED if is_unmodified else Outcome.WRONG
        failure_result = ExerciseResult(outcome, note=f"its cell {cell_result.error}", cell=cell)
        unreached_names = (assignment.questions.keys() & cell.checked_names) - dict(attempts).keys()
        attempts += [
            (name, replace(failure_result, reply=replies.get(name, ""))) for name in unreached_names
        ]
    return attempts


def _abbreviate_source(source: str) -> str:
    return source.splitlines()[0][:40]

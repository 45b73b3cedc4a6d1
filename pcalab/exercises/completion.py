"""Report a learner's progress, from the check outcomes stored in their saved notebooks."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from html import escape
from itertools import compress
from pathlib import Path
from urllib.parse import quote

from pcalab.errors import format_names
from pcalab.toc import Chapter, load_chapters

CHECK_PATTERN = re.compile(r"^[^#\n]*?\bexercises\.(\w+)\.check\(", re.MULTILINE)
# Raised for an unreadable file, invalid JSON, or JSON that does not match the notebook schema.
NOTEBOOK_ERRORS = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Status(Enum):
    """The state of an exercise, with a label and a symbol that supplement its colour."""

    CORRECT = "correct", "✓", "#009E73"
    WRONG = "not right yet", "✗", "#D55E00"
    NOT_RUN = "answered but not run", "?", "#2A86C8"
    NOT_ATTEMPTED = "not attempted", "○", "#8C8C8C"

    def __init__(self, label: str, symbol: str, color: str) -> None:
        self.label, self.symbol, self.color = label, symbol, color

    @classmethod
    def from_outcome(cls, outcome: str) -> Status:
        """Convert a check's outcome. A recognised mistake is a wrong answer."""
        return next((status for status in cls if status.label == outcome), cls.WRONG)


@dataclass(frozen=True)
class Answer:
    """An exercise's status, and the notebook and cell that hold it, if it has been saved."""

    exercise: str
    status: Status
    path: Path | None = None
    cell_id: str = ""


@dataclass
class ChapterProgress:
    """A chapter's answers in course order, and the notebook in which to continue it."""

    chapter: Chapter
    answers: list[Answer]
    path: Path | None = None
    save_time: int | None = None  # None until a cell of that notebook has run
    missing_names: list[str] = field(default_factory=list)  # exercises that no notebook holds

    @property
    def title(self) -> str:
        return f"{self.chapter.number}. {self.chapter.title}"

    @property
    def remaining_answers(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.status != Status.CORRECT]

    @property
    def is_started(self) -> bool:
        return any(answer.status != Status.NOT_ATTEMPTED for answer in self.answers)


@dataclass
class CourseProgress:
    """The chapters found in a directory, and the names of the notebooks that could not be read."""

    chapters: list[ChapterProgress] = field(default_factory=list)
    unreadable_names: list[str] = field(default_factory=list)

    @property
    def resume_path(self) -> Path | None:
        """The path of the last-saved chapter or, if it is complete, of the next incomplete one."""
        if not self.chapters:
            return None
        # Chapter 0 is rerun to show progress, so it does not indicate where the learner stopped.
        started_chapters = [
            row for row in self.chapters if row.save_time and row.chapter.number > 0
        ]
        last_saved_row = max(
            started_chapters, key=lambda row: row.save_time or 0, default=self.chapters[0]
        )
        candidates = self.chapters[self.chapters.index(last_saved_row) :]
        return next((row for row in candidates if row.remaining_answers), last_saved_row).path

    @property
    def summary(self) -> str:
        if not self.chapters:
            return "There are no chapters in this directory."
        return f"{_format_correct_count(self.chapters)} exercises correct, as last saved."

    @property
    def warning(self) -> str:
        names = format_names(self.unreadable_names)
        return names and f"Not counted, because unreadable or damaged: {names}."

    def format_text(self) -> str:
        """Format the report for a terminal."""
        title_width = max((len(row.title) for row in self.chapters), default=0)
        lines = [
            f"{row.title:{title_width}}  {_format_correct_count([row]):>8}  "
            f"{_describe_chapter_status(row)}"
            for row in self.chapters
        ]
        return "\n".join(filter(None, [self.summary, *lines, self.warning]))

    def format_html(self) -> str:
        """Format the report as a table with a linked marker for each exercise."""
        rows = []
        for row in self.chapters:
            cells = [
                _format_link(escape(row.title), row.path),
                "".join(map(_format_marker, row.answers)),
                _format_correct_count([row]),
                _describe_chapter_status(row, as_html=True),
            ]
            styles = ["", "white-space: nowrap", "white-space: nowrap", ""]
            cell_template = '<td style="text-align: left; {}">{}</td>'
            html = "".join(map(cell_template.format, styles, cells, strict=True))
            rows.append(f"<tr>{html}</tr>")
        legend = " &emsp; ".join(f"{_format_symbol(status)} {status.label}" for status in Status)
        return (
            f'<div class="pcalab-progress tex2jax_ignore mathjax_ignore"><b>{self.summary}</b>'
            f'<table style="margin: 8px 0; table-layout: auto">{"".join(rows)}</table>'
            f"{legend}<p>{escape(self.warning)}</p></div>"
        )


def progress(chapter: int | None = None) -> None:
    """Show which exercises are correct, with links to those that remain.

    Outcomes come from the notebooks saved in the kernel's starting directory. A check that ran in
    this kernel takes precedence over a saved one.

    Args:
        chapter: A chapter number. By default, the whole course is shown.

    >>> progress(99)
    There is no chapter 99.
    """
    # Imported here: `pcalab start` and `pcalab progress` use this module without a kernel.
    from IPython import get_ipython
    from IPython.display import display

    from pcalab.exercises.catalog import load_chapter_exercises

    shell = get_ipython()
    toc_entries = [
        toc_entry for toc_entry in load_chapters() if chapter in (None, toc_entry.number)
    ]
    kernel_statuses = {
        name: Status.from_outcome(exercise.outcome)
        for toc_entry in toc_entries
        for name, exercise in load_chapter_exercises(toc_entry).items()
        if exercise.outcome is not None
    }
    course_progress = read_progress(Path(shell.starting_dir if shell else "."), kernel_statuses)
    if chapter is None:
        text, html = course_progress.format_text(), course_progress.format_html()
    elif toc_entries:
        (toc_entry,) = toc_entries
        unsaved_answers = [
            Answer(name, kernel_statuses.get(name, Status.NOT_ATTEMPTED))
            for name in _list_exercise_names(toc_entry)
        ]
        saved_rows = (row for row in course_progress.chapters if row.chapter == toc_entry)
        text, html = _format_chapter_summary(
            next(saved_rows, ChapterProgress(toc_entry, unsaved_answers))
        )
    else:
        text = f"There is no chapter {chapter!r}."
        html = escape(text)
    if shell:
        display({"text/plain": text, "text/html": html}, raw=True)
    else:
        print(text)


def read_progress(
    directory: Path, kernel_statuses: Mapping[str, Status] | None = None
) -> CourseProgress:
    """Read the outcomes saved in the notebooks of `directory`, without running any code.

    A notebook is recognised by its checks, not by its name. Where several hold one exercise, the
    most recently saved attempt counts. An exercise that no notebook holds is not counted, so that
    a subset, a trimmed chapter or an earlier edition can be completed.

    Args:
        directory: The learner's copy of the course. Subdirectories are not read.
        kernel_statuses: Statuses, by exercise name, that replace the saved ones.

    Returns:
        The progress in each chapter that is present.
    """
    course_progress = CourseProgress()
    notebooks = []
    for path in sorted(directory.glob("[!.]*.ipynb")):
        try:
            notebooks.append(_read_notebook(path))
        except NOTEBOOK_ERRORS:
            course_progress.unreadable_names.append(path.name)
    notebooks.sort(key=lambda notebook: notebook.modification_time)
    saved_answers = _merge_answers(answer for notebook in notebooks for answer in notebook.answers)
    kernel_statuses = kernel_statuses or {}
    for chapter in load_chapters():
        names = _list_exercise_names(chapter)
        if current_copy := _select_current_copy(notebooks, names):
            answers = [
                saved_answers.get(name, Answer(name, Status.NOT_ATTEMPTED)) for name in names
            ]
            answers = [
                replace(answer, status=kernel_statuses.get(answer.exercise, answer.status))
                for answer in answers
                if answer.path or answer.exercise in kernel_statuses
            ]
            save_time = current_copy.modification_time if current_copy.has_run else None
            counted_names = {answer.exercise for answer in answers}
            missing_names = [name for name in names if name not in counted_names]
            course_progress.chapters.append(
                ChapterProgress(chapter, answers, current_copy.path, save_time, missing_names)
            )
    return course_progress


@dataclass(frozen=True)
class _SavedNotebook:
    path: Path
    modification_time: int
    has_run: bool
    answers: list[Answer]


def _read_notebook(path: Path) -> _SavedNotebook:
    cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
    answers = []
    for cell in sorted(cells, key=lambda cell: cell.get("execution_count") or 0):
        source, outputs = "".join(cell["source"]), cell.get("outputs", [])
        if any(output["output_type"] == "error" for output in outputs):
            default_status = Status.WRONG
        else:
            default_status = Status.NOT_ATTEMPTED if "..." in source else Status.NOT_RUN
        statuses = dict.fromkeys(CHECK_PATTERN.findall(source), default_status)
        for output in outputs:
            if record := output.get("metadata", {}).get("pcalab"):
                statuses[record["exercise"]] = Status.from_outcome(record["outcome"])
        cell_id = str(cell.get("id", ""))
        answers += [Answer(name, status, path, cell_id) for name, status in statuses.items()]
    has_run = any(cell.get("execution_count") for cell in cells)
    merged_answers = list(_merge_answers(answers).values())
    return _SavedNotebook(path, path.stat().st_mtime_ns, has_run, merged_answers)


def _merge_answers(answers: Iterable[Answer]) -> dict[str, Answer]:
    """Keep each exercise's last checked answer, else last NOT_RUN, else first NOT_ATTEMPTED."""
    status_priorities = {
        Status.NOT_ATTEMPTED: 0,
        Status.NOT_RUN: 1,
        Status.WRONG: 2,
        Status.CORRECT: 2,
    }
    merged_answers: dict[str, Answer] = {}
    for answer in answers:
        previous_answer = merged_answers.setdefault(answer.exercise, answer)
        if status_priorities[answer.status] >= max(status_priorities[previous_answer.status], 1):
            merged_answers[answer.exercise] = answer
    return merged_answers


def _list_exercise_names(chapter: Chapter) -> list[str]:
    # Read from the shipped notebook, so that `pcalab start` need not import NumPy and pandas.
    return [answer.exercise for answer in _read_notebook(chapter.notebook_path).answers]


def _select_current_copy(
    notebooks: list[_SavedNotebook], names: list[str]
) -> _SavedNotebook | None:
    """Select the last-saved notebook with the exercises `names`, preferring one that has run."""
    check_counts = [
        sum(answer.exercise in names for answer in notebook.answers) for notebook in notebooks
    ]
    # Exclude scratch notebooks: those with at most half of the maximum check count.
    chapter_copies = compress(
        notebooks, (2 * check_count > max(check_counts) for check_count in check_counts)
    )
    return max(
        chapter_copies,
        key=lambda notebook: (notebook.has_run, notebook.modification_time),
        default=None,
    )


def _format_correct_count(rows: list[ChapterProgress]) -> str:
    exercise_count = sum(len(row.answers) for row in rows)
    return f"{exercise_count - sum(len(row.remaining_answers) for row in rows)} of {exercise_count}"


def _format_chapter_summary(row: ChapterProgress) -> tuple[str, str]:
    """Return one chapter's summary as text and as HTML."""
    heading = f"{_format_correct_count([row])} correct."
    markers = "".join(map(_format_marker, row.answers))
    return (
        f"{heading} {_format_remaining_exercises(row)}",
        '<div class="pcalab-progress" style="border-left: 5px solid #5B7C99; padding: 4px 10px">'
        f"{markers} <b>{heading}</b> {_format_remaining_exercises(row, as_html=True)}</div>",
    )


def _describe_chapter_status(row: ChapterProgress, as_html: bool = False) -> str:
    return _format_remaining_exercises(row, as_html) if row.is_started else "Not started."


def _format_remaining_exercises(row: ChapterProgress, as_html: bool = False) -> str:
    names = [
        _format_link(answer.exercise, answer.path, answer.cell_id) if as_html else answer.exercise
        for answer in row.remaining_answers
    ]
    text = f"Still to do: {', '.join(names)}." if names else "Well done."
    if row.missing_names:
        text += f" Not in your notebook, so not counted: {', '.join(row.missing_names)}."
    if any(answer.status == Status.NOT_RUN for answer in row.answers):
        text += " Some answers have not been run: choose Run > Run All Cells."
    return text


def _format_marker(answer: Answer) -> str:
    symbol = _format_symbol(answer.status, f"{answer.exercise}: {answer.status.label}")
    # A correct answer gets no link, so a solved notebook's output is the same in any directory.
    path = None if answer.status == Status.CORRECT else answer.path
    return _format_link(symbol, path, answer.cell_id)


def _format_symbol(status: Status, tooltip: str = "") -> str:
    is_unattempted = status == Status.NOT_ATTEMPTED
    color_style = (
        f"color: {status.color}" if is_unattempted else f"color: white; background: {status.color}"
    )
    return (
        f'<span title="{tooltip}" style="display: inline-block; width: 1.5em; line-height: 1.5em; '
        f"margin-right: 2px; text-align: center; border: 1px solid {status.color}; "
        f'border-radius: 3px; {color_style}">{status.symbol}</span>'
    )


def _format_link(html: str, path: Path | None, cell_id: str = "") -> str:
    if path is None:
        return html
    fragment = cell_id and f"#cell-id={quote(cell_id)}"
    return f'<a href="{quote(os.fsencode(path.name))}{fragment}">{html}</a>'

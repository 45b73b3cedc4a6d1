"""Convert an executed chapter to the notebook from which myst-nb renders its page."""

import re
from collections import Counter
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pcalab.book.errors import BookError
from pcalab.book.questions import export_replies, is_answerable_in_page
from pcalab.book.rendering import render_template
from pcalab.book.scene_files import MANIFEST_MIME_TYPE
from pcalab.course.building import WIDGET_MIME_TYPE
from pcalab.exercises import Choice, Exercise, find_exercise, load_chapter_exercises
from pcalab.exercises.completion import CHECK_PATTERN
from pcalab.exercises.feedback import Message
from pcalab.toc import Chapter, load_chapters

JUPYTERLAB_ONLY_TAG = "jupyterlab-only"
PROGRESS_PATTERN = re.compile(r"exercises\.progress\((\d*)\)")
WIDGET_CALL_PATTERN = re.compile(r"\blab\.(?:widgets\.(\w+)|(explore))\(")
OPTION_PATTERN = re.compile(r"^- (\*\*([a-z])\.\*\* .*)\n?", re.MULTILINE)
TODO_PATTERN = re.compile(r"^# TODO:? *(.*)", re.MULTILINE)


class ChapterPage:
    """A chapter whose widgets, exercises and progress reports are replaced by HTML.

    Attributes:
        notebook: The page's source.
        widgets: The HTML of each widget, by its element ID.
    """

    def __init__(self, chapter: Chapter, executed_notebook: NotebookNode) -> None:
        self.chapter = chapter
        self.notebook = new_notebook(metadata={"language_info": {"name": "python"}})
        self.widgets: dict[str, str] = {}
        self._cells = self.notebook.cells
        self._widget_counts: Counter[str] = Counter()
        for index, cell in enumerate(executed_notebook.cells):
            if JUPYTERLAB_ONLY_TAG in cell.metadata.get("tags", ()):
                continue
            if cell.cell_type != "code":
                self._cells.append(new_markdown_cell(cell.source))
            elif check := CHECK_PATTERN.search(cell.source):
                self._add_exercise(find_exercise(check[1]), cell)
            elif match := PROGRESS_PATTERN.fullmatch(cell.source.strip()):
                self._add_html(render_progress(int(match[1]) if match[1] else None))
            else:
                self._add_code(cell.source, cell)
            if index == 0:
                self._cells.append(new_markdown_cell(render_template("usage.md", chapter=chapter)))

    def _add_html(self, html: str) -> None:
        # myst-nb wraps a raw cell in a div, so only a directive can leave an element open.
        self._cells.append(new_markdown_cell(f"~~~~~~{{raw}} html\n{html}\n~~~~~~"))

    def _add_code(self, source: str, cell: NotebookNode) -> None:
        """Append `source` with the outputs of `cell`, and then its widgets."""
        code_cell, manifests = new_code_cell(source), []
        for output in cell.outputs:
            mime_bundle = output.get("data", {})
            mime_bundle.pop(WIDGET_MIME_TYPE, None)  # Other ipywidgets need a kernel.
            if MANIFEST_MIME_TYPE in mime_bundle:
                manifests.append(mime_bundle[MANIFEST_MIME_TYPE])
            elif "pcalab" not in output.get("metadata", {}):  # A check's reply gives the answer.
                code_cell.outputs.append(output)
            if "image/png" in mime_bundle:
                if "alt" not in cell.metadata:
                    raise BookError(f'Add alt="..." to this cell of {self.chapter.name}:\n{source}')
                code_cell.metadata.mystnb = {"image": {"alt": cell.metadata.alt}}
        self._cells.append(code_cell)
        for manifest in manifests:
            self._add_widget(manifest, source)

    def _add_widget(self, manifest: dict[str, Any], source: str) -> None:
        call = WIDGET_CALL_PATTERN.search(source)
        name = (call[1] or call[2]) if call else "unnamed"
        self._widget_counts[name] += 1
        element_id = f"widget-{name}-{self._widget_counts[name]}".removesuffix("-1")
        self.widgets[element_id] = render_template("widget.html", id=element_id, **manifest)
        self._add_html(self.widgets[element_id])

    def _add_exercise(self, exercise: Exercise, cell: NotebookNode) -> None:
        hints = [Message("", hint).render_html() for hint in exercise.hints]
        if not is_answerable_in_page(exercise):
            self._add_html(render_template("exercise_start.html", name=exercise.name))
            self._cells.append(new_code_cell(cell.source))
            reason = Message("", exercise.reason).render_html()
            self._add_html(render_template("solution_start.html", hints=hints, reason=reason))
            self._add_code(exercise.solution_code, cell)
            self._add_html(render_template("exercise_end.html", chapter=self.chapter))
            return
        comparator = exercise.comparator
        options = self._extract_options(comparator) if isinstance(comparator, Choice) else {}
        todo = TODO_PATTERN.search(cell.source)
        label = "" if options else todo[1] if todo else "one number"
        self._add_html(render_template("question_start.html", name=exercise.name, label=label))
        self._cells.append(new_markdown_cell(render_template("options.md", options=options)))
        rules = export_replies(exercise)
        self._add_html(render_template("question_end.html", hints=hints, rules=rules))

    def _extract_options(self, choice: Choice) -> dict[str, str]:
        """Return each letter's Markdown, and remove the options if they end the previous cell."""
        prompt_cell = self._cells[-1]
        options = {letter: text for text, letter in OPTION_PATTERN.findall(prompt_cell.source)}
        prompt = OPTION_PATTERN.sub("", prompt_cell.source)
        if list(options) == list(choice.letters) and prompt_cell.source.startswith(prompt):
            prompt_cell.source = prompt
            return options
        return {letter: f"**{letter}.**" for letter in choice.letters}


def render_progress(chapter_number: int | None) -> str:
    """Return the HTML in which the page reports progress in one chapter, or in all for None."""
    chapters = [chapter for chapter in load_chapters() if chapter_number in (None, chapter.number)]
    rows = [(chapter, list(load_chapter_exercises(chapter))) for chapter in chapters]
    return render_template("progress.html", rows=rows)

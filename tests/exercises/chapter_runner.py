"""Run a chapter's supplied cells in this process, and evaluate answers in their namespaces."""

import ast
import io
import linecache
import shutil
import sys
import tempfile
import warnings
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from functools import cache
from itertools import count
from unittest.mock import patch

import jupytext
import matplotlib.pyplot as plt

from pcalab import exercises
from pcalab.exercises.completion import CHECK_PATTERN
from pcalab.toc import load_chapters

DISPLAY_CALL_PREFIXES = (
    "lab.widgets.",
    "lab.plots.",
    "lab.show_pca(",
    "sns.",
    "plt.show(",
    "exercises.",
)
CELL_COUNTER = count()


@dataclass
class ExerciseCell:
    """An exercise, and the notebook's variables just before its TODO."""

    exercise: exercises.Exercise
    namespace: dict
    source: str

    def run_answer(self, code):
        """Execute `code` in a copy of the namespace, with its source available as in IPython."""
        filename, namespace = f"<cell-{next(CELL_COUNTER)}>", dict(self.namespace)
        linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
        with (
            chdir(load_chapters()[0].script_path.parent),
            warnings.catch_warnings(action="ignore"),
            patch.object(plt, "show"),
        ):
            exec(compile(code, filename, "exec"), namespace)
        return namespace

    def evaluate_code(self, code):
        try:
            return self.exercise.evaluate_answer(self.run_answer(code)[self.exercise.name])
        finally:
            plt.close("all")

    def collect_variables(self):
        """Return the variables in scope of the solution, including a function's locals."""
        namespace = self.run_answer(self.exercise.solution_code)
        answer = namespace.pop(self.exercise.name)
        if isinstance(self.exercise.comparator, exercises.Function):

            def record_locals(frame, event, argument):
                if event == "return" and frame.f_code is answer.__code__:
                    namespace.update(frame.f_locals)

            sys.setprofile(record_locals)
            try:
                answer(*self.exercise.get_input(1))
            finally:
                sys.setprofile(None)
        return namespace


@cache
def run_chapter(chapter):
    """Return an ExerciseCell for each exercise of `chapter`, by name."""
    pending_exercises, cells = dict(exercises.load_chapter_exercises(chapter)), {}
    namespace = {"__name__": "__main__", "display": print}
    with (
        tempfile.TemporaryDirectory() as directory,
        chdir(directory),
        redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
        patch.object(plt, "show"),
    ):
        shutil.copytree(chapter.script_path.parent / "samples", "samples")
        for cell in jupytext.read(chapter.script_path).cells:
            if cell.cell_type == "code" and pending_exercises:
                for statement in ast.parse(cell.source.partition("# TODO")[0]).body:
                    if not ast.unparse(statement).startswith(DISPLAY_CALL_PREFIXES):
                        exec(compile(ast.Module([statement]), chapter.name, "exec"), namespace)
                plt.close("all")
                for name in CHECK_PATTERN.findall(cell.source):
                    exercise = pending_exercises.pop(name)
                    cells[name] = ExerciseCell(exercise, dict(namespace), cell.source)
    return cells


def get_cell(name):
    chapter_number = exercises.find_exercise(name).chapter
    return run_chapter(load_chapters()[chapter_number])[name]

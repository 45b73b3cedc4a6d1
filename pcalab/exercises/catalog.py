"""Load the exercises that notebooks/exercises/ declares, one chapter at a time."""

import re
import runpy
from difflib import get_close_matches
from functools import cache

from pcalab.exercises.exercise import Exercise
from pcalab.toc import Chapter, load_chapters


@cache
def load_chapter_exercises(chapter: Chapter) -> dict[str, Exercise]:
    """Execute one chapter's declarations.

    Args:
        chapter: an entry of `pcalab.toc.load_chapters()`.

    Returns:
        The chapter's exercises by name, in declaration order.

    >>> list(load_chapter_exercises(load_chapters()[0]))
    ['first_mean']
    """
    namespace = runpy.run_path(str(chapter.exercises_path))
    exercises = {name: value for name, value in namespace.items() if isinstance(value, Exercise)}
    for name, exercise in exercises.items():
        exercise.name, exercise.chapter = name, chapter.number
    return exercises


def load_exercises() -> dict[str, Exercise]:
    """Load every chapter's exercises.

    Returns:
        The exercises by name, in course order.

    Raises:
        ValueError: two chapters declare the same name.

    >>> load_exercises()["projected_variance"].chapter
    2
    """
    exercises: dict[str, Exercise] = {}
    for chapter in load_chapters():
        declared_exercises = load_chapter_exercises(chapter)
        if duplicate_names := sorted(exercises.keys() & declared_exercises.keys()):
            raise ValueError(
                f"Duplicate exercise names in {chapter.exercises_path}: {duplicate_names}."
            )
        exercises |= declared_exercises
    return exercises


def find_exercise(name: str) -> Exercise:
    """Look up an exercise, executing only the declarations that assign to `name`.

    Args:
        name: the variable to which a chapter's declarations assign the exercise.

    Returns:
        The exercise. `exercises.NAME` is the same object.

    Raises:
        AttributeError: no chapter declares `name`. The message suggests the closest match.

    >>> find_exercise("best_angle").chapter
    2
    """
    assignment_pattern = re.compile(rf"^{re.escape(name)} =", re.MULTILINE)
    for chapter in load_chapters():
        source = chapter.exercises_path.read_text(encoding="utf-8")
        if assignment_pattern.search(source) and name in load_chapter_exercises(chapter):
            return load_chapter_exercises(chapter)[name]
    close_matches = get_close_matches(name, load_exercises(), n=1)
    suggestion = f" Did you mean {close_matches[0]}?" if close_matches else ""
    raise AttributeError(f"There is no exercise called {name}.{suggestion}")

"""Each mutant of each solution is rejected, unless equivalent_mutants/ lists it with a reason.

A chapter's file there maps exercise to reason to mutant descriptions, in which * is a wildcard.
"""

import re
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
import yaml
from matplotlib.figure import Figure

from pcalab.exercises import Function, Outcome
from pcalab.exercises.comparators import InvalidAnswerError, NotAttemptedError
from pcalab.exercises.exercise import UNREADABLE_REPLY
from pcalab.toc import load_chapters
from tests.exercises.chapter_runner import run_chapter
from tests.exercises.mutation import generate_mutants

MAX_AXES_COUNT = 25
REPLY_SAMPLE_INTERVAL = 20  # building a reply is much slower than `matches`

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def limit_axes_count(monkeypatch):
    """A pair plot of a transposed table would take minutes to draw."""
    original_subplots = Figure.subplots

    def create_subplots(figure, nrows=1, ncols=1, **options):
        if nrows * ncols > MAX_AXES_COUNT:
            raise ValueError(f"{nrows} × {ncols} axes exceeds MAX_AXES_COUNT.")
        return original_subplots(figure, nrows, ncols, **options)

    monkeypatch.setattr(Figure, "subplots", create_subplots)


def load_equivalent_patterns(chapter):
    path = Path(__file__).with_name("equivalent_mutants") / f"{chapter.name}.yml"
    equivalent_mutants = yaml.safe_load(path.read_bytes()) if path.exists() else {}
    return [
        f"{name}: {pattern}"
        for name, reasons in equivalent_mutants.items()
        for patterns in reasons.values()
        for pattern in patterns
    ]


def matches_pattern(description, pattern):
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), description)


def is_accepted(comparator, answer, expected):
    if isinstance(comparator, Function) and len(expected.calls) > 1:
        # Most mutants fail on the first input, which makes the others unnecessary.
        first_case_comparator = replace(
            comparator, cases=lambda: comparator.cases()[:1], forbidden={}
        )
        first_case_expected = replace(expected, calls=expected.calls[:1])
        if not is_accepted(first_case_comparator, answer, first_case_expected):
            return False
    try:
        return comparator.matches(comparator.parse_answer(answer), expected)
    except InvalidAnswerError, NotAttemptedError:
        return False


@pytest.mark.parametrize("chapter", load_chapters(), ids=lambda chapter: chapter.name)
def test_only_equivalent_mutants_survive(chapter):
    survivors, checker_errors = [], []
    for name, cell in run_chapter(chapter).items():
        solution = cell.exercise.solution_code
        assert cell.evaluate_code(solution).outcome == Outcome.CORRECT, name
        comparator = cell.exercise.comparator
        expected = comparator.parse_expected(cell.exercise._expected)
        mutants = generate_mutants(solution, cell.collect_variables())
        for index, (description, mutant) in enumerate(mutants.items()):
            try:
                answer = cell.run_answer(mutant)[name]
            except Exception:
                continue  # the cell raises before its check
            if is_accepted(comparator, answer, expected):
                survivors.append(f"{name}: {description}")
            if index % REPLY_SAMPLE_INTERVAL == 0:
                reply = cell.exercise.evaluate_answer(answer).reply
                if reply.startswith(UNREADABLE_REPLY.partition("{")[0]):
                    checker_errors.append(f"{name}: {description}")
            plt.close("all")

    patterns = load_equivalent_patterns(chapter)
    unlisted_survivors = [
        survivor
        for survivor in survivors
        if not any(matches_pattern(survivor, pattern) for pattern in patterns)
    ]
    survivor_lines = "\n".join(unlisted_survivors)
    assert not unlisted_survivors, f"Accepted, but not listed as equivalent:\n{survivor_lines}"
    assert not checker_errors, "The checker raised on:\n" + "\n".join(checker_errors)

"""Static checks of the chapters, their generated notebooks and the table of contents."""

import re

import nbformat
import pytest

from pcalab.course import building
from pcalab.course.copying import read_samples
from pcalab.exercises import Choice, load_chapter_exercises
from pcalab.locations import get_shipped_directory
from pcalab.toc import load_chapters

NOTEBOOKS_DIRECTORY = get_shipped_directory("notebooks")
SOLUTIONS_DIRECTORY = NOTEBOOKS_DIRECTORY / "solutions"
CHAPTERS = load_chapters()
REBUILD_MESSAGE = "stale: run `pcalab build`"
parametrize_chapters = pytest.mark.parametrize(
    "chapter", CHAPTERS, ids=lambda chapter: chapter.name
)


def read_script(chapter):
    return chapter.script_path.read_text(encoding="utf-8")


def read_solved_notebook(chapter):
    return nbformat.read(SOLUTIONS_DIRECTORY / chapter.notebook_path.name, 4)


def extract_sources(notebook):
    return [(cell.cell_type, cell.source, cell.metadata.get("alt")) for cell in notebook.cells]


def format_link(chapter, prefix=""):
    return f"[{chapter.number}. {chapter.title}]({prefix}{chapter.notebook_path.name})"


def list_table_links(markdown):
    """Return the links of the form [N. Title](NAME.ipynb) in the tables of `markdown`."""
    rows = "\n".join(re.findall(r"^(?:# )?\|.*", markdown, re.MULTILINE))
    return re.findall(r"\[\d+\. [^]]+\]\([^)]+\.ipynb\)", rows)


@pytest.mark.parametrize("pattern", ["*.py", "*.ipynb", "exercises/*.py", "solutions/*.ipynb"])
def test_toc_lists_exactly_the_chapter_files(pattern):
    stems = sorted(path.stem for path in NOTEBOOKS_DIRECTORY.glob(pattern))
    assert [stem for stem in stems if stem[0].isdigit()] == [chapter.name for chapter in CHAPTERS]


def test_chapters_are_numbered_consecutively():
    assert [chapter.number for chapter in CHAPTERS] == list(range(len(CHAPTERS)))


def test_first_chapter_lists_the_other_chapters():
    expected = [format_link(chapter) for chapter in CHAPTERS[1:]]
    assert list_table_links(read_script(CHAPTERS[0])) == expected


def test_readme_lists_every_chapter():
    readme = NOTEBOOKS_DIRECTORY.with_name("README.md").read_text(encoding="utf-8")
    expected = [format_link(chapter, "notebooks/solutions/") for chapter in CHAPTERS]
    assert sorted(list_table_links(readme)) == sorted(expected)


@parametrize_chapters
def test_links_resolve_and_the_next_link_follows_the_toc(chapter):
    script = read_script(chapter)
    targets = re.findall(r"\]\((?!http)([^)#]+)", script)
    for directory in (NOTEBOOKS_DIRECTORY, SOLUTIONS_DIRECTORY):
        assert not [target for target in targets if not (directory / target).exists()]
    expected = [
        format_link(next_chapter)
        for next_chapter in CHAPTERS
        if next_chapter.number == chapter.number + 1
    ]
    assert re.findall(r"\*\*Next:\*\* (\[.*?\]\(.*?\))", script) == expected


@parametrize_chapters
def test_generated_notebooks_are_up_to_date(chapter):
    learner_notebook = building.build_learner_notebook(chapter.script_path)
    notebook_pairs = [
        (nbformat.read(chapter.notebook_path, 4), learner_notebook),
        (read_solved_notebook(chapter), building.build_solved_notebook(learner_notebook)),
    ]
    for committed_notebook, expected in notebook_pairs:
        assert extract_sources(committed_notebook) == extract_sources(expected), REBUILD_MESSAGE


def test_solution_sample_files_match_source_samples():
    assert read_samples(SOLUTIONS_DIRECTORY) == read_samples(NOTEBOOKS_DIRECTORY), REBUILD_MESSAGE


@parametrize_chapters
def test_only_the_learner_notebook_is_paired_and_it_has_no_outputs(chapter):
    learner_notebook = nbformat.read(chapter.notebook_path, 4)
    assert learner_notebook.metadata.jupytext.formats == "ipynb,py:percent"
    assert not any(cell.get("outputs") for cell in learner_notebook.cells)
    assert "jupytext" not in read_solved_notebook(chapter).metadata


@parametrize_chapters
def test_each_exercise_is_checked_once_in_order_and_its_solution_is_absent(chapter):
    script, exercises = read_script(chapter), load_chapter_exercises(chapter)
    assert building.CHECK_PATTERN.findall(script) == list(exercises)
    assert not [name for name, exercise in exercises.items() if exercise.solution_code in script]
    if chapter.number > 0:
        assert len(exercises) >= 5
        assert any(isinstance(exercise.comparator, Choice) for exercise in exercises.values())
        assert f"exercises.progress({chapter.number})" in script


@parametrize_chapters
def test_every_check_in_the_solved_notebook_is_correct_and_compared(chapter):
    code_cells = [cell for cell in read_solved_notebook(chapter).cells if cell.cell_type == "code"]
    check_cells = [cell for cell in code_cells if building.CHECK_PATTERN.search(cell.source)]
    assert check_cells
    for cell in check_cells:
        records = [output.get("metadata", {}).get("pcalab") for output in cell.outputs]
        assert [record["outcome"] for record in records if record] == ["correct"]
        assert cell.metadata.tags == [building.CHECK_OUTPUT_TAG]


@parametrize_chapters
def test_every_figure_has_alternative_text(chapter):
    for cell in read_solved_notebook(chapter).cells:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                assert output.metadata.get("image/png", {}).get("alt"), cell.source


def test_solved_notebooks_total_under_15_megabytes():
    assert sum(path.stat().st_size for path in SOLUTIONS_DIRECTORY.glob("*.ipynb")) < 15e6

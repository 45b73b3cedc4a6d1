"""Copying the course into a learner's directory."""

import errno
import json
import re
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from pcalab import toc
from pcalab.course.building import CHECK_PATTERN
from pcalab.course.copying import copy_course, tag_learner_cells
from pcalab.locations import get_shipped_directory

CHAPTERS = toc.load_chapters()


def read_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory): path.read_bytes() for path in paths}


def list_link_targets(notebook):
    markdown = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return re.findall(r"\]\((?!http)([^)#]+)", markdown)


def write_chapter(name, source):
    chapter = toc.Chapter(name, title=name, part="Core")
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), chapter.notebook_path)
    return chapter


@pytest.fixture
def chapters(tmp_path_factory, monkeypatch):
    """Two one-cell chapters, which replace the shipped ones."""
    source_directory = tmp_path_factory.mktemp("source")
    monkeypatch.setattr(toc, "get_shipped_directory", lambda _: source_directory)
    return [write_chapter("00_a", "θ = ..."), write_chapter("01_b", "b = ...")]


@pytest.fixture(params=["hard links", "no hard links"])
def file_system(request, monkeypatch):
    def raise_permission_error(*paths):
        raise OSError(errno.EPERM, "Hard links are not supported")

    if request.param == "no hard links":
        monkeypatch.setattr(Path, "hardlink_to", raise_permission_error)


def test_copy_is_complete_unpaired_and_tagged(tmp_path):
    copy_course(CHAPTERS, tmp_path)
    for chapter in CHAPTERS:
        copied_notebook = nbformat.read(tmp_path / chapter.notebook_path.name, 4)
        nbformat.validate(copied_notebook)
        assert "jupytext" not in copied_notebook.metadata
        for cell in copied_notebook.cells:
            if CHECK_PATTERN.search(cell.source) and cell.cell_type == "code":
                assert cell.metadata.pop("tags") == ["raises-exception"]
        assert copied_notebook.cells == nbformat.read(chapter.notebook_path, 4).cells
        link_targets = list_link_targets(copied_notebook)
        assert not [name for name in link_targets if not (tmp_path / name).exists()]
    samples = read_files(get_shipped_directory("notebooks") / "samples")
    assert read_files(tmp_path / "samples") == samples != {}
    assert {path.suffix for path in tmp_path.iterdir()} == {".ipynb", ""}


def test_subset_links_only_to_present_chapters_and_can_be_extended(tmp_path):
    copy_course([CHAPTERS[3]], tmp_path)
    copy_course(CHAPTERS[:2], tmp_path)
    names = {CHAPTERS[index].notebook_path.name for index in (0, 1, 3)}
    assert {path.name for path in tmp_path.glob("*.ipynb")} == names
    first_notebook = nbformat.read(tmp_path / CHAPTERS[0].notebook_path.name, 4)
    link_targets = set(list_link_targets(first_notebook))
    assert names - {CHAPTERS[0].notebook_path.name} <= link_targets <= names
    assert any(f"2. {CHAPTERS[2].title}" in cell.source for cell in first_notebook.cells)

    result = copy_course(CHAPTERS, tmp_path)
    assert (set(result.existing_names), result.outdated_names) == (names, [])
    assert len(result.added_names) == len(CHAPTERS) - 3


def test_only_exercise_cells_and_later_inserted_cells_are_tagged():
    sources = ["setup", "inserted in template", "exercises.a.check(a)", "lesson", "inserted"]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    notebook.cells[1].id, notebook.cells[4].id = str(uuid.uuid4()), str(uuid.uuid4())
    notebook.cells[4].metadata.tags = ["custom"]
    tag_learner_cells(notebook)
    tag_learner_cells(notebook)
    tags = [cell.metadata.get("tags") for cell in notebook.cells]
    assert tags == [None, None, ["raises-exception"], None, ["custom", "raises-exception"]]


def test_upgrade_adds_chapters_preserves_answers_and_reports_outdated_ones(chapters, tmp_path):
    copy_course(chapters, tmp_path)
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes().replace(b"...", b"42"))
    answered_files = read_files(tmp_path)
    write_chapter("01_b", "better = ...")
    chapters.append(write_chapter("02_c", "c = ..."))

    assert copy_course(chapters, tmp_path).format_lines() == [
        "Added '02_c.ipynb'.",
        "Your own notebooks were kept as they are.",
        "There is a newer edition of '01_b.ipynb'.",
        "For a fresh copy of a chapter, rename yours and run this command again.",
    ]
    assert answered_files.items() < read_files(tmp_path).items()
    (tmp_path / "01_b.ipynb").rename(tmp_path / "old.ipynb")
    assert copy_course(chapters, tmp_path).added_names == ["01_b.ipynb"]
    assert b"better" in (tmp_path / "01_b.ipynb").read_bytes()


@pytest.mark.parametrize("content", [b"", b"\xff\x00 truncated", b"[1]"])
def test_corrupt_notebook_and_edited_sample_are_preserved(chapters, tmp_path, content):
    samples_directory = chapters[0].notebook_path.with_name("samples")
    samples_directory.mkdir()
    (samples_directory / "a.csv").write_bytes(b"1,2")
    copy_course(chapters, tmp_path)
    paths = [tmp_path / "00_a.ipynb", tmp_path / "samples" / "a.csv"]
    for path in paths:
        path.write_bytes(content)
    assert copy_course(chapters, tmp_path).added_names == []
    assert [path.read_bytes() for path in paths] == [content, content]


def test_file_created_during_copy_is_not_overwritten(chapters, tmp_path, monkeypatch, file_system):
    write_bytes = Path.write_bytes

    def write_after_other_process(path, content):
        write_bytes(tmp_path / "00_a.ipynb", b"answers")
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_after_other_process)
    assert copy_course(chapters, tmp_path).added_names == ["01_b.ipynb"]
    assert (tmp_path / "00_a.ipynb").read_bytes() == b"answers"
    assert len(read_files(tmp_path)) == 2


def test_concurrent_copies_add_each_chapter_once(chapters, tmp_path, file_system):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: copy_course(chapters, tmp_path), range(8)))
    added_names = [name for result in results for name in result.added_names]
    assert sorted(added_names) == ["00_a.ipynb", "01_b.ipynb"]
    cell_counts = [len(json.loads(content)["cells"]) for content in read_files(tmp_path).values()]
    assert cell_counts == [1, 1]

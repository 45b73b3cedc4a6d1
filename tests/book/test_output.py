"""The command replaces only an earlier book's files."""

import pytest
from click.testing import CliRunner

from pcalab.book import building
from pcalab.book.errors import BookError
from pcalab.book.output import MANIFEST_NAME, publish_site
from pcalab.cli import main


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    return directory


def read_files(directory):
    paths = [path for path in directory.rglob("*") if path.is_file() and path.name != MANIFEST_NAME]
    return {path.relative_to(directory).as_posix(): path.read_text() for path in paths}


@pytest.fixture
def earlier_book(tmp_path):
    site = write_files(tmp_path / "first", {"index.html": "old", "widgets/a/0.js": "old"})
    publish_site(site, tmp_path / "nested" / "book")
    return tmp_path / "nested" / "book"


def test_command_refuses_a_directory_that_is_not_a_book(tmp_path):
    files = {"index.html": "mine", "thesis/draft.txt": "mine"}
    result = CliRunner().invoke(main, ["book", str(write_files(tmp_path, files))])
    assert result.exit_code == 1
    assert "neither an empty directory nor an earlier book" in result.output
    assert read_files(tmp_path) == files


def test_rebuild_removes_stale_files_and_keeps_added_files(tmp_path, earlier_book):
    added_files = {"CNAME": "mine", ".git/HEAD": "mine"}
    write_files(earlier_book, added_files)
    publish_site(write_files(tmp_path / "second", {"index.html": "new"}), earlier_book)
    assert read_files(earlier_book) == added_files | {"index.html": "new"}
    assert not (earlier_book / "widgets").exists()


def test_rebuild_refuses_to_overwrite_an_added_file(tmp_path, earlier_book):
    expected = read_files(write_files(earlier_book, {"notes.html": "mine"}))
    with pytest.raises(BookError, match="notes.html"):
        publish_site(write_files(tmp_path / "second", {"notes.html": "new"}), earlier_book)
    assert read_files(earlier_book) == expected


def test_failed_build_keeps_the_earlier_book(earlier_book, monkeypatch):
    def raise_error(chapter, site_directory):
        raise BookError(f"A cell of {chapter.name} raised.")

    monkeypatch.setattr(building, "execute_chapter", raise_error)
    expected = read_files(earlier_book)
    result = CliRunner().invoke(main, ["book", str(earlier_book)])
    assert (result.exit_code, read_files(earlier_book)) == (1, expected)
    assert "A cell of 00_start_here raised." in result.output


def test_sphinx_warning_is_an_error(tmp_path):
    source = write_files(tmp_path / "source", {"index.md": "# Title\n\n[Link](missing.md)"})
    with pytest.raises(BookError, match="missing.md"):
        building.run_sphinx(source, tmp_path / "site")

"""Finding files by content, and the limits on archives."""

import errno
import zipfile

import pytest

from pcalab.grading import collection
from tests.grading.builders import build_notebook, serialize_content, write_file

NOTEBOOK_BYTES = serialize_content(build_notebook("1"))


def collect_export(directory, members):
    export_path = write_file(directory / "export.zip", members)
    (directory / "scratch").mkdir()
    files = collection.Collector(directory / "scratch").collect_files(
        [export_path], excluded_paths=[]
    )
    return {file.name.relative_to(export_path).as_posix(): file for file in files}


def test_files_are_classified_by_content(tmp_path):
    notebooks = {
        "a.ipynb.json": NOTEBOOK_BYTES,
        "b.txt": b"\xef\xbb\xbf" + NOTEBOOK_BYTES,
        "c": NOTEBOOK_BYTES,
    }
    attachments = {"d.ipynb.pdf": b"%PDF", "e.json": b'{"a": 1}', "f.xlsx": {"xl/a.xml": b""}}
    hidden_files = {"__MACOSX/._a.ipynb": b"", ".ipynb_checkpoints/a.ipynb": NOTEBOOK_BYTES}
    renamed_archive = {"g.ipynb": {"dir\\h.ipynb": NOTEBOOK_BYTES}}
    files = collect_export(tmp_path, notebooks | attachments | hidden_files | renamed_archive)
    assert [name for name in files if not files[name].error] == [*notebooks, "g.ipynb/dir/h.ipynb"]
    assert [name for name in files if files[name].error] == list(attachments)


def test_members_are_extracted_inside_scratch_directory_without_overwriting(tmp_path):
    names = ["../../../a.ipynb", "A.ipynb", f"{tmp_path.as_posix()}/b.ipynb"]
    files = collect_export(tmp_path, {name: name.encode() for name in names})
    assert sorted(file.path.read_bytes().decode() for file in files.values()) == sorted(names)
    assert all(file.path.resolve().is_relative_to(tmp_path / "scratch") for file in files.values())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["export.zip", "scratch"]


@pytest.mark.parametrize(
    ("limit_name", "value", "message"),
    [
        ("MAX_ARCHIVE_DEPTH", 1, "nested more than 1 deep"),
        ("MAX_ARCHIVE_MEMBERS", 2, "over 2 files"),
        ("MAX_NESTED_ARCHIVE_BYTES", 100_000, "over 0.1 MB"),
        ("MAX_EXTRACTED_BYTES", 100_000, "GB in all"),
    ],
)
def test_archive_over_limit_affects_no_other_file(
    tmp_path, monkeypatch, limit_name, value, message
):
    monkeypatch.setattr(collection, limit_name, value)
    files = collect_export(
        tmp_path, {"a.zip": {"a.ipynb": bytes(200_000)}, "b.ipynb": NOTEBOOK_BYTES}
    )
    assert message in files["a.zip"].error
    assert not files["b.ipynb"].error


def test_corrupt_member_affects_no_other_file(tmp_path):
    archive = bytearray(serialize_content({"a.ipynb": NOTEBOOK_BYTES, "b.ipynb": NOTEBOOK_BYTES}))
    archive[50] ^= 0xFF
    files = collect_export(tmp_path, bytes(archive))
    assert "cannot be extracted" in files["a.ipynb"].error
    assert not files["b.ipynb"].error


def test_enospc_propagates_from_extraction(tmp_path, monkeypatch):
    def raise_disk_full(*arguments):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(zipfile.ZipFile, "extract", raise_disk_full)
    with pytest.raises(OSError, match="No space left"):
        collect_export(tmp_path, {"a.ipynb": NOTEBOOK_BYTES})

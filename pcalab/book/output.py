"""Copy a built site to the output directory, replacing only the files of an earlier book."""

import shutil
from pathlib import Path

from pcalab.book.errors import BookError

MANIFEST_NAME = ".pcalab-book"  # Lists the files that the last build wrote.


def validate_output_directory(output_directory: Path) -> None:
    """Raise BookError unless `output_directory` is missing, is empty, or holds an earlier book."""
    if not output_directory.exists() or (output_directory / MANIFEST_NAME).is_file():
        return
    if not output_directory.is_dir() or any(output_directory.iterdir()):
        raise BookError(
            f"{output_directory} is neither an empty directory nor an earlier book, so it was "
            "left unchanged. Give a new directory, as in `pcalab book site`."
        )


def publish_site(site_directory: Path, output_directory: Path) -> None:
    """Copy the site. Files that were added to an earlier book, such as CNAME, are kept.

    Raises:
        BookError: `output_directory` is not a book, or an added file would be overwritten.
    """
    validate_output_directory(output_directory)
    manifest_path = output_directory / MANIFEST_NAME
    manifest = manifest_path.read_text(encoding="utf-8") if manifest_path.exists() else ""
    existing_names, new_names = _list_files(output_directory), _list_files(site_directory)
    old_names = existing_names & set(manifest.splitlines())
    if conflicts := sorted((existing_names - old_names) & new_names):
        raise BookError(f"Move {output_directory / conflicts[0]}: the book would overwrite it.")
    for name in old_names:
        (output_directory / name).unlink()
    for parent in sorted({parent for name in old_names for parent in Path(name).parents})[:0:-1]:
        if not any((output_directory / parent).iterdir()):
            (output_directory / parent).rmdir()
    output_directory.mkdir(parents=True, exist_ok=True)
    # The manifest comes first, so that the next build can replace an interrupted copy.
    manifest_path.write_text("\n".join(sorted(new_names)), encoding="utf-8")
    for name in new_names:
        (output_directory / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site_directory / name, output_directory / name)


def _list_files(directory: Path) -> set[str]:
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix() for path in paths}

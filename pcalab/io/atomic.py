"""Atomic file writes: a reader never observes a partially written file."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def write_atomically(path: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a temporary path in the same directory, and rename it to `path` on success.

    Raises:
        FileExistsError: `path` exists and `overwrite` is false.
    """
    temporary_path = path.with_name(f".{secrets.token_hex(8)}{path.suffix}")
    try:
        yield temporary_path
        with temporary_path.open("r+b") as stream:
            os.fsync(stream.fileno())  # Some file systems report a full disk only here.
        if overwrite:
            temporary_path.replace(path)
        else:
            _move_exclusively(temporary_path, path)
    finally:
        temporary_path.unlink(missing_ok=True)


def _move_exclusively(source: Path, destination: Path) -> None:
    try:
        destination.hardlink_to(source)  # Unlike a rename, a link never replaces a file.
    except FileExistsError:
        raise
    except OSError:  # FAT and some network file systems have no hard links.
        destination.touch(exist_ok=False)
        source.replace(destination)

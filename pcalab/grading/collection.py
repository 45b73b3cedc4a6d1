"""List the submitted files, classified by content, and extract zip archives."""

import errno
import os
import re
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pcalab.errors import DataError

MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVE_MEMBERS = 50_000  # over all archives
MAX_EXTRACTED_BYTES = 4_000_000_000  # over all archives
MAX_NESTED_ARCHIVE_BYTES = 500_000_000  # so that one student cannot exhaust the class's quota
HEADER_BYTES = 65_536
NOTEBOOK_PATTERN = re.compile(rb'\W*\{.*?"(cells|cell_type|nbformat)"\s*:', re.DOTALL)


@dataclass(frozen=True)
class SubmittedFile:
    """A file of an export.

    Attributes:
        name: the path to report, in which an archive appears as a directory.
        path: the location on disk.
        error: why the file cannot be graded, if that is known without parsing it.
        is_attachment: whether it is neither a notebook nor an archive that may hold one.
    """

    name: Path
    path: Path
    error: str = ""
    is_attachment: bool = False


class Collector:
    """Lists files, and extracts archives below `scratch_directory` within the size limits."""

    def __init__(self, scratch_directory: Path) -> None:
        self._scratch_directory = scratch_directory
        self._byte_count = self._member_count = 0

    def collect_files(
        self, paths: Iterable[Path], excluded_paths: Iterable[Path]
    ) -> list[SubmittedFile]:
        """Return every file in `paths` once, except hidden files and `excluded_paths`."""
        visited_paths = {os.path.realpath(path) for path in excluded_paths}
        files: list[SubmittedFile] = []
        for root in paths:
            for path in _walk_directory(root) if root.is_dir() else [root]:
                if (real_path := os.path.realpath(path)) not in visited_paths:
                    visited_paths.add(real_path)
                    files += self._classify_file(path, path, depth=0)
        return files

    def _classify_file(self, name: Path, path: Path, depth: int) -> list[SubmittedFile]:
        try:
            with path.open("rb") as stream:
                header = stream.read(HEADER_BYTES)
        except OSError as error:
            return [SubmittedFile(name, path, f"It cannot be read: {error.strerror}.")]
        if header.startswith(b"PK\x03\x04") or name.suffix.lower() == ".zip":
            try:
                members = list(self._extract_archive(name, path, depth + 1))
            except DataError as error:
                return [SubmittedFile(name, path, str(error))]
            is_export = depth == 0 and name.suffix.lower() == ".zip"
            if any(is_export or not member.is_attachment for member in members):
                return members
            # Spreadsheets and other documents are zip archives too.
        elif NOTEBOOK_PATTERN.match(header) or name.suffix.lower() == ".ipynb":
            return [SubmittedFile(name, path)]
        return [SubmittedFile(name, path, "Not a notebook, or a zip archive of one.", True)]

    def _extract_archive(self, name: Path, path: Path, depth: int) -> Iterator[SubmittedFile]:
        try:
            archive = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise DataError(f"The zip archive is damaged: {error}.") from None
        with archive:
            self._reserve_quota(archive.infolist(), depth)
            directory = Path(tempfile.mkdtemp(dir=self._scratch_directory))
            occurrence_counts: Counter[str] = Counter()
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                member.filename = member.filename.replace("\\", "/")  # as some Windows tools write
                path_parts = [
                    part for part in PurePosixPath(member.filename).parts if part not in ("/", "..")
                ]
                if member.is_dir() or any(map(_is_hidden, path_parts)):
                    continue
                member_name = name.joinpath(*path_parts)
                # Members with equal names go to separate directories, so that none is overwritten.
                casefolded_path = "/".join(path_parts).casefold()
                occurrence_counts[casefolded_path] += 1
                try:  # ZipFile.extract drops the drive, root and ".." components of a name.
                    extracted_path = archive.extract(
                        member, directory / str(occurrence_counts[casefolded_path])
                    )
                except Exception as error:  # Each decompressor has its own exception types.
                    raise_if_disk_is_full(error)
                    reason = "it is encrypted" if member.flag_bits & 1 else error
                    message = f"The file cannot be extracted: {reason}."
                    yield SubmittedFile(member_name, path, message)
                else:
                    yield from self._classify_file(member_name, Path(extracted_path), depth)

    def _reserve_quota(self, members: list[zipfile.ZipInfo], depth: int) -> None:
        # zipfile extracts at most `file_size` bytes of each member.
        byte_count = sum(member.file_size for member in members)
        if depth > MAX_ARCHIVE_DEPTH:
            raise DataError(f"Archives are nested more than {MAX_ARCHIVE_DEPTH} deep.")
        if depth > 1 and byte_count > MAX_NESTED_ARCHIVE_BYTES:
            raise DataError(f"The archive expands to over {MAX_NESTED_ARCHIVE_BYTES / 1e6:g} MB.")
        if self._byte_count + byte_count > MAX_EXTRACTED_BYTES:
            raise DataError(f"The archives expand to over {MAX_EXTRACTED_BYTES / 1e9:g} GB in all.")
        if self._member_count + len(members) > MAX_ARCHIVE_MEMBERS:
            raise DataError(f"The archives hold over {MAX_ARCHIVE_MEMBERS:,} files in all.")
        self._byte_count += byte_count
        self._member_count += len(members)


def raise_if_disk_is_full(error: Exception) -> None:
    """Re-raise a full-disk error, which must abort the run and not lower a student's score."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        raise error


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__")


def _walk_directory(root: Path) -> Iterator[Path]:
    errors: list[OSError] = []
    for directory, subdirectories, names in os.walk(root, onerror=errors.append):
        subdirectories[:] = sorted(name for name in subdirectories if not _is_hidden(name))
        paths = (Path(directory, name) for name in sorted(names) if not _is_hidden(name))
        yield from (path for path in paths if not path.is_fifo())  # Opening a FIFO blocks.
    yield from (Path(error.filename) for error in errors)  # Unreadable directories are reported.

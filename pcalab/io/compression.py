"""Open a file that may be compressed, and enforce the size limits while decompressing it."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from pcalab.validation.limits import validate_file_size

CHUNK_BYTES = 1 << 20
SIGNATURES = {
    "gzip": [b"\x1f\x8b"],
    "bz2": [b"BZh%d" % level for level in range(1, 10)],
    "xz": [b"\xfd7zXZ"],
}
OPEN_FUNCTIONS: dict[str | None, Callable[..., IO[Any]]] = {
    "gzip": gzip.open,
    "bz2": bz2.open,
    "xz": lzma.open,
    None: open,
}


def has_signature(path: Path, *signatures: bytes) -> bool:
    """Return whether the file starts with one of `signatures`."""
    with path.open("rb") as stream:
        return stream.read(8).startswith(signatures)


def detect_compression(path: Path) -> str | None:
    """Return pandas' name for the file's compression, or None."""
    return next((name for name in SIGNATURES if has_signature(path, *SIGNATURES[name])), None)


def open_decompressed(path: Path, mode: str = "rb", encoding: str | None = None) -> IO[Any]:
    """Open the decompressed content for reading."""
    return OPEN_FUNCTIONS[detect_compression(path)](path, mode, encoding=encoding)


def iterate_chunks(path: Path) -> Iterator[bytes]:
    """Yield the decompressed content. Raise `DataError` as soon as it exceeds a limit."""
    file_size, decompressed_size = path.stat().st_size, 0
    validate_file_size(file_size, file_size)
    with open_decompressed(path) as stream:
        while chunk := stream.read(CHUNK_BYTES):
            decompressed_size += len(chunk)
            validate_file_size(decompressed_size, file_size)
            yield chunk

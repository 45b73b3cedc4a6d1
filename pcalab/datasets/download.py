"""Download and cache the IBD file, which the project may not redistribute."""

import hashlib
import os
import ssl
import time
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import platformdirs
import truststore
from tqdm import tqdm

from pcalab.errors import DataError
from pcalab.io.atomic import write_atomically

FILE_NAME = "vsn28Exprd.rds"
SHA256 = "bf59e1fad82c8d0736a7fb8f64e5fc1cc294a87c451dc85af0ee790dca60e144"
URLS = (
    f"https://web.stanford.edu/class/bios221/Pune/data/{FILE_NAME}",
    "https://raw.githubusercontent.com/aef1004/modern_stats/"
    f"8570257c263a24c01935d6d73162c2fac35ac787/data/{FILE_NAME}",
)
TIMEOUT_SECONDS = 15
MAX_ATTEMPTS = 3
RETRY_DELAY_SECONDS = 0.5
CHUNK_BYTES = 65_536


def fetch_ibd_file() -> Path:
    """Return the verified file's path in PCALAB_DATA if set, otherwise in the user cache.

    Raises:
        DataError: The file is missing or corrupt, and downloading is disabled or fails.
    """
    path = _get_local_path()
    if not (file_error := _describe_file_error(path)):
        return path
    if os.environ.get("PCALAB_DATA"):
        errors = [f"PCALAB_DATA is set, but {file_error}."]
    elif os.environ.get("PCALAB_OFFLINE", "") not in ("", "0"):
        errors = [f"PCALAB_OFFLINE disables the download, and {file_error}."]
    else:
        errors = []
        for url in URLS:
            if not (error := _download_with_retries(url, path)):
                return path
            errors.append(f"{url} failed: {error}")
    raise DataError(
        "The IBD data are not available.\n"
        + "\n".join(errors)
        + f"\nTo install the file manually, download {FILE_NAME} from\n  "
        + "\nor\n  ".join(URLS)
        + f"\nto {path.parent}, or to a directory named by the environment variable PCALAB_DATA."
    )


def is_ibd_cached() -> bool:
    """Return whether a valid copy of the file is available without a download."""
    return _describe_file_error(_get_local_path()) is None


def _get_local_path() -> Path:
    directory = os.environ.get("PCALAB_DATA") or platformdirs.user_cache_dir("pcalab")
    return Path(directory).expanduser() / FILE_NAME


def _describe_file_error(path: Path) -> str | None:
    """Return the reason why the file is invalid, or None if its checksum matches."""
    try:
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        return f"{path} cannot be read ({error.strerror})"
    return None if digest == SHA256 else f"{path} has the wrong checksum"


def _download_with_retries(url: str, path: Path) -> Exception | None:
    """Return the last error, or None on success. Timeouts and client errors are not retried."""
    for attempt in range(MAX_ATTEMPTS):
        time.sleep(attempt * RETRY_DELAY_SECONDS)
        try:
            _download_file(url, path)
            return None
        except (OSError, HTTPException) as error:
            last_error = error
            if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
                break
            if isinstance(getattr(error, "reason", error), TimeoutError):
                break
    return last_error


def _download_file(url: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    request = Request(url, headers={"User-Agent": "pcalab"})
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # uses the system's certificates
    with (
        urlopen(request, timeout=TIMEOUT_SECONDS, context=context) as response,
        tqdm.wrapattr(response, "read", response.length, desc=FILE_NAME, leave=False) as stream,
    ):
        content = b"".join(iter(lambda: stream.read(CHUNK_BYTES), b""))
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise HTTPException(f"the {len(content):,} bytes received have the wrong checksum")
    with write_atomically(path, overwrite=True) as temporary_path:
        temporary_path.write_bytes(content)

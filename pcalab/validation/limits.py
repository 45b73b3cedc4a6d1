"""Size limits for a table, and for the file that holds it."""

from pcalab.errors import DataError

MAX_CELLS = 200_000_000  # 1.6 GB as float64
MAX_SHORT_SIDE = 10_000  # The time of an exact PCA grows with the cube of the shorter side.
MAX_FILE_BYTES = 4_000_000_000  # after decompression
MAX_LINE_BYTES = 32_000_000
MAX_COMPRESSION_RATIO = 250  # A table that is 99% zeros has a ratio of about 100.
RATIO_EXEMPT_BYTES = 100_000_000  # Up to this decompressed size, any ratio is accepted.


def validate_shape(row_count: int, column_count: int) -> None:
    """Raise `DataError` if a table of this shape exceeds the limits. Call it before allocating."""
    if row_count * column_count > MAX_CELLS or min(row_count, column_count) > MAX_SHORT_SIDE:
        raise DataError(
            f"The table has {row_count:,} rows and {column_count:,} columns. The limit is "
            f"{MAX_CELLS:,} cells, with at most {MAX_SHORT_SIDE:,} on the shorter side. "
            "Keep fewer samples or variables."
        )


def validate_file_size(decompressed_bytes: int, compressed_bytes: int) -> None:
    """Raise `DataError` if a file's decompressed size or compression ratio exceeds its limit."""
    if decompressed_bytes > MAX_FILE_BYTES:
        raise DataError(
            f"The file holds more than {MAX_FILE_BYTES / 1e9:g} GB, which is the limit. "
            "Keep fewer samples or variables."
        )
    if decompressed_bytes > max(RATIO_EXEMPT_BYTES, MAX_COMPRESSION_RATIO * compressed_bytes):
        raise DataError(
            f"The file unpacks to more than {MAX_COMPRESSION_RATIO} times its size, which is the "
            "limit. If it is a real table, save it as uncompressed CSV."
        )

"""The exception for a failed build."""


class BookError(Exception):
    """The book cannot be built or written. The message says what to change."""

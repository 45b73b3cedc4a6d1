"""The exception raised for invalid input, and formatting for its messages."""

from collections.abc import Iterable


class DataError(ValueError):
    """Invalid input. The message names the row, column or parameter, and says what to change.

    >>> import pcalab as lab
    >>> lab.pca([[1.0, 2.0]])
    Traceback (most recent call last):
    pcalab.errors.DataError: PCA needs at least two samples...
    """


def format_names(names: Iterable[object], max_count: int = 5) -> str:
    """Quote the first `max_count` names, and count the rest.

    >>> format_names("abcd", max_count=2)
    "'a', 'b' and 2 more"
    """
    names = list(names)
    quoted_names = ", ".join(f"'{name}'" for name in names[:max_count])
    if len(names) <= max_count:
        return quoted_names
    return f"{quoted_names} and {len(names) - max_count:,} more"


def abbreviate_name(name: object, max_length: int = 56) -> str:
    """Elide the middle of a long name. Its end, such as a lineage's species, keeps more characters.

    >>> abbreviate_name("Bacteria|Firmicutes|Bacilli|Gemella", 20), abbreviate_name("mass")
    ('Bacte…acilli|Gemella', 'mass')
    """
    text, head_length = str(name), max_length // 4
    if len(text) <= max_length:
        return text
    return f"{text[:head_length]}…{text[head_length + 1 - max_length :]}"

"""Explain Python errors in a learner's code."""

import re
from textwrap import shorten
from typing import Any

CHECK_PATTERN = re.compile(r"^[^#\n]*?\b(exercises\.)?(\w+)\.check\(", re.MULTILINE)
MAX_ERROR_LENGTH = 160
DECIMAL_POINT_ADVICE = "Python writes a decimal with a point, not a comma."

# The first regular expression that matches "ErrorType: message" selects the advice.
ERROR_ADVICE = {
    r"(InvalidIndex|Key|Type)Error.*slice\(": "A DataFrame's `[ ]` takes column names. To select "
    "by position, use `.iloc`, as in `.iloc[:, :2]`.",
    r"KeyError: \(?(np.int64\()?-?\d": "A table's `[ ]` takes a column's label, `.loc` a row's "
    "label, and `.iloc` a position.",
    r"KeyError.*not found in axis": "`.drop` looks among the rows, unless you write `columns=`.",
    r"KeyError": "No row or column has that label.",
    r"matrices are not aligned": "For `@`, pandas needs the left table's column names to be the "
    "right table's row names. Is one of them transposed, or unlabelled?",
    r"matmul|shape mismatch|not aligned": "For `@`, the left side needs as many columns as the "
    "right side has rows.",
    r"broadcast|Unable to coerce|Length of values": "The shapes do not fit. Check each `axis=`.",
    r"'numpy.ndarray' object has no attribute": "That is a NumPy array, which has no labels and "
    "lacks pandas' methods.",
    r"'(builtin_function_or_)?(method|function)'": "A method needs `()` after its name.",
    r"object is not callable": "That is a value, not a function: leave out the `()`.",
    r"xor|for \^": "In Python, a power is `**`, not `^`.",
    r"truth value of .* is ambiguous": "`if` needs one True or False, not a whole array of them.",
    r"invalid decimal literal.*\d\.[a-z_]+\(": "Put brackets around a calculation before you call "
    "its method, as in `(x**2).sum()`.",
    r"incomplete input|was never closed": "A bracket or a quote is not closed.",
    r"reduction .* with (string|str) dtype": "A column holds text. Select the numeric columns.",
    r"SyntaxError: invalid (character '[°²]|decimal literal)": "Type the number alone, with no "
    "unit or ° sign.",
    r"SyntaxError: leading zeros.*\d,0": DECIMAL_POINT_ADVICE,
    r"SyntaxError: invalid character": "Retype it: Python needs plain quotes and signs.",
    r"SyntaxError: .*(%|\d +[a-z]+)\s*$": "Type the number alone, with no unit or % sign.",
    r"NameError": "Check its spelling, and that the cell that defines or imports it has run.",
}

checked_exercises: set[Any] = set()  # exercises checked in the current cell


def describe_error(error: BaseException) -> str:
    """Return the error's type and abbreviated message, followed by any advice for it.

    >>> describe_error(KeyError("mass"))
    "`KeyError: 'mass'`. No row or column has that label."
    """
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    summary = " ".join(f"{type(error).__name__}: {message}".replace("`", "'").split())
    error_text = f"{summary} {error.text}" if isinstance(error, SyntaxError) else summary
    advice = next(
        (text for pattern, text in ERROR_ADVICE.items() if re.search(pattern, error_text)), ""
    )
    summary = shorten(summary, MAX_ERROR_LENGTH, placeholder=" …")
    period = "" if summary.endswith((".", "?")) else "."
    return f"`{summary}`{period} {advice}".strip()

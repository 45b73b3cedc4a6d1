"""Prevent formula injection: escape CSV text that a spreadsheet would evaluate."""

FORMULA_PREFIXES = ("=", "+", "-", "@")


def escape_formula[Value](value: Value) -> Value | str:
    """Prefix an apostrophe to a string that a spreadsheet would evaluate.

    >>> escape_formula("=1+1"), escape_formula("liver"), escape_formula(-1)
    ("'=1+1", 'liver', -1)
    """
    is_formula = isinstance(value, str) and value.lstrip().startswith(FORMULA_PREFIXES)
    return f"'{value}" if is_formula else value


def unescape_formula(text: str) -> str:
    """Reverse `escape_formula`."""
    return text[1:] if text[:1] == "'" and text[1:].lstrip().startswith(FORMULA_PREFIXES) else text

"""Detect an exercise cell that modifies an existing table in place, which affects later cells."""

import sys
from typing import Any


class TableSnapshot:
    """The DataFrames and Series of `namespace`. With copy-on-write, no values are copied.

    >>> import pandas as pd
    >>> namespace = {"lengths": pd.Series([98, 103])}
    >>> snapshot = TableSnapshot(namespace)
    >>> namespace["lengths"] *= 10
    >>> snapshot.list_modified_names()
    ['lengths']
    """

    def __init__(self, namespace: dict[str, Any]) -> None:
        pandas = sys.modules.get("pandas")
        table_types = (pandas.DataFrame, pandas.Series) if pandas else ()
        self._namespace = namespace
        self._tables: dict[str, tuple[Any, Any]] = {
            name: (value, value.copy(deep=False))
            for name, value in namespace.items()
            if isinstance(value, table_types) and not name.startswith("_")
        }

    def list_modified_names(self) -> list[str]:
        """Return the variables that are bound to the same object, but whose contents differ."""
        return [
            name
            for name, (table, original_table) in self._tables.items()
            if self._namespace.get(name) is table and not original_table.equals(table)
        ]

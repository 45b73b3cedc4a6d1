"""Write a table as CSV that spreadsheets and `read_table` read back unchanged."""

import csv
import os
from pathlib import Path

import pandas as pd

from pcalab.errors import DataError
from pcalab.io.atomic import write_atomically
from pcalab.io.formulas import escape_formula

BINARY_SUFFIXES = {".xlsx", ".xls", ".xlsm", ".ods", ".rds", ".rdata", ".parquet", ".gz", ".zip"}


def write_table(table: pd.DataFrame, path: str | os.PathLike[str], simulated: bool = False) -> None:
    """Write a new CSV file atomically.

    Text is quoted. Text that a spreadsheet would evaluate as a formula gets an apostrophe, which
    `read_table` removes.

    Args:
        table: the table to write, with its index as the first column.
        path: the file to create. A .tsv file is separated by tabs.
        simulated: whether to mark the data as simulated in a first line. `table.attrs` can too.

    Raises:
        DataError: if `path` exists, has the suffix of a binary format, or cannot be written.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = Path(directory, "scores.csv")
    ...     write_table(pd.DataFrame({"PC1": [-0.5, 2]}, ["007", "=1+1"]), path)
    ...     print(path.read_text(encoding="utf-8-sig"))
    "name","PC1"
    "007",-0.5
    "'=1+1",2.0
    """
    path = Path(path).expanduser()
    if path.suffix.lower() in BINARY_SUFFIXES:
        raise DataError(f"write_table writes CSV, not {path.suffix}. Use '{path.stem}.csv'.")
    escaped_table = pd.DataFrame(table).rename(index=escape_formula, columns=escape_formula)
    for index, dtype in enumerate(escaped_table.dtypes):
        if dtype.kind == "O":
            column = escaped_table.iloc[:, index].astype(object)
            escaped_table.isetitem(index, column.map(escape_formula))
    try:
        # Excel recognises UTF-8 only by its byte-order mark.
        with (
            write_atomically(path) as temporary_path,
            temporary_path.open("w", encoding="utf-8-sig", newline="") as stream,
        ):
            if simulated or table.attrs.get("simulated"):
                stream.write("# Simulated data\n")
            escaped_table.to_csv(
                stream,
                sep="\t" if path.suffix.lower() == ".tsv" else ",",
                index_label=[escape_formula(name or "name") for name in escaped_table.index.names],
                quoting=csv.QUOTE_NONNUMERIC,
                lineterminator="\n",
            )
    except FileExistsError:
        raise DataError(f"'{path}' already exists. Choose another name, or delete it.") from None
    except FileNotFoundError:
        raise DataError(f"There is no directory '{path.parent}'. Create it first.") from None
    except OSError as error:
        raise DataError(f"'{path}' cannot be written: {error.strerror}.") from None

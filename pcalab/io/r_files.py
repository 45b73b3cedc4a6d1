"""Parse a data frame or matrix that R saved with saveRDS or save."""

import re
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata
from rdata.conversion import DEFAULT_CLASS_MAP
from rdata.parser import DEFAULT_ALTREP_MAP

from pcalab.errors import DataError
from pcalab.io.compression import iterate_chunks
from pcalab.io.layout import Layout, ReadOptions, assign_column_roles
from pcalab.io.number_parsing import format_cell
from pcalab.io.rows import HEAD_ROW_COUNT, MIN_HEAD_ROW_COUNT
from pcalab.validation import limits
from pcalab.validation.measurements import validate_unique_names

SAVE_HINT = "In R, save a data frame or a matrix with saveRDS(x, file) or write.csv(x, file)."
# An XDR stream starts with a header, then the type and length of a list (0x13), if it is a data
# frame, and of a logical, integer or double vector. See "R Internals", section 1.8.
FIRST_VECTOR_PATTERN = re.compile(
    rb"X\n.{12}(?:\0\0\0.[-.\w]+)?(?:\0\0.\x13(?P<columns>.{4}))?\0\0.[\n\r\x0e](?P<rows>.{4})",
    re.DOTALL,
)


def read_r_file(
    path: Path, object_name: str | int | None, options: ReadOptions
) -> tuple[Layout, pd.DataFrame]:
    """Return the layout and cells of the table. Row names, if any, become the first column."""
    tables = {name: _to_dataframe(value) for name, value in _load_objects(path).items()}
    table_names = [name for name, table in tables.items() if table is not None and table.size]
    if not table_names:
        raise DataError(f"The file holds neither a data frame nor a matrix with data. {SAVE_HINT}")
    if object_name is None and len(table_names) == 1:
        object_name = table_names[0]
    if object_name not in table_names:
        sheet_options = " or ".join(f"sheet={name!r}" for name in table_names[:20])
        raise DataError(f"Choose one of the file's tables: pass {sheet_options}.")
    cells: Any = tables[object_name]
    limits.validate_shape(*cells.shape)
    if not isinstance(cells.index, pd.RangeIndex):
        cells = cells.reset_index(names="", allow_duplicates=True).astype({"": str})
    headings = list(map(format_cell, cells.columns))
    cells = cells.set_axis(range(len(headings)), axis="columns")
    # R stores column types, so a factor with the levels 1 and 2 stays a label.
    is_text = [dtype.kind not in "fiu" for dtype in cells.dtypes]
    layout = Layout(headings, set(np.flatnonzero(is_text).tolist()))
    head_row_count = HEAD_ROW_COUNT if len(headings) < 1000 else MIN_HEAD_ROW_COUNT
    head_cells = cells.head(head_row_count).to_numpy(object, na_value="")
    head_columns = [tuple(map(format_cell, column)) for column in head_cells.T]
    assign_column_roles(layout, head_columns, options)
    numbers = cells[layout.numeric_columns].to_numpy(float, na_value=np.nan)
    numbers = np.where(np.isnan(numbers), np.nan, numbers)  # R's NA is a signalling NaN.
    texts = cells[sorted(layout.text_columns)].astype(object).reset_index(drop=True).fillna("")
    return layout, pd.concat([pd.DataFrame(numbers, columns=layout.numeric_columns), texts], axis=1)


def _load_objects(path: Path) -> dict[Any, Any]:
    chunks = iterate_chunks(path)
    first_chunk = next(chunks, b"")
    if match := FIRST_VECTOR_PATTERN.match(first_chunk):
        column_count = int.from_bytes(match["columns"] or b"\x01")
        limits.validate_shape(int.from_bytes(match["rows"]), column_count)
    if sum(map(len, chunks)) > 8.1 * limits.MAX_CELLS:
        raise DataError(f"The file holds more than {limits.MAX_CELLS:,} cells, which is the limit.")
    constructors = {
        **DEFAULT_CLASS_MAP,
        "data.frame": _construct_dataframe,
        "integer64": _construct_integer64,
        "Date": lambda days, _: pd.to_datetime(days, unit="D").strftime("%Y-%m-%d"),
        "POSIXct": _construct_datetimes,
    }
    altrep_constructors = {
        name: _add_length_check(constructor) if name.startswith(b"compact") else constructor
        for name, constructor in DEFAULT_ALTREP_MAP.items()
    }
    try:
        # rdata warns about subclasses, such as tibbles, that it reads as their base class.
        with warnings.catch_warnings(action="ignore"):
            content = rdata.read_rds(
                path, constructor_dict=constructors, altrep_constructor_dict=altrep_constructors
            )
    except DataError, MemoryError:
        raise
    except Exception as error:  # rdata has no exception class of its own.
        raise DataError(f"This cannot be read as an R data file. {SAVE_HINT}") from error
    is_workspace = first_chunk.startswith(b"RD")
    return {str(name): value for name, value in content.items()} if is_workspace else {"": content}


def _construct_dataframe(columns: Any, attributes: Mapping[str, Any]) -> pd.DataFrame:
    # rdata would keep only the last of two columns with the same name.
    validate_unique_names(pd.Index(attributes["names"]), "column")
    return DEFAULT_CLASS_MAP["data.frame"](columns, attributes)


def _construct_integer64(doubles: np.ndarray, attributes: Mapping[str, Any]) -> Any:
    """Reinterpret bit64's doubles as int64, in which the minimum value encodes NA."""
    integers = np.asarray(doubles).view(np.int64)
    return pd.arrays.IntegerArray(integers, integers == np.iinfo(np.int64).min)


def _construct_datetimes(seconds: np.ndarray, attributes: Mapping[str, Any]) -> pd.Index:
    time_zone = str(np.ravel(attributes.get("tzone", ""))[0]) or "UTC"
    times = pd.to_datetime(seconds, unit="s", utc=True).tz_convert(time_zone)
    return times.tz_localize(None).astype(str)


def _add_length_check(constructor: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Wrap `constructor` to validate the length of a compact ALTREP sequence, such as 1:1e9."""

    def construct_within_limit(state: Any) -> Any:
        limits.validate_shape(int(state.value[0]), 1)
        return constructor(state)

    return construct_within_limit


def _to_dataframe(value: Any) -> pd.DataFrame | None:
    if getattr(value, "ndim", None) != 2:
        return None
    table = value.to_pandas() if hasattr(value, "to_pandas") else pd.DataFrame(value)
    if isinstance(table.columns, pd.RangeIndex):
        table.columns = [f"V{index + 1}" for index in table.columns]  # R's default names
    return table

"""Convert parsed cells to a table of samples, and record the excluded rows and columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcalab.errors import DataError, format_names
from pcalab.io.formats import COUNTER_PATTERN, COUNTER_ROW_NAMES
from pcalab.io.headings import SUMMARY_PATTERN, get_name_template, is_name_heading
from pcalab.io.layout import Layout, ReadOptions
from pcalab.io.number_parsing import (
    MISSING_VALUE_TOKENS,
    NumberParser,
    compute_text_score,
    format_cell,
    is_number,
    is_text_label,
)
from pcalab.io.sample_columns import find_sample_columns
from pcalab.io.summaries import MAX_SUMMARY_COUNT, choose_subsample_indices, find_summaries
from pcalab.validation.measurements import validate_unique_names

INDEX_HINT = "pass the column that names the rows as index, or index=False if none does."
MAX_SEARCHED_NAMES = 5_000


@dataclass
class CellGrid:
    """A table's cells by type. Rows and columns are labelled by their positions in the file.

    Attributes:
        numbers: the numeric columns, with NaN where a cell is not a number.
        unparsed_text: for the numeric columns that contain any text, that text, and None elsewhere.
        texts: the text columns.
    """

    numbers: pd.DataFrame
    unparsed_text: pd.DataFrame
    texts: pd.DataFrame


def assemble_table(
    cells: pd.DataFrame, layout: Layout, parser: NumberParser, options: ReadOptions
) -> pd.DataFrame:
    """Return the labelled table, and append to `layout.notes`."""
    if layout.row_count not in (None, len(cells)):
        raise DataError(
            f"The file declares {layout.row_count:,} rows, but has {len(cells):,}. "
            "Copy it again, or correct the declared count."
        )
    is_transposed = options.samples == "columns"
    named_columns = {index for index, heading in enumerate(layout.headings) if heading}
    if is_transposed and (layout.data_columns or not named_columns & set(layout.numeric_columns)):
        # These columns are samples even if they are mostly text, as in a sheet of metadata.
        layout.text_columns -= set(layout.data_columns or named_columns) - {layout.name_column}
        layout.data_columns = [index for index in layout.numeric_columns if index in named_columns]
    grid = _parse_cells(cells, layout, parser)
    _exclude_rows(grid, layout, options.exclude_rows)
    row_names = _extract_row_names(grid, layout, options)
    _drop_unnamed_columns(grid, layout)
    if grid.numbers.empty and (is_transposed or grid.texts.empty):
        raise DataError(
            "The file has no columns of values beside its names. If it should, pass the "
            "character between its cells as the separator option."
        )
    if is_transposed:
        return _transpose_grid(grid, layout, row_names)
    table = _combine_columns(grid)
    headings = pd.Index(layout.headings)[table.columns]
    validate_unique_names(headings, "column")
    return table.set_axis(headings, axis="columns").set_axis(row_names)


def _transpose_grid(grid: CellGrid, layout: Layout, row_names: pd.Index) -> pd.DataFrame:
    """Return a row for each sample column, with the annotation rows as the first columns."""
    headings = pd.Index(layout.headings)
    sample_columns = _select_sample_columns(grid, layout)
    try:
        validate_unique_names(headings[sample_columns], "sample")
    except DataError as error:
        raise DataError(f"{error} Or select the samples with the columns option.") from None
    values = grid.numbers[sample_columns].to_numpy().T
    text_rows = grid.unparsed_text.filter(items=sample_columns).dropna(how="all")
    unparsed_text = text_rows.T.reindex(sample_columns)
    numbers = pd.DataFrame(values, sample_columns, grid.numbers.index, copy=False)
    table = _combine_columns(CellGrid(numbers, unparsed_text, pd.DataFrame(index=sample_columns)))
    table = table.set_axis(row_names, axis="columns")
    if layout.annotation_rows:
        name_column = layout.name_column or layout.first_column
        metadata_columns = [
            _convert_to_labels(
                pd.Series(row.cells, name=row.cells[name_column] or f"line {row.line}")
            )
            for row in layout.annotation_rows
        ]
        metadata = pd.concat(metadata_columns, axis="columns").loc[sample_columns]
        table = pd.concat([metadata, table], axis="columns")
        validate_unique_names(table.columns, "variable")
        metadata_names = format_names(metadata.columns)
        layout.notes.insert(0, f"Read as metadata of the samples: {metadata_names}.")
    return table.set_axis(headings[sample_columns]).rename_axis(columns=row_names.name)


def _parse_cells(cells: pd.DataFrame, layout: Layout, parser: NumberParser) -> CellGrid:
    numbers, unparsed_text = cells[layout.numeric_columns], {}
    if len(object_columns := numbers.select_dtypes(exclude=[np.float64, np.int64]).columns):
        parsed_columns = {}
        for index in object_columns:
            parsed_columns[index], unparsed_cells = parser.parse_column(
                numbers[index], layout.headings[index]
            )
            if unparsed_cells.any():
                unparsed_text[index] = unparsed_cells
        column_blocks = [
            numbers.drop(columns=object_columns),
            pd.DataFrame(parsed_columns, numbers.index),
        ]
        numbers = pd.concat(column_blocks, axis="columns").sort_index(axis="columns")
    texts = {index: _format_cells(cells[index]) for index in sorted(layout.text_columns)}
    return CellGrid(
        numbers,
        pd.DataFrame(unparsed_text, cells.index, dtype=object),
        pd.DataFrame(texts, cells.index, dtype=object),
    )


def _format_cells(column: pd.Series) -> np.ndarray:
    """Apply `format_cell`. Fast path: skip it if no cell has whitespace or quotes to strip."""
    cells = column.to_numpy(object)
    if pd.api.types.infer_dtype(cells, skipna=False) == "string":
        joined_text = "\0".join(["", *cells, ""])
        if joined_text.isascii() and not any(
            substring in joined_text for substring in ("'", "\t", " \0", "\0 ", "\n")
        ):
            return cells
    return np.array([format_cell(cell) for cell in cells], dtype=object)


def _exclude_rows(grid: CellGrid, layout: Layout, exclude_rows: list[str] | None) -> None:
    """Drop counters, summaries and `exclude_rows`. If that is None, reject ambiguous rows."""
    name_column = layout.first_column if layout.name_column is None else layout.name_column
    if (names := grid.texts.get(name_column)) is None:
        names = grid.unparsed_text.reindex(columns=[name_column], fill_value="")[name_column]
        names = names.astype(object).fillna("")
    if exclude_rows and (unknown_names := set(exclude_rows) - set(names)):
        raise DataError(
            f"No row is named {format_names(unknown_names)}, as in the exclude_rows option."
        )
    head_names = names.head(MAX_SEARCHED_NAMES).tolist()
    counter_names = [*COUNTER_ROW_NAMES, *filter(COUNTER_PATTERN.fullmatch, head_names)]
    is_excluded = names.isin([*counter_names, *(exclude_rows or ())]).to_numpy()
    remaining_names = names[~is_excluded]
    subsample = grid.numbers.iloc[:, choose_subsample_indices(*grid.numbers.shape)]
    summary_indices, ambiguous_indices = find_summaries(
        subsample[~is_excluded].to_numpy(float), remaining_names.to_numpy()
    )
    excluded_rows = names.index[is_excluded].union(remaining_names.index[summary_indices])

    if exclude_rows is None and len(grid.numbers.columns):
        candidate_names = [
            *layout.ambiguous_row_names,
            *filter(SUMMARY_PATTERN.fullmatch, head_names),
            *remaining_names.iloc[ambiguous_indices],
            *_find_footer_names(names, layout.trailing_row_count),
        ]
        excluded_names = set(names[excluded_rows])
        ambiguous_names = [
            name for name in dict.fromkeys(candidate_names) if name not in excluded_names
        ]
        if ambiguous_names:
            raise DataError(
                f"Row {format_names(ambiguous_names)} could be data, or summarise or describe the "
                f"other rows. Pass exclude_rows={ambiguous_names!r} if it is not data, or "
                "exclude_rows=[] to keep it."
            )
    if len(excluded_rows):
        formatted_names = format_names(names[excluded_rows].replace("", "(unnamed)"), 10)
        layout.notes.append(f"Rows excluded as summaries or on request: {formatted_names}.")
        grid.numbers, grid.unparsed_text, grid.texts = (
            table.drop(excluded_rows) for table in (grid.numbers, grid.unparsed_text, grid.texts)
        )
    if not len(grid.texts.index):
        raise DataError("There are no data rows below the header.")


def _find_footer_names(names: pd.Series, row_count: int) -> list[str]:
    """Return the last `row_count` names, if their templates differ from the preceding rows'."""
    if not 0 < row_count <= min(MAX_SUMMARY_COUNT, len(names) / 5):
        return []
    templates = list(map(get_name_template, names.tail(row_count + 20)))
    continues_numbering = set(templates[:-row_count]) & set(templates[-row_count:])
    return [] if continues_numbering else names.tail(row_count).tolist()


def _extract_row_names(grid: CellGrid, layout: Layout, options: ReadOptions) -> pd.Index:
    """Remove the name column from `grid` and return it, or return row numbers if there is none."""
    if layout.name_column is None:
        return pd.RangeIndex(len(grid.texts))
    heading = layout.headings[layout.name_column]
    names = pd.Index(grid.texts[layout.name_column].to_numpy(), dtype=str, name=heading or None)
    may_be_group_column = (
        options.index is None
        and options.samples == "rows"
        and layout.name_column == layout.first_column
        and heading
        and not is_name_heading(heading)
    )
    # If at least 25% of the values are duplicates, they are group labels, not mistyped names.
    if may_be_group_column and not names.is_unique and names.nunique() <= 0.75 * len(names):
        return pd.RangeIndex(len(names))
    column_description = f"column '{heading}'" if heading else "the first column"
    try:
        if "" in names:
            row_index = np.flatnonzero(names == "")[0]
            row_description = (
                f"The row after '{names[row_index - 1]}'" if row_index else "The first row"
            )
            raise DataError(f"{row_description} has no name. Name or delete it.")
        validate_unique_names(names, "sample" if options.samples == "rows" else "variable")
    except DataError as error:
        raise DataError(
            f"{error} The names are from {column_description}; otherwise {INDEX_HINT}"
        ) from None
    del grid.texts[layout.name_column]
    return names


def _drop_unnamed_columns(grid: CellGrid, layout: Layout) -> None:
    """Drop empty columns without a heading. Assign headings to label columns, and reject others."""
    for index, heading in enumerate(layout.headings):
        if heading:
            continue
        has_text = index in grid.texts and not grid.texts[index].isin(MISSING_VALUE_TOKENS).all()
        has_numbers = index in grid.numbers and (
            index in grid.unparsed_text or grid.numbers[index].count()
        )
        if not (has_text or has_numbers):
            grid.numbers = grid.numbers.drop(columns=index, errors="ignore")
            grid.texts = grid.texts.drop(columns=index, errors="ignore")
        elif index == layout.first_column:
            layout.headings[index] = "row"
            if has_numbers:  # These are row numbers, and another column is the index.
                grid.texts[index] = grid.numbers.pop(index).map(format_cell)
        elif has_text and layout.data_columns is not None:
            layout.headings[index] = str(index + 1)
        else:
            previous_heading = next(filter(None, reversed(layout.headings[:index])), "")
            raise DataError(
                f"Column {index + 1}, after '{previous_heading}', has values but no heading. "
                "Name or delete it. If every heading is one column too far left, move them one to "
                "the right."
            )


def _select_sample_columns(grid: CellGrid, layout: Layout) -> list[int]:
    if layout.data_columns is not None:
        sample_columns = [index for index in layout.data_columns if index in grid.numbers]
    else:
        # A column that is empty in the head rows is classified as numeric, but may hold text.
        text_columns = [
            index
            for index, cells in grid.unparsed_text.items()
            if cells.count() > grid.numbers[index].count()
            and any(map(is_text_label, cells.dropna()))
        ]
        sample_columns = find_sample_columns(
            grid.numbers.drop(columns=text_columns), layout.headings
        )
    if not sample_columns:
        raise DataError("No column holds samples. Name them in the columns option.")
    excluded_columns = sorted({*grid.numbers.columns, *grid.texts.columns} - set(sample_columns))
    if excluded_columns:
        excluded_names = format_names((layout.headings[index] for index in excluded_columns), 10)
        layout.notes.append(f"Columns excluded as annotations of the variables: {excluded_names}.")
    return sample_columns


def _combine_columns(grid: CellGrid) -> pd.DataFrame:
    """Concatenate the tables of `grid`, which has samples in rows, and infer each dtype."""
    numbers = grid.numbers
    converted_columns = {index: _convert_to_labels(cells) for index, cells in grid.texts.items()}
    for index, texts in grid.unparsed_text.items():
        cells = texts.where(texts.notna(), numbers[index].astype(object))
        if numbers[index].count() > texts.count():
            converted_columns[index] = cells  # `pca` reports the text by row and column.
        elif any(map(is_text_label, texts.dropna().unique())):
            converted_columns[index] = _convert_to_labels(cells.map(format_cell))
    # `pca` cannot analyse an all-NaN column, so give it the str dtype of a label column.
    leading_nan_columns = numbers.columns[np.isnan(numbers.iloc[:1].to_numpy(float)[0])]
    all_nan_columns = leading_nan_columns[numbers[leading_nan_columns].isna().all()]
    for index in all_nan_columns.difference(list(converted_columns)):
        converted_columns[index] = pd.Series(np.nan, numbers.index, dtype=str)
    # Workbooks and R store integers as floats. Test 100 rows first, to skip most columns.
    float_columns = numbers.select_dtypes(np.float64)
    float_columns = float_columns.loc[:, _find_integer_columns(float_columns.head(100).to_numpy())]
    is_integer = _find_integer_columns(float_columns.to_numpy())
    integer_columns = float_columns.loc[:, is_integer].astype(np.int64)
    if not converted_columns and integer_columns.empty:
        return numbers
    numbers = numbers.drop(columns=[*converted_columns, *integer_columns.columns], errors="ignore")
    column_blocks = [numbers, integer_columns, pd.DataFrame(converted_columns, numbers.index)]
    return pd.concat(column_blocks, axis="columns").sort_index(axis="columns")


def _find_integer_columns(values: np.ndarray) -> np.ndarray:
    """Return a mask of the columns whose values all convert to int64 exactly."""
    return ((values == np.round(values)) & (np.abs(values) < 2**53)).all(axis=0)


def _convert_to_labels(cells: pd.Series) -> pd.Series:
    labels = cells.astype(str).mask(cells.isin(MISSING_VALUE_TOKENS))
    head_labels = labels.head(1000).dropna().tolist()
    # `pca` would analyse a text column that holds mostly, but not only, numbers.
    is_mixed = compute_text_score(head_labels) < 0 and not all(map(is_number, head_labels))
    return labels.astype("category") if is_mixed else labels

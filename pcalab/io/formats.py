"""Parsers for file formats that declare their layout, and so bypass layout inference."""

import re
from dataclasses import dataclass, field

from pcalab.io.rows import Row

# The read-assignment counters that STAR (--quantMode GeneCounts) and htseq-count list as genes.
COUNTER_ROW_NAMES = ["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"] + [
    prefix + name
    for prefix in ("", "__")
    for name in ("no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique")
]
# HUMAnN's counters, which it also lists by taxon.
COUNTER_PATTERN = re.compile(r"UN(MAPPED|INTEGRATED|GROUPED)(\|.*)?")
# Format name, leading headings, the column of row names, and the orientation of the samples.
FIXED_HEADERS = [
    ("mothur", ["label", "Group", "numOtus"], 1, "rows"),
    ("PLINK", ["FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"], 1, "rows"),
    ("featureCounts", ["Geneid", "Chr", "Start", "End", "Strand", "Length"], 0, "columns"),
]


@dataclass
class FormatDeclaration:
    """The layout that a file format declares. Columns are 0-based indices.

    Attributes:
        samples: the orientation, as in `read_table`.
        label_columns: the non-data columns, regardless of their content.
        has_complete_label_list: whether every numeric column outside `label_columns` is data.
        annotation_rows: rows that describe the samples, named by their first cell.
        directive_lines: lines below the header that are not data.
        row_count: the number of data rows, if declared.
    """

    name: str
    header: Row
    samples: str
    name_column: int = 0
    label_columns: set[int] = field(default_factory=set)
    has_complete_label_list: bool = True
    annotation_rows: list[Row] = field(default_factory=list)
    directive_lines: set[int] = field(default_factory=set)
    row_count: int | None = None


def find_declaration(head_rows: list[Row]) -> FormatDeclaration | None:
    """Return the declaration of the first format that matches `head_rows`, or None."""
    parsers = (_parse_gct, _parse_geo, _parse_qiime, _parse_fixed_header)
    return next(filter(None, (parse(head_rows) for parse in parsers)), None)


def _parse_gct(head_rows: list[Row]) -> FormatDeclaration | None:
    """Parse GCT: line 2 holds the row and sample counts and, in 1.3, the annotation counts."""
    if len(head_rows) < 3 or head_rows[0].text not in ("#1.2", "#1.3"):
        return None
    dimensions = [int(token) for token in head_rows[1].text.split() if token.isdecimal()]
    if head_rows[0].text == "#1.2":
        dimensions += [1, 0]  # one description column, and no sample annotations
    if len(dimensions) != 4:
        return None
    row_count, _, label_count, annotation_count = dimensions
    return FormatDeclaration(
        "GCT",
        head_rows[2],
        "columns",
        label_columns=set(range(1, label_count + 1)),
        annotation_rows=head_rows[3 : 3 + annotation_count],
        row_count=row_count,
    )


def _parse_geo(head_rows: list[Row]) -> FormatDeclaration | None:
    """Parse a GEO series matrix, whose "!Sample_" lines hold one cell per sample."""
    keys = [row.cells[0] for row in head_rows[:-1]]
    if "!series_matrix_table_begin" not in keys:
        return None
    header = head_rows[keys.index("!series_matrix_table_begin") + 1]
    annotations: dict[str, list[str]] = {}
    for row in head_rows:
        key = row.cells[0].removeprefix("!Sample_")
        if key in ("title", "source_name_ch1") or key.startswith("characteristics_ch"):
            for column, cell in enumerate(row.cells[1 : len(header.cells)], start=1):
                has_tag = key.startswith("characteristics") and ": " in cell
                name, value = cell.split(": ", 1) if has_tag else (key, cell)
                if value:
                    annotations.setdefault(name, [name] + [""] * header.used_width)[column] = value
    annotation_rows = [Row(0, cells) for cells in annotations.values()]
    return FormatDeclaration("GEO", header, "columns", annotation_rows=annotation_rows)


def _parse_qiime(head_rows: list[Row]) -> FormatDeclaration | None:
    """Parse QIIME 2 metadata, whose "#q2:types" directive declares the column types."""
    directive_rows = [row for row in head_rows[1:] if row.cells[0].startswith("#q2:")]
    if not directive_rows:
        return None
    column_types = next((row.cells for row in directive_rows if row.cells[0] == "#q2:types"), [])
    header = head_rows[head_rows.index(directive_rows[0]) - 1]
    label_columns = {
        i for i, type_name in enumerate(column_types) if type_name.lower() not in ("", "numeric")
    }
    return FormatDeclaration(
        "QIIME 2",
        header,
        "rows",
        label_columns=label_columns,
        directive_lines={row.line for row in head_rows if row.cells[0].startswith("#")},
    )


def _parse_fixed_header(head_rows: list[Row]) -> FormatDeclaration | None:
    for format_name, headings, name_column, orientation in FIXED_HEADERS:
        for row in head_rows[:3]:
            if row.cells[: len(headings)] == headings:
                # Users append their own columns to count tables, so the other columns are inferred.
                is_complete = orientation == "rows"
                label_columns = set(range(len(headings)))
                return FormatDeclaration(
                    format_name, row, orientation, name_column, label_columns, is_complete
                )
    return None

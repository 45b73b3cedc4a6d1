"""The steps of chapter 11's analysis template. Errors name the notebook setting to change."""

from pcalab.template.errors import report_errors
from pcalab.template.inputs import read_data, split_data
from pcalab.template.preprocessing import choose_preprocessing
from pcalab.template.results import choose_columns, compare_groups, export_results

__all__ = [
    "choose_columns",
    "choose_preprocessing",
    "compare_groups",
    "export_results",
    "read_data",
    "report_errors",
    "split_data",
]

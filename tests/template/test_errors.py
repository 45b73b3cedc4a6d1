"""Hints in read_table's errors are rewritten in terms of the template's settings."""

import pytest

import pcalab as lab
from pcalab import template


def test_ambiguous_total_row_error_suggests_data_options(tmp_path):
    path = tmp_path / "fractions.csv"
    path.write_text("sample,a,b\nNuclear,3.7,3.4\nCytosol,5.3,5.9\nMembrane,5.8,4\nTotal,5.5,8.8\n")
    with pytest.raises(lab.DataError, match=r"DATA_OPTIONS = dict\(exclude_rows=\['Total'\]\)"):
        template.read_data(path, "rows")

"""The IBD data set: gut bacteria of rats with and without irritable bowel syndrome (IBS)."""

import numpy as np
import pandas as pd


def ibd() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Load the PhyloChip data of Holmes et al. (2011). The first call downloads 1.8 MB.

    Returns:
        The normalised log abundances, 28 samples × 8,634 taxa; and each sample's `day` and
        `treatment`. The file has no treatment, so it is inferred from the sample names.

    Raises:
        DataError: The file is unavailable. The message says how to install it manually.

    >>> import pcalab as lab
    >>> try:
    ...     values, metadata = lab.datasets.ibd()
    ... except lab.DataError:
    ...     values, metadata = lab.datasets.simulate_ibd()
    >>> values.shape, list(metadata)
    ((28, 8634), ['day', 'treatment'])
    """
    return split_ibd_matrix(ibd_matrix())


def ibd_matrix() -> pd.DataFrame:
    """Load the IBD file in its published layout.

    Returns:
        A table with a column for each sample, a row for each taxon, and one extra row.

    Raises:
        DataError: The file is unavailable. The message says how to install it manually.

    >>> import pcalab as lab
    >>> try:
    ...     matrix = lab.datasets.ibd_matrix()
    ... except lab.DataError:
    ...     matrix = lab.datasets.simulate_ibd_matrix()
    >>> matrix.shape
    (8635, 28)
    """
    from pcalab.datasets.download import fetch_ibd_file

    path = fetch_ibd_file()
    import rdata  # Deferred: the import is slow, and unnecessary if the file is unavailable.

    return rdata.read_rds(path).to_pandas().rename_axis(index=None, columns="sample")


def split_ibd_matrix(matrix: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split a table in the IBD file's layout into values, samples × taxa, and metadata."""
    is_control = matrix.columns.str.contains("^C|Cntr")
    treatment = pd.Categorical(np.where(is_control, "control", "IBS"), ["control", "IBS"])
    day = pd.Categorical(matrix.loc["day"].astype(int))
    metadata = pd.DataFrame({"day": day, "treatment": treatment}, matrix.columns)
    metadata.attrs.update(matrix.attrs)
    return matrix.drop(index="day").T.rename_axis(columns="taxon"), metadata

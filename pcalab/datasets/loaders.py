"""Loaders for the data sets in data/. Each call returns a new copy."""

import numpy as np
import pandas as pd

from pcalab.locations import get_shipped_directory


def turtles() -> pd.DataFrame:
    """Load the painted turtles of Jolicoeur & Mosimann (1960).

    Returns:
        The `sex`, and the shell's `length`, `width` and `height` in mm, of 48 turtles.

    >>> turtles().loc[1].to_dict()
    {'sex': 'f', 'length': 98, 'width': 81, 'height': 38}
    """
    return _read_csv("turtles.csv")


def mistyped_turtles() -> pd.DataFrame:
    """Load the R package ade4's version of the turtles.

    Returns:
        The table of `turtles`, with three different values.

    >>> int((mistyped_turtles() != turtles()).sum().sum())
    3
    """
    return _read_csv("turtles_mistyped.csv")


def athletes(points: bool = False) -> pd.DataFrame:
    """Load the results of the 1988 Olympic decathlon.

    Args:
        points: Whether to include the total score, as the column `points`.

    Returns:
        33 athletes × 10 events, indexed by finishing position. The races (m100, m400, m110,
        m1500) are in seconds. The jumps (long, highj, pole) and throws (weight, which is the
        shot put, disc and javel) are in metres.

    >>> athletes().shape, int(athletes(points=True).loc[1, "points"])
    ((33, 10), 8488)
    """
    table = _read_csv("athletes.csv")
    return table if points else table.drop(columns="points")


def heights() -> tuple[pd.DataFrame, pd.Series]:
    """Load the frequency table of heights of Pearson & Lee (1903).

    Returns:
        Pairs of `father` and `daughter` heights in inches; and each pair's frequency, which may
        be fractional.

    >>> values, weights = heights()
    >>> list(values), len(values), float(weights.sum())
    (['father', 'daughter'], 206, 1376.0)
    """
    table = _read_csv("heights.csv", index_col=None)
    return table[["father", "daughter"]], table["frequency"]


def pasta() -> pd.DataFrame:
    """Load the pasta traits of Nazari et al. (2024).

    Returns:
        37 kinds of filled pasta and dumpling × 15 numerically coded traits.

    >>> float(pasta().loc["Tortellini", "Folding"])
    5.0
    """
    return _read_csv("pasta.csv")


def crabs() -> pd.DataFrame:
    """Load the Leptograpsus rock crabs of Campbell & Mahon (1974).

    Returns:
        The `species` (blue or orange), the `sex` and five measurements in mm of 200 crabs, 50 of
        each species and sex.

    >>> list(crabs())[2:]
    ['frontal_lobe', 'rear_width', 'carapace_length', 'carapace_width', 'body_depth']
    """
    return _read_csv("crabs.csv")


def doubs() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Load Verneaux's (1973) survey of fish along the river Doubs.

    Returns:
        Abundance classes from 0 (absent) to 5, 30 sites × 27 species; and each site's
        `distance_km` from the source and `altitude_m`. Site 8 has no fish.

    >>> abundances, metadata = doubs()
    >>> abundances.shape, int(abundances.loc[1, "brown trout"]), list(metadata)
    ((30, 27), 3, ['distance_km', 'altitude_m'])
    """
    return _read_csv("doubs.csv").rename_axis(columns="species"), _read_csv("doubs_sites.csv")


def bladder() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Load the bladder cancer microarrays of Dyrskjøt et al. (2004).

    Returns:
        The log2 expression, 57 samples × 22,283 probes; and each sample's `batch` (1 to 5),
        `status` (Biopsy, Cancer or Normal) and `outcome`, which has three classes of cancer.

    >>> values, metadata = bladder()
    >>> values.shape, list(metadata)
    ((57, 22283), ['batch', 'status', 'outcome'])
    """
    metadata = _read_csv("bladder_samples.csv").astype("category")
    with np.load(get_shipped_directory("data") / "bladder.npz") as archive:
        values, probes = archive["thousandths"] / 1000, pd.Index(archive["probes"], name="probe")
    return pd.DataFrame(values, metadata.index.copy(), probes, copy=False), metadata


def geuvadis() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Load RNA-seq counts of lymphoblastoid cell lines from the GEUVADIS project.

    Returns:
        The raw read counts, 85 samples × 10,101 genes named by Ensembl ID; and each sample's
        `sex` (female or male).

    >>> counts, metadata = geuvadis()
    >>> counts.shape, metadata["sex"].value_counts().to_dict()
    ((85, 10101), {'male': 44, 'female': 41})
    """
    metadata = _read_csv("geuvadis_samples.csv").astype("category")
    with np.load(get_shipped_directory("data") / "geuvadis.npz") as archive:
        # Widen the stored type, so that learners' differences and squares cannot overflow.
        counts, genes = archive["counts"].astype(np.int64), pd.Index(archive["genes"], name="gene")
    return pd.DataFrame(counts, metadata.index.copy(), genes, copy=False), metadata


def _read_csv(file_name: str, index_col: int | None = 0) -> pd.DataFrame:
    return pd.read_csv(get_shipped_directory("data") / file_name, index_col=index_col)

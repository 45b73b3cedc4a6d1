"""Choose the group and batch columns, test the group difference, and export the fit."""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

from pcalab.errors import format_names
from pcalab.plots.overview import Overview
from pcalab.stats.association import r_squared
from pcalab.stats.permanova import PermanovaResult, permanova
from pcalab.template.errors import SettingError, report_errors
from pcalab.validation.labels import MAX_GROUP_COUNT
from pcalab.validation.parameters import validate_choice

MIN_OMITTED_FRACTION = 0.2
BATCH_PATTERN = re.compile(r"(?<![a-z])(batch|run|plate|lane|flowcell)(?![a-z])", re.IGNORECASE)
UNIT_PATTERN = re.compile(
    r"(subject|patient|participant|donor|individual|animal|mouse|cage|plot)[\W_]*(id|no|number)?$",
    re.IGNORECASE,
)
GROUP_PATTERN = re.compile("group|condition|treatment|genotype|status", re.IGNORECASE)


def choose_columns(
    metadata: pd.DataFrame, color: Any = "auto", batch: Any = "auto"
) -> tuple[Any, Any]:
    """Resolve the COLOR and BATCH settings, and print the result.

    Args:
        metadata: the metadata from `split_data`.
        color: a column or None. "auto" takes the first column of 2 to 12 groups, preferring a name
            such as "treatment" and avoiding the batch.
        batch: a column or None. "auto" takes the first grouping with a name such as "run".

    Returns:
        The colour column and the batch column. Either may be None.

    Raises:
        SettingError: a named column is not in `metadata`.

    >>> _ = choose_columns(pd.DataFrame({"run": [1, 2, 1, 2], "diet": list("aabb")}))
    COLOR = 'diet', BATCH = 'run'
    """
    for setting, name in {"COLOR": color, "BATCH": batch}.items():
        if name not in ["auto", None, *metadata.columns]:
            raise SettingError(
                f"{setting} = {name!r} is not among the metadata columns "
                f"({format_names(metadata, 20) or 'there are none'}). Name one of them, or use "
                "None. For a numeric column of DATA, add it to LABELS first."
            )
    group_counts = metadata.nunique()
    group_columns = group_counts.index[(group_counts > 1) & (group_counts < metadata.count())]
    if batch == "auto":
        batch = next((name for name in group_columns if BATCH_PATTERN.search(str(name))), None)
    if color == "auto":
        color_candidates = [name for name in group_columns if group_counts[name] <= MAX_GROUP_COUNT]
        color_candidates.sort(key=lambda name: (name == batch, not GROUP_PATTERN.search(str(name))))
        color = next(iter(color_candidates), None)
        if other_names := [name for name in color_candidates[1:] if name != batch]:
            print(f"COLOR was guessed. It could also be {format_names(other_names, 10)}.")
    print(f"COLOR = {color!r}, BATCH = {batch!r}")
    return color, batch


def compare_groups(view: Overview, group: Any, batch: Any = None) -> PermanovaResult | None:
    """Run a PERMANOVA on the matrix that `view` fitted, with `batch` as a covariate.

    If units such as subjects were sampled repeatedly within each group, their means are tested.

    Args:
        view: the result of `show_pca`.
        group, batch: metadata columns, or None.

    Returns:
        The result. If no test is possible, it prints the reason and returns None.
    """
    with report_errors("COLOR", "BATCH", optional=True):
        if group is None:
            raise SettingError("There are no groups to compare. Set METADATA and COLOR.")
        metadata = view.scores.drop(columns=view.loadings.columns)
        table = view.table[view.loadings.index] / view.fit.scales
        fractions = _compute_explained_fractions(view, metadata)
        if (unit := _find_unit(metadata, fractions, group)) is None:
            _report_omitted_factor(fractions, group, batch)
        else:
            units = metadata[unit]
            print(
                f"Samples with the same {unit!r} are not independent, so the test uses their "
                f"{units.nunique():,} means."
            )
            table = table.groupby(units).mean()
            is_constant = metadata.groupby(units).nunique().max() <= 1
            batch = batch if batch != unit and is_constant.get(batch) else None
            metadata = metadata.groupby(units).first()
        covariate = None if batch in (None, group) else metadata[batch].astype("category")
        if covariate is not None and metadata[group].nunique() <= MAX_GROUP_COUNT:
            print(pd.crosstab(metadata[group], covariate), end="\n\n")
        table.attrs = view.table.attrs
        return permanova(table, metadata[group], covariate)
    return None


def _compute_explained_fractions(view: Overview, metadata: pd.DataFrame) -> pd.Series:
    """Return the adjusted fraction of variance explained by each column that forms groups."""
    factors = metadata.loc[:, metadata.nunique().between(2, len(metadata) / 2)]
    if factors.empty:
        return pd.Series(dtype=float)
    return r_squared(view.fit, factors.astype("category"), adjusted=True) @ view.fit.explained


def _find_unit(metadata: pd.DataFrame, fractions: pd.Series, group: Any) -> Any:
    """Return the column, such as a subject, that was sampled repeatedly within `group`, or None.

    Nesting alone also describes a subtype, so the name or the variance explained must agree.
    """
    for name, fraction in fractions.sort_values(ascending=False).items():
        units = metadata[name]
        is_nested = name != group and metadata[group].groupby(units).nunique().max() == 1
        if not is_nested or units.hasnans or units.nunique() <= metadata[group].nunique():
            continue
        is_dominant = fraction > fractions.get(group, 0) + MIN_OMITTED_FRACTION
        if UNIT_PATTERN.search(str(name)) or (is_dominant and units.nunique() > MAX_GROUP_COUNT):
            return name
    return None


def _report_omitted_factor(fractions: pd.Series, group: Any, batch: Any) -> None:
    """Name a grouping that explains much more variance than `group`, and that the test omits."""
    if group not in fractions:
        return
    name = fractions.drop({batch} - {group}, errors="ignore").idxmax()
    if fractions[name] > max(2 * fractions[group], MIN_OMITTED_FRACTION):
        print(
            f"{name!r} explains about {fractions[name]:.0%} of the variance, which can hide an "
            f"effect of {group!r}. To allow for it, set BATCH = {name!r}."
        )


def export_results(view: Overview, save: bool | str = "auto") -> None:
    """Export `view` to a new, timestamped directory in the working directory, and print its name.

    Args:
        view: the result of `show_pca`.
        save: the SAVE setting. "auto" exports unless the data are simulated.

    Raises:
        SettingError: the files cannot be written.
    """
    with report_errors("SAVE"):
        validate_choice("SAVE", save, ["auto", True, False])
        if not save or (save == "auto" and view.fit.simulated):
            print("Nothing was exported. To export, set SAVE = True.")
            return
        directory = view.export(Path(f"pca_{datetime.now():%Y-%m-%d_%H-%M-%S}"))
    file_names = sorted(path.name for path in directory.iterdir())
    print(f"Exported to {directory}: {', '.join(file_names)}")

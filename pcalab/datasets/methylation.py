"""A simulated DNA methylation study, with configurable technical and biological effects."""

import numpy as np
import pandas as pd

from pcalab.datasets.simulation import make_labels, mark_simulated
from pcalab.validation.limits import validate_shape
from pcalab.validation.parameters import validate_integer, validate_number

SITES = ("east", "north", "west")
NOISE_SD = 0.4  # on the logit scale


def simulate_methylation(
    samples: int = 120,
    batches: int = 6,
    probes: int = 2000,
    *,
    batch_effect: float = 0.3,
    site_effect: float = 0.15,
    sex_effect: float = 2.0,
    subtype_effect: float = 1.5,
    subtype_share: float = 0.2,
    confounding: float = 0.0,
    controls: bool = True,
    seed: int = 0,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.Series]:
    """Draw the methylated fraction (beta value, 0 to 1) of each probe in each tumour sample.

    Effects are on the logit scale, where the noise has standard deviation 0.4. An effect of 0
    is disabled, and its metadata column remains.

    Args:
        samples: The number of samples, at least two for each batch.
        batches: The number of batches.
        probes: The number of probes, at least 20.
        batch_effect: The standard deviation of a probe's shift in a batch. Each batch also has
            a smaller offset common to all probes.
        site_effect: The same for the three collection sites, a second batch variable.
        sex_effect: The difference between the sexes, on the X and Y chromosomes only.
        subtype_effect: The difference between subtypes A and B, at 10% of the autosomal probes.
        subtype_share: The proportion of tumours that are of subtype B.
        confounding: 0 balances subtype B across batches; 1 concentrates it in the first ones.
        controls: Whether the last batch is control material, which is far less methylated.
        seed: The random seed.

    Returns:
        The fractions, samples × probes; each sample's `batch`, `site`, `sex`, `subtype` and
        `type` (tumour or control); and each probe's chromosome, "1" to "22", "X" or "Y".

    Raises:
        DataError: A parameter is out of range, or the table exceeds the size limit.

    >>> values, metadata, chromosomes = simulate_methylation()
    >>> values.shape, metadata["type"].value_counts().to_dict()
    ((120, 2000), {'tumour': 100, 'control': 20})
    """
    validate_integer("batches", batches, 2)
    validate_integer("samples", samples, 2 * batches)
    validate_integer("probes", probes, 20)
    validate_integer("seed", seed)
    validate_number("batch_effect", batch_effect, 0, 10)
    validate_number("site_effect", site_effect, 0, 10)
    validate_number("sex_effect", sex_effect, 0, 10)
    validate_number("subtype_effect", subtype_effect, 0, 10)
    validate_number("subtype_share", subtype_share, 0, 1)
    validate_number("confounding", confounding, 0, 1)
    validate_shape(samples, probes)

    rng = np.random.default_rng(seed)
    batch_codes = np.arange(samples) * batches // samples
    is_control = (batch_codes == batches - 1) & controls
    site_codes, is_female = rng.integers(len(SITES), size=samples), rng.random(samples) < 0.5
    is_subtype_b = np.zeros(samples, dtype=bool)
    is_subtype_b[~is_control] = _assign_subtype_b(
        batch_codes[~is_control], subtype_share, confounding
    )
    chromosomes = _assign_chromosomes(probes)
    is_x_linked, is_y_linked = chromosomes == "X", chromosomes == "Y"
    is_subtype_marker = (np.arange(probes) % 10 == 0) & ~is_x_linked & ~is_y_linked

    # The baseline is bimodal: most probes are almost fully methylated or unmethylated.
    baseline_logits = rng.choice([-2.0, 1.6], probes) + rng.normal(0, 0.7, probes)
    logits = baseline_logits + rng.normal(0, NOISE_SD, (samples, probes))
    # Eight latent factors, absent from the metadata, make the probes correlated.
    logits += rng.normal(size=(samples, 8)) @ rng.normal(0, 0.1, (8, probes))
    batch_offsets = rng.normal(0, 0.3, (batches, 1))
    logits += batch_effect * (rng.normal(size=(batches, probes)) + batch_offsets)[batch_codes]
    logits += site_effect * rng.normal(size=(len(SITES), probes))[site_codes] * ~is_control[:, None]
    signs = -np.sign(baseline_logits)  # effects shift a probe towards the opposite mode
    logits[is_female] += sex_effect * signs * is_x_linked
    logits[~is_female] += sex_effect * signs * is_y_linked
    tumour_purity = rng.uniform(0.75, 1.25, (samples, 1))
    logits[is_subtype_b] += subtype_effect * signs * is_subtype_marker * tumour_purity[is_subtype_b]
    logits[is_control] += rng.normal(-0.9, 0.5, probes)

    metadata = {
        "batch": batch_codes + 1,
        "site": np.where(is_control, "core lab", np.take(SITES, site_codes)),
        "sex": np.where(is_female, "female", "male"),
        "subtype": np.where(is_control, "none", np.where(is_subtype_b, "B", "A")),
        "type": np.where(is_control, "control", "tumour"),
    }
    index, columns = make_labels("s", samples, "sample"), make_labels("probe", probes, "probe")
    return (
        mark_simulated(pd.DataFrame(1 / (1 + np.exp(-logits)), index, columns)),
        mark_simulated(pd.DataFrame(metadata, index).astype("category")),
        pd.Series(chromosomes, columns, name="chromosome"),
    )


def _assign_subtype_b(batch_codes: np.ndarray, proportion: float, confounding: float) -> np.ndarray:
    """Return the subtype B mask: balanced at `confounding` 0, and fully confounded at 1."""
    batch_sizes = np.bincount(batch_codes)
    batch_starts = np.cumsum(batch_sizes) - batch_sizes
    confounded_counts = np.clip(proportion * len(batch_codes) - batch_starts, 0, batch_sizes)
    subtype_counts = np.round(
        (1 - confounding) * proportion * batch_sizes + confounding * confounded_counts
    )
    return np.arange(len(batch_codes)) - batch_starts[batch_codes] < subtype_counts[batch_codes]


def _assign_chromosomes(probe_count: int) -> np.ndarray:
    """Return each probe's chromosome. The last 6% of the probes are on X and Y."""
    x_count, y_count = probe_count // 20, probe_count // 100
    autosomal_count = probe_count - x_count - y_count
    autosomes = 1 + np.arange(autosomal_count) * 22 // autosomal_count
    return np.array([*map(str, autosomes), *"X" * x_count, *"Y" * y_count])

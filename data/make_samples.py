"""Generate the simulated files in notebooks/samples, for chapter 11: python data/make_samples.py

The errors that `simulate_finches` injects are the answers to the chapter's last exercises.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

SAMPLES_DIRECTORY = Path(__file__).resolve().parents[1] / "notebooks" / "samples"
METABOLITE_NAMES = (  # noqa: SIM905
    "proline sucrose raffinose glucose fructose trehalose inositol betaine malate citrate "
    "fumarate succinate alanine glycine serine valine leucine threonine glutamate glutamine "
    "aspartate asparagine ascorbate shikimate"
).split()


def simulate_leaves() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return peak areas and metadata of 36 plants, with a drought effect and drift in run 3."""
    rng = np.random.default_rng(11)
    index = pd.Index([f"{number:03}" for number in range(1, 37)], name="plant")
    is_drought, run_numbers = np.tile([0, 1], 18), np.repeat([1, 2, 3], 12)
    drought_effect = np.zeros(len(METABOLITE_NAMES))
    drought_effect[:10] = [2.8, 1.8, 2.4, 1.4, 1.4, 1.8, 1.2, 2.2, -1.6, -1.3]
    drift_effect = np.zeros(len(METABOLITE_NAMES))
    drift_effect[12:19] = 1.6
    log2_areas = rng.uniform(4, 13, len(METABOLITE_NAMES)) + np.outer(is_drought, drought_effect)
    log2_areas += np.outer(run_numbers == 3, drift_effect) + rng.normal(0, 0.7, log2_areas.shape)
    metadata = pd.DataFrame(
        {
            "treatment": np.where(is_drought, "drought", "watered"),
            "run": run_numbers,
            "leaf_mass_mg": rng.normal(50, 4, 36).round(1),
        },
        index=index,
    )
    peak_areas = pd.DataFrame(2**log2_areas, index, METABOLITE_NAMES).round(1)
    return peak_areas, metadata.iloc[rng.permutation(36)]


def simulate_gene_counts() -> pd.DataFrame:
    """Return read counts, genes × samples, preceded by two annotation columns."""
    rng = np.random.default_rng(12)
    means = rng.lognormal(5, 1.2, (40, 1))
    sample_names = [f"{tissue}_{number}" for tissue in ("root", "leaf") for number in (1, 2, 3)]
    gene_ids = pd.Index([f"G{number:04}" for number in range(1, 41)], name="gene_id")
    counts = pd.DataFrame(rng.poisson(means * rng.gamma(8, 1 / 8, (40, 6))), gene_ids, sample_names)
    counts.insert(0, "biotype", rng.choice(["coding", "noncoding"], 40, p=[0.8, 0.2]))
    counts.insert(1, "length", rng.integers(400, 6000, 40))
    return counts


def simulate_finches() -> pd.DataFrame:
    """Return measurements of two species by three observers, with five injected errors."""
    rng = np.random.default_rng(13)
    columns = ["wing", "tail", "tarsus", "head", "beak_length", "beak_depth", "beak_width", "mass"]
    small_species_means = np.array([64, 40, 18.0, 27, 9.0, 7.5, 6.8, 15])
    mean_differences = np.array([5, 4, 1.6, 3.5, 2.6, 3.0, 2.2, 6])
    noise_scales = np.array([1.1, 1.0, 0.4, 0.6, 0.35, 0.35, 0.28, 0.9])
    is_large_species = rng.permutation(np.repeat([0, 1], 30))
    noise = rng.normal(size=(60, 8)) + 0.6 * rng.normal(size=(60, 1))
    index = pd.Index([f"F{number:02}" for number in range(1, 61)], name="bird")
    means = small_species_means + np.outer(is_large_species, mean_differences)
    birds = pd.DataFrame(means + noise * noise_scales, index, columns)
    observers = np.empty(60, dtype=object)
    observers[np.argsort(is_large_species, kind="stable")] = np.tile(["A", "B", "C"], 20)
    birds.insert(0, "species", np.where(is_large_species, "large", "small"))
    birds.insert(1, "observer", observers)

    birds.loc[birds["observer"] == "C", "tail"] += 7
    birds = birds.round(1)
    birds.insert(2, "band", rng.choice(np.arange(20_000, 30_000), 60, replace=False))
    birds.loc["F23", "beak_width"] = round(10 * birds.loc["F23", "beak_width"])
    mislabelled_birds = [index[is_large_species == 0][4], index[is_large_species == 1][24]]
    birds.loc[mislabelled_birds, "species"] = ["large", "small"]
    duplicate_candidates = index[(is_large_species == 1) & (observers == "A")]
    birds.loc[duplicate_candidates[5], columns] = birds.loc[duplicate_candidates[1], columns]
    return birds


def write_samples(output_directory: Path) -> None:
    """Write each table in a different CSV dialect, to exercise `read_table`."""
    peak_areas, plant_metadata = simulate_leaves()
    file_contents = {
        "leaves.csv": "Simulated data: peak areas of leaf metabolites\n\n"
        + peak_areas.to_csv(sep=";", decimal=",", lineterminator="\n"),
        "plants.csv": "Simulated data: the plants in leaves.csv\n"
        + plant_metadata.to_csv(lineterminator="\n"),
        "gene_counts.tsv": "# Simulated data: read counts\n"
        + simulate_gene_counts().to_csv(sep="\t", lineterminator="\n"),
        "finches.csv": "Simulated data: finches (lengths in mm and mass in g)\n"
        + simulate_finches().to_csv(lineterminator="\n"),
    }
    output_directory.mkdir(exist_ok=True)
    for file_name, text in file_contents.items():
        (output_directory / file_name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    write_samples(Path(sys.argv[1]) if sys.argv[1:] else SAMPLES_DIRECTORY)

"""The separation of two populations as a function of the number of SNPs."""

import numpy as np

from pcalab import datasets
from pcalab.plots.palette import FIRST_LINE, GROUPS
from pcalab.scenes.group_marks import create_group_points
from pcalab.scenes.model import Scene, Trace
from pcalab.scenes.primitives import create_square_panel, create_trace_panel
from pcalab.scenes.spec import Slider, WidgetSpec
from pcalab.stats.association import r_squared
from pcalab.stats.pca import pca
from pcalab.validation.groups import validate_groups

SNP_COUNTS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 130, 160, 200)
SNP_COUNT_TICKS = {float(np.log(snp_count)): str(snp_count) for snp_count in (2, 5, 20, 50, 200)}
PERCENT_TICKS = {percent / 100: f"{percent}%" for percent in range(0, 101, 25)}
OVERLAP_MESSAGE = "With so few SNPs, many people have the same genotypes and share a point."
AXIS_LIMIT = 7
EXPLAINED_LABEL, R_SQUARED_LABEL = "Variance explained by PC1", "Population's R² on PC1"


def create_spec() -> WidgetSpec:
    """Plot two simulated populations of 100 people on PC1 and PC2, for 2 to 200 SNPs.

    >>> import pcalab as lab
    >>> lab.widgets.ancestry().scene.readouts["SNPs"]
    '3'
    """
    genotypes, metadata = datasets.simulate_snps(snps=max(SNP_COUNTS))
    groups = validate_groups("population", metadata)._replace(title="Population")
    sample_names = metadata.index.tolist()

    def build_scene(snp_count: int) -> Scene:
        fit = pca(genotypes.iloc[:, :snp_count], scale=True, n_components=2)
        explained_ratio = fit.explained.iloc[0]
        pc1_r_squared = r_squared(fit, metadata["population"]).to_numpy()[0, 0]
        scores = fit.scores.to_numpy()
        # Fix the sign of PC1, so that population A is on the right in every frame.
        scores = scores * [np.copysign(1, groups.compute_means(scores)[0, 0]), 1]
        sample_marks = create_group_points(scores, groups, sample_names, 6, 0.75)
        x = np.log(snp_count)
        trace_panel = create_trace_panel(
            [
                Trace(np.array([[x, explained_ratio]]), FIRST_LINE, EXPLAINED_LABEL),
                Trace(np.array([[x, pc1_r_squared]]), GROUPS[2], R_SQUARED_LABEL),
            ],
            (min(SNP_COUNT_TICKS) - 0.2, max(SNP_COUNT_TICKS) + 0.2),
            (0, 1),
            x_title="Number of SNPs",
            x_ticks=SNP_COUNT_TICKS,
            y_ticks=PERCENT_TICKS,
        )
        return Scene(
            [[create_square_panel(sample_marks, AXIS_LIMIT, "PC1", "PC2")], [trace_panel]],
            "People from two populations on the first two components of their genotypes.",
            {
                "SNPs": str(snp_count),
                EXPLAINED_LABEL: f"{explained_ratio:.1%}",
                R_SQUARED_LABEL: f"{pc1_r_squared:.0%}",
            },
            OVERLAP_MESSAGE if snp_count <= 6 else "Each point is one person.",
            width_ratios=(5, 4),
            simulated=True,
        )

    return WidgetSpec(build_scene, {"snp_count": Slider("Number of SNPs", SNP_COUNTS, 3)})

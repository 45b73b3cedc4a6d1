"""The correlation density plot, which compares samples before and after a correction."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from pcalab.plots import palette
from pcalab.plots.legends import LegendEntry, add_legend
from pcalab.plots.style import add_simulated_label, fit_layout, prepare_axes
from pcalab.stats.correlations import agreement
from pcalab.stats.distributions import density
from pcalab.validation.measurements import Table

BIN_COUNT = 60


def correlation_density(
    before: Table, after: Table, *, missing: str = "error", ax: Axes | None = None
) -> Axes:
    """Draw the distributions of paired and unpaired sample correlations between two tables.

    Args:
        before, after: the same samples, such as raw and corrected, or from two runs. Samples and
            variables are matched by name.
        missing: "error", or "pairwise" to correlate each pair on the variables that both have.
        ax: the Axes to draw in. By default, a new figure.

    Returns:
        The Axes.

    Raises:
        DataError: the names do not match, a correlation is undefined, or there are over 5,000
            samples.

    >>> import pcalab as lab
    >>> values, metadata = lab.datasets.bladder()
    >>> ax = correlation_density(values, lab.combat(values, metadata["batch"]))
    >>> print(ax.get_legend().get_texts()[0].get_text())
    with itself
    (median 0.99)
    """
    correlations = agreement(before, after, missing)
    subsets = {
        "with itself": correlations.paired.to_numpy(),
        "with other samples": correlations.unpaired,
    }
    minimum = min(values.min() for values in subsets.values())
    maximum = max(values.max() for values in subsets.values())
    minimum = min(minimum, maximum - 1e-3)  # identical values still need a non-zero bin width
    edges, bin_width = np.linspace(minimum, maximum, BIN_COUNT + 1, retstep=True)
    ax = prepare_axes(ax, (4.85, 2.8))
    legend_entries: list[LegendEntry] = []
    for (name, values), color in zip(subsets.items(), palette.GROUPS[1::-1], strict=True):
        # Each subset is normalised to its own peak, because their widths can differ 100-fold.
        heights = np.histogram(values, edges, density=True)[0]
        ax.stairs(heights / heights.max(), edges, fill=True, facecolor=color, alpha=0.4)
        if np.ptp(values) > 2 * bin_width:
            x, densities = density(values, float(bin_width) / 2)
            ax.plot(x, densities / heights.max(), color=color)
        label = f"{name}\n(median {np.median(values):.2f})"
        legend_entries.append((Patch(color=color, alpha=0.7), label))
    ax.set(xlabel="correlation between the first table and the second", ylabel="relative density")
    ax.margins(y=0.1)
    ax.locator_params(nbins=6)
    add_simulated_label(ax, correlations.simulated)
    add_legend(ax, legend_entries, "Each sample")
    return fit_layout(ax)

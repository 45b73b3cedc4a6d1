# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 14. When PCA misleads
#
# A colleague shows you a plot with a graceful curve, or three tidy islands, and starts to explain the biology. Could the method have drawn that shape by itself? We can find out by giving it data whose truth we know.
#
# In about 45 minutes, you will
#
# - bend a straight gradient into a horseshoe;
# - repair two kinds of table that fool PCA: proportions and category codes;
# - draw samples from their distances alone;
# - learn what a t-SNE plot can tell you, and choose a method for your own data.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

import pcalab as lab
from pcalab import exercises
from pcalab.plots.palette import RESIDUALS, SAMPLES

lab.plots.use_style()

# %% [markdown]
# ## One gradient, two components
#
# Walk up a mountain, and each plant appears, thrives and gives way to the next. A steady change in conditions like this is a **gradient**. We simulate one, with 35 evenly spaced sites and no noise at all. Each of 25 species has a bell-shaped curve of abundance around its favourite position. The table `plants` has a row for each site, numbered from 1, and a column for each species.

# %%
positions = np.linspace(-6, 6, 35)  # a gradient of length 12
offsets = np.subtract.outer(positions, np.arange(-12, 13))  # each site minus each favourite
plants = pd.DataFrame(100 * np.exp(-(offsets**2) / 2), index=range(1, 36))

# %% [markdown]
# PCA tries to keep the straight-line distances between samples. To find this **Euclidean distance** for two rows, subtract one from the other, square the differences, add them up, and take the square root.
#
# **Exercise.** Site 35 is twice as far up the mountain from site 1 as site 18 is. Is it twice as far in the table? Guess, and then compute the distance from site 1, `plants.loc[1]`, to every site.

# %%
# TODO: 35 distances, one for each row of plants
site_distances = ...
exercises.site_distances.check(site_distances)

# %% [markdown]
# SciPy's `pdist` finds the distance for every pair of rows, and `squareform` lays them out as a square **distance matrix**. Here is its first row.

# %% alt="Simulated data. The distance from site 1 rises over the first ten sites or so, and is then flat up to site 35."
fig, ax = plt.subplots(figsize=(6, 2.6))
ax.scatter(plants.index, squareform(pdist(plants))[0], color=SAMPLES)
ax.set(xlabel="site", ylabel="distance from site 1", title="Simulated gradient")
plt.show()

# %% [markdown]
# The distance levels off after about a dozen sites. Once two sites have no species in common, they cannot become any more different. No straight row of points has distances like that.
#
# What will PCA draw instead? Guess, and then lengthen the gradient.

# %%
lab.widgets.horseshoe()

# %% [markdown]
# On a short gradient, each species mostly rises or mostly falls, and the sites lie close to a line. On a longer one, species rise *and* fall, and the line bends into an **arch** (upside down here, as the sign of a component is arbitrary). Then its ends curl inwards: the **horseshoe effect**.
#
# **Exercise.** What is the shortest length on the slider at which PC1 puts some sites in the wrong order?

# %%
# TODO: a gradient length from the slider
horseshoe_length = ...
exercises.horseshoe_length.check(horseshoe_length)

# %% [markdown]
# **Question.** At length 12, PC2 explains about a quarter of the variance, and sets the middle sites against both ends. What does that tell you about the mountain?
#
# - **a.** A second factor, such as moisture, peaks halfway up.
# - **b.** The top and the bottom have similar plants.
# - **c.** Nothing new: PC2 is the same gradient, bent.

# %%
# TODO: "a", "b" or "c"
horseshoe_reading = ...
exercises.horseshoe_reading.check(horseshoe_reading)

# %% [markdown]
# Time courses and cells that are differentiating can bend in the same way. When you see an arch, colour the samples by time or position, and read *along* the curve.
#
# ## Parts of a whole
#
# Here are 20 simulated taxa of gut bacteria in 100 people. Every taxon varies independently of the others. Taxon 1 is prone to blooms: it is far more abundant in some people than in others.

# %%
rng = np.random.default_rng(14)
cells = pd.DataFrame(rng.lognormal(7, 0.3, (100, 20)), columns=range(1, 21))
cells[1] = rng.lognormal(10, 1.5, 100)
print(f"Simulated cell numbers: taxa 2 and 3 have correlation {cells[2].corr(cells[3]):.2f}")

# %% [markdown]
# That is close to zero, as it should be. But a sequencer does not count the cells in a gut. It only tells us each taxon's **proportion** of the sample, also called its *relative abundance*. Data that carry only such relative information are **compositional**.
#
# **Exercise.** Divide each person's row by its total. Will taxa 2 and 3 still be unrelated? Guess, and then compute the correlation of their proportions.

# %%
# TODO: turn each row of cells into proportions, then correlate columns 2 and 3
proportion_correlation = ...
exercises.proportion_correlation.check(proportion_correlation)

# %% [markdown]
# Proportions must sum to 1. When taxon 1 blooms, all the others shrink together, though not one of their cells has died.
#
# The *ratio* of two taxa escapes this, because the total cancels. The **centred log-ratio** (CLR) compares each taxon with the typical taxon of the same sample: take natural logs, and subtract from each row its own mean.
#
# **Exercise.** Write it for a DataFrame of positive numbers, with samples in rows. As with dividing, pandas needs to be told that you have one number for each *row*.


# %%
# TODO: take logs with np.log, then centre each row
def compute_clr(table):
    return ...


exercises.compute_clr.check(compute_clr)

# %% [markdown]
# `lab.normalize_counts` does the same. Does it undo the damage? We run the same PCA on the true cell numbers, on the proportions and on their CLR. All three are scaled, so that only the correlations between taxa count.

# %%
proportions = cells.apply(lambda person: person / person.sum(), axis="columns")
log_ratios = lab.normalize_counts(proportions, method="clr")
tables = {"cell numbers": cells, "proportions": proportions, "CLR": log_ratios}
print(f"Simulated CLR: taxa 2 and 3 have correlation {log_ratios[2].corr(log_ratios[3]):.2f}")

# %% alt="Three scree plots of simulated data. For the cell numbers and the CLR, the bars fall gently, from 9% and 12%. For the proportions, PC1 towers over the rest at 76%."
fig, axes = plt.subplots(1, 3, figsize=(9, 2.8), sharey=True, layout="constrained")
for ax, (name, table) in zip(axes, tables.items(), strict=True):
    variances = lab.pca(table, scale=True).scores.var()
    percentages = 100 * variances.iloc[:5] / variances.sum()
    ax.bar_label(ax.bar(percentages.index, percentages, color=SAMPLES), fmt="%.0f")
    ax.set(title=f"Simulated {name}", ylim=(0, 100))
axes[0].set_ylabel("variance explained (%)")
plt.show()

# %% [markdown]
# On the left is the truth: the taxa are independent, so no component stands out. In the middle, PC1 explains 76% of the variance, as if the taxa acted as one community. Dividing by the total made that pattern. On the right, the CLR has removed nearly all of it, and the correlation of taxa 2 and 3 is back near zero. (We scaled for the comparison. Log-ratios share one unit, so you would usually leave them unscaled.)
#
# The CLR has limits. Its rows sum to 0, which still ties the columns together: slightly with 20 taxa, strongly with three. It cannot tell whether one taxon rose or all the others fell. And zero has no logarithm, so `normalize_counts` adds a small pseudocount to a table with zeros.
#
# ## Codes are not quantities
#
# The pasta table of [chapter 9](09_pca_in_one_call.ipynb) records `Shape` as a code from 0 to 6. PCA takes that literally: shape 6 is six times as far from shape 0 as shape 1 is. But the codes are only names, so swapping two of them should change nothing. Does it?

# %%
pasta = lab.datasets.pasta()
recoded = pasta.assign(Shape=pasta["Shape"].replace({0: 6, 6: 0}))
loadings = {"original": lab.pca(pasta).loadings["PC1"], "recoded": lab.pca(recoded).loadings["PC1"]}
pd.DataFrame(loadings).loc[["Folding", "Shape"]].round(2)

# %% [markdown]
# With the original codes, shape is one of the two traits that lead PC1. After the swap it has almost no part in it, though no pasta has changed.
#
# The remedy is **one-hot coding**: a column for each category, with 1 where the sample belongs to it and 0 elsewhere. We leave out the six pastas with in-between codes, such as 4.5.

# %%
codes = pasta.loc[pasta["Shape"] % 1 == 0, "Shape"].astype(int)
shapes = pd.get_dummies(codes, prefix="shape", dtype=int)
shapes.head(4)

# %% [markdown]
# **Exercise.** In `shapes`, what is the Euclidean distance between two pastas of different shapes? Does it matter which two?

# %%
# TODO: one number
one_hot_distance = ...
exercises.one_hot_distance.check(one_hot_distance)

# %% [markdown]
# For a whole table of categories, **multiple correspondence analysis** (MCA) is a PCA of one-hot columns, weighted by how rare each category is.
#
# ## Start from the distances
#
# Now for real data: 27 species of fish at 30 sites down the river Doubs, in France, each scored from 0 (absent) to 5 (abundant). We leave out site 8, which had no fish, and so has no community to compare. Look at three of the others.

# %%
fish, sites = (table.drop(index=8) for table in lab.datasets.doubs())
three_sites = fish.loc[[1, 4, 23]]
three_sites.loc[:, three_sites.any()]  # only the species found there

# %%
for site in (4, 23):
    print(f"Euclidean, site 1 to {site}: {np.linalg.norm(fish.loc[1] - fish.loc[site]):.2f}")

# %% [markdown]
# Sites 1 and 4 both have trout. Sites 1 and 23 have no species in common, yet they are only half as far apart, just because both have few fish.
#
# Ecologists often prefer the **Bray-Curtis dissimilarity**. Add up the absolute differences between two sites, and divide by the total abundance at both. It runs from 0, for identical sites, to 1, for sites with no species in common.
#
# **Exercise.** Write it for two rows of a table.


# %%
# TODO: first and second each hold one abundance for every species
def compute_bray_curtis(first, second):
    return ...


exercises.compute_bray_curtis.check(compute_bray_curtis)

# %% [markdown]
# PCA has no way to accept another distance. **Principal coordinates analysis** (PCoA), or *classical multidimensional scaling*, does: it places the samples from a distance matrix alone, as you might redraw a country from a table of distances between its towns.
#
# It squares the distances, centres the columns and then the rows, and multiplies by −½. The eigenvectors of the result, found as in [chapter 7](07_pca_by_hand.ipynb), give the axes. As in PCA, a larger eigenvalue means more spread along that axis. You need not follow each line: the function returns the samples' coordinates on the first two axes, and all the eigenvalues.


# %%
def compute_pcoa(distances):
    centred = distances**2 - (distances**2).mean(axis=0)
    centred = centred - centred.mean(axis=1, keepdims=True)
    eigenvalues, eigenvectors = np.linalg.eigh(-centred / 2)
    eigenvalues, eigenvectors = eigenvalues[::-1], eigenvectors[:, ::-1]  # largest first
    return eigenvectors[:, :2] * np.sqrt(eigenvalues[:2]), eigenvalues


# %% [markdown]
# Try it on Euclidean distances first. It never sees the species, so how close can it come to the PCA?

# %%
euclidean_axes, _ = compute_pcoa(squareform(pdist(fish)))
fish_scores = lab.pca(fish).scores[["PC1", "PC2"]].to_numpy()
print("The same as PCA, apart from signs:", np.allclose(abs(euclidean_axes), abs(fish_scores)))

# %% [markdown]
# PCA *is* PCoA with Euclidean distance. So you have been choosing a distance all along.
#
# Does PC1 follow the river? **Spearman's correlation** compares ranks, and is 1 or −1 when two variables put the sites in exactly the same or the opposite order.

# %%
kilometres = sites["distance_km"]  # from the source
pc1 = pd.Series(fish_scores[:, 0], fish.index)
print(f"Spearman, PC1 and the river: {abs(pc1.corr(kilometres, method='spearman')):.2f}")

# %% [markdown]
# **Exercise.** Run `compute_pcoa` on the Bray-Curtis matrix below. What is Spearman's correlation between its first axis and `kilometres`? Either sign will do.

# %%
bray_curtis = squareform(pdist(fish, "braycurtis"))

# %%
# TODO: the coordinates, then their first column as a Series with fish.index, then the correlation
river_correlation = ...
exercises.river_correlation.check(river_correlation)

# %% alt="The Doubs sites by PCA and by Bray-Curtis PCoA, joined in river order and coloured by distance from the source. In both, upstream sites lie on the left and most downstream sites on the right. Sites 23 to 25 fall back beside site 1 in the PCA, but lie far from it in the PCoA."
coordinates, eigenvalues = compute_pcoa(bray_curtis)
panels = {"PCA": fish_scores, "PCoA, Bray-Curtis": coordinates}

fig, axes = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
for ax, (title, xy) in zip(axes, panels.items(), strict=True):
    xy = pd.DataFrame(xy * -np.sign(xy[0]), fish.index)  # site 1 at the lower left
    ax.plot(xy[0], xy[1], color=RESIDUALS, linewidth=0.6, zorder=0)
    dots = ax.scatter(xy[0], xy[1], c=kilometres)
    for site in (1, 23):
        ax.annotate(site, xy.loc[site], xytext=(-8, -15), textcoords="offset points")
    ax.set(xlabel="axis 1", ylabel="axis 2", title=title, aspect="equal")
    ax.margins(0.08, 0.15)
fig.colorbar(dots, label="km from the source")
plt.show()

# %% [markdown]
# The grey line joins the sites in river order. Both first axes run roughly downstream, and the PCA shows no clear horseshoe: real data are seldom as tidy as a simulation. But PCA puts sites 23 to 25 (the three green points at the bottom), which have few fish, back beside the source, some 300 km away. PCoA keeps them apart from it.
#
# There is a price. PCoA has no loadings, and its eigenvalues can do something that a variance cannot.

# %%
print(f"Largest eigenvalues: {eigenvalues[0]:.3f} and {eigenvalues[1]:.3f}")
print(f"Smallest eigenvalue: {eigenvalues[-1]:.3f}")

# %% [markdown]
# A negative eigenvalue means that no arrangement of points has exactly these distances. That matters little here, where it is tiny beside the two that we plotted. And Bray-Curtis stops at 1, so a long gradient can still bend.
#
# ## Islands: t-SNE
#
# Single-cell papers often show **t-SNE** (t-distributed stochastic neighbour embedding), or its relative **UMAP** (uniform manifold approximation and projection). Both try to keep each sample beside its nearest neighbours, and give up on the long distances. t-SNE starts by turning distances into weights with a bell curve. Here is one cell's view of five others.

# %%
distances = np.array([1, 2, 3, 20, 80])
weights = np.exp(-((distances / 2) ** 2) / 2)  # a bell curve of width 2
pd.DataFrame({"distance": distances, "weight": weights / weights.sum()}).round(2)

# %% [markdown]
# A distance of 20 and one of 80 now look the same. And each cell gets a bell of its own width, narrow in a crowd and wide where cells are sparse, so that all have about the same number of neighbours. You choose that number, the **perplexity**. In our plots, the points then start from random positions, set by a **seed**, and move until their neighbours match. The result is an **embedding**.
#
# We simulated three clusters of 60 cells, with ten variables. A and C are equally wide, and B is three times as wide. C is four times as far from A as B is. Which of those facts will survive? Guess, and then move both sliders.

# %%
lab.widgets.tsne()

# %% [markdown]
# PCA keeps both ratios. At a perplexity of 30, a common default, t-SNE draws the clusters equally wide and almost equally far apart. At 2, they break into scraps that are not in the data. At 100, more than a cluster holds, the ratios come closer to the truth, but C shrinks to a dot, though it is really as wide as A. A new seed can move the islands around.
#
# **Question.** A paper's t-SNE plot shows three islands. Tumour cells form the widest, and it lies nearer to the stem cells than to the immune cells. The same islands appear at several perplexities and seeds. Which conclusion does the plot support?
#
# - **a.** Tumour cells vary more than the other cells do.
# - **b.** The cells fall into three groups, within which they resemble each other.
# - **c.** Tumour cells are more like stem cells than like immune cells.

# %%
# TODO: "a", "b" or "c"
tsne_reading = ...
exercises.tsne_reading.check(tsne_reading)

# %% [markdown]
# PCA did well here because three centres always fit in a plane. With thirty cell types, two components would pile many on top of each other, and t-SNE could show them apart. That is why single-cell studies use both.
#
# ## Takeaways
#
# - One long gradient can fill two components. Read a horseshoe along its curve.
# - Proportions correlate because they sum to 1, and category codes invent distances. Transform them first.
# - PCoA works from any distance. With Euclidean distance, it is PCA.
# - In a t-SNE plot, read who neighbours whom, and not the widths of clusters or the gaps between them.
#
# ## Which method when
#
# | You have | Start with | Watch for |
# |---|---|---|
# | Measurements in one unit, of similar spread | PCA, unscaled (covariance PCA) | Overall size on PC1 ([chapter 4](04_turtles.ipynb)); outliers ([chapter 13](13_how_sure_are_we.ipynb)) |
# | Measurements in different units | PCA, scaled (correlation PCA) | Noisy variables count as much as good ones |
# | RNA-seq counts | Variance-stabilising transform, then PCA | Sequencing depth ([chapter 12](12_counts_and_groups.ipynb)); batches ([chapter 10](10_batch_diagnostics.ipynb)) |
# | Proportions | CLR, then PCA | Zeros, and the pseudocount |
# | Categories | One-hot coding, then PCA; or MCA | Codes that look like numbers |
# | Species abundances with many zeros | PCoA on Bray-Curtis | Empty samples; negative eigenvalues; arches |
# | Distances only | PCoA | No loadings |
# | Many cells of many types | PCA, then t-SNE or UMAP on the scores | Widths and gaps; perplexity and seed |
# | The question "do my groups differ?" | PERMANOVA ([chapter 12](12_counts_and_groups.ipynb)) | A plot is not a test |

# %%
exercises.progress(14)

# %% [markdown]
# ## The end of the course
#
# You began by turning a line through a cloud of points. You can now compute a PCA yourself, read it, find a batch effect in it, say how sure you are, and tell when to use something else. When a plot surprises you, do what we did here: simulate data whose truth you know, and see what the method makes of them.
#
# [Chapter 0](00_start_here.ipynb#The-course) shows what is left in any chapter. Then take a table of your own to [chapter 11](11_your_own_data.ipynb).
#
# *Sources: the fish are from Verneaux (1973), through the R package ade4. For further reading, see Nguyen & Holmes (2019), "Ten quick tips for effective dimensionality reduction". See also the [credits](00_start_here.ipynb#Credits).*

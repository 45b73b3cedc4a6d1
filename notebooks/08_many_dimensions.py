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
# # 8. Many dimensions
#
# Give PCA ten variables and it returns ten components, whether or not there is anything to find. How many of them should we believe? In this chapter we simulate all the data, so that for once we know the truth.
#
# In about 45 minutes, you will
#
# - test the usual rules for how many components to keep;
# - find which components stand above the noise, by shuffling;
# - find people's ancestry from their genes, and place newcomers on the score plot.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import pcalab as lab
from pcalab import exercises
from pcalab.plots.palette import FIRST_LINE, GROUPS, POSITIVE, RESIDUALS, SAMPLES, SECOND_LINE

lab.plots.use_style()

# %% [markdown]
# ## Plant two dimensions
#
# Imagine ten genes in two pathways, eight in one and two in the other. Genes in the same pathway rise and fall together, and the pathways are only loosely linked. Here are their true correlations.

# %%
truth = lab.datasets.block_correlations(sizes=(8, 2), within=0.8, between=0.2)
truth

# %% [markdown]
# Each pathway makes a **block** of high correlations. Two hidden quantities, the pathways' activities, drive all ten genes, so we say that we have planted two dimensions.
#
# **Exercise.** With endless samples, what would the variances of the ten components be?

# %%
# TODO: the ten eigenvalues of `truth`, in any order
true_eigenvalues = ...
exercises.true_eigenvalues.check(true_eigenvalues)

# %% [markdown]
# A real study has only so many samples. We draw 100 from the **multivariate normal** distribution: each variable follows a bell curve, with mean 0 and variance 1, and together they have the correlations above. NumPy's `multivariate_normal` can do this too.

# %%
genes = lab.datasets.simulate_blocks(sizes=(8, 2), within=0.8, between=0.2, n=100, seed=1)

# %% [markdown]
# A pair plot of ten variables has a hundred panels, which is slow. So we squeeze each variable into the range 0 to 0.8, and shift each small cloud to its place in one large panel.

# %% alt="A pair plot of ten simulated variables. The clouds among x1 to x8 are narrow and rising, as is that of x9 with x10. The clouds between the two blocks are nearly round."
squeezed = (0.8 * (genes - genes.min()) / (genes.max() - genes.min())).to_numpy()

fig, ax = plt.subplots(figsize=(7, 7))
for row, column in np.argwhere(~np.eye(10, dtype=bool)):
    color = SAMPLES if truth.iloc[row, column] > 0.5 else POSITIVE
    ax.plot(column + squeezed[:, column], squeezed[:, row] - row, ".", color=color, markersize=2)
ax.set_xticks(0.4 + np.arange(10), genes.columns)
ax.set_yticks(0.4 - np.arange(10), genes.columns)
ax.set(title="Simulated data", aspect="equal", xlim=(-0.2, 10), ylim=(-9.2, 1))
plt.show()

# %% [markdown]
# Within a block, the clouds are narrow. Between the blocks, in orange, they are nearly round. That took 45 different pairs to see, and with 1,000 genes there would be half a million. PCA sums them up in two small plots.

# %% alt="Left: a scree plot with one tall bar, one medium bar and eight short ones. Right: x1 to x8 load on PC1, while x9 and x10 load on PC2."
fit = lab.pca(genes, scale=True)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.4))
lab.plots.scree(fit, ax=left)
fit.loadings[["PC1", "PC2"]].plot.bar(color=[FIRST_LINE, SECOND_LINE], rot=0, ax=right)
right.set(ylabel="loading", title="Simulated data")
plt.show()

# %% [markdown]
# PC1 is mostly the large block, and PC2 the small one. After them, the scree plot goes flat. That bend is called the **elbow**, and one popular rule keeps the components that come before the flat part.
#
# **Exercise.** Another popular rule keeps enough components to explain 90% of the variance. How many is that here?

# %%
# TODO: a whole number, from `fit.explained`
components_for_90 = ...
exercises.components_for_90.check(components_for_90)

# %% [markdown]
# ## What noise looks like
#
# The elbow did well there. Now let us plant nothing: ten unrelated variables, in a small study of 15 samples. Every true eigenvalue is 1, so would you expect ten equal bars? Here are three such studies.

# %% alt="Three scree plots of pure noise. Each falls from about a quarter of the variance to almost nothing. The third has three tall bars and then a bend."
fig, axes = plt.subplots(1, 3, figsize=(9, 2.8), sharey=True)
for ax, seed in zip(axes, [2, 5, 9], strict=True):
    noise = lab.datasets.simulate_blocks(within=0, between=0, n=15, seed=seed)
    lab.plots.scree(lab.pca(noise, scale=True), ax=ax)
    ax.label_outer()
plt.show()

# %% [markdown]
# In a small study, unrelated variables are correlated by chance. PCA seizes on those accidents and sorts them by size, so every scree plot slopes. We picked the third study for its bend.
#
# **Question.** A colleague measures ten genes in 15 mice, and gets a plot just like the third. What can they conclude from it?
#
# - **a.** There are three dimensions, since the elbow comes after three.
# - **b.** There are six dimensions, since it takes six to reach 90%.
# - **c.** PC1 at least is real, since it is far above the average bar.
# - **d.** Nothing yet: there may be no pattern at all.

# %%
# TODO: "a", "b", "c" or "d"
sloping_scree = ...
exercises.sloping_scree.check(sloping_scree)

# %% [markdown]
# ## Compare with a shuffled table
#
# We can make noise that is tailored to our own table. Shuffle each column of the table on its own: every gene keeps its values, but any link between genes is broken. Let us do that 99 times, and note the eigenvalues of each table's correlation matrix.

# %%
rng = np.random.default_rng(0)
shuffles = [rng.permuted(genes.to_numpy(), axis=0) for _ in range(99)]
by_chance = np.array([np.linalg.eigvalsh(np.corrcoef(table.T))[::-1] for table in shuffles])
thresholds = np.quantile(by_chance, 0.95, axis=0)  # 95% of the shuffles stay below these

# %% alt="The ten eigenvalues of the simulated genes over a gently falling band from 99 shuffles. The first is far above the band, the second just above it, and the rest below."
numbers = np.arange(1, 11)

fig, ax = plt.subplots(figsize=(6.4, 3.8))
ax.plot(numbers, by_chance[1:].T, color=RESIDUALS, linewidth=0.5, alpha=0.3)
ax.plot(numbers, by_chance[0], color=RESIDUALS, linewidth=1, label="shuffled tables")
ax.plot(numbers, thresholds, "--", color=POSITIVE, label="threshold")
ax.plot(numbers, fit.variances, "o-", color=SAMPLES, label="our table")
ax.set(xlabel="component", ylabel="eigenvalue", xticks=numbers, title="Simulated data")
ax.legend()
plt.show()

# %% [markdown]
# Each component has its own threshold, which only about 5% of the shuffles pass. **Parallel analysis** keeps components from the left, for as long as they are above their thresholds. Here PC2 passes, though not by much.
#
# **Exercise.** Write that rule. Your function gets two arrays of the same length, and returns how many components to keep. It must stop at the first failure, even if a later component passes.


# %%
# TODO: return a whole number, which may be 0
def components_kept(variances, thresholds):
    return ...


exercises.components_kept.check(components_kept)

# %% [markdown]
# `lab.parallel_analysis` does the shuffling and the counting. Here it is on our genes, and on the noise that had such a convincing elbow.

# %%
print(lab.parallel_analysis(genes, scale=True))
print(lab.parallel_analysis(noise, scale=True))

# %% [markdown]
# Now put the rules to the test. As the correlations weaken, will the 90% rule ask for more components or fewer? Guess, then slide. After that, go back to 0.8 and try 15 samples, and 1,000. Each “Study” draws fresh samples, and the diamonds are the true eigenvalues.

# %%
lab.widgets.scree_of_blocks()

# %% [markdown]
# The less there is to find, the *more* components the 90% rule keeps. It tells us how far we can compress a table, but not how much of it is real.
#
# Parallel analysis is not an oracle either. It raises a false alarm in about one study of pure noise in twenty. And with few samples or weak correlations it misses the small block, which is real. With more samples, the bars settle on the truth and the threshold drops.
#
# But in a scaled PCA the threshold only drops towards 1, the variance of one variable. The turtles' PC2 in [chapter 4](04_turtles.ipynb) is a real difference in shape, yet its eigenvalue is 0.04, so it would fail with any number of turtles. A component that fails is small, and not necessarily noise.
#
# ## Ties
#
# **Question.** We repeat the study with 100 new samples. What should we expect of the loadings of PC3?
#
# - **a.** They may be completely different.
# - **b.** They will be much the same, except perhaps for their sign.
# - **c.** They may differ now, but would agree with a million samples.

# %%
# TODO: "a", "b" or "c"
tied_components = ...
exercises.tied_components.check(tied_components)

# %% [markdown]
# Let us run the study six times, and draw one line of loadings for each.

# %% alt="Loadings from six simulated studies. On PC1 and on PC2 the six lines nearly coincide. On PC3 they zigzag with no agreement."
studies = [lab.pca(lab.datasets.simulate_blocks(seed=seed), scale=True) for seed in range(1, 7)]

fig, axes = plt.subplots(1, 3, figsize=(9, 2.8), sharey=True)
for ax, name in zip(axes, ["PC1", "PC2", "PC3"], strict=True):
    for study in studies:
        ax.plot(numbers, study.loadings[name], ".-", linewidth=1)
    ax.set(title=f"{name}, simulated data", xlabel="gene", xticks=numbers)
axes[0].set_ylabel("loading")
plt.show()

# %% [markdown]
# The six studies agree on PC1 and PC2, and not at all on PC3. A component is only as steady as the gap between its eigenvalue and its neighbours'. That goes for large components too. If PC1 and PC2 are nearly tied, trust the plane that they make together, but tell no story about either axis alone. [Chapter 13](13_how_sure_are_we.ipynb) measures this steadiness from a single study.
#
# ## Ancestry from many weak clues
#
# A **SNP** (say “snip”) is a place in the genome where people carry one of two letters, or **alleles**. We each have two copies, one from each parent, so a person's **genotype** is a count of the rarer allele: 0, 1 or 2.
#
# If the two copies are drawn independently from the population, the three genotypes occur in **Hardy–Weinberg proportions**.
#
# **Exercise.** The rarer allele makes up 30% of a population's copies: its frequency is 0.3. What are the chances that a person has 0, 1 and 2 copies of it?

# %%
# TODO: a list of three chances, in that order
genotype_chances = ...
exercises.genotype_chances.check(genotype_chances)

# %% [markdown]
# We simulate 100 people from each of two populations, A and B, at 50 SNPs. Each population has its own frequency for each SNP, drawn evenly between 0.1 and 0.5. SNPs that differ like this are called **ancestry-informative markers**.

# %%
genotypes, people = lab.datasets.simulate_snps(sizes=(100, 100), snps=50)
genotypes.iloc[:4, :10]

# %% alt="Left: each SNP's allele frequency in simulated population B against A, widely scattered. Right: at the SNP that differs most, both populations still have people with 0 copies and with 1."
frequencies = genotypes.groupby(people["population"]).mean() / 2
best = (frequencies.loc["A"] - frequencies.loc["B"]).abs().idxmax()

fig, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.6))
left.scatter(frequencies.loc["A"], frequencies.loc["B"], color=SAMPLES)
left.axline((0.3, 0.3), slope=1, color=RESIDUALS, linestyle=":")
left.set(xlabel="frequency in A", ylabel="frequency in B", aspect="equal")
left.set_title("All 50 SNPs, simulated data")
pd.crosstab(genotypes[best], people["population"]).plot.bar(rot=0, ax=right)
right.set(xlabel="copies", ylabel="people", title=f"The most telling one, {best}")
plt.show()

# %% [markdown]
# SNPs far from the dotted line differ most between the populations. Yet even the best of them leaves many people in doubt. Let us give PCA all fifty, and keep the populations secret until we colour the points.

# %% alt="Simulated people on PC1 and PC2. Population A lies to the right and B to the left, with very little overlap."
snp_fit = lab.pca(genotypes, scale=True)
lab.plots.scores(snp_fit, color=people["population"])
plt.show()

# %%
print(f"Scores: {snp_fit.scores.shape[0]} people × {snp_fit.scores.shape[1]} components")
print(lab.parallel_analysis(genotypes, scale=True))

# %% [markdown]
# PC1 has pooled fifty weak clues into one strong one. PC2 is noise: two populations differ along just one direction, the line that joins their means.
#
# With more SNPs, will the populations part further? And will the proportion of variance explained by PC1 rise or fall? Guess both, then slide. As in [chapter 6](06_ibd_batch_effects.ipynb), R² is the proportion of PC1's variance that lies between the groups' means, here as a percentage.

# %%
lab.widgets.ancestry()

# %% [markdown]
# **Question.** A paper separates two populations along a PC1 that explains 7% of the variance. A reviewer objects that 7% is too little to mean anything. Who is right?
#
# - **a.** The reviewer: a component matters only if it explains much of the variance.
# - **b.** The reviewer: PCA will always separate the groups that we give it.
# - **c.** The authors may be: a real pattern can explain little of the variance.

# %%
# TODO: "a", "b" or "c"
small_share = ...
exercises.small_share.check(small_share)

# %% [markdown]
# ## Place new people on the score plot
#
# Fifty more people send in their DNA. They all come from population A, but the PCA does not know that. Can it tell?

# %%
newcomers, _ = lab.datasets.simulate_snps(sizes=(50, 0), snps=50, draw=1)
newcomers.iloc[:4, :10]

# %% [markdown]
# **Exercise.** Work out where the newcomers lie on the score plot that we already have. Use pandas and `snp_fit.loadings`, and think about whose means and standard deviations you need.

# %%
# TODO: a table with 50 rows, and the columns PC1 and PC2
new_scores = ...
exercises.new_scores.check(new_scores)

# %% [markdown]
# `snp_fit.transform` does this for us. Here is its answer, beside two tempting mistakes.

# %% alt="Three copies of the simulated score plot with the newcomers in green. Placed with the first fit, they fall on population A. Centred on their own mean, they fall between the populations. Given a new PCA, they scatter over both."
placings = {
    "Right: the first fit": snp_fit.transform(newcomers),
    "Wrong: their own mean": snp_fit.transform(newcomers - newcomers.mean() + genotypes.mean()),
    "Wrong: a new PCA": lab.pca(newcomers, scale=True).scores,
}
fig, axes = plt.subplots(1, 3, figsize=(10, 3.6), sharex=True, sharey=True)
for ax, (title, placed) in zip(axes, placings.items(), strict=True):
    lab.plots.scores(snp_fit, color=people["population"], legend=False, ax=ax)
    ax.scatter(placed["PC1"], placed["PC2"], c=GROUPS[2], marker="s", edgecolors="white", zorder=5)
    ax.set_title(title)
    ax.label_outer()
plt.show()

# %% [markdown]
# On the left, the green newcomers land on the blue circles of population A. But their own mean *is* the evidence of their ancestry, so centring on it drags them between the two clouds, as if they had one parent from each population.
#
# A new PCA is worse still. Its axes follow the chance differences among the newcomers, and have nothing to do with the plot on which we drew them.

# %%
side_of_a = np.sign(snp_fit.scores["PC1"][people["population"] == "A"].mean())
for title, placed in placings.items():
    count = (np.sign(placed["PC1"]) == side_of_a).sum()
    print(f"{title} puts {count} of the 50 simulated newcomers on A's side")

# %% [markdown]
# Even the right method has a bias. The components were fitted partly to the noise in the first samples, which new ones do not have. So when variables far outnumber samples, new samples land closer to the centre than the old ones of their group. This is called **shrinkage**: do not mistake it for mixed ancestry.
#
# Real ancestry is less tidy. Human populations shade into each other, and neighbouring ones differ far less than our two, so real studies use many thousands of SNPs. And a score plot can only show the differences among the people who were used to draw it.
#
# ## Takeaways
#
# - Every scree plot slopes, even that of noise. Neither an elbow nor 90% proves a dimension real.
# - Parallel analysis compares each component with shuffled data. It seldom invents a dimension, but can miss a small real one, however many samples we have.
# - Components with nearly equal eigenvalues change from one study to the next.
# - Many weak variables can make one clear component, even though it explains little of the variance.
# - To place new samples, reuse the old means, scales and loadings: `fit.transform(new)`.

# %%
exercises.progress(8)

# %% [markdown]
# **Next:** [9. PCA in one call](09_pca_in_one_call.ipynb). With 15,000 genes, how do we get from a table to a figure quickly?
#
# *Sources: both simulations follow Johns Hopkins course 140.615; parallel analysis is due to Horn (1965). See the [credits](00_start_here.ipynb#Credits).*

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
# # 6. A batch effect in gut bacteria
#
# Do rats with irritable bowel syndrome (IBS) carry different gut bacteria from healthy rats? Holmes and her colleagues set out to answer that. Their first PCA showed two clear groups, but they were the wrong two.
#
# In about 45 minutes, you will
#
# - find an unwanted effect in a table of over 8,000 variables, and trace its cause;
# - remove it, first by hand and then with ComBat;
# - check that the biology survives.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import pcalab as lab
from pcalab import exercises

lab.plots.use_style()

# %% [markdown]
# The data set goes by the name IBD, which usually means inflammatory bowel disease. That is a different disease from IBS, which these rats model: we keep the name only so that you can find the data elsewhere.
#
# Each sample was put on a **microarray**, or array for short: a chip that reads the abundance of thousands of **taxa**, or kinds of bacteria, at once. The first run downloads it (1.8 MB). If that fails, we use a simulated stand-in that tells the same story.

# %%
try:
    chip = lab.datasets.ibd_matrix()
    print("Real data, from Holmes et al. (2011).")
except lab.DataError as reason:
    chip = lab.datasets.simulate_ibd_matrix()
    print(f"SIMULATED DATA: every result below comes from a stand-in.\n\n{reason}")

# %% [markdown]
# ## Metadata are data
#
# Before any analysis, look at what you were given.

# %%
print(f"A {type(chip).__name__} of {len(chip):,} rows and {len(chip.columns)} columns")
print("The first columns:", *chip.columns[:5])

# %% [markdown]
# The samples are in columns, as is usual in genomics, so we will need `.T` to swap rows and columns. And this array, the PhyloChip, measures 8,634 taxa, so there is one row too many.
#
# **Exercise.** Explore `chip` in a new cell. Which row is not a taxon?

# %%
# TODO: the name of that row, in quotes
hidden_row = ...
exercises.hidden_row.check(hidden_row)

# %% [markdown]
# Would a plot have warned us? Here we compare the scores with and without that row. We call the table of real readings `values`.

# %%
values = chip.iloc[:-1].T
careless, careful = lab.pca(chip.T, scale=True), lab.pca(values, scale=True)
print(f"Correlation of the two PC1s: {abs(careless.scores['PC1'].corr(careful.scores['PC1'])):.4f}")

# %% [markdown]
# One impostor among thousands moves nothing that we could see. Only looking at the table reveals it.
#
# Facts about the samples, such as when and how they were processed, are called **metadata**. They matter as much as the measurements. We keep them in their own table, tied to the samples by name, and as categories rather than numbers.

# %%
day = chip.iloc[-1].astype(int).astype("category")
metadata = day.to_frame()
print("Samples on each day:", day.value_counts(sort=False).to_dict())

# %% [markdown]
# ## Ranks and a threshold
#
# An array's readings are only roughly comparable with another's, but their order is more trustworthy. So within each sample we replace the readings by their **ranks**, from 1 for the lowest. Here is a made-up sample of six taxa.

# %%
toy = pd.Series([5.1, 14.2, 5.0, 8.3, 9.9, 5.2], index=["A", "B", "C", "D", "E", "F"])
pd.DataFrame({"reading": toy, "rank": toy.rank()}).T

# %% [markdown]
# Then we apply a **threshold**. To keep the top three, we give them the new ranks 3, 2 and 1, from the most abundant down. All the rest tie with the last of them, at 1.
#
# **Exercise.** Work out the new ranks of `toy`, by hand or from `toy.rank()`.

# %%
# TODO: six new ranks, in the order A to F
thresholded_ranks = ...
exercises.thresholded_ranks.check(thresholded_ranks)

# %% [markdown]
# **Question.** Why make all the low readings tie?
#
# - **a.** PCA cannot cope with as many as 8,634 variables.
# - **b.** The order of the low readings is mostly noise.
# - **c.** It takes out the differences between the days.

# %%
# TODO: "a", "b" or "c"
why_threshold = ...
exercises.why_threshold.check(why_threshold)

# %% [markdown]
# For the rats we keep 3,000, about as many taxa as we expect a sample to hold.

# %%
ranks = lab.rank_threshold(values, keep=3000)

# %% [markdown]
# **Exercise.** A taxon that never makes the cut has the same rank in every sample. How many columns of `ranks` are constant?

# %%
# TODO: the number of constant taxa
constant_taxa = ...
exercises.constant_taxa.check(constant_taxa)

# %% [markdown]
# ## The first two days
#
# The samples came in **batches**: sets that were processed together. Let us go back to the moment when only days 1 and 2 had arrived. `lab.pca` sets constant columns aside before it scales.

# %% alt="Scree plot for days 1 and 2. The first two bars stand well above the rest."
early_fit = lab.pca(ranks[day != 3], scale=True)
lab.plots.scree(early_fit, n=10)
plt.show()

# %% [markdown]
# Two bars stand well above the rest, so a score plot of two components is worth drawing, though they explain less than half of the variance. There are only 23 components in all: two points lie on a line, three on a plane, and n samples need at most n − 1 dimensions.
#
# If the days did not matter, how would their colours be arranged on that plot?

# %% alt="Named samples of days 1 and 2 on PC1 and PC2. Each day has its own hull and mean, and the two days lie side by side."
fig, ax = plt.subplots(figsize=(7, 6))
lab.plots.scores(early_fit, color=day, label=True, hulls=True, means=True, ax=ax)
plt.show()

# %% [markdown]
# Each outline is a **convex hull**: a rubber band stretched round one day's samples. The large markers are the days' means, or **centroids**. They are **supplementary points**, placed on the plot afterwards, with no say in its axes.
#
# The colours are not mixed at all: each day has its own side of the plot, and day 2 is the more spread out. A difference that comes from how samples were processed is a **batch effect**.
#
# What caused it? Between the two days, the lab had changed its protocol, and also its source of arrays. Two causes that always change together are **confounded**: no analysis can tell them apart. So the team ran four more samples.
#
# | Day | Protocol | Arrays |
# |---|---|---|
# | 1 | first | first source |
# | 2 | second | second source |
# | 3 | first | second source |
#
# ## The third day
#
# Before you look: where should day 3 land if the protocol is to blame? And if the arrays are?

# %% alt="Named samples of all three days on PC1 and PC2, with hulls and means. Day 3 overlaps day 1, away from day 2."
fit = lab.pca(ranks, scale=True)
fig, ax = plt.subplots(figsize=(7, 6))
lab.plots.scores(fit, color=day, label=True, hulls=True, means=True, ax=ax)
plt.show()

# %%
day_means = fit.scores[["PC1", "PC2"]].groupby(day).mean()
for other in 1, 2:
    distance = np.linalg.norm(day_means.loc[3] - day_means.loc[other])
    print(f"From the mean of day 3 to that of day {other}: {distance:.1f}")

# %% [markdown]
# **Question.** What is the likeliest cause of the batch effect?
#
# - **a.** The change of protocol.
# - **b.** The change of arrays.
# - **c.** We still cannot tell the two apart.

# %%
# TODO: "a", "b" or "c"
day_three_verdict = ...
exercises.day_three_verdict.check(day_three_verdict)

# %% [markdown]
# The team could run day 3 only because they had plotted the first two while the study was still going. Analyse your data as they arrive.

# %% alt="Scree plot for all three days. As before, the first two bars stand well above the rest."
lab.plots.scree(fit, n=10)
plt.show()

# %% [markdown]
# Four more samples have hardly changed the scree plot.
#
# **Question.** In Holmes and Huber's own figures, adding day 3 turned the score plot upside down: samples that were high on PC2 became low. What does that tell us?
#
# - **a.** Day 3 reversed a biological trend.
# - **b.** One of the two analyses has an error.
# - **c.** Nothing at all.

# %%
# TODO: "a", "b" or "c"
flipped_axis = ...
exercises.flipped_axis.check(flipped_axis)

# %% [markdown]
# ## Hulls or ellipses?
#
# A hull assumes nothing, which suits a group of four, but one stray sample can stretch it. Here are the two kinds of ellipse from [chapter 4](04_turtles.ipynb), at the level of 69% that Holmes and Huber use, rather than 95%.

# %% alt="The three days with data ellipses, and again with confidence ellipses for their means. Those of days 1 and 2 are much smaller in the second panel."
fig, axes = plt.subplots(2, figsize=(7, 8), sharex=True, sharey=True, layout="constrained")
for ax, kind in zip(axes, ["data", "confidence"], strict=True):
    lab.plots.scores(fit, color=day, ellipses=kind, level=0.69, means=True, ax=ax)
plt.show()

# %% [markdown]
# For days 1 and 2, the lower ellipses are far smaller than the upper ones. Day 3's shrinks least, because four samples say little about a mean. The two kinds are often mixed up, so check which one your software draws.
#
# **Question.** A larger study has 200 samples on each day, in two roughly normal clouds that overlap. Which outline best shows whether the days' means differ?
#
# - **a.** The convex hull of each day's samples.
# - **b.** The 95% data ellipse.
# - **c.** The 95% confidence ellipse.

# %%
# TODO: "a", "b" or "c"
outline_choice = ...
exercises.outline_choice.check(outline_choice)

# %% [markdown]
# ## How large is the effect?
#
# Replace each sample's score by the mean of its day: in pandas, `groupby(day)` sorts the samples into days, and `transform("mean")` gives each its day's mean.
#
# The variance of those means, divided by the variance of the scores, is called **R²**: the proportion of that variance which the day explains. It is 0 if the days' means agree, and 1 if the day decides the score entirely.

# %%
pc1 = fit.scores["PC1"]
pc1_by_day = pc1.groupby(day).transform("mean")
print(f"By hand:     {pc1_by_day.var() / pc1.var():.2f}")
print(f"With pcalab: {lab.r_squared(fit, metadata).loc['day', 'PC1']:.2f}")

# %% [markdown]
# So the day explains more than half of PC1. But the threshold of 3,000 was our choice. Would the batch effect go away with another? Try 5,635, which is how many the code in Holmes and Huber's lab keeps.

# %%
lab.widgets.threshold(values, day)

# %% [markdown]
# As we keep more taxa, the day moves from PC1 to PC2, but it never goes away. A component's number is only its place in a ranking, so always look at more than one.
#
# ## Remove the batch effect
#
# The simplest cure is to centre each batch: for each taxon, subtract the mean of the sample's day. We correct the readings, and take ranks afterwards.
#
# There is a catch. Centring leaves every taxon at 0, the commonest and the rarest alike, so ranks would no longer measure abundance. We must add each taxon's overall mean back.
#
# **Exercise.** Write that correction. `table` has samples in rows, and `batch` is a Series like `day`. Return a table of the same shape.


# %%
# TODO: subtract each batch's means, then add each column's overall mean
def remove_batch_means(table, batch):
    return ...


exercises.remove_batch_means.check(remove_batch_means)

# %% [markdown]
# `lab.center_batches` does the same. Slide from the original ranks to the corrected ones, and watch the three means. Will the hulls shrink, or only move?

# %%
centered_ranks = lab.rank_threshold(lab.center_batches(values, day), keep=3000)
lab.widgets.correction(ranks, centered_ranks, day)

# %% [markdown]
# The hulls keep much of their size, but their means slide together, and the proportion of all the variance that the day explains falls to almost nothing. The axes turn on the way, since each step is a new PCA.
#
# Centring trusts each day's mean completely, even day 3's, which rests on four samples. **ComBat** (Johnson, Li & Rabinovic, 2007) is more cautious. It pulls each taxon's estimated shift towards the typical shift of all taxa on that day, an idea called **empirical Bayes**. It also evens out each taxon's spread between the days.

# %% alt="Named samples after ComBat. The three days' hulls overlap, and their means lie near the centre."
combat_ranks = lab.rank_threshold(lab.combat(values, day), keep=3000)
combat_fit = lab.pca(combat_ranks, scale=True)
fig, ax = plt.subplots(figsize=(7, 6))
lab.plots.scores(combat_fit, color=day, label=True, hulls=True, means=True, ax=ax)
plt.show()

# %%
for name, result in [("Before", fit), ("After", combat_fit)]:
    r2 = lab.r_squared(result, metadata).loc["day"]
    print(f"{name} ComBat, the day's R² is {r2['PC1']:.2f} on PC1, {r2['PC2']:.2f} on PC2")

# %% [markdown]
# The hulls now overlap, with their means near the centre. What is left is no more than chance would give: three groups picked at random from 28 samples have an R² of about 0.07 on average. Centring reached 0.00 only by removing the chance differences too.
#
# ## Does the biology survive?
#
# A correction that wiped out everything would remove the batch effect too. So we finish with the question that the study asked.
#
# The file does not say which samples came from rats with IBS. We *infer* it: names that start with C or hold Cntr read as controls, and the rest as IBS.

# %%
is_control = metadata.index.str.contains("^C|Cntr")  # ^ means "starts with", and | "or"
metadata["treatment"] = np.where(is_control, "control", "IBS")
pd.crosstab(metadata["day"], metadata["treatment"])

# %% [markdown]
# Each day is half controls and half IBS. Such a design is **balanced**. The authors describe theirs that way, which supports our reading of the names.
#
# **Exercise.** `lab.r_squared(fit, metadata)` gives a table, with a row for each column of the metadata. In `combat_fit`, which component has the largest R² with treatment?

# %%
# TODO: the component's name, such as "PC7"
treatment_component = ...
exercises.treatment_component.check(treatment_component)

# %% [markdown]
# Let us draw that component against PC1, before and after the correction.

# %% alt="Controls and IBS samples before and after ComBat. In both panels the two groups are shifted apart vertically, with some overlap."
fig, axes = plt.subplots(2, figsize=(7, 7.5), layout="constrained")
for ax, name, result in zip(axes, ["Before", "After"], [fit, combat_fit], strict=True):
    r2 = lab.r_squared(result, metadata).loc["treatment"]
    pair = ("PC1", r2.idxmax())
    lab.plots.scores(result, pair, color=metadata["treatment"], hulls=True, means=True, ax=ax)
    ax.set_title(f"{name} ComBat: treatment's R² is {r2.max():.2f} on {r2.idxmax()}")
plt.show()

# %% [markdown]
# The groups are shifted apart, with some overlap, and about as clearly after the correction as before. If they have swapped ends, that is only the component's sign. We picked the best of 27 components, which flatters the difference: this plot is a lead to follow up, not a test. [Chapter 12](12_counts_and_groups.ipynb) shows how to test one.
#
# ComBat was never told the treatments. It spared their difference because of how the samples were laid out.
#
# **Question.** You have 12 control and 12 IBS samples, and can process only 12 in a day. What is the best plan?
#
# - **a.** Controls on one day and IBS on the other, then ComBat.
# - **b.** Six of each on each day, picked at random.
# - **c.** Whichever 12 are ready first, then the rest.

# %%
# TODO: "a", "b" or "c"
safe_design = ...
exercises.safe_design.check(safe_design)

# %% [markdown]
# ## Takeaways
#
# - Look at the table itself, and keep its metadata tied to the samples by name.
# - The largest variance need not be the biology. Colour the score plot by batch first, and look beyond PC2.
# - Only new samples can part confounded causes, so plot your data as they arrive.
# - Centring and ComBat are safest when the groups are balanced over the batches. Afterwards, check both that the batches have gone and that the biology has not.

# %%
exercises.progress(6)

# %% [markdown]
# That completes the core of the course. [Chapter 10](10_batch_diagnostics.ipynb) returns to batch effects, and to what correction cannot mend. To load these data elsewhere, use `values, metadata = lab.datasets.ibd()`.
#
# **Next:** [7. PCA by hand](07_pca_by_hand.ipynb). What does `lab.pca` actually compute?
#
# *Sources: this case study follows Holmes & Huber's PCA lab, with the data of Holmes et al. (2011). See the [credits](00_start_here.ipynb#Credits).*

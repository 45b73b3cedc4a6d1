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
# # 10. Batch diagnostics
#
# A collaborator sends you a table of tumours, measured in six batches. The first plot shows clusters. Are they biology, or an accident of the laboratory? And if you correct for the batches, how will you know that it helped?
#
# In two sittings of about 30 minutes, you will
#
# - look for batch effects with centroids, trees and box plots;
# - measure one with a single number, and test it by shuffling;
# - judge a correction, and see what no correction can mend.
#
# Short of time? Skip the parts marked optional: supervised clustering, violins and the correlation density plot.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import pcalab as lab
from pcalab import exercises

lab.plots.use_style()

# %% [markdown]
# We start with a simulated study, where we know what is hidden. It measures **methylation**, a chemical mark on DNA. Each variable is a **probe** for one spot in the genome, and its value is the fraction of copies that carry the mark.

# %%
methylation, sheet, chromosomes = lab.datasets.simulate_methylation()
study = lab.pca(methylation)
print(f"Simulated data: {len(methylation)} samples × {methylation.shape[1]:,} probes")

# %% [markdown]
# ## PCA-Plus: where does each batch lie?
#
# With many batches, colour alone is hard to read. It helps to mark each batch's mean, as in [chapter 6](06_ibd_batch_effects.ipynb). That point is called its **centroid**.
#
# **Exercise.** `study.scores` holds the scores, and `sheet["batch"]` each sample's batch. Find the six centroids on PC1.

# %%
# TODO: the mean PC1 score of each batch
batch_centroids = ...
exercises.batch_centroids.check(batch_centroids)

# %% [markdown]
# **PCA-Plus** draws the centroids, and ties each sample to its own by a ray. If batches did not matter, where would the centroids lie? Decide, then look. Point at samples to see their metadata.

# %%
lab.widgets.pca_plus(study, "batch", sheet[["batch", "site", "sex", "type"]])

# %% [markdown]
# Harmless batches would pile their centroids in the middle. Five stay close together, but one lies far off. (We come to the DSC above the plot shortly.)
#
# **Exercise.** Point at a few samples of the outlying batch. What is their `type`?

# %%
# TODO: one word, in quotes
outlying_type = ...
exercises.outlying_type.check(outlying_type)

# %% [markdown]
# Those samples do not belong in a study of tumours, so we set them aside. But every batch also splits into two clouds. A heat map of R² tries each metadata column against each component.

# %% alt="A heat map of three metadata columns against six components. Sex explains PC1, nothing explains PC2, and batch explains most of PC3 to PC6."
tumours = methylation[sheet["batch"] != 6]
lab.plots.association_map(tumours, sheet[["batch", "site", "sex"]])
plt.show()

# %% [markdown]
# The split, now on PC1, is sex. None of these columns explains PC2, and the batches only appear from PC3 on. A column with many groups explains something by luck alone, so the map shows **adjusted R²**, which takes that luck off.
#
# The sexes differ on the X and Y chromosomes. Let us drop those probes, which leaves the *autosomal* ones, and compare that with a study of women only.

# %% alt="Three plots of simulated tumours. With all probes, the sexes form separate clouds. Without X and Y they mix, and women alone show no such split. A small second cluster remains in all three."
autosomal = tumours.loc[:, ~chromosomes.isin(["X", "Y"])]
women = tumours[sheet.loc[tumours.index, "sex"] == "female"]
versions = {"All probes": tumours, "Without X and Y": autosomal, "All probes, women only": women}

fig, axes = plt.subplots(1, 3, figsize=(12, 3.2), gridspec_kw={"wspace": 0.3})
for ax, (title, table) in zip(axes, versions.items(), strict=True):
    lab.plots.scores(lab.pca(table), color="sex", metadata=sheet, legend=ax is axes[0], ax=ax)
    ax.update_datalim([(0, ax.dataLim.y1 + 0.5)])  # some room at the top
    ax.set_title(title)
plt.show()

# %% [markdown]
# Either way, the split by sex is gone. Yet a smaller cluster still stands apart. Here it is batch by batch, before ComBat (left) and after it (right).

# %% alt="PCA-Plus of the simulated tumours before and after ComBat. The five centroids, apart at first, come together. A cluster with members from every batch stays at the left."
mended = lab.combat(autosomal, sheet["batch"])

fig, (before, after) = plt.subplots(1, 2, figsize=(12, 3.8))
lab.plots.pca_plus(autosomal, "batch", sheet, ax=before)
lab.plots.pca_plus(mended, "batch", sheet, ax=after)
plt.show()

# %% [markdown]
# At first, batches 1 and 3 lie apart from the others along PC2. After ComBat, the five centroids coincide.
#
# **Question.** The loose cluster at the low end of PC1 is still there. What should we make of it?
#
# - **a.** It is a batch effect too strong for ComBat, so we should correct a second time.
# - **b.** It has members from every batch, so these batches did not cause it.
# - **c.** It lies along PC1, and the largest source of variance is the biology.

# %%
# TODO: "a", "b" or "c"
stubborn_cluster = ...
exercises.stubborn_cluster.check(stubborn_cluster)

# %% [markdown]
# Samples pass through many hands, so a study has more than one batch variable. Given a pair, PCA-Plus draws a centroid for each combination. Here colour is the batch, and shape is the hospital site that sent the sample.

# %% alt="PCA-Plus of the simulated tumours on PC2 and PC3, by batch and site. Centroids of one colour lie together, whatever their shape."
lab.plots.pca_plus(autosomal, ["batch", "site"], sheet, components=(2, 3))
plt.show()

# %% [markdown]
# Centroids gather by colour far more than by shape: the batch matters more than the site.
#
# ## One number: the DSC
#
# Now for real data: gene expression in bladder tissue, on a log scale. `status` is the kind of tissue. Before any plot, count who went into which batch.

# %%
bladder, tissue = lab.datasets.bladder()
batch, status = tissue["batch"], tissue["status"]
pd.crosstab(status, batch)

# %% [markdown]
# Batch 3 is all normal tissue, and batch 4 all biopsies. Keep that in mind: some of the difference between these batches is biology.
#
# We can split the table's variation in two. The rays, from each sample to its centroid, are the part **within** batches. The steps from its centroid to the overall mean are the part **between** them.

# %%
values = bladder.to_numpy()
centroids = np.array([values[batch == label].mean(axis=0) for label in batch])
within = ((values - centroids) ** 2).sum()
between = ((centroids - values.mean(axis=0)) ** 2).sum()
print(f"√(between / within) = {np.sqrt(between / within):.3f}")

# %% [markdown]
# That is the **dispersion separability criterion**, or DSC. It uses every probe, not just two components. At 1, the batches would differ as much as the samples within them.
#
# Is our value large? Even meaningless groups have slightly different means. So we shuffle, as in [chapter 8](08_many_dimensions.ipynb), but this time the labels. That is a **permutation test**.

# %% alt="A histogram of the DSC for 999 shuffles of the batch labels, centred just below 0.3. The real DSC, near 0.5, lies beyond all of them."
test = lab.dsc(bladder, batch, permutations=999)

fig, ax = plt.subplots(figsize=(6.4, 2.6))
ax.hist(test.shuffled, bins=40, label=f"shuffled labels (mean {test.shuffled.mean():.2f})")
ax.axvline(test.value, color="C1", label="real labels")
ax.set(xlabel="DSC", ylabel="shuffles")
ax.legend(loc=(0.42, 0.7))
plt.show()

# %% [markdown]
# Chance gives a DSC well above 0, so always read a DSC beside its chance level. But no shuffle reaches the real value.
#
# The **p-value** is the proportion of all labellings tried, *counting the real one*, that reach at least the real DSC. The smaller it is, the harder it is to blame luck.
#
# **Exercise.** Work it out from `test.shuffled`, which holds the DSC of each shuffle, and `test.value`, the real one.

# %%
# TODO: the p-value, as a fraction
shuffle_p_value = ...
exercises.shuffle_p_value.check(shuffle_p_value)

# %% [markdown]
# ## Trees: who resembles whom?
#
# **Hierarchical clustering** joins the two most alike samples, then the next two samples or clusters, until one is left. Its picture is a **dendrogram**: the higher a join, the less alike its two sides.
#
# Our distance is 1 minus the correlation of two samples across all probes. **Ward's method** picks the join that adds least to the sum of squares within clusters, and that addition is the height. The labels play no part: they only colour the bars.

# %% alt="A dendrogram of the simulated study over bars for batch, site, sex and type. One branch holds exactly batch 6, the core lab and the controls."
lab.plots.dendrogram(methylation, ["batch", "site", "sex", "type"], sheet)
plt.show()

# %% [markdown]
# Look for a branch that sits over a block of one colour. One branch is all batch 6, all from the core lab, and all controls. With three bars changing together, we cannot tell which of them is the cause: they are confounded.
#
# ### Optional: supervised clustering
#
# **Supervised clustering** uses the labels, to look inside each batch. It sets the distance between samples of different batches to the maximum, and then joins the clusters whose average distance is least. Below the tree is a heat map of the true correlations.

# %% alt="The bladder samples clustered within each batch, over a heat map of their correlations. Batches 2 and 5 each split into a group of four and a large group."
lab.plots.supervised_clusters(bladder, batch)
plt.show()

# %% [markdown]
# **Question.** What does this tree tell us?
#
# - **a.** Each batch is one clean branch, so the batch effect is severe.
# - **b.** The batches all join at the same height, so they differ from each other equally.
# - **c.** Batches 2 and 5 each hold two kinds of sample.

# %%
# TODO: "a", "b" or "c"
supervised_tree_reading = ...
exercises.supervised_tree_reading.check(supervised_tree_reading)

# %% [markdown]
# With a pair of variables, each combination is kept apart. That shows whether the second variable accounts for what we saw.

# %% alt="The same clustering by batch and status. The groups of four turn out to be the normal samples of batch 2 and the biopsies of batch 5."
lab.plots.supervised_clusters(bladder, ["batch", "status"], tissue)
plt.show()

# %% [markdown]
# It does: the tall joins inside batches 2 and 5 were between cancers and other tissue. The one that remains, in batch 4, is a single odd biopsy, which shows as a dark stripe.
#
# ## Time for a break
#
# This is the end of the first sitting.

# %% [markdown] tags=["jupyterlab-only"]
# Save first. If you close JupyterLab, your answers and sliders will be here when you come back, and **Run ▸ Run All Cells** restores the variables that the rest of the chapter needs.

# %% [markdown]
# ## Boxes: is a whole sample too high, or too noisy?
#
# A **box plot** sums up many values. The box holds the middle half, from the first **quartile** to the third, and its length is the **interquartile range** (IQR). The line in it is the **median**, the middle value. Whiskers reach the last values within 1.5 IQR of the box's ends.
#
# **Optional:** a **violin** adds a smoothed histogram, mirrored on each side. The boxes are all that you need to follow the rest. Here are both, for one bladder sample.

# %% alt="A box plot inside a violin, for one sample. The axis marks the two quartiles and the median. Many high values lie beyond the right whisker."
first_sample = bladder.iloc[0].to_numpy()
quartiles = np.quantile(first_sample, [0.25, 0.5, 0.75])

fig, ax = plt.subplots(figsize=(8, 1.8))
ax.violinplot(first_sample, orientation="horizontal", showextrema=False, widths=0.9)
ax.boxplot(first_sample, orientation="horizontal", widths=0.25, sym="|")
ax.secondary_xaxis("top").set_ticks(quartiles, ["Q1", "median", "Q3"])
ax.set(xlabel="log expression", yticks=[])
plt.show()

# %% [markdown]
# Values beyond the whiskers are marked one by one, and with so many probes they merge into a bar. So we leave them out from now on. Back in the simulated study, each batch gets a box of its probes' means, and a violin of all its values.

# %% alt="A box and a violin for each simulated batch. Batch 6 is lower in both, and its violin lacks the upper bulge."
fig, (left, right) = plt.subplots(1, 2, figsize=(12, 3))
lab.plots.batch_boxes(methylation, "batch", sheet, ax=left)
lab.plots.batch_violins(methylation, "batch", sheet, ax=right)
plt.show()

# %% [markdown]
# Batch 6 is far less methylated. **Optional:** the violins show what the boxes hide. In the tumours, probes gather at the two ends, and fewer lie near the median.
#
# These boxes are tall because probes differ from each other, which drowns smaller differences between samples. So we subtract *each probe's own* median. On log data, the result is called **relative log expression** (RLE).
#
# **Exercise.** Work out the RLE of this corner of the bladder table, as if these five samples were the whole study.

# %%
corner = bladder.iloc[:5, :3]
corner

# %%
# TODO: a table of the same shape
corner_rle = ...
exercises.corner_rle.check(corner_rle)

# %% alt="Boxes for each bladder sample. The raw boxes look nearly alike. The RLE boxes differ: several in batches 2 and 5, and one in batch 4, are much taller."
fig, (raw, relative) = plt.subplots(2, figsize=(12, 6.2), gridspec_kw={"hspace": 0.4})
lab.plots.sample_boxes(bladder, batch, ax=raw)
lab.plots.rle(bladder, batch, ax=relative)
plt.show()

# %% [markdown]
# Each bladder sample has its own box here. The raw boxes are nearly alike, because these arrays were already normalised. In the RLE plot an ordinary sample has a short box centred on 0. One odd biopsy in batch 4 has the tallest. The four normal samples of batch 2 stand out too, as do a few in batch 5: a tall box can mean a faulty sample, or just another kind of tissue.
#
# For RLE by batch, pass `relative=True` to `batch_boxes` or `batch_violins`.
#
# ## Did the correction help?
#
# One way to correct is to drop the component that goes with the batch. Which would that be?

# %%
fit = lab.pca(bladder, n_components=4)
lab.r_squared(fit, tissue[["batch", "status"]]).round(2)

# %% [markdown]
# Batch explains more than half of PC3. We can subtract its layer of the table, which is scores times loadings, as in [chapter 5](05_athletes.ipynb). We also try ComBat twice: once as it comes, and once told to protect the differences due to status. In a paper's words, we include status as a **covariate**: a variable that the model allows for while it estimates the batch effect.

# %%
import warnings

tables = {"uncorrected": bladder}
tables["PC3 dropped"] = bladder - np.outer(fit.scores["PC3"], fit.loadings["PC3"])
tables["ComBat"] = lab.combat(bladder, batch)
with warnings.catch_warnings(record=True) as caught:  # keep any warning, to print it below
    tables["ComBat with covariate"] = lab.combat(bladder, batch, covariates=status)
for warning in caught:
    print(warning.message)

# %% [markdown]
# We will come back to that warning. For each version we measure the batch effect among all samples, and among the cancers alone. We also ask how clearly status shows on PC1.

# %%
cancers, report = status == "Cancer", {}
for name, table in tables.items():
    report[name] = {
        "DSC, all samples": lab.dsc(table, batch, permutations=0).value,
        "DSC, cancers only": lab.dsc(table[cancers], batch, permutations=0).value,
        "status R² on PC1": lab.r_squared(lab.pca(table, n_components=1), status).iloc[0, 0],
    }
pd.DataFrame(report).T.round(3)

# %% [markdown]
# Dropping PC3 does little. Five batches can differ in four directions, and components do not line up with causes: PC3 holds only part of the batch effect, and some biology too.
#
# **Question.** The two runs of ComBat disagree. Which reading fits the table?
#
# - **a.** Plain ComBat removed some biology along with the batches.
# - **b.** Plain ComBat did best, since it has the lowest DSC over all samples.
# - **c.** ComBat with the covariate hardly touched the batch effect, since its DSC barely fell.

# %%
# TODO: "a", "b" or "c"
lowest_dsc = ...
exercises.lowest_dsc.check(lowest_dsc)

# %% [markdown]
# Do not be impressed by a DSC below the chance level. A correction removes the chance differences between batches too, so a permutation test of those batches means little afterwards.
#
# ### Optional: the correlation density plot
#
# A correction should also leave each sample recognisable. The **correlation density plot** correlates each sample before correction with itself afterwards, and with every other sample afterwards. Each set gets a histogram and a smooth curve, drawn to its own peak.

# %% alt="Two histograms of correlations. Samples with their corrected selves lie close to 1. Pairs of different samples lie lower and spread widely."
lab.plots.correlation_density(bladder, tables["ComBat"])
plt.show()

# %% [markdown]
# Samples resemble their old selves more than they resemble each other, as they should. If the orange peak slid into the blue one, the correction would have rewritten the samples, or their names would have been mixed up. But this is an easy test: plain ComBat passes it, though it cost us some biology.
#
# ## What correction cannot mend
#
# Here are two simulated batches and two tumour subtypes, A and B, evenly mixed. The slider moves the B samples into batch 1. Predict what ComBat will leave of the subtypes when they have all moved. Then tick **Subtype as covariate**, which tells ComBat to keep their difference, and try it with other batch strengths.

# %%
lab.widgets.confounding()

# %% [markdown]
# In the balanced design, ComBat brings the subtypes' DSC close to what it would be with no batch effect. As the design tilts, plain ComBat leaves too little of it, and ComBat with the covariate too much.
#
# That is what the warning meant. To see it plainly, we take pure noise, and split two made-up groups 5:1 and 1:5 over two batches. Then we run ComBat with the group as a covariate.

# %% alt="Two plots of simulated noise. Before ComBat the two made-up groups overlap. After ComBat with the group as a covariate, they part along PC1 and barely overlap."
noise = pd.DataFrame(np.random.default_rng(1).normal(size=(24, 1000)))
noise.attrs["simulated"] = True  # so that the plots say so
run, group = [1] * 12 + [2] * 12, list("AAAAAAAAAABB" + "AABBBBBBBBBB")
with warnings.catch_warnings(action="ignore"):
    invented = lab.combat(noise, run, covariates=group)

fig, axes = plt.subplots(1, 2, figsize=(11, 3.4))
titles = ["Noise", "ComBat with covariate"]
for ax, title, table in zip(axes, titles, [noise, invented], strict=True):
    lab.plots.scores(lab.pca(table), color=group, hulls=True, legend=ax is axes[1], ax=ax)
    ax.set_title(f"{title}: p = {lab.dsc(table, group).p_value:.2g}")
plt.show()

# %% [markdown]
# There was nothing to find, and now the groups part with a tiny p-value. ComBat's errors in estimating each batch were passed on to the group that fills it. So the bladder table's high R², with status as a covariate, is partly flattery too.
#
# To *test* groups, keep the data uncorrected and put the batch in the test's model, as a covariate. [Chapter 12](12_counts_and_groups.ipynb#When-there-are-batches) does that for these bladder samples.
#
# **Question.** A colleague ran all the patients in March and all the healthy volunteers in June. What can separate the disease from the month?
#
# - **a.** ComBat, as long as the disease is included as a covariate.
# - **b.** Dropping the component that goes most closely with the month.
# - **c.** A permutation test of the DSC, given enough shuffles.
# - **d.** Only new runs that hold both kinds of sample.

# %%
# TODO: "a", "b", "c" or "d"
march_and_june = ...
exercises.march_and_june.check(march_and_june)

# %% [markdown]
# ## Build the DSC
#
# **Exercise.** Write a function that takes a DataFrame of numbers and a Series of batch labels, and returns the DSC. `table.groupby(labels).transform("mean")` gives each row's centroid. The check uses batches of unequal size.


# %%
# TODO: centroids, then the two sums of squares, then the DSC
def batch_separation(table, labels):
    centroids = ...  # a row for each sample
    within = ...  # one number: the sum of squares from the samples to their centroids
    between = ...  # one number: the sum of squares from those centroids to the overall means
    return ...


exercises.batch_separation.check(batch_separation)

# %% [markdown]
# ## Takeaways
#
# - Count your groups in each batch first. Balance them when you plan the study, because no correction can do it afterwards.
# - A cluster is not always a batch: it may be sex, control material or a real subtype. Ask the metadata.
# - Read a DSC beside its chance level. The lowest DSC is not the best correction: check that known biology survives, too.
# - Correct for pictures. To test groups, use the uncorrected data with the batch in the model.
# - No one diagnostic sees everything:
#
# | Question | Diagnostic |
# |---|---|
# | Which label goes with which component? | `lab.plots.association_map` |
# | Which batch lies apart? | `lab.plots.pca_plus`, `lab.widgets.pca_plus` |
# | By how much, and could it be luck? | `lab.dsc` |
# | Do samples cluster by batch? What hides inside one? | `lab.plots.dendrogram`, `supervised_clusters` |
# | Is a sample or a batch shifted, or noisy? | `lab.plots.sample_boxes`, `rle`, `batch_boxes`, `batch_violins` |
# | Did the correction keep each sample's identity? | `lab.plots.correlation_density` |

# %%
exercises.progress(10)

# %% [markdown]
# **Next:** [11. Your own data](11_your_own_data.ipynb). Put the whole course to work on a file of your own.
#
# *Sources: the diagnostics follow MD Anderson's MBatch, as Casasent describes it, and RLE follows Gandolfo & Speed (2018). Emami suggests removing batches with PCA. The bladder data are from Dyrskjøt et al. (2004). See the [credits](00_start_here.ipynb#Credits).*

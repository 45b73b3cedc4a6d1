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
# # 12. Counts and groups
#
# Do cells from women and from men use their genes differently? We could colour a score plot by sex, and look. But what if the colours are mixed? And if they part, how do we know that it is not luck?
#
# In about 45 minutes, and 10 more for the last section, you will
#
# - take real RNA-seq counts to a PCA, with size factors and a variance-stabilising transform;
# - test whether groups differ, first by hand and then with batch in the model;
# - see two methods that find groups in pure noise.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import pcalab as lab
from pcalab import exercises

lab.plots.use_style()

# %% [markdown]
# ## Real counts
#
# The GEUVADIS project sequenced RNA from cell lines, each grown from one donor's white blood cells. We have 85 of them, and 10,101 of the genes: the faintest have already been left out. A sample's total count is its library size, or **sequencing depth**.

# %%
counts, donors = lab.datasets.geuvadis()
sex, depth = donors["sex"], counts.sum(axis="columns").rename("depth")
counts.iloc[:3, :4]

# %% [markdown]
# The counts in [chapter 9](09_pca_in_one_call.ipynb) were simulated. Predict: what will PC1 of real, raw counts follow?

# %% alt="Each sample's score on PC1 of the raw counts against its depth, from 3 to 21 million reads. The points lie close to a straight line."
raw_fit = lab.pca(counts, n_components=2)
plt.scatter(depth / 1e6, raw_fit.scores["PC1"])
plt.xlabel("depth (millions of reads)")
plt.ylabel("score on PC1")
plt.title(f"Raw counts: R² = {lab.r_squared(raw_fit, depth).loc['depth', 'PC1']:.2f}")
plt.show()

# %% [markdown]
# The deepest sample has six times the reads of the shallowest, and PC1 does little more than count them: an R² of 0.94 means that depth accounts for 94% of the scores' variance. That tells us about the sequencing run, not about the donors.
#
# ## Size factors
#
# In chapter 9 we divided each sample by its total. Here is a made-up table on which that goes wrong.

# %%
toy = pd.DataFrame(
    [[10, 40, 100, 250, 600], [22, 76, 200, 520, 1182], [9, 42, 110, 240, 3599]],
    index=["A", "B", "C"],
    columns=["g1", "g2", "g3", "g4", "g5"],
)
toy.assign(total=toy.sum(axis="columns"))

# %% [markdown]
# B has about twice A's count for every gene: it was sequenced twice as deeply. C is like A, except that one gene has shot up. Dividing by the totals would make C's four other genes seem to fall to a quarter.
#
# It is safer to ask what the *typical* gene does. First we build a reference sample from each gene's **geometric mean**: take logs, average them, and undo the log.

# %%
reference = np.exp(np.log(toy).mean())
reference.round(1)

# %% [markdown]
# Dividing a sample's counts by the reference gives one ratio for each gene. The median of those ratios is the sample's **size factor**, and one wild gene can hardly move it.
#
# **Exercise.** Work out the size factors of A, B and C.

# %%
# TODO: three numbers, from toy and reference
toy_size_factors = ...
exercises.toy_size_factors.check(toy_size_factors)

# %% [markdown]
# This is the **median-of-ratios** method of DESeq2, a standard package for RNA-seq. It assumes that most genes do not change. `lab.estimate_size_factors` does the same, and skips any gene with a zero, which has no log. Dividing by the factors gives **normalised counts**.

# %%
size_factors = lab.estimate_size_factors(counts)
normalised = counts.div(size_factors, axis="index")
print(f"Size factors run from {size_factors.min():.2f} to {size_factors.max():.2f}")

# %% [markdown]
# ## The mean-variance trend
#
# PCA follows variance, so we should know which genes have the most. Each dot here is a gene.

# %% alt="Variance against mean for 10,101 genes, on log axes. Left: for normalised counts, variance climbs steeply with the mean. Right: after the log, it is highest among the genes with low counts."
gene_means, logged = normalised.mean(), np.log2(normalised + 1)

fig, axes = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
for ax, title, table in zip(axes, ["Normalised", "log2(x + 1)"], [normalised, logged], strict=True):
    ax.loglog(gene_means, table.var(), ".", markersize=2, alpha=0.3)
    ax.set(xlabel="mean normalised count", ylabel="variance", title=title)
plt.show()

# %% [markdown]
# On the left, a gene with ten times the mean has some 45 times the variance. That is the **mean-variance trend**, and it hands the PCA to a few abundant genes.
#
# The log removes that climb, but now the left end curls up. Part of that is counting noise: 4 reads against 8 may be luck, yet the log makes it nearly as big a step as 4,000 against 8,000. Part is real: a gene that is off in some donors and on in others takes a huge step on a log scale.
#
# **Exercise.** About a fifth of our genes have a mean below 200 in `gene_means`. How many of the 500 most variable genes in `logged` do?

# %%
# TODO: find the 500 genes, then count those with a mean below 200
low_count_genes = ...
exercises.low_count_genes.check(low_count_genes)

# %% [markdown]
# The 1 that we add before the log is a **pseudocount**. A larger one damps the low counts more. A **variance-stabilising transform** (VST) works out the damping from the data: it fits the trend, and bends the scale to flatten it. For large counts it agrees with log2.
#
# Predict: what will too large a pseudocount do to the trend? Then step through the transforms. Watch which genes are among the 500 most variable, and what happens to the sexes.

# %%
lab.widgets.count_transform(counts, sex)

# %% [markdown]
# Size factors take depth off PC1, but leave the trend. A pseudocount of 1 favours the genes with low counts, and one of 1,000 favours the abundant ones again. With the VST the trend is nearly flat, and the chosen genes come from the whole range.
#
# The score plot changes too: the sexes part along PC2 with `log2(x + 1)`, and mix with the VST. Tick **Use all genes**, and they mix with the log as well. So the transform and the number of genes are part of the result, and belong in your methods.
#
# The transform can change PC1 too. In another public data set, *airway*, take each transform's 500 most variable genes. PC1 from chapter 9's log counts per million (**log-CPM**) then has a correlation of only 0.09 with PC1 from DESeq2's VST. The pattern is not lost: it has moved to PC2 (correlation 0.90). When components have nearly equal variances, as those do, a change of transform can swap them.
#
# ## Where did the sexes go?
#
# `lab.normalize_counts` applies the size factors and a close approximation of DESeq2's VST. Keeping the top 500 genes then gives the plot that you will meet in many papers.

# %% alt="Score plot of the 500 most variable genes after the VST. Female and male samples are mixed along both PC1 and PC2."
expression = lab.normalize_counts(counts, method="vst")
fit = lab.pca(expression[expression.var().nlargest(500).index], n_components=10)
lab.plots.scores(fit, color=sex, hulls=True)
plt.show()

# %% [markdown]
# PC1 explains 18.5% of the variance and PC2 13.2%, and the two outlines cover much the same ground.
#
# **Question.** A colleague sees only this figure. What may they conclude?
#
# - **a.** Sex has no effect on these cells.
# - **b.** Any effect of sex is too small to detect with 85 samples.
# - **c.** Sex has little to do with the two largest components.

# %%
# TODO: "a", "b" or "c"
mixed_sexes = ...
exercises.mixed_sexes.check(mixed_sexes)

# %% [markdown]
# Let us ask more of the components, with the R² of [chapter 6](06_ibd_batch_effects.ipynb).

# %%
lab.r_squared(fit, sex).round(2)

# %% alt="PC1 against PC3. All the male samples lie on one side of PC3, and all the female samples on the other."
lab.plots.scores(fit, (1, 3), color=sex, hulls=True)
plt.show()

# %% [markdown]
# PC3 explains only 8.9% of the variance, yet it parts the sexes completely. Here are its eight leading genes, with their median counts in each sex.

# %%
leading = fit.loadings["PC3"].abs().nlargest(8).index
counts[leading].groupby(sex).median().T.round().astype(int)

# %% [markdown]
# All eight lie on the Y chromosome, so the women's counts are next to nothing. These low counts are biology, not noise. The VST cannot tell, and damps them too, which is why sex slipped from PC2 to PC3. No transform is best for every gene.
#
# ## Test it: PERMANOVA
#
# We searched ten components for the one that suited us, and that is no test. A fair one uses all the genes, and fixes its measure in advance.
#
# As in [chapter 10](10_batch_diagnostics.ipynb), we split the spread in two. The *total* **sum of squares** adds up the squared distances from the samples to the overall mean. The *within* sum measures to each sample's own group mean, or centroid, instead. What is left lies *between* the groups.

# %%
centroids = expression.groupby(sex).transform("mean")
total = ((expression - expression.mean()) ** 2).sum().sum()
within = ((expression - centroids) ** 2).sum().sum()
print(f"Between: {total - within:,.0f}. Within: {within:,.0f}. R² = {1 - within / total:.3f}")

# %% [markdown]
# Sex accounts for 3.4% of all the variance. But meaningless groups account for some too, and the more groups, the more they take. So with $n$ samples in $g$ groups, we divide each sum by its **degrees of freedom**, the number of independent differences that went into it:
#
# $$F = \frac{\text{between} \,/\, (g - 1)}{\text{within} \,/\, (n - g)}$$
#
# This is the **pseudo-F**. For meaningless groups it is about 1.
#
# **Exercise.** Write it as a function. `table` is a DataFrame with a row for each sample. `labels` is a Series, and `labels.nunique()` counts its groups.


# %%
# TODO: the sums of squares, then the degrees of freedom, then F
def pseudo_f(table, labels):
    return ...


exercises.pseudo_f.check(pseudo_f)

# %% [markdown]
# How large could F be by luck? If sex made no difference, we could deal the labels out afresh and get much the same value. Shuffling them many times builds the **null distribution**, as it did for chapter 10's DSC. The p-value is the proportion of the labellings, counting the real one, that reach the real F. The whole procedure is **PERMANOVA**: permutational multivariate analysis of variance.
#
# Shuffling leaves $n$, $g$ and the total alone, so F and R² rise and fall together. Here are five shuffles by hand.

# %%
rng = np.random.default_rng(0)
for _ in range(5):
    shuffled = expression.groupby(rng.permutation(sex)).transform("mean")
    print(f"Shuffled: R² = {1 - ((expression - shuffled) ** 2).sum().sum() / total:.3f}")

# %% [markdown]
# None comes near the real 0.034. `lab.permanova` does 999 shuffles, and keeps the F of each.

# %% alt="A histogram of the pseudo-F for shuffled labels, with its peak just below 1 and a thin tail to the right. The real value, near 3, is far out in that tail."
test = lab.permanova(expression, sex)
print(test)

fig, ax = plt.subplots(figsize=(6.4, 2.6))
ax.hist(test.permuted_f, bins=50)
ax.axvline(test.f_statistic, color="C1", label="real labels")
ax.set(xlabel="pseudo-F", ylabel="shuffles")
ax.legend()
plt.show()

# %% [markdown]
# Only two shuffles beat the real labels. Counting the real labels too, p is 3 in 1,000, and other shuffles would give a slightly different figure. So the sexes do differ. How much does that result owe to our eight genes? Try again without them.

# %%
others = expression.drop(columns=leading)
print(lab.permanova(others, sex))

# %% [markdown]
# With p = 0.19, this test no longer finds a difference. Are the other genes alike in both sexes, then? A **t-test** compares two groups' means for one gene. We run one for every gene, and divide the usual threshold of 0.05 by the number of tests, so that luck is unlikely to pass even one. That is the **Bonferroni correction**.

# %%
gene_p_values = stats.ttest_ind(others[sex == "female"], others[sex == "male"]).pvalue
print(f"Genes that still differ: {(gene_p_values < 0.05 / len(gene_p_values)).sum()}")

# %% [markdown]
# Eighteen genes still differ. PERMANOVA adds up all ten thousand, and their variance drowns these few. So a large p-value does not show that groups are alike.
#
# Nor does a small one say that an effect is large or widespread, so report R² beside it. Look at the plot too: with groups of unequal size, a difference in spread alone can give a small p-value.
#
# **Exercise.** [Chapter 11](11_your_own_data.ipynb) warned that three samples against three can never give a p-value below 0.1. What about four controls against four treated samples? There are 70 ways to choose which four of the eight are called treated. Suppose that the treatment's effect is enormous, and that we try all 70. What is the p-value?

# %%
# TODO: the fraction of the ways in which F is as large as the real one
four_against_four = ...
exercises.four_against_four.check(four_against_four)

# %% [markdown]
# ## When there are batches
#
# Shuffling assumes that, with no effect, any sample could as well have had any label. Batches can break that. In this simulated study, batch 1 holds 10 controls and 2 treated samples, and batch 2 the reverse. The batches differ, and the treatment does *nothing*.
#
# Predict the p-value, and drag the slider to the end. Then tick **Shuffle within batches**. Last, tick **Treatment has an effect** as well.

# %%
lab.widgets.label_shuffle()

# %% [markdown]
# Free shuffles spread the labels about evenly over the batches, so the real labels stand out and p is 0.01: a **false positive**. Shuffles within batches keep the imbalance. The null distribution moves up to meet the real F, and the false positive goes. A true effect still stands out. In `lab.permanova`, `strata=` restricts the shuffles in this way, for batches or for paired samples.
#
# F and R² still include the batch effect, though. To take it out, we put **batch in the model**: fit the batches first, and ask how much more the groups explain. Here are chapter 10's bladder samples. Their status, the kind of tissue, is spread very unevenly over five batches.

# %%
bladder, tissue = lab.datasets.bladder()
batch, status = tissue["batch"], tissue["status"]
pd.crosstab(status, batch)

# %% [markdown]
# `pd.get_dummies` turns each label into a column of 0s and 1s. `np.linalg.lstsq` fits every gene to those columns by least squares, like the regression of [chapter 3](03_regression_vs_pca_line.ipynb). With status alone, `fitted` is just each sample's centroid. With both labels, it is a shift for the sample's batch plus a shift for its status.

# %%
centred = (bladder - bladder.mean()).to_numpy()
for terms in [["status"], ["batch"], ["batch", "status"]]:
    design = pd.get_dummies(tissue[terms]).to_numpy(float)
    fitted = design @ np.linalg.lstsq(design, centred)[0]
    print(f"{' + '.join(terms)}: R² = {(fitted**2).sum() / (centred**2).sum():.3f}")

# %% [markdown]
# Alone, status explains 0.244. After batch, it adds 0.408 − 0.201 = 0.207. The other 0.037 could belong to either, and status gets no credit for it. A term that is fitted first like this is a **covariate**.
#
# **Exercise.** Call `lab.permanova` on `bladder`, and use `covariates=` to test status with batch in the model. What is the result's `.f_statistic`?

# %%
# TODO: one number, to at least two decimal places
f_after_batch = ...
exercises.f_after_batch.check(f_after_batch)

# %% [markdown]
# Why not remove the batches with ComBat, and test afterwards? To protect the groups, ComBat has to be given their labels. The test would then treat the corrected values as measurements, though the labels helped to make them. Chapter 10 showed that this parts groups even in noise. Here it would more than double F, to 18.9. Use ComBat for pictures, and test the uncorrected data.
#
# ## Groups from pure noise
#
# There are easier ways to let the labels in. Here are 40 simulated samples of pure noise, in two meaningless groups, and each gene's difference between the group means.

# %%
rng = np.random.default_rng(12)
noise = pd.DataFrame(rng.normal(size=(40, 2000)))
group = pd.Series(["A", "B"] * 20)
difference = noise[group == "B"].mean() - noise[group == "A"].mean()

# %% [markdown]
# Predict what the test will say if we keep only the 50 genes that differ most.

# %%
chosen = difference.abs().nlargest(50).index
print("Simulated, all genes:", lab.permanova(noise, group))
print("Simulated, 50 chosen:", lab.permanova(noise[chosen], group))

# %% [markdown]
# The genes were chosen to suit the real labels, and no shuffle was given that favour. Using the labels once to choose and again to test is **double dipping**.
#
# **PLS-DA** (partial least squares discriminant analysis), common in metabolomics, draws plots that look like PCA's. But it is **supervised**: it uses the labels to find its axes. For two groups, its first direction is simply our `difference`, brought to length 1. We project onto it as in [chapter 2](02_projection_onto_lines.ipynb).

# %% alt="Scores of simulated noise on the first PLS-DA direction. Group A lies well below zero and group B well above it, with a wide gap between them."
direction = difference / np.linalg.norm(difference)
pls_scores = (noise - noise.mean()) @ direction

fig, ax = plt.subplots(figsize=(6.4, 1.6))
for name, marker in [("A", "o"), ("B", "^")]:
    ax.scatter(pls_scores[group == name], group[group == name], marker=marker, alpha=0.7)
ax.set(xlabel="score on the first PLS-DA direction", ylabel="group", ylim=(-0.7, 1.7))
ax.set_title("Simulated data: pure noise")
plt.show()

# %% [markdown]
# A perfect split: the rule "B if the score is above 0" gets all 40 right. With far more genes than samples, some direction will part any two groups. The fair check is a **test set**: samples that had no part in finding the direction.

# %%
new_noise = pd.DataFrame(rng.normal(size=(200, 2000)))
new_group = pd.Series(["A", "B"] * 100)

# %% [markdown]
# **Exercise.** Centre the new samples with the *old* means, `noise.mean()`, and project them onto `direction`. What proportion of them does the rule get right? Guess first.

# %%
# TODO: scores, then predicted groups, then the proportion that match new_group
held_out_accuracy = ...
exercises.held_out_accuracy.check(held_out_accuracy)

# %% [markdown]
# ## Takeaways
#
# - Divide counts by size factors, and flatten the mean-variance trend, before PCA. Report the transform and the number of genes: both change the picture.
# - Groups that mix on PC1 and PC2 may still differ. PERMANOVA tests all the variables at once, so it can miss a difference in a few. Report its R² with its p-value.
# - A permutation test needs enough samples, and shuffles that respect the design. Put batch in the model, instead of correcting first.
# - If the labels chose the genes or the axes, the groups will part even in noise. Check on samples that were held out.

# %%
exercises.progress(12)

# %% [markdown]
# **Next:** [13. How sure are we?](13_how_sure_are_we.ipynb). We have put a p-value on a difference. Can we put error bars on a PCA?
#
# *Sources: the counts are from Lappalainen et al. (2013), by way of the R package DEGreport, which also gives the genes' chromosomes. The bladder data are from Dyrskjøt et al. (2004). Size factors and the VST follow Anders & Huber (2010), and PERMANOVA follows Anderson (2001). The airway counts are those of the bioconnector workshops, and do not ship with the course. See the [credits](00_start_here.ipynb#Credits).*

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
# # 9. PCA in one call
#
# The sequencing results are back: ten samples, half of them treated, and 15,000 genes. Did the treatment do anything? One line of code will draw the PCA. It takes a few more to be sure that we can believe it.
#
# In about 45 minutes, you will
#
# - go from a table to a labelled figure with `lab.show_pca`, and get at the numbers behind it;
# - prepare a table of counts, and choose how many genes to keep;
# - catch an argument that goes round in a circle, first with genes and then with pasta.

# %%
import matplotlib.pyplot as plt
import numpy as np

import pcalab as lab
from pcalab import exercises

lab.plots.use_style()

# %% [markdown]
# ## A first look
#
# In **RNA-seq**, a machine reads millions of RNA fragments from each sample, and we count the reads from each gene. Our counts are simulated, so we know the truth: the treatment changes the 60 genes listed in `planted`.

# %%
counts, samples, planted = lab.datasets.simulate_counts(changed=60, fold_change=2.5)
samples["replicate"] = [1, 2, 3, 4, 5] * 2
print(f"Simulated counts: {len(counts)} samples × {counts.shape[1]:,} genes")
counts.iloc[:3, :6]

# %% [markdown]
# The noise is **negative binomial**, the usual model for such counts: the higher a gene's mean, the more it varies.
#
# The metadata are in a second table, `samples`. `show_pca` matches the two by sample name, so the order of the rows does not matter.

# %% alt="PCA of the simulated raw counts, with each sample named. Control and treated samples are mixed along PC1."
lab.show_pca(counts, samples, color="condition", label=True)
plt.show()

# %% [markdown]
# That one call centred the table, found two components and drew the scores. The conditions are mixed along PC1, and only two samples lie far apart on PC2. Which genes had a say?
#
# **Exercise.** Take the 150 genes with the largest variance in `counts`, which is 1% of them. What proportion of the total variance do they hold?

# %%
# TODO: one number, a fraction or a percentage
loudest_genes_share = ...
exercises.loudest_genes_share.check(loudest_genes_share)

# %% [markdown]
# ## Take logs first
#
# In raw counts, a busy gene that drifts from 10,000 to 11,000 drowns out a quiet one that jumps from 10 to 40. **Logarithms** turn ratios into differences: in log2, every doubling is one step. We add 1 first, since 0 has no log.

# %% alt="PCA of the simulated log counts, above a scree plot. PC1 is far larger than the other components, and both conditions are spread along the whole of it."
logged = np.log2(counts + 1)
view = lab.show_pca(logged, samples, color="condition", scree=True)
plt.show()

# %% [markdown]
# The scree panel shows one component towering over the rest. Yet each condition stretches from one end of it to the other.
#
# **Question.** What should we conclude?
#
# - **a.** The treatment did nothing, or it would have appeared on PC1.
# - **b.** Something else varies more than the treatment does.
# - **c.** There are five biological subtypes, since PC1 is too large to be technical.

# %%
# TODO: "a", "b" or "c"
towering_component = ...
exercises.towering_component.check(towering_component)

# %% [markdown]
# We kept the result as `view`, and it holds the numbers behind the plot. `view.scores` has the scores beside the metadata, `view.loadings` has the loadings, and `view.fit` is the PCA itself.

# %%
view.scores[["PC1", "PC2", "condition", "library_size"]].head(3).round(1)

# %% [markdown]
# A sample's **library size** is its total count. It tells us how deeply that sample was sequenced, and nothing about its biology.
#
# **Exercise.** What is the correlation between PC1 and library size?

# %%
# TODO: one number, from two columns of view.scores
library_correlation = ...
exercises.library_correlation.check(library_correlation)

# %% [markdown]
# ## Check the samples themselves
#
# Even without metadata, there is a way to spot this kind of trouble. `sample_stats=True` sums up each sample's row of the table in five numbers, and plots each against the score.

# %% alt="The same simulated PCA, coloured by library size, above five small plots. Each sample's median and mean rise in a straight line with its score on PC1."
lab.show_pca(logged, samples, color="library_size", sample_stats=True)
plt.show()

# %% [markdown]
# A column of numbers colours the points with a gradient. Below, the median (the middle value) and the mean climb in step with PC1: in the samples on the right, *the typical gene* is higher. A treatment seldom does that, but deeper sequencing always does.
#
# The remedy is to **normalise**: divide each sample by its library size, which pandas' `div` does row by row when given `axis="index"`. Times a million, that gives **counts per million**. Then we take logs as before, which gives **log-CPM**.

# %%
per_million = counts.div(samples["library_size"], axis="index") * 1e6
expression = np.log2(per_million + 1)

# %% [markdown]
# To see what each step did, we ask how much of PC1 goes with the condition, and how much with the library size, or depth. That is the R² of [chapter 6](06_ibd_batch_effects.ipynb).

# %%
steps = {"raw": counts, "logged": logged, "normalised and logged": expression}
for step, table in steps.items():
    r2 = lab.r_squared(lab.pca(table, n_components=1), samples)["PC1"]
    print(f"Simulated, {step}: condition {r2['condition']:.2f}, depth {r2['library_size']:.2f}")

# %% [markdown]
# Only now does the treatment reach PC1.
#
# Log-CPM is a quick first look, and not the only choice. If a few genes take up much of a library, totals mislead, and the log exaggerates the noise in low counts. [Chapter 12](12_counts_and_groups.ipynb#The-mean-variance-trend) builds the sturdier transform of the R package DESeq2. The choice can matter: on the 500 most variable genes of a public data set, *airway*, the two PC1s have a correlation of only 0.09, because nearly tied components swap places.
#
# ## How many genes?
#
# Most of our genes carry only noise. A gene that responds to something has that response on top of its noise, so a common shortcut is to keep the **most variable** genes.
#
# **Exercise.** Write a function that returns the names of the `n` columns with the largest variance, in any order.


# %%
# TODO: variances, then the n largest, then their names
def most_variable_genes(table, n):
    return ...


exercises.most_variable_genes.check(most_variable_genes)

# %% [markdown]
# Predict first: as we keep fewer genes, will the conditions part more cleanly, or less? And what will happen to the proportion of variance explained by PC1? Then drag the slider to the left.

# %%
lab.widgets.genes_kept(expression, samples["condition"])

# %% [markdown]
# Dropping the noise sharpens the split, and any number from about ten to a few hundred does well. With only a handful it is less steady, as one noisy gene can sway the picture.
#
# Now choose by **chance**. With few genes, PC1's variance explained still soars, although the conditions are mixed: the total is simply smaller. So a percentage means little until we know how many variables it came from.
#
# Last, tick **Made-up groups**, which deals the samples into two meaningless groups. Keep 100 genes, and try each way of choosing them.
#
# **Question.** A colleague picks the 100 genes that differ most between patients and controls. In a PCA of those genes, the two groups lie far apart. What does that show?
#
# - **a.** The groups really differ, because PCA never sees the labels.
# - **b.** The groups really differ, as long as PC1 explains much of the variance.
# - **c.** Nothing yet: any two groups would part like that.

# %%
# TODO: "a", "b" or "c"
picked_genes = ...
exercises.picked_genes.check(picked_genes)

# %% [markdown]
# ## Which genes are behind it?
#
# To use the labels once to choose the genes, and again to judge the result, is called **double dipping**. Choosing by variance uses no labels, so it is safe from that trap. `most_variable=` does it for us, and `n_loadings=` adds the highest and lowest loadings of both components.

# %% alt="PCA of the 100 most variable simulated genes, with replicate numbers as labels. The conditions lie at opposite ends of PC1. Below are bars for the five highest and five lowest loadings of PC1 and PC2."
shortlist = lab.show_pca(
    expression, samples, color="condition", label="replicate", most_variable=100, n_loadings=5
)
plt.show()

# %% [markdown]
# The conditions now lie at opposite ends of PC1, and the caption records that genes were left out. Genes with orange bars under PC1 are higher in the samples on the right. Those with blue bars are higher on the left, and matter just as much.
#
# Loadings give us a second way to choose variables: keep those that weigh most in a component. That sharpens whatever the component was, be it treatment or library size. Let us go back to all the genes.

# %%
all_loadings = lab.pca(expression, n_components=1).loadings["PC1"]

# %% [markdown]
# **Exercise.** Which ten genes weigh most in `all_loadings`, in either direction?

# %%
# TODO: ten gene names, in any order
leading_genes = ...
exercises.leading_genes.check(leading_genes)

# %% [markdown]
# **Exercise.** So did PCA pick out a few genes? Count those that PC1 uses: the ones whose loading is not zero.

# %%
# TODO: a whole number
genes_in_pc1 = ...
exercises.genes_in_pc1.check(genes_in_pc1)

# %% [markdown]
# Because the data are simulated, we can mark our own work. How many of the 100 most variable genes were truly changed?

# %%
found = shortlist.loadings.index.isin(planted.index)
print(f"Simulated: {found.sum()} of the genes kept are among the {len(planted)} planted")
print(f"They supply {shortlist.fit.variable_contributions['PC1'][found].sum():.0%} of PC1")

# %% [markdown]
# The planted genes drive the component, but most of the shortlist is noise, and some planted genes are not on it. A list from PCA suggests where to look. To claim that a gene changed, we need a statistical test.
#
# ## When a sample fails
#
# Real tables have empty cells, or **missing values**. Let us wipe out most of one sample, and a little of another.

# %%
patchy = expression.copy()
patchy.iloc[2, :13_000] = np.nan
patchy.iloc[7, :300] = np.nan

# %% [markdown]
# By default, a missing value is an error that names its cell. `missing="drop"` would lose both samples. To fill one in with an estimate is to **impute** it. `missing="mean"` imputes the gene's mean, which would make the failed sample look average. So we first drop any sample that is more than half empty.

# %% alt="PCA of nine simulated samples, with the conditions apart on PC1. The caption says that s3 was left out and that 300 values were imputed."
patched = lab.show_pca(
    patchy, samples, color="condition", most_variable=100, max_missing=0.5, missing="mean"
)
plt.show()

# %% [markdown]
# Nine samples remain, and the caption says which one went and how many values were imputed. It stays with the figure when you save it, with `patched.save("pca.png")` or `patched.save("pca.pdf")`.
#
# ## A family portrait of pasta
#
# The same call runs on any table of numbers, whether or not they are measurements. Nazari and colleagues coded 15 traits of 37 filled pastas and dumplings, such as their size, shape and sauce. Do the Italian ones form a family of their own?

# %%
pasta = lab.datasets.pasta()
origin = pasta["Provenance"].map({0: "elsewhere", 1: "Italy"}).rename("origin")
pasta.iloc[[0, 2, 26, 33], :8]

# %% [markdown]
# The panels combine freely, so we ask for the scree plot and the loadings together.

# %% alt="PCA of 37 named pastas, with the nine from outside Italy at the top. Below are the scree plot and the loadings. Folding and Shape lead PC1, and Italian_region leads PC2."
portrait = lab.show_pca(pasta, color=origin, label=True, scree=True, n_loadings=10)
plt.show()

# %% [markdown]
# PC1 is nearly all `Folding` and `Shape`. Are those the traits that matter most? Their codes run from 0 to 8 and from 0 to 6, while many others are just 0 or 1. Without scaling, whoever chose the codes chose the weights.
#
# Worse, these codes name categories, and are not quantities: shape 4 is not twice shape 2, though PCA treats it so. Scaling does not mend that. [Chapter 14](14_when_pca_misleads.ipynb#Codes-are-not-quantities) shows what to do instead.
#
# **Exercise.** What proportion of the variance does PC1 explain once every trait is scaled?

# %% alt="PCA of the scaled pasta traits, in which PC1 explains much less of the variance."
# TODO: call show_pca with scale=True, and find the proportion of variance explained by PC1
scaled_pasta_share = ...
exercises.scaled_pasta_share.check(scaled_pasta_share)

# %% [markdown]
# Back to the unscaled portrait. PC2 lifts the dumplings from outside Italy above the rest, and R² agrees:

# %%
print(f"Origin's R² on PC2: {lab.r_squared(portrait.fit, origin).loc['origin', 'PC2']:.2f}")

# %% [markdown]
# It is tempting to announce that the recipes reveal where a pasta comes from. But look at the longest bar of PC2. `Italian_region` is a code for a place, and it is 4 for every dish from outside Italy. `Provenance` *is* the origin.
#
# **Exercise.** Leave out both of those columns, and fit again, unscaled. What is origin's R² on PC2 now?

# %%
# TODO: drop the two columns, fit, and use lab.r_squared as above
recipe_r_squared = ...
exercises.recipe_r_squared.check(recipe_r_squared)

# %% [markdown]
# An argument that assumes its own conclusion is **circular**, as double dipping was with the genes. Anything that we hope to discover belongs in the metadata, and not among the analysed columns. `color=` never changes the fit, so that is up to us.
#
# Here are the recipes alone. `components=` chooses any two components, and we take PC3, which now goes best with origin. `equal=False` stretches the axes to give the names more room, and the caption owns up to it.

# %% alt="PC1 against PC3 of the pasta recipes alone, with names. Dishes from Italy and from elsewhere overlap."
recipes = pasta.loc[:, "Flour":]  # every column from Flour onwards
lab.show_pca(recipes, color=origin, label=True, components=(1, 3), equal=False)
plt.show()

# %% [markdown]
# Most of the dishes from elsewhere now have Italian neighbours. That does not prove that the recipes are alike: other components, or scaled traits, may tell more. But whatever we find from here on, we did not put there ourselves.
#
# **Question.** PC1 has about 8 times the variance of PC3. To show the distances between dishes truly, how long should one unit of PC3 be on the page?
#
# - **a.** As long as one unit of PC1.
# - **b.** One eighth as long, to match the variances.
# - **c.** Any length, since the axes show the percentages.

# %%
# TODO: "a", "b" or "c"
true_aspect = ...
exercises.true_aspect.check(true_aspect)

# %% [markdown]
# ## Takeaways
#
# - `lab.show_pca(table, metadata, color=...)` draws the score plot. `scree=`, `n_loadings=` and `sample_stats=` help to explain it. Inside is the PCA of [chapter 7](07_pca_by_hand.ipynb).
# - Normalise counts and take logs first. The largest variance need not be the biology.
# - Keeping the most variable genes can sharpen the picture, but it inflates the percentages. Say how many you kept.
# - Every variable has a loading. Choosing among them is our decision, not PCA's.
# - If the labels helped to choose the variables, or are among them, a split between the groups proves nothing: that is double dipping.

# %%
exercises.progress(9)

# %% [markdown]
# **Next:** [10. Batch diagnostics](10_batch_diagnostics.ipynb). Library size was easy to spot and to remove. How do we find subtler technical effects, and know that a correction worked?
#
# *Sources: `show_pca` and both examples follow the PCA vignette of the R package niar and its function `showme_PCA2D`. The pasta table is from Nazari et al. (2024). See the [credits](00_start_here.ipynb#Credits).*

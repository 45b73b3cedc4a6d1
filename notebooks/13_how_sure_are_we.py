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
# # 13. How sure are we?
#
# You measure 200 crabs, and PCA tells you how males differ from females. Would another 200 crabs tell the same story? Could one odd animal, or a few empty cells, have written it?
#
# In about 45 minutes, and 15 more for the write-up, you will
#
# - put an interval on a loading, and learn when not to trust it;
# - find two kinds of outlier, and test whether they matter;
# - choose how to fill in missing values;
# - write up a PCA for a paper.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import pcalab as lab
from pcalab import exercises
from pcalab.plots.palette import RESIDUALS, SAMPLES

lab.plots.use_style()

# %% [markdown]
# ## A story to test
#
# These rock crabs belong to two species, blue (B) and orange (O), with 50 males and 50 females of each. All five measurements are in millimetres; the carapace is the shell. Growth multiplies every length, and logs turn that into adding. So we take logs, and do not scale.

# %%
crabs = lab.datasets.crabs()
logged = np.log2(crabs.drop(columns=["species", "sex"]))
fit = lab.pca(logged)
fit.loadings[["PC1", "PC2", "PC3"]].round(2)

# %% [markdown]
# PC1 weighs all five about equally: it is size, as it was for the turtles. PC2 sets the width of the rear against the rest. Now we reveal the labels.

# %% alt="Two score plots of the crabs. On PC1 and PC2, a long thin cloud has most females above most males. On PC2 and PC3, the sexes part from left to right and the species from top to bottom."
initial = crabs["species"].map({"blue": "B", "orange": "O"})
group = (crabs["sex"] + ", " + initial).rename("sex, species")

fig, (left, right) = plt.subplots(1, 2, figsize=(9.5, 4), layout="constrained")
lab.plots.scores(fit, (1, 2), color=group, legend=False, ax=left)
lab.plots.scores(fit, (2, 3), color=group, ax=right)
plt.show()

# %% [markdown]
# On the left, the crabs differ in little but size. The right panel leaves size out and zooms in, and the four groups appear. R² says how much of a component's variance lies between the groups' means.

# %%
lab.r_squared(fit, crabs[["sex", "species"]]).round(2)

# %% [markdown]
# Size explains 96.9% of the variance, yet sex lies on PC2 and species on PC3. Females score high on PC2, so for their size they have a wide rear. That story rests on a component with 2% of the variance. How far can we trust its loadings?
#
# ## The bootstrap
#
# We cannot go back to the shore a thousand times. Instead we let our 200 crabs stand in for the shore. Draw one at random, note it, put it back, and repeat until there are 200. That is a **resample**, drawn **with replacement**.

# %%
rng = np.random.default_rng(1)
rows = rng.choice(200, size=200)  # row positions, from 0 to 199
print(f"The first rows, sorted: {np.sort(rows)[:12]}")
print(f"Different crabs: {len(set(rows))}")

# %% [markdown]
# Some crabs come up more than once, and about a third not at all. So resamples differ from each other, much as new catches would. Repeating an analysis on many of them is the **bootstrap**.
#
# For each of 1,000 resamples, we centre the table, take its SVD as in [chapter 3](03_regression_vs_pca_line.ipynb), and keep the loadings of PC2.


# %%
def compute_pc2(values):
    u, singular_values, vt = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    return vt[1]


rng = np.random.default_rng(0)
refits = [compute_pc2(logged.to_numpy()[rng.choice(200, size=200)]) for _ in range(1000)]
resampled = pd.DataFrame(refits, columns=logged.columns)

# %% [markdown]
# The table `resampled` has a row for each refit. Rear width had a loading of 0.91. Before you run the next cell, picture a histogram of its 1,000 new values.

# %% alt="A histogram of the loading of rear width in 1,000 resamples. It has two narrow peaks, near minus 0.9 and plus 0.9, and nothing between them."
fig, ax = plt.subplots(figsize=(6.4, 2.4))
ax.hist(resampled["rear_width"], bins=np.linspace(-1, 1, 81), color=SAMPLES)
ax.set(xlabel="loading of rear width on PC2", ylabel="resamples")
plt.show()

# %% [markdown]
# Two peaks! But the crabs are not in doubt. A direction and its opposite describe the same line, and the SVD returns either. We must **align the signs** before we compare refits.
#
# The dot product of two directions, `a @ b` in [chapter 2](02_projection_onto_lines.ipynb), is positive if they point roughly the same way, and negative if they point roughly opposite ways.
#
# **Exercise.** Write a function that takes one component's loadings from a refit, and the same component's from the original fit. It returns the refit's loadings, all negated if they point away from the original's.


# %%
# TODO: return the loadings as they are, or with every sign flipped
def align_loadings(loadings, reference):
    return ...


exercises.align_loadings.check(align_loadings)

# %% [markdown]
# We do that for all 1,000 rows, and draw what each loading did.

# %% alt="Five histograms of aligned PC2 loadings, one for each measurement. Each has a single peak. That of rear width is the narrowest, near 0.9, and that of carapace width is the widest, near zero."
aligned = resampled.mul(np.sign(resampled @ fit.loadings["PC2"]), axis="index")

fig, axes = plt.subplots(5, figsize=(6.4, 4), sharex=True)
for ax, name in zip(axes, aligned, strict=True):
    ax.hist(aligned[name], bins=np.linspace(-0.5, 1, 151), color=SAMPLES)
    ax.set_ylabel(name, rotation=0, ha="right", va="center")
    ax.set_yticks([])
axes[-1].set_xlabel("loading on PC2, signs aligned")
plt.show()

# %% [markdown]
# Each loading now has one peak, whose width shows how unsure we are. Cut off the lowest 2.5% and the highest 2.5% of the values, and the range that is left is a 95% **confidence interval**: the plausible values of the loading for all the crabs on the shore. This kind is called a **percentile interval**.
#
# **Exercise.** Find that interval for the loading of `carapace_width`. A column's `.quantile(0.1)` is the value that 10% of it lies below.

# %%
# TODO: two numbers, the lower and the upper end
loading_interval = ...
exercises.loading_interval.check(loading_interval)

# %% [markdown]
# `lab.bootstrap_pca` resamples, refits and aligns for us. It draws its own resamples, so its last digit may differ from yours.

# %%
bootstrap = lab.bootstrap_pca(logged)
bootstrap.loadings["PC2"].round(2)

# %%
bootstrap

# %% [markdown]
# The story holds: rear width leads PC2, with a loading between 0.88 and 0.92. But the interval for carapace width includes 0, so we cannot say on which side of PC2 it belongs. The proportions of variance explained have intervals too.
#
# ## When the axes will not hold still
#
# Here is a simulated cloud of three variables, flat like a pancake, with exactly the variances shown. On the left, each line is the PC1 of one resample. On the right, each line is the plane of its PC1 and PC2, seen from the side.
#
# Guess first: if you collect four times as many samples, how much narrower will the fan of lines be? Then drag the slider.

# %%
lab.widgets.bootstrap_axes()

# %% [markdown]
# **Exercise.** With PC1 and PC2 well separated, what is the smallest number of samples on the slider that keeps 95% of the PC1 axes within 8°?

# %%
# TODO: a number of samples
samples_for_stable_axis = ...
exercises.samples_for_stable_axis.check(samples_for_stable_axis)

# %% [markdown]
# **Question.** Now choose "nearly tied", so that PC1 and PC2 have almost the same variance, and sweep the slider again. With 640 samples, what could you safely report?
#
# - **a.** The loadings of PC1, since 640 samples are plenty.
# - **b.** Which samples lie close together in the plot of PC1 against PC2.
# - **c.** Nothing: the whole PCA changes from one resample to the next.

# %%
# TODO: "a", "b" or "c"
near_tie_report = ...
exercises.near_tie_report.check(near_tie_report)

# %% [markdown]
# Real tables do this too. In [chapter 5](05_athletes.ipynb), we named two components of the decathlon, from only 33 athletes. Here are the intervals for the three throws, where `weight` is the shot put. We have not negated the races this time, and PC1 happens to point the other way.

# %%
athletes = lab.datasets.athletes()
athlete_bootstrap = lab.bootstrap_pca(athletes, scale=True)
athlete_bootstrap.loadings.loc[["weight", "disc", "javel"]].round(2)

# %% [markdown]
# On PC1, no throw even has a certain sign. The two components explain 34% and 26% of the variance, and with so few athletes that is close enough for them to turn into each other. Our names describe these 33 men. Another competition could give other axes.
#
# ## When 95% is not 95%
#
# A 95% interval should contain the true value in 95 studies out of 100. How often it really does is its **coverage**. In a simulation we know the truth, so we can count. These are the results for PC1, to the nearest 5%. Each row is from 200 simulated studies of normally distributed data, with 199 resamples each.
#
# | Simulated study | True variances | Coverage for a loading | Coverage for the variance explained |
# |:--|:--|--:|--:|
# | 100 samples, well separated | 16, 5, 1, 0.7, 0.5 | 95% | 95% |
# | The same with **10 samples** | 16, 5, 1, 0.7, 0.5 | 90% | 90% |
# | 100 samples, **nearly tied** | 5, 4.8, 1, 0.7, 0.5 | 75% | 35% |
# | 30 samples, 200 variables, strong PC1 | 160, 60, 1, 1, … | 95% | 95% |
# | The same with a **weak PC1** | 12, 6, 1, 1, … | 95% | 0% |
#
# So the intervals keep their promise when samples are plentiful and the components well separated. They fall short in three cases.
#
# - **Few samples.** Ten samples are a poor stand-in for a population, and the intervals are too narrow.
# - **Near ties.** Whichever direction is ahead by chance gets called PC1. Its loadings are arbitrary, and its variance explained is too high.
# - **Far more variables than samples**, as in most omics studies. PC1 collects noise from every variable, so its variance explained is too high, and resampling raises it again. A strong component hardly suffers. For the weak one, the interval missed every time. The 95% beside it is an average over 200 small loadings, and no guarantee for the few that you pick out.
#
# The bootstrap also assumes independent samples. If you measured each animal three times, average its three rows first.
#
# ## One sample can take a component
#
# An **outlier** is a sample that lies far from the rest. Once we have chosen how many components to keep, there are two ways to be far:
#
# - The **score distance** is how far out a sample lies *along* the kept components, counted in standard deviations of their scores.
# - The **orthogonal distance** is how far it lies *from* them: the part that the score plot cannot show.
#
# In this simulated cloud we keep PC1 alone. The right panel plots both distances for every sample, each with a **cutoff** that about 2.5% of normally distributed samples would exceed. Guess what will happen to the line, and to each distance, as the diamond moves out. Then drag the slider.

# %%
lab.widgets.outlier_influence()

# %% [markdown]
# **Exercise.** Move the diamond across the cloud of 30 other samples. At what distance has PC1 first turned by more than 45°?

# %%
# TODO: the distance moved, from the slider
takeover_distance = ...
exercises.takeover_distance.check(takeover_distance)

# %% [markdown]
# The orthogonal distance rises, and then *falls*: the line has swung round to meet the outlier, which now shows in the score distance instead. That is why we need both. Try the menus, too. A smaller cloud gives way sooner, and a sample that moves along the cloud does not turn the line at all.
#
# Even both distances can fail. With 10 other samples and a distance of 5.5 across the cloud, the diamond has turned PC1 by 41°, yet it is within both cutoffs. It has distorted the very fit that judges it, which is called **masking**.
#
# ## Two distances by hand
#
# Back to the athletes, scaled, with two components kept.

# %%
athlete_fit = lab.pca(athletes, scale=True)
athlete_scores = athlete_fit.scores  # all ten components
kept = athlete_scores[["PC1", "PC2"]]

# %% [markdown]
# **Exercise.** Compute every athlete's score distance. Divide each column of `kept` by its standard deviation. Then take the length of each row: square, add up, and take the square root.

# %%
# TODO: 33 distances
score_distances = ...
exercises.score_distances.check(score_distances)

# %% [markdown]
# **Exercise.** What the plane misses is in the other eight columns of `athlete_scores`. Compute every athlete's orthogonal distance: the length of his row in those columns, with no dividing.

# %%
# TODO: 33 distances
orthogonal_distances = ...
exercises.orthogonal_distances.check(orthogonal_distances)

# %% [markdown]
# `lab.find_outliers` computes both, with their cutoffs. A plot of one distance against the other is an **outlier map**.

# %% alt="Left: the outlier map. Athlete 1 is above the cutoff for orthogonal distance, and athlete 17 is beyond the cutoff for score distance. Right: the score plot, where athlete 17 stands apart at the top and athlete 1 is among the others."
outliers = lab.find_outliers(athlete_fit, n_components=2)
flagged = outliers[outliers["is_outlier"]]

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
left.scatter(outliers["score_distance"], outliers["orthogonal_distance"], color=SAMPLES)
left.axvline(outliers.attrs["score_cutoff"], color=RESIDUALS, linestyle="--")
left.axhline(outliers.attrs["orthogonal_cutoff"], color=RESIDUALS, linestyle="--")
for athlete, x, y, _ in flagged.itertuples():
    left.annotate(athlete, (x, y), xytext=(-6, -3), textcoords="offset points", ha="right")
left.set(xlabel="score distance", ylabel="orthogonal distance")
lab.plots.scores(athlete_fit, label=list(flagged.index), ax=right)
plt.show()

# %% [markdown]
# Two athletes are flagged. Number 17 stands out on the score plot. Number 1, the winner, looks ordinary there, because he is unusual in a direction that it does not show. Their standardised results say why.

# %%
((athletes - athletes.mean()) / athletes.std()).loc[flagged.index].round(1)

# %% [markdown]
# The winner's high jump is 3.1 standard deviations above the mean. Number 17 throws far and runs slowly: in the races, a high value is a long time. Neither looks like a slip of the pen, and the two cutoffs together flag about one clean sample in twenty. **A flag is a reason to look, not a reason to delete.**
#
# What we can ask is whether the result depends on one sample. Refitting without it is a **sensitivity analysis**.
#
# Without number 17, do the other 32 keep their places? We correlate their scores before and after, ignoring the sign.

# %%
athlete_refit = lab.pca(athletes.drop(index=17), scale=True)
for component in kept:
    r = abs(kept[component].corr(athlete_refit.scores[component]))
    print(f"{component}: r = {r:.2f}, explains {athlete_refit.explained[component]:.1%}")

# %% [markdown]
# They do. Number 17 stretches PC2, from 21.3% of the variance to 26.1%, but he did not create it, so we keep him. If a result does hang on one sample, report it both ways. Remove a sample only for a cause that you can name, such as a failed run.
#
# **Exercise.** Repeat the scaled PCA without *both* flagged athletes. What proportion of the variance does PC2 explain now?

# %%
# TODO: drop the two rows, refit, and look in .explained
refit_explained = ...
exercises.refit_explained.check(refit_explained)

# %% [markdown]
# ## Why is that value missing?
#
# PCA needs a number in every cell. To **impute** a missing value is to fill it with an estimate. Here are simulated concentrations of ten metabolites in 100 samples. We hide a fifth of the values, in two ways.
#
# - In `at_random`, chance alone picks the cells, as when a reading is lost. They are **missing completely at random**.
# - In `undetected`, each metabolite loses its lowest values. They are **below the detection limit**, or *left-censored*: one way of being *missing not at random*.

# %%
concentrations = np.exp(lab.datasets.simulate_blocks())
at_random = concentrations.mask(np.random.default_rng(0).random((100, 10)) < 0.2)
undetected = concentrations.mask(concentrations < concentrations.quantile(0.2))

# %% [markdown]
# **Question.** In the complete table, PC1 runs from samples that are low in most metabolites to samples that are high in most. We fill each empty cell of `undetected` with the mean of its column. Where do the samples with the very lowest true concentrations land on PC1?
#
# - **a.** At the low end, where they belong.
# - **b.** Beyond the low end, as outliers.
# - **c.** Near the middle.

# %%
# TODO: "a", "b" or "c"
imputed_position = ...
exercises.imputed_position.check(imputed_position)

# %% [markdown]
# We try two rules on both tables: the column's mean, on the log scale, and half of its smallest value, before taking logs. Because the data are simulated, we can compare each result with the PCA of the complete table.


# %%
def impute_mean(table):
    return np.log2(table).fillna(np.log2(table).mean())


def impute_half_minimum(table):
    return np.log2(table.fillna(table.min() / 2))


# %% alt="Four plots of PC1 scores after imputation against those of the complete simulated table. For values missing at random, the mean keeps the points near the diagonal and half the minimum scatters them. For values below detection, the mean bends the lowest samples up to the middle and half the minimum keeps them near the diagonal."
complete = lab.pca(np.log2(concentrations)).scores["PC1"]
tables = {"At random": at_random, "Below detection": undetected}
rules = {"mean": impute_mean, "half minimum": impute_half_minimum}

fig, axes = plt.subplots(2, 2, figsize=(7, 6), sharex=True, sharey=True, layout="constrained")
for row, (cause, table) in zip(axes, tables.items(), strict=True):
    for ax, (rule, impute) in zip(row, rules.items(), strict=True):
        imputed = lab.pca(impute(table)).scores["PC1"]
        ax.axline((0, 0), slope=1, color=RESIDUALS, linewidth=0.7)
        ax.scatter(complete, imputed, color=SAMPLES, s=12)
        ax.set_title(f"{cause}, {rule}: r = {complete.corr(imputed):.2f}", fontsize=10)
fig.supxlabel("score on PC1, complete table (simulated data)")
fig.supylabel("score on PC1, after imputing")
plt.show()

# %% [markdown]
# A perfect rule would put every point on the diagonal. For values lost at random (top), the mean comes close, while half the minimum invents low values and scatters the samples. Below the detection limit (bottom), it is the other way round: the mean folds the lowest samples back to the middle.
#
# So ask *why* a value is missing before you choose. Empty cells that gather in the faintest variables and samples point to a detection limit. `lab.pca` and `lab.show_pca` take both rules, as `missing="mean"` and `missing="half_minimum"`. The second needs unlogged values, so let `show_pca` take the logs, with `transform="log2"`.
#
# Both rules are crude, and later steps treat imputed values as if they had been measured. Say how many there were, and check that your result survives without the variables that have most.
#
# ## Write it up
#
# A reader needs to know every choice that shaped the picture. Here is the crabs' figure, in one call.

# %% alt="The crabs' scores on PC2 and PC3, coloured by species and sex. The four groups lie in four corners, and meet in the middle."
view = lab.show_pca(crabs, color=group, transform="log2", components=(2, 3))
view

# %% [markdown]
# **Question.** A draft of its legend reads: "PCA of five log-transformed measurements of 200 crabs, centred but not scaled. Each point is a crab. The axes are PC2 (2.0% of the variance) and PC3 (0.8%)." Which sentence should come next?
#
# - **a.** "PC1 (96.9%), which reflects body size, is not shown."
# - **b.** "The four groups differ significantly."
# - **c.** "Sex and species are the main sources of variation."

# %%
# TODO: "a", "b" or "c"
legend_sentence = ...
exercises.legend_sentence.check(legend_sentence)

# %% [markdown]
# `view.methods` drafts a methods paragraph from the fit itself. Its last sentence, which we leave out here, lists the versions of your software. `view.export("crab_pca")` would save the draft in a new directory, with the figure and the numbers behind it.

# %%
print(view.methods.partition(" The analysis used")[0])

# %% [markdown]
# The draft cannot know what else you did, such as the bootstrap. And we still owe the crabs a check for outliers, on the three components that we interpret.

# %%
is_flagged = lab.find_outliers(fit, n_components=3)["is_outlier"]
refit = lab.pca(logged[~is_flagged])
agreement = fit.scores.corrwith(refit.scores).abs().iloc[:3].min()
print(f"{is_flagged.sum()} crabs flagged. Refitted without them, the lowest r is {agreement:.3f}.")

# %% [markdown]
# Ten in 200 is what chance would flag, and the other crabs' scores barely move without them.
#
# **Your turn.** Write the methods paragraph and the figure legend. Between them, they should give
#
# 1. the samples and variables, and any that were excluded or imputed;
# 2. the transform, the centring and the scaling;
# 3. the components shown, with their variance explained, and what the points and colours mean;
# 4. how you measured uncertainty and checked for outliers;
# 5. the software and its version.

# %% [markdown] tags=["jupyterlab-only"]
# *Double-click here, and write your methods and legend.*

# %% [markdown]
# <details><summary>Then compare with ours</summary>
#
# **Methods.** Five measurements of 200 crabs, with no missing values, were log2-transformed and centred, but not scaled. PCA was performed with pcalab (give your version). We computed 95% percentile intervals from 1,000 bootstrap resamples of the crabs, aligning each component's sign with the original fit. Score and orthogonal distances for three components, with 97.5% cutoffs, flagged 10 crabs. All were retained; excluding them left the scores on PC1 to PC3 almost unchanged (|r| > 0.99).
#
# **Figure 1. Crab shape differs by sex and species.** PCA of five log-transformed measurements, centred but not scaled. Each point is one crab; colour and symbol give its species and sex (50 per group), which were not used in the fit. PC2 explains 2.0% of the variance (95% interval 1.6% to 2.6%) and PC3 0.8%. Rear width leads PC2 (loading 0.91, interval 0.88 to 0.92). PC1 (96.9%), which reflects body size, is not shown.
#
# </details>
#
# ## Takeaways
#
# - To bootstrap a PCA, resample the rows with replacement, refit, align the signs, and take percentiles.
# - Nearly tied components have a stable plane and unstable axes.
# - The intervals cover less than they claim with few samples, with near ties, and for the variance explained by weak components of a wide table.
# - Check both the score distance and the orthogonal distance. Then look at the flagged samples, and refit without them.
# - Impute according to the cause: the mean for values lost at random, a low value for those below detection.
# - Report every choice, so that a reader could draw the same figure.

# %%
exercises.progress(13)

# %% [markdown]
# **Next:** [14. When PCA misleads](14_when_pca_misleads.ipynb). A pattern can be perfectly stable, and still not mean what it seems to.
#
# *Sources: the crabs are from Campbell & Mahon (1974), by way of R's MASS package; the two distances follow Hubert, Rousseeuw & Vanden Branden (2005); the athletes follow Holmes & Huber's PCA lab. For more, read Nguyen & Holmes (2019), "Ten quick tips for effective dimensionality reduction". See the [credits](00_start_here.ipynb#Credits).*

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
# # 2. Projection onto lines
#
# Decathletes who put the shot far tend to throw the discus far too. Could one number stand in for both throws? And of all the ways to combine two numbers into one, which loses least?
#
# In about 45 minutes, you will
#
# - project points onto a line, with one matrix product;
# - find the line of greatest variance by hand;
# - work out what we lose by keeping only that line.

# %%
import matplotlib.pyplot as plt
import numpy as np

import pcalab as lab
from pcalab import exercises
from pcalab.plots.palette import FIRST_LINE, RESIDUALS, SAMPLES, SECOND_LINE

lab.plots.use_style()

# %% [markdown]
# We take the two throws from the decathlon table, and standardise them as in [chapter 1](01_variance_and_covariance.ipynb).

# %%
metres = lab.datasets.athletes()[["weight", "disc"]].set_axis(["shot", "discus"], axis="columns")
throws = (metres - metres.mean()) / metres.std()
throws.head(3).round(2)

# %% [markdown]
# ## The simplest line: an axis
#
# To **project** a point onto a line is to move it to the nearest spot on that line. The path that it takes meets the line at a right angle. Here every athlete is projected onto the shot axis, and then onto the discus axis.

# %% alt="Two plots of discus against shot. Grey segments carry each athlete straight down to the shot axis, and straight across to the discus axis."
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 4), sharex=True, sharey=True)
left.vlines(throws["shot"], 0, throws["discus"], color=RESIDUALS, linewidth=0.7)
left.scatter(throws["shot"], 0 * throws["shot"], color=FIRST_LINE, marker="D", s=15)
right.hlines(throws["discus"], 0, throws["shot"], color=RESIDUALS, linewidth=0.7)
right.scatter(0 * throws["discus"], throws["discus"], color=FIRST_LINE, marker="D", s=15)
for ax, name in [(left, "shot"), (right, "discus")]:
    ax.scatter(throws["shot"], throws["discus"], color=SAMPLES)
    ax.set(xlabel="shot", ylabel="discus", title=f"Onto the {name} axis", aspect="equal")
plt.show()

# %% [markdown]
# Each purple diamond is one athlete, now described by a single number. The grey segments are what that number forgets.
#
# We want the diamonds to be well spread out, so that athletes who differ still look different. Variance measures that spread.
#
# **Exercise.** What is the variance of the purple diamonds in the left panel?

# %%
# TODO: the variance of the points projected onto the shot axis
projected_variance = ...
exercises.projected_variance.check(projected_variance)

# %% [markdown]
# ## Any line at all
#
# Nothing ties us to the axes. We can describe any line through the **origin**, the point (0, 0), by its **direction**: an arrow of length 1 that points along it. This one goes 0.96 to the right and 0.28 up, and `np.linalg.norm` measures its length.

# %%
direction = np.array([0.96, 0.28])
print(f"Length of the arrow: {np.linalg.norm(direction):.2f}")

# %% [markdown]
# To find where an athlete lands on the line, multiply each throw by the matching step of the arrow, and add. This sum of products is the **dot product**, written `@`.

# %%
winner = throws.loc[1]  # the rows are labelled by finishing place
print(f"By hand: {winner['shot'] * 0.96 + winner['discus'] * 0.28:.3f}")
print(f"With @:  {winner @ direction:.3f}")

# %% [markdown]
# The winner lands that far from the origin, measured along the line. This only works because the arrow has length 1: an arrow twice as long would double every position. To give any arrow length 1, divide it by its length.
#
# With the whole table on the left, `@` takes the dot product of every row at once. That is a **matrix product**.

# %%
positions = throws @ direction
print(f"{len(positions)} positions, with variance {positions.var():.3f}")

# %% alt="The athletes projected onto a gently rising line, and the same projected points on a flat strip."
feet = np.outer(positions, direction)  # each position, as a point (x, y) on the line

fig, (ax, strip) = plt.subplots(2, figsize=(5, 5.5), height_ratios=[9, 1], layout="constrained")
ax.plot([throws["shot"], feet[:, 0]], [throws["discus"], feet[:, 1]], color=RESIDUALS, lw=0.7)
ax.axline((0, 0), direction, color=FIRST_LINE)
ax.scatter(throws["shot"], throws["discus"], color=SAMPLES)
ax.scatter(feet[:, 0], feet[:, 1], color=FIRST_LINE, marker="D", s=15)
ax.set(xlabel="shot", ylabel="discus", aspect="equal")
strip.scatter(positions, 0 * positions, color=FIRST_LINE, marker="D", s=15)
strip.set(xlabel="position along the line", yticks=[])
plt.show()

# %% [markdown]
# The strip is the purple line laid flat. It shows a new variable, mostly shot with a little discus. A variable made like this, by multiplying each old one by a number and adding, is a **linear combination** of them. Its variance is already larger than that of either throw.
#
# It is handier to name a line by its angle $\theta$ from the horizontal. The direction is then $(\cos\theta, \sin\theta)$. NumPy's `np.cos` and `np.sin` take angles in radians, and `np.radians` converts from degrees.
#
# **Exercise.** Make the direction of the line at 30°.

# %%
# TODO: an array of two numbers, the step to the right and the step up
direction_at_30 = ...
exercises.direction_at_30.check(direction_at_30)

# %% [markdown]
# **Question.** Suppose that we slide the purple line far away from the cloud, without turning it, and project again. What happens to the variance of the projected points?
#
# - **a.** It grows, because the points are further from the line.
# - **b.** It shrinks, because the cloud looks smaller from afar.
# - **c.** It stays the same.

# %%
# TODO: "a", "b" or "c"
parallel_line = ...
exercises.parallel_line.check(parallel_line)

# %% [markdown]
# ## Find the best line
#
# Before you touch the slider, guess which direction keeps the athletes furthest apart, and which squeezes them together. Then drag the line round, and watch the curve that you leave behind.

# %%
lab.widgets.projection(throws)

# %% [markdown]
# The variance *along* the line is the spread of the purple diamonds. The variance *across* it is the spread that is left in the grey segments.
#
# The two parts of the bar always fill the same total. So the line that keeps the most variance is also the line that passes closest to the points.
#
# **Exercise.** Type in the best angle that you found, and the variance along the line there.

# %%
# TODO: the angle in degrees
best_angle = ...
exercises.best_angle.check(best_angle)

# %%
# TODO: the variance along the line at that angle
greatest_variance = ...
exercises.greatest_variance.check(greatest_variance)

# %% [markdown]
# You have just done **principal component analysis** (PCA). The best line is the **first principal component**, or PC1. An athlete's position along it, measured from the mean, is that athlete's **score**, and the entries of its direction are the **loadings**.
#
# ## The second line
#
# What PC1 misses lies across it. So the second component, PC2, is the line at a right angle to the first: the two are **perpendicular**, or *orthogonal*. From here on, `lab.pca` can do the search for us.

# %% alt="Left: the athletes with two perpendicular lines through them. Right: the same cloud, turned so that the first line is horizontal."
fit = lab.pca(throws)

fig, (before, after) = plt.subplots(1, 2, figsize=(8, 4), sharex=True, sharey=True)
before.scatter(throws["shot"], throws["discus"], color=SAMPLES)
before.axline((0, 0), fit.loadings["PC1"], color=FIRST_LINE, label="PC1")
before.axline((0, 0), fit.loadings["PC2"], color=SECOND_LINE, linestyle="--", label="PC2")
before.set(xlabel="shot", ylabel="discus", aspect="equal")
before.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
after.scatter(fit.scores["PC1"], fit.scores["PC2"], color=SAMPLES)
after.axhline(0, color=FIRST_LINE)
after.axvline(0, color=SECOND_LINE, linestyle="--")
after.set(xlabel="score on PC1", ylabel="score on PC2", aspect="equal")
plt.show()

# %% [markdown]
# On the right, the two lines have become the axes. The cloud has been turned and mirrored, but not stretched, and it no longer slants. The numbers agree:

# %%
print(f"Covariance of the throws: {throws['shot'].cov(throws['discus']):.3f}")
print(f"Covariance of the scores: {abs(fit.scores['PC1'].cov(fit.scores['PC2'])):.3f}")
print(f"Total variance of the throws: {throws.var().sum():.3f}")
print(f"Total variance of the scores: {fit.scores.var().sum():.3f}")

# %% [markdown]
# The two throws rose together, but the two scores are **uncorrelated**: they have no linear relation. (A curved one could remain, as [chapter 14](14_when_pca_misleads.ipynb) shows.) And the total variance is all still there: it has only been divided up differently.
#
# ## Without scaling
#
# Two standardised variables have equal spread, so their best line is always a diagonal. The hunt gets harder in the original units. Here are the same throws in metres.
#
# **Exercise.** Will the best line be the same, flatter or steeper? Guess, and then find its angle.

# %%
lab.widgets.projection(metres)

# %%
# TODO: the best angle for the throws in metres
unscaled_angle = ...
exercises.unscaled_angle.check(unscaled_angle)

# %% [markdown]
# **Exercise.** Now find the best angle for the turtles' shells, in millimetres.

# %%
turtles = lab.datasets.turtles()
shells = turtles[["length", "height"]]
lab.widgets.projection(shells)

# %%
# TODO: the best angle for the shells
turtle_angle = ...
exercises.turtle_angle.check(turtle_angle)

# %% [markdown]
# You found that line without knowing any turtle's sex. A method that never sees the labels is called **unsupervised**. Let us reveal them now, along the line that you found.

# %% alt="Scores on PC1 for female and male turtles. Most females lie to the right of most males, and the two overlap in the middle."
shell_scores = lab.pca(shells).scores["PC1"]

fig, ax = plt.subplots(figsize=(6.4, 1.6))
for sex, marker in [("f", "o"), ("m", "^")]:
    group = shell_scores[turtles["sex"] == sex]
    ax.scatter(group, [sex] * len(group), marker=marker, alpha=0.7)
ax.set(xlabel="score on PC1 (mm)", ylabel="sex", ylim=(-0.7, 1.7))
plt.show()

# %% [markdown]
# The sexes part along the line, with some overlap: the largest shells are all female. PCA was not looking for that. It shows here only because sex is a large source of variation in these shells. In [chapter 6](06_ibd_batch_effects.ipynb), the largest source will be something that nobody wanted.
#
# ## What does dropping a variable lose?
#
# Here are two simulated genes, measured in 60 samples. They have exactly the variances and covariance of a pair in Payam Emami's introduction to PCA.

# %%
gene_covariance = [[3.2822776, 3.4341536], [3.4341536, 6.3821145]]
genes = lab.datasets.simulate_cloud(gene_covariance, n=60, seed=0, names=["gene A", "gene B"])

# %% [markdown]
# **Exercise.** Project the genes onto a line of slope 0.5, which rises by 0.5 for each step of 1 to the right. What is the variance of the positions?

# %%
# TODO: make a direction with that slope, project, and take the variance
slope_half_variance = ...
exercises.slope_half_variance.check(slope_half_variance)

# %% [markdown]
# Of all the lines that we could try, one keeps the most.

# %% alt="A simulated cloud of two genes with a fan of grey lines through its centre, and the best line, which is steeper than the diagonal, in purple."
gene_fit = lab.pca(genes)
run, rise = gene_fit.loadings["PC1"]

fig, ax = plt.subplots()
for slope in np.tan(np.radians(range(5, 180, 10))):
    ax.axline((0, 0), slope=slope, color=RESIDUALS, linewidth=0.4)
ax.axline((0, 0), (run, rise), color=FIRST_LINE, linewidth=2.5)
ax.scatter(genes["gene A"], genes["gene B"], color=SAMPLES, zorder=3)
ax.set(xlabel="gene A", ylabel="gene B", aspect="equal")
ax.set_title(f"Simulated data: PC1 has slope {rise / run:.3f}")
plt.show()

# %% [markdown]
# The best line leans towards gene B, which varies more. Suppose that we can keep only one number for each sample. We could simply drop a gene, and lose its part of the total variance:

# %%
gene_scores = gene_fit.scores
for gene in genes:
    print(f"Dropping {gene} (simulated) loses {genes[gene].var() / genes.var().sum():.0%}")

# %% [markdown]
# **Exercise.** Or we could keep PC1 and drop PC2. The table `gene_scores` has a column for each. What proportion of the total variance is lost then?

# %%
# TODO: the proportion lost by dropping PC2, as a fraction or a percentage
share_lost = ...
exercises.share_lost.check(share_lost)

# %% [markdown]
# The rest is kept by PC1. A component's variance, divided by the total, is its **proportion of variance explained**, or just its *variance explained*. It is the percentage that papers print on the axes of a PCA plot.
#
# Going from two numbers to one is a modest saving. But the same search works with 20,000 genes, and a few components can then explain much of the variance. That is **dimension reduction**.
#
# ## Build the widget's engine
#
# **Exercise.** Write a function that takes a table of two columns and an angle in degrees, and returns the variance along the line at that angle. The check tries it on tables that you have not seen.


# %%
# TODO: angle, then direction, then positions, then variance
def variance_along(points, degrees):
    return ...


exercises.variance_along.check(variance_along)

# %% [markdown] tags=["jupyterlab-only"]
# **Optional.** Put your own function behind a slider. `interact`, from the ipywidgets library, makes the slider, and calls a function each time that it moves. Once your answer is correct, copy this into the cell below and run it.
#
# ```python
# from ipywidgets import interact
#
#
# @interact(degrees=(0, 180))
# def show_variance(degrees=0):
#     print(f"Variance along the line: {variance_along(throws, degrees):.3f}")
# ```
#
# Does it peak at the angle that you found? Then try `metres` in place of `throws`.

# %% tags=["jupyterlab-only"]
# Optional: your own slider

# %% [markdown]
# ## Takeaways
#
# - Projecting onto a line makes one linear combination of several variables: `table @ direction`, with a direction of length 1.
# - PC1 is the line that keeps the most variance, and so the line that passes closest to the points.
# - PC2 is perpendicular to PC1. Their scores are uncorrelated, and together they explain all the variance.
# - The best line depends on the units, and not at all on the labels.

# %%
exercises.progress(2)

# %% [markdown]
# **Next:** [3. Regression lines and the PCA line](03_regression_vs_pca_line.ipynb). Is our best line just the regression line by another name?
#
# *Sources: the athletes and turtles follow Holmes & Huber's PCA lab; the two genes follow Emami's chapter. See the [credits](00_start_here.ipynb#Credits).*

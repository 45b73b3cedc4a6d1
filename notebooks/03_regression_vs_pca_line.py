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
# # 3. Regression lines and the PCA line
#
# Any spreadsheet will add a line of best fit to a scatter plot. Is that the line that you found in [chapter 2](02_projection_onto_lines.ipynb)? It depends on what we mean by “best”.
#
# In about 45 minutes, you will
#
# - fit three different best lines to one cloud, and learn when each is wanted;
# - find PC1 without a search;
# - see why two programs can disagree about a PCA and both be right.

# %%
import matplotlib.pyplot as plt
import numpy as np

import pcalab as lab
from pcalab import exercises
from pcalab.plots.palette import FIRST_LINE, RESIDUALS, SAMPLES, X_FROM_Y, Y_FROM_X

lab.plots.use_style()

# %%
metres = lab.datasets.athletes()[["weight", "disc"]].set_axis(["shot", "discus"], axis="columns")
throws = (metres - metres.mean()) / metres.std()
shot, discus = throws["shot"], throws["discus"]

# %% [markdown]
# ## Predict the discus from the shot
#
# **Regression** finds the line that best predicts one variable, $y$, from another, $x$. Each error of prediction is called a **residual**. Square the residuals and add them up: the best line makes this **sum of squares** as small as possible.
#
# `np.polyfit(x, y, 1)` fits that line. It returns the slope, and then the intercept, which is the line's height at $x = 0$.
#
# **Exercise.** Find the slope of the line that predicts the discus from the shot.

# %%
# TODO: one number, the slope
discus_slope = ...
exercises.discus_slope.check(discus_slope)

# %% [markdown]
# We could just as well predict the shot from the discus. Will that give the same line?
#
# **Exercise.** Fit that second line. What is its slope *on the same axes*, with the shot across and the discus up?

# %%
# TODO: the rise in discus for each step in shot, along the second line
shot_line_slope = ...
exercises.shot_line_slope.check(shot_line_slope)

# %% alt="Two plots of the athletes. On the left, vertical residuals lead to a green line. On the right, horizontal residuals lead to a steeper orange line."
fitted_discus = np.polyval(np.polyfit(shot, discus, 1), shot)
fitted_shot = np.polyval(np.polyfit(discus, shot, 1), discus)

fig, (left, right) = plt.subplots(1, 2, figsize=(8, 4), sharex=True, sharey=True)
left.vlines(shot, discus, fitted_discus, color=Y_FROM_X, linewidth=0.8)
left.plot(shot, fitted_discus, color=Y_FROM_X)
right.hlines(discus, shot, fitted_shot, color=X_FROM_Y, linewidth=0.8)
right.plot(fitted_shot, discus, color=X_FROM_Y)
for ax, title in [(left, "Discus from shot"), (right, "Shot from discus")]:
    ax.scatter(shot, discus, color=SAMPLES, zorder=3)
    ax.set(xlabel="shot", ylabel="discus", title=title, aspect="equal")
plt.show()

# %% [markdown]
# The same points give two different lines. The residuals are vertical when we predict the discus, and horizontal when we predict the shot. Each regression cares about its own kind alone.
#
# ## A third kind of residual
#
# If neither throw is the one to predict, it is fairer to measure each residual at right angles to the line. Where will the best line lie then? The menu chooses which residuals are drawn. Turn the line until each of the three sums has passed its lowest point.

# %%
lab.widgets.residuals(throws)

# %% [markdown]
# Each curve bottoms out at a different angle, so there are three best lines. You have met the middle one before: it is PC1. As a way to fit a line, it is called **major-axis regression**, or *total least squares*. The other two are *ordinary least squares*.
#
# **Exercise.** What is the smallest perpendicular sum of squares that you can reach?

# %%
# TODO: the number that you found, with two decimals
perpendicular_squares = ...
exercises.perpendicular_squares.check(perpendicular_squares)

# %% [markdown]
# **Exercise.** Draw the athletes and all three lines in one plot. Start with `fig, ax = plt.subplots()`. Then `ax.axline((0, 0), slope=2)`, for example, draws a line of slope 2 through the origin.

# %% alt="The athletes with three lines through their centre: the two regression lines, and PC1 between them."
# TODO: draw the plot, and give the check its Axes: three_lines = ax
# fig, ax = plt.subplots()
# ax.scatter(..., ...)
# ax.axline((0, 0), slope=...)  # once for each of the three lines
three_lines = ...
exercises.three_lines.check(three_lines)
plt.show()

# %% [markdown]
# How far apart can the three lines get? Imagine two equally noisy instruments that read the same quantity, so that the true slope is 1. Predict what happens to each line with no noise, and with a lot.

# %%
lab.widgets.noise_fan()

# %% [markdown]
# With no noise, the lines are one. As it grows, the regression lines open like scissors, and PC1 stays put. That holds because the two instruments are *equally* noisy: PC1 would lean towards a noisier one. In real data it would also wobble by chance.
#
# **Question.** An athlete has put the shot, and you must guess his discus throw as closely as you can. Which line do you use?
#
# - **a.** The regression of discus from shot.
# - **b.** PC1, since it passes closest to the points.
# - **c.** The regression of shot from discus.

# %%
# TODO: "a", "b" or "c"
line_for_prediction = ...
exercises.line_for_prediction.check(line_for_prediction)

# %% [markdown]
# ## PC1 without the search
#
# With thousands of variables, we cannot try every direction. The **singular value decomposition** (SVD) finds all the components at once. We give it a centred table, and use two of the three things that it returns.

# %%
u, singular_values, vt = np.linalg.svd(throws, full_matrices=False)
run, rise = vt[0]
print(f"Slope of the first row of vt: {rise / run:.3f}")
print("Singular values:", singular_values.round(3))

# %% [markdown]
# Each row of `vt` is the direction of one component. The first has slope 1: it is the diagonal that you found by hand. One matrix product projects onto both directions, once `.T` has turned the rows of `vt` into columns.

# %% alt="The athletes' scores on PC2 against PC1. Grey segments drop from each point to the horizontal purple line."
scores = throws.to_numpy() @ vt.T
pc1, pc2 = scores[:, 0], scores[:, 1]  # the first column, and the second

fig, ax = plt.subplots()
ax.axhline(0, color=FIRST_LINE)
ax.vlines(pc1, 0, pc2, color=RESIDUALS, linewidth=0.8)
ax.scatter(pc1, 0 * pc1, color=FIRST_LINE, marker="D", s=15)
ax.scatter(pc1, pc2, color=SAMPLES)
ax.set(xlabel="score on PC1", ylabel="score on PC2", aspect="equal")
plt.show()

# %% [markdown]
# This view is the **principal plane**. (If it faces the other way from chapter 2's, the next section explains.) The perpendicular residuals now stand upright, and each is simply a score on PC2.
#
# Each **singular value** measures the spread along one component: its square is the sum of that component's squared scores.

# %%
print(f"Sum of squared scores on PC2:  {(pc2**2).sum():.4f}")
print(f"Second singular value, squared: {singular_values[1] ** 2:.4f}")

# %% [markdown]
# **Exercise.** From `singular_values`, work out the standard deviations of the scores on PC1 and on PC2.

# %%
# TODO: two standard deviations
component_sds = ...
exercises.component_sds.check(component_sds)

# %% [markdown]
# ## When programs disagree
#
# Two programs have analysed the same throws. Each title gives the loadings of its PC1, and the star is the Olympic champion.

# %% alt="Two plots of the principal plane that are mirror images. The champion is on the right in the first, and on the left in the second."
fit = lab.pca(throws)

fig, axes = plt.subplots(1, 2, figsize=(8, 2), sharex=True, sharey=True)
for ax, sign in zip(axes, [1, -1], strict=True):
    x, y, loadings = sign * fit.scores["PC1"], fit.scores["PC2"], sign * fit.loadings["PC1"]
    ax.scatter(x, y, color=SAMPLES, s=15)
    ax.scatter(x.loc[1], y.loc[1], color="black", marker="*", s=130)
    ax.set_title(f"shot {loadings['shot']:+.2f}, discus {loadings['discus']:+.2f}")
    ax.set(xlabel="PC1", ylabel="PC2", ylim=(-1.3, 1.3), aspect="equal")
plt.show()

# %% [markdown]
# **Question.** The champion scores high in one plot and low in the other. What should we conclude?
#
# - **a.** The second program has a bug, since loadings should be positive.
# - **b.** The programs disagree about whether he is a strong thrower.
# - **c.** Nothing: the two results say the same.

# %%
# TODO: "a", "b" or "c"
flipped_sign = ...
exercises.flipped_sign.check(flipped_sign)

# %% [markdown]
# There is a second harmless difference. In the statistics language R, `princomp` reports standard deviations of 1.3235 and 0.4333 for these two components, because it divides by $n$. R's `prcomp`, scikit-learn and this course divide by $n - 1$.
#
# **Exercise.** There are 33 athletes. By what factor must we multiply `princomp`'s standard deviations to get ours?

# %%
# TODO: one number
princomp_factor = ...
exercises.princomp_factor.check(princomp_factor)

# %% [markdown]
# ## Put it together
#
# **Exercise.** Write a function that takes a table of two columns, and returns the slope of PC1 in their own units, with the first column across and the second up. The check's tables are raw measurements, unlike `throws`.


# %%
# TODO: use np.linalg.svd
def pca_slope(points):
    return ...


exercises.pca_slope.check(pca_slope)

# %% [markdown]
# ## Takeaways
#
# - Regression predicts one variable, and measures residuals along that variable's axis. PCA treats all the variables alike, and measures them at right angles: PC1 is the line of major-axis regression.
# - PC1 lies between the two regression lines. The weaker the correlation, the more they differ.
# - The SVD of the centred table gives every component's direction and spread.
# - A component's sign is arbitrary. pcalab makes the largest loading positive, only so that results repeat.

# %%
exercises.progress(3)

# %% [markdown]
# **Next:** [4. Turtles](04_turtles.ipynb). We move up to three variables, and learn to read a whole PCA.
#
# *Source: the three lines follow Holmes & Huber's PCA lab. See the [credits](00_start_here.ipynb#Credits).*

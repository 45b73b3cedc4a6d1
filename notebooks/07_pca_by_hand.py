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
# # 7. PCA by hand
#
# Tall fathers tend to have tall daughters. `lab.pca` would find that trend in an instant, without trying one angle after another as we did. How does it know where to look?
#
# In about 45 minutes, you will
#
# - do PCA in three moves: centre, scale and rotate;
# - find the right rotation from the covariance matrix;
# - write a PCA function of your own.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import pcalab as lab
from pcalab import exercises
from pcalab.plots.palette import DIVERGING, FIRST_LINE, POSITIVE, RESIDUALS, SAMPLES, SECOND_LINE

lab.plots.use_style()

# %% [markdown]
# ## Fathers and daughters
#
# In 1903, Karl Pearson and Alice Lee published the heights of fathers and their daughters, in inches. Families with the same two heights have one row between them, and `weights` says how many they are. We draw a larger point for more families.

# %%
heights, weights = lab.datasets.heights()
n = weights.sum()
print(f"{len(heights)} rows stand for {n:.0f} pairs")

# %% alt="Daughter's against father's height on identical axes. The cloud rises to the right, is heaviest in the middle, and lies mostly below the dotted line of equal height."
fig, ax = plt.subplots(figsize=(4.4, 4.4))
ax.scatter(heights["father"], heights["daughter"], s=2 * weights, color=SAMPLES)
ax.axline((60, 60), slope=1, color=RESIDUALS, linestyle=":")
ax.set(xlim=(51, 77), ylim=(51, 77), aspect="equal")
ax.set(xlabel="father (inches)", ylabel="daughter (inches)")
plt.show()

# %% [markdown]
# Most daughters lie below the dotted line, so they are shorter than their fathers. The heavy points are in the middle, and the specks round the edge are rare.
#
# We start with the means and standard deviations. Wherever you see `weights @`, read “add up over all the families”. An optional section at the end says more, and your own PCA will not need it.

# %%
means = weights @ heights / n
centered = heights - means
sds = np.sqrt(weights @ centered**2 / (n - 1))
pd.DataFrame({"mean": means, "sd": sds}).round(3)

# %% [markdown]
# ## Centre and scale
#
# We have already made the first move, by subtracting the means. The second is to divide by the standard deviations.

# %% alt="The same cloud twice, centred on a cross at the origin: first in inches, then in standard deviations. Its shape hardly changes."
scaled = centered / sds

fig, axes = plt.subplots(1, 2, figsize=(8, 4))
steps = [(centered, "Centred (inches)", 12), (scaled, "Scaled (standard deviations)", 4.5)]
for ax, (table, title, reach) in zip(axes, steps, strict=True):
    ax.scatter(table["father"], table["daughter"], s=2 * weights, color=SAMPLES)
    ax.axline((0, 0), slope=1, color=RESIDUALS, linestyle=":")
    ax.plot(0, 0, "P", color=POSITIVE, markersize=10)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    ax.set(xlabel="father", ylabel="daughter", title=title)
plt.show()

# %% [markdown]
# Centring slides the mean to the cross, and leaves the spread alone. Scaling changes the numbers on the axes. It hardly changes this cloud's shape, because fathers and daughters vary about equally.

# %%
for name, table in [("Centred", centered), ("Scaled", scaled)]:
    for who, column in table.items():
        mean, sd = weights @ column / n, np.sqrt(weights @ column**2 / (n - 1))
        print(f"{name} {who}: mean {abs(mean):.3f}, sd {sd:.3f}")

# %% [markdown]
# ## Rotate
#
# In [chapter 2](02_projection_onto_lines.ipynb), `table @ direction` gave the positions along a line at angle $\theta$. To get the positions across that line too, we put the perpendicular direction in a second column. The result is a **rotation matrix**:
#
# $$R = \begin{pmatrix} \cos\theta & -\sin\theta \\ \sin\theta & \cos\theta \end{pmatrix}$$
#
# The product `table @ R` turns the whole cloud clockwise by $\theta$, so that the line lies flat.
#
# **Exercise.** Write a function that returns this matrix, for an angle in degrees.


# %%
# TODO: return a 2 × 2 array
def rotation_matrix(degrees):
    return ...


exercises.rotation_matrix.check(rotation_matrix)

# %% [markdown]
# As the cloud turns, its covariance matrix changes. A matrix is **diagonal** when it holds only zeros, apart from the line of entries from top left to bottom right.
#
# Before you turn the centred heights, guess: when the covariance reaches zero, what will the variance of x be doing?

# %%
lab.widgets.rotation(heights, weights)

# %% [markdown]
# **Exercise.** With “Scale first” unticked, which turn makes the matrix diagonal?

# %%
# TODO: the angle in degrees
diagonal_turn = ...
exercises.diagonal_turn.check(diagonal_turn)

# %% [markdown]
# At that turn, the cloud no longer slants, and x and y are the scores on PC1 and PC2. So PCA is the rotation that makes the covariance matrix diagonal. Tick “Scale first” and find it again: we carry on with the scaled heights.
#
# ## Eigenvectors: the turn without the search
#
# Writing `.T` **transposes** a table, swapping its rows and columns. With that, one matrix product takes all the weighted sums of products at once.

# %%
covariance = (scaled.T * weights) @ scaled / (n - 1)
covariance.round(3)

# %% [markdown]
# The covariance matrix is more than a table of numbers. Multiply it by an arrow, with one dot product for each of its two rows, and we get two numbers: another arrow. Let us try four.

# %% alt="Four panels, each with a thin arrow of length 1 and a broad arrow for its product with the covariance matrix. At 0 and 90 degrees the product swings towards the diagonal. At 45 degrees it only grows, and at 135 degrees it only shrinks."
fig, axes = plt.subplots(1, 4, figsize=(10, 2.6), sharex=True, sharey=True)
for ax, degrees in zip(axes, [0, 45, 90, 135], strict=True):
    arrow = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    product = covariance @ arrow
    ax.arrow(0, 0, *product, width=0.07, head_width=0.2, color=POSITIVE, length_includes_head=True)
    ax.arrow(0, 0, *arrow, head_width=0.07, color="black", length_includes_head=True)
    ax.set(title=f"{degrees}°: length × {np.linalg.norm(product):.3f}", aspect="equal")
plt.show()

# %% [markdown]
# Each black arrow has an orange product. At 0° and 90°, as at almost every angle, the product swings towards the long way of the cloud. But at 45° and 135° it keeps its direction, and only grows or shrinks.
#
# Such an arrow is an **eigenvector** of the matrix, and the factor that multiplies its length is its **eigenvalue**. An arrow escapes the swing only if positions along it have no covariance with positions across it. That is just what you hunted for.
#
# So the eigenvectors are the loadings, and the eigenvalues are the components' variances. `np.linalg.eigh` finds them all. It puts the smallest first, so we reverse them: `[::-1]` reverses a list, and `[:, ::-1]` the columns of an array.

# %%
eigenvalues, eigenvectors = np.linalg.eigh(covariance)
variances, loadings = eigenvalues[::-1], eigenvectors[:, ::-1]
loadings = loadings * np.sign(loadings[0])  # signs are arbitrary: make the father's positive
pd.DataFrame([*loadings, variances], [*heights, "eigenvalue"], ["PC1", "PC2"]).round(3)

# %% [markdown]
# Each *column* holds one eigenvector. The third move is now a single product. (With these signs, it mirrors the cloud as well as turning it, which does no harm.)

# %%
scores = (scaled @ loadings).set_axis(["PC1", "PC2"], axis="columns")
heights.join(scores).head(3).round(2)

# %% alt="The rotated heights: a level cloud, wider along PC1 than along PC2, centred on the origin."
fig, ax = plt.subplots()
ax.axhline(0, color=FIRST_LINE, zorder=0)
ax.axvline(0, color=SECOND_LINE, linestyle="--", zorder=0)
ax.scatter(scores["PC1"], scores["PC2"], s=2 * weights, color=SAMPLES)
ax.set(xlabel="score on PC1", ylabel="score on PC2", aspect="equal")
plt.show()

# %% [markdown]
# PC1 adds the two heights, so tall families are on the right. PC2 takes one from the other: near the top are daughters who are short for their fathers. Does the library agree with us?

# %%
fit = lab.pca(heights, scale=True, weights=weights)
print("Same means and sds:", np.allclose(fit.means, means) and np.allclose(fit.scales, sds))
print("Same scores:", np.allclose(fit.scores, scores))
fit.summary().round(4)

# %% [markdown]
# ## Back to inches
#
# We would like to draw the two components on the raw heights. They pass through the mean. But we found their directions in standard deviations, and the raw plot is in inches.
#
# **Exercise.** What is the slope of our PC1 on the raw plot, in inches of daughter for each inch of father?

# %%
# TODO: one number, from `loadings` and `sds`
slope_in_inches = ...
exercises.slope_in_inches.check(slope_in_inches)

# %% [markdown]
# To draw each axis we need one more point on it. `fit.reconstruct(k)` rebuilds the table in inches from k components. With one component, a row lands on PC1, and the second moves it parallel to PC2.

# %% alt="The raw heights with the scaled PCA's two axes crossing at the mean, not quite at a right angle. The unscaled PCA's first axis is a little flatter than the scaled one."
on_pc1 = fit.reconstruct(1).iloc[0]
on_pc2 = means + fit.reconstruct(2).iloc[0] - on_pc1
unscaled = lab.pca(heights, weights=weights).loadings["PC1"]

fig, ax = plt.subplots(figsize=(4.4, 4.4))
ax.scatter(heights["father"], heights["daughter"], s=2 * weights, color=SAMPLES, alpha=0.6)
ax.axline(means, on_pc1, color=FIRST_LINE, label="PC1, scaled")
ax.axline(means, on_pc2, color=SECOND_LINE, linestyle="--", label="PC2, scaled")
ax.axline(means, means + unscaled, color="black", linestyle=":", label="PC1, unscaled")
ax.set(xlim=(54, 80), ylim=(51, 77), aspect="equal")
ax.set(xlabel="father (inches)", ylabel="daughter (inches)")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown]
# Undoing the scaling has stretched the picture sideways, so the two axes no longer meet at quite a right angle. Nor are they the axes of an unscaled PCA. The differences are small here, and grow when the standard deviations differ more.
#
# ## Follow the samples
#
# Now try it unaided, with no weights and no scaling. Here are two simulated **features**, which is another word for variables. The first, x, has mean 50 and standard deviation 10. The second, y, is x plus noise with standard deviation 5.

# %%
planted = [[10**2, 10**2], [10**2, 10**2 + 5**2]]  # y has x's variance, plus that of the noise
features = lab.datasets.simulate_cloud(planted, n=100, seed=3, means=50, names=["x", "y"])
print(f"Correlation of the simulated features: {features['x'].corr(features['y']):.2f}")

# %% [markdown]
# **Exercise.** Find the angle of PC1 from an eigenvector of `features.cov()`. For an arrow `(run, rise)`, `np.arctan2(rise, run)` gives its angle in radians.

# %%
# TODO: the angle from the x axis, in degrees
eigenvector_angle = ...
exercises.eigenvector_angle.check(eigenvector_angle)

# %% [markdown]
# To see where the samples go, we colour each by its overall level, and number the five highest and the five lowest.

# %%
from pcalab.plots.labels import Label, add_labels

level = np.log2(features["x"] * features["y"] / 50**2)  # 0 where both are at their mean
extremes = [*level.nlargest(5).index, *level.nsmallest(5).index]
colors = {"c": level, "cmap": DIVERGING, "vmin": -1.5, "vmax": 1.5, "edgecolors": RESIDUALS}

# %% alt="Simulated samples before and after PCA, from blue for low to red for high. The ten numbered extremes lie at the ends of a rising cloud, and then at the two ends of PC1."
fig, axes = plt.subplots(1, 2, figsize=(9, 4.3), gridspec_kw={"wspace": 0.3})
views = [(features, 50, "before"), (lab.pca(features).scores, 0, "after")]
for ax, (table, middle, when) in zip(axes, views, strict=True):
    ax.axhline(middle, color=RESIDUALS, linewidth=0.5, zorder=0)
    ax.axvline(middle, color=RESIDUALS, linewidth=0.5, zorder=0)
    ax.scatter(*table.to_numpy().T, s=22, linewidths=0.5, **colors)
    add_labels(ax, [Label(str(i), table.loc[i].to_numpy()) for i in extremes], table.to_numpy())
    ax.set(xlim=(middle - 45, middle + 45), ylim=(middle - 45, middle + 45), aspect="equal")
    ax.set(xlabel=table.columns[0], ylabel=table.columns[1], title=f"Simulated data, {when} PCA")
plt.show()

# %% [markdown]
# Every sample keeps its neighbours. Before, we needed both x and y to say where a sample lay. Afterwards, PC1 alone runs from blue to red, and little is left for PC2.
#
# ## From a covariance matrix alone
#
# Eigenvectors need only the matrix, so we can do PCA on data that we have never seen. A course at Johns Hopkins has a version of the heights with one row for each pair. Its correlation is r = 0.5173923.
#
# **Exercise.** From that number alone, what proportion of the variance does PC1 explain in their scaled PCA?

# %%
# TODO: a fraction or a percentage, to at least three digits
share_from_correlation = ...
exercises.share_from_correlation.check(share_from_correlation)

# %% [markdown]
# Older papers and books often print the matrix and not the data. These correlations, from Harman's *Modern Factor Analysis*, are for body measurements of 305 girls.

# %%
body = ["height", "arm span", "weight", "chest girth"]
published = [
    [1.000, 0.846, 0.473, 0.301],
    [0.846, 1.000, 0.376, 0.277],
    [0.473, 0.376, 1.000, 0.730],
    [0.301, 0.277, 0.730, 1.000],
]
published = pd.DataFrame(published, index=body, columns=body)

# %% [markdown]
# **Question.** Which of these can we *not* get from that matrix?
#
# - **a.** The proportion of variance explained by PC1.
# - **b.** A score plot of the girls on PC1 and PC2.
# - **c.** Which measurements oppose each other on PC2.

# %%
# TODO: "a", "b" or "c"
matrix_alone = ...
exercises.matrix_alone.check(matrix_alone)

# %%
girls = lab.pca_from_covariance(published)
girls.loadings[["PC1", "PC2"]].T.assign(explained=girls.explained).round(2)

# %% [markdown]
# As with the turtles, PC1 is mainly size: all four loadings have the same sign. PC2 is shape, setting long limbs against a heavy build.
#
# ## A second route: the SVD
#
# In [chapter 3](03_regression_vs_pca_line.ipynb), the SVD found the best line straight from the centred table. Its squared singular values, over n − 1, are the eigenvalues. Here are both routes on the simulated features.

# %%
u, singular_values, vt = np.linalg.svd(features - features.mean(), full_matrices=False)
print("By the SVD:", (singular_values**2 / (len(features) - 1)).round(3))
print("By eigh:   ", np.linalg.eigh(features.cov()).eigenvalues[::-1].round(3))

# %% [markdown]
# They agree, so you may take either.
#
# ## Your own PCA
#
# **Exercise.** Put it all together, by either route and without `lab`. Your function gets a DataFrame with any number of columns and no weights, and `scale`, which is `True` or `False`. It returns three things:
#
# - the variances, largest first;
# - the loadings, with one column for each component;
# - the scores, with one row for each sample.


# %%
# TODO: centre, scale if asked, and rotate
def my_pca(table, scale):
    table = ...  # centred
    if scale:
        table = ...  # and scaled
    # Call np.linalg.eigh on the covariance matrix, or np.linalg.svd on the table.
    variances = ...  # largest first
    loadings = ...  # a column for each component, in the same order
    scores = ...
    return variances, loadings, scores


exercises.my_pca.check(my_pca)

# %% [markdown]
# You can now read any PCA library, once you know its words.
#
# | This course | `lab.pca` | scikit-learn's `PCA` | R's `prcomp` | ade4's `dudi.pca` |
# |---|---|---|---|---|
# | scores | `.scores` | `.fit_transform(X)` | `x` | `li` |
# | loadings | `.loadings` | `.components_.T` | `rotation` | `c1` |
# | variances | `.variances` | `.explained_variance_` | `sdev^2` | `eig` |
# | proportion of variance explained | `.explained` | `.explained_variance_ratio_` | `summary()` | `eig / sum(eig)` |
# | means | `.means` | `.mean_` | `center` | `cent` |
# | new samples | `.transform()` | `.transform()` | `predict()` | `suprow()` |
# | scaling | `scale=True` | `StandardScaler` first | `scale. = TRUE` | on by default |
# | divisor | n − 1 | n − 1, but n in the scaler | n − 1 | n |
#
# Beware of the word “loadings”: some books use it for ours multiplied by each component's standard deviation, which is ade4's `co`. R also has `princomp`, which takes the covariance route and accepts a matrix alone, as `covmat`.
#
# ## Optional: rows that stand for many
#
# You have now done all of PCA. This section and the next are for the curious: skip to the takeaways if you like.
#
# Pearson and Lee did not list each family. They counted how many fell into each one-inch square of a grid, and each row of `heights` is one square. These are the three fullest.

# %%
heights.assign(weight=weights).nlargest(3, "weight")

# %% [markdown]
# A row's **weight** is the number of times that it counts. Some weights are fractions, because a pair on the border between squares was divided among them.
#
# Every sum must respect the weights. A weighted sum is a dot product with `weights`, and `n` is the number of pairs, not of rows. Here again is the calculation with which we began.

# %%
n = weights.sum()
centered = heights - weights @ heights / n
sds = np.sqrt(weights @ centered**2 / (n - 1))
sds.round(3).to_frame("sd")

# %% [markdown]
# **Exercise.** Work out the weighted correlation of the two heights in the same way.

# %%
# TODO: one number. Start from the product of the two columns of `centered`
weighted_correlation = ...
exercises.weighted_correlation.check(weighted_correlation)

# %% [markdown]
# ## Optional: why many libraries prefer the SVD
#
# On paper the covariance route and the SVD always agree. But a computer keeps only about 16 digits, and a covariance squares the numbers. In this made-up table, the columns agree on a large signal and disagree on a tiny one.

# %%
tiny = 1e-9
delicate = np.array([[1, 1], [-1, -1], [tiny, -tiny], [-tiny, tiny]])
print(f"True variance of PC2: {4 * tiny**2 / 3:.3g}")

# %%
by_svd = np.linalg.svd(delicate, compute_uv=False)[1] ** 2 / 3
by_eigh = np.linalg.eigh(np.cov(delicate, rowvar=False)).eigenvalues[0]
for route, found in [("The SVD", by_svd), ("The covariance route", by_eigh)]:
    print(f"{route} is right to within 1%: {abs(found / (4 * tiny**2 / 3) - 1) < 0.01}")

# %% [markdown]
# To make the covariance matrix, the computer added `tiny` squared, which is $10^{-18}$, to 1, and got 1. PC2 was gone before `eigh` began. The SVD never takes that square.
#
# The leading components are safe by either route. But tiny ones arise when variables nearly repeat each other, or are in very different units. That is why R's `prcomp` uses the SVD, and why `lab.pca` turns to it when digits are at risk.
#
# ## Takeaways
#
# - PCA centres, perhaps scales, and then rotates until the covariance matrix is diagonal.
# - The eigenvectors of that matrix are the loadings, and its eigenvalues are the variances. Only the scores need the samples.
# - The SVD gives the same answer, and keeps more digits of the small components.
# - Directions found on scaled data need unscaling before they go on a raw plot.

# %%
exercises.progress(7)

# %% [markdown]
# **Next:** [8. Many dimensions](08_many_dimensions.ipynb). With ten variables, or fifty, how many components should we believe?
#
# *Sources: the heights are Pearson & Lee's (1903), and their analysis follows Johns Hopkins course 140.615; the two features and the comparison of routes follow the niar vignette; the girls' correlations are from Harman (1976), Table 2.3. See the [credits](00_start_here.ipynb#Credits).*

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
# # 4. Turtles
#
# We have the length, width and height of 48 turtles' shells. Are those really three facts about a turtle, or one fact measured three times?
#
# In about 45 minutes, you will
#
# - run a whole PCA, and read its scree plot, scores, loadings and biplot;
# - tell a data ellipse from a confidence ellipse;
# - see what units do to an unscaled PCA;
# - catch a typing error that no single column reveals.

# %%
import matplotlib.pyplot as plt
import numpy as np

import pcalab as lab
from pcalab import exercises
from pcalab.plots.palette import SAMPLES

lab.plots.use_style()

# %%
turtles = lab.datasets.turtles()
shells = turtles[["length", "width", "height"]]
shells.agg(["mean", "var"]).round(1)

# %% [markdown]
# All three are in millimetres, but length has six times the variance of height. To give each an equal say, we standardise them. Then we ask how much they repeat each other.

# %%
standard = (shells - shells.mean()) / shells.std()
standard.corr().round(3)

# %% [markdown]
# ## A cloud in three dimensions
#
# With three variables, each turtle is a point in space. Given these correlations, do you expect a ball, a pancake or a cigar? Drag the cloud to turn it, or use the sliders, and find the view in which it looks smallest.

# %%
lab.widgets.cloud_3d(turtles, color="sex")

# %% [markdown]
# It is a cigar. From the side we see nearly all of its variance, and from the end very little. Tick *Show PC1*: the first component runs down its length. Every flat picture is a projection, and PCA chooses the one that hides least.
#
# The SVD from [chapter 3](03_regression_vs_pca_line.ipynb) works as it did for two variables. It now finds three perpendicular directions, and the spread along each.

# %%
u, singular_values, vt = np.linalg.svd(standard, full_matrices=False)
sds = singular_values / np.sqrt(len(standard) - 1)
print("Standard deviations of the components:", sds.round(4))

# %% [markdown]
# **Exercise.** What proportion of the total variance does PC1 explain? Give a fraction or a percentage.

# %%
# TODO: the proportion of variance explained by PC1, from sds
first_share = ...
exercises.first_share.check(first_share)

# %% [markdown]
# If the cigar had no thickness at all, every row of `standard` would be a multiple of one and the same row. Such a table has **rank one**. Let us flatten ours onto PC1, undo the scaling and the centring, and compare with the real shells.

# %%
positions = standard @ vt[0]
flattened = np.outer(positions, vt[0]) * shells.std().to_numpy() + shells.mean().to_numpy()
for part, error in (shells - flattened).abs().mean().items():
    print(f"{part}: wrong by {error:.1f} mm on average")

# %% [markdown]
# One number for each turtle gives back all three measurements, typically to within a millimetre or two. The standardised table is *nearly* of rank one.
#
# ## A whole PCA in one line
#
# `lab.pca` does all of these steps. It always centres, and with `scale=True` it also scales. Its result says what it did: the text column `sex` is kept for labelling, but not analysed.

# %%
fit = lab.pca(turtles, scale=True)
fit

# %% [markdown]
# The standard deviations are the ones that we found. (Given `standard`, R's `princomp` reports 1.695 for the first, because it divides by $n$.) The variance of a component is also called its **eigenvalue**, for reasons that [chapter 7](07_pca_by_hand.ipynb) explains.
#
# | Part of the result | What it holds |
# |---|---|
# | `fit.variances` | each component's variance |
# | `fit.explained` | each component's proportion of variance explained |
# | `fit.loadings` | each component's direction |
# | `fit.scores` | each sample's position along those directions |
#
# A **scree plot** shows the components' variances in order, here as percentages of variance explained. Look at it first: it tells you how many components deserve attention.

# %% alt="A scree plot with one tall bar, at 97.9%, and two tiny ones."
lab.plots.scree(fit)
plt.show()

# %% [markdown]
# Scree is the rubble at the foot of a cliff. Here we have one cliff and two pebbles: these shells vary in almost one dimension.
#
# ## Scores and loadings
#
# These two tables are easily confused, so look at what their rows are.

# %%
fit.loadings.round(2)

# %%
fit.scores.head(3).round(2)

# %% [markdown]
# Each component is a linear combination of the variables, and its loadings say how much of each goes in. PC1 takes nearly equal parts of length, width and height, so it measures **size**. PC2 sets height against the other two, so it measures **shape**: domed or flat, for a shell of that size.
#
# PC1 is not pure size, though. Larger shells are also higher for their width, and any shape that changes with size goes into PC1 with it. Biologists call such change **allometry**.
#
# The scores are the values of those combinations for each turtle. The first three are well below zero on PC1, so they are small.
#
# **Exercise.** Turtle 24 has the largest shell. Work out her score on PC1 from `standard` and `fit.loadings`.

# %%
# TODO: one number, without using fit.scores
largest_score = ...
exercises.largest_score.check(largest_score)

# %% [markdown]
# **Question.** A colleague measures 500 genes in 20 mice, and runs a PCA. What does PC1 have?
#
# - **a.** 500 scores and 20 loadings.
# - **b.** 20 scores and 500 loadings.
# - **c.** 20 scores, which are also called its loadings.
# - **d.** 20 scores and one loading.

# %%
# TODO: "a", "b", "c" or "d"
scores_and_loadings = ...
exercises.scores_and_loadings.check(scores_and_loadings)

# %% [markdown]
# ## The score plot
#
# Plotting the scores on PC2 against those on PC1 gives a **score plot**: a kind of map, on which similar turtles lie close together. Ecologists call it an *ordination*. We draw it twice: with `lab.plots.scores`, and with a plain `scatter`.

# %% alt="The same scores twice. On the left they form a thin horizontal band. On the right they fill the panel."
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.4), layout="constrained")
lab.plots.scores(fit, ax=left)
right.scatter(fit.scores["PC1"], fit.scores["PC2"], color=SAMPLES)
right.set(xlabel="PC1", ylabel="PC2")
plt.show()

# %% [markdown]
# **Question.** You want to judge by eye which turtles are most alike. Which panel should you use?
#
# - **a.** The left one.
# - **b.** The right one, which makes better use of the space.
# - **c.** Either, since they show the same scores.

# %%
# TODO: "a", "b" or "c"
stretched_map = ...
exercises.stretched_map.check(stretched_map)

# %% [markdown]
# A **biplot** shows both tables at once: a point for each sample's scores, and an arrow for each variable's loadings. The further a turtle lies in an arrow's direction, the larger that measurement tends to be.

# %% alt="A biplot. Three arrows point to the right: height upwards, length and width downwards. Males lie mostly on the left, and the points furthest right are all female."
lab.plots.biplot(fit, color="sex")
plt.show()

# %% [markdown]
# All three arrows point right, towards the large shells, and the largest are all female. Height also points up, where the females sit a little above the males: their shells are more domed.
#
# The arrows are stretched to be visible, so compare them only with each other. They fan out because they differ on PC2, which holds very little of the variance: the three variables are still highly correlated.
#
# ## Two kinds of ellipse
#
# A **data ellipse** outlines where a group's members lie. At the usual level it holds about 95% of them, if the group's cloud is roughly **normal**: oval, and thinning out from the middle like a bell curve.
#
# **Exercise.** Draw the biplot again, with a data ellipse for each sex. `help(lab.plots.scores)` lists the options that both plots take.

# %% alt="The biplot with a dashed ellipse round each sex. The females' is about twice as long, and the two overlap."
# TODO: a call to lab.plots.biplot
sex_ellipses = ...
exercises.sex_ellipses.check(sex_ellipses)
plt.show()

# %% [markdown]
# A **confidence ellipse** answers another question: where is the group's true *mean*? It is drawn so that 95% of studies like this one would catch that mean inside it. Here are both kinds, with PC2 magnified to show them.

# %% alt="Each sex has a large dashed data ellipse and a small solid confidence ellipse round its mean. The dashed ones overlap, and the solid ones do not."
ax = lab.plots.scores(fit, color="sex", ellipses="both", means=True, equal=False)
ax.set_title("PC2 is magnified")
plt.show()

# %% [markdown]
# The solid ellipses are well apart, so the average female clearly differs from the average male. The dashed ones overlap, so we could not tell the sex of every turtle. Papers often draw an ellipse without saying which kind it is: always say.
#
# **Question.** We go back and measure 100 times as many turtles. What happens to the ellipses?
#
# - **a.** Both kinds shrink to about a tenth of their width.
# - **b.** Both kinds stay about the same size.
# - **c.** The data ellipses grow a lot, and the confidence ellipses shrink.
# - **d.** Only the confidence ellipses shrink much.

# %%
# TODO: "a", "b", "c" or "d"
more_turtles = ...
exercises.more_turtles.check(more_turtles)

# %% [markdown]
# ## Scaled or not?
#
# Suppose that someone recorded the heights in tenths of a millimetre, so that those numbers are 10 times larger. The turtles are the same. Will PC1 be the same without scaling? And with it? Predict, then drag the slider to × 10.

# %%
lab.widgets.units(shells)

# %% [markdown]
# Without scaling, PC1 swings towards whichever variable has the largest spread of numbers. With scaling, it never moves.
#
# So scale when the units differ, or when small variables matter as much as large ones. Leave the data unscaled when they share one unit, and a larger spread really does mean more. Papers call the scaled kind **correlation PCA** and the unscaled kind **covariance PCA**, because the covariances of standardised variables are their correlations.
#
# **Exercise.** Put the lengths in centimetres, and leave width and height in millimetres. What are the three loadings of PC1 without scaling?

# %%
# TODO: three loadings; leave the table called shells as it is
centimetre_loadings = ...
exercises.centimetre_loadings.check(centimetre_loadings)

# %% [markdown]
# ## Find the mistyped turtle
#
# The R package ade4 has another copy of this table, in which one height differs from ours by a whole centimetre. Could we have spotted that with only the copy? Its smallest and largest values give nothing away.

# %%
copy = lab.datasets.mistyped_turtles()
copy[["length", "width", "height"]].agg(["min", "max"])

# %% [markdown]
# But a wrong number breaks the pattern *between* the columns, and pushes its turtle off the cigar. To see that, we look down PC1, as you did in the first widget. That view is the score plot of PC2 and PC3.

# %% alt="The copy's scores on PC2 and PC3 form a small round cloud, with one female far out to one side."
copy_fit = lab.pca(copy, scale=True)
lab.plots.scores(copy_fit, components=(2, 3), color="sex")
plt.show()

# %% [markdown]
# One turtle stands apart. The centre of this picture is the PC1 line, seen from its end, so a point's distance from the centre is that turtle's distance from the line.
#
# **Exercise.** Compute each turtle's squared distance from PC1, using `copy_fit.scores`. Which turtle is furthest?

# %%
# TODO: the turtle's number, as in the table's index
mistyped_turtle = ...
exercises.mistyped_turtle.check(mistyped_turtle)

# %% [markdown]
# **Exercise.** Make that a tool. Write a function that takes a table with any number of columns, runs a scaled PCA, and returns each sample's squared distance from PC1.


# %%
# TODO: one number for each row of the table
def squared_misfit(table):
    scores = ...  # from a scaled PCA of table
    across = ...  # the scores on the components that lie across PC1
    return ...


exercises.squared_misfit.check(squared_misfit)

# %% [markdown]
# ## Takeaways
#
# - Read a PCA in order: the scree plot for how many components matter, the loadings for what they mean, and the scores for where the samples lie.
# - When all the variables grow together, PC1 is size, along with any shape that changes with size. Later components are the shape that is left.
# - Keep equal units on a score plot, or say that you have not.
# - A data ellipse describes the samples. A confidence ellipse describes what we know of their mean.
# - Without scaling, the units decide the answer.
# - A sample that breaks the pattern between the variables can show up on the small components.

# %%
exercises.progress(4)

# %% [markdown]
# **Next:** [5. Athletes](05_athletes.ipynb). Ten variables, and a cloud that we can no longer turn by hand.
#
# *Sources: the analysis follows Holmes & Huber's PCA lab, and the turtles were measured by Jolicoeur & Mosimann (1960). See the [credits](00_start_here.ipynb#Credits).*

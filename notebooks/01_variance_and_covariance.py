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
# # 1. Variance and covariance
#
# You have measured the length of a turtle's shell. Is it worth measuring the width too, or could you have guessed it?
#
# In about 40 minutes, you will
#
# - measure how much a variable varies;
# - measure how much two variables repeat each other;
# - put variables with different units on an equal footing.

# %%
import matplotlib.pyplot as plt
import numpy as np

import pcalab as lab
from pcalab import exercises
from pcalab.plots.palette import DIVERGING, RESIDUALS, SAMPLES

lab.plots.use_style()

# %% [markdown]
# Jolicoeur and Mosimann measured the shells of 48 painted turtles, in millimetres.

# %%
turtles = lab.datasets.turtles()
turtles.head()

# %% [markdown]
# Each row is a **sample**: here, one turtle. Each column is a **variable**. We write $n$ for the number of samples. Sex is a label rather than a measurement, so we put it aside for the arithmetic.

# %%
shells = turtles[["length", "width", "height"]]

# %% [markdown]
# ## One variable: centre and spread
#
# The **mean** of a variable is its sum divided by $n$. In pandas, `shells["height"]` picks one column, and `shells["height"].mean()` is its mean.
#
# **Exercise.** Find the mean of each of the three columns of `shells`.

# %%
# TODO: three means, one for each column
turtle_means = ...
exercises.turtle_means.check(turtle_means)

# %% [markdown]
# A mean says nothing about how turtles differ. For that we look at each turtle's **deviation**: its value minus the mean.

# %% alt="The height of each of 48 turtles, joined by a grey segment to a horizontal line at the mean height."
height = shells["height"]

fig, ax = plt.subplots(figsize=(6.4, 3))
ax.vlines(height.index, height.mean(), height, color=RESIDUALS, linewidth=0.8)
ax.axhline(height.mean(), color=RESIDUALS)
ax.scatter(height.index, height, color=SAMPLES, zorder=3)
ax.set(xlabel="turtle", ylabel="height (mm)")
plt.show()

# %% [markdown]
# The grey segments are the deviations. (The table lists the females by size, and then the males.) Those above the line cancel those below, so we square them before we average. The result is the **variance**:
#
# $$\text{variance} = \frac{\text{sum of squared deviations}}{n - 1}$$

# %%
deviations = height - height.mean()
print(f"Variance of the height: {(deviations**2).sum() / (len(height) - 1):.1f} mm²")

# %% [markdown]
# Why $n - 1$? Turtles lie a little closer to their own mean than to the mean of their whole species, and the smaller divisor makes up for that. Take care: pandas' `.var()` divides by $n - 1$, but NumPy's divides by $n$ unless you pass `ddof=1`.
#
# **Exercise.** Find the variance of all three columns.

# %%
# TODO: three variances, one for each column
turtle_variances = ...
exercises.turtle_variances.check(turtle_variances)

# %% [markdown]
# Square millimetres are hard to picture. The square root of the variance is back in millimetres, and is called the **standard deviation** (sd). In pandas it is `.std()`.
#
# **Exercise.** What is the standard deviation of the width?

# %%
# TODO: one number, in millimetres
width_sd = ...
exercises.width_sd.check(width_sd)

# %% [markdown]
# ## Two variables: do they agree?
#
# A **pair plot** draws every variable against every other. Its diagonal shows how each is distributed by itself. We use the plotting library seaborn.

# %% alt="A pair plot of length, width and height. In each panel the turtles lie close to a rising line, with the females reaching further up it."
import seaborn as sns

sns.pairplot(turtles, hue="sex", markers=["o", "^"], corner=True, height=1.8)
plt.show()

# %% [markdown]
# In each pair, the points lie close to a rising line: long shells are also wide and high. The three variables are **redundant**, which means that they largely tell the same story.
#
# To put a number on that, multiply each sample's two deviations. The product is positive when both are above their means, or both below. Averaging the products gives the **covariance**:
#
# $$\text{covariance} = \frac{\text{sum of (deviation in } x) \times (\text{deviation in } y)}{n - 1}$$
#
# Each product is the area of a rectangle, with one corner at the mean and one at the sample: orange if positive, blue if negative. The slider sets how closely the points follow a line. Predict: what does the cloud of points look like when orange and blue balance?

# %%
lab.widgets.covariance()

# %% [markdown]
# A rising cloud is mostly orange, and a falling one mostly blue. When they balance, it has no slant, and the covariance is 0. That means no **linear**, or straight-line, relation, but a curved one is still possible. If an enzyme works best at a middling temperature, its activity rises and then falls, and the two halves can cancel.

# %% [markdown] tags=["jupyterlab-only"]
# Now set the slider to 0, and drag one point into a far corner. A single odd sample can create a covariance all by itself, which is why we plot our data.

# %% [markdown]
# A **covariance matrix** lists the covariance of every pair. Its diagonal holds the variances, since that is what you get when you multiply a deviation by itself.

# %%
shells.cov().round(1)

# %% [markdown]
# **Question.** Suppose that we had measured the shells in centimetres. What would happen to the covariance of length and width?
#
# - **a.** It would stay the same.
# - **b.** It would be 100 times smaller.
# - **c.** It would be 10 times smaller.

# %%
# TODO: "a", "b" or "c"
change_of_unit = ...
exercises.change_of_unit.check(change_of_unit)

# %% [markdown]
# To judge how closely two variables agree, we divide their covariance by both standard deviations. This is the **correlation**. It runs from −1, a perfect falling line, through 0, no linear relation, to +1, a perfect rising line.
#
# **Exercise.** Work out the correlation of length and width. For two columns `x` and `y`, the covariance is `x.cov(y)`.

# %%
# TODO: the covariance, divided by both standard deviations
length_width_correlation = ...
exercises.length_width_correlation.check(length_width_correlation)

# %% [markdown]
# ## Ten variables
#
# Here are 33 athletes from the 1988 Olympic decathlon, in finishing order. The four races, `m100`, `m400`, `m110` (hurdles) and `m1500`, are in seconds. The jumps and throws are in metres: `weight` is the shot put, and `disc` the discus.

# %%
athletes = lab.datasets.athletes()
athletes.head(3)

# %% [markdown]
# **Exercise.** Draw a pair plot of the four events below. (All ten make 45 pairs, and take a long while.) Which pair do you expect to agree best?

# %% alt="A pair plot of four events. Shot and discus rise together, and the long jump falls as the 100 m time rises."
events = ["m100", "long", "weight", "disc"]

# TODO: call sns.pairplot on those columns of athletes, and keep what it returns
athlete_pairs = ...
exercises.athlete_pairs.check(athlete_pairs)
plt.show()

# %% [markdown]
# For all ten, a **heat map** is easier to take in: it shows each correlation as a colour. `sns.clustermap` also sorts the events so that similar ones are neighbours, and its trees show which are most alike.

# %% alt="A heat map of the correlations among ten events. The three sprints form one red block and the three throws another. Races against jumps are mostly blue."
correlations = athletes.rename(columns={"weight": "shot put"}).corr()
heat_map = sns.clustermap(
    correlations, cmap=DIVERGING, vmin=-1, vmax=1, figsize=(5.5, 5.5), dendrogram_ratio=0.17
)
heat_map.ax_cbar.set(position=(0.02, 0.86, 0.03, 0.11), title="r")
plt.show()

# %% [markdown]
# Red is a positive correlation, $r$, and blue a negative one. The three throws form a red block, and so do the three sprints. Sprints against jumps are blue, because a good time is a low one. Ten variables seem to hold only a few separate stories, and PCA will find them for us.
#
# ## An equal footing
#
# PCA looks for variance, and variance depends on units. See how unequal the events are:

# %%
athletes.var().round(2).to_frame("variance").T

# %% [markdown]
# The 1500 m would drown out everything else, just because its times differ by tens of seconds, and the high jumps by tenths of a metre. Two steps even things out. **Centring** subtracts each variable's mean, and **scaling** divides by its standard deviation. To do both is to **standardise**.
#
# Standardised values are also called **z-scores**, and the library SciPy has a function for them. Here it is, applied to each column of the turtles' shells.

# %% alt="Standardised height against standardised width. The turtles lie along the diagonal around zero, with the largest all female."
from scipy.stats import zscore

scaled = shells.apply(zscore, ddof=1)

sex = turtles["sex"]
ax = sns.scatterplot(scaled, x="width", y="height", hue=sex, style=sex, markers=["o", "^"])
ax.set(xlabel="width (standardised)", ylabel="height (standardised)", aspect="equal")
plt.show()

# %% [markdown]
# The millimetres have gone. Zero is now the average turtle, and a turtle at 2 is two standard deviations above it.
#
# **Exercise.** What is the standard deviation of the width now? Predict it before you compute it.

# %%
# TODO: the standard deviation of the width in `scaled`
scaled_width_sd = ...
exercises.scaled_width_sd.check(scaled_width_sd)

# %% [markdown]
# Let us watch the two steps one at a time, on the shot and the discus. Which step will change the shape of the cloud? Will either change the correlation? Slide from left to right.

# %%
lab.widgets.standardize(athletes[["weight", "disc"]].rename(columns={"weight": "shot put"}))

# %% [markdown]
# The view zooms in as you go, so watch the axes. Centring only moves the cloud. Scaling changes its proportions, until it is as wide as it is tall. The correlation never moves.
#
# **Exercise.** Write a function that standardises every column of a pandas table, without SciPy. The check tries it on tables that you have not seen.


# %%
# TODO: centre, then scale
def standardize(table):
    return ...


exercises.standardize.check(standardize)

# %% [markdown]
# ## Takeaways
#
# - Variance measures how much samples differ in one variable. We divide by $n - 1$.
# - Covariance measures the linear relation between two variables. Correlation does so without units. Both can be 0 when the relation is curved.
# - Centring moves a cloud of points, and scaling reshapes it. Neither changes a correlation.
# - Where variables are redundant, fewer numbers could tell nearly the whole story.

# %%
exercises.progress(1)

# %% [markdown]
# **Next:** [2. Projection onto lines](02_projection_onto_lines.ipynb). We turn two redundant variables into one.
#
# *Sources: the turtles and athletes follow Holmes & Huber's PCA lab; covariance as redundancy follows Emami's chapter. See the [credits](00_start_here.ipynb#Credits).*

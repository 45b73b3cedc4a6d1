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
# # 5. Athletes
#
# The decathlon is meant to find the best all-round athlete. Is there such a thing as all-round ability? Or do its ten events test ten separate talents?
#
# In about 45 minutes, you will
#
# - read a correlation circle, and a score plot of the athletes;
# - test your reading against a variable that the PCA never saw;
# - measure what a score plot shows and what it hides;
# - rebuild the table from a few components.

# %%
import matplotlib.pyplot as plt
import numpy as np

import pcalab as lab
from pcalab import exercises
from pcalab.plots.palette import DIVERGING

lab.plots.use_style()

# %%
athletes = lab.datasets.athletes()
athletes.head(3)

# %% [markdown]
# These are 33 men at the 1988 Olympics, numbered by where they finished. The four races begin with `m` and are in seconds; `m110` is the hurdles. The jumps and throws are in metres, and `weight` is the shot put, not body weight. We give it its proper name in the figures.

# %%
shot_put = {"weight": "shot put"}

# %% [markdown]
# ## How many components?
#
# **Exercise.** Run a PCA that gives each event an equal say. What are its ten eigenvalues?

# %%
# TODO: ten numbers
event_eigenvalues = ...
exercises.event_eigenvalues.check(event_eigenvalues)

# %% [markdown]
# One general ability would give one tall bar, as with the turtles. Ten unrelated talents would give a gentle slope. Which do you expect?

# %% alt="A scree plot of ten components. The first two are tall, and the third is about a third as tall as the second. A line shows the running total."
first_fit = lab.pca(athletes, scale=True)
lab.plots.scree(first_fit, cumulative=True)
plt.show()
print(f"PC1 and PC2 together: {first_fit.explained.iloc[:2].sum():.0%}")

# %% [markdown]
# Neither: two components stand out, and then there is a clear drop. So a plot of those two is a fair summary, though it leaves out a good deal: see the **cumulative** line, which adds up the bars from the left. [Chapter 8](08_many_dimensions.ipynb) comes back to the question of where to stop.
#
# ## The correlation circle
#
# To learn what the two components mean, we correlate each event with their scores. Here is the discus.

# %%
for component in ["PC1", "PC2"]:
    r = athletes["disc"].corr(first_fit.scores[component])
    print(f"Correlation of the discus with {component}: {r:.2f}")

# %% [markdown]
# Take those two numbers as the tip of an arrow, and do the same for every event. That is the **correlation circle**. The numbers are in `first_fit.correlations`; in a scaled PCA, each is a loading times its component's standard deviation.

# %% alt="Ten arrows inside a circle. The four races point right, and the jumps and throws point left. The three throws also point up."
lab.plots.correlation_circle(lab.pca(athletes.rename(columns=shot_put), scale=True))
plt.show()

# %% [markdown]
# An arrow that nears the circle is well shown by these two components. Between two such long arrows, a narrow angle means a positive correlation, a right angle none, and opposite directions a negative one. Short arrows tell us little.
#
# The three throws point the same way, and so do the 100 m and the hurdles. But something is odd: all four races point right, and every other event points left.
#
# **Question.** Why are the races opposed to the rest?
#
# - **a.** Athletes who are good at running tend to be poor at jumping and throwing.
# - **b.** Seconds and metres are different units.
# - **c.** In a race, a better result is a smaller number.
# - **d.** It is an accident, since the signs in a PCA are arbitrary.

# %%
# TODO: "a", "b", "c" or "d"
opposed_races = ...
exercises.opposed_races.check(opposed_races)

# %% [markdown]
# **Question.** Suppose that we multiply the four races by −1, and run the PCA again. What happens to the eigenvalues?
#
# - **a.** They all stay the same.
# - **b.** The first one grows, because the events now agree.
# - **c.** Four of them become negative.

# %%
# TODO: "a", "b" or "c"
negated_times = ...
exercises.negated_times.check(negated_times)

# %% [markdown]
# Now try it. Tick the races one by one, and watch both panels.

# %%
lab.widgets.circle(athletes.rename(columns=shot_put))

# %% [markdown]
# Each tick swings one arrow through the centre, and no eigenvalue changes. Once on the way, the whole picture is mirrored too: a component's sign is arbitrary. With all four ticked, a larger number is better in every event. We keep that version from here on.

# %% alt="A heat map of the correlations after negating the races. Most are positive. The clearest negative ones are between the 1500 m and the shot and discus."
races = ["m100", "m400", "m110", "m1500"]
better = athletes.copy()
better[races] = -athletes[races]
labelled = better.rename(columns=shot_put)

fig, ax = plt.subplots(figsize=(5.4, 4.4))
image = ax.imshow(better.corr(), cmap=DIVERGING, vmin=-1, vmax=1)
ax.set_xticks(range(10), labelled.columns, rotation=90)
ax.set_yticks(range(10), labelled.columns)
fig.colorbar(image, label="correlation")
plt.show()

# %% [markdown]
# Most of the table is red: being good at one event goes with being good at another. The main exception is that men who throw the shot and discus far tend to be slow over 1500 m.

# %% alt="The correlation circle after negating the races. All ten arrows point right. The throws point up, and the 400 m and 1500 m point down."
fit = lab.pca(better, scale=True)
labelled_fit = lab.pca(labelled, scale=True)  # the same fit, with the shot put named
lab.plots.correlation_circle(labelled_fit)
plt.show()

# %% [markdown]
# All ten arrows now lie in the right half, so PC1 looks like **all-round ability**. PC2 sets the throws against the longer races: **power against endurance**. Hold both names lightly, since they rest on 33 men: in [chapter 13](13_how_sure_are_we.ipynb), the throws' loadings on PC1 turn out too uncertain to tell from 0.
#
# ## The score plot of the athletes
#
# The circle is the key to the score plot: an athlete lies in the direction of the events that he is good at. `label=True` writes each one's name, which here is his finishing place.

# %% alt="The 33 athletes on PC1 and PC2, each labelled with his finishing place. Athlete 17 is alone at the top."
lab.plots.scores(fit, label=True)
plt.show()

# %% [markdown]
# **Question.** What do you notice about the numbers?
#
# - **a.** They roughly count up from top to bottom.
# - **b.** They roughly count up from right to left.
# - **c.** They roughly count up from the centre outwards.
# - **d.** They follow no pattern, since the PCA never saw them.

# %%
# TODO: "a", "b", "c" or "d"
finishing_order = ...
exercises.finishing_order.check(finishing_order)

# %% [markdown]
# Athlete 17 is alone at the top, so the circle says that he throws well and runs the long races badly. Let us check, with his place among the 33 in each event.

# %%
better.rank(ascending=False, method="min").loc[[17]].astype(int)

# %% [markdown]
# He won the discus and the javelin, and came last in the 400 m.
#
# ## A supplementary variable
#
# “All-round ability” is only our name for PC1. We can compare it with the official points, which decided the medals. A variable that takes no part in the fit, and is compared with it afterwards, is called **supplementary**.

# %%
points = lab.datasets.athletes(points=True)["points"]
print(f"From {points.min()} to {points.max()} points")

# %% [markdown]
# **Exercise.** What is the correlation between the points and the scores on PC1?

# %%
# TODO: one number, from points and fit.scores
points_correlation = ...
exercises.points_correlation.check(points_correlation)

# %% [markdown]
# Why not simply add the points as an eleventh column? They are computed from the other ten, so they would count everything twice, and pull PC1 towards themselves. Left outside, they can still be drawn on the circle.

# %% alt="The correlation circle with an extra orange arrow for the points. It lies close to PC1 and almost reaches the circle."
lab.plots.correlation_circle(labelled_fit, supplementary=points)
plt.show()

# %% [markdown]
# The orange arrow lies almost along PC1. The points say how good an athlete is, and very little about what *kind* of athlete he is. That is what PC2 adds. (Since the points come from the same ten results, this supports our name for PC1, but is no independent proof of a single talent.)
#
# ## What the score plot shows, and what it hides
#
# Square a variable's correlation with a component, and you have the proportion of its variance that the component explains. This is called **cos²** (“cos squared”). Over all the components, a variable's cos² values add up to 1.

# %%
(fit.correlations.loc[["disc"]] ** 2).round(2)

# %% [markdown]
# PC1 and PC2 together show about three quarters of the discus. That sum is the squared length of its arrow.
#
# **Exercise.** Which event do PC1 and PC2 together show worst?

# %%
# TODO: the name of a column
hidden_event = ...
exercises.hidden_event.check(hidden_event)

# %% [markdown]
# Cos² asks how much of a variable is in a component. A **contribution** asks the reverse: how much of a component comes from a variable? It is the squared loading, and each component's contributions add up to 1.
#
# **Exercise.** What proportion of PC2 do the three throws (`weight`, `disc` and `javel`) contribute together?

# %%
# TODO: a fraction or a percentage, from fit.loadings
throws_contribution = ...
exercises.throws_contribution.check(throws_contribution)

# %% [markdown]
# The fit has both tables ready, as `variable_cos2` and `variable_contributions`, and the same two for samples. A sample's cos² is the proportion of its squared distance from the centre that a component shows.

# %% alt="The score plot of the athletes, coloured by how well it shows each. Those near the centre are dark, meaning poorly shown, and most at the edges are light."
shown = fit.sample_cos2[["PC1", "PC2"]].sum(axis="columns").rename("cos² on PC1 and PC2")
lab.plots.scores(fit, color=shown, label=[12, 15, 17, 21])
plt.show()
print(f"Athlete 17's contribution to PC2: {fit.sample_contributions.loc[17, 'PC2']:.0%}")

# %% [markdown]
# Athletes 12, 15 and 21 are dark: most of what sets them apart lies out of the page. So 12 and 15 need not be alike, although they are neighbours here. And one man in 33 supplies over a quarter of PC2. Always ask whether a component rests on a few samples.
#
# **Question.** Two components explain 60% of the variance. An organiser wants to save time, and measure only what is needed to place an athlete on this score plot. Which events are needed?
#
# - **a.** The hurdles and the discus, which lead PC1 and PC2.
# - **b.** The first two columns of the table.
# - **c.** The six events with the largest loadings.
# - **d.** All ten.

# %%
# TODO: "a", "b", "c" or "d"
shorter_decathlon = ...
exercises.shorter_decathlon.check(shorter_decathlon)

# %% [markdown]
# ## Rebuilding the table
#
# The matrix product `fit.scores @ fit.loadings.T` gives the standardised table back. It adds up one layer for each component, and each layer has rank one, like the flattened turtles. Below, each athlete is a column of tiles. How many layers do you think it takes before you can recognise athlete 17's column? And before every event is mostly there?

# %%
lab.widgets.rebuild(better.rename(columns=shot_put))

# %% [markdown]
# One component paints a single trend, from good on the left to poor on the right. The second adds the throwers, and athlete 17 appears. The third is mostly one event. Each bar is an event's cos², summed over the components kept.
#
# ## What if we had not scaled?
#
# **Exercise.** In a PCA of `athletes` without scaling, which event has the largest loading on PC1, whatever its sign? Guess from the table at the top, and then compute it.

# %%
# TODO: the name of a column
unscaled_leader = ...
exercises.unscaled_leader.check(unscaled_leader)

# %% [markdown]
# Judged by the variance that its PC1 explains, the unscaled PCA looks like the better one. The points say otherwise.

# %%
for name, scale in [("Scaled", True), ("Unscaled", False)]:
    result = lab.pca(better, scale=scale)
    explained, r = result.explained["PC1"], result.supplementary(points).loc["points", "PC1"]
    print(f"{name}: PC1 explains {explained:.0%}; its correlation with points is ±{abs(r):.2f}")

# %% [markdown]
# A large proportion of variance explained is no proof of a good summary. This PCA adds square seconds to square metres, and mostly tells us which column has the widest spread.
#
# **Exercise.** To finish, build the last widget's engine. Write a function that runs a scaled PCA, and returns the table rebuilt from the first `k` components, in its original units. Use the scores and loadings.


# %%
# TODO: scores times loadings, then undo the scaling and the centring
def rebuilt(table, k):
    result = ...  # a scaled PCA of table
    scores = ...  # the first k columns of its scores
    loadings = ...  # the first k columns of its loadings
    standard = ...  # the standardised table, rebuilt from those two
    return ...


exercises.rebuilt.check(rebuilt)

# %% [markdown]
# ## Takeaways
#
# - The correlation circle says what the components mean. Trust the angles only between long arrows.
# - Negating a variable turns its arrow round, and changes no eigenvalue.
# - A supplementary variable checks your reading of a component without shaping it.
# - Cos² says how well a variable or a sample is shown. A contribution says how much it shapes a component.
# - Each component is a linear combination of all the variables: PCA does not choose among them.
# - With mixed units, scale.

# %%
exercises.progress(5)

# %% [markdown]
# **Next:** [6. A batch effect in gut bacteria](06_ibd_batch_effects.ipynb). Thousands of variables, and a first component that nobody wanted.
#
# *Sources: the analysis follows Holmes & Huber's PCA lab, with the results as the R package ade4 has them. See the [credits](00_start_here.ipynb#Credits).*

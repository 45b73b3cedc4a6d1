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
# # Start here
#
# You measured thousands of things about each of your samples, and a page has only two dimensions. From which angle should you look? **Principal component analysis** (PCA) finds the view in which your samples differ most.
#
# This course needs a little Python and no linear algebra. This page takes five minutes.
#
# ## Does everything work?
#
# The code below draws a fish with a slider. Move the slider, with the mouse or the arrow keys.

# %% [markdown] tags=["jupyterlab-only"]
# To run the code, click its grey cell and press **Shift+Enter**.

# %%
import pcalab as lab
from pcalab import exercises

lab.widgets.shadow()

# %% [markdown]
# If the fish turns, you are set up. Its shadow has one dimension fewer than the fish, and some shadows tell you far more than others. PCA is a way to find the longest shadow.
#
# ## How exercises work
#
# Exercises check themselves. Wrong answers cost nothing, and many get a reply of their own: try 306.

# %% [markdown] tags=["jupyterlab-only"]
# An exercise is a cell with a `TODO`. Run the next cell as it is, and then replace the `...` with your answer and run it again.

# %% [markdown]
# **Exercise.** Three turtles have shells of 98, 103 and 105 mm. What is their mean length?

# %%
# TODO: the mean of 98, 103 and 105
first_mean = ...
exercises.first_mean.check(first_mean)

# %% [markdown]
# Click **Hint 1 of 2** for a nudge. After a wrong answer, the reply offers the **Solution** too. You can skip any exercise: nothing further down depends on your answer.

# %% [markdown] tags=["jupyterlab-only"]
# You can also ask for help in a new cell, with `exercises.first_mean.hint()` and `exercises.first_mean.solution()`. Your work is saved in this notebook every few seconds, and with **Ctrl+S** (**⌘S** on a Mac).

# %% [markdown]
# ## The course
#
# Each chapter takes about 45 minutes, and chapters 10, 12 and 13 up to an hour. Chapters 1 to 6 are the core, and are best taken in order. Chapters 7 to 11 go further, and 12 to 14 prepare you to read and write papers.
#
# | Chapter | The question |
# |:--|:--|
# | [1. Variance and covariance](01_variance_and_covariance.ipynb) | When does one measurement repeat another? |
# | [2. Projection onto lines](02_projection_onto_lines.ipynb) | Can one number stand in for two? |
# | [3. Regression lines and the PCA line](03_regression_vs_pca_line.ipynb) | Which line through a cloud is the best? |
# | [4. Turtles](04_turtles.ipynb) | How do we read a PCA? |
# | [5. Athletes](05_athletes.ipynb) | What do ten events have in common? |
# | [6. A batch effect in gut bacteria](06_ibd_batch_effects.ipynb) | Is that pattern biology, or the day of the experiment? |
# | *Going further* | |
# | [7. PCA by hand](07_pca_by_hand.ipynb) | What happens inside? |
# | [8. Many dimensions](08_many_dimensions.ipynb) | How many components are real? |
# | [9. PCA in one call](09_pca_in_one_call.ipynb) | How do we look at 15,000 genes? |
# | [10. Batch diagnostics](10_batch_diagnostics.ipynb) | How bad is the batch effect, and did we mend it? |
# | [11. Your own data](11_your_own_data.ipynb) | What is in your spreadsheet? |
# | *In practice* | |
# | [12. Counts and groups](12_counts_and_groups.ipynb) | Do the groups in a real RNA-seq study differ? |
# | [13. How sure are we?](13_how_sure_are_we.ipynb) | Would other samples give the same components? |
# | [14. When PCA misleads](14_when_pca_misleads.ipynb) | Is that shape in the data, or made by the method? |

# %% [markdown] tags=["jupyterlab-only"]
# Run this cell whenever you come back. It shows your progress in every chapter, as last saved, with links to what is left. In a terminal, `python3 launch.py progress` or, if you installed the course yourself, `pcalab progress` does the same.

# %%
exercises.progress()

# %% [markdown] tags=["jupyterlab-only"]
# ## If something looks wrong
#
# | You see | Do this |
# |:--|:--|
# | A `NameError`, or a widget's menus greyed out | The **kernel**, the Python process behind the page, has restarted and forgotten what you ran. Your saved answers and sliders are still there. To go on, choose **Run ▸ Run All Cells**, which runs past any unfinished answer. |
# | A picture with no slider | You are reading a saved copy, as on GitHub. Open the course with `python3 launch.py`, or with `pcalab start` if you installed it yourself. |
# | “Loading widget…” that never ends | Save, reload the page, and run the cell again. |
# | A cell stuck at `[*]` | Choose **Kernel ▸ Interrupt Kernel**. |

# %% [markdown]
# **Next:** [1. Variance and covariance](01_variance_and_covariance.ipynb).
#
# ## Credits
#
# The course takes its examples from five public texts. The words and the code are our own.
#
# - Susan Holmes and Wolfgang Huber, the PCA lab for *Modern Statistics for Modern Biology* (Cambridge University Press, 2019): turtles, athletes and gut bacteria.
# - Payam Emami, the chapter “PCA (motivation)”: the search for the best line.
# - Johns Hopkins University, course 140.615, *Statistics for Laboratory Scientists*: heights, many dimensions and ancestry.
# - The PCA vignette of the R package niar: PCA by hand, and the one-call plot.
# - Tod Casasent, the MBatch documentation for non-statisticians (MD Anderson, 2019): batch diagnostics.
#
# The data come from Jolicoeur & Mosimann (1960), the 1988 Olympic decathlon, Holmes et al. (2011), Pearson & Lee (1903), Nazari et al. (2024), Dyrskjøt et al. (2004), Harman (1976), Lappalainen et al. (2013), Campbell & Mahon (1974) and Verneaux (1973). ComBat is due to Johnson, Li & Rabinovic (2007), parallel analysis to Horn (1965), and PERMANOVA to Anderson (2001). RLE plots follow Gandolfo & Speed (2018), size factors and the variance-stabilising transform Anders & Huber (2010), and the outlier distances Hubert, Rousseeuw & Vanden Branden (2005).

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
# # 11. Your own data
#
# Our tables so far came ready to load. Yours was typed by three people over two years, and saved by Excel. What will PCA make of it, and how will you know whether to believe the picture?
#
# In about 45 minutes, you will
#
# - take a file from disk to a paper's figure and methods paragraph, with a template that you can keep;
# - check the choices that shape a PCA: the transform, the scaling and the number of components;
# - hunt down five faults in a mystery table.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import pcalab as lab
from pcalab import exercises, template

lab.plots.use_style()

# %% [markdown]
# ## Settings
#
# Go through once with our simulated experiment: metabolites in the leaves of watered and droughted plants. Then drag your own files into JupyterLab's file list, change the first three settings, and choose **Run ▸ Run All Cells**. Do that after every change.
#
# Leave the other settings until a step tells you about them. Wherever one is `"auto"`, the template says what it chose, and you can overrule it.

# %%
DATA = "samples/leaves.csv"  # CSV, TSV, text, .gz, Excel or .rds
SAMPLES_IN = "rows"  # or "columns", if each row is a gene, a protein or a taxon
METADATA = "samples/plants.csv"  # a second file that describes the samples, or None

# Reading
SHEET = None  # the sheet of DATA, if it is a workbook with several
METADATA_SHEET = None  # the same for METADATA, which may be the same workbook
COLUMNS = "auto"  # the data columns: a list, or a pattern such as "LFQ intensity *"
DATA_OPTIONS = {}  # more arguments for lab.read_table, such as dict(index="tube")
METADATA_OPTIONS = {}
LABELS = []  # columns of DATA that hold numbers but are not measurements, such as ["batch"]
EXCLUDE = ["CON__*", "REV__*"]  # samples, groups or variables to omit; here MaxQuant's artefacts
CHECK_ORIENTATION = True  # stop if the table looks transposed

# Analysis
MISSING = "error"  # or "drop" incomplete samples, or impute the "mean" or the "half_minimum"
COUNTS = "auto"  # True, False, or a method: "vst", "cpm" or "clr"
LOG = "auto"  # True or False
MOST_VARIABLE = "auto"  # how many variables to keep, or None for all
SCALE = "auto"  # True or False
COLOR = "auto"  # the metadata column whose groups are coloured and tested, or None
BATCH = "auto"  # a metadata column for the test to allow for, or None

# Output
FIGSIZE = None  # inches: (3.5, 3.5) fits one journal column
CAPTION = True  # print what was done under the figure
SAVE = "auto"  # True or False; "auto" exports your data, but not our simulated example

# %% [markdown]
# ## Step 1: read
#
# Look at a file before you trust any program with it. [Ours](samples/leaves.csv) has a title, semicolons, decimal commas, and plants called 001 and 002. `lab.read_table`, which the next cell calls, works all that out and lists whatever it skipped. Where a file could mean two things, it stops and names the setting to change.

# %%
as_read = template.read_data(DATA, SAMPLES_IN, SHEET, COLUMNS, **DATA_OPTIONS)
as_read.iloc[:3, :6]

# %% [markdown]
# Is that the number of samples that you collected? Are their names down the side?
#
# Next we separate the measurements from the metadata, and add the second file. It lists the plants in another order, so rows are matched by name.

# %%
values, metadata = template.split_data(
    as_read, LABELS, EXCLUDE, METADATA, CHECK_ORIENTATION, sheet=METADATA_SHEET, **METADATA_OPTIONS
)

# %% [markdown]
# Read these lists with care. Any column of numbers counts as a measurement, even a cage number, until you put it in `LABELS`. Put there any number that only describes a sample, such as its age or weight.
#
# ## Step 2: transform and fit
#
# Concentrations, intensities and counts differ by “twice as much” rather than “two more”, and a logarithm turns each doubling into an equal step. Counts also depend on how deeply each sample was sequenced, which would otherwise become PC1. So the template looks at what kind of numbers you have:
#
# | The values look like | Transform | Zeros | Scaled? |
# |:--|:--|:--|:--|
# | RNA-seq counts | Variance-stabilising (`"vst"`), then the 500 most variable genes | Real counts | No |
# | Counts or percentages with many zeros, as of microbes | Centred log-ratio (`"clr"`) | Get a pseudocount | No |
# | Intensities or concentrations over orders of magnitude | log2 | Undetected: imputed with half the variable's minimum | Up to 100 variables |
# | Anything else | None | Real values | Up to 100 variables |
#
# These are rules of thumb, and only you know what the numbers mean. Scale whenever the units differ. With thousands of genes on one log scale most people do not, since scaling would make the quiet, noisy genes as loud as the rest.
#
# A missing value, whether an empty cell or text such as “n.d.”, stops this step until you mend the file or set `MISSING`. For a value that was too small to detect, choose `"half_minimum"`: the mean would make it typical.

# %% alt="Score plot of the plants, coloured by treatment. Droughted and watered plants lie on opposite sides of PC1, and each group has a cluster higher on PC2."
plan = template.choose_preprocessing(values, COUNTS, LOG, SCALE, MISSING, MOST_VARIABLE)
print(plan)
group, batch = template.choose_columns(metadata, COLOR, BATCH)
annotations = lab.join_metadata(plan.library_sizes, metadata)
style = {"color": group, "label": group is None, "caption": CAPTION, "figsize": FIGSIZE}
with template.report_errors():
    view = lab.show_pca(plan.table, annotations, n_components=10, **plan.options, **style)
plt.show()

# %% [markdown]
# In the score plot of the leaves, PC1 separates the treatments. The caption records what was done to the table.
#
# This is the only fit: every step below checks or saves `view`. Here is the variance that each component explains.

# %%
fit, prepared = view.fit, view.table
fit

# %% [markdown]
# ## Step 3: choose components
#
# Even pure noise has a first component. As in [chapter 8](08_many_dimensions.ipynb), parallel analysis compares ours with those of the same table after shuffling each column.

# %% alt="A scree plot in which the first two components stand well above the line for shuffled data, and the rest fall below it."
with template.report_errors("MOST_VARIABLE", optional=True):
    shuffled = lab.parallel_analysis(view.table, scale=view.fit.scaled)
    print(shuffled)
    lab.plots.scree(view.fit, reference=shuffled.thresholds, reference_label="shuffled")
    plt.show()

# %% [markdown]
# If none of yours beats the line, chance could account for the way your variables go together. A small component can be real and still fall below it, but be wary of reading a story into its axis.
#
# In the leaves, two components stand above the noise. We designed only one difference, the drought. So what is the other?
#
# ## Step 4: check for batches and outliers
#
# The heat map from [chapter 10](10_batch_diagnostics.ipynb) sets each component against everything that we wrote down about the samples. For counts it adds the library size, which should explain little.

# %% alt="A heat map of components against metadata. Treatment explains nearly all of PC1, run explains nearly all of PC2, and leaf mass explains little of any."
if len(annotations.columns):
    lab.plots.association_map(view.fit, annotations)
    plt.show()

# %% [markdown]
# For the leaves, PC1 is the treatment and PC2 is the instrument run: a batch effect.
#
# A single sample can also take over a component. `lab.find_outliers` flags those that lie far out on PC1 and PC2 (a large **score distance**), or far from that plane (a large **orthogonal distance**).

# %%
outliers = lab.find_outliers(view.fit, n_components=min(2, len(view.fit.variances)))
print(f"Flagged: {outliers.query('is_outlier').index.tolist() or 'none'}. The most distant:")
outliers.sort_values(["is_outlier", "score_distance"], ascending=False).head().round(2)

# %% [markdown]
# None of the plants is flagged. About one ordinary sample in twenty gets a flag, and with fewer than ten samples even a wild one can escape it. A flag is a reason to open your lab notebook. If that shows a fault, add the sample to `EXCLUDE`, and the caption will report it. [Chapter 13](13_how_sure_are_we.ipynb) explains both distances.
#
# ## Step 5: test the groups
#
# Separation in a score plot is not a test. **PERMANOVA** asks how much of the variance, over all the analysed variables, lies between the groups, and how often shuffling the samples gives as much. ([Chapter 12](12_counts_and_groups.ipynb) builds it by hand.) It includes the batch as a covariate, so the groups get no credit for what the batches explain. The table shows how your groups are spread over the batches.

# %%
template.compare_groups(view, group, batch)

# %% [markdown]
# Each run holds both treatments equally, so the runs cannot be passing themselves off as drought. If a batch holds exactly one group, no method can tell the two apart.
#
# Compare your p-value with the smallest possible one: three samples against three can never get below 0.1. The test takes samples to be independent. If you measured each animal or patient several times, give the metadata a `subject` column: where each subject belongs to one group, the template tests their means. For subjects measured in every group, see `strata=` in `lab.permanova?`.
#
# To *see* the groups without the batches, draw `lab.show_pca(lab.combat(prepared, metadata[batch]), metadata, color=group, scale=fit.scaled)`. Use ComBat for pictures, never before a test: a corrected table looks less noisy than it is, so its p-values can come out too small.
#
# ## Step 6: explore
#
# Do all three runs differ, or is one the odd one out? Guess from the picture, then colour by `run`. Which metabolites were affected? Point at a sample to see its name, try PC3, and switch the scaling off.

# %%
explorer = lab.explore(view.table, annotations, color=group, scale=view.fit.scaled)
explorer

# %% [markdown]
# ## Step 7: export
#
# The figure for your paper should come from code, so that you can make it again: the explorer's menus do not change it. Each export makes a new folder beside this notebook, so nothing is overwritten.
#
# | File | Holds |
# |:--|:--|
# | `pca.pdf`, `pca.svg`, `pca.png` | The score plot from step 2. The SVG's text can be edited |
# | `scores.csv`, `loadings.csv`, `variance.csv` | The scores with their metadata, the loadings, and the variance explained |
# | `methods.md` | A paragraph on how that fit was made, with software versions |
#
# Excel turns a name such as 001 into 1 unless you import that column as text.

# %%
template.export_results(view, SAVE)

# %% [markdown]
# That is the end of the template. In a copy for your next experiment, you can delete everything below.
#
# ## Exercises
#
# These have their own files, so they work whatever your settings are.
#
# **Exercise.** Sequencing centres send tables the other way round. Open [samples/gene_counts.tsv](samples/gene_counts.tsv) and look at it. Then use `lab.read_table` to read it so that each row is a sample.

# %%
# TODO: a table with one row for each sample and one column for each gene
counts_by_sample = ...
exercises.counts_by_sample.check(counts_by_sample)

# %% [markdown]
# **Exercise.** One wild cell can take over a whole component. Write a function that standardises each column of a table, and returns the name of the sample with the value furthest from 0, in either direction.


# %%
# TODO: standardise, drop the signs, and find the row that holds the largest value
def most_extreme_sample(numbers):
    return ...


exercises.most_extreme_sample.check(most_extreme_sample)

# %% [markdown]
# **Question.** A table holds each patient's height in metres, mass in kilograms and platelets per microlitre. Should you scale it?
#
# - **a.** No, because centring already puts the variables on an equal footing.
# - **b.** Try both, and report the one that parts the patient groups better.
# - **c.** Yes, or the choice of units will decide PC1.

# %%
# TODO: "a", "b" or "c"
mixed_units = ...
exercises.mixed_units.check(mixed_units)

# %% [markdown]
# ### The mystery table
#
# A colleague sends you measurements of two species of finch, taken by three observers. The file reads without a murmur, and it has five faults. (It is simulated, so we know.)

# %%
finches = lab.read_table("samples/finches.csv")
lab.explore(finches, color="species")

# %% [markdown]
# **Exercise.** PC1 explains practically all the variance, and yet the species are mixed along it. One column should never have been analysed. Which?

# %%
# TODO: the name of the column, in quotes
not_a_measurement = ...
exercises.not_a_measurement.check(not_a_measurement)

# %% [markdown]
# Tick **Scale**, so that no column can drown the others. For a cleaner picture, you can also leave that column out with `finches.drop(columns=...)` in the cell above.
#
# **Exercise.** Somebody left out a decimal point. For which bird, and in which column?

# %%
# TODO: the bird and the column, as in ("F01", "wing")
slipped_decimal = ...
exercises.slipped_decimal.check(slipped_decimal)

# %% [markdown]
# **Question.** What should you do about that bird?
#
# - **a.** Look it up in the field notebook, and correct the value or mark it as missing.
# - **b.** Delete it, along with any other bird that lies far from its group on the plot.
# - **c.** Nothing: scaling has already dealt with it.

# %%
# TODO: "a", "b" or "c"
outlier_remedy = ...
exercises.outlier_remedy.check(outlier_remedy)

# %% [markdown]
# **Exercise.** Two birds had their species written down the wrong way round. Which two?

# %%
# TODO: a list of two names
swapped_birds = ...
exercises.swapped_birds.check(swapped_birds)

# %% [markdown]
# **Exercise.** One observer measures one body part in their own way. PC1 and PC2 hardly show it. Who, and which part?

# %%
# TODO: the observer and the column, as in ("A", "wing")
odd_observer = ...
exercises.odd_observer.check(odd_observer)

# %% [markdown]
# **Exercise.** The last fault is one that PCA will not point out. One bird's measurements were pasted over another's. Find the pair with pandas.

# %%
# TODO: a list of two names
pasted_birds = ...
exercises.pasted_birds.check(pasted_birds)

# %% [markdown]
# ## Takeaways
#
# - Check what was read: how many samples, and which columns were analysed.
# - Choose the transform and the scaling from what the numbers mean, and report both.
# - Set the components against all your metadata before you call any of them biology, and test with the batch in the model.
# - A surprising PCA is often a fault in the table. Run one on the day that the data arrive, while somebody still remembers.

# %%
exercises.progress(11)

# %% [markdown]
# Keep a copy of this notebook for your next experiment. The last three chapters explain the methods that it used, and prepare you to defend the result in a paper.
#
# **Next:** [12. Counts and groups](12_counts_and_groups.ipynb). What do real RNA-seq counts need before a PCA, and how do we test whether groups differ?

"""Diagnostic steps that the function exercises of several chapters share."""

from pcalab.exercises.steps import Step
from pcalab.stats.pca import pca

SCALED_PCA_STEP = Step(
    "standardized_table",
    "run the PCA on the standardised table, as `scale=True` does",
    lambda table: (table - table.mean()) / table.std(),
    alternatives=lambda table: [
        table.corr(),
        pca(table, scale=True).scores,
        pca(table, scale=True).loadings,
    ],
    any_sign=True,
)

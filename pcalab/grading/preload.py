"""Import what the chapters use, once, in the server process from which workers are forked."""

import gc
from importlib import import_module

import_module("pcalab.grading.worker")  # first, because it configures NumPy and matplotlib
for module_name in ["matplotlib.pyplot", "scipy.stats", "seaborn", "pcalab.grading.checks"]:
    import_module(module_name)
for package_name in ["pcalab", "pcalab.datasets", "pcalab.plots", "pcalab.widgets"]:
    package = import_module(package_name)
    for name in package.__all__:
        getattr(package, name)  # triggers the lazy import
import_module("pcalab.exercises").load_exercises()
gc.freeze()  # Garbage collection in a worker would otherwise copy the shared pages.

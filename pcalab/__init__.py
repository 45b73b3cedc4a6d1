"""The helper package of a course on principal component analysis.

>>> import pcalab as lab
>>> fit = lab.pca(lab.datasets.turtles(), scale=True)
>>> print(f"{fit.explained['PC1']:.1%}")
97.9%
"""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported lazily, on first access.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

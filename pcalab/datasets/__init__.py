"""Data set loaders and seeded simulators. data/README.md gives each data set's origin."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""The course's exercises, by name, and the classes that declare an exercise.

Every exercise has `check(answer)`, `hint()` and `solution()`.

>>> from pcalab import exercises
>>> feedback = exercises.first_mean.check(102)
Correct. ...
"""

from importlib.util import find_spec
from typing import Any

import lazy_loader

from pcalab.exercises.cell_hooks import register_cell_hooks

# The public names are listed in __init__.pyi and imported lazily, to defer importing pandas.
_get_public_attribute, _, __all__ = lazy_loader.attach_stub(__name__, __file__)
register_cell_hooks()


def __getattr__(name: str) -> Any:
    if name in __all__:
        return _get_public_attribute(name)
    if name.startswith("_") or find_spec(f"{__name__}.{name}"):
        raise AttributeError(name)  # the import system then imports the submodule
    return _get_public_attribute("find_exercise")(name)


def __dir__() -> list[str]:
    return [*__all__, *_get_public_attribute("load_exercises")()]

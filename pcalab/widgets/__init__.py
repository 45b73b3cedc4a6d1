"""Interactive figures for Jupyter. Each module of `pcalab.scenes.lessons` is a function here."""

import functools
import importlib
import pkgutil
from collections.abc import Callable
from typing import Any

from pcalab.scenes import lessons

__all__ = sorted(module.name for module in pkgutil.iter_modules(lessons.__path__))


def __dir__() -> list[str]:
    return __all__


@functools.cache
def __getattr__(name: str) -> Callable[..., Any]:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from pcalab.widgets.adapter import ProjectionWidget, SceneWidget

    create_spec = importlib.import_module(f"{lessons.__name__}.{name}").create_spec
    widget_class = ProjectionWidget if name == "projection" else SceneWidget

    @functools.wraps(create_spec, assigned=["__doc__"])
    def create_widget(*args: Any, **kwargs: Any) -> SceneWidget:
        return widget_class(create_spec(*args, **kwargs))

    create_widget.__name__ = create_widget.__qualname__ = name
    return create_widget

"""Close a widget once every cell that created or displayed it has been rerun or deleted.

ipywidgets keeps each model until it is closed, and JupyterLab saves all open models to the file.
"""

from collections.abc import Iterator
from typing import Any

from IPython import get_ipython
from ipywidgets import Widget

_cell_ids_by_widget: dict[Widget, set[str]] = {}


def register_with_current_cell(widget: Widget) -> None:
    """Keep `widget` open until the executing cell is rerun, and reopen it if it was closed."""
    for model in _iterate_models(widget):
        model.open()
        vars(model).pop("_repr_mimebundle_", None)  # Widget.close sets it to None
    if cell_id := _get_request_metadata().get("cellId"):
        _cell_ids_by_widget.setdefault(widget, set()).add(cell_id)
        get_ipython().events.register("pre_run_cell", _close_superseded_widgets)


def _close_superseded_widgets(execution_info: object) -> None:
    metadata = _get_request_metadata()
    for widget, cell_ids in list(_cell_ids_by_widget.items()):
        cell_ids -= {metadata.get("cellId"), *metadata.get("deletedCells", ())}
        if not cell_ids:
            del _cell_ids_by_widget[widget]
            for model in reversed(list(_iterate_models(widget))):
                model.close()


def _get_request_metadata() -> dict[str, Any]:
    """Return the metadata of the current execute request; empty outside a Jupyter kernel."""
    get_parent: Any = getattr(get_ipython(), "get_parent", dict)
    return get_parent().get("metadata", {})


def _iterate_models(widget: Any) -> Iterator[Widget]:
    """Yield the descendants, layout and style of `widget`, each before the model that uses it."""
    dependencies = [getattr(widget, name, None) for name in ("layout", "style")]
    for dependency in filter(None, [*dependencies, *getattr(widget, "children", ())]):
        yield from _iterate_models(dependency)
    yield widget

"""Execute the template cells of chapter 11 in this process, with modified settings."""

import jupytext

from pcalab.locations import get_shipped_directory

NOTEBOOK_DIRECTORY = get_shipped_directory("notebooks")


def load_template_cells():
    """Return the code cells that precede the exercises."""
    cells = jupytext.read(NOTEBOOK_DIRECTORY / "11_your_own_data.py").cells
    end_index = next(index for index, cell in enumerate(cells) if "## Exercises" in cell.source)
    return [cell.source for cell in cells[:end_index] if cell.cell_type == "code"]


def run_template(**settings):
    """Run every template cell, overriding `settings`, and return the namespace."""
    import_source, settings_source, *step_sources = load_template_cells()
    namespace = {}
    exec(import_source + "\n" + settings_source, namespace)
    assert settings.keys() <= namespace.keys()
    for name in "DATA", "METADATA":
        namespace[name] = NOTEBOOK_DIRECTORY / namespace[name]
    namespace |= settings
    for source in step_sources:
        exec(source, namespace)
    return namespace

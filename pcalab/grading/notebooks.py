"""Read the cells of a notebook file. Saved outputs are ignored."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pcalab.errors import DataError

MAX_NOTEBOOK_BYTES = 200_000_000
CHECK_PATTERN = re.compile(r"^[^#\n]*?\b(\w+)\.check\(", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    """The source of a notebook cell. `restored_check` is the suffix that grading appended."""

    source: str
    is_code: bool = True
    id: str = ""
    restored_check: str = ""

    @property
    def checked_names(self) -> list[str]:
        """The names of the exercises whose `check` method the cell calls.

        >>> Cell("exercises.a.check(1)\\n# exercises.b.check(2)\\ninline.check(3)").checked_names
        ['a', 'inline']
        """
        return CHECK_PATTERN.findall(self.source) if self.is_code else []


def collect_checked_names(cells: Iterable[Cell]) -> set[str]:
    """Return the names of the exercises that any of `cells` checks."""
    return {name for cell in cells for name in cell.checked_names}


def read_cells(path: Path) -> list[Cell]:
    """Return the non-empty cells of the notebook at `path`.

    Raises:
        DataError: the file is unreadable, empty, malformed or larger than MAX_NOTEBOOK_BYTES.
    """
    try:
        if 0 < (byte_count := path.stat().st_size) <= MAX_NOTEBOOK_BYTES:
            return [
                Cell(source, cell["cell_type"] == "code", cell.get("id", ""))
                for cell in json.loads(path.read_bytes())["cells"]
                if (source := "".join(cell["source"]).strip())
            ]
    except OSError as error:
        raise DataError(f"The file cannot be read: {error.strerror}.") from None
    except ValueError, LookupError, TypeError, RecursionError:
        raise DataError("The file is damaged: it is not valid notebook JSON.") from None
    if byte_count == 0:
        raise DataError("The file is empty (0 bytes).")
    raise DataError(f"The notebook exceeds {MAX_NOTEBOOK_BYTES / 1e6:g} MB. Clear its outputs.")

"""The course's table of contents, read from notebooks/toc.yml."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from pcalab.locations import get_shipped_directory


@dataclass(frozen=True)
class Chapter:
    """An entry of the table of contents. `name` is the stem of the chapter's files."""

    name: str
    title: str
    part: str

    @property
    def number(self) -> int:
        """The chapter number, which is the prefix of `name`."""
        return int(self.name.partition("_")[0])

    @property
    def script_path(self) -> Path:
        """The authored jupytext source."""
        return get_shipped_directory("notebooks") / f"{self.name}.py"

    @property
    def notebook_path(self) -> Path:
        """The generated notebook that learners receive."""
        return self.script_path.with_suffix(".ipynb")

    @property
    def exercises_path(self) -> Path:
        """The module that declares the chapter's exercises."""
        return self.script_path.parent / "exercises" / self.script_path.name


@cache
def load_chapters() -> tuple[Chapter, ...]:
    """Return every chapter, in course order.

    >>> load_chapters()[4].number, load_chapters()[4].title
    (4, 'Turtles')
    """
    chapters_by_part = yaml.safe_load((get_shipped_directory("notebooks") / "toc.yml").read_bytes())
    return tuple(
        Chapter(part=part, **entry) for part in chapters_by_part for entry in chapters_by_part[part]
    )

"""Copy the course into a learner's directory, without overwriting any file."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pcalab.errors import format_names
from pcalab.exercises.completion import CHECK_PATTERN, NOTEBOOK_ERRORS
from pcalab.io.atomic import write_atomically
from pcalab.toc import Chapter

CHAPTER_LINK_PATTERN = re.compile(r"\[([^\[\]]+)\]\((\w+\.ipynb)[^)]*\)")
CONTINUE_ON_ERROR_TAG = "raises-exception"


@dataclass
class CopyResult:
    """Chapter file names. `outdated_names` are the `existing_names` of an earlier edition."""

    added_names: list[str] = field(default_factory=list)
    existing_names: list[str] = field(default_factory=list)
    outdated_names: list[str] = field(default_factory=list)

    def format_lines(self) -> list[str]:
        """Describe the result to the learner.

        >>> CopyResult(added_names=["00_a.ipynb", "01_b.ipynb"]).format_lines()
        ['Copied 2 chapters.']
        """
        if not self.existing_names:
            return [f"Copied {len(self.added_names)} chapter{'s' * (len(self.added_names) != 1)}."]
        lines = []
        if self.added_names:
            lines.append(f"Added {format_names(self.added_names, max_count=20)}.")
        lines.append("Your own notebooks were kept as they are.")
        if self.outdated_names:
            names = format_names(self.outdated_names, max_count=20)
            lines.append(f"There is a newer edition of {names}.")
        return [*lines, "For a fresh copy of a chapter, rename yours and run this command again."]


def copy_course(chapters: Sequence[Chapter], output_directory: Path) -> CopyResult:
    """Copy each of `chapters`, and each sample file, that `output_directory` lacks.

    Args:
        chapters: The chapters to copy. Links to any other absent chapter become plain text.
        output_directory: The learner's directory, which is created if necessary.

    Returns:
        Which chapters were added and which already existed.

    Raises:
        OSError: `output_directory` cannot be written.
    """
    result = CopyResult()
    available_names = {chapter.notebook_path.name for chapter in chapters}
    available_names |= {path.name for path in output_directory.glob("*.ipynb")}
    for chapter in chapters:
        notebook = _prepare_notebook(chapter.notebook_path, available_names)
        path = output_directory / chapter.notebook_path.name
        if create_file(path, (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()):
            result.added_names.append(path.name)
        else:
            result.existing_names.append(path.name)
            if _read_edition(path) not in (None, notebook["metadata"]["pcalab"]["edition"]):
                result.outdated_names.append(path.name)
    for relative_path, content in read_samples(chapters[0].notebook_path.parent).items():
        create_file(output_directory / relative_path, content)
    return result


def read_samples(directory: Path) -> dict[Path, bytes]:
    """Return the content of each non-hidden file in `directory`/samples, by relative path."""
    relative_paths = (path.relative_to(directory) for path in directory.glob("samples/**/*"))
    return {
        relative_path: (directory / relative_path).read_bytes()
        for relative_path in relative_paths
        if (directory / relative_path).is_file()
        and not any(part.startswith(".") for part in relative_path.parts)
    }


def tag_learner_cells(notebook: dict[str, Any]) -> None:
    """Tag the learner's cells of `notebook`, in place, so that Run All continues if they raise.

    These are the exercise cells, and cells inserted after the first exercise. An error in any
    other cell still stops the run: an analysis template must not continue with stale values.
    """
    follows_exercise = False
    for cell in notebook["cells"]:
        if cell["cell_type"] != "code":
            continue
        is_exercise = bool(CHECK_PATTERN.search("".join(cell["source"])))
        follows_exercise |= is_exercise
        is_inserted = "-" in cell.get("id", "")  # JupyterLab assigns UUIDs; the course uses hashes.
        if is_exercise or (follows_exercise and is_inserted):
            tags = cell["metadata"].setdefault("tags", [])
            if CONTINUE_ON_ERROR_TAG not in tags:
                tags.append(CONTINUE_ON_ERROR_TAG)


def create_file(path: Path, content: bytes) -> bool:
    """Write `content` to `path` atomically, unless `path` exists. Return whether it was written."""
    if path.exists():
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with write_atomically(path) as temporary_path:
            temporary_path.write_bytes(content)
    except FileExistsError:
        return False
    return True


def _prepare_notebook(path: Path, available_names: set[str]) -> dict[str, Any]:
    """Return the learner's copy of `path`: unpaired, tagged, and with an edition hash."""
    notebook = json.loads(path.read_bytes())
    notebook["metadata"].pop("jupytext", None)
    sources = json.dumps([cell["source"] for cell in notebook["cells"]])
    notebook["metadata"]["pcalab"] = {"edition": hashlib.sha256(sources.encode()).hexdigest()[:12]}
    tag_learner_cells(notebook)

    def remove_broken_link(link_match: re.Match[str]) -> str:
        return link_match[0] if link_match[2] in available_names else link_match[1]

    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            source = CHAPTER_LINK_PATTERN.sub(remove_broken_link, "".join(cell["source"]))
            cell["source"] = source.splitlines(keepends=True)
    return notebook


def _read_edition(path: Path) -> str | None:
    try:
        return json.loads(path.read_bytes())["metadata"]["pcalab"]["edition"]
    except NOTEBOOK_ERRORS:
        return None

"""Render a gradebook as HTML: a page for each student, and one for the lecturer."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from urllib.parse import quote

import jinja2
import mistune
from markupsafe import Markup

from pcalab.exercises.feedback import Outcome, render_code_spans
from pcalab.grading.gradebook import Gradebook
from pcalab.grading.report import format_totals, format_warnings
from pcalab.grading.scoring import OUTCOMES

LECTURER_PAGE = PurePosixPath("lecturer.html")
MAX_STEM_LENGTH = 60  # characters, so that the UTF-8 file name stays under 255 bytes


def render_pages(gradebook: Gradebook) -> Iterator[tuple[PurePosixPath, str]]:
    """Yield the relative path and the HTML of each record's page, then of the lecturer's."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("pcalab.grading"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(gradebook=gradebook, outcomes=OUTCOMES, Outcome=Outcome)
    environment.filters.update(markdown=_render_markdown, code_spans=_render_code_spans)
    paths = _assign_page_paths(gradebook)
    for record, path in zip(gradebook.records, paths, strict=True):
        yield path, environment.get_template("student.html").render(record=record)
    links = [quote(str(path)) for path in paths]
    template = environment.get_template("lecturer.html")
    totals, warnings = format_totals(gradebook), format_warnings(gradebook)
    yield LECTURER_PAGE, template.render(links=links, totals=totals, warnings=warnings)


def _assign_page_paths(gradebook: Gradebook) -> list[PurePosixPath]:
    """Return a path for each student that is unique even on a case-insensitive file system."""
    paths: dict[str, PurePosixPath] = {}
    for record in gradebook.records:
        label = f"{record.student.name[: MAX_STEM_LENGTH // 2]} {record.student.id}"
        stem = "_".join(re.findall(r"\w+", label))[:MAX_STEM_LENGTH] or "student"
        suffix = 1
        while (name := f"{stem}-{suffix}" if suffix > 1 else stem).casefold() in paths:
            suffix += 1
        paths[name.casefold()] = PurePosixPath("students", f"{name}.html")
    return list(paths.values())


def _render_markdown(text: str) -> Markup:
    return Markup(mistune.create_markdown(escape=True, plugins=["table"])(text))


def _render_code_spans(text: str) -> Markup:
    return Markup(render_code_spans(text))

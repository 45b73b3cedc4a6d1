"""Write the Sphinx sources: every page is derived from a file of the repository."""

import importlib
import inspect
import re
import shutil
from pathlib import Path

import nbformat

from pcalab.book.chapters import ChapterPage, render_progress
from pcalab.book.errors import BookError
from pcalab.book.rendering import render_template
from pcalab.locations import PACKAGE_DIRECTORY
from pcalab.toc import load_chapters

ROOT_DIRECTORY = PACKAGE_DIRECTORY.parent
SAMPLES_DIRECTORY = ROOT_DIRECTORY / "notebooks" / "samples"
README_PATH = ROOT_DIRECTORY / "README.md"
LANDING_WIDGET_ID = "widget-projection"
# The first alternative matches code, in which nothing is a link.
LINK_PATTERN = re.compile(
    r"(?P<ticks>`+)(?s:.*?)(?P=ticks)|(?P<image>!?)\[(?P<text>[^\[\]]*)\]"
    r"\((?P<path>[^\s():#]+)(?P<fragment>#[^\s()]*)?\)"
)
GLOSSARY_PATTERN = re.compile(r"^## Glossary\n(.*?)(?=^## |\Z)", re.MULTILINE | re.DOTALL)


def write_sources(pages: list[ChapterPage], source_directory: Path) -> None:
    """Write the landing page, the chapters, the docs, the glossary and the API reference.

    Raises:
        BookError: No chapter displays the landing page's widget.
    """
    readme = README_PATH.read_text(encoding="utf-8")
    # The docs are in the order of the README's last link to each, which is in its table.
    doc_paths = sorted((ROOT_DIRECTORY / "docs").glob("*.md"))
    doc_paths.sort(key=lambda path: readme.rfind(f"docs/{path.name}"))
    doc_names = {path: path.name for path in doc_paths}
    doc_names[ROOT_DIRECTORY / "data" / "README.md"] = "data.md"
    doc_names[ROOT_DIRECTORY / "CHANGELOG.md"] = "changelog.md"
    link_resolver = LinkResolver(doc_names, source_directory)

    for page in pages:
        for cell in page.notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = link_resolver.rewrite_links(cell.source, page.chapter.script_path)
        nbformat.write(page.notebook, source_directory / page.chapter.notebook_path.name)

    page_sources = {}
    for path, name in doc_names.items():
        text = link_resolver.rewrite_links(path.read_text(encoding="utf-8"), path)
        page_sources[name] = text
        if glossary := GLOSSARY_PATTERN.search(text):
            page_sources[name] = text.replace(
                glossary[1], "\nIt has [its own page](glossary.md).\n\n"
            )
            page_sources = {"glossary.md": f"# Glossary\n{glossary[1]}"} | page_sources

    widgets = [
        page.widgets[LANDING_WIDGET_ID] for page in pages if LANDING_WIDGET_ID in page.widgets
    ]
    if not widgets:
        raise BookError(f"No chapter displays {LANDING_WIDGET_ID}, which the landing page needs.")
    api_sources = _render_api_pages()
    page_sources["index.md"] = render_template(
        "index.md",
        introduction=link_resolver.rewrite_links(
            "\n\n".join(readme.split("\n\n")[:2]), README_PATH
        ),
        widget=widgets[0],
        progress=render_progress(None),
        chapters=load_chapters(),
        doc_names=list(page_sources),
        api_names=list(api_sources),
    )
    for name, text in (page_sources | api_sources).items():
        (source_directory / name).write_text(text, encoding="utf-8")


class LinkResolver:
    """Maps relative links between the repository's files to the book's flat source directory."""

    def __init__(self, doc_names: dict[Path, str], source_directory: Path) -> None:
        self.source_directory = source_directory
        self.page_names = doc_names | {README_PATH: "index.md"}
        for chapter in load_chapters():
            path = chapter.notebook_path
            for alias in (path, path.parent / "solutions" / path.name, chapter.script_path):
                self.page_names[alias] = path.name

    def rewrite_links(self, markdown: str, origin_path: Path) -> str:
        """Return `markdown`, from the file at `origin_path`, with links that work in the book.

        Images and sample files are copied. A link to any other file that is not a page becomes
        plain text. A link to a missing file is kept, so that Sphinx reports it.
        """

        def rewrite_link(match: re.Match[str]) -> str:
            if match["ticks"]:
                return match[0]
            path = (origin_path.parent / match["path"]).resolve()
            if name := self.page_names.get(path):
                fragment = "" if path == README_PATH else (match["fragment"] or "").lower()
                return f"[{match['text']}]({name}{fragment})"
            if path.is_file() and (match["image"] or path.parent == SAMPLES_DIRECTORY):
                shutil.copy(path, self.source_directory)
                return f"{match['image']}[{match['text']}]({path.name})"
            return match["text"] if path.exists() else match[0]

        return LINK_PATTERN.sub(rewrite_link, markdown)


def _render_api_pages() -> dict[str, str]:
    """Return a page of autodoc directives for `pcalab` and for each of its public modules."""
    package = importlib.import_module("pcalab")
    attributes = [getattr(package, name) for name in package.__all__]
    modules = [package, *(member for member in attributes if inspect.ismodule(member))]
    pages = {}
    for module in modules:
        members = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
        pages[f"api-{module.__name__.rpartition('.')[2]}.rst"] = render_template(
            "api.rst",
            module=module.__name__,
            members={
                name: inspect.isclass(member)
                for name, member in members.items()
                if callable(member)
            },
        )
    return pages

"""The Sphinx configuration. The package must be importable without Sphinx, which is an extra."""

import re
from pathlib import Path
from typing import Any

from pcalab.locations import PACKAGE_DIRECTORY

project = html_title = "pcalab"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.githubpages", "sphinx.ext.napoleon"]
default_role = "literal"  # Docstrings quote names in single backticks.
smartquotes = False  # It would turn an option's "--" into a dash.

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
myst_dmath_allow_digits = False
nb_execution_mode = "off"
nb_merge_streams = True

add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_inherit_docstrings = False
# Several names may share one description, which only a plain list displays correctly.
napoleon_custom_sections = [("Attributes", "params_style")]
napoleon_use_param = napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"

html_theme = "sphinx_book_theme"
html_theme_options = {
    "footer_content_items": [],
    "navbar_persistent": [],  # The sidebar has the search field.
    "use_download_button": False,
    "use_fullscreen_button": False,
    "show_toc_level": 2,
}
html_context = {"default_mode": "auto"}
html_static_path = [
    str(PACKAGE_DIRECTORY / "widgets" / "static" / name) for name in ("book.js", "book.css")
]
html_css_files = ["book.css"]
html_js_files = [("book.js", {"defer": "defer"})]
html_math_renderer = "mathml"
html_scaled_image_link = False
html_use_index = html_domain_indices = False
# The sources and the search excerpts would show folded solutions. Excerpts also need a server.
html_copy_source = html_show_search_summary = False


def setup(app: Any) -> None:
    """Register the book's hooks with the Sphinx application."""
    app.add_html_math_renderer("mathml", (_write_mathml, None), (_write_mathml, None))
    app.connect("autodoc-process-docstring", _prepare_docstring, priority=400)  # Before napoleon.
    app.connect("doctree-read", _replace_separators)
    app.connect("doctree-read", _defer_images)
    app.connect("build-finished", _remove_unused_assets)


def _write_mathml(translator: Any, node: Any) -> None:
    """Render a formula at build time. Browsers display MathML with no script."""
    from docutils import nodes
    from latex2mathml.converter import convert

    if isinstance(node, nodes.math_block):
        mathml = convert(node.astext(), display="block")
        # A wide formula scrolls, and the keyboard can scroll only a focusable element.
        translator.body.append(f'<div class="pcalab-formula" tabindex="0">{mathml}</div>')
    else:
        translator.body.append(convert(node.astext()))
    raise nodes.SkipNode


def _prepare_docstring(app: Any, *arguments: Any) -> None:
    """Make a plain-text docstring valid reStructuredText. The last argument is its lines."""
    lines = arguments[-1]
    text, prompt, examples = "\n".join(lines).partition(">>>")
    text = re.sub(r"(`[^`]*`)|([*|])", lambda match: match[1] or f"\\{match[2]}", text)
    # napoleon needs the names that share a description on one line.
    text = re.sub(r"^( +(?:\w+, )*\w+,)\n +(?=[\w, ]+:)", r"\1 ", text, flags=re.MULTILINE)
    lines[:] = (text + prompt + examples).split("\n")


def _replace_separators(app: Any, doctree: Any) -> None:
    """Replace the "--" that Sphinx writes after a parameter's name with a dash."""
    from docutils import nodes

    for field_body in doctree.findall(nodes.field_body):
        for text in list(field_body.findall(nodes.Text)):
            if " -- " in text:
                text.parent.replace(text, nodes.Text(text.replace(" -- ", " – ")))


def _defer_images(app: Any, doctree: Any) -> None:
    """Load images lazily. Their dimensions reserve the space, so that anchors do not move."""
    from docutils import nodes
    from sphinx.util.images import get_image_size

    for image in doctree.findall(nodes.image):
        image["loading"] = "lazy"
        if "width" not in image and (size := get_image_size(app.srcdir / image["uri"])):
            image["width"], image["height"] = map(str, size)


def _remove_unused_assets(app: Any, error: Exception | None) -> None:
    static_directory = Path(app.outdir, "_static")
    for path in list(static_directory.rglob("*.map")):
        path.unlink()
    # Each page loads this 1.5 MB script. Without it, the theme's web font draws the same icons.
    for path in static_directory.glob("scripts/fontawesome.js"):
        path.write_bytes(b"")

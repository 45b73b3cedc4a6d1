"""Render the Jinja templates in templates/."""

from typing import Any

import jinja2

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("pcalab.book"),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_template(template_name: str, **context: Any) -> str:
    """Return the rendered template. Values are escaped in a template whose suffix is .html."""
    return _ENVIRONMENT.get_template(template_name).render(context)

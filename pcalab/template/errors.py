"""Restate library errors in terms of the template's settings, without a traceback."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pcalab.errors import DataError

# Library parameters that have a setting of the same name, in upper case.
SETTING_PARAMETERS = ("columns", "sheet", "missing", "most_variable", "color", "figsize", "caption")
READ_OPTION_PATTERN = re.compile(
    r"\b(?:index|decimal|header_line|separator|exclude_rows|level)="
    r"""(?:"[^"]*"|'[^']*'|\[.*?\]|\w+)"""
)
MESSAGE_REPLACEMENTS = {
    'convert it with .astype("category")': "add it to LABELS",
    "Remove it or, if the samples are in columns, pass the transposed table": "Add it to EXCLUDE",
    "In pca, show_pca and explore, ": "",
}


class SettingError(DataError):
    """An error that a change of setting resolves. IPython displays only its message."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@contextmanager
def report_errors(
    *settings: str, optional: bool = False, **settings_by_parameter: str
) -> Iterator[None]:
    """Convert a `DataError` in the block to a `SettingError`.

    Args:
        settings: the settings that the block depends on.
        optional: print the message and continue after the block, instead of raising.
        settings_by_parameter: setting names that are not the parameter's name in upper case.

    >>> with report_errors("MISSING", optional=True):
    ...     raise DataError('Pass missing="drop".')
    Skipped. Pass MISSING = "drop".
    Settings to check: MISSING.
    """
    try:
        yield
    except DataError as error:
        message = str(error)
        if not isinstance(error, SettingError):
            for library_text, template_text in MESSAGE_REPLACEMENTS.items():
                message = message.replace(library_text, template_text)
            default_settings = {name: name.upper() for name in SETTING_PARAMETERS}
            for name, setting in (default_settings | settings_by_parameter).items():
                message = re.sub(rf"\b{name}=", f"{setting} = ", message)
                message = re.sub(rf"\b{name}(?= must\b)", setting, message)
            options_setting = next((name for name in settings if name.endswith("_OPTIONS")), None)
            if options_setting:
                message = READ_OPTION_PATTERN.sub(rf"{options_setting} = dict(\g<0>)", message)
            message += f"\nSettings to check: {', '.join(settings)}." * bool(settings)
        if not optional:
            raise SettingError(message) from None
        print(f"Skipped. {message}")

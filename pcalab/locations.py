"""Paths of the packaged data files and notebooks."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parent


def get_shipped_directory(name: str) -> Path:
    """Return directory `name` ("data" or "notebooks") of the installed wheel or the checkout.

    >>> (get_shipped_directory("data") / "turtles.csv").is_file()
    True
    """
    wheel_directory = PACKAGE_DIRECTORY / "shipped" / name
    return wheel_directory if wheel_directory.is_dir() else PACKAGE_DIRECTORY.parent / name

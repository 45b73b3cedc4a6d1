"""The `pcalab book` command."""

from pathlib import Path

import click

from pcalab.book.errors import BookError


@click.command("book")
@click.argument("output_directory", type=click.Path(file_okay=False, path_type=Path))
def write_book(output_directory: Path) -> None:
    """Build the course as a static site in OUTPUT_DIRECTORY, with live widgets and questions.

    OUTPUT_DIRECTORY must be new, empty or an earlier book. Every chapter is executed, which takes
    a few minutes, and any warning is an error. Needs a checkout and the `book` extra.
    """
    from pcalab.book.building import build_book

    output_directory = output_directory.expanduser()
    try:
        build_book(output_directory, click.echo)
    except (BookError, OSError) as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Open {(output_directory.resolve() / 'index.html').as_uri()}")

"""`python -m pcalab` runs the `pcalab` command, which may not be on PATH."""

from pcalab.cli import main

if __name__ == "__main__":
    main(prog_name="pcalab")

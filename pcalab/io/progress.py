"""Show the elapsed time of a slow library call that cannot report its own progress."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

INTERVAL_SECONDS = 2.0


@contextmanager
def show_elapsed_time(description: str) -> Iterator[None]:
    """Update one line of stdout every `INTERVAL_SECONDS` until the block exits."""
    stop_event, start_time = threading.Event(), time.monotonic()

    def print_updates() -> None:
        line_end = ""
        while not stop_event.wait(INTERVAL_SECONDS):
            print(f"\r{description}: {time.monotonic() - start_time:.0f} s", end="", flush=True)
            line_end = "\n"
        print(end=line_end)

    thread = threading.Thread(target=print_updates)
    thread.start()
    try:
        yield
    finally:
        stop_event.set()
        thread.join()

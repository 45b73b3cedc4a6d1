"""Time calls alternately, and format each result as a ratio with its target."""

import random
import statistics
import time
import tracemalloc

RNG = random.Random(0)


def time_interleaved(*calls, seconds=3.0, min_repeats=3, pause=0.0):
    """Return each call's median time. Calls alternate, so that a change in load affects all.

    Their order is shuffled, since a call is faster if it reuses memory that the last one freed.
    """
    for call in calls:
        call()
    durations, deadline = [[] for _ in calls], time.perf_counter() + seconds
    schedule = list(zip(calls, durations, strict=True))
    while len(durations[0]) < min_repeats or time.perf_counter() < deadline:
        RNG.shuffle(schedule)
        for call, call_durations in schedule:
            time.sleep(pause)
            start_time = time.perf_counter()
            call()
            call_durations.append(time.perf_counter() - start_time)
    return list(map(statistics.median, durations))


def measure_peak_bytes(call):
    """Return the peak memory that Python and NumPy allocate during `call`."""
    tracemalloc.start()
    call()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak_bytes


def print_heading(title, *columns):
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def format_milliseconds(seconds):
    return f"{1000 * seconds:,.{int(seconds < 0.01)}f} ms"


def format_ratio(value, at_least=0.0, at_most=float("inf")):
    return f"{value:.2f}×" + ("" if at_least <= value <= at_most else " (missed)")

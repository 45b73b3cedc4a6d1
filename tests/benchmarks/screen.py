"""Measure latency and frame rate from Chromium's screencast of a page."""

import base64
import io
import time
from contextlib import contextmanager
from itertools import pairwise

from PIL import Image

from tests.benchmarks.timing import RNG

RECORD_KEYS_SCRIPT = """() => {
    const record = event => keyTimes.push((performance.timeOrigin + event.timeStamp) / 1000);
    if (!window.keyTimes) addEventListener("keydown", record, true);
    window.keyTimes = [];
}"""
JPEG_BLOCK_PX = 16


@contextmanager
def record_changes(region):
    """Yield a list that, on exit, holds the timestamps of the frames in which `region` changed."""
    page, bounds, events, timestamps = region.page, region.bounding_box(), [], []
    devtools = page.context.new_cdp_session(page)

    def store_frame(event):
        events.append(event)
        devtools.send("Page.screencastFrameAck", {"sessionId": event["sessionId"]})

    devtools.on("Page.screencastFrame", store_frame)
    devtools.send("Page.startScreencast", {"format": "jpeg", "quality": 60})
    page.wait_for_timeout(300)
    yield timestamps
    devtools.send("Page.stopScreencast")
    page.wait_for_timeout(50)
    devtools.detach()
    # Compare only the JPEG blocks that lie inside the region, so that its surroundings are ignored.
    left, top = bounds["x"] + JPEG_BLOCK_PX, bounds["y"] + JPEG_BLOCK_PX
    edges = left, top, bounds["x"] + bounds["width"], bounds["y"] + bounds["height"]
    crop = [int(edge) // JPEG_BLOCK_PX * JPEG_BLOCK_PX for edge in edges]
    frames = []
    for event in events:
        image = Image.open(io.BytesIO(base64.b64decode(event["data"])))
        image.draft("L", image.size)  # chroma is interpolated across blocks; luma is not
        frames.append((event["metadata"]["timestamp"], image.crop(crop).tobytes()))
    frames.sort()
    timestamps += [
        frame[0] for previous_frame, frame in pairwise(frames) if previous_frame[1] != frame[1]
    ]


def measure_key_latencies(handle, region, press_count=16):
    """Return the seconds from each arrow key on `handle` to the last change of `region`."""
    page = handle.page
    region.evaluate("element => element.scrollIntoView({block: 'center'})")
    handle.focus()
    page.evaluate(RECORD_KEYS_SCRIPT)
    with record_changes(region) as timestamps:
        for key in ["ArrowRight", "ArrowLeft"] * (press_count // 2):
            page.keyboard.press(key)
            # A random delay keeps the presses out of phase with the 60 Hz frame clock.
            page.wait_for_timeout(RNG.uniform(130, 170))
    intervals = pairwise([*page.evaluate("keyTimes"), time.time()])
    delays = [
        [
            timestamp_seconds - start
            for timestamp_seconds in timestamps
            if start < timestamp_seconds < end
        ]
        for start, end in intervals
    ]
    return [max(values) for values in delays if values]


def measure_frame_rate(handle, track, region, seconds=1.5):
    """Drag `handle` back and forth along `track`, and return the changes of `region` per second."""
    region.evaluate("element => element.scrollIntoView({block: 'center'})")
    bounds, mouse, step = track.bounding_box(), handle.page.mouse, 0
    handle.hover()
    with record_changes(region) as timestamps:
        mouse.down()
        start = time.time()
        while (end := time.time()) < start + seconds:
            step += 1
            fraction = 0.1 + abs(step % 80 - 40) / 50
            mouse.move(bounds["x"] + fraction * bounds["width"], bounds["y"] + bounds["height"] / 2)
        mouse.up()
    return sum(start <= timestamp <= end for timestamp in timestamps) / (end - start)

"""Test data, assertions, and accessors for the values in matplotlib artists."""

from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.collections import PathCollection
from matplotlib.text import Annotation


def create_noise_table(sample_count, variable_count):
    values = np.random.default_rng(0).normal(size=(sample_count, variable_count))
    table = pd.DataFrame(values * np.linspace(1, 3, variable_count))
    return table.rename(index="sample {}".format, columns="gene {}".format)


def assert_no_overlap(boxes):
    assert not any(box.overlaps(other_box) for box, other_box in combinations(boxes, 2))


def get_markers(ax):
    return [collection for collection in ax.collections if isinstance(collection, PathCollection)]


def get_sorted_points(ax):
    points = np.vstack([np.asarray(markers.get_offsets()) for markers in get_markers(ax)])
    return points[np.lexsort(points.round(9).T[::-1])]


def get_collection(ax, gid):
    (collection,) = [artist for artist in ax.collections if artist.get_gid() == gid]
    return collection


def get_legend_texts(ax):
    return [text.get_text().replace("\n", " ") for text in ax.get_legend().get_texts()]


def get_visible_labels(ax):
    ax.figure.canvas.draw()
    annotations = [text for text in ax.texts if isinstance(text, Annotation)]
    return {text.get_text(): text for text in annotations if text.get_visible()}

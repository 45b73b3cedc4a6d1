"""Angles in the plane, in degrees."""

import math

import numpy as np


def compute_unit_vector(degrees: float) -> np.ndarray:
    """Return the unit vector at `degrees` anticlockwise from the x axis.

    >>> compute_unit_vector(60).round(3).tolist()
    [0.5, 0.866]
    """
    return np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])


def compute_angle_difference(first_angle: float, second_angle: float, period: float = 180) -> float:
    """Return the smallest absolute difference between two angles, modulo `period`.

    >>> compute_angle_difference(5, 175), compute_angle_difference(0, 80, period=90)
    (10.0, 10.0)
    """
    return abs((first_angle - second_angle + period / 2) % period - period / 2)

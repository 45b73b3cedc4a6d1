"""The scalar parameter validators."""

import numpy as np
import pytest

from pcalab import DataError
from pcalab.validation.parameters import validate_choice, validate_integer, validate_number


def test_valid_values_are_returned():
    assert [validate_integer("n", value, 1, 5) for value in (1, np.int8(5))] == [1, 5]
    assert [validate_number("x", value, 0, 1) for value in (0, np.float32(1))] == [0.0, 1.0]
    assert validate_choice("method", None, ("a", None)) is None


@pytest.mark.parametrize("value", [0, 6, 2.0, True, "3", None])
def test_invalid_integers_raise(value):
    with pytest.raises(DataError, match=f"n must be an integer from 1 to 5, not {value!r}"):
        validate_integer("n", value, 1, 5)


@pytest.mark.parametrize(
    ("value", "exclude_maximum"),
    [(-0.1, False), (1.1, False), (1, True), (np.nan, False), (True, False), ("1", False)],
)
def test_invalid_numbers_raise(value, exclude_maximum):
    with pytest.raises(DataError, match="x must be a finite number"):
        validate_number("x", value, 0, 1, exclude_maximum)


@pytest.mark.parametrize("value", ["c", None, ["a"], np.array(["a", "b"])])
def test_invalid_choices_raise(value):
    with pytest.raises(DataError, match="method must be one of 'a', 'b'"):
        validate_choice("method", value, ("a", "b"))

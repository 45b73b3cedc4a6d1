"""Replies to mistakes that occur in more than one chapter."""

DIVISOR_N_REPLY = (
    "That divides by n, as NumPy does unless told otherwise. "
    "Divide by n − 1: use pandas' `.var()` or `.std()`, or pass `ddof=1`."
)

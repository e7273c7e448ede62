"""Thinning a range of whole numbers."""


def spaced(first: int, last: int, most: int) -> list[int]:
    """Every number from `first` to `last`, or `most` of them, evenly spaced, with both ends."""
    steps = min(last - first, most - 1)
    return [first + (last - first) * step // max(steps, 1) for step in range(steps + 1)]

"""Finds the value of a given rank in each group of pixels, without sorting them.

Each round cuts a group's range of values into bins, measures every bin as an object of its own, and
goes on with the extremes of the one that holds the rank. A range's two ends get bins to themselves,
so it always shrinks. Arithmetic only chooses the bins, and so its rounding changes no result.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from climg._fuse import calc
from climg.ndimage._arrays import Table, measure_now
from climg.ndimage._groups import Groups

COLUMNS = ["voxels", "intensity_min", "intensity_max"]

# More bins save rounds, but with fewer pixels for each than this, measuring them gets slow.
_PIXELS_PER_BIN = 128
_FEWEST_BINS, _MOST_BINS = 8, 4096


def _binned(groups: Groups, present: NDArray[Any], low: Any, high: Any, bins: int) -> Any:
    """Labels the pixels within their group's range by their group and bin."""
    # Halves cannot overflow, and nor can the inverse root of a tiny range. A product never falls as
    # one factor rises, which OpenCL does not promise of a quotient.
    above = "({} * 0.5 - low * 0.5)" if groups.dtype.kind == "f" else "({} - low)"
    scale = f"(1 / sqrt({above.format('high')}))"
    inner = f"clip(int32({above.format('a')} * {scale} * {scale} * bins), 1, bins - 2)"
    chosen = f"where(a == low, 0, where(a == high, bins - 1, {inner}))"
    return calc(
        f"uint32(where(n and a >= low and a <= high, n * bins + {chosen}, 0))",
        a=groups.image,
        n=groups.numbers,
        low=groups.painted(present, low),
        high=groups.painted(present, high),
        bins=bins,
    )


def ranked(groups: Groups, table: Table, ranks: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The values at these ranks, and at the next ones where there are such.

    `table` has the groups' COLUMNS, and there is a rank for each row. No pixel may be NaN.
    """
    present = table["label"]
    count, low, high = (table[name] for name in COLUMNS)
    following = high
    share = groups.image.size // (_PIXELS_PER_BIN * max(len(present), 1))
    bins = min(max(share, _FEWEST_BINS), _MOST_BINS)
    while (low < high).any():
        rows = measure_now(_binned(groups, present, low, high, bins), COLUMNS, groups.image)
        counts, lows, highs = (rows[name] for name in COLUMNS)
        owners = np.append(rows["label"] // bins, 0)
        starts = np.cumsum(counts) - counts
        places = starts[np.searchsorted(owners[:-1], present)] + ranks
        row = np.searchsorted(starts, places, side="right") - 1
        if np.array_equal(lows[row], low) and np.array_equal(highs[row], high):
            break  # The device takes the tiniest floats for 0, and cannot tell these apart.
        following = np.where(owners[row + 1] == present, np.roll(lows, -1)[row], following)
        ranks, count, low, high = places - starts[row], counts[row], lows[row], highs[row]
    return low, np.where(ranks + 1 < count, low, following)

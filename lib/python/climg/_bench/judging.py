"""Whether a library's answer agrees with that of climg's CPU path."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from climg._bench.peers import Climg, Peer
from climg._bench.pictures import Pixels
from climg._bench.work import Workload

# "verified", "max_error", and perhaps a "note" on how the answers differ.
Verdict = dict[str, Any]

# A peer's edge is where conventions differ, so resamplings are compared without it.
RIM = 2
EDGE_SHARE = 1e-3
PEER_SAMPLE = 1 << 22  # About how many pixels of a peer's answer are compared.

EXACT = {"tophat", "maximum", "turn", "threshold", "label", "fill_holes", "expand_labels"}
EXACT |= {"watershed", "voronoi_otsu", "median"}


def compare(
    actual: Pixels, expected: Pixels, tolerance: float, skip_fill: bool
) -> tuple[float, float]:
    """The largest difference, and the share of pixels that differ by more than the tolerance."""

    def in_part(rows: slice) -> tuple[float, int]:
        difference = np.abs(np.subtract(actual[rows], expected[rows], dtype=np.float32))
        if skip_fill:
            difference[expected[rows] == 0] = 0
        return difference.max(), int(np.count_nonzero(~(difference <= tolerance)))

    step = math.ceil(len(expected) / 64)
    with ThreadPoolExecutor() as pool:
        parts = pool.map(in_part, [slice(i, i + step) for i in range(0, len(expected), step)])
        errors, counts = zip(*parts, strict=True)
    largest = np.nan_to_num(np.max(errors), nan=float(np.finfo(np.float32).max))
    return float(largest), sum(counts) / expected.size


def judge_table(actual: dict[str, Pixels], expected: dict[str, Pixels]) -> Verdict:
    """Libraries name their columns differently, so one of each kind stands for all."""
    mean = actual["intensity_mean" if "intensity_mean" in actual else "mean_intensity"]
    if len(mean) != len(expected["area"]):
        return {"verified": False, "max_error": None, "note": f"its table has {len(mean)} rows"}
    pairs = (actual["area"], expected["area"]), (mean, expected["intensity_mean"])
    error = max(float(np.abs(np.asarray(own) / right - 1).max()) for own, right in pairs)
    return {"verified": error < 1e-5, "max_error": error}


def judge(peer: Peer, work: Workload, actual: Any, expected: Any) -> Verdict:
    """Whether an answer agrees with climg's CPU path, and if not, how it differs."""
    if work.kind == "measure":
        return judge_table(actual, expected)
    if work.kind == "register":
        shifts = [name for name in actual if name.startswith("shift")]
        error = max(float(np.abs(actual[name] - expected[name]).max()) for name in shifts)
        return {"verified": error <= 0.1, "max_error": error}
    if actual.shape != expected.shape:
        note = f"its result is {actual.shape}, not {expected.shape}, so values were not compared"
        return {"verified": False, "max_error": None, "note": note}
    has_edge = work.kind == "affine" and not isinstance(peer, Climg)
    if not isinstance(peer, Climg):
        part = [slice(RIM, -RIM) if has_edge else slice(None)] * expected.ndim
        part[-2] = slice(part[-2].start, part[-2].stop, math.ceil(expected.size / PEER_SAMPLE))
        actual, expected = actual[tuple(part)], expected[tuple(part)]
    largest = float(expected.max())
    share, reason = peer.allowances.get(work.kind, (1e-5, ""))
    tolerance = 0 if work.kind in EXACT else share * largest
    if tolerance and expected.dtype.kind != "f":
        tolerance = max(tolerance, 1)
    error, wrong = compare(actual, expected, tolerance, has_edge)
    notes = [reason] if reason and error > 1e-5 * largest else []
    if wrong:
        notes.append(f"{wrong:.2g} of the pixels differ by more than {tolerance:.2g}")
    if actual.dtype != expected.dtype:
        notes.append(f"its result is {actual.dtype}, not {expected.dtype}")
    verdict: Verdict = {
        "verified": bool(wrong <= (EDGE_SHARE if has_edge else 0)),
        "max_error": error,
    }
    return verdict | ({"note": "; ".join(notes)} if notes else {})

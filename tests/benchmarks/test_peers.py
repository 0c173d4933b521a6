import functools
import math
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from peers import Climg

# A peer's edge is where conventions differ, so resamplings are compared without it.
RIM = 2
EDGE_SHARE = 1e-3
PEER_SAMPLE = 1 << 22  # About how many pixels of a peer's answer are compared.

EXACT = ("tophat", "threshold", "label", "fill_holes", "expand_labels", "watershed", "voronoi_otsu")

started = {}
verdicts = {}


def start(library):
    if library not in started:
        try:
            started[library] = library()
        except ImportError as error:
            pytest.skip(str(error))
    return started[library]


@functools.lru_cache(maxsize=1)
def problem(work):
    """The inputs, and the answer of climg's CPU path, which shares no code with its kernels."""
    for peer in started.values():
        peer.release()
    inputs = work.inputs()
    [solve] = start(Climg).ways(work)
    return inputs, solve(*inputs, device="reference")


def compare(actual, expected, tolerance, skip_fill):
    """The largest difference, and the share of pixels that differ by more than the tolerance."""

    def in_part(rows):
        difference = np.abs(np.subtract(actual[rows], expected[rows], dtype=np.float32))
        if skip_fill:
            difference[expected[rows] == 0] = 0
        return difference.max(), np.count_nonzero(~(difference <= tolerance))

    step = math.ceil(len(expected) / 64)
    with ThreadPoolExecutor() as pool:
        parts = pool.map(in_part, [slice(i, i + step) for i in range(0, len(expected), step)])
        errors, counts = zip(*parts, strict=True)
    return float(np.nan_to_num(np.max(errors), nan=np.finfo(np.float32).max)), sum(
        counts
    ) / expected.size


def judge_table(actual, expected):
    """Libraries name their columns differently, so one of each kind stands for all."""
    mean = actual["intensity_mean" if "intensity_mean" in actual else "mean_intensity"]
    if len(mean) != len(expected["area"]):
        return {"verified": False, "max_error": None, "note": f"its table has {len(mean)} rows"}
    pairs = (actual["area"], expected["area"]), (mean, expected["intensity_mean"])
    error = max(float(np.abs(np.asarray(own) / right - 1).max()) for own, right in pairs)
    return {"verified": error < 1e-5, "max_error": error}


def judge(peer, work, actual, expected):
    """Whether an answer agrees with climg's CPU path, and if not, how it differs."""
    if work.kind == "measure":
        return judge_table(actual, expected)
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
    verdict = {"verified": bool(wrong <= (EDGE_SHARE if has_edge else 0)), "max_error": error}
    return verdict | ({"note": "; ".join(notes)} if notes else {})


def as_call(peer, work, mode, way, inputs):
    """One whole call: the output is allocated, and the device has finished."""
    if mode == "resident":
        residents = [peer.upload(array, work) for array in inputs]

        def call():
            result = way(*residents)
            peer.finish()
            return result

        return call
    if peer.on_cpu or isinstance(peer, Climg):
        return lambda: way(*inputs)
    return lambda: peer.download(way(*[peer.upload(array, work) for array in inputs]))


def fetch(peer, answer, mode):
    if isinstance(answer, dict):
        return {
            name: cells.get() if hasattr(cells, "get") else cells for name, cells in answer.items()
        }
    return peer.download(answer) if mode == "resident" else np.asarray(answer)


def seconds(call):
    begun = time.perf_counter()
    call()
    return time.perf_counter() - begun


def test_workload(benchmark, pytestconfig, work, library, mode):
    peer = start(library)
    ways = peer.ways(work)
    if not ways:
        pytest.skip(f"{peer.name} lacks it")
    inputs, expected = problem(work)
    calls = [as_call(peer, work, mode, way, inputs) for way in ways]

    if (work, library) in verdicts and library is not Climg:
        # The other mode has compiled its kernels, checked its answer and found its fastest way.
        verdict, best = verdicts[work, library]
        each = seconds(calls[best])
    else:
        answers = [call() for call in calls]
        each, best = min((seconds(call), place) for place, call in enumerate(calls))
        answer = fetch(peer, answers[best], mode)
        verdict = judge(peer, work, answer, expected)
        verdicts[work, library] = verdict, best
        del answers, answer
    if library is Climg:
        assert verdict["verified"], verdict

    benchmark.group = work.name
    benchmark.extra_info.update(
        verdict, library=peer.name, mode=mode, device=peer.device, version=peer.version
    )
    fewest = 7 if library is Climg or each < 0.02 else 3 if each < 0.2 else 1
    rounds = min(max(int(pytestconfig.getoption("seconds") / each), fewest), 1000)

    def timed():
        calls[best]()

    benchmark.pedantic(timed, rounds=rounds)

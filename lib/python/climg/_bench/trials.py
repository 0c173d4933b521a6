"""Runs one library on one workload."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

import climg
from climg._bench.judging import Verdict, judge
from climg._bench.peers import Climg, Peer, Way
from climg._bench.pictures import Pixels
from climg._bench.work import Workload

Call = Callable[[], Any]


def right_answer(work: Workload, inputs: list[Pixels]) -> Any:
    """That of climg's CPU path, which shares no code with its kernels."""
    [solve] = Climg().ways(work)
    return solve(*inputs, device="reference")


def as_call(peer: Peer, work: Workload, mode: str, way: Way, inputs: list[Pixels]) -> Call:
    """One whole call: the output is allocated, and the device has finished."""
    if mode == "resident":
        residents = [peer.upload(array, work) for array in inputs]

        def call() -> Any:
            result = way(*residents)
            peer.finish()
            return result

        return call
    if peer.on_cpu or isinstance(peer, Climg):
        return lambda: way(*inputs)
    return lambda: peer.download(way(*[peer.upload(array, work) for array in inputs]))


def fetch(peer: Peer, answer: Any, mode: str) -> Any:
    if isinstance(answer, dict):
        return {
            name: cells.get() if hasattr(cells, "get") else cells for name, cells in answer.items()
        }
    return peer.download(answer) if mode == "resident" else np.asarray(answer)


def seconds(call: Call) -> float:
    begun = time.perf_counter()
    call()
    return time.perf_counter() - begun


@dataclass
class Trial:
    way: Way  # The fastest of the library's ways to do the work.
    seconds: float  # Of one call of it, once compiled.
    verdict: Verdict


def try_out(peer: Peer, work: Workload, mode: str, inputs: list[Pixels], expected: Any) -> Trial:
    """Compile each of the library's ways, find the fastest, and check its answer."""
    ways = peer.ways(work)
    calls = [as_call(peer, work, mode, way, inputs) for way in ways]
    answers = [call() for call in calls]
    if isinstance(peer, Climg):
        # That answer may have come from a general kernel, which is not the one that is timed.
        climg.wait_for_compiler()
        answers = [call() for call in calls]
    each, best = min((seconds(call), place) for place, call in enumerate(calls))
    return Trial(ways[best], each, judge(peer, work, fetch(peer, answers[best], mode), expected))


def rounds_for(each: float, budget: float, fewest: int = 1) -> int:
    """How often to time a call that takes `each` seconds, to fill about `budget` seconds."""
    fewest = max(fewest, 7 if each < 0.02 else 3 if each < 0.2 else 1)
    return min(max(int(budget / each), fewest), 1000)

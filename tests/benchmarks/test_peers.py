import functools

import pytest

from climg._bench.peers import Climg
from climg._bench.trials import as_call, right_answer, rounds_for, seconds, try_out

started = {}
trials = {}


def start(library):
    if library not in started:
        try:
            started[library] = library()
        except ImportError as error:
            pytest.skip(str(error))
    return started[library]


@functools.lru_cache(maxsize=1)
def problem(work):
    for peer in started.values():
        peer.release()
    trials.clear()
    inputs = work.inputs()
    return inputs, right_answer(work, inputs)


def test_workload(benchmark, pytestconfig, work, library, mode):
    peer = start(library)
    if not peer.ways(work):
        pytest.skip(f"{peer.name} lacks it")
    inputs, expected = problem(work)
    # A peer's other mode may have checked its answer and found its fastest way already.
    is_new = library is Climg or library not in trials
    if is_new:
        trials[library] = try_out(peer, work, mode, inputs, expected)
    trial = trials[library]
    if library is Climg:
        assert trial.verdict["verified"], trial.verdict

    benchmark.group = work.name
    benchmark.extra_info.update(
        trial.verdict, library=peer.name, mode=mode, device=peer.device, version=peer.version
    )
    call = as_call(peer, work, mode, trial.way, inputs)
    each = trial.seconds if is_new else seconds(call)
    rounds = rounds_for(each, pytestconfig.getoption("seconds"), 7 if library is Climg else 1)

    def timed():
        call()

    benchmark.pedantic(timed, rounds=rounds)

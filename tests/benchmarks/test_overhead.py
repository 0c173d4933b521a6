"""What Python adds to the C++ time: on the CPU path and one pixel, so that nothing hides it."""

import functools
import timeit

import numpy as np
import pytest

import climg
from climg import _context, _core, _placement
from climg._bench.peers import flat_field
from climg._job import Job

IDENTITY = np.eye(4)[:3].tolist()
IMAGES = {name: ("input", place) for place, name in enumerate("abc")}

# The function, its options, and the same operation for the module _core.
CASES = {
    "tophat": (climg.tophat, {"radius": 1}, ("tophat", {"radius": 1})),
    "affine": (climg.affine, {"matrix": IDENTITY}, ("affine", {"matrix": IDENTITY})),
    "fuse": (flat_field, {}, ("fused", ("text", "(a - b) / (c - b) * 1000", IMAGES))),
}


@pytest.fixture(autouse=True)
def cpu_path():
    climg.select_device("reference")
    yield
    climg.select_device()


@pytest.mark.parametrize("mode", ["resident", "host-to-host"])
@pytest.mark.parametrize("name", CASES)
def test_call_overhead(benchmark, name, mode):
    function, options, step = CASES[name]
    context = _context.context_for(None)
    count = _core.Operation((step,)).arity
    arrays = [np.full((1, 1, 1), value, np.float32) for value in (5, 1, 3)[:count]]
    placement = _placement.placement_of(3)
    images = [climg.upload(array) for array in arrays] if mode == "resident" else arrays
    call = functools.partial(function, *images, **options)
    assert np.asarray(call()) == context.run(Job((step,), placement), arrays)

    def added():
        native = context.seconds_a_run((step,), arrays, placement.code, mode == "resident", 20)
        return timeit.timeit(call, number=20) / 20 - native

    overhead = float(np.median([added() for _ in range(100)]))
    print(f"Python adds {overhead * 1e6:.1f} µs to {name}, {mode}")
    benchmark.group = f"python-{name}"
    benchmark.extra_info.update(
        library="climg",
        mode=mode,
        verified=True,
        max_error=0,
        device=context.device.name,
        version=climg.__version__,
        overhead_seconds=overhead,
    )
    benchmark.pedantic(call, rounds=200)

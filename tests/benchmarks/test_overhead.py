"""What Python adds to the C++ time: on the CPU path and one pixel, so that nothing hides it."""

import functools
import timeit

import numpy as np
import pytest
from peers import flat_field

import climg
from climg import _context, _core, _layout

IDENTITY = np.eye(4)[:3].tolist()
IMAGES = {name: ("input", place) for place, name in enumerate("abc")}

# The function, its options, and the same operation for the module _core.
CASES = {
    "tophat": (climg.tophat, {"radius": 1}, ("tophat", {"radius": 1})),
    "affine": (climg.affine, {"matrix": IDENTITY}, ("affine", {"matrix": IDENTITY})),
    "fuse": (flat_field, {}, ("fused", ("text", "(a - b) / (c - b) * 1000", IMAGES))),
}


@pytest.mark.parametrize("mode", ["resident", "host-to-host"])
@pytest.mark.parametrize("name", CASES)
def test_call_overhead(benchmark, name, mode):
    function, options, step = CASES[name]
    operation = _core.Operation((step,))
    context = _context.context_for("reference")
    images = [np.full((1, 1, 1), value, np.float32) for value in (5, 1, 3)][: operation.arity]
    if mode == "resident":
        images = [climg.upload(image, device="reference") for image in images]
        native = functools.partial(context.run_resident, operation, [i._image for i in images])
        expected = native().download()
    else:
        pixels = [_layout.layout_of(3).pixels(image) for image in images]
        native = functools.partial(context.run, operation, pixels)
        expected = native()
    call = functools.partial(function, *images, **options, device="reference")
    assert np.asarray(call()).item() == expected.item()

    def seconds(timed):
        return timeit.timeit(timed, number=20) / 20

    overhead = float(np.median([seconds(call) - seconds(native) for _ in range(100)]))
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

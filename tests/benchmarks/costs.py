#!/usr/bin/env python3
"""Times what should cost little or nothing on top of a filter, and exits with 1 if it does not.

CLIMG_DEVICE picks the device. For `first`, turn off the driver's cache of compiled kernels.
"""

import argparse
import statistics
import sys
from functools import partial

from targets import Targets

import climg
from climg._bench.pictures import noise
from climg._bench.trials import seconds
from climg._bench.work import footprint
from climg._job import Job
from climg._placement import placement_of
from climg._run import run


def finished(call):
    call()
    climg.synchronize()


def medians(*calls, budget=0.1):
    """The calls take turns, so that a busy machine slows them alike."""
    for call in calls:
        finished(call)
    climg.wait_for_compiler()
    rounds = []
    while len(rounds) < 7 or sum(map(sum, rounds)) < budget:
        rounds.append([seconds(partial(finished, call)) for call in calls])
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def first(targets):
    """The first answer at a new radius, in ms, after one call on that type of pixel."""
    image = climg.upload(noise((1500, 2000), "float32"))
    filters = {
        "box": lambda radius: climg.tophat(image, radius=radius, footprint="box"),
        "disk": lambda radius: climg.tophat(image, radius=radius, footprint="ball"),
        "Gaussian": lambda radius: climg.gaussian(image, sigma=radius / 4),
    }
    for name, call in filters.items():
        finished(partial(call, 3))
        # As under a slider, each radius comes while the ones before are still being compiled.
        times = [seconds(partial(finished, partial(call, radius))) for radius in (5, 8, 14, 30)]
        detail = ", ".join(f"{time * 1e3:.2f}" for time in times)
        targets.report(f"first answer, {name}", max(times) * 1e3, 50, f"ms, the most of {detail}")
        climg.wait_for_compiler()


def endings(targets):
    """A filter with one more step, over the filter alone."""
    image = climg.upload(noise((4096, 4096), "uint16"))
    filters = {
        "box": ("tophat", {"radius": 10, "footprint": "box"}),
        "disk": ("tophat", {"radius": 10, "footprint": "ball"}),
        "Gaussian": ("gaussian", {"sigma": 2}),
    }
    further = {
        "arithmetic": ("calc", {"expression": "image * 0.5 + 1", "type": "uint16"}),
        "threshold": ("threshold", {"level": 1000}),
        "cast": ("cast", {"type": "uint8"}),
    }

    def pipeline(*steps):
        return partial(run, Job(steps, placement_of(2), None, False), [image], None)

    for name, step in filters.items():
        for ending, last in further.items():
            alone, both = medians(pipeline(step), pipeline(step, last))
            detail = f"{both * 1e6:.0f} against {alone * 1e6:.0f} µs"
            targets.report(f"{name}, then {ending}", both / alone, 1.1, detail)


def ndimage(targets):
    """What SciPy's spelling adds to a call, in µs."""
    image = climg.upload(noise((1777, 2049), "float32"))
    own, scipys = medians(
        partial(climg.tophat, image, radius=13, footprint="ball"),
        partial(climg.ndimage.white_tophat, image, footprint=footprint((13, 13), ball=True)),
    )
    detail = f"µs: {scipys * 1e6:.0f} against {own * 1e6:.0f}"
    targets.report("climg.ndimage adds", (scipys - own) * 1e6, 10, detail)


def columns(targets):
    """A narrow image, over a square of as many pixels."""
    filters = {
        "box": partial(climg.tophat, radius=5, footprint="box"),
        "disk": partial(climg.tophat, radius=5, footprint="ball"),
        "Gaussian": partial(climg.gaussian, sigma=2),
        "shift": partial(climg.shift, by=0.5, border="nearest"),
        "rotation": partial(climg.rotate, degrees=30, crop=True, border="nearest"),
    }
    square = climg.upload(noise((1024, 1024), "float32"))
    for shape in (1 << 20, 1), (1 << 19, 2), (1 << 20, 1, 1):
        narrow = climg.upload(noise(shape, "float32"))
        for name, call in filters.items():
            usual, taken = medians(partial(call, square), partial(call, narrow))
            detail = f"{taken * 1e3:.2f} against {usual * 1e3:.2f} ms"
            targets.report(f"{name} of {shape}", taken / usual, 3, detail)


def sizes(targets):
    """The steepest rise in time from one odd size to the next, over the rise in area."""
    side = 1024 if climg.current_device().kind == "CPU device" else 4096
    counts, floats = (climg.upload(noise((side, side), dtype)) for dtype in ("uint16", "float32"))
    filters = {
        "median": lambda size: partial(climg.median, counts, size=size),
        "convolve": lambda size: partial(climg.convolve, floats, 1 + noise((size, size), "f4")),
    }
    for name, call in filters.items():
        times = {size: medians(call(size), budget=0.03)[0] for size in range(3, 52, 2)}
        rises = {n: times[n] / times[n - 2] * (1 - 2 / n) ** 2 for n in list(times)[1:]}
        steepest = max(rises, key=rises.get)
        detail = ", ".join(f"{size}: {time * 1e3:.3g}" for size, time in times.items())
        targets.report(f"{name}, at size {steepest}", rises[steepest], 2, f"ms: {detail}")


PARTS = {part.__name__: part for part in (first, endings, ndimage, columns, sizes)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    targets = Targets()
    chosen = parser.parse_args().parts
    print(climg.current_device().name)
    for part in chosen:
        PARTS[part](targets)
    return targets.missed


if __name__ == "__main__":
    sys.exit(main())

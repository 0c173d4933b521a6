#!/usr/bin/env python3
"""Measures labelling, distances, the watershed and measuring on stacks larger than the budget.

It takes the options of streaming.py, and free disk space of 16 times the stack's size.
"""

import sys
from pathlib import Path

from streaming import MIB, Benchmark, main, measure_once, write_stack


class ObjectBenchmark(Benchmark):
    def commands(self, name: str, slices: int, side: int) -> dict[str, list[str | Path]]:
        """Makes a stack of blobs, and the other images that its commands read."""
        image, mask, labels, basins, markers = (
            self.folder / f"{name}-{part}.tif"
            for part in ("image", "mask", "labels", "basins", "markers")
        )
        write_stack(image, slices, side)
        # The blurred noise has a deviation of 354, so the level leaves 11% of the pixels.
        for arguments in (
            [image, mask, "gaussian --sigma 4", "threshold --level 33193"],
            [mask, labels, "label"],
            [mask, basins, "distance", "calc --expression=-image"],
            [mask, markers, "distance", "maxima", "label"],
        ):
            measure_once([self.options.climg, "pipe", *arguments])
        output = self.folder / "out.tif"
        return {
            "label": ["label", mask, output],
            "distance": ["distance", mask, output],
            "watershed": ["watershed", basins, output, "--markers", markers, "--mask", mask],
            "measure": ["measure", labels, "--intensity", image],
        }

    def run(self) -> None:
        size, side, memory = self.options.size, self.options.side, self.options.memory
        slices = size * MIB // (2 * side * side)
        print(f"{slices}x{side}x{side} uint16, --memory {memory}M")
        tiny = self.commands("tiny", 24, 32)
        tenth = self.commands("tenth", round(slices / 10), side)
        for name, command in self.commands("large", slices, side).items():
            base, short, cost = (
                self.measure(*words, f"--memory={memory}M")
                for words in (tiny[name], tenth[name], command)
            )
            self.report_peak(name, cost, base)
            self.compare(f"{name}, ten times the slices", cost, short, 12)
            self.compare(f"{name}, time over in-memory time", cost, self.measure(*command), 3)


if __name__ == "__main__":
    sys.exit(main(ObjectBenchmark, __doc__))

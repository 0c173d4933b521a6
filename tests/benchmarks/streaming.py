#!/usr/bin/env python3
"""Measures climg on stacks larger than its memory budget. Exits with 1 if a target is missed.

It needs only the standard library, and free disk space of twice the stack's size.
"""

import argparse
import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from targets import Targets

MIB = 1 << 20
TOPHAT = ["tophat", "--radius=10"]
ROTATIONS = {
    f"rotate {plane}": ["rotate", "--degrees=30", "--crop", f"--plane={plane}"]
    for plane in ("yx", "zx", "zy")
}


class Cost(NamedTuple):
    seconds: float
    peak_mib: float


def write_stack(path: Path, slices: int, side: int) -> Path:
    """Random uint16 pixels, in ImageJ's form with one directory."""
    description = f"ImageJ=1.11a\nimages={slices}\nslices={slices}\n\0".encode()
    plane = 2 * side * side
    numbers = {256: side, 257: side, 258: 16, 262: 1, 273: 512, 278: side, 279: plane}
    entries = [(tag, 4, 1, value) for tag, value in numbers.items()]
    entries.append((270, 2, len(description), 256))
    header = struct.pack("<2sHIH", b"II", 42, 8, len(entries))
    header += b"".join(struct.pack("<HHII", *entry) for entry in sorted(entries))
    with path.open("wb") as file:
        file.write(header.ljust(256, b"\0") + description.ljust(256, b"\0"))
        for _ in range(slices):
            file.write(os.urandom(plane))
        file.flush()
        os.fsync(file.fileno())
    return path


def measure_once(command: list[str | Path]) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - start, usage.ru_maxrss * unit / MIB)


class Benchmark(Targets):
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        super().__init__()
        self.options = options
        self.folder = folder

    def measure(self, *arguments: str | Path) -> Cost:
        """The median time and largest peak, after one run that fills the driver's kernel cache."""
        costs = []
        for _ in range(self.options.rounds + 1):
            (self.folder / "out.tif").unlink(missing_ok=True)
            costs.append(measure_once([self.options.climg, *arguments]))
        timed = sorted(costs[1:])
        return Cost(timed[len(timed) // 2].seconds, max(cost.peak_mib for cost in timed))

    def process(self, operation: list[str], stack: Path, memory: int) -> Cost:
        return self.measure(*operation, stack, self.folder / "out.tif", f"--memory={memory}M")

    def compare(self, name: str, cost: Cost, base: Cost, limit: float) -> None:
        detail = f"{cost.seconds:.3g} s against {base.seconds:.3g} s"
        self.report(name, cost.seconds / base.seconds, limit, detail)

    def report_peak(self, name: str, cost: Cost, base: Cost) -> None:
        detail = f"{cost.peak_mib:.0f} against {base.peak_mib:.0f} MiB; {cost.seconds:.3g} s"
        extra = cost.peak_mib - base.peak_mib
        self.report(f"{name}, extra peak in MiB", extra, self.options.memory, detail)

    def run(self) -> None:
        self.streaming()
        self.opening()

    def streaming(self) -> None:
        size, side, memory = self.options.size, self.options.side, self.options.memory
        slices = size * MIB // (2 * side * side)
        print(f"{slices}x{side}x{side} uint16, --memory {memory}M")
        tiny = write_stack(self.folder / "tiny.tif", 24, 32)
        tenth = write_stack(self.folder / "tenth.tif", round(slices / 10), side)
        large = write_stack(self.folder / "large.tif", slices, side)
        costs = {}
        for name, operation in {"tophat": TOPHAT, **ROTATIONS}.items():
            base = self.process(operation, tiny, memory)
            cost = costs[name] = self.process(operation, large, memory)
            self.report_peak(name, cost, base)
        roomy = self.process(TOPHAT, large, 8 * size)
        self.compare("tophat, time over in-memory time", costs["tophat"], roomy, 1.5)
        short = self.process(TOPHAT, tenth, memory)
        self.compare("tophat, ten times the slices", costs["tophat"], short, 12)

    def opening(self) -> None:
        costs = []
        for pages in (20_000, 2_000):
            source = write_stack(self.folder / "one-directory.tif", pages, 16)
            paged = self.folder / f"{pages}.tif"
            measure_once([self.options.climg, "convert", source, paged])
            costs.append(self.measure("info", paged))
        self.compare("opening 20,000 pages over 2,000", costs[0], costs[1], 12)


def main(kind: type[Benchmark], description: str | None) -> int:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("size", type=int, nargs="?", default=2048, help="of the stack, in MiB")
    parser.add_argument("--memory", type=int, default=256, help="the budget, in MiB")
    parser.add_argument("--side", type=int, default=1024, help="of a slice, in pixels")
    parser.add_argument("--rounds", type=int, default=3, help="timed runs of each command")
    parser.add_argument("--climg", default="build/bin/climg", help="the program")
    parser.add_argument("--folder", default=".", help="where the stacks are written")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        benchmark = kind(options, Path(folder))
        benchmark.run()
    return int(benchmark.missed)


if __name__ == "__main__":
    sys.exit(main(Benchmark, __doc__))

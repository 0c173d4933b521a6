#!/usr/bin/env python3
"""Counts how much climg reads and builds where that could grow faster than the image.

It exits with 1 if a target is missed. Bytes are counted by strace, so it needs Linux. It also
needs tifffile, imagecodecs, Dask and the package climg.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from pathlib import Path
from typing import NamedTuple

import dask.array as da
import numpy as np
import tifffile
from targets import Targets

import climg


class Reading(NamedTuple):
    times: float  # The bytes read, over the size of the file.
    seconds: float
    errors: str


def write_pages(path, shape, **options):
    """Camera-like noise, which compresses to about two thirds."""
    pixels = np.random.default_rng(0).integers(900, 1100, shape, np.uint16)
    tifffile.imwrite(path, pixels, imagej=True, metadata={"axes": "ZYX"[-len(shape) :]}, **options)
    return path


def run(program, words, source):
    """Only reads of the source count, and not those of a temporary file or of the driver."""
    name, *options = words.split()
    command = [program, name, source, source.with_name("out.tif"), "--overwrite", *options]
    with tempfile.NamedTemporaryFile("r") as log:
        trace = ["strace", "-f", "-qq", "-o", log.name, "-P", source, "--seccomp-bpf"]
        trace += ["-e", "trace=read,pread64,readv,preadv,mmap", "-e", "signal=none"]
        subprocess.run([*trace, *command], capture_output=True, check=False)
        calls = log.read()
    if "mmap" in calls:
        sys.exit("the file was mapped, so its reads cannot be counted")
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    count = sum(map(int, re.findall(r"= (\d+)$", calls, re.MULTILINE)))
    return Reading(count / source.stat().st_size, seconds, done.stderr * bool(done.returncode))


def files(targets, program, folder):
    def check(name, words, source, limit):
        reading = run(program, words, source)
        if reading.errors:
            sys.exit(reading.errors)
        targets.report(f"{name}, reads", reading.times, limit, f"{reading.seconds:.3g} s")
        return reading

    deflated = {"compression": "zlib", "compressionargs": {"level": 1}}
    stack = write_pages(folder / "in.tif", (200, 1024, 1024), rowsperstrip=1024, **deflated)
    check("project of 200 pages", "project --memory=64M", stack, 1.05)

    stack = write_pages(stack, (20, 1024, 1024), rowsperstrip=1024, **deflated)
    refusal = run(program, "maximum --radius=1 --memory=1K", stack).errors
    offered = re.search(r"(\d+) bytes", refusal)[1]
    least = check("maximum in offered memory", f"maximum --radius=1 --memory={offered}", stack, 2)
    targets.report("maximum in offered memory, seconds", least.seconds, 30, f"in {offered} bytes")

    stack = write_pages(stack, (128, 512, 512), rowsperstrip=512, **deflated)
    check("maximum of radius 5", "maximum --radius=5 --memory=16M", stack, 2)
    check("quarter turn in z,x", "rotate --degrees=90 --plane=zx --memory=16M", stack, 2)

    plane = write_pages(stack, (6000, 6000), rowsperstrip=1, compression="lzw")
    check("rotation of LZW rows", "rotate --degrees=30 --memory=16M", plane, 2)


def chunks(targets):
    count, side = 1000, 1024
    alive, lock, peak = weakref.WeakValueDictionary(), threading.Lock(), [0]

    def read(block_id):
        plane = np.full((1, side, side), block_id[0], np.uint16)
        with lock:
            alive[block_id] = plane
            peak.append(max(peak[-1], len(alive)))
        return plane

    meta = np.empty((0, 0, 0), np.uint16)
    stack = da.map_blocks(read, chunks=((1,) * count, (side,), (side,)), meta=meta)
    climg.project(stack).compute(num_workers=2, optimize_graph=False)
    targets.report("Dask project, planes held at once", peak[-1], 20, f"of {count}")
    targets.report("Dask project, reads", (len(peak) - 1) / count, 1, "")
    tasks = len(climg.rotate(stack, degrees=30, plane="zy").__dask_graph__())
    targets.report("Dask z,y rotation, tasks a chunk", tasks / count, 20, f"{tasks} tasks")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--climg", default="build/bin/climg", help="the program")
    parser.add_argument("--folder", default=".", help="where the stacks are written")
    options = parser.parse_args()
    targets = Targets()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        files(targets, options.climg, Path(folder).resolve())
    chunks(targets)
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())

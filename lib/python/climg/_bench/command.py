"""`python -m climg bench`: six everyday jobs, in climg and in the libraries that are installed."""

import statistics
import textwrap
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import climg
from climg._bench.peers import Clesperanto, Climg, CuPy, Peer, SciPy, SkImage
from climg._bench.pictures import Pixels, spots
from climg._bench.trials import as_call, right_answer, rounds_for, seconds, try_out
from climg._bench.work import Workload, gaussian, magnification, tophat

TITLES: dict[type[Peer], str] = {
    SciPy: "SciPy",
    SkImage: "scikit-image",
    Clesperanto: "pyclesperanto",
    CuPy: "CuPy",
}
MOST_PIXELS = 4 << 20  # SciPy needs seconds for this many.
ROW = "  {:<15}{:>15}{:>10}{:>15}{:>10}  {}"


def say(words: str, indent: str = "") -> None:
    print(textwrap.fill(words, 79, initial_indent=indent, subsequent_indent=indent), flush=True)


def read_part(path: Path) -> Pixels:
    """The middle of a file's first frame and channel, small enough for the slowest library."""
    try:
        tifffile = import_module("tifffile")
    except ImportError:
        raise ValueError("reading a file needs tifffile: pip install tifffile") from None
    try:
        with tifffile.TiffFile(path) as file:
            series = file.series[0]
            # A temporary file holds what cannot be mapped, so no size overflows the memory.
            axes, image = series.axes, series.asarray(out="memmap")
    except Exception as error:  # Its codecs have errors of their own.
        raise ValueError(f"cannot read {str(path)!r}: {error}") from None
    # tifffile calls an axis Q or I if the file does not say what it is.
    depth = next((axes.rindex(letter) for letter in "ZQI" if letter in axes), None)
    image = image[
        tuple(
            slice(None) if letter in "YX" or place == depth else 0
            for place, letter in enumerate(axes)
        )
    ].squeeze()
    if image.ndim < 2 or min(image.shape) < 3 or image.dtype.kind not in "buif":
        raise ValueError(
            f"{str(path)!r} is {image.shape} {image.dtype}; expected real numbers, "
            "and 3 or more pixels along each axis"
        )
    while image.size > MOST_PIXELS:
        axis = int(np.argmax(image.shape))
        quarter = image.shape[axis] // 4
        image = image[(slice(None),) * axis + (slice(quarter, 3 * quarter),)]
    # Every library takes these three types, and they differ over NaN.
    is_common = image.dtype.kind == "u" and image.itemsize <= 2
    pixels: Pixels = np.array(image, image.dtype.name if is_common else "float32")
    pixels[~np.isfinite(pixels)] = 0
    return pixels


def jobs(image: Pixels) -> list[tuple[Workload, Pixels]]:
    shape, dtype = image.shape, image.dtype.name
    floats = image.astype(np.float32)
    mask = climg.threshold(climg.gaussian(floats, 2))

    def plain(title: str, operation: str) -> Workload:
        return Workload(title, operation, shape, dtype, operation, {})

    return [
        (magnification("Magnify by 2 (affine)", 1, shape), floats),
        (
            tophat("Subtract the background (top-hat, box of radius 10)", "box", 10, shape, dtype),
            image,
        ),
        (gaussian("Blur (Gaussian, sigma 2)", 2, shape), floats),
        (plain("Threshold by Otsu's method", "threshold"), image),
        (plain("Label the objects of a mask", "label"), mask),
        (plain("Find the distance to the background", "distance"), mask),
    ]


def start_peers() -> list[Peer]:
    peers = []
    for library, title in TITLES.items():
        try:
            peers.append(library())
            place = "the CPU" if library.on_cpu else peers[-1].device
            say(f"{title} {peers[-1].version} runs on {place}.")
        except ModuleNotFoundError as error:
            say(f"{title} is left out, because {error.name} is not installed.")
        except Exception as error:  # For example, CuPy without a GPU from NVIDIA.
            say(f"{title} is left out, because it did not start: {error}")
    return peers


def measure(
    peer: Peer, work: Workload, image: Pixels, expected: Any
) -> tuple[list[float], dict[str, Any]]:
    """The median seconds from NumPy to NumPy and then on the device, and the verdict."""
    trial = try_out(peer, work, "host-to-host", [image], expected)
    medians = []
    for mode in ["host-to-host"] if peer.on_cpu else ["host-to-host", "resident"]:
        call = as_call(peer, work, mode, trial.way, [image])
        medians.append(
            statistics.median(seconds(call) for _ in range(rounds_for(trial.seconds, 0.2)))
        )
    return medians, trial.verdict


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def print_row(title: str, times: list[float], own: list[float] | None, answer: str) -> None:
    cells = ["", "", "", ""]
    for place, time in enumerate(times):
        cells[2 * place] = f"{figure(time * 1000)} ms"
        cells[2 * place + 1] = f"{figure(time / own[place])}x" if own else ""
    print(ROW.format(title, *cells, answer), flush=True)


def compare(work: Workload, image: Pixels, peers: list[Peer]) -> bool:
    """Print one job's rows, and return whether climg's own answer was right."""
    print(work.name)
    expected = right_answer(work, [image])
    own, verdict = measure(Climg(), work, image, expected)
    if not verdict["verified"]:
        say(f"WRONG RESULT from climg: {verdict['note']}. Please run 'clbench selftest'.", "  ")
        return False
    print_row("climg", own, None, "right")
    for peer in peers:
        if not peer.ways(work):
            continue
        title = TITLES[type(peer)]
        try:
            times, verdict = measure(peer, work, image, expected)
        except Exception as error:  # One library's failure must not hide the others' times.
            say(f"{title} failed: {error}", "  ")
            continue
        print_row(title, times, own, "agrees" if verdict["verified"] else "DIFFERS")
        if not verdict["verified"]:
            say(f"({verdict['note']})", "    ")
    return True


def bench(path: Path | None) -> bool:
    """Print the comparison, and return whether all of climg's answers were right."""
    image = read_part(path) if path else spots((120, 160, 160))
    source = f"from {path.name!r}" if path else "of made-up spots"
    say(f"The image is {'x'.join(map(str, image.shape))} {image.dtype}, {source}.")
    say(f"climg {climg.__version__} runs on {climg.current_device().name}.")
    peers = start_peers()
    print()
    say(
        "'NumPy to NumPy' includes moving the image to the device and the result back. 'On the "
        "device' leaves that out. A speed-up says how many times as fast climg is. Every answer is "
        "checked against climg's plain C++, allowing for rounding."
    )
    print(
        "\n" + ROW.format("", "NumPy to NumPy", "Speed-up", "On the device", "Speed-up", "Answer")
    )
    verdicts = [compare(work, pixels, peers) for work, pixels in jobs(image)]
    return all(verdicts)

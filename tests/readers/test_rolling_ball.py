"""`rolling-ball` agrees with ImageJ's own Subtract Background."""

from typing import NamedTuple

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose
from programs import climg, java


class Case(NamedTuple):
    dtype: str
    radius: float
    flags: str = ""
    shape: tuple = (2, 157, 203)

    def __str__(self):
        return f"{self.dtype}-{self.radius}{self.flags}-{self.shape}".replace(" ", "")

    def pixels(self):
        """Bright spots and noise, on a slope with hills."""
        random = np.random.default_rng(4)
        _, y, x = np.indices(self.shape)
        scene = 60 + 0.3 * x + 30 * np.sin(y / 23) * np.cos(x / 31) + random.normal(0, 4, y.shape)
        scene += 90 * (np.hypot(y % 37 - 18, x % 41 - 20) < 6)
        scale = {"uint8": 1, "uint16": 200, "float32": 0.37}[self.dtype]
        return (scene.clip(0, 255) * scale).astype(self.dtype)


# ImageJ shrinks the image further beyond radii of 10, 30 and 100.
CASES = [
    Case(dtype, radius)
    for dtype in ("uint8", "uint16", "float32")
    for radius in (0.5, 4, 10, 10.5, 30, 50, 100, 101, 400)
]
CASES += [
    Case(dtype, radius, flags)
    for dtype in ("uint8", "uint16", "float32")
    for radius in (7, 50)
    for flags in (
        "--light-background",
        "--no-smooth",
        "--only-background",
        "--light-background --only-background --no-smooth",
    )
]
CASES += [Case("uint16", 50, "", shape) for shape in [(1, 8, 9), (1, 64, 128), (1, 65, 6)]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("imagej")
    for case in CASES:
        tifffile.imwrite(
            folder / f"{case}.tif", case.pixels(), imagej=True, metadata={"axes": "ZYX"}
        )
    jobs = [f"{case}.tif {case}-imagej.tif {case.radius} {case.flags}\n" for case in CASES]
    (folder / "jobs.txt").write_text("".join(jobs))
    java("SubtractBackground.java", "jobs.txt", folder=folder)
    return folder


@pytest.mark.parametrize("device", [[], ["--device", "reference"]], ids=["device", "cpu-path"])
@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_result_is_within_one_grey_level_of_imagejs(folder, tmp_path, case, device):
    options = ["--radius", case.radius, *case.flags.split(), *device]
    climg("rolling-ball", folder / f"{case}.tif", tmp_path / "ours.tif", *options)
    ours, theirs = map(tifffile.imread, [tmp_path / "ours.tif", folder / f"{case}-imagej.tif"])
    assert ours.dtype == theirs.dtype
    bound = 1e-3 if case.dtype == "float32" else 1
    assert_allclose(ours.astype(float), theirs, rtol=0, atol=bound, strict=False)

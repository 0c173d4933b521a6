"""What the tests of reading share."""

import pytest
import tifffile
from numpy.testing import assert_array_equal


def write_plain(path, pixels, **options):
    tifffile.imwrite(path, pixels, **{"metadata": None, "photometric": "minisblack", **options})


def assert_reads(climg, expected, *arguments):
    expected = expected.reshape((1,) * (5 - expected.ndim) + expected.shape)
    assert_array_equal(climg.pixels(*arguments or ["a.tif"]), expected, strict=True)


def assert_spacing(climg, spacing, unit, *arguments):
    info = climg.info(*arguments or ["a.tif"])
    assert info["spacing"] == [size and pytest.approx(size, rel=1e-5) for size in spacing]
    assert info["unit"] == unit


def read_with_notice(climg, notice, *arguments):
    """The pixels of a file that draws one notice, as TCZYX."""
    result = climg("convert", *arguments, "converted.tif", "--overwrite")
    (line,) = result.stderr.splitlines()
    assert line.startswith("notice: ")
    assert notice in line
    return climg.load("converted.tif")

"""Any sound file can be read: with its pages split, one series of it, or as far as it goes."""

import os

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from tiffs import assert_reads, read_with_notice, write_plain


@pytest.mark.parametrize(
    "axes", ["T,Z=3,C=2,Y,X", "T=4,Z,C=2,YX", "t=4, z=3, c, y, x", "T=4Z=3C=2Y=5X=6"]
)
def test_axes_split_the_pages(climg, noise, axes):
    pixels = noise((4, 2, 3, 5, 6))
    write_plain("a.tif", pixels.swapaxes(1, 2).reshape(-1, 5, 6))
    assert_reads(climg, pixels, "a.tif", "--axes", axes)


@pytest.mark.parametrize("axes", ["T,Z=3,Y,X", "T,Z=3,Y,X,S", "T,Z=3,C,Y,X"])
def test_split_pages_keep_their_samples(climg, noise, axes):
    pixels = noise((2, 3, 3, 5, 6), "uint8")
    write_plain("a.tif", np.moveaxis(pixels, 1, 4).reshape(6, 5, 6, 3), photometric="rgb")
    assert_reads(climg, pixels, "a.tif", "--axes", axes)


@pytest.mark.parametrize(
    ("axes", "status", "cause"),
    [
        ("Z,C=4,Y,X", 1, "do not fit its 6 pages"),
        ("Z=2,C=2,Y,X", 1, "multiply to"),
        ("T,Z,C=2,Y,X", 1, "leave the sizes of T and Z open"),
        ("Z,Y=7,X", 1, "do not fit its pages of 20x24"),
        *((axes, 2, "as in Z,C=2,Y,X") for axes in ("Z,C=0,Y,X", "Z,C=,Y,X", "C=2", "Z,Z=2,Y,X")),
    ],
)
def test_axes_that_do_not_fit(climg, stack, axes, status, cause):
    assert cause in climg.error("info", "in.tif", "--axes", axes, status=status)


def test_each_run_of_like_pages_is_a_series(climg, noise):
    runs = [noise((5, 6), "uint8"), noise((3, 5, 6)), noise((2, 7, 6)), noise((2, 2))]
    with tifffile.TiffWriter("a.tif") as file:
        file.write(runs[0], metadata=None)
        file.write(runs[3], metadata=None, subfiletype=1)
        file.write(runs[1], metadata=None, photometric="minisblack")
        file.write(runs[2], metadata=None, description='{"shape": [2, 7, 6], "axes": "TYX"}')
    runs[2] = runs[2][:, None, None]
    for number, pixels in enumerate(runs):
        assert_reads(climg, pixels, "a.tif", "--series", number)
    listed = climg.info("a.tif")["series"]
    assert [series["shape"][::2] for series in listed] == [
        [1, 1, 6],
        [1, 3, 6],
        [2, 1, 6],
        [1, 1, 2],
    ]
    assert [series["auxiliary"] for series in listed] == [False, False, False, True]
    assert "  series 1  t 1, c 1, z 3, y 5, x 6, uint16\n" in climg("info", "a.tif").stdout
    assert "no series 4; expected 0 to 3" in climg.error("info", "a.tif", "--series=4")


def test_a_series_that_cannot_be_read_does_not_hide_the_others(climg, noise):
    pixels = noise((5, 6))
    with tifffile.TiffWriter("a.tif") as file:
        file.write(pixels.astype("complex64"))
        file.write(pixels)
    assert "not a supported pixel type" in climg.info("a.tif")["series"][0]["problem"]
    assert_reads(climg, pixels, "a.tif", "--series=1")


PROMISES = {
    "imagej": "ImageJ=1.5\nimages=10\nchannels=2\nframes=5\n",
    "shaped": '{"shape": [5, 2, 5, 6], "axes": "TCYX"}',
    "ome": '<OME><Image><Pixels DimensionOrder="XYCZT" SizeC="2" SizeT="5"/></Image></OME>',
}


@pytest.mark.parametrize("dialect", PROMISES)
@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("pages", [1, 5, 6])
def test_a_recording_that_stopped_early_gives_what_is_there(
    climg, noise, dialect, compression, pages
):
    planes = noise((6, 5, 6))
    write_plain("a.tif", planes[:pages], description=PROMISES[dialect], compression=compression)
    planes[pages:] = 0
    expected = planes.reshape(3, 2, 1, 5, 6) if pages > 1 else planes[None, None, :1]
    pixels = read_with_notice(climg, f"{pages} of 10 planes are there", "a.tif")
    assert_array_equal(pixels, expected, strict=True)


@pytest.mark.parametrize("kept", [1.5, 2, 7.9])
def test_a_stack_of_one_page_that_is_cut_short_is_refused(climg, noise, kept):
    pixels = noise((8, 40, 50))
    tifffile.imwrite("a.tif", pixels, imagej=True, truncate=True)
    os.truncate("a.tif", os.path.getsize("a.tif") - round((8 - kept) * pixels[0].nbytes))
    assert "truncated" in climg.error("info", "a.tif")


def test_a_few_pages_cannot_stand_for_a_huge_image(climg, noise):
    places = '<TiffData IFD="0"/><TiffData IFD="1" FirstT="900000"/>'
    xml = f'<OME><Image><Pixels DimensionOrder="XYCZT">{places}</Pixels></Image></OME>'
    write_plain("a.tif", noise((2, 5, 6)), description=xml)
    assert "2 pages are spread over 900001 planes" in climg.error("info", "a.tif")

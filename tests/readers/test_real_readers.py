"""ImageJ and Bio-Formats open what we write, and we open what they write."""

import json
from typing import NamedTuple

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from programs import climg, java

IMAGEJ_TYPES = ["uint8", "uint16", "int16", "float32"]
OME_TYPES = [*IMAGEJ_TYPES, "int8", "uint32", "int32", "float64"]
CYAN = [0x000101 * level for level in range(256)]
FIRE = [level << 16 | max(2 * level - 255, 0) << 8 | (level * 7) % 256 for level in range(256)]
CHANNELS = [
    {"colours": "00ffff", "low": 3, "high": 90, "emission": 480},
    {"colours": "".join(f"{colour:06x}" for colour in FIRE), "low": 5, "high": 120},
]


class Output(NamedTuple):
    extension: str
    dtype: str
    compression: str = "none"
    channels: int = 2  # Three are RGB.
    spacing: str = "2,0.25,0.5um"

    def __str__(self):
        return "-".join(map(str, self[1:])) + self.extension

    def pixels(self):
        # The planes take two strips each.
        shape = (2, self.channels, 3, 70 if self.compression == "none" else 200, 700)
        low = 0 if self.dtype.startswith("u") else -100
        return np.random.default_rng(1).integers(low, 127, shape).astype(self.dtype)

    def write(self, folder):
        metadata = {"axes": "TCZYX", "frame_interval": 1.5, "channels": CHANNELS[: self.channels]}
        pixels, photometric = self.pixels(), "minisblack"
        if self.channels == 3:
            pixels, photometric, metadata["axes"] = np.moveaxis(pixels, 1, 4), "rgb", "TZYXS"
        tifffile.imwrite(folder / "in.tif", pixels, photometric=photometric, metadata=metadata)
        options = ["--compression", self.compression, "--spacing", self.spacing]
        climg("convert", folder / "in.tif", folder / str(self), *options)


OUTPUTS = [
    Output(extension, dtype, compression, channels)
    for extension, types in ((".tif", IMAGEJ_TYPES), (".ome.tif", OME_TYPES))
    for compression in ("none", "deflate", "lzw", "zstd")
    for dtype, channels in [*((dtype, 2) for dtype in types), ("uint8", 3)]
]
OUTPUTS += [Output(".tif", dtype, channels=1) for dtype in IMAGEJ_TYPES]
OUTPUTS += [
    Output(extension, "uint16", spacing=spacing)
    for extension in (".tif", ".ome.tif")
    for spacing in ("2000,250,500nm", "0.002,0.00025,0.0005mm")
]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """Gives what a reader has found in one of the OUTPUTS, once it has checked the pixels."""
    folder = tmp_path_factory.mktemp("ours")
    for output in OUTPUTS:
        output.write(folder)
    java("Report.java", *map(str, OUTPUTS), folder=folder)

    def facts_of(output, reader):
        facts = json.loads((folder / f"{output}.{reader}.json").read_bytes())
        assert "failure" not in facts, facts
        pixels = np.fromfile(folder / f"{output}.{reader}.raw", ">f8")
        return facts, pixels.reshape(facts["shape"])

    return facts_of


@pytest.mark.parametrize("output", OUTPUTS, ids=str)
def test_bio_formats_opens_our_files(found, output):
    facts, pixels = found(output, "bioformats")
    assert_array_equal(pixels, output.pixels())
    assert facts["spacing"] == pytest.approx([2, 0.25, 0.5])
    assert facts["interval"] == 1.5
    if output.extension == ".ome.tif" and output.channels == 2:
        assert facts["colours"] == [CYAN[-1], FIRE[-1]]
        assert facts["emissions"] == [pytest.approx(0.48), None]


@pytest.mark.parametrize(
    "output",
    [each for each in OUTPUTS if each.extension == ".tif" and each.compression != "zstd"],
    ids=str,
)
def test_imagej_opens_our_files(found, output):
    facts, pixels = found(output, "imagej")
    assert_array_equal(pixels, output.pixels())
    assert facts["spacing"] == pytest.approx([2, 0.25, 0.5])
    assert facts["units"] == ["µm", "µm", "sec"]
    assert facts["interval"] == 1.5
    assert facts["composite"] == (output.channels == 2)
    if output.channels < 3:
        assert facts["tables"] == [CYAN, FIRE][: output.channels]
        assert facts["ranges"] == [[3, 90], [5, 120]][: output.channels]


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("theirs")
    java("Examples.java", folder=folder)
    return folder


def assert_reads(path, *options, channels=2, dtype="uint16", added=0):
    """As Examples.java writes them. Returns what info says of the channels."""
    t, c, z, pixel = np.ogrid[:3, :channels, :4, :480]
    expected = ((50 * t + 20 * c + 7 * z + pixel) % 251 + added).astype(dtype)
    copy = path.parent.parent / "copy.ome.tif"
    assert climg("convert", path, copy, "--overwrite", *options).stderr == ""
    pixels = tifffile.imread(copy).reshape(3, 4, channels, 480).swapaxes(1, 2)
    assert_array_equal(pixels, expected, strict=True)
    info = json.loads(climg("info", "--json", path, *options).stdout)
    assert info["shape"] == [3, channels, 4, 20, 24]
    assert (info["spacing"], info["unit"]) == (pytest.approx([2, 0.25, 0.5]), "um")
    assert info["frame_interval"] == 1.5
    assert [each["colour"] for each in info["channels"]] == ["#00ffff", "#ff00ff"][:channels]
    return info["channels"]


@pytest.mark.parametrize(("bits", "dtype"), [(8, "uint8"), (16, "uint16"), (32, "float32")])
@pytest.mark.parametrize("channels", [1, 2])
def test_we_open_imagejs_files(theirs, bits, dtype, channels):
    found = assert_reads(theirs / f"imagej-{bits}x{channels}.tif", channels=channels, dtype=dtype)
    assert [each["range"] for each in found] == [[10, 200], [11, 201]][:channels]


def test_we_open_imagejs_signed_pixels(theirs):
    found = assert_reads(theirs / "signed.tif", dtype="int16", added=-32768)
    assert found[0]["range"] == [10 - 32768, 200 - 32768]


def test_imagejs_step_of_one_and_other_calibrations_draw_notices(theirs):
    result = climg("info", "--json", theirs / "calibrated.tif")
    assert json.loads(result.stdout)["spacing"] == [1, 0.25, 0.5]
    assert "calibration to 'photons'" in result.stderr
    assert "means 1 um" in result.stderr


@pytest.mark.parametrize(
    "name",
    [
        *("Uncompressed.ome.tif", "LZW.ome.tif", "zlib.ome.tif", "big.ome.btf"),
        *("set", "set/part1.ome.tif"),
        *("companion", "companion/part2.ome.tif", "companion/all.companion.ome"),
    ],
)
def test_we_open_bio_formats_files(theirs, name):
    assert assert_reads(theirs / name)[0]["emission"] == pytest.approx(480)


def test_we_open_each_of_bio_formats_series(theirs):
    listed = json.loads(climg("info", "--json", theirs / "wells.ome.tif").stdout)["series"]
    assert [series["name"] for series in listed] == ["well 0", "well 1", "well 2"]
    assert_reads(theirs / "wells.ome.tif", "--series=2", added=2)

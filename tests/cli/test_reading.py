"""Each kind of TIFF gives the right shape, type, pixels and voxel size."""

import hashlib
import itertools
import json
import os
import struct
from pathlib import Path

import numpy as np
import pytest
import tifffile
from tiffs import assert_reads, assert_spacing, write_plain

SAMPLES = Path(os.environ.get("CLIMG_TIFF_SAMPLES", "no-samples")).resolve()
MANIFEST = SAMPLES / "manifest.json"
TYPES = [kind + bits for kind in ("uint", "int") for bits in ("8", "16", "32", "64")]
TYPES += ["float32", "float64"]


@pytest.mark.parametrize(
    "entry",
    json.loads(MANIFEST.read_bytes()) if "CLIMG_TIFF_SAMPLES" in os.environ else [],
    ids=lambda entry: entry["file"],
)
def test_real_files_match_their_manifest(climg, entry):
    path = SAMPLES / entry["file"]
    info, pixels = climg.info(path), climg.pixels(path)
    assert info["shape"] == list(pixels.shape) == entry["shape"]
    assert info["dtype"] == pixels.dtype.name == entry["dtype"]
    if entry["sha256"]:
        assert hashlib.sha256(pixels.tobytes()).hexdigest() == entry["sha256"]
    else:
        assert pixels.mean() == pytest.approx(entry["mean"], abs=0.01)
    for each in (path, "converted.tif"):
        assert_spacing(climg, entry["spacing"], entry["unit"], each)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("byteorder", "<>")
def test_plain_pages_of_every_type_in_either_byte_order(climg, noise, dtype, byteorder):
    pixels = noise((2, 9, 11), dtype)
    write_plain("a.tif", pixels, byteorder=byteorder, bigtiff=byteorder == ">", rowsperstrip=4)
    assert_reads(climg, pixels)


@pytest.mark.parametrize("compression", [None, "zlib", "lzw", "packbits", "lzma", "zstd"])
@pytest.mark.parametrize("blocks", [{"rowsperstrip": 7}, {"tile": (16, 32)}], ids=str)
def test_codecs_in_strips_and_in_tiles(climg, noise, compression, blocks):
    pixels = noise((2, 37, 45))
    write_plain("a.tif", pixels, compression=compression, byteorder=">", **blocks)
    assert_reads(climg, pixels)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "float32", "float64"])
def test_predictors(climg, noise, dtype):
    pixels = noise((9, 11), dtype)
    write_plain("a.tif", pixels, compression="zlib", predictor=True)
    assert_reads(climg, pixels)


@pytest.mark.parametrize("blocks", [{}, {"tile": (16, 16), "compression": "lzw"}], ids=str)
@pytest.mark.parametrize("planar", ["contig", "separate"])
def test_rgb_samples_become_channels(climg, noise, planar, blocks):
    pixels = noise((3, 2, 19, 21), "uint8")
    stored = np.moveaxis(pixels, 0, 3 if planar == "contig" else 1)
    write_plain("a.tif", stored, photometric="rgb", planarconfig=planar, **blocks)
    assert_reads(climg, pixels)
    assert climg.info("a.tif")["rgb"]


def test_subsampled_jpeg_gives_rgb(climg):
    pixels = np.full((40, 48, 3), (200, 30, 90), "uint8")
    write_plain("a.tif", pixels, photometric="rgb", compression="jpeg", tile=(32, 32))
    error = climg.pixels("a.tif")[0, :, 0, :24, :32] - np.array([200, 30, 90])[:, None, None]
    assert abs(error).max() <= 2


@pytest.mark.parametrize(("bits", "dtype"), [(1, "uint8"), (4, "uint8"), (12, "uint16")])
def test_packed_rows_are_padded_and_not_scaled(climg, noise, bits, dtype):
    pixels = noise((5, 13), dtype) % (1 << bits)
    digits = (pixels[..., None] >> np.arange(bits)[::-1] & 1).reshape(5, -1)
    write_plain("a.tif", pixels)
    with tifffile.TiffFile("a.tif", mode="r+") as file:
        page = file.pages.first
        page.tags["BitsPerSample"].overwrite(bits)
        file.filehandle.seek(page.dataoffsets[0])
        file.filehandle.write(np.packbits(digits, axis=1).tobytes())
    assert_reads(climg, pixels)


def test_every_half_precision_value_becomes_float32(climg):
    pixels = np.arange(65536, dtype="uint16").view("float16").reshape(256, 256)
    write_plain("a.tif", pixels, byteorder=">")
    assert_reads(climg, pixels.astype("float32"))


def test_palette_indices_are_the_values(climg, noise):
    pixels = noise((9, 11), "uint8")
    write_plain("a.tif", pixels, photometric="palette", colormap=noise((3, 256)))
    assert_reads(climg, pixels)


def test_thumbnails_and_pyramids_are_not_slices(climg, noise):
    pixels = noise((2, 16, 16))
    with tifffile.TiffWriter("a.tif") as file:
        file.write(noise((4, 4), "uint8"), subfiletype=1, metadata=None)
        file.write(pixels, subifds=1, metadata=None)
        file.write(pixels[:, ::2, ::2], subfiletype=1, metadata=None)
        file.write(noise((4, 4), "uint8"), subfiletype=1, metadata=None)
    assert_reads(climg, pixels)


def test_an_only_page_counts_even_if_flagged_as_reduced(climg, noise):
    pixels = noise((9, 11))
    write_plain("a.tif", pixels, subfiletype=1)
    assert_reads(climg, pixels)


@pytest.mark.parametrize("one_ifd", [False, True])
def test_imagej_hyperstack(climg, noise, one_ifd):
    pixels = noise((2, 3, 4, 5, 6))
    tifffile.imwrite(
        "a.tif",
        pixels.swapaxes(1, 2),
        imagej=True,
        truncate=one_ifd,
        byteorder=">",
        resolution=(4, 8),
        metadata={"axes": "TZCYX", "spacing": 0.5, "unit": "\\u00B5m"},
    )
    assert_reads(climg, pixels)
    assert_spacing(climg, [0.5, 0.125, 0.25], "um")


def test_imagej_channels_may_describe_one_rgb_page(climg, noise):
    pixels = noise((5, 6, 3))
    write_plain("a.tif", pixels, photometric="rgb", description="ImageJ=1.5\nimages=3\nchannels=3")
    assert_reads(climg, np.moveaxis(pixels, 2, 0)[:, None])


@pytest.mark.parametrize("order", ["".join(each) for each in itertools.permutations("TCZ")])
@pytest.mark.parametrize("ome", [True, False], ids=["ome", "shaped"])
def test_labelled_axes_in_any_order(climg, noise, order, ome):
    pixels = noise((2, 3, 4, 5, 6))
    stored = pixels.transpose([*map("TCZ".index, order), 3, 4])
    write_plain("a.tif", stored, ome=ome, metadata={"axes": order + "YX"})
    assert_reads(climg, pixels)


def test_ome_sizes_in_mixed_units_and_channel_names(climg, noise):
    sizes = {"PhysicalSizeX": 0.1, "PhysicalSizeY": 0.2, "PhysicalSizeZ": 500}
    metadata = {"axes": "CZYX", "PhysicalSizeZUnit": "nm", "Channel": {"Name": ["a", "µ"]}, **sizes}
    write_plain("a.tif", noise((2, 2, 5, 6)), ome=True, metadata=metadata)
    assert_spacing(climg, [0.5, 0.2, 0.1], "um")
    assert climg.info("a.tif")["channel_names"] == ["a", "µ"]


def test_an_ome_file_of_several_images_needs_a_series(climg, noise):
    images = [noise((5, 6)), noise((2, 7, 8))]
    with tifffile.TiffWriter("a.tif", ome=True) as file:
        file.write(images[0])
        file.write(images[1], metadata={"axes": "ZYX"})
    assert "choose a series from 0 to 1" in climg.error("convert", "a.tif", "out.tif")
    assert_reads(climg, images[1], "a.tif", "--series=1")


def test_metamorph_stk_keeps_planes_and_spacing_in_private_tags(climg, noise):
    pixels = noise((3, 5, 6))
    write_plain("a.tif", pixels[0], extratags=[(33628, "I", 8, [0] * 8), (33629, "I", 3, [0] * 3)])
    with tifffile.TiffFile("a.tif") as file:
        tags = file.pages.first.tags
    head = Path("a.tif").read_bytes() + pixels[1:].tobytes()
    values = struct.pack("<5I", 13, 20, 13, 10, 6) + b"um\0el\0"
    settings = struct.pack("<8I", 3, 1, 4, len(head), 5, len(head) + 8, 6, len(head) + 16)
    contents = bytearray(head + values + settings + struct.pack("<6I", 5, 2, 0, 0, 0, 0) * 3)
    start = len(head + values)
    struct.pack_into("<HII", contents, tags[33628].offset + 2, 4, 4, start)
    struct.pack_into("<HII", contents, tags[33629].offset + 2, 5, 3, start + len(settings))
    Path("a.tif").write_bytes(contents)
    assert_reads(climg, pixels)
    assert_spacing(climg, [2.5, 1.3, 0.65], "um")


def test_metaseries_xml_gives_the_pixel_size(climg, noise):
    values = {"state": "on", "x": 0.5, "y": 0.25, "units": "um"}
    lines = [f'<prop id="spatial-calibration-{key}" value="{values[key]}"/>' for key in values]
    description = f"<MetaData><PlaneInfo>{''.join(lines)}</PlaneInfo></MetaData>"
    write_plain("a.tif", noise((5, 6)), description=description)
    assert_spacing(climg, [None, 0.25, 0.5], "um")


@pytest.mark.parametrize(
    ("description", "resolution", "per", "size", "unit"),
    [
        ("", 72, "inch", None, None),
        ("", 20000, "centimeter", 0.00005, "cm"),
        ("ImageJ=1.5\nunit=micron\n", 20000, "centimeter", 0.5, "um"),
        ("SCIFIO=0.4\naxes=X,Y\nscales=0.5,0.5\nunits=um,um\n", 1, "centimeter", 0.5, "um"),
    ],
)
def test_resolution_tags_count_only_as_measurements(
    climg, description, resolution, per, size, unit
):
    options = {"resolution": (resolution, resolution), "resolutionunit": per}
    write_plain("a.tif", np.zeros((5, 6), "uint8"), description=description, **options)
    assert_spacing(climg, [None, size, size], unit)


def test_axes_and_spacing_override_the_file(climg, stack):
    assert_reads(climg, stack[:, None, None], "in.tif", "--axes=TYX")
    assert_spacing(climg, [2, 1, 0.5], "mm", "in.tif", "--spacing=2,1,0.5mm")
    assert "expected 3 letters" in climg.error("info", "in.tif", "--axes=TZYX")

"""Files as ImageJ, Zeiss, Micro-Manager, ScanImage and Aperio lay them out."""

import json
import os
import struct
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from tiffs import assert_reads, assert_spacing, read_with_notice, write_plain


def colours(info):
    return [channel["colour"] for channel in info["channels"]]


@pytest.mark.parametrize("options", [{}, {"compression": "lzw", "byteorder": ">"}], ids=str)
def test_imagejs_signed_pixels(climg, noise, options):
    pixels = noise((2, 5, 6), "int16")
    description = "ImageJ=1.53t\nimages=2\nslices=2\ncf=0\nc0=-32768.0\nc1=1.0\nvunit=Gray Value\n"
    write_plain("a.tif", pixels.view("uint16") ^ 0x8000, description=description, **options)
    assert_reads(climg, pixels)


def test_imagejs_other_calibrations_are_not_applied(climg, noise):
    pixels = noise((5, 6))
    write_plain("a.tif", pixels, description="ImageJ=1.53t\ncf=0\nc0=-1024.0\nc1=1.0\nvunit=HU\n")
    assert_array_equal(read_with_notice(climg, "calibration to 'HU'", "a.tif")[0, 0, 0], pixels)


def test_imagej_leaves_out_a_step_of_one_but_we_leave_out_an_unknown_one(climg, noise):
    description = "ImageJ=1.53t\nimages=2\nslices=2\nunit=micron\n"
    write_plain("a.tif", noise((2, 5, 6)), description=description, resolution=(4, 4))
    read_with_notice(climg, "means 1 um", "a.tif")
    assert_spacing(climg, [1, 0.25, 0.25], "um")
    assert "z: ImageJ's default; y, x: ImageJ metadata" in climg("info", "a.tif").stdout
    assert climg("info", "a.tif", "--spacing=2,1,1um").stderr == ""
    climg("convert", "a.tif", "frames.tif", "--axes=TYX")
    climg("convert", "frames.tif", "ours.tif", "--axes=ZYX")
    assert_spacing(climg, [None, 0.25, 0.25], "um", "ours.tif")


def test_a_composite_that_is_stored_as_rgb_stays_a_composite(climg, noise):
    description = "ImageJ=1.44p\nimages=3\nchannels=3\nmode=composite\n"
    write_plain("a.tif", noise((5, 6, 3)), photometric="rgb", description=description)
    climg("convert", "a.tif", "out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert (file.imagej_metadata["mode"], file.series[0].axes) == ("composite", "CYX")
    assert colours(climg.info("out.tif")) == ["#ff0000", "#00ff00", "#0000ff"]


def write_lsm(pixels, lzw):
    """`pixels` are PTZCYX. A thumbnail follows each page."""
    places, frames, slices, channels, height, width = pixels.shape
    data = bytearray(b"II*\0\0\0\0\0")

    def put(part):
        data.extend(bytes(len(data) % 2) + part)
        return len(data) - len(part)

    def values(code, kind, numbers):
        packed = struct.pack(f"<{len(numbers)}{kind}", *numbers)
        field = packed.ljust(4, b"\0") if len(numbers) == 1 else struct.pack("<I", put(packed))
        return struct.pack("<HHI", code, {"H": 3, "I": 4}[kind], len(numbers)) + field

    names = b"".join(struct.pack("<I", 4) + b"Ch%d\0" % c for c in range(channels))
    tints = b"".join(bytes([255, 100 * c, 0, 0]) for c in range(channels))
    sizes = (24 + len(tints + names), channels, channels, 24, 24 + len(tints), 0)
    record = bytearray(512)
    struct.pack_into("<7I", record, 0, 0x0400494C, 512, width, height, slices, channels, frames)
    struct.pack_into("<3d", record, 40, 5e-7, 2.5e-7, 2e-6)
    struct.pack_into("<Id", record, 108, put(struct.pack("<6I", *sizes) + tints + names), 1.5)
    struct.pack_into("<H", record, 88, 6)  # The kind of scan: stacks over time.
    struct.pack_into("<I", record, 264, places)
    private, link = [struct.pack("<HHII", 34412, 1, 512, put(record))], 4
    for full in pixels.reshape(-1, channels, height, width):
        for page, is_small in (full, 0), (np.zeros((3, 2, 2), "uint8"), 1):
            encode = imagecodecs.lzw_encode if lzw and not is_small else bytes
            starts = [put(encode(plane.tobytes())) for plane in page]
            entries = [
                values(254, "I", [is_small]),
                values(256, "I", [page.shape[2]]),
                values(257, "I", [page.shape[1]]),
                values(258, "H", [8 * page.itemsize] * len(page)),
                values(259, "H", [1 if encode is bytes else 5]),
                values(262, "H", [2 if len(page) > 1 else 1]),
                values(273, "I", starts),
                values(277, "H", [len(page)]),
                values(279, "I", [plane.nbytes for plane in page]),
                values(284, "H", [2]),
                *private,
            ]
            start = put(struct.pack("<H", len(entries)) + b"".join(entries) + bytes(4))
            struct.pack_into("<I", data, link, start)
            private, link = [], len(data) - 4
    Path("a.lsm").write_bytes(data)


@pytest.mark.parametrize("channels", [1, 2, 3])
@pytest.mark.parametrize("levels", [None, 2, 65536], ids=["raw", "lzw shrinks", "lzw grows"])
def test_lsm(climg, noise, channels, levels):
    pixels = noise((1, 2, 3, channels, 20, 30)) & ((levels or 65536) - 1)
    write_lsm(pixels, levels is not None)
    assert_reads(climg, pixels[0].swapaxes(1, 2), "a.lsm")
    assert_spacing(climg, [2, 0.25, 0.5], "um", "a.lsm")
    info = climg.info("a.lsm")
    assert (info["frame_interval"], info["rgb"]) == (1.5, False)
    assert info["channel_names"] == ["Ch0", "Ch1", "Ch2"][:channels]
    assert colours(info) == ["#ff0000", "#ff6400", "#ffc800"][:channels]


def test_lsm_positions_are_series(climg, noise):
    pixels = noise((3, 2, 2, 2, 5, 6))
    write_lsm(pixels, lzw=False)
    assert_array_equal(tifffile.imread("a.lsm"), pixels)
    climg("convert", "a.lsm", "out/", "--series=1")
    assert_array_equal(climg.load("out/a.tif"), pixels[1].swapaxes(1, 2))


def test_an_lsm_whose_offsets_have_overflowed_is_refused(climg, noise):
    write_lsm(noise((1, 1, 1, 1, 5, 6)), lzw=False)
    os.truncate("a.lsm", 1 << 32)
    assert "4 GiB or more" in climg.error("info", "a.lsm")


def write_noted(planes, notes, summary):
    """Pages with Micro-Manager's tag, after NDTiff's header."""
    summary = json.dumps(summary).encode()
    with open("a.tif", "wb") as stream, tifffile.TiffWriter(stream) as file:
        file.filehandle.write(struct.pack("<5I", 483729, 3, 0, 2355492, len(summary)) + summary)
        for plane, note in zip(planes, notes, strict=True):
            file.write(plane, metadata=None, extratags=[(51123, "s", 0, json.dumps(note))])


def test_ndtiff_pages_name_their_places_in_any_order(climg, noise):
    pixels = noise((2, 2, 2, 3, 5, 6))
    places = sorted(np.ndindex(pixels.shape[:4]), key=lambda place: (place[2], -place[3]))
    notes = [
        {
            "Axes": {"well": f"A{p + 1}", "time": t, "channel": ["GFP", "DAPI"][c], "z": z - 1},
            "ElapsedTime-ms": 2500 * t,
            "PixelSizeUm": 0.5,
        }
        for p, t, c, z in places
    ]
    write_noted([pixels[place] for place in places], notes, {"z-step_um": -2})
    assert [each["name"] for each in climg.info("a.tif")["series"]] == ["well A1", "well A2"]
    assert_reads(climg, pixels[1], "a.tif", "--series=1")
    info = climg.info("a.tif", "--series=1")
    assert (info["spacing"], info["frame_interval"]) == ([2, 0.5, 0.5], 2.5)
    assert info["channel_names"] == ["GFP", "DAPI"]


def test_a_micro_manager_stack_without_its_xml(climg, noise):
    pixels = noise((3, 2, 1, 5, 6))
    notes = [{"FrameIndex": str(t), "ChannelIndex": c} for t, c in np.ndindex(3, 2)]
    write_noted(pixels.reshape(6, 5, 6), notes, {"Interval_ms": 40, "ChColors": [-16711681, -256]})
    assert_reads(climg, pixels)
    info = climg.info("a.tif")
    assert (info["frame_interval"], colours(info)) == (0.04, ["#00ffff", "#ffff00"])
    assert_reads(climg, pixels.reshape(6, 1, 1, 5, 6), "a.tif", "--axes=TYX")


def test_micro_managers_notes_may_be_in_a_windows_code_page(climg, noise):
    pixels = noise((2, 1, 1, 5, 6))
    write_noted(pixels[:, 0, 0], [{"FrameIndex": t, "Unit": "?m"} for t in range(2)], {})
    Path("a.tif").write_bytes(Path("a.tif").read_bytes().replace(b'"?m"', b'"\xb5m"'))
    assert_reads(climg, pixels)


def test_pages_that_claim_the_same_place_are_all_kept(climg, noise):
    pixels = noise((2, 5, 6))
    write_noted(pixels, [{"FrameIndex": 0}] * 2, {})
    assert_array_equal(read_with_notice(climg, "same place", "a.tif")[0, 0], pixels)


def write_scanimage(planes, first_frame=1, **settings):
    lines = ["SI.VERSION_MAJOR = 2020", "SI.hChannels.channelSave = [1;3]"]
    lines += ["SI.hChannels.channelName = {'Green' 'Red' 'Far red'}"]
    lines += [f"SI.{key.replace('_', '.')} = {value}" for key, value in settings.items()]
    description = f"frameNumbers = {first_frame}\n"
    write_plain(
        "a.tif", planes.reshape(-1, 5, 6), software="\n".join(lines), description=description
    )


def test_a_scanimage_time_lapse(climg, noise):
    pixels = noise((4, 2, 1, 5, 6), "int16")
    settings = {"hStackManager_framesPerSlice": "Inf", "hRoiManager_scanFramePeriod": 0.25}
    write_scanimage(pixels, hStackManager_enable="false", hStackManager_numSlices=9, **settings)
    assert_reads(climg, pixels)
    info = climg.info("a.tif")
    assert (info["frame_interval"], info["channel_names"]) == (0.25, ["Green", "Far red"])


@pytest.mark.parametrize("averaged", [1, 2])
def test_the_repeats_of_a_scanimage_slice_are_frames(climg, noise, averaged):
    pixels = noise((4 // averaged, 2, 3, 5, 6), "int16")
    settings = {"hStackManager_framesPerSlice": 4, "hStackManager_stackZStepSize": -2}
    settings |= {"hStackManager_numSlices": 3, "hScan2D_logAverageFactor": averaged}
    write_scanimage(pixels.transpose(2, 0, 1, 3, 4), averaged, **settings)
    assert_reads(climg, pixels)
    assert_spacing(climg, [2, None, None], "um")


def test_scanimages_flyback_is_no_slice_and_a_later_file_starts_mid_volume(climg, noise):
    pages = noise((2, 4, 2, 5, 6), "int16")
    settings = {"hFastZ_enable": "true", "hFastZ_discardFlybackFrames": "true"}
    settings |= {"hFastZ_numDiscardFlybackFrames": 1, "hStackManager_actualNumSlices": 3}
    write_scanimage(pages, hRoiManager_scanFramePeriod=0.25, **settings)
    volumes = pages[:, :3].swapaxes(1, 2).copy()
    assert_reads(climg, volumes)
    assert climg.info("a.tif")["frame_interval"] == 1
    assert_reads(climg, pages[:, 3].reshape(4, 5, 6), "a.tif", "--series=1")

    write_scanimage(pages.reshape(8, 2, 5, 6)[1:], 42, **settings)
    volumes[0, :, 0] = 0
    assert_array_equal(read_with_notice(climg, "10 of 12 planes", "a.tif"), volumes)


def test_an_aperio_slide_with_two_planes_of_focus(climg, noise):
    planes, thumbnail = noise((2, 32, 48, 3), "uint8"), noise((4, 6, 3), "uint8")
    options = {"description": "Aperio Image Library v12\r\n48x32|AppMag = 20|MPP = 0.499|Left = 2"}
    with tifffile.TiffWriter("a.svs") as file:
        for page in planes[0], thumbnail, planes[1], planes[0, ::2, ::2]:
            file.write(page, metadata=None, **options)
    assert_reads(climg, np.moveaxis(planes, 3, 0), "a.svs")
    assert_spacing(climg, [None, 0.499, 0.499], "um", "a.svs")
    assert_reads(climg, np.moveaxis(thumbnail, 2, 0)[:, None], "a.svs", "--series=1")


@pytest.mark.parametrize(
    ("command", "depends"),
    [
        ("convert a.tif out.tif", False),
        ("gaussian a.tif out.tif --sigma 2", False),
        ("zoom a.tif out.tif --factor 2", False),
        ("histogram a.tif", False),
        ("gaussian a.tif out.tif --sigma 9um", True),
        ("gaussian a.tif out.tif --sigma 9um --spacing 5,5um", False),
        ("distance a.tif out.tif", True),
        ("measure a.tif", True),
        ("segment a.tif out.tif --diameter 3 --table out.csv", True),
    ],
)
def test_a_size_from_resolution_tags_is_doubted_where_it_matters(climg, command, depends):
    options = {"resolution": (1e4 / 6.5,) * 2, "resolutionunit": "centimeter"}
    write_plain("a.tif", np.eye(6, dtype="uint8"), **options)
    said = climg(*command.split(), "--device=reference").stderr
    assert ("6.5 um, comes from resolution tags alone" in said) == depends
    assert climg.info("a.tif")["spacing_origin"] == [None, "resolution tags", "resolution tags"]

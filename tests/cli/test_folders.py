"""The files of a folder make one image, in the order that their names give."""

import os
from pathlib import Path

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from tiffs import assert_reads, read_with_notice, write_plain


@pytest.fixture
def slices(climg, noise):
    pixels = noise((11, 5, 6))
    os.mkdir("my slices")
    for z, plane in enumerate(pixels):
        write_plain(f"my slices/z{z + 1}.{'TIF' if z % 2 else 'tiff'}", plane)
    for litter in (".DS_Store", "._z1.tiff", "notes.txt", "original.lsm"):
        Path("my slices", litter).write_text("litter")
    return pixels


@pytest.mark.parametrize("spelling", ["my slices", "./my slices//", "my slices/../my slices/."])
def test_a_folder_is_one_stack_in_natural_order(climg, slices, spelling):
    climg("convert", spelling, "out/")
    assert_array_equal(climg.load("out/my slices.tif")[0, 0], slices)


def test_a_gap_in_the_numbering_draws_a_notice(climg, slices):
    os.remove("my slices/z5.tiff")
    assert "not evenly numbered" in climg("info", "my slices").stderr


def test_a_folder_of_different_shapes_is_refused(climg, slices):
    write_plain("my slices/z12.tif", slices[0, 1:])
    assert "'z12.tif' has 1 x 4x6" in climg.error("info", "my slices")


def write_counted(pixels, name_of):
    os.mkdir("in")
    for t, c, z in np.ndindex(pixels.shape[:3]):
        write_plain(f"in/{name_of(t, c, z)}.tif", pixels[t, c, z])


NAMES = {
    "leica": lambda t, c, z: f"Series 7_t{t:02}_z{z:03}_ch{c:02}",
    "unpadded": lambda t, c, z: f"C{c + 1}-cells Z={5 * z} T={t + 9}",
    "yokogawa": lambda t, c, z: f"2C-3W_D08_T{t + 1:04}F001L01A{c + 1:02}Z{z + 1:02}C{c + 1:02}",
    "micro-manager": lambda t, c, z: f"img_channel{c:03}_position000_time{t:09}_z{z:03}",
    "metamorph": lambda t, c, z: f"exp_w{c + 1}{['GFP', 'DAPI 405'][c]}_t{t + 1}_z{z}",
    "operetta": lambda t, c, z: f"r02c03f01p{z + 1:02}-ch{c + 1}sk{t + 1}fk1fl1",
    "bare slices": lambda t, c, z: f"embryo_t{t}_c{c}_{z:04}",
}


@pytest.mark.parametrize("style", NAMES)
def test_names_count_frames_channels_and_slices(climg, noise, style):
    pixels = noise((2, 2, 3, 5, 6))
    write_counted(pixels, NAMES[style])
    assert_reads(climg, pixels, "in")
    assert climg.info("in")["z_is_assumed"] == (style == "bare slices")


def test_stacks_are_joined_if_their_names_count_them(climg, noise):
    pixels = noise((3, 2, 4, 5, 6))
    os.mkdir("in")
    for t, c in np.ndindex(3, 2):
        colour = np.outer([c, 1, 0], np.arange(256) * 257).astype("uint16")
        options = {"imagej": True, "metadata": {"axes": "ZYX"}, "colormap": colour}
        tifffile.imwrite(f"in/ch{c}_t{t}.tif", pixels[t, c], **options)
    assert_reads(climg, pixels, "in")
    assert [each["colour"] for each in climg.info("in")["channels"]] == ["#00ff00", "#ffff00"]


def test_a_missing_file_is_a_blank_plane(climg, noise):
    pixels = noise((2, 2, 3, 5, 6))
    write_counted(pixels, NAMES["leica"])
    os.remove(f"in/{NAMES['leica'](1, 0, 1)}.tif")
    pixels[1, 0, 1] = 0
    assert_array_equal(read_with_notice(climg, "11 of 12 planes are there", "in"), pixels)


def test_wells_and_unrelated_numbers_are_not_counted(climg, noise):
    pixels = noise((1, 1, 3, 5, 6))
    write_counted(pixels, lambda t, c, z: f"r01c{z + 1:02}")
    assert_reads(climg, pixels, "in")
    os.rename("in", "wells")
    write_counted(pixels, lambda t, c, z: f"t{z}_c{z}")
    assert climg.info("in")["shape"] == [3, 1, 1, 5, 6]


def test_axes_rename_the_counters_or_overrule_them(climg, noise):
    pixels = noise((1, 2, 3, 5, 6))
    write_counted(pixels, lambda t, c, z: f"z{z}_c{c}")
    assert_reads(climg, pixels.swapaxes(0, 2), "in", "--axes=TCYX")
    in_turn = pixels.swapaxes(1, 2)
    assert_reads(climg, in_turn.reshape(6, 1, 1, 5, 6), "in", "--axes=TYX")
    assert_reads(climg, in_turn.reshape(2, 1, 3, 5, 6), "in", "--axes=T=2,Z,Y,X")

"""Cropping, joining, turning and casting arrays."""

import numpy as np
import pytest
import xarray
from numpy.testing import assert_array_equal

import climg


def test_crops_are_pythons_slices(stack):
    assert_array_equal(climg.crop(stack, z=-1, x=slice(None, None, -2)), stack[-1:, :, ::-2])
    assert_array_equal(climg.crop(stack, t="1:5:2", axes="TYX"), stack[1:5:2])
    assert_array_equal(climg.crop(stack, c=2, axes="YXC"), stack[..., 2:3])


def test_flips_and_transpositions_are_numpys(stack):
    assert_array_equal(climg.flip(stack, "y"), stack[:, ::-1])
    turned = climg.transpose(climg.upload(stack, spacing="3,2,1um"), "yzx")
    assert_array_equal(turned, stack.transpose(1, 0, 2))
    assert turned.spacing == (2, 3, 1)


@pytest.mark.parametrize("second", [np.asarray, climg.upload], ids=["host", "mixed"])
def test_joining_adds_an_axis_only_where_there_is_none(stack, second):
    images = [stack, second(stack // 2)]
    assert type(climg.concatenate(images)) is type(images[1])
    assert_array_equal(climg.concatenate(images, "c"), np.stack([stack, stack // 2]))
    assert_array_equal(climg.concatenate(images, "y"), np.concatenate([stack, stack // 2], 1))
    assert_array_equal(climg.concatenate([stack, second(stack[0])], "z"), stack[[*range(6), 0]])


def test_arrays_are_joined_by_the_names_of_their_dimensions(stack):
    named = xarray.DataArray(stack, dims=("c", "y", "x"))
    joined = climg.concatenate([named, named.transpose("y", "x", "c")], "c")
    assert_array_equal(joined, np.concatenate([stack, stack]))


def test_masks_stay_masks_unless_a_type_is_given(stack):
    mask = stack > 2000
    assert_array_equal(climg.concatenate([mask, ~mask], "x"), np.dstack([mask, ~mask]), strict=True)
    assert_array_equal(climg.cast(mask, np.uint8), mask.astype(np.uint8), strict=True)
    out = np.empty_like(mask)
    assert climg.threshold(stack, level=2000, out=out) is out
    assert_array_equal(out, mask)


def test_a_cast_rounds_and_saturates():
    assert climg.cast(np.float32([-3, 1.6, 300, np.nan]), "uint8").tolist() == [0, 2, 255, 0]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda a: climg.crop(a, y=slice(5, 5)), ValueError, "5:5"),
        (lambda a: climg.crop(a, z=6), ValueError, "z is 6"),
        (lambda a: climg.crop(a, c="DAPI"), ValueError, "no names"),
        (lambda a: climg.crop(a, x=1.5), TypeError, "an integer, a slice or text"),
        (lambda a: climg.concatenate([a, a[:, 1:]], "x"), ValueError, "6x19x31"),
        (lambda a: climg.concatenate([]), ValueError, "no images"),
        (lambda a: climg.flip(a.reshape(2, 3, 20, 31), "t", axes="TYX"), ValueError, "all frames"),
    ],
)
def test_what_cannot_be_arranged_is_refused(stack, call, error, message):
    with pytest.raises(error, match=message):
        call(stack)

"""`warp` gives the results of SciPy's map_coordinates, however its arrays are laid out."""

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import climg

RANDOM = np.random.default_rng(5)


def wavy(shape):
    """A smooth map that reaches a little beyond an image of this shape."""
    indices = np.indices(shape, float)
    return indices * 1.07 - 1.3 + 2 * np.sin(indices.sum(axis=0) / 9)


@pytest.mark.parametrize("order", [0, 1, 3])
@pytest.mark.parametrize("border", ["constant", "nearest", "mirror", "grid-wrap"])
def test_tiles_of_a_large_image_are_scipys(cpu_path, order, border):
    image = RANDOM.random((400, 500))
    places = wavy(image.shape)
    climg.select_device("reference", memory=1 << 20)
    actual = climg.warp(image, places, order=order, border=border, fill=-1)
    expected = ndimage.map_coordinates(image, places, None, order, border, -1)
    assert_allclose(actual, expected, rtol=0, atol=1e-7)


@pytest.mark.parametrize("kind", [np.asarray, climg.upload, lambda a: da.from_array(a, 16)])
def test_either_array_may_be_of_any_kind(stack, kind):
    places = wavy(stack.shape).astype(np.float32)
    expected = ndimage.map_coordinates(stack, places, order=0)
    for image, coordinates in [(kind(stack), places), (stack, kind(places))]:
        assert_array_equal(np.asarray(climg.warp(image, coordinates, order=0)), expected)


def test_one_plane_of_coordinates_serves_every_slice_and_channel(cpu_path):
    image, places = RANDOM.random((2, 3, 20, 30)), wavy((25, 17))
    expected = [[ndimage.map_coordinates(plane, places, order=1) for plane in c] for c in image]
    assert_allclose(climg.warp(image, places), expected)
    last = climg.warp(np.moveaxis(image[:, 0], 0, -1), places, axes="YXC")
    assert_allclose(np.moveaxis(last, -1, 0), np.array(expected)[:, 0])


def test_a_coordinate_that_is_nan_or_huge_gives_the_fill(everywhere):
    places = np.float32([[np.nan, 1e30, -np.inf, 1.5]])
    assert climg.warp(np.float32([1, 2, 4]), places, fill=9).tolist() == [9, 9, 9, 3]


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ((4, 6, 20, 31), "4 channels"),
        ((2, 5, 20, 31), "no channel for z"),
        ((3, 2, 6, 20, 31), "up to 3"),
        ((), "an axis of length 1 to 3"),
    ],
)
def test_coordinates_of_the_wrong_shape_are_refused(stack, shape, words):
    with pytest.raises(ValueError, match=words):
        climg.warp(stack, np.zeros(shape))

"""A DeviceArray compares pixel by pixel, as a NumPy array does."""

import math
import operator

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import climg

every_comparison = pytest.mark.parametrize(
    "compare", [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]
)


def assert_mask(mask, expected):
    assert isinstance(mask, climg.DeviceArray)
    assert_array_equal(mask.download(), expected, strict=True)


@every_comparison
def test_a_mask_is_made_without_leaving_the_device(stack, compare):
    a, b = stack % 4, stack[0] % 3
    first, second = climg.upload(a), climg.upload(b)
    before = climg.statistics().bytes_downloaded
    masks = [compare(first, 2), compare(2, first), compare(first, second), compare(second, first)]
    assert climg.statistics().bytes_downloaded == before
    expected = [compare(a, 2), compare(2, a), compare(a, b), compare(b, a)]
    for mask, pixels in zip(masks, expected, strict=True):
        assert_mask(mask, pixels)


@every_comparison
@pytest.mark.parametrize(
    "pixels",
    [
        np.array([False, True]),
        np.array([0, 99, 100, 255], np.uint8),
        np.array([-1, 0, 2**24, 2**24 + 1], np.int32),
        np.array([0, 2**63, 2**64 - 1], np.uint64),
        np.array([-np.inf, 0.1, 100, np.inf, np.nan], np.float32),
        np.array([-np.inf, 0.1, 100, np.inf, np.nan]),
    ],
    ids=lambda pixels: pixels.dtype.name,
)
def test_no_number_is_rounded_into_a_wrong_answer(cpu_path, compare, pixels):
    numbers = [True, -1, 100, 300, -0.5, 0.1, 99.9999999, 2.0**24, math.inf, -math.inf, math.nan]
    if pixels.dtype != bool:
        numbers += [2**64 - 2, 2**64, -(2**70)]
    for number in numbers:
        assert_mask(compare(climg.upload(pixels), number), compare(pixels, number))


@every_comparison
@pytest.mark.parametrize("types", [("i4", "f4"), ("f4", "i8"), ("u8", "i8"), ("?", "f4")])
def test_arrays_of_different_types_compare_exactly(cpu_path, compare, types):
    values = np.array([0, 1, 2**24, 2**24 + 1])
    a, b = values.astype(types[0]), values.astype(types[1])[:, None]
    assert_mask(compare(climg.upload(a), climg.upload(b)), compare(a, b))


@every_comparison
def test_a_list_is_compared_as_an_array(cpu_path, compare):
    a = np.arange(6).reshape(2, 3)
    assert_mask(compare(climg.upload(a), [0, 4, 2]), compare(a, [0, 4, 2]))
    assert_mask(compare([0, 4, 2], climg.upload(a)), compare([0, 4, 2], a))


@every_comparison
@pytest.mark.parametrize("other", [np.arange(3), np.array(2), np.uint8(2), np.float64(2)])
def test_numpy_operands_give_numpy_arrays(cpu_path, compare, other):
    a = np.arange(6).reshape(2, 3)
    masks = compare(climg.upload(a), other), compare(other, climg.upload(a))
    assert [type(mask) for mask in masks] == [np.ndarray, np.ndarray]
    assert_array_equal(masks, [compare(a, other), compare(other, a)], strict=True)


def test_numpy_functions_give_numpy_arrays(cpu_path, stack):
    result = np.add(climg.upload(stack), 1)
    assert type(result) is np.ndarray
    assert_array_equal(result, stack + 1)


@every_comparison
def test_dask_operands_give_lazy_arrays(cpu_path, stack, compare):
    a, b = stack % 4, stack[0] % 3
    resident, lazy = climg.upload(a), da.from_array(b, 8)
    assert_array_equal(compare(resident, lazy).compute(), compare(a, b), strict=True)
    assert_array_equal(compare(lazy, resident).compute(), compare(b, a), strict=True)


@pytest.mark.parametrize(
    ("shape", "axes"), [((4, 5, 3), "YXC"), ((4, 5, 3), "TYX"), ((2, 4, 2, 5, 3), "ZTYX")]
)
def test_a_mask_keeps_the_axes_and_the_voxel_size(cpu_path, shape, axes):
    a = np.random.default_rng(1).random(shape)
    image = climg.upload(a, axes=axes, spacing="3,2,1um")
    row = np.array([0.2, 0.5, 0.8])
    for mask, expected in [(image > 0.5, a > 0.5), (climg.upload(row) < image, a > row)]:
        assert_mask(mask, expected)
        assert (mask.axes, mask.spacing, mask.unit) == (image.axes, (3, 2, 1), "um")


def test_shapes_that_do_not_broadcast_are_refused(cpu_path):
    with pytest.raises(ValueError, match="broadcast"):
        operator.eq(climg.upload([1, 2]), climg.upload([1, 2, 3]))


def test_a_comparison_is_true_or_false_only_for_a_single_pixel(cpu_path):
    assert climg.upload([[3]]) > 0
    assert not climg.upload([[0]]) > 0
    with pytest.raises(ValueError, match="ambiguous"):
        bool(climg.upload([1, 1]) > 0)


def test_any_other_array_is_true_as_opposed_to_none(cpu_path):
    assert climg.upload([0, 0])


def test_in_looks_for_a_pixel(cpu_path):
    image = climg.upload([[1, 2], [3, 4]])
    values = [3, np.int8(4), 5, 2.5, None]
    assert [value in image for value in values] == [True, True, False, False, False]


@pytest.mark.parametrize("other", [None, "text"])
def test_what_has_no_pixels_is_unequal_and_unordered(cpu_path, other):
    image = climg.upload([0, 1])
    assert (image == other) is False
    assert (image != other) is True
    with pytest.raises(TypeError, match="not supported"):
        operator.lt(image, other)


def test_equal_arrays_are_different_keys(cpu_path):
    a, b = climg.upload([1, 2]), climg.upload([1, 2])
    assert {a: "a", b: "b"}[b] == "b"
    assert a in {a}
    assert b not in {a}

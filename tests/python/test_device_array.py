"""A DeviceArray is sliced, calculated with and reduced as a NumPy array is."""

import base64
import contextlib
import io
import itertools
import operator
import re

import dask.array as da
import numpy as np
import pytest
import xarray
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import basic_indices
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import climg

LAYOUTS = [((7,), None), ((4, 5, 3), "YXS"), ((3, 2, 4, 5), "TCYX"), ((2, 3, 4, 2, 3, 2), "XY")]


@contextlib.contextmanager
def costing(launches=None, downloaded=0):
    before = climg.statistics()
    yield
    after = climg.statistics()
    assert after.bytes_downloaded - before.bytes_downloaded <= downloaded
    assert after.bytes_uploaded == before.bytes_uploaded
    assert launches in (None, after.launches - before.launches)


def assert_resident(actual, expected):
    assert type(actual) is climg.DeviceArray
    assert_array_equal(actual.download(), expected, strict=True)


@pytest.mark.parametrize(("shape", "axes"), LAYOUTS)
@given(data=st.data())
def test_a_basic_index_gives_what_it_does_in_numpy(cpu_path, shape, axes, data):
    array = np.arange(np.prod(shape), dtype=np.int16).reshape(shape)
    image = climg.upload(array, axes=axes)
    for _ in range(2):
        key = data.draw(basic_indices(array.shape, allow_newaxis=True))
        image, array = image[key], array[key]
        if array.ndim == 0 or array.size == 0:
            assert_array_equal(image, array)
            return
        assert_resident(image, array)


def test_a_slice_stays_on_the_device_and_knows_what_it_is(stack):
    source = climg.ImageArray(
        stack.reshape(3, 2, 20, 31),
        axes="TCYX",
        spacing="0.5,0.25um",
        channels=["a", "b"],
        frame_interval=2,
    )
    image = climg.upload(source)
    with costing():
        part = image[::2, 1, ::-4]
    assert_resident(part, np.asarray(source)[::2, 1, ::-4])
    assert (part.axes, part.spacing, part.unit) == ("TYX", (None, 2, 0.25), "um")
    assert (part.channels, part.frame_interval) == (("b",), 4)


def test_other_indices_give_numpys_arrays_and_errors(cpu_path, stack):
    image = climg.upload(stack)
    assert type(image[1, 2, 3]) is int
    assert_array_equal(image[image > 4000], stack[stack > 4000], strict=True)
    assert_array_equal(image[:, [3, 1]], stack[:, [3, 1]], strict=True)
    assert [plane.shape for plane in image] == [(20, 31)] * 6
    for key in 6, (0, 0, 0, 0), 1.5:
        with pytest.raises(IndexError):
            image[key]
    with pytest.raises(TypeError, match="assignment"):
        image[0] = 1


def test_a_formula_is_one_kernel_and_nothing_leaves_the_device(stack):
    def correct(image, dark, flat):
        signal = image - dark
        return (abs(signal) * signal / (flat - dark + 0.5) * 1000).astype(np.int32)

    arrays = stack, stack[0] // 8, stack[1] + 600
    images = [climg.upload(array, spacing="3,1,1um") for array in arrays]
    with costing(launches=0):
        result = correct(*images)
        assert (result.shape, result.dtype, result.spacing) == (stack.shape, np.int32, (3, 1, 1))
    with costing(launches=1, downloaded=2 * result.nbytes):
        result.download()
        result.download()
    assert_resident(result, climg.fuse(correct)(*arrays))


@pytest.mark.parametrize(
    "name", ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lt", "ge", "eq"]
)
def test_operators_take_numbers_lists_and_arrays_on_either_side(cpu_path, name):
    a, function = np.array([[1, 2, 7], [4, 5, 3]], np.uint8), getattr(operator, name)
    image = climg.upload(a)
    for ours, other in [(3, 3), (2.5, 2.5), ([3, 1, 2], [3, 1, 2]), (image[0], a[0])]:
        assert_allclose(function(image, ours).download(), function(a.astype(int), other), 1e-6)
        assert_allclose(function(ours, image).download(), function(other, a.astype(int)), 1e-6)


def test_masks_combine_and_refuse_to_be_true_or_false(stack):
    image = climg.upload(stack)
    with costing(launches=1, downloaded=stack.size):
        mask = ~((image > 100) & (image < 3000)) ^ ((image == 5) | False)
        assert_resident(mask, ~((stack > 100) & (stack < 3000)) ^ (stack == 5))
    for condition in mask, mask[0]:
        with pytest.raises(ValueError, match="ambiguous"):
            bool(condition)
    with pytest.raises(TypeError, match="only on booleans"):
        image & 1


def test_a_long_loop_of_additions_needs_no_long_formula(cpu_path):
    total = climg.upload(np.zeros(3, np.float32))
    for number in range(600):
        total += climg.upload(np.full(3, number, np.float32)) if number % 3 else number
    assert total.download().tolist() == [sum(range(600))] * 3


def test_astype_rounds_and_saturates(cpu_path):
    image = climg.upload(np.array([-3, 0, 2.5, 300], np.float32))
    assert_resident(image.astype("u1"), np.array([0, 0, 3, 255], np.uint8))
    assert_resident(image.astype(bool).astype(np.int16), np.array([1, 0, 1, 1], np.int16))
    with pytest.raises(TypeError, match="float16"):
        image.astype(np.float16)


def test_arrays_of_two_contexts_are_refused_at_once(stack):
    image = climg.upload(stack)
    climg.select_device("reference", memory=1 << 30)
    with pytest.raises(ValueError, match="different contexts"):
        image + climg.upload(stack)


@pytest.mark.parametrize(("shape", "axes"), LAYOUTS)
@pytest.mark.parametrize("name", ["min", "max", "sum", "mean", "any", "all"])
def test_reductions_along_any_axes_are_numpys(cpu_path, shape, axes, name):
    array = np.random.default_rng(5).integers(-2, 3, shape).astype(np.int16)
    image, numbers = climg.upload(array, axes=axes), range(len(shape))
    choices = [None, -1, *numbers, *itertools.combinations(numbers, 2)]
    for axis, keepdims in itertools.product(choices, [False, True]):
        actual, expected = (getattr(a, name)(axis, keepdims=keepdims) for a in (image, array))
        if expected.ndim == 0:
            assert type(actual) is type(expected.item())
            assert actual == pytest.approx(expected, rel=1e-15)
        elif name == "mean":
            assert_allclose(actual.download(), expected.astype(np.float32), 1e-6, 1e-7, strict=True)
        else:
            assert_resident(actual, expected)


@pytest.mark.parametrize("dtype", ["?", "u1", "u2", "i4", "f4", "f8"])
def test_reductions_stay_on_the_device_and_sums_do_not_wrap(device, dtype):
    if not device.has_double and dtype in ("u2", "i4", "f8"):
        pytest.skip("these sums are exact only in doubles")
    array = np.random.default_rng(6).integers(0, 60000, (700, 3, 5)).astype(dtype)
    image = climg.upload(array.astype(dtype))
    with costing():
        total, highest = image.sum(0), image.max("z")
    assert_resident(total, array.astype("f8").sum(0).astype(array.sum(0).dtype))
    assert_resident(highest, array.max(0))
    assert image.sum() == array.astype("f8").sum()
    assert total.axes == "YX"


def test_normalising_by_reductions_stays_on_the_device(stack):
    image = climg.upload(stack)
    scaled = (image - image.min()) / (image.max() - image.min())
    assert type(scaled) is type(image > image.mean()) is climg.DeviceArray
    assert (scaled.min(), scaled.max()) == (0, pytest.approx(1))


@pytest.mark.parametrize("name", ["min", "max", "sum", "mean"])
def test_nan_spoils_a_reduction_as_in_numpy(name):
    array = np.array([[1, np.nan, 3], [2, 5, np.inf]], np.float32)
    assert np.isnan(getattr(climg.upload(array), name)())
    assert_resident(getattr(climg.upload(array), name)(0), getattr(array, name)(0))


def test_a_wrong_axis_is_refused(cpu_path, stack):
    with pytest.raises(np.exceptions.AxisError):
        climg.upload(stack).max(3)
    for axis in "t", (0, -3):
        with pytest.raises(ValueError, match="axis is"):
            climg.upload(stack).max(axis)


def test_mixed_with_numpy_it_gives_numpys_arrays(cpu_path, stack):
    calls = [
        lambda a: a + stack,
        lambda a: stack - a,
        lambda a: a * np.float32(2),
        lambda a: np.float64(2) * a,
        lambda a: np.uint8(3) * a,
        lambda a: a // np.array(3),
        lambda a: np.sqrt(a),
        lambda a: np.clip(a, 1, 9),
        lambda a: np.transpose(a),
        lambda a: np.array([a, a]),
        lambda a: xarray.DataArray(a).data,
        *(getattr(np, name) for name in ("min", "max", "sum", "mean", "any", "all", "median")),
        lambda a: np.max(a, axis=0),
        lambda a: np.mean(a, 1, keepdims=True),
        lambda a: np.sum(a, 1, np.uint16),
    ]
    for call in calls:
        actual, expected = call(climg.upload(stack)), call(stack)
        assert type(actual) is type(expected)
        assert_array_equal(actual, expected, strict=True)
    assert_array_equal((climg.upload(stack) + da.from_array(stack)).compute(), 2 * stack)


def thumbnail_of(image):
    page = image._repr_html_()
    png = base64.b64decode(re.search('base64,([^"]+)', page)[1])
    return page, np.asarray(Image.open(io.BytesIO(png)))


def test_a_notebook_shows_a_thumbnail_with_axes_and_voxel_size():
    pixels = np.zeros((2, 5, 1024, 512), np.uint16)
    pixels[0, 3, :512] = pixels[1, 1, :, :256] = 900
    names = ["<b>DAPI", "GFP"]
    image = climg.upload(climg.ImageArray(pixels, spacing="2,0.25,0.25um", channels=names))
    with costing(downloaded=pixels.nbytes // 30):
        page, picture = thumbnail_of(image)
    for words in "C 2, Z 5, Y 1024, X 512", "z 2, y 0.25, x 0.25 µm", "&lt;b&gt;DAPI, GFP":
        assert words in page
    assert "width:128px;height:256px" in page
    corners = picture[[0, 0, -1, -1], [0, -1, 0, -1]].tolist()
    assert corners == [[255, 255, 255], [0, 255, 0], [255, 0, 255], [0, 0, 0]]


@pytest.mark.parametrize(("shape", "axes"), [*LAYOUTS, ((4, 5), "ZX"), ((4, 5), "ZY"), ((1,), "X")])
@pytest.mark.parametrize("value", [True, np.nan, 7])
def test_any_array_has_a_thumbnail(cpu_path, shape, axes, value):
    assert thumbnail_of(climg.upload(np.full(shape, value), axes=axes))[1].shape[2] == 3


@pytest.mark.parametrize("dtype", ["u1", "i1", "u4", "i4", "u8", "i8", "f4"])
def test_floor_division_and_remainders_are_numpys(everywhere, dtype):
    limits = np.iinfo(dtype) if dtype != "f4" else np.iinfo("i2")
    values = [0, 1, 2, 7, 100, limits.max, limits.min + 1] + [-1, -2, -7] * (dtype[0] != "u")
    a = np.array(values + [0.1, -2.5, np.inf, np.nan] * (dtype == "f4"), dtype)
    with np.errstate(all="ignore"):
        for name, sign in ("floor_divide", "//"), ("remainder", "%"):
            expected = getattr(np, name)(a[:, None], a)
            actual = climg.calc(f"a {sign} b", a=a[:, None], b=a)
            assert_array_equal(actual, expected, strict=True)

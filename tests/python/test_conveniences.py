"""The spellings that people try, DLPack, and progress."""

import functools
import io

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from tqdm import tqdm

import climg

pytestmark = pytest.mark.usefixtures("cpu_path")


def test_choices_have_their_usual_other_names(stack):
    assert_array_equal(climg.project(stack, "Z", reduction="max")[0], stack.max(0))
    assert_array_equal(climg.project(stack, reduction="min")[0], stack.min(0))
    for word, meant in ("disk", "ball"), ("square", "box"):
        actual, expected = (climg.maximum(stack, 2, footprint=name) for name in (word, meant))
        assert_array_equal(actual, expected)


@pytest.mark.parametrize("axes", [None, "TYX", "YXS", "XCZ"])
@pytest.mark.parametrize("axis", [0, 1, np.int8(2), -1])
@pytest.mark.parametrize("kind", [np.asarray, climg.upload, da.from_array])
def test_an_axis_may_be_a_number_and_may_be_dropped(stack, axes, axis, kind):
    image = kind(stack)
    for keepdims in True, False:
        result = climg.project(image, axis, keepdims=keepdims, axes=axes)
        assert type(result) is type(image)
        assert_array_equal(np.asarray(result), stack.max(axis, keepdims=keepdims), strict=True)
    assert_array_equal(np.asarray(climg.flip(image, axis, axes=axes)), np.flip(stack, axis))
    joined = climg.concatenate([image, image], axis, axes=axes)
    assert_array_equal(np.asarray(joined), np.concatenate([stack, stack], axis))


def test_a_dropped_axis_is_not_in_out_either(stack):
    out = np.empty((6, 31), np.uint16)
    assert climg.project(stack, "y", keepdims=False, out=out) is out
    assert_array_equal(out, stack.max(1))
    with pytest.raises(ValueError, match="out has 3 axes; expected 2"):
        climg.project(stack, "y", keepdims=False, out=out[:, None])


def test_a_wrong_axis_is_refused(stack):
    with pytest.raises(np.exceptions.AxisError):
        climg.project(stack, 3)
    with pytest.raises(ValueError, match="axis is 'w'"):
        climg.project(stack, "w")
    with pytest.raises(TypeError, match=r"axis is \(0, 1\)"):
        climg.project(stack, (0, 1))


def test_dtype_is_another_name_for_type(stack):
    assert climg.gaussian(stack, 1, dtype=np.float32).dtype == np.float32
    assert climg.cast(stack, dtype="u1").dtype == np.uint8
    assert climg.distance(stack, dtype=float).dtype == np.float64
    assert climg.calc("a / 2", a=stack, dtype=np.int16).dtype == np.int16
    with pytest.raises(TypeError, match="expected one of them"):
        climg.cast(stack, "u1", dtype="u2")
    with pytest.raises(ValueError, match="needs a value for type"):
        climg.cast(stack)


def test_a_formula_may_still_have_variables_of_those_names():
    assert climg.calc("progress * dtype", progress=[2, 3], dtype=2).tolist() == [4, 6]
    assert climg.fuse(lambda a, progress: a * progress)([2, 3], progress=2).tolist() == [4, 6]


def test_samples_beside_channels_are_kept_apart_too(stack):
    image = stack.reshape(2, 3, 4, 31, 5)
    expected = climg.maximum(np.moveaxis(image, 4, 0), 1)
    assert_array_equal(climg.maximum(image, 1, axes="CZYXS"), np.moveaxis(expected, 0, 4))


class Lender:
    def __init__(self, array, device=None):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__ if device is None else lambda: device


def test_whatever_has_dlpack_goes_in(stack):
    lent = Lender(stack[:, ::2])
    assert_array_equal(climg.flip(lent), stack[:, ::2, ::-1], strict=True)
    assert_array_equal(climg.upload(lent).download(), stack[:, ::2], strict=True)
    assert_array_equal(climg.calc("a + 1", a=lent), stack[:, ::2] + 1)
    assert_array_equal(climg.ndimage.maximum_filter(lent, 1), stack[:, ::2])
    assert_array_equal(climg.maximum(stack, mask=Lender(np.ones((1, 1), "u1"))), stack)
    with pytest.raises(TypeError, match="copy it to the CPU"):
        climg.flip(Lender(stack, device=(2, 0)))


CALLS = {
    "image": lambda image, **options: climg.sobel(image, **options),
    "stages": lambda image, **options: climg.threshold(image, **options),
    "table": lambda image, **options: climg.summarize(image, **options),
    "formula": lambda image, **options: climg.calc("a * 2", a=image, **options),
    "fused": lambda image, **options: climg.fuse(abs)(image, **options),
}


@pytest.fixture
def large():
    """It is done in tiles, since its byte order keeps the device from using it in place."""
    climg.select_device(memory=1 << 20)
    return np.random.default_rng(1).integers(0, 4096, (30, 200, 300)).astype(">u2")


@pytest.mark.parametrize("name", CALLS)
def test_progress_rises_to_one_and_may_cancel(large, name):
    fractions = []
    CALLS[name](large, progress=fractions.append)
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    assert len(set(fractions)) > 3

    def cancel(done):
        if done > 0.3:
            raise InterruptedError(done)

    with pytest.raises(InterruptedError) as raised:
        CALLS[name](large, progress=cancel)
    assert raised.value.args[0] < 1


def test_progress_may_be_tqdm_or_one_of_its_bars(large):
    screen = io.StringIO()
    climg.sobel(large, progress=functools.partial(tqdm, file=screen))
    assert screen.getvalue().splitlines()[-1].startswith("100%")
    for total in None, 7:
        with tqdm(total=total, file=screen) as bar:
            climg.sobel(climg.upload(large[:2]), progress=bar)
            assert bar.n == bar.total == (total or 100)


def test_progress_that_cannot_be_reported_is_refused(stack):
    with pytest.raises(TypeError, match="progress is True; expected a function"):
        climg.sobel(stack, progress=True)
    with pytest.raises(TypeError, match="ProgressBar"):
        climg.sobel(da.from_array(stack), progress=print)

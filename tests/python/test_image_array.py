"""Metadata follows a NumPy array, or is dropped. It is never wrong."""

import copy
import pickle

import dask.array as da
import numpy as np
import pytest
from examples import ENTRIES, assert_same, calls_of
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import basic_indices
from numpy.testing import assert_array_equal

import climg

SHAPE, NAMES = (4, 3, 5, 6, 7), ("a", "b", "c")
STEPS = {"T": 10, "Z": 3, "Y": 2, "X": 0.5}


def image():
    """Each pixel holds its own index."""
    pixels = np.arange(np.prod(SHAPE)).reshape(SHAPE)
    return climg.ImageArray(pixels, spacing="3,2,0.5um", channels=NAMES, frame_interval=10)


def described(array):
    return array.axes, array.spacing, array.unit, array.channels, array.frame_interval


def assert_true_or_silent(array):
    """Whatever it says of each axis is what the pixels along that axis show."""
    if getattr(array, "axes", None) is None:
        return
    steps = dict(zip("TZYX", (array.frame_interval, *array.spacing), strict=True))
    origins = np.array(np.unravel_index(np.asarray(array), SHAPE))
    for axis, letter in enumerate(array.axes):
        for moves in np.diff(origins, axis=axis + 1).reshape(5, -1).T[:: array.size // 3 + 1]:
            assert np.flatnonzero(moves).tolist() == ["TCZYX".index(letter)]
            assert letter == "C" or steps[letter] in (None, abs(moves.sum()) * STEPS[letter])
    along = np.moveaxis(origins[1], array.axes.index("C"), 0) if "C" in array.axes else [origins[1]]
    assert array.channels in ((), tuple(NAMES[channel.flat[0]] for channel in along))


@given(data=st.data())
def test_no_chain_of_slices_and_transpositions_leaves_wrong_metadata(data):
    array, plain = image(), np.asarray(image())
    for _ in range(3):
        key = data.draw(basic_indices(array.shape, min_dims=1, allow_newaxis=True))
        order = data.draw(st.permutations(range(plain[key].ndim)))
        array, plain = array[key].transpose(order), plain[key].transpose(order)
        assert_array_equal(array, plain)
        assert_true_or_silent(array)


def resized(array):
    array = array.copy()
    array.shape = (4, 3, 5, 7, 6)
    return array


MOVES = {
    "T": lambda a: a.T,
    "swapaxes": lambda a: a.swapaxes(-1, 1),
    "moveaxis": lambda a: np.moveaxis(a, 1, -1),
    "rot90": lambda a: np.rot90(a, axes=(2, 4)),
    "flip": lambda a: np.flip(a, 1),
    "squeeze": lambda a: np.squeeze(a[:1, 1:2]),
    "iteration": lambda a: list(a)[2],
    "split": lambda a: np.split(a, 3, 1)[1],
    "copy": copy.deepcopy,
    "pickle": lambda a: pickle.loads(pickle.dumps(a[:, 1:].T)),
    "astype": lambda a: a.astype(np.int32),
    "ufunc": lambda a: np.clip(a.T, 0, None),
}
OTHER_MOVES = {
    "reshape": lambda a: a.reshape(4, 3, 5, 7, 6),
    "in place": resized,
    "list": lambda a: a[:, [2, 0, 1]],
    "take": lambda a: a.take([2, 0, 1], 1),
    "roll": lambda a: np.roll(a, 1, 1),
    "repeat": lambda a: a.repeat(2, -1),
    "concatenate": lambda a: np.concatenate([a, a], 1),
    "sort": lambda a: np.sort(a[:, ::-1], 1),
    "diagonal": lambda a: a.diagonal(0, 2, 3),
    "mT": lambda a: np.asanyarray(a[..., :6]).__getattribute__("mT"),
}


@pytest.mark.parametrize("name", MOVES)
def test_metadata_follows_the_usual_moves(name):
    moved = MOVES[name](image())
    assert_array_equal(moved, MOVES[name](np.asarray(image())))
    assert (moved.unit, bool(moved.channels)) == ("um", True)
    assert_true_or_silent(moved)


@pytest.mark.parametrize("name", OTHER_MOVES)
def test_other_moves_drop_it(name):
    assert getattr(OTHER_MOVES[name](image()), "axes", None) is None


def test_arithmetic_keeps_what_the_operands_agree_on():
    a = image()
    assert described(a * 2.5 + a[0, 0, 0]) == described(a)
    assert described(a[:, 0] - a[:, 1]) == ("TZYX", (3, 2, 0.5), "um", (), 10)
    assert (a[..., :6:2] - a[..., :3]).spacing == (None, None, None)
    assert type(a[..., :6] + a[..., :6].swapaxes(3, 4)) is np.ndarray
    before = a
    a -= a[:, ::-1]
    assert a is before
    assert (a.axes, a.channels) == ("TCZYX", ())


def test_reductions_lose_their_axes():
    a = image()
    assert described(a.max(axis=2)) == ("TCYX", (3, 2, 0.5), "um", NAMES, 10)
    assert described(a.mean((0, 1))) == ("ZYX", (3, 2, 0.5), "um", (), None)
    assert a.sum(1, keepdims=True).channels == ()
    assert type(a.sum((2, 3, 4))) is np.ndarray
    for value in a.max(), a.mean(), a.std(), np.median(a), np.percentile(a, 9), a[0, 0, 0, 0, 0]:
        assert isinstance(value, np.generic)


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_every_operation_passes_it_on_as_on_the_device(cpu_path, stack, entry):
    pixels, spacing = np.stack([stack, stack[::-1], stack // 2]), "0.25,0.125,0.1um"
    source = climg.ImageArray(pixels, spacing=spacing, channels=NAMES)
    for call in calls_of(entry):
        result = call(source)
        assert_same(result, call(pixels, spacing=spacing))
        if not isinstance(result, dict):
            assert described(result) == described(call(climg.upload(source)))


def test_operations_use_it_and_update_it(cpu_path):
    a = image().astype(np.float32)
    assert described(climg.crop(a, c="b", t="::2")) == ("TCZYX", (3, 2, 0.5), "um", ("b",), 20)
    assert climg.isotropic(a[0, 0]).spacing == (0.5, 0.5, 0.5)
    assert climg.concatenate([a[:, 2], a[:, 0]]).channels == ("c", "a")
    assert_array_equal(climg.maximum(a[:, 0, 0], 1), climg.maximum(np.asarray(a)[:, 0, 0], (1, 1)))
    assert described(climg.project(a.T, keepdims=False)) == ("XYCT", *described(a)[1:])
    assert described(climg.calc("a / b", a=a.T, b=a[0, 0, 0] + 1)) == described(a.T)
    assert climg.flip(a, "c", out=a).channels == ("c", "b", "a")


def test_arguments_replace_it(cpu_path):
    a = image()[0]
    assert climg.flip(a, spacing=(4, 1, 1)).spacing == (4, 1, 1)
    assert described(climg.flip(a, axes="TZYX")) == ("TZYX", (3, 2, 0.5), "um", (), None)


@pytest.mark.parametrize("kind", [np.asanyarray, climg.upload])
def test_each_size_stays_with_its_axis_when_the_axes_are_renamed(cpu_path, kind):
    a = image()[0, 0]
    assert climg.flip(kind(a.transpose(1, 0, 2)), axes="ZYX").spacing == (2, 3, 0.5)
    assert climg.ImageArray(kind(a).max(axis=1), axes="YX").spacing[1:] == (3, 0.5)
    assert climg.flip(kind(image()[:, 0, 0]), axes="ZYX").spacing == (None, 2, 0.5)


def test_sizes_that_were_uploaded_without_axes_belong_to_their_letters(cpu_path, stack):
    assert climg.flip(climg.upload(stack, spacing=(3, 2, 1)), axes="XYZ").spacing == (3, 2, 1)


def test_a_voxel_size_brings_its_unit_along(cpu_path, stack):
    spacing = pickle.loads(pickle.dumps(image().spacing))
    assert climg.ImageArray(stack, spacing=spacing).unit == "um"
    lazy, in_nm = da.from_array(stack), climg.ImageArray(stack, spacing="3,2,0.5nm").spacing
    wide, narrow = (climg.maximum(lazy, "2nm", spacing=given) for given in (in_nm, spacing))
    assert (wide > narrow).any().compute()


def test_an_out_forgets_what_it_knew_of_other_pixels(cpu_path):
    assert climg.flip(np.asarray(image()), "c", out=image()).axes is None
    flat = image()[:, :, 0]
    assert climg.project(np.asarray(image()), keepdims=False, out=flat).axes is None
    plain = np.asarray(image())
    for source in plain, climg.upload(plain):
        assert climg.calc("a + 1", a=source, out=image()).axes is None
    assert climg.warp(plain, np.zeros((2, 6, 7)), out=image()).axes is None


def test_a_plain_array_beside_it_has_its_voxel_size(cpu_path):
    intensity = image()[0, 0]
    table = climg.measure(np.ones(intensity.shape, np.uint8), intensity, columns="area")
    assert table["area"].tolist() == [intensity.size * 3 * 2 * 0.5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"channels": ["a", "b"]}, "got 2 channel names; expected 1, since .* axes ZYX"),
        ({"frame_interval": 0}, "frame_interval is 0"),
        ({"frame_interval": "2s"}, "frame_interval is '2s'; expected a number"),
        ({"spacing": "1 parsec"}, "spacing is"),
        ({"axes": "QYX"}, "axes is"),
    ],
)
def test_wrong_metadata_is_refused(stack, options, message):
    with pytest.raises(ValueError, match=message):
        climg.ImageArray(stack, **options)

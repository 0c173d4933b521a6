"""Thresholds against scikit-image, and the other statistics against NumPy."""

from fractions import Fraction

import numpy as np
import pytest
import skimage.filters
from numpy.testing import assert_allclose, assert_array_equal

import climg

METHODS = ["otsu", "li", "triangle", "yen", "isodata"]
TYPES = "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float32 float64".split()


@pytest.fixture(params=["device", "cpu-path"], autouse=True)
def both_paths(request, device):
    if request.param == "cpu-path":
        climg.select_device("reference")


def two_classes(dtype, seed=0, shape=(5, 60, 70)):
    """A dark background with a brighter fifth, as values that `dtype` holds."""
    random = np.random.default_rng(seed)
    bright = random.random(shape) < 0.2
    values = np.where(bright, random.normal(75, 12, shape), random.gamma(4, 5, shape)).clip(0, 120)
    dtype = np.dtype(dtype)
    scale = 1 if dtype.itemsize == 1 else 0.01 if dtype.kind == "f" else 9
    return (scale * (values - 40 * (dtype.kind != "u"))).astype(dtype)


def exact_otsu(image):
    """The first value with the greatest variance between its classes, in exact arithmetic."""
    values, counts = np.unique(image, return_counts=True)
    pixels, sums = np.cumsum(counts).tolist(), np.cumsum(values.astype(object) * counts)
    variances = [
        Fraction((total * pixels[-1] - sums[-1] * count) ** 2, count * (pixels[-1] - count))
        for count, total in zip(pixels[:-1], sums, strict=False)
    ]
    return values[variances.index(max(variances))]


@pytest.mark.parametrize(
    "dtype", ["uint8", "int8", "uint16", "int16", "int32", "float32", "float64"]
)
@pytest.mark.parametrize("method", METHODS)
def test_levels_and_masks_are_scikit_images(dtype, method):
    for seed in range(3):
        image = two_classes(dtype, seed)
        # scikit-image overflows in the narrowest signed type, and adds in float32 for Otsu.
        expected = getattr(skimage.filters, f"threshold_{method}")(
            image.astype(np.int16) if dtype == "int8" else image
        )
        if method == "otsu" and image.dtype.kind != "f":
            assert abs(int(expected) - int(exact_otsu(image))) <= 2
            expected = exact_otsu(image)
        [level] = climg.threshold_level(image, method)["level"]
        if image.dtype.kind != "f":
            assert level == pytest.approx(expected, rel=1e-12)
        else:
            # Li's method gets 65,536 bins in place of the floats themselves.
            assert level == pytest.approx(
                expected, abs=float(np.ptp(image)) * (2e-5 if method == "li" else 2e-7)
            )
        assert_array_equal(climg.threshold(image, method), image > level, strict=True)


def test_each_frame_and_channel_has_its_own_level():
    image = np.stack([two_classes("uint16", seed) + 100 * seed for seed in range(6)])
    image = image.reshape(3, 2, *image.shape[1:])
    table = climg.threshold_level(image)
    assert list(table) == ["t", "c", "level"]
    assert list(zip(table["t"], table["c"], strict=True)) == list(np.ndindex(3, 2))
    assert table["level"].tolist() == [exact_otsu(image[at]) for at in np.ndindex(3, 2)]
    assert_array_equal(climg.threshold(image), image > table["level"].reshape(3, 2, 1, 1, 1))


def test_tiny_and_lopsided_images_have_sensible_thresholds():
    assert climg.threshold_level(np.array([1, 2]))["level"].tolist() == [1]
    lone = np.zeros((9, 9), np.float32)
    lone[4, 5] = 0.003
    assert_array_equal(climg.threshold(lone), lone > 0)
    for method in METHODS:
        assert not climg.threshold(np.full(5, 7, np.uint8), method).any()
        assert not climg.threshold(np.full(5, 0.5, np.float32), method).any()


def test_nan_is_background_and_does_not_move_the_level():
    image = two_classes("float32").ravel()
    holed = np.concatenate([image, np.full(500, np.nan, np.float32)])
    assert_array_equal(climg.threshold(holed), [*climg.threshold(image), *[False] * 500])
    with pytest.raises(ValueError, match="nothing but NaN"):
        climg.threshold(holed[-500:])


def test_a_given_level_compares_as_numpy_does():
    assert climg.threshold(np.float32([0.1, 0.2]), level=0.1).tolist() == [False, True]
    assert climg.threshold(np.uint8([0, 255]), level=-3).all()
    assert climg.threshold(np.int64([2**62, 2**62 + 1]), level=2**62).tolist() == [False, True]


@pytest.mark.parametrize("dtype", TYPES)
def test_a_summary_is_numpys(dtype):
    image = two_classes(dtype)
    table = climg.summarize(image, percentiles=(0, 50, 99.9))
    wide = image.astype(np.float64)
    expected = {"t": 0, "c": 0, "count": image.size, "min": image.min(), "max": image.max()}
    expected |= {"sum": wide.sum(), "mean": wide.mean(), "std": wide.std()}
    expected |= {f"p{percent}": np.percentile(wide, percent) for percent in (0, 50, 99.9)}
    assert list(table) == list(expected)
    for name, value in expected.items():
        assert_allclose(table[name], [value], rtol=1e-12, err_msg=name)


def test_a_summary_skips_nan_and_adds_integers_exactly():
    table = climg.summarize(np.float32([1, np.nan, 3]), percentiles=50)
    assert [table[name][0] for name in ("count", "min", "sum", "std", "p50")] == [2, 1, 4, 1, 2]
    nothing = climg.summarize(np.float32([np.nan]))
    assert nothing["count"][0] == 0 and np.isnan(nothing["mean"][0])
    assert climg.summarize(np.int64([2**60, 1, 2]))["sum"].tolist() == [2**60 + 3]


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "float32", "float64"])
@pytest.mark.parametrize("options", [{}, {"bins": 7}, {"bins": 30, "range": (-0.3, 60)}], ids=str)
def test_a_histogram_is_numpys(dtype, options):
    image = two_classes(dtype)
    table = climg.histogram(image, **options)
    counts, edges = np.histogram(image, **{"bins": 256} | options)
    assert_array_equal(table["count"], counts)
    assert_array_equal(table["low"], edges[:-1])
    assert_array_equal(table["high"], edges[1:])


@pytest.mark.parametrize("dtype", ["uint16", "int32", "float32"])
def test_rescale_maps_one_range_for_all_frames_of_a_channel(dtype):
    image = two_classes(dtype, shape=(3, 2, 1, 40, 50))
    image[1] *= 2
    wide = image.astype(np.float64)
    low, high = np.percentile(wide, (1, 99), axis=(0, 2, 3, 4), keepdims=True)
    share = ((wide - low) / (high - low)).clip(0, 1)
    assert_allclose(climg.rescale(image, (1, 99), type=np.float32), share, atol=1e-6)
    assert np.abs(climg.rescale(image, (1, 99), type=np.uint8) - 255 * share).max() <= 0.5001
    ramp = climg.rescale(np.array([0, 10, 20, 30], dtype), range=(10, 20), type=np.int8)
    assert ramp.tolist() == [-128, -128, 127, 127]


@pytest.mark.parametrize("axis", range(5))
def test_projections_along_every_axis_are_numpys(axis):
    image = two_classes("float32", shape=(4, 3, 5, 6, 70)) + 1000
    for reduction, function in {"maximum": np.max, "mean": np.mean, "std": np.std}.items():
        expected = function(image.astype(np.float64), axis, keepdims=True)
        assert_allclose(
            climg.project(image, "tczyx"[axis], reduction=reduction), expected, atol=2e-4
        )

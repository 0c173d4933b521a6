"""The linear and rank filters, and structures with heights, in chosen cases."""

import dask.array as da
import numpy as np
import pytest
import scipy.ndimage
from numpy.testing import assert_allclose, assert_array_equal

import climg
from climg import ndimage

pytestmark = pytest.mark.filterwarnings("error::climg.Notice")

RING = np.array([[[1, 1, 1], [1, 0, 1], [1, 1, 1]]])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("convolve", {"weights": RING / 8, "origin": (0, 1, -1)}),
        ("correlate1d", {"weights": [1, 2, 3, 4], "axis": 0}),
        ("uniform_filter", {"size": (2, 3, 6)}),
        ("median_filter", {"size": (1, 3, 3)}),
        ("percentile_filter", {"percentile": 30, "footprint": RING}),
        ("grey_dilation", {"structure": RING * 5}),
        ("sobel", {"axis": 1, "output": np.int32}),
        ("laplace", {"output": np.int16}),
    ],
)
def test_integer_results_on_the_device_are_exactly_scipys(stack, name, options):
    expected = getattr(scipy.ndimage, name)(stack, **options)
    for kind in (np.asarray, climg.upload, lambda image: da.from_array(image, (6, 10, 16))):
        actual = getattr(ndimage, name)(kind(stack), **options)
        assert_array_equal(np.asarray(actual), expected, strict=True)


def test_a_nan_spoils_only_the_means_whose_window_holds_it():
    """scipy#7818"""
    row = np.ones(12)
    row[4] = np.nan
    assert_array_equal(ndimage.uniform_filter(row, 3), [1] * 3 + [np.nan] * 3 + [1] * 6)


@pytest.mark.parametrize("dtype", ["u1", "i2", "u2", "i4", "i8"])
def test_the_mean_of_equal_integers_is_that_integer(cpu_path, dtype):
    """scipy#6930"""
    for value in (1, min(np.iinfo(dtype).max, 2**31)):
        image = np.full((7, 7), value, dtype)
        for size in range(2, 50):
            assert_array_equal(ndimage.uniform_filter(image, size), image, strict=True)
            weights = np.full(size, 1 / size)
            modest = np.full_like(image, min(value, 2**23))
            assert_array_equal(ndimage.convolve1d(modest, weights), modest)


@pytest.mark.parametrize("mode", ["reflect", "mirror", "nearest", "wrap"])
def test_the_median_of_one_pixel_is_that_pixel(cpu_path, mode):
    """scipy#23075"""
    assert ndimage.median_filter([2], size=5, mode=mode).tolist() == [2]


@pytest.mark.parametrize("dtype", ["u1", "i4", "f4"])
def test_a_structure_of_ones_is_no_footprint(cpu_path, dtype):
    """cupy#9756"""
    image = (np.eye(5) * 3 + 1).astype(dtype)
    for name in ("white_tophat", "grey_erosion"):
        expected = getattr(scipy.ndimage, name)(image, structure=np.ones((3, 3)))
        actual = getattr(ndimage, name)(image, structure=np.ones((3, 3)))
        assert_array_equal(actual, expected, strict=True)


def test_heights_do_not_wrap_round_in_a_mask(cpu_path):
    mask, output = np.eye(5, dtype=bool), np.empty((5, 5))
    assert_array_equal(ndimage.white_tophat(mask, structure=np.ones((3, 3)), output=output), mask)
    assert not ndimage.grey_erosion(mask, structure=np.ones((3, 3))).any()


def test_a_height_of_minus_infinity_leaves_a_pixel_out(cpu_path, stack):
    image, heights = stack.astype(float), np.where(RING, 2.5, -np.inf)
    expected = scipy.ndimage.grey_opening(image, structure=heights)
    assert_array_equal(ndimage.grey_opening(image, structure=heights), expected)


@pytest.mark.parametrize(
    ("name", "image", "options", "expected"),
    [
        pytest.param(*case, id=difference)
        for difference, case in {
            "a negative derivative is clipped": ("sobel", np.uint8([9, 5, 0, 7]), {}, [0, 0, 2, 7]),
            "a weight of 0 stops NaN": ("sobel", [1, np.nan, 4], {}, [np.nan, 3, np.nan]),
            "tiny weights count": ("correlate", [1e20], {"weights": [1e-20]}, [1]),
            "a median skips NaN": ("median_filter", [1, np.nan, 1], {"size": 3}, [1, 1, 1]),
            "a line's footprint may have holes": (
                "median_filter",
                [1, 9, 9, 2, 3],
                {"footprint": [1, 0, 0, 1, 1], "mode": "wrap"},
                [9, 3, 2, 3, 9],
            ),
            "heights lose their fraction on integers": (
                "grey_erosion",
                [5, 5],
                {"structure": [1.9, 0, 0]},
                [4, 4],
            ),
            "an erosion is clipped": ("grey_erosion", np.uint8([1, 9]), {"structure": [2]}, [0, 7]),
        }.items()
    ],
)
def test_scipys_artefacts_are_not_copied(cpu_path, name, image, options, expected):
    assert_allclose(getattr(ndimage, name)(image, **options), expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("convolve", {"weights": np.ones((0, 3))}, "empty"),
        ("correlate1d", {"weights": [1, np.nan]}, "finite"),
        ("convolve", {"weights": [[np.inf]]}, "finite"),
        ("grey_erosion", {"structure": [[0, np.nan]]}, "finite"),
        ("percentile_filter", {"percentile": 100.5, "size": 3}, "100.5"),
        ("percentile_filter", {"percentile": np.nan, "size": 3}, "NaN"),
        ("rank_filter", {"rank": 9, "size": 3}, "9 pixels"),
        ("median_filter", {"size": 10**7}, "expected"),
        ("uniform_filter", {"size": (3, 10**7)}, "expected"),
        ("map_coordinates", {"coordinates": np.zeros((3, 4, 5))}, "axis of length 2"),
    ],
)
def test_bad_input_is_refused_before_any_work(name, options, message):
    output, launches = np.full((4, 5), 7.0), climg.statistics().launches
    with pytest.raises((ValueError, RuntimeError), match=message):
        getattr(ndimage, name)(np.ones((4, 5)), output=output, **options)
    assert (output == 7).all()
    assert climg.statistics().launches == launches


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("convolve", {"weights": RING}),
        ("uniform_filter", {}),
        ("median_filter", {"size": 3}),
        ("sobel", {}),
        ("laplace", {"mode": ["wrap"] * 3}),
        ("gaussian_gradient_magnitude", {"sigma": 1}),
        ("morphological_laplace", {"size": 3}),
        ("spline_filter1d", {}),
    ],
)
def test_an_image_may_be_empty_or_its_own_output(cpu_path, stack, name, options):
    function, image = getattr(ndimage, name), stack.astype(float)
    assert function(image[:, :0], **options).shape == (6, 0, 31)
    expected = getattr(scipy.ndimage, name)(image, **options)
    assert function(image, output=image, **options) is image
    assert_allclose(image, expected, rtol=0, atol=1e-8)

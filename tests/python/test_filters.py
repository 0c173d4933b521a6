"""The linear and rank filters, against SciPy, scikit-image and exact arithmetic."""

import math
from fractions import Fraction

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage import filters, morphology

import climg

BORDERS = ["reflect", "constant", "nearest", "mirror", "wrap"]
INTEGERS = [f"{sign}int{bits}" for sign in ("u", "") for bits in (8, 16, 32, 64)]
LOPSIDED = np.array([[1, 0, 0, 1], [0, 0, 0, 0], [0, 1, 1, 1]], bool)


def noise(shape, dtype="float64", seed=0):
    rng = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return rng.normal(0, 100, shape).astype(dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def windows(image, size, mode="symmetric", **more):
    """Each pixel's neighbours along a last axis."""
    padded = np.pad(image, [(n // 2, (n - 1) // 2) for n in size], mode, **more)
    return sliding_window_view(padded, size).reshape(*image.shape, -1)


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("percent", [0, 12.5, 50, 99, 100])
def test_percentiles_are_scipys(cpu_path, border, percent):
    image = noise((5, 9, 11), "int16")
    for mask, origin in [(LOPSIDED[None], (0, 1, -2)), (np.ones((2, 3, 4)), (-1, 0, 1))]:
        assert_array_equal(
            climg.percentile(image, percent, mask=mask, origin=origin, border=border, fill=7),
            ndimage.percentile_filter(
                image, percent, footprint=mask, origin=origin, mode=border, cval=7
            ),
            strict=True,
        )


def test_medians_of_every_size_are_scipys():
    image = noise((60, 150), "uint16")
    for size in (2, 3, 8, 9, 16, 33, 51):
        assert_array_equal(climg.median(image, size=size), ndimage.median_filter(image, size))


def test_a_median_is_the_same_in_tiles(everywhere):
    image = noise((9, 40, 50), "uint16")
    assert_array_equal(
        climg.median(image, 2, footprint="ball", border="wrap"),
        ndimage.median_filter(image, footprint=morphology.ball(2), mode="wrap"),
    )


def test_the_largest_footprints_are_exact():
    image = noise((2, 3, 5), "uint16")
    for size in [(53, 53, 53), (4, 9, 4095)]:
        ranked = np.sort(windows(image, size))
        assert_array_equal(climg.median(image, size=size), ranked[..., math.prod(size) // 2])


@pytest.mark.parametrize("size", [(3, 3), (9, 8)])
def test_a_percentile_skips_nan(everywhere, size):
    image = noise((40, 70), "float32")
    image[noise(image.shape, seed=1) > 60] = np.nan
    image[:12, :12], image[20, 20], image[30, 30] = np.nan, np.inf, -np.inf
    ranked = np.sort(windows(image, size))
    ranks = np.count_nonzero(~np.isnan(ranked), -1, keepdims=True) * 30 // 100
    expected = np.take_along_axis(ranked, ranks, -1)[..., 0]
    assert np.isnan(expected[0, 0])
    assert_array_equal(climg.percentile(image, 30, size=size), expected)


def test_a_ball_counts_every_pixel_beyond_a_small_image(cpu_path):
    image = noise((3, 4), "uint8")
    under = windows(image, (19, 19), "edge")[..., morphology.disk(9).ravel() > 0]
    options = {"radius": 9, "footprint": "ball", "border": "nearest"}
    assert_array_equal(climg.median(image, **options), np.median(under, -1))
    assert_allclose(climg.mean(image, **options, type="float64"), under.mean(-1))


def test_the_median_of_one_pixel_is_that_pixel():
    assert climg.median(np.array([2], np.uint16), size=(1, 5)).tolist() == [2]


def exact_means(under):
    """Rounded once, with halves away from zero."""
    means = [Fraction(sum(map(int, row)), len(row)) for row in under.reshape(-1, under.shape[-1])]
    whole = [int(abs(mean) + Fraction(1, 2)) * (1 if mean > 0 else -1) for mean in means]
    return np.array(whole, under.dtype).reshape(under.shape[:-1])


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integer_means_are_exact(cpu_path, dtype):
    image, limits = noise((4, 7, 9), dtype), np.iinfo(dtype)
    image[:2, :3], image[2:, :3] = limits.min, limits.max
    for fill in (limits.min, limits.max):
        under = windows(image, (2, 3, 4), "constant", constant_values=np.array(fill, dtype))
        options = {"border": "constant", "fill": fill}
        assert_array_equal(climg.mean(image, size=(2, 3, 4), **options), exact_means(under))
        mask = np.stack([LOPSIDED, ~LOPSIDED])
        assert_array_equal(
            climg.mean(image, mask=mask, **options), exact_means(under[..., mask.ravel()])
        )


@pytest.mark.parametrize("dtype", ["int16", "int64"])
def test_integer_means_are_exact_everywhere(everywhere, dtype):
    image = noise((60, 70), dtype)
    assert_array_equal(climg.mean(image, size=(2, 3)), exact_means(windows(image, (2, 3))))


def test_the_mean_of_ones_is_one():
    for dtype in ("int16", "float32"):
        assert_array_equal(climg.mean(np.ones((20, 40), dtype), size=6), 1)


def test_nan_spoils_only_the_means_that_hold_it(everywhere):
    image = noise((50, 60), "float32")
    image[20, 30] = np.nan
    under = windows(image, (3, 4))
    assert_allclose(climg.mean(image, size=(3, 4)), under.mean(-1), atol=1e-4)
    assert_allclose(
        climg.mean(image, mask=LOPSIDED), under[..., LOPSIDED.ravel()].mean(-1), atol=1e-4
    )


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("shape", [(2, 3, 4), (1, 1, 4), (1, 5, 1), (2, 1, 1), (1, 1, 1)])
def test_convolutions_are_scipys(cpu_path, border, shape):
    image, weights = noise((6, 9, 11)), noise(shape, seed=1)
    for origin in ([0, 0, 0], [-(n // 2) for n in shape], [(n - 1) // 2 for n in shape]):
        for correlate, scipys in [(False, ndimage.convolve), (True, ndimage.correlate)]:
            assert_allclose(
                climg.convolve(
                    image, weights, correlate=correlate, origin=origin, border=border, fill=2.5
                ),
                scipys(image, weights, origin=origin, mode=border, cval=2.5),
                atol=1e-9,
            )


def test_a_weight_of_zero_skips_its_pixel(everywhere):
    image = noise((50, 60), "float32")
    image[20, 30] = np.nan
    for weights in ([[1, 0, -1]], LOPSIDED * 0.25):
        assert_allclose(climg.convolve(image, weights), ndimage.convolve(image, weights), atol=1e-4)


def test_convolved_integers_are_the_same_on_every_device():
    image = noise((5, 200, 300), "uint16")
    for shape in [(3, 35, 4), (1, 1, 9)]:
        weights = np.abs(noise(shape))
        weights /= weights.sum()
        expected = climg.convolve(image, weights, device="reference")
        assert_array_equal(climg.convolve(image, weights), expected, strict=True)
        assert np.abs(expected - ndimage.convolve(image, weights, float)).max() < 0.6


def test_signed_results_are_floats(cpu_path):
    image = np.array([[0, 200, 0]], np.uint8)
    assert climg.convolve(image, "0.5,0.5").dtype == np.uint8
    assert_array_equal(climg.convolve(image, "1,-1"), np.float32([[200, -200, 0]]), strict=True)
    assert climg.convolve(image, "1,-1", type="int8").tolist() == [[127, -128, 0]]
    with pytest.warns(climg.Notice, match="add up to 2.*--type"):
        assert climg.convolve(image + 55, "1,1").tolist() == [[255, 255, 110]]
    for signed in (
        climg.laplace,
        climg.sobel,
        lambda a: climg.gaussian(a, 1, derivative=1),
        lambda a: climg.difference_of_gaussians(a, 1),
    ):
        assert signed(image).dtype == signed(image.astype(np.int64)).dtype == np.float32
        assert signed(image.astype(float)).dtype == np.float64


@pytest.mark.parametrize(
    "text",
    ["1,2;3,4/5,6;7,8", "[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]", "1 2\n3 4\n/\n5 6\n7 8\n"]
    + [form(np.arange(1.0, 9).reshape(2, 2, 2)) for form in (str, repr)],
)
def test_weights_may_be_text(cpu_path, text):
    image = noise((3, 4, 5))
    assert_allclose(
        climg.convolve(image, text), ndimage.convolve(image, np.arange(1, 9).reshape(2, 2, 2))
    )


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("shape", [(9, 14, 17), (14, 17)])
def test_derivatives_are_scipys(cpu_path, border, shape):
    image, ours, theirs = noise(shape), {"border": border, "fill": 3}, {"mode": border, "cval": 3}
    orders = (3, 1, 2)[-len(shape) :]
    slopes = [ndimage.sobel(image, axis, **theirs) for axis in range(image.ndim)]
    for actual, expected in [
        (
            climg.gaussian(image, 1.5, derivative=orders, **ours),
            ndimage.gaussian_filter(image, 1.5, orders, **theirs),
        ),
        (climg.laplace(image, **ours), ndimage.laplace(image, **theirs)),
        (climg.laplace(image, 1.5, **ours), ndimage.gaussian_laplace(image, 1.5, **theirs)),
        (climg.sobel(image, **ours), np.linalg.norm(slopes, axis=0)),
        (
            climg.difference_of_gaussians(image, 1, **ours),
            filters.difference_of_gaussians(image, 1, **theirs),
        ),
    ]:
        assert_allclose(actual, expected, atol=1e-10)


def test_a_laplacian_can_go_slice_by_slice(cpu_path):
    image = noise((3, 14, 17))
    expected = [ndimage.gaussian_laplace(plane, 2) for plane in image]
    assert_allclose(climg.laplace(image, (2, 2)), expected, atol=1e-10)


def test_steep_edges_do_not_overflow(cpu_path):
    assert_allclose(climg.sobel(np.float32([0, 0, 1e30, 1e30])), [0, 1e30, 1e30, 0], 1e-6)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("convolve", {"weights": []}, "empty"),
        ("convolve", {"weights": " "}, "empty"),
        ("convolve", {"weights": [1, np.nan]}, "finite"),
        ("convolve", {"weights": "1,inf"}, "finite"),
        ("convolve", {"weights": "1,2;3"}, "rows of 2 and 1"),
        ("convolve", {"weights": "1/4,1/2,1/4"}, "fraction"),
        ("convolve", {"weights": np.ones((2,) * 4)}, "4 axes"),
        ("convolve", {"weights": [1, 1], "origin": 1}, "origin"),
        ("percentile", {"percent": -1, "size": 3}, "0 to 100"),
        ("percentile", {"percent": 100.5, "size": 3}, "0 to 100"),
        ("percentile", {"percent": np.nan, "size": 3}, "0 to 100"),
        ("median", {"size": 54}, "54x54x54.*150000"),
        ("median", {"radius": 100, "footprint": "ball"}, "201x201x201"),
        ("median", {"size": (1, 4096)}, "4095"),
        ("mean", {"size": 2000}, "2000x2000x2000"),
        ("mean", {"size": 3, "border": "constant", "fill": 0.5}, "cannot hold"),
        ("gaussian", {"sigma": (1, 1), "derivative": 1}, "along z"),
        ("difference_of_gaussians", {"sigma": 2, "wide_sigma": 1}, "at least sigma"),
    ],
)
def test_bad_options_are_refused(stack, name, options, words):
    with pytest.raises(ValueError, match=words):
        getattr(climg, name)(stack, **options)

"""climg.ndimage in chosen cases: where it follows SciPy, where it differs, and what it refuses."""

import inspect

import dask.array as da
import numpy as np
import pytest
import scipy.ndimage
from numpy.testing import assert_allclose, assert_array_equal

import climg
from climg import ndimage

pytestmark = pytest.mark.filterwarnings("ignore:It is recommended to use mode")


OURS = [name for name in ndimage.__all__ if "Calls `scipy" not in getattr(ndimage, name).__doc__]


@pytest.mark.parametrize("name", OURS)
def test_signatures_are_scipys(name):
    def describe(module):
        parameters = inspect.signature(getattr(module, name)).parameters.values()
        return [(parameter.name, parameter.kind, parameter.default) for parameter in parameters]

    assert describe(ndimage) == describe(scipy.ndimage)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("white_tophat", {"size": (1, 4, 5)}),
        ("maximum_filter", {"size": 3, "mode": ["wrap", "reflect", "constant"], "output": "i2"}),
        ("zoom", {"zoom": 1.5, "mode": "mirror"}),
        ("rotate", {"angle": 20, "order": 1}),
        ("spline_filter", {"output": np.float32}),
        ("gaussian_gradient_magnitude", {"sigma": 1}),
        ("map_coordinates", {"coordinates": np.linspace(0, 7, 60).reshape(3, 20)}),
    ],
)
def test_the_device_gives_scipys_results(stack, name, options):
    image = stack.astype(np.float32)
    expected = getattr(scipy.ndimage, name)(image, **options)
    actual = getattr(ndimage, name)(image, **options)
    assert_allclose(actual, expected, rtol=0, atol=1e-5 * np.abs(expected).max(), strict=True)


def test_filters_truncate_towards_zero_and_saturate(cpu_path):
    image = np.array([-300, -1.9, -0.5, 0.5, 1.9, 300])
    assert ndimage.minimum_filter(image, 1, output=np.int8).tolist() == [-128, -1, 0, 0, 1, 127]
    eroded = ndimage.grey_erosion(np.array([5, 9], np.uint8), 2, mode="constant", cval=np.inf)
    assert eroded.tolist() == [5, 5]


@pytest.mark.parametrize("order", [0, 1])
def test_booleans_are_interpolated_as_in_scipy(cpu_path, stack, order):
    mask = stack > 1000
    expected = scipy.ndimage.shift(mask, 0.25, order=order)
    assert_array_equal(ndimage.shift(mask, 0.25, order=order), expected, strict=True)


@pytest.mark.parametrize("kind", [np.asarray, climg.upload, da.from_array])
def test_a_result_of_higher_rank_is_not_smoothed_along_axes_that_the_input_lacks(cpu_path, kind):
    row = np.array([8.0, 64, 16])
    options = {"output_shape": (2, 1, 3), "mode": "grid-constant", "order": 2, "prefilter": False}
    result = ndimage.affine_transform(kind(row), [[0, 0, 1]], **options)
    assert_allclose(result, [[[14, 51, 20]]] * 2, rtol=1e-12)


def test_a_false_pixel_reaches_the_corners_of_a_gaussian(cpu_path):
    mask = np.ones((21, 21), bool)
    mask[10, 10] = False
    expected = np.pad(np.zeros((17, 17), bool), 2, constant_values=True)
    assert_array_equal(ndimage.gaussian_filter(mask, 2), expected, strict=True)


def test_a_gaussian_into_booleans_truncates_after_each_axis(cpu_path):
    image = np.array([[0.9, 1.9, 0.9]])
    expected = scipy.ndimage.gaussian_filter(image, 1, output=bool)
    assert not expected.any()
    assert_array_equal(ndimage.gaussian_filter(image, 1, output=bool), expected)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("gaussian_filter", {"sigma": 50}),
        ("affine_transform", {"matrix": np.eye(3) + 0.13, "order": 5, "mode": "mirror"}),
    ],
)
def test_rounding_on_the_device_leaves_no_holes_in_a_mask(name, options):
    assert getattr(ndimage, name)(np.ones((9, 30, 31), bool), **options).all()


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("zoom", {"zoom": 1}, [False, True, True]),
        ("gaussian_filter", {"sigma": 0}, [False, True, True]),
        ("minimum_filter", {"size": 1}, [False, True, True]),
        ("minimum_filter1d", {"size": 1}, [False, False, True]),
    ],
)
def test_a_fraction_is_true_where_scipy_only_copies(cpu_path, name, options, expected):
    for module in (scipy.ndimage, ndimage):
        assert getattr(module, name)([0, 0.5, 1], output=bool, **options).tolist() == expected


@pytest.mark.parametrize("window", [{"size": 3}, {"footprint": [1, 0, 1]}])
def test_a_mask_dilates_with_a_negative_fill_as_in_scipy(cpu_path, window):
    options = {"mode": "constant", "cval": -1, **window}
    expected = scipy.ndimage.grey_dilation(np.zeros(3, bool), **options)
    assert ndimage.grey_dilation(np.zeros(3, bool), **options).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("name", "image", "options", "expected"),
    [
        pytest.param(*case, id=difference)
        for difference, case in {
            "a whole shift keeps every true pixel": (
                "shift",
                [True, False, True, True, False],
                {"shift": 1, "order": 5},
                [False, True, False, True, True],
            ),
            "256 is true": ("shift", [256.0], {"shift": 0, "order": 0, "output": bool}, [True]),
            "a fill saturates to false": (
                "minimum_filter",
                [True, True, True],
                {"size": 3, "mode": "constant", "cval": -1},
                [False, True, False],
            ),
            "a fill saturates to true": (
                "grey_closing",
                [True],
                {"size": 3, "mode": "constant", "cval": 7, "output": float},
                [1],
            ),
            "a spline's fill is not cast to bool": (
                "shift",
                [False],
                {"shift": 1, "mode": "grid-constant", "cval": 0.5, "output": float},
                [0.5],
            ),
            "a whole shift gives the exact fill far outside": (
                "shift",
                [0.0, 0.0],
                {"shift": -12, "order": 5, "mode": "grid-constant", "cval": 1},
                [1, 1],
            ),
            "booleans have a gradient": (
                "morphological_gradient",
                [False, False, True, True],
                {"size": 3},
                [False, True, True, False],
            ),
            "a top-hat takes any output type": (
                "white_tophat",
                [0.0, 2.0, 0.0],
                {"size": 3, "output": np.uint8},
                [0, 2, 0],
            ),
            "a turned row is not lost to rounding": (
                "rotate",
                [[37, 74, 20]],
                {"angle": 45, "order": 1},
                [[0, 0, 0], [0, 74, 0], [0, 0, 0]],
            ),
            "spline coefficients are exact on a short axis": (
                "spline_filter",
                [0, 11],
                {"order": 5, "mode": "nearest"},
                [-4.8125, 15.8125],
            ),
            "spline coefficients are truncated once": (
                "spline_filter",
                [[0, 0], [0, 10]],
                {"output": np.int16, "order": 2},
                [[2, -7], [-7, 22]],
            ),
            "a long footprint reflects any number of times": (
                "minimum_filter",
                [1, 2],
                {"footprint": [1] + [0] * 16},
                [1, 2],
            ),
            "a diagonal matrix may hold a zero": (
                "affine_transform",
                [3, 5],
                {"matrix": [0], "offset": 1},
                [5, 5],
            ),
        }.items()
    ],
)
def test_scipys_artefacts_are_not_copied(cpu_path, name, image, options, expected):
    assert_allclose(getattr(ndimage, name)(image, **options), expected, rtol=0, atol=1e-10)


def test_a_flat_structure_and_an_empty_array_are_accepted(cpu_path, stack):
    flat = np.zeros((2, 3, 3))
    expected = scipy.ndimage.grey_closing(stack, structure=flat)
    assert_array_equal(ndimage.grey_closing(stack, structure=flat), expected)
    assert ndimage.white_tophat(np.ones((0, 3)), 3).shape == (0, 3)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("minimum_filter", {}),
        ("grey_opening", {}),
        ("minimum_filter", {"size": (3, 3)}),
        ("minimum_filter", {"size": 3, "origin": 2}),
        ("minimum_filter", {"size": 3, "mode": "edge"}),
        ("minimum_filter", {"size": 3, "axes": (0, 0)}),
        ("minimum_filter", {"size": 3, "output": np.zeros(3)}),
        ("minimum_filter", {"footprint": np.eye(3)}),
        ("minimum_filter", {"footprint": np.zeros((3, 3, 3))}),
        ("maximum_filter1d", {"size": 0}),
        ("maximum_filter1d", {"size": 3, "axis": 3}),
        ("affine_transform", {"matrix": np.eye(2)}),
        ("affine_transform", {"matrix": np.ones((4, 4))}),
        ("rotate", {"angle": 10, "axes": (0, 3)}),
        ("shift", {"shift": 1, "order": 6}),
        ("spline_filter", {"order": 1}),
        ("spline_filter1d", {"order": 6}),
        ("spline_filter1d", {"axis": 3}),
        ("map_coordinates", {"coordinates": np.zeros((2, 4))}),
        ("map_coordinates", {"coordinates": np.zeros(3)}),
        ("correlate", {"weights": np.ones((3, 3))}),
        ("correlate", {"weights": np.ones((3, 3, 3)), "mode": ["wrap"] * 3}),
        ("convolve1d", {"weights": []}),
        ("convolve1d", {"weights": [1, 2], "origin": 1}),
        ("uniform_filter1d", {"size": 0}),
        ("uniform_filter", {"origin": 2}),
        ("gaussian_filter", {"sigma": 1, "order": -1}),
        ("gaussian_filter1d", {"sigma": -1}),
        ("gaussian_laplace", {"sigma": (1, 2)}),
        ("sobel", {"axis": 3}),
        ("laplace", {"mode": ["wrap"]}),
        ("median_filter", {}),
        ("median_filter", {"size": 0}),
        ("median_filter", {"size": -1}),
        ("median_filter", {"footprint": np.zeros((3, 3, 3))}),
        ("median_filter", {"size": 3, "mode": ["wrap"] * 3}),
        ("percentile_filter", {"percentile": -101, "size": 3}),
        ("rank_filter", {"rank": -28, "size": 3}),
        ("grey_erosion", {"structure": np.ones((3, 3))}),
    ],
)
def test_faults_raise_what_scipy_raises(stack, name, options):
    with pytest.raises((ValueError, RuntimeError)) as expected:
        getattr(scipy.ndimage, name)(stack, **options)
    with pytest.raises(expected.type):
        getattr(ndimage, name)(stack, **options)


def test_a_repeated_call_follows_every_change_of_its_arguments(cpu_path, stack):
    def check(name, image, **options):
        expected = getattr(scipy.ndimage, name)(image, **options)
        for _ in range(2):
            actual = getattr(ndimage, name)(image, **options)
            assert (actual.dtype, actual.tobytes()) == (expected.dtype, expected.tobytes())

    footprint = np.eye(3, dtype=bool)[None]
    check("grey_opening", stack, footprint=footprint)
    footprint[0, 0, 2] = True
    check("grey_opening", stack, footprint=footprint)
    check("grey_opening", stack, footprint=np.eye(3, dtype=bool)[None])
    for image in (stack, stack[1:], stack.astype(np.float32)):
        check("zoom", image, zoom=2, order=0)
        for output in (None, np.float64):
            for cval in (0.0, -0.0, 7):
                check("minimum_filter", image, size=3, mode="constant", cval=cval, output=output)


def test_a_repeated_call_warns_again_and_fills_its_output_again(cpu_path, stack):
    for _ in range(2):
        with pytest.warns(UserWarning, match="ignoring size"):
            ndimage.minimum_filter(stack, size=3, footprint=np.ones((1, 3, 3)))
        output = np.zeros_like(stack)
        assert ndimage.minimum_filter(stack, 3, output=output) is output
        assert_array_equal(output, scipy.ndimage.minimum_filter(stack, 3))

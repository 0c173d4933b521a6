"""The names of an xarray's dimensions say what its axes are."""

import numpy as np
import pytest
import scipy.ndimage
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import climg

pytestmark = [pytest.mark.usefixtures("cpu_path"), pytest.mark.filterwarnings("error")]


def named(dims, shape=None, seed=0):
    dims = dims.split()
    return xr.DataArray(np.random.default_rng(seed).random(shape or (4,) * len(dims)), dims=dims)


def test_channels_are_not_blurred_together():
    image = named("c y x")
    result = climg.gaussian(image, sigma=2)
    assert type(result) is np.ndarray
    assert_allclose(result, scipy.ndimage.gaussian_filter(image.values, (0, 2, 2)), rtol=1e-10)


@pytest.mark.parametrize(
    ("dims", "axes"),
    [
        ("Time Y X", "TYX"),
        ("y x channels", "YXC"),
        ("x c z t y", "XCZTY"),
        ("frame plane row col", "TZYX"),
        ("width height band", "XYC"),
        ("T C Z Y X S", "TCZYXT"),
        ("dim_0 dim_1 dim_2", "ZYX"),
        ("dim_0 y x", "ZYX"),
        ("lat lon", "YX"),
        ("time lat lon", "TYX"),
        ("lat lon band", "YXC"),
        ("position z y x", "TZYX"),
        ("z y x position", "ZYXT"),
        ("row col z y x", "TTZYX"),
    ],
)
def test_each_axis_gets_the_size_that_is_meant_for_it(dims, axes):
    image = named(dims)
    sizes = {"Z": 2, "Y": 3, "X": 5}
    expected = scipy.ndimage.maximum_filter(image.values, [sizes.get(axis, 1) for axis in axes])
    assert_array_equal(climg.maximum(image, size=(2, 3, 5)), expected, strict=True)
    resident = climg.upload(image)
    assert resident.axes == axes
    assert_array_equal(climg.maximum(resident, size=(2, 3, 5)), expected)


@pytest.mark.parametrize("dims", ["c y x", "y x phase"])
def test_explicit_axes_win(dims):
    image = named(dims)
    expected = scipy.ndimage.maximum_filter(image.values, 3)
    assert_array_equal(climg.maximum(image, radius=1, axes="ZYX"), expected)
    assert climg.upload(image, axes="ZYX").axes == "ZYX"


@pytest.mark.parametrize(
    ("dims", "cause"),
    [
        ("y x X", "same axis"),
        ("plane slice y x", "same axis"),
        ("y x phase", "unclear which axis 'phase'"),
        ("time channel", "none of them is spatial"),
    ],
)
@pytest.mark.parametrize("call", [climg.upload, lambda image: climg.maximum(image, 1)])
def test_ambiguous_names_draw_a_warning_and_count_by_position(dims, cause, call):
    image = named(dims)
    with pytest.warns(UserWarning, match=f"{cause}.*axes="):
        result = call(image)
    assert_array_equal(np.asarray(result), np.asarray(call(image.values)))


@pytest.mark.parametrize(
    ("dims", "size"), [("focus y x", (3, 3, 3)), ("focus c y x", (1, 1, 3, 3))]
)
def test_a_name_that_may_or_may_not_be_z_keeps_its_place_with_a_warning(dims, size):
    image = named(dims)
    with pytest.warns(UserWarning, match="'focus'.*axes=") as caught:
        result = climg.maximum(image, radius=1)
    assert caught[0].filename == __file__
    assert_array_equal(result, scipy.ndimage.maximum_filter(image.values, size))


@pytest.mark.parametrize(
    ("dims", "shape"), [("time", (9,)), ("y x phase", (4, 5, 1)), ("phase y x", (1, 4, 5))]
)
def test_names_raise_no_doubt_where_only_one_thing_can_be_meant(dims, shape):
    image = named(dims, shape)
    expected = scipy.ndimage.maximum_filter(image.values, 3)
    assert_array_equal(climg.maximum(image, radius=1), expected)


def test_a_lazy_xarray_gives_a_numpy_array():
    image = named("c y x")
    for call in (lambda a: climg.maximum(a, radius=1), lambda a: climg.calc("a * 2", a=a)):
        result = call(image.chunk(2))
        assert type(result) is np.ndarray
        assert_array_equal(result, call(image))


def test_a_footprint_is_read_by_its_names():
    image, mask = named("x y"), xr.DataArray([[1, 1, 0]], dims=("x", "y"))
    expected = scipy.ndimage.minimum_filter(image.values, footprint=mask.values)
    assert_array_equal(climg.minimum(image, mask=mask), expected)
    with pytest.raises(ValueError, match="only spatial"):
        climg.minimum(image, mask=named("c y x"))


def test_ndimage_goes_by_position():
    image = named("x c y")
    expected = scipy.ndimage.maximum_filter(image.values, (2, 3, 4))
    assert_array_equal(climg.ndimage.maximum_filter(image, (2, 3, 4)), expected)
    assert_array_equal(climg.ndimage.maximum_filter(climg.upload(image), (2, 3, 4)), expected)


@pytest.mark.parametrize(
    ("first", "second"),
    [("y x", "x y"), ("y x c", "y x"), ("t y x", "t"), ("lat lon", "lon lat"), ("z y x", "x z")],
)
def test_expressions_match_dimensions_by_name(first, second):
    a, b = named(first), named(second, seed=1)
    expected = (a - b).values
    result = climg.calc("a - b", a=a, b=b)
    assert type(result) is np.ndarray
    assert_array_equal(result, expected)
    assert_array_equal(climg.fuse(lambda a, b: a - b)(climg.upload(a), b), expected)


def test_an_expression_has_the_order_of_the_array_with_most_dimensions():
    dark, image = named("X Y"), named("time y x", seed=1)
    assert_array_equal(climg.calc("b - a", a=dark, b=image), image.values - dark.values.T)


@pytest.mark.parametrize(
    ("first", "second"), [("y x", "lat lon"), ("c y x", "dim_0 dim_1"), ("y x", "row col")]
)
def test_expressions_go_by_position_where_no_name_says_otherwise(first, second):
    a, b = named(first), named(second, seed=1)
    assert_array_equal(climg.calc("a - b", a=a, b=b), a.values - b.values)
    assert_array_equal(climg.calc("a - b", a=a, b=b.values), a.values - b.values)


@pytest.mark.parametrize(("first", "second"), [("t y x", "c y x"), ("y x", "x phase")])
def test_expressions_refuse_dimensions_that_differ(first, second):
    with pytest.raises(ValueError, match="do not match"):
        climg.calc("a - b", a=named(first), b=named(second))


def test_resident_arrays_remember_the_order_of_their_names():
    image = named("y x")
    a, b = climg.maximum(climg.upload(image), radius=1), climg.upload(image.T)
    for combine in (lambda: climg.calc("a - b", a=a, b=b), lambda: a == b, lambda: a == image.T):
        with pytest.raises(ValueError, match="transpose"):
            combine()


def test_a_resident_result_takes_its_axes_from_the_names():
    image, dark = named("c y x"), np.ones((4, 4))
    result = climg.calc("a - b", a=image, b=climg.upload(dark))
    assert result.axes == "CYX"
    assert_array_equal(result, image.values - dark)

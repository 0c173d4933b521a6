"""climg.ndimage against the installed SciPy, on random images and arguments.

The searches run on the CPU path, since each case would compile a kernel. What they test is the
translation of SciPy's arguments; the C++ tests hold the devices to the CPU path.
"""

import dask.array as da
import numpy as np
import pytest
import scipy.ndimage
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.testing import assert_allclose, assert_array_equal

import climg
from climg import ndimage

pytestmark = [
    pytest.mark.filterwarnings("ignore:It is recommended to use mode"),
    pytest.mark.filterwarnings("ignore:.*needs a whole volume"),
    pytest.mark.filterwarnings("error:.*SciPy is used instead"),
]

MODES = st.sampled_from(
    "constant nearest reflect mirror wrap grid-constant grid-wrap grid-mirror".split()
)
NUMERIC = st.sampled_from("u1 i1 u2 >i2 u4 i4 u8 i8 f4 f8 >f4".split())
DTYPES = NUMERIC | st.just(bool)
GREY = (
    "grey_erosion grey_dilation grey_opening grey_closing white_tophat black_tophat "
    "morphological_gradient"
).split()


@st.composite
def images(draw, min_dims=1, max_dims=3, sides=range(1, 8)):
    """Booleans, or values from 0 to 100, which every other type holds."""
    side = st.just(1) | st.sampled_from(sides)
    shape = draw(st.lists(side, min_size=min_dims, max_size=max_dims))
    pixels = np.random.default_rng(draw(st.integers(0, 9))).uniform(0, 100, shape)
    dtype = draw(DTYPES)
    return pixels > draw(st.sampled_from([5, 50])) if dtype is bool else pixels.astype(dtype)


def long_images(min_dims=1):
    """Under `reflect`, SciPy starts a spline's recursion inexactly, which shows on short axes."""
    return images(min_dims, 3, [1, 29, 32])


def one_or_each(values, count):
    return values | st.lists(values, min_size=count, max_size=count)


def in_chunks(image):
    return da.from_array(image, [(length + 1) // 2 for length in image.shape])


def some_axes(image, data, most=3):
    """In any order."""
    return data.draw(st.permutations(range(image.ndim)))[: data.draw(st.integers(1, most))]


def small_shape(image, axes, data):
    """SciPy is unreliable where a footprint reaches further than the image is long."""
    return [data.draw(st.integers(1, min(image.shape[axis], 4))) for axis in sorted(axes)]


def origins_within(sizes, count):
    narrowest = int(np.min(sizes))
    return one_or_each(st.integers(-(narrowest // 2), (narrowest - 1) // 2), count)


def ours(name, image, data, shape, /, **options):
    """Call climg, now and then on a resident or Dask array, or with `output` as an array."""
    if options.get("output") and data.draw(st.booleans(), label="into an array"):
        options["output"] = np.zeros(shape, options["output"])
    fills = isinstance(options.get("output"), np.ndarray)
    kinds = [np.asarray, climg.upload] if fills else [np.asarray, climg.upload, in_chunks]
    if image.size and np.prod(shape):
        image = data.draw(st.sampled_from(kinds), label="kind of array")(image)
    result = getattr(ndimage, name)(image, **options)
    assert result is options["output"] if fills else type(result) is type(image)
    return np.asarray(result)


@pytest.mark.parametrize("name", ["minimum_filter", "maximum_filter", *GREY])
@given(image=images(max_dims=5), data=st.data())
def test_filters_equal_scipys(cpu_path, name, image, data):
    is_box = data.draw(st.booleans(), label="box")
    axes = some_axes(image, data, 5 if is_box else 3)
    options = {"axes": axes, "cval": data.draw(st.sampled_from([0, 1, 7.9, 100]))}
    if len(axes) == image.ndim and data.draw(st.booleans()):
        axes, options["axes"] = sorted(axes), None
    if is_box:
        sizes = options["size"] = data.draw(one_or_each(st.integers(1, 9), len(axes)))
        options["mode"] = data.draw(one_or_each(MODES, len(axes)))
    else:
        sizes = small_shape(image, axes, data)
        options["footprint"] = data.draw(hnp.arrays(bool, sizes).filter(np.any))
        options["mode"] = data.draw(MODES)
    options["origin"] = data.draw(origins_within(sizes, len(axes)))

    function = getattr(scipy.ndimage, name)
    is_difference = name in GREY[4:]
    if image.dtype == bool:
        # SciPy has no gradient of booleans, and would store a larger fill in one.
        assume(name != "morphological_gradient")
        options["cval"] = min(options["cval"], 1)
    if not is_difference:
        options["output"] = data.draw(st.none() | DTYPES)
    elif name != "morphological_gradient":
        options["output"] = data.draw(st.sampled_from([None, "f4", "f8"]))
    try:
        expected = function(image, **options)
    except ValueError:
        with pytest.raises(ValueError, match="invalid origin"):
            getattr(ndimage, name)(image, **options)
        return
    if is_difference and expected.dtype.kind == "u":
        expected = function(image.astype(np.int16), **options).clip(0).astype(expected.dtype)
    actual = ours(name, image, data, image.shape, **options)
    assert_array_equal(actual, expected)
    assert actual.dtype.name == expected.dtype.name


@pytest.mark.parametrize("name", ["minimum_filter1d", "maximum_filter1d"])
@given(image=images(max_dims=5), size=st.integers(1, 20), mode=MODES, data=st.data())
def test_filters_along_one_axis_equal_scipys(cpu_path, name, image, size, mode, data):
    options = {
        "size": size,
        "axis": data.draw(st.integers(-image.ndim, image.ndim - 1)),
        "origin": data.draw(st.integers(-(size // 2), (size - 1) // 2)),
        "output": data.draw(st.none() | DTYPES),
        "mode": mode,
        "cval": 50.5,
    }
    expected = getattr(scipy.ndimage, name)(image, **options)
    assert_array_equal(ours(name, image, data, image.shape, **options), expected)


@pytest.mark.parametrize("name", [*GREY, "morphological_laplace"])
@given(image=images(max_dims=4), data=st.data())
def test_morphology_with_heights_equals_scipys(cpu_path, name, image, data):
    # Far from the ends of the type's range, where SciPy would wrap round.
    image = (image / 2 + 30).astype(data.draw(st.sampled_from("u1 >i2 u4 i8 f4 f8".split())))
    axes = sorted(some_axes(image, data))
    shape = small_shape(image, axes, data)
    heights = numbers(-9, 9) if image.dtype.kind == "f" else st.integers(-9, 9)
    options = {
        "structure": data.draw(hnp.arrays(float, shape, elements=heights)),
        "footprint": data.draw(st.none() | hnp.arrays(bool, shape).filter(np.any)),
        "origin": data.draw(origins_within(shape, len(axes))),
        "mode": data.draw(MODES),
        "cval": 50,
        "axes": axes,
    }
    expected = getattr(scipy.ndimage, name)(image.astype(np.float64), **options)
    actual = ours(name, image, data, image.shape, **options)
    assert actual.dtype.name == image.dtype.name
    bound = 1e-4 if actual.dtype == np.float32 else 1e-12
    assert_allclose(actual, clipped(expected, actual.dtype), rtol=0, atol=bound)


def clipped(values, dtype):
    return values if dtype.kind == "f" else values.clip(np.iinfo(dtype).min, np.iinfo(dtype).max)


@pytest.mark.parametrize("name", ["median_filter", "percentile_filter", "rank_filter"])
@given(image=images(max_dims=4), data=st.data())
def test_rank_filters_equal_scipys(cpu_path, name, image, data):
    axes = some_axes(image, data)
    shape = small_shape(image, axes, data)
    footprint = data.draw(st.none() | hnp.arrays(bool, shape).filter(np.any))
    # On a line, SciPy ignores the holes of a footprint, and the type of the output.
    is_line = image.ndim == 1
    options = {"size": shape} if footprint is None or is_line else {"footprint": footprint}
    count = int(np.prod(shape) if "size" in options else footprint.sum())
    if name == "rank_filter":
        options["rank"] = data.draw(st.integers(-count, count - 1))
    elif name == "percentile_filter":
        options["percentile"] = data.draw(numbers(-100, 100))
    options |= {
        "axes": axes,
        "origin": data.draw(origins_within(shape, 1 if is_line else len(axes))),
        "output": None if is_line else data.draw(st.none() | DTYPES),
        "mode": data.draw(MODES),
        "cval": data.draw(st.sampled_from([0, 1] if image.dtype == bool else [0, 7.9, 100])),
    }
    if is_line:
        options["origin"] = int(np.min(options["origin"]))
    expected = getattr(scipy.ndimage, name)(image, **options)
    actual = ours(name, image, data, image.shape, **options)
    assert_array_equal(actual, expected)
    assert actual.dtype.name == expected.dtype.name


def check_linear(name, image, data, **options):
    """Integer results must be SciPy's exactly, so the weights must add up without rounding."""
    output = data.draw(NUMERIC if image.dtype == bool else st.none() | NUMERIC)
    dtype = np.dtype(output or image.dtype)
    options |= {"cval": data.draw(st.sampled_from([0, 7, -33.25]))}
    function = getattr(scipy.ndimage, name)
    expected = function(image, output=np.float64 if dtype.kind == "f" else np.int64, **options)
    actual = ours(name, image, data, image.shape, output=output, **options)
    assert actual.dtype.name == dtype.name
    scale = max(100, np.abs(expected).max())
    bound = scale * (0 if dtype.kind != "f" else 1e-5 if dtype.itemsize == 4 else 1e-12)
    assert_allclose(actual, clipped(expected, dtype), rtol=0, atol=bound)


@pytest.mark.parametrize("name", ["correlate", "convolve"])
@given(image=images(max_dims=4), mode=MODES, data=st.data())
def test_convolution_equals_scipys(cpu_path, name, image, mode, data):
    axes = some_axes(image, data)
    shape = small_shape(image, axes, data)
    elements = data.draw(st.sampled_from([numbers(-2, 2), st.integers(-3, 3)]))
    weights = data.draw(hnp.arrays(float, shape, elements=elements))
    origin = data.draw(origins_within(shape, len(axes)))
    check_linear(name, image, data, weights=weights, origin=origin, mode=mode, axes=axes)


@pytest.mark.parametrize("name", ["correlate1d", "convolve1d", "uniform_filter1d"])
@given(image=images(max_dims=5), size=st.integers(1, 20), mode=MODES, data=st.data())
def test_linear_filters_along_one_axis_equal_scipys(cpu_path, name, image, size, mode, data):
    weights = data.draw(hnp.arrays(float, size, elements=numbers(-2, 2)))
    options = {"size": size} if name == "uniform_filter1d" else {"weights": weights}
    axis = data.draw(st.integers(-image.ndim, image.ndim - 1))
    origin = data.draw(st.integers(-(size // 2), (size - 1) // 2))
    check_linear(name, image, data, axis=axis, origin=origin, mode=mode, **options)


@given(images(max_dims=5), st.data())
def test_uniform_filter_equals_scipys(cpu_path, image, data):
    axes = some_axes(image, data, 5)
    size = data.draw(one_or_each(st.integers(1, 9), len(axes)))
    origin = data.draw(origins_within(size, len(axes)))
    mode = data.draw(one_or_each(MODES, len(axes)))
    check_linear("uniform_filter", image, data, size=size, origin=origin, mode=mode, axes=axes)


@pytest.mark.parametrize("name", ["prewitt", "sobel"])
@given(image=images(max_dims=5), data=st.data())
def test_edge_filters_equal_scipys(cpu_path, name, image, data):
    axis = data.draw(st.integers(-image.ndim, image.ndim - 1))
    check_linear(name, image, data, axis=axis, mode=data.draw(one_or_each(MODES, image.ndim)))


@given(images(max_dims=5), st.data())
def test_laplace_equals_scipys(cpu_path, image, data):
    axes = some_axes(image, data, 5)
    check_linear("laplace", image, data, axes=axes, mode=data.draw(one_or_each(MODES, len(axes))))


@pytest.mark.parametrize("name", ["generic_laplace", "generic_gradient_magnitude"])
@given(image=images(max_dims=4), data=st.data())
def test_a_derivative_of_ones_own_is_combined_as_in_scipy(cpu_path, name, image, data):
    image = image.astype(data.draw(st.sampled_from(["i4", "i8", "f8"])))
    axes = some_axes(image, data, 4)
    options = {"axes": axes, "mode": data.draw(one_or_each(MODES, len(axes))), "cval": 7}
    keyword = "derivative2" if name == "generic_laplace" else "derivative"
    expected = getattr(scipy.ndimage, name)(image, scipy.ndimage.sobel, **options)
    actual = ours(name, image, data, image.shape, **options, **{keyword: ndimage.sobel})
    assert_allclose(actual, expected, rtol=0, atol=1e-9, strict=True)


@st.composite
def splines(draw, min_dims=1, max_dims=3):
    """An image, and the options that every transform has."""
    options = {
        "order": draw(st.integers(0, 5)),
        "mode": draw(MODES),
        "cval": draw(st.sampled_from([0, -20, 33.3])),
        "prefilter": draw(st.booleans()),
        "output": draw(st.none() | DTYPES),
    }
    recurses = options["order"] > 1 and options["prefilter"]
    reflects = recurses and options["mode"] in ("reflect", "grid-mirror")
    image = draw(long_images(min_dims) if reflects else images(min_dims, max_dims))
    if recurses and options["mode"] == "grid-constant":
        # SciPy pads in the input's type, which would wrap or truncate the others.
        options["cval"] = 1 if image.dtype == bool else 33
    return image, options


def check_transform(name, image, data, **options):
    function = getattr(scipy.ndimage, name)
    expected = function(image, **options)
    actual = ours(name, image, data, expected.shape, **options)
    assert (actual.shape, actual.dtype.name) == (expected.shape, expected.dtype.name)
    if expected.dtype.kind == "f":
        bound = 100 * (1e-10 if expected.dtype.itemsize == 8 else 1e-5)
        assert_allclose(actual, expected, rtol=0, atol=bound)
        return
    exact = function(image, **options | {"output": np.float64})
    if expected.dtype == bool:
        assert_array_equal(actual, expected | (np.abs(exact) > 1 - 1e-6))
    else:
        is_tie = np.abs(exact % 1 - 0.5) < 1e-3
        assert (np.abs(actual.astype(float) - expected) <= is_tie).all()


def numbers(low, high):
    """Eighths keep coordinates exact. Near an edge or a tie, SciPy follows its rounding."""
    return st.integers(8 * low, 8 * high).map(lambda count: count / 8)


@given(splines(), st.data())
def test_affine_transform_equals_scipys(cpu_path, case, data):
    image, spline = case
    rank = image.ndim
    form = data.draw(st.sampled_from(["square", "diagonal", "augmented", "homogeneous", "oblong"]))
    columns = data.draw(st.integers(1, 3)) if form == "oblong" else rank
    assume(columns != rank + 1)
    matrix = data.draw(hnp.arrays(float, (rank, columns), elements=numbers(-2, 2)))
    offset = data.draw(one_or_each(numbers(-3, 3), rank))
    if form == "diagonal":
        matrix = 2.0 ** np.round(matrix.diagonal())
    elif form in ("augmented", "homogeneous"):
        matrix = np.column_stack([matrix, np.broadcast_to(offset, rank)])
        matrix = np.vstack([matrix, np.eye(rank + 1)[-1:]]) if form == "homogeneous" else matrix
    shapes = hnp.array_shapes(min_dims=columns, max_dims=columns, max_side=6)
    shape = data.draw(shapes | st.none() if columns == rank else shapes)
    options = {"matrix": matrix, "offset": offset, "output_shape": shape, **spline}
    check_transform("affine_transform", image, data, **options)


@given(splines(), hnp.array_shapes(max_dims=4, max_side=4), st.data())
def test_map_coordinates_equals_scipys(cpu_path, case, shape, data):
    image, spline = case
    dtype = data.draw(st.sampled_from(["f8", "f4", "i2"]))
    places = data.draw(hnp.arrays(float, (image.ndim, *shape), elements=numbers(-9, 40)))
    check_transform("map_coordinates", image, data, coordinates=places.astype(dtype), **spline)


@given(splines(max_dims=5), st.data())
def test_shift_equals_scipys(cpu_path, case, data):
    image, spline = case
    shift = data.draw(st.lists(numbers(-9, 9), min_size=image.ndim, max_size=image.ndim))
    for axis in data.draw(st.permutations(range(image.ndim)))[3:]:
        shift[axis] = 0
    assume(image.ndim <= 3 or spline["prefilter"] or spline["order"] < 2)
    check_transform("shift", image, data, shift=shift, **spline)


@given(splines(), st.booleans(), st.data())
def test_zoom_equals_scipys(cpu_path, case, grid_mode, data):
    image, spline = case
    zoom = data.draw(one_or_each(numbers(0, 3), image.ndim))
    if spline["order"] == 0 or spline["mode"] in ("constant", "wrap"):
        # These jump at ties or at the edge, so the step must be exact.
        shape = np.round(np.multiply(image.shape, zoom))
        divisors = np.maximum(shape - (not grid_mode), 1)
        assume((64 * (np.array(image.shape) - (not grid_mode)) % divisors == 0).all())
    check_transform("zoom", image, data, zoom=zoom, grid_mode=grid_mode, **spline)


@given(splines(min_dims=2, max_dims=5), st.booleans(), st.data())
def test_rotate_equals_scipys(cpu_path, case, reshape, data):
    image, spline = case
    angle = data.draw(st.sampled_from([0, 90, -90, 180, 450, 7.3, -33.3, 101.7, 200.1]))
    axes = data.draw(st.permutations(range(-image.ndim, 0)))[:2]
    if angle % 90 and (spline["order"] == 0 or spline["mode"] in ("constant", "wrap")):
        # The centre maps to the centre, which must then be neither a tie nor an edge.
        assume(all(image.shape[axis] in (3, 5, 7) for axis in axes))
    check_transform("rotate", image, data, angle=angle, axes=axes, reshape=reshape, **spline)


def check_gaussian(name, image, data, **options):
    exact = getattr(scipy.ndimage, name)(image, output=np.float64, **options)
    output = data.draw(NUMERIC) if image.dtype == bool else None
    actual = ours(name, image, data, image.shape, output=output, **options)
    assert actual.dtype.name == np.dtype(output or image.dtype).name
    bound = 1e-5 * max(100, np.abs(exact).max()) + 0.5 * (actual.dtype.kind != "f")
    assert_allclose(actual, clipped(exact, actual.dtype), rtol=0, atol=bound)


@given(images(max_dims=4), st.data())
def test_gaussian_filter_equals_scipys(cpu_path, image, data):
    axes = some_axes(image, data, 4)
    options = {
        "axes": axes,
        "sigma": data.draw(one_or_each(numbers(0, 3), len(axes))),
        "mode": data.draw(one_or_each(MODES, len(axes))),
        "radius": data.draw(one_or_each(st.none() | st.integers(0, 9), len(axes))),
        "truncate": data.draw(numbers(0, 5)),
    }
    check_gaussian("gaussian_filter", image, data, cval=33.3, **options)


@given(images(max_dims=4), st.data())
def test_gaussian_derivatives_equal_scipys(cpu_path, image, data):
    axes = some_axes(image, data, 4)
    options = {
        "axes": axes,
        "sigma": data.draw(one_or_each(numbers(1, 3), len(axes))),
        "order": data.draw(one_or_each(st.integers(0, 4), len(axes))),
        "mode": data.draw(one_or_each(MODES, len(axes))),
        "cval": data.draw(st.sampled_from([0, 33.3])),
    }
    check_gaussian("gaussian_filter", image, data, **options)


@given(images(max_dims=4), numbers(1, 3), st.integers(0, 3), MODES, st.data())
def test_gaussian_filter1d_equals_scipys(cpu_path, image, sigma, order, mode, data):
    axis = data.draw(st.integers(-image.ndim, image.ndim - 1))
    options = {"sigma": sigma, "order": order, "mode": mode, "axis": axis, "cval": 33.3}
    radius = data.draw(st.none() | st.integers(0, 9))
    check_gaussian("gaussian_filter1d", image, data, radius=radius, **options)


@pytest.mark.parametrize("name", ["gaussian_laplace", "gaussian_gradient_magnitude"])
@given(image=images(max_dims=4), data=st.data())
def test_sums_of_gaussian_derivatives_equal_scipys(cpu_path, name, image, data):
    axes = some_axes(image, data, 4)
    sigmas = len(axes) if name == "gaussian_laplace" else image.ndim
    options = {
        "axes": axes,
        "sigma": data.draw(one_or_each(numbers(1, 3) | st.just(0), sigmas)),
        "mode": data.draw(one_or_each(MODES, len(axes))),
        "truncate": data.draw(numbers(2, 5)),
        "cval": data.draw(st.sampled_from([0, 33.3])),
    }
    check_gaussian(name, image, data, **options)


@given(images(), st.sampled_from([0.5, 1, 2, 3]), MODES, st.sampled_from([0, 1]))
def test_gaussian_filter_of_a_mask_is_true_where_all_within_reach_is(
    cpu_path, image, sigma, mode, cval
):
    mask = image.astype(bool)
    expected = scipy.ndimage.minimum_filter(mask, int(8 * sigma) + 1, mode=mode, cval=cval)
    actual = ndimage.gaussian_filter(mask, sigma, mode=mode, cval=cval)
    assert_array_equal(actual, expected, strict=True)


@pytest.mark.parametrize("name", ["spline_filter", "spline_filter1d"])
@given(mode=MODES, output=st.sampled_from(["f4", "f8"]), data=st.data())
def test_spline_filter_equals_scipys(cpu_path, name, mode, output, data):
    reflects = mode in ("nearest", "reflect", "grid-mirror")
    image = data.draw(long_images() if reflects else images(max_dims=5))
    options = {"order": data.draw(st.integers(2, 5)), "mode": mode, "output": output}
    if name == "spline_filter1d":
        axis = data.draw(st.integers(-image.ndim, image.ndim - 1))
        options |= {"axis": axis, "order": data.draw(st.integers(0, 5))}
    expected = getattr(scipy.ndimage, name)(image, **options)
    actual = ours(name, image, data, image.shape, **options)
    bound = np.abs(expected).max() * (1e-10 if output == "f8" else 1e-5)
    assert_allclose(actual, expected, rtol=0, atol=bound, strict=True)

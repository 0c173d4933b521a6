"""Binary morphology, labels, distances and measurements in climg.ndimage, against SciPy."""

import itertools

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage as theirs

import climg
from climg import ndimage as ours

STATISTICS = ["sum", "sum_labels", "mean", "variance", "standard_deviation", "center_of_mass"]
ORDER = ["minimum", "maximum", "median"]
POSITIONS = ["minimum_position", "maximum_position", "extrema"]
KINDS = {"resident": climg.upload, "dask": lambda array: da.from_array(array, (4, 13, 40))}

# SciPy divides by the size of a label that has no pixels.
pytestmark = pytest.mark.filterwarnings("ignore:invalid value encountered")


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@pytest.fixture
def mask(rng):
    """Its rows are longer than two of the words that labelling works on."""
    return theirs.uniform_filter(rng.random((7, 20, 70)), 2) > 0.5


def assert_same(actual, expected, rtol=0):
    if isinstance(expected, tuple | list) or getattr(expected, "dtype", None) == np.dtype(object):
        assert type(actual) is type(expected)
        for own, other in zip(actual, expected, strict=True):
            assert_same(own, other, rtol)
    elif rtol:
        assert_allclose(np.asarray(actual), expected, rtol, strict=True)
    else:
        assert_array_equal(np.asarray(actual), expected, strict=True)


def compare(name, *args, rtol=0, **options):
    expected = getattr(theirs, name)(*args, **options)
    assert_same(getattr(ours, name)(*args, **options), expected, rtol)


def any_shape(rng, most_axes=3):
    return tuple(rng.integers(1, 10, rng.integers(1, most_axes + 1)))


def any_structure(rng, ndim):
    """With an origin, and whether it then holds its centre."""
    structure = rng.random(rng.integers(1, 5, ndim)) < rng.choice([0.1, 0.6, 1])
    centre = rng.integers(0, structure.shape)
    return structure, (centre - np.array(structure.shape) // 2).tolist(), structure[tuple(centre)]


def symmetric(rng, ndim):
    half = rng.random((3,) * ndim) < rng.choice([0.1, 0.3])
    return half | np.flip(half)


@pytest.mark.parametrize("name", ["erosion", "dilation", "opening", "closing"])
def test_binary_morphology_with_any_arguments(name, rng, cpu_path):
    for _ in range(300):
        shape = any_shape(rng, 4)
        axes = sorted(rng.permutation(len(shape))[: rng.integers(1, 4)].tolist())
        structure, origin, has_centre = any_structure(rng, len(axes))
        if rng.random() < 0.3:
            structure, origin, has_centre = symmetric(rng, len(axes)), 0, True
            structure[(1,) * len(axes)] = True
        compare(
            f"binary_{name}",
            (rng.random(shape) < rng.random()) * rng.choice([-0.5, 256]),
            structure,
            iterations=rng.choice([1, 2, 3, 67] + [0, -1] * int(has_centre)),
            mask=rng.random(shape) < 0.7 if rng.random() < 0.5 else None,
            border_value=rng.integers(2),
            origin=origin,
            brute_force=True,
            axes=axes,
        )


def test_holes_and_hits_with_any_arguments(rng, cpu_path):
    for _ in range(300):
        image = rng.random(any_shape(rng, 4)) < rng.random()
        axes = sorted(rng.permutation(image.ndim)[: rng.integers(1, 4)].tolist())
        structure, origin, _ = any_structure(rng, len(axes))
        other, other_origin, _ = any_structure(rng, len(axes))
        for links, shift in [(None, 0), (symmetric(rng, len(axes)), 0), (structure, origin)]:
            # Without brute force, SciPy corrupts its heap if a structure is larger than the image.
            outside = theirs.binary_dilation(
                np.zeros_like(image), links, 0, ~image, None, 1, shift, brute_force=True, axes=axes
            )
            assert_same(ours.binary_fill_holes(image, links, origin=shift, axes=axes), ~outside)
        compare("binary_hit_or_miss", image, structure, origin1=origin, axes=axes)
        compare(
            "binary_hit_or_miss", image, structure, other, None, origin, other_origin, axes=axes
        )


def test_structures(rng):
    for rank, connectivity in itertools.product(range(5), repeat=2):
        compare("generate_binary_structure", rank, connectivity)
    for iterations in range(2, 5):
        structure, origin, _ = any_structure(rng, 3)
        compare("iterate_structure", structure, iterations, origin)


def test_propagation_along_a_winding_path_takes_few_passes():
    path = np.zeros((301, 300), bool)
    path[::2] = path[1::4, -1] = path[3::4, 0] = True
    seed = np.zeros_like(path)
    seed[0, 0] = True
    before = climg.statistics().launches
    assert_same(ours.binary_propagation(seed, mask=path), path)
    assert climg.statistics().launches - before < 100


def test_label_with_every_structure_of_a_plane_and_some_of_a_volume(rng, everywhere):
    image = rng.integers(0, 3, (6, 15, 70), np.uint8) * (rng.random((6, 15, 70)) < 0.7)
    for half in itertools.product([False, True], repeat=4):
        compare("label", image.reshape(-1, 70), np.reshape([*half, False, *half[::-1]], (3, 3)))
    for _ in range(10):
        compare("label", image, symmetric(rng, 3))


def test_label_counts_on_through_further_axes(rng, cpu_path):
    image = rng.random((2, 3, 4, 5, 6)) < 0.3
    structure = np.zeros((3,) * 5, bool)
    structure[1, 1] = symmetric(rng, 3)
    for kind in (np.asarray, climg.upload, lambda array: da.from_array(array, 2)):
        assert_same(ours.label(kind(image), structure), theirs.label(image, structure))
    with pytest.raises(NotImplementedError, match="last three axes"):
        ours._labels.label(image)


def test_outputs_are_filled(mask, cpu_path):
    for name, dtype in itertools.product(
        ["binary_opening", "binary_fill_holes", "binary_hit_or_miss", "label"], ["u2", ">f8"]
    ):
        actual, expected = np.ones((2, *mask.shape), dtype)
        wanted = np.ones(mask.shape, np.dtype(dtype).newbyteorder("="))
        returned = getattr(ours, name)(mask, output=actual)
        promised = getattr(theirs, name)(mask, output=wanted)
        expected[...] = wanted
        assert_same(actual, expected)
        assert returned is actual if promised is wanted else returned == promised
    compare("label", mask, output=np.uint16)
    in_place = mask.copy()
    ours.binary_dilation(in_place, iterations=2, output=in_place)
    assert_same(in_place, theirs.binary_dilation(mask, iterations=2))


def test_find_objects_and_value_indices(rng, cpu_path):
    for dtype in ["i1", "u2", "i4", "u8"] * 20:
        labels = rng.integers(-2 * (dtype[0] == "i"), 30, any_shape(rng, 5)).astype(dtype)
        for max_label in (0, 7, 40):
            assert ours.find_objects(labels, max_label) == theirs.find_objects(labels, max_label)
        actual, expected = (m.value_indices(labels, ignore_value=3) for m in (ours, theirs))
        assert_same(list(actual.items()), list(expected.items()))


def test_distances_and_indices_follow_scipy_on_ties(rng, cpu_path):
    for _ in range(200):
        image = rng.random(rng.integers(1, 25, rng.integers(1, 4))) < rng.choice([0.5, 0.99])
        image.flat[rng.integers(image.size)] = False
        compare("distance_transform_edt", image, return_indices=True)
        whole = rng.integers(1, 4, image.ndim) / 2
        compare("distance_transform_edt", image, whole, False, True)
        compare("distance_transform_edt", image, whole, rtol=1e-15)
        compare("distance_transform_edt", image, rng.random(image.ndim) + 0.1, rtol=1e-12)


def test_distances_fill_arrays(mask, cpu_path):
    distances, indices = np.zeros(mask.shape), np.zeros((3, *mask.shape), np.int32)
    assert ours.distance_transform_edt(mask, None, True, True, distances, indices) is None
    assert_same((distances, indices), theirs.distance_transform_edt(mask, return_indices=True))


def test_without_background_nothing_is_near(cpu_path):
    distances, indices = ours.distance_transform_edt(np.ones((3, 4)), return_indices=True)
    assert (distances == np.inf).all()
    assert (indices == -1).all()


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "u4", "i8", "f4", "f8"])
@pytest.mark.parametrize("label_type", ["u1", "i4", "u8", "f4"])
def test_measurements_with_any_labels_and_index(dtype, label_type, rng, cpu_path):
    for shape in [(90,), (9, 11), (3, 2, 4, 5)]:
        labels = rng.integers(-1 if label_type[0] != "u" else 0, 6, shape).astype(label_type)
        image = (rng.random(shape) * 200 + 1).astype(dtype)
        distinct = rng.permutation(image.size).reshape(shape).astype(dtype)
        for index in (None, 0, 3, [1, 2, 3], [5, 0, 2, 5], [77, 4]):
            for name in STATISTICS:
                compare(name, image, labels, index, rtol=1e-6 if dtype == "f4" else 1e-14)
            for name in ORDER[: 2 if index == [77, 4] else 3]:
                compare(name, image, labels, index)
            for name in POSITIONS * (dtype != "?"):
                compare(name, distinct, labels, index)
            compare("histogram", image + 0, 0, 150, 7, labels, index)
        for name in ["sum", *ORDER, *POSITIONS]:
            compare(name, image, rtol=1e-6 if dtype == "f4" else 1e-14)


def test_labels_may_be_far_apart_or_broadcast(rng, cpu_path):
    image = rng.integers(0, 99, (4, 30))
    values = np.array([3, 2**40, 2**63 + 1, 2**63 + 2], np.uint64)
    labels = rng.choice(values, 30)
    for index in (values, values[2:], values[3]):
        compare("sum", image, labels, index)
    compare("mean", image, rng.choice([0.5, 1.5], (4, 1)), [1.5, 0.5], rtol=1e-15)


@pytest.mark.parametrize("dtype", ["u8", "i8", "f4", "f8"])
def test_medians_of_values_of_any_size(dtype, rng, cpu_path):
    image = np.frombuffer(rng.bytes(8 * 4000), dtype)[:4000].copy()
    if dtype[0] == "f":
        image[np.isnan(image)] = np.inf
        image[:1000] = rng.integers(0, 900, 1000) * np.finfo(dtype).smallest_subnormal
    compare("median", image, np.arange(4000) // 667, np.arange(6))


def test_nan_counts_as_in_scipy(cpu_path):
    image = np.array([1, np.nan, 3, 2, np.nan, np.nan, 5, np.nan, 7, 8])
    labels = np.array([1, 1, 1, 1, 2, 2, 3, 3, 4, 4])
    for name, index in itertools.product([*ORDER, "sum", "variance"], [1, 4, [1, 2, 3, 4]]):
        compare(name, image, labels, index)
    compare("histogram", image, 0, 8, 4, labels, [1, 2])


def test_ties_and_missing_labels(cpu_path):
    image, labels = np.array([[1, 5, 1, 5]]), np.ones((1, 4), int)
    assert ours.extrema(image, labels, 1)[2:] == ((0, 0), (0, 1))
    assert ours.extrema(image, labels, [1])[2:] == ([(0, 0)], [(0, 3)])
    assert_same(ours.median(image, labels, [2, 1]), np.array([np.nan, 3]))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_histograms_of_pixels_on_the_edges(dtype, cpu_path):
    low, high = dtype(0.1), dtype(0.83)
    edges = np.linspace(low, high, 38)
    image = np.concatenate([edges, np.nextafter(edges, 9), np.nextafter(edges, -9)])
    compare("histogram", image, low, high, 37)
    compare("histogram", image, low, low, 3)


@pytest.mark.parametrize("kind", KINDS)
def test_masks_stay_resident_or_lazy(kind, mask, rng):
    seeds = rng.random(mask.shape) < 0.002
    in_slices = np.pad(np.ones((1, 3, 3)), [(1, 1), (0, 0), (0, 0)])
    calls = [
        lambda m, a, b: m.binary_closing(a, iterations=2),
        lambda m, a, b: m.binary_dilation(b, iterations=3, mask=a),
        lambda m, a, b: m.binary_propagation(b, in_slices, mask=a),
        lambda m, a, b: m.binary_fill_holes(a, in_slices),
        lambda m, a, b: m.binary_fill_holes(a, axes=(1, 2)),
        lambda m, a, b: m.binary_hit_or_miss(a, [1, 1, 0], axes=2),
        lambda m, a, b: m.label(a, in_slices)[0],
        lambda m, a, b: m.distance_transform_edt(a, (2, 1, 1)),
        lambda m, a, b: m.distance_transform_edt(a, (2, 1, 1), False, True),
    ]
    inputs = KINDS[kind](mask), KINDS[kind](seeds)
    for call in calls:
        result = call(ours, *inputs)
        assert type(result) is type(inputs[0])
        assert_same(result, call(theirs, mask, seeds))
    assert ours.label(inputs[0])[1] == theirs.label(mask)[1]


@pytest.mark.parametrize("kind", KINDS)
def test_resident_and_lazy_images_are_measured(kind, mask, rng):
    image = rng.random(mask.shape)
    labels, count = theirs.label(mask)
    index = np.arange(count + 1)
    inputs = KINDS[kind](image), KINDS[kind](labels)
    for name in ["variance", "center_of_mass", "median", "extrema"]:
        expected = getattr(theirs, name)(image, labels, index)
        assert_same(getattr(ours, name)(*inputs, index), expected, 1e-12)
    assert_same(
        ours.histogram(inputs[0], 0, 1, 5, inputs[1], index),
        theirs.histogram(image, 0, 1, 5, labels, index),
    )
    assert ours.find_objects(inputs[1]) == theirs.find_objects(labels)


def test_what_a_resident_array_carries_is_ignored(mask, cpu_path):
    resident = climg.upload(mask, axes="TYX", spacing="0.3,0.2um")
    for name in ["label", "distance_transform_edt", "binary_fill_holes", "center_of_mass"]:
        assert_same(getattr(ours, name)(resident), getattr(theirs, name)(mask), 1e-15)


@pytest.mark.parametrize("image", [np.zeros((0, 3)), np.array(0.0), np.array(2.0)], ids=repr)
def test_arrays_without_pixels_or_axes(image, cpu_path):
    for name in ["binary_erosion", "binary_closing", "binary_hit_or_miss", "label", "sum"]:
        compare(name, image)


PLANE = np.eye(20, dtype=int)


@pytest.mark.parametrize(
    "call",
    [
        lambda m: m.binary_erosion(PLANE, np.ones(3)),
        lambda m: m.binary_erosion(PLANE, np.ones((0, 3))),
        lambda m: m.binary_erosion(PLANE, iterations=1.5),
        lambda m: m.binary_erosion(PLANE, mask=PLANE[1:]),
        lambda m: m.binary_erosion(PLANE, origin=[0, 0, 0]),
        lambda m: m.binary_erosion(PLANE, output=PLANE[1:]),
        lambda m: m.binary_dilation(PLANE, axes=[1, 1]),
        lambda m: m.binary_dilation(PLANE * 1j),
        lambda m: m.label(PLANE, np.ones(3)),
        lambda m: m.label(PLANE, np.ones((3, 5))),
        lambda m: m.label(PLANE, np.tri(3)),
        lambda m: m.label(PLANE, output=PLANE[1:]),
        lambda m: m.label(np.arange(600) % 2, output=np.uint8),
        lambda m: m.find_objects(PLANE * 1.0),
        lambda m: m.value_indices(PLANE * 1.0),
        lambda m: m.distance_transform_edt(PLANE, [1, 2, 3]),
        lambda m: m.distance_transform_edt(PLANE, return_distances=False),
        lambda m: m.distance_transform_edt(PLANE, distances=PLANE),
        lambda m: m.distance_transform_edt(PLANE, indices=np.zeros((2, 20, 20), np.int32)),
        lambda m: m.sum(PLANE, PLANE[1:]),
        lambda m: m.minimum(PLANE, PLANE, 7),
        lambda m: m.histogram(PLANE, 1, 0, 4),
        lambda m: m.histogram(PLANE, 0, 1, 4, index=1),
    ],
)
def test_bad_input_raises_what_scipy_raises(call, cpu_path):
    with pytest.raises((RuntimeError, TypeError, ValueError, AssertionError)) as expected:
        call(theirs)
    with pytest.raises(expected.type) as actual:
        call(ours)
    assert actual.type is not NotImplementedError


@pytest.mark.parametrize("no_data", [1e20, np.finfo("f4").min])
def test_a_huge_background_costs_the_objects_no_digit(everywhere, no_data):
    image, labels = np.float32([[0.25, 0.75, no_data]]), np.uint8([[1, 1, 0]])
    assert ours.mean(image, labels, 1) == 0.5
    assert ours.center_of_mass(image, labels, 1) == (0, 0.75)
    assert climg.measure(labels, image, columns="intensity_std")["intensity_std"] == [0.25]


@pytest.mark.filterwarnings("error::climg.Notice")
@pytest.mark.parametrize("shape", [(1, 1, 9, 11), (1, 1, 4, 9, 11), (1, 1, 1, 1)])
def test_leading_axes_of_length_one_are_no_reason_to_hand_over(rng, cpu_path, shape):
    image = rng.random(shape)
    mask = image > image.min()
    for name, arguments in {
        "label": (image > 0.6,),
        "distance_transform_edt": (mask, np.arange(1, len(shape) + 1)),
        "median_filter": (image, 4),
        "percentile_filter": (image, 35, 3),
    }.items():
        assert_same(getattr(ours, name)(*arguments), getattr(theirs, name)(*arguments))

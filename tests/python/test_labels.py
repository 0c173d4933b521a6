"""Labelling, distances and label editing, against SciPy and scikit-image."""

import numpy as np
import pandas as pd
import pytest
import skimage
from numpy.testing import assert_allclose, assert_array_equal
from patterns import SHAPES, field, masks, sparse
from scipy import ndimage

import climg

pytestmark = [
    pytest.mark.usefixtures("everywhere"),
    pytest.mark.filterwarnings("error::climg.Notice"),
]
each_shape = pytest.mark.parametrize("shape", SHAPES)


def blobs(shape, level=0.8):
    return skimage.measure.label(field(shape, 1.2) > level).astype(np.uint32)


def assert_labels(actual, expected, name=""):
    assert_array_equal(actual, np.asarray(expected, np.uint32), name, strict=True)


@each_shape
def test_objects_are_numbered_as_in_scipy(shape):
    for connectivity in range(1, len(shape) + 1):
        structure = ndimage.generate_binary_structure(len(shape), connectivity)
        for name, mask in masks(shape).items():
            assert_labels(climg.label(mask, connectivity), ndimage.label(mask, structure)[0], name)


@each_shape
@pytest.mark.parametrize("dtype", ["uint8", "int64", "float32"])
def test_only_equal_values_join(shape, dtype):
    for classes in np.digitize(field(shape), [0, 0.5, 1]), np.digitize(field(shape, 0), [-1, 0]):
        values = np.array([-0.0, 3, 1, 2])[classes].astype(dtype)
        for connectivity in 1, len(shape):
            expected = skimage.measure.label(classes, connectivity=connectivity)
            assert_labels(climg.label(values, connectivity), expected)


def test_each_frame_counts_from_one():
    frames = np.stack(list(masks(SHAPES[0]).values()))
    assert_labels(climg.label(frames, axes="TYX"), [skimage.measure.label(f) for f in frames])
    filled = [ndimage.binary_fill_holes(frame) for frame in frames]
    assert_array_equal(climg.fill_holes(frames, axes="TYX"), filled)


@each_shape
def test_holes_are_filled_as_in_scipy(shape):
    for name, mask in masks(shape).items():
        assert_array_equal(
            climg.fill_holes(mask), ndimage.binary_fill_holes(mask), name, strict=True
        )


def test_an_axis_of_one_pixel_has_no_border():
    line = np.array([0, 1, 0, 0, 2, 0])
    for shape in (6,), (6, 1), (6, 1, 1):
        assert climg.fill_holes(line.reshape(shape)).ravel().tolist() == [0, 1, 1, 1, 1, 0]
    assert not climg.fill_holes([0]).any()


def one_zero(shape):
    mask = np.ones(shape, bool)
    mask.flat[mask.size // 3] = False
    return mask


@each_shape
def test_distances_are_scipys_to_the_bit(shape):
    few = np.random.default_rng(0).random(shape) > 0.001
    for name, mask in (masks(shape) | {"solid": one_zero(shape), "few": few}).items():
        expected = ndimage.distance_transform_edt(mask).astype(np.float32)
        assert_array_equal(climg.distance(mask), expected, name, strict=True)


@pytest.mark.parametrize("spacing", [(0.3, 0.1, 0.1), (np.pi, 0.1083, np.e), (1e3, 1e-2, 1e-2)])
def test_distances_follow_the_voxel_size(spacing):
    for mask in field(SHAPES[1]) > -0.5, one_zero(SHAPES[1]):
        expected = ndimage.distance_transform_edt(mask, spacing)
        assert_allclose(climg.distance(mask, spacing=spacing), expected, 3e-7)


def test_without_background_the_distance_is_infinite():
    assert climg.distance([1, 1, 1]).tolist() == [np.inf] * 3
    assert np.isposinf(climg.distance(np.ones(SHAPES[1]))).all()
    assert [climg.distance([pixel])[0] for pixel in (0, 1)] == [0, np.inf]


@each_shape
@pytest.mark.parametrize("distance", [0, 1, 2.3, 5, 18, 1000])
def test_labels_expand_with_scipys_ties(shape, distance):
    seeds = np.zeros(shape, np.uint16)
    seeds.flat[np.random.default_rng(0).choice(seeds.size, 9)] = range(1, 10)
    for labels in seeds, sparse(blobs(shape, 1.5)):
        expected = skimage.segmentation.expand_labels(labels, distance)
        assert_labels(climg.expand_labels(labels, distance), expected)


def test_an_expansion_measures_in_its_own_unit():
    labels, expand = blobs(SHAPES[1], 2), skimage.segmentation.expand_labels
    physical = expand(labels, 3, spacing=(2, 1, 0.5))
    assert_labels(climg.expand_labels(labels, "3um", spacing="2,1,0.5um"), physical)
    assert_labels(climg.expand_labels(labels, 3, spacing=(2, 1, 0.5)), physical)
    assert_labels(climg.expand_labels(labels, 3, spacing="2,1,0.5um"), expand(labels, 3))
    assert_labels(climg.expand_labels(labels, (3, 3)), [expand(plane, 3) for plane in labels])
    assert not climg.expand_labels(0 * labels, 30).any()


@each_shape
def test_filtering_keeps_its_limits_and_the_order(shape):
    labels = blobs(shape, 1.2)
    sizes = np.bincount(labels.ravel())
    least, most = np.sort(sizes[1:])[[3, -3]]
    kept = np.where(((sizes >= least) & (sizes <= most))[labels], labels, 0)
    renumber = skimage.segmentation.relabel_sequential
    inner = renumber(skimage.segmentation.clear_border(labels))[0]
    for given in labels, sparse(labels):
        assert_labels(climg.filter_labels(given, least, max_size=most), renumber(kept)[0])
        assert_labels(climg.filter_labels(given, clear_border=True), inner)


@each_shape
def test_outlines_are_the_inner_boundaries(shape):
    labels = sparse(skimage.segmentation.expand_labels(blobs(shape), 2))
    for connectivity in range(1, len(shape) + 1):
        edge = skimage.segmentation.find_boundaries(labels, connectivity, "inner")
        assert_labels(climg.outlines(labels, connectivity), labels * edge)


def test_painting_maps_a_measurement_back():
    dense = np.stack([blobs(SHAPES[0], level) for level in (0.8, 1.2)])
    areas = np.stack([np.bincount(frame.ravel())[frame] * (frame > 0) for frame in dense])
    for labels in dense, sparse(dense):
        table = climg.measure(labels, columns="voxels", axes="TYX")
        for given in table, pd.DataFrame(table)[::-1]:
            painted = climg.paint(labels, given, column="voxels", axes="TYX")
            assert_array_equal(painted, areas.astype(np.float32), strict=True)


def test_labels_without_a_row_are_painted_zero():
    table = {"label": [3.0, 1.0], "kind": [-7, 300], "name": ["a", "b"]}
    assert climg.paint([0, 1, 2, 3, 9], table, column="kind", type="int8").tolist() == [
        0,
        127,
        0,
        -7,
        0,
    ]

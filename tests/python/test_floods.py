"""Reconstruction and maxima against scikit-image, and the watershed against its definition."""

import itertools

import numpy as np
import pytest
import skimage
from numpy.testing import assert_array_equal
from patterns import SHAPES, field, masks, spiral
from scipy import ndimage

import climg

pytestmark = [
    pytest.mark.usefixtures("everywhere"),
    pytest.mark.filterwarnings("error::climg.Notice"),
]
each_shape = pytest.mark.parametrize("shape", SHAPES)


def landscapes(shape):
    hills = field(shape)
    return {
        "hills": hills.astype(np.float32),
        "terraces": (np.round(2 * hills).clip(-3, 3) * 42 + 129).astype(np.uint8),
        "noise": np.random.default_rng(0).integers(0, 256, shape, np.uint8),
        "spiral": spiral(shape).astype(np.uint8),
    }


@each_shape
@pytest.mark.parametrize("method", ["dilation", "erosion"])
def test_reconstruction_is_scikit_images(shape, method):
    rises = method == "dilation"
    chosen = np.random.default_rng(1).random(shape) < 0.01
    for connectivity in 1, len(shape):
        footprint = ndimage.generate_binary_structure(len(shape), connectivity)
        for name, mask in landscapes(shape).items():
            seed = np.where(chosen, mask, mask.min() if rises else mask.max())
            expected = skimage.morphology.reconstruction(seed, mask, method, footprint)
            actual = climg.reconstruct(seed, mask, method=method, connectivity=connectivity)
            assert_array_equal(actual, expected.astype(mask.dtype), name, strict=True)


def test_a_seed_is_cut_off_at_the_mask_and_stopped_by_nan():
    seed, mask = np.int16([9, 0, 0, 0, 0]), np.float32([5, 7, 4.5, np.nan, 8])
    assert_array_equal(climg.reconstruct(seed, mask=mask), [5, 5, 4.5, np.nan, 0])


@each_shape
def test_maxima_are_scikit_images(shape):
    for connectivity in 1, len(shape):
        footprint = ndimage.generate_binary_structure(len(shape), connectivity)
        for name, image in (landscapes(shape) | {"flat": np.ones(shape, np.uint8)}).items():
            expected = skimage.morphology.local_maxima(image, footprint)
            actual = climg.maxima(image, connectivity=connectivity)
            assert_array_equal(actual, expected, name, strict=True)
            for height in (0.5, 30) if image.dtype.kind == "f" else (1, 42, 43, 254):
                expected = skimage.morphology.h_maxima(image, height, footprint)
                actual = climg.maxima(image, height, connectivity=connectivity)
                assert_array_equal(actual, expected, f"{name} by {height}")


def test_maxima_of_special_values():
    assert climg.maxima(np.float32([-1, 0, -0.0, -1, np.nan, 3])).tolist() == [0, 1, 1, 0, 0, 1]
    assert climg.maxima(np.float32([1, np.inf, 1])).tolist() == [0, 1, 0]
    top = 2**64 - 1
    assert climg.maxima(np.uint64([top, top - 3, top - 1, 0, 3]), 2.5).tolist() == [1, 0, 0, 0, 1]


def defined_watershed(image, markers, mask, connectivity):
    """The four rules of docs/segmentation.md, word for word."""
    moves = itertools.product((-1, 0, 1), repeat=image.ndim)
    moves = [move for move in moves if 0 < np.count_nonzero(move) <= connectivity]

    def around(values, outside):
        padded = np.pad(np.where(mask, values, outside), 1, constant_values=outside)
        windows = [
            [slice(1 + d, 1 + d + n) for d, n in zip(m, mask.shape, strict=True)] for m in moves
        ]
        return np.stack([padded[tuple(window)] for window in windows])

    def settled(values, rule):
        while not np.array_equal(values, after := np.where(mask & ~marked, rule(values), values)):
            values = after
        return values

    marked = mask & (markers > 0)
    level = np.where(marked, image.astype(float), np.inf)
    level = settled(level, lambda now: np.maximum(image, around(now, np.inf).min(0)))
    levels = around(level, np.inf)

    def count_steps(now):
        on_level = np.where(levels == level, around(now, np.inf), np.inf)
        return np.where((levels < level).any(0), 1, on_level.min(0) + 1)

    steps = settled(np.where(marked, 0, np.inf), count_steps)
    parent = np.where(levels == levels.min(0), around(steps, np.inf), np.inf).argmin(0)
    labels = np.where(marked, markers, 0)
    return settled(labels, lambda now: np.take_along_axis(around(now, 0), parent[None], 0)[0])


def scattered_markers(shape):
    markers = np.zeros(shape, np.int32)
    markers.flat[np.random.default_rng(2).choice(markers.size, 30)] = np.arange(30) % 25 + 1
    return markers


@each_shape
@pytest.mark.parametrize("full", [False, True])
def test_the_watershed_follows_its_definition(shape, full):
    connectivity = len(shape) if full else 1
    markers, within = scattered_markers(shape), masks(shape)
    cases = [(image, None) for image in landscapes(shape).values()]
    cases += [(landscapes(shape)["terraces"], within[name]) for name in ("foam", "spiral", "empty")]
    for image, mask in cases:
        actual = climg.watershed(image, markers, mask, connectivity=connectivity)
        everywhere = np.ones(shape, bool) if mask is None else mask
        assert_array_equal(actual, defined_watershed(image, markers, everywhere, connectivity))


@each_shape
def test_without_ties_the_watershed_is_scikit_images(shape):
    image, mask = field(shape), field(shape, seed=1) > -1
    # A basin without a marker would fill to one level, which is a tie.
    pits = skimage.morphology.local_minima(np.where(mask, image, np.inf), connectivity=1)
    markers = ndimage.label(pits)[0]
    expected = skimage.segmentation.watershed(image, markers, mask=mask)
    assert_array_equal(climg.watershed(image, markers=markers, mask=mask), expected)


def test_markers_share_a_plateau_evenly():
    markers = np.array([1, 0, 0, 0, 0, 2])
    assert climg.watershed(np.zeros(6), markers=markers).tolist() == [1, 1, 1, 2, 2, 2]
    seeds = np.zeros((7, 8), np.uint8)
    seeds[3, [2, 5]] = 1, 2
    halves = np.repeat([[1, 2]] * 7, 4, axis=1)
    assert_array_equal(climg.watershed(0 * seeds, markers=seeds), halves)
    assert_array_equal(climg.expand_labels(seeds, 10), halves)

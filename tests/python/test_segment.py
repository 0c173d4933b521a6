"""The operations that go from intensities to labels, and whole jobs under Dask."""

import runpy
from functools import partial
from pathlib import Path

import dask.array as da
import numpy as np
import pytest
import skimage
from examples import assert_same
from numpy.testing import assert_array_equal
from patterns import field, masks
from scipy import ndimage

import climg

make_nuclei = runpy.run_path(Path(__file__).parents[2] / "data" / "make_nuclei.py")["make"]


def assert_finds(found, truth):
    """Each true object has a found one with an intersection over union above 0.7, and no more."""
    assert found.max() == truth.max()
    overlaps = skimage.metrics.contingency_table(truth, found).toarray()
    unions = overlaps.sum(0) + overlaps.sum(1)[:, None] - overlaps
    assert (overlaps / unions)[1:, 1:].max(1).min() > 0.7


def test_touching_nuclei_of_unequal_brightness_are_found_on_an_uneven_background():
    truth, image, _ = make_nuclei((200, 240), (0.6, 0.6), 60, seed=5)
    assert ndimage.label(truth)[1] < 55
    found = climg.segment(image, 20)
    assert_finds(found, truth)
    assert_array_equal(climg.segment(image, "12um", spacing="0.6um"), found)
    assert_finds(climg.segment(image / 1e4 - 3, 20), truth)


def test_one_diameter_suits_flat_voxels():
    truth, image, _ = make_nuclei((14, 90, 100), (2, 0.6, 0.6), 12, seed=2)
    found = climg.segment(image, "12um", spacing="2,0.6,0.6um")
    assert_finds(found, truth)
    assert_array_equal(climg.segment(image, 20, spacing="2,0.6,0.6um"), found)
    assert_array_equal(climg.segment(image, (6, 20, 20)), found)


def test_an_ellipse_without_noise_is_one_object():
    y, x = np.ogrid[-30:30, -40:40]
    for length in range(10, 26):
        ellipse = np.uint16(((y + 0.5) / 9) ** 2 + ((x + 0.5) / length) ** 2 < 1)
        assert climg.segment(100 * ellipse, 20).max() == 1, length


def test_a_blank_image_has_no_objects():
    noise = np.random.default_rng(0).poisson(100, (300, 300)).astype(np.uint16)
    for image in noise, 0 * noise, 0 * noise + 7:
        assert not climg.segment(image, 20).any()


def test_voronoi_otsu_grows_the_peaks_of_one_blur_within_the_mask_of_another():
    image = (2000 + 400 * field((150, 170), 3)).astype(np.uint16)
    spots, outlines = (ndimage.gaussian_filter(image.astype(np.float32), sigma) for sigma in (4, 1))
    mask = outlines > skimage.filters.threshold_otsu(outlines)
    seeds = skimage.measure.label(skimage.morphology.local_maxima(spots) & mask)
    assert seeds.max() > 20
    assert_array_equal(
        climg.voronoi_otsu(image, 4, outline_sigma=1),
        climg.watershed(~mask, markers=seeds, mask=mask),
    )


def test_voronoi_otsu_seeds_a_flat_top():
    image = np.pad(np.full((40, 40), 255, np.uint8), 10)
    assert np.unique(climg.voronoi_otsu(image)).tolist() == [0, 1]


def test_705_objects_of_a_narrow_mask_outlive_every_operation():
    mask = np.kron(np.ones((15, 47), np.uint8), np.pad(np.ones((3, 3), np.uint8), 1))
    labels = climg.label(mask)
    table = climg.measure(labels)
    for result in (
        labels,
        climg.label(climg.fill_holes(mask)),
        climg.expand_labels(labels, 2),
        climg.filter_labels(labels, min_size=9),
        climg.outlines(labels),
        climg.paint(labels, table, column="label"),
        climg.watershed(mask, markers=labels),
        climg.voronoi_otsu(mask, 1, outline_sigma=0),
    ):
        assert len(np.unique(result[result > 0])) == 705


def test_distances_in_a_large_image_are_scipys():
    mask = np.random.default_rng(0).random((1200, 1200)) > 2e-5
    assert_array_equal(climg.distance(mask), ndimage.distance_transform_edt(mask).astype("f4"))


@pytest.mark.filterwarnings("error::climg.Notice")
def test_a_diagonal_in_chunks_of_one_pixel_is_one_object():
    assert climg.label(da.eye(2, chunks=1)).compute().tolist() == [[1, 0], [0, 1]]


@pytest.mark.filterwarnings("error::climg.Notice")
@pytest.mark.parametrize("name", ["sparse noise", "foam", "spiral", "lattice", "empty"])
def test_objects_merge_across_chunks(name):
    mask = masks((11, 17, 37))[name]
    labels = ndimage.label(mask)[0]
    for function, image in (
        (climg.label, mask),
        (climg.fill_holes, mask),
        (partial(climg.filter_labels, min_size=3), labels),
        (climg.measure, labels),
    ):
        lazy = function(da.from_array(image, (4, (1, 9, 7), 10)))
        assert_same(lazy.compute(), function(image))


def test_no_task_of_a_labelling_holds_more_than_a_few_chunks(cpu_path, monkeypatch):
    sizes = []
    on_parts = climg._tasks.on_parts

    def spy(*arguments):
        sizes.append(sum(np.size(part) for part in arguments[-1]))
        return on_parts(*arguments)

    monkeypatch.setattr(climg._tasks, "on_parts", spy)
    assert climg.label(da.ones((200, 200), chunks=20)).max().compute() == 1
    assert 0 < max(sizes) <= 2 * 20 * 20


def test_a_segmentation_under_dask_says_that_it_takes_a_frame_at_a_time(cpu_path):
    frames = np.stack([make_nuclei((70, 80), (1, 1), 12, seed)[1] for seed in range(2)])
    with pytest.warns(climg.Notice, match="whole volume"):
        lazy = climg.segment(da.from_array(frames, (1, 30, 40)), 12, axes="TYX")
    assert_array_equal(lazy.compute(), [climg.segment(frame, 12) for frame in frames])

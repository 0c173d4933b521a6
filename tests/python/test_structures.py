"""Grey morphology with heights gives SciPy's results."""

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

import climg

RANDOM = np.random.default_rng(3)
MODES = {
    "reflect": "reflect",
    "mirror": "mirror",
    "nearest": "nearest",
    "grid-wrap": "wrap",
    "constant": "constant",
}
COUNTERPARTS = {
    climg.minimum: ndimage.grey_erosion,
    climg.opening: ndimage.grey_opening,
    climg.closing: ndimage.grey_closing,
    climg.tophat: ndimage.white_tophat,
    climg.bottomhat: ndimage.black_tophat,
    climg.gradient: ndimage.morphological_gradient,
}


@pytest.fixture
def image(stack):
    """Signed and far from the type's limits, where SciPy wraps round."""
    return stack.astype(np.int16)


@pytest.mark.usefixtures("everywhere")
@pytest.mark.parametrize("border", MODES)
@pytest.mark.parametrize("function", COUNTERPARTS, ids=lambda function: function.__name__)
def test_every_filter_and_border_agrees_with_scipy(image, function, border):
    heights = RANDOM.integers(-900, 900, (2, 3, 4))
    mask = RANDOM.random(heights.shape) < 0.7
    shared = {"structure": heights, "origin": (-1, 0, 1)}
    assert_array_equal(
        function(image, mask=mask, border=border, fill=77, **shared),
        COUNTERPARTS[function](image, footprint=mask, mode=MODES[border], cval=77, **shared),
        strict=True,
    )


def test_a_maximum_does_not_mirror_its_structure(image):
    heights = RANDOM.integers(-900, 900, (3, 3, 5))
    expected = ndimage.grey_dilation(image, structure=np.flip(heights))
    assert_array_equal(climg.maximum(image, structure=heights), expected)


@pytest.mark.parametrize("shape", [(1, 70, 41), (30, 1, 90), (25, 33, 33)])
def test_a_structure_may_be_larger_than_the_kernels_tile_and_the_image(image, shape):
    heights = RANDOM.integers(-9000, 9000, shape)
    padded = np.pad(image[:2], [(n // 2, (n - 1) // 2) for n in shape], "symmetric")
    windows = np.lib.stride_tricks.sliding_window_view(padded, shape)
    expected = [[(row - heights).min((1, 2, 3)) for row in plane] for plane in windows]
    assert_array_equal(climg.minimum(image[:2], structure=heights), expected)


def test_floats_keep_the_fractions_of_heights_and_integers_drop_them(image):
    # SciPy drops them too, from all but the first element.
    heights = [[[0, -10.75, 200.5], [0.875, 30.25, -0.5]]]
    for pixels in (image, image.astype(np.float32)):
        expected = ndimage.grey_erosion(pixels, structure=heights)
        assert_array_equal(climg.minimum(pixels, structure=heights), expected, strict=True)


def test_chunks_give_the_same_pixels(image):
    heights = RANDOM.integers(-900, 900, (3, 4, 5))
    lazy = climg.tophat(da.from_array(image, (3, 7, 16)), structure=heights)
    assert_array_equal(lazy.compute(), ndimage.white_tophat(image, structure=heights))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"structure": [[1, np.nan]]}, "finite"),
        ({"structure": [[1, 2]], "mask": [[1, 1, 1]]}, "shape"),
        ({"structure": [[1, 2]], "mask": [[0, 0]]}, "empty"),
        ({"structure": [[1, 2]], "radius": 1}, "no radius"),
    ],
)
def test_a_bad_structure_is_refused(image, options, cause):
    with pytest.raises(ValueError, match=cause):
        climg.opening(image, **options)

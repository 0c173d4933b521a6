"""Measurements against scikit-image's regionprops."""

import numpy as np
import pytest
import skimage
from numpy.testing import assert_allclose, assert_array_equal
from patterns import SHAPES, field, masks, sparse

import climg

pytestmark = [
    pytest.mark.usefixtures("everywhere"),
    pytest.mark.filterwarnings("error::climg.Notice"),
]

IN_3D = """t c label voxels area centroid_z centroid_y centroid_x start_z start_y start_x stop_z
    stop_y stop_x axis_major axis_minor touches_border unit""".split()
IN_2D = [*IN_3D, "perimeter", "eccentricity", "orientation"]
INTENSITIES = [f"intensity_{name}" for name in ("mean", "std", "min", "max", "sum")]


def touching_objects(shape):
    return skimage.segmentation.expand_labels(skimage.measure.label(field(shape, 1) > 1.3), 1.5)


def expected_row(region, shape):
    row = {"label": region.label, "voxels": region.num_pixels, "area": region.area}
    start, stop = np.reshape(region.bbox, (2, -1))
    for i, axis in enumerate("zyx"[-len(shape) :]):
        row |= {
            f"centroid_{axis}": region.centroid[i],
            f"start_{axis}": start[i],
            f"stop_{axis}": stop[i],
        }
    row["touches_border"] = (start == 0).any() or (stop == shape).any()
    row["axis_major"] = region.axis_major_length
    row["axis_minor"] = region.axis_minor_length
    for name in ["perimeter", "eccentricity"] * (len(shape) == 2) + INTENSITIES[:4]:
        row[name] = getattr(region, name)
    return row | {"intensity_sum": region.image_intensity[region.image].sum()}


@pytest.mark.parametrize(
    ("shape", "spacing"), [(SHAPES[0], (0.5, 0.5)), (SHAPES[1], (2, 0.3, 0.25))]
)
@pytest.mark.parametrize("dtype", ["uint16", "float32", "int64"])
def test_columns_are_those_of_regionprops(shape, spacing, dtype):
    labels, image = (
        touching_objects(shape),
        (1000 * (field(shape, 0) + 4 * (dtype == "uint16"))).clip(-1e4).astype(dtype),
    )
    table = climg.measure(labels, intensity=image, spacing=[f"{side}um" for side in spacing])
    assert list(table) == (IN_2D if len(shape) == 2 else IN_3D) + INTENSITIES
    assert set(table["unit"]) == {"um"}
    regions = skimage.measure.regionprops(labels, image.astype(float), spacing=spacing)
    rows = [expected_row(region, shape) for region in regions]
    for name in rows[0]:
        assert_allclose(table[name], [float(row[name]) for row in rows], 1e-9, 1e-6, err_msg=name)
    if len(shape) == 2:
        # An axis has no direction, and a circle no axis.
        turns = np.sin(table["orientation"] - [region.orientation for region in regions])
        assert_allclose(turns[table["eccentricity"] > 1e-4], 0, atol=1e-6)


def test_the_diagonals_have_scikit_images_orientations():
    for labels in np.eye(4, dtype=int), np.eye(4, dtype=int)[::-1], np.ones((2, 2), int):
        expected = skimage.measure.regionprops(labels)[0].orientation
        assert climg.measure(labels)["orientation"].tolist() == [expected]


@pytest.mark.parametrize("shape", SHAPES)
def test_hard_patterns_are_counted_under_any_labels(shape):
    for name, mask in masks(shape).items():
        labels = skimage.measure.label(mask, connectivity=1)
        for given in (labels, sparse(labels)) if mask.any() else (labels,):
            table = climg.measure(given, columns=["voxels"])
            numbers, counts = np.unique(given[mask], return_counts=True)
            assert_array_equal([table["label"], table["voxels"]], [numbers, counts], name)


def test_no_objects_give_an_empty_table_with_all_columns():
    table = climg.measure(np.zeros((4, 5), np.uint8), intensity=np.ones((4, 5), np.float32))
    assert list(table) == IN_2D + INTENSITIES
    assert {len(column) for column in table.values()} == {0}


def test_an_object_of_one_slice_has_no_minor_axis():
    labels = np.zeros((3, 9, 9), np.uint8)
    labels[1, 2:7, 1:4] = labels[1, 2, 4:8] = 1
    assert climg.measure(labels, columns="axis")["axis_minor"].tolist() == [0]


def test_one_channel_of_labels_gives_rows_for_each_of_the_intensities():
    labels, image = np.array([[[1, 1, 0, 5]]]), np.arange(12).reshape(3, 1, 4)
    table = climg.measure(labels, columns="intensity_sum", intensity=image, axes="CYX")
    assert {name: column.tolist() for name, column in table.items()} == {
        "t": [0] * 6,
        "c": [0, 0, 1, 1, 2, 2],
        "label": [1, 5] * 3,
        "intensity_sum": [1, 3, 9, 7, 17, 11],
    }
    painted = climg.paint(labels, table, column="intensity_sum", axes="CYX")
    assert painted[:, 0].tolist() == [[1, 1, 0, 3], [9, 9, 0, 7], [17, 17, 0, 11]]


def test_nan_and_infinity_spoil_only_their_own_objects():
    image = np.float32([1, np.nan, 2, np.inf, -np.inf, np.inf, 3, 5])
    table = climg.measure(np.repeat([1, 2, 3, 4], 2), columns="intensity", intensity=image)
    nan, inf = np.nan, np.inf
    expected = [
        [nan, inf, nan, 4],
        [nan, nan, nan, 1],
        [nan, 2, -inf, 3],
        [nan, inf, inf, 5],
        [nan, inf, nan, 8],
    ]
    assert_array_equal([table[name] for name in INTENSITIES], expected)


def test_wide_integers_stay_exact():
    image = np.uint64([2**63 + 1, 2**63 - 4, 2**40 + 1, 2**40 + 3])
    table = climg.measure([1, 1, 2, 2], columns="intensity", intensity=image)
    assert table["intensity_min"].tolist() == [2**63 - 4, 2**40 + 1]
    assert table["intensity_max"].tolist() == [2**63 + 1, 2**40 + 3]
    assert table["intensity_sum"].tolist() == [2**64 - 3, 2**41 + 4]
    assert table["intensity_std"].tolist() == [2.5, 1]

"""`data.climg` gives xarrays whose coordinates say where the pixels are."""

import subprocess
import sys

import numpy as np
import pytest
import xarray
from examples import ENTRIES, assert_same
from numpy.testing import assert_allclose, assert_array_equal
from xarray.testing import assert_identical

import climg


@pytest.fixture
def data(cpu_path):
    um = {"units": "um"}
    return xarray.DataArray(
        np.random.default_rng(9).random((3, 6, 10, 12, 2), np.float32),
        dims=("time", "z", "y", "x", "channel"),
        name="cells",
        coords={
            "time": [0, 1, 5],
            "celsius": ("time", [36.0, 36.5, 37.0]),
            "well": "B2",
            "z": ("z", 10 + 0.5 * np.arange(6), um),
            "y": ("y", 7 - 0.25 * np.arange(10), um),
            "x": ("x", 0.25 * np.arange(12), um),
            "channel": ["DAPI", "GFP"],
        },
    )


def test_a_filter_keeps_every_coordinate_and_knows_the_voxel_size(data):
    expected = climg.gaussian(data, sigma=(1, 2, 2))
    assert type(expected) is np.ndarray
    assert_identical(data.climg.gaussian(sigma="0.5um"), data.copy(data=expected))


def test_it_is_lazy_if_the_data_is(data):
    lazy = data.chunk(y=4, time=1).climg.crop(c="GFP").climg.tophat("0.5um").climg.threshold()
    assert lazy.chunks is not None
    assert_identical(lazy.compute(), data.climg.crop(c=1).climg.tophat((1, 2, 2)).climg.threshold())
    assert_same(lazy.climg.summarize().compute(), lazy.compute().climg.summarize())


def test_moved_pixels_take_their_coordinates_along(data):
    cropped = data.climg.crop(t="1:", c="GFP", z=-1, x="9:2:-3")
    assert_identical(cropped, data.isel(time=[1, 2], channel=[1], z=[-1], x=[9, 6, 3]))
    assert_identical(data.climg.flip("time"), data[::-1])
    swapped = data.rename(z="x", x="z").transpose(*data.dims)
    assert_identical(data.climg.transpose("xz"), swapped)


def test_resampled_pixels_hold_the_coordinates_that_they_are_given(data):
    ramp = (data.z * 100 + data.y * 10 + data.x).broadcast_like(data).transpose(*data.dims)
    for result in ramp.climg.zoom((2, 1.5, 3)), ramp.climg.isotropic():
        inner = result.isel(z=slice(1, -1), y=slice(1, -1), x=slice(2, -2))
        assert_allclose(inner - (inner.z * 100 + inner.y * 10 + inner.x), 0, atol=1e-3)
        assert (result.z.attrs, result.time.values.tolist()) == ({"units": "um"}, [0, 1, 5])


def test_a_projection_drops_what_no_longer_holds(data):
    assert_identical(data.climg.project("time", keepdims=False), data.max("time"))
    assert_identical(data.climg.project(keepdims=False), data.max("z"))
    assert data.climg.project().z.values.tolist() == [11.25]


def test_uneven_coordinates_give_no_voxel_size(data):
    data = data.assign_coords(z=("z", [0, 1, 2, 4, 8, 9], {"units": "um"}))
    with pytest.raises(ValueError, match="spacing along z is unknown"):
        data.climg.gaussian("1um")
    assert set(data.climg.zoom(2).coords) == set(data.coords) - {"z"}
    assert_array_equal(data.climg.zoom((1, 2, 2)).z, data.z)


def test_further_images_match_by_name(data):
    labels = data.climg.crop(c="DAPI").climg.threshold().climg.label()
    table = labels.climg.measure(intensity=data.T)
    assert_same(table, climg.measure(labels, data, spacing="0.5,0.25,0.25um"))
    with pytest.raises(ValueError, match="intensity has other coordinates along 'y'"):
        labels.climg.measure(intensity=data.sortby("y"))


def test_other_dimensions_stay_as_they_are(data):
    plate = data.expand_dims(position=["left", "right"])
    assert_identical(plate.climg.crop(x="2:5"), plate.isel(x=slice(2, 5)))
    assert_identical(plate.climg.maximum(1)[1], plate[1].climg.maximum(1))
    bare = xarray.DataArray(data.values[0, 0, ..., 0])
    assert bare.climg.zoom((2, 1, 1)).dims == ("z", "dim_0", "dim_1")


def test_every_operation_on_one_image_is_a_method(data):
    assert {entry.name for entry in ENTRIES} - set(dir(data.climg)) == {"concatenate"}
    with pytest.raises(TypeError, match="takes no out"):
        data.climg.flip(out=data.values)
    with pytest.raises(TypeError, match="sigam"):
        data.climg.gaussian(sigam=1)


@pytest.mark.parametrize(
    "imports", ["import xarray, climg", "import climg; assert 'xarray' not in sys.modules"]
)
def test_the_order_of_imports_does_not_matter(imports):
    script = f"import sys; {imports}; import xarray; xarray.DataArray([1, 2]).climg.flip()"
    subprocess.run([sys.executable, "-W", "error", "-c", script], check=True)

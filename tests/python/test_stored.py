"""Arrays of Zarr, HDF5 and the like stream in and out, along their chunks."""

import collections
import itertools
import tracemalloc

import dask.array as da
import h5py
import numpy as np
import ome_zarr.io
import ome_zarr.reader
import ome_zarr.writer
import pandas as pd
import pytest
import scipy.ndimage
import zarr
from examples import ENTRIES, assert_same, calls_of
from numpy.testing import assert_array_equal

import climg


class Chunked:
    """The least that storage needs to offer. It counts how often each chunk is touched."""

    def __init__(self, pixels, chunks, fails_after=None):
        self.pixels, self.chunks, self.fails_after = pixels, chunks, fails_after
        self.shape, self.dtype = pixels.shape, pixels.dtype
        self.touches = collections.Counter()

    def _touch(self, key):
        if self.fails_after is not None and self.touches.total() >= self.fails_after:
            raise DiskGone(5, "the disk is gone")
        along = zip(key, self.chunks, strict=True)
        spans = [range(part.start // size, -(-part.stop // size)) for part, size in along]
        self.touches.update(itertools.product(*spans))

    def __getitem__(self, key):
        self._touch(key)
        return self.pixels[key].copy()

    def __setitem__(self, key, value):
        self._touch(key)
        self.pixels[key] = value


class DiskGone(OSError):
    pass


@pytest.fixture
def volume():
    return np.random.default_rng(2).integers(0, 4096, (40, 200, 260), np.uint16)


def in_zarr(pixels, chunks, **options):
    return zarr.create_array({}, data=pixels, chunks=chunks, **options)


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_every_operation_gives_what_it_does_in_memory(cpu_path, stack, entry):
    image = np.stack([stack, stack[::-1], stack // 2])
    for call in calls_of(entry):
        expected = call(image, spacing="0.25,0.125,0.1um")
        stored = in_zarr(image, (2, 4, 8, 16))
        assert_same(call(stored, spacing="0.25,0.125,0.1um"), expected)
        if isinstance(expected, np.ndarray):
            out = in_zarr(np.ones_like(expected), (1, 1, 3, 16, 8)[-expected.ndim :])
            assert call(stored, spacing="0.25,0.125,0.1um", out=out) is out
            assert_same(out[:], expected)


def test_ome_zarr_goes_to_ome_zarr_within_the_budget(tmp_path):
    image = np.random.default_rng(3).integers(0, 4096, (2, 48, 384, 384), np.uint16)
    ome_zarr.writer.write_image(
        image,
        zarr.open_group(tmp_path / "raw.zarr", mode="w"),
        scale_factors=[],
        axes="czyx",
        scale={"c": 1, "z": 0.5, "y": 0.25, "x": 0.25},
        storage_options={"chunks": (1, 16, 64, 64)},
    )
    raw = zarr.open_group(tmp_path / "raw.zarr", mode="r")
    (multiscale,) = raw.attrs["ome"]["multiscales"]
    level = multiscale["datasets"][0]
    source, scale = raw[level["path"]], level["coordinateTransformations"][0]["scale"]
    group = zarr.open_group(tmp_path / "flat.zarr", mode="w")
    out = group.create_array(
        level["path"], shape=source.shape, chunks=source.chunks, dtype=source.dtype
    )

    budget = image.nbytes // 7
    climg.select_device(memory=budget)
    climg.tophat(image[:, :4, :40, :40].copy(), "0.5um", spacing="0.5,0.25,0.25um")
    tracemalloc.start()
    climg.tophat(source, "0.5um", spacing=[f"{size}um" for size in scale[1:]], out=out)
    _, in_python = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    ome_zarr.writer.write_multiscales_metadata(group, [level], axes=multiscale["axes"])

    # The budget holds for each memory by itself, and the statistics add them up.
    memories = 1 if climg.current_device().shares_memory else 2
    assert in_python + climg.statistics().peak_bytes_held < memories * budget
    node = next(ome_zarr.reader.Reader(ome_zarr.io.parse_url(tmp_path / "flat.zarr"))())
    assert node.metadata["coordinateTransformations"][0][0]["scale"] == [1, 0.5, 0.25, 0.25]
    assert_array_equal(node.data[0], scipy.ndimage.white_tophat(image, (1, 3, 5, 5)))


@pytest.mark.parametrize("options", [{}, {"chunks": (8, 32, 32), "compression": "gzip"}])
def test_hdf5_streams_in_any_byte_order(tmp_path, volume, options):
    climg.select_device(memory=1 << 20)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        source = file.create_dataset("raw", data=volume, dtype=">u2", **options)
        out = file.create_dataset("big", volume.shape, ">u2", **options)
        mask = file.create_dataset("mask", volume.shape, bool, **options)
        climg.maximum(source, 1, out=out)
        climg.threshold(source, level=4000, out=mask)
        assert_array_equal(out[:], scipy.ndimage.maximum_filter(volume, 3))
        assert_array_equal(mask[:], volume > 4000, strict=True)
        assert_array_equal(climg.label(mask, 1), scipy.ndimage.label(volume > 4000)[0])


@pytest.mark.parametrize("chunks", [(8, 32, 32), (1, 200, 260), (40, 16, 16)])
@pytest.mark.parametrize("dtype", [np.uint16, np.float64])
@pytest.mark.filterwarnings("ignore::climg.Notice")
def test_each_chunk_is_touched_about_once(volume, chunks, dtype):
    volume = volume.astype(dtype)
    source, out = Chunked(volume, chunks), Chunked(np.zeros_like(volume), chunks)
    # A chunk that is a whole plane needs five for its footprint, and each buffer is double.
    climg.select_device(precision="float", memory=volume.nbytes * 3 // 4)
    climg.maximum(source, 2, out=out)
    assert_array_equal(out.pixels, scipy.ndimage.maximum_filter(volume, 5))
    assert set(out.touches.values()) == {1}
    assert source.touches.total() <= 1.5 * len(source.touches)


def test_chunks_that_span_frames_are_written_whole(volume):
    out = Chunked(np.zeros_like(volume), (20, 50, 65))
    climg.select_device(memory=volume.nbytes // 2)
    climg.maximum(volume, 1, axes="TYX", out=out)
    assert_array_equal(out.pixels, scipy.ndimage.maximum_filter(volume, (1, 3, 3)))
    assert set(out.touches.values()) == {1}


def test_a_crop_reads_only_what_it_keeps_and_that_once(volume):
    source = Chunked(volume, (8, 32, 32))
    assert_array_equal(climg.crop(source, z="8:24:2", y="0:32"), volume[8:24:2, :32])
    assert source.touches == dict.fromkeys(itertools.product([1, 2], [0], range(9)), 1)


def test_shards_are_written_whole(volume, monkeypatch):
    out = in_zarr(np.zeros_like(volume), (4, 16, 16), shards=(8, 64, 64))
    starts, write = [], zarr.Array.__setitem__

    def noting(self, key, value):
        starts.append([part.start for part in key])
        write(self, key, value)

    monkeypatch.setattr(zarr.Array, "__setitem__", noting)
    climg.select_device(memory=1 << 20)
    climg.maximum(volume, 1, out=out)
    assert len(starts) > 5
    assert not np.any(np.array(starts) % out.shards)


@pytest.mark.parametrize(
    ("shape", "axes"),
    [((50,), None), ((9, 11, 3), "YXS"), ((4, 2, 9, 5), "ZCXY"), ((2, 3, 2, 4, 9, 5), "YX")],
)
def test_axes_may_come_in_any_order(cpu_path, shape, axes):
    image = np.random.default_rng(4).random(shape)
    out = in_zarr(np.zeros(shape), (2,) * len(shape))
    climg.maximum(in_zarr(image, (3,) * len(shape)), 1, axes=axes, out=out)
    assert_array_equal(out[:], climg.maximum(image, 1, axes=axes))


def test_storage_mixes_with_every_other_kind_of_array(cpu_path, stack):
    stored, dark = in_zarr(stack, (2, 8, 8)), stack[0] // 2
    for other in dark, climg.upload(dark), da.from_array(dark), in_zarr(dark, (8, 8)):
        assert_array_equal(
            np.asarray(climg.calc("a - b", a=stored, b=other)), stack - dark.astype(int)
        )
    out = in_zarr(np.zeros(stack.shape, np.uint8), (3, 5, 7))
    climg.fuse(lambda a, b: (a - b) // 16)(stored, climg.upload(dark), out=out)
    assert_array_equal(out[:], np.clip((stack.astype(int) - dark) // 16, 0, 255))
    tall = in_zarr(np.zeros((12, 20, 31), np.uint16), (3, 5, 7))
    climg.isotropic(climg.upload(stack, spacing=(2, 1, 1)), out=tall)
    assert_array_equal(tall[:], climg.isotropic(stack, spacing=(2, 1, 1)))
    flat = in_zarr(np.zeros_like(dark), (8, 8))
    climg.project(stored, keepdims=False, out=flat)
    assert_array_equal(flat[:], stack.max(0))


@pytest.mark.parametrize("failing", ["source", "out"])
@pytest.mark.parametrize("operation", [climg.sobel, climg.threshold, climg.label])
@pytest.mark.parametrize("where", [None, "reference"])
def test_a_storage_error_in_the_middle_reaches_the_caller(volume, where, failing, operation):
    image = volume[:20] // 2000
    climg.select_device(where, memory=3 << 19)
    expected = operation(image)
    source = Chunked(image, (2, 50, 64), 100 if failing == "source" else None)
    out = Chunked(np.zeros_like(expected), (2, 50, 64), 100 if failing == "out" else None)
    with pytest.raises(DiskGone, match="the disk is gone"):
        operation(source, out=out)
    assert_array_equal(operation(image), expected)


def test_a_damaged_chunk_raises_the_error_of_its_codec(tmp_path, volume):
    source = zarr.create_array(tmp_path, data=volume, chunks=(8, 64, 64))
    (tmp_path / "c/3/1/1").write_bytes(b"not zstd")
    with pytest.raises(Exception) as theirs:
        source[:]
    climg.select_device(memory=2 << 20)
    with pytest.raises(theirs.type, match=str(theirs.value)):
        climg.summarize(source)


def test_a_wrong_out_is_refused_before_anything_is_written(tmp_path, stack, monkeypatch):
    source = zarr.create_array(tmp_path, data=stack, chunks=(2, 8, 8))
    monkeypatch.chdir(tmp_path.parent)
    for path in tmp_path, tmp_path.name:
        with pytest.raises(ValueError, match="out is also an input"):
            climg.maximum(source, 1, out=zarr.open_array(path))
    with pytest.raises(ValueError, match=r"uint16; expected \(6, 20, 31\) bool"):
        climg.threshold(stack, out=source)
    with pytest.raises(ValueError, match="read-only"):
        climg.maximum(stack, 1, out=zarr.open_array(tmp_path, mode="r"))
    assert_array_equal(source[:], stack)


def test_a_file_may_be_mapped_once_for_reading_and_once_for_writing(tmp_path, volume):
    np.save(tmp_path / "a.npy", volume)
    source, out = (np.load(tmp_path / "a.npy", mmap_mode=mode) for mode in ("r", "r+"))
    climg.select_device(memory=1 << 20)
    climg.flip(source, "z", out=out)
    assert_array_equal(out, volume[::-1])


def test_a_path_or_a_group_is_not_taken_for_pixels():
    with pytest.raises(ValueError, match=r"climg\.read_tiff"):
        climg.flip("stack.tif")
    with pytest.raises(TypeError, match="got a Group; expected one of the arrays in it"):
        climg.flip(zarr.group())


def test_storage_that_gives_other_slices_than_it_promised_is_refused(cpu_path, stack):
    source = Chunked(stack, (1, 20, 31))
    source.shape = (7, 20, 31)
    with pytest.raises(ValueError, match=r"has the shape \(6, 20, 31\); expected \(7, 20, 31\)"):
        climg.maximum(source, 1)


def test_what_only_looks_like_storage_is_converted_whole(cpu_path, stack):
    class Movie:
        shape, dtype = stack.shape, stack.dtype

        def __getitem__(self, frame):
            return stack[range(6)[frame]]

        def __array__(self, dtype=None, copy=None):
            return stack

    assert_array_equal(climg.flip(Movie()), stack[..., ::-1])
    assert_array_equal(climg.flip(pd.Series([1, 2, 3], index=[7, 0, 1])), [3, 2, 1])

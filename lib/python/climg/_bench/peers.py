"""Each library's way to do the workloads.

A method named after a workload's kind yields the functions that do it, of which the fastest is
timed. It yields none if the library lacks the operation.
"""

import platform
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module, metadata
from typing import Any

import numpy as np

import climg
from climg._bench.pictures import Pixels, Shape
from climg._bench.work import Workload, footprint

Way = Callable[..., Any]
Ways = Iterator[Way]


class Peer:
    name = ""
    version = ""
    on_cpu = False
    device = platform.processor() or platform.machine()
    # By kind of workload: the difference to allow, as a share of the largest value, and why.
    allowances: Mapping[str, tuple[float, str]] = {}

    def upload(self, array: Pixels, work: Workload) -> Any:
        return array

    def download(self, array: Any) -> Any:
        return np.asarray(array)

    def finish(self) -> None:
        pass

    def release(self) -> None:
        pass

    def ways(self, work: Workload) -> list[Way]:
        return list(getattr(self, work.kind, lambda work: ())(work))


@climg.fuse
def flat_field(image: Any, dark: Any, flat: Any) -> Any:
    return (image - dark) / (flat - dark) * 1000


class Climg(Peer):
    name = "climg"

    def __init__(self) -> None:
        self.version = climg.__version__
        self.device = climg.current_device().name

    def upload(self, array: Pixels, work: Workload) -> Any:
        labels = {name: work.options.get(name) for name in ("axes", "spacing")}
        return climg.upload(array, **labels)

    def finish(self) -> None:
        climg.synchronize()

    def release(self) -> None:
        climg.trim()

    def ways(self, work: Workload) -> list[Way]:
        function = flat_field if work.operation == "fuse" else getattr(climg, work.operation)
        return [lambda *images, **where: function(*images, **work.options, **where)]


class SciPy(Peer):
    name = "scipy"
    on_cpu = True

    def __init__(self) -> None:
        self.ndimage = import_module("scipy.ndimage")
        self.numpy = import_module("numpy")
        self.version = import_module("scipy").__version__

    def tophat(self, work: Workload) -> Ways:
        mask = footprint(**work.facts)
        if not work.facts["ball"]:
            yield lambda image: self.ndimage.white_tophat(image, size=mask.shape)
        # SciPy keeps a table of offsets for each place near the edge, gigabytes for large balls.
        elif not self.on_cpu or mask.size < 2000:
            mask = self.numpy.asarray(mask)
            yield lambda image: self.ndimage.white_tophat(image, footprint=mask)

    def affine(self, work: Workload) -> Ways:
        facts = work.facts
        options = {
            "offset": self.numpy.asarray(facts["offset"]),
            "output_shape": facts["output"],
            "order": facts["order"],
            "mode": facts["mode"],
        }
        matrix = self.numpy.asarray(facts["matrix"])
        diagonal = self.numpy.asarray(facts["matrix"].diagonal().copy())
        is_diagonal = np.count_nonzero(facts["matrix"]) == len(work.shape)
        if is_diagonal:
            yield lambda image: self.ndimage.affine_transform(image, diagonal, **options)
        if not (is_diagonal and self.on_cpu):
            yield lambda image: self.ndimage.affine_transform(image, matrix, **options)

    def gaussian(self, work: Workload) -> Ways:
        sigma = work.options["sigma"]
        yield lambda image: self.ndimage.gaussian_filter(image, sigma, mode="nearest")

    def median(self, work: Workload) -> Ways:
        yield lambda image: self.ndimage.median_filter(image, work.options["size"])

    def convolve(self, work: Workload) -> Ways:
        weights = self.numpy.asarray(work.options["weights"])
        yield lambda image: self.ndimage.convolve(image, weights)

    def laplace(self, work: Workload) -> Ways:
        yield lambda image: self.ndimage.gaussian_laplace(image, work.options["sigma"])

    def shrink(self, work: Workload) -> Ways:
        z, y, x = (length // 4 for length in work.shape)
        yield lambda image: image.reshape(z, 4, y, 4, x, 4).mean(axis=(1, 3, 5))
        yield lambda image: image.reshape(z, 4, y, 4, x, 4).mean(1).mean(2).mean(3)

    def label(self, work: Workload) -> Ways:
        structure = np.ones((3,) * len(work.shape))
        yield lambda mask: self.ndimage.label(mask, structure)[0]

    def fill_holes(self, work: Workload) -> Ways:
        yield self.ndimage.binary_fill_holes

    def distance(self, work: Workload) -> Ways:
        narrow = {} if self.on_cpu else {"float64_distances": False}
        yield lambda mask: self.ndimage.distance_transform_edt(mask, **narrow)

    def flat_field(self, work: Workload) -> Ways:
        yield self.correct

    @staticmethod
    def correct(image: Any, dark: Any, flat: Any) -> Any:
        dark = dark.astype(np.float32)
        return (image.astype(np.float32) - dark) / (flat.astype(np.float32) - dark) * 1000


class CuPy(SciPy):
    name = "cupy"
    on_cpu = False
    allowances: Mapping[str, tuple[float, str]] = {
        "affine": (1e-3, "coordinates may be in float32")
    }

    def __init__(self) -> None:
        cupy = import_module("cupy")
        self.version = cupy.__version__
        self.device = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
        self.ndimage = import_module("cupyx.scipy.ndimage")
        self.numpy = cupy

    def upload(self, array: Pixels, work: Workload) -> Any:
        return self.numpy.asarray(array)

    def download(self, array: Any) -> Any:
        return self.numpy.asnumpy(array)

    def finish(self) -> None:
        self.numpy.cuda.runtime.deviceSynchronize()

    def release(self) -> None:
        self.numpy.get_default_memory_pool().free_all_blocks()

    def flat_field(self, work: Workload) -> Ways:
        yield self.numpy.fuse(kernel_name="correct")(self.correct)


class SkImage(Peer):
    name = "skimage"
    on_cpu = True
    allowances: Mapping[str, tuple[float, str]] = {
        "threshold": (0, "it finds Otsu's level in float32, and can miss it by a few values")
    }

    def __init__(self) -> None:
        self.skimage = import_module("skimage")
        self.version = self.skimage.__version__

    def threshold(self, work: Workload) -> Ways:
        yield lambda image: image > self.skimage.filters.threshold_otsu(image)

    def label(self, work: Workload) -> Ways:
        yield self.skimage.measure.label

    def expand_labels(self, work: Workload) -> Ways:
        yield lambda labels: self.skimage.segmentation.expand_labels(labels, **work.options)

    def measure(self, work: Workload) -> Ways:
        intensities = [name for name in work.options["columns"] if name.startswith("intensity")]
        wanted = ["area", "bbox", "centroid", *intensities]
        yield lambda labels, image: self.skimage.measure.regionprops_table(labels, image, wanted)

    def watershed(self, work: Workload) -> Ways:
        flood = self.skimage.segmentation.watershed
        yield lambda image, markers, mask: flood(image, markers, mask=mask)

    def deconvolve(self, work: Workload) -> Ways:
        rounds = work.options["iterations"]
        restore = self.skimage.restoration.richardson_lucy
        yield lambda image, psf: restore(image, psf, rounds, clip=False)

    def register(self, work: Workload) -> Ways:
        def find(image: Pixels, reference: Pixels) -> Any:
            correlate = self.skimage.registration.phase_cross_correlation
            shift = correlate(reference, image, upsample_factor=10)[0]
            return {
                f"shift_{axis}": float(by) for axis, by in zip("xyz", shift[::-1], strict=False)
            }

        yield find

    def voronoi_otsu(self, work: Workload) -> Ways:
        def grow(image: Pixels) -> Any:
            blurs = [
                self.skimage.filters.gaussian(image.astype(np.float32), sigma, mode="reflect")
                for sigma in work.options.values()
            ]
            mask = blurs[1] > self.skimage.filters.threshold_otsu(blurs[1])
            seeds = self.skimage.measure.label(
                self.skimage.morphology.local_maxima(blurs[0]) & mask
            )
            return self.skimage.segmentation.watershed(~mask, seeds, mask=mask)

        yield grow


def by_axis(prefix: str, values: Sequence[float]) -> dict[str, float]:
    """Arguments such as radius_x, from values in z, y, x order."""
    return {f"{prefix}_{axis}": value for axis, value in zip("xyz", values[::-1], strict=False)}


def forward_xyz(facts: dict[str, Any]) -> Pixels:
    """clEsperanto's matrix: from input to output, in x, y, z order, with centres at halves."""
    rank = len(facts["offset"])
    matrix = np.eye(4)
    matrix[:rank, :rank] = facts["matrix"][::-1, ::-1]
    matrix[:rank, 3] = (facts["offset"] + 0.5 - facts["matrix"].sum(axis=1) / 2)[::-1]
    return np.linalg.inv(matrix)


class Clesperanto(Peer):
    name = "pyclesperanto"
    allowances: Mapping[str, tuple[float, str]] = {
        "affine": (1e-2, "textures interpolate with 8-bit weights, and blend the edge with 0"),
        "gaussian": (1e-3, "the kernel is cut off elsewhere"),
    }

    def __init__(self) -> None:
        self.cle = import_module("pyclesperanto")
        self.version = metadata.version("pyclesperanto")
        self.device = self.cle.select_device(climg.current_device().name).name
        self.cle.wait_for_kernel_to_finish(False)
        self.marker = self.cle.push(np.zeros((1, 1), np.float32))

    def upload(self, array: Pixels, work: Workload) -> Any:
        return self.cle.push(array.view(np.uint8) if array.dtype == bool else array)

    def download(self, array: Any) -> Any:
        return self.cle.pull(array)

    def finish(self) -> None:
        # It has no call that waits. This waits once, where its own switch waits for every kernel.
        self.marker.get()

    def create(self, shape: Shape, work: Workload) -> Any:
        return self.cle.create(shape, np.dtype(work.dtype).type)

    def tophat(self, work: Workload) -> Ways:
        radii = by_axis("radius", work.facts["radii"])
        form = "sphere" if work.facts["ball"] else "box"
        yield lambda image: self.cle.top_hat(image, connectivity=form, **radii)

    def affine(self, work: Workload) -> Ways:
        if work.facts["order"] == 1:
            matrix = self.cle.transform.AffineTransform(forward_xyz(work.facts).ravel().tolist())
            yield lambda image: self.cle.transform.affine_transform(
                image, self.create(work.facts["output"], work), matrix, interpolate=True
            )

    def gaussian(self, work: Workload) -> Ways:
        sigmas = by_axis("sigma", [work.options["sigma"]] * len(work.shape))
        yield lambda image: self.cle.gaussian_blur(image, **sigmas)

    def threshold(self, work: Workload) -> Ways:
        yield self.cle.threshold_otsu

    def label(self, work: Workload) -> Ways:
        # It spreads labels a pixel at a time, which across one large object takes very long.
        if not any(name in work.name for name in ("spiral", "noise", "solid")):
            yield lambda mask: self.cle.connected_component_labeling(mask, connectivity="box")

    def expand_labels(self, work: Workload) -> Ways:
        yield lambda labels: self.cle.dilate_labels(labels, radius=work.options["distance"])

    def measure(self, work: Workload) -> Ways:
        yield lambda labels, image: self.cle.statistics_of_labelled_pixels(image, labels)

    def voronoi_otsu(self, work: Workload) -> Ways:
        yield lambda image: self.cle.voronoi_otsu_labeling(image, **work.options)

    def deskew(self, work: Workload) -> Ways:
        yield lambda image: self.cle.deskew_y(image, None, 30, 0.1, 0.1, 0.3)

    def flat_field(self, work: Workload) -> Ways:
        yield lambda a, b, c: self.cle.evaluate(
            "(a - b) / (c - b) * 1000", {"a": a, "b": b, "c": c}
        )

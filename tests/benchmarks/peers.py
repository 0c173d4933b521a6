"""Each library's way to do the workloads.

A method named after a workload's kind yields the functions that do it, of which the fastest is
timed. It yields none if the library lacks the operation.
"""

import importlib.metadata
import os
import platform

import numpy as np
from workloads import footprint

import climg


class Peer:
    on_cpu = False
    device = platform.processor() or platform.machine()
    # By kind of workload: the difference to allow, as a share of the largest value, and why.
    allowances = {}  # noqa: RUF012

    def upload(self, array, work):
        return array

    def download(self, array):
        return np.asarray(array)

    def finish(self):
        pass

    def release(self):
        pass

    def ways(self, work):
        return list(getattr(self, work.kind, lambda work: ())(work))


@climg.fuse
def flat_field(image, dark, flat):
    return (image - dark) / (flat - dark) * 1000


class Climg(Peer):
    name = "climg"

    def __init__(self):
        self.version = climg.__version__
        self.device = climg.current_device().name

    def upload(self, array, work):
        labels = {name: work.options.get(name) for name in ("axes", "spacing")}
        return climg.upload(array, **labels)

    def finish(self):
        climg.synchronize()

    def release(self):
        climg.trim()

    def ways(self, work):
        function = flat_field if work.operation == "fuse" else getattr(climg, work.operation)
        further = {"measure": ["intensity"], "watershed": ["markers", "mask"]}.get(work.kind)

        def call(*images, **where):
            named = dict(zip(further, images[1:], strict=True)) if further else {}
            return function(*images[: len(images) - len(named)], **named, **work.options, **where)

        return [call]


class SciPy(Peer):
    name = "scipy"
    on_cpu = True

    def __init__(self):
        import scipy.ndimage

        self.version = scipy.__version__
        self.ndimage = scipy.ndimage
        self.numpy = np

    def tophat(self, work):
        mask = footprint(**work.facts)
        if not work.facts["ball"]:
            yield lambda image: self.ndimage.white_tophat(image, size=mask.shape)
        # SciPy keeps a table of offsets for each place near the edge, gigabytes for large balls.
        elif not self.on_cpu or mask.size < 2000:
            mask = self.numpy.asarray(mask)
            yield lambda image: self.ndimage.white_tophat(image, footprint=mask)

    def affine(self, work):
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

    def gaussian(self, work):
        sigma = work.options["sigma"]
        yield lambda image: self.ndimage.gaussian_filter(image, sigma, mode="nearest")

    def shrink(self, work):
        z, y, x = (length // 4 for length in work.shape)
        yield lambda image: image.reshape(z, 4, y, 4, x, 4).mean(axis=(1, 3, 5))
        yield lambda image: image.reshape(z, 4, y, 4, x, 4).mean(1).mean(2).mean(3)

    def label(self, work):
        structure = np.ones((3,) * len(work.shape))
        yield lambda mask: self.ndimage.label(mask, structure)[0]

    def fill_holes(self, work):
        yield self.ndimage.binary_fill_holes

    def distance(self, work):
        narrow = {} if self.on_cpu else {"float64_distances": False}
        yield lambda mask: self.ndimage.distance_transform_edt(mask, **narrow)

    def flat_field(self, work):
        yield self.correct

    @staticmethod
    def correct(image, dark, flat):
        dark = dark.astype(np.float32)
        return (image.astype(np.float32) - dark) / (flat.astype(np.float32) - dark) * 1000


class CuPy(SciPy):
    name = "cupy"
    on_cpu = False
    allowances = {"affine": (1e-3, "coordinates may be in float32")}  # noqa: RUF012

    def __init__(self):
        import cupy
        import cupyx.scipy.ndimage

        self.version = cupy.__version__
        self.device = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
        self.ndimage = cupyx.scipy.ndimage
        self.numpy = cupy

    def upload(self, array, work):
        return self.numpy.asarray(array)

    def download(self, array):
        return self.numpy.asnumpy(array)

    def finish(self):
        self.numpy.cuda.runtime.deviceSynchronize()

    def release(self):
        self.numpy.get_default_memory_pool().free_all_blocks()

    def flat_field(self, work):
        yield self.numpy.fuse(kernel_name="correct")(self.correct)


class CuCim(CuPy):
    name = "cucim"

    def __init__(self):
        import cucim.skimage.filters
        import cucim.skimage.measure
        import cucim.skimage.morphology
        import cucim.skimage.segmentation

        super().__init__()
        self.version = cucim.__version__
        self.skimage = cucim.skimage

    def ways(self, work):
        return super().ways(work) if work.kind in vars(CuCim) else []

    def tophat(self, work):
        mask = footprint(**work.facts)
        mask = self.numpy.asarray(mask) if work.facts["ball"] else mask.shape
        yield lambda image: self.skimage.morphology.white_tophat(image, mask)

    def gaussian(self, work):
        yield lambda image: self.skimage.filters.gaussian(image, sigma=work.options["sigma"])

    def threshold(self, work):
        yield lambda image: image > self.skimage.filters.threshold_otsu(image)

    def label(self, work):
        yield self.skimage.measure.label

    def expand_labels(self, work):
        yield lambda labels: self.skimage.segmentation.expand_labels(labels, **work.options)

    def measure(self, work):
        intensities = [name for name in work.options["columns"] if name.startswith("intensity")]
        wanted = ["area", "bbox", "centroid", *intensities]
        yield lambda labels, image: self.skimage.measure.regionprops_table(labels, image, wanted)


class SkImage(Peer):
    name = "skimage"
    on_cpu = True
    threshold = CuCim.threshold
    label = CuCim.label
    expand_labels = CuCim.expand_labels
    measure = CuCim.measure

    def __init__(self):
        import skimage

        self.version = skimage.__version__
        self.skimage = skimage

    def watershed(self, work):
        flood = self.skimage.segmentation.watershed
        yield lambda image, markers, mask: flood(image, markers, mask=mask)

    def voronoi_otsu(self, work):
        def grow(image):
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


class Cc3d(Peer):
    name = "cc3d"
    on_cpu = True

    def __init__(self):
        import cc3d

        self.version = importlib.metadata.version("connected-components-3d")
        self.cc3d = cc3d

    def label(self, work):
        yield lambda mask: self.cc3d.connected_components(mask, out_dtype=np.uint32)


class Edt(Peer):
    name = "edt"
    on_cpu = True

    def __init__(self):
        import edt

        self.version = importlib.metadata.version("edt")
        self.edt = edt

    def distance(self, work):
        yield lambda mask: self.edt.edt(mask, parallel=os.cpu_count())


def by_axis(prefix, values):
    """Arguments such as radius_x, from values in z, y, x order."""
    return {f"{prefix}_{axis}": value for axis, value in zip("xyz", values[::-1], strict=False)}


def forward_xyz(facts):
    """clEsperanto's matrix: from input to output, in x, y, z order, with centres at halves."""
    rank = len(facts["offset"])
    matrix = np.eye(4)
    matrix[:rank, :rank] = facts["matrix"][::-1, ::-1]
    matrix[:rank, 3] = (facts["offset"] + 0.5 - facts["matrix"].sum(axis=1) / 2)[::-1]
    return np.linalg.inv(matrix)


class Clesperanto(Peer):
    name = "pyclesperanto"
    allowances = {  # noqa: RUF012
        "affine": (1e-2, "textures interpolate with 8-bit weights, and blend the edge with 0"),
        "gaussian": (1e-3, "the kernel is cut off elsewhere"),
    }

    def __init__(self):
        import pyclesperanto

        self.cle = pyclesperanto
        self.version = importlib.metadata.version("pyclesperanto")
        self.device = self.cle.select_device(climg.current_device().name).name
        self.cle.wait_for_kernel_to_finish(False)
        self.marker = self.cle.push(np.zeros((1, 1), np.float32))

    def upload(self, array, work):
        return self.cle.push(array.view(np.uint8) if array.dtype == bool else array)

    def download(self, array):
        return self.cle.pull(array)

    def finish(self):
        # It has no call that waits. This waits once, where its own switch waits for every kernel.
        self.marker.get()

    def create(self, shape, work):
        return self.cle.create(shape, np.dtype(work.dtype).type)

    def tophat(self, work):
        radii = by_axis("radius", work.facts["radii"])
        form = "sphere" if work.facts["ball"] else "box"
        yield lambda image: self.cle.top_hat(image, connectivity=form, **radii)

    def affine(self, work):
        if work.facts["order"] == 1:
            matrix = self.cle.transform.AffineTransform(forward_xyz(work.facts).ravel().tolist())
            yield lambda image: self.cle.transform.affine_transform(
                image, self.create(work.facts["output"], work), matrix, interpolate=True
            )

    def gaussian(self, work):
        sigmas = by_axis("sigma", [work.options["sigma"]] * 3)
        yield lambda image: self.cle.gaussian_blur(image, **sigmas)

    def threshold(self, work):
        yield self.cle.threshold_otsu

    def label(self, work):
        # It spreads labels a pixel at a time, which across one large object takes very long.
        if not any(name in work.name for name in ("spiral", "noise", "solid")):
            yield lambda mask: self.cle.connected_component_labeling(mask, connectivity="box")

    def expand_labels(self, work):
        yield lambda labels: self.cle.dilate_labels(labels, radius=work.options["distance"])

    def measure(self, work):
        yield lambda labels, image: self.cle.statistics_of_labelled_pixels(image, labels)

    def voronoi_otsu(self, work):
        yield lambda image: self.cle.voronoi_otsu_labeling(image, **work.options)

    def deskew(self, work):
        yield lambda image: self.cle.deskew_y(image, None, 30, 0.1, 0.1, 0.3)

    def flat_field(self, work):
        yield lambda a, b, c: self.cle.evaluate(
            "(a - b) / (c - b) * 1000", {"a": a, "b": b, "c": c}
        )


class Prototype(Clesperanto):
    name = "pyclesperanto_prototype"

    def __init__(self):
        import pyclesperanto_prototype

        self.cle = pyclesperanto_prototype
        self.version = self.cle.__version__
        # Given a name, it would take its CUDA back end wherever CuPy is installed.
        wanted = climg.current_device().name
        self.cle.select_device(score_key=lambda device: device.name.strip() == wanted)
        self.device = self.cle.get_device().name

    def ways(self, work):
        successor_only = ("label", "expand_labels", "measure", "voronoi_otsu")
        return [] if work.kind in successor_only else super().ways(work)

    def upload(self, array, work):
        # push() would convert to float32 on the host.
        resident = self.cle.create(array.shape, array.dtype.type)
        resident.set(array)
        return resident

    def download(self, array):
        return array.get()

    def finish(self):
        self.cle.get_device().queue.finish()

    def tophat(self, work):
        radii = by_axis("radius", work.facts["radii"])
        function = self.cle.top_hat_sphere if work.facts["ball"] else self.cle.top_hat_box
        yield lambda image: function(image, self.create(work.shape, work), **radii)

    def affine(self, work):
        if work.facts["order"] == 1:
            matrix = forward_xyz(work.facts)
            # It interpolates only floats.
            as_float = self.cle.copy if work.dtype != "float32" else lambda image: image
            yield lambda image: self.cle.affine_transform(
                as_float(image),
                self.create(work.facts["output"], work),
                matrix,
                linear_interpolation=True,
            )

    def flat_field(self, work):
        subtract = self.cle.subtract_images
        yield lambda a, b, c: self.cle.multiply_image_and_scalar(
            self.cle.divide_images(subtract(a, b), subtract(c, b)), scalar=1000
        )


class OpenCv(Peer):
    name = "opencv"
    on_cpu = True
    allowances = {"affine": (5e-2, "before version 5, weights have 5 bits")}  # noqa: RUF012

    def __init__(self):
        import cv2

        self.cv2 = cv2
        self.version = cv2.__version__

    @staticmethod
    def by_plane(work, function):
        """OpenCV has no volumes."""
        if len(work.shape) == 2:
            yield function
        elif work.options.get("axes") == "TYX":
            yield lambda movie: np.stack([function(frame) for frame in movie])

    def tophat(self, work):
        mask = footprint(work.facts["radii"][-2:], work.facts["ball"]).astype(np.uint8)
        cv2 = self.cv2
        return self.by_plane(work, lambda image: cv2.morphologyEx(image, cv2.MORPH_TOPHAT, mask))

    def affine(self, work):
        cv2, facts = self.cv2, work.facts
        matrix = np.column_stack([facts["matrix"][:-3:-1, :-3:-1], facts["offset"][:-3:-1]])
        size = facts["output"][:-3:-1]
        if work.operation == "zoom":
            return self.by_plane(work, lambda image: cv2.resize(image, size))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return self.by_plane(work, lambda image: cv2.warpAffine(image, matrix, size, flags=flags))


class DipLib(Peer):
    name = "diplib"
    on_cpu = True
    allowances = {"gaussian": (1e-3, "the kernel is cut off elsewhere")}  # noqa: RUF012

    def __init__(self):
        import diplib

        self.dip = diplib
        self.version = diplib.__version__

    def tophat(self, work):
        mask = footprint(**work.facts)
        if work.facts["ball"]:
            element = self.dip.SE(self.dip.Image(mask, None))
        else:
            element = self.dip.SE(list(mask.shape[::-1]), "rectangular")
        yield lambda image: self.dip.Tophat(
            self.dip.Image(image, None), element, boundaryCondition=["mirror"]
        )

    def gaussian(self, work):
        options = {"method": "FIR", "boundaryCondition": ["zero order"], "truncation": 4}
        sigma = [work.options["sigma"]]
        yield lambda image: self.dip.Gauss(self.dip.Image(image, None), sigma, **options)


PEERS = [Climg, CuPy, CuCim, Clesperanto, Prototype, OpenCv, SciPy, SkImage, DipLib, Cc3d, Edt]

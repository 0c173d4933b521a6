"""What is timed. Names and sizes are those of `clbench suite`."""

from dataclasses import replace

import masks
import numpy as np

import climg
from climg._bench.pictures import noise, spots
from climg._bench.work import Workload, gaussian, magnification, resampling, tophat

HEAD = (120, 160, 160)
PHOTO = (1500, 2000)
SLIDE = (4096, 4096)
VOLUME = (256, 512, 512)
STACK = (128, 1024, 1024)
FIELDS = (64, 1024, 1024)
FRAME = (512, 512)
MOVIE = (1000, 64, 64)

FLAT_FIELD_RANGES = [(0, 4096), (90, 110), (2000, 4000)]  # Image, dark and flat.


def flat_fields(shape):
    return [noise(shape, "uint16", *limits) for limits in FLAT_FIELD_RANGES]


def of(*makers):
    return lambda shape: [make(shape) for make in makers]


def movie_tophat(name, form):
    work = tophat(name, form, (0, 5, 5), MOVIE, "uint16")
    return replace(work, options={"footprint": form, "radius": 5, "axes": "TYX"})


def turn(rank, first, second, degrees):
    """SciPy's matrix for a rotation in the plane of two axes."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.eye(rank)
    matrix[np.ix_([first, second], [first, second])] = [[cosine, sine], [-sine, cosine]]
    return matrix


def about_centre(matrix, shape):
    centre = (np.array(shape) - 1) / 2
    return centre - matrix @ centre


def tilt(name, order, shape):
    matrix = turn(3, 1, 2, -30) @ turn(3, 2, 0, -10) @ turn(3, 0, 1, -5)
    offset = about_centre(matrix, shape)
    options = {"matrix": np.column_stack([matrix, offset]).tolist(), "order": order}
    return resampling(name, shape, "float32", "affine", options, matrix, offset, order=order)


def rotation(name, shape, dtype, plane="yx"):
    matrix = turn(len(shape), -3 if plane == "zx" else -2, -1, 30)
    options = {"degrees": 30, "crop": True, "plane": plane}
    if shape == MOVIE:
        options["axes"] = "TYX"
    return resampling(name, shape, dtype, "rotate", options, matrix, about_centre(matrix, shape))


def segmentation(shape, suffix):
    def work(name, operation, inputs, modes=("resident",), **options):
        return Workload(
            name + suffix, operation, shape, "uint16", operation, options, {}, modes, inputs
        )

    intensities = [f"intensity_{name}" for name in ("mean", "min", "max", "std")]
    columns = ["area", "start", "stop", "centroid", *intensities]
    return [
        work("threshold", "threshold", of(spots), Workload.modes),
        work("label", "label", of(masks.blobs)),
        work("label-noise", "label", of(masks.speckle)),
        work("label-spiral", "label", of(masks.spiral)),
        work("label-solid", "label", of(masks.solid)),
        work("fill-holes", "fill_holes", of(masks.blobs)),
        work("distance", "distance", of(masks.blobs)),
        work("distance-far", "distance", of(masks.pierced)),
        work("expand-labels", "expand_labels", of(masks.labels), distance=10),
        work("measure", "measure", of(masks.labels, spots), columns=columns),
        work("voronoi-otsu", "voronoi_otsu", of(spots), spot_sigma=4, outline_sigma=1),
        work("watershed", "watershed", masks.basins),
    ]


def filters(shape, suffix, median_sizes):
    def work(name, operation, dtype, **options):
        def pictures(shape):
            return [spots(shape).astype(dtype)]

        return Workload(
            name + suffix, operation, shape, dtype, operation, options, {}, ("resident",), pictures
        )

    weights = noise((7,) * len(shape), "float32")
    return [
        *(work(f"median-{size}", "median", "uint16", size=size) for size in median_sizes),
        work("convolve-7", "convolve", "float32", weights=weights / weights.sum()),
        work("laplace", "laplace", "float32", sigma=2),
    ]


def restoration(shape, suffix):
    def with_psf(shape):
        offsets = np.indices((31,) * len(shape)) - 15
        psf = np.exp(-(offsets**2).sum(0) / 32, dtype=np.float32)
        return [spots(shape).astype(np.float32), psf / psf.sum()]

    def drifted(shape):
        image = spots(shape).astype(np.float32)
        return [
            climg.shift(image, (1.3, -5.6, 7.2)[-len(shape) :], order=3, border="mirror"),
            image,
        ]

    def work(operation, pictures, **options):
        name, modes = operation + suffix, ("resident",)
        return Workload(name, operation, shape, "float32", operation, options, {}, modes, pictures)

    return [
        work("deconvolve", with_psf, iterations=10, border="constant"),
        work("register", drifted),
    ]


def workloads(small):
    """With `small`, the large images have a sixteenth of their pixels and a suffix."""

    def sized(shape):
        divisors = (1, 1, 1) if not small else (4, 2, 2) if len(shape) == 3 else (4, 4)
        return tuple(length // divisor for length, divisor in zip(shape, divisors, strict=False))

    slide, volume, stack = sized(SLIDE), sized(VOLUME), sized(STACK)
    scan = {"degrees": 30, "spacing": "0.3,0.1,0.1um"}
    quarter = {"degrees": 90, "plane": "zx"}
    ball = {"radius": 12, "footprint": "ball"}
    fixed = [
        magnification("zoom-linear", 1, HEAD),
        magnification("zoom-cubic", 3, HEAD),
        tophat("tophat-box", "box", 10, PHOTO, "float32"),
        tophat("tophat-disk", "ball", 10, PHOTO, "float32"),
        tophat("tophat-box-odd", "box", 10, (1499, 2003), "float32"),
        tophat("tophat-disk-odd", "ball", 10, (1499, 2003), "float32"),
        tophat("tophat-box-512", "box", 10, FRAME, "float32"),
        tophat("tophat-disk-512", "ball", 10, FRAME, "float32"),
        movie_tophat("tophat-box-planes", "box"),
        movie_tophat("tophat-disk-planes", "ball"),
        magnification("zoom-odd", 1, (119, 161, 157)),
        resampling(
            "zoom-512",
            FRAME,
            "float32",
            "zoom",
            {"factor": 2},
            np.eye(2) / 2,
            np.full(2, -0.25),
            mode="nearest",
            output=(1024, 1024),
        ),
        rotation("rotate-512", FRAME, "float32"),
        rotation("rotate-planes", MOVIE, "uint16"),
    ]
    large = [
        tilt("rotate-linear", 1, volume),
        tilt("rotate-cubic", 3, volume),
        tophat("tophat-box-50", "box", 50, slide, "uint16"),
        tophat("tophat-disk-50", "ball", 50, slide, "uint16"),
        tophat("tophat-box-3d", "box", 10, stack, "uint16"),
        tophat("tophat-ball-3d", "ball", 5, stack, "uint16"),
        Workload(
            "flat-field", "flat_field", sized(FIELDS), "uint16", "fuse", {}, pictures=flat_fields
        ),
        *segmentation(slide, ""),
        *segmentation(stack, "-3d"),
        *filters(slide, "", (3, 5, 15)),
        *filters(stack, "-3d", (3, 5)),
        *restoration(slide, ""),
        *restoration(stack, "-3d"),
    ]
    resident_only = [
        tophat("tophat-box-uint8", "box", 10, slide, "uint8"),
        tophat("tophat-disk-uint8", "ball", 10, slide, "uint8"),
        tophat("tophat-box-anisotropic", "box", (2, 10, 10), stack, "uint16"),
        tophat("tophat-ball-anisotropic", "ball", (2, 8, 8), stack, "uint16"),
        rotation("rotate-about-y", volume, "float32", "zx"),
        Workload("deskew", "deskew", volume, "uint16", "deskew", scan),
        Workload("shrink", "shrink", volume, "float32", "zoom", {"factor": 0.25}),
        Workload("quarter-turn", "turn", sized((400, 500, 600)), "uint16", "rotate", quarter),
        Workload("maximum-ball-12", "maximum", sized((90, 400, 410)), "uint8", "maximum", ball),
        gaussian("gaussian-30", 30, sized((6000, 6000))),
    ]
    resident_only += [gaussian(f"gaussian-{sigma}", sigma, stack) for sigma in (2, 10)]
    resident_only += [
        tophat(f"radius-{name}-{radius}", form, radius, slide, "uint16")
        for name, form in (("box", "box"), ("disk", "ball"))
        for radius in (1, 2, 5, 20, 100)
    ]
    large += [replace(workload, modes=("resident",)) for workload in resident_only]
    return fixed + [replace(w, name=w.name + "-small" * small) for w in large]

"""Functions of `scipy.ndimage`, with SciPy's signatures, defaults and results.

They also take resident and Dask arrays. Unlike in SciPy, values saturate instead of wrapping,
minimum and maximum skip NaN, 64-bit integers stay exact, a coordinate within 1e-6 of the edge is
inside, and a device without doubles works in float32. Complex pixels, structures that are not flat
and more than three filtered axes raise NotImplementedError. The manual lists every difference.
"""

from climg.ndimage._gaussian import gaussian_filter
from climg.ndimage._interpolation import affine_transform, rotate, shift, spline_filter, zoom
from climg.ndimage._morphology import (
    black_tophat,
    grey_closing,
    grey_dilation,
    grey_erosion,
    grey_opening,
    maximum_filter,
    maximum_filter1d,
    minimum_filter,
    minimum_filter1d,
    morphological_gradient,
    white_tophat,
)

__all__ = [
    "affine_transform",
    "black_tophat",
    "gaussian_filter",
    "grey_closing",
    "grey_dilation",
    "grey_erosion",
    "grey_opening",
    "maximum_filter",
    "maximum_filter1d",
    "minimum_filter",
    "minimum_filter1d",
    "morphological_gradient",
    "rotate",
    "shift",
    "spline_filter",
    "white_tophat",
    "zoom",
]

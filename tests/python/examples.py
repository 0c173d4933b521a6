"""The registry's examples, as calls of the package's functions."""

import re
from functools import partial

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import climg
from climg import _core

ENTRIES = [entry for entry in _core.registry() if not entry.has_variables]


def as_input(name, image):
    """What an operation's input of this name can be, made from an image of any kind."""
    if name in ("mask", "markers", "labels"):
        mask = climg.threshold(climg.gaussian(image, sigma=1, axes="CZYX"), axes="CZYX")
        return mask if name == "mask" else climg.label(mask, 1, axes="CZYX")
    if name == "coordinates":
        return np.indices(image.shape[-3:], np.float32) * 1.125 - 0.75
    if name == "psf":
        return np.arange(1, 19, dtype=np.float32).reshape(2, 3, 3)
    return image


def calls_of(entry):
    """For each example, a function of one image with three channels or more."""
    function, (first, *others) = getattr(climg, entry.name), entry.inputs

    def call(counts, image, **options):
        given = {other: as_input(other, image) for other, count in counts.items() if count}
        lead = given.pop(first.name, None)
        return function(
            as_input(first.name, image) if lead is None else [lead] * counts[first.name],
            **given,
            **options,
        )

    for example in entry.examples:
        # An array has no channel names, which in the examples are c0, c1 and so on.
        options = {name: re.sub(r"^c(\d)$", r"\1", value) for name, value in example.items()}
        counts = {first.name: int(options.pop(first.name, 0))}
        for other in others:
            counts[other.name] = int(options.pop(other.name, other.count is _core.Count.ONE))
        yield partial(call, counts, **options)


def assert_same(actual, expected, bound=0):
    """For images and for tables."""
    if isinstance(expected, dict):
        assert list(actual) == list(expected)
        for name, column in expected.items():
            assert_same(actual[name], column, bound)
    elif bound and expected.dtype.kind == "f":
        assert_allclose(np.asarray(actual), expected, 0, bound, strict=True)
    else:
        assert_array_equal(np.asarray(actual), expected, strict=True)

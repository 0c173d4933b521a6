"""The registry's examples, as calls of the package's functions."""

import re
from functools import partial

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import climg
from climg import _core

ENTRIES = [entry for entry in _core.registry() if not entry.has_variables]


def calls_of(entry):
    """For each example, a function of one image with three channels or more."""
    function, first = getattr(climg, entry.name), entry.inputs[0]

    def call(count, image, **options):
        return function([image] * count if count else image, **options)

    for example in entry.examples:
        # An array has no channel names, which in the examples are c0, c1 and so on.
        options = {name: re.sub(r"^c(\d)$", r"\1", value) for name, value in example.items()}
        yield partial(call, int(options.pop(first.name, 0)), **options)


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

"""Fused expressions, from Python functions and from text."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from climg import _core
from climg._context import Selector, context_for
from climg._dask import by_block, is_lazy
from climg._dimensions import names_of
from climg._host import run_on_host
from climg._job import Job, Term
from climg._pixels import BOOL, type_of
from climg._placement import placement_of
from climg._resident import DeviceArray, broadcast, broadcast_by_name, on_device, run_on_device
from climg._run import as_array

_NUMBERS = (int, float, np.integer, np.floating, np.bool_)


class Expression:
    """What stands for an image while a fused function is traced.

    It has the arithmetic and comparison operators, `astype` and `clip`, and works in NumPy's
    `minimum`, `maximum`, `clip`, `where`, `abs`, `sqrt`, `square`, `exp`, `log`, `power`, `isnan`
    and logical functions. `&`, `|`, `^` and `~` are for booleans.
    """

    __slots__ = ("_boolean", "_term")

    def __init__(self, term: Term, boolean: bool = False) -> None:
        self._term = term
        self._boolean = boolean

    def __add__(self, other: Operand) -> Expression:
        return Expression(("add", self._term, _term(other)))

    def __radd__(self, other: Operand) -> Expression:
        return Expression(("add", _term(other), self._term))

    def __sub__(self, other: Operand) -> Expression:
        return Expression(("subtract", self._term, _term(other)))

    def __rsub__(self, other: Operand) -> Expression:
        return Expression(("subtract", _term(other), self._term))

    def __mul__(self, other: Operand) -> Expression:
        return Expression(("multiply", self._term, _term(other)))

    def __rmul__(self, other: Operand) -> Expression:
        return Expression(("multiply", _term(other), self._term))

    def __truediv__(self, other: Operand) -> Expression:
        return Expression(("divide", self._term, _term(other)))

    def __rtruediv__(self, other: Operand) -> Expression:
        return Expression(("divide", _term(other), self._term))

    def __pow__(self, other: Operand) -> Expression:
        return Expression(("power", self._term, _term(other)))

    def __rpow__(self, other: Operand) -> Expression:
        return Expression(("power", _term(other), self._term))

    def __neg__(self) -> Expression:
        return Expression(("negative", self._term))

    def __pos__(self) -> Expression:
        return self

    def __abs__(self) -> Expression:
        return Expression(("absolute", self._term))

    def __lt__(self, other: Operand) -> Expression:
        return _compare("less", self, other)

    def __le__(self, other: Operand) -> Expression:
        return _compare("less_equal", self, other)

    def __gt__(self, other: Operand) -> Expression:
        return _compare("less", other, self)

    def __ge__(self, other: Operand) -> Expression:
        return _compare("less_equal", other, self)

    def __eq__(self, other: Operand) -> Expression:  # type: ignore[override]
        return _compare("equal", self, other)

    def __ne__(self, other: Operand) -> Expression:  # type: ignore[override]
        return _compare("not_equal", self, other)

    def __and__(self, other: Operand) -> Expression:
        return _either("minimum", _boolean(self), _boolean(other))

    def __or__(self, other: Operand) -> Expression:
        return _either("maximum", _boolean(self), _boolean(other))

    def __xor__(self, other: Operand) -> Expression:
        return _compare("not_equal", _boolean(self), _boolean(other))

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> Expression:
        return _compare("equal", _boolean(self), 0)

    def __bool__(self) -> bool:
        raise TypeError(
            "an image is neither true nor false; use numpy.where for if, numpy.minimum and "
            "numpy.maximum for min and max, and &, | and ~ for and, or and not"
        )

    def astype(self, dtype: DTypeLike) -> Expression:
        """Cast. Unlike in NumPy, integers round to nearest and saturate."""
        if np.dtype(dtype) == BOOL:
            return _truth(self)
        return Expression(("cast", self._term, type_of(np.dtype(dtype))))

    def clip(self, min: Operand | None = None, max: Operand | None = None) -> Expression:
        clipped: Expression = _clip(self, min, max)
        return clipped

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options:
            raise TypeError(f"numpy.{ufunc.__name__} can only be fused as a plain call")
        return _function(ufunc.__name__)(*inputs)

    def __array_function__(
        self, function: Callable[..., Any], types: object, inputs: Any, options: dict[str, Any]
    ) -> Any:
        return _function(function.__name__)(*inputs, **options)


Operand = Expression | float


def _term(operand: object) -> Term:
    if isinstance(operand, Expression):
        return operand._term
    # NumPy passes its scalars to comparisons as arrays of no dimensions.
    if isinstance(operand, np.ndarray) and operand.ndim == 0:
        operand = operand[()]
    if isinstance(operand, _NUMBERS):
        return int(operand) if isinstance(operand, np.bool_) else operand
    raise TypeError(
        f"got a {type(operand).__name__} in an expression; expected a number, or an image that "
        "is an argument of the fused function"
    )


def _is_boolean(operand: object) -> bool:
    if isinstance(operand, Expression):
        return operand._boolean
    return isinstance(operand, bool) or getattr(operand, "dtype", None) is BOOL


def _boolean(operand: Operand) -> Expression:
    if not _is_boolean(operand):
        raise TypeError("&, |, ^ and ~ can only be fused on booleans, such as (a > 0) & (a < 9)")
    return _truth(operand)


def _truth(operand: Operand) -> Expression:
    if isinstance(operand, Expression) and operand._boolean:
        return operand
    return Expression(("cast", ("not_equal", _term(operand), 0), type_of(BOOL)), True)


def _compare(name: str, a: Operand, b: Operand) -> Expression:
    return Expression((name, _term(a), _term(b)), True)


def _either(name: str, a: Operand, b: Operand, *, condition: Operand | None = None) -> Expression:
    """An operator whose result is one of two operands."""
    boolean = _is_boolean(a) and _is_boolean(b)
    operands: list[Operand] = [_truth(a), _truth(b)] if boolean else [a, b]
    if condition is not None:
        operands.insert(0, condition)
    return Expression((name, *map(_term, operands)), boolean)


def _clip(
    a: Operand, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None
) -> Any:
    for name, bounds in (("maximum", (a_min, min)), ("minimum", (a_max, max))):
        for bound in bounds:
            a = a if bound is None else _either(name, a, bound)
    return a


def _plain(name: str) -> Callable[..., Expression]:
    return lambda *operands: Expression((name, *map(_term, operands)))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name: _plain(name)
        for name in "add subtract multiply divide power negative absolute sqrt exp log".split()
    },
    **{
        name: functools.partial(_compare, name)
        for name in "less less_equal equal not_equal".split()
    },
    **{name: functools.partial(_either, name) for name in ("minimum", "maximum")},
    "greater": lambda a, b: _compare("less", b, a),
    "greater_equal": lambda a, b: _compare("less_equal", b, a),
    "square": lambda a: a * a,
    "isnan": lambda a: _compare("not_equal", a, a),
    "clip": _clip,
    "where": lambda condition, a, b: _either("where", a, b, condition=condition),
    "logical_and": lambda a, b: _truth(a) & _truth(b),
    "logical_or": lambda a, b: _truth(a) | _truth(b),
    "logical_xor": lambda a, b: _truth(a) ^ _truth(b),
    "logical_not": lambda a: ~_truth(a),
    "bitwise_and": lambda a, b: _boolean(a) & b,
    "bitwise_or": lambda a, b: _boolean(a) | b,
    "bitwise_xor": lambda a, b: _boolean(a) ^ b,
}


def _function(name: str) -> Callable[..., Any]:
    if name not in _FUNCTIONS:
        raise TypeError(f"numpy.{name} cannot be fused; expected {', '.join(sorted(_FUNCTIONS))}")
    return _FUNCTIONS[name]


# What stands for each image, as numbers and as booleans.
_INPUTS = [
    (Expression(("input", i)), Expression(("input", i), True)) for i in range(_core.max_inputs)
]


def _trace(values: Iterable[Any], images: list[Any]) -> list[Any]:
    """Add the arrays to `images`, and put what stands for them in their place."""
    traced = []
    for value in values:
        if type(value) is DeviceArray:
            boolean = value._boolean
        elif type(value) is np.ndarray and value.ndim:
            boolean = value.dtype.kind == "b"
        elif isinstance(value, list) or getattr(value, "ndim", 0) > 0:
            value = value if names_of(value) else as_array(value)
            boolean = value.dtype.kind == "b"
        else:
            traced.append(value)
            continue
        if len(images) == len(_INPUTS):
            raise ValueError(f"got more than {len(_INPUTS)} arrays; expected at most that many")
        traced.append(_INPUTS[len(images)][boolean])
        images.append(value)
    return traced


def _used(term: Term, images: list[Any]) -> list[Any]:
    """Images that the term ignores give way to one that it reads."""
    used = _core.inputs_of(term) or {0}
    if len(used) < len(images):
        return [image if i in used else images[min(used)] for i, image in enumerate(images)]
    return images


def _evaluate(result: Expression, images: list[Any], out: Any, device: Selector) -> Any:
    if not images:
        raise ValueError("got only numbers; expected at least one array")
    if out is not None and isinstance(out, np.ndarray):
        result = result.astype(out.dtype)
    shape, resident, lazy, named, alike = images[0].shape, None, False, False, True
    for image in reversed(images):
        if type(image) is DeviceArray:
            resident, alike = image, alike and image._shape == shape
            if image._placement.names:
                named = True
        else:
            alike = alike and image.shape == shape
            if type(image) is not np.ndarray:
                lazy, named = lazy or is_lazy(image), named or not is_lazy(image)
    if named:
        images, placement, shape = broadcast_by_name(_used(result._term, images))
    elif alike:
        placement = placement_of(len(shape)) if resident is None else resident._placement
    else:
        images = _used(result._term, images)
        placement, shape = broadcast(images)
    job = Job((("fused", result._term),), placement, None, result._boolean)

    if lazy:
        return by_block(job, images, shape, out, device)
    if resident is not None:
        context = resident._context if device is None else context_for(device)
        residents = [on_device(image, context, placement, shape) for image in images]
        return run_on_device(job, context, residents, shape, out)
    if placement.merges:
        images = [placement.align(image, shape) for image in images]
    return run_on_host(job, context_for(device), images, shape, out)


def fuse(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make a function of arrays and numbers run as one kernel.

        @climg.fuse
        def correct(image, dark, flat):
            return (image - dark) / (flat - dark) * 1000

    Each call runs the function with an `Expression` in place of each array. Arrays broadcast as in
    NumPy, or by name if they are xarray's. Integers widen instead of wrapping, and `/` gives
    float32 unless an operand is float64. New values of numbers compile nothing.

    The fused function also takes `out`, to whose type the result is cast, and `device`.
    """

    @functools.wraps(function)
    def fused(*args: Any, out: Any = None, device: Selector = None, **kwargs: Any) -> Any:
        images: list[Any] = []
        traced = _trace(args, images)
        if kwargs:
            kwargs = dict(zip(kwargs, _trace(kwargs.values(), images), strict=True))
        result = function(*traced, **kwargs)
        if not images and any(isinstance(value, Expression) for value in (*args, *kwargs.values())):
            return result  # Called from another fused function.
        if not isinstance(result, Expression):
            raise TypeError(
                f"the fused function returned a {type(result).__name__}; expected one value "
                "computed from the arrays among its arguments"
            )
        return _evaluate(result, images, out, device)

    return fused


def calc(
    expression: str,
    /,
    *,
    type: DTypeLike | None = None,
    out: NDArray[Any] | None = None,
    device: Selector = None,
    **variables: Any,
) -> Any:
    """Compute an expression, given as text, in one kernel.

        climg.calc("max(a - b, 0) * gain", a=first, b=second, gain=1.5)

    Parameters
    ----------
    expression
        Arithmetic, comparisons, and, or, not, min, max, abs, clip, where, sqrt, exp, log, pow, and
        casts such as uint16(a).
    type
        Casts the result. Integers round to nearest and saturate.
    out
        Receives the result, cast to its type.
    device
        Where to run, instead of the selected device.
    **variables
        The array or number that each name stands for.
    """
    if not isinstance(expression, str):
        raise TypeError(f"the expression is a {expression.__class__.__name__}; expected text")
    images: list[Any] = []
    terms = dict(zip(variables, map(_term, _trace(variables.values(), images)), strict=True))
    result = Expression(("text", expression, terms))
    return _evaluate(result if type is None else result.astype(type), images, out, device)

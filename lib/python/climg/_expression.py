"""What stands for an image while a formula is traced."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from climg import _core
from climg._job import Term
from climg._pixels import BOOL, type_of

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
        return Expression(("add", self._term, term_of(other)))

    def __radd__(self, other: Operand) -> Expression:
        return Expression(("add", term_of(other), self._term))

    def __sub__(self, other: Operand) -> Expression:
        return Expression(("subtract", self._term, term_of(other)))

    def __rsub__(self, other: Operand) -> Expression:
        return Expression(("subtract", term_of(other), self._term))

    def __mul__(self, other: Operand) -> Expression:
        return Expression(("multiply", self._term, term_of(other)))

    def __rmul__(self, other: Operand) -> Expression:
        return Expression(("multiply", term_of(other), self._term))

    def __truediv__(self, other: Operand) -> Expression:
        return Expression(("divide", self._term, term_of(other)))

    def __rtruediv__(self, other: Operand) -> Expression:
        return Expression(("divide", term_of(other), self._term))

    def __floordiv__(self, other: Operand) -> Expression:
        return Expression(("floor_divide", self._term, term_of(other)))

    def __rfloordiv__(self, other: Operand) -> Expression:
        return Expression(("floor_divide", term_of(other), self._term))

    def __mod__(self, other: Operand) -> Expression:
        return Expression(("remainder", self._term, term_of(other)))

    def __rmod__(self, other: Operand) -> Expression:
        return Expression(("remainder", term_of(other), self._term))

    def __pow__(self, other: Operand) -> Expression:
        return Expression(("power", self._term, term_of(other)))

    def __rpow__(self, other: Operand) -> Expression:
        return Expression(("power", term_of(other), self._term))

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


def term_of(operand: object) -> Term:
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
        raise TypeError("&, |, ^ and ~ work only on booleans, such as (a > 0) & (a < 9)")
    return _truth(operand)


def _truth(operand: Operand) -> Expression:
    if isinstance(operand, Expression) and operand._boolean:
        return operand
    return Expression(("cast", ("not_equal", term_of(operand), 0), type_of(BOOL)), True)


def _compare(name: str, a: Operand, b: Operand) -> Expression:
    return Expression((name, term_of(a), term_of(b)), True)


def _either(name: str, a: Operand, b: Operand, *, condition: Operand | None = None) -> Expression:
    """An operator whose result is one of two operands."""
    boolean = _is_boolean(a) and _is_boolean(b)
    operands: list[Operand] = [_truth(a), _truth(b)] if boolean else [a, b]
    if condition is not None:
        operands.insert(0, condition)
    return Expression((name, *map(term_of, operands)), boolean)


def _clip(
    a: Operand, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None
) -> Any:
    for name, bounds in (("maximum", (a_min, min)), ("minimum", (a_max, max))):
        for bound in bounds:
            a = a if bound is None else _either(name, a, bound)
    return a


def _plain(name: str) -> Callable[..., Expression]:
    return lambda *operands: Expression((name, *map(term_of, operands)))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name: _plain(name) for name in "add subtract multiply divide floor_divide remainder".split()
    },
    **{name: _plain(name) for name in "power negative absolute sqrt exp log".split()},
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
INPUTS = [
    (Expression(("input", i)), Expression(("input", i), True)) for i in range(_core.max_inputs)
]

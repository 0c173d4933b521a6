"""Python signatures as text, and whether one can stand in for another."""

import inspect
import re
from inspect import Parameter

import numpy as np


def spell(signature: inspect.Signature) -> str:
    """As Python source, without annotations."""
    bare = [each.replace(annotation=Parameter.empty) for each in signature.parameters.values()]
    return re.sub(r"<class '([\w.]+)'>", r"\1", str(inspect.Signature(bare)))


def parse(text: str) -> list[Parameter]:
    function = eval(f"lambda {text[1:-1]}: None", {"numpy": np})
    return list(inspect.signature(function).parameters.values())


def ways_to_pass(position: int, parameter: Parameter) -> set[object]:
    ways: dict[object, set[object]] = {
        Parameter.POSITIONAL_ONLY: {position},
        Parameter.POSITIONAL_OR_KEYWORD: {position, parameter.name},
        Parameter.KEYWORD_ONLY: {parameter.name},
        Parameter.VAR_POSITIONAL: {("*", position)},
        Parameter.VAR_KEYWORD: {"**"},
    }
    return ways[parameter.kind]


def is_required(parameter: Parameter) -> bool:
    variadic = parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    return parameter.default is Parameter.empty and not variadic


def accepts_the_same_calls(then: str, now: str) -> bool:
    """Whether each call that suited `then` suits `now`, and means the same."""
    unmatched = dict(enumerate(parse(now)))
    for position, old in enumerate(parse(then)):
        ways = ways_to_pass(position, old)
        heir = next((i for i, new in unmatched.items() if ways <= ways_to_pass(i, new)), None)
        if heir is None:
            return False
        default = unmatched.pop(heir).default
        if old.default is not Parameter.empty and default != old.default:
            return False
    return not any(map(is_required, unmatched.values()))

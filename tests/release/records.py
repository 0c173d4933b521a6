"""Records of what a release offers: JSON with one subject and its facts on each line."""

import json
import operator
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

Facts = dict[str, Any]
Record = dict[str, Facts]
# Whether a fact as recorded, the first argument, still holds given the fact as it is now.
Rule = Callable[[Any, Any], bool]


def releases(name: str) -> dict[str, Record]:
    """The record in the file of this name, for each version."""
    paths = sorted(Path(__file__).parent.glob(f"*/{name}"))
    if not paths:
        raise FileNotFoundError(f"no release has {name}")
    return {path.parent.name: json.loads(path.read_text("utf-8")) for path in paths}


def to_text(record: Record) -> str:
    lines = (f"{json.dumps(subject)}: {json.dumps(facts)}" for subject, facts in record.items())
    return "{\n" + ",\n".join(lines) + "\n}"


def breaks(then: Record, now: Record, rules: Mapping[str, Rule]) -> Iterator[str]:
    """Name each recorded fact that no longer holds. Without a rule, a list may only grow."""
    for subject, facts in then.items():
        if subject not in now:
            yield f"{subject} is gone"
            continue
        present = now[subject]
        for name, fact in facts.items():
            if name not in present:
                yield f"{subject} had {name} {fact}, and now has only {present}"
            elif name not in rules and isinstance(fact, list):
                if lost := [item for item in fact if item not in present[name]]:
                    yield f"{subject} has lost the {name} {lost}"
            elif not rules.get(name, operator.eq)(fact, present[name]):
                yield f"{subject} had {name} {fact}, and now has {present[name]}"

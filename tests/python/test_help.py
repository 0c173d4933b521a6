"""What the registry says about its operations, in help and in the manual."""

import re
import runpy
from pathlib import Path

import pytest

from climg import _core

DOCS = Path(__file__).parents[2] / "docs"


def test_the_page_of_operations_is_up_to_date():
    page = runpy.run_path(str(DOCS / "make_operations.py"))["page"]()
    assert (DOCS / "operations.md").read_text("utf-8") == page, "run docs/make_operations.py"


@pytest.mark.parametrize("entry", _core.registry(), ids=lambda entry: entry.name)
def test_help_is_in_whole_sentences(entry):
    helps = [entry.summary, *(part.help for part in [*entry.parameters, *entry.inputs[1:]])]
    helps += [flag.help_when_off for flag in entry.parameters if flag.fallback == "true"]
    # The registry's own sentence must end before those on choices and defaults begin.
    own = [re.split(r" (?:The choices are|It may be|The default is) ", words)[0] for words in helps]
    assert [words for words in own if not re.fullmatch(r"[A-Z].* .*\.", words)] == []

"""Python that was written for a release keeps working."""

import pytest
from python_surface import RULES, describe_subjects
from records import breaks, releases
from signatures import accepts_the_same_calls

RELEASES = releases("python.json")


@pytest.mark.parametrize("version", RELEASES)
def test_the_package_offers_all_that_a_release_did(version):
    record = RELEASES[version]
    found = list(breaks(record, describe_subjects(record), RULES))
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "now",
    [
        "(a, /, b, c=1, *, d=2, e=3, new=None)",
        "(a, /, b, c=1, new=None, *, d=2, e=3)",
        "(a, /, b, c=1, *, e=3, d=2)",
        "(a, /, b=0, c=1, d=2, *, e=3)",
        "(renamed, b, c=1, *, d=2, e=3, **more)",
    ],
)
def test_a_signature_may_accept_more_calls(now):
    assert accepts_the_same_calls("(a, /, b, c=1, *, d=2, e=3)", now)


@pytest.mark.parametrize(
    "now",
    [
        "(a, renamed=1, *, c=2, **more)",
        "(a, new=0, b=1, *, c=2, **more)",
        "(a, *, b=1, c=2, **more)",
        "(a, /, b=1, *, c=2, **more)",
        "(a, b, *, c=2, **more)",
        "(a, b=1, *, c=3, **more)",
        "(a, b=1, *, c=2, new, **more)",
        "(a, b=1, **more)",
        "(a, b=1, *, c=2)",
    ],
)
def test_a_signature_may_not_refuse_or_change_a_call(now):
    assert not accepts_the_same_calls("(a, b=1, *, c=2, **more)", now)

"""Command lines that were written for a release keep working."""

import pytest
from command_surface import RULES, describe_programs, takes_as_many
from records import breaks, releases

RELEASES = releases("commands.json")


@pytest.mark.parametrize("version", RELEASES)
def test_the_programs_offer_all_that_a_release_did(version):
    found = list(breaks(RELEASES[version], describe_programs(), RULES))
    assert not found, "\n".join(found)


@pytest.mark.parametrize("now", ["RENAMED [B]", "[A] [B]", "A [B] [C]", "A..."])
def test_a_command_may_take_more_positionals_or_need_fewer(now):
    assert takes_as_many(["A", "[B]"], now.split())


@pytest.mark.parametrize("now", ["A", "A B"])
def test_a_command_may_not_take_fewer_positionals_or_need_more(now):
    assert not takes_as_many(["A", "[B]"], now.split())

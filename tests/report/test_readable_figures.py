"""What is shortened or rounded for a reader stays true, and whole in the files."""

from fractions import Fraction

import pytest

import housesim
from housesim.document.tables import Kind
from tests.report.test_contents import Page


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        (Kind.PROBABILITY, Fraction(1, 407_170_400), "<0.00000001"),
        (Kind.RATE, 1e-7, "<0.0001%"),
        (Kind.SHARE, 0.00004, "<0.01%"),
        (Kind.SHARE, 0.99996, ">99.99%"),
        (Kind.SHARE, 0, "0.00%"),
        (Kind.SHARE, 1, "100.00%"),
        (Kind.CHANCE, 0, "<0.01%"),
        (Kind.CHANCE, 0.2322, "23.22%"),
    ],
)
def test_what_is_rare_is_not_shown_as_impossible(kind, value, text):
    assert kind.show(value) == text


def test_a_losing_month_is_not_ruled_out():
    (month,) = (line for line in str(housesim.risk("massachusetts", hands_per_hour=100)).split("\n") if "Month" in line)
    assert month.endswith(" <0.01%")


def test_a_long_distribution_is_shown_in_ranges_and_kept_whole():
    result = housesim.run("side-bets", hands=100)
    texts = Page(result.report).texts
    rest = [text for text in texts[texts.index("A seat's result in one hand, over all its bets") + 1 :] if text]
    counts = rest[4 : rest.index("Total") : 3]
    assert len(counts) < 30 < len(housesim.edge("side-bets").seats[0].distribution) == len(result.tables.results)
    assert sum(int(each.replace(",", "")) for each in counts) == 407_170_400

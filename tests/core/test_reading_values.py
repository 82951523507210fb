from decimal import Decimal
from fractions import Fraction

import pytest

from housesim.cards.deck import format_cards, parse_cards
from housesim.core.money import CURRENCIES, USD
from housesim.core.numbers import parse_count, parse_rate
from housesim.core.odds import parse_odds


@pytest.mark.parametrize(
    "text", ["5", "5:1", "5 : 1", "5 to 1", "5 TO 1", "5to1", "5-to-1", "5/1", "6 for 1", "10:2", "5.0"]
)
def test_five_to_one(text):
    assert parse_odds(text) == 5


@pytest.mark.parametrize(
    ("text", "odds"),
    [("3:2", "3/2"), ("1.5", "3/2"), ("1,000 to 1", "1000"), ("1 for 1", "0"), ("1.1", "11/10"), ("1.125", "9/8")],
)
def test_odds_are_exact(text, odds):
    assert parse_odds(text) == Fraction(odds)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("-5", "negative"),
        ("5:-1", "negative"),
        ("5 to -1", "negative"),
        (".inf", "not a finite"),
        ("NaN", "not a finite"),
        ("5:0", "stake of zero"),
        ("0 for 1", "less than the stake"),
        ("1e9", "over the limit"),
        ("1e999999999", "cannot be read"),
        ("1.000 to 1", "unclear"),
        ("5:1:00", "cannot be read"),
        ("5 to", "cannot be read"),
        ("", "has no value"),
    ],
)
def test_bad_odds(text, message):
    with pytest.raises(ValueError, match=message):
        parse_odds(text)


@pytest.mark.parametrize(
    ("text", "cents"),
    [
        ("5", 500),
        ("$5", 500),
        ("$ 5", 500),
        ("1,000", 100_000),
        ("$1,250.50", 125_050),
        ("1 000", 100_000),
        ("1_000", 100_000),
        ("0.07", 7),
        (".5", 50),
        ("010", 1000),
        ("5 usd", 500),
        ("19.99", 1999),
    ],
)
def test_amounts(text, cents):
    assert USD.parse(text) == cents


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("-$5", "negative"),
        ("$-5", "negative"),
        ("(5.00)", "negative"),
        ("inf", "not a finite"),
        ("0.001", "finer than USD"),
        ("1,50", "unclear"),
        ("0,500", "unclear"),
        ("1.000", "unclear"),
        ("€5", "not in USD"),
        ("1$5", "cannot be read"),
        ("1e10", "over the limit"),
        ("9" * 5000, "cannot be read"),
        ("five", "cannot be read"),
    ],
)
def test_bad_amounts(text, message):
    with pytest.raises(ValueError, match=message):
        USD.parse(text)


def test_yen_have_no_smaller_unit():
    yen = CURRENCIES["JPY"]
    assert (yen.parse("¥1,000"), yen.format(-1000), str(yen.decimal(1000))) == (1000, "-¥1,000", "1000")


def test_an_amount_of_forty_digits_keeps_its_last_cent():
    assert USD.decimal(10**40 + 1) == Decimal("1" + "0" * 38 + ".01")


@pytest.mark.parametrize(
    "text", ["1e7", "10M", "10 m", "10_000_000", "10,000,000", "10 million", "0.01B", "10000k", "1.0E+07"]
)
def test_ten_million(text):
    assert parse_count(text, 1, 10**15) == 10_000_000


@pytest.mark.parametrize("text", ["0", "1.5", "-1", "1e16", "1e400", "nan", "M", "", "1.000"])
def test_bad_counts(text):
    with pytest.raises(ValueError, match="write"):
        parse_count(text, 1, 10**15)


def test_rates():
    assert parse_rate("2.5%") == parse_rate("0.025") == Fraction(1, 40)
    for unclear in ("1", "2", "101%", "-1%"):
        with pytest.raises(ValueError, match="such as 2%"):
            parse_rate(unclear)


@pytest.mark.parametrize("text", ["Th 9c As", "10H,9C,AS", "10♥ 9♣ A♠", "th9cas", "10♥\ufe0f 9♣\ufe0f A♠\ufe0f"])
def test_cards(text):
    assert format_cards(parse_cards(text)) == "Th 9c As"

"""A config as people write and save it gives the same table as a clean one."""

import pytest

import housesim
from tests.support import table_of

CLEAN = """\
game: three-card-poker
name: Café table
paytables:
  pair_plus: {straight_flush: 1000, three_of_a_kind: 25, straight: 6, flush: 3, pair: 1}
seats:
  - bets: {ante: 1000, pair_plus: 5}
    strategy: always-play
simulation: {hands: 10000000}
"""


def settings_of(write, content):
    return table_of(write("table.yaml", content)).settings


@pytest.mark.parametrize(
    ("clean", "written"),
    [
        ("straight_flush", "Straight Flush"),
        ("straight_flush", "STRAIGHT-FLUSH"),
        ("straight_flush", "straightFlush"),
        ("pair_plus", "Pair+"),
        ("seats", "Seats"),
        ("three-card-poker", "Three Card Poker"),
        ("always-play", "Always Play"),
        ("straight: 6", "straight: 6:1"),
        ("straight: 6", "straight: 7 for 1"),
        ("straight: 6", "straight: '6 to 1'"),
        ("flush: 1000", "flush: 1,000 to 1"),
        ("flush: 1000", "flush: 1,000:1"),
        ("ante: 1000", "ante: 1,000"),
        ("ante: 1000", "ante: $1,000.00"),
        ("ante: 1000, ", "ante: 1,000,"),
        ("pair_plus: 5", "pair_plus: $5"),
        ("pair_plus: 5", "pair_plus: 005"),
        ("10000000", "10,000,000"),
        ("10000000", "1e7"),
        ("10000000", "10M"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("  ", "\u00a0\u00a0"),
        ("game:", "\ufeffgame:"),
        ("game:", "---\nversion: 1\nrules:\njurisdiction: ~\ngame:"),
        ("10000000}\n", "10000000}\n---\n"),
    ],
)
def test_spellings(write, clean, written):
    assert clean in CLEAN
    assert settings_of(write, CLEAN.replace(clean, written).encode()) == settings_of(write, CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(write, encoding):
    assert settings_of(write, CLEAN.encode(encoding)) == settings_of(write, CLEAN)


def test_a_game_and_a_seat_are_enough(write):
    result = housesim.edge(write("least.yaml", "game: three-card-poker\nseats: [{bets: {ante: 1}}]"))
    assert (result.name, result.currency) == ("least", "USD")
    assert result.seats[0].wagers.ante_play.house_edge == pytest.approx(0.08658049, abs=5e-9)


def test_anchors_and_merge_keys(write):
    text = "game: three-card-poker\nseats:\n- &first {bets: {ante: 5}, count: 2}\n- {<<: *first, count: 1}\n- *first"
    assert table_of(write("table.yaml", text)).seat_bets == [{"ante": 500}] * 5


def test_no_is_text_where_text_is_wanted(write):
    settings = settings_of(write, "extends: massachusetts\nname: no\nrules: {pair_plus_alone: no}")
    assert (settings.name, settings.rules.pair_plus_alone) == ("no", False)


def test_an_anchored_amount_keeps_its_thousands(write):
    text = "game: three-card-poker\nseats:\n- bets: {ante: &bet 1,000}\n- bets: {ante: *bet}"
    assert table_of(write("table.yaml", text)).seat_bets == [{"ante": 100_000}] * 2

"""`design`, against a plain enumeration from the published counts of hands."""

import json
import math
from fractions import Fraction
from functools import cache
from itertools import combinations
from pathlib import Path

import pytest

import housesim
from housesim.compliance.designing import search
from tests.compliance.support import odds, pack, three_card
from tests.support import massachusetts

COUNTS, HIGH_CARDS, HANDS = (48, 52, 720, 1096, 3744), 16_440, 22_100
NOW, MOST = (35, 25, 5, 3, 1), 45


def edge_of(pays):
    return Fraction(HIGH_CARDS - sum(map(math.prod, zip(COUNTS, pays, strict=True))), HANDS)


def deviation_of(pays):
    squares = HIGH_CARDS + sum(count * each**2 for count, each in zip(COUNTS, pays, strict=True))
    return math.sqrt(squares / HANDS - edge_of(pays) ** 2)


def distance_of(pays):
    return sum(Fraction(abs(new - old), old) for new, old in zip(pays, NOW, strict=True))


@cache
def every_table():
    """All that the house does not lose on, and more."""
    lower = [(c, d, e) for e in range(1, 4) for d in range(e, 8) for c in range(d, 16)]
    lower = [(c, d, e) for c, d, e in lower if edge_of((c, c, c, d, e)) > -0.01]
    tables = [(a, b, *rest) for rest in lower for b in range(rest[0], MOST + 1) for a in range(b, MOST + 1)]
    return {pays: edge_of(pays) for pays in tables}


def design(edge, config="massachusetts", **options):
    return housesim.design(
        config, **{"wager": "pair_plus", "edge": edge, "max_odds": MOST, "top": 5, "odds": "any", **options}
    )


def pays_of(candidates):
    return [tuple(each.lines.values()) for each in candidates]


def is_lawful(pays):
    return all(each >= least for each, least in zip(pays, NOW, strict=True))


@pytest.mark.parametrize("most_rows", [400_000, 300], ids=["listed whole", "searched outwards"])
@pytest.mark.parametrize(
    ("low", "high", "options", "is_wanted"),
    [
        (2, 4, {}, is_lawful),
        (14, 15, {"jurisdiction": "none"}, bool),
        (5, 6, {"jurisdiction": "none", "deviation": "..2.5"}, lambda pays: deviation_of(pays) <= 2.5),
    ],
)
def test_the_closest_tables_are_found(monkeypatch, most_rows, low, high, options, is_wanted):
    monkeypatch.setattr(search, "_MAX_ROWS", most_rows * (3 if "deviation" in options else 1))
    result = design(f"{low}%..{high}%", **options)
    wanted = [pays for pays, edge in every_table().items() if low <= edge * 100 <= high and is_wanted(pays)]
    found = pays_of(result.candidates)
    assert (result.status, result.exhaustive, set(found) <= set(wanted)) == ("found", True, True)
    assert list(map(distance_of, found)) == sorted(map(distance_of, wanted))[:5]
    assert [each.house_edge_exact for each in result.candidates] == list(map(edge_of, found))


def test_a_target_between_two_possible_edges_gets_both():
    result = design("5.001%..5.002%")
    lawful = [edge for pays, edge in every_table().items() if is_lawful(pays)]
    nearest = [max(edge for edge in lawful if edge < 0.05001), min(edge for edge in lawful if edge > 0.05002)]
    assert (result.status, result.candidates) == ("impossible", [])
    assert [each.house_edge_exact for each in result.nearest] == nearest


def test_a_target_beyond_the_minimum_payouts_gets_those_and_no_file():
    result = design("15%..20%", out="chosen.yaml")
    assert (pays_of(result.nearest), result.path, Path("chosen.yaml").exists()) == ([NOW], None, False)
    assert "no file was written" in result.warnings[0]


def test_a_list_of_approved_tables_is_kept_to():
    assert pays_of(design("3%..5%", "pennsylvania").candidates) == [(35, 25, 6, 4, 1), (40, 25, 6, 4, 1)]
    assert pays_of(design("6%..7%", "pennsylvania").nearest) == [(40, 30, 5, 4, 1), (40, 30, 6, 3, 1)]


def test_a_packs_range_of_edge_is_kept_to():
    result = design("10%..", jurisdiction=pack("house-edge", wager="pair_plus", max="8%"))
    assert [each.house_edge_exact for each in result.nearest] == [max(e for e in every_table().values() if e <= 0.08)]


def test_a_line_pushes_to_lower_the_hit_frequency():
    (best,) = design("2%..4%", jurisdiction="none", hit_frequency="..10%", top=1).candidates
    assert (best.lines.pair, best.hit_frequency) == (0, (48 + 52 + 720 + 1096) / HANDS)


def test_a_search_that_was_cut_short_does_not_say_impossible(monkeypatch):
    monkeypatch.setattr(search, "_MAX_ROWS", 20)
    result = design("2%..4%", deviation="..1")
    assert (result.status, result.exhaustive) == ("not_found", False)


def test_a_far_target_with_too_many_tables_is_still_met(monkeypatch):
    monkeypatch.setattr(search, "_MAX_ROWS", 20_000)
    result = design("..-90%", max_odds=100)
    assert result.status == "found"
    assert all(edge_of(pays) <= -0.9 for pays in pays_of(result.candidates))


def test_a_target_beyond_the_reach_of_the_search_is_met_by_scaling():
    (found,) = design("..-90%", "side-bets", wager="six_card_bonus", max_odds=2000, top=1).candidates
    counts, hands = (188, 1656, 14_664, 165_984, 205_792, 361_620, 732_160), 20_358_520
    paid = sum(count * (pays + 1) for count, pays in zip(counts, found.lines.values(), strict=True))
    assert -0.95 < found.house_edge_exact == 1 - Fraction(paid, hands) <= -0.9


def test_a_progressive_is_shown_and_written_for_1():
    result = design("24.085%..24.087%", "side-bets", wager="progressive", max_odds=499, top=1, choose=1)
    assert Path(result.path).name == "progressive-500-70-60-6.yaml"
    assert "mini_royal: 500 for 1" in Path(result.path).read_text()


def test_the_ante_bonus_with_the_published_edge():
    (found,) = design("3.8254%..3.8255%", wager="ante_bonus", jurisdiction="none").candidates
    assert dict(found.lines) == odds(4, 3, 1)


def test_the_choice_is_a_paytable_file_that_a_config_can_name(cli):
    arguments = ("design", "massachusetts", "--wager", "Pair Plus", "--edge", "2..4", "--top", "2", "--choose", "2")
    data = json.loads(cli(*arguments, "--json")[1])
    table = massachusetts(paytables={"pair_plus": data["path"]})
    edge = housesim.edge(table).seats[0].wagers.pair_plus.house_edge_exact
    assert edge == edge_of(data["candidates"][1]["lines"].values())
    assert housesim.check(table, report=False).status == "pass"
    assert "already exists" in cli(*arguments)[2]


@pytest.mark.parametrize("edge", ["2%..4%", "2..4%", "0.02..0.04", " 2 % .. 4 % ", (0.02, 0.04)])
def test_ways_to_write_a_range(edge):
    assert "from 2% to 4%" in str(design(edge, "pennsylvania"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"edge": "3%"}, "is not a range"),
        ({"edge": "4%..2%"}, "runs backwards"),
        ({"edge": "low..4%"}, "cannot be read as a number"),
        ({"wager": "pair_pluss"}, "did you mean pair_plus"),
        ({"config": three_card(None)}, "no paytable to start from"),
        ({"config": "holdem"}, "no paytable to design"),
        ({"config": "pennsylvania", "choose": 9}, "the search found 2 paytables"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(housesim.InputError, match=words):
        design(**{"edge": "2%..4%", **options})


def test_by_default_the_odds_are_round_and_the_tables_really_differ():
    found = pays_of(housesim.design("side-bets", wager="six_card_bonus", edge="8%..9%", top=5).candidates)
    counts, hands = (188, 1656, 14_664, 165_984, 205_792, 361_620, 732_160), 20_358_520
    assert len(found) == 5
    assert all(each <= 12 or each % (5 if each < 100 else 25) == 0 for pays in found for each in pays)
    for one, other in combinations(found, 2):
        assert sum(count * abs(a - b) for count, a, b in zip(counts, one, other, strict=True)) / hands >= 0.002


def test_lines_may_be_locked_or_bounded():
    found = pays_of(design("2%..6%", lock="straight_flush,pair", lines={"flush": "4..5"}).candidates)
    wanted = [
        pays
        for pays, edge in every_table().items()
        if 0.02 <= edge <= 0.06 and is_lawful(pays) and pays[::4] == (35, 1) and pays[3] in (4, 5)
    ]
    assert list(map(distance_of, found)) == sorted(map(distance_of, wanted))[:5]
    assert set(found) <= set(wanted)
    assert design("2%..3%", lock=["straight", "flush", "pair", "three_of_a_kind"]).status == "impossible"

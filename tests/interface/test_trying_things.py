"""`--set` and `sweep`, against the published counts of hands; and hints that fit the key at hand."""

import json
from fractions import Fraction

import pytest

import housesim
from tests.report.test_contents import Page
from tests.support import massachusetts, problems_in, seat, with_progressive

FLUSH = "paytables.pair_plus.flush"


def pair_plus_edge(straight_flush=35, trips=25, straight=5, flush=3):
    return Fraction(16_440 - 48 * straight_flush - 52 * trips - 720 * straight - 1096 * flush - 3744, 22_100)


def edges_of(sweep):
    return [each.wagers.pair_plus.house_edge_exact for each in sweep.points]


def test_one_key_changes_and_the_rest_stay(cli):
    answer = json.loads(
        cli("edge", "massachusetts", "--set", f"{FLUSH}=4", "--set", "seats.0.bets.ante=5", "--json")[1]
    )
    (only,) = answer["seats"]
    assert Fraction(only["wagers"]["pair_plus"]["house_edge_exact"]) == pair_plus_edge(flush=4)
    assert only["bets"] == {"ante": "5.00", "pair_plus": "10.00"}


def test_each_function_that_takes_a_config_takes_overrides():
    lower = {"overrides": {FLUSH: 2}}
    settled = housesim.settle("massachusetts", player="2h 5h 9h", bets={"pair_plus": 10}, **lower)
    assert (settled.returned, housesim.check("massachusetts", report=False, **lower).status) == (30, "fail")
    run = housesim.run("massachusetts", hands=100, out="run", **lower)
    assert run.wagers.pair_plus.house_edge_exact == pair_plus_edge(flush=2)
    assert housesim.verify("run").status == "pass"


def test_a_changed_paytable_no_longer_claims_its_source():
    source = "The lowest table that Massachusetts permits"
    assert source in " ".join(str(housesim.edge("massachusetts")).split())
    assert source not in " ".join(str(housesim.edge("massachusetts", overrides={FLUSH: 4})).split())


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("paytables.pair_plus.flsh", 4, "flush"),
        (FLUSH, "lots", "lots"),
        ("seats.3.count", 2, "list of 1 item"),
        ("a..b", 1, "is no key"),
    ],
)
def test_a_mistake_names_the_option(key, value, words):
    with pytest.raises(housesim.InputError, match=f"--set.*{words}"):
        housesim.edge("massachusetts", overrides={key: value})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("vary", "edges"),
    [
        ({FLUSH: "3,4,5"}, [pair_plus_edge(flush=each) for each in (3, 4, 5)]),
        ({"paytables.pair_plus.three_of_a_kind": "20..32:5"}, [pair_plus_edge(trips=each) for each in (20, 25, 30)]),
        (
            {FLUSH: [3, 4], "paytables.pair_plus.straight": "5..6"},
            [pair_plus_edge(flush=flush, straight=straight) for flush in (3, 4) for straight in (5, 6)],
        ),
        (
            {"paytables.pair_plus": "pair-plus-40-30-6-3-1,pair-plus-40-30-6-4-1"},
            [pair_plus_edge(40, 30, 6, each) for each in (3, 4)],
        ),
    ],
)
def test_a_sweep_has_each_point_and_a_chart(vary, edges):
    result = housesim.sweep("massachusetts", vary=vary, out="sweep")
    assert edges_of(result) == edges
    assert list(result.to_dict()["points"][0]["values"]) == list(vary)
    assert Page(result.report).count("svg") > 0
    assert housesim.verify("sweep").status == "pass"


@pytest.mark.parametrize(
    ("values", "words"),
    [("5..3", "does not rise"), ("1..5000", "the limit is 1,000"), ("3,,4", "empty value"), ("1,000,2,000", "unclear")],
)
def test_values_that_cannot_be_swept(values, words):
    with pytest.raises(housesim.InputError, match=words):
        housesim.sweep("massachusetts", vary={FLUSH: values})


@pytest.mark.parametrize(
    ("config", "named", "unnamed"),
    [
        (massachusetts(paytables={"pair_plus": "mine"}), "pair-plus-", "ante-bonus"),
        (massachusetts(paytables={"ante_bonus": {"full_house": 1}}), "straight", "six_card_bonus"),
        ({"game": "let-it-ride", "seats": [{"bets": {"ante": 5}, "strategy": "bold"}]}, "optimal", "hole-card"),
        ({"extends": "baccarat", "rules": {"progressive": {"bet": 1}}}, "no bet of this game pays a meter", "seed"),
    ],
)
def test_a_hint_names_only_what_fits(config, named, unnamed):
    (problem,) = problems_in(config)
    assert (named in problem.message, unnamed in problem.message) == (True, False)


@pytest.mark.parametrize("key", ["extends", "version"])
def test_a_key_that_is_read_first_cannot_be_set(key):
    with pytest.raises(housesim.InputError, match=f"--set.*{key}: is read before any key is changed"):
        housesim.edge("massachusetts", overrides={key: "pennsylvania"})


def test_a_sweep_shows_the_ante_bonus_though_no_seat_bets_the_ante():
    config = massachusetts(seats=[seat(pair_plus=5)])
    points = housesim.sweep(config, vary={"paytables.ante_bonus.straight_flush": "5,6"}).points
    usual = Fraction(686689, 20358520)
    assert [each.wagers.ante_play.house_edge_exact for each in points] == [usual, usual - Fraction(48, 22_100)]


def test_a_sweep_shows_the_tie_though_no_seat_bets_it():
    config = {"extends": "baccarat", "seats": [{"bets": {"banker": 20}}]}
    points = housesim.sweep(config, vary={"rules.tie_pays": "8,9"}).points
    assert [each.wagers.tie.house_edge for each in points] == pytest.approx([0.143596, 0.048440], abs=1e-6)


def test_a_sweep_says_where_a_wager_is_not_offered():
    result = housesim.sweep("massachusetts", vary={"paytables.prime": "prime-4-3,none"})
    assert ["prime" in each["wagers"] for each in result.to_dict()["points"]] == [True, False]
    assert "It is not offered at: none." in str(result)


def test_a_sweep_of_a_meters_reading_gives_the_edge_at_each():
    result = housesim.sweep(with_progressive(seat(progressive=1)), vary={"rules.progressive.meter": "2000,9000"})
    fixed = 3 * 500 + 44 * 70 + 52 * 60 + 720 * 6
    assert [each.wagers.progressive.house_edge_at_meter for each in result.points] == pytest.approx(
        [1 - (fixed + meter) / 22_100 for meter in (2000, 9000)]
    )

"""`check` passes only what a rule compared: conditions, Insurance, raises, whole-unit bets and each meter."""

from fractions import Fraction

import pytest

import housesim
from tests.compliance.support import checked, mended, pack, ruling, three_card
from tests.support import with_progressive

CONTRIBUTION, SEED = "rules.progressive.contribution", "rules.progressive.seed"


def blackjack(**rules):
    return {"game": "blackjack", "rules": rules}


def statuses(config, *packs):
    rules = [each["rules"][0] | {"id": f"rule-{number}"} for number, each in enumerate(packs, 1)]
    return {each.id: each.status for each in checked(config, {"name": "Ours", "rules": rules}).checks}


def test_a_rule_whose_condition_fails_covers_neither_its_key_nor_the_conditions():
    decks = pack("setting", "blackjack", setting="rules.decks", max=8)
    only_if = {"rules.blackjack_pays": "6:5"}
    soft_17 = pack("setting", "blackjack", setting="rules.dealer_hits_soft_17", must_be=False, only_if=only_if)
    assert statuses(blackjack(blackjack_pays="1:1", dealer_hits_soft_17=True), decks, soft_17) == {
        "rule-1": "pass",
        "rules.blackjack_pays": "not_checked",
        "rules.dealer_hits_soft_17": "not_checked",
    }
    # A condition that holds does not say that its value is allowed.
    assert statuses(blackjack(blackjack_pays="6:5"), soft_17) == {
        "rule-1": "pass",
        "rules.blackjack_pays": "not_checked",
    }


@pytest.mark.parametrize(("decks", "found"), [(8, {"rules.commission": "not_checked"}), (6, {"rule-1": "fail"})])
def test_a_commission_passes_under_no_rule_for_another_shoe(decks, found):
    commission = pack("setting", "baccarat", setting="rules.commission", max="5%", only_if={"rules.decks": 6})
    config = {"game": "baccarat", "rules": {"decks": decks, "commission": "50%"}}
    assert found.items() <= statuses(config, commission).items()


def test_a_rule_for_a_wager_that_is_not_offered_covers_nothing():
    edge = pack("house-edge", wager="pair_plus", max="20%")
    ties = pack("setting", setting="rules.ties", must_be="push", wager="prime")
    assert statuses(three_card(ante_bonus=None, ties="player"), edge, ties) == {
        "rule-1": "pass",
        "rules.ties": "not_checked",
    }


@pytest.mark.slow
def test_the_number_of_boxes_needs_no_rule_of_its_own():
    assert checked("massachusetts-blackjack", "massachusetts").status == "pass"


def test_a_limit_of_a_bet_that_is_not_offered_does_not_apply():
    assert checked(three_card(), pack("setting", setting="rules.limits.prime.max", max=25)).not_applicable == ["ours"]


@pytest.mark.parametrize(("currency", "status"), [("USD", "pass"), ("EUR", "not_checked")])
def test_a_condition_on_an_amount_is_in_the_packs_currency(currency, status):
    ours = pack("setting", setting="rules.ties", must_be="push", only_if={"rules.limits.ante.max": 500})
    assert ruling(three_card(limits={"ante": {"max": 500}}) | {"currency": currency}, ours)["status"] == status


@pytest.mark.parametrize(
    ("wager", "most", "status"),
    [("all", "7.39%", "fail"), ("side-bets", "7.39%", "fail"), ("insurance", "7.4%", "pass")],
)
def test_insurance_is_a_wager(wager, most, status):
    # Of the 311 cards that six decks have besides the dealer's ace, 96 are tens.
    edge = 1 - 3 * 96 / 311
    found = ruling(blackjack(), pack("house-edge", "blackjack", wager=wager, max=most))
    assert (found["status"], f"{edge:.4%}" in found["actual"]) == (status, True)


@pytest.mark.parametrize(("decks", "status", "words"), [(1, "fail", "never won"), (2, "pass", "once in 103.0 hands")])
def test_a_top_award_that_no_deal_wins_fails(decks, status, words):
    pays = {"perfect_pairs": {"perfect_pair": 25, "colored_pair": 12, "mixed_pair": 6}}
    ours = pack("top-award", "blackjack", wager="perfect_pairs", one_in=1000)
    found = ruling(blackjack(decks=decks) | {"paytables": pays}, ours)
    assert (found["status"], words in found["actual"]) == (status, True)


@pytest.mark.parametrize("chip", ["2.50", "5"])
def test_rounding_is_judged_at_whole_unit_bets_too(chip):
    config = three_card((40, 30, 6, "7:2", 1), rounding={"to": chip}, limits={"pair_plus": {"min": 10, "max": 100}})

    def edge(bet):
        flush = bet * Fraction(7, 2) // Fraction(chip) * Fraction(chip) / bet
        return (16_440 - 48 * 40 - 52 * 30 - 720 * 6 - 1096 * flush - 3744) / 22_100

    found = ruling(config, pack("house-edge", wager="pair_plus", max="5%"))
    assert found["worst_case"]["house_edge"] == float(max(map(edge, range(10, 101))))


@pytest.mark.slow
def test_a_blackjack_rounded_to_a_chip_is_judged_at_the_bet_that_loses_most():
    config = blackjack(rounding={"to": "2.50"}, limits={"main": {"min": 10, "max": 500}})
    found = ruling(config, pack("house-edge", "blackjack", wager="main", max="1%"))
    assert (found["status"], found["worst_case"]["bets"]) == ("fail", {"main": "13.00"})
    assert found["actual"].startswith("1.0763%")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "first_bet", "keys", "top_win"),
    [
        # An Ante and three raises of three Antes, at 500 to 1.
        ({"extends": "mississippi-stud"}, "ante", {}, 10 * 10 * 500),
        ({"extends": "mississippi-stud"}, "ante", {"odds_counted_up_to": 50}, 10 * 10 * 50),
        ({"game": "let-it-ride", "paytables": {"main": {"royal_flush": 1000}}}, "ante", {}, 10 * 3 * 1000),
        # Insurance is half of the bet at 2 to 1, so a hand that cannot be split wins most by a double.
        (blackjack(split_to=1), "main", {}, 10 * 2),
        (blackjack(), "main", {}, 10 * 4 * 2),
    ],
)
def test_a_cap_must_cover_a_wager_with_its_raises(config, first_bet, keys, top_win):
    rules = config.get("rules", {}) | {"payout_cap": top_win - 1, "limits": {first_bet: {"max": 10}}}
    config = config | {"rules": rules, "seats": [{"bets": {first_bet: 10}}]}
    config["paytables"] = config.get("paytables", {}) | ({"three_card_bonus": "none"} if first_bet == "ante" else {})
    found = ruling(config, pack("payout-cap", "any-house-game", per_wager=True, **keys))
    assert (found["status"], found["remedy_keys"]) == ("fail", {"rules.payout_cap": f"{top_win}.00"})


def with_meters(**seeds):
    hands = ("straight_flush", "three_of_a_kind")
    lines = [{"hand": hand, "pays": f"100% of {name} meter"} for hand, name in zip(hands, seeds, strict=True)]
    meters = {name: {"seed": seed, "contribution": "10%"} for name, seed in seeds.items()}
    return three_card(progressive={"bet": 1, "meters": meters}) | {"side_bets": {"jackpot": {"lines": lines}}}


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ({"setting": SEED, "min": 20}, "pass"),
        ({"setting": SEED, "min": 21}, "fail"),
        ({"setting": "rules.progressive.meters.big.seed", "min": 100}, "pass"),
        ({"setting": "rules.progressive.meters.small.seed", "min": 100}, "fail"),
        ({"setting": CONTRIBUTION, "min": "10%"}, "pass"),
        ({"setting": CONTRIBUTION, "min": "21%"}, "fail"),
        # Each meter takes 10% and the two take 20%, and the rule does not say which it means.
        ({"setting": CONTRIBUTION, "min": "15%"}, "not_checked"),
        ({"setting": CONTRIBUTION, "max": "15%"}, "not_checked"),
        ({"setting": "rules.progressive.bet", "max": 1}, "pass"),
    ],
)
def test_a_setting_of_a_progressive_is_judged_at_every_meter(keys, status):
    config, ours = with_meters(big=100, small=20), pack("setting", **keys)
    found = ruling(config, ours)
    assert found["status"] == status
    if status == "fail":
        assert ruling(mended(config, found), ours)["status"] == "pass"


@pytest.mark.slow
@pytest.mark.parametrize(("config", "least"), [("three-meters", 2500), (with_progressive(), 1000)])
def test_one_rule_on_a_seed_serves_any_number_of_meters(config, least):
    found = [ruling(config, pack("setting", setting=SEED, min=each))["status"] for each in (least, least + 1)]
    assert found == ["pass", "fail"]


def test_design_names_the_cap_that_keeps_every_paytable_out():
    config = three_card(payout_cap=1000, limits={"ante": {"max": 5}, "pair_plus": {"min": 5, "max": 500}})
    config["seats"] = [{"bets": {"pair_plus": 5}}]
    ours = pack("house-edge", wager="pair_plus", max="8%")
    result = housesim.design(config, wager="pair_plus", edge="7%..8%", jurisdiction=ours, max_odds=40)
    assert (result.candidates, "The payout cap cuts" in " ".join(str(result).split())) == ([], True)

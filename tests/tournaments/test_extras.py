"""Late registration, add-ons, bounties and the staff fee: worked figures, a referee, and each command."""

import json
from collections import Counter
from decimal import Decimal
from pathlib import Path
from statistics import fmean, stdev

import openpyxl
import polars as pl
import pytest

import housesim
from housesim.games import load_config
from housesim.games.poker.tournament import simulator
from tests.support import problems_in
from tests.tournaments.referee import Referee, events_in
from tests.tournaments.support import all_hands, play, recorded, shove, structure
from tests.tournaments.test_structure import SOUND

LEVELS = ["10/20", {"small_blind": 20, "big_blind": 40, "big_blind_ante": 40}, "30/60/5"]
ADD_ON = {"after_level": 1, "cost": 50, "fee": 5, "chips": 500}
EVERYTHING = structure(
    entrants=14,
    table_size=5,
    starting_chips=300,
    fee=10,
    staff_fee="3%",
    bounty={"amount": 25, "cash_share": "50%"},
    late_registration={"until_level": 2, "entrants": 5},
    re_entry={"until_level": 2, "chance": "50%"},
    add_on=ADD_ON | {"after_level": 2, "chance": "60%"},
    levels=LEVELS,
)


def fold(turn):
    return "fold" if turn.to_call else "check"


def everybody(function, entrants=9):
    return dict.fromkeys(range(1, entrants + 1), function)


def deep(**keys):
    """Nobody busts before the add-on, since a round is the first level."""
    return structure(starting_chips=10_000, level_minutes=2, growth="100%", **keys)


REFEREED = {
    **{"entrants": 21, "table_size": 6, "late": 12, "until_level": 2, "after_level": 2, "starting_chips": 200},
    **{"entry": 10_001, "fee": 777, "bounty": 2_503, "cash_share": 50, "high_hand_only": False, "staff_share": 3},
    **{"add_on_cost": 3_333, "add_on_fee": 301, "add_on_chips": 155, "max_stack": 400, "guarantee": 190_000},
    "prizes": [40, 25, 15, 10, 10],
}


def config_of(variant, keys):
    def money(key):
        return f"{Decimal(keys[key]) / 100:.2f}"

    return structure(
        variant,
        [{"style": "loose"}, {"style": "random"}],
        **{key: keys[key] for key in ("entrants", "table_size", "starting_chips", "prizes")},
        **{key: money(key) for key in ("entry", "fee", "guarantee")},
        levels=LEVELS,
        staff_fee=f"{keys['staff_share']}%",
        bounty={"amount": money("bounty"), **{key: keys[key] for key in ("cash_share", "high_hand_only")}},
        late_registration={"until_level": keys["until_level"], "entrants": keys["late"]},
        re_entry={"until_level": 2, "most": 2, "chance": "40%"},
        add_on={
            **{key: keys[key] for key in ("after_level", "max_stack")},
            **{"cost": money("add_on_cost"), "fee": money("add_on_fee"), "chips": keys["add_on_chips"], "chance": 70},
        },
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "events", "changes", "cases"),
    [
        ("holdem", 20, {}, ["split", "side pot", "tables opened"]),
        ("holdem", 6, {"cash_share": 100, "table_size": 2, "until_level": 3, "late": 5}, ["late"]),
        ("holdem", 12, {"entrants": 6, "late": 4, "starting_chips": 20, "cash_share": 0}, ["late"]),
        ("omaha-8", 4, {"cash_share": 33, "starting_chips": 60}, ["high and low", "side pot"]),
        ("omaha-8", 2, {"high_hand_only": True, "starting_chips": 60}, ["high and low"]),
    ],
)
def test_a_referee_who_reads_the_log_reaches_the_same_seats_places_bounties_and_ledger(variant, events, changes, cases):
    keys, balances, seen = REFEREED | changes, Counter(), Counter()
    result = play(config_of(variant, keys), events, log="hands.phhs")
    for rounds in events_in("hands.phhs"):
        referee = Referee(keys)
        for hands in rounds:
            referee.watch(hands)
        balances.update(referee.balances())
        seen.update(referee.seen)
    assert result.ledger.reconciled
    assert {name: 100 * amount for name, amount in result.ledger.accounts.items()} == dict(balances)
    assert 100 * result.tournament.winners_own_bounty == round(Decimal(seen["own bounty"]) / events)
    assert all(seen[case] for case in cases), seen


@pytest.mark.parametrize(
    ("keys", "pool", "staff", "overlay", "take"),
    [
        # Nine entries of 100 with a fee of 10 and a bounty of 25 bring 585 for prizes.
        ({"staff_fee": 5}, "540", "45", "0", "90"),
        ({"staff_fee": "3.3%"}, "565.70", "19.30", "0", "90"),
        ({"staff_fee": "3.3%", "guarantee": 570}, "570", "19.30", "4.30", "85.70"),
        (
            {"staff_fee": 5, "guarantee": 800, "bounty": {"amount": 25, "counts_toward_guarantee": True}},
            "575",
            "45",
            "35",
            "55",
        ),
        # Nine add-ons of 50 with a fee of 5 bring 405 more. The staff's 2% of 990 is 19.80.
        ({"staff_fee": "2%", "guarantee": 1000, "add_on": ADD_ON}, "1000", "19.80", "29.80", "105.20"),
        ({"staff_fee": 5, "add_on": ADD_ON | {"fee": "10%"}}, "945", "45", "0", "135"),
    ],
)
def test_the_money_of_a_worked_event(keys, pool, staff, overlay, take):
    result = play(deep(**{"fee": 10, "bounty": 25, **keys}), 1, players=everybody(fold))
    event, accounts = result.tournament, result.ledger.accounts
    assert [event.prize_pool, event.staff_fee, event.overlay, event.house_take] == [
        *map(Decimal, (pool, staff, overlay, take))
    ]
    assert (event.paid_in, event.bounties) == (1350 if "add_on" in keys else 900, 225)
    assert (accounts["staff:fees"], accounts["players:bounties"]) == (Decimal(staff), 225)
    assert (result.ledger.reconciled, result.ledger.house_win) == (True, Decimal(take))


@pytest.mark.parametrize(("cash_share", "own"), [("100%", "25.01"), ("50%", "62.54"), ("0%", "100.04")])
def test_one_who_knocks_out_three_at_once_collects_every_bounty(cash_share, own):
    """Half of 25.01 is 12.50 in cash and 12.51 on the head, so the head grows to 25.01 + 37.53."""
    config = structure(entrants=4, bounty={"amount": "25.01", "cash_share": cash_share})
    ((hand,),) = recorded(config, players=everybody(shove, 4))[0]
    assert sorted(hand.bounties_won) == [0, 0, 0, 10_004]
    assert play(config, 1, players=everybody(shove, 4)).tournament.winners_own_bounty == Decimal(own)


def test_late_entrants_come_at_even_intervals_and_tables_open_for_them():
    """Ten rounds make two levels. After the first, one entrant comes for each of the other nine."""
    config = structure(entrants=13, table_size=4, late_registration={"until_level": 2, "entrants": 9}, growth="900%")
    (rounds,) = recorded(config, players=everybody(fold, 13))
    sizes = [sorted(len(each.entrants) for each in hands) for hands in rounds[:10]]
    assert sizes[:6] == [[4], [2, 3], [3, 3], [3, 4], [4, 4], [3, 3, 3]]
    assert sizes[6:] == [[3, 3, 4], [3, 4, 4], [4, 4, 4], [3, 3, 3, 4]]
    assert [each["players_left"] for each in play(config, 1, players=everybody(fold, 13)).tournament.levels[:2]] == [
        4,
        9,
    ]


def test_any_entrant_may_be_late():
    config = structure(entrants=4, starting_chips=40, late_registration={"until_level": 1, "entrants": "25%"})
    hands = all_hands(recorded(config, 400))
    late = Counter(
        who for each in hands for who, is_late in zip(each.entrants, each.late_entries, strict=True) if is_late
    )
    # Each count is binomial, with a mean of 100 and a standard deviation of 8.7.
    assert late.total() == 400
    assert all(70 < late[entrant] < 130 for entrant in range(4))


def test_an_add_on_is_sold_at_its_chance_to_those_who_may_buy_it():
    """After one round in which all fold, only the big blind has more than the starting stack."""
    config = deep(add_on=ADD_ON | {"max_stack": 10_000})
    ((_, (second,), *_),) = recorded(config, players=everybody(fold))
    assert sorted(second.hand.starting_stacks) == [10_010, 10_490, *[10_500] * 7]
    assert sum(second.add_ons) == 8
    sold = play(deep(add_on=ADD_ON | {"chance": "30%"}, seats=[{"style": "passive"}]), 400).tournament.add_ons
    assert sold == pytest.approx(2.7, abs=0.25)


def test_no_add_on_is_sold_once_a_prize_is_paid():
    config = structure(entrants=3, starting_chips=300, add_on=ADD_ON)
    events = recorded(config, 60)
    closed = [any(any(each.prizes) for (each,) in rounds[:5]) for rounds in events]
    assert [sum(sum(each.add_ons) for (each,) in rounds) for rounds in events] == [0 if x else 3 for x in closed]
    assert set(closed) == {True, False}


def test_a_styles_return_counts_its_bounties_and_the_cost_of_its_add_ons():
    config = EVERYTHING | {"seats": [{"style": "tight"}, {"style": "loose"}]}
    won, paid = [], []
    for rounds in recorded(config, 40):
        own = [(each, at) for each in all_hands([rounds]) for at, who in enumerate(each.entrants) if who < 7]
        won.append(sum(each.prizes[at] + each.bounties_won[at] for each, at in own))
        paid.append(70_000 + sum(10_000 * each.re_entries[at] + 5_000 * each.add_ons[at] for each, at in own))
    ratio, tight = sum(won) / sum(paid), play(config, 40).styles[0]
    error = stdev(one - ratio * other for one, other in zip(won, paid, strict=True)) / 40**0.5 / fmean(paid)
    assert (tight["return"], tight["standard_error"]) == pytest.approx((ratio - 1, error))


@pytest.mark.parametrize(
    ("field", "failing"),
    [
        ("bounties_won", "Bounties"),
        ("bounty_box", "Left in the bounty pool"),
        ("knockouts", "Entries that did not win"),
        ("staff_box", "Staff fee"),
        ("add_on_fee_box", "Fees on add-ons"),
        ("add_ons", "Tournament chips issued"),
        ("late_entries", "Late entries"),
    ],
)
def test_one_stray_cent_or_sale_fails_the_reconciliation(monkeypatch, field, failing):
    def with_a_stray(arrays, tournament, tally_of=simulator.tally_of):
        arrays.outcomes[field].flat[0] += 1
        return tally_of(arrays, tournament)

    monkeypatch.setattr(simulator, "tally_of", with_a_stray)
    assert failing in [check.check for check in play(EVERYTHING, 2).ledger.checks if not check.agrees]


def test_the_result_does_not_depend_on_the_workers_or_on_a_log():
    """A run with a log plays each chunk in several steps."""
    config = EVERYTHING | {"tournament": EVERYTHING["tournament"] | {"entrants": 40, "starting_chips": 40}}
    one, three, logged = (
        play(config, 110, **options) for options in ({"workers": 1}, {"workers": 3}, {"log": "a.csv"})
    )
    assert one.to_dict() == three.to_dict()
    assert (logged.ok, logged.to_dict()["styles"]) == (True, one.to_dict()["styles"])


@pytest.mark.slow
def test_the_bundled_event_is_reported_logged_replayed_and_verified(cli):
    code, out, _ = cli(
        "run", "tournament-bounty", "--events=2", "--out=out", "--format=xlsx", "--log=a.parquet", "--json"
    )
    event, rows = json.loads(out)["tournament"], pl.read_parquet("a.parquet")
    assert (code, json.loads(out)["warnings"], event["late_entrants"], rows["late_entries"].sum()) == (0, [], 36, 72)
    assert (rows["add_ons"].sum(), rows["bounties_won"].sum()) == (2 * event["add_ons"], 200 * event["entries"])
    cells = {cell for sheet in openpyxl.load_workbook("out/report.xlsx") for row in sheet.values for cell in row}
    assert {"Late entries", "Fees on add-ons", "Staff fee", "Bounty pool", "The winner's own bounty"} <= cells
    assert "a knockout pays 50% in cash" in Path("out/report.html").read_text()
    last = rows.row(-1, named=True)
    replayed = housesim.replay("out", hand=last["hand"])
    assert [(each["bounty"], each["bounty_won"]) for each in replayed.entrants] == [
        (last[f"seat_{each['seat']}_bounty"], last[f"seat_{each['seat']}_bounty_won"]) for each in replayed.entrants
    ]
    assert sum(each["bounty"] for each in replayed.entrants) == last["bounties_won"]
    assert "rake" not in str(replayed).lower()
    assert [each["deducted"] for each in replayed.pots] == [0]
    first_add_on = housesim.replay("out", hand=rows.filter(pl.col("add_ons") > 0)["hand"][0])
    assert (first_add_on.level, "adds on" in str(first_add_on)) == (7, True)
    assert housesim.verify("out").status == "pass"


@pytest.mark.slow
def test_compare_sets_a_plain_structure_beside_one_with_everything():
    result = housesim.compare(structure(entrants=14, fee=10), EVERYTHING, events=3, out="out")
    assert {"Bounty", "Staff fee", "Late registration", "Add-on"} <= {each.rule for each in result.differences[0].rules}
    takes = pl.read_csv("out/tables/takes.csv")
    assert takes["bounties"].to_list() == pytest.approx([0, 25 * takes["entries"][1]], abs=0.005)
    assert pl.read_csv("out/tables/styles.csv")["add_ons"].to_list() == [0, takes["add_ons"][1]]


@pytest.mark.parametrize("place", ["nevada", "washington"])
def test_a_check_names_every_charge_passes_none_and_has_no_rake_row(place):
    result = housesim.check(EVERYTHING, jurisdiction=place, report=False)
    (check,) = result.checks
    assert (result.status, check.id, check.status) == ("incomplete", "tournament", "not_checked")
    assert check.actual == (
        "An entry of $100.00, of which $10.00 is the fee and $25.00 is the bounty; "
        "an add-on of $50.00, of which $5.00 is the fee; a staff fee of 3% of the prize pool"
    )


def test_icm_says_that_it_leaves_bounties_out(cli):
    assert "leaves out any bounties" in " ".join(cli("icm", "--stacks", "3,2", "--prizes", "6,4")[1].split())


@pytest.mark.parametrize(
    ("added", "words"),
    [
        ("bounty: 0", "bounty: cannot be zero"),
        ("bounty: {cash_share: 50%}", "bounty: needs amount"),
        ("bounty: {amount: 20, cash_share: 150%}", "cash_share"),
        ("bounty: {amount: 20, progressive: yes}", "as in 'cash_share: 50%'"),
        ("bounty: 95\n  fee: 10", "bounty $95.00 and fee $10.00 cannot come out of an entry of $100.00"),
        ("staff_fee: 101", "staff_fee $101.00 cannot come out of"),
        ("staff_fee: 100%", "takes the whole prize pool"),
        ("staff_fee: some", "staff_fee"),
        ("late_registration: {entrants: 3}", "needs until_level"),
        ("late_registration: {until_level: 3, entrants: 3}", "only 2 levels are listed"),
        ("late_registration: {until_level: 1, entrants: 8}", "fewer than two are there to start"),
        ("late_registration: {until_level: 1, entrants: 10%}", "comes to nobody"),
        ("late_registration: {until_level: 1, entrants: 2.5}", "whole number"),
        ("add_on: {cost: 5}", "needs after_level and chips"),
        ("add_on: {after_level: 3, cost: 5, chips: 100}", "only 2 levels are listed"),
        ("add_on: {after_level: 1, cost: 5, fee: 6, chips: 100}", "more than the add-on's cost"),
        ("add_on: {after_level: 1, cost: 20000000, chips: 100}", "over the limit"),
        ("add_on: {after_level: 1, cost: 5, chips: 101}\n  smallest_chip: 5", "101 cannot be made from chips of 5"),
    ],
)
def test_a_mistake_is_one_error_on_its_own_line(write, added, words):
    (problem,) = problems_in(write("event.yaml", SOUND.replace("entry: 100", f"entry: 100\n  {added}")))
    assert (problem.line, words in problem.message) == (6, True), problem.message


BIG_BLIND_ANTE = "{small_blind: 25, big_blind: 50, big_blind_ante: %d}"


@pytest.mark.parametrize(
    ("levels", "words"),
    [
        (["25/50/10", "25/50/5"], "ante: falls from 10 to 5 at level 2"),
        (["25/50/10", "50/100"], "ante: falls from 10 to nothing at level 2"),
        ([BIG_BLIND_ANTE % 50, BIG_BLIND_ANTE % 25], "big_blind_ante: falls from 50 to 25"),
        ([BIG_BLIND_ANTE % 50, "50/100"], "big_blind_ante: falls from 50 to nothing"),
        (["25/50/10", BIG_BLIND_ANTE % 50, "25/50/5"], "ante: falls from 10 to 5 at level 3"),
    ],
)
def test_a_falling_ante_is_refused(write, levels, words):
    text = SOUND.partition("    - 10/20")[0] + "".join(f"    - {level}\n" for level in levels)
    (problem,) = problems_in(write("event.yaml", text))
    assert (problem.line, words in problem.message) == (12 + len(levels), True), problem.message


def test_one_kind_of_ante_may_replace_the_other():
    levels = ["10/20/5", *LEVELS[1:]]
    loaded = load_config(structure(levels=levels)).game.settings.tournament.levels
    assert [(level.ante, level.big_blind_ante) for level in loaded] == [(5, 0), (0, 40), (5, 0)]

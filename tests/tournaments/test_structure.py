"""The money and the clock, against worked figures; and the mistakes that a config can have."""

from decimal import Decimal
from fractions import Fraction
from statistics import fmean, stdev

import pytest

import housesim
from housesim.games import load_config
from housesim.games.poker.tournament import results, simulator
from housesim.games.poker.tournament.schedule import Schedule
from tests.support import problems_in
from tests.tournaments.support import all_hands, play, recorded, shove, structure


def schedule(config):
    return Schedule(load_config(config).game.settings.tournament)


def test_the_worked_ladder():
    result = play("tournament-100", 2).to_dict()
    prizes = [19_000, 14_250, 10_450, 9_500, 8_550, 7_600, 6_650, 5_700, 4_750, 3_800, 2_850, 1_900]
    assert result["tournament"]["prizes"] == [f"{prize}.00" for prize in prizes]
    assert (result["tournament"]["prize_pool"], result["tournament"]["fee"]) == ("95000.00", "5000.00")
    assert (result["ledger"]["reconciled"], result["ledger"]["house_win"]) == (True, "10000.00")


def test_the_worked_levels():
    levels = [level.stakes for level in schedule("tournament-100").levels[:13]]
    assert [each.small_blind for each in levels] == [10, 25, 50, 100, 100, 150, 200, 300, 400, 600, 800, 1200, 1500]
    assert [each.big_blind for each in levels] == [25, 50, 100, 200, 200, 300, 400, 600, 800, 1200, 1600, 2400, 3000]
    assert [each.ante for each in levels] == [0, 0, 0, 0, 25, 25, 50, 75, 100, 200, 200, 300, 400]


@pytest.mark.parametrize(
    ("keys", "fee", "prizes"),
    [
        # 7.5% of 33.33 is 2.49975. Seven times 30.84 is 215.88, of which 30% is 64.764 and 20% is 43.176.
        ({}, "17.43", ["107.95", "64.76", "43.17"]),
        ({"round_prizes_to": 5}, "17.43", ["115.88", "60", "40"]),
        ({"fee": "3.33"}, "23.31", ["105", "63", "42"]),
    ],
)
def test_the_cents_that_rounding_leaves_go_to_first_place(keys, fee, prizes):
    event = play(structure(**{"entrants": 7, "entry": "33.33", "fee": "7.5%", **keys})).tournament
    assert (event.fee, event.prizes) == (Decimal(fee), list(map(Decimal, prizes)))


def test_the_house_makes_up_a_guarantee():
    result = play(structure(fee=10, guarantee=1000), 5)
    event = result.tournament
    assert (event.prize_pool, event.fee, event.overlay, event.house_take) == (1000, 90, 190, -100)
    assert (result.ledger.accounts["house:overlay"], result.ledger.house_win, event.overlay_rate) == (-950, -500, 1)


def test_re_entries_grow_the_pool_and_its_means_add_up():
    config = structure(fee=10, starting_chips=200, re_entry={"until_level": 2, "chance": "50%"})
    entries = 9 + sum(sum(each.re_entries) for each in all_hands(recorded(config, 200))) / 200
    event = play(config, 200).tournament
    assert 9.5 < event.entries == pytest.approx(entries)
    assert (float(event.prize_pool), float(event.fee)) == pytest.approx((90 * entries, 10 * entries), abs=0.005)
    assert sum(event.prizes) == event.prize_pool == event.paid_in - event.fee


def test_re_entry_closes_once_a_prize_is_paid():
    config = structure(entrants=3, starting_chips=60, level_minutes=1000, re_entry={"until_level": 1, "chance": "50%"})
    for rounds in recorded(config, 50):
        first_prize = next(number for number, (each,) in enumerate(rounds) if any(each.prizes))
        assert not any(any(each.re_entries) for (each,) in rounds[first_prize + 1 :])


def test_the_clock_counts_hands_and_breaks():
    """At 25 an hour a hand takes 2.4 minutes, so the first level's last is its ninth, which starts at 19.2."""
    levels = [
        "10/20",
        {"small_blind": 20, "big_blind": 40, "minutes": 30},
        {"small_blind": 30, "big_blind": 60, "break_minutes": 60},
    ]
    clock = schedule(structure(hands_per_hour=25, level_minutes=20, levels=levels, breaks={"every": 2, "minutes": 15}))
    assert [level.first_round for level in clock.levels[:5]] == [0, 9, 21, 30, 38]
    assert [level.starts_after_minutes for level in clock.levels[:5]] == [0, 20, 65, 145, 180]
    assert [clock.level_after(rounds) for rounds in (1, 9, 10, 21, 22)] == [1, 1, 2, 2, 3]
    assert [clock.minutes_after(rounds) for rounds in (21, 22)] == [Fraction("50.4"), Fraction("67.8")]


def test_the_blinds_rise_past_the_last_level_until_they_are_every_chip():
    levels = [each.stakes.amounts for each in schedule(structure(levels=["100/200/50"], growth="100%")).levels]
    assert levels[:3] == [{"small_blind": 100 * k, "big_blind": 200 * k, "ante": 50 * k} for k in (1, 2, 4)]
    assert set(levels[-1].values()) == {9000}


def test_the_report_agrees_with_the_hands():
    config = structure(entrants=20, breaks={"every": 2, "minutes": 7}, seats=[{"style": "tight"}, {"style": "loose"}])
    events, result = recorded(config, 60), play(config, 60)

    def left(hands):
        return sum(len(each.entrants) for each in hands)

    def hours(rounds):
        return (2 * rounds + 7 * ((rounds - 1) // 10)) / 60

    for name, most_left in (("money", 3), ("final_table", 9), ("finish", 1)):
        rounds = [sum(left(hands) > most_left for hands in each) for each in events]
        figures = result.tournament.milestones[name]
        assert figures.hours.mean == pytest.approx(fmean(map(hours, rounds)))
        assert figures.hours.standard_deviation == pytest.approx(stdev(map(hours, rounds)))
        assert figures.hours.percentile_95 == pytest.approx(hours(sorted(rounds)[56]))
        assert figures.level.median == (sorted(rounds)[29] - 1) // 5 + 1
    fourth = result.tournament.levels[3]
    assert fourth["players_left"] == pytest.approx(fmean(left(each[15]) for each in events))
    big_blind = max(events[0][15][0].hand.blinds)
    assert fourth["average_big_blinds"] == pytest.approx(fmean(20_000 // left(each[15]) for each in events) / big_blind)
    assert result.hands == len(all_hands(events)) == round(60 * 30 * result.tournament.table_hours)
    won = [
        sum(p for h in all_hands([e]) for who, p in zip(h.entrants, h.prizes, strict=True) if who < 10) for e in events
    ]
    assert result.styles[0]["return"] == pytest.approx(fmean(won) / 100_000 - 1)
    assert result.styles[0]["standard_error"] == pytest.approx(stdev(won) / 100_000 / 60**0.5)


def test_the_styles_are_shared_out_in_proportion():
    seats = [{"style": "tight", "count": 600}, {"style": "loose", "count": 300}, {"style": "Tight", "count": 100}]
    assert [(each["style"], each["entrants"]) for each in play(structure(seats=seats)).styles] == [
        ("tight", 6),
        ("loose", 3),
    ]


def test_the_result_does_not_depend_on_the_workers():
    one, three = (play("tournament-100", 45, workers=workers).to_dict() for workers in (1, 3))
    assert one == three != play("tournament-100", 45, seed=2).to_dict()


def test_a_function_plays_for_its_entrant():
    result = play(structure(), players={4: shove})
    assert [(each["style"], each["entrants"]) for each in result.styles] == [("tight", 8), ("shove()", 1)]
    with pytest.raises(housesim.InputError, match=r"entrant 4, hand 1:\d+: .* is not a legal answer"):
        play(structure(), players={4: lambda turn: ("raise", 5)})


@pytest.mark.parametrize(
    ("field", "failing"),
    [
        ("won", "Prizes"),
        ("fee_box", "Fees"),
        ("cashier", "Left in the prize pool"),
        ("overlay_drawn", "Overlay"),
        ("winning_stack", "Tournament chips issued"),
        ("finishes", "Entrants"),
    ],
)
def test_one_stray_cent_or_chip_fails_the_reconciliation(monkeypatch, field, failing):
    honest = simulator.tally_of

    def tampered(arrays, *arguments):
        arrays.outcomes[field].flat[0] += 1
        return honest(arrays, *arguments)

    monkeypatch.setattr(simulator, "tally_of", tampered)
    result = play(structure())
    assert not result.ok
    assert failing in [check.check for check in result.ledger.checks if not check.agrees]
    assert result.ledger.accounts[results.POOL] == 0


SOUND = """\
game: poker
variant: holdem
tournament:
  entrants: 9
  entry: 100
  starting_chips: 1,000
  level_minutes: 10
  prizes:
    - 50%
    - 30%
    - 20%
  levels:
    - 10/20
    - {small_blind: 25, big_blind: 50}
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("- 20%", "- 19.5%", 8, "add up to 99.5% of the pool, not 100%; add 0.5%"),
        ("- 20%", "- {share: 20%, count: 2}", 8, "add up to 120% of the pool, not 100%; take off 20%"),
        ("entrants: 9", "entrants: 2", 8, "3 places are paid, and there are only 2 entrants"),
        ("- 30%\n    - 20%", "- 20%\n    - 30%", 11, "place 3 gets 30%, more than the 20% of the place above"),
        ("- 20%", "- 20%\n    - 0%", 12, "place 4 gets nothing"),
        ("- 20%", "- lots", 11, "cannot be read"),
        ("small_blind: 25, big_blind: 50", "small_blind: 10, big_blind: 15", 14, "falls from 20 to 15 at level 2"),
        ("10/20", "20/10", 13, "above the big blind"),
        ("10/20", "10-20", 13, "is no level; write 100/200"),
        ("10/20", "0/20", 13, "needs a small blind or an ante"),
        ("big_blind: 50", "big_blind: 50, ante: 5, big_blind_ante: 50", 14, "replaces the ante"),
        ("entry: 100", "entry: 100\n  fee: 101", 6, "more than the entry"),
        ("entry: 100", "entry: 100\n  fee: 100%", 5, "leaves nothing for prizes"),
        ("entry: 100", "entry: 100\n  round_prizes_to: 500", 6, "rounds down to nothing"),
        ("entry: 100", "entry: 100\n  growth: 0%", 6, "may never end"),
        ("entry: 100", "entry: 100\n  smallest_chip: 10", 15, "25 cannot be made from chips of 10"),
        ("entry: 100", "entry: 100\n  re_entry: {most: 2}", 6, "needs its last level"),
        ("entry: 100", "entry: 100\n  re_entry: {until_level: 3}", 6, "only 2 levels are listed"),
        ("holdem\ntournament:", "draw\ntournament:\n  table_size: 7", 4, "serves at most 6"),
        ("entrants: 9", "entrants: 1e6", 4, "from 2 to 100,000"),
        ("entrants: 9", "entrant: 9", 4, "did you mean entrants?"),
        ("  entry: 100\n", "", 3, "needs entry"),
        ("  level_minutes: 10\n", "", 3, "needs the length of a level"),
    ],
)
def test_a_mistake_is_one_error_with_its_line(write, old, new, line, words):
    (problem,) = problems_in(write("event.yaml", SOUND.replace(old, new)))
    assert (problem.file, problem.line) == ("event.yaml", line)
    assert words in problem.message


def test_a_cash_tables_keys_are_warned_of_and_take_nothing():
    result = play({"extends": "holdem", "tournament": structure()["tournament"]})
    assert result.ledger.house_win == 0
    assert {each.split(": ")[1] for each in result.warnings} == {"stakes", "chip", "buy_in", "rake", "table", "hands"}

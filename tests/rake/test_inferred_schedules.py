"""The schedule that is inferred from pots is the one that raked them, or else a simpler one that fits as well."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from housesim.auditing.histories.schedules import infer_schedule
from housesim.core.money import USD

ROUNDINGS = {"down": math.floor, "half-up": lambda units: math.floor(units + Fraction(1, 2)), "half-even": round}
BY_PLAYERS = {2: 100, 4: 300, 6: 500}


def rake_on(pot, players, percent, unit=1, rounding="down", caps=None):
    rake = ROUNDINGS[rounding](pot * Fraction(percent) / 100 / unit) * unit
    return min(rake, caps[max(fewest for fewest in caps if fewest <= players)]) if caps else rake


def dealt(seed, hands, rule, chip=1, spares=False):
    """Pots of $3 to a few hundred, in cents, each with its players, whether it saw a flop, and its rake."""
    chance, pots = random.Random(seed), Counter()
    for _ in range(hands):
        pot, players = max(300, int(chance.lognormvariate(8.2, 1)) // chip * chip), chance.randint(2, 9)
        saw_flop = chance.random() < 0.8
        pots[pot, players, saw_flop, rule(pot, players) if saw_flop or not spares else 0] += 1
    return pots


def in_dollars(rakes_by_pot):
    return infer_schedule(Counter((100 * pot, 6, True, 100 * rake) for pot, rake in rakes_by_pot.items()), USD)


def dollars(cents):
    return f"{cents // 100}.{cents % 100:02}"


@pytest.mark.parametrize("percent", ["2.5", "4.5", "5", "7", "10"])
def test_enough_hands_give_back_the_true_schedule(percent):
    for seed, (unit, rounding, caps) in enumerate(product((1, 25), ("down", "half-up"), (None, {2: 300}, BY_PLAYERS))):
        spares = bool(seed % 2)
        pots = dealt(seed, 1500, lambda *hand, own=(unit, rounding, caps): rake_on(*hand, percent, *own), 1, spares)
        expected = {"percent": f"{percent}%", "round_down_to": dollars(unit)}
        expected |= {"rounding": rounding} if rounding != "down" else {}
        expected |= {"no_flop_no_drop": True} if spares else {}
        if caps:
            expected["cap"] = {str(x): dollars(cap) for x, cap in caps.items()} if len(caps) > 1 else "3.00"
        fit = infer_schedule(pots, USD)
        assert (fit.as_config(), fit.fitting) == (expected, 1500)


@pytest.mark.parametrize("rounding", ROUNDINGS)
@pytest.mark.parametrize("hands", [10, 30])
def test_ten_percent_in_whole_dollars_is_never_a_rate_beside_it(hands, rounding):
    for seed, caps in enumerate([None, {2: 400}, {2: 500}, {2: 600}] * 5):
        pots = dealt(seed, hands, lambda *hand, caps=caps: rake_on(*hand, 10, 100, rounding, caps), 100)
        fit = infer_schedule(pots, USD)
        assert (fit.as_config()["percent"], fit.fitting) == ("10%", hands), sorted(pots)


def test_ten_percent_to_the_nearest_dollar_is_not_eleven_percent_rounded_down():
    fit = in_dollars({20: 2, 24: 2, 38: 4, 54: 5, 60: 6, 70: 7, 90: 9})
    assert fit.words == "10% of the pot, rounded half-up to $1.00"


def test_a_cap_that_one_pot_reached_is_not_a_lower_rate():
    fit = in_dollars({12: 1, 23: 2, 25: 2, 34: 3, 47: 4, 62: 5})
    assert fit.words == "10% of the pot, rounded down to $1.00; capped at $5.00"


def test_a_part_that_changes_no_rake_is_left_out():
    assert in_dollars({10: 1, 20: 2, 30: 3, 50: 5, 80: 8}).as_config() == {"percent": "10%", "round_down_to": "0.01"}


def test_a_rate_that_is_not_round_is_kept_where_the_round_one_does_not_fit():
    assert in_dollars({10: 1, 19: 2, 27: 2, 28: 3, 37: 4, 45: 4, 100: 11}).as_config()["percent"] == "11%"


@pytest.mark.parametrize("unit", [1, 100])
def test_a_few_wrong_rakes_do_not_change_the_schedule(unit):
    pots = dealt(7, 400, lambda *hand: rake_on(*hand, 10, unit, caps=BY_PLAYERS), unit)
    pots.update([(1900, 6, True, 200), (2900, 3, True, 300), (4100, 9, True, 300)])
    fit = infer_schedule(pots, USD)
    caps = {"2": "1.00", "4": "3.00", "6": "5.00"}
    assert (fit.as_config(), fit.fitting) == ({"percent": "10%", "round_down_to": dollars(unit), "cap": caps}, 400)


def test_steps_start_at_round_pots_and_may_have_caps():
    def rule(pot, players):
        return min(100 * (pot >= 1000) + 100 * (pot >= 1500) + 200 * (pot >= 8000), 200 if players < 4 else 400)

    steps = [{"pot": "10.00", "take": "1.00"}, {"pot": "15.00", "take": "1.00"}, {"pot": "80.00", "take": "2.00"}]
    fit = infer_schedule(dealt(3, 600, rule), USD)
    assert fit.as_config() == {"method": "incremental", "steps": steps, "cap": {"2": "2.00", "4": "4.00"}}


def test_steps_that_amount_to_a_percentage_are_given_as_one():
    fit = infer_schedule(dealt(3, 300, lambda pot, _: 100 * min(4, pot // 1000), 100), USD)
    assert fit.as_config() == {"percent": "10%", "round_down_to": "1.00", "cap": "4.00"}

"""Sets six `tight` players beside recorded hands of six-seat no-limit hold'em.

Usage: python -m benchmarks.players HANDS.phhs
"""

import math
import sys
import tomllib
from decimal import Decimal
from pathlib import Path
from statistics import fmean, stdev

import housesim
from housesim.games import load_config
from housesim.games.poker.kernel_inputs import rake_of, rules_of
from housesim.games.poker.scripted_hand import ScriptedHand, play_action

BIG_BLIND = 100
# As in the Pluribus experiment: no rake, and every hand starts with 100 big blinds each.
TABLE = {
    "game": "poker",
    "variant": "holdem",
    "stakes": {"small_blind": BIG_BLIND // 2, "big_blind": BIG_BLIND},
    "chip": 1,
    "table": {"mean_stay": 1},
    "seats": [{"style": "tight", "count": 6}],
}
LABELS = ("Hands played, %", "Hands raised, %", "Reach the flop, %", "Reach a showdown, %", "Average pot, big blinds")


def amounts(values: list, currency) -> list[int]:
    return [currency.parse(str(each)) for each in values]


def recorded(history: dict, settings) -> tuple[float, ...]:
    currency = settings.currency
    stacks, blinds = amounts(history["starting_stacks"], currency), amounts(history["blinds_or_straddles"], currency)
    hand = ScriptedHand(rules_of(settings, settings.variant[0]), currency, stacks, blinds=blinds)
    played, raised = set(), set()
    for action in history["actions"]:
        player, code = action.split()[:2]
        is_first_round, pot = hand.state.street == 0, hand.state.pot
        play_action(hand, action, currency)
        if is_first_round and hand.state.pot > pot:
            played.add(player)
            raised |= {player} if code == "cbr" else set()
    hand.settle(rake_of(settings))
    state = hand.state
    shares = (len(played) / len(stacks), len(raised) / len(stacks), state.street > 0, int(state.live).bit_count() > 1)
    return *(100.0 * share for share in shares), float(state.final_pot / max(blinds))


def main(path: Path) -> None:
    settings = load_config(TABLE).game.settings
    hands = [recorded(each, settings) for each in tomllib.loads(path.read_text(), parse_float=Decimal).values()]
    run = housesim.run(TABLE, hands=1_000_000, report=False)
    shares = (run.styles[0].played, run.styles[0].raised, run.play.flop_rate, run.play.showdown_rate)
    simulated = (*(100 * share for share in shares), run.play.average_pot / BIG_BLIND)
    print(f"{'':24} {f'{len(hands)} recorded hands':>20} {'tight':>7}")
    for label, values, ours in zip(LABELS, zip(*hands, strict=True), simulated, strict=True):
        print(f"{label:24} {fmean(values):13.1f} ± {stdev(values) / math.sqrt(len(values)):4.1f} {ours:7.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

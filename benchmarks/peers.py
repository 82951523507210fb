"""housesim and its peers, run in turn. A ratio is the median of several rounds, with their range."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.timing import medians, ratio_in_words, timed_run
from housesim.games import load_config
from housesim.games.poker.variants import GAMES

ROUNDS = 5
SEVEN_SEATS = {"extends": "massachusetts", "seats": [{"bets": {"ante": 100, "pair_plus": 10}, "count": 7}]}

_HANDS = 500_000_000
_POKER_HANDS = 2_000_000
_AGAINST_POKERKIT = ("omaha", "omaha-8", "stud", "razz", "triple-draw-27")


def hands_per_second(
    config: object, hands: int, workers: int = 1, clock: Callable[[], float] = time.process_time
) -> float:
    """The speed of a run, after a short one has loaded its kernels."""
    timed_run(config, hands=100)
    _, elapsed = timed_run(config, clock, hands=hands, workers=workers)
    return hands / elapsed


def last_number(*arguments: object) -> float:
    output = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, check=True).stdout
    return float(output.split()[-1])


def race(work: str, ours: Callable[[], float], peer: str, theirs: Callable[[], float]) -> None:
    rounds = [(ours(), theirs()) for _ in range(ROUNDS)]
    own, other = medians(rounds)
    print(f"  {work:24} {own:>13,.0f}  {peer:20} {other:>12,.0f}  {ratio_in_words(rounds, width=6)}", flush=True)


def against_peers(three_card_peer: Path, holdem_peer: Path) -> None:
    print("Hands per CPU second, one thread, ledger included")
    for config, hands, peer in (("massachusetts", _HANDS, three_card_peer), ("holdem", _POKER_HANDS, holdem_peer)):
        race(config, partial(hands_per_second, config, hands), peer.stem, partial(last_number, peer))
    for name in _AGAINST_POKERKIT:
        seats = len(load_config(name).game.settings.each_seat)
        pokerkit = partial(last_number, Path(__file__).with_name("pokerkit_games.py"), name, seats)
        race(name, partial(hands_per_second, name, _POKER_HANDS), "PokerKit", pokerkit)
    print("Hands per second, by the clock")
    for config, hands in (("massachusetts", _HANDS), ("holdem", 2 * _POKER_HANDS)):
        two, one = (partial(hands_per_second, config, hands * each, each, time.perf_counter) for each in (2, 1))
        race(f"{config}, 2 workers", two, "1 worker", one)


def without_peers() -> None:
    print("Hands per CPU second, with no peer")
    others = {name: (name, _POKER_HANDS // 2) for name in GAMES if name not in ("holdem", *_AGAINST_POKERKIT)}
    for label, (config, hands) in ({"seven seats": (SEVEN_SEATS, _HANDS // 5)} | others).items():
        print(f"  {label:24} {median(hands_per_second(config, hands) for _ in range(3)):>13,.0f}", flush=True)

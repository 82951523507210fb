"""The house games that a solver plays: how long each takes to solve, and how fast it is then simulated."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.commands import command_cost
from benchmarks.peers import hands_per_second, last_number, race
from benchmarks.timing import medians

GAMES = (
    "let-it-ride",
    "mississippi-stud",
    "caribbean-stud",
    "four-card-poker",
    "casino-holdem",
    "ultimate-texas-holdem",
    "baccarat",
    "blackjack",
)

_ROUNDS = 3
_HANDS = 40_000_000
# The first call loads the kernels. The second takes nothing from it but those and the tables of hand rankings: a
# shoe game is first solved for one deck, since it would remember its solution.
_TIME_EDGE = """
import os, resource, sys, time
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import housesim
from housesim.banked.solvers.saved import solving_afresh
from housesim.core.work import using_workers
housesim.edge({"extends": sys.argv[1], "rules": {"decks": 1} if sys.argv[1] in ("baccarat", "blackjack") else {}})
with solving_afresh(), using_workers(int(sys.argv[2])):
    started = time.perf_counter()
    housesim.edge(sys.argv[1])
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(time.perf_counter() - started, peak)
"""


def _solve(game: str, workers: int) -> list[float]:
    """Seconds by the clock, and peak megabytes."""
    command = [sys.executable, "-c", _TIME_EDGE, game, str(workers)]
    return [float(each) for each in subprocess.run(command, capture_output=True, check=True).stdout.split()]


def solving_times(three_card_peer: Path) -> None:
    print(f"The whole of edge, in seconds and in the millions of hands that {three_card_peer.stem} plays in that time")
    for game in GAMES:
        rounds = [
            (*_solve(game, 1), *_solve(game, 64), command_cost("edge", game)[0], last_number(three_card_peer))
            for _ in range(_ROUNDS)
        ]
        one, _, every, peak, saved, _ = medians(rounds)
        in_hands = median(each[0] * each[-1] / 1e6 for each in rounds)
        print(
            f"  {game:24} one thread {one:5.1f} ({in_hands:4.0f} M)  all cores {every:5.1f}, {peak:4.0f} MB  "
            f"the command, from a saved solution {saved:4.1f}",
            flush=True,
        )


def simulation_rates(three_card_peer: Path) -> None:
    print("Hands per CPU second for one seat, one thread, ledger included")
    for game in GAMES:
        race(game, partial(hands_per_second, game, _HANDS), three_card_peer.stem, partial(last_number, three_card_peer))

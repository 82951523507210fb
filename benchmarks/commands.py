"""What a whole command costs."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.peers import ROUNDS, SEVEN_SEATS, last_number

# The imports are done first, so that only the computing is timed, from cold tables.
_TIME_EDGE = """
import time, housesim, housesim.banked.game, housesim.games
started = time.perf_counter()
housesim.edge({config!r})
print(time.perf_counter() - started)
"""
_SIX_CARDS = {"cards": ["player", "dealer"], "ranking": "five-card"}
_EXTRA_CARDS = {"cards": ["player", "extra"], "extra_cards": 2, "ranking": "five-card"}
_TRIPS = {"name": "Trips", "at_least": "three_of_a_kind", "pays": 9}
_SIDE_BETS = {
    "six cards": _SIX_CARDS | {"lines": [_TRIPS]},
    "five with extra cards": _EXTRA_CARDS | {"lines": [_TRIPS]},
}
# Most deals at this table are over its cap, which takes the most memory to share out.
_TIGHT_CAP = """
extends: side-bets
rules: {payout_cap: 100}
seats:
  - {bets: {ante: 25, pair_plus: 5, six_card_bonus: 5, prime: 5, progressive: 1}, count: 7}
"""


def command_cost(*arguments: str, exit_code: int = 0) -> tuple[float, float]:
    """Seconds by the clock, and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "housesim", *arguments], cwd=folder, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != exit_code:
            sys.exit(f"housesim {' '.join(arguments)} failed")
        return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def waiting() -> None:
    print("Seconds, with the kernel already compiled")
    configs = {"one seat": "massachusetts", "seven seats": SEVEN_SEATS}
    configs |= {name: name for name in ("points-bet", "bad-beat", "fixed-prizes")}
    for label, bet in _SIDE_BETS.items():
        configs[label] = {"extends": "massachusetts", "side_bets": {"own": bet}, "seats": [{"bets": {"own": 5}}]}
    for label, config in configs.items():
        seconds = median(last_number("-c", _TIME_EDGE.format(config=config)) for _ in range(ROUNDS))
        print(f"  {'exact math, ' + label:34} {seconds:5.2f}")
    for command in ("--help", "edge massachusetts", "run massachusetts", "run holdem", "selftest"):
        print(f"  {'housesim ' + command:34} {median(command_cost(*command.split())[0] for _ in range(ROUNDS)):5.2f}")


def memory() -> None:
    print("Peak memory of a run, and its ratio to that of the shorter run")
    for run, sizes in (
        ("massachusetts", ("10M", "1B")),
        ("massachusetts --log h.csv", ("2M", "20M")),
        ("massachusetts --log h.parquet", ("2M", "20M")),
        ("holdem", ("1M", "10M")),
        ("holdem --log h.phhs", ("40k", "400k")),
    ):
        short, long = (command_cost("run", *run.split(), "--hands", size)[1] for size in sizes)
        print(f"  {run:30} {sizes[0]:>4}: {short:4.0f} MB  {sizes[1]:>4}: {long:4.0f} MB  {long / short:.2f}")
    print("Peak memory with seven seats that share a cap of $100")
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "tight-cap.yaml")
        config.write_text(_TIGHT_CAP)
        for command, *more in (
            ["edge"],
            ["risk"],
            ["run", "--hands", "4M", "--workers", "8"],
            ["compare", "side-bets"],
        ):
            print(f"  {command:30} {command_cost(command, str(config), *more)[1]:4.0f} MB")

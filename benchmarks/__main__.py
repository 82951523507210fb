"""Runs housesim and its peers in turn, and prints ratios. Each figure is the median of several rounds."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import housesim
from housesim.engine.runner import available_cores

ROUNDS = 5
HANDS = 200_000_000
SEVEN_SEATS = {"extends": "massachusetts", "seats": [{"bets": {"ante": 100, "pair_plus": 10}, "count": 7}]}

# The imports are done first, so that only the computing is timed, from cold tables.
TIME_EDGE = """
import time, housesim, housesim.banked.game, housesim.games
started = time.perf_counter()
housesim.edge({config!r})
print(time.perf_counter() - started)
"""


def hands_per_second(config: object, hands: int, workers: int, clock: Callable[[], float]) -> float:
    """A whole run but for its report: config, exact math, dealing, ledger and reconciliation."""
    started = clock()
    result = housesim.run(config, hands=hands, workers=workers, report=False)
    elapsed = clock() - started
    if not result.ledger.reconciled:
        sys.exit("the ledger does not reconcile")
    return hands / elapsed


def last_number(*arguments: object) -> float:
    output = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, check=True).stdout
    return float(output.split()[-1])


def command_cost(*arguments: str) -> tuple[float, float]:
    """Seconds by the clock, and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "housesim", *arguments], cwd=folder, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"housesim {' '.join(arguments)} failed")
        return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def three_card_speed(peer: Path) -> None:
    rounds = [
        (hands_per_second("massachusetts", HANDS, 1, time.process_time), last_number(peer)) for _ in range(ROUNDS)
    ]
    ratios = [ours / theirs for ours, theirs in rounds]
    print("Three Card Poker, one thread, million hands per CPU second")
    print(f"  housesim, one seat     {median(ours for ours, _ in rounds) / 1e6:6.1f}")
    print(f"  {peer.stem:22} {median(theirs for _, theirs in rounds) / 1e6:6.1f}")
    print(f"  ratio                  {median(ratios):6.1f}  ({min(ratios):.1f} to {max(ratios):.1f})")
    seven = median(hands_per_second(SEVEN_SEATS, HANDS // 5, 1, time.process_time) for _ in range(ROUNDS))
    print(f"  housesim, seven seats  {seven / 1e6:6.1f}")


def scaling() -> None:
    def rate(workers: int) -> float:
        return hands_per_second("massachusetts", HANDS * workers, workers, time.perf_counter)

    cores = available_cores()
    print(
        f"{cores} workers against one, by the clock: {median(rate(cores) / rate(1) for _ in range(ROUNDS)):.2f} times"
    )


def waiting() -> None:
    print("Seconds, with the kernel already compiled")
    for label, config in (("one seat", "massachusetts"), ("seven seats", SEVEN_SEATS)):
        seconds = median(last_number("-c", TIME_EDGE.format(config=config)) for _ in range(ROUNDS))
        print(f"  {'exact math, ' + label:30} {seconds:5.2f}")
    for command in ("--help", "edge massachusetts", "run massachusetts"):
        print(f"  {'housesim ' + command:30} {median(command_cost(*command.split())[0] for _ in range(ROUNDS)):5.2f}")


def memory() -> None:
    print("Peak memory of 'run massachusetts', and its ratio to that of the shorter run")
    for log, sizes in (("", ("10M", "1B")), ("--log h.csv", ("2M", "20M")), ("--log h.parquet", ("2M", "20M"))):
        short, long = (command_cost("run", "massachusetts", "--hands", size, *log.split())[1] for size in sizes)
        print(
            f"  {log or 'no log':16} {sizes[0]:>3}: {short:4.0f} MB  {sizes[1]:>3}: {long:4.0f} MB  {long / short:.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--three-card-peer",
        type=Path,
        default=Path(__file__).with_name("numpy_three_card.py"),
        help="a script whose last line of output is its hands per CPU second",
    )
    peer = parser.parse_args().three_card_peer
    command_cost("run", "massachusetts", "--hands", "1000")
    # A child's peak memory counts this process's too, so it is measured while this one is small.
    memory()
    waiting()
    hands_per_second("massachusetts", 1000, 1, time.process_time)
    three_card_speed(peer)
    scaling()


if __name__ == "__main__":
    main()

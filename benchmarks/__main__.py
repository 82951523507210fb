"""Runs housesim and its peers in turn, and prints ratios. Each figure is the median of several rounds."""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import housesim
from benchmarks.commands import command_cost
from benchmarks.histories import history_speed
from benchmarks.table_logs import audit_speed
from benchmarks.thousand_points import deal_speed, margin_over_random
from benchmarks.tournaments import tournament_memory, tournament_speed
from housesim.engine.crews import available_cores
from housesim.games.poker.variants import GAMES

ROUNDS = 5
HANDS = 200_000_000
POKER_HANDS = 2_000_000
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


def print_rounds(title: str, rounds: list[tuple[float, float]], peer: Path, unit: float) -> None:
    ratios = [ours / theirs for ours, theirs in rounds]
    print(title)
    print(f"  housesim               {median(ours for ours, _ in rounds) / unit:6.1f}")
    print(f"  {peer.stem:22} {median(theirs for _, theirs in rounds) / unit:6.1f}")
    print(f"  ratio                  {median(ratios):6.1f}  ({min(ratios):.1f} to {max(ratios):.1f})")


def three_card_speed(peer: Path) -> None:
    rounds = [
        (hands_per_second("massachusetts", HANDS, 1, time.process_time), last_number(peer)) for _ in range(ROUNDS)
    ]
    print_rounds("Three Card Poker, one seat, one thread, million hands per CPU second", rounds, peer, 1e6)
    seven = median(hands_per_second(SEVEN_SEATS, HANDS // 5, 1, time.process_time) for _ in range(ROUNDS))
    print(f"  housesim, seven seats  {seven / 1e6:6.1f}")


def poker_speed(peer: Path) -> None:
    def rate(config: str, hands: int) -> float:
        return hands_per_second(config, hands, 1, time.process_time)

    rate("holdem", 100)
    rounds = [(rate("holdem", POKER_HANDS), last_number(peer)) for _ in range(ROUNDS)]
    print_rounds("Six-seat no-limit hold'em with rake, one thread, thousand hands per CPU second", rounds, peer, 1e3)
    print("The other bundled games")
    for name in list(GAMES)[1:]:
        rate(name, 100)
        print(f"  {name:22} {median(rate(name, POKER_HANDS // 10) for _ in range(3)) / 1e3:6.0f}")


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
    for command in ("--help", "edge massachusetts", "run massachusetts", "run holdem"):
        print(f"  {'housesim ' + command:30} {median(command_cost(*command.split())[0] for _ in range(ROUNDS)):5.2f}")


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


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    for option, script in (("--three-card-peer", "numpy_three_card.py"), ("--holdem-peer", "openspiel_holdem.py")):
        about = "a script whose last line of output is its hands per CPU second"
        parser.add_argument(option, type=Path, default=Path(__file__).with_name(script), help=about)
    peers = parser.parse_args()
    for config in ("massachusetts", "holdem"):
        command_cost("run", config, "--hands", "1000")
    # A child's peak memory counts this process's too, so it is measured while this one is small.
    memory()
    tournament_memory()
    audit_speed()
    waiting()
    hands_per_second("massachusetts", 1000, 1, time.process_time)
    three_card_speed(peers.three_card_peer)
    scaling()
    poker_speed(peers.holdem_peer)
    tournament_speed()
    deal_speed()
    margin_over_random()
    history_speed()


if __name__ == "__main__":
    main()

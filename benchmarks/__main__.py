"""Measures housesim's speed and memory, beside its peers."""

import argparse
from functools import partial
from pathlib import Path

from benchmarks.commands import command_cost, memory, waiting
from benchmarks.distinct_bets import distinct_bets_speed
from benchmarks.first_run import against_first_release
from benchmarks.histories import history_cores, history_speed
from benchmarks.house_games import simulation_rates, solving_times
from benchmarks.logs import parquet_log, poker_logs
from benchmarks.many_files import many_files_speed
from benchmarks.peers import against_peers, without_peers
from benchmarks.table_logs import audit_speed
from benchmarks.thousand_points import deal_speed, margin_over_random
from benchmarks.tournaments import tournament_memory, tournament_speed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        help="memory, waiting, release, logs, peers, house, games, audits or histories; by default all",
    )
    for option, script in (("--three-card-peer", "numpy_three_card.py"), ("--holdem-peer", "openspiel_holdem.py")):
        about = "a script whose last line of output is its hands per CPU second"
        parser.add_argument(option, type=Path, default=Path(__file__).with_name(script), help=about)
    given = parser.parse_args()
    # A child's peak memory counts this process's too, so it is measured first, while this one is small.
    measures = [
        ("memory", memory),
        ("memory", tournament_memory),
        ("house", partial(solving_times, given.three_card_peer)),
        ("audits", audit_speed),
        ("audits", distinct_bets_speed),
        ("waiting", waiting),
        ("release", against_first_release),
        ("logs", parquet_log),
        ("logs", poker_logs),
        ("peers", partial(against_peers, given.three_card_peer, given.holdem_peer)),
        ("house", partial(simulation_rates, given.three_card_peer)),
        *(("games", each) for each in (without_peers, tournament_speed, deal_speed, margin_over_random)),
        ("audits", many_files_speed),
        ("histories", history_speed),
        ("histories", history_cores),
    ]
    if unknown := set(given.parts) - dict(measures).keys():
        parser.error(f"there is no part called {min(unknown)}")
    for config in ("massachusetts", "holdem"):
        command_cost("run", config, "--hands", "1000")
    for part, measure in measures:
        if part in given.parts or not given.parts:
            measure()


if __name__ == "__main__":
    main()

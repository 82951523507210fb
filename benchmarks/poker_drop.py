"""Measures the test of poker dealers' drop: how often it accuses an honest room, and how often it names a thief."""

import argparse
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl

import housesim

MEAN_POTS = {"P1": 30, "P2": 30, "P3": 70, "P4": 200}
SHIFTS = {"day": 0.9, "swing": 1.2, "grave": 0.7}
CREW = 6
THIEF = "swing 0"


def drop_sheet(chance: np.random.Generator, days: int, stolen: float) -> pl.DataFrame:
    """Rake of 10% to $5 on skewed pots, which vary with the stakes, the shift, the weekend and the night's players."""
    rows = []
    for day in (date(2026, 3, 1) + timedelta(step) for step in range(days)):
        for shift, busy in SHIFTS.items():
            # The senior dealers are given the high stakes more often.
            on_duty = np.argsort(np.arange(CREW) * -0.1 + chance.random(CREW))
            for (table, pot), number in zip(MEAN_POTS.items(), on_duty[-len(MEAN_POTS) :], strict=True):
                mean = pot * busy * (1.2 if day.weekday() > 4 else 1) * chance.lognormal(0, 0.2)
                pots = mean * chance.lognormal(-0.5, 1, chance.integers(30, 240))
                dealer, rake = f"{shift} {number}", np.minimum(pots // 10, 5).sum()
                place = {"date": day, "shift": shift, "table": table, "dealer": dealer, "hands": len(pots)}
                rows.append(place | {"rake_drop": round(rake * (1 - stolen * (dealer == THIEF)))})
    return pl.DataFrame(rows)


def named(rooms: int, days: int, stolen: float = 0) -> list[set[str]]:
    """The dealers whom the audit names in each room."""
    found = []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(rooms):
            drop_sheet(np.random.default_rng([seed, days]), days, stolen).write_csv(path := Path(folder, "drop.csv"))
            found.append({each.dealer for each in housesim.audit(path, report=False).findings})
    return found


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.poker_drop", description=__doc__)
    parser.add_argument("--honest-rooms", type=int, default=1000, help="of each length")
    parser.add_argument("--crooked-rooms", type=int, default=50, help="for each share that is stolen")
    sizes = parser.parse_args()
    for days in (10, 31):
        alarms = sum(map(bool, named(sizes.honest_rooms, days)))
        print(f"Honest, {days} days: a dealer is named in {alarms} of {sizes.honest_rooms}", flush=True)
    for stolen in (0.1, 0.2, 0.3):
        rooms = named(sizes.crooked_rooms, 31, stolen)
        caught, others = sum(THIEF in each for each in rooms), sum(bool(each - {THIEF}) for each in rooms)
        print(f"{stolen:.0%} stolen, 31 days: the thief is named in {caught} of {len(rooms)}, and another in {others}")


if __name__ == "__main__":
    main()

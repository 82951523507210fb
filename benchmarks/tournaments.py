"""Times tournaments beside the cash game, and a large field beside a small one."""

import tempfile
from pathlib import Path
from statistics import median

from benchmarks.commands import command_cost
from benchmarks.timing import hands_per_cpu_second

ROUNDS = 5
_LARGE = {"extends": "tournament-100", "tournament": {"entrants": 10_000}}
_RUNS = {
    "holdem, the cash game": ("holdem", {"hands": 2_000_000}),
    "sit-and-go": ("sit-and-go", {"events": 10_000}),
    "tournament-100": ("tournament-100", {"events": 1_000}),
    "with 10,000 entrants": (_LARGE, {"events": 10}),
}


def tournament_speed() -> None:
    for config, length in _RUNS.values():
        hands_per_cpu_second(config, **dict.fromkeys(length, 1))
    rounds = [[hands_per_cpu_second(config, **length) for config, length in _RUNS.values()] for _ in range(ROUNDS)]
    print("Tournaments, one thread, thousand hands per CPU second, and the ratio to the cash game")
    for index, name in enumerate(_RUNS):
        rate, ratio = median(each[index] for each in rounds), median(each[index] / each[0] for each in rounds)
        print(f"  {name:22} {rate / 1e3:6.0f}  {ratio:.2f}")
    print(f"  a hand costs {median(each[2] / each[3] for each in rounds):.2f} times as much in the larger field")


def tournament_memory() -> None:
    command_cost("run", "sit-and-go", "--events", "1")
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder) / "large.yaml"
        large.write_text(str(_LARGE))
        print("Peak memory of a tournament")
        for entrants, config, events in ((100, "tournament-100", 100), (10_000, large, 1), (10_000, large, 50)):
            megabytes = command_cost("run", str(config), "--events", str(events))[1]
            print(f"  {entrants:6,} entrants, {events:3} events: {megabytes:4.0f} MB")


if __name__ == "__main__":
    tournament_memory()
    tournament_speed()

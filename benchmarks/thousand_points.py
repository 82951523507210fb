"""Thousand Points: its speed, and how far its players are ahead of random play."""

from statistics import median

import housesim
from benchmarks.timing import hands_per_cpu_second

ROUNDS = 3
_MATCHES = {"thousand-points": 20_000, "thousand-points-hubei": 5_000}


def deal_speed() -> None:
    print("Thousand Points, one thread, thousand deals per CPU second")
    for config, matches in _MATCHES.items():
        hands_per_cpu_second(config, events=1)
        rate = median(hands_per_cpu_second(config, events=matches) for _ in range(ROUNDS))
        print(f"  {config:22} {rate / 1e3:6.0f}")


def margin_over_random() -> None:
    print("Two steady players opposite two random ones: the advantage of one in a match, and its card points a deal")
    sides = ("fixed", "call-a-friend", "one-against-three")
    configs = {each: {"extends": "thousand-points", "trump": {"partners": each}} for each in sides}
    for name, config in (configs | {"hubei": {"extends": "thousand-points-hubei"}}).items():
        result = housesim.run(config | {"seats": ["steady", "random"] * 2}, events=5_000, report=False)
        steady, random = result.seats[:2]
        print(
            f"  {name:18} {steady.advantage:+4.0f} ± {steady.standard_error:.0f} points, "
            f"{steady.points_taken:.1f} against {random.points_taken:.1f}"
        )


if __name__ == "__main__":
    deal_speed()
    margin_over_random()

"""A short run of each kind of game, with several chunks."""

from tests.support import seat, with_progressive

RUNS = {
    "three-card-poker": (with_progressive(seat(ante=5, progressive=1, mistaken_folds="2%")), {"hands": 2_300_000}),
    "own-side-bet": ({"extends": "fixed-prizes"}, {"hands": 2_300_000}),
    "cash": ({"extends": "holdem-jackpot", "table": {"sitting_hands": 1_000}}, {"hands": 3_500}),
    "tournament": ({"extends": "sit-and-go", "tournament": {"starting_chips": 100}}, {"events": 500}),
    "bounty": ({"extends": "tournament-bounty", "tournament": {"starting_chips": 500}}, {"events": 60}),
    "thousand-points": ({"extends": "thousand-points", "rules": {"match_points": 1}}, {"events": 2_300}),
}


def figures(result):
    return {key: value for key, value in result.to_dict().items() if key not in ("report", "log", "resumed_from")}

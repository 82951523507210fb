import housesim
from housesim.games import load_config
from housesim.games.thousand_points.simulator import MatchSimulator

RANDOM = [{"style": "random", "count": 4}]


def trump(trump=(), **changes):
    return {"extends": "thousand-points", "trump": dict(trump), **changes}


def hubei(hubei=(), **changes):
    return {"extends": "thousand-points-hubei", "hubei": dict(hubei), **changes}


def settings_of(config):
    return load_config(config).game.settings


def deals_of(config, matches, seed=1):
    return list(MatchSimulator(settings_of(config)).open_chunk(seed, 0).deals(matches))


def play(config, events=200, **options):
    return housesim.run(config, events=events, report=False, **options)

from collections import defaultdict

import housesim
from housesim.games import load_config
from housesim.games.poker.tournament.simulator import TournamentSimulator


def structure(variant="holdem", seats=None, **keys):
    usual = {
        "entrants": 9,
        "entry": 100,
        "prizes": ["50%", "30%", "20%"],
        "starting_chips": 1000,
        "level_minutes": 10,
        "levels": ["10/20", "25/50"],
    }
    return {"game": "poker", "variant": variant, "tournament": usual | keys, **({"seats": seats} if seats else {})}


def play(config, events=20, **options):
    return housesim.run(config, events=events, report=False, **options)


def recorded(config, events=1, seed=1, players=None):
    """Each event, as a list of its rounds, each a list of its hands."""
    hands = []
    TournamentSimulator(load_config(config).game.settings, players or {}, hands.extend).open_chunk(seed, 0).play(events)
    rounds = defaultdict(lambda: defaultdict(list))
    for hand in hands:
        rounds[hand.event][hand.round_number].append(hand)
    return [list(each.values()) for each in rounds.values()]


def all_hands(events):
    return [hand for rounds in events for hands in rounds for hand in hands]


def shove(turn):
    return ("raise", turn.max_raise_to) if turn.max_raise_to else "call"

"""Reads a run's folder back, to deal one of its hands again."""

from housesim.api.result import Result
from housesim.api.verifying.releases import is_later
from housesim.core.errors import InputError, Problem
from housesim.game_interface import Players
from housesim.games import load_config
from housesim.report.stored import manifest_path, read_manifest
from housesim.views.games import views_of


def replay_hand(place: str, hand: str, players: Players) -> Result:
    path, manifest = manifest_path(place), read_manifest(place)
    if manifest.command == "audit":
        raise InputError(Problem("is the report of an audit; name the file that has the hand", place))
    if manifest.command == "check":
        raise InputError(Problem("is the report of a check, which deals no hands; name the folder of a run", place))
    if len(manifest.configs) != 1:
        raise InputError(Problem("is a comparison; 'housesim run' one of its resolved configs, and replay that", place))
    if (seats := manifest.python_seats) != sorted(players):
        advice = "replay it from Python, passing the same players to housesim.replay"
        raise InputError(Problem(f"had players written in Python at seats {seats}; {advice}", place))
    try:
        loaded = load_config(manifest.standalone_configs()[0])
    except InputError as error:
        raise InputError(*(Problem(problem.message, str(path)) for problem in error.problems)) from None
    warnings = []
    if is_later(manifest.housesim_version):
        warnings.append(Problem(f"this run was made by {manifest.maker}, which is later than this one; upgrade"))
    game = loaded.game.seated(players) if players else loaded.game
    return Result(views_of(game).replay(game.deal_again(hand)).warned(warnings))

"""Reads a run's folder back, to deal one of its hands again."""

import json
import os
from pathlib import Path
from typing import Any

from housesim.api.result import Result
from housesim.config.lookup import is_file
from housesim.contract import Players
from housesim.core.errors import InputError, Problem
from housesim.core.numbers import parse_count
from housesim.core.version import __version__
from housesim.games import load_config
from housesim.report.folder import MANIFEST, PAGE
from housesim.report.manifest import MANIFEST_VERSION

_LARGEST_MANIFEST_BYTES = 16 << 20


def is_run_folder(place: str) -> bool:
    return os.path.isdir(place) or Path(place).name in (PAGE, MANIFEST)  # noqa: PTH112


def replay_hand(place: str, hand: str, players: Players) -> Result:
    path = Path(place).parent / MANIFEST if Path(place).name in (PAGE, MANIFEST) else Path(place) / MANIFEST
    manifest = _read_manifest(path, place)
    if manifest.get("command") == "audit":
        raise InputError(Problem("is the report of an audit; name the file that has the hand", place))
    if len(manifest["configs"]) != 1:
        raise InputError(Problem("is a comparison; 'housesim run' one of its resolved configs, and replay that", place))
    if (seats := manifest.get("python_seats", [])) != sorted(players):
        advice = "replay it from Python, passing the same players to housesim.replay"
        raise InputError(Problem(f"had players written in Python at seats {seats}; {advice}", place))
    try:
        loaded = load_config(manifest["configs"][0])
    except InputError as error:
        raise InputError(*(Problem(problem.message, str(path)) for problem in error.problems)) from None
    simulation = loaded.game.settings.simulation
    try:
        number = parse_count(hand, 1, simulation.hands)
    except ValueError as error:
        raise InputError(f"hand: {error}") from None
    warnings = []
    if (version := manifest.get("housesim_version")) != __version__:
        warnings.append(Problem(f"this run was made by housesim {version}, whose players may have played otherwise"))
    game = loaded.game.seated(players) if players else loaded.game
    return Result(game.replay(simulation.seed, number).warned(warnings))


def _read_manifest(path: Path, place: str) -> dict[str, Any]:
    if not is_file(path):
        fault = "holds no manifest.json" if os.path.isdir(place) else "is not a folder"  # noqa: PTH112
        raise InputError(Problem(f"{fault}; name the folder that 'housesim run' wrote", place))
    try:
        with path.open("rb") as file:
            manifest = dict(json.loads(file.read(_LARGEST_MANIFEST_BYTES)))
        is_readable = manifest["manifest_version"] <= MANIFEST_VERSION
        is_readable &= manifest.get("command") == "audit" or isinstance(manifest["configs"][0], dict)
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        line = error.lineno if isinstance(error, json.JSONDecodeError) else None
        raise InputError(Problem("is damaged, or is not housesim's; make the run again", str(path), line)) from None
    if not is_readable:
        raise InputError(Problem("is in a format that this release does not know; upgrade housesim", str(path)))
    return manifest
